import { assert, refOf, test } from '../harness/index.mjs';
import { contentOf } from '../harness/outline.mjs';

const READINGS = [
  ['read_page', {}],
  ['find', { query: 'start' }],
  ['read_page', { depth: 50 }],
  ['get_page_text', {}],
  ['read_page', { ref_id: 'Start' }],
];

/** Each reading answers within its budget and finds the page's start, and the tab lives. Returns the replies. */
async function survives(agent, build) {
  await agent.open(`<button>Start</button><div id=stage></div><script>${build}</script>`);
  const replies = [];
  for (const [tool, args] of READINGS) {
    const reply = await agent.ok(tool, args);
    assert.ok(reply.length <= 10_000, `${tool} gave ${reply.length} characters`);
    assert.match(reply, /Start/);
    replies.push(reply);
  }
  assert.match(await agent.ok('javascript_tool', { text: `stage.before('Alive'); 6 * 7` }), /42[^]*\+ Alive/);
  return replies;
}

test('a million elements give a bounded outline that says where it stops', { timeout: 180_000 }, async ({ agent }) => {
  const [overview, found, outline] = await survives(
    agent,
    `stage.innerHTML = ('<p>a' + '<i></i>'.repeat(99)).repeat(10_000)`,
  );
  assert.match(overview, /about \d+ screens( more)?, cursor=/);
  assert.match(outline, /ref_\d+ goes on past the most that is read at once/);
  assert.match(found, /the page is too large to search whole/);
  const reply = await agent.ok('javascript_tool', { text: `stage.lastChild.firstChild.data = 'z'; undefined` });
  assert.equal(contentOf(reply), 'parts of this large page that were not read may have changed; some now read:\n z');
});

test('10,000 levels of nesting give a ref that leads deeper', async ({ agent }) => {
  // Chrome itself cannot lay out boxes nested this deep, so the deepest are not drawn.
  const [outline] = await survives(
    agent,
    `let at = stage;
     for (let n = 0; n < 10_000; n++) {
       at = at.appendChild(document.createElement('div'));
       at.hidden = n === 1000;
       if (n % 100 === 0) at.append('Level ' + n);
     }`,
  );
  const [, ref_id] = outline.match(/Level 500\n… div (ref_\d+) is nested too deeply/);
  assert.match(await agent.ok('read_page', { ref_id }), /Level 600[^]*Level 900/);
});

test('a text node of 50 MB is read in part, and the rest is counted', { timeout: 180_000 }, async ({ agent }) => {
  const [outline] = await survives(agent, `stage.textContent = ('word' + ' '.repeat(96)).repeat(500_000)`);
  assert.match(outline, /has 49000000 more characters/);
});

test('the last of 200,000 elements is found, and a change to it is reported alone', async ({ agent }) => {
  await agent.open(`<div id=stage></div><script>
    stage.innerHTML = Array.from({ length: 50_000 }, (_, n) => '<div><b>Row</b> <i>r' + n + 'r</i> <u>x</u></div>').join('');
  </script>`);
  assert.match(await agent.ok('find', { query: 'r49999r' }), /^1 match\n.*\ntext "Row r49999r x"/);
  const reply = await agent.ok('javascript_tool', { text: `stage.lastChild.lastChild.textContent = 'y'; undefined` });
  assert.match(reply, />\n~ Row r49999r y \(was x\)\n<\/page/);
});

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('');
const row = (n) => `<tr id=r${n}><td>Row ${n}<td><input type=checkbox aria-label=Pick><td><button>Delete</button>`;
const TABLE = `<table><tbody id=rows>${times(2500, row)}</table>`;
const lastCursor = (reply) => [...reply.matchAll(/cursor=(\S+)/g)].at(-1)[1];
const rowsIn = (reply) => [...reply.matchAll(/Row (\d+)/g)].map(([, n]) => Number(n));

