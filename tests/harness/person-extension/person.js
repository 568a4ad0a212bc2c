// Watches tabs and windows from outside the product, so that it also sees what happens while the product is down.
globalThis.focusChanges = [];
chrome.tabs.onActivated.addListener(({ tabId, windowId }) => globalThis.focusChanges.push({ tabId, windowId }));
chrome.windows.onFocusChanged.addListener((windowId) => globalThis.focusChanges.push({ windowId }));
