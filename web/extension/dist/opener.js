// extension/src/background/opener-page.ts
if (window !== top) {
  void chrome.windows.create({ url: location.href, setSelfAsOpener: true, state: "minimized", focused: false });
} else {
  const token = location.hash.slice(1);
  window.name = token;
  chrome.runtime.connect({ name: token }).onDisconnect.addListener(() => {
    if (chrome.runtime.lastError) window.close();
  });
}
