import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { build } from 'esbuild';
import { getEncoding } from 'js-tiktoken';
import { PNG } from 'pngjs';
import { assert, bundle, configure, refOf, test, UNGRANTED_HOST, until } from '../harness/index.mjs';
import { idOf } from '../harness/tabs.mjs';

configure({
  async prepare(tabwright) {
    await tabwright.ok('sites', 'allow', 'readonly.test', '--read-only');
    await tabwright.ok('sites', 'deny', 'denied.test');
  },
});

const BLOCK = `function block(ms) { const end = performance.now() + ms; while (performance.now() < end); }`;
const late = (ms, content) => () => delay(ms, content);
const savedTrace = (reply) => readFileSync(reply.match(/bytes to (.+)$/m)[1], 'utf8');

function picture() {
  const png = new PNG({ width: 600, height: 300 });
  for (let index = 0; index < png.data.length; index++) png.data[index] = index % 4 === 3 ? 255 : Math.random() * 256;
  return PNG.sync.write(png);
}

/** The numbers that `pattern` captures must be `expected`, but for rounding. */
function assertFigures(reply, pattern, expected, tolerance = 1) {
  const found = (reply.match(pattern) ?? assert.fail(`no ${pattern} in:\n${reply}`)).slice(1).map(Number);
  const agrees = expected.every((value, index) => Math.abs(found[index] - value) <= tolerance);
  assert.ok(agrees, `${pattern} should give ${expected} in:\n${reply}`);
}

for (const place of ['background', 'foreground']) {
  test(`the figures agree with web-vitals in the ${place}`, async ({ agent, site, person }) => {
    const vitals = `import { onCLS, onINP, onLCP } from 'web-vitals/attribution';
      window.vitals = {};
      for (const on of [onCLS, onINP, onLCP]) on((metric) => (vitals[metric.name] = metric), { reportAllChanges: true });`;
    site.route('/vitals.js', await bundle(vitals));
    site.route('/theme.css', late(150, 'body, h1 { margin: 0 }'));
    site.route('/hero.png', late(400, picture()));
    site.route('/offer.txt', late(600, 'Free shipping'));
    await agent.open('<h1>Start</h1>');
    const tab = await person.tab('/page-');
    if (place === 'foreground') {
      await person.movesFocus(() => person.chrome((id) => chrome.tabs.update(id, { active: true }), tab.id));
      person.mayLoseFocus();
    }
    await agent.open(`<link rel="stylesheet" href="/theme.css"><script src="/vitals.js"></script>
      <main><h1>Teas</h1><img src="/hero.png" alt="Garden" width="600" height="300">
      <button onclick="block(250)">Sort</button></main>
      <script>${BLOCK}
        onload = async () => {
          const offer = Object.assign(document.createElement('aside'), { style: 'height: 150px' });
          offer.textContent = await (await fetch('/offer.txt')).text();
          document.body.prepend(offer);
        };
      </script>`);
    const metric = (name) =>
      until(() =>
        tab.evaluate((name) => {
          const { value, attribution } = window.vitals[name] ?? {};
          return value && { value, ...JSON.parse(JSON.stringify(attribution)) };
        }, name),
      );

    const load = await agent.ok('performance', { reload: true });
    const lcp = await metric('LCP');
    assert.ok(lcp.value > 400);
    assertFigures(
      load,
      /^LCP (\d+) ms.*: \w+ "Garden" ref_\d+ \/hero.png\n first byte (\d+), load delay (\d+), load (\d+), render delay (\d+)$/m,
      [lcp.value, lcp.timeToFirstByte, lcp.resourceLoadDelay, lcp.resourceLoadDuration, lcp.elementRenderDelay],
    );
    assertFigures(load, /^CLS ([\d.]+)/m, [(await metric('CLS')).value], 0.001);
    assert.match(load, /: main .*moved 150 px down, likely pushed by complementary "Free shipping" ref_\d+$/m);
    assert.match(load, /^INP: no input yet$/m);
    assert.match(load, /^ render-blocking: \/theme.css \d+ ms, \/vitals.js \d+ ms$/m);
    assert.match(load, /^ slow: \/offer.txt \d+ ms, \/hero.png \d+ ms\n heavy \(uncompressed\): \/hero.png \d+ kB$/m);
    assert.match(await agent.ok('read_page', { ref_id: refOf(load, 'Free shipping') }), /Free shipping/);

    await agent.click('text=Sort', { opid: 'sort' });
    const replies = [await agent.ok('performance', { opid: 'sort' }), await agent.ok('performance')];
    const inp = await metric('INP');
    for (const reply of replies) {
      assertFigures(
        reply,
        /^INP (\d+) ms.*: click on button "Sort" ref_\d+\n input delay (\d+), processing (\d+), presentation (\d+)$/m,
        [inp.value, inp.inputDelay, inp.processingDuration, inp.presentationDelay],
      );
    }
    assert.match(replies[0], /^CLS 0$/m);
  });
}

