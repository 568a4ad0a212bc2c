// The side panel, operated as a person would. SCREENSHOTS=FOLDER saves each state, light and dark.
import { assert, configure, test, until } from '../harness/index.mjs';
import { cutOff, debuggerIsOn, openPopup, picture } from '../harness/popup.mjs';

configure({ unattended: false });

/** About the narrowest that Chrome makes a side panel. */
const WIDTH = 320;
const MARKUP = '<img src=x onerror=alert(1)>';
const HANG = { text: `fetch('/began'); await new Promise(() => {})` };

async function openPanel(person) {
  const panel = await openPopup(person, 'panel.html');
  const size = { width: WIDTH, height: 700, deviceScaleFactor: 1, mobile: false };
  await panel.session.send('Emulation.setDeviceMetricsOverride', size);
  return panel;
}

const textsOf = (panel, selector) =>
  panel.evaluate(
    (selector) =>
      [...document.querySelectorAll(selector)].map((it) =>
        it.innerText
          .replace(/^[\d:]{8}/, '')
          .replace(/\s+/g, ' ')
          .trim(),
      ),
    selector,
  );
const tabAt = async (person, url) => (await person.tabs()).find((tab) => tab.url === url);

/** Tabs to the control with that name, and presses Enter. */
async function pressByKeyboard(panel, name) {
  await until(async () => {
    await panel.press('Tab');
    return panel.evaluate((name) => {
      const { ariaLabel, localName, innerText } = document.activeElement;
      return localName === 'button' && (ariaLabel ?? innerText).startsWith(name);
    }, name);
  }, `the focus to reach ${name}`);
  await panel.press('Enter');
}

test('questions come first, then each step as it happens, all as text', async ({ newAgent, site, person }) => {
  const panel = await openPanel(person);
  const [agent, hostile] = [await newAgent({ name: 'Claude Code' }), await newAgent({ name: MARKUP })];
  const escaped = MARKUP.replace('<', '&lt;');
  await hostile.open(`<title>${escaped}</title><button>${escaped}</button>`);
  await hostile.click('css=button');
  const page = '<title>Your basket</title><input aria-label=Coupon><button>Apply</button><button>Pay now</button>';
  await agent.ok('navigate', { url: site.route('/basket', page) });
  await agent.ok('form_input', { ref: 'Coupon', value: 'typed-text' });
  await agent.click('Apply');
  await agent.fails('ambiguous', 'computer', { action: 'left_click', ref: 'css=button' });
  const paying = agent.fails('denied', 'computer', { action: 'left_click', ref: 'Pay now' });
  await panel.request('Pay now');
  await panel.shows('Running');

  const host = `127.0.0.1:${site.port}`;
  const steps = () => textsOf(panel, '.agent:last-child .step');
  assert.deepEqual(await steps(), [
    `Click button "Pay now" Running ${host}`,
    `Click Failed: more than one match ${host}`,
    `Click button "Apply" Done ${host}`,
    `Fill in textbox "Coupon" Done ${host}`,
    `Open /basket Done ${host}`,
  ]);
  assert.match(await panel.text(), /Waiting for you[^]*Pay now[^]*Agents[^]*Earlier sessions/);
  assert.equal((await panel.text()).split(MARKUP).length - 1, 3, "the agent's name, the title and the step");
  assert.equal(await panel.evaluate(() => document.querySelectorAll('img').length), 0);
  assert.deepEqual(await cutOff(panel), []);
  await picture(panel, 'panel', WIDTH);

  await pressByKeyboard(panel, 'Decline');
  await paying;
  await until(async () => (await steps())[0] === `Click button "Pay now" Not allowed ${host}`);
  assert.match((await steps())[1], /^You: Decline/);
});

test('one agent is stopped while another goes on', async ({ agent, newAgent, site, person, tabwright }) => {
  const panel = await openPanel(person);
  const other = await newAgent({ name: 'other' });
  const url = site.page('Working');
  await agent.ok('navigate', { url });
  await other.open('Also working');
  const running = agent.fails('paused', 'javascript_tool', HANG);
  await site.received('/began');
  await pressByKeyboard(panel, 'Stop tester');
  assert.match(await running, /may have taken effect/);
  const { id } = await tabAt(person, url);
  await until(async () => !(await debuggerIsOn(person, id)));
  assert.match(await other.ok('read_page'), /Also working/);
  assert.match(await tabwright.ok('status'), /tester +stopped/);
  await panel.shows('Stopped by you');
  await picture(panel, 'panel-stopped', WIDTH);

  await tabwright.killHub();
  await agent.fails('paused', 'navigate', { url: site.route('/too-late', '') });
  assert.deepEqual(site.requestsTo('/too-late'), []);
  await pressByKeyboard(panel, 'Resume tester');
  await panel.shows('resumed tester');
  assert.match(await agent.ok('read_page'), /Working/);
});

