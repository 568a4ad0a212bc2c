import { readFileSync } from 'node:fs';
import { har } from 'har-validator';
import { WebSocketServer } from 'ws';
import { held } from '../harness/held.mjs';
import { assert, savedPath, test } from '../harness/index.mjs';

const run = (agent, text) => agent.ok('javascript_tool', { text });
const linesOf = (reply) => reply.split('\n').filter((line) => line.startsWith('req_'));
const savedFile = (reply) => readFileSync(savedPath(reply));

async function shop({ agent, site }) {
  site.route('/items', { items: [{ id: 7, name: 'Sencha' }] });
  site.route('/logo.png', Buffer.from([0x89, 0x50, 0xff, 0x00, 0x01]));
  site.route('/old', (_, response) =>
    response.writeHead(302, { location: '/items', 'set-cookie': 'sid=s3cr3tvalue' }).end(),
  );
  site.route('/broken', (_, response) => void response.destroy());
  await agent.open('<p>Shop');
  await run(
    agent,
    `await fetch('/old'); await (await fetch('/logo.png')).arrayBuffer(); await fetch('/missing'); await fetch('/broken').catch(() => {});
    await fetch('/basket', { method: 'POST', headers: { authorization: 'Bearer abc123def456' }, body: '{"id":7,"password":"hunter22"}' })`,
  );
}

test('every filter narrows the list of requests', async (world) => {
  await shop(world);
  const paths = async (filter) =>
    linesOf(await world.agent.ok('read_network_requests', filter))
      .map((line) => new URL(line.split(' ')[3]).pathname)
      .filter((path) => path !== '/favicon.ico');
  assert.deepEqual(await paths({}), ['/page-1', '/items', '/logo.png', '/missing', '/broken', '/basket']);
  assert.deepEqual(await paths({ urlPattern: '/old' }), ['/items']);
  assert.deepEqual(await paths({ method: 'post' }), ['/basket']);
  assert.deepEqual(await paths({ resourceTypes: '["document"]' }), ['/page-1']);
  assert.deepEqual(await paths({ status: 404 }), ['/missing']);
  assert.deepEqual(await paths({ status: '4xx' }), ['/missing']);
  assert.deepEqual(await paths({ status: 'failed' }), ['/missing', '/broken']);
  assert.deepEqual(await paths({ limit: 1, resourceTypes: ['Fetch'] }), ['/basket']);
  const [, pageTime] = linesOf(await world.agent.ok('read_network_requests'))[0].split(' ');
  assert.deepEqual(await paths({ until: pageTime }), ['/page-1']);
  assert.deepEqual(await paths({ since: Date.now() + 1000 }), []);
  await world.agent.fails('bad_arguments', 'read_network_requests', { since: 'yesterday' });
  await world.agent.fails('not_found', 'read_network_requests', { requestId: 'req_0' });
  assert.equal((await paths({ clear: true })).length, 6);
  assert.deepEqual(await paths({}), []);
});

test('one request in full, masked, and still there after a navigation', async (world) => {
  const { agent } = world;
  await shop(world);
  await agent.open('<p>Elsewhere', 'localhost');
  const full = async (urlPattern) => {
    const [line] = linesOf(await agent.ok('read_network_requests', { urlPattern }));
    return agent.ok('read_network_requests', { requestId: line.split(' ')[0] });
  };
  const items = await full('/items');
  assert.match(items, /> GET \S+\/old[^]*< 302[^]*set-cookie: sid=\[masked\][^]*> GET \S+\/items[^]*< 200[^]*wait \d/i);
  assert.match(items, /received: {"items":\[{"id":7,"name":"Sencha"}\]}/);
  const basket = await full('/basket');
  assert.match(basket, /sent: {"id":7,"password":"\[masked\]"}/);
  assert.doesNotMatch(items + basket, /s3cr3t|abc123|hunter22/);
  assert.match(await full('/logo.png'), /received: \(binary image\/png, 5 bytes\)/);
  assert.match(
    await agent.ok('read_network_requests', { bodies: true, resourceTypes: ['Fetch'] }),
    /recording since 20[^]*Sencha/,
  );
});

