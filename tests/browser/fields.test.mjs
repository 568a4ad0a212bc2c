import { readFileSync } from 'node:fs';
import { assert, bundle, HOSTS, refOf, test } from '../harness/index.mjs';
import { LOG, logOf, valueOf } from './page-log.mjs';

const fill = (agent, ref, value, more) => agent.ok('form_input', { ref, value, ...more });
const key = (agent, text, more) => agent.ok('computer', { action: 'key', text, ...more });
const type = (agent, text, more) => agent.ok('computer', { action: 'type', text, ...more });
const ANY_SCRIPT = 'Zoë 日本語 مرحبا 👩‍👩‍👧 a.b-c';

async function openApp({ agent, site }, source) {
  site.route('/app.js', await bundle(source));
  await agent.open(`${LOG}<div id="root"></div><script src="/app.js"></script>`);
}

test('every native control reaches the server with its value', async ({ agent, site }) => {
  await agent.open(`<form method="post" action="/sent">
    <label>Name <input name="name" value="Autofilled"></label><textarea name="note">old</textarea>
    <input name="n" type="number" step="any"><input name="day" type="date"><input name="at" type="time"><input name="tint" type="color">
    <input name="level" type="range"><input name="news" type="checkbox" checked><input name="terms" type="checkbox">
    <select name="land"><option value="de">Germany<option value="fr">France<option value="Germany">Trap</select>
    <select name="none"><option value="x">Something<option value="">Nothing</select>
    <select name="tags" multiple><option selected>a<option>b<option>c</select>
    <fieldset id="size"><label><input type="radio" name="size" value="s" checked>Small</label><label><input type="radio" name="size" value="l">Large</label></fieldset>
    <button>Send</button></form>`);
  const values = {
    note: 'one\ntwo',
    n: 12.5,
    day: '2031-12-24',
    at: '18:30',
    tint: 'red',
    level: 70,
    news: false,
    terms: true,
  };
  const fields = Object.entries({ ...values, land: 'fr', none: 'Nothing', tags: ['b', 'c'] }).map(([name, value]) => ({
    ref: `[name=${name}]`,
    value,
  }));
  const reply = await agent.ok('form_input', { fields: [{ ref: 'text=Name', value: ANY_SCRIPT }, ...fields] });
  assert.match(reply, /set combobox .* to "France"/);
  await fill(agent, '[name=land]', 'Germany');
  await fill(agent, '[name=note]', '!', { append: true });
  await fill(agent, '#size', 'Large');
  await fill(agent, '[name=tags]', 'a', { append: true, submit: true });
  const sent = [...new URLSearchParams((await site.received('/sent')).body)].map((pair) => pair.join('='));
  assert.deepEqual(sent, [
    `name=${ANY_SCRIPT}`,
    'note=one\r\ntwo!',
    'n=12.5',
    'day=2031-12-24',
    'at=18:30',
    'tint=#ff0000',
    'level=70',
    'terms=on',
    'land=de',
    'none=',
    'tags=a',
    'tags=b',
    'tags=c',
    'size=l',
  ]);
});

test('a value that cannot go in fails with what to try, and loses nothing', async ({ agent }) => {
  await agent.open(`<input id="ro" readonly value="r"><input id="day" type="date" value="2030-01-01"><input id="n" type="number" value="3">
    <select id="s"><option>Red<option disabled>Blue<option>Dark green<option>Light green</select><input id="line" value="l"><input id="file" type="file">
    <input id="deaf" value="d" onbeforeinput="return false"><input id="locked" type="checkbox" onclick="return false"><p id="p">Text</p>
    <input id="late" value="x" oninput="setTimeout(() => (this.value = 'x'), 40)">`);
  for (const [ref, value, says] of [
    ['#ro', 'x', /read-only/],
    ['#day', '24/12/2031', /such as 2031-12-24/],
    ['#n', 'many', /a number/],
    ['#s', 'Pink', /no option "Pink"[^]*"Red", "Blue"/],
    ['#s', 'Blue', /disabled/],
    ['#line', 'a\n', /one line/],
    ['#file', 'a.txt', /upload_file/],
    ['#deaf', 'new', /refused the value.*holds "d"/],
    ['#locked', true, /refused the value/],
    ['#late', 'new', /refused the value/],
    ['#p', 'x', /not a field/],
  ]) {
    assert.match(await agent.fails('value_rejected', 'form_input', { ref, value }), says);
  }
  await agent.fails('ambiguous', 'form_input', { ref: '#s', value: 'green' });
  assert.deepEqual(await valueOf(agent, '[ro, day, n, s, line, deaf].map((field) => field.value)'), [
    'r',
    '2030-01-01',
    '3',
    'Red',
    'l',
    'd',
  ]);
  const fields = [
    { ref: '#line', value: 'done' },
    { ref: '#ro', value: 'x' },
  ];
  assert.match(await agent.fails('value_rejected', 'form_input', { fields }), /Before that: filled textbox/);
});

