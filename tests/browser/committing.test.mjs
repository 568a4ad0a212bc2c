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
