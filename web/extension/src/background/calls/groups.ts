import type { Handlers } from '../../../../handlers';
import type { GroupCalls, GroupInfo } from '../../../../protocol';

/** The hub puts this word at the end of a working agent's group title, or at the start if the title is long. */
const ACTIVE_LABEL = /(?<= · )active$|^active(?= · )/;

function describeGroup({ id, windowId, title = '', color, collapsed }: chrome.tabGroups.TabGroup): GroupInfo {
  return { id, windowId, title, color, collapsed };
}

/** Chrome's type definitions require a non-empty list. The cast is safe, because Chrome rejects an empty one. */
const nonEmpty = (tabIds: number[]) => tabIds as [number, ...number[]];

export const groupCalls: Handlers<GroupCalls> = {
  ListGroups: async () => (await chrome.tabGroups.query({})).map(describeGroup),

  GetGroup: ({ groupId }) => chrome.tabGroups.get(groupId).then(describeGroup, () => null),

  CreateGroup: ({ windowId, tabIds }) =>
    chrome.tabs.group({ tabIds: nonEmpty(tabIds), createProperties: { windowId } }),

  async AddToGroup({ groupId, tabIds }) {
    await chrome.tabs.group({ groupId, tabIds: nonEmpty(tabIds) });
  },

  async UpdateGroup({ groupId, title, color, collapsed }) {
    await chrome.tabGroups.update(groupId, {
      title: title ?? undefined,
      color: color ?? undefined,
      collapsed: collapsed ?? undefined,
    });
  },

  UngroupTabs: ({ tabIds }) => chrome.tabs.ungroup(nonEmpty(tabIds)),
};

/**
 * Without a hub no agent is working, so no group may say so. The next hub removes the groups of agents that have left.
 */
export async function markGroupsIdle(): Promise<void> {
  const groups = await chrome.tabGroups.query({ color: 'orange' });
  const relabelling = groups
    .filter(({ title = '' }) => ACTIVE_LABEL.test(title))
    .map(({ id, title }) =>
      chrome.tabGroups.update(id, { title: title?.replace(ACTIVE_LABEL, 'idle'), color: 'blue' }),
    );
  await Promise.allSettled(relabelling);
}
