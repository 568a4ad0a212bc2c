/** The exports of the page script that last ran in this world. A new DevTools session reuses them to keep node ids. */
export function latestCopy(): unknown {
  return (globalThis as { latestCopy?: unknown }).latestCopy;
}
