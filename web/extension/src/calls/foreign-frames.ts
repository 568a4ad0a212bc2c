// Chrome allows no debugger in a tab that holds another extension's frame, and password managers add one at each focus.

/** Ends the watch even if this worker dies. */
const LONGEST_WATCH_MS = 30_000;

const watchedTabs = new Set<number>();

/** Runs in each frame of a tab, so it can use nothing from outside itself. */
function watchInFrame(milliseconds: number): void {
  const world = globalThis as { foreignFrames?: MutationObserver };
  world.foreignFrames?.disconnect();
  if (!milliseconds || document.contentType === 'application/pdf') return;

  const sweep = (start: ParentNode) => {
    const roots = [start];
    for (const root of roots) {
      if (!(root instanceof Element))
        observer.observe(root, { subtree: true, childList: true, attributeFilter: ['src'] });
      for (const element of [...(root instanceof Element ? [root] : []), ...root.querySelectorAll('*')]) {
        const inner = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
        if (inner) roots.push(inner);
        if (element.matches('iframe[src^="chrome-extension:"]')) element.remove();
      }
    }
  };
  const observer = new MutationObserver((records) => {
    const changed = records.flatMap(({ type, target, addedNodes }) =>
      type === 'attributes' ? target : [...addedNodes],
    );
    changed.filter((node) => node instanceof Element).forEach(sweep);
  });
  world.foreignFrames = observer;
  setTimeout(() => observer.disconnect(), milliseconds);
  sweep(document);
}

async function watch(tabId: number, milliseconds: number): Promise<void> {
  const target = { tabId, allFrames: true };
  await chrome.scripting.executeScript({ target, injectImmediately: true, func: watchInFrame, args: [milliseconds] });
}

/** Removes those that are there, and for a while any new one before it has loaded. */
export async function keepForeignFramesOut(tabId: number): Promise<void> {
  watchedTabs.add(tabId);
  await watch(tabId, LONGEST_WATCH_MS);
}

/** The person may now want their password manager. */
export function letForeignFramesIn(tabId: number): void {
  if (watchedTabs.delete(tabId)) watch(tabId, 0).catch(() => undefined);
}
