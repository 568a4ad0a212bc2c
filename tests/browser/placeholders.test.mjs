// Arguments that a client adds, or that a model fills in although it does not use them.
import { assert, test } from '../harness/index.mjs';
import { padded } from '../harness/padding.mjs';

/** Calls tools as a model does that must fill in every argument. */
async function strictModel(agent) {
  const { tools } = await agent.client.listTools();
  const pad = (name, args) => padded(tools.find((tool) => tool.name === name).inputSchema, args);
  return { tools, pad, ok: (name, args) => agent.ok(name, pad(name, args)) };
}

const report = (what) => `fetch('/report', { method: 'POST', body: ${what} })`;

test('a model that fills in every argument can do a task', async ({ agent, site }) => {
  const model = await strictModel(agent);
  const url = site.page(`<form method="post" action="/saved"><input name="a" aria-label="First" value="old">
    <input name="b" aria-label="Second"><button>Send</button></form>`);
  await model.ok('navigate', { url, waitUntil: 'load' });
  await model.ok('form_input', { fields: [{ ref: 'Second', value: 'new', pick: '' }] });
  await model.ok('form_input', { ref: 'First', value: '', fields: [{ ref: '', value: '', pick: '' }] });
  const zeros = { coordinate: [0, 0], start_coordinate: [0, 0], region: [0, 0, 0, 0], scroll_amount: 3, repeat: 1 };
  await model.ok('computer', { action: 'left_click', ref: 'Send', ...zeros });
  assert.equal((await site.received('/saved')).body, 'a=&b=new');
  await model.ok('tabs_close', {});
  await agent.fails('tab_closed', 'read_page');
});

test('no tool refuses placeholders for all that it does not require', async ({ agent }) => {
  const { tools, pad } = await strictModel(agent);
  const meant = {
    computer: { action: 'screenshot' },
    find: { query: 'Hi' },
    javascript_tool: { text: '1' },
    site_data: { kind: 'local' },
    workflow: { action: 'list' },
  };
  await agent.open('<ul><li>Hi</li><li>Ho</li><li>Ha</li></ul>');
  for (const { name, inputSchema } of tools.filter(({ name }) => !['done', 'tabs_close'].includes(name))) {
    if (inputSchema.required && !meant[name]) continue;
    const [plain, full] = [await agent.call(name, meant[name]), await agent.call(name, pad(name, meant[name]))];
    assert.equal(full.code, plain.code, `${name}: ${full.text}`);
  }
});

test('an empty value that is meant still counts', async ({ agent, site }) => {
  await agent.open(`<body onclick="${report('event.target.id || event.clientX')}" style="margin: 0; height: 400px">
    <p style="margin: 0; padding: 40px"><button id="one">Pick</button><button id="two">Pick</button>`);
  await agent.fails('ambiguous', 'computer', { action: 'left_click', ref: 'Pick', text: '' });
  await agent.fails('ambiguous', 'computer', { action: 'left_click', ref: 'Pick', nth: 0, text: '' });
  await agent.click('Pick', { nth: 0 });
  await agent.ok('computer', { action: 'left_click', ref: '', nth: 0, coordinate: [0, 0] });
  await site.received('/report', 2);
  assert.deepEqual(
    site.requestsTo('/report').map(({ body }) => body),
    ['one', '0'],
  );

  await agent.ok('site_data', { kind: 'local', action: 'set', key: 'draft', value: '', output_file: '' });
  assert.match(await agent.ok('javascript_tool', { text: 'localStorage.draft === ""' }), /true/);
  await agent.ok('computer', { action: 'wait', duration: 0 });
});

test('an empty dialog answer does not accept a confirmation', async ({ agent, site }) => {
  await agent.open(`<button onclick="${report("confirm('Go on?')")}">Ask</button>`);
  await agent.call('computer', { action: 'left_click', ref: 'Ask', dialog: '' });
  await agent.ok('dialog', { action: 'dismiss', text: '' });
  assert.equal((await site.received('/report')).body, 'false');
});

test('an empty choice of what to destroy destroys nothing', async ({ agent }) => {
  await agent.open('<script>localStorage.kept = "yes"</script>');
  for (const args of [{ group: '' }, { name: '', owner: '', force: true }, { tabId: 0 }]) {
    assert.match(await agent.fails('bad_arguments', 'tabs_close', args), /is empty, so nothing was done/);
  }
  await agent.fails('bad_arguments', 'site_data', { kind: 'local', action: 'clear', key: '' });
  await agent.fails('not_found', 'tab_groups', { action: 'ungroup', tabIds: [], groupId: 0 });
  // In a script, an empty value comes from data.
  await agent.fails('bad_arguments', 'run_script', { code: 'await computer({ action: "key", text: "a", repeat: 0 })' });
  assert.match(await agent.ok('site_data', { kind: 'local', key: '', value: '' }), /kept/);
});

test("Gemini CLI's own argument is ignored, and a misspelt one is not", async ({ agent }) => {
  await agent.ok('tabs_context', { wait_for_previous: true });
  assert.match(await agent.fails('bad_arguments', 'tabs_context', { qeury: '', cursor: 0 }), /no argument "qeury"/);
});

test('a route keeps an empty body that is meant, and an empty pattern clears none', async ({ agent, site }) => {
  const model = await strictModel(agent);
  for (const path of ['/empty', '/late', '/mocked']) site.route(path, 'real');
  await agent.open('Shop');
  await agent.ok('route', { urlPattern: '/empty', body: '' });
  await model.ok('route', { urlPattern: '/late', delayMs: 1 });
  await model.ok('route', { urlPattern: '/mocked', status: 503 });
  await agent.fails('bad_arguments', 'route', { clear: true, urlPattern: '' });
  const text = `const read = async (answer) => answer.status + ':' + (await answer.text()).endsWith('real');
    (await Promise.all(['/empty', '/late', '/mocked'].map((path) => fetch(path).then(read)))).join()`;
  assert.match(await agent.ok('javascript_tool', { text }), /200:false,200:true,503:false/);
  assert.equal(site.requestsTo('/empty').length, 0);
  assert.match(await model.ok('route', { clear: true }), /cleared 3 routes/);
});
