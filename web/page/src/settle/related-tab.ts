// The page's side of opening a related tab: one that keeps its `opener`, or gets a form that only this document can
// submit. `web/extension/src/background/calls/related-tab.ts` describes the steps.
import type { NewTabRequest } from '../../../protocol';
import { openerFrameName, type RelatedTabMessage, type RelatedTabResult } from '../../../related-tab-channel';

/** The hub may never ask for the tab, for example if its call is cancelled. */
const HOLD_TIMEOUT_MS = 60_000;
const BLANK_PAGE_TIMEOUT_MS = 2000;
/**
 * Once the blank page has loaded, reading the tab's `closed`, `location` or `top` logs a false opener policy error in
 * the page's console. Reading its `document` does not.
 */
const CLOSED_CHECK_DELAY_MS = 300;

/** A link or form whose default action was prevented, as it was at that moment. */
export interface HeldNavigation {
  request: NewTabRequest;
  keepsOpener: boolean;
  /** A link's `referrerpolicy` attribute. */
  linkReferrerPolicy?: string;
  /** Set for a form that the extension cannot submit from another tab. */
  form?: { entries: [string, FormDataEntryValue][]; charset: string };
}

/** A hidden place for our own elements. The page can see its host, but nothing inside. */
function hiddenRoot(): ShadowRoot {
  const host = document.createElement('div');
  host.style.setProperty('display', 'none', 'important');
  return document.documentElement.appendChild(host).attachShadow({ mode: 'closed' });
}

/** A new frame has no user activation, so it can look up another window by name without focusing it. */
const blankFrameIn = (root: ShadowRoot) => root.appendChild(document.createElement('iframe')).contentWindow;

/**
 * Makes this window the opener of the window with that name. Chrome focuses a window that is targeted during a user
 * activation, so the activation is used up first, as opening a window would. Delegating a capability does just that.
 */
function adopt(name: string, blankFrame: Window): void {
  if (navigator.userActivation.isActive)
    blankFrame.postMessage('', { targetOrigin: '/', delegate: 'fullscreen' } as WindowPostMessageOptions);
  open('', name);
}

const containsFrame = (parent: Window, frame: Window): boolean =>
  parent === frame ||
  Array.from({ length: parent.length }, (_, n) => parent[n]).some((it) => it && containsFrame(it, frame));

function isInThisPage(name: string): boolean {
  if (document.querySelector(`:is(iframe, frame, object)[name="${CSS.escape(name)}"]`)) return true;
  try {
    return window.name === name || top?.name === name;
  } catch {
    // The top frame has another origin, and hides its name.
    return false;
  }
}

/**
 * Returns whether a frame or window with that name exists. If it is another tab, this also ensures that navigating it
 * will not bring it to the front.
 */
export function prepareExistingTarget(name: string): boolean {
  if (isInThisPage(name)) return true;
  const root = hiddenRoot();
  const [lookupFrame, otherFrame] = [blankFrameIn(root), blankFrameIn(root)];
  const ownOpener = top?.opener as Window | null;
  let exists = false;
  // A frame that is unloading cannot create a window, so there `open` only looks one up.
  lookupFrame?.addEventListener('pagehide', () => {
    const target = lookupFrame.open('', name);
    exists = target !== null;
    if (!target || (top && containsFrame(top, target)) || !otherFrame) return;
    // The lookup has made the unloading frame the target's opener, so this window takes its place. If the target is
    // the window that opened this one, only the activation is used up.
    adopt(target === ownOpener ? '_self' : name, otherFrame);
  });
  lookupFrame?.frameElement?.remove();
  root.host.remove();
  return exists;
}

