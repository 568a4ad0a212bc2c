// The tab tools, and the groups that agents' tabs sit in.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, configure, test, UNGRANTED_HOST, until } from '../harness/index.mjs';
import { groupsOf, idOf, debuggedTabs, openTab, untilGroups } from '../harness/tabs.mjs';

configure({
  async prepare(tabwright) {
    await tabwright.ok('sites', 'deny', 'denied.test');
    appendFileSync(join(tabwright.home, 'config.toml'), '\n[limits]\nactive_ms = 1500\n');
  },
});

const titled = (site, title, host) => site.page(`<title>${title}</title>`, host);
const titleIn = (agent, more) => agent.ok('javascript_tool', { text: 'document.title', ...more });
const titlesOf = async (person) => (await person.tabs()).map(({ title }) => title).slice(1);
const UNSAVED = `<title>Draft</title><button>Edit</button><script>onbeforeunload = (event) => event.preventDefault()</script>`;

test('each agent has its own current tab, and is told when it closes', async ({ agent, newAgent, site, person }) => {
  const other = await newAgent();
  await agent.fails('no_tab', 'javascript_tool', { text: '1' });
  const [first, second] = [await openTab(agent, titled(site, 'First')), await openTab(agent, titled(site, 'Second'))];
  await openTab(other, titled(site, 'Other'));
  assert.match(await titleIn(agent, { tabId: first }), /First/);
  assert.match(await titleIn(agent), /Second/);
  assert.match(await agent.ok('tabs_select', { tabId: first }), /"First"/);
  assert.match(await titleIn(agent), /First/);
  assert.match(await titleIn(other), /Other/);

  await person.chrome(async () => chrome.tabs.remove((await chrome.tabs.query({ title: 'First' }))[0].id));
  // Chrome may tell the hub later than it answers here, and a listing brings the hub up to date.
  assert.doesNotMatch(await other.ok('tabs_context'), /First/);
  const told = await agent.fails('tab_closed', 'navigate', { url: titled(site, 'Third') });
  assert.match(told, new RegExp(`tab, ${first}, was closed`));
  await agent.fails('tab_closed', 'javascript_tool', { text: '1' });
  await agent.fails('tab_not_found', 'tabs_select', { tabId: first });
  await agent.ok('navigate', { url: titled(site, 'Third') });
  assert.match(await titleIn(agent, { tabId: second }), /Second/);
  assert.deepEqual((await titlesOf(person)).sort(), ['Other', 'Second', 'Third']);
});

test('a named tab that was closed reopens, once, at its last URL', async ({ agent, site, person }) => {
  const close = (title) =>
    person.chrome(async (title) => chrome.tabs.remove((await chrome.tabs.query({ title }))[0].id), title);
  await openTab(agent, titled(site, 'Inbox'), { name: 'mail' });
  await agent.ok('navigate', { url: titled(site, 'Letter') });
  await close('Letter');
  const replies = await Promise.all([titleIn(agent), titleIn(agent)]);
  for (const reply of replies) assert.match(reply, /Letter/);
  assert.match(replies.join(), /"mail" had been closed, and was reopened/);
  assert.deepEqual(await titlesOf(person), ['Letter']);

  await openTab(agent, titled(site, 'Elsewhere'));
  await close('Letter');
  assert.match(await agent.ok('tabs_context'), /closed.*"mail"/);
  assert.match(await agent.ok('tabs_select', { name: 'mail' }), /reopened[^]*"Letter"/);
  await openTab(agent, titled(site, 'Inbox'), { name: 'mail' });
  assert.deepEqual(await titlesOf(person), ['Elsewhere', 'Inbox']);
  await agent.ok('tabs_close', { name: 'mail' });
  await agent.fails('tab_not_found', 'tabs_select', { name: 'mail' });
});

test('only `show` and `active` bring a tab to the front', async ({ agent, site, person }) => {
  const shown = async () => (await person.tabs()).find(({ active }) => active).title;
  const tabId = await openTab(agent, titled(site, 'Result'));
  await person.movesFocus(() => agent.ok('tabs_select', { tabId, show: true }));
  assert.equal(await shown(), 'Result');
  await person.movesFocus(() => openTab(agent, titled(site, 'Front'), { active: true }));
  assert.equal(await shown(), 'Front');
});

