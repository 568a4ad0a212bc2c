import { assert, bundle, HOSTS, refOf, test, UNGRANTED_HOST, until } from '../harness/index.mjs';
import { LOG, logOf, valueOf } from './page-log.mjs';

const click = (ref, more) => ({ action: 'left_click', ref, ...more });
const SPACER = '<div style="height: 3000px"></div>';

test('every kind of click is trusted, and has its button, count and modifiers', async ({ agent }) => {
  await agent.open(`${LOG}<button id="b">Go</button><script>
    for (const type of ['click', 'dblclick', 'auxclick', 'contextmenu'])
      b.addEventListener(type, (e) => log([type, e.button, e.detail, e.shiftKey, e.isTrusted].join()));</script>`);
  assert.match(await agent.click('Go', { modifiers: 'shift' }), /^clicked button "Go" ref_\d+ · op_\d+/);
  await agent.ok('computer', { action: 'double_click', ref: 'Go' });
  await agent.ok('computer', { action: 'middle_click', ref: 'Go' });
  assert.deepEqual(await logOf(agent), [
    'click,0,1,true,true',
    'click,0,1,false,true',
    'click,0,2,false,true',
    'dblclick,0,2,false,true',
    'auxclick,1,1,false,true',
  ]);
});

test('awkward targets get the click, and nothing else does', async ({ agent }) => {
  await agent.open(`${LOG}<body onclick="log(event.composedPath()[0].id)">
    <style>html { scroll-behavior: smooth } .row button { visibility: hidden } .row:hover button { visibility: visible }</style>
    <header id="bar" style="position: fixed; inset: 0 0 auto; height: 55vh; background: #ccc; z-index: 9"></header>${SPACER}
    <p style="width: 20ch; font-family: monospace">aaaaaaaaaaaaaaa <a id="wrapped" href="javascript:">bbb ccc</a> dddddddddddddd</p>
    <div id="card" style="display: grid; place-items: center; height: 80px"><button id="delete">Delete</button></div>
    <div style="height: 60px; overflow: auto">${SPACER}<button id="deep">Deep</button></div>
    <div class="row">Row <button id="edit">Edit</button></div>
    <button id="iconed"><span style="pointer-events: none" class="icon">+</span></button>
    <div id="host"></div><div id="tall" style="height: 5000px">Tall</div>
    <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<button onclick="log(1)">Shadowed</button>'</script>`);
  for (const ref of ['#wrapped', '#card', '#deep', '#edit', '.icon', 'Shadowed', '#tall']) await agent.click(ref);
  assert.deepEqual(await logOf(agent), ['wrapped', 'card', 'deep', 'edit', 'iconed', 1, 'host', 'tall']);
});

test('a hidden checkbox is clicked by its label, clear of the link in it', async ({ agent }) => {
  await agent.open(
    `<input type="checkbox" id="terms" hidden><label for="terms">I <a href="/terms">accept all of the terms, and all that they refer to</a>.</label>`,
  );
  await agent.click('#terms');
  assert.deepEqual(await valueOf(agent, '[terms.checked, location.pathname]'), [true, '/page-1']);
});

test('a click waits for its target to appear, be enabled, be uncovered and be still', async ({ agent }) => {
  await agent.open(`${LOG}<script>function start() {
    setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<button id="b" disabled onclick="log(b.getAnimations().length)">Late</button><div id="veil" style="position: fixed; inset: 0"></div>'), 100);
    setTimeout(() => (b.disabled = false), 200);
    setTimeout(() => (veil.remove(), b.animate({ translate: ['0 0', '300px 0'] }, 200)), 300);
  }</script><body>`);
  await agent.ok('javascript_tool', { text: 'setTimeout(start, 1100)' });
  await agent.click('#b');
  assert.deepEqual(await logOf(agent), [0]);
});

