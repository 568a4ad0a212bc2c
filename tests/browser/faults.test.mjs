// Each part dies in turn. The next call works or tells the truth, and no action is sent twice.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { assert, refOf, Tabwright, test, until } from '../harness/index.mjs';
import { kill } from '../harness/processes.mjs';
import { requireUnix } from '../harness/systems.mjs';

const titleOf = (agent) => agent.ok('javascript_tool', { text: 'document.title' });

/** Starts a script that reports to the site and then hangs. Resolves once it has reported. */
async function startEndlessAction(agent, site) {
  const text = `await fetch('/acted', { method: 'POST' }); await new Promise(() => {})`;
  const reply = agent.call('javascript_tool', { text });
  reply.catch(() => {});
  await site.received('/acted');
  return { reply };
}

const FAULTS = {
  'the hub is killed': ({ tabwright }) => tabwright.killHub(),
  'the hub is stopped': ({ tabwright }) => tabwright.ok('stop'),
  'the worker is stopped': async ({ person }) => {
    await person.stopWorker();
    await person.openTab('about:blank');
  },
  'the extension reloads': ({ person }) => person.reloadExtension(),
};

test('the page script that a reload of the extension leaves behind throws no errors', async (context) => {
  const { agent, site, person } = context;
  await agent.open(`<form onsubmit="echo.replaceChildren('Sent'); return false"><input aria-label="Note"></form>
    <div><button onclick="echo.innerHTML = '<span>Pressed</span>'">Go</button></div><p id="echo"></p>`);
  await agent.click('Go');
  const { reply } = await startEndlessAction(agent, site);
  await person.reloadExtension();
  await reply;
  await titleOf(agent);
  const receipts =
    (await agent.ok('form_input', { ref: 'Note', value: 'x', submit: true })) + (await agent.click('Go'));
  assert.match(receipts, /Sent[^]*Pressed/);
  assert.doesNotMatch(receipts, /console error/);
});

test('a target that is not found names the frames that could not be searched', async ({ agent, site }) => {
  const never = site.route('/never', () => new Promise(() => {}));
  await agent.ok('navigate', {
    url: site.page(`<h1>Shop</h1><iframe src="${never}"></iframe>`),
    waitUntil: 'domcontentloaded',
  });
  assert.match(await agent.fails('not_found', 'read_page', { ref_id: '#pay' }), /not loaded or did not answer: 1\./);
});

for (const [fault, strike] of Object.entries(FAULTS)) {
  test(`when ${fault}, the agent keeps its tab and an old ref names no new element`, async (context) => {
    const { agent, site } = context;
    const button = (name) =>
      `<button onclick="fetch('/pressed', { method: 'POST', body: '${name}' })">${name}</button>`;
    const old = refOf(await agent.open(`<title>Kept</title>${button('Old')}`), 'Old');
    await agent.ok('javascript_tool', { text: `document.body.innerHTML = ${JSON.stringify(button('New'))}` });
    await strike(context);
    assert.match(await titleOf(agent), /Kept/);
    const fresh = refOf(await agent.ok('read_page'), 'New');
    assert.notEqual(fresh, old);
    await agent.fails('stale_ref', 'computer', { action: 'left_click', ref: old });
    await agent.click(fresh);
    await site.received('/pressed');
    assert.deepEqual(
      site.requestsTo('/pressed').map(({ body }) => body),
      ['New'],
    );
  });

  test(`when ${fault}, an open page is still read into its closed shadow roots`, async (context) => {
    await context.agent.open(`<div><template shadowrootmode="closed"><button>Inside</button></template></div>`);
    for (let round = 0; round < 2; round++) {
      await strike(context);
      assert.match(await context.agent.ok('read_page'), /button "Inside"/);
    }
  });

  test(`when ${fault} during an action, its outcome is unknown and it is not sent again`, async (context) => {
    const { agent, site } = context;
    await agent.open('<title>Kept</title>');
    const { reply } = await startEndlessAction(agent, site);
    await strike(context);
    assert.equal((await reply).code, 'outcome_unknown', (await reply).text);
    assert.match(await titleOf(agent), /Kept/);
    assert.equal(site.requestsTo('/acted').length, 1);
  });
}

test('a read that the hub dies under is answered by the next hub', async ({ agent, site, tabwright }) => {
  requireUnix('SIGSTOP');
  await agent.open('<p>Still here</p>');
  kill(tabwright.hub().pid, 'SIGSTOP');
  const reply = agent.ok('get_page_text');
  await agent.client.ping();
  await tabwright.killHub();
  assert.match(await reply, /Still here/);
  assert.equal(site.requests.length, 1);
});

