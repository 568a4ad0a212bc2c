/** Put at the top of the worker by web/build.mjs. */
declare const BUILD_STAMP: string;

/** Reloads an unpacked extension whose files a newer binary has rewritten. True if it is about to. */
export async function reloadIfOutdated(): Promise<boolean> {
  const onDisk = await fetch('/build.txt').then(
    (response) => response.text(),
    () => BUILD_STAMP,
  );
  if (onDisk === BUILD_STAMP) return false;
  // Chrome disables an extension that reloads again and again.
  const { reloadedFor } = await chrome.storage.local.get('reloadedFor');
  if (reloadedFor === onDisk) return false;
  await chrome.storage.local.set({ reloadedFor: onDisk });
  chrome.runtime.reload();
  return true;
}
