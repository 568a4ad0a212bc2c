import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

/** The first ref that follows `label` on its line. A label in quotes wins over one inside a longer name. */
export function refOf(text, label) {
  for (const wanted of [`"${label}"`, label]) {
    for (const line of text.split('\n').filter((line) => line.includes(wanted))) {
      const ref = line.slice(line.indexOf(wanted)).match(/\bref_\d+/);
      if (ref) return ref[0];
    }
  }
  assert.fail(`no ref for ${label} in:\n${text}`);
}

/** An MCP client: the official SDK, over any of its transports. */
export class Agent {
  /** `prepare` gets the SDK's client before it connects, to add request handlers. */
  static async connect(transport, { name = 'tester', capabilities = {}, prepare, site } = {}) {
    const client = new Client({ name, version: '1' }, { capabilities });
    prepare?.(client);
    await client.connect(transport);
    return Object.assign(new Agent(), { client, site, pid: transport.pid });
  }

  static overStdio(tabwright, { args = [], ...options } = {}) {
    return Agent.connect(new StdioClientTransport({ command: tabwright.binary, args, env: tabwright.env }), options);
  }

  /** `{ text, images, failed, code }`. `options` are the SDK's: `signal`, `onprogress`, `timeout`. */
  async call(name, args = {}, options = undefined) {
    const began = performance.now();
    const { content, isError } = await this.client.callTool({ name, arguments: args }, undefined, options);
    const text = content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
    const images = content
      .filter((part) => part.type === 'image')
      .map(({ mimeType, data }) => ({ mimeType, bytes: Buffer.from(data, 'base64') }));
    if (process.env.SHOW_CALLS)
      console.log(`> ${name} ${JSON.stringify(args)} (${Math.round(performance.now() - began)} ms)\n${text}\n`);
    return { text, images, failed: Boolean(isError), code: isError ? text.match(/^\[(\w+)\]/)?.[1] : undefined };
  }

  /** The text of a call that must succeed. */
  async ok(name, args, options) {
    const { text, failed } = await this.call(name, args, options);
    assert.ok(!failed, `${name} failed: ${text}`);
    return text;
  }

  /** The text of a call that must fail with `code`. */
  async fails(code, name, args, options) {
    const reply = await this.call(name, args, options);
    assert.equal(reply.code, code, `${name} should fail with ${code}, but said: ${reply.text}`);
    return reply.text;
  }

  /** Serves `html` on the test's site and navigates to it. Returns the outline. */
  open(html, host) {
    return this.ok('navigate', { url: this.site.page(html, host) });
  }

  click(ref, more) {
    return this.ok('computer', { action: 'left_click', ref, ...more });
  }

  close() {
    return this.client.close();
  }
}
