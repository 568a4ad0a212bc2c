// Chrome shows whatever `window.open` opens, and nothing prevents that. When an agent's hidden tab does it, the
// person's tab and window are put back at once.
import { isAttached } from './calls/debugger';

let focusedWindows: number[] = [];

export function giveFocusBack(): void {
  chrome.windows.onFocusChanged.addListener((windowId) => (focusedWindows = [windowId, ...focusedWindows.slice(0, 3)]));
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
    // Either tab can close meanwhile, and then there is nothing to put back.
    if (isAttached(sourceTabId)) putBack(sourceTabId, tabId).catch(() => {});
  });
}

async function putBack(openerId: number, openedId: number): Promise<void> {
  const [opener, opened] = await Promise.all([chrome.tabs.get(openerId), chrome.tabs.get(openedId)]);
  if (!opened.active) return;
  const others = (await chrome.tabs.query({ windowId: opener.windowId })).filter(({ id }) => id !== openedId);
  const shownBefore = others.find(({ active }) => active) ?? others.sort((a, b) => lastShown(b) - lastShown(a))[0];
  // A person who is watching the agent's tab expects to follow it.
  if (shownBefore?.id === undefined || shownBefore.id === openerId) return;

  if (opened.windowId === opener.windowId) await chrome.tabs.update(shownBefore.id, { active: true });
  const windowBefore = focusedWindows.find((id) => id !== opened.windowId) ?? opener.windowId;
  if (opened.windowId !== opener.windowId && windowBefore !== chrome.windows.WINDOW_ID_NONE) {
    await chrome.windows.update(windowBefore, { focused: true });
  }
}

const lastShown = (tab: chrome.tabs.Tab) => tab.lastAccessed ?? 0;
