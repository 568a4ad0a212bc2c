// Many agents and profiles at once, and what an agent still has after something dies.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, configure, refOf, test, until } from '../harness/index.mjs';
import { groupsOf, idOf, openTab, untilGroups } from '../harness/tabs.mjs';

const LIMITS = '\n[limits]\nconcurrent_calls = 2\nqueued_calls_per_agent = 3\n';
configure({ prepare: (tabwright) => appendFileSync(join(tabwright.home, 'config.toml'), LIMITS) });

const titled = (site, title) => site.page(`<title>${title}</title><button>${title}</button>`);
const titleIn = (agent, more) => agent.ok('javascript_tool', { text: 'document.title', ...more });
const statusOf = async (tabwright) => JSON.parse(await tabwright.ok('status', '--json'));
const untilQueued = (tabwright, count) => until(async () => (await statusOf(tabwright)).queue.queued === count);

/** Calls that each run until the test lets them end. */
function heldCalls(site) {
  const responses = new Map();
  site.route('/held', ({ query }, response) => void responses.set(query.name, response));
  return {
    send: (agent, tabId, name, options) =>
      agent.call('javascript_tool', { tabId, text: `await fetch('/held?name=${name}'); 1` }, options),
    started: () => [...responses.keys()],
    untilStarted: (name) => site.received(({ query }) => query.name === name),
    async end(name) {
      await this.untilStarted(name);
      responses.get(name).end();
    },
  };
}

test('tabs run side by side up to the limit, in order and fairly', async ({ agent, newAgent, site, tabwright }) => {
  const [other, held] = [await newAgent(), heldCalls(site)];
  const [a, b, c] = [
    await openTab(agent, titled(site, 'A')),
    await openTab(agent, titled(site, 'B')),
    await openTab(agent, titled(site, 'C')),
  ];
  const d = await openTab(other, titled(site, 'D'));
  const calls = [held.send(agent, a, 'a1'), held.send(agent, b, 'b')];
  await Promise.all([held.untilStarted('a1'), held.untilStarted('b')]);
  const cancel = new AbortController();
  const cancelled = held.send(agent, a, 'never', { signal: cancel.signal }).catch(() => 'cancelled');
  calls.push(held.send(agent, a, 'a2'), held.send(agent, c, 'c'));
  await untilQueued(tabwright, 3);
  assert.equal((await held.send(agent, c, 'refused')).code, 'queue_full');
  calls.push(held.send(other, d, 'd'));
  cancel.abort();
  assert.equal(await cancelled, 'cancelled');
  await untilQueued(tabwright, 3);

  for (const [ends, starts] of [
    ['b', 'd'],
    ['d', 'c'],
    ['a1', 'a2'],
  ]) {
    await held.end(ends);
    await held.untilStarted(starts);
  }
  await Promise.all([held.end('c'), held.end('a2')]);
  assert.ok((await Promise.all(calls)).every(({ failed }) => !failed));
  assert.deepEqual(held.started().slice(2), ['d', 'c', 'a2']);
  const { queue } = await statusOf(tabwright);
  assert.deepEqual([queue.running, queue.queued, queue.refused], [0, 0, 1]);
  assert.ok(queue.waitMs.p99 > queue.waitMs.p50);
});

test('a wait takes no slot, and a closed tab fails its queue at once', async ({ agent, site, person, tabwright }) => {
  const held = heldCalls(site);
  const tabs = [];
  for (const title of ['A', 'B', 'C', 'D']) tabs.push(await openTab(agent, titled(site, title)));
  const [a, b, c, d] = tabs;
  const waiting = agent.call('wait_for', { tabId: a, text: 'Never', timeoutMs: 60_000 });
  await until(async () => (await statusOf(tabwright)).queue.running === 1);
  const running = [held.send(agent, b, 'b'), held.send(agent, c, 'c')];
  await Promise.all([held.untilStarted('b'), held.untilStarted('c')]);
  assert.ok((await statusOf(tabwright)).queue.waitMs.p99 < 9000);

  const queued = held.send(agent, d, 'd');
  await untilQueued(tabwright, 1);
  const close = (title) =>
    person.chrome(async (title) => chrome.tabs.remove((await chrome.tabs.query({ title }))[0].id), title);
  await Promise.all([close('D'), close('A')]);
  assert.deepEqual([(await queued).code, (await waiting).code], ['tab_closed', 'tab_closed']);
  await Promise.all([held.end('b'), held.end('c'), ...running]);
  assert.deepEqual(held.started().sort(), ['b', 'c']);
});

