// Whether a document has stopped changing, and whether it has started at all.
import type { Stability } from '../../../protocol';
import { isVisible, scopesIn } from '../dom';
import { untilIdle } from '../watching';
import { ContentChanges } from './content-changes';
import { delay, frameAfterLoad, tasksDrained } from './rendering';
import { animatedSpinners, isShowing, spinnersIn } from './spinners';
import { Tracker } from './tracker';

/** The hub asks several times a second for as long as it waits. */
const FORGET_AFTER_MS = 1000;
/** A page of more elements than this is no empty shell or splash screen. */
const MAX_SHELL_ELEMENTS = 400;
const CONTENT = 'a[href], button, input, select, textarea, canvas, video, iframe, embed, object, [contenteditable]';

let watch: { changes: ContentChanges; askedAt: number } | undefined;

async function keepWatching(kept: NonNullable<typeof watch>, isShell: boolean): Promise<void> {
  const observer = new MutationObserver((records) => kept.changes.note(records));
  const signal = untilIdle();
  const observe = (scope: Node) => observer.observe(scope, { subtree: true, childList: true, characterData: true });
  observe(document);
  // Finding shadow roots takes a walk over the page, which is worth it only once somebody really waits.
  if (!isShell) await delay(50, signal);
  if (isShell || kept.askedAt > kept.changes.lastAt) scopesIn(document).forEach(observe);
  while (!signal.aborted && performance.now() < kept.askedAt + FORGET_AFTER_MS)
    await delay(FORGET_AFTER_MS / 4, signal);
  observer.disconnect();
  watch = undefined;
}

/** What was still before an action says nothing of the page after it. */
export function forgetStillness(): void {
  if (watch) watch.changes.lastAt = performance.now();
}

function isBlank(): boolean {
  if (!document.scripts.length || !(document.body instanceof HTMLBodyElement)) return false;
  return scopesIn(document.body).every((scope) => {
    const parts = scope instanceof HTMLElement ? [scope] : [...scope.children];
    const hasText = parts.some(
      (part) => part instanceof HTMLElement && part.checkVisibility() && part.innerText.trim(),
    );
    return !hasText && ![...scope.querySelectorAll(CONTENT)].some(isVisible);
  });
}

export async function readStability(channel: string): Promise<Stability> {
  const tracker = new Tracker(channel);
  if (!watch && window === top) {
    const frame = frameAfterLoad();
    // Chrome gives `autofocus` its effect with a frame.
    if (tracker.status().dependsOnFrames || document.querySelector('[autofocus]')) await frame;
    await tasksDrained();
  }
  const now = performance.now();
  const root = document.documentElement as Element | null;
  const elements = document.getElementsByTagName('*').length;
  const isShell = elements <= MAX_SHELL_ELEMENTS;
  if (watch) watch.askedAt = now;
  else void keepWatching((watch = { changes: new ContentChanges(now), askedAt: now }), isShell);
  const { awaited, parsedElements } = tracker.status();
  return {
    unchangedMs: now - watch.changes.lastAt,
    isWorking: awaited.some((work) => work !== 'timer'),
    hasTimers: awaited.includes('timer'),
    isBlank: isShell && isBlank(),
    showsSpinner: [...animatedSpinners(), ...(root ? spinnersIn(root, MAX_SHELL_ELEMENTS) : [])].some(isShowing),
    isDrawnByScript: parsedElements >= 0 && elements > parsedElements * 1.5 + 20,
  };
}
