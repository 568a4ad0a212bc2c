import { transform } from 'esbuild';
import { assert, HOSTS, test } from '../harness/index.mjs';

const inspect = (agent, ref, properties) => agent.ok('inspect', { ref, properties });

function assertHas(reply, ...parts) {
  for (const part of parts) assert.ok(reply.includes(part), `${part}\nis not in:\n${reply}`);
}

test('the rules that won and lost are given with their lines', async ({ agent, site }) => {
  const css = `:root { --brand: var(--teal); --teal: teal }
main { font-size: 20px }
.pay {
  color: var(--brand);
  margin: 4px;
  colr: red;
}
button { color: blue; margin-top: 9px }
p { color: var(--nothing) }`;
  const { code, map } = await transform(css, {
    loader: 'css',
    sourcefile: 'src/shop.css',
    sourcemap: true,
    minifyWhitespace: true,
    logLevel: 'silent',
  });
  site.route('/shop.css', `${code}/*# sourceMappingURL=shop.css.map */`);
  site.route('/shop.css.map', map);
  site.route('/app.js', `\ndocument.querySelector('.pay').addEventListener('click', () => {})`);
  await agent.open(`<link rel="stylesheet" href="/shop.css">
    <style>
    .pay { width: 100px; height: 30px }</style>
    <main><button class="pay"><b>Pay</b></button><p>Total</p></main><script src="/app.js"></script>`);
  assertHas(
    await inspect(agent, '.pay'),
    'box: 100×30 at ',
    'listeners: click /app.js:2 unmapped',
    'color: var(--brand) · .pay src/shop.css:4\n  --brand: var(--teal) · :root src/shop.css:1\n  --teal: teal · :root src/shop.css:1\n  beats color: blue · button src/shop.css:8',
    'margin: 4px · .pay src/shop.css:5\n  beats margin-top: 9px · button src/shop.css:8',
    'width: 100px · .pay /page-1:3 unmapped',
    'ignored as invalid: colr: red · .pay src/shop.css:6',
  );
  // The browser gives a button a font of its own.
  assert.doesNotMatch(await inspect(agent, '.pay', ['font-size']), /inherited/);
  assertHas(await inspect(agent, '.pay b'), 'listeners on its ancestor <button.pay>: click');
  assertHas(
    await inspect(agent, 'main p', ['fontSize', 'color', 'z-index', 'colour', 'display']),
    'font-size = 20px\n  font-size: 20px · main src/shop.css:2, inherited from <main>',
    'no rule sets --nothing',
    'z-index = auto (no rule sets it)',
    'colour is not a CSS property',
    'display: block · p (browser default)',
  );
  await agent.fails('bad_arguments', 'inspect', {});
  await agent.fails('bad_arguments', 'inspect', { ref: 'p', properties: ['color: red'] });
});

test('the winner is the declaration whose value Chrome computes', async ({ agent }) => {
  // Each element's winner says 1px.
  const cases = {
    layers: '@layer b { & { margin-left: 1px } } @layer a { &#layers { margin-left: 2px } }',
    unlayered: '& { margin-left: 1px } @layer b { &#unlayered { margin-left: 2px } }',
    important:
      '@layer a { & { margin-left: 1px !important } } @layer b { & { margin-left: 2px !important } } & { margin-left: 3px !important }',
    anonymous: '@layer { & { margin-left: 1px !important } } @layer { & { margin-left: 2px !important } }',
    later: '& { margin-left: 2px !important } & { margin-left: 1px !important }',
    logical: '& { margin-left: 2px } & { margin-inline-start: 1px }',
    reversed: '& { direction: rtl; margin-inline-end: 1px; margin-inline-start: 2px }',
    twice: '& { margin-left: 2px; margin: 1px; margin-left: 3pxx }',
    media: '& { margin-left: 1px } @media print { & { margin-left: 2px } }',
    nested: 'body { .nested { margin-left: 1px } } & { margin-left: 2px }',
    inline: '& { margin-left: 1px !important }',
  };
  const ids = Object.keys(cases);
  await agent.open(`<style>@layer a, b; ${ids.map((id) => cases[id].replaceAll('&', `.${id}`)).join('\n')}</style>
    ${ids.map((id) => `<p id="${id}" class="${id}" ${id === 'inline' ? 'style="margin-left: 2px"' : ''}>${id}</p>`).join('')}
    <p id="inserted">a</p><p id="shadow">b</p><style id="sheet"></style><style>#shadow { margin-left: 2px !important }</style>
    <script>sheet.sheet.insertRule('#inserted { margin: 1px }');
    shadow.attachShadow({ mode: 'closed' }).innerHTML = '<style>:host { margin-left: 1px !important }</style><slot>'</script>`);
  for (const id of [...ids, 'inserted', 'shadow']) {
    assert.match(await inspect(agent, `#${id}`, ['margin-left']), /margin-left = 1px\n {2}margin[\w-]*: 1px/);
  }
});

