// Less common input while recording, and another extension's frames, for which Chrome drops the debugger.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, configure, savedPath, test, until } from '../harness/index.mjs';
import { arrives, clickAt, mouse, openRecorder, pointOf, typeKeys } from '../harness/recorder.mjs';

configure({ extensions: [join(import.meta.dirname, 'password-manager-extension')] });

const byId = (id) => document.getElementById(id);
const LOG = `<script>const log = (text) => fetch('/log?' + encodeURIComponent(text))</script>`;
const logged = (site) => site.requestsTo('/log').map(({ query }) => Object.keys(query)[0]);

async function drag(person, tab, from, to) {
  await tab.session.send('Input.setInterceptDrags', { enabled: true });
  const intercepted = new Promise((done) => person.devtools.once('Input.dragIntercepted', done));
  await mouse(tab, 'mousePressed', from);
  for (const point of [{ ...from, x: from.x + 20 }, to]) await mouse(tab, 'mouseMoved', point, { buttons: 1 });
  const { data } = await intercepted;
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await tab.session.send('Input.dispatchDragEvent', { type, ...to, data });
  await mouse(tab, 'mouseReleased', to);
}

test('drags, menus, sliders, radio buttons and shortcuts replay, and selecting text is no step', async ({
  site,
  person,
}) => {
  const url = site.page(`${LOG}<p id="text">Words that the person selects while reading.</p>
    <p id="card" draggable="true" style="width: 99px">Fix the roof</p>
    <p id="done" ondragover="return false" ondrop="log('dropped')">Done</p>
    <p id="file" oncontextmenu="log('menu'); return false">notes.txt</p>
    <input type="range" aria-label="Volume" value="0" onchange="log('volume ' + value)">
    <label><input type="radio" name="size" checked> Small</label>
    <label><input type="radio" name="size" onchange="log('large')"> Large</label>
    <button onclick="log('pressed')">Apply</button>
    <script>onkeydown = (event) => { if (event.ctrlKey && event.key === 's') event.preventDefault(), log('saved') }</script>`);
  const panel = await openRecorder(person);
  const tab = await panel.record(url);
  await clickAt(tab, { x: 600, y: 600 });
  const { y } = await pointOf(tab, byId, 'text');
  await mouse(tab, 'mousePressed', { x: 20, y });
  await mouse(tab, 'mouseMoved', { x: 150, y }, { buttons: 1 });
  await mouse(tab, 'mouseReleased', { x: 150, y });
  await drag(person, tab, await pointOf(tab, byId, 'card'), await pointOf(tab, byId, 'done'));
  await clickAt(tab, await pointOf(tab, byId, 'file'), { button: 'right' });
  await panel.shows('Right-click');
  await tab.click('[type=range]');
  for (const key of ['Tab', 'ArrowDown', 'Tab', 'Enter']) await tab.press(key);
  await tab.session.send('Input.dispatchKeyEvent', { type: 'keyDown', key: 's', modifiers: 2 });
  await site.received(({ query }) => 'saved' in query);
  assert.deepEqual(logged(site), ['dropped', 'menu', 'volume 50', 'large', 'pressed', 'saved']);
  assert.deepEqual(await panel.stop(), [
    'Drag “Fix the roof” onto “Done”',
    'Right-click “notes.txt”',
    'Set “Volume” to “50”',
    'Press ArrowDown in “Small”',
    'Click “Apply”',
    'Press cmd+s in “Apply”',
  ]);
  const shown = logged(site);
  await panel.save('rare');
  assert.match(await panel.run(), /^Done/);
  assert.deepEqual(logged(site).slice(shown.length), shown);
});

