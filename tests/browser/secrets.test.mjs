// Credentials, followed down each path by which they could come back out.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, HOSTS, test, until } from '../harness/index.mjs';
import { openPopup } from '../harness/popup.mjs';

const PASSWORD = 'plum&Orchard 77';
/** Matches the password however it is encoded, and any telling piece of it. */
const TRACE = /plum|Orchard/;

/** A careless sign-in form: it shows, logs and sends the password under names that give no hint. */
const LEAKY = `<title>Sign in</title><form action=/in><input type=password name=p aria-label=Word>
  <input name=note aria-label=Note><button>Enter</button></form><p id=echo></p><script>
  document.forms[0].p.oninput = ({ target: { value } }) => {
    echo.textContent = document.title = 'You typed ' + value;
    console.error('x'.repeat(150) + ' ' + value);
    fetch('/check', { method: 'POST', body: JSON.stringify({ v: value }) });
  };</script>`;

/** The replies of every tool that could show what the page did with the password. */
async function everyView(agent, more = {}) {
  const views = [];
  for (const [name, args] of [
    ['read_page', {}],
    ['get_page_text', {}],
    ['get_page_text', { cursor: 13 }],
    ['find', { query: 'typed' }],
    ['read_console_messages', {}],
    ['read_network_requests', { bodies: true }],
    ['read_network_requests', { output_file: 'traffic.har' }],
    ['get_page_text', { output_file: 'page.html' }],
  ]) {
    views.push(await agent.ok(name, { ...args, ...more }));
  }
  return [...views, await agent.ok('tabs_context')];
}

async function assertNoTrace(replies, tabwright) {
  const outputs = join(tabwright.home, 'outputs');
  const files = readdirSync(outputs).map((name) => readFileSync(join(outputs, name), 'utf8'));
  const texts = [...replies, ...files, await tabwright.ok('log')];
  assert.deepEqual(
    texts.filter((text) => TRACE.test(text)),
    [],
  );
}

const store = async (tabwright, name, site) =>
  assert.equal((await tabwright.run(['secrets', 'set', name, '--site', site], { input: PASSWORD })).code, 0);

test('what an agent types into a password field never comes back', async ({ agent, site, tabwright }) => {
  site.route('/in', 'Welcome');
  await agent.open(LEAKY);
  const replies = [await agent.ok('form_input', { ref: 'Word', value: PASSWORD })];
  assert.match(replies[0], /You typed \[masked\][^]*secrets are masked/);
  replies.push(...(await everyView(agent)), await agent.click('Enter'), ...(await everyView(agent)));
  assert.equal((await site.received('/in')).query.p, PASSWORD);
  await assertNoTrace(replies, tabwright);
});

