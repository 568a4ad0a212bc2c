// Reports whether a document has rendered its content and stopped changing.
import type { ReadStability, Stability } from '../../../protocol';
import { isVisible, scopesIn } from '../dom';
import { delay, drainTasks, frameAfterLoad } from '../runtime/waits';
import { watchSignal } from '../runtime/watching';
import { ContentChanges } from './content-changes';
import { animatedSpinners, isShowing, spinnersIn } from './spinners';
import { Tracker } from './tracker';

/** The hub polls several times a second while it waits, so stop observing after this long without a call. */
const WATCH_TIMEOUT_MS = 1000;
/** A page with more elements than this is not an empty app shell or a splash screen. */
const MAX_SHELL_ELEMENTS = 400;
/** On a blank page, a timer that is due within this time may be the one that shows the content. */
const MAX_REVEAL_MS = 3000;
const CONTENT = 'a[href], button, input, select, textarea, canvas, video, iframe, embed, object, [contenteditable]';

let watch: { changes: ContentChanges; askedAt: number } | undefined;

async function keepWatching(state: NonNullable<typeof watch>, isShell: boolean): Promise<void> {
  const observer = new MutationObserver((records) => state.changes.note(records));
  const signal = watchSignal();
  const observe = (scope: Node) => observer.observe(scope, { subtree: true, childList: true, characterData: true });
  observe(document);
  // Finding shadow roots walks the whole page, so on a large page do it only if the hub asks a second time.
  if (!isShell) await delay(50, signal);
  if (isShell || state.askedAt > state.changes.lastAt) scopesIn(document).forEach(observe);
  while (!signal.aborted && performance.now() < state.askedAt + WATCH_TIMEOUT_MS)
    await delay(WATCH_TIMEOUT_MS / 4, signal);
  observer.disconnect();
  watch = undefined;
}

/** Restarts the count of unchanged time, because stability before an action says nothing about the page after it. */
export function resetStability(): void {
  if (watch) watch.changes.lastAt = performance.now();
}

/** Stops at the first visible content, so a large page costs no more than a small one. */
function showsContent(scope: Node): boolean {
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Element) {
      if (node.matches(CONTENT) && isVisible(node)) return true;
    } else if (node.nodeValue?.trim()) {
      const parent = node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement;
      if (parent && isVisible(parent)) return true;
    }
  }
  return false;
}

/** Checks visibility rather than size, because some apps render everything hidden and show it when it is complete. */
function isBlank(): boolean {
  const { body, scripts } = document;
  if (!scripts.length || !(body instanceof HTMLBodyElement)) return false;
  return !showsContent(body) && !scopesIn(body).some((scope) => scope !== body && showsContent(scope));
}

export async function readStability({ channel }: ReadStability): Promise<Stability> {
  const tracker = new Tracker(channel);
  if (!watch && window === top) {
    const frame = frameAfterLoad();
    // Chrome applies `autofocus` when it renders a frame.
    if (tracker.status().dependsOnFrames || document.querySelector('[autofocus]')) await frame;
    await drainTasks();
  }
  const now = performance.now();
  const root = document.documentElement as Element | null;
  const elements = document.getElementsByTagName('*').length;
  const isShell = elements <= MAX_SHELL_ELEMENTS;
  if (watch) watch.askedAt = now;
  else void keepWatching((watch = { changes: new ContentChanges(now), askedAt: now }), isShell);
  const { awaited, parsedElements, laterTimerMs } = tracker.status();
  const blank = isBlank();
  return {
    unchangedMs: now - watch.changes.lastAt,
    isWorking: awaited.some((work) => work !== 'timer'),
    hasTimers: awaited.includes('timer') || (blank && laterTimerMs >= 0 && laterTimerMs < MAX_REVEAL_MS),
    isBlank: blank,
    showsSpinner: [...animatedSpinners(), ...(root ? spinnersIn(root, MAX_SHELL_ELEMENTS) : [])].some(isShowing),
    isDrawnByScript: parsedElements >= 0 && elements > parsedElements * 1.5 + 20,
  };
}
