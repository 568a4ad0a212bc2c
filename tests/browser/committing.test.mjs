// A filled field reaches the app's own state, and the reply says so only then.
import { assert, test } from '../harness/index.mjs';
import { LOG, logOf, valueOf } from './page-log.mjs';

const fill = (agent, ref, value, more) => agent.ok('form_input', { ref, value, ...more });

test('an app that reads a field when it is left has the value, and keys still go to the field', async ({ agent }) => {
  await agent.open(`${LOG}<input id=plain onblur="log(value)">
    <textarea id=busy oninput="setTimeout(() => {}, 30)" onblur="log(value)"></textarea>`);
  assert.match(await fill(agent, '#plain', 'one'), /^set textbox .* to "one" · /);
  await fill(agent, '#plain', 'two');
  assert.deepEqual(await logOf(agent), ['one', 'two']);
  await fill(agent, '#busy', 'three');
  assert.equal((await logOf(agent)).at(-1), 'three');
  await agent.ok('computer', { action: 'type', text: '!' });
  assert.equal(await valueOf(agent, 'busy.value'), 'three!');
});

test('a field is not left if that would close it or its suggestions', async ({ agent, site }) => {
  site.route('/towns', '<div>Paris</div><div>Parma</div>');
  const show = `fetch('/towns').then((it) => it.text()).then((rows) => (towns.innerHTML = rows))`;
  for (const oninput of [show, `setTimeout(() => ${show}, 100)`]) {
    await agent.open(`${LOG}<input id=town oninput="${oninput}" onblur="log('left')"><div id=towns></div>`);
    assert.match(await fill(agent, '#town', 'Par'), /^set .*; it has not been left[^]*Parma/);
    assert.deepEqual(await logOf(agent), []);
  }
  await agent.open(`${LOG}<button onclick="title_.hidden = false; title_.focus()">Rename</button>
    <input id=title_ hidden onblur="hidden = true" onkeydown="event.key === 'Enter' && log(value)">`);
  await agent.click('Rename');
  await fill(agent, '#title_', 'New', { submit: true });
  assert.deepEqual(await logOf(agent), ['New']);
});

test('a form is not sent if the page takes a value back a moment later', async ({ agent, site }) => {
  for (const event of ['oninput', 'onblur']) {
    await agent.open(
      `<form action="/sent"><input id=code value=old ${event}="setTimeout(() => (value = 'old'), 300)">`,
    );
    await agent.fails('value_rejected', 'form_input', { ref: '#code', value: 'new', submit: true });
  }
  assert.deepEqual(site.requestsTo('/sent'), []);
});

test("a combobox's late option is chosen, and text that is none is not called set", async ({ agent }) => {
  await agent.open(`${LOG}<input id=town role=combobox aria-controls=list><ul id=list role=listbox></ul><script>let timer;
    town.oninput = () => { clearTimeout(timer); timer = setTimeout(() => (list.innerHTML = '<li role=option>Uji'), 900) };
    list.onclick = (event) => { log(town.value = event.target.textContent); list.innerHTML = '' }</script>`);
  assert.match(await fill(agent, '#town', 'Uji'), /^chose "Uji"/);
  assert.match(await fill(agent, '#town', 'Rome'), /^typed "Rome" into combobox .*; no option was chosen/);
  assert.deepEqual(await logOf(agent), ['Uji']);
});

test('text that arrived before a popup took the focus is reported as typed', async ({ agent }) => {
  await agent.open(`<input id=file role=combobox oninput="setTimeout(() => popup.focus())" onfocus="value && popup.focus()">
    <div id=popup tabindex=-1>Save as</div>`);
  assert.match(await fill(agent, '#file', 'a.py'), /^typed "a.py"/);
  assert.equal(await valueOf(agent, 'file.value'), 'a.py');
});

test('a tag field without options makes a tag of one value', async ({ agent }) => {
  for (const [name, value] of [
    ['tags-input', 'red'],
    ['box', '["red"]'],
  ]) {
    await agent.open(`${LOG}<div class=${name} style="border: 1px solid"><input id=field role=combobox style="border: 0"></div><script>
      field.onkeydown = ({ key }) => {
        if (key !== 'Enter') return;
        log(field.value); field.before(Object.assign(document.createElement('b'), { textContent: field.value })); field.value = '';
      }</script>`);
    assert.match(await fill(agent, '#field', value), /^chose "red"/);
    assert.deepEqual(await logOf(agent), ['red']);
  }
});

