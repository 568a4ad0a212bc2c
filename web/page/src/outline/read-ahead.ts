// Reads the parts that a large page's first outline has skipped, while the page and the agent are idle. An action needs
// the whole outline as its baseline, and would otherwise have to wait for that.
import { watchSignal } from '../runtime/watching';
import type { ChangeWatcher } from './change-watcher';
import type { Snapshot } from './snapshot';

/** Leaves time for the last commands of the call that made the outline. */
const START_DELAY_MS = 100;
const FIRST_SLICE_ELEMENTS = 2000;
/** Several times what an element takes to read. */
const SLOW_ELEMENT_MS = 0.05;
/** Short parts are read in one task, up to this long. */
const TASK_MS = 10;

export async function readAhead(snapshot: Snapshot, watcher: ChangeWatcher, isCurrent: () => boolean): Promise<void> {
  const signal = watchSignal();
  const whenIdle = (delay: number) => scheduler.postTask(() => {}, { priority: 'background', delay });
  const isOfUse = () => !signal.aborted && isCurrent() && snapshot.isPartial && !watcher.peek().everything;
  await whenIdle(START_DELAY_MS);
  for (let elements = FIRST_SLICE_ELEMENTS; isOfUse(); await whenIdle(0)) {
    const began = performance.now();
    let hasMore;
    do hasMore = snapshot.readAhead(elements);
    while (hasMore && performance.now() - began < TASK_MS);
    if (!hasMore) break;
    // Some pages make each slice search the whole document. Larger slices keep the total linear.
    if (performance.now() - began > elements * SLOW_ELEMENT_MS) elements *= 2;
  }
  // Changes that are waiting to be reported must first be compared with the outline as it is.
  if (isOfUse() && watcher.peek().isEmpty && !snapshot.hasAlteredFields()) snapshot.complete();
}