test('a value that the page changes as it draws, with no timer or request, is reported', async ({ agent }) => {
  await agent.open(`<input id=undone><input id=shouted><script>
    const whenDrawn = (field, change) => new ResizeObserver(() => field.value && (field.value = change(field.value))).observe(field);
    for (const field of [undone, shouted]) field.oninput = () => (field.style.width = field.offsetWidth + 9 + 'px');
    whenDrawn(undone, () => '');
    whenDrawn(shouted, (value) => value.toUpperCase())</script>`);
  assert.match(
    await agent.fails('value_rejected', 'form_input', { ref: '#undone', value: 'new' }),
    /refused the value/,
  );
  assert.match(await agent.ok('form_input', { ref: '#shouted', value: 'new' }), /(now holds|the page made it) "NEW"/);
});

test('the reply shows what the page made of a value', async ({ agent }) => {
  await agent.open(`${LOG}<input id="short" maxlength="3"><input id="upper" onchange="log('change'); this.value = this.value.toUpperCase()"><input id="mail" type="email">
    <input id="phone" onbeforeinput="event.preventDefault(); if (/^\\d$/.test(event.data)) this.value += (this.value.length === 3 ? '-' : '') + event.data">`);
  assert.match(await fill(agent, '#short', 'abcdef'), /only 3 characters and holds "abc"/);
  assert.match(await fill(agent, '#upper', 'abc'), /made it "ABC"/);
  assert.match(await fill(agent, '#phone', '5551234'), /made it "555-1234"/);
  assert.match(await fill(agent, '#mail', 'nobody'), /invalid: /);
  assert.deepEqual(await logOf(agent), ['change']);
});

test('a form that Chrome will not send is not reported as sent', async ({ agent, site }) => {
  await agent.open('<form action="/sent"><input id="a"><input aria-label="Town" required><button>Send</button></form>');
  const reason = /not sent: textbox "Town" ref_\d+ is invalid/;
  assert.match(await agent.fails('value_rejected', 'form_input', { ref: '#a', value: 'x', submit: true }), reason);
  assert.match(await agent.click('Send'), reason);
  assert.deepEqual(site.requestsTo('/sent'), []);
});

test('text never follows the focus into another field', async ({ agent }) => {
  await agent.open(
    `<input id="a" onkeydown="thief.focus()"><input id="b" onfocus="thief.focus()"><input id="thief" aria-label="Search">`,
  );
  for (const ref of ['#a', '#b'])
    assert.match(await agent.fails('covered', 'form_input', { ref, value: 'private' }), /focus to textbox "Search"/);
  assert.equal(await valueOf(agent, 'thief.value'), '');
});

