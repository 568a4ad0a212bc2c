// A mock model on loopback, which makes a fixed list of tool calls in the API of Anthropic, OpenAI or Google.
import { once } from 'node:events';
import { createServer } from 'node:http';

const events = (list) => list.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
const textOf = (content) => (typeof content === 'string' ? content : content.map((part) => part.text).join('\n'));

// Each API lists a request's tools as `{ name, schema }` and its tool results as text. `answer` streams a call of one of
// those tools, or without one ends the turn.
export const ANTHROPIC = {
  path: /\/v1\/messages(\?|$)/,
  tools: ({ tools = [] }) => tools.map((tool) => ({ ...tool, schema: tool.input_schema })),
  results: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .filter((part) => part.type === 'tool_result')
      .map((part) => textOf(part.content ?? '')),
  answer(id, tool, args) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = tool
      ? [
          { type: 'tool_use', id, name: tool.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(args) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Finished.' },
        ];
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage };
    return events([
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ]);
  },
};

export const OPENAI = {
  path: /\/responses$/,
  tools: ({ tools = [], input }) =>
    [...tools, ...input.flatMap((item) => item.tools ?? [])]
      .flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? tool)
      .map((tool) => ({ ...tool, schema: tool.parameters })),
  results: ({ input }) =>
    input.filter((item) => item.type === 'function_call_output').map((item) => textOf(item.output)),
  answer(id, tool, args) {
    const item = tool
      ? {
          type: 'function_call',
          call_id: id,
          name: tool.name,
          namespace: tool.namespace,
          arguments: JSON.stringify(args),
        }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Finished.' }] };
    return events([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ]);
  },
};

export const GOOGLE = {
  path: /:streamGenerateContent/,
  tools: ({ tools = [] }) =>
    tools
      .flatMap((tool) => tool.functionDeclarations ?? [])
      .map((tool) => ({ ...tool, schema: tool.parametersJsonSchema })),
  results: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts)
      .flatMap(({ functionResponse }) => functionResponse?.response ?? [])
      .map((response) => response.output ?? response.error),
  answer(id, tool, args) {
    const part = tool ? { functionCall: { id, name: tool.name, args } } : { text: 'Finished.' };
    const candidate = { content: { role: 'model', parts: [part] }, finishReason: 'STOP' };
    return `data: ${JSON.stringify({ candidates: [candidate] })}\n\n`;
  },
};

export class Model {
  /** Tabwright's tools as the client gave them to the model, by their own names. */
  tools = new Map();
  /** What the model was told of each call. */
  results = [];
  /** The hosts that the client tried to reach through the proxy, which refuses them all. */
  otherHosts = [];
  requests = [];

  /** `calls` are `[tool, args]`. `args` may be a function of the tool's schema and the results so far. */
  static async start(t, api, calls) {
    const model = new Model();
    const server = createServer(async (request, response) => {
      const body = Buffer.concat(await request.toArray()).toString();
      if (!request.url.startsWith('/')) model.otherHosts.push(request.url);
      if (!api.path.test(request.url)) return response.writeHead(404).end();
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(model.#answer(api, calls, JSON.parse(body)));
    });
    server.on('connect', (request, socket) => {
      model.otherHosts.push(request.url);
      socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.after(() => server.close().closeAllConnections());
    return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
  }

  #answer(api, calls, request) {
    const id = `call_${this.requests.push(request)}`;
    const offered = api.tools(request);
    // A request without tools is the client's own, such as one for a title.
    if (!offered.length) return api.answer(id);
    for (const tool of offered) {
      const ownName = `${tool.namespace ?? ''}${tool.name}`.match(/tabwright_*(.+)/)?.[1];
      if (ownName) this.tools.set(ownName, tool);
    }
    this.results = api.results(request);
    const [name, args] = calls[this.results.length] ?? [];
    const tool = name && (this.tools.get(name) ?? offered.find((tool) => tool.name === name));
    return api.answer(id, tool, tool && typeof args === 'function' ? args(tool.schema, this.results) : args);
  }
}
