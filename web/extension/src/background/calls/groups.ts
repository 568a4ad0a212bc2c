import type { Handlers } from '../../../../handlers';
import type { GroupCalls, GroupInfo } from '../../../../protocol';

/** How the hub ends the title of a group whose agent is at work, or begins it if the title is long. */
const ACTIVE_LABEL = /(?<= · )active$|^active(?= · )/;

function describeGroup({ id, windowId, title = '', color, collapsed }: chrome.tabGroups.TabGroup): GroupInfo {
  return { id, windowId, title, color, collapsed };
}

/** Chrome's types ask for a list that is known not to be empty. Chrome itself refuses an empty one. */
const some = (tabIds: number[]) => tabIds as [number, ...number[]];

export const groupCalls: Handlers<GroupCalls> = {
  ListGroups: async () => (await chrome.tabGroups.query({})).map(describeGroup),

  GetGroup: ({ groupId }) => chrome.tabGroups.get(groupId).then(describeGroup, () => null),

  CreateGroup: ({ windowId, tabIds }) => chrome.tabs.group({ tabIds: some(tabIds), createProperties: { windowId } }),

  async AddToGroup({ groupId, tabIds }) {
    await chrome.tabs.group({ groupId, tabIds: some(tabIds) });
  },

  async UpdateGroup({ groupId, title, color, collapsed }) {
    await chrome.tabGroups.update(groupId, {
      title: title ?? undefined,
      color: color ?? undefined,
      collapsed: collapsed ?? undefined,
    });
  },

  UngroupTabs: ({ tabIds }) => chrome.tabs.ungroup(some(tabIds)),
};

/** With no hub, no agent is at work. The next hub dissolves the groups of those that are done. */
export async function markGroupsIdle(): Promise<void> {
  const groups = await chrome.tabGroups.query({ color: 'orange' });
  const relabelling = groups
    .filter(({ title = '' }) => ACTIVE_LABEL.test(title))
    .map(({ id, title }) =>
      chrome.tabGroups.update(id, { title: title?.replace(ACTIVE_LABEL, 'idle'), color: 'blue' }),
    );
  await Promise.allSettled(relabelling);
}