test('secrets go in, split boxes too, and no reply shows them', async ({ agent }) => {
  const box = '<input maxlength="1" size="1" oninput="this.nextElementSibling?.focus()">';
  await agent.open(
    `<input id="pw" type="password"><input id="card" autocomplete="cc-number" maxlength="12"><div id="code">${box.repeat(6)}</div>`,
  );
  const replies = [
    await fill(agent, '#pw', 'hunter'),
    await type(agent, 'two'),
    await key(agent, 'q z'),
    await key(agent, 'cmd+a cmd+c', { ref: '#card' }),
    await fill(agent, '#card', '4242424242424242'),
    await key(agent, 'cmd+a cmd+c'),
    await fill(agent, '#code', '975 318'),
  ];
  assert.doesNotMatch(replies.join('\n').replace(/<\/?page .*>/g, ''), /hunter|two|q z|4242|975/);
  assert.deepEqual(
    await valueOf(agent, '[pw.value, card.value, [...code.children].map((box) => box.value).join("")]'),
    ['huntertwoqz', '424242424242', '975318'],
  );
});

test('keys, chords and editing shortcuts behave as on a keyboard', async ({ agent }) => {
  await agent.open(`${LOG}<textarea id="a"></textarea><input id="b"><button id="c" onclick="log('click')">Go</button><p id="p">One <b>two
    three</b> four</p>`);
  await type(agent, `${ANY_SCRIPT}\nsecond`, { ref: '#a' });
  assert.equal(await valueOf(agent, 'a.value'), `${ANY_SCRIPT}\nsecond`);
  await key(agent, 'Backspace', { repeat: 3 });
  assert.match(await key(agent, 'shift+Home cmd+x'), /copied:[^]*\nsec\n/);
  await key(agent, 'cmd+z Tab cmd+v shift+1');
  assert.deepEqual(await valueOf(agent, '[a.value, b.value]'), [`${ANY_SCRIPT}\nsec`, 'sec!']);

  await agent.ok('computer', { action: 'select_text', ref: '#b', text: 'ec' });
  await type(agent, 'o');
  await agent.ok('javascript_tool', {
    text: 'onkeydown = onkeyup = (e) => log([e.type, e.key, e.keyCode, e.shiftKey].join())',
  });
  await agent.ok('computer', { action: 'key_down', text: 'shift' });
  await key(agent, 'x');
  await agent.ok('computer', { action: 'key_up', text: 'shift' });
  assert.deepEqual(await logOf(agent), [
    'keydown,Shift,16,true',
    'keydown,X,88,true',
    'keyup,X,88,true',
    'keyup,Shift,16,false',
  ]);
  assert.equal(await valueOf(agent, 'b.value'), 'soX!');

  await agent.fails('value_rejected', 'computer', { action: 'type', ref: '#c', text: 'a b' });
  await agent.ok('computer', { action: 'select_text', text: 'ne two thr' });
  assert.equal(await valueOf(agent, 'getSelection().toString()'), 'ne two thr');
  await agent.fails('not_found', 'computer', { action: 'type', text: 'nowhere' });
  await agent.fails('not_found', 'computer', { action: 'select_text', ref: '#p', text: 'five' });
});

test('fields in cross-site frames and closed shadow roots are filled and submitted', async ({ agent, site }) => {
  const form = '<form action="/found"><input name="q" aria-label="Query"></form>';
  await agent.open(`<input id="first"><div id="host"></div><iframe src="${site.page(form, HOSTS[1])}"></iframe>
    <script>window.inner = host.attachShadow({ mode: 'closed' }); inner.innerHTML = '<input aria-label="Inner">'</script>`);
  await fill(agent, 'Query', 'one');
  await fill(agent, 'Inner', 'shadowed');
  await type(agent, '!', { ref: 'Query' });
  await fill(agent, '#first', 'top');
  await fill(agent, 'Query', ' two', { append: true, submit: true });
  assert.equal((await site.received('/found')).query.q, 'one! two');
  assert.deepEqual(await valueOf(agent, '[first.value, inner.firstChild.value]'), ['top', 'shadowed']);
});

test('pick chooses among suggestions that arrive late and have no roles', async ({ agent }) => {
  await agent.open(`${LOG}<h1>Paris</h1><input id="city"><div id="list"></div><script>let timer;
    city.onkeyup = () => { clearTimeout(timer); timer = setTimeout(() => {
      list.innerHTML = ['Paris, Texas', 'Paris', 'Parma'].map((name) => '<div><b>Par</b>' + name.slice(3) + '</div>').join('') }, 120) };
    list.onclick = (e) => { log(city.value = e.target.closest('div').textContent); list.innerHTML = '' }</script>`);
  assert.match(await fill(agent, '#city', 'Par', { pick: 'Paris' }), /chose "Paris"/);
  await fill(agent, '#city', 'Par', { pick: 'texas' });
  assert.deepEqual(await logOf(agent), ['Paris', 'Paris, Texas']);
});

