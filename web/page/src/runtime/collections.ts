/** Deletes the entries that were added first, until at most `max` are left. */
export function evictOldest<Key>(collection: Set<Key> | Map<Key, unknown>, max: number): void {
  for (const key of collection.keys()) {
    if (collection.size <= max) return;
    collection.delete(key);
  }
}

/**
 * Returns a getter that calls `create` once and keeps the result until the next microtask. The page's scripts cannot
 * run before then, so anything derived from the DOM is still correct.
 */
export function cachedUntilMicrotask<T extends object>(create: () => T): () => T {
  let cached: T | undefined;
  return () => {
    if (!cached) queueMicrotask(() => (cached = undefined));
    return (cached ??= create());
  };
}