test('JSON text stays text in a text field, and a label in a select', async ({ agent }) => {
  await agent.open('<input id=line><select id=bin><option>0<option>[0, 10]</select>');
  await fill(agent, '#line', '["a", "b"]');
  await fill(agent, '#bin', '[0, 10]');
  assert.deepEqual(await valueOf(agent, '[line.value, bin.value]'), ['["a", "b"]', '[0, 10]']);
});

test("a field's caption does not make its name ambiguous, but a second field does", async ({ agent }) => {
  await agent.open('<p>Region</p><input id=region aria-label=Region><input aria-label=Day><input aria-label=Day>');
  await fill(agent, 'Region', 'South');
  assert.equal(await valueOf(agent, 'region.value'), 'South');
  await agent.fails('ambiguous', 'form_input', { ref: 'Day', value: ['2031-12-24', '2031-12-25'] });
});

test('code boxes that have no maxlength are masked', async ({ agent }) => {
  await agent.open(`<div id=code role=group>${'<span><input size=1></span>'.repeat(6)}</div>`);
  const replies = (await fill(agent, '#code', '975318')) + (await agent.ok('read_page'));
  assert.doesNotMatch(replies, /975318|= "\d"/);
  assert.equal(await valueOf(agent, `[...code.querySelectorAll('input')].map((it) => it.value).join('')`), '975318');
});

/** A select with a filter. `leaves` is the script that decides when it shows its choice again. */
const filterSelect = (
  leaves,
  more = '',
) => `<div><input id=owner role=combobox aria-controls=list aria-expanded=false value=alice>${more}</div>
  <ul id=list role=listbox hidden><li role=option>alice<li role=option>bob</ul><input id=other><script>let chosen = 'alice', timer;
  const show = (isOpen) => { owner.ariaExpanded = isOpen; list.hidden = !isOpen; if (!isOpen) owner.value = chosen };
  owner.oninput = owner.onclick = () => show(true);
  list.onclick = ({ target }) => { chosen = target.textContent; show(false) };
  ${leaves}</script>`;
const ON_PRESS_OUTSIDE = `onmousedown = ({ target }) => target === owner || list.contains(target) || show(false)`;
const ON_TIMER = `owner.onblur = () => (timer = setTimeout(show, 400, false)); owner.onfocus = () => clearTimeout(timer)`;

test('a select that drops its text only later takes neither other text nor none', async ({ agent }) => {
  for (const [leaves, value, says] of [
    [ON_PRESS_OUTSIDE, 'bo', /no option "bo"/],
    [ON_TIMER, '', /could not be emptied, and shows "alice"/],
  ]) {
    await agent.open(filterSelect(leaves));
    assert.match(await agent.fails('value_rejected', 'form_input', { ref: '#owner', value }), says);
    assert.equal(await valueOf(agent, 'chosen'), 'alice');
  }
});

test('a select is emptied with its clear button, and a multi-select in its list', async ({ agent }) => {
  await agent.open(
    filterSelect(ON_PRESS_OUTSIDE, `<button aria-label=Clear onclick="chosen = ''; show(false)">×</button>`),
  );
  await fill(agent, '#owner', '');
  assert.equal(await valueOf(agent, 'chosen'), '');

  await agent.open(`<div id=tags role=combobox tabindex=0 aria-controls=list style="height: 20px" onclick="list.hidden = false">red, green</div>
    <ul id=list role=listbox aria-multiselectable=true hidden><li role=option aria-selected=true>red<li role=option aria-selected=true>green</ul>
    <script>const chosen = new Set(['red', 'green']); onkeydown = () => (list.hidden = true);
    list.onclick = ({ target }) => { chosen.delete(target.textContent); target.ariaSelected = false; tags.textContent = [...chosen].join(', ') }</script>`);
  await fill(agent, '#tags', []);
  assert.equal(await valueOf(agent, 'chosen.size'), 0);
});

test('a slider is known by its caption, and gets there though late echoes set it back', async ({ agent }) => {
  const page =
    await agent.open(`<div>Level</div><div><div id=thumb role=slider tabindex=0 aria-valuenow=10 style="height: 20px"></div></div>
    <script>let local = 10, saved;
    thumb.onkeydown = ({ key }) => {
      const sent = (local += /Up|Right/.test(key) ? 5 : -5);
      if (sent === 40 && !window.hasLost) { hasLost = true; local -= 15 }
      setTimeout(() => (thumb.ariaValueNow = saved = sent), 60);
    }</script>`);
  assert.match(page, /slider ~"Level"/);
  await fill(agent, 'Level', 65);
  assert.equal(await valueOf(agent, 'saved'), 65);
});