test('a dropdown is known by its face, and its rows are chosen though they have no role', async ({ agent }) => {
  await agent.open(`${LOG}<div id=box role=combobox tabindex=0 aria-controls=menu_12 onclick="menu_12.hidden = !menu_12.hidden">Assignees
      <div id=menu_12 role=listbox hidden onclick="log(event.target.textContent)"><div>Ada</div><div>Bo</div></div></div>
    <input id=town role=combobox oninput="setTimeout(() => (this.value = ''), 40)">`);
  const unconfirmed = await agent.fails('outcome_unknown', 'form_input', { ref: '#box', value: 'Bo' });
  assert.match(unconfirmed, /option was clicked, but combobox ~"Assignees" ref_\d+ does not show what is chosen/);
  assert.deepEqual(await logOf(agent), ['Bo']);
  assert.match(await agent.fails('value_rejected', 'form_input', { ref: '#town', value: 'Uji' }), /no option "Uji"/);
});

test('React state follows, in controlled inputs and in a component library with portals', async (world) => {
  await openApp(
    world,
    `import { useState } from 'react'; import { createRoot } from 'react-dom/client';
    import { Checkbox, ContextMenu, Dialog, RadioGroup, Select, Slider, Switch, unstable_OneTimePasswordField as Code } from 'radix-ui';
    function App() {
      const [state, setState] = useState({ name: 'old', day: '', digits: '1', level: [10] });
      window.state = state;
      const set = (key) => (value) => setState((state) => ({ ...state, [key]: value }));
      const bind = (key) => ({ 'aria-label': key, value: state[key], onChange: (e) => set(key)(e.target.value) });
      return <>
        <input {...bind('name')} /><input type="date" {...bind('day')} />
        <input {...bind('digits')} onChange={(e) => /^\\d+$/.test(e.target.value) && set('digits')(e.target.value)} />
        <Select.Root onValueChange={set('fruit')}><Select.Trigger aria-label="fruit"><Select.Value placeholder="None" /></Select.Trigger>
          <Select.Portal><Select.Content style={{ background: 'white' }}><Select.Viewport>{['Apple', 'Pear', 'Plum'].map((name) =>
            <Select.Item key={name} value={name}><Select.ItemText>{name}</Select.ItemText></Select.Item>)}</Select.Viewport></Select.Content></Select.Portal></Select.Root>
        <Slider.Root value={state.level} step={5} onValueChange={set('level')} style={{ position: 'relative', display: 'flex', width: 200, height: 20 }}>
          <Slider.Track /><Slider.Thumb aria-label="level" style={{ display: 'block', width: 20, height: 20 }} /></Slider.Root>
        <Switch.Root aria-label="wifi" onCheckedChange={set('wifi')}>w</Switch.Root><Checkbox.Root aria-label="terms" onCheckedChange={set('terms')}>t</Checkbox.Root>
        <RadioGroup.Root aria-label="plan" onValueChange={set('plan')}><RadioGroup.Item value="f">Free</RadioGroup.Item><RadioGroup.Item value="p">Paid</RadioGroup.Item></RadioGroup.Root>
        <Code.Root id="code" onValueChange={set('code')}>{[0, 1, 2, 3].map((n) => <Code.Input key={n} style={{ width: 30 }} />)}</Code.Root>
        <ContextMenu.Root><ContextMenu.Trigger>File</ContextMenu.Trigger><ContextMenu.Portal><ContextMenu.Content>
          <ContextMenu.Item onSelect={() => set('menu')(true)}>Rename</ContextMenu.Item></ContextMenu.Content></ContextMenu.Portal></ContextMenu.Root>
        <Dialog.Root><Dialog.Trigger>Edit</Dialog.Trigger><Dialog.Portal><Dialog.Content><Dialog.Title>Profile</Dialog.Title><input {...bind('nick')} /></Dialog.Content></Dialog.Portal></Dialog.Root>
      </>;
    }
    createRoot(root).render(<App />);`,
  );
  const { agent } = world;
  const values = {
    name: ANY_SCRIPT,
    day: '2031-12-24',
    fruit: 'Plum',
    level: 65,
    wifi: true,
    terms: true,
    plan: 'Paid',
  };
  const fields = Object.entries(values).map(([name, value]) => ({ ref: `[aria-label=${name}]`, value }));
  await agent.ok('form_input', { fields: [...fields, { ref: '#code', value: '4071' }] });
  await agent.fails('value_rejected', 'form_input', { ref: 'digits', value: 'abc' });
  await agent.ok('computer', { action: 'right_click', ref: 'File' });
  await agent.click('Rename');
  await agent.click('Edit');
  await fill(agent, 'nick', 'Zed');
  await agent.fails('covered', 'form_input', { ref: '[aria-label=name]', value: 'behind the dialog' });
  assert.deepEqual(await valueOf(agent, 'state'), {
    ...values,
    level: [65],
    plan: 'p',
    digits: '1',
    code: '4071',
    menu: true,
    nick: 'Zed',
  });
});

