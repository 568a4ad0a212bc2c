// Listing the tabs of a crowded browser.
import { assert, until } from '../tests/harness/index.mjs';
import { typical } from './measure.mjs';

const TABS = 500;

export async function benchmarkTabs({ agent, site, person }) {
  const url = site.page('<title>One of many</title>');
  for (let n = 1; n < TABS; n++) {
    const { id } = await person.chrome((url) => chrome.tabs.create({ url, active: false }), `${url}?${n}`);
    await until(() => person.chrome(async (id) => (await chrome.tabs.get(id)).status === 'complete', id));
    await person.chrome((id) => chrome.tabs.discard(id), id);
  }
  const loads = site.requests.length;
  const { ms, result } = await typical(7, () => agent.ok('tabs_context', { max_chars: 100_000 }));
  assert.equal(result.match(/discarded/g).length, TABS - 1);
  assert.equal(site.requests.length, loads);
  return { [`${TABS} tabs`]: { ms } };
}
