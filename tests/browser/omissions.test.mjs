// A reply says what it leaves out.
import { assert, HOSTS, refOf, test } from '../harness/index.mjs';

const STORY = `<h1>Harbour works</h1>${'<p>The cranes stood idle while the tide went out over the flats.</p>'.repeat(60)}<p>The end.`;
const fullPage = (agent) => agent.ok('computer', { action: 'screenshot', full_page: true });

test('a teaser is not taken for the article', async ({ agent }) => {
  for (const teaser of ['Read about the lighthouse next. '.repeat(70), '<iframe srcdoc="Advert"></iframe>']) {
    for (const story of [STORY, STORY.replaceAll('h1', 'b')]) {
      await agent.open(`<div>${story}</div><article><h2>Next</h2>${teaser}</article>`);
      assert.match(await agent.ok('get_page_text'), /The end\./);
    }
  }
});

test('reading the main content says how much is left out', async ({ agent }) => {
  await agent.open(`<article>${STORY}</article><div>${'x'.repeat(5000)}</div><iframe srcdoc="Advert"></iframe>`);
  assert.match(
    await agent.ok('get_page_text'),
    /main content only; ref=body has about 500\d more characters and a frame$/,
  );
  await agent.open(`<main>${STORY}</main>`);
  assert.doesNotMatch(await agent.ok('get_page_text'), /main content only/);
});

