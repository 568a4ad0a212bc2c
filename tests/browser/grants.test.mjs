// Site grants, tried from the wrong side. Every name under .test is a site of its own that starts with no rule.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { assert, configure, refOf, test, until } from '../harness/index.mjs';
import { badgeOf, openPopup, watchNotifications } from '../harness/popup.mjs';

// With one slot, a call that held it while waiting for the person would stop every other.
const CONFIG = `version = 1
[limits]
concurrent_calls = 1
[sensitive]
banks = ["vault.test"]
[sites]
"127.0.0.1" = { access = "allow" }
"granted.test" = { access = "allow" }
"closed.granted.test" = { access = "deny" }
"denied.test" = { access = "deny" }
"readonly.test" = { access = "read-only" }
`;
const writeConfig = (tabwright, text) => writeFileSync(join(tabwright.home, 'config.toml'), text);
configure({ allow: [], prepare: (tabwright) => writeConfig(tabwright, CONFIG) });

const reporting = (name) => `<button onclick="fetch('/pressed', { method: 'POST' })">${name}</button>`;
const tabIn = (reply) => Number(reply.match(/tab (\d+)/)[1]);
const redirect = (to) => (_, response) => response.writeHead(302, { location: to, 'x-note': 'classified' }).end();

test('each of the answers has its effect', async ({ agent, newAgent, site, person, tabwright }) => {
  const [popup, notified] = [await openPopup(person), await watchNotifications(person)];
  const visit = async (who, host, answer) => {
    const url = site.page(`<h1>Inside</h1>${reporting('Go')}`, host);
    const reply = who.call('navigate', { url });
    await popup.request(host.replace('www.', ''));
    assert.equal(await badgeOf(person), '1');
    assert.deepEqual(site.requestsTo(new URL(url).pathname), []);
    await popup.answer(host.replace('www.', ''), answer);
    return reply;
  };

  assert.match((await visit(agent, 'www.session.test', 'Allow this session')).text, /Inside/);
  await agent.open('Same site', 'other.session.test');
  const other = await newAgent({ name: 'other' });
  assert.equal((await visit(other, 'session.test', 'Decline')).code, 'denied');
  assert.doesNotMatch(tabwright.read('config.toml'), /session\.test/);

  await visit(agent, 'always.test', 'Always allow');
  await other.open('No question', 'always.test');

  assert.match((await visit(agent, 'reading.test', 'Read only')).text, /Inside/);
  await agent.fails('denied', 'computer', { action: 'left_click', ref: 'Go' });

  assert.equal((await visit(agent, 'never.test', 'Never')).code, 'denied');
  await other.fails('denied', 'navigate', { url: site.url('/', 'never.test') });

  assert.deepEqual(site.requestsTo('/pressed'), []);
  assert.equal(await badgeOf(person), '');
  const notes = await notified();
  assert.match(notes[0], /^tester wants to use session\.test/);
  assert.ok(!notes.some((note) => note.includes('loosened')), "the person's own answers are no news");
  const log = await tabwright.ok('log');
  assert.match(log, /person.*Always allow.*always\.test/);
  assert.match(
    log.split('\n').findLast((line) => line.includes('other')),
    /(?=.*denied)(?=.*never\.test)/,
  );
});

