// Reduced from issue trackers, a printer's console, a data cleaner and a content manager.
import { readFileSync } from 'node:fs';
import { assert, refOf, test } from '../harness/index.mjs';

const ICON_FONT = '<style>i[data-icon]::after { content: attr(data-icon) }</style>';

test('find ranks the button of the named row first, and puts no heading under its sibling', async ({ agent }) => {
  const card = (name) =>
    `<div><h3>${name}.gcode</h3><div>Size: 1KB</div><div><button>Move</button> <button>Remove</button></div></div>`;
  await agent.open(['bracket', 'cube', 'gear'].map(card).join(''));
  assert.match(await agent.ok('find', { query: 'remove button gear.gcode', limit: 1 }), /"Remove" \S+ in "gear/);
  assert.doesNotMatch(await agent.ok('find', { query: 'gear.gcode heading', limit: 1 }), /under "cube/);
});

test('find says which words its best match lacks, and a number is no part of another', async ({ agent }) => {
  await agent.open('<p><a href="#a">Crash in login #118</a><p><a href="#b">Typo in export #16</a>');
  assert.match(await agent.ok('find', { query: 'Slow login crash' }), /best match lacks: slow/);
  assert.match(await agent.ok('find', { query: 'login crash #11' }), /best match lacks: 11/);
  assert.doesNotMatch(await agent.ok('find', { query: 'login crash button' }), /lacks/);
});

test('a line that is inserted between others leaves each with its own earlier value', async ({ agent }) => {
  await agent.open(`<div>File: none<br><span id=x></span>Total: <b id=a>-</b><br>Printed: <b id=b>-</b></div>
    <button onclick="x.innerHTML = 'Filament: 3m<br>'; a.textContent = 'long'; b.textContent = 'little'">Print</button>`);
  assert.match(await agent.click('Print'), /\+ Filament: 3m\n~ Total: long \(was -\)\n~ Printed: little \(was -\)/);
});

test('an earlier value says which figure or link it belonged to', async ({ agent }) => {
  await agent.open(`<p><a href=#d>Get</a> <a href=#r id=r>Remove</a> <a href=#l id=l>Load</a><p id=t>Resent: 0 / 8</p>
    <button onclick="r.className = l.className = 'disabled'; t.textContent = 'Resent: 0 / 9'">Go</button>`);
  const receipt = await agent.click('Go');
  assert.match(receipt, /\(was \[Remove\] \[Load\]\)/);
  assert.match(receipt, /0 \/ 9 \(was 8, now 9\)/);
});

test('a table keeps its columns around a form, and code in a cell keeps its lines', async ({ agent }) => {
  const outline = await agent.open(`<table><tr><th><button>User</button><th>Name<th>Firm<th>Retire
    <tr><td>bob<td><td>Acme<td><form><input type=submit value=retire></form></table>
    <table><tr><th>Message<th>Author<tr><td colspan=2><pre>if a:\n    b\nd</pre></table>`);
  assert.match(outline, /\| User \| Name \|[^]*\| bob \| \| Acme \| \(button\) \|/);
  assert.match(await agent.ok('get_page_text'), /if a:\n {4}b\nd/);
});

test('fields are named by their captions, and not by samples, layout classes or their value', async ({ agent }) => {
  const outline = await agent.open(`<style>.r { display: flex } .r > div { width: 200px }</style>
    <div class=r><div style="margin-left: 200px"><h4>Extruder</h4></div><div><h4>Bed</h4></div></div>
    <div class=r><div><input class="span12 text-right" value=ABS></div></div>
    <div><label>Width</label><div><input type=number placeholder=200 value=250></div></div>
    <p><a href="#p">‹ previous</a> <input type=number value=1></p>
    <div><label for=s>Fruit</label><select id=s tabindex=-1 aria-hidden=true hidden></select><span><span>
      <span role=combobox aria-labelledby=v tabindex=0><span id=v>Plum</span></span></span></span></div>
    <div>Owner:<div><select style="opacity: 0; width: 0"></select><button role=combobox title=Nobody>Nobody</button></div></div>
    <p><a href="#e"><span class="fa-pencil-alt" data-original-title=Edit style="display: inline-block; padding: 8px"></span></a>`);
  assert.match(outline, /textbox ref_\d+ = "ABS"/);
  assert.match(outline, /spinbutton ~"Width" ref_\d+ = "250"/);
  assert.match(outline, /spinbutton ref_\d+ = "1"/);
  assert.match(outline, /combobox ~"Fruit" ref_\d+ = "Plum"/);
  assert.match(outline, /combobox ~"Owner:" ref_\d+ = "Nobody"/);
  assert.match(outline, /\[~Edit\]/);
});

test('the outline shows a star on a span, a pressed checkbox, and a link that floats on its row', async ({ agent }) => {
  const outline = await agent.open(`<style>.fa-star::before { content: "\\f005" }</style>
    <p><span class="fas fa-star"></span> Default</p><button role=checkbox aria-pressed=true>Print</button>
    <div><a href="#g">Globex</a> 11</div><div><a href="#x" style="float: right">exclude</a><a href="#i">Initech</a> 10</div>`);
  assert.match(outline, /!\[~star filled\] Default/);
  assert.match(outline, /checkbox "Print" ref_\d+ checked\n/);
  assert.match(outline, /\[exclude\]ref_\d+ \[Initech\]/);
});

test('a list with hidden links in its items gives each item a ref', async ({ agent }) => {
  const outline = await agent.open(`<ul onclick="o.textContent = 'Picked ' + event.target.firstChild.data">
    ${['Dashboards', 'Assets', 'Queues'].map((name) => `<li>${name}<a href=# hidden>x</a></li>`).join('')}</ul><p id=o>`);
  assert.match(await agent.click(refOf(outline, 'Dashboards')), /Picked Dashboards/);
});

test("a receipt shows a move late in a list box, and an edit at a long value's end", async ({ agent }) => {
  await agent.open(`<select id=s size=6 aria-label=Columns></select><textarea aria-label=Notes>${'a '.repeat(700)}</textarea>
    <button onclick="const o = s.selectedOptions[0]; o.previousSibling.before(o)">Up</button>
    <script>for (let n = 1; n < 15; n++) s.add(new Option('Col ' + n, n, false, n === 14))</script>`);
  assert.match(await agent.click('Up'), /"Col 14", "Col 13"/);
  assert.match(await agent.ok('form_input', { ref: 'Notes', value: 'the end', append: true }), /ending ".*the end"/);
});

test('a receipt marks where it cuts a list, and counts the moves of a sorted table', async ({ agent }) => {
  await agent.open(`<button onclick="preview()">Preview</button>
    <button onclick="t.append(...[...t.children].reverse())">Sort</button><div id=o></div><script>
    function preview() {
      const rows = Array.from({ length: 200 }, (_, n) => '<tr><td>' + n + '<td>Umbrella Corporation<td>Berlin<td>804.52');
      o.innerHTML = '<div style="height: 200px; overflow: auto"><table><tbody id=t>' + rows.join('') + '</table></div><button>Parse</button>';
    }</script>`);
  assert.match(await agent.click('Preview'), /\+ … \d+ more\n\+ button "Parse"/);
  assert.match(await agent.click('Sort'), /~ … and \d+ more lines have moved/);
});

test("a row's refs outlive a link that is shown on hover", async ({ agent }) => {
  const outline = await agent.open(`<table><tr><th>Star<th>Id<th>City
    <tr><td><a href="#s" onclick="o.textContent = 'starred 1'">star</a><td>1<td id=c onmouseenter="e.style.visibility = 'visible'"
      onmouseleave="e.style.visibility = 'hidden'"><a id=e href="#e" style="visibility: hidden">edit</a> Oslo
    <tr><td><a href="#s">star</a><td>2<td>Lyon</table><button>Other</button><p id=o></p>`);
  await agent.ok('computer', { action: 'hover', ref: '#c' });
  await agent.click('Other');
  assert.match(await agent.click(/\[star\](ref_\d+)/.exec(outline)[1]), /starred 1/);
});

test('a row that is reused for another record is not reported as an edit of the first', async ({ agent }) => {
  await agent.open(`<table><tr><th>Task<th>State<tr id=r><td><a href="#e">extract</a><td>queued</table>
    <button onclick="r.innerHTML = '<td><a href=#t>transform</a><td>queued'">Go</button>`);
  assert.match(await agent.click('Go'), /- \| extract \| queued \|\n\+ \| \[transform\]/);
});

test('a file that is sent to a tab which was opened empty is reported', async ({ agent, site, person }) => {
  site.route('/export', (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=rows.csv' }).end('a,b'),
  );
  for (const first of [' ', 'about:blank']) {
    await agent.open(`<form id=f action="/export" method=post target="${first.length}"></form>
      <button onclick="window.open('${first}', f.target); f.submit()">Export</button>`);
    const replies =
      (await person.movesFocus(() => agent.click('Export'))) + (await agent.ok('downloads', { action: 'wait' }));
    assert.equal(readFileSync(/complete: "([^"]+)"/.exec(replies)[1], 'utf8'), 'a,b');
  }
});

test('a part of a time field is set with keys', async ({ agent }) => {
  await agent.open(`<div id=h role=spinbutton contenteditable aria-label=hour aria-valuenow=12>12</div><p>Saved <b id=o>12</b>
    <script>let keys = ''; h.onkeydown = (event) => {
      event.preventDefault();
      if (/^\\d$/.test(event.key)) h.textContent = o.textContent = h.ariaValueNow = keys = (keys + event.key).slice(-2);
    }</script>`);
  assert.match(await agent.ok('form_input', { ref: 'hour', value: '14' }), /set spinbutton "hour"[^]*Saved 14/);
});

test('a field that turns its text into a tag beside it is filled once', async ({ agent }) => {
  await agent.open(`<input id=t aria-label=Tags><div id=o></div><script>t.onblur = () => {
    if (t.value) o.append(Object.assign(document.createElement('button'), { textContent: t.value }));
    t.value = '';
  }</script>`);
  assert.match(await agent.ok('form_input', { ref: 'Tags', value: 'rail' }), /added to textbox "Tags"/);
  assert.equal((await agent.ok('read_page')).match(/button "rail"/g).length, 1);
});

test('a checkbox that is redrawn is read back, and one that the page ticks again is refused', async ({
  agent,
  site,
}) => {
  site.route('/preview', {});
  await agent.open(`<p id=a></p><p id=b></p><input aria-label=Later><script>
    const draw = (at, on, change) => (at.innerHTML = '<input type=checkbox aria-label=' + at.id + (on ? ' checked' : '') + ' onchange="' + change + '">');
    const keep = (on) => draw(a, on, 'keep(this.checked)');
    const restore = () => draw(b, true, 'fetch(\\'/preview\\').then(restore)');
    keep(false), restore()</script>`);
  assert.match(
    await agent.ok('form_input', { ref: '#a input', value: 'true' }),
    /^set checkbox "a" \S+ to "true" · op/,
  );
  await agent.fails('value_rejected', 'form_input', { ref: '#b input', value: 'false' });
  const fields = [
    { ref: '#a input', value: 'maybe' },
    { ref: 'Later', value: 'x' },
  ];
  assert.match(await agent.fails('value_rejected', 'form_input', { fields }), /Later fields not filled: 1/);
});

test('an icon is picked from under its heading', async ({ agent }) => {
  await agent.open(`${ICON_FONT}<input id=s aria-label=Icon><div id=m style="position: absolute"></div><script>
    s.oninput = () => (m.innerHTML = ['school', 'train', 'tram'].map((name, n) =>
      '<div>Group ' + n + '</div><div><button onclick="s.value = \\'' + name + '\\'; m.innerHTML = \\'\\'"><i data-icon=' + name + '></i></button></div>').join(''))</script>`);
  await agent.ok('form_input', { ref: 'Icon', value: 'tra', pick: 'train' });
  assert.match(await agent.ok('read_page'), /"Icon" ref_\d+ = "train"/);
});

test('a drawing is pressed through the layer that takes its events', async ({ agent }) => {
  await agent.open(`<h1>Range</h1><div style="position: relative; width: 300px"><canvas width=300 height=50></canvas>
    <div style="position: absolute; inset: 0" onclick="o.textContent = 'Pressed'"></div></div><p id=o>`);
  assert.match(await agent.click('canvas'), /Pressed/);
});

test('a button that CSS names is found by that name, and extract follows it to the end', async ({ agent }) => {
  const outline = await agent.open(`${ICON_FONT}<table><thead><tr><th>Name<th>Price<tbody id=b></table>
    <button id=x onclick="page++; draw()"><i data-icon=chevron_right></i></button><script>let page = 0;
    function draw() { b.innerHTML = [1, 2, 3].map((n) => '<tr><td>Item ' + (page * 3 + n) + '<td>' + n).join(''); x.disabled = page === 4 } draw()</script>`);
  assert.match(await agent.click('chevron_right'), /Item 4/);
  assert.match(await agent.ok('extract', { next: refOf(outline, 'chevron_right') }), /count: 12\b/);
});

test("extract keeps a group's heading, and joins the rows of one record", async ({ agent }) => {
  await agent.open(`<table><tr><th>ID<th>Title<tr><th colspan=2>critical<tr><td>1<td>Crash<tr><td>2<td>Leak
    <tr><th colspan=2>wish<tr><td>3<td>Theme<tr><td>4<td>Icon</table>`);
  assert.match(await agent.ok('extract'), /Leak.*critical[^]*Theme.*wish/);
  const record = (n) => `<tbody><tr><td>${n}<td>Ticket ${n}<td>new<tr><td><td>c${n}@example.test<td>today</tbody>`;
  await agent.open(`<table><thead><tr><th>#<th>Subject<th>Status<tr><th><th>Requestor<th>Created</thead>
    ${[1, 2, 3].map(record).join('')}</table>`);
  assert.match(await agent.ok('extract'), /count: 3\b[^]*Ticket 2.*new.*c2@example.test.*today/);
});

test('a field for tags with an empty label inside it is named by its caption, and read back', async ({ agent }) => {
  await agent.open(`<table><tr><td>Tags<td><ul class=select-choices style="border: 1px solid; width: 300px">
    <li id=last class=select-search><label for=i></label><input id=i style="border: 0"></ul></table>
    <ul id=m style="position: absolute; margin: 0"></ul><script>
    i.oninput = () => (m.innerHTML = i.value && '<li role=option>' + i.value);
    m.onclick = () => {
      last.insertAdjacentHTML('beforebegin', '<li style="background: #eee"><div>' + i.value + '</div><a href=#x></a>');
      i.value = m.innerHTML = '';
    }</script>`);
  assert.match(await agent.ok('form_input', { ref: '#i', value: 'finance' }), /chose "finance" in textbox ~"Tags"/);
  assert.match(await agent.ok('read_page'), /textbox ~"Tags"/);
});
