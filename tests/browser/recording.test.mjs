// The person records a task, and the macro does the same again. The site's server is the judge.
import { assert, HOSTS, test } from '../harness/index.mjs';
import { cutOff, picture } from '../harness/popup.mjs';
import { arrives, clickAt, isMarked, mouse, openRecorder, pointOf, typeKeys } from '../harness/recorder.mjs';

const fieldsOf = ({ body }) => Object.fromEntries(new URLSearchParams(body));
const byId = (id) => document.getElementById(id);
const LOG = `<script>const log = (text) => fetch('/log?' + encodeURIComponent(text))</script>`;
const logged = (site) => site.requestsTo('/log').map(({ query }) => Object.keys(query)[0]);

test('a form is recorded, reviewed, saved, and run from the panel with other values', async ({
  agent,
  site,
  person,
  tabwright,
}) => {
  site.route(
    '/new',
    `<h1>New customer</h1><form method="post" action="/customers">
    <p><label>Name <input name="name"></label>
    <p><label>Plan <select name="plan"><option>Free<option>Pro<option>Team</select></label>
    <p><input type="checkbox" id="news" name="news"><label for="news">Newsletter</label>
    <p><label>Notes <textarea name="notes">Met in May.</textarea></label>
    <p><label>Seats <input name="seats" type="number"></label>
    <p><button><svg width="12" height="12"></svg> Create</button></form>`,
  );
  site.route('/customers', (request, response) => {
    if (fieldsOf(request).name === 'Taken') return '<p class="error">That name is taken.</p>';
    response.writeHead(303, { location: '/customers/7' }).end();
  });
  site.route('/customers/7', '<p role="status">The customer was created.</p>');
  const url = site.page('<p>Welcome to the shop.</p><a href="/new">Add a customer</a>');

  const panel = await openRecorder(person);
  const tab = await panel.record(url);
  await tab.click('Add a customer');
  await arrives(tab, 'New customer');
  await tab.click('[name=name]');
  await typeKeys(tab, 'Adx');
  await tab.press('Backspace');
  await typeKeys(tab, 'a Lovelace');
  await tab.press('Tab');
  await tab.press('ArrowDown');
  await tab.click('Newsletter');
  await tab.click('textarea');
  await tab.evaluate(() => document.querySelector('textarea').setSelectionRange(99, 99));
  await tab.press('Enter');
  await typeKeys(tab, 'Likes tea.');
  await tab.click('[name=seats]');
  await typeKeys(tab, '3');
  await panel.shows('Set “Seats”');
  await picture(panel, 'panel-recording');
  await tab.click('svg');
  await arrives(tab, 'was created');
  assert.deepEqual(await panel.stop(), [
    'Click “Add a customer”',
    'Set “Name” to “Ada Lovelace”',
    'Set “Plan” to “Pro”',
    'Check “Newsletter”',
    'Add “Likes tea.” to the end of “Notes”',
    'Set “Seats” to “3”',
    'Click “Create”',
  ]);
  await tab.until(`!(${isMarked})()`);
  await panel.shows('the site accepts POST /customers');
  await picture(panel, 'panel-draft');
  assert.deepEqual(await cutOff(panel), []);
  await panel.save('add customer', { 'Ada Lovelace': 'who', 3: '' });
  assert.deepEqual(await panel.texts('.macro label'), ['who', 'plan', 'notes']);

  assert.match(await panel.run({ who: 'Grace', plan: 'Team', notes: 'Likes ships.' }), /^Done/);
  await picture(panel, 'panel-done');
  const expected = { name: 'Grace', plan: 'Team', news: 'on', notes: 'Met in May.\r\nLikes ships.', seats: '3' };
  assert.deepEqual(fieldsOf(await site.received('/customers', 2)), expected);
  assert.match(
    await panel.run({ who: 'Taken' }),
    /^Failed, but its steps may have had an effect[^]*That name is taken/,
  );
  await picture(panel, 'panel-failed');
  assert.match(await tabwright.ok('log'), /Side panel.*form_input/);

  assert.match(await agent.ok('navigate', { url }), /site_memory has macro "add customer"/);
  await panel.shows('Take over');
  await panel.click('[aria-label="Drop step 4"]');
  await panel.until(() => !document.querySelector('.macro').innerText.includes('Check “Newsletter”'));
  await agent.ok('workflow', { name: 'add customer', inputs: { who: 'Edith' } });
  assert.equal(fieldsOf(await site.received('/customers', 4)).news, undefined);
});