test('a part of the address becomes an input, a toast is the outcome, and the macro is a test', async ({
  agent,
  site,
  person,
}) => {
  site.route('/approve', ({ body }) => ({ ok: body !== '13' }));
  site.route(
    '/invoice',
    `<button onclick="approve()">Approve</button><p id="toast" role="status"></p><script>
    async function approve() {
      const { ok } = await (await fetch('/approve', { method: 'POST', body: location.search.slice(4) })).json();
      toast.textContent = ok ? 'The invoice was sent' : 'Nothing to do';
      setTimeout(() => (toast.textContent = ''), 2500);
    }</script>`,
  );
  const panel = await openRecorder(person);
  const tab = await panel.record(site.url('/invoice?id=417'));
  await tab.click('Approve');
  await arrives(tab, 'was sent');
  await tab.until(() => !document.getElementById('toast').textContent);
  await panel.stop();
  await panel.shows('the page says “The invoice was sent”');
  await panel.save('approve', { 417: 'invoice' });
  assert.match(await panel.run({ invoice: '52' }), /^Done/);
  assert.equal((await site.received('/approve', 2)).body, '52');
  const exported = await agent.ok('workflow', { action: 'export', name: 'approve', output_file: 'approve.spec.ts' });
  const spec = readFileSync(savedPath(exported), 'utf8');
  assert.match(spec, /getByRole\(.button., \{ name: .Approve.[^]*getByText.*invoice.*sent/);
});

test('recording goes on beside a password manager, and what that fills in is a gap', async ({ site, person }) => {
  site.route('/sent', 'Signed in');
  const url = site.page(`<html data-menu="focus"><form action="/sent"><label>Name <input name="user"></label>
    <label>Password <input name="word" type="password"></label> <button>Send</button></form>`);
  const panel = await openRecorder(person);
  const tab = await panel.record(url);
  await tab.click('[name=user]');
  await tab.until(() => document.documentElement.dataset.removed);
  await typeKeys(tab, 'ada');
  await panel.shows('“ada”');
  await tab.evaluate(() => {
    const { word } = document.forms[0];
    word.value = 'from-the-manager';
    word.dispatchEvent(new Event('input', { bubbles: true }));
  });
  await tab.click('Send');
  await arrives(tab, 'Signed in');
  assert.deepEqual(await panel.stop(), [
    'Set “Name” to “ada”',
    'Not recorded: a password or card that was filled in for you, as by a password manager',
    'Click “Send”',
  ]);
  await panel.click('Discard');
});

test('a page that is reached while Chrome has interrupted the recording is a gap', async ({ site, person }) => {
  site.route('/sent', 'Signed in');
  const panel = await openRecorder(person);
  const tab = await panel.record(site.page('<html data-menu="focus"><form action="/sent"><input name="user"></form>'));
  // The interruption lasts a few milliseconds, so the test holds it open.
  await person.inWorker(() => {
    const { attach } = chrome.debugger;
    chrome.debugger.attach = async (...args) => {
      chrome.debugger.attach = attach;
      await new Promise((resume) => Object.assign(globalThis, { resume }));
      return attach(...args);
    };
  });
  await tab.click('[name=user]');
  await until(() => person.inWorker(() => 'resume' in globalThis), 'the interruption');
  await tab.evaluate(() => document.forms[0].submit());
  await tab.until(() => location.pathname === '/sent');
  await person.inWorker(() => globalThis.resume());
  await arrives(tab, 'Signed in');
  assert.match((await panel.stop()).at(-1), /^Not recorded: what led to another page while Chrome had interrupted/);
  await panel.click('Discard');
});

test("a change inside a text is replayed on that text, and does not overwrite another's", async (context) => {
  const { agent, site, person } = context;
  const texts = { 11: 'Dear Ada, the tea has come.', 12: 'Dear Bo, your cups are late.' };
  site.route(
    '/letter',
    ({ query }) => `${LOG}<textarea id="letter" aria-label="Letter">${texts[query.id]}</textarea>
      <button onclick="log(letter.value)">Save</button>`,
  );
  const panel = await openRecorder(person);
  const tab = await panel.record(site.url('/letter?id=11'));
  await tab.click('#letter');
  await tab.evaluate(() => document.querySelector('textarea').setSelectionRange(14, 14));
  await typeKeys(tab, 'green ');
  await tab.click('Save');
  await site.received('/log');
  await panel.stop();
  await panel.save('amend', { 11: 'id' });
  await agent.ok('workflow', { name: 'amend' });
  const refusal = await agent.fails('not_found', 'workflow', { name: 'amend', inputs: { id: '12' } });
  assert.match(refusal, /"Letter" with the text that was edited when recording/);
  assert.deepEqual(logged(site), Array(2).fill('Dear Ada, the green tea has come.'));
});
