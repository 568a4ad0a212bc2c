// Chrome allows no debugger in a tab that holds another extension's frame, and password managers add one at each focus.
// Such frames are set aside while an agent works in the tab, and put back afterwards.

/** The frames come back this long after the last renewal, even if this worker dies. */
const WATCH_MS = 30_000;
const RENEW_AFTER_MS = 5_000;

/** When each tab's watch was last renewed. */
const watchedTabs = new Map<number, number>();

/** Runs in each frame of a tab, so it can use nothing from outside itself. With no time, it ends the watch. */
function watchInFrame(milliseconds: number): void {
  const MAX_REMOVALS_AT_ONCE = 50;
  const world = globalThis as { foreignFrames?: { renew(milliseconds: number): void } };
  if (world.foreignFrames) return world.foreignFrames.renew(milliseconds);
  if (!milliseconds || document.contentType === 'application/pdf') return;

  // A frame that its owner removes meanwhile leaves this holder, and so is not put back.
  const holder = new DocumentFragment();
  // By address, since an owner that misses its frame makes another, and wants only the newest.
  const places = new Map<string, { frame: Element; parent: ParentNode | null; next: Node | null }>();
  let removals = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const setAside = (frame: HTMLIFrameElement) => {
    // An owner that puts its frame back at once would otherwise keep the page in an endless loop.
    if (!removals++) setTimeout(() => (removals = 0));
    if (removals > MAX_REMOVALS_AT_ONCE) return;
    const address = frame.src.replace(/[?#].*/, '');
    const earlier = places.get(address)?.frame;
    if (earlier?.parentNode === holder) earlier.remove();
    places.set(address, { frame, parent: frame.parentNode, next: frame.nextSibling });
    holder.append(frame);
  };
  const sweep = (start: ParentNode) => {
    const roots = [start];
    for (const root of roots) {
      if (!(root instanceof Element))
        observer.observe(root, { subtree: true, childList: true, attributeFilter: ['src'] });
      for (const element of [...(root instanceof Element ? [root] : []), ...root.querySelectorAll('*')]) {
        const inner = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
        if (inner) roots.push(inner);
        if (element instanceof HTMLIFrameElement && element.isConnected && element.src.startsWith('chrome-extension:'))
          setAside(element);
      }
    }
  };
  const observer = new MutationObserver((records) => {
    const changed = records.flatMap(({ type, target, addedNodes }) =>
      type === 'attributes' ? target : [...addedNodes],
    );
    changed.filter((node) => node instanceof Element).forEach(sweep);
  });
  const end = () => {
    observer.disconnect();
    delete world.foreignFrames;
    for (const { frame, parent, next } of places.values()) {
      if (frame.parentNode === holder) parent?.insertBefore(frame, next?.parentNode === parent ? next : null);
    }
  };
  const renew = (milliseconds: number) => {
    clearTimeout(timer);
    if (!milliseconds) return end();
    timer = setTimeout(end, milliseconds);
    sweep(document);
  };
  world.foreignFrames = { renew };
  renew(milliseconds);
}

async function watch(tabId: number, milliseconds: number): Promise<void> {
  const target = { tabId, allFrames: true };
  await chrome.scripting.executeScript({ target, injectImmediately: true, func: watchInFrame, args: [milliseconds] });
}

/** Sets aside those that are there, and for a while any new one before it has loaded. */
export async function keepForeignFramesOut(tabId: number): Promise<void> {
  watchedTabs.set(tabId, Date.now());
  await watch(tabId, WATCH_MS);
}

/** Called for each command, so that the frames do not come back in the middle of an agent's work. */
export function renewWatch(tabId: number): void {
  const renewed = watchedTabs.get(tabId);
  if (renewed === undefined) return;
  const age = Date.now() - renewed;
  if (age > WATCH_MS) watchedTabs.delete(tabId);
  else if (age > RENEW_AFTER_MS) keepForeignFramesOut(tabId).catch(() => undefined);
}

/** The person may now want their password manager. */
export function letForeignFramesIn(tabId: number): void {
  if (watchedTabs.delete(tabId)) watch(tabId, 0).catch(() => undefined);
}

export function letForeignFramesInEverywhere(): void {
  [...watchedTabs.keys()].forEach(letForeignFramesIn);
}

/**
 * Emulated focus ends with the debugger, so each new attachment would focus the field again, which brings back the frame
 * that drops the debugger. A key event makes Chrome count the page as focused with or without a debugger. Input is
 * switched off around this one, so the page never gets it. The person's keyboard focus does not move.
 */
export async function holdPageFocus(tabId: number): Promise<void> {
  const send = (method: string, params: Record<string, unknown>) =>
    chrome.debugger.sendCommand({ tabId }, method, params);
  await Promise.allSettled([
    send('Input.setIgnoreInputEvents', { ignore: true }),
    send('Input.dispatchKeyEvent', { type: 'keyUp' }),
    send('Input.setIgnoreInputEvents', { ignore: false }),
  ]);
}
