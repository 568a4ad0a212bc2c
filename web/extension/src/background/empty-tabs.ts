// Pages often open an empty tab, and then send a form or a file's URL to it. The hub has to hear of that URL in order
// to find the download.
import { isAttached } from './calls/debugger';
import { emit } from './connection';

/** The tabs that an attached page has opened, until they have a page of their own. */
const emptyTabs = new Map<number, { openerId: number; firstUrl: string }>();

export function relayRedirectsOfEmptyTabs(): void {
  const { onCreatedNavigationTarget, onBeforeNavigate, onCommitted } = chrome.webNavigation;
  onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) => {
    if (isAttached(sourceTabId)) emptyTabs.set(tabId, { openerId: sourceTabId, firstUrl: url });
  });
  onBeforeNavigate.addListener(({ tabId, frameId, url }) => {
    const opened = frameId === 0 ? emptyTabs.get(tabId) : undefined;
    if (opened && url !== opened.firstUrl) emit({ type: 'openedTabRedirected', openerId: opened.openerId, tabId, url });
  });
  onCommitted.addListener(({ tabId, url }) => url !== 'about:blank' && emptyTabs.delete(tabId));
  chrome.tabs.onRemoved.addListener((tabId) => emptyTabs.delete(tabId));
}