test("ProseMirror's and CodeMirror's own documents take the text", async (world) => {
  await openApp(
    world,
    `import { EditorState } from 'prosemirror-state'; import { EditorView } from 'prosemirror-view';
    import { schema } from 'prosemirror-schema-basic'; import { keymap } from 'prosemirror-keymap'; import { baseKeymap, toggleMark } from 'prosemirror-commands';
    import * as code from 'codemirror';
    const plugins = [keymap({ ...baseKeymap, 'Mod-b': toggleMark(schema.marks.strong) })];
    window.prose = new EditorView(root, { state: EditorState.create({ schema, plugins }), attributes: { style: 'white-space: pre-wrap' } });
    window.code = new code.EditorView({ parent: root, doc: 'old line\\n'.repeat(3000), extensions: [code.basicSetup] });`,
  );
  const { agent } = world;
  await fill(agent, '.ProseMirror', 'draft');
  assert.match(await fill(agent, '.ProseMirror', `${ANY_SCRIPT}\nsecond part`), /^set /);
  await fill(agent, '.ProseMirror', '!', { append: true });
  await agent.ok('computer', { action: 'select_text', ref: '.ProseMirror', text: 'part' });
  await key(agent, 'cmd+b');
  assert.equal(
    await valueOf(agent, 'String(prose.state.doc)'),
    `doc(paragraph("${ANY_SCRIPT}"), paragraph("second ", strong("part"), "!"))`,
  );

  const source = 'if (a) {\n  b("👍");\n}';
  await fill(agent, '.cm-content', source);
  await fill(agent, '.cm-content', ' // end', { append: true });
  assert.equal(await valueOf(agent, 'code.state.doc.toString()'), `${source} // end`);
  await fill(agent, '.cm-content', '');
  assert.equal(await valueOf(agent, 'code.state.doc.length'), 0);
});

test('an editor that takes its keys through a hidden field has a ref, and is filled like any other', async (world) => {
  const style = readFileSync(new URL(import.meta.resolve('codemirror5/lib/codemirror.css')), 'utf8');
  await openApp(
    world,
    `import CodeMirror from 'codemirror5';
    document.head.append(Object.assign(document.createElement('style'), { textContent: ${JSON.stringify(style)} }));
    window.code = CodeMirror(root, { value: 'old line\\nand another', screenReaderLabel: 'Source' });`,
  );
  const { agent } = world;
  const ref = refOf(await agent.ok('read_page'), 'Source');
  assert.match(await fill(agent, ref, 'one\ntwo'), /^set textbox "Source"/);
  await fill(agent, '.CodeMirror', '!', { append: true });
  await agent.ok('computer', { action: 'type', text: '?' });
  assert.equal(await valueOf(agent, 'code.getValue()'), 'one\ntwo!?');
});

