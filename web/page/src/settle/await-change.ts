import { scopesIn } from '../dom';
import { untilIdle } from '../runtime/watching';
import { atMost, nextFrame } from '../runtime/waits';

/** Some changes send no signal, such as a shadow root being attached or a rule being added to a style sheet. */
const SILENT_CHANGE_MS = 1000;
const EVENTS = ['transitionend', 'animationend', 'toggle', 'load', 'focusin', 'change', 'pointerover'];

let watch: { changed: Promise<unknown>; stop: AbortController } | undefined;

export function watchForChange(): void {
  watch?.stop.abort();
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, untilIdle()]);
  const note = () => stop.abort();
  const observer = new MutationObserver(note);
  for (const root of scopesIn(document)) {
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    for (const type of EVENTS) root.addEventListener(type, note, { capture: true, passive: true, signal });
  }
  const changed = new Promise((resolve) => signal.addEventListener('abort', resolve)).then(() => observer.disconnect());
  watch = { changed, stop };
}

export async function awaitChange(): Promise<void> {
  await atMost(SILENT_CHANGE_MS, watch?.changed ?? new Promise(() => {}));
  await nextFrame();
}
