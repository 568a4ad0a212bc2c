import type { Handlers } from '../../../../handlers';
import type { TabCalls, TabInfo } from '../../../../protocol';
import { emit } from '../connection';
import { restoreForeignFrames } from './foreign-frames';

/** The hub has its own, shorter timeouts. This one only keeps listeners from piling up. */
const COMMIT_TIMEOUT_MS = 60_000;

export function describeTab(tab: chrome.tabs.Tab): TabInfo {
  return {
    id: tab.id ?? chrome.tabs.TAB_ID_NONE,
    windowId: tab.windowId,
    index: tab.index,
    groupId: tab.groupId === chrome.tabGroups.TAB_GROUP_ID_NONE ? null : tab.groupId,
    title: tab.title ?? '',
    url: tab.url || (tab.pendingUrl ?? ''),
    active: tab.active,
    pinned: tab.pinned,
    audible: tab.audible ?? false,
    discarded: tab.discarded,
    loading: tab.status === 'loading',
    incognito: tab.incognito,
  };
}

const findTab = (tabId: number) => chrome.tabs.get(tabId).then(describeTab, () => null);

async function windowForNewTab(preferred: number | null): Promise<number | undefined> {
  const windows = (await chrome.windows.getAll({ windowTypes: ['normal'] })).filter((window) => !window.incognito);
  if (windows.some(({ id }) => id === preferred)) return preferred ?? undefined;
  const focused = await chrome.windows.getLastFocused({ windowTypes: ['normal'] }).catch(() => undefined);
  return (windows.find(({ id }) => id === focused?.id) ?? windows[0])?.id;
}

async function openBlankTab(preferredWindow: number | null, active: boolean): Promise<chrome.tabs.Tab | undefined> {
  const windowId = await windowForNewTab(preferredWindow);
  if (windowId !== undefined) return chrome.tabs.create({ windowId, active, url: 'about:blank' });
  // The browser can run with no window. A new window takes the focus unless it is minimised.
  const window = await chrome.windows.create({ url: 'about:blank', state: active ? 'normal' : 'minimized' });
  return window?.tabs?.[0];
}

export const withoutFragment = (url: string) => url.split('#')[0];

/**
 * Runs `navigate`, and waits until the tab commits a document or fails to. Returns Chrome's name for the error, if any.
 * With `skipBlank`, `about:blank` does not count, because a new tab may still be loading it.
 */
export async function waitForCommit(
  tabId: number,
  navigate: () => Promise<unknown>,
  { skipBlank = false } = {},
): Promise<string | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<string | undefined>();
  const onSettled = (details: { tabId: number; frameId: number; url: string; error?: string }) => {
    const isSkipped = !details.url || (skipBlank && details.url.startsWith('about:blank'));
    if (details.tabId === tabId && details.frameId === 0 && !isSkipped) resolve(details.error);
  };
  const timer = setTimeout(() => reject(new Error('The tab did not load.')), COMMIT_TIMEOUT_MS);
  chrome.webNavigation.onCommitted.addListener(onSettled);
  chrome.webNavigation.onErrorOccurred.addListener(onSettled);
  try {
    return (await Promise.all([navigate(), promise]))[1];
  } finally {
    clearTimeout(timer);
    chrome.webNavigation.onCommitted.removeListener(onSettled);
    chrome.webNavigation.onErrorOccurred.removeListener(onSettled);
  }
}

export const tabCalls: Handlers<TabCalls> = {
  ListTabs: async () => (await chrome.tabs.query({})).map(describeTab),

  GetTab: ({ tabId }) => findTab(tabId),

  async CreateTab({ windowId, active }) {
    const tab = await openBlankTab(windowId, active);
    if (tab?.id === undefined) throw new Error('The browser opened no tab.');
    return describeTab((await chrome.tabs.update(tab.id, { autoDiscardable: false })) ?? tab);
  },

  async ShowTab({ tabId }) {
    restoreForeignFrames(tabId);
    const tab = await chrome.tabs.update(tabId, { active: true });
    if (tab) await chrome.windows.update(tab.windowId, { focused: true });
  },

  async AllowDiscarding({ tabId }) {
    await chrome.tabs.update(tabId, { autoDiscardable: true });
  },

  CloseTabs: ({ tabIds }) => chrome.tabs.remove(tabIds),

  async ReloadTab({ tabId }) {
    await waitForCommit(tabId, () => chrome.tabs.reload(tabId));
  },

  async NavigateTab({ tabId, url }) {
    await waitForCommit(tabId, () => chrome.tabs.update(tabId, { url }));
  },
};

export function relayTabEvents(): void {
  const { onUpdated, onActivated, onAttached, onMoved, onCreated, onRemoved } = chrome.tabs;
  for (const change of [onUpdated, onActivated, onAttached, onMoved, onCreated, onRemoved]) {
    change.addListener(() => emit({ type: 'tabsChanged' }));
  }
  onActivated.addListener(({ tabId }) => restoreForeignFrames(tabId));
  onRemoved.addListener((tabId) => emit({ type: 'tabRemoved', tabId }));
  chrome.tabs.onReplaced.addListener((newId, oldId) => {
    emit({ type: 'tabReplaced', oldId, newId });
    emit({ type: 'tabRemoved', tabId: oldId });
  });

  // `tabs.onCreated` would not do, because a new tab's `openerTabId` is often missing.
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) => {
    void findTab(tabId).then((tab) => {
      if (tab) emit({ type: 'tabOpened', openerId: sourceTabId, tab: { ...tab, url: tab.url || url } });
    });
  });
}
