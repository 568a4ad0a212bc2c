// Errors and logs point at the lines that were written. The maps are esbuild's.
import { transform } from 'esbuild';
import { assert, HOSTS, test, UNGRANTED_HOST, until } from '../harness/index.mjs';

const CART = `type Coupon = { percent: number };

function discount(coupon: Coupon) {
  return coupon.percent;
}
document.querySelector('button')!.onclick = () => discount(undefined!);
`;
const PAGE = '<link rel="icon" href="data:,"><button>Apply</button><script src="/assets/app.js"></script>';
const compile = (source = CART) =>
  transform(source, { loader: 'ts', sourcefile: '../src/cart.ts', sourcemap: 'external', minifyWhitespace: true });
const linking = (code, url) => `${code}//# sourceMappingURL=${url}\n`;
const inline = (map) => `data:application/json;base64,${Buffer.from(map).toString('base64')}`;
const placeIn = (receipt) => receipt.match(/console error: "Uncaught TypeError.*" at (.*)/)?.[1] ?? receipt;

async function failingClick(agent, page = PAGE) {
  await agent.open(page);
  return placeIn(await agent.click('Apply'));
}

test('a map is found inline, by a link, by a header, in an index and in eval', async ({ agent, site }) => {
  const { code, map } = await compile();
  const index = { version: 3, sections: [{ offset: { line: 2, column: 0 }, map: JSON.parse(map) }] };
  site.route('/assets/app.js.map', map);
  site.route('/assets/index.map', index);
  const evaluated = `${linking(code, inline(map))}//# sourceURL=webpack-internal:///./src/cart.ts`;
  for (const script of [
    linking(code, inline(map)),
    linking(code, 'app.js.map'),
    (_, response) => (response.setHeader('SourceMap', 'app.js.map'), code),
    linking(`\n\n${code}`, 'index.map'),
    `eval(${JSON.stringify(evaluated)})`,
  ]) {
    site.route('/assets/app.js', script);
    assert.equal(await failingClick(agent), 'src/cart.ts:4:17', String(script).slice(0, 200));
  }
  const log = await agent.ok('read_console_messages', { limit: 1 });
  assert.match(log, /'percent'\)\n {2}at discount \(src\/cart\.ts:4:17\)\n {2}at .*\(src\/cart\.ts:6:51\)\n/);
  assert.doesNotMatch(await agent.ok('read_network_requests'), /\.map/);
});

test('library frames are folded, and the place is in the page’s own code', async ({ agent, site }) => {
  const library = await compile('function inner() {\n  null.x }\nfunction outer() { inner() }');
  site.route(
    '/vendor.js',
    linking(library.code, inline(JSON.stringify({ ...JSON.parse(library.map), sources: ['kit.js'], ignoreList: [0] }))),
  );
  site.route('/node_modules/runner/index.js', 'function run(work) { work() }');
  const { code, map } = await compile(`\ndocument.querySelector('button')!.onclick = () =>\n  run(outer);`);
  site.route('/assets/app.js', linking(code, inline(map)));
  const page = `<script src="/vendor.js"></script><script src="/node_modules/runner/index.js"></script>${PAGE}`;
  assert.equal(await failingClick(agent, page), 'src/cart.ts:3:3');
  assert.match(
    await agent.ok('read_console_messages'),
    /\n {2}… 3 library frames \(kit\.js\)\n {2}at .*src\/cart\.ts:3:3/,
  );
});

test('the log leaves out the library that called the page’s code, and a library’s own place', async ({
  agent,
  site,
}) => {
  site.route('/node_modules/runner/index.js', `console.info('runner is ready'); function run(work) { work() }`);
  await agent.open(`<link rel="icon" href="data:,"><script src="/node_modules/runner/index.js"></script>
    <script>function work() { null.x } setTimeout(run, 0, work)</script>`);
  const log = await until(async () => {
    const log = await agent.ok('read_console_messages');
    return log.includes('TypeError') && log;
  });
  assert.match(log, /runner is ready\n.*'x'\)\n {2}at work /);
  assert.doesNotMatch(log, /library|node_modules/);
});

