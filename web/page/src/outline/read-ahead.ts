// Reads the parts that a large page's first outline has skipped, while the page and the agent are idle. An action needs
// the whole outline as its baseline, and would otherwise have to wait for that.
import type { Snapshot } from './snapshot';

/** Leaves time for the last commands of the call that made the outline. */
const START_DELAY_MS = 100;
const FIRST_SLICE_ELEMENTS = 2000;
/** Several times what an element takes to read. */
const SLOW_ELEMENT_MS = 0.05;
/** Short parts are read in one task, up to this long. */
const TASK_MS = 10;

export async function readAhead(snapshot: Snapshot, isWanted: () => boolean): Promise<void> {
  const whenIdle = (delay: number) => scheduler.postTask(() => {}, { priority: 'background', delay });
  await whenIdle(START_DELAY_MS);
  for (let elements = FIRST_SLICE_ELEMENTS; snapshot.isPartial && isWanted(); await whenIdle(0)) {
    const began = performance.now();
    let hasMore;
    do hasMore = snapshot.readAhead(elements);
    while (hasMore && performance.now() - began < TASK_MS);
    if (!hasMore) return;
    // Some pages make each slice search the whole document. Larger slices keep the total linear.
    if (performance.now() - began > elements * SLOW_ELEMENT_MS) elements *= 2;
  }
}
