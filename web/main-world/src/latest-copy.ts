/** The exports of the page script that this world last ran. It outlives a DevTools session, and so do its node ids. */
export function latestCopy(): unknown {
  return (globalThis as { latestCopy?: unknown }).latestCopy;
}