test('keys, double clicks, dialogs, frames, shadow roots and the back button replay', async ({ site, person }) => {
  const frame = site.page(
    `${LOG}<button style="width:100%;height:40px" onclick="log('frame')">In frame</button>`,
    HOSTS[1],
  );
  site.route('/other', `${LOG}<h1>Other</h1><button onclick="log('other').then(() => history.back())">Return</button>`);
  const url = site.page(`${LOG}<h1>Start</h1>
    <style>li ul { display: none; position: absolute; background: #fff; margin: 0 } li:hover ul { display: block }</style>
    <ul><li><a id="menu" href="#">Reports</a><ul><li><button id="sales" onclick="log('sales')">Sales</button></ul></ul>
    <br><input aria-label="Search" onkeydown="event.key === 'Enter' && (log('find ' + value), value = '')">
    <p id="title" ondblclick="log('rename')">Quarterly plan</p>
    <button onclick="confirm('Archive it?') && log('archived ' + prompt('Why?'))">Archive</button>
    <div id="host" style="width: 90px"></div>
    <textarea aria-label="Chat" onkeydown="if (event.key === 'Enter') { event.preventDefault(); log('say ' + value); value = '' }"></textarea>
    <div id="editor" contenteditable aria-label="Letter" style="border: 1px solid"><p>Dear all,</p></div>
    <button onclick="log(editor.innerText.replace(/\\s+/g, ' '))">Post</button>
    <iframe id="frame" height="60" src="${frame}"></iframe>
    <script>
      host.attachShadow({ mode: 'closed' }).innerHTML = '<button style="width: 90px" onclick="log(\\'shadow\\')">Hidden away</button>';
    </script>`);
  const panel = await openRecorder(person);
  const tab = await panel.record(url);
  await tab.session.send('Page.enable');
  const answer = (_, session) =>
    session === tab.session.sessionId &&
    tab.session.send('Page.handleJavaScriptDialog', { accept: true, promptText: 'outdated' });
  person.devtools.on('Page.javascriptDialogOpening', answer);

  await mouse(tab, 'mouseMoved', await pointOf(tab, byId, 'menu'), { button: 'none' });
  await clickAt(tab, await pointOf(tab, byId, 'sales'));
  await tab.click('input');
  await typeKeys(tab, 'boots');
  await tab.press('Enter');
  const title = await pointOf(tab, byId, 'title');
  await clickAt(tab, title);
  await clickAt(tab, title, { clickCount: 2 });
  await tab.click('Archive');
  await site.received('/log', 4);
  person.devtools.off('Page.javascriptDialogOpening', answer);
  await clickAt(tab, await pointOf(tab, byId, 'host'));
  await tab.click('textarea');
  await typeKeys(tab, 'hello');
  await tab.press('Enter');
  await tab.click('#editor');
  await typeKeys(tab, ' welcome');
  await tab.click('Post');
  await clickAt(tab, await pointOf(tab, byId, 'frame'));
  await site.received('/log', 8);
  await person.chrome((id, url) => chrome.tabs.update(id, { url }), tab.id, site.url('/other'));
  await arrives(tab, 'Other');
  await tab.click('Return');
  await arrives(tab, 'Start');
  await person.chrome((id, url) => chrome.tabs.update(id, { url }), tab.id, site.url('/other'));
  await arrives(tab, 'Other');
  const { entries, currentIndex } = await tab.session.send('Page.getNavigationHistory');
  await tab.session.send('Page.navigateToHistoryEntry', { entryId: entries[currentIndex - 1].id });
  await arrives(tab, 'Start');

  assert.deepEqual(await panel.stop(), [
    'Point at “Reports”',
    'Click “Sales” near “Reports”',
    'Set “Search” to “boots”',
    'Press Enter in “Search”',
    'Double-click “Quarterly plan”',
    'Click “Archive”, and accept the dialog',
    'Answer the dialog with “outdated”',
    'Click “Hidden away”',
    'Set “Chat” to “hello”',
    'Press Enter in “Chat”',
    'Add “welcome” to the end of “Letter”',
    'Click “Post”',
    'Click “In frame”',
    `Open ${site.url('/other')}`,
    'Click “Return”',
    `Open ${site.url('/other')}`,
    'Go back',
  ]);
  const shown = logged(site);
  await panel.save('everything');
  assert.match(await panel.run(), /^Done/);
  assert.deepEqual(logged(site).slice(shown.length), shown);
});

test('a welcome that comes once is optional, and a file is an input', async ({ site, person, tabwright }) => {
  const url =
    site.page(`<dialog id="welcome"><h2>Welcome</h2><form method="dialog"><button>Got it</button></form></dialog>
    <button onclick="fetch('/starred', { method: 'POST' })">Star</button>
    <button onclick="Object.assign(document.createElement('input'), { type: 'file' }).click()">Attach</button>
    <script>if (!localStorage.seen) welcome.showModal(); localStorage.seen = 1</script>`);
  const panel = await openRecorder(person);
  const tab = await panel.record(url);
  await tab.session.send('Page.enable');
  await tab.session.send('Page.setInterceptFileChooserDialog', { enabled: true });
  for (const label of ['Got it', 'Star', 'Attach']) await tab.click(label);
  await panel.shows('Upload a file');
  assert.deepEqual(await panel.stop(), ['Click “Got it”', 'Click “Star”', 'Upload a file through “Attach”']);
  const optional = () => [...document.querySelectorAll('[aria-pressed]')].map((it) => it.ariaPressed).join();
  assert.equal(await panel.evaluate(optional), 'true,false,false');
  await panel.click('[aria-label="Step 2 is optional"]');
  await panel.until(`(${optional})() === 'true,true,false'`);
  await panel.save('star');
  assert.deepEqual(await panel.texts('.macro label'), ['file']);
  await panel.click('[aria-label="Drop step 3"]');
  await panel.until(() => !document.querySelector('.macro label'));
  assert.match(await tabwright.ok('run', 'star'), /skipped/);
  assert.equal(site.requestsTo('/starred').length, 2);
});