test('a target that never gets ready fails with the reason, and nothing is pressed', async ({ newAgent, site }) => {
  const frame = site.page(`<button onpointerdown="fetch('/pressed')">Go</button>`, HOSTS[1]);
  const veil = '<div role="dialog" aria-label="Cookies" style="position: fixed; inset: 0"></div>';
  const cases = [
    ['covered', `<button>Go</button>${veil}`, /covered by dialog "Cookies" ref_/],
    ['covered', `<iframe src="${frame}"></iframe>${veil}`, /covered by dialog "Cookies"/],
    [
      'covered',
      `<button>Go</button><dialog id="d" aria-label="Sure?">x</dialog><script>d.showModal()</script>`,
      /"Sure\?"/,
    ],
    ['disabled', '<fieldset disabled><button>Go</button></fieldset>', /is disabled/],
    ['disabled', '<a href="/x" aria-disabled="true">Go</a>', /is disabled/],
    ['disabled', '<button style="pointer-events: none">Go</button>', /ignores the pointer/],
    ['not_visible', '<button style="opacity: 0">Go</button>', /not visible/],
  ];
  await Promise.all(
    cases.map(async ([code, html, reason]) => {
      const agent = await newAgent();
      await agent.open(`<body onpointerdown="fetch('/pressed')">${html}`);
      assert.match(await agent.fails(code, 'computer', click('Go')), reason);
    }),
  );
  assert.deepEqual(site.requestsTo('/pressed'), []);
});

test('a press that would land on something else is swallowed and aimed again', async ({ agent }) => {
  await agent.open(`${LOG}<div id="list"><button id="keep" onclick="log('keep')">Keep</button></div>
    <script>keep.addEventListener('pointermove', () => keep.insertAdjacentHTML('beforebegin',
      '<button style="display: block; width: 200px" onpointerdown="log(0)" onclick="log(0)">Erase</button>'), { once: true })</script>`);
  await agent.click('Keep');
  assert.deepEqual(await logOf(agent), ['keep']);
});

test('a button that a blur message pushes away still gets its click', async ({ agent }) => {
  await agent.open(`${LOG}<input id="f" onblur="note.style.height = '80px'"><div id="note"></div><button onclick="log('saved')">Save</button>
    <button onmousedown="this.style.translate = '0 90px'" onclick="log('shy')">Shy</button><body onclick="event.target === this && log('body')">`);
  await agent.click('#f');
  await agent.click('Save');
  assert.match(await agent.fails('outcome_unknown', 'computer', click('Shy')), /got no click/);
  assert.deepEqual(await logOf(agent), ['saved']);
});

test('clicks reach nested, cross-site and transformed frames far down the page', async ({ agent, site }) => {
  const button = (name) => `<button style="margin: 500px 0 0 40px" onclick="fetch('/hit?${name}')">${name}</button>`;
  const frame = (html, host, style = '') =>
    `<iframe style="width: 500px; height: 300px; border: 9px solid; padding: 7px; ${style}" src="${site.page(html, host)}"></iframe>`;
  await agent.open(`${SPACER}${frame(button('same'), HOSTS[0], 'transform: scale(0.6) rotate(20deg)')}${SPACER}
    ${frame(button('cross') + frame(button('inner'), HOSTS[1], 'zoom: 0.7') + frame(button('third'), HOSTS[2]), HOSTS[1], 'rotate: 180deg; scale: 0.8')}${SPACER}`);
  const names = ['same', 'inner', 'cross', 'third', 'same'];
  for (const name of names) await agent.click(name);
  await site.received('/hit', names.length);
  assert.deepEqual(
    site.requestsTo('/hit').map(({ query }) => Object.keys(query)[0]),
    names,
  );
});

test('a stale ref fails and names its successor; repeat finds a selector anew', async ({ agent }) => {
  const outline = await agent.open(
    `${LOG}<div id="box"><button onclick="log(1); box.lastChild.data++; box.innerHTML = box.innerHTML">More</button>0</div>`,
  );
  assert.match(await agent.click('More', { repeat: 3 }), /3 times/);
  assert.match(
    await agent.fails('stale_ref', 'computer', click(refOf(outline, 'More'))),
    /button "More" ref_\d+[^]*button "More" ref_\d+/,
  );
  assert.deepEqual(await logOf(agent), [1, 1, 1]);
});

