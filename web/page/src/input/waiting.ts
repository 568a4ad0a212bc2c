import { boxOf, encloses } from '../dom';
import { frames, nextFrame, nextMutation, waitAtMost } from '../runtime/waits';

/**
 * Changes in shadow roots, frames and style sheets do not reach the observer, so the wait also ends after this long.
 */
const POLL_INTERVAL_MS = 80;

export async function awaitMutation(): Promise<void> {
  const ended = new AbortController();
  await waitAtMost(POLL_INTERVAL_MS, nextMutation([document], ended.signal));
  ended.abort();
  await nextFrame();
}

/** Whether a finite animation is moving the element. An endless one, such as a pulse, is not worth waiting for. */
export function isAnimated(element: Element): boolean {
  return document.getAnimations().some(({ effect, playState, timeline }) => {
    if (playState !== 'running' || timeline !== document.timeline || !(effect instanceof KeyframeEffect)) return false;
    const { target, pseudoElement } = effect;
    if (!target || pseudoElement || effect.getComputedTiming().endTime === Infinity) return false;
    const affectsPosition = (property: string) =>
      /^(transform|translate|scale|rotate|top|left|right|bottom|margin)/.test(property);
    return encloses(target, element) && effect.getKeyframes().some((step) => Object.keys(step).some(affectsPosition));
  });
}

export async function isMoving(element: Element): Promise<boolean> {
  const before = boxOf(element);
  // Wait for two frames, because an animation's first frame is drawn at its starting position.
  await frames(2);
  const after = boxOf(element);
  return (['x', 'y', 'width', 'height'] as const).some((side) => Math.abs(after[side] - before[side]) > 0.1);
}