test('nor does what the person typed, even to a script', async ({ agent, site, person, tabwright }) => {
  const tab = await person.openTab(site.page(`${LEAKY}<input id=card autocomplete=cc-csc value=737>`));
  await tab.click('[type=password]');
  await tab.type(PASSWORD);
  const tabId = Number((await agent.ok('tabs_context', { query: 'page-1' })).match(/^(\d+) #/m)[1]);
  const run = (text) => agent.call('javascript_tool', { tabId, text }).then((reply) => reply.text);
  const replies = [
    await run(`document.forms[0].p.value`),
    await run(`[...new FormData(document.forms[0])]`),
    await run(`throw new Error(encodeURIComponent(document.forms[0].p.value))`),
    ...(await everyView(agent, { tabId })),
  ];
  await assertNoTrace(replies, tabwright);
  const hidden = await person.openTab(site.route('/shadow', '<p id=host></p>'));
  await hidden.evaluate(
    () => (window.host.attachShadow({ mode: 'open' }).innerHTML = '<input type=password value=Quince-4-ever>'),
  );
  const inShadow = {
    tabId: Number((await agent.ok('tabs_context', { query: 'shadow' })).match(/^(\d+) #/m)[1]),
    text: 'host.shadowRoot.firstChild.value',
  };
  assert.match(await agent.ok('javascript_tool', inShadow), /^\[masked\]$/m);
  assert.doesNotMatch(await run(`card.value`), /\b737\b/);
  await agent.open('<a href="/item?id=737">Item</a>', HOSTS[1]);
  assert.match(await agent.ok('get_page_text'), /id=737/, 'a short value is masked only on its own site');
});

test('a stored secret goes only into a credential field of its site', async ({ agent, site, tabwright }) => {
  await store(tabwright, 'shop', HOSTS[0]);
  await store(tabwright, 'plain', 'plain.test');
  await tabwright.ok('sites', 'allow', 'plain.test');
  const fill = (ref, value = '{{secret:shop}}') => ['form_input', { ref, value }];

  await agent.open(LEAKY, HOSTS[1]);
  await agent.fails('denied', ...fill('Word'));
  await agent.open(`<iframe src="${site.page(LEAKY, HOSTS[1])}"></iframe>`);
  await agent.fails('denied', ...fill('Word'));
  await agent.open(LEAKY, 'plain.test');
  assert.match(await agent.fails('denied', ...fill('Word', '{{secret:plain}}')), /https/);

  await agent.open(LEAKY);
  await agent.fails('denied', ...fill('Note'));
  await agent.ok(...fill('Note', '4242424242424242'));
  await agent.fails('denied', ...fill('Note'));
  await agent.fails('bad_arguments', ...fill('Word', 'x{{secret:shop}}'));
  assert.match(await agent.fails('denied', ...fill('Word', '{{secret:nope}}')), /has: shop\./);
  await agent.ok('javascript_tool', { text: '1' });
  assert.match(await agent.fails('denied', ...fill('Word')), /Reload/);
  assert.deepEqual(site.requestsTo('/check'), []);

  await agent.open(LEAKY);
  const replies = [await agent.ok('computer', { action: 'type', ref: 'Word', text: '{{secret:shop}}' })];
  assert.equal(JSON.parse((await site.received('/check')).body).v, PASSWORD);
  const steal = ['javascript_tool', { text: 'btoa(document.forms[0].p.value)' }];
  await agent.fails('denied', ...steal);
  replies.push(...(await everyView(agent)));

  await tabwright.killHub();
  await agent.ok('tabs_context');
  await agent.fails('denied', ...steal);
  replies.push(await agent.ok('read_page'));
  await assertNoTrace(replies, tabwright);
  assert.match(await tabwright.ok('log'), /with the secret shop/);
  await agent.open('Another page');
  await agent.ok('javascript_tool', { text: '1' });
});

test('masking is lifted for one site, and not for a stored secret', async ({ agent, tabwright }) => {
  const page = `<input type=password aria-label=Word value=open-sesame-1><p>?access_token=Zx81kQ0pLm27vB9w</p>`;
  await tabwright.ok('sites', 'allow', HOSTS[2], '--reveal-secrets');
  assert.match(await agent.open(page, HOSTS[2]), /open-sesame-1[^]*Zx81kQ0pLm27vB9w/);
  assert.doesNotMatch(await agent.open(page), /open-sesame|Zx81/);

  await store(tabwright, 'lifted', HOSTS[2]);
  await agent.open(LEAKY, HOSTS[2]);
  const replies = [await agent.ok('form_input', { ref: 'Word', value: '{{secret:lifted}}' })];
  await assertNoTrace([...replies, ...(await everyView(agent))], tabwright);
});

test('ask_user hands the tab over, and records nothing of it', async ({ agent, newAgent, site, person, tabwright }) => {
  const popup = await openPopup(person);
  const url = site.page(`<h1>Challenge</h1><input oninput="console.log(this.value); fetch('/typed?' + this.value)">
    <button onclick="location = '${site.page('<h1>Through</h1>')}'">Done</button>`);
  const tabId = Number((await agent.ok('navigate', { url })).match(/tab (\d+)/)[1]);
  const asking = agent.ok('ask_user', { message: 'Solve the <b>puzzle</b>' });
  await popup.request('Solve the <b>puzzle</b>');
  for (const who of [agent, await newAgent()]) await who.fails('needs_user', 'read_page', { tabId });

  const tab = await person.tab(url);
  await person.movesFocus(async () => {
    await popup.pressIn('puzzle', 'Show the tab');
    await until(async () => (await person.tabs()).find(({ id }) => id === tab.id).active);
  });
  await tab.click('input');
  await tab.type('plum');
  await site.received('/typed');
  await tab.click('Done');
  await tab.until(() => document.body?.innerText.includes('Through'));
  await popup.answer('puzzle', 'Hand back');
  const reply = await asking;
  assert.match(reply, /handed tab \d+ back[^]*Through/);
  await assertNoTrace([reply, ...(await everyView(agent))], tabwright);

  await agent.fails('needs_user', 'ask_user', { message: 'Anyone?', timeoutMs: 50 });
  await agent.ok('read_page');
  const declined = agent.fails('denied', 'ask_user', { message: 'Again?' });
  await popup.answer('Again?', 'Decline');
  await declined;
  const closed = agent.fails('tab_closed', 'ask_user', { message: 'Once more?' });
  await popup.request('Once more?');
  await person.movesFocus(() => person.chrome((id) => chrome.tabs.remove(id), tab.id));
  await closed;
  await until(async () => (await popup.requests()).length === 0);
});

test('a label or link that reads like a key keeps its ref', async ({ agent }) => {
  const outline = await agent.open(`<label>Password: <input type=password></label>
    <p><a href=#done>https://a.example/reset?token=9f8e7d6c</a>`);
  assert.match(outline, /textbox "Password:" ref_\d+ type=password\n\[https:\S+token=\[masked\]\]ref_\d+\n/);
  const reply = await agent.ok('form_input', { ref: 'Password:', value: PASSWORD });
  assert.match(reply, /^set textbox "Password:" ref_\d+ to \[masked\]/);
});
