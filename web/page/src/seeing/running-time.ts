// A clock that stands still while the page is stalled, so that a ticker which was only held up is not taken to have stopped.
import { untilIdle } from '../watching';

const TICK_MS = 100;
const LONGEST_GAP_MS = 150;

let [stalled, lastTick] = [0, 0];
let ticking: number | undefined;

export function runningTime(): number {
  const now = performance.now();
  if (ticking !== undefined) stalled += Math.max(0, now - lastTick - LONGEST_GAP_MS);
  lastTick = now;
  return now - stalled;
}

/** Noticing stalls takes a timer, so only a page with a ticker has it. */
export function keepRunningTime(): void {
  if (ticking !== undefined) return;
  ticking = setInterval(runningTime, TICK_MS);
  untilIdle().addEventListener('abort', () => {
    clearInterval(ticking);
    ticking = undefined;
  });
}
