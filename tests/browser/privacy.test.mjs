// What the person does in a tab that an agent has used is their own.
import { assert, test, UNGRANTED_HOST, until } from '../harness/index.mjs';
import { idOf } from '../harness/tabs.mjs';

const SIGN_IN = `<input id="password" type="password"><button onclick="const { value } = password; password.value = '';
  console.log('signing in with', value); fetch('/echo', { method: 'POST', body: 'said ' + value }).then(() => (document.title = 'Done'))">Sign in</button>`;

async function signIn(tab) {
  await tab.click('#password');
  await tab.type('correct horse');
  await tab.click('Sign in');
  await tab.until(() => document.title === 'Done');
}

async function logsOf(agent, tabId) {
  const list = await agent.ok('read_network_requests', { tabId });
  const details = [...list.matchAll(/req_\d+/g)].map(([requestId]) =>
    agent.ok('read_network_requests', { tabId, requestId }),
  );
  return [list, ...(await Promise.all(details)), await agent.ok('read_console_messages', { tabId })].join('\n');
}

test('a tab that the person takes elsewhere is left, and a later grant shows nothing of it', async ({
  agent,
  site,
  person,
  tabwright,
  t,
}) => {
  site.route('/echo', 'ok');
  await agent.open('<p>Work');
  const tab = await person.tab('/page-1');
  const badge = () => person.inWorker((tabId) => chrome.action.getBadgeText({ tabId }), tab.id);
  await until(async () => (await badge()) === 'on', 'the tab to be marked');

  const url = site.page(SIGN_IN, UNGRANTED_HOST);
  await tab.goTo(url);
  await signIn(tab);
  await until(async () => (await badge()) === '', 'the debugger to have left');

  await tabwright.ok('sites', 'allow', UNGRANTED_HOST, '--read-only');
  t.after(() => tabwright.ok('sites', 'forget', UNGRANTED_HOST));
  assert.doesNotMatch(await logsOf(agent, await idOf(agent, url)), /echo|signing in|horse|GET \S*page-2/);
});

test('the person’s password is masked in the logs after the page has cleared its field', async ({
  agent,
  site,
  person,
}) => {
  site.route('/echo', 'ok');
  await agent.open(SIGN_IN);
  await signIn(await person.tab('/page-1'));
  const logs = await logsOf(agent);
  assert.match(logs, /said [^]*signing in with/);
  assert.doesNotMatch(logs, /horse/);
});

test('the logs of a page that is too busy to be asked for its secrets are withheld', async ({
  agent,
  site,
  person,
}) => {
  let release;
  site.route('/hold', () => new Promise((resolve) => (release = resolve)));
  await agent.open('<input autocomplete="cc-number" id="card">');
  const blocked = (await person.tab('/page-1')).evaluate(() => {
    console.log('card', (document.querySelector('input').value = '4242424242424242'));
    const request = new XMLHttpRequest();
    request.open('GET', '/hold', false);
    request.send();
  });
  await site.received('/hold');
  await agent.fails('page_unresponsive', 'read_console_messages');
  release('ok');
  await blocked;
  assert.match(await agent.ok('read_console_messages'), /card (?!4242)/);
});

test('a download is told to the agent that started it, and to no other', async ({ agent, newAgent, site, person }) => {
  await agent.open('<a href="data:text/plain,report" download>Report</a>');
  // It starts between calls, as at the end of a long export.
  await (await person.tab('/page-1')).evaluate(() => document.querySelector('a').click());
  await until(() => person.chrome(async () => (await chrome.downloads.search({ state: 'complete' })).length));

  const other = await newAgent();
  assert.doesNotMatch(await other.ok('read_page', { tabId: await idOf(other, site.url('/page-1')) }), /downloads/);
  await until(async () => (await agent.ok('read_page')).includes(person.downloads), 'the owner to be told');
});
