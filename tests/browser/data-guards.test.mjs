// The guards around files, cookies, notes and new tabs, tried from the wrong side.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, configure, temporaryFolder, test, until } from '../harness/index.mjs';
import { idOf } from '../harness/tabs.mjs';
import { pathIn } from './extracting.mjs';

const uploads = temporaryFolder();
configure({
  async prepare(tabwright) {
    await tabwright.ok('sites', 'allow', 'readonly.test', '--read-only');
    await tabwright.ok('sites', 'allow', 'revealed.test', '--reveal-secrets');
    await tabwright.ok('sites', 'deny', 'denied.test');
    await tabwright.ok('uploads', 'allow', uploads);
  },
});

const attachment = (_, response) =>
  response.writeHead(200, { 'content-disposition': 'attachment; filename=pay.txt' }).end('x');

test('a read-only site takes no file, cookie or note, and the attempts are on record', async ({ agent, tabwright }) => {
  const path = join(uploads, 'cv.txt');
  writeFileSync(path, 'cv');
  await agent.open('<input type=file>', 'readonly.test');
  await agent.fails('denied', 'upload_file', { ref: 'input', paths: [path] });
  await agent.fails('denied', 'site_data', { kind: 'cookies', action: 'set', key: 'a', value: '1' });
  await agent.fails('denied', 'site_memory', { obstacle: 'a', solution: 'b' });
  await agent.fails('denied', 'site_memory', { forget: '1' });
  await agent.fails('denied', 'site_memory', { site: 'denied.test' });
  assert.match(await agent.ok('site_data', { kind: 'cookies' }), /^0 cookies/);
  assert.match(await agent.ok('site_memory'), /nothing is known/);
  await until(async () => /upload_file.*cv\.txt/.test(await tabwright.ok('log')), 'the attempt in the log');
});

test('an upload does not tell which files exist outside its folders', async ({ agent }) => {
  await agent.open('<input type=file>');
  await agent.fails('denied', 'upload_file', { ref: 'input', paths: [`${uploads}/../no-such-file`] });
});

test("a denied site's download is not described", async ({ agent, site }) => {
  await agent.open(`<a href="${site.route('/pay', attachment, 'denied.test')}">Pay slip</a>`);
  const receipt = await agent.click('a');
  await site.received('/pay');
  assert.doesNotMatch(receipt + (await agent.ok('read_page')) + (await agent.ok('downloads')), /pay\.txt/);
});

test('tabs that the person opens from a tab that an agent has read stay theirs', async ({ agent, site, person }) => {
  const link = `<a href="${site.route('/mail', '<title>Mail</title>')}" target=_blank>Open</a>`;
  const inbox = await person.openTab(site.page(`<title>Inbox</title>${link}`), { active: true });
  const tabId = await idOf(agent, 'Inbox');
  await agent.ok('read_page', { tabId });
  await person.movesFocus(async () => {
    await inbox.click('Open');
    await until(async () => (await person.tabs()).some(({ title }) => title === 'Mail'), 'the new tab');
  });
  assert.doesNotMatch(await agent.ok('read_page', { tabId }), /opened tab/);
  await agent.ok('done', { close: true });
  assert.ok((await person.tabs()).some(({ title }) => title === 'Mail'));
});

test('cookies are masked in what a script returns', async ({ agent }) => {
  await agent.open(`<script>document.cookie = 'li_at=AQEDAxyzAQEDAxyz'; document.cookie = 'n=7'</script>`);
  assert.match(await agent.ok('javascript_tool', { text: 'document.cookie' }), /^li_at=\[masked\]; n=\[masked\]$/m);
  assert.doesNotMatch(await agent.ok('javascript_tool', { text: 'await cookieStore.getAll()' }), /AQEDA/);
});

test('a password that an agent typed does not go into a note', async ({ agent, newAgent }) => {
  await agent.open('<input type=password>');
  await agent.ok('form_input', { ref: 'input', value: 'Tr0ub4dor&3' });
  await agent.ok('site_memory', { obstacle: 'Sign-in', solution: 'Be ada with Tr0ub4dor&3' });
  assert.match(await (await newAgent()).ok('site_memory', { site: '127.0.0.1' }), /Be ada with \[masked\]/);
});

test('a page that shows a key is not printed', async ({ agent }) => {
  await agent.open('<p>Your key is AKIAIOSFODNN7EXAMPLE</p>');
  await agent.fails('denied', 'get_page_text', { output_file: 'keys.pdf' });
});

test('lifting masking on a site does not show what its requests carry to others', async ({ agent, site }) => {
  const allow = { 'access-control-allow-origin': '*', 'access-control-allow-headers': 'authorization' };
  const api = site.route('/api', (_, response) => response.writeHead(200, allow).end(), 'localhost');
  await agent.open(
    `<button onclick="fetch('${api}', { headers: { authorization: 'Bearer Zx81kQ0pLm27' } })">Go</button>`,
    'revealed.test',
  );
  const [, requestId] = (await agent.click('Go')).match(/GET \S+\/api 200 (req_\d+)/);
  assert.match(await agent.ok('read_network_requests', { requestId }), /Bearer \[masked\]/);
});

test("a script's result goes to its file, and its receipt stays in the reply", async ({ agent }) => {
  await agent.open('<p>Before</p>');
  const text = 'document.querySelector("p").textContent = "After"; [{ a: 1 }]';
  const reply = await agent.ok('javascript_tool', { text, output_file: 'rows.csv' });
  assert.match(reply, /After/);
  assert.equal(readFileSync(pathIn(reply), 'utf8'), '\ufeffa\r\n1\r\n');
  assert.match(await agent.ok('javascript_tool', { text: 'undefined', output_file: 'no.csv' }), /no file was made/);
});
