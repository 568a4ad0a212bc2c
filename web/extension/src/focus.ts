// Chrome shows whatever `window.open` opens, and nothing prevents that. When an agent's hidden tab does it, the
// person's tab and window are put back at once.
import { isAttached } from './calls/debugger';

const REMEMBERED = 20;

/** Newest first. */
let shownTabs: { tabId: number; windowId: number }[] = [];
let focusedWindows: number[] = [];

export function giveFocusBack(): void {
  void chrome.tabs.query({ active: true }).then((tabs) => {
    for (const { id, windowId } of tabs) if (id !== undefined) shownTabs.push({ tabId: id, windowId });
  });
  chrome.tabs.onActivated.addListener((shown) => (shownTabs = [shown, ...shownTabs.slice(0, REMEMBERED)]));
  chrome.windows.onFocusChanged.addListener((id) => (focusedWindows = [id, ...focusedWindows.slice(0, REMEMBERED)]));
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

  if (opened.windowId === opener.windowId) await chrome.tabs.update(before.tabId, { active: true });
  const others = focusedWindows.filter((id) => id !== opened.windowId && id !== chrome.windows.WINDOW_ID_NONE);
  if (opened.windowId !== opener.windowId) await chrome.windows.update(others[0] ?? opener.windowId, { focused: true });
}