test('a shift is explained when its container moves too, or when it follows a click', async ({ agent, site }) => {
  site.route('/hero.png', late(300, picture()));
  site.route('/offer.txt', late(300, 'Free shipping'));
  await agent.open('<img src="/hero.png" alt="Garden" style="display: block"><h1>Teas</h1>');
  assert.match(await agent.ok('performance', { reload: true }), /px down, likely pushed by image "Garden"/);

  await agent.ok('route', { urlPattern: '/unused', delayMs: 1 });
  assert.match(await agent.ok('performance'), /this tab has routes/);
  await agent.ok('route', { clear: true });

  // The list is as high as the offer, but it was pushed down too.
  await agent.open(`<nav style="height: 90px; background: tan">Teas</nav><main style="height: 300px">Sencha</main>
    <script>fetch('/offer.txt').then((response) => response.text()).then((text) => {
      document.querySelector('nav').insertAdjacentHTML('beforebegin', '<aside style="height: 90px">' + text + '</aside>');
    })</script><body style="min-height: 100vh">`);
  assert.match(await agent.ok('performance', { reload: true }), /90 px down, likely pushed by complementary "Free/);

  // The top of the list is out of view before the shift, so that Chrome gives only a part of its box.
  await agent.open(`<main style="height: 400px; background: tan">Sencha</main><div style="height: 3000px"></div>
    <style>html { overflow-anchor: none }</style><script>scrollTo(0, 100); fetch('/offer.txt').then((response) => response.text()).then((text) => {
      document.querySelector('main').insertAdjacentHTML('beforebegin', '<aside style="height: 200px">' + text + '</aside>');
    })</script>`);
  assert.match(await agent.ok('performance', { reload: true }), /200 px down, likely pushed by complementary "Free/);

  // The heading's margin belongs to the body until the offer comes before it.
  await agent.open(`<h1>Teas</h1><div style="height: 300px; background: tan"></div>
    <button onclick="document.querySelector('aside').remove()">Dismiss</button>
    <script>fetch('/offer.txt').then((response) => response.text()).then((text) => {
      document.body.insertAdjacentHTML('afterbegin', '<aside style="height: 150px">' + text + '</aside>');
    })</script>`);
  assert.match(await agent.ok('performance', { reload: true }), /: content in body .* moved 1\d\d px down/);
  await agent.click('text=Dismiss', { opid: 'dismiss' });
  assert.match(await agent.ok('performance', { opid: 'dismiss' }), /^CLS 0\n 0.\d+ at .*, so not counted\): .* moved/m);
});

test('a page that loaded while hidden gets no LCP or CLS until it is reloaded', async ({ agent, site, person }) => {
  const url = site.page('<h1>Teas</h1>');
  await person.openTab(url);
  const tabId = await idOf(agent, url);
  const reply = await agent.ok('performance', { tabId });
  assert.match(reply, /LCP and CLS were not measured, since the page loaded in a hidden tab; pass reload/);
  assert.doesNotMatch(reply, /^(LCP|CLS) \d/m);
  assert.match(await agent.ok('performance', { tabId, reload: true }), /^LCP \d+ ms: heading "Teas"/m);
});

test("a repeated action is traced to the app's own function, through minified React", async ({ agent, site }) => {
  const contents = `import { createRoot } from 'react-dom/client';
    function rank() {
      const end = performance.now() + 150;
      while (performance.now() < end);
    }
    async function refresh() {
      await (await fetch('/teas')).text();
      await caches.has('teas');
      rank();
    }
    createRoot(document.querySelector('div')).render(
      <><button onClick={rank}>Rank</button><button onClick={refresh}>Refresh</button><button>Rest</button></>,
    );
    window.rank = rank;`;
  const { outputFiles } = await build({
    stdin: { contents, loader: 'jsx', resolveDir: import.meta.dirname, sourcefile: 'shop.jsx' },
    absWorkingDir: import.meta.dirname,
    bundle: true,
    write: false,
    minify: true,
    jsx: 'automatic',
    sourcemap: 'inline',
  });
  site.route('/app.js', outputFiles[0].text);
  site.route('/teas', []);
  const page = await agent.open('<div></div><script src="/app.js"></script>');

  assert.match(
    await agent.ok('performance', { opid: 'refresh' }),
    /an action "refresh" on this page; the next one .* traced/,
  );
  await agent.click(refOf(page, 'Refresh'), { opid: 'refresh' });
  assert.match(await agent.ok('performance', { opid: 'refresh' }), /: \d+ ms in shop.jsx:2$[^]*^requests: 1,/m);

  const [opid] = (await agent.click(refOf(page, 'Rank'))).match(/op_\d+/);
  await agent.click(refOf(page, 'Rest'), { opid: 'rest' });
  // A busy machine adds long tasks of its own, so the planted one is told by its place and not by a count.
  const rest = await agent.ok('performance', { opid: 'rest' });
  assert.match(rest, /^INP .*\n[^]*^long tasks: /m);
  assert.doesNotMatch(rest, /shop\.jsx|"Rank"/);
  const untraced = await agent.ok('performance', { opid });
  assert.match(untraced, /^ \d+ ms at \d+ ms: began in .*\(library react-dom/m);
  assert.ok(untraced.includes(`repeat the action with opid "${opid}"`), untraced);
  await agent.click(refOf(page, 'Rank'), { opid });
  assert.match(await agent.ok('performance', { opid }), /^ \d+ ms at \d+ ms: \d+ ms in shop.jsx:2$/m);

  await agent.ok('navigate', { url: 'reload' });
  assert.match(await agent.ok('performance', { opid }), /^no timings of an action/);
});

test('a page with every fault many times over is described in under 500 tokens', async ({ agent, site }) => {
  const names = [0, 1, 2, 3].map((n) => `/static/assets/chunks/vendors-node_modules-${crypto.randomUUID()}-${n}`);
  const words = '紅茶と緑茶の専門店へようこそ、本日のおすすめ'.repeat(5);
  const image = picture();
  for (const name of names) {
    site.route(`${name}.js`, `(function recalculateEveryDerivedSelectorValue() { block(70) })(); //${'x'.repeat(3e5)}`);
    site.route(`${name}.png`, late(250, image));
  }
  await agent.open(`<script>${BLOCK}</script>${names.map((name) => `<script src="${name}.js"></script>`).join('')}
    <button onclick="block(120)">${words}</button>
    <main><h1>${words}</h1>${names.map((name) => `<img src="${name}.png" alt="${words}" height="300">`).join('')}</main>
    <script>
      onload = () => [40, 90, 170].forEach((height) => setTimeout(() => {
        const offer = Object.assign(document.createElement('aside'), { style: 'height:' + height + 'px' });
        document.querySelector('main').before(Object.assign(offer, { textContent: '${words}' }));
      }, height));
    </script>`);
  await agent.ok('performance', { reload: true });
  await agent.click('button');
  const reply = await agent.ok('performance');
  assert.match(reply, /pushed by[^]*click on[^]*render-blocking[^]*slow[^]*heavy/);
  const tokens = getEncoding('o200k_base').encode(reply).length;
  assert.ok(tokens < 500, `${tokens} tokens:\n${reply}`);
});

test('a trace holds nothing of another tab in the same process, and no secret', async ({ agent, site, person }) => {
  const noisy = (word) => `<title>${word}</title><script>
    function ${word}Block() { const end = performance.now() + 8; while (performance.now() < end); }
    (async function ${word}Loop() {
      performance.mark('${word}');
      performance.measure('${word}');
      console.timeStamp('${word}');
      ${word}Block();
      await new Promise((done) => (new EventSource('/${word}-poll').onmessage = (event) => done(event.target.close())));
      await caches.has('any');
      ${word}Block();
      await ${word}Loop();
    })();</script>`;
  site.route('/elsewhere', noisy('elsewhere'));
  // A hidden tab's timers are throttled, so the server sets the pace.
  const tick = (request, response) => {
    response.setHeader('content-type', 'text/event-stream');
    return delay(50, 'data: tick\n\n');
  };
  for (const word of ['elsewhere', 'ungranted']) site.route(`/${word}-poll`, tick);
  site.route('/account', (request, response) => {
    response.setHeader('x-session', 'h3aderV4lue').setHeader('cache-control', 'no-cache');
    return {};
  });
  await agent.open(`<button onclick="window.open('/elsewhere')">Open</button>
    <iframe src="${site.page(noisy('ungranted'), UNGRANTED_HOST)}"></iframe>
    <img src="${site.url('/pixel', 'denied.test')}">
    <script>${BLOCK} block(60); fetch('/account?access_token=Zx81kQ0pLm27vB9w')</script>`);
  // A window from `window.open` takes the focus for a moment.
  person.mayLoseFocus();
  await agent.click('text=Open');
  assert.ok(await (await person.tab('/elsewhere')).evaluate('Boolean(opener.document)'), 'the tabs share a process');

  const polls = site.requestsTo('/elsewhere-poll').length;
  const reply = await agent.ok('performance', { reload: true, output_file: 'trace.json' });
  assert.ok(site.requestsTo('/elsewhere-poll').length > polls + 2);
  assert.match(reply, /^long tasks: [^]* ms in block /m);
  const text = savedTrace(reply);
  assert.doesNotMatch(text, /elsewhere|ungranted|denied\.test|Zx81|h3ader/i);
  assert.match(text, /"functionName":"block"/);
  assert.match(text, /access_token=\[masked\]/);
  const { traceEvents } = JSON.parse(text);
  const { pid } = traceEvents.find((event) => event.name === 'CommitLoad');
  assert.deepEqual(
    traceEvents.filter((event) => event.pid !== pid),
    [],
  );
  const names = traceEvents.map((event) => event.name);
  for (const name of ['TracingStartedInBrowser', 'navigationStart', 'RunTask', 'Layout', 'ResourceFinish']) {
    assert.ok(names.includes(name), name);
  }
});

test('a reload needs the right to act, and keeps unsaved work', async ({ agent, site }) => {
  await agent.open('<h1>Report</h1>', 'readonly.test');
  const unsaved = await agent.ok('performance', { output_file: 'trace.json' });
  assert.match(unsaved, /^LCP \d+[^]*for a trace, pass reload[^]*no file was made/m);
  await agent.fails('denied', 'performance', { reload: true });
  await agent.fails('bad_arguments', 'performance', { reload: true, opid: 'op_1' });

  await agent.open('<input aria-label="Note"><script>onbeforeunload = (event) => event.preventDefault()</script>');
  await agent.ok('form_input', { ref: 'input', value: 'draft' });
  await agent.fails('unsaved_changes', 'performance', { reload: true });
  assert.equal(site.requestsTo(({ path }) => path.startsWith('/page-')).length, 2);
  await agent.ok('navigate', { url: site.page('<h1>Done</h1>'), force: true });
});

test('two agents that trace at once each get their own trace', async ({ agent, newAgent }) => {
  const agents = { first: agent, second: await newAgent({ name: 'second' }) };
  const html = (name) => `<h1>Teas</h1><script>${BLOCK.replace('block', `${name}Work`)} ${name}Work(80)</script>`;
  for (const [name, agent] of Object.entries(agents)) await agent.open(html(name));
  const trace = async ([name, agent]) => {
    const reply = await agent.ok('performance', { reload: true, output_file: 'trace.json' });
    assert.match(reply, new RegExp(`ms in ${name}Work`));
    assert.deepEqual([...new Set(savedTrace(reply).match(/(first|second)Work/g))], [`${name}Work`]);
  };
  await Promise.all(Object.entries(agents).map(trace));
});

test('a hub that dies while tracing leaves the tab traceable', async ({ agent, site, tabwright }) => {
  site.route('/data', () => (site.requestsTo('/data').length === 2 ? undefined : {}));
  await agent.open(`<h1>Teas</h1><script>${BLOCK} block(80); fetch('/data')</script>`);
  const interrupted = agent.fails('outcome_unknown', 'performance', { reload: true });
  await site.received('/data', 2);
  await tabwright.killHub();
  await interrupted;
  assert.match(await agent.ok('performance', { reload: true }), /ms in block/);
});