/** Replaces the extension's page with a blank one of this origin. Returns false if that cuts the tab off from us. */
async function loadBlankPage(tab: Window, url: string): Promise<boolean> {
  tab.location.replace(url);
  // No event reaches us from a window of another origin, so this polls.
  for (const start = performance.now(); performance.now() < start + BLANK_PAGE_TIMEOUT_MS;) {
    try {
      return tab.document.URL === url;
    } catch {
      if (performance.now() > start + CLOSED_CHECK_DELAY_MS && tab.closed) break;
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }
  return false;
}

function inputFor([name, value]: [string, FormDataEntryValue]): HTMLInputElement {
  const input = document.createElement('input');
  if (typeof value === 'string') return Object.assign(input, { type: 'hidden', name, value });
  const transfer = new DataTransfer();
  // An input with no file chosen gives a nameless file, and Chrome crashes if that one is submitted again.
  if (value.name) transfer.items.add(value);
  return Object.assign(input, { type: 'file', name, files: transfer.files });
}

/** Follows a copy of the link or form inside the blank tab, where the page's listeners do not see it again. */
function navigate({ request, linkReferrerPolicy, form }: HeldNavigation, tab: Window) {
  const { url, referrerPolicy } = request;
  if (!request.form && !linkReferrerPolicy) {
    // Unlike a link, this leaves no blank entry in the tab's history.
    tab.document.location.replace(url);
    return { url, downloadUrl: tab.document.URL };
  }
  // This gives the blank document our URL, which becomes the referrer.
  const blank = tab.document.open();
  if (!request.form) {
    Object.assign(blank.createElement('a'), { href: url, referrerPolicy }).click();
    return { url, downloadUrl: url };
  }
  const { method, encoding, fields } = request.form;
  const rel = referrerPolicy === 'no-referrer' ? 'noreferrer' : '';
  const settings = { action: url, method, enctype: encoding, acceptCharset: form?.charset ?? 'utf-8', rel };
  const element = Object.assign(blank.appendChild(blank.createElement('form')), settings);
  element.append(...(form?.entries ?? fields).map(inputFor));
  HTMLFormElement.prototype.submit.call(element);
  const sent = method === 'post' ? url : Object.assign(new URL(url), { search: new URLSearchParams(fields) }).href;
  return { url: sent, downloadUrl: sent };
}

async function navigateRelatedTab(
  held: HeldNavigation,
  { token, step }: RelatedTabMessage,
  root: ShadowRoot,
): Promise<RelatedTabResult> {
  const { request, keepsOpener, form } = held;
  const blankFrame = blankFrameIn(root);
  const related = step === 'navigate' ? blankFrame?.open('', token, 'popup') : null;
  // The token makes the blank page's URL unique, so that a download from it cannot be mistaken for another.
  const isReachable = blankFrame && related && (await loadBlankPage(related, `about:blank?${token}`));
  // The page's Cross-Origin-Opener-Policy has cut the tab off, as it would any tab of another origin.
  if (!isReachable && related?.closed && !form && new URL(request.url).origin !== origin) return { kind: 'unrelated' };
  // The lookup made the blank frame the tab's opener. Unless we adopt the tab, removing that frame leaves it with none.
  if (isReachable && keepsOpener) adopt(token, blankFrame);
  blankFrame?.frameElement?.remove();
  const tab = isReachable ? related : open('', '', 'popup');
  if (!tab) return { kind: 'blocked' };

  // Chrome gives a copy of the session storage only to a window that the page creates.
  if (isReachable && keepsOpener) copySessionStorage(tab);
  tab.name = request.windowName;
  if (!isReachable && !keepsOpener) tab.opener = null;
  const urls = navigate(held, tab);
  return isReachable ? { kind: 'navigated', ...urls } : { kind: 'popup' };
}

function copySessionStorage(tab: Window): void {
  try {
    for (let index = 0; index < sessionStorage.length; index++) {
      const key = sessionStorage.key(index) ?? '';
      tab.sessionStorage.setItem(key, sessionStorage.getItem(key) ?? '');
    }
  } catch {
    // The person's settings deny storage to this document.
  }
}

/** Keeps the navigation until the extension has a related tab for it. Returns the token that names it. */
export function holdForRelatedTab(held: HeldNavigation): string {
  const token = crypto.getRandomValues(new Uint32Array(4)).join('-');
  let root: ShadowRoot | undefined;
  const release = () => {
    chrome.runtime.onMessage.removeListener(onMessage);
    root?.host.remove();
  };
  const onMessage = (message: RelatedTabMessage, _: unknown, reply: (result?: RelatedTabResult) => void) => {
    if (message.token !== token) return false;
    root ??= hiddenRoot();
    if (message.step === 'addFrame') {
      root.append(Object.assign(document.createElement('iframe'), { name: openerFrameName(token) }));
      reply();
      return false;
    }
    void navigateRelatedTab(held, message, root)
      .then(reply, () => reply())
      .finally(release);
    return true;
  };
  chrome.runtime.onMessage.addListener(onMessage);
  setTimeout(release, HOLD_TIMEOUT_MS);
  return token;
}
