// The script of opener.html, which runs twice for each related tab: first in a hidden frame of the web page, and then
// in the tab that this frame creates. `calls/related-tab.ts` describes the steps.
if (window !== top) {
  void chrome.windows.create({ url: location.href, setSelfAsOpener: true, state: 'minimized', focused: false });
} else {
  const token = location.hash.slice(1);
  window.name = token;
  // The port closes at once if the worker has stopped waiting for this tab.
  chrome.runtime.connect({ name: token }).onDisconnect.addListener(() => {
    if (chrome.runtime.lastError) window.close();
  });
}