test('fields given by ref are still filled after an earlier one redraws the form', async ({ agent, site }) => {
  const outline = await agent.open(`<form action=/saved method=post></form><script>
    const form = document.forms[0];
    const draw = (kind, people) => form.innerHTML = '<select name=kind aria-label=Kind><option>' + kind +
      '<option>Task<option>Idea</select><input name=title aria-label=Title><button>Save</button>' +
      people.map((name) => '<p>' + name + ' <input aria-label=Hours>').join('');
    draw('Bug', ['Ann', 'Bob']);
    form.onchange = ({ target }) => target.name === 'kind' && draw(target.value, ['Bob']);
  </script>`);
  const fill = (value, ref) => ({
    fields: [
      { ref: 'Kind', value },
      { ref, value: '7' },
    ],
  });
  // Bob's field is now the only one of its name, but it is not Ann's.
  const receipt = await agent.fails('stale_ref', 'form_input', fill('Task', /"Hours" (ref_\d+)/.exec(outline)[1]));
  assert.doesNotMatch(receipt, /= "7"/);
  const title = /"Title" (ref_\d+)/.exec(await agent.ok('read_page', {}))[1];
  await agent.ok('form_input', { ...fill('Idea', title), submit: true });
  assert.equal((await site.received('/saved')).body, 'kind=Idea&title=7');
});

test('a field that is swapped for its twin as it takes the focus is filled', async ({ agent }) => {
  await agent.open(`<input id=shown aria-label=Quantity><input id=edited type=number aria-label=Quantity hidden>
    <input aria-label=Note><script>
    shown.onfocus = () => { shown.hidden = true; edited.hidden = false; setTimeout(() => edited.focus()) };
    edited.onblur = () => { shown.value = edited.value + '.00'; edited.hidden = true; shown.hidden = false }</script>`);
  await agent.ok('form_input', {
    fields: [
      { ref: 'Quantity', value: '1200' },
      { ref: 'Note', value: 'x' },
    ],
  });
  assert.equal(await valueOf(agent, 'shown.value'), '1200.00');
});

test("the rows of a grid in a shadow root are not a dropdown's options", async ({ agent }) => {
  await agent.open(`<input aria-label=Sort id=sort readonly role=button aria-haspopup=listbox onclick="choices.hidden = false">
    <div id=choices role=listbox hidden onclick="sort.value = event.target.textContent; this.hidden = true">
      <div role=option>accuracy</div><div role=option>loss</div></div>
    <div><template shadowrootmode=open><table role=grid><tr role=row aria-selected=false><td>run</table></template></div>`);
  assert.match(await agent.ok('form_input', { ref: 'Sort', value: 'loss' }), /= "loss"/);
});

test('a date that the calendar rewrites as it closes is refused at once', async ({ agent }) => {
  const days = Array.from({ length: 31 }, (_, n) => `<i>${n + 1}</i>`).join(' ');
  await agent.open(`<form><input aria-label=Born id=born onfocus="calendar.hidden = false"></form>
    <div id=calendar class=picker hidden style="position: absolute">March 1990 ${days}</div>
    <script>onmousedown = ({ target }) => {
      if (target === born || calendar.hidden) return;
      calendar.hidden = true;
      born.value = new Date(born.value).toISOString().slice(0, 10);
    }</script>`);
  assert.match((await agent.call('form_input', { ref: 'Born', value: '1990-02-30' })).text, /1990-03-02/);
});

test('a comma inside a label does not split it', async ({ agent }) => {
  const option = (label) => `<div role=option aria-selected=false onclick="this.ariaSelected = true">${label}</div>`;
  await agent.open(`<div role=listbox aria-label=Tags aria-multiselectable=true>
    ${['VIP', 'Smith', 'Smith, Jones'].map(option).join('')}</div>`);
  assert.match(
    await agent.ok('form_input', { ref: 'Tags', value: 'VIP, Smith, Jones' }),
    /chose "VIP", "Smith, Jones"/,
  );
});
