// Reduced from a monitoring console, a list moderator, a feed reader, a chart builder, a build server and a code review.
import { assert, refOf, test } from '../harness/index.mjs';

const dropdown = (
  rows,
) => `<label for=t>User type</label> <span><button id=t type=button onclick="l.hidden = !l.hidden">User</button>
  <input type=hidden><ul id=l hidden style="width: 150px">${rows}</ul></span>
  <script>l.addEventListener('mouseup', ({ target }) => { t.textContent = target.textContent; l.hidden = true })</script>`;

test('each row of a list has its own ref, if one is highlighted or they are in groups', async ({ agent }) => {
  const grouped = '<li><div>Staff</div><ul><li>Guest<li>Admin<li>Root</ul><li><div>Others</div><ul><li>Robot</ul>';
  for (const rows of ['<li class=hover>Guest<li>Admin<li>Root', grouped]) {
    assert.match(await agent.open(dropdown(rows)), /button "User type" \S+ shows "User"/);
    assert.match(await agent.click(refOf(await agent.click('#t'), 'Guest')), /shows "Guest"/);
    assert.match(await agent.ok('form_input', { ref: '#t', value: 'Root' }), /^chose "Root"[^]*shows "Root"/);
  }
});

test('a closed list box is opened to choose, and its neighbours keep their refs', async ({ agent }) => {
  const box = (name, value) =>
    `<div role=listbox aria-haspopup=true aria-expanded=false tabindex=0 title="${name}" id=${name}><span role=option aria-selected=true>${value}</span></div>`;
  const outline =
    await agent.open(`<form><a href="#f">Feed</a> Fresh articles <button type=button>Select</button></form>
    <form>${box('Show', 'Adaptive')}${box('Sort', 'Default')}<button type=button>Mark</button></form><div id=m role=listbox hidden></div><script>
    Sort.onmousedown = () => {
      m.innerHTML = ['Default', 'Newest', 'Oldest'].map((name) => '<div role=option>' + name + '</div>').join('');
      [m.hidden, Sort.ariaExpanded] = [false, true];
    };
    m.onclick = ({ target }) => {
      Sort.innerHTML = '<span role=option aria-selected=true>' + target.textContent + '</span>';
      [m.hidden, Sort.ariaExpanded] = [true, false];
    }</script>`);
  assert.match(outline, /listbox "Sort" \S+ collapsed/);
  assert.match(await agent.ok('form_input', { ref: '#Sort', value: 'Oldest' }), /^chose "Oldest"/);
  await agent.ok('computer', { action: 'hover', ref: refOf(outline, 'Show') });
});

test('an announcement is no option, and an unconfirmed choice comes with its receipt', async ({ agent }) => {
  await agent.open(`<div style="position: relative; width: 300px"><input id=i aria-label=Groups>
    <div id=live aria-live=assertive style="position: absolute; top: 20px"></div></div><ul id=m style="margin-top: 30px"></ul><p id=o></p><script>
    i.oninput = () => { live.style.left = 0; live.textContent = '1 match for ' + i.value; m.innerHTML = '<li>' + i.value + ' (new)' };
    m.onclick = () => { o.textContent = 'Chosen: ' + m.textContent; m.innerHTML = live.textContent = '' }</script>`);
  assert.match(await agent.ok('form_input', { ref: '#i', value: 'Depot', pick: 'Depot' }), /Chosen: Depot \(new\)/);

  await agent.open(`<button aria-haspopup=listbox onclick="m.hidden = false">Pick</button><h1>Order</h1><p id=o></p>
    <ul id=m role=listbox hidden onclick="o.textContent = 'Noted'; m.hidden = true"><li role=option>Tea<li role=option>Milk</ul>`);
  assert.match(await agent.fails('outcome_unknown', 'form_input', { ref: 'Pick', value: 'Tea' }), /\+ Noted/);
});

const CHIPS = `<div id=b style="height: 300px; overflow: auto"><div style="height: 240px"></div>
  <div style="position: relative"><div id=c class=select-control style="border: 1px solid; padding: 6px; display: flex"><span id=held style="display: flex"></span>
    <input id=i aria-label=Systems role=combobox style="border: 0"></div><div id=m style="position: absolute; width: 100%"></div></div></div><script>
  let chosen = ['linux'];
  const draw = () => { m.innerHTML = ''; i.value = ''; held.innerHTML = chosen.map((name) => '<div><div>' + name + '</div><div role=button aria-label="Remove ' + name + '">×</div></div>').join('') };
  const show = () => (m.innerHTML = '<div role=listbox aria-multiselectable=true>' + ['linux', 'mac', 'win'].filter((it) => !chosen.includes(it)).map((it) => '<div role=option style="height: 40px">' + it + '</div>').join('') + '</div>');
  i.oninput = show;
  c.onmousedown = show;
  i.onkeydown = ({ key }) => { if (key === 'Backspace' && !i.value) { chosen.pop(); draw() } };
  m.onclick = ({ target }) => { chosen.push(target.textContent); draw() };
  draw()</script>`;