test('after the browser restarts, no call reaches a tab that took an old id', async ({ agent, site, person }) => {
  await agent.open('<title>Before</title>');
  const { reply } = await startEndlessAction(agent, site);
  await person.kill();
  assert.equal((await reply).code, 'outcome_unknown', (await reply).text);
  await person.start();
  await person.openTab(site.page('<title>Theirs</title>'));
  await agent.fails('tab_closed', 'javascript_tool', { text: 'document.title' });
  await agent.ok('tabs_create', { url: site.page('<title>After</title>') });
  assert.match(await titleOf(agent), /After/);
});

test("a killed agent's queued call never runs, and its tab is let go", async ({ agent, newAgent, site, person }) => {
  await agent.open('<title>Orphan</title>');
  await startEndlessAction(agent, site);
  agent.call('javascript_tool', { text: `await fetch('/queued', { method: 'POST' })` }).catch(() => {});
  await agent.client.ping();
  kill(agent.pid);
  const isDebugged = async () =>
    (await chrome.debugger.getTargets()).some((tab) => tab.attached && tab.title === 'Orphan');
  await until(async () => !(await person.inWorker(isDebugged)));
  await (await newAgent()).open('Another agent works');
  assert.deepEqual(site.requestsTo('/queued'), []);
});

test('twenty agents that start with no hub start one, and all work', async ({ newAgent, person, tabwright }) => {
  const agents = await Promise.all(Array.from({ length: 20 }, (_, n) => newAgent({ name: `agent ${n}` })));
  await tabwright.killHub();
  const starts = () => tabwright.read('hub.log').match(/is listening/g).length;
  const before = starts();
  await Promise.all(agents.map((agent) => agent.ok('tabs_create')));
  assert.equal(starts(), before + 1);
  assert.equal((await person.tabs()).length, 21);
});

test('a stranger on the port keeps it, and the hub takes the next', async ({ newBrowser, t }) => {
  const stranger = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
  await once(stranger, 'listening');
  t.after(() => stranger.close());
  const { port } = stranger.address();
  const tabwright = await Tabwright.create(`${port}-${port + 1}`);
  t.after(() => tabwright.killHub());

  const pinned = await tabwright.run(['call', 'tabs_context', '--port', String(port)]);
  assert.match(pinned.stdout, new RegExp(`^\\[no_hub\\] Another program holds port ${port}\\.`));
  await newBrowser({ extension: await tabwright.ok('extension') });
  assert.match(await tabwright.ok('call', 'tabs_context'), /about:blank/);
  assert.equal(tabwright.hub().port, port + 1);
  assert.ok(stranger.listening);
});

test('an outdated unpacked extension is rewritten and reloads itself', async ({ newBrowser, t }) => {
  const tabwright = await Tabwright.create();
  t.after(() => tabwright.killHub());
  const extension = await tabwright.ok('extension');
  const stamp = tabwright.read('extension/build.txt');
  for (const name of ['build.txt', 'worker.js', 'manifest.json']) {
    const older = tabwright
      .read(`extension/${name}`)
      .replace(stamp, 'old')
      .replace(/("version(_name)?": )".*"/g, '$1"0.0.1"');
    writeFileSync(join(extension, name), older);
  }
  const person = await newBrowser({ extension });
  const version = () => person.inWorker(() => chrome.runtime.getManifest().version_name);
  assert.equal(await version(), '0.0.1');
  await tabwright.ok('call', 'tabs_context');
  assert.equal(await version(), tabwright.hub().version);
});

test('with no hub, the worker stays awake and logs no errors', async ({ agent, person, tabwright }) => {
  await agent.open('<title>Kept</title>');
  const settings = await person.openTab('chrome://extensions');
  const { extensionId } = person;
  await settings.evaluate(
    (extensionId) => chrome.developerPrivate.updateExtensionConfiguration({ extensionId, errorCollection: true }),
    extensionId,
  );
  const errors = async () => {
    const info = await settings.evaluate((id) => chrome.developerPrivate.getExtensionInfo(id), extensionId);
    return [...info.manifestErrors, ...info.runtimeErrors].map(({ message }) => message);
  };
  await person.inWorker(() => {
    globalThis.isSameWorker = true;
    console.error('errors are collected');
  });
  await tabwright.killHub();
  // Time itself is the subject: Chrome ends a worker that is idle for 30 s.
  await sleep(33_000);
  assert.equal(await person.inWorker(() => globalThis.isSameWorker), true);
  assert.match(await titleOf(agent), /Kept/);
  assert.deepEqual(await errors(), ['errors are collected']);
});
