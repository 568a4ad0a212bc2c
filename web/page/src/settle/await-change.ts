import { scopesIn } from '../dom';
import { nextFrame, nextMutation, waitAtMost } from '../runtime/waits';
import { watchSignal } from '../runtime/watching';

/**
 * Some changes fire no event, such as attaching a shadow root or inserting a style rule, so the wait also ends after
 * this long.
 */
const CHANGE_TIMEOUT_MS = 1000;
const EVENTS = ['transitionend', 'animationend', 'toggle', 'load', 'focusin', 'change', 'pointerover'];

let watch: { changed: Promise<unknown>; stop: AbortController } | undefined;

export function watchForChange(): void {
  watch?.stop.abort();
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, watchSignal()]);
  const note = () => stop.abort();
  const roots = scopesIn(document);
  for (const root of roots) {
    for (const type of EVENTS) root.addEventListener(type, note, { capture: true, passive: true, signal });
  }
  const changed = nextMutation(roots, signal).then(note);
  watch = { changed, stop };
}

export async function awaitChange(): Promise<void> {
  await waitAtMost(CHANGE_TIMEOUT_MS, watch?.changed ?? new Promise(() => {}));
  await nextFrame();
}
