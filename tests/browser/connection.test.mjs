import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { WebSocket, WebSocketServer } from 'ws';
import { assert, test, until } from '../harness/index.mjs';
import { RawClient } from '../harness/raw-client.mjs';
import { requireUnix } from '../harness/systems.mjs';

const originOf = (person) => ({ origin: `chrome-extension://${person.extensionId}` });

async function statusOf(port, headers) {
  const [response] = await once(
    request({ host: '127.0.0.1', port, path: '/knock', method: 'POST', headers }).end(),
    'response',
  );
  return response.resume().statusCode;
}

test('the official SDK lists the tools and drives a background tab', async ({ agent, site, person }) => {
  const { tools } = await agent.client.listTools();
  assert.ok(tools.some(({ name }) => name === 'navigate'));
  const url = site.page(`<title>Hello</title><script>fetch('/loaded', { method: 'POST' })</script>`);
  await agent.ok('navigate', { url });
  await site.received('/loaded');
  assert.equal((await person.tabs()).find((tab) => tab.url === url).active, false);
});

test('calls from a shell under one name are one agent', async ({ site, person, tabwright }) => {
  for (const path of ['/first', '/second']) {
    await tabwright.ok('call', 'navigate', JSON.stringify({ url: site.route(path, 'Page') }));
  }
  await tabwright.ok('call', '--agent', 'other', 'navigate', JSON.stringify({ url: site.route('/other', 'Page') }));
  const open = (await person.tabs()).map(({ url }) => url).sort();
  assert.deepEqual(open, ['about:blank', site.url('/other'), site.url('/second')]);

  const unknown = await tabwright.run(['call', 'no_such_tool']);
  assert.deepEqual([unknown.code, unknown.stdout.split(' ')[0]], [1, '[bad_arguments]']);
  assert.match((await tabwright.run(['call', 'navigate', '{url'])).stderr, /must be one JSON object/);
});

test('only a local Host, and no Origin but the extension, gets an answer', async ({ person, tabwright: { port } }) => {
  assert.equal(await statusOf(port, {}), 204);
  assert.equal(await statusOf(port, originOf(person)), 204);
  const refused = [
    { host: `rebound.test:${port}` },
    { host: `127.0.0.1.rebound.test:${port}` },
    { origin: 'http://127.0.0.1' },
    { origin: 'null' },
    { origin: `chrome-extension://${'a'.repeat(32)}` },
  ];
  for (const headers of refused) {
    assert.equal(await statusOf(port, headers), 403, JSON.stringify(headers));
    await assert.rejects(RawClient.open(port, headers), /403/);
  }
});

test('a page can reach neither the hub nor the pairing file', async ({ site, person, tabwright }) => {
  const tab = await person.openTab(site.page('A page'));
  const reach = (port, id) =>
    Promise.all([
      new Promise((done) => Object.assign(new WebSocket(`ws://127.0.0.1:${port}/ws`), { onopen: done, onerror: done })),
      fetch(`chrome-extension://${id}/pairing.json`).catch(() => ({ type: 'error' })),
    ]).then((outcomes) => outcomes.map(({ type }) => type));
  assert.deepEqual(await tab.evaluate(reach, tabwright.port, person.extensionId), ['error', 'error']);
});

test('content scripts can read neither storage nor the pairing file', async ({ site, person }) => {
  const { id } = await person.openTab(site.page('A page'));
  const outcomes = await person.inWorker(async (tabId) => {
    const func = async () => {
      const attempts = [() => chrome.storage.local.get(), () => fetch(chrome.runtime.getURL('pairing.json'))];
      return (await Promise.allSettled(attempts.map(async (attempt) => attempt()))).map(({ status }) => status);
    };
    return (await chrome.scripting.executeScript({ target: { tabId }, func }))[0].result;
  }, id);
  assert.deepEqual(outcomes, ['rejected', 'rejected']);
});

test('each secret is private and opens only its own role', async ({ agent, person, tabwright }) => {
  requireUnix('file modes');
  await agent.ok('tabs_context');
  for (const name of ['agent.secret', 'browser.secret', 'extension/pairing.json']) {
    assert.equal(statSync(join(tabwright.home, name)).mode & 0o777, 0o600, name);
  }
  const isWelcome = async (headers, role, key) => {
    const client = await RawClient.open(tabwright.port, headers);
    return Boolean(await client.prove(role, tabwright.read(`${key}.secret`)).finally(() => client.socket.close()));
  };
  assert.equal(await isWelcome({}, 'agent', 'agent'), true);
  assert.equal(await isWelcome(originOf(person), 'browser', 'browser'), true);
  assert.equal(await isWelcome(originOf(person), 'browser', 'agent'), false);
  assert.equal(await isWelcome({}, 'browser', 'browser'), false);
  assert.equal(await isWelcome({}, 'agent', 'browser'), false);
});

test('a malformed or oversized message closes that connection alone', async ({ agent, person, tabwright }) => {
  await agent.open('Before');
  const { pid, port, version } = tabwright.hub();
  const join = { version, identity: { id: 'raw', name: 'raw', tools: 'all', profile: null }, stay: 'while_connected' };
  const messages = ['{', '{"call":7}', Buffer.from([0, 1]), '['.repeat(100_000), JSON.stringify('x'.repeat(9 << 20))];
  for (const message of messages) {
    for (const isJoined of [false, true]) {
      const client = await RawClient.open(port);
      await (isJoined ? client.prove('agent', tabwright.read('agent.secret')) : client.next());
      if (isJoined) client.send({ join });
      if (isJoined) assert.equal(await client.next(), 'joined');
      client.socket.send(message);
      assert.equal(await client.next(), undefined);
    }
  }
  const browser = await RawClient.open(port, originOf(person));
  await browser.prove('browser', tabwright.read('browser.secret'));
  browser.socket.send('not JSON');
  assert.equal(await browser.next(), undefined);

  await agent.fails('too_large', 'navigate', { url: 'x'.repeat(9 << 20) });
  await agent.open('After');
  assert.equal((await person.tabs()).length, 2);
  assert.equal(tabwright.hub().pid, pid);
});

test('a fake on another port cannot relay the handshake', async ({ agent, person, tabwright, t }) => {
  await agent.ok('tabs_context');
  const seen = [];
  const fake = new WebSocketServer({ noServer: true });
  const server = createServer((_, response) => response.writeHead(204, { server: 'tabwright' }).end());
  server.on('upgrade', (upgrade, stream, head) =>
    fake.handleUpgrade(upgrade, stream, head, (victim) => {
      const hub = new WebSocket(`ws://127.0.0.1:${tabwright.port}/ws`, { headers: originOf(person) }).on(
        'error',
        () => {},
      );
      const exchange = [];
      const pass = (to) => (data) => (exchange.push(Object.keys(JSON.parse(data)).join()), to.send(String(data)));
      hub.on('message', pass(victim)).on('close', () => (seen.push(exchange), victim.close()));
      victim.on('message', pass(hub));
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());

  const pairing = { format: 1, ports: [server.address().port], secret: tabwright.read('browser.secret') };
  await person.inWorker((pairing) => chrome.storage.local.set({ pairing }), pairing);
  await tabwright.killHub();
  await agent.ok('tabs_context');
  await until(() => seen.some((exchange) => exchange.length > 0));
  await person.inWorker(() => chrome.storage.local.remove('pairing'));
  // The challenge and the extension's answer pass, and then the hub hangs up with no welcome.
  for (const exchange of seen.filter(({ length }) => length)) assert.deepEqual(exchange, ['nonce', 'role,nonce,proof']);
});
