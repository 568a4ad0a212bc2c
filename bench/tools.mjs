// Each tool's main modes through each interface, on a page and on one that is ten times larger.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Agent } from '../tests/harness/agent.mjs';
import { assert, temporaryFolder } from '../tests/harness/index.mjs';
import { typical } from './measure.mjs';
import { helpDesk } from './tools-page.mjs';

const ROWS = { small: 200, large: 2000 };
const ROUNDS = 3;
const COUNTED = /\d+ events/;

const computer = (action, more) => ['computer', { action, ...more }];

/** Each mode gives the tool, its arguments, what its reply must show, and optionally a call that prepares it. */
const modes = ({ url, file, last }) => ({
  navigate: (round) => ['navigate', { url: `${url}?${round}` }, /Tickets/],
  read_page: () => ['read_page', {}, /Tickets/],
  'read_page, interactive': () => ['read_page', { filter: 'interactive' }, /Add note/],
  'read_page, a part': () => ['read_page', { ref_id: 'form' }, /Subject/],
  find: () => ['find', { query: `edit button ${last}` }, new RegExp(`Edit ${last}`)],
  get_page_text: () => ['get_page_text', {}, /Printer 0/],
  'get_page_text, metadata': () => ['get_page_text', { format: 'metadata' }, /Help desk/],
  'click, by CSS': () => [...computer('left_click', { ref: '#add' }), COUNTED],
  'click, by text': () => [...computer('left_click', { ref: `Edit ${last}` }), COUNTED],
  hover: () => [...computer('hover', { ref: '#add' }), COUNTED, computer('hover', { ref: '#tray' })],
  drag: () => [...computer('left_click_drag', { start_ref: '#card', ref: '#tray' }), COUNTED],
  type: (round) => [...computer('type', { ref: '#subject', text: `jam ${round}` }), /jam/],
  key: () => [...computer('key', { text: 'Backspace' }), /Subject/],
  scroll: () => [...computer('scroll'), /scrolled/],
  screenshot: () => [...computer('screenshot'), /\d+×\d+/],
  'screenshot, marks': () => [...computer('screenshot', { marks: true }), /\d+×\d+/],
  'form_input, text': (round) => ['form_input', { ref: '#subject', value: `Toner ${round}` }, /Toner/],
  'form_input, select': (round) => ['form_input', { ref: '#queue', value: round % 2 ? 'Support' : 'Sales' }, /Queue/],
  'form_input, submit': (round) => [
    'form_input',
    {
      fields: [
        { ref: '#urgent', value: round % 2 > 0 },
        { ref: 'Subject', value: 'Ink' },
      ],
      submit: true,
    },
    COUNTED,
  ],
  dialog: () => ['dialog', { action: 'accept' }, COUNTED, computer('left_click', { ref: '#purge' })],
  upload_file: () => [
    'upload_file',
    { ref: '#file', paths: [file] },
    COUNTED,
    ['javascript_tool', { text: 'file.value = ""' }],
  ],
  downloads: () => ['downloads', { action: 'wait' }, /report/, computer('left_click', { ref: 'Report' })],
  wait_for: () => ['wait_for', { text: `Printer ${last}` }, /Printer/],
  javascript_tool: () => ['javascript_tool', { text: 'document.title' }, /Help desk/],
  extract: () => [
    'extract',
    { output_file: 'tickets.csv' },
    new RegExp(`${(last + 1).toLocaleString('en')}|${last + 1}`),
  ],
  read_console_messages: () => ['read_console_messages', {}, /loaded ticket/],
  read_network_requests: () => ['read_network_requests', {}, /ticket\.json/],
  inspect: () => ['inspect', { ref: '#add' }, /teal/],
  performance: () => ['performance', {}, /long tasks/],
  page_tools: () => ['page_tools', { name: 'count_events' }, COUNTED],
  route: (round) => ['route', { urlPattern: `/api/${round}`, status: 500 }, /api/],
  viewport: (round) => ['viewport', { width: 900 + round * 20 }, /viewport 9/],
  site_data: () => ['site_data', { kind: 'local' }, /draft-0/],
  site_memory: () => ['site_memory', { obstacle: 'Slow table', solution: 'Use find' }, /note/],
  workflow: () => ['workflow', { steps: [{ do: { tool: 'computer', action: 'left_click', ref: '#add' } }] }, COUNTED],
  tabs_context: () => ['tabs_context', {}, /Help desk/],
  tabs_close: () => ['tabs_close', { name: 'spare' }, /closed/, ['tabs_create', { name: 'spare' }]],
});

/** For each interface, a function that makes one call and gives its reply. */
async function interfaces({ agent, newAgent, tabwright, t }) {
  const [, address, authorization] = (await tabwright.ok('doors', 'open', 'http')).match(/(http\S+)\n.*(Bearer \w+)/);
  const transport = new StreamableHTTPClientTransport(new URL(address), {
    requestInit: { headers: { authorization } },
  });
  const overHttp = await Agent.connect(transport);
  t.after(() => overHttp.close());
  const scripter = await newAgent({ name: 'scripter' });
  return {
    stdio: (tool, args) => agent.ok(tool, args),
    HTTP: (tool, args) => overHttp.ok(tool, args),
    call: (tool, args) => tabwright.ok('call', tool, JSON.stringify(args)),
    // A script cannot run a workflow, and has no need to.
    script: (tool, args) =>
      tool === 'workflow'
        ? scripter.ok(tool, args)
        : scripter.ok('run_script', { code: `(await ${tool}(inputs)).text`, inputs: args }),
  };
}

export async function benchmarkTools(context) {
  const { site, tabwright } = context;
  const folder = temporaryFolder();
  const file = join(folder, 'photo.txt');
  writeFileSync(file, 'A printer');
  await tabwright.ok('uploads', 'allow', folder);
  site.route('/ticket.json', { state: 'open' });
  site.route('/report.csv', Buffer.from('state\nopen\n'));

  const figures = {};
  for (const [name, call] of Object.entries(await interfaces(context))) {
    for (const [size, rows] of Object.entries(ROWS)) {
      await call('tabs_create', { owner: size });
      for (const [mode, caseOf] of Object.entries(modes({ url: site.page(helpDesk(rows)), file, last: rows - 1 }))) {
        const { ms, result } = await typical(
          ROUNDS,
          (round) => call(...caseOf(round).slice(0, 2)),
          (round) => caseOf(round)[3] && call(...caseOf(round)[3]),
        );
        assert.match(result, caseOf(ROUNDS)[2], `${mode} through ${name} said: ${result}`);
        (figures[mode] ??= {})[`${name}, ${size}`] = ms;
      }
      await call('tabs_close', { owner: size });
    }
  }
  return figures;
}
