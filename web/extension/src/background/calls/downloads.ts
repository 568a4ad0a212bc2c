// Finds and follows downloads. Chrome does not say which tab started one, so it is matched by its URL and start time.
import type { Handlers } from '../../../../handlers';
import type { DownloadCalls, DownloadItem, DownloadState } from '../../../../protocol';
import { downloadUrlOf } from './new-tab';
import { withoutFragment } from './tabs';

/** The hub hears of a download within this time of its start. An older one was started by someone else. */
const MAX_DOWNLOAD_AGE_MS = 3000;
/** In a new tab, the download starts only when the server responds. */
const RESPONSE_TIMEOUT_MS = 60_000;
const MAX_CLAIMED = 200;

type Item = chrome.downloads.DownloadItem;

const claimed: number[] = [];
const waiters = new Set<() => void>();

function stateOf({ state, error, danger }: Item): DownloadState {
  if (state === 'complete') return 'complete';
  if (state === 'interrupted') return error === 'USER_CANCELED' ? 'cancelled' : { failed: error ?? 'interrupted' };
  return /^(safe|accepted|allowlistedByPolicy|deepScannedSafe)$|Scanning$/.test(danger) ? 'running' : 'held';
}

function describe(item: Item): DownloadItem {
  const { id, filename: path, bytesReceived: receivedBytes, totalBytes } = item;
  return { id, path, state: stateOf(item), receivedBytes, totalBytes: totalBytes > 0 ? totalBytes : null };
}

/** Runs `check` now and after each change to any download, until it returns a value or `stop` aborts. */
async function waitForChange<T>(check: () => Promise<T | undefined>, stop: AbortSignal): Promise<T | undefined> {
  for (;;) {
    const { promise: changed, resolve } = Promise.withResolvers<void>();
    const wake = () => resolve();
    waiters.add(wake);
    stop.addEventListener('abort', wake);
    try {
      const found = await check();
      if (found !== undefined || stop.aborted) return found;
      await changed;
    } finally {
      waiters.delete(wake);
      stop.removeEventListener('abort', wake);
    }
  }
}

export const downloadCalls: Handlers<DownloadCalls> = {
  async ClaimDownload({ url, inNewTab }) {
    const requestedAt = Date.now();
    const gotPage = new AbortController();
    const onCommitted = (loaded: { tabId: number; url: string }) =>
      loaded.tabId === inNewTab && (loaded.url !== 'about:blank' || loaded.url === url) && gotPage.abort();
    const distance = (item: Item) => Math.abs(Date.parse(item.startTime) - requestedAt);
    const claim = async () => {
      const recordedUrl = inNewTab === null ? undefined : downloadUrlOf(inNewTab);
      // A tab that has loaded a page by now was not opened for a download.
      const shown = inNewTab !== null && !recordedUrl && (await chrome.tabs.get(inNewTab).catch(() => undefined))?.url;
      if (shown && (shown !== 'about:blank' || url === shown)) return null;
      const recent = await chrome.downloads.search({
        startedAfter: new Date(requestedAt - MAX_DOWNLOAD_AGE_MS).toISOString(),
      });
      const [item] = recent
        .filter(
          (item) =>
            withoutFragment(inNewTab === null ? item.finalUrl : item.url) === withoutFragment(recordedUrl ?? url),
        )
        .filter((item) => !claimed.includes(item.id))
        .sort((a, b) => distance(a) - distance(b));
      if (item && claimed.push(item.id) > MAX_CLAIMED) claimed.shift();
      return item;
    };
    chrome.webNavigation.onCommitted.addListener(onCommitted);
    try {
      const timeout = AbortSignal.timeout(inNewTab === null ? MAX_DOWNLOAD_AGE_MS : RESPONSE_TIMEOUT_MS);
      const item = await waitForChange(claim, AbortSignal.any([gotPage.signal, timeout]));
      return item ? describe(item) : null;
    } finally {
      chrome.webNavigation.onCommitted.removeListener(onCommitted);
    }
  },

  async WatchDownload({ id, waitMs }) {
    let item: Item | undefined;
    await waitForChange(async () => {
      [item] = await chrome.downloads.search({ id });
      return item && stateOf(item) === 'running' ? undefined : true;
    }, AbortSignal.timeout(waitMs));
    return item ? describe(item) : null;
  },

  CancelDownload: ({ id }) => chrome.downloads.cancel(id),
};

export function watchDownloads(): void {
  const { onCreated, onChanged, onErased } = chrome.downloads;
  for (const event of [onCreated, onChanged, onErased]) event.addListener(() => waiters.forEach((wake) => wake()));
}
