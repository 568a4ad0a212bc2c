// Makes a new tab's first request look as if it came from the page that asked for the tab.
//
// When an extension navigates a tab, the server sees what it would if the person had typed the address: there is no
// referrer, and SameSite cookies are sent that a link from another site must not get. So the tab first loads a
// placeholder, which is an empty document at the page's URL that never touches the network, and navigates from there.
import type { NewTabRequest } from '../../../../protocol';
import { waitForCommit } from './tabs';

export async function loadPlaceholder(tabId: number, url: string): Promise<void> {
  const send = (method: string, params: Record<string, unknown>) =>
    chrome.debugger.sendCommand({ tabId }, method, params);
  const fulfill = (source: chrome.debugger.Debuggee, method: string, params?: object) => {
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
  chrome.debugger.onEvent.addListener(fulfill);
  try {
    await Promise.all([
      send('Network.enable', {}),
      send('Network.setBypassServiceWorker', { bypass: true }),
      send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] }),
    ]);
    await waitForCommit(tabId, () => send('Page.navigate', { url }), { skipBlank: true });
    // A page may close its own tab only if the history has no other entry, such as our `about:blank`.
    await send('Page.resetNavigationHistory', {});
  } finally {
    chrome.debugger.onEvent.removeListener(fulfill);
    await chrome.debugger.detach({ tabId });
  }
}

/** Chrome injects this function into the placeholder, so it can use nothing from outside its own body. */
function navigate({ url, referrerPolicy, windowName, form }: NewTabRequest): void {
  window.name = windowName;
  document.head.append(Object.assign(document.createElement('meta'), { name: 'referrer', content: referrerPolicy }));
  if (!form) return location.replace(url);
  const element = Object.assign(document.createElement('form'), {
    action: url,
    method: form.method,
    enctype: form.encoding,
  });
  // A field named `submit` would hide the method.
  const submit = element.submit.bind(element);
  const inputs = form.fields.map(([name, value]) =>
    Object.assign(document.createElement('input'), { type: 'hidden', name, value }),
  );
  element.append(...inputs);
  document.body.append(element);
  submit();
}

export function navigateFromPlaceholder(tabId: number, request: NewTabRequest): Promise<unknown> {
  return chrome.scripting.executeScript({ target: { tabId }, func: navigate, args: [request] });
}
