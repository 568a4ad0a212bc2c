// What a recording must not take, must not hide, and must not let others do.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, configure, HOSTS, test, UNGRANTED_HOST, until } from '../harness/index.mjs';
import { badgeOf, debuggerIsOn, openPopup, picture } from '../harness/popup.mjs';
import { arrives, clickAt, isMarked, mouse, openRecorder, pointOf, typeKeys } from '../harness/recorder.mjs';

configure({ unattended: false });

const byId = (id) => document.getElementById(id);

async function discard(panel) {
  await panel.click('Discard');
  await panel.until(() => !document.querySelector('#draft form'));
}

test('no password, card, code, stored secret or token reaches the macro, the panel or the disk', async ({
  site,
  person,
  tabwright,
}) => {
  const secrets = {
    password: 'plum-Tree-42',
    stored: 'Stored-Pear-77',
    card: '4111111111111111',
    code: '493817',
    token: 'Zx81kQ0pLm27vB9wYt55',
  };
  await tabwright.run(['secrets', 'set', 'shop', '--site', HOSTS[0]], { input: secrets.stored });
  const url = site.page(`<label>Password <input id="password" type="password"></label>
    <label>Master password <input id="stored" type="password"></label>
    <label>Remarks <input id="card"></label> <label>Memo <input id="memo"></label>
    <p id="boxes" oninput="event.target.nextElementSibling?.focus()">${'<input maxlength="1" size="1">'.repeat(6)}</p>
    <button onclick="fetch('/sent', { method: 'POST', body: [password.value, stored.value].join() })">Next</button>`);
  const panel = await openRecorder(person);
  const tab = await panel.record(`${url}?access_token=${secrets.token}`);
  for (const [target, text] of [
    ['#password', secrets.password],
    ['#stored', secrets.stored],
    ['#card', secrets.card],
    ['#memo', secrets.stored],
    ['#boxes input', secrets.code],
  ]) {
    await tab.click(target);
    await typeKeys(tab, text);
  }
  await tab.click('Next');
  await site.received('/sent');
  assert.equal((await panel.stop()).length, 6);
  const shown = await panel.text();
  await panel.save('sign in');
  await picture(panel, 'panel-secrets');
  const stored = readdirSync(tabwright.home)
    .filter((name) => /\.(db|sqlite|log)/.test(name))
    .map((name) => join(tabwright.home, name));
  const everything = [shown, await panel.text(), ...stored.map((path) => readFileSync(path, 'latin1'))].join();
  for (const secret of Object.values(secrets)) assert.ok(!everything.includes(secret), secret);
  assert.ok(everything.includes('{{secret:shop}}'));

  const asked = await panel.evaluate(() =>
    [...document.querySelectorAll('.macro [type=password]')].map((it) => it.name),
  );
  assert.equal(asked.length, 5, asked.join());
  const values = Object.fromEntries(asked.map((name) => [name, /url/.test(name) ? url : '123456']));
  assert.match(await panel.run({ ...values, password: 'other-Pass-1' }), /^Done/);
  assert.equal((await site.received('/sent', 2)).body, `other-Pass-1,${secrets.stored}`);
});

test('a page cannot forge or read steps, and agents are kept out of the tab', async ({ agent, site, person }) => {
  const url = site.page(`<button id="a">Forged</button><label><input id="b" type="checkbox"> Agree</label>
    <input id="c" aria-label="Amount"><select id="d"><option>1<option>2</select><button>Real</button>`);
  const [, tabId] = (await agent.ok('navigate', { url: `${url}?own` })).match(/^tab (\d+)/);
  const panel = await openRecorder(person);
  const tab = await panel.record(url);
  assert.equal(await badgeOf(person), 'REC');
  if (process.env.SCREENSHOTS) await tab.screenshot(join(process.env.SCREENSHOTS, 'tab-recording.png'));
  const globals = await tab.evaluate(() => {
    const [button, box, field, select] = [...'abcd'].map((id) => document.getElementById(id));
    for (const type of ['pointerdown', 'pointerup', 'dblclick'])
      button.dispatchEvent(new PointerEvent(type, { bubbles: true }));
    box.click();
    box.labels[0].click();
    field.focus();
    document.execCommand('insertText', false, '999');
    field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    select.value = '2';
    select.dispatchEvent(new Event('input', { bubbles: true }));
    return Object.getOwnPropertyNames(window).filter((name) => /tabwright/i.test(name));
  });
  assert.deepEqual(globals, []);
  await tab.click('Real');
  const listed = [...(await agent.ok('tabs_context')).matchAll(/^\W*(\d+) /gm)].map(([, id]) => Number(id));
  const refusals = [];
  for (const id of listed.filter((id) => id !== Number(tabId)))
    refusals.push((await agent.call('read_page', { tabId: id })).text);
  assert.match(refusals.join(), /taken over this tab/);
  assert.ok(!refusals.join().includes('Forged'));

  const popup = await openPopup(person);
  await popup.shows('Click “Real”');
  await picture(popup, 'popup-recording');
  await tab.close();
  person.mayLoseFocus();
  await panel.shows('The recording ended because its tab was closed');
  assert.deepEqual(await panel.steps(), ['Click “Real”']);
  assert.equal(await badgeOf(person), '');
  await popup.shows('not saved yet');
  await picture(popup, 'popup-draft');
  await discard(panel);
});

