// Chrome shows a tab or window that keeps its opener, and nothing prevents that. When an agent's hidden tab opens one,
// it is made a background tab at once, and the person's tab is put back.
import { isAttached } from './calls/debugger';

const REMEMBERED = 20;

/** Newest first. */
let shownTabs: { tabId: number; windowId: number }[] = [];

export function giveFocusBack(): void {
  void chrome.tabs.query({ active: true }).then((tabs) => {
    for (const { id, windowId } of tabs) if (id !== undefined) shownTabs.push({ tabId: id, windowId });
  });
  chrome.tabs.onActivated.addListener((shown) => (shownTabs = [shown, ...shownTabs.slice(0, REMEMBERED)]));
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
    // Either tab can close meanwhile, and then there is nothing to put back.
    if (isAttached(sourceTabId)) putBack(sourceTabId, tabId).catch(() => {});
  });
}

async function putBack(openerId: number, openedId: number): Promise<void> {
  const [opener, opened] = await Promise.all([chrome.tabs.get(openerId), chrome.tabs.get(openedId)]);
  const before = shownTabs.find(({ tabId, windowId }) => windowId === opener.windowId && tabId !== openedId);
  // A person who is watching the agent's tab expects to follow it.
  if (!opened.active || !before || before.tabId === openerId) return;

  // The emptied window closes, and the window manager gives the focus back to whichever program had it.
  if (opened.windowId !== opener.windowId) await chrome.tabs.move(openedId, { windowId: opener.windowId, index: -1 });
  await chrome.tabs.update(before.tabId, { active: true });
  if (opener.groupId >= 0) await chrome.tabs.group({ groupId: opener.groupId, tabIds: openedId });
}
