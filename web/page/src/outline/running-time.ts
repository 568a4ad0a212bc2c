// A clock that pauses while the page is stalled, so that a ticker that was merely delayed is not taken to have stopped.
import { delay } from '../runtime/waits';
import { watchSignal } from '../runtime/watching';

const TICK_MS = 100;
const MAX_TICK_GAP_MS = 150;

let [stalled, lastTick] = [0, 0];
let isTicking = false;

export function runningTime(): number {
  const now = performance.now();
  if (isTicking) stalled += Math.max(0, now - lastTick - MAX_TICK_GAP_MS);
  lastTick = now;
  return now - stalled;
}

async function tickUntil(signal: AbortSignal): Promise<void> {
  for (isTicking = true; !signal.aborted; runningTime()) await delay(TICK_MS, signal);
  isTicking = false;
}

/** Detecting stalls needs a timer, so it is started only on pages that have a ticker. */
export function trackStalls(): void {
  if (!isTicking) void tickUntil(watchSignal());
}
