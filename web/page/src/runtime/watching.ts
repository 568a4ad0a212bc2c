let watching = new AbortController();

/** Aborts when the hub stops watching this tab. Long-lived listeners and observers are removed with it. */
export function watchSignal(): AbortSignal {
  return watching.signal;
}

/**
 * These receive the records of the outline's observer. A second observer would have to find every shadow root again.
 */
export const mutationListeners = new Set<(records: MutationRecord[]) => void>();

export function stopWatching(): void {
  watching.abort();
  watching = new AbortController();
}

// A hub that died could not stop its copy of this script, so the next copy does. The page cannot see this world's
// globals.
const world = globalThis as { stopEarlierCopy?: () => void };
world.stopEarlierCopy?.();
world.stopEarlierCopy = stopWatching;