test("a date field takes a spreadsheet's midnight, and quotes what it refuses", async ({ agent }) => {
  await agent.open('<input id=due type=date><input id=at type=datetime-local><input id=day placeholder=dd/mm/yyyy>');
  for (const ref of ['#due', '#at', '#day']) await fill(agent, ref, '2027-12-01 0:00:00');
  const refusal = await agent.fails('value_rejected', 'form_input', { ref: '#due', value: '2027-12-02 9:30:00' });
  assert.match(refusal, /such as 2031-12-24, not "2027-12-02 9:30:00"/);
  assert.deepEqual(await valueOf(agent, '[due.value, at.value, day.value]'), [
    '2027-12-01',
    '2027-12-01T00:00',
    '01/12/2027',
  ]);
});

test('leaving a field does not close the popover that it is in', async ({ agent }) => {
  await agent.open(`${LOG}<div id=box tabindex=-1 style="position:absolute">
      <input id=day type=number onblur="log(value)"><input id=note onblur="log(value)" oninput="setTimeout(Date, 30)">
    </div>
    <script>
      box.addEventListener('focusout', () => (window.closing = setTimeout(() => box.remove())));
      box.addEventListener('focusin', () => clearTimeout(window.closing));
    </script>`);
  assert.match(await fill(agent, '#note', 'Late'), /^set /);
  assert.match(await fill(agent, '#day', '15'), /^set /);
  assert.deepEqual([...new Set(await logOf(agent))], ['Late', '15']);
  assert.equal(await valueOf(agent, 'document.activeElement.id'), 'day');
});

test('a title that ignores input until it is clicked is filled', async ({ agent }) => {
  await agent.open(`${LOG}<input id=old value=Draft onclick="this.edits = true"
    oninput="if (!this.edits) value = 'Draft'" onblur="log(value)">
    <input id=blank style="cursor:pointer" onclick="this.edits = true" oninput="if (this.edits) window.saved = value">`);
  assert.match(await fill(agent, '#old', 'Sales'), /^set /);
  assert.deepEqual(await logOf(agent), ['Sales']);
  await fill(agent, '#blank', 'Costs');
  assert.equal(await valueOf(agent, 'window.saved ?? null'), 'Costs');
});

test('a field is chosen over a menu link of the same name, and an option is found beside its icon', async ({
  agent,
}) => {
  const row = (name) => `<div style="display:flex" onclick="log(face.textContent = '${name}'); rows.hidden = true">
    <span role=img aria-label=table><svg width=9 height=9></svg></span>${name}</div>`;
  await agent.open(`${LOG}<a href=/posts aria-haspopup=true>Posts</a><label><input type=radio id=posts>Posts</label>
    <div id=face role=combobox tabindex=0 onclick="rows.hidden = false">Choose</div>
    <div id=rows hidden>${row('orders')}${row('old orders')}</div>`);
  await fill(agent, 'Posts', true);
  assert.equal(await valueOf(agent, 'posts.checked'), true);
  await fill(agent, '#face', 'orders');
  assert.deepEqual(await logOf(agent), ['orders']);
});

test('a combobox that closes when it is left is not said to have chosen nothing', async ({ agent }) => {
  await agent.open(`<p id=cell><input role=combobox aria-label=Category aria-expanded=true aria-controls=choices
    onblur="cell.textContent = choices.firstChild.textContent"></p><ul role=listbox id=choices><li role=option>Groceries 450</ul>`);
  const reply = await agent.ok('form_input', { ref: 'Category', value: 'Groceries' });
  assert.match(reply, /could not be read back[^]*\+ Groceries 450/);
});

test("a grid's cell is filled through the editor that it opens, and Enter saves that editor", async ({ agent }) => {
  await agent.open(`${LOG}<form onsubmit="log('deleted'); return false"><button>Delete</button>
    <table width=400><tr><td id=cell contenteditable>Old<td id=plain contenteditable>Old</table>
    <textarea id=editor hidden></textarea></form><script>
    cell.ondblclick = () => {
      const { x, y, width, height } = cell.getBoundingClientRect();
      editor.style = \`position: fixed; left: \${x}px; top: \${y}px; width: \${width}px; height: \${height - 6}px\`;
      [editor.value, editor.hidden] = [cell.textContent, false];
      editor.focus();
    };
    editor.onkeydown = ({ key }) => {
      if (key !== 'Enter') return;
      log((cell.textContent = editor.value));
      editor.hidden = true;
      return false;
    };
  </script>`);
  await fill(agent, '#cell', 'Rye');
  await fill(agent, '#plain', 'Oats');
  assert.equal(await valueOf(agent, 'plain.textContent'), 'Oats');
  await agent.ok('computer', { action: 'double_click', ref: '#cell' });
  await fill(agent, '#editor', 'Spelt', { submit: true });
  assert.deepEqual(await logOf(agent), ['Rye', 'Spelt']);
});
