// Chrome shows and focuses any window that a page's script opens, and an extension cannot prevent that. When an agent's
// hidden tab opens one, it is turned into a background tab at once, and the person's tab is activated again.
import { isAttached } from './calls/debugger';

/** For each window, its active tab and the one that was active before that. */
const recentTabs = new Map<number, number[]>();

export function movePopupsToBackground(): void {
  void chrome.tabs.query({ active: true }).then((tabs) => {
    for (const { id, windowId } of tabs)
      if (id !== undefined && !recentTabs.has(windowId)) recentTabs.set(windowId, [id]);
  });
  chrome.tabs.onActivated.addListener(({ tabId, windowId }) =>
    recentTabs.set(windowId, [tabId, ...(recentTabs.get(windowId) ?? []).slice(0, 1)]),
  );
  chrome.windows.onRemoved.addListener((windowId) => recentTabs.delete(windowId));
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
    // This fails if either tab closes meanwhile.
    if (isAttached(sourceTabId)) moveToBackground(sourceTabId, tabId).catch(() => {});
  });
}

async function moveToBackground(openerId: number, openedId: number): Promise<void> {
  const [opener, opened] = await Promise.all([chrome.tabs.get(openerId), chrome.tabs.get(openedId)]);
  const previousId = recentTabs.get(opener.windowId)?.find((tabId) => tabId !== openedId);
  // A person who is looking at the agent's tab expects to see the window that it opens.
  if (!opened.active || previousId === undefined || previousId === openerId) return;

  // The emptied window closes, and the window manager gives the focus back to whichever program had it.
  if (opened.windowId !== opener.windowId) {
    await chrome.tabs.move(openedId, { windowId: opener.windowId, index: -1 });
    // Chrome draws no frames for a tab whose window has closed, until it has been the active tab of another.
    await chrome.tabs.update(openedId, { active: true });
  }
  await chrome.tabs.update(previousId, { active: true });
  if (opener.groupId >= 0) await chrome.tabs.group({ groupId: opener.groupId, tabIds: openedId });
}
