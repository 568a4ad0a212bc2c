/** What DevTools runs on the exports of one of our scripts, to call one of them. */
export function invoke(
  this: Record<string, (...args: unknown[]) => unknown>,
  name: string,
  ...args: unknown[]
): unknown {
  return this[name]?.(...args);
}
