import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { assert, configure, refOf, test, until } from '../harness/index.mjs';

configure({ extensions: [join(import.meta.dirname, 'autofill-extension')] });

const COUNTER = `<button onclick="count.textContent = 'Count ' + ++count.value">Add</button><data id="count" value="0"></data>`;
const click = (ref) => ({ action: 'left_click', ref });

test("a password manager's frame interrupts neither a sign-in nor the refs", async ({ agent, site, person }) => {
  const outline = await agent.open(
    `${COUNTER}<form action="/in"><input class="login" name="user"><input class="login" name="word" type="password"><button>In</button></form>`,
  );
  await (await person.tab('/page-1')).evaluate(() => dispatchEvent(new Event('show-menu')));
  await site.received('/menu-shown');
  assert.match(await agent.click(refOf(outline, 'Add')), /Count 1/);

  await agent.click('[name=user]');
  const fields = [
    { ref: '[name=user]', value: 'ada' },
    { ref: '[name=word]', value: 'lovelace' },
  ];
  await agent.ok('form_input', { fields, submit: true });
  assert.deepEqual((await site.received('/in')).query, { user: 'ada', word: 'lovelace' });
});

test('a subframe that goes to an unknown scheme does not lose the click or the refs', async ({ agent }) => {
  const outline = await agent.open(`${COUNTER}<iframe id="f"></iframe><p id="note"></p>
    <button onclick="f.src = 'tabwright-test-app://join'; setTimeout(() => (note.textContent = 'Launching'), 200)">Join</button>`);
  assert.match(await agent.click('Join'), /^clicked/);
  await agent.ok('wait_for', { text: 'Launching' });
  assert.equal(refOf(await agent.ok('read_page'), 'Add'), refOf(outline, 'Add'));

  // Chrome now asks whether to open an app, and passes the page no input meanwhile. Its prompt can open late.
  await until(async () => (await agent.call('computer', click('Launching'))).failed, 'the prompt');
  assert.match(await agent.fails('needs_user', 'computer', click('Add')), /about:blank and back/);
  await agent.fails('outcome_unknown', 'computer', { action: 'key', text: 'a' });
  await agent.ok('navigate', { url: 'about:blank' });
  await agent.ok('navigate', { url: 'back' });
  assert.match(await agent.click('Add'), /Count 1/);
});

test('a crashed tab says so, and a reload revives it', async ({ agent, person }) => {
  await agent.open(COUNTER);
  const tab = await person.tab('/page-1');
  const crashed = once(person.devtools, 'Inspector.targetCrashed');
  tab.session.send('Page.crash').catch(() => {});
  await crashed;
  await until(async () => (await agent.call('read_page')).failed);
  assert.match(await agent.fails('tab_crashed', 'computer', click('Add')), /reload/);
  await agent.ok('navigate', { url: 'reload' });
  assert.match(await agent.click('Add'), /Count 1/);
});

test('a crash during a load is reported, and the next page has its status', async ({ agent, person, site }) => {
  site.route('/never', () => new Promise(() => {}));
  const url = site.page('<p>Loading</p><img src="/never">');
  const loading = agent.call('navigate', { url, waitUntil: 'load' });
  await site.received('/never');
  (await person.tab(url)).session.send('Page.crash').catch(() => {});
  assert.match((await loading).text, /crashed/);
  assert.match(await agent.open('<h1>Next</h1>'), /now at \S+ 200[^]*# Next/);
});

test('a stuck or paused page fails in time with the way forward, and other tabs work on', async ({
  agent,
  newAgent,
  person,
}) => {
  const [debugged, other] = [await newAgent(), await newAgent()];
  await agent.open(`${COUNTER}<button onclick="for (;;);">Hang</button>`);
  await debugged.open(`${COUNTER}<script>function step() { debugger }</script>`, 'localhost');
  await other.open(COUNTER, '127.0.0.2');

  const tab = await person.tab('/page-2');
  await person.devtools.send('Target.openDevTools', { targetId: tab.session.targetId });
  person.mayLoseFocus();
  await tab.session.send('Debugger.enable');
  assert.match(await debugged.click('Add'), /Count 1/);
  const paused = once(person.devtools, 'Debugger.paused');
  await tab.evaluate('void setTimeout(step)');
  await paused;

  const failures = Promise.all([
    agent.fails('outcome_unknown', 'computer', click('Hang')),
    debugged.fails('page_unresponsive', 'computer', click('Add')),
  ]);
  assert.match(await other.click('Add'), /Count 1/);
  for (const text of await failures) assert.match(text, /stuck, or paused in DevTools/);

  await tab.session.send('Debugger.resume');
  assert.match(await debugged.click('Add'), /Count 2/);
  await agent.ok('navigate', { url: 'reload', force: true });
  assert.match(await agent.click('Add'), /Count 1/);
});

test('a certificate warning is named, by address or by link, and can be left', async ({ agent, t }) => {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout - -out -';
  const pem = execFileSync('openssl', request.split(' '), { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }, (_, response) => response.end('private'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const url = `https://127.0.0.1:${server.address().port}/`;

  assert.match(await agent.fails('navigation_failed', 'navigate', { url }), /certificate/);
  assert.match((await agent.call('read_page')).text, /^\[\w+\].*certificate/);
  await agent.open(`<a href="${url}">Bank</a>`);
  assert.match((await agent.call('computer', click('Bank'))).text, /certificate|CERT_/);
  await agent.open(COUNTER);
  assert.match(await agent.click('Add'), /Count 1/);
});

test('an HTTP Basic prompt is handed to the person, by address or by link', async ({ agent, site }) => {
  const url = site.route('/staff', (_, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="staff"' }).end('No'),
  );
  assert.match(await agent.fails('needs_user', 'navigate', { url }), /ask_user/);
  assert.match(await agent.fails('needs_user', 'read_page'), /ask_user/);
  await agent.open(`<a href="${url}">Staff</a>`);
  assert.match(await agent.click('Staff'), /ask_user/);
  await agent.open(COUNTER);
  assert.match(await agent.click('Add'), /Count 1/);
});

test('a PDF tab says what it is, can be pictured, and can be left', async ({ agent, site }) => {
  const pdf =
    '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]>>endobj\ntrailer<</Root 1 0 R>>';
  const url = site.route('/report.pdf', (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdf),
  );
  assert.match(await agent.ok('navigate', { url }), /now at .*report.pdf/);
  await until(async () => /is a PDF/.test((await agent.call('read_page')).text));
  await agent.fails('restricted_page', 'computer', { action: 'left_click', coordinate: [500, 300] });
  const shot = await agent.call('computer', { action: 'screenshot' });
  assert.deepEqual([shot.images.length, /painted/.test(shot.text)], [1, false]);
  await agent.open(COUNTER);
  assert.match(await agent.click('Add'), /Count 1/);
});
