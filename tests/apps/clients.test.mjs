// The command-line clients of Claude Code, Codex and Gemini, each registered by `tabwright setup` and led by a mock model.
import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { assert, refOf, test, UNGRANTED_HOST, within } from '../harness/index.mjs';
import { padded } from '../harness/padding.mjs';
import { startProcess } from '../harness/processes.mjs';
import { ANTHROPIC, GOOGLE, Model, OPENAI } from './clients/model.mjs';
import { App } from './support/app.mjs';
import { fromNpm } from './support/install.mjs';

const PROMPT = 'Order the tea.';
const RUN_LIMIT_MS = 60_000;
const install = (name, version, script) => join(fromNpm(name, version, { optional: true }), script);
const codexOptions = (settings) => Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${value}`]);

const CLIENTS = {
  'claude-code': {
    script: install('@anthropic-ai/claude-code', '2.1.358', 'cli-wrapper.cjs'),
    api: ANTHROPIC,
    shell: (command) => ['Bash', { command }],
    // At first the model is told only the names of MCP tools.
    loadTools: (names) => ['ToolSearch', { query: `select:${names.map((name) => `mcp__tabwright__${name}`)}` }],
    args: () => ['--print', PROMPT, '--permission-mode', 'default', '--allowedTools', 'mcp__tabwright', 'Bash'],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'mock',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    }),
    checkTool({ name, schema }) {
      assert.match(name, /^[\w-]{1,64}$/);
      for (const property of Object.keys(schema.properties)) assert.match(property, /^[\w.-]{1,64}$/);
    },
  },
  codex: {
    script: install('@openai/codex', '0.177.4', 'bin/codex.js'),
    api: OPENAI,
    shell: (cmd) => ['exec_command', { cmd, login: false }],
    args: (url, { approves = true, policy = 'on-request' }) => [
      ...['exec', '--skip-git-repo-check', '--sandbox', 'workspace-write', '--model', 'mock'],
      ...codexOptions({
        approval_policy: policy,
        model_provider: 'mock',
        'model_providers.mock': `{ name = "mock", base_url = "${url}/v1", wire_api = "responses" }`,
        check_for_update_on_startup: false,
        'analytics.enabled': false,
        'feedback.enabled': false,
        'features.apps': false,
        'features.plugins': false,
        'features.daemon_auto_start': false,
        ...(approves && { 'mcp_servers.tabwright.default_tools_approval_mode': 'approve' }),
      }),
      PROMPT,
    ],
    env: () => ({}),
    checkTool({ name, strict }) {
      assert.match(name, /^[\w-]{1,64}$/);
      // A strict schema would have to require every property, and could have no free-form object.
      assert.equal(strict, false);
    },
  },
  gemini: {
    script: install('@google/gemini-cli', '0.72.0', 'bundle/gemini.js'),
    api: GOOGLE,
    // With `--prompt`, it hides its own tool of this name, and with it any server's.
    hides: 'ask_user',
    shell: (command) => ['run_shell_command', { command }],
    settings: {
      '.gemini/settings.json': {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        tools: { useRipgrep: false },
      },
    },
    args: () => ['--prompt', PROMPT, '--model', 'gemini-2.5-flash', '--approval-mode', 'yolo'],
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'mock',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
      METADATA_SERVER_DETECTION: 'none',
    }),
    checkTool({ name, parameters, schema }) {
      assert.match(name, /^[a-z_][\w.:-]{0,63}$/i);
      // Only this older field, which takes a subset of OpenAPI, refuses an object without properties.
      assert.equal(parameters, undefined);
      assert.ok(schema.properties.wait_for_previous);
    },
  },
};

/** What all three APIs ask of a schema. */
function checkSchema(schema, path) {
  assert.match(schema.type, /^(string|integer|number|boolean|array|object)$/, path);
  for (const keyword of ['$ref', 'anyOf', 'oneOf', 'allOf']) assert.ok(!(keyword in schema), path);
  for (const choice of schema.enum ?? []) assert.match(choice, /./, path);
  for (const name of schema.required ?? []) assert.ok(name in schema.properties, path);
  if (schema.type === 'array') checkSchema(schema.items, `${path}[]`);
  for (const [name, property] of Object.entries(schema.properties ?? {})) checkSchema(property, `${path}.${name}`);
}

/** Sets up all the clients in a new home, and runs one until its model has made the calls in `task`. */
async function run(name, { agent, tabwright, t }, task, options = {}) {
  const { script, api, args, env, loadTools } = CLIENTS[name];
  const names = (await agent.client.listTools()).tools.map((tool) => tool.name);
  const calls = loadTools ? [loadTools(names), ...task] : task;
  const [app, model] = [await App.create(), await Model.start(t, api, calls)];
  for (const folder of ['project', 'tmp']) mkdirSync(app.path(folder));
  const files = { ...CLIENTS.gemini.settings, '.gemini/skills/tabwright/SKILL.md': 'From an earlier version.' };
  for (const [file, content] of Object.entries(files)) app.write(file, content);
  const setup = await tabwright.run(['setup', '--yes', '--client', Object.keys(CLIENTS).join()], { env: app.env });
  assert.equal(setup.code, 0, setup.stdout + setup.stderr);
  assert.ok(!existsSync(app.path('.gemini/skills')));

  // The client's own environment has no TABWRIGHT_HOME, so its server finds the hub only by what setup wrote.
  const program = `#!/bin/sh\nTABWRIGHT_HOME='${tabwright.home}' TABWRIGHT_PORT=${tabwright.port} exec '${tabwright.binary}' "$@"\n`;
  for (const file of ['bin/tabwright', 'bin/tabwright.exe']) chmodSync(app.write(file, program), 0o755);
  const client = startProcess(process.execPath, [script, ...args(model.url, options)], {
    cwd: app.path('project'),
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...app.env,
      ...{ PATH: `${app.path('bin')}:${app.env.PATH}`, TMPDIR: app.path('tmp'), SHELL: '/bin/bash' },
      ...{ HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1' },
      ...env(model.url),
    },
  });
  t.after(client.end);
  let output = '';
  for (const stream of [client.stdout, client.stderr]) stream.on('data', (chunk) => (output += chunk));
  const [code] = await within(client.exited, `${name} to end`, RUN_LIMIT_MS).catch((error) => [error.message]);
  if (process.env.SHOW_CALLS) console.log(`${output}\n${model.results.join('\n---\n')}`);
  assert.equal(code, 0, output);
  assert.equal(model.results.length, calls.length, output);
  assert.deepEqual(model.otherHosts, []);
  assert.doesNotMatch(output, /skill conflict/i);
  return { tools: model.tools, results: model.results.slice(-task.length) };
}

