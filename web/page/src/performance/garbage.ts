// Brings about a full garbage collection. DevTools refuses an extension the commands that are meant for that, and
// `Runtime.queryObjects`, which also collects, takes seconds and crashes some pages.
import { waitAtMost } from '../runtime/waits';

const BUFFER_BYTES = 128 << 20;
const MAX_BUFFERS = 12;
const STEP_MS = 10;
const TIMEOUT_MS = 3000;

/** V8 collects when buffers grow quickly. They are never written to, so they take addresses and no memory. */
export async function collectGarbage(): Promise<void> {
  const state = { isCollected: false };
  const { promise: collected, resolve } = Promise.withResolvers<void>();
  // Only a full collection finalizes an object.
  const registry = new FinalizationRegistry(() => {
    state.isCollected = true;
    resolve();
  });
  registry.register({}, undefined, registry);
  const buffers: ArrayBuffer[] = [];
  try {
    while (!state.isCollected && buffers.length < MAX_BUFFERS) {
      buffers.push(new ArrayBuffer(BUFFER_BYTES));
      await waitAtMost(STEP_MS, collected);
    }
    await waitAtMost(TIMEOUT_MS, collected);
  } finally {
    // Freed now, they cause no further collection during the action that is measured.
    for (const buffer of buffers) buffer.transfer(0);
    registry.unregister(registry);
  }
}
