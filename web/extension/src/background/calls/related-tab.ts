// Opens a background tab that has the web page as its `opener`, without raising Chrome's window.
//
// A page can only script or navigate tabs of its own browsing context group, and `tabs.create` always starts a new
// group. `windows.create` with `setSelfAsOpener` does not, if it is called from a frame inside the page. So:
//
// 1. The page script adds a hidden frame, and the worker loads opener.html in it through the debugger. That page is
//    therefore not a web-accessible resource, by which any website could detect the extension.
// 2. The frame creates a minimised window, whose tab takes the request's token as its name.
// 3. The worker moves the tab next to the page's own.
// 4. The page script finds the tab by its name, and follows the link or submits the form into it.
import { openerFrameName, type RelatedTabMessage, type RelatedTabResult } from '../../../../related-tab-channel';

/** After this the page opens a popup instead, which Chrome allows only within five seconds of the click. */
const CREATE_TIMEOUT_MS = 3000;

function sendToPage<Reply>(tabId: number, message: RelatedTabMessage): Promise<Reply | undefined> {
  return chrome.tabs.sendMessage<RelatedTabMessage, Reply | undefined>(tabId, message);
}

/** Returns the id of the new tab, which is still in its minimised window, or undefined if it could not be created. */
export function createRelatedTab(openerId: number, token: string): Promise<number | undefined> {
  const { promise, resolve } = Promise.withResolvers<number | undefined>();
  const fail = () => resolve(undefined);
  let frameId: string | undefined;
  const loadOpenerPage = ({ tabId }: chrome.debugger.Debuggee, method: string, params?: object) => {
    if (tabId !== openerId) return;
    const event = params as { frame?: { id: string; name?: string }; frameId?: string };
    if (method === 'Page.frameNavigated' && event.frame?.name === openerFrameName(token)) frameId = event.frame.id;
    // A navigation that starts before the frame's first blank document has loaded can hang.
    if (method !== 'Page.frameStoppedLoading' || event.frameId !== frameId) return;
    chrome.debugger.onEvent.removeListener(loadOpenerPage);
    chrome.debugger
      .sendCommand({ tabId }, 'Page.navigate', {
        frameId,
        url: chrome.runtime.getURL(`opener.html#${token}`),
      })
      .then((result?: { errorText?: string }) => result?.errorText && fail(), fail);
  };
  const onTabReady = ({ name, sender }: chrome.runtime.Port) => {
    if (name === token && sender?.origin === location.origin) resolve(sender.tab?.id);
  };
  const timer = setTimeout(fail, CREATE_TIMEOUT_MS);
  chrome.debugger.onEvent.addListener(loadOpenerPage);
  chrome.runtime.onConnect.addListener(onTabReady);
  sendToPage(openerId, { token, step: 'addFrame' }).catch(fail);
  return promise.finally(() => {
    clearTimeout(timer);
    chrome.debugger.onEvent.removeListener(loadOpenerPage);
    chrome.runtime.onConnect.removeListener(onTabReady);
  });
}

/** Has the page follow its link or submit its form. Returns undefined if the document has gone. */
export const navigateFromPage = (openerId: number, token: string, step: 'navigate' | 'openPopup') =>
  sendToPage<RelatedTabResult>(openerId, { token, step }).catch(() => undefined);