test("closing takes force for the person's tabs and for unsaved work", async ({ agent, site, person }) => {
  await person.openTab(titled(site, 'Theirs'));
  const theirs = await idOf(agent, 'Theirs');
  await agent.fails('denied', 'tabs_close', { tabId: theirs });
  await openTab(agent, titled(site, 'Kept'));
  await openTab(agent, titled(site, 'Scratch'), { owner: 'task' });
  const draft = await openTab(agent, site.page(UNSAVED), { owner: 'task' });
  await agent.click('Edit');
  await openTab(agent, titled(site, 'Paper'), { group: 'Research' });

  assert.match(
    await agent.fails('unsaved_changes', 'tabs_close', { owner: 'task' }),
    new RegExp(`but not tab ${draft}`),
  );
  await agent.ok('tabs_close', { group: 'Research' });
  await agent.fails('tab_not_found', 'tabs_close', { group: 'Research' });
  await agent.fails('bad_arguments', 'tabs_close', { tabId: draft, owner: 'task' });
  assert.deepEqual(await titlesOf(person), ['Theirs', 'Kept', 'Draft']);
  await agent.fails('unsaved_changes', 'done', { close: true });
  assert.deepEqual(await titlesOf(person), ['Theirs', 'Draft']);
  await agent.ok('tabs_close', { tabId: draft, force: true });
  await agent.ok('tabs_close', { tabId: theirs, force: true });
  assert.deepEqual([await titlesOf(person), await groupsOf(person)], [[], {}]);
});

test("a group's label follows its agent, and so does the hold on its tab", async ({ newAgent, site, person }) => {
  const [ada, bo] = [await newAgent({ name: 'ada' }), await newAgent({ name: 'bo' })];
  await person.openTab(titled(site, 'Theirs'));
  await titleIn(ada, { tabId: await idOf(ada, 'Theirs') });
  const [tabId] = await Promise.all([openTab(ada, titled(site, 'A')), openTab(ada, titled(site, 'A'))]);
  const working = ada.ok('javascript_tool', { text: 'await fetch("/slow")', tabId });
  const slow = await new Promise((resolve) => site.route('/slow', (_, response) => resolve(response)));
  assert.deepEqual(await groupsOf(person), { 'ada · active': ['A', 'A'] });
  assert.match(await bo.fails('tab_busy', 'navigate', { url: 'reload', tabId }), /"ada"/);
  await bo.fails('tab_busy', 'tabs_close', { tabId, force: true });
  slow.end();
  await working;
  await bo.ok('read_page', { tabId });

  await untilGroups(person, { 'ada · idle': ['A', 'A'] });
  await titleIn(bo, { tabId });
  await ada.fails('tab_busy', 'javascript_tool', { text: '1', tabId });
  await untilGroups(person, { 'ada · active': ['A', 'A'] });

  await ada.ok('done');
  assert.deepEqual(await groupsOf(person), {});
  assert.deepEqual(await debuggedTabs(person, ['Theirs', 'A']), { Theirs: 0, A: 1 });
  await openTab(bo, titled(site, 'B'));
  await bo.close();
  await untilGroups(person, {});
  await until(async () => (await debuggedTabs(person, ['A'])).A === 0, 'the debugger to leave');

  await titleIn(ada, { tabId });
  await untilGroups(person, { 'ada · active': ['A'] });
});

test('a long name or title never hides the activity', async ({ newAgent, site, person, tabwright }) => {
  const agent = await newAgent({ name: 'Claude Code' });
  await openTab(agent, titled(site, 'A'));
  await openTab(agent, titled(site, 'B'), { group: 'Trip to Lisbon' });
  await untilGroups(person, { 'Claude · active': ['A'], 'active · Trip to Lisbon': ['B'] });
  await tabwright.killHub();
  await untilGroups(person, { 'Claude · idle': ['A'], 'idle · Trip to Lisbon': ['B'] });
  await agent.ok('tabs_close', { group: 'Claude Code' });
  await untilGroups(person, { 'active · Trip to Lisbon': ['B'] });
});

test('ten finished sessions leave their tabs, and no group for Chrome to save', async ({ newAgent, site, person }) => {
  const { id } = await person.openTab(titled(site, 'Theirs'));
  await person.chrome(async (id) => {
    await chrome.tabGroups.update(await chrome.tabs.group({ tabIds: [id] }), { title: 'Reading' });
  }, id);
  for (let session = 0; session < 10; session++) {
    const agent = await newAgent();
    await openTab(agent, titled(site, 'Left'), session % 3 ? {} : { group: 'A long piece of research' });
    if (session % 2) await agent.ok('done');
    await agent.close();
  }
  await untilGroups(person, { Reading: ['Theirs'] });
  assert.equal((await titlesOf(person)).filter((title) => title === 'Left').length, 10);
});

test('new tabs open in the window where the agent last worked', async ({ agent, site, person }) => {
  const url = titled(site, 'Far');
  const far = await person.movesFocus(async () => {
    const { id } = await person.chrome((url) => chrome.windows.create({ url }), url);
    await person.chrome(
      async (tab) => chrome.windows.update((await chrome.tabs.get(tab)).windowId, { focused: true }),
      person.homeTabId,
    );
    return id;
  });
  await until(async () => (await titlesOf(person)).includes('Far'));
  await openTab(agent, titled(site, 'Near'));
  await titleIn(agent, { tabId: await idOf(agent, 'Far') });
  await openTab(agent, titled(site, 'Beside'));
  const inFar = (await person.tabs()).filter(({ windowId }) => windowId === far).map(({ title }) => title);
  assert.deepEqual(inFar.sort(), ['Beside', 'Far']);

  const [near, beside] = [await idOf(agent, 'Near'), await idOf(agent, 'Beside')];
  const window = (await agent.ok('tabs_context', { query: 'beside' })).match(/window (\d+)/)[1];
  assert.match(await agent.ok('tabs_context', { windowId: window }), /^2 of 4 tabs/);
  assert.match(
    await agent.fails('bad_arguments', 'tab_groups', { action: 'create', tabIds: [near, beside] }),
    /another window/,
  );
});