test('an overview of a large page has the viewport and overlays, and its cursors skip nothing', async ({ agent }) => {
  const page = `<style>.toast { position: fixed; top: 0 }</style>${TABLE}<div>The end<p class=toast>Saved</div>`;
  const top = await agent.open(page);
  assert.match(top, /Row 0 [^]*\n *… \d+ lines.* and about \d+ screens more, cursor=\S+\n[^]*Saved/);

  await agent.ok('javascript_tool', { text: 'r1500.scrollIntoView()' });
  // Most lines have namesakes, so that a cursor cannot go by its line's text alone.
  for (const max_chars of [3000, 3020, 3040]) {
    const middle = await agent.ok('read_page', { max_chars });
    assert.ok(rowsIn(middle).includes(1500), middle);
    const [, cursor] = middle.match(/Row 1500 [^]*?cursor=(\S+)/);
    const next = await agent.ok('read_page', { cursor, max_chars });
    assert.equal(rowsIn(next)[0], rowsIn(middle).at(-1) + 1, next);
    assert.equal(rowsIn(await agent.ok('read_page', { cursor: lastCursor(next) }))[0], rowsIn(next).at(-1) + 1);
  }
  assert.equal(rowsIn(await agent.ok('read_page', { max_chars: 1_000_000 })).length, 2500);
});

test("a heading's ref is offered only for a section that ends where the overview says", async ({ agent }) => {
  const section = (n) => `<h2>Part ${n}</h2>${times(40, (line) => `<p>Line ${n}.${line} <b>here</b></p>`)}`;
  const outline = await agent.open(times(150, section));
  const [, part, ref_id] = outline.match(/## Part (5\d) (ref_\d+) … about \d screens?\n/);
  assert.match(contentOf(await agent.ok('read_page', { ref_id })), new RegExp(`Line ${part}.39 here$`));

  const roomy = await agent.ok('read_page', { max_chars: 10_000 });
  for (const [, screens] of roomy.matchAll(/ref_\d+ … .*about (\d+) screens/g)) assert.ok(screens < 5, roomy);
  assert.match(roomy, /… .*about \d\d+ screens( more)?, cursor=\S+\n<\/page/);
});

test('a receipt compares the parts that the overview left unread', async ({ agent }) => {
  const edit = `r2400.cells[0].append(' edited'); r2000.querySelector('input').checked = true; r1800.remove()`;
  const outline = await agent.open(`<button onclick="${edit}">Edit</button>${TABLE}`);
  const receipt = contentOf(await agent.click(refOf(outline, 'Edit')));
  assert.match(
    receipt,
    /^- \| Row 1800 .*\n- +checkbox.*\n- +button.*\n~ checkbox "Pick" ref checked.*\n~ \| Row 2400 edited .*$/,
  );
});

/** Opens `TABLE`, and keeps the page so busy that what its outline left unread stays so until `idle` is set. */
async function openBusy({ agent, site, person }) {
  const url = site.page(TABLE);
  await agent.ok('navigate', { url });
  const tab = await person.tab(url);
  await tab.evaluate(`rows.onclick = ({ target }) => (window.clicked = target.closest('tr').cells[0].textContent);
    (function spin() { if (!window.idle) scheduler.postTask(spin) })();
    document.body.className = 'busy'`);
  assert.match(await agent.ok('read_page'), /screens/);
  return tab;
}

test('what changed in unread parts before an action is not given as added', async (context) => {
  const changesAfter = async (change) => {
    await (await openBusy(context)).evaluate(`${change}; window.idle = true`);
    return contentOf(await context.agent.ok('javascript_tool', { text: 'undefined' }));
  };
  const edited = await changesAfter(`r0.cells[0].append('!'); r2400.cells[0].append('?')`);
  assert.match(
    edited,
    /^~ \| Row 0! .*\nparts of this large page .* may have changed; some now read:\n \| Row 2400\? [^+]*$/,
  );
  const redrawn = await changesAfter(`rows.innerHTML += ''`);
  assert.doesNotMatch(redrawn, /^\+/m);
  assert.match(redrawn, /most of the page changed|may have changed/);
});

test('a ref that find gave in an unread part does not stay on a reused row', async (context) => {
  const { agent } = context;
  const tab = await openBusy(context);
  await tab.evaluate(`r0.cells[0].append('!')`);
  const [ref] = (await agent.ok('find', { query: 'Delete button 2400' })).match(/ref_\d+(?= in "Row 2400 )/);
  await tab.evaluate(`r2400.cells[0].textContent = 'Row 2401'; r2401.cells[0].textContent = 'Row 2400';
    window.idle = true`);
  assert.match(await agent.click(ref), /before this action:[^]*~ \| Row 0! /);
  assert.equal(await tab.evaluate('clicked'), 'Row 2400');
});