test('what cannot be recorded is a gap, at which a run asks the person', async ({ site, person }) => {
  person.mayLoseFocus();
  const foreign = site.page('<button style="width:100%;height:40px">Private frame</button>', UNGRANTED_HOST);
  const away = site.route(
    '/away',
    `<input aria-label="Private"><a href="${site.url('/home')}">Home</a>`,
    UNGRANTED_HOST,
  );
  const url = site.route(
    '/home',
    `<h1>Shop</h1><button onclick="fetch('/first', { method: 'POST' })">First</button>
    <canvas id="canvas" width="200" height="60"></canvas><iframe id="frame" height="60" src="${foreign}"></iframe>
    <div id="handle" style="user-select: none; width: 80px">Handle</div>
    <a href="${away}">Away</a> <a href="/home" target="_blank">Help</a>`,
  );
  const panel = await openRecorder(person);
  const tab = await panel.record(url);
  await tab.click('First');
  await clickAt(tab, await pointOf(tab, byId, 'canvas'));
  await typeKeys(tab, 'xyzzy');
  const handle = await pointOf(tab, byId, 'handle');
  await mouse(tab, 'mousePressed', handle);
  await mouse(tab, 'mouseReleased', { ...handle, x: handle.x + 200 });
  await clickAt(tab, await pointOf(tab, byId, 'frame'));
  await panel.shows('in a frame');
  await tab.click('Away');
  await panel.shows(`Nothing is recorded on ${UNGRANTED_HOST}`);
  await picture(panel, 'panel-gap');
  assert.equal(await tab.evaluate(isMarked), false);
  await tab.click('input');
  await typeKeys(tab, 'diary');
  await tab.click('Home');
  await arrives(tab, 'Shop');
  await tab.click('Help');
  await panel.shows('new tab');
  assert.deepEqual(await panel.stop(), [
    'Click “First”',
    'Not recorded: a click on a spot that is no control, such as a canvas or the background',
    'Not recorded: typing outside a field',
    'Not recorded: a drag',
    'Not recorded: what was done in a frame of a site that is not allowed',
    'Click “Away”',
    'Not recorded: what was done on a site that is not allowed',
    'Click “Help”',
    'Not recorded: what was done in a new tab',
  ]);
  await picture(panel, 'panel-draft-gaps');
  await panel.save('gaps');
  const before = await panel.start();
  await panel.answer('Not recorded: a click', 'Decline');
  assert.match(await panel.result(before), /^Failed, but[^]*Step 2: /);
});

test('Record offers a grant, and a run from the panel needs grants and confirmations', async ({ site, person }) => {
  const url = site.page(`<button onclick="fetch('/paid', { method: 'POST' })">Pay now</button>`, UNGRANTED_HOST);
  const panel = await openRecorder(person);
  const tab = await panel.open(url);
  await panel.shows('is not allowed yet');
  await picture(panel, 'panel-offer');
  assert.equal(await debuggerIsOn(person, tab.id), false);
  await panel.click('Allow for this recording');
  await tab.until(isMarked);
  await tab.click('Pay now');
  await site.received('/paid');
  await panel.stop();
  assert.equal(await debuggerIsOn(person, tab.id), false);
  await panel.save('pay');
  const before = await panel.start();
  await panel.answer('Side panel wants to use', 'Allow this session');
  await panel.request('may be about to');
  await picture(panel, 'panel-running');
  await panel.answer('may be about to', 'Decline');
  assert.match(await panel.result(before), /^Failed[^]*Step 1: This seems to make a payment, and the person declined/);
  assert.equal(site.requestsTo('/paid').length, 1);
});

test('an agent asks for a demonstration, and gets the macro only if the person saves it', async ({
  agent,
  site,
  person,
}) => {
  person.mayLoseFocus();
  const url = site.page(
    `<input aria-label="Tag"><button onclick="fetch('/tags', { method: 'POST', body: previousSibling.value })">Add</button>`,
  );
  await agent.ok('navigate', { url });
  const [panel, tab] = [await openRecorder(person), await person.tab(url)];
  const ask = { action: 'record', name: 'add a tag' };
  await agent.fails('bad_arguments', 'workflow', { action: 'record' });
  const declined = agent.fails('denied', 'workflow', ask);
  assert.match(await panel.request('asks you to show it a task'), /“add a tag”/);
  await picture(panel, 'panel-asked');
  await panel.answer('add a tag', 'Decline');
  assert.match(await declined, /declined/);

  async function show() {
    await panel.answer('add a tag', 'Record');
    await tab.until(isMarked);
    await tab.click('input');
    await typeKeys(tab, 'urgent');
    await tab.click('Add');
    await panel.stop();
    await tab.evaluate(() => (document.querySelector('input').value = ''));
  }
  const discarded = agent.fails('denied', 'workflow', ask);
  await show();
  await discard(panel);
  assert.match(await discarded, /discarded/);
  const saved = agent.ok('workflow', ask);
  await show();
  await panel.save();
  assert.match(await saved, /saved it as "add a tag"[^]*1 Set “Tag” to ‹tag›\n2 Click “Add”/);
  assert.doesNotMatch(await agent.ok('read_network_requests'), /tags/);
  await agent.ok('workflow', { name: 'add a tag', inputs: { tag: 'later' } });
  assert.equal((await site.received('/tags', 3)).body, 'later');
});

test('a pause ends the recording, and its steps outlive the extension’s worker', async ({ site, person }) => {
  const panel = await openRecorder(person);
  const tab = await panel.record(site.page('<button>One</button>'));
  await tab.click('One');
  await panel.shows('Click “One”');
  await panel.click('#switch');
  await panel.shows('ended because agents were paused');
  await panel.click('Resume');
  await tab.until(`!(${isMarked})()`);
  await person.restartsWorker(() => person.stopWorker());
  const popup = await openPopup(person);
  await popup.shows('not saved yet');
  await until(async () => (await panel.steps()).length === 1, 'the steps');
  await discard(panel);
  await popup.shows('Do a task once');
  await picture(popup, 'popup-idle');
});
