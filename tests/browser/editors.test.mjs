import { assert, HOSTS, test } from '../harness/index.mjs';
import { EDITORS, openEditor } from './editor-libraries.mjs';
import { valueOf } from './page-log.mjs';

const TEXT = `def f(a):
    if a == {"k": ['<b>&amp;', (1
\treturn  "👩‍👩‍👧 日本語"


- a
  - b
1. c
}`;
const lines = (count) => Array.from({ length: count }, (_, n) => `${'  '.repeat(n % 3)}line ${n} {`).join('\n');
const pageText = (reply) => reply.match(/^<page (\w+).*>\n([^]*)\n<\/page \1>/m)?.[2];

for (const [name, editor] of Object.entries(EDITORS)) {
  test(`${name} takes any text exactly, and is read whole`, async (world) => {
    const { agent, site } = world;
    await openEditor(world, editor);
    const fill = (ref, value, more) => agent.ok('form_input', { ref, value, ...more });
    const read = async (ref) => pageText(await agent.ok('get_page_text', { ref, max_chars: 100_000 }));
    let reads = 0;
    const model = async () => {
      await agent.ok('javascript_tool', { text: `await fetch('/model', { method: 'POST', body: model() })` });
      await site.received('/model', ++reads);
      return site.requestsTo('/model').at(-1).body;
    };

    const outline = await agent.ok('read_page');
    const [line, ref] = outline.match(/textbox .*?(ref_\d+).*/);
    assert.doesNotMatch(line, /~"(cm|ql|ck|ace|mce|prose|code mirror|inputarea|native)/);
    assert.equal(await read(ref), editor.isCode ? 'old\n  text' : 'old\ntext');

    const text = editor.expandsTabs ? TEXT.replace('\t', '    ') : TEXT;
    const reply = await fill(ref, TEXT);
    assert.equal(await model(), text);
    assert.match(reply, editor.expandsTabs ? /^filled .* the page made it/ : /^set /);
    assert.doesNotMatch(reply, /clipboard/);
    if (editor.isCode) assert.ok(reply.includes(`= ${JSON.stringify(TEXT)}`), reply);
    assert.match(await fill(ref, ' (\n\n  more', { append: true }), /^added to/);
    assert.equal(await model(), `${text} (\n\n  more`);
    assert.equal(await read(ref), `${text} (\n\n  more`);

    const long = `${'wide '.repeat(editor.isCode ? 2500 : 200)}end\n${lines(editor.isCode ? 3000 : 1000)}`;
    const receipt = await fill(editor.selector, long);
    assert.equal(await model(), long);
    assert.match(receipt, /^set /);
    assert.doesNotMatch(receipt, /^[+~ ]*\d+$/m);
    const state = () => valueOf(agent, '[window.state?.(), document.activeElement.className, `${getSelection()}`]');
    const before = await state();
    assert.equal(await read(ref), long);
    assert.deepEqual(await state(), before);
    if (editor.isCode) assert.match(await agent.ok('read_page'), /get_page_text with this ref has all/);

    if (editor.isCode) {
      await agent.click(ref);
      assert.match(await agent.ok('computer', { action: 'select_text', ref, text: 'line 1500 {' }), /^selected/);
      await agent.ok('computer', { action: 'type', text: 'middle' });
      assert.equal(await model(), long.replace('line 1500 {', 'middle'));
    }

    for (const value of ['https://example.test/ "one" (line', '']) {
      await fill(ref, value);
      assert.equal(await model(), value);
    }
  });
}

test('a double click selects a word that Monaco redraws, and select_text needs no ref', async (world) => {
  const { agent } = world;
  await openEditor(world, EDITORS.Monaco);
  await agent.ok('computer', { action: 'select_text', text: 'text' });
  await agent.ok('computer', { action: 'type', text: '30' });
  assert.doesNotMatch(await agent.ok('computer', { action: 'double_click', ref: 'old' }), /presses reached/);
  await agent.ok('computer', { action: 'type', text: '60' });
  assert.equal(await valueOf(agent, 'model()'), '60\n  30');
});

/** Looks like Monaco, and draws the last two lines of what is pasted. */
const DRAWN_EDITOR = `<div class="monaco-editor"><div style="position: relative; height: 60px">
  <textarea class="inputarea" aria-label="Code" spellcheck="false" autocorrect="off"
    style="position: absolute; width: 1px; height: 1px; padding: 0; border: 0"></textarea>
  <div class="lines-content"><div class="view-lines"><div class="view-line">old</div></div></div></div></div><script>
  document.querySelector('textarea').addEventListener('paste', (event) => {
    event.preventDefault();
    const drawn = event.clipboardData.getData('text/plain').split('\\n').slice(-2);
    document.querySelector('.view-lines').innerHTML = drawn.map((it) => '<div class="view-line">' + it + '</div>').join('');
  })</script>`;

test('an editor whose model is out of reach is not said to hold only what it draws', async ({ agent }) => {
  assert.match(await agent.open(DRAWN_EDITOR), /get_page_text with this ref may have more/);
  const reply = await agent.ok('form_input', { ref: 'textarea', value: 'one\ntwo\nthree' });
  assert.match(reply, /^typed "one.*cannot be checked/);
  assert.match(await agent.fails('not_found', 'computer', { action: 'select_text', text: 'two' }), /its own selection/);
});

test('an editor is found through a global of the app', async ({ agent }) => {
  await agent.open(`${DRAWN_EDITOR}<script>const node = document.querySelector('.monaco-editor');
    window.editors = [{ getValue: () => 'undrawn', getDomNode: () => node, getContainerDomNode: () => node.parentElement }]</script>`);
  assert.equal(pageText(await agent.ok('get_page_text', { ref: 'textarea' })), 'undrawn');
});

test('an editor that does not take the text fails the call, and its form is not sent', async (world) => {
  const { agent, site } = world;
  await openEditor(world, {
    source: `import { EditorView } from 'codemirror';
      root.innerHTML = '<form action="/sent"><button>Send</button></form>';
      const dropBraces = EditorView.clipboardInputFilter.of((text) => text.replace(/[{}]/g, ''));
      window.model = new EditorView({ parent: root.firstChild, doc: 'old', extensions: [dropBraces] });`,
  });
  const reply = await agent.fails('value_rejected', 'form_input', { ref: '.cm-content', value: 'a {}', submit: true });
  assert.match(reply, /holds "a "/);
  assert.deepEqual(site.requestsTo('/sent'), []);
});

test('an editor that leaves pasting to the browser, or forbids it, gets the text as input', async ({ agent }) => {
  await agent.open('<div id=a contenteditable>old</div><div id=b contenteditable onpaste="return false">old</div>');
  for (const id of ['a', 'b']) {
    assert.match(await agent.ok('form_input', { ref: `#${id}`, value: 'one\n\n  two' }), /^typed .* cannot be checked/);
    assert.equal(await valueOf(agent, `${id}.childNodes.length`), 3);
  }
});

test('an editor that learns of paragraphs only from Enter gets them, and one that sends on Enter stops', async ({
  agent,
}) => {
  await agent.open(`<div id=page contenteditable><p>Old</p></div><div id=chat contenteditable><p><br></p></div><script>
    let model = ['Old']; const sent = [];
    page.onkeydown = ({ key }) => key === 'Enter' && model.push('');
    page.oninput = () => (model = model.map((_, n) => page.children[n]?.textContent));
    chat.onkeydown = (event) => {
      if (event.key !== 'Enter') return;
      event.preventDefault(); sent.push(chat.textContent); chat.innerHTML = '<p><br></p>';
    }</script>`);
  await agent.ok('form_input', { ref: '#page', value: 'One\nTwo' });
  await agent.ok('form_input', { ref: '#chat', value: 'a\ndraft' });
  assert.deepEqual(await valueOf(agent, 'sent'), []);
  assert.match(await agent.fails('outcome_unknown', 'form_input', { ref: '#chat', value: 'a\nb\nc' }), /may have sent/);
  assert.deepEqual(await valueOf(agent, '[model, sent]'), [['One', 'Two'], ['a']]);
});

test('text that nobody can see in an editor is not read', async ({ agent }) => {
  await agent.open('<div id=a contenteditable><p>seen<span style="color: white"> unseen</span></p></div>');
  assert.equal(pageText(await agent.ok('get_page_text', { ref: '#a' })), 'seen');
});

test('a long cell reaches a sheet that starts editing on a key', async ({ agent }) => {
  await agent.open(`<textarea id=keys></textarea><script>const cells = []; let isEditing;
    keys.onkeydown = ({ key }) => {
      if (key === 'Tab') { cells.push(isEditing ? keys.value : null); return (isEditing = false) }
      if (key.length === 1 && !isEditing) [isEditing, keys.value] = [true, ''];
    }</script>`);
  const cells = ['oak', 'long cell '.repeat(50), 'elm'];
  await agent.ok('computer', { action: 'type', ref: '#keys', text: `${cells.join('\t')}\t` });
  assert.deepEqual(await valueOf(agent, 'cells'), cells);
});

test('typing stops when the focus moves to a button', async ({ agent }) => {
  await agent.open(`<input id=port oninput="value.length === 3 && discard.focus()">
    <button id=discard onclick="window.pressed = true">Discard</button>`);
  for (const [text, done] of [
    ['Old harbour', /typed 3 of 11 characters/],
    ['old\n', /without its Enter/],
  ]) {
    await agent.ok('javascript_tool', { text: 'port.value = ""' });
    const reply = await agent.fails('covered', 'computer', { action: 'type', ref: '#port', text });
    assert.match(reply, /focus to button "Discard"/);
    assert.match(reply, done);
  }
  assert.equal(await valueOf(agent, '!window.pressed'), true);
});

test('fields and images named after DOM properties break nothing', async ({ agent, site }) => {
  await agent.open('');
  const namesIn = (object) =>
    valueOf(agent, `(() => { const all = []; for (const name in ${object}) all.push(name); return all })()`);
  const fields = [...(await namesIn('document.createElement("form")')), 'editContext', 'form', 'value', 'labels'];
  const images = [...(await namesIn('document')), 'chrome', 'latestCopy'];
  const outline = await agent.open(`<main><h1>Stay</h1><p>Before</p><form method=post action=/sent>
    <p><label>Guest <input name=guest></label>${fields.map((name) => `<input type=hidden name=${name}>`).join('')}
    <p><button>Reserve</button></form><p>After</p></main>${images.map((name) => `<img hidden name=${name}>`).join('')}`);
  assert.match(outline, /Before[^]*textbox "Guest"[^]*button "Reserve"[^]*After/);
  for (const format of ['markdown', 'html', 'metadata'])
    assert.match(await agent.ok('get_page_text', { format }), /Stay/);
  assert.match(await agent.ok('find', { query: 'Reserve' }), /button "Reserve"/);
  assert.match(await agent.ok('read_page', { ref_id: 'css=form' }), /Guest/);
  await agent.ok('computer', { action: 'screenshot' });
  await agent.ok('computer', { action: 'select_text', text: 'After' });
  await agent.click('Guest');
  await agent.ok('form_input', { ref: 'Guest', value: 'Ada', submit: true });
  assert.match((await site.received('/sent')).body, /^guest=Ada&/);
});

test("select_text with a frame's ref selects inside it", async ({ agent, site }) => {
  for (const host of HOSTS.slice(0, 2)) {
    const inner = site.page('<p contenteditable>one two three</p>', host);
    await agent.open(`<p>two</p><iframe src="${inner}"></iframe>`);
    await agent.ok('computer', { action: 'select_text', ref: 'css=iframe', text: 'two' });
    assert.match(await agent.ok('computer', { action: 'type', text: '2' }), /one 2 three/);
  }
});

test('javascript_tool takes scripts as models write them, and runs each once', async ({ agent }) => {
  await agent.open('<script>var runs = 0</script>');
  const run = async (text) => pageText(await agent.ok('javascript_tool', { text }));
  const scripts = [
    'const a = ++runs; return { a }',
    'if (true) return { a: await ++runs };\n// done',
    '() => ({ a: ++runs })',
    '// Count.\nasync () => { return { a: await ++runs } };',
    'function () { return { a: ++runs } }',
    'async function main() { return { a: await ++runs } }',
    '(function () { return { a: ++runs } })',
    '(() => ({ a: ++runs }))()',
    'function () { return { a: ++runs } }()',
    '{ a: ++runs }',
    '{ "a": await ++runs, };',
    '{ const a = ++runs; ({ a }) }',
    '{ if (true) { ({ a: ++runs }) } }',
    'function next() { return ++runs }\n({ a: next() })',
  ];
  for (const [n, text] of scripts.entries()) assert.equal(await run(text), `{"a":${n + 1}}`, text);
  assert.match(await run('window.later = () => ++runs'), /^\[function/);

  const fail = (text) => agent.fails('script_error', 'javascript_tool', { text });
  await run('runs = 0');
  assert.match(await fail('runs++; eval("return 1")'), /script threw/);
  assert.match(await fail('runs++; throw "SyntaxError: Illegal return statement"'), /script threw/);
  assert.match(await fail('runs++; return 1 +* 2'), /none of it ran[^]*'\*' at line 1, column 19/);
  assert.match(await fail('{ a: runs++,\n  b: ] }'), /'\]' at line 2, column 6/);
  assert.match(await fail('return runs++; if (a) {'), /Unexpected end of input/);
  assert.match(await fail('return nothing.here'), /not defined\n.*:1:1\)?\n(?! +at)/);
  assert.equal(await run('runs'), '2');
});

test('one block of a block editor is replaced, and a placeholder is not taken for its text', async ({ agent }) => {
  const block = (id, text) => `<p id=${id} role=document contenteditable=true aria-label=${id}>${text}</p>`;
  const outline = await agent.open(`<style>#caption:empty::after { content: 'Add caption' }</style>
    <div id=post tabindex=-1>${block('intro', 'Old <b>words</b>')}${block('caption', '')}${block('end', 'Kept')}</div>
    <script>
      post.onkeydown = (event) => {
        if (event.key !== 'a' || String(getSelection()) !== event.target.textContent) return;
        event.preventDefault();
        post.contentEditable = true;
        post.focus();
        getSelection().selectAllChildren(post);
      };
    </script>`);
  assert.match(outline, /textbox "caption" ref_\d+ placeholder="Add caption" editable\ntextbox "end"/);
  const texts = () => valueOf(agent, '[...post.children].map((block) => block.textContent)');
  const fields = [
    { ref: '#intro', value: 'New' },
    { ref: '#caption', value: 'Boats' },
  ];
  await agent.ok('form_input', { fields });
  assert.deepEqual(await texts(), ['New', 'Boats', 'Kept']);

  await agent.ok('computer', { action: 'key', text: 'cmd+a cmd+a' });
  await agent.call('form_input', { ref: '#intro', value: 'Other' });
  assert.deepEqual((await texts()).slice(1), ['Boats', 'Kept']);
});

test('an editor that puts its caret back after select-all still has its text replaced', async ({ agent }) => {
  await agent.open(`<div id=note contenteditable style="white-space: pre-wrap">old</div><script>
    note.onkeydown = ({ key }) => key === 'a' && setTimeout(() => getSelection().collapseToEnd());
    note.onpaste = (event) => {
      event.preventDefault();
      const range = getSelection().getRangeAt(0);
      range.deleteContents();
      range.insertNode(new Text(event.clipboardData.getData('text/plain')));
    };
  </script>`);
  await agent.ok('form_input', { ref: '#note', value: 'one\ntwo' });
  assert.equal(await valueOf(agent, 'note.textContent'), 'one\ntwo');
});

test('a code editor with its spelling check on has its text replaced', async (world) => {
  const { html, ...rest } = EDITORS['CodeMirror 5'];
  await openEditor(world, { ...rest, html: html.replace('lineNumbers: true', 'spellcheck: true') });
  assert.doesNotMatch(
    await world.agent.ok('form_input', { ref: '.CodeMirror', value: 'a\n\nb' }),
    /selection:|made it/,
  );
  assert.equal(await valueOf(world.agent, 'model()'), 'a\n\nb');
});
