import { on, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect as dial, createServer } from 'node:net';
import { join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { WebSocketServer } from 'ws';
import { Agent, assert, configure, extensionIdOf, temporaryFolder, test, until, within } from '../harness/index.mjs';

/** An extension that does nothing until a test runs code in its worker. */
function callerExtension() {
  const folder = temporaryFolder();
  const manifest = {
    manifest_version: 3,
    name: 'Caller',
    version: '1',
    background: { service_worker: 'worker.js' },
    permissions: ['scripting'],
    host_permissions: ['http://127.0.0.1/*'],
  };
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'worker.js'), 'setInterval(chrome.runtime.getPlatformInfo, 20000);');
  return { folder, id: extensionIdOf(folder) };
}

const [listed, unlisted] = [callerExtension(), callerExtension()];
configure({ extensions: [listed.folder, unlisted.folder] });

const toolCall = (name, args) => ({ method: 'tools/call', params: { name, arguments: args } });
const textOf = (response) => response.result.content[0].text;

async function openHttp(tabwright, t) {
  const [, url, authorization] = (await tabwright.ok('doors', 'open', 'http')).match(/(http\S+)\n.*(Bearer \w+)/);
  t.after(() => tabwright.ok('doors', 'close', 'http'));
  const post = (message, headers) =>
    fetch(url, {
      method: 'POST',
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...message }),
      headers: {
        authorization,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...headers,
      },
    });
  const connect = async (query, site, address = url) => {
    const transport = new StreamableHTTPClientTransport(new URL(address + query), {
      requestInit: { headers: { authorization } },
    });
    const agent = await Agent.connect(transport, { site });
    t.after(() => agent.close());
    return agent;
  };
  return { post, connect };
}

test('HTTP is shut by default, and needs its own token and no Origin', async ({ agent, person, tabwright, t }) => {
  await agent.ok('tabs_context');
  assert.equal((await fetch(`http://127.0.0.1:${tabwright.port}/mcp`, { method: 'POST' })).status, 404);
  const { post } = await openHttp(tabwright, t);
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const statusWith = async (headers) => (await post({ method: 'initialize', params }, headers)).status;
  assert.equal(await statusWith({}), 200);
  assert.equal(await statusWith({ authorization: '' }), 401);
  assert.equal(await statusWith({ authorization: `Bearer ${tabwright.read('agent.secret')}` }), 401);
  assert.equal(await statusWith({ origin: 'http://127.0.0.1' }), 403);
  assert.equal(await statusWith({ origin: `chrome-extension://${person.extensionId}` }), 401);
  await tabwright.ok('doors', 'close', 'http');
  assert.equal(await statusWith({}), 404);
});

test('each HTTP session is an agent, and a named one outlives its session', async ({ site, tabwright, t }) => {
  const { connect } = await openHttp(tabwright, t);
  const titleOf = (agent) => agent.ok('javascript_tool', { text: 'document.title' });
  const [first, second, named] = await Promise.all(['', '', '?agent=nightly'].map((query) => connect(query, site)));
  await first.open('<title>First tab</title>');
  await second.open('<title>Second tab</title>');
  await named.open('<title>Named tab</title>');
  assert.match(await titleOf(first), /First tab/);
  assert.match(await titleOf(second), /Second tab/);
  await named.client.transport.terminateSession();
  assert.match(await titleOf(await connect('?agent=nightly')), /Named tab/);
  await first.fails('restricted_page', 'navigate', { url: 'chrome://version' });
});

test('an HTTP client of 2026-07-28 keeps its tab with no session', async ({ site, tabwright, t }) => {
  const { post } = await openHttp(tabwright, t);
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'stateless', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const call = async (name, args) => {
    const headers = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': name };
    return (await post({ method: 'tools/call', params: { name, arguments: args, _meta } }, headers)).text();
  };
  await call('navigate', { url: site.page('<title>Kept tab</title>') });
  assert.match(await call('javascript_tool', { text: 'document.title' }), /Kept tab/);
});