test('a full-page screenshot names the panes and images that it lacks', async ({ agent, site }) => {
  const tall = '<body style="margin: 0"><div style="height: 5000px">Rows</div>';
  await agent.open(`<main style="height: 300px; overflow: auto">${tall}</main>
    <iframe title="Notes" src="${site.page(tall, HOSTS[1])}"></iframe>`);
  const reply = await fullPage(agent);
  assert.match(
    reply,
    /shown only in part: iframe "Notes" ref_\d+ \(150 of 5000 px in height\), main .*ref_\d+ \(300 of 5000/,
  );
  for (const name of ['main', 'Notes'])
    assert.match(await agent.ok('computer', { action: 'scroll', ref: refOf(reply, name) }), /scrolled .* to 300 of/);

  await agent.open('<div style="height: 20000px"></div><img loading="lazy" src="/late.png" width="9" height="9">');
  assert.match(await fullPage(agent), /missing until you scroll to them: 1/);
  await agent.open(tall);
  assert.match(await fullPage(agent), /only on scrolling is missing/);
  await agent.open('Short');
  assert.doesNotMatch(await fullPage(agent), /missing|in part/);
});

test('a folder picker is not called an upload', async ({ agent }) => {
  await agent.open(
    `<button onclick="showDirectoryPicker().catch((error) => (out.textContent = error.name))">Export</button><p id=out>`,
  );
  const receipt = await agent.click('Export');
  assert.match(receipt, /AbortError[^]*only the person/);
  assert.doesNotMatch(receipt, /upload_file/);
});

test("a diff's signs, a separator's gap and states in classes are kept", async ({ agent }) => {
  const outline =
    await agent.open(`<style>[data-sign]::before { content: attr(data-sign) } .dot::before { content: '•' }</style>
    <table><tr><td>8<td data-sign="-"><td>old<tr><td>8<td data-sign="+"><td>new</table>
    <p>Kin Soy<span class=dot></span>Dinner</p><button class=inactive>Notes</button>
    <a href=/bug class=checked>bug</a><button class="svelte-qkzwe trash"></button>`);
  assert.match(outline, /\[bug\]ref_\d+ \(~checked\)[^]*button ~"trash"/);
  assert.match(outline, /button "Notes" ref_\d+ ~inactive/);
  for (const text of [outline, await agent.ok('get_page_text')])
    assert.match(text, /8 \| \\?- \| old[^]*8 \| \\?\+ \| new[^]*Kin Soy Dinner/);
});

test('boxes that read alike are named once and keep their refs, and a guess may be a tag', async ({ agent, site }) => {
  const day = (_, n) => `<div class=day onclick="fetch('/day', { method: 'POST', body: ${n} })"></div>`;
  const outline = await agent.open(`<title>Days</title><input name=title>
    <style>.day { float: left; width: 9px; height: 9px; background: red; cursor: pointer }</style>
    ${Array.from({ length: 70 }, day).join('')}`);
  assert.equal(outline.match(/clickable/g).length, 1);
  await agent.click(outline.match(/ref_\d+/g).at(-1));
  assert.equal((await site.received('/day')).body, '69');
  assert.match(await agent.ok('form_input', { ref: 'title', value: 'May' }), /^set textbox/);
});

test('extract infers a column whose only class another shares, and keeps separated words apart', async ({ agent }) => {
  const row = (_, n) => `<li><span class=what><b>Shop</b><span class=dot></span>Meal ${n}</span>
    <span class="change num">${n}.50</span> <span class=num>10${n}.25</span>`;
  await agent.open(`<style>.dot::before { content: '•' }</style><ol>${Array.from({ length: 6 }, row).join('')}</ol>`);
  assert.match(await agent.ok('extract'), /"Shop Meal 3".*"3.50".*"103.25"/);
});

test('an icon between two words keeps them apart', async ({ agent }) => {
  const outline = await agent.open('<p>Servers<svg aria-hidden=true width=12 height=12></svg>Local</p>');
  for (const text of [outline, await agent.ok('get_page_text')]) assert.match(text, /Servers Local/);
});

test("a table's text says so if only some of its rows are drawn", async ({ agent }) => {
  const table = (rows, name) => `<table aria-rowcount=${rows}><tr><th>Name<th>City<tr><td>${name}<td>Oslo</table>`;
  await agent.open(table(2, 'Ann') + table(241, 'Bob'));
  assert.match(await agent.ok('get_page_text'), /Ann[^…]*Bob \| Oslo \|\n\n… This has more rows than are drawn/);
});

test('raised, lowered and struck-out numbers keep their meaning', async ({ agent }) => {
  const row = (name) =>
    `<tr><td>${name}<td>10<sup>6</sup>, 1<sup>st</sup>, 11<sub>2</sub>, H<sub>2</sub>O<td><del>30</del> 15`;
  const outline = await agent.open(`<table><tr><th>Name<th>Dose<th>Price${row('A')}${row('B')}</table>`);
  for (const text of [outline, await agent.ok('get_page_text'), await agent.ok('extract')])
    assert.match(text, /10\^6, 1st, 11_2, H2O.*~~30~~ 15/);
});

test('a button that a label names shows its own text too', async ({ agent }) => {
  await agent.open(
    `<label for=day>Due</label> <button id=day>Jan 4</button> <button onclick="day.textContent = 'Jan 15'">Later</button>`,
  );
  assert.match(await agent.click('Later'), /"Due" ref_\d+ shows "Jan 15"/);
});

test('text under a tooltip that the pointer has opened is still read', async ({ agent }) => {
  await agent.open(`<style>.tip { display: none; position: absolute; top: 100%; width: 300px; height: 100px; background: white }
    .add:hover .tip { display: block }</style>
    <div class=add style="position: relative"><button onclick="problem.hidden = false">Add</button><div class=tip>400 rows</div></div>
    <p id=problem hidden>Name is required</p>`);
  assert.match(await agent.click('Add'), /Name is required/);
});

test('each reader says that a virtual list has more rows than it draws', async ({ agent }) => {
  const listOf = (drawn) =>
    `<div style="height: 300px; overflow: auto"><ol style="position: relative; height: 900px; margin: 0">${Array.from(
      { length: drawn },
      (_, n) => `<li style="position: absolute; top: ${n * 30}px"><b>Batch ${n}</b> <i>loaded ${n * 7} rows</i>`,
    ).join('')}</ol></div>`;
  const readAll = async (drawn) => [
    await agent.open(listOf(drawn)),
    await agent.ok('get_page_text'),
    await agent.ok('find', { query: 'failure' }),
    await agent.ok('extract'),
  ];
  const WARNING = /partly drawn|with scroll|scroll: true/;
  for (const reply of await readAll(20)) assert.match(reply, WARNING);
  for (const reply of await readAll(30)) assert.doesNotMatch(reply, WARNING);
});

test('list numbers, an inline legend, a folding heading and covered or disabled inputs are listed', async ({
  agent,
}) => {
  const outline = await agent.open(`<ol start=2><li>Tag<li>Ship</ol>
    <fieldset style="display: inline"><legend>Selected (3)</legend><button>Delete</button></fieldset>
    <h3><a id=edit href=#edit onclick="">Modify</a></h3>
    <div style="position: relative">Photo<div style="position: absolute; inset: 0; opacity: 0"><input type=file aria-label=Replace></div></div>
    <input type=checkbox aria-label=Beta disabled style="opacity: 0; pointer-events: none">
    <ul role=menu><li role=menuitem><svg width=9 height=9 data-testid=CheckBoxIcon></svg>Pruned</ul>`);
  const expected = [
    /^2\. Tag\n3\. Ship/m,
    /"Selected \(3\)"/,
    /### \[Modify\]ref/,
    /"Replace"/,
    /"Beta".* disabled/,
    /"Pruned" \S+ ~checked/,
  ];
  for (const line of expected) assert.match(outline, line);
});

test("find matches short words in a value, and a row's own checkbox", async ({ agent }) => {
  const row = (name) =>
    `<div><div><input type=checkbox></div><a href=#${name} style="display: block">${name} run</a></div>`;
  await agent.open(
    `<input aria-label=Address value="Flat 4B, 12 Elm St">${['monthly', 'nightly', 'weekly'].map(row).join('')}`,
  );
  assert.match(await agent.ok('find', { query: 'Flat 4B' }), /"Address"/);
  assert.match(await agent.ok('find', { query: 'checkbox nightly', limit: 1 }), /^checkbox .*nightly/m);
});

test('grey stars are not read as filled, and a click lights them', async ({ agent }) => {
  await agent.open(`<style>i { color: #ccc; cursor: pointer } i::before { content: '★' } .two i:nth-child(-n+2) { color: gold }</style>
    <div id=stars>${'<i class="fas fa-star"></i>'.repeat(5)}</div>
    <script>for (const star of stars.children) star.onclick = () => (stars.className = 'two')</script>`);
  assert.doesNotMatch(await agent.ok('read_page'), /filled/);
  assert.equal((await agent.click('i:nth-child(2)')).match(/icon="star filled"/g).length, 2);
});

test('short state classes are read, and a copy of no height is not', async ({ agent }) => {
  const outline = await agent.open(`<button class="tab sel">List</button><button class=on>Wrap</button>
    <button class=add-on>More</button><button>us<div style="height: 0; overflow: hidden">us</div></button>`);
  assert.match(outline, /"List" ref_\d+ ~selected[^]*"Wrap" ref_\d+ ~on[^]*"More" ref_\d+\s+button "us" ref/);
});

test('a checkbox that a library draws with a dash is mixed, and its classes give it no name', async ({ agent }) => {
  const outline = await agent.open('<input type=checkbox data-indeterminate=true class="PrivateSwitchBase-input">');
  assert.match(outline, /checkbox ref_\d+ mixed/);
});

test('find searches all of a long value, and keeps a header apart from the rows', async ({ agent }) => {
  await agent.open(`<textarea aria-label=Notes>${'lorem ipsum '.repeat(200)} zebra</textarea>
    <table><thead><tr><th colspan=2><input type=checkbox id=all></thead>
    <tr><td><input type=checkbox id=admin><td>Admin<tr><td><input type=checkbox id=shopper><td>Shopper</table>`);
  assert.match(await agent.ok('find', { query: 'zebra' }), /^1 match[^]*"Notes"/);
  const found = await agent.ok('find', { query: 'checkbox Shopper' });
  assert.match(found, /#shopper/);
  assert.doesNotMatch(found, /#all/);
});

test('extract says when a control leads to more rows', async ({ agent }) => {
  const list = '<table><tr><th>Name<th>Town<tr><td>Ann<td>Oslo<tr><td>Bob<td>Rome</table>';
  await agent.open(`${list}<p><button>Load more</button>`);
  assert.match(await agent.ok('extract'), /seems to lead to more rows/);
  await agent.open(`${list}<p><button disabled>Next</button>`);
  assert.doesNotMatch(await agent.ok('extract'), /more rows/);
});

test("a chart's narrow axis, deleted text and tags in a row are read as they look", async ({ agent }) => {
  const outline = await agent.open(`<style>.tag { padding: 0 6px }</style>
    <svg width=44 height=200><text y=20>0.75</text></svg><p><span role=deletion>old</span> new
    <ul>${'<li><span class=tag>shop</span><span class=tag>tools</span>'.repeat(3)}</ul>`);
  assert.match(outline, /0\.75[^]*~~old~~ new[^]*shop tools/);
  assert.match(await agent.ok('get_page_text'), /shop tools/);
  assert.match(await agent.ok('extract', { record: 'li', fields: { tags: '.' } }), /"shop tools"/);
});

test('a link that hovering only brightens is not promised on hover', async ({ agent }) => {
  const outline = await agent.open(`<style>p:hover * { opacity: 1 }</style>
    <p>Item <a href=#history style="display: none">History</a>`);
  assert.doesNotMatch(outline, /History/);
});

test("a name is guessed from a tooltip, the icon that is shown, or a drawn checkbox's row", async ({ agent }) => {
  const outline = await agent.open(`<style>button, [role=checkbox] { width: 20px; height: 20px }</style>
    <button><span class=hover-tip data-app-tooltip="Add plugin"></span></button>
    <button><i class=pause></i><i class=arrow hidden></i></button>
    <div><div><div role=checkbox tabindex=0 aria-checked=true id=box-run1></div></div><div>Run 0.1</div></div>`);
  assert.match(outline, /~"Add plugin"[^]*~"pause"[^]*checkbox ~"Run 0.1"/);
});
