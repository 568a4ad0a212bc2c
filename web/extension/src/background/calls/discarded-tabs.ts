// Makes a discarded tab usable without showing it.
//
// Chrome renders a hidden tab only if the tab's view is attached to a window, and the view that it creates for a
// discarded tab is not. No DevTools setting changes that. A view gets a window and a size when its tab becomes the
// active one there. It loses the window when that closes, and is then attached to the next window that the tab moves
// into. So the tab is moved through two minimised windows and back. It keeps its id, history and session storage.
import { waitForCommit } from './tabs';

const BLANK = 'about:blank';
/** Ensures that the tab is moved back even if a window never reports that it has closed. */
const CLOSE_TIMEOUT_MS = 2000;

/** One tab is moved at a time, since each move shifts the positions of the others. */
let moveQueue: Promise<unknown> = Promise.resolve();

/** Runs `empty`, which takes the last tab out of a window, and waits until the window has closed. */
async function waitForWindowClose(windowId: number | undefined, empty: () => Promise<unknown>): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const onRemoved = (id: number) => id === windowId && resolve();
  const timer = setTimeout(resolve, CLOSE_TIMEOUT_MS);
  chrome.windows.onRemoved.addListener(onRemoved);
  try {
    await Promise.all([empty(), promise]);
  } finally {
    clearTimeout(timer);
    chrome.windows.onRemoved.removeListener(onRemoved);
  }
}

async function moveBack(tabId: number, { windowId, groupId, pinned }: chrome.tabs.Tab): Promise<void> {
  await chrome.tabs.move(tabId, { windowId, index: -1 });
  if (pinned) await chrome.tabs.update(tabId, { pinned });
  if (groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE) await chrome.tabs.group({ tabIds: tabId, groupId });
}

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
  const minimized = { state: 'minimized', focused: false, incognito: tab.incognito } as const;
  const blanks: number[] = [];
  try {
    await keepGroupOpen(tab, blanks);
    const second = await chrome.windows.create({ ...minimized, url: BLANK });
    blanks.push(...(second?.tabs?.flatMap(({ id }) => id ?? []) ?? []));
    const first = await chrome.windows.create({ ...minimized, tabId });
    try {
      await waitForWindowClose(first?.id, () => chrome.tabs.move(tabId, { windowId: second?.id, index: -1 }));
    } finally {
      await moveBack(tabId, tab);
    }
  } finally {
    // Closing the windows instead would close the person's tab, if a failure has left it in one.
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