test('ancestors that only pass a value on are left out', async ({ agent }) => {
  await agent.open(`<style>body { font-size: 20px } div, p { font: inherit }</style><div><p><b>Total</b></p></div>`);
  const reply = await inspect(agent, 'b');
  assertHas(reply, 'font-size: 20px · body');
  assert.doesNotMatch(reply, /font: inherit/);
});

test('what hides, clips or covers an element is named', async ({ agent, site }) => {
  site.route(
    '/a.css',
    `.menu { display: none }
.ghost { visibility: hidden }
.card { overflow: hidden; height: 10px }
.veil { position: absolute; inset: 0; z-index: 9 }`,
  );
  const frame = site.page('<p id="framed" style="opacity: 0">Framed', HOSTS[1]);
  await agent.open(`<link rel="stylesheet" href="/a.css">
    <nav class="menu"><a id="item" href="/">Item</a></nav><div class="ghost"><p id="unseen">Unseen</div>
    <div class="card"><div id="tall" style="height: 40px">Tall</div><i id="free" style="position: absolute; top: 400px">Free</i></div>
    <div style="position: relative"><button id="under">Under</button><div class="veil"></div></div>
    <details><summary>More</summary><p id="folded">Folded</details>
    <button id="round" style="border-radius: 50%; padding: 20px">Round</button><iframe src="${frame}"></iframe>`);
  for (const [selector, expected] of Object.entries({
    '#item': /hidden by display: none, due to <nav\.menu> ref_\d+\n {2}display: none · \.menu \/a\.css:1 /,
    '#unseen':
      /hidden by visibility: hidden, due to <div\.ghost> ref_\d+\n {2}visibility: hidden · \.ghost \/a\.css:2 /,
    '#tall': /clipped \(25% shows\), due to <div\.card> ref_\d+\n {2}overflow: hidden · \.card \/a\.css:3 /,
    '#under': /\ncovered, due to <div\.veil> ref_\d+\n.*\n {2}z-index: 9 · \.veil \/a\.css:4 /,
    '#folded': /hidden while closed, due to <details>/,
    '#framed': /in its frame.*\nhidden by opacity: 0\n {2}opacity: 0 · style attribute/,
  })) {
    assert.match(await inspect(agent, selector), expected);
  }
  for (const selector of ['#free', '#round']) assert.doesNotMatch(await inspect(agent, selector), /due to/);
});

test('inspecting leaves the page as it was', async ({ agent, site }) => {
  site.route('/a.css', 'button { color: red }');
  await agent.open(
    `<link rel="stylesheet" href="/a.css"><button onclick="debugger; this.textContent = 'Saved'">Save</button>`,
  );
  assertHas(await inspect(agent, 'Save'), 'listeners: click');
  assert.equal(site.requestsTo('/page-1').length, 1);
  const receipt = await agent.click('Save');
  assert.match(receipt, /Saved/);
  assert.doesNotMatch(receipt, /before this action/);
});
