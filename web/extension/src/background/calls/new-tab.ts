// Opening a page's link or form in a new tab without raising the window.
//
// A tab that an extension sends somewhere looks to the server as if the person had typed the address: no referrer, and
// cookies that another site's link must not get. So the tab first gets an empty stand-in for the page that opened it,
// which never touches the network, and goes on from there.
import type { NewTabRequest } from '../../../../protocol';
import { emit } from '../connection';
import { describeTab, untilCommitted } from './tabs';

const CLAIMED_WITHIN_MS = 10_000;

/** The address of the stand-in of each tab that has shown nothing else. Chrome files a download there under it. */
const standIns = new Map<number, string>();

export const standInOf = (tabId: number) => standIns.get(tabId);

/** Runs in the stand-in. */
function goOn({ url, referrerPolicy, form }: NewTabRequest): void {
  document.head.append(Object.assign(document.createElement('meta'), { name: 'referrer', content: referrerPolicy }));
  if (!form) return location.replace(url);
  const element = Object.assign(document.createElement('form'), {
    action: url,
    method: form.method,
    enctype: form.encoding,
  });
  const submit = element.submit.bind(element);
  const inputs = form.fields.map(([name, value]) =>
    Object.assign(document.createElement('input'), { type: 'hidden', name, value }),
  );
  element.append(...inputs);
  document.body.append(element);
  submit();
}

async function loadStandIn(tabId: number, url: string): Promise<void> {
  const send = (method: string, params: Record<string, unknown>) =>
    chrome.debugger.sendCommand({ tabId }, method, params);
  const answer = (source: chrome.debugger.Debuggee, method: string, params?: object) => {
    if (source.tabId !== tabId || method !== 'Fetch.requestPaused') return;
    const responseHeaders = [
      { name: 'Content-Type', value: 'text/html; charset=utf-8' },
      { name: 'Cache-Control', value: 'no-store' },
    ];
    const body = btoa('<!doctype html><link rel="icon" href="data:,"><body>');
    const { requestId } = params as { requestId: string };
    send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body }).catch(() => {});
  };
  await chrome.debugger.attach({ tabId }, '1.3');
  chrome.debugger.onEvent.addListener(answer);
  try {
    await Promise.all([
      send('Network.enable', {}),
      send('Network.setBypassServiceWorker', { bypass: true }),
      send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] }),
    ]);
    await untilCommitted(
      tabId,
      () => send('Page.navigate', { url }),
      (loaded) => loaded === 'about:blank',
    );
  } finally {
    chrome.debugger.onEvent.removeListener(answer);
    await chrome.debugger.detach({ tabId });
  }
}

/** Chrome closes a new tab whose address turns out to be a download, but not one that has shown the stand-in. */
async function closeIfNoPage(tabId: number, navigation: Promise<string | undefined>): Promise<void> {
  if ((await navigation) !== 'net::ERR_ABORTED') return void standIns.delete(tabId);
  setTimeout(() => standIns.delete(tabId), CLAIMED_WITHIN_MS);
  await chrome.tabs.remove(tabId);
}

export async function openInBackground(openerId: number, request: NewTabRequest): Promise<void> {
  const { windowId, index } = await chrome.tabs.get(openerId);
  const tab = describeTab(await chrome.tabs.create({ windowId, index: index + 1, active: false, url: 'about:blank' }));
  try {
    // With the fragment, a link to a part of the same page would load nothing.
    const isSamePage = request.from.split('#')[0] === request.url.split('#')[0];
    const standIn = isSamePage ? new URL('/?', request.from).href : request.from;
    await loadStandIn(tab.id, standIn);
    standIns.set(tab.id, standIn);
    const script = { target: { tabId: tab.id }, func: goOn, args: [request] as [NewTabRequest] };
    const { promise: started, resolve, reject } = Promise.withResolvers<unknown>();
    const navigation = untilCommitted(tab.id, () => chrome.scripting.executeScript(script).then(resolve, reject));
    closeIfNoPage(tab.id, navigation).catch(() => {});
    await started;
  } catch (error) {
    await chrome.tabs.remove(tab.id);
    throw error;
  }
  emit({ type: 'tabOpened', openerId, tab: { ...tab, url: request.url } });
}
