// Moves a tab out of a window of its own, so that Chrome still renders it although it is never shown.
//
// A hidden tab is rendered only if its view is attached to a window. The view stays with the window in which the tab was
// last active. Once that has closed, it is attached to the next window that the tab moves into. So the tab waits in a
// second minimised window until its own has closed.

/** Ensures that the tab is moved on even if a window never reports that it has closed. */
const CLOSE_TIMEOUT_MS = 2000;

export const MINIMIZED = { state: 'minimized', focused: false } as const;

/** Runs `empty`, which takes the last tab out of a window, and waits until the window has closed. */
async function waitForWindowClose(windowId: number, empty: () => Promise<unknown>): Promise<void> {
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

/** Puts the tab at the end of the window that `place` is in, or of its group if it has one. */
export async function moveHiddenTab(tabId: number, place: chrome.tabs.Tab): Promise<void> {
  const { windowId, groupId, incognito } = place;
  let blanks: number[] = [];
  try {
    const second = await chrome.windows.create({ ...MINIMIZED, incognito, url: 'about:blank' });
    blanks = second?.tabs?.flatMap(({ id }) => id ?? []) ?? [];
    const own = (await chrome.tabs.get(tabId)).windowId;
    await waitForWindowClose(own, () => chrome.tabs.move(tabId, { windowId: second?.id, index: -1 }));
  } finally {
    // Closing the second window instead would close the tab, if a failure has left it there.
    await chrome.tabs.move(tabId, { windowId, index: -1 }).finally(() => chrome.tabs.remove(blanks));
    if (groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE) await chrome.tabs.group({ tabIds: tabId, groupId });
  }
}