test('chips without a background are replaced', async ({ agent }) => {
  await agent.open(CHIPS);
  await agent.ok('form_input', { ref: '#i', value: 'mac' });
  assert.deepEqual((await agent.ok('read_page')).match(/Remove \w+/g), ['Remove mac']);
});

test('a dropdown that scrolls away as it opens is still set', async ({ agent }) => {
  await agent.open(`<div id=b style="height: 300px; overflow: auto"><div style="height: 240px"></div>
    <div id=c role=combobox aria-label=System tabindex=0>linux</div><ul id=m role=listbox hidden><li role=option>mac<li role=option>win</ul>
    <div style="height: 200px"></div></div><script>
    c.onmousedown = () => { m.hidden = false; b.scrollTop += 90 };
    m.onclick = ({ target }) => { c.textContent = target.textContent; m.hidden = true }</script>`);
  assert.match(await agent.ok('form_input', { ref: '#c', value: 'win' }), /^chose "win"[^]*= "win"/);
});

test('submit leaves the choice between accepting and rejecting to the agent', async ({ agent }) => {
  await agent.open(`<form onsubmit="o.textContent = 'Done: ' + event.submitter.textContent; return false">
    <label>Reason <textarea></textarea></label><button>Accept</button><button>Reject</button></form><p id=o>`);
  const reply = await agent.fails('ambiguous', 'form_input', { ref: 'Reason', value: 'Off topic', submit: true });
  assert.match(reply, /"Accept".*"Reject"/);
  assert.doesNotMatch(await agent.ok('read_page'), /Done/);
});

test('a field may change its type or its name when it is filled, and beats icons of its name', async ({ agent }) => {
  await agent.open(`<input id=t value=Old aria-label=Title onblur="t.type = 'button'; o.textContent = 'Saved ' + t.value"><p id=o></p>
    <label for=c id=l>Comment</label><textarea id=c oninput="l.textContent = 'Comment (unsaved)'"></textarea>
    <p>${'<i style="cursor: pointer">note</i> '.repeat(2)}</p><button>Cancel</button><div><textarea name=note></textarea></div>`);
  assert.match(await agent.ok('form_input', { ref: '#t', value: 'Review' }), /Saved Review/);
  assert.match(await agent.ok('form_input', { ref: '#c', value: 'Hello' }), /= "Hello" \(was named "Comment"\)/);
  assert.match(await agent.ok('form_input', { ref: 'note', value: 'x' }), /^set textbox ~"note"/);
});

test('a pane that is locked for a dialog, or scrolled for a field, loses no content', async ({ agent }) => {
  await agent.open(`<div id=w style="overflow: auto; width: 600px"><div style="width: 1000px">
    <table style="width: 100%; table-layout: fixed"><tr><th>Name<th>Items<th>Port<th>State<tr><td>web<td>42<td>80<td>Off</table>
    <p align=right><button onclick="d.hidden = false; w.style.overflow = 'hidden'">Create</button></div></div>
    <div id=d hidden role=dialog aria-label=Host><input aria-label=Host></div>`);
  assert.doesNotMatch(await agent.click('Create'), /web|Name/);

  await agent.open(`<body style="margin: 0"><div style="height: 100vh; overflow: hidden"><nav style="height: 60px"><a href="#d">Dashboards</a></nav>
    <div style="height: 100vh; overflow: auto"><div style="height: 1200px"></div><label><input type=checkbox>Empty</label>
    <input aria-label=Limit><div style="height: 200px"></div></div></div>`);
  assert.doesNotMatch(await agent.ok('form_input', { ref: 'Limit', value: '5' }), /Dashboards/);
  assert.doesNotMatch(await agent.ok('form_input', { ref: 'Empty', value: 'true' }), /Dashboards/);
});

