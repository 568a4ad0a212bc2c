// Opens a page's link or form in a background tab. Chrome would raise its window if the page opened the tab itself.
import type { NewTabRequest } from '../../../../protocol';
import { emit } from '../connection';
import { loadPlaceholder, navigateFromPlaceholder } from './placeholder-page';
import { moveHiddenTab } from './move-hidden-tab';
import { createRelatedTab, navigateFromPage } from './related-tab';
import { describeTab, waitForCommit, withoutFragment } from './tabs';

/** How long the hub has to claim a download after its tab has closed. */
const CLAIM_TIMEOUT_MS = 10_000;

/**
 * For each of our new tabs that has no real page yet, the URL that Chrome would record for a download in it. When a
 * navigation replaces a document, that is the old document's URL.
 */
const downloadUrls = new Map<number, string>();

export const downloadUrlOf = (tabId: number) => downloadUrls.get(tabId);

/**
 * Runs `navigate`, and closes the tab later if the response is a download or has no content. Chrome does that by itself
 * only for a tab that has never had a document.
 */
function startNavigation<Result>(tabId: number, navigate: () => Promise<Result>): Promise<Result> {
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const closeIfAborted = async (error?: string) => {
    if (error !== 'net::ERR_ABORTED') return void downloadUrls.delete(tabId);
    setTimeout(() => downloadUrls.delete(tabId), CLAIM_TIMEOUT_MS);
    await chrome.tabs.remove(tabId);
  };
  waitForCommit(tabId, () => navigate().then(resolve, reject), { skipBlank: true })
    .then(closeIfAborted)
    .catch(() => downloadUrls.delete(tabId));
  return promise;
}

const positionAfter = ({ windowId, index }: chrome.tabs.Tab) => ({ windowId, index: index + 1 });

async function openUnrelated(opener: chrome.tabs.Tab, openerId: number, request: NewTabRequest): Promise<void> {
  const tab = describeTab(await chrome.tabs.create({ ...positionAfter(opener), active: false, url: 'about:blank' }));
  try {
    // From a placeholder at the same URL, a link to a fragment would only scroll.
    const isSamePage = withoutFragment(request.from) === withoutFragment(request.url);
    const placeholderUrl = isSamePage ? new URL('/?', request.from).href : request.from;
    await loadPlaceholder(tab.id, placeholderUrl);
    downloadUrls.set(tab.id, placeholderUrl);
    await startNavigation(tab.id, () => navigateFromPlaceholder(tab.id, request));
  } catch (error) {
    await chrome.tabs.remove(tab.id);
    throw error;
  }
  emit({ type: 'tabOpened', openerId, tab: { ...tab, url: request.url } });
}

async function openRelated(opener: chrome.tabs.Tab, openerId: number, token: string) {
  // Chrome loads none of our pages in an incognito window.
  const tabId = opener.incognito ? undefined : await createRelatedTab(openerId, token);
  if (tabId === undefined) return navigateFromPage(openerId, token, 'openPopup');
  // Chrome moves no tab into a popup or an app's window. The tab then stays in its minimised window.
  if ((await chrome.windows.get(opener.windowId)).type === 'normal') {
    await moveHiddenTab(tabId, opener);
    // Chrome refuses a position that has come to lie inside a group meanwhile.
    await chrome.tabs.move(tabId, positionAfter(opener)).catch(() => undefined);
  }
  const tab = await chrome.tabs.get(tabId);
  downloadUrls.set(tabId, '');
  const result = await startNavigation(tabId, () => navigateFromPage(openerId, token, 'navigate'));
  if (result?.kind === 'navigated') {
    // The entry has gone if the tab has already loaded a page.
    if (downloadUrls.has(tabId)) downloadUrls.set(tabId, result.downloadUrl);
    emit({ type: 'tabOpened', openerId, tab: { ...describeTab(tab), title: '', url: result.url } });
  } else {
    downloadUrls.delete(tabId);
    await chrome.tabs.remove(tabId);
  }
  return result;
}

export async function openInBackground(openerId: number, request: NewTabRequest): Promise<void> {
  const opener = await chrome.tabs.get(openerId);
  const result = request.token === null ? 'unrelated' : (await openRelated(opener, openerId, request.token))?.kind;
  if (result === 'unrelated') await openUnrelated(opener, openerId, request);
  else if (!result || result === 'blocked') throw new Error('The page has gone, or may not open a window.');
}
