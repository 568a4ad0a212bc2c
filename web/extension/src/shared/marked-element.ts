// Marks, in a web page, the element that the person is about to send to an agent.
import type { PointedGlobal } from '../../../pointed-element';

export interface Mark {
  tabId: number;
  frameId: number;
  token: string;
}

/** Runs in the page's isolated world, so it can use nothing else from this file. */
async function markInPage(token: string, awaitsClick: boolean): Promise<string | undefined> {
  const world = globalThis as PointedGlobal;
  const hovered = () => {
    let found: Element | undefined;
    for (let root: ParentNode | null | undefined = document; root;) {
      const next: Element | undefined = [...root.querySelectorAll(':hover')].at(-1);
      found = next ?? found;
      root = next instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(next) : undefined;
    }
    return found;
  };
  const clicked = () =>
    new Promise<Element | undefined>((resolve) => {
      const done = new AbortController();
      const signal = AbortSignal.any([done.signal, AbortSignal.timeout(15_000)]);
      signal.addEventListener('abort', () => resolve(undefined));
      const swallow = (event: Event) => {
        if (!event.isTrusted) return;
        event.preventDefault();
        event.stopImmediatePropagation();
        // A disabled control gets no click, so the release decides.
        if (event.type !== 'pointerup') return;
        resolve(hovered());
        setTimeout(() => done.abort());
      };
      for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
        addEventListener(type, swallow, { capture: true, signal });
      }
    });
  // Chrome does not say what the menu was opened on. The page script has seen it, if an agent has read this page.
  // Otherwise it is the element that the page still takes to be under the pointer.
  const seen = world.menuTarget?.deref();
  const element = awaitsClick ? await clicked() : seen?.isConnected ? seen : hovered();
  if (!element) return undefined;
  world.pointed?.outline.cancel();
  // An animation changes nothing in the DOM, and ends by itself.
  const frame = { outline: '3px solid #0f766e', outlineOffset: '1px' };
  world.pointed = { token, element, outline: element.animate([frame, frame], 600_000) };
  const text = element instanceof HTMLElement ? element.innerText.replace(/\s+/g, ' ').trim() : '';
  return `<${element.localName}> ${text.slice(0, 80)}`;
}

function unmarkInPage(token: string): void {
  const { pointed } = globalThis as PointedGlobal;
  if (pointed?.token === token) pointed.outline.cancel();
}

/** Outlines the element that the menu was opened on, or the one that is clicked next. Returns words for it. */
export async function markElement({ tabId, frameId, token }: Mark, awaitsClick = false): Promise<string | undefined> {
  const target = { tabId, frameIds: [frameId] };
  const marking = chrome.scripting.executeScript({
    target,
    func: markInPage,
    args: [token, awaitsClick],
    injectImmediately: true,
  });
  return (await marking.catch(() => []))[0]?.result ?? undefined;
}

export function unmarkElement({ tabId, frameId, token }: Mark): void {
  const target = { tabId, frameIds: [frameId] };
  chrome.scripting.executeScript({ target, func: unmarkInPage, args: [token] }).catch(() => {});
}