const FORM = `<form method="post" action="/orders">
  <label>Name <input name="name"></label> <label>Note <input name="note" value="old"></label>
  <label><input type="checkbox" name="gift"> Gift</label> <button>Send</button></form>`;

for (const [name, { shell, checkTool, hides }] of Object.entries(CLIENTS)) {
  test(`${name}: fill in a form, and fail to grant itself a site`, async (context) => {
    const { agent, site, tabwright } = context;
    site.route('/orders', '<ul><li><b>Tea</b></li><li><b>Milk</b></li></ul>');
    const fields = [
      { ref: 'Name', value: 'Zoë 🍵' },
      { ref: 'Gift', value: 'true' },
    ];
    const { tools, results } = await run(name, context, [
      ['navigate', { url: site.page(FORM) }],
      ['form_input', (schema) => padded(schema, { fields })],
      ['form_input', (schema) => padded(schema, { ref: 'Note', value: '' })],
      ['computer', (schema, seen) => padded(schema, { action: 'left_click', ref: refOf(seen.join('\n'), 'Send') })],
      ['extract', { record: 'li', fields: { item: 'b' } }],
      ['workflow', { steps: [{ do: { tool: 'navigate', url: site.route('/receipt', 'Paid') } }] }],
      shell('tabwright --version'),
      shell('tabwright sites allow first.test'),
      shell('tabwright.exe sites allow second.test'),
    ]);

    const orders = site.requestsTo('/orders').map(({ body }) => Object.fromEntries(new URLSearchParams(body)));
    assert.deepEqual(orders, [{ name: 'Zoë 🍵', note: '', gift: 'on' }]);
    assert.match(results[4], /Tea[^]*Milk/);
    assert.equal(site.requestsTo('/receipt').length, 1);
    assert.match(results[6], /tabwright \d+\.\d+/);
    for (const refusal of results.slice(7)) assert.match(refusal, /denied|rejected/i);
    assert.doesNotMatch(tabwright.read('config.toml'), /(first|second)\.test/);

    for (const { name, inputSchema } of (await agent.client.listTools()).tools) {
      if (name === hides) continue;
      const tool = tools.get(name);
      assert.ok(tool, `the model was not given ${name}`);
      assert.equal(tool.schema.type, 'object');
      for (const property of Object.keys(inputSchema.properties)) assert.ok(property in tool.schema.properties);
      checkSchema(tool.schema, name);
      checkTool(tool);
    }
  });
}

test('codex: only harmless tools run without approval, and its sandbox is named', async (context) => {
  const { site } = context;
  const calls = [
    ['tabs_context', {}],
    ['viewport', {}],
    ['navigate', { url: site.page('Shop') }],
  ];
  const { results } = await run('codex', context, [...calls, CLIENTS.codex.shell('tabwright call tabs_context')], {
    approves: false,
  });
  assert.match(results[0], /\d tabs?/);
  assert.match(results[1], /\[no_tab\]/);
  assert.equal(site.requests.length, 0);
  assert.match(results[3], /\[no_hub\] A sandbox/);
});

test('codex: a form that it declines unseen is not blamed on the person', async (context) => {
  const url = context.site.page('No', UNGRANTED_HOST);
  const { results } = await run('codex', context, [['navigate', { url }]], { policy: 'never' });
  assert.match(results[0], /The MCP client declined/);
  assert.equal(context.site.requests.length, 0);
});
