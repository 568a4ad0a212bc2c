// Tabs and groups, as an agent and as the person see them.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { until } from './wait.mjs';

/** Opens a tab of the agent's, and returns its id. */
export async function openTab(agent, url, more) {
  return Number((await agent.ok('tabs_create', { url, ...more })).match(/^tab (\d+)/)[1]);
}

/** The id by which agents know the first tab that has `query` in its title or URL. */
export async function idOf(agent, query) {
  const listed = await agent.ok('tabs_context', { query });
  return Number((listed.match(/^ ?(\d+) #/m) ?? assert.fail(`no tab for ${query} in:\n${listed}`))[1]);
}

/** The sorted titles of each group's tabs, by the group's title. */
export function groupsOf(person) {
  return person.chrome(async () => {
    const [groups, tabs] = await Promise.all([chrome.tabGroups.query({}), chrome.tabs.query({})]);
    const titlesIn = (id) => tabs.flatMap(({ groupId, title }) => (groupId === id ? [title] : [])).sort();
    const named = {};
    for (const { id, title } of groups) named[title in named ? `${title} (again)` : title] = titlesIn(id);
    return named;
  });
}

export async function untilGroups(person, expected) {
  let seen;
  const areAsExpected = async () => isDeepStrictEqual((seen = await groupsOf(person)), expected);
  await until(areAsExpected).catch(() => assert.deepEqual(seen, expected));
}

/** For each title, in how many tabs of that title Tabwright has a debugger session. */
export function debuggedTabs(person, titles) {
  return person.inWorker(async (titles) => {
    const answers = ({ id }) =>
      chrome.debugger.sendCommand({ tabId: id }, 'Page.getFrameTree').then(
        () => 1,
        () => 0,
      );
    const count = async (title) =>
      (await Promise.all((await chrome.tabs.query({ title })).map(answers))).filter(Boolean).length;
    return Object.fromEntries(await Promise.all(titles.map(async (title) => [title, await count(title)])));
  }, titles);
}