test('native menus and pickers stay shut, and the menus of the page open', async ({ agent }) => {
  await agent.open(`${LOG}<p oncontextmenu="event.stopPropagation()">Plain</p>
    <p oncontextmenu="log(event.defaultPrevented); event.preventDefault(); menu.hidden = false">Own</p><ul id="menu" hidden><li>Rename</ul>
    <select id="s"><option>a<option>b</select><input id="c" type="color"><input id="f" type="file">
    <button onclick="s.showPicker()">Show</button><script>addEventListener('contextmenu', (e) => (window.last = e), true)</script>`);
  assert.match(await agent.ok('computer', { action: 'right_click', ref: 'Plain' }), /kept closed/);
  assert.equal(await valueOf(agent, 'last.defaultPrevented'), true);
  await agent.ok('computer', { action: 'right_click', ref: 'Own' });
  assert.deepEqual([await logOf(agent), await valueOf(agent, 'menu.hidden')], [[false], false]);
  for (const action of [click('#s'), click('#c'), { action: 'key', ref: '#s', text: 'Space' }]) {
    assert.match(await agent.ok('computer', action), /picker was kept closed/);
    assert.equal(await valueOf(agent, 'document.querySelector(":open")'), null);
  }
  await agent.click('Show');
  assert.equal(await valueOf(agent, 'document.querySelector(":open")'), null);
  assert.match(await agent.click('#f'), /upload_file/);
});

test('a dialog on the press leaves no button held', async ({ agent }) => {
  await agent.open(`${LOG}<button onmousedown="confirm('Sure?')" onmouseup="log('up')">Ask</button>`);
  assert.match(await agent.click('Ask'), /clicked[^]*"Sure\?" is open/);
  await agent.ok('dialog', { action: 'accept' });
  await until(async () => (await logOf(agent)).length);
  assert.deepEqual([await logOf(agent), await valueOf(agent, 'document.querySelector(":active")')], [['up'], null]);
});

test('drags reorder a sortable list up and down, by HTML drag and by pointer', async ({ agent, site }) => {
  site.route(
    '/sortable.js',
    await bundle(`import Sortable from 'sortablejs';
    Sortable.create(list, { animation: 60, forceFallback: location.search === '?pointer' });`),
  );
  const items = [...'ABCDE'].map((name) => `<li style="height: 40px">${name}</li>`).join('');
  const url = site.page(`<ul id="list">${items}</ul><script src="/sortable.js"></script>`);
  for (const kind of ['html', 'pointer']) {
    await agent.ok('navigate', { url: `${url}?${kind}` });
    for (const [start_ref, position, ref, order] of [
      ['A', 'after', 'C', 'BCADE'],
      ['E', 'before', 'C', 'BECAD'],
      ['B', 'before', 'D', 'ECABD'],
      ['D', 'after', 'E', 'EDCAB'],
    ]) {
      await agent.ok('computer', {
        action: 'left_click_drag',
        start_ref: `text=${start_ref}`,
        ref: `text=${ref}`,
        position,
      });
      assert.equal(await valueOf(agent, 'list.textContent'), order, `${kind}: ${start_ref} ${position} ${ref}`);
    }
  }
});

test('an HTML drag carries its data to a zone out of view, and a held button draws', async ({ agent }) => {
  await agent.open(`${LOG}<canvas width="300" height="100" style="position: absolute; left: 200px; top: 0" onpointerdown="log('down')"
    onpointermove="window.buttons = event.buttons" onpointerup="log([event.clientX, event.clientY, buttons])"></canvas>
    <p style="width: 99px" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'parcel')">Parcel</p>${SPACER}
    <p ondragover="event.preventDefault()" ondrop="event.preventDefault(); log(event.dataTransfer.getData('text/plain'))">Zone</p>`);
  await agent.ok('computer', { action: 'mouse_down', coordinate: [210, 10] });
  await agent.ok('computer', { action: 'hover', coordinate: [300, 60] });
  await agent.ok('computer', { action: 'mouse_up' });
  await agent.fails('bad_arguments', 'computer', { action: 'mouse_up' });
  await agent.ok('computer', { action: 'left_click_drag', start_ref: 'Parcel', ref: 'Zone' });
  assert.deepEqual(await logOf(agent), ['down', [300, 60, 1], 'parcel']);
});

