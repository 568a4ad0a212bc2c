// Every request gets an answer, also one that cannot be read.
import { on, once } from 'node:events';
import { createInterface } from 'node:readline';
import { WebSocketServer } from 'ws';
import { assert, test, within } from '../harness/index.mjs';
import { startProcess } from '../harness/processes.mjs';

const HELLO = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
const nested = (levels) => JSON.parse('['.repeat(levels) + ']'.repeat(levels));
// The official SDK writes the id last, as this does.
const request = (id, method, params) => JSON.stringify({ method, params, jsonrpc: '2.0', id });
const call = (id, query) => request(id, 'tools/call', { name: 'tabs_context', arguments: { query } });

/** `ask` sends a message and gives the next one that arrives. */
async function checkAnswers(ask) {
  await ask(request(1, 'initialize', HELLO));
  for (const [id, message, expected] of [
    [2, call(2, 'tea \ud83c'), /middle of a character/],
    ['3', call('3', nested(200)), /deep nesting/],
    [4, call(4, { id: 99, text: 'x'.repeat(20 << 20) }), /\[too_large\]/],
    [5, '{"jsonrpc":"2.0","id":5,"method":"ping",', /unreadable/],
    [6, request(6, 'tools/call', 5), /./],
    [7, request(7, 'tools/call', { name: 'find', arguments: 'x' }), /./],
    [undefined, '{oops', /unreadable/],
  ]) {
    const answer = await ask(message);
    assert.equal(answer.id ?? undefined, id);
    assert.match(answer.error.message, expected);
  }
  assert.equal((await ask(call(8, 'tea'))).result.isError, false);
}

test('on standard input', async ({ tabwright, t }) => {
  const server = startProcess(tabwright.binary, [], { env: tabwright.env, stdio: ['pipe', 'pipe', 'inherit'] });
  t.after(server.end);
  const lines = on(createInterface(server.stdout), 'line');
  await checkAnswers(async (message) => {
    server.stdin.write(`${message}\n`);
    return JSON.parse((await within(lines.next(), `an answer to ${message.slice(0, 80)}`)).value[0]);
  });
});

test('from MCP Center', async ({ site, tabwright, t }) => {
  const center = new WebSocketServer({ server: site.servers[0], path: '/ws/tabwright' });
  const dialled = once(center, 'connection');
  t.after(() => tabwright.ok('doors', 'close', 'mcp-center'));
  await tabwright.ok('doors', 'open', 'mcp-center', site.url('/ws/tabwright').replace('http', 'ws'));
  const [socket] = await within(dialled, 'the hub to dial');
  t.after(() => socket.terminate());
  await checkAnswers(async (message) => {
    socket.send(message);
    return JSON.parse((await within(once(socket, 'message'), `an answer to ${message.slice(0, 80)}`))[0]);
  });
});

test("deep nesting fails one call, and leaves the agent's connection open", async ({ agent }) => {
  await agent.open('<title>Mine</title>');
  for (const levels of [101, 122, 123, 124]) {
    const { text } = await agent.call('find', { query: nested(levels) }).catch(({ message }) => ({ text: message }));
    assert.match(text, /\[bad_arguments\].*nest/);
  }
  assert.match(await agent.ok('javascript_tool', { text: 'document.title' }), /Mine/);
});

test('over HTTP, where ending a session succeeds at once', async ({ tabwright, t }) => {
  const [, url, authorization] = (await tabwright.ok('doors', 'open', 'http')).match(/(http\S+)\n.*(Bearer \w+)/);
  t.after(() => tabwright.ok('doors', 'close', 'http'));
  const headers = { authorization, 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const welcome = await fetch(url, { method: 'POST', headers, body: request(1, 'initialize', HELLO) });
  await welcome.body.cancel();
  headers['mcp-session-id'] = welcome.headers.get('mcp-session-id');
  assert.equal((await fetch(url, { method: 'POST', headers, body: call(2, '\ud83c') })).status, 400);
  assert.equal((await fetch(url, { method: 'DELETE', headers })).status, 204);
});