test('shutting a door ends the calls that came through it', async ({ site, tabwright, t }) => {
  const agent = await (await openHttp(tabwright, t)).connect('', site);
  await agent.open(`<button onclick="fetch('/began', { method: 'POST' })">Begin</button>`);
  const steps = [
    { do: { tool: 'computer', action: 'left_click', ref: 'Begin' } },
    { waitFor: { text: 'Never', timeoutMs: 40_000 } },
  ];
  const ended = agent.fails('cancelled', 'workflow', { steps });
  await site.received('/began');
  await tabwright.ok('doors', 'close', 'http');
  await ended;
});

test('HTTP works through a forwarded port', async ({ site, tabwright, t }) => {
  const { connect } = await openHttp(tabwright, t);
  const tunnel = createServer((near) => {
    const far = dial(tabwright.port, '127.0.0.1');
    near
      .on('error', () => {})
      .pipe(far.on('error', () => {}))
      .pipe(near);
  });
  await once(tunnel.listen(0, '127.0.0.1'), 'listening');
  t.after(() => tunnel.close());
  const agent = await connect('', site, `http://localhost:${tunnel.address().port}/mcp`);
  assert.match(await agent.open('<h1>Through the tunnel</h1>'), /Through the tunnel/);
});

/** Behaves as MCP Center does: it waits to be dialled, and sends no `notifications/initialized`. */
async function openCenter({ site, tabwright, t }, ...flags) {
  const server = new WebSocketServer({ server: site.servers[0], path: '/ws/tabwright' });
  const connections = on(server, 'connection');
  t.after(() => server.clients.forEach((socket) => socket.terminate()));
  t.after(() => tabwright.ok('doors', 'close', 'mcp-center'));
  await tabwright.ok('doors', 'open', 'mcp-center', site.url('/ws/tabwright').replace('http', 'ws'), ...flags);
  return async function accept() {
    const [socket] = (await within(connections.next(), 'the hub to dial')).value;
    let lastId = 0;
    const ask = async (request) => {
      const id = ++lastId;
      socket.send(JSON.stringify({ jsonrpc: '2.0', id, ...request }));
      for await (const [data] of on(socket, 'message')) if (JSON.parse(data).id === id) return JSON.parse(data);
    };
    const params = { protocolVersion: '2025-03-26', capabilities: {}, clientInfo: { name: 'center', version: '1' } };
    assert.equal((await ask({ method: 'initialize', params })).result.protocolVersion, '2025-03-26');
    return { socket, ask };
  };
}

test('the hub serves MCP Center, redials it, and hangs up when the door closes', async (context) => {
  const { site, tabwright } = context;
  const accept = await openCenter(context);
  const first = await accept();
  assert.ok((await first.ask({ method: 'tools/list' })).result.tools.some(({ name }) => name === 'navigate'));
  first.socket.send('not JSON');
  assert.deepEqual((await first.ask({ method: 'ping' })).result, {});
  await tabwright.ok('sites', 'allow', '127.0.0.1', '--mcp-center');
  await first.ask(toolCall('navigate', { url: site.page('<title>Center tab</title>') }));

  first.socket.terminate();
  const second = await accept();
  assert.match(textOf(await second.ask(toolCall('javascript_tool', { text: 'document.title' }))), /Center tab/);
  const closed = once(second.socket, 'close');
  await tabwright.ok('doors', 'close', 'mcp-center');
  await within(closed, 'the hub to hang up');
});

