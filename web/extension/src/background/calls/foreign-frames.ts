// Chrome detaches the debugger from a tab that contains another extension's frame, and password managers add one
// whenever a field gets the focus. Such frames are removed while an agent works in the tab, and restored afterwards.

/** The page restores the frames by itself this long after the last renewal, even if this worker has died. */
const REMOVAL_MS = 30_000;
const RENEW_AFTER_MS = 5_000;
const ATTEMPT_TIMEOUT_MS = 500;

/** For each tab whose frames are being removed, when that was last renewed. */
const renewedAt = new Map<number, number>();

/**
 * Chrome injects this function into each frame, so it can use nothing from outside its own body. A duration of 0
 * restores the frames at once.
 */
function removeFramesFor(milliseconds: number): void {
  const MAX_REMOVALS_AT_ONCE = 50;
  const world = globalThis as { foreignFrames?: { renew(milliseconds: number): void } };
  if (world.foreignFrames) return world.foreignFrames.renew(milliseconds);
  if (!milliseconds || document.contentType === 'application/pdf') return;

  // If the other extension removes its frame meanwhile, the frame leaves this fragment and is not restored.
  const holder = new DocumentFragment();
  // Keyed by URL, because an extension that misses its frame creates another, and only the newest should be restored.
  const places = new Map<string, { frame: Element; parent: ParentNode | null; next: Node | null }>();
  let removals = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const remove = (frame: HTMLIFrameElement) => {
    // An extension that adds its frame again at once would otherwise hang the page in an endless loop.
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
          remove(element);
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

async function injectRemoval(tabId: number, milliseconds: number): Promise<void> {
  const target = { tabId, allFrames: true };
  await chrome.scripting.executeScript({
    target,
    injectImmediately: true,
    func: removeFramesFor,
    args: [milliseconds],
  });
}

/** Removes the frames that are there now, and for a while any new one before it has loaded. */
export async function removeForeignFrames(tabId: number): Promise<void> {
  renewedAt.set(tabId, Date.now());
  await injectRemoval(tabId, REMOVAL_MS);
}

/** Called for each command, so that the frames do not come back in the middle of an agent's work. */
export function extendFrameRemoval(tabId: number): void {
  const renewed = renewedAt.get(tabId);
  if (renewed === undefined) return;
  const age = Date.now() - renewed;
  if (age > REMOVAL_MS) renewedAt.delete(tabId);
  else if (age > RENEW_AFTER_MS) removeForeignFrames(tabId).catch(() => undefined);
}

/** Called when the agent leaves the tab or the person turns to it, since they may want their password manager. */
export function restoreForeignFrames(tabId: number): void {
  if (renewedAt.delete(tabId)) injectRemoval(tabId, 0).catch(() => undefined);
}

export function restoreAllForeignFrames(): void {
  [...renewedAt.keys()].forEach(restoreForeignFrames);
}

/**
 * Focus emulation ends with the debugger session, so each new session would focus the field again, and the password
 * manager would add the frame that detaches the debugger again. After a key event, Chrome treats the page as focused
 * with or without a debugger. Input is ignored during this one, so the page never gets it and the real focus does not
 * move.
 */
export async function keepPageFocused(tabId: number): Promise<void> {
  const send = (method: string, params: Record<string, unknown>) =>
    chrome.debugger.sendCommand({ tabId }, method, params);
  await Promise.allSettled([
    send('Input.setIgnoreInputEvents', { ignore: true }),
    send('Input.dispatchKeyEvent', { type: 'keyUp' }),
    send('Input.setIgnoreInputEvents', { ignore: false }),
  ]);
}

/** For a tab that may have no such frame. Its page may be one that takes no scripts, or be held by a dialog. */
export async function tryRemovingForeignFrames(tabId: number): Promise<void> {
  const timeout = new Promise((resolve) => setTimeout(resolve, ATTEMPT_TIMEOUT_MS));
  await Promise.race([removeForeignFrames(tabId).catch(() => {}), timeout]);
}