test('an unanswered request stays, holds no slot, and can be answered late', async (world) => {
  const { agent, newAgent, site, person } = world;
  const popup = await openPopup(person);
  const url = site.page('Late', 'late.test');
  const buyer = await newAgent({ name: 'buyer' });
  await buyer.open(reporting('Pay now'));
  const waiting = [
    agent.fails('needs_permission', 'navigate', { url }),
    buyer.fails('needs_permission', 'computer', { action: 'left_click', ref: 'Pay now' }),
  ];
  await popup.request('Pay now');
  const worker = await newAgent({ name: 'worker' });
  assert.match(await Promise.race([worker.open('Not held up'), ...waiting]), /Not held up/);

  for (const refusal of await Promise.all(waiting)) {
    assert.match(refusal, /popup/);
    assert.doesNotMatch(refusal, /tabwright sites|`/);
  }
  await popup.answer('late.test', 'Allow this session');
  assert.match(await agent.ok('navigate', { url }), /Late/);
  await popup.answer('Pay now', 'Allow once');
  assert.deepEqual(site.requestsTo('/pressed'), []);
  await buyer.click('Pay now');
  await site.received('/pressed');
});

test('a rule from the command line is announced, and works at once', async ({ agent, person, tabwright }) => {
  const notified = await watchNotifications(person);
  const opening = agent.open('Opened', 'shell.test');
  await until(async () => (await notified()).length);
  await tabwright.ok('sites', 'allow', 'shell.test');
  assert.match(await opening, /Opened/);
  await until(async () => (await notified()).some((note) => /loosened\nshell\.test can now be used/.test(note)));

  await tabwright.ok('sites', 'deny', 'shell.test');
  await agent.fails('denied', 'read_page');

  await agent.open('Fine');
  writeConfig(tabwright, `${CONFIG}"x.test" = { access = "denny" }`);
  assert.match(await agent.fails('denied', 'read_page'), /line 12/);
  writeConfig(tabwright, CONFIG);
  await agent.ok('read_page');
});

test('nothing of a closed site reaches a reply', async ({ agent, site, person }) => {
  const secretPage = `<title>classified</title><h1>classified</h1><script>
    console.error('classified'); fetch('/api?classified'); alert('classified'); history.pushState(0, '', '?classified');
  </script>`;
  site.route('/api', { word: 'classified' });
  const replies = [];
  const call = async (name, args) => replies[replies.push((await agent.call(name, args)).text) - 1];
  const home = site.page('Home');
  // The person's own page opens a tab below.
  person.mayLoseFocus();

  for (const host of ['denied.test', 'ungranted.test']) {
    const target = site.route('/classified', secretPage, host);
    const hop = site.route('/hop-classified', redirect(home), host);
    site.route('/to-hop', redirect(site.route('/unseen', redirect(hop), host)));
    site.route('/away', redirect(target));
    site.route('/opener', `<button onclick="window.open('/away')">Open</button>`);

    assert.match(await call('navigate', { url: site.url('/away') }), /closed to agents|not been allowed/);
    assert.match(await call('navigate', { url: site.url('/opener') }), /Open/);
    assert.match(await call('computer', { action: 'left_click', ref: 'Open' }), /opened tab/);
    await call('read_console_messages');
    await call('read_network_requests', { bodies: true });
    if (host === 'denied.test') {
      await call('tabs_context');
      assert.doesNotMatch(await agent.ok('tabs_context', { query: 'classified' }), /#\d/);
      assert.match(await call('navigate', { url: 'back' }), /^\[denied/);
    }
    await agent.ok('navigate', { url: site.route('/start', `<a href="${site.url('/unseen', host)}">Sign in</a>`) });
    assert.match(await call('computer', { action: 'left_click', ref: 'Sign in' }), /Home/, 'redirect hops pass');
    const [, requestId] = (await call('read_network_requests')).match(/(req_\d+)[^\n]*redirected[^\n]*\n<\/page/);
    assert.match(await call('read_network_requests', { requestId }), /302/);
  }
  assert.deepEqual(
    replies.filter((reply) => reply.includes('classified')),
    [],
  );

  await person.openTab(site.route('/own', '<title>classified</title>', 'denied.test'));
  const opener = await person.openTab(site.page('', 'denied.test'));
  await opener.session.send('Runtime.evaluate', {
    expression: `open().document.write('<title>written</title>written')`,
    userGesture: true,
  });
  const listed = await agent.ok('tabs_context');
  const blank = Number([...listed.matchAll(/^ ?(\d+) #\d+ about:blank/gm)].at(-1)[1]);
  for (const args of [
    ['read_page', { tabId: blank }],
    ['computer', { tabId: blank, action: 'screenshot' }],
  ]) {
    assert.doesNotMatch(listed + (await agent.fails('denied', ...args)), /written/, "a blank tab is its maker's");
  }
  const tabId = Number([...(await agent.ok('tabs_context')).matchAll(/^ ?(\d+) #\d+ \(hidden\)$/gm)].at(-1)[1]);
  for (const [name, args] of [
    ['read_page', {}],
    ['computer', { action: 'screenshot' }],
    ['read_console_messages', {}],
    ['navigate', { url: home }],
    ['tabs_close', { force: true }],
    ['ask_user', { message: 'Look' }],
  ]) {
    assert.doesNotMatch(await agent.fails('denied', name, { tabId, ...args }), /denied\.test|classified/);
  }
});

test('a frame inherits no grant', async ({ agent, site, person }) => {
  const popup = await openPopup(person);
  const inner = `<input autofocus oninput="fetch('/typed', { method: 'POST' })"><p>classified</p>${reporting('Inner')}`;
  const frames = ['one.test', 'two.test', 'vault.test'].map(
    (host) => `<iframe src="${site.page(inner, host)}"></iframe>`,
  );
  const outline = await agent.open(`<input id=outer>${frames.join('')}`);
  assert.match(outline, /one\.test[^]*two\.test/);
  assert.doesNotMatch(outline + (await agent.ok('get_page_text')), /classified/);
  assert.doesNotMatch(await agent.ok('read_network_requests', { bodies: true, urlPattern: '.test' }), /classified/);
  assert.deepEqual(await popup.requests(), [], 'frames are not asked for until they are needed');

  await agent.fails('needs_permission', 'computer', { action: 'type', ref: '#outer', text: 'a\tb' });
  await popup.answer('one.test', 'Decline');
  assert.deepEqual(site.requestsTo('/typed'), []);

  const reading = agent.ok('read_page', { ref_id: outline.match(/ref_\d+(?=.*one\.test)|(?<=one\.test.*)ref_\d+/)[0] });
  assert.doesNotMatch(await popup.request('one.test'), /vault/, 'a sensitive site never rides along');
  await popup.answer('one.test, two.test', 'Allow this session');
  await agent.click(refOf(await reading, 'Inner'));
  await site.received('/pressed');
});

test("a granted page is no window on its site's denied host", async ({ agent, site }) => {
  const closed = (path, content) => site.route(path, content, 'closed.granted.test');
  const script = closed('/data.js', 'void "classified"');
  const frame = closed(
    '/frame',
    `classified<script>onmessage = () => confirm('classified') && fetch('/agreed')</script>`,
  );
  await agent.open(`<script src="${script}"></script>`, 'granted.test');
  assert.doesNotMatch(await agent.ok('read_network_requests', { bodies: true }), /void/);
  const addFrame = `document.body.append(Object.assign(document.createElement('iframe'), { src: '${frame}' }));
    await new Promise((loaded) => (document.querySelector('iframe').onload = loaded)); 'reached'`;
  assert.doesNotMatch(await agent.fails('denied', 'javascript_tool', { text: addFrame }), /reached/);

  await agent.open(
    `<iframe src="${frame}"></iframe><button onclick="frames[0].postMessage(1, '*')">Poke</button>`,
    'granted.test',
  );
  await agent.fails('denied', 'javascript_tool', { text: `fetch('/ran')` });
  const replies = [await agent.click('Poke', { dialog: 'accept' })];
  await until(async () => replies[replies.push(await agent.ok('dialog', { action: 'get' })) - 1].includes('confirm'));
  replies.push(
    await agent.fails('dialog_open', 'read_page'),
    await agent.fails('denied', 'dialog', { action: 'accept' }),
  );
  replies.push(await agent.ok('dialog', { action: 'dismiss' }));
  assert.doesNotMatch(replies.join(), /classified/);
  assert.deepEqual([...site.requestsTo('/ran'), ...site.requestsTo('/agreed')], []);
});

test('a read-only site can be opened and read, and nothing more', async ({ agent, site, person }) => {
  const form = `<h1>Ledger</h1>${reporting('Post')}<input aria-label=Note oninput="fetch('/pressed')">
    <select aria-label=Kind onchange="fetch('/pressed')"><option>a<option>b</select>`;
  const url = site.page(form, 'readonly.test');
  const attempts = [
    ['computer', { action: 'left_click', ref: 'Post' }],
    ['computer', { action: 'type', ref: 'Note', text: 'x' }],
    ['computer', { action: 'key', ref: 'Post', text: 'Enter' }],
    ['form_input', { ref: 'Note', value: 'x' }],
    ['form_input', { ref: 'Kind', value: 'b' }],
  ];
  assert.match(await agent.ok('navigate', { url }), /Ledger/);
  await agent.ok('computer', { action: 'scroll' });
  await agent.ok('computer', { action: 'screenshot' });
  for (const attempt of [...attempts, ['javascript_tool', { text: '1' }], ['navigate', { url: 'reload' }]]) {
    assert.match(await agent.fails('denied', ...attempt), /read-only/);
  }
  assert.match(await agent.open(`<iframe src="${url}"></iframe>`), /Ledger/);
  for (const attempt of attempts) assert.match(await agent.fails('denied', ...attempt), /read-only/);

  await person.openTab(site.route('/mine', '<title>Mine</title>', 'readonly.test'));
  const tabId = Number((await agent.ok('tabs_context', { query: 'Mine' })).match(/^(\d+) #/m)[1]);
  await agent.fails('denied', 'navigate', { tabId, url: site.page('Elsewhere') });
  assert.deepEqual(site.requestsTo('/pressed'), []);
});

test('paying, transferring and deleting wait for the person, each time', async ({ agent, site, person, tabwright }) => {
  const popup = await openPopup(person);
  const card = `<form method=post action=/charge><input name=n autocomplete=cc-number aria-label=Number><button>Go on</button></form>`;
  const page = `${reporting('Delete my account')}<label><input type=radio>Pay with card</label>${card}`;
  const outline = await agent.open(page);
  await agent.click(refOf(outline, 'Pay with card'));

  for (const [about, name, args] of [
    ['delete an account', 'computer', { action: 'left_click', ref: 'Delete my account' }],
    ['delete an account', 'computer', { action: 'key', ref: 'Delete my account', text: 'Enter' }],
    [
      'delete an account',
      'workflow',
      { action: 'run', steps: [{ do: { tool: 'computer', action: 'left_click', ref: 'Delete my account' } }] },
    ],
    ['run a script', 'javascript_tool', { text: `document.querySelector('button').click()` }],
    ['card details', 'form_input', { ref: 'Number', value: '4242424242424242', submit: true }],
    ['card details', 'computer', { action: 'type', ref: 'Number', text: '\n' }],
  ]) {
    const refused = agent.fails('denied', name, args);
    await popup.answer(about, 'Decline');
    await refused;
  }
  assert.deepEqual([...site.requestsTo('/pressed'), ...site.requestsTo('/charge')], []);

  const twice = agent.fails('denied', 'computer', { action: 'left_click', ref: 'Delete my account', repeat: 2 });
  await popup.answer('delete an account', 'Allow once');
  await popup.answer('delete an account', 'Decline');
  await twice;
  assert.equal(site.requestsTo('/pressed').length, 1);

  await tabwright.ok('sites', 'allow', 'unattended.test', '--unattended');
  await agent.open(page, 'unattended.test');
  await agent.ok('form_input', { ref: 'Number', value: '4242424242424242', submit: true });
  await site.received('/charge');
});

test('an MCP client is asked while the call waits', async ({ newAgent, site, person }) => {
  const [popup, forms] = [await openPopup(person), []];
  const agent = await newAgent({
    capabilities: { elicitation: {} },
    prepare: (client) =>
      client.setRequestHandler(
        ElicitRequestSchema,
        ({ params }, { signal }) => new Promise((answer) => forms.push({ ...params, signal, answer })),
      ),
  });
  const nextForm = () => until(() => forms.shift(), 'a form');

  const opening = agent.open(reporting('Pay now'), 'elicited.test');
  const form = await nextForm();
  assert.match(form.message, /elicited\.test/);
  assert.deepEqual(form.requestedSchema.properties.choice.enum, ['session', 'always', 'read_only', 'never']);
  form.answer({ action: 'accept', content: { choice: 'session' } });
  await opening;

  const paying = agent.click('Pay now');
  const unanswered = await nextForm();
  await popup.answer('Pay now', 'Allow once');
  await paying;
  await until(() => unanswered.signal.aborted, 'the form to be withdrawn');

  const declined = agent.fails('denied', 'navigate', { url: site.page('No', 'declined.test') });
  (await nextForm()).answer({ action: 'decline' });
  await declined;
  await popup.answer('declined.test', 'Decline');
});

test('an MCP client of 2026-07-28 is asked by repeating the call', async ({ site, tabwright, t }) => {
  const transport = new StdioClientTransport({ command: tabwright.binary, env: tabwright.env });
  await transport.start();
  t.after(() => transport.close());
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'modern', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
  };
  let id = 0;
  const send = (params) =>
    new Promise((resolve) => {
      transport.onmessage = (message) => resolve(message.result ?? message.error);
      transport.send({ jsonrpc: '2.0', id: ++id, method: 'tools/call', params: { ...params, _meta } });
    });
  const repeat = (call, requestState, choice) =>
    send({ ...call, requestState, inputResponses: { choice: { action: 'accept', content: { choice } } } });

  const open = { name: 'navigate', arguments: { url: site.route('/shop', reporting('Pay now'), 'modern.test') } };
  const asked = await send(open);
  assert.equal(asked.resultType, 'input_required');
  assert.match(asked.inputRequests.choice.params.message, /modern wants to use modern\.test/);
  assert.equal((await repeat(open, 'made-up', 'always')).resultType, 'input_required');
  assert.equal((await repeat(open, asked.requestState, 'once')).resultType, 'input_required');
  assert.deepEqual(site.requestsTo('/shop'), []);
  assert.ok(tabIn((await repeat(open, asked.requestState, 'session')).content[0].text));

  const pay = { name: 'computer', arguments: { action: 'left_click', ref: 'Pay now' } };
  const { requestState } = await send(pay);
  assert.equal((await repeat(pay, requestState, 'once')).isError, false);
  assert.equal((await repeat(pay, requestState, 'once')).resultType, 'input_required', 'an answer counts once');
  assert.equal(site.requestsTo('/pressed').length, 1);
});

test('an incognito tab is not listed, so no agent has an id for it', async ({ agent, site, person }) => {
  await person.openTab(site.page('<title>Ordinary</title>'));
  const url = site.page('<title>Private</title><script>fetch("/opened")</script>');
  person.mayLoseFocus();
  await person.chrome((url) => chrome.windows.create({ url, incognito: true }), url);
  await site.received('/opened');
  const listed = await agent.ok('tabs_context');
  assert.match(listed, /Ordinary/);
  assert.doesNotMatch(listed, /Private|incognito/);
  await person.restart();
});