test('a body that Chrome did not see is not passed off as empty', async ({ agent, site }) => {
  site.route('/report.txt', 'Quarterly figures');
  await agent.open('<p>Reports');
  const requestId = (await run(agent, `await (await fetch('/report.txt')).blob(); 0`)).match(/req_\d+/)[0];
  assert.match(
    await agent.ok('read_network_requests', { requestId }),
    /received: (Quarterly figures|\(no body, or Chrome)/,
  );
});

test('a long body is cut inline and whole in a file', async ({ agent, site }) => {
  const rows = JSON.stringify(Array.from({ length: 100_000 }, (_, id) => ({ id, name: `row ${id}` })));
  site.route('/rows.json', rows);
  await agent.open('<p>Rows');
  const requestId = (await run(agent, `await (await fetch('/rows.json')).json(); 0`)).match(/req_\d+/)[0];
  const inline = await agent.ok('read_network_requests', { requestId, max_chars: 1_000_000 });
  assert.ok(inline.includes(`${rows.slice(0, 65_536)}… (${rows.length - 65_536} more bytes`));
  assert.ok((await agent.ok('read_network_requests', { requestId })).length <= 10_000);
  assert.equal(
    String(savedFile(await agent.ok('read_network_requests', { requestId, output_file: 'rows.json' }))),
    rows,
  );
});

test('WebSocket frames and server-sent events are listed', async ({ agent, site }) => {
  new WebSocketServer({ server: site.servers[0] }).on('connection', (socket) =>
    socket.on('message', (data) => (socket.send(`echo ${data}`), socket.send(Buffer.alloc(3)), socket.close())),
  );
  site.route(
    '/events',
    (_, response) =>
      void response.writeHead(200, { 'content-type': 'text/event-stream' }).write('event: price\ndata: 42\n\n'),
  );
  await agent.open('<p>Live');
  const receipt = await run(
    agent,
    `const socket = new WebSocket('ws://' + location.host + '/live'); socket.onopen = () => socket.send('hello');
    await new Promise((done) => (socket.onclose = done));
    await new Promise((done) => new EventSource('/events').addEventListener('price', () => done()))`,
  );
  assert.doesNotMatch(receipt, /pending/);
  const listed = await agent.ok('read_network_requests', { bodies: true, resourceTypes: ['WebSocket', 'EventSource'] });
  assert.match(
    listed,
    /\/live 101 WebSocket[^]*sent: hello[^]*received: echo hello[^]*binary, 3 bytes[^]*received: price: 42/,
  );
});

test('the HAR export is valid, whole and masked', async (world) => {
  await shop(world);
  await run(world.agent, `await fetch('/items?access_token=Zx81kQ0pLm27vB9w&filter[a]=1'); 0`);
  const text = String(savedFile(await world.agent.ok('read_network_requests', { output_file: 'shop.har' })));
  const archive = JSON.parse(text);
  await har(archive).catch((error) => assert.fail(JSON.stringify(error.errors)));
  const entry = (part) => archive.log.entries.find(({ request }) => request.url.includes(part));
  assert.equal(entry('/old').response.redirectURL, world.site.url('/items'));
  assert.equal(JSON.parse(entry('/items').response.content.text).items[0].name, 'Sencha');
  assert.equal(entry('/logo.png').response.content.text, 'iVD/AAE=');
  assert.doesNotMatch(text, /s3cr3t|abc123|hunter22|Zx81/);
});

test('the console has calls, uncaught errors and browser entries, with positions', async ({ agent, site }) => {
  site.route(
    '/app.js',
    `console.log('%s has %d%c', 'Basket', 2, 'color: red', { id: 7 }, [1, 'a']);\nconsole.warn('Low stock');\nconsole.debug('Detail');\n  null.x`,
  );
  await agent.open(
    `<script src="/app.js"></script><script>Promise.reject(new Error('Nobody caught it'))</script><img src="/gone.png">`,
  );
  await agent.open('<script>for (let n = 0; n < 3; n++) console.info("Again")</script>', 'localhost');
  const all = await agent.ok('read_console_messages');
  assert.match(all, /info: Basket has 2 {"id": 7} \[1, "a"\] \(\S+\/app\.js:1:9 unmapped\)/);
  assert.match(all, /error: Uncaught TypeError.*\n {2}at \S+\/app\.js:4:8 unmapped\n/);
  assert.match(all, /Nobody caught it/);
  assert.match(all, /error: Failed to load resource.*gone\.png/);
  assert.match(all, /info ×3: Again/);
  assert.doesNotMatch(await agent.ok('read_console_messages', { onlyErrors: true }), /Low stock/);
  assert.match(
    await agent.ok('read_console_messages', { level: 'warning', pattern: 'low|detail' }),
    /messages: 1 [^]*Low stock/,
  );
  await agent.fails('bad_arguments', 'read_console_messages', { pattern: '(' });
  await agent.ok('read_console_messages', { clear: true });
  assert.match(await agent.ok('read_console_messages'), /messages: 0/);
});

test("an earlier page's errors are not passed off as the present one's", async ({ agent }) => {
  await agent.open(`<p>Broken<script>console.error('no prices')</script>`);
  assert.doesNotMatch(await agent.ok('read_console_messages'), /present page/);
  await agent.open(`<p>Mended<script>console.info('ready')</script>`);
  assert.match(await agent.ok('read_console_messages'), /only the last 1 came since the present page loaded/);
  assert.match(await agent.ok('read_console_messages', { onlyErrors: true }), /all are from before the present page/);
});

test('a page that floods between calls is not listened to, and works again at the next', async ({ agent, site }) => {
  const start = held();
  site.route('/start', start.route);
  await agent.ok('navigate', {
    waitUntil: 'load',
    url: site.page(`<p>Noisy</p><script>fetch('/start').then(async () => {
      for (let n = 0; n < 30000; n++) { console.log(n); if (n % 500 === 0) await new Promise((r) => setTimeout(r, 20)) }
      fetch('/over') })</script>`),
  });
  start.release();
  await site.received('/over');
  assert.match(await agent.ok('read_page'), /Noisy[^]*flooded its logs/);
  assert.match(await run(agent, `console.log('Heard again'); await fetch('/again'); 0`), /GET \/again 404/);
  assert.match(await agent.ok('read_console_messages', { pattern: 'heard' }), /messages: 1 /);
});

test('a loop of requests between calls is not recorded, though the console is', async ({ agent, site, person }) => {
  const url = site.page('<link rel="icon" href="data:,"><p>Busy');
  await agent.ok('navigate', { url });
  const tab = await person.tab(url);
  await tab.evaluate(async () => {
    const post = () => fetch('/beat', { method: 'POST' });
    for (let n = 0; n < 15; n++) await Promise.all(Array.from({ length: 60 }, post));
    console.log('Still heard');
  });
  assert.match(await agent.ok('read_console_messages'), /Still heard[^]*the page flooded the network/);
  assert.match(await run(agent, `await fetch('/again'); 0`), /GET \/again 404/);
});

test('a page that floods stays offline', async ({ agent, site, person }) => {
  const url = site.page('<p>Noisy');
  await agent.ok('navigate', { url });
  await agent.ok('viewport', { network: 'offline' });
  const tab = await person.tab(url);
  await tab.evaluate(async () => {
    for (let n = 0; n < 8000; n++) {
      console.log(n);
      if (n % 100 === 0) await fetch('/leak').catch(() => {});
    }
  });
  assert.match(await agent.ok('read_page'), /flooded its logs, so no console messages were recorded/);
  assert.deepEqual(site.requestsTo('/leak'), []);
});

test('flooded logs keep their newest entries and say what they dropped', async ({ agent }) => {
  await agent.open('<link rel="icon" href="data:,"><p>Flood');
  await run(agent, `for (let n = 1; n <= 1500; n++) console.log('line ' + n)`);
  assert.match(await agent.ok('read_console_messages', { limit: 1 }), /500 were dropped[^]*line 1500/);
  await run(
    agent,
    `for (let n = 0; n < 11; n++) await Promise.all(Array.from({ length: 100 }, (_, m) => fetch('/r', { method: 'POST', body: n + ':' + m }))); 0`,
  );
  const listed = await agent.ok('read_network_requests');
  assert.match(listed, /the newest \d+ of 1000.* were dropped/);
  assert.ok(listed.length <= 10_000);
});
