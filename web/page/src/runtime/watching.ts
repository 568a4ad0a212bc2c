let watching = new AbortController();

/** Aborts when the tab goes idle. Every lasting listener and observer hangs on it. */
export function watchSignal(): AbortSignal {
  return watching.signal;
}

/** They hear what the outline's observer hears, which spares a second one the search for every shadow root. */
export const mutationListeners = new Set<(records: MutationRecord[]) => void>();

export function stopWatching(): void {
  watching.abort();
  watching = new AbortController();
}

// A hub that died could not stop its copy of this script. The page cannot see this world's globals.
const world = globalThis as { stopEarlierCopy?: () => void };
world.stopEarlierCopy?.();
world.stopEarlierCopy = stopWatching;
