import { assert, test, until } from '../harness/index.mjs';

const NOTES = `<title>Notes</title><body style="background: rgb(0, 128, 0)">
  <form action="/saved"><label>Note <input name="note"></label></form>
  <button onclick="fetch('/kept?' + new URLSearchParams({ ...sessionStorage, entries: history.length }))">Report</button>`;

async function discard(person) {
  const { id } = await until(async () =>
    (await person.tabs()).find(({ title, status }) => title === 'Notes' && status === 'complete'),
  );
  assert.ok((await person.chrome((id) => chrome.tabs.discard(id), id)).discarded);
}

const layoutOf = async (person) => ({
  tabs: (await person.tabs()).map(({ id, windowId, index, groupId, pinned, active }) => ({
    id,
    windowId,
    index,
    groupId,
    pinned,
    active,
  })),
  windows: await person.chrome(async () => (await chrome.windows.getAll()).map(({ id }) => id)),
});

test('a discarded tab accepts input and screenshots, and keeps its place, history and storage', async ({
  agent,
  site,
  person,
}) => {
  await agent.open('First');
  await agent.open(NOTES);
  await agent.ok('javascript_tool', { text: `sessionStorage.draft = 'kept'` });
  await agent.click('Report');
  const { query } = await site.received('/kept');
  await person.openTab(site.page('After'));

  for (let round = 1; round <= 3; round++) {
    await discard(person);
    const before = await layoutOf(person);
    await agent.click('Report');
    assert.deepEqual((await site.received('/kept', round + 1)).query, query);
    assert.equal((await agent.call('computer', { action: 'screenshot' })).images.length, 1);
    assert.deepEqual(await layoutOf(person), before);
    assert.equal(site.requestsTo('/page-2').length, round + 1);
  }
  await agent.ok('form_input', { ref: 'Note', value: 'Buy tea', submit: true });
  assert.deepEqual((await site.received('/saved')).query, { note: 'Buy tea' });
});

const ARRANGEMENTS = {
  pinned: (ids) => Promise.all(ids.map((id) => chrome.tabs.update(id, { pinned: true }))),
  'in the middle of a group': (tabIds) => chrome.tabs.group({ tabIds }),
  'first in a group': (ids) => chrome.tabs.group({ tabIds: ids.slice(1) }),
  'last in a group': (ids) => chrome.tabs.group({ tabIds: ids.slice(0, 2) }),
  'alone in a collapsed group': async (ids) =>
    chrome.tabGroups.update(await chrome.tabs.group({ tabIds: ids[1] }), { title: 'Mine', collapsed: true }),
};

for (const [name, arrange] of Object.entries(ARRANGEMENTS)) {
  test(`the person's discarded tab stays ${name}`, async ({ agent, site, person }) => {
    const ids = [];
    for (const html of ['Before', NOTES, 'After'])
      ids.push((await person.chrome((url) => chrome.tabs.create({ url, active: false }), site.page(html))).id);
    await person.chrome(arrange, ids);
    await discard(person);
    const groups = () => person.chrome(() => chrome.tabGroups.query({}));
    const before = [await layoutOf(person), await groups()];
    const tabId = Number(/^ *(\d+) #\d+ "Notes"/m.exec(await agent.ok('tabs_context'))[1]);
    await agent.ok('computer', { tabId, action: 'left_click', ref: 'Report' });
    await site.received('/kept');
    assert.deepEqual([await layoutOf(person), await groups()], before);
  });
}
