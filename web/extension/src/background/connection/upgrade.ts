/** A hash of the built extension, which web/build.mjs defines at the top of worker.js. */
declare const BUILD_STAMP: string;

/** Reloads an unpacked extension whose files a newer binary has rewritten. Returns true if it is reloading. */
export async function reloadIfOutdated(): Promise<boolean> {
  const onDisk = await fetch('/build.txt').then(
    (response) => response.text(),
    () => BUILD_STAMP,
  );
  if (onDisk === BUILD_STAMP) return false;
  // Chrome disables an extension that reloads repeatedly, so each build gets one attempt.
  const { reloadedFor } = await chrome.storage.local.get('reloadedFor');
  if (reloadedFor === onDisk) return false;
  await chrome.storage.local.set({ reloadedFor: onDisk });
  chrome.runtime.reload();
  return true;
}