/** The agents may use this site. A caller with grants of its own can neither see it, use it nor grant it to itself. */
async function assertHasNoGrant(ask, { site, person, tabwright }) {
  await person.openTab(site.page('<title>Private title</title>', 'localhost'));
  const listed = textOf(await ask(toolCall('tabs_context')));
  assert.doesNotMatch(listed, /Private title|localhost/);
  const tabId = Number(listed.match(/^ ?(\d+) #\d+ \(hidden\)/m)[1]);
  for (const [name, args] of [
    ['read_page', { tabId }],
    ['tabs_select', { tabId, show: true }],
    ['tab_groups', { action: 'create', tabIds: [tabId] }],
  ]) {
    assert.match(textOf(await ask(toolCall(name, args))), /^\[tab_not_found\]/);
  }

  const { method, params } = toolCall('navigate', { url: site.route('/wanted', 'Page', 'localhost') });
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'caller', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
  };
  const reply = ask({ method, params: { ...params, _meta } });
  const popup = await person.openExtensionPage('popup.html');
  await popup.click('Never');
  assert.match(textOf(await reply), /^\[denied\]/);
  assert.deepEqual(site.requestsTo('/wanted'), []);
  await tabwright.ok('call', 'tabs_create', JSON.stringify({ url: site.url('/wanted', 'localhost') }));
}

test("MCP Center has none of the agents' grants", async (context) => {
  const { ask } = await (await openCenter(context))();
  await assertHasNoGrant(ask, context);
});

test('screenshots are uploaded to MCP Center only when that is switched on', async (context) => {
  const { site, tabwright } = context;
  const { ask } = await (await openCenter(context))();
  await tabwright.ok('sites', 'allow', '127.0.0.1', '--mcp-center');
  await ask(toolCall('tabs_create', { url: site.page('<h1>A page</h1>') }));
  const screenshot = () => ask(toolCall('computer', { action: 'screenshot' }));
  await screenshot();
  assert.deepEqual(site.requestsTo('/fs/upload'), []);

  const config = tabwright
    .read('config.toml')
    .replace('upload_screenshots = false', 'upload_screenshots = true\nupload_token = "open-sesame"');
  writeFileSync(join(tabwright.home, 'config.toml'), config);
  site.route('/fs/upload', (_, response) => response.writeHead(201).end('{"path": "/files/1.jpeg"}'));
  const reply = await screenshot();
  assert.match(textOf(reply), /Center's machine: "\/files\/1.jpeg"/);
  const { headers, bytes } = await site.received('/fs/upload');
  assert.equal(headers.authorization, 'Bearer open-sesame');
  const file = (await new Response(bytes, { headers }).formData()).get('file');
  assert.equal(Buffer.from(await file.arrayBuffer()).toString('base64'), reply.result.content[1].data);

  site.route('/fs/upload', (_, response) => response.writeHead(401).end());
  const refused = await screenshot();
  assert.deepEqual([refused.result.isError, refused.result.content[1].type], [false, 'image']);
  assert.match(textOf(refused), /could not be uploaded.*401/);
});

const sendFrom = (caller, person, request) =>
  person.inWorkerOf(caller.id, (to, message) => chrome.runtime.sendMessage(to, message), person.extensionId, {
    jsonrpc: '2.0',
    id: 5,
    ...request,
  });

test('only a listed extension can call, and not from a content script', async ({ agent, site, person, tabwright }) => {
  await agent.ok('tabs_context');
  const isRefused = async (caller) =>
    /does not accept/.test((await sendFrom(caller, person, { method: 'tools/list' })).error?.message);
  assert.ok(await isRefused(listed));
  await tabwright.ok('doors', 'open', 'extension', listed.id);
  assert.ok(await isRefused(unlisted));
  assert.ok((await sendFrom(listed, person, { method: 'tools/list' })).result.tools.length > 0);
  assert.deepEqual(await sendFrom(listed, person, { method: 'ping' }), { jsonrpc: '2.0', id: 5, result: {} });
  assert.equal((await sendFrom(listed, person, { method: 7 })).error.code, -32600);

  await tabwright.ok('sites', 'allow', '127.0.0.1', '--extension', listed.id);
  await sendFrom(listed, person, toolCall('navigate', { url: site.page('<title>Caller tab</title>') }));
  assert.match(
    textOf(await sendFrom(listed, person, toolCall('javascript_tool', { text: 'document.title' }))),
    /Caller tab/,
  );

  const tab = await person.openTab(site.page('A page'));
  const fromContentScript = async (tabId, to) => {
    const func = (to) => chrome.runtime.sendMessage(to, { jsonrpc: '2.0', id: 1, method: 'tools/list' });
    return (await chrome.scripting.executeScript({ target: { tabId }, func, args: [to] }))[0].result;
  };
  assert.match(
    (await person.inWorkerOf(listed.id, fromContentScript, tab.id, person.extensionId)).error.message,
    /^\[denied/,
  );
  assert.equal(await tab.evaluate(() => typeof globalThis.chrome?.runtime), 'undefined');

  await tabwright.ok('doors', 'close', 'extension', listed.id);
  await until(() => isRefused(listed));
});

test("a listed extension has none of the agents' grants", async (context) => {
  await context.tabwright.ok('doors', 'open', 'extension', listed.id);
  await assertHasNoGrant((request) => sendFrom(listed, context.person, request), context);
});
