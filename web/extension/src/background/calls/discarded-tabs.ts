// Makes a discarded tab usable without showing it.
//
// Chrome renders a hidden tab only if the tab's view is attached to a window, and the view that it creates for a
// discarded tab is not. No DevTools setting changes that. A view gets a window and a size when its tab becomes the
// active one there. So the tab is moved into a minimised window and back. It keeps its id, history and session storage.
import { MINIMIZED, moveHiddenTab } from './move-hidden-tab';
import { waitForCommit } from './tabs';

const BLANK = 'about:blank';

/** One tab is moved at a time, since each move shifts the positions of the others. */
let moveQueue: Promise<unknown> = Promise.resolve();

/** Chrome deletes a group when its last tab leaves, so a blank tab is added to it, and to `blanks`. */
async function keepGroupOpen({ windowId, groupId, index }: chrome.tabs.Tab, blanks: number[]): Promise<void> {
  if (groupId === chrome.tabGroups.TAB_GROUP_ID_NONE || (await chrome.tabs.query({ groupId })).length > 1) return;
  const { id } = await chrome.tabs.create({ windowId, index: index + 1, url: BLANK, active: false });
  if (id === undefined) return;
  blanks.push(id);
  await chrome.tabs.group({ tabIds: id, groupId });
}

const isViewDetached = ({ width, active, splitViewId = -1 }: chrome.tabs.Tab) =>
  !width && !active && splitViewId === -1;

async function attachViewToWindow(tabId: number): Promise<void> {
  const tab = await chrome.tabs.get(tabId);
  if (!isViewDetached(tab)) return;
  const blanks: number[] = [];
  try {
    await keepGroupOpen(tab, blanks);
    await chrome.windows.create({ ...MINIMIZED, incognito: tab.incognito, tabId });
    await moveHiddenTab(tabId, tab);
    if (tab.pinned) await chrome.tabs.update(tabId, { pinned: true });
  } finally {
    await chrome.tabs.remove(blanks);
  }
  await chrome.tabs.move(tabId, { index: tab.index });
}

/** Reloads a discarded tab, and makes Chrome render it while it stays hidden. Other tabs are left as they are. */
export async function restoreDiscardedTab(tabId: number): Promise<void> {
  const tab = await chrome.tabs.get(tabId);
  const restore = async () => {
    // If the tab cannot be moved it can still be read, and the hub says why it takes no input.
    if (isViewDetached(tab)) await (moveQueue = moveQueue.then(() => attachViewToWindow(tabId)).catch(() => undefined));
    // Becoming the active tab of the first window has usually started the load already.
    if (tab.discarded && (await chrome.tabs.get(tabId)).status === 'unloaded') await chrome.tabs.reload(tabId);
  };
  await (tab.discarded ? waitForCommit(tabId, restore) : restore());
}