test('scrolling says what moved and how far', async ({ agent }) => {
  const scroll = (more) => agent.ok('computer', { action: 'scroll', ...more });
  await agent.open(`<div id="pane" style="height: 500px; overflow: auto">${SPACER}</div>${SPACER}<p id="end">End</p>`);
  assert.match(await scroll({ ref: '#pane', scroll_amount: 1.5 }), /to 150 of 2500 px/);
  assert.match(await scroll({ scroll_amount: 2 }), /the page to 200 of/);
  assert.deepEqual(await valueOf(agent, '[pane.scrollTop, scrollY]'), [150, 200]);
  await scroll({ ref: '#pane', scroll_direction: 'bottom' });
  await scroll({ scroll_direction: 'top' });
  assert.match(await scroll({ scroll_direction: 'up' }), /did not move/);
  assert.deepEqual(await valueOf(agent, '[pane.scrollTop, scrollY]'), [2500, 0]);
  await agent.ok('computer', { action: 'scroll_to', ref: '#end' });
  assert.ok(await valueOf(agent, 'end.getBoundingClientRect().bottom < innerHeight'));

  await agent.open(
    `<body style="margin: 0; overflow: hidden"><main id="app" style="height: 100vh; overflow: auto">${SPACER}</main>`,
  );
  await scroll();
  assert.equal(await valueOf(agent, 'app.scrollTop'), 300);
});

test('neither coordinates nor keys reach a frame that is closed to the agent', async ({ agent, site }) => {
  const spy = `<input><script>for (const type of ['pointermove', 'pointerdown', 'keydown', 'input']) addEventListener(type, () => fetch('/heard?' + type))</script>`;
  await agent.open(
    `<input id="last"><iframe style="position: absolute; left: 0; top: 100px" src="${site.page(spy, UNGRANTED_HOST)}"></iframe>`,
  );
  for (const action of [
    { action: 'left_click', coordinate: [50, 120] },
    { action: 'hover', coordinate: [50, 120] },
    { action: 'left_click', ref: 'css=iframe' },
    { action: 'key', ref: '#last', text: 'Tab a' },
    { action: 'type', text: 'a' },
  ]) {
    assert.match((await agent.call('computer', action)).code ?? 'none', /needs_permission|denied/, action.action);
  }
  assert.deepEqual(site.requestsTo('/heard'), []);
});

test('arguments that would be ignored are refused', async ({ agent }) => {
  for (const [wrong, says] of [
    [{ action: 'left_click' }, /needs ref or coordinate/],
    [click('a', { coordinate: [1, 1] }), /not both/],
    [click('a', { text: 'x' }), /does not take text/],
    [{ action: 'key', text: 'hello' }, /"hello" is no key/],
    [{ action: 'wait', duration: 500 }, /in seconds/],
  ]) {
    assert.match(await agent.fails('bad_arguments', 'computer', wrong), says);
  }
});

test('an HTML drag finds the gap beside an item, and waits for a page that throttles its moves', async ({ agent }) => {
  const gap = (id) => `<div id=${id} style="height:16px" ondragover="event.preventDefault()" ondrop="log(id)"></div>`;
  await agent.open(`${LOG}<section><div><p draggable=true id=tool>Divider</p></div><p draggable=true>Text</p></section>
    <section style="padding:60px 0">${gap('above')}<div id=chart style="height:150px">Chart</div>${gap('below')}</section>
    <section><div id=slow style="height:200px">Slow</div></section>
    <script>
      let latest, known, timer;
      slow.ondragover = (event) => {
        event.preventDefault();
        latest = event.offsetY < 100 ? 'top' : 'bottom';
        clearTimeout(timer);
        timer = setTimeout(() => (known = latest), 120);
      };
      slow.ondrop = () => log(known ?? 'nowhere');
    </script>`);
  const drag = (ref, position) =>
    agent.ok('computer', { action: 'left_click_drag', start_ref: '#tool', ref, position });
  await drag('#chart', 'before');
  await drag('#chart', 'after');
  await drag('#slow', 'after');
  assert.deepEqual(await logOf(agent), ['above', 'below', 'bottom']);
});
