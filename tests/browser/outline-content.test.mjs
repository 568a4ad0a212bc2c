// What an outline leaves out to be short, and what it shows that has no text in the DOM.
import { assert, refOf, test } from '../harness/index.mjs';
import { contentOf, lines } from '../harness/outline.mjs';

const hit = (name) => `fetch('/hit', { method: 'POST', body: ${name} })`;
const times = (count, html) => Array.from({ length: count }, (_, n) => html(n)).join('');

async function reachedBy(agent, site, ref) {
  const count = site.requestsTo('/hit').length;
  await agent.click(ref);
  await site.received('/hit', count + 1);
  return site.requestsTo('/hit').at(-1).body;
}

test('what is behind a modal dialog is folded, and a cursor reads it', async ({ agent }) => {
  const reply =
    await agent.open(`${times(40, (n) => `<p>Behind ${n}`)}<dialog aria-label=Sure><button>Yes</button></dialog>
    <script>document.querySelector('dialog').showModal()</script>`);
  assert.match(contentOf(reply), /^… 40 lines, cursor=\S+\ndialog "Sure" ref modal\n button "Yes" ref focused$/);
  assert.match(await agent.ok('read_page', { cursor: reply.match(/cursor=(\S+)/)[1] }), /Behind 0[^]*Behind 39/);
});

test("a fragment gives its part of the Rust docs, and a route's hash gives the page", async ({ agent, site }) => {
  const reply = await agent.ok('navigate', { url: `${site.rustDocs('std/cell/struct.Cell.html')}#method.swap` });
  assert.match(reply, /Swaps the values of two/);
  assert.ok(reply.length < 2500 && !reply.includes('Replaces the contained value'), reply);
  assert.match(await agent.ok('navigate', { url: `${site.page(times(90, (n) => `<p>Line ${n}`))}#/list` }), /Line 89/);
});