test('tab_groups is all or nothing, and is all that the `tabs` set can change', async ({ newAgent, site, person }) => {
  const agent = await newAgent({ args: ['--tools', 'tabs'] });
  assert.deepEqual(
    (await agent.client.listTools()).tools.map(({ name }) => name),
    ['tabs_context', 'tab_groups'],
  );
  for (const title of ['One', 'Two', 'Three']) await person.openTab(titled(site, title, UNGRANTED_HOST));
  const [one, two, three, home] = await Promise.all(
    ['One', 'Two', 'Three', 'about:blank'].map((title) => idOf(agent, title)),
  );
  await agent.fails('bad_arguments', 'tabs_close', { tabId: one, force: true });

  await agent.fails('tab_not_found', 'tab_groups', { action: 'create', tabIds: [one, 999_999] });
  await agent.fails('bad_arguments', 'tab_groups', { action: 'create', tabIds: [one, home], collapsed: true });
  assert.deepEqual(await groupsOf(person), {});
  const created = await agent.ok('tab_groups', {
    action: 'create',
    tabIds: [one, two],
    title: 'Reading',
    color: 'green',
  });
  const groupId = created.match(/group (\d+)/)[1];
  await agent.fails('tab_not_found', 'tab_groups', { action: 'add', groupId, tabIds: [three, groupId] });
  await agent.fails('not_found', 'tab_groups', { action: 'add', groupId: one, tabIds: [three] });
  assert.deepEqual(await groupsOf(person), { Reading: ['One', 'Two'] });

  await agent.ok('tab_groups', { action: 'add', groupId, tabIds: [three] });
  await agent.ok('tab_groups', { action: 'update', groupId, collapsed: true });
  const listed = await agent.ok('tabs_context', { groupId });
  assert.match(
    listed,
    new RegExp(`^3 of 4 tabs[^]*group ${groupId} "Reading" green collapsed, 3 tabs\n ${one} #1 "One" http`),
  );
  await agent.ok('tab_groups', { action: 'ungroup', tabIds: [two] });
  assert.deepEqual(await groupsOf(person), { Reading: ['One', 'Three'] });
  await agent.ok('tab_groups', { action: 'ungroup', groupId });
  assert.deepEqual(await groupsOf(person), {});
  await agent.fails('not_found', 'tabs_context', { groupId });
});

test('tabs_context pages through every tab, wakes none, and hides what is closed', async ({ agent, site, person }) => {
  const urls = Array.from({ length: 8 }, (_, index) => titled(site, `Page ${index}`));
  await person.chrome((urls) => Promise.all(urls.map((url) => chrome.tabs.create({ url, active: false }))), urls);
  await person.openTab(titled(site, 'Diagnosis', 'denied.test'));
  await person.openTab(`${titled(site, 'Callback')}?access_token=Zx81kQ0pLm27vB9w`);
  await person.openExtensionPage('manifest.json');
  await until(async () => (await titlesOf(person)).filter((title) => /^Page/.test(title)).length === 8);
  const sleeper = await idOf(agent, 'Page 3');
  await person.chrome(async () => chrome.tabs.discard((await chrome.tabs.query({ title: 'Page 3' }))[0].id));
  const loads = site.requests.length;

  const pages = [];
  for (let cursor; pages.length === 0 || cursor; cursor = pages.at(-1).match(/cursor (\d+)/)?.[1]) {
    pages.push(await agent.ok('tabs_context', { max_chars: 500, cursor }));
  }
  const text = pages.join('\n');
  assert.ok(pages.length > 1 && pages.every((page) => page.length <= 500));
  assert.deepEqual(
    [...text.matchAll(/^\d+ #(\d+)/gm)].map(([, position]) => Number(position)),
    [...Array(12).keys()],
  );
  assert.match(text, new RegExp(`^${sleeper} #\\d+ "Page 3" .* discarded$`, 'm'));
  assert.doesNotMatch(text, /Diagnosis|denied|manifest|Zx81/);
  for (const query of ['diagnosis', 'manifest', 'token=Zx'])
    assert.match(await agent.ok('tabs_context', { query }), /^0 of 12/);
  assert.equal(site.requests.length, loads);
});

test('the core set lists and runs no other tool', async ({ newAgent }) => {
  const core = await newAgent({ args: ['--tools', 'core'] });
  const names = (await core.client.listTools()).tools.map(({ name }) => name);
  assert.deepEqual(
    ['computer', 'extract'].filter((name) => names.includes(name)),
    ['computer'],
  );
  await core.open('<ul><li>One<li>Two</ul>');
  await core.fails('bad_arguments', 'extract');
});
