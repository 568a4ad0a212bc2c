/** The function for `Runtime.callFunctionOn`. `this` is the exports of one of our scripts. */
export function invoke(
  this: Record<string, (...args: unknown[]) => unknown>,
  name: string,
  ...args: unknown[]
): unknown {
  return this[name]?.(...args);
}
