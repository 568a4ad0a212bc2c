import { encloses } from '../dom';
import { atMost, nextFrame } from '../runtime/waits';
import { boxOf } from './geometry';

/** Changes in shadow roots, frames and style sheets give the observer no signal. */
const LOOK_AGAIN_MS = 80;

export async function frames(count: number): Promise<void> {
  for (let drawn = 0; drawn < count; drawn++) await nextFrame();
}

export async function nextChange(): Promise<void> {
  let observer: MutationObserver | undefined;
  const changed = new Promise((resolve) => {
    observer = new MutationObserver(resolve);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  });
  await atMost(LOOK_AGAIN_MS, changed);
  observer?.disconnect();
  await nextFrame();
}

/** An endless animation, such as a pulse, is not worth waiting for. */
export function isAnimated(element: Element): boolean {
  return document.getAnimations().some(({ effect, playState, timeline }) => {
    if (playState !== 'running' || timeline !== document.timeline || !(effect instanceof KeyframeEffect)) return false;
    const { target, pseudoElement } = effect;
    if (!target || pseudoElement || effect.getComputedTiming().endTime === Infinity) return false;
    const moves = (property: string) =>
      /^(transform|translate|scale|rotate|top|left|right|bottom|margin)/.test(property);
    return encloses(target, element) && effect.getKeyframes().some((step) => Object.keys(step).some(moves));
  });
}

export async function moves(element: Element): Promise<boolean> {
  const before = boxOf(element);
  // An animation's first frame is drawn where it starts.
  await frames(2);
  const after = boxOf(element);
  return (['x', 'y', 'width', 'height'] as const).some((side) => Math.abs(after[side] - before[side]) > 0.1);
}
