// Chrome draws a hidden tab only if its view belongs to some window, and the view that it makes for a discarded tab
// belongs to none. No setting of the debugger changes that. A view gets a window and a size when its tab is the active
// one there, loses the window when that closes, and if it has none gets the next one that the tab is moved into. So the
// tab is taken through two minimised windows and put back. It keeps its id, history and session storage.
import { waitForCommit } from './tabs';

const BLANK = 'about:blank';
/** Only keeps a window that never reports its closing from stranding the tab. */
const CLOSE_TIMEOUT_MS = 2000;

/** One tab is moved at a time, since each move shifts the positions of the others. */
let moving: Promise<unknown> = Promise.resolve();

/** Runs `empty`, which takes the last tab out of a window, and waits until that has closed. */
async function untilClosed(windowId: number | undefined, empty: () => Promise<unknown>): Promise<void> {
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

async function putBack(tabId: number, { windowId, groupId, pinned }: chrome.tabs.Tab): Promise<void> {
  await chrome.tabs.move(tabId, { windowId, index: -1 });
  if (pinned) await chrome.tabs.update(tabId, { pinned });
  if (groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE) await chrome.tabs.group({ tabIds: tabId, groupId });
}

/** A group ends when its last tab leaves, so a blank tab keeps it open meanwhile. */
async function holdGroup({ windowId, groupId, index }: chrome.tabs.Tab, blanks: number[]): Promise<void> {
  if (groupId === chrome.tabGroups.TAB_GROUP_ID_NONE || (await chrome.tabs.query({ groupId })).length > 1) return;
  const { id } = await chrome.tabs.create({ windowId, index: index + 1, url: BLANK, active: false });
  if (id === undefined) return;
  blanks.push(id);
  await chrome.tabs.group({ tabIds: id, groupId });
}

const lacksWindow = ({ width, active, splitViewId = -1 }: chrome.tabs.Tab) => !width && !active && splitViewId === -1;

async function giveWindow(tabId: number): Promise<void> {
  const tab = await chrome.tabs.get(tabId);
  if (!lacksWindow(tab)) return;
  const minimized = { state: 'minimized', focused: false, incognito: tab.incognito } as const;
  const blanks: number[] = [];
  try {
    await holdGroup(tab, blanks);
    const second = await chrome.windows.create({ ...minimized, url: BLANK });
    blanks.push(...(second?.tabs?.flatMap(({ id }) => id ?? []) ?? []));
    const first = await chrome.windows.create({ ...minimized, tabId });
    try {
      await untilClosed(first?.id, () => chrome.tabs.move(tabId, { windowId: second?.id, index: -1 }));
    } finally {
      await putBack(tabId, tab);
    }
  } finally {
    // Never the windows themselves, in case the tab is still in one.
    await chrome.tabs.remove(blanks);
  }
  await chrome.tabs.move(tabId, { index: tab.index });
}

/** Loads a discarded tab again, and makes Chrome draw it while it stays hidden. Does nothing to any other tab. */
export async function reviveTab(tabId: number): Promise<void> {
  const tab = await chrome.tabs.get(tabId);
  const revive = async () => {
    // If the tab cannot be moved it can still be read, and the hub says why it takes no input.
    if (lacksWindow(tab)) await (moving = moving.then(() => giveWindow(tabId)).catch(() => undefined));
    // Being a window's active tab has usually started the load.
    if (tab.discarded && (await chrome.tabs.get(tabId)).status === 'unloaded') await chrome.tabs.reload(tabId);
  };
  await (tab.discarded ? waitForCommit(tabId, revive) : revive());
}