test("a site's menu is folded on the next page, where its names still work", async ({ agent, site }) => {
  const menu = `<nav aria-label=Site>${times(7, (n) => `<p><a href="/part${n}">Part ${n}</a>`)}</nav>`;
  for (const n of [1, 2]) site.route(`/part${n}`, `${menu}<h1>Page ${n}</h1>`);
  site.route('/part3', `${menu}<h1>Part 3</h1>`);
  await agent.open(menu);
  const reply = await agent.click('Part 1');
  assert.match(contentOf(reply), /^# Page 1\n… as before.*: navigation "Site" ref$/);
  assert.doesNotMatch(reply, /requests:/);
  assert.match(await agent.click('Part 2'), /# Page 2/);
  assert.match(await agent.ok('read_page'), /\[Part 6\]ref/);
  assert.match(await agent.click('Part 3'), /\[Part 3\]ref/);
});

test('hover buttons are named once, and look-alikes keep their rows when prose is left out', async ({
  agent,
  site,
}) => {
  const row = (name) =>
    `<div class=row>${name} <button onclick="${hit(`'edit ${name}'`)}">Edit</button><button>Drop</button></div>`;
  const reply = await agent.open(
    `<style>.row:not(:hover) button { visibility: hidden } body { margin: 50px }</style>${row('Ann')}${row('Bob')}`,
  );
  const expected = lines`
    Ann
    button "Edit" ref on hover
    button "Drop" ref on hover
    Bob
    same on hover: ref ref
  `;
  assert.equal(contentOf(reply), expected);
  assert.equal(contentOf(await agent.ok('read_page', { filter: 'interactive' })), expected);
  assert.equal(await reachedBy(agent, site, reply.match(/same on hover: (\w+)/)[1]), 'edit Bob');
});

test('wrappers get no ref, and items that share a listener get one each', async ({ agent, site }) => {
  const reply = await agent.open(`<div onclick="0"><div role=toolbar><button>Bold</button></div></div>
    <ul onclick="${hit('event.target.textContent')}"><li>Red<li>Green</ul>
    <table><tr tabindex=0><td><a href="/ann">Ann</a><td>open<tr style="cursor:pointer"><td><a>Bob</a><td>open</table>`);
  assert.equal(
    contentOf(reply),
    lines`
      toolbar ref
       button "Bold" ref
      clickable "Red" ref
      clickable "Green" ref
      | [Ann]ref | open |
      | [Bob]ref | open | row ref
    `,
  );
  assert.equal(await reachedBy(agent, site, refOf(reply, 'Green')), 'Green');
});

test('rows that share a listener stay siblings, and a wrapper around nested controls gets no ref', async ({
  agent,
}) => {
  const message = (text) => `<div class=message><p>${text}</p><button>Copy</button></div>`;
  const reply = await agent.open(`<div onclick="0">${message('Why?')}${message('Because.')}</div>
    <section onclick="0"><div role=tab>Notes<p>Unsaved</p><button>Close</button></div></section>`);
  assert.equal(
    contentOf(reply),
    lines`
      Why?
      button "Copy" ref
      Because.
      button "Copy" ref
      tab "Notes" ref
       Unsaved
       button "Close" ref
    `,
  );
});

test('a guess is a target, a hidden twin is no rival, and controls are listed first', async ({ agent, site }) => {
  await agent.open(`<p><span>Reference</span> <input onclick="${hit(`'field'`)}"></p>
    <button id=closeDialog onclick="${hit(`'close'`)}" style="padding:9px"></button>
    <button class=go hidden>Go</button><button class=go onclick="${hit(`'go'`)}">Go</button>
    <p>Save</p><button>Save</button>`);
  for (const target of ['~"Reference"', '"Reference"', '~Reference', 'Reference', 'role=textbox[name="Reference"]'])
    assert.equal(await reachedBy(agent, site, target), 'field', target);
  assert.equal(await reachedBy(agent, site, 'close dialog'), 'close');
  assert.equal(await reachedBy(agent, site, '.go'), 'go');
  assert.match(
    contentOf(await agent.fails('ambiguous', 'read_page', { ref_id: 'Save' })),
    /^button "Save" ref.* \(nth 1\)\n.* \(nth 0\)$/,
  );
});

test("an aria-label does not hide a control's text, and an icon shows its state", async ({ agent }) => {
  const reply = await agent.open(`<style>i { display: inline-block; width: 16px; height: 16px }</style>
    <button aria-label=Continue>Pay 40</button><button aria-label="Close dialog">Close</button>
    <button aria-label=Star onclick="firstChild.className = 'fa-solid fa-star'"><i class="fa-regular fa-star"></i></button>
    <p><svg class="lucide lucide-heart" width=16 height=16 stroke=red fill=none><circle r=4 /></svg></p>`);
  assert.equal(
    contentOf(reply),
    lines`
      button "Continue" ref shows "Pay 40"
      button "Close dialog" ref
      button "Star" ref icon="star empty"
      ![~heart empty]
    `,
  );
  assert.match(await agent.ok('find', { query: 'pay' }), /button "Continue" ref_\d+ shows "Pay 40"/);
  assert.match(await agent.click('Star'), /~ button "Star" ref_\d+ icon="star filled"/);
});

test('generated words are read, but not glyphs or words that cannot be seen', async ({ agent }) => {
  const page = `<style>
      .price::before { content: '€' } .price::after { content: ' ' attr(data-note) }
      .a::before { content: '\\f005' } .b::before { content: 'home'; font-family: 'Material Icons' }
      .c::after { content: 'unseen'; opacity: 0 } .d::after { content: 'unseen'; color: white }
    </style><p class=price data-note="sold out">4</p><p class=a>A<p class=b>B<p class=c>C<p class=d>D`;
  for (const before of ['', '<b></b>'.repeat(400)]) {
    assert.equal(contentOf(await agent.open(before + page)), '€4 sold out\nA\nB\nC\nD');
    for (const format of ['markdown', 'text'])
      assert.equal(contentOf(await agent.ok('get_page_text', { format })), '€4 sold out\n\nA\n\nB\n\nC\n\nD');
  }
});

test("an image map's links are listed and clicked", async ({ agent, site }) => {
  const image = `data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='200' height='100'/>`;
  const area = (name, shape, coords) =>
    `<area href="#" alt=${name} shape=${shape} coords="${coords}" onclick="${hit(`'${name}'`)}">`;
  const reply = await agent.open(`<div style="height:2000px"></div><img alt=Map usemap="#m" src="${image}">
    <map name=m>${area('North', 'poly', '0,0,40,0,0,40')}${area('South', 'circle', '170,80,10')}</map>`);
  assert.equal(contentOf(reply), '![Map] [North]ref [South]ref');
  for (const name of ['North', 'South']) assert.equal(await reachedBy(agent, site, refOf(reply, name)), name);
});

test("a canvas's fallback content is read", async ({ agent }) => {
  const reply = await agent.open(`<canvas><table aria-rowcount=76><tr><th>id<th>sum<tr><td>1<td>148</table></canvas>
    <canvas>Your browser does not support canvas.</canvas>`);
  assert.equal(
    contentOf(reply),
    'canvas ref, described by the page as:\n | id | sum |\n | 1 | 148 |\n … 76 rows in all\ncanvas ref',
  );
});

test('a page built as Flutter builds it can be entered and read', async ({ agent }) => {
  const reply = await agent.open(`<body style="margin:0;position:fixed;inset:0;overflow:hidden">
    <flt-semantics-placeholder id=way role=button tabindex=0 aria-label="Enable accessibility"
      style="position:absolute;left:-1px;top:-1px;width:1px;height:1px"></flt-semantics-placeholder>
    <flutter-view style="position:absolute;inset:0"><flt-glass-pane id=pane></flt-glass-pane>
      <flt-semantics-host id=host style="position:absolute;left:0;top:0"></flt-semantics-host></flutter-view>
    <script>
      pane.attachShadow({ mode: 'open' }).innerHTML = '<canvas width=600 height=400 style="position:absolute"></canvas>';
      pane.shadowRoot.firstChild.getContext('2d').fillText('Two stops today', 0, 12);
      way.onclick = () => {
        way.remove();
        host.innerHTML = '<flt-semantics style="position:absolute;width:600px;filter:opacity(0%);color:transparent">' +
          '<span>Two stops today</span><flt-semantics role=button style="display:block">Start trip</flt-semantics>';
      };
    </script>`);
  assert.match(await agent.click(refOf(reply, 'Enable accessibility')), /\+ Two stops today\n\+ button "Start trip"/);
});

test("navigate reports the last page's console errors as earlier ones", async ({ agent, site, person }) => {
  const url = site.page('<p>First');
  await agent.ok('navigate', { url });
  await (await person.tab(url)).evaluate(`console.error('Old trouble'); fetch('/logged'); 0`);
  await site.received('/logged');
  assert.match(
    await agent.open(`<p>Second<script>console.error('New trouble')</script>`),
    /console error: "New trouble" at \S+ unmapped\nbefore this action:\nconsole error: "Old trouble"/,
  );
});

test('wrappers and icons do not take the place of what they belong to', async ({ agent }) => {
  const icon = (more) => `<svg width=16 height=16 style="display:block" ${more}></svg>`;
  const outline = await agent.open(`<div onclick=""><div role=dialog><h1>Save</h1><p>Sure?</p></div></div>
    <div onclick=""><h2>Details</h2>a.png <input aria-label=Alt><input aria-label=Title></div>
    <div draggable=true>${icon('role=img aria-label="text type"')}<div>region</div></div>
    <svg class=tick aria-hidden=true width=16 height=16 style="cursor:pointer;pointer-events:none"></svg>
    <table><tr><td>Ann<td><button>Edit</button> | <a href=/trash>Trash</a></table>`);
  assert.doesNotMatch(outline, /clickable|# \[/);
  assert.match(outline, /draggable "region"/);
  assert.match(outline, /\| Ann \| \\\| \[Trash\]/);
});

test('what is kept off the page is listed only if hovering brings it back', async ({ agent, site }) => {
  const outline = await agent.open(`<style>
      .actions { position: relative; left: -9999em } li:hover .actions { position: static }
    </style>
    <nav style="position:fixed;right:0">Tools<div style="position:absolute;top:-1000em"><a href=/x>Export</a></div></nav>
    <ul><li>Ann<div class=actions><button onclick="${hit("'edit'")}">Quick edit</button></div></ul>`);
  assert.doesNotMatch(outline, /Export/);
  assert.match(outline, /button "Quick edit" ref_\d+ on hover/);
  assert.equal(await reachedBy(agent, site, 'Quick edit'), 'edit');
});
