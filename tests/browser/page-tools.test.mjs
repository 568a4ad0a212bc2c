// The tools that a page offers through WebMCP.
import { assert, configure, HOSTS, test, UNGRANTED_HOST } from '../harness/index.mjs';
import { openPopup } from '../harness/popup.mjs';

configure({ unattended: false, flags: ['--enable-features=WebMCP'] });

const offering = (tools) => `<script>
  const post = (path, input) => fetch(path, { method: 'POST', body: JSON.stringify(input) });
  stop = new AbortController();
  for (const tool of [${tools}]) document.modelContext.registerTool({ description: 'Does it.', ...tool }, { signal: stop.signal });
</script>`;
const ADD = `{
  name: 'add_item',
  description: 'Adds an item.',
  inputSchema: { type: 'object', properties: { item: { type: 'string' } } },
  async execute(input) {
    await post('/added', input);
    document.body.append('Added ' + input.item);
    return { content: [{ type: 'text', text: 'one item' }] };
  },
}`;

test("a page's tools are mentioned, listed and called, and end with it", async ({ agent, site, newAgent }) => {
  const url = site.page(
    `<p>List</p>${offering(`${ADD}, { name: 'break', execute() { throw new Error('no shelf') } }`)}`,
  );
  assert.match(await agent.ok('navigate', { url }), /\nthe page offers 2 tools; see page_tools$/);
  assert.match(
    await agent.ok('page_tools'),
    /<page[^]*add_item: Adds an item.\n {2}input: \{.*"item".*\nbreak: Does it.\n<\/page/,
  );
  const receipt = await agent.ok('page_tools', { name: 'add_item', input: { item: 'tea' } });
  assert.match(receipt, /^returned · op_\d+\n<page.*\none item\n[^]*Added tea[^]*POST \/added 200/);
  assert.equal((await site.received('/added')).body, '{"item":"tea"}');
  assert.match(await agent.fails('script_error', 'page_tools', { name: 'break' }), /<page.*\nError: no shelf/);
  await agent.fails('not_found', 'page_tools', { name: 'other' });

  assert.doesNotMatch(await agent.open('<p>None', HOSTS[1]), /offers/);
  assert.equal(await agent.ok('page_tools'), 'the page offers 0 tools');
  await agent.ok('navigate', { url: 'back' });
  assert.match(await agent.ok('page_tools'), /offers 2 tools/);
  await agent.ok('javascript_tool', { text: 'stop.abort()' });
  assert.equal(await agent.ok('page_tools'), 'the page offers 0 tools');
  const core = await newAgent({ args: ['--tools', 'core'] });
  assert.doesNotMatch(await core.ok('navigate', { url }), /page_tools/);
});

test('a call that lacks a required property does not reach the page', async ({ agent, site }) => {
  const inputSchema = { type: 'object', required: ['item'], properties: { to: { required: ['city'] } } };
  await agent.open(offering(`{ ...${ADD}, inputSchema: ${JSON.stringify(inputSchema)} }`));
  const refusal = (input) => agent.fails('bad_arguments', 'page_tools', { name: 'add_item', input });
  assert.match(await refusal(undefined), /was not called[^]*<page.*\nitem\n/);
  assert.match(await refusal({ to: {} }), /\nitem, to\.city\n/);
  await agent.ok('page_tools', { name: 'add_item', input: { item: '' } });
  assert.deepEqual(
    site.requestsTo('/added').map(({ body }) => body),
    ['{"item":""}'],
  );
});

test('a consequential tool waits for the person', async ({ agent, site, person }) => {
  const popup = await openPopup(person);
  const execute = `execute: (input) => post('/called', input).then(() => 'done')`;
  await agent.open(
    offering(
      `{ name: 'go', annotations: { consequentialHint: true }, ${execute} }, { name: 'deleteAccount', ${execute} }`,
    ),
  );
  for (const [name, question] of [
    ['go', /marks as consequential[^]*"go" with \{"seat":4\}/],
    ['deleteAccount', /delete an account/],
  ]) {
    const refused = agent.fails('denied', 'page_tools', { name, input: { seat: 4 } });
    assert.match(await popup.request('tester'), question);
    await popup.answer('tester', 'Decline');
    await refused;
  }
  assert.deepEqual(site.requestsTo('/called'), []);
  const allowed = agent.ok('page_tools', { name: 'go', input: { seat: 5 } });
  await popup.answer('tester', 'Allow once');
  await allowed;
  assert.deepEqual(
    site.requestsTo('/called').map(({ body }) => body),
    ['{"seat":5}'],
  );
});

test("a form's tool fills it in, and submits it only if the page says so", async ({ agent, site }) => {
  site.route('/found', 'Results');
  const form = (name, more) =>
    `<form action="/found" toolname="${name}" tooldescription="Searches." ${more}><input name="q" aria-label="${name}"><button>Search</button></form>`;
  await agent.open(form('draft', '') + form('search', 'toolautosubmit'));
  assert.match(await agent.ok('page_tools', { name: 'draft', input: { q: 'tea' } }), /not been submitted[^]*= "tea"/);
  assert.deepEqual(site.requestsTo('/found'), []);
  assert.match(await agent.ok('page_tools', { name: 'search', input: { q: 'milk' } }), /Results/);
  assert.equal((await site.received('/found')).query.q, 'milk');
});

test("a frame's tools need its site's grant, and a read-only site's are not called", async ({
  agent,
  site,
  tabwright,
}) => {
  const frame = (name, host) =>
    `<iframe allow="tools" src="${site.page(offering(`{ name: '${name}', execute: () => '${name} ran' }`), host)}"></iframe>`;
  await tabwright.ok('sites', 'allow', HOSTS[2], '--read-only');
  await agent.open(frame('open', HOSTS[1]) + frame('viewed', HOSTS[2]) + frame('closed', UNGRANTED_HOST));
  const list = await agent.ok('page_tools');
  assert.match(list, /offers 2 tools/);
  assert.doesNotMatch(list, /closed/);
  assert.match(await agent.ok('page_tools', { name: 'open' }), /open ran/);
  await agent.fails('denied', 'page_tools', { name: 'viewed' });
  await agent.fails('not_found', 'page_tools', { name: 'closed' });
});
