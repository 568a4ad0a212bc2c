// Wraps native functions in proxies, which keep their name, length and results.
import { apply, withoutPrototype, defineProperty, getOwnPropertyDescriptor, NativeProxy, sourceOf } from './builtins';

export type Native = (...args: unknown[]) => unknown;
export type Trap = (native: Native, self: unknown, args: unknown[]) => unknown;

/**
 * Runs at each call, and returns the trap to use. If it returns undefined, the call goes straight to the native
 * function, with no frame of ours on the stack.
 */
export type TrapChooser = () => Trap | undefined;

/** The prototype of a global class, or a global object itself. Some exist only on secure pages. */
export function globalOwner(name: string): object | undefined {
  const global = Reflect.get(window, name) as { prototype?: object } | undefined;
  return global?.prototype ?? global;
}

export function isNative(owner: object | undefined, name: string): boolean {
  const value: unknown = owner && getOwnPropertyDescriptor(owner, name)?.value;
  return typeof value === 'function' && sourceOf(value).includes('[native code]');
}

/** Returns a function that removes the wrapper. A property that is missing or frozen is left alone. */
export function wrap(
  owner: object | undefined,
  name: string,
  choose: TrapChooser,
  part: 'value' | 'get' | 'set' = 'value',
): () => void {
  const currentValue = () =>
    owner && (getOwnPropertyDescriptor(owner, name) as Record<string, unknown> | undefined)?.[part];
  const native = currentValue();
  if (!owner || typeof native !== 'function') return () => {};
  const handler = withoutPrototype({
    get apply() {
      return choose();
    },
  });
  const proxy = new NativeProxy(native as Native, handler);
  defineProperty(owner, name, withoutPrototype({ [part]: proxy }));
  return () => currentValue() === proxy && defineProperty(owner, name, withoutPrototype({ [part]: native }));
}

/** Takes our frames out of a stack, so that the page's error reports read as they would without an agent. */
export function withoutOwnFrames(error: unknown): unknown {
  const thrown = error as { stack?: unknown } | undefined;
  if (typeof thrown?.stack === 'string' && thrown.stack.includes('tabwright-tracker:')) {
    thrown.stack = thrown.stack.replace(/\n.*\btabwright-tracker:.*/g, '');
  }
  return error;
}

export const callNative: Trap = (native, self, args) => {
  try {
    return apply(native, self, args);
  } catch (error) {
    throw withoutOwnFrames(error);
  }
};
