// What a receipt says when the outline does not change.
import { assert, test } from '../harness/index.mjs';
import { pageWith } from '../harness/pages.mjs';

const lastLine = (receipt) => receipt.split('\n').at(-1);

test('"nothing changed" is said only after watching, and not while a timer is due', async ({ agent }) => {
  // A flag that the page's own clock reads: no chain leads from the click to its result.
  await agent.open(
    pageWith(
      `window.due = Date.now() + 200`,
      `<script>setInterval(() => Date.now() > window.due && show('Result'), 50)</script>`,
    ),
  );
  assert.match(await agent.click('Go'), /\+ Result/);
  await agent.open(pageWith(`setTimeout(show, 2000, 'Result')`));
  assert.match(await agent.click('Go'), /\+ Result/);
  await agent.open(pageWith(`setTimeout(show, 20000, 'Result')`));
  assert.match(lastLine(await agent.click('Go')), /^still pending: a timer, due in \d+ s$/);
  await agent.open(
    pageWith(
      `go.classList.add('is-focused')`,
      `<p id="clock"></p><script>setInterval(() => (clock.title = Date.now()), 30)</script>`,
    ),
  );
  assert.equal(lastLine(await agent.click('Go')), 'nothing changed');
});

const SIDE_EFFECTS = {
  'drew on a canvas': [`c.getContext('2d').fillRect(0, 0, 9, 9)`, '<canvas id="c"></canvas>'],
  'changed styles, sizes or formatting': [`text.style.width = '50px'`, '<p id="text">Word</p>'],
  scrolled: [`scrollTo(0, 40)`, '<div style="height: 5000px"></div>'],
  'changed its title': [`document.title = 'Other'`, '<title>First</title>'],
  'stored something in the browser': [`localStorage.setItem('theme', 'dark')`],
};

test('an action that only draws, resizes, formats or stores says so', async ({ agent }) => {
  for (const [words, [script, more]] of Object.entries(SIDE_EFFECTS)) {
    await agent.open(pageWith(script, more));
    assert.equal(lastLine(await agent.click('Go')), `no text or control changed, but the page ${words}`);
  }
  await agent.open('<div contenteditable aria-label="Note">Some words</div><input aria-label="Town">');
  assert.match(lastLine(await agent.click('Town')), /put the caret there$/);
  await agent.ok('computer', { action: 'select_text', ref: 'Note', text: 'words' });
  assert.match(lastLine(await agent.ok('computer', { action: 'key', text: 'cmd+b' })), /formatting$/);
});

test('a print is named and skipped, and the tab goes on working', async ({ agent, person, site }) => {
  person.mayLoseFocus();
  const slip = site.page('<p>Slip</p><script>onload = () => { print(); fetch("/printed") }</script>');
  await agent.open(`<button onclick="print()">Here</button><button onclick="f.contentWindow.print()">Frame</button>
    <button onclick="window.open('${slip}')">Window</button><button onclick="this.textContent += '!'">Count</button>
    <iframe id="f" hidden srcdoc="Slip"></iframe>`);
  for (const name of ['Here', 'Frame']) assert.match(await agent.click(name), /the page asked to print/);
  const opened = await agent.click('Window');
  await site.received('/printed');
  const counted = await agent.click('Count');
  assert.match(opened + counted, /the page asked to print/);
  assert.match(counted, /Count!/);
  assert.match(await agent.ok('navigate', { url: slip }), /Slip[^]*the page asked to print/);
});

test("Chrome's own prompts are named", async ({ agent }) => {
  for (const [words, script] of Object.entries({
    'for the location': 'navigator.geolocation.getCurrentPosition(show, show)',
    'for notifications': 'show(await Notification.requestPermission())',
    'to read the clipboard': 'show(await navigator.clipboard.readText())',
  })) {
    await agent.open(pageWith(script));
    assert.match(await agent.click('Go'), new RegExp(`still pending: Chrome's prompt ${words}.*ask_user$`));
  }
});

test('a mail link is named, and starts no program', async ({ agent }) => {
  await agent.open(
    pageWith(`show('Alive')`, '<a href="mailto:ann@shop.test">Write</a> <a target="_blank" href="tel:123">Ring</a>'),
  );
  assert.match(await agent.click('Write'), /not opened: "mailto:ann@shop.test"$/);
  assert.match(await agent.click('Ring'), /not opened: "tel:123"$/);
  assert.match(await agent.click('Go'), /Alive/);
});