test('a tab that the person takes over is theirs until they hand it back', async (world) => {
  const { agent, newAgent, site, person, tabwright } = world;
  const panel = await openPanel(person);
  const url = site.page('<title>Draft</title>Unfinished');
  const tabId = Number((await agent.ok('navigate', { url })).match(/tab (\d+)/)[1]);
  const running = agent.fails('needs_user', 'javascript_tool', HANG);
  await site.received('/began');
  await person.movesFocus(async () => {
    await pressByKeyboard(panel, 'Take over: Draft');
    await until(async () => (await tabAt(person, url)).active);
  });
  assert.match(await running, /took over the tab during this call/);
  await panel.shows('Tabs that you took over');
  await picture(panel, 'panel-taken', WIDTH);
  const tab = await person.tab(url);
  assert.equal(await debuggerIsOn(person, tab.id), false);
  await tab.evaluate(() => (console.log('private'), fetch('/private').then(() => {})));

  assert.match(await agent.ok('tabs_context'), new RegExp(`^ ?${tabId} #\\d+ \\(hidden\\)`, 'm'));
  await (await newAgent()).fails('needs_user', 'read_page', { tabId });
  await tabwright.killHub();
  await agent.fails('needs_user', 'read_page');
  await agent.fails('needs_user', 'tabs_close', { tabId, force: true });
  await pressByKeyboard(panel, 'Hand back: Draft');
  await panel.shows(`handed tab ${tabId} back`);
  assert.match(await agent.ok('read_page'), /Unfinished[^]*has handed it back/);
  assert.doesNotMatch((await agent.ok('read_console_messages')) + (await agent.ok('read_network_requests')), /private/);
});

test('a grant is taken back', async ({ agent, person, tabwright }) => {
  const panel = await openPanel(person);
  const isAskedAgain = async (host) => {
    const refused = agent.fails('denied', 'read_page');
    await panel.answer(host, 'Decline');
    await refused;
  };
  const opening = agent.open('', 'session.test');
  await panel.answer('session.test', 'Allow this session');
  await opening;
  await pressByKeyboard(panel, 'Stop allowing session.test');
  await panel.until(() => !document.querySelector('.chip'));
  await isAskedAgain('session.test');

  await tabwright.ok('sites', 'allow', 'rule.test');
  await tabwright.ok('sites', 'allow', 'www.rule.test', '--read-only');
  await agent.open('', 'rule.test');
  await pressByKeyboard(panel, 'Take back www.rule.test');
  await panel.shows('A wider rule also allows');
  assert.match(await tabwright.ok('sites', 'list'), /www\.rule\.test +read-only/);
  await pressByKeyboard(panel, 'Take back rule.test');
  await panel.shows('Removed the rule');
  await isAskedAgain('rule.test');
});

test('earlier sessions outlast the hub, and are found by site', async ({
  agent,
  newAgent,
  site,
  person,
  tabwright,
}) => {
  await tabwright.ok('sites', 'allow', 'shop.test');
  for (const host of ['shop.test', 'localhost']) {
    const earlier = await newAgent({ name: 'earlier' });
    await earlier.ok('navigate', { url: site.route('/start', '') + '?next=shop.test' });
    await earlier.ok('navigate', { url: site.route('/orders', '<button>Older</button>', host) });
    await earlier.click('Older');
    await earlier.close();
  }
  await tabwright.killHub();
  await agent.ok('tabs_context');
  const panel = await openPanel(person);
  const sessions = async () => (await textsOf(panel, '.session')).filter((text) => text.startsWith('earlier'));
  await until(async () => (await sessions()).length === 2);
  assert.match((await sessions()).join('\n'), /3 steps.*localhost.*\n.*3 steps.*shop\.test/);

  await panel.click('#search');
  await panel.type('SHOP');
  await until(async () => (await textsOf(panel, '.session')).length === 1);
  await pressByKeyboard(panel, 'earlier');
  await panel.shows('Older');
  const host = `shop.test:${site.port}`;
  assert.deepEqual(await textsOf(panel, '.session .step'), [
    `Click button "Older" Done ${host}`,
    `Open /orders Done ${host}`,
  ]);
  assert.deepEqual(await cutOff(panel), []);
  await picture(panel, 'panel-history', WIDTH);
  await panel.click('#search');
  await panel.type('-nowhere');
  await panel.shows('No session on record');
});

test('a handed-over tab leads with "Show the tab", which keeps the message in sight', async (world) => {
  const { agent, site, person } = world;
  const popup = await openPopup(person);
  const url = site.page('Sign in');
  await agent.ok('navigate', { url });
  const help = agent.ok('ask_user', { message: 'Please sign in, so that I can fetch the invoices.' });
  await popup.request('Please sign in');
  assert.deepEqual(await textsOf(popup, '.request button:first-child, .request .primary'), ['Show the tab']);
  await person.movesFocus(async () => {
    await popup.pressIn('Please sign in', 'Show the tab');
    await until(async () => (await tabAt(person, url)).active);
  });

  const panel = await person.tab('/panel.html');
  await panel.until(() => document.body?.innerText.includes('fetch the invoices'));
  const contexts = await person.inWorker(() => chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] }));
  assert.equal(contexts.length, 1);
  await pressByKeyboard(panel, 'Hand back');
  assert.match(await help, /handed tab \d+ back/);
  await panel.close();
});

test('the popup opens the side panel', async ({ person }) => {
  const sidePanels = () => person.inWorker(() => chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] }));
  await until(async () => (await sidePanels()).length === 0);
  const popup = await openPopup(person);
  await popup.shows('Connected');
  await popup.click('Side panel');
  await until(async () => (await sidePanels()).length === 1);
});