const DEATHS = {
  'the hub': ({ tabwright }) => tabwright.killHub(),
  async 'the worker'({ person }) {
    await person.stopWorker();
    await person.chrome(async () => chrome.tabs.remove((await chrome.tabs.create({ active: false })).id));
  },
  'the extension': ({ person }) => person.inWorker(() => void setTimeout(() => chrome.runtime.reload())),
};

for (const [part, kill] of Object.entries(DEATHS)) {
  test(`an agent keeps its tabs, names and groups when ${part} dies`, async ({ newAgent, site, person, tabwright }) => {
    const [agent, held] = [await newAgent({ name: 'ada' }), heldCalls(site)];
    const named = await openTab(agent, titled(site, 'Named'), { name: 'first' });
    const current = await openTab(agent, titled(site, 'Current'));
    const oldRef = refOf(await agent.ok('read_page'), 'Current');
    const [running, queued] = [held.send(agent, current, 'running'), held.send(agent, current, 'queued')];
    await Promise.all([held.untilStarted('running'), untilQueued(tabwright, 1)]);
    await kill({ person, tabwright });
    assert.equal((await running).code, 'outcome_unknown');
    assert.equal((await queued).code, part === 'the hub' ? 'outcome_unknown' : 'browser_reconnecting');

    assert.match(await titleIn(agent), /Current/);
    assert.notEqual(refOf(await agent.ok('read_page', { tabId: named }), 'Named'), oldRef);
    assert.match(await agent.ok('tabs_select', { name: 'first' }), new RegExp(`^tab ${named} is current\n`));
    assert.ok((await openTab(agent, titled(site, 'Later'))) > current);
    await untilGroups(person, { 'ada · active': ['Current', 'Later', 'Named'] });
    assert.deepEqual(held.started(), ['running']);
    await agent.ok('done', { close: true });
    assert.equal((await person.tabs()).length, 1);
  });
}

test('with no hub a label says idle, and a killed agent is done', async ({ newAgent, site, person, tabwright }) => {
  const agent = await newAgent({ name: 'ada' });
  await openTab(agent, titled(site, 'A'));
  await tabwright.killHub();
  await untilGroups(person, { 'ada · idle': ['A'] });
  await titleIn(agent);
  process.kill(agent.pid, 'SIGKILL');
  await untilGroups(person, {});
});

test('calls go to the profile that owns the tab', async ({ agent, newAgent, newBrowser, site, person, tabwright }) => {
  const home = await openTab(agent, titled(site, 'Home'));
  const colleague = await newBrowser();
  await until(async () => /profile "chromium-2"/.test(await agent.ok('tabs_context')), 'the second profile');
  await colleague.inWorker(async () => {
    await chrome.storage.local.set({ profileName: 'Work' });
    setTimeout(() => chrome.runtime.reload());
  });
  const work = await openTab(agent, titled(site, 'Work'), { profile: 'work', name: 'desk' });
  await openTab(agent, titled(site, 'Beside'));
  assert.deepEqual(Object.values(await groupsOf(person)), [['Home']]);
  assert.deepEqual(Object.values(await groupsOf(colleague)), [['Beside', 'Work']]);
  assert.match(await titleIn(agent, { tabId: home }), /Home/);
  assert.match(await titleIn(agent, { tabId: work }), /Work/);

  const pinned = await newAgent({ args: ['--profile', 'Work'] });
  assert.doesNotMatch(await pinned.ok('tabs_context'), /Home|chromium/);
  await pinned.fails('tab_not_found', 'read_page', { tabId: home });
  await pinned.fails('denied', 'tabs_create', { profile: 'chromium' });
  await pinned.ok('navigate', { url: titled(site, 'Pinned') });
  assert.ok((await colleague.tabs()).some(({ title }) => title === 'Pinned'));

  await colleague.quit();
  const [away, unknown] = [agent.call('read_page'), agent.call('tabs_create', { profile: 'nowhere' })];
  assert.match(await agent.ok('tabs_context'), /"Work" has disconnected/);
  await colleague.start();
  await away;
  assert.match((await unknown).text, /^\[no_browser\].*"nowhere".*chromium/);
  await agent.fails('tab_closed', 'read_page');
  await agent.fails('tab_not_found', 'read_page', { tabId: work });
  await agent.ok('tabs_select', { name: 'desk' });
  assert.ok((await idOf(agent, 'Work')) > work);
  assert.ok((await colleague.tabs()).some(({ title }) => title === 'Work'));
  assert.deepEqual(
    (await statusOf(tabwright)).profiles.map(({ name }) => name),
    ['chromium', 'Work'],
  );
});
