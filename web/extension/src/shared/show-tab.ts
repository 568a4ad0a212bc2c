/** Brings a tab to the front. This takes the focus, so call it only when the person asks. */
export async function showTab(tabId: number): Promise<void> {
  const tab = await chrome.tabs.update(tabId, { active: true }).catch(() => undefined);
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

/** Also opens the side panel, so that the agent's message and "Hand back" stay in sight beside the tab. */
export async function showTabWithPanel(tabId: number): Promise<void> {
  const tab = await chrome.tabs.get(tabId).catch(() => undefined);
  // Both start at once, because either one closes the popup that is running this code.
  if (tab) await Promise.allSettled([chrome.sidePanel.open({ windowId: tab.windowId }), showTab(tabId)]);
}