test('a position that cannot be mapped says so, and why', async ({ agent, site }) => {
  const { code, map } = await compile();
  site.route('/bad.map', '{"version":3,"mappings":');
  site.route('/good.map', map);
  site.route('/moved.map', (_, response) =>
    response.writeHead(302, { location: site.url('/good.map', UNGRANTED_HOST) }).end(),
  );
  for (const [link, reason] of [
    ['/bad.map', 'is malformed (bad JSON at line 1'],
    ['/missing.map', 'could not be fetched (status 404)'],
    ['/moved.map', 'could not be fetched (it redirects)'],
    [site.url('/good.map', UNGRANTED_HOST), 'is on a site that this agent may not read'],
  ]) {
    site.route('/assets/app.js', linking(code, link));
    assert.match(await failingClick(agent), /^\/assets\/app\.js:1:\d+ unmapped$/);
    const log = await agent.ok('read_console_messages', { clear: true });
    assert.ok(log.includes(`/assets/app.js is unmapped: its source map ${reason}`), log);
  }
  assert.deepEqual(site.requestsTo('/good.map'), []);
  site.route('/assets/app.js', linking(code, site.url('/good.map', HOSTS[2])));
  assert.equal(await failingClick(agent), 'src/cart.ts:4:17');
});

test('each error is mapped by the version of the script that threw it', async ({ agent, site }) => {
  const publish = async (source) => {
    const { code, map } = await compile(source);
    site.route('/assets/app.js', linking(code, 'app.js.map'));
    site.route('/assets/app.js.map', map);
  };
  await publish(CART);
  await failingClick(agent);
  await publish(`\n\n\n${CART}`);
  await agent.ok('navigate', { url: 'reload' });
  assert.equal(placeIn(await agent.click('Apply')), 'src/cart.ts:7:17');
  assert.match(await agent.ok('read_console_messages'), /\(src\/cart\.ts:4:17\)\n[^]*\(src\/cart\.ts:7:17\)\n/);

  await agent.ok('navigate', { url: 'reload' });
  await publish(`console.info('rebuilt');\n${CART}`);
  assert.match(placeIn(await agent.click('Apply')), /unmapped$/);
  assert.match(await agent.ok('read_console_messages'), /has changed on the server since the page loaded it/);
});

test('a receipt has the start of a failed request’s answer, masked', async ({ agent, site }) => {
  const failing = (body, headers) => (_, response) => response.writeHead(500, headers).end(body);
  const json = '{"error":"db down","password":"hunter22"}';
  site.route('/read', failing(json));
  site.route('/unread', failing(json));
  site.route('/uncached', failing(json, { 'cache-control': 'no-store' }));
  site.route('/html', failing('<!doctype html><style>p{}</style><h1>Bad gateway</h1>'));
  await agent.open(`<button onclick="fetch('/read').then((it) => it.text())">Read</button>
    <button onclick="fetch('/unread')">Unread</button><button onclick="fetch('/uncached')">Uncached</button>
    <button onclick="fetch('/html').then((it) => it.text())">Page</button>`);
  for (const button of ['Read', 'Unread', 'Uncached']) {
    const receipt = await agent.click(button);
    assert.ok(receipt.includes(`answered: ${JSON.stringify(json.replace('hunter22', '[masked]'))}`), receipt);
  }
  assert.match(await agent.click('Page'), /500 (req_\d+)\n\1 answered: "Bad gateway"/);
});

test('logged objects are read in depth, and none of the page’s code runs', async ({ agent }) => {
  await agent.open(`<link rel="icon" href="data:,"><p>Orders<script>
    window.runs = 0;
    const order = { id: 7, lines: [{ sku: 'tea', price: { net: 4, tax: { rate: 19 } } }], token: { password: 'hunter22' },
      seen: new Map([['a', 1]]), get total() { return ++runs } };
    console.log('order', order);
    order.id = 8;
    const trap = (name) => (...args) => (runs++, Reflect[name](...args));
    console.log(new Proxy({ cart: { items: [1] } }, { get: trap('get'), ownKeys: trap('ownKeys') }));
    for (const n of [1, 2]) console.log({ step: { n } });
    const loop = {}; loop.loop = loop; console.log(loop);
  </script>`);
  const log = await agent.ok('read_console_messages');
  const expected = `order {"id": 7, "lines": [{"sku": "tea", "price": {"net": 4, "tax": Object}}], "token": {"password": "[masked]"}, "seen": Map(1) {"a": 1}, "total": (getter)}`;
  for (const text of [expected, '{"cart": {"items": [1]}}', '{"step": {"n": 1}}', '{"step": {"n": 2}}']) {
    assert.ok(log.includes(text), `${text} is not in:\n${log}`);
  }
  assert.match(await agent.ok('javascript_tool', { text: '`runs: ${runs}`' }), /runs: 0/);
});