test("a drop before a tree's item is at its very edge", async ({ agent }) => {
  const row = (name) =>
    `<div style="padding: 6px 0; height: 18px; user-select: none"><span role=treeitem>${name}</span></div>`;
  await agent.open(`<div role=tree id=t>${['Home', 'Local', 'Tech'].map(row).join('')}</div><p id=o></p><script>
    t.onmouseup = ({ target, clientY }) => (o.textContent = clientY - target.closest('div').getBoundingClientRect().top <= 5 ? 'Beside' : 'Inside')</script>`);
  const drag = { action: 'left_click_drag', start_ref: 'Tech', ref: 'Home', position: 'before' };
  assert.match(await agent.ok('computer', drag), /\+ Beside/);
});

test('a grid that lacks columns says so, and is read through its separate scrollbar', async ({ agent }) => {
  const outline = await agent.open(`<div role=grid aria-colcount=7 style="width: 600px"><div id=b></div>
    <div id=x style="overflow: scroll hidden; height: 16px"><div style="width: 1050px; height: 1px"></div></div></div><script>
    const cell = (role, row) => (n) => '<div role=' + role + ' aria-colindex=' + n + ' style="width: 150px">' + row + n + '</div>';
    (x.onscroll = () => {
      const columns = [1, 2, 3, 4].map((n) => n + Math.floor(x.scrollLeft / 150));
      b.innerHTML = ['h', 'a', 'b', 'c'].map((row, n) => '<div role=row aria-rowindex=' + (n + 1) + ' style="display: flex">' +
        columns.map(cell(n ? 'gridcell' : 'columnheader', row)).join('') + '</div>').join('');
    })()</script>`);
  assert.match(outline, /grid \S+ partly drawn/);
  assert.match(await agent.ok('extract', { scroll: true }), /c1.*c7/);
});

test('code and values keep their spaces in a table, and separate figures stay apart', async ({ agent }) => {
  const outline = await agent.open(`<style>[data-n]::before { content: attr(data-n); padding-right: 10px }</style>
    <table><tr><th>Old<th>New<th>Pattern<tr><td><pre>    run()</pre><td><pre>run()</pre><td><input value="ad  sale">
    <tr><td><pre>stop()</pre><td><pre>halt()</pre><td><input value=x></table><p><span data-n=12>5 failed</span></p>
    <svg width=200 height=60><text y=20><tspan x=0>1/4/2027</tspan><tspan x=0 dy=16>17:41</tspan></text></svg>`);
  for (const reply of [outline, await agent.ok('get_page_text')])
    assert.match(reply, /\| `? {4}run\(\)`? \| `?run\(\)[^]*12 5 failed[^]*2027 17:41/);
  assert.match(await agent.ok('extract'), /" {4}run\(\)".*"ad {2}sale"/);
});

test('extract reads a line of a log whole, and fails if next names nothing beside a pager', async ({ agent }) => {
  const line = (n) =>
    n % 4
      ? `<span>test_${n} ok</span>`
      : `<span class="">test_${n} </span><span class=hit>FAILED</span><span class=""> got ${n}</span>`;
  const lines = Array.from({ length: 9 }, (_, n) => `<div class=row style="white-space: pre">${line(n + 1)}</div>`);
  await agent.open(`<div>${lines.join('')}</div><nav><a href="?p=2">Next →</a></nav>`);
  assert.match(await agent.ok('extract'), /test_8 FAILED got 8/);
  assert.match(await agent.ok('extract', { record: '.row', fields: { line: ':scope' } }), /test_8 FAILED got 8/);
  assert.match((await agent.call('extract', { next: 'Next' })).text, /halted: error.*not_found/);
});

test('names come from the column, the row and the tooltip', async ({ agent }) => {
  const outline =
    await agent.open(`<table><thead><tr><th><button aria-label="Sort Header ascending">Header</button><th>Pattern
    <th><div title="Edit columns" style="width: 16px; height: 16px; background: gray"></div></thead>
    <tr><td><input value=subject><td><input value=sale><td></table>
    <div><span style="float: right">17:39</span><div style="display: inline-block"><input type=checkbox></div><span>Bread Lab</span></div>
    <div class=selected style="cursor: pointer"><ul class=groups style="min-height: 10px"></ul></div>`);
  assert.match(outline, /\| Header \| Pattern \| !\[Edit columns\] \|/);
  assert.match(outline, /textbox ~"Header" [^]*textbox ~"Pattern" [^]*checkbox ~"Bread Lab"/);
  assert.doesNotMatch(outline, /~selected/);
});
