// Wrapping native functions in proxies, which keep their name, length and results.
import { apply, bare, defineProperty, getOwnPropertyDescriptor, NativeProxy, sourceOf } from './builtins';

export type Native = (...args: unknown[]) => unknown;
export type Trap = (native: Native, self: unknown, args: unknown[]) => unknown;

/**
 * Asked at each call for the trap to use. If it gives none, the call goes straight to the native function, and no
 * frame of ours is on the stack meanwhile.
 */
export type TrapChooser = () => Trap | undefined;

/** The prototype of a global class, or a global object itself. Some exist only on secure pages. */
export function ownerNamed(name: string): object | undefined {
  const global = Reflect.get(window, name) as { prototype?: object } | undefined;
  return global?.prototype ?? global;
}

export function isNative(owner: object | undefined, name: string): boolean {
  const value: unknown = owner && getOwnPropertyDescriptor(owner, name)?.value;
  return typeof value === 'function' && sourceOf(value).includes('[native code]');
}

/** Returns a function that undoes it. A property that is missing or frozen is left alone. */
export function wrap(
  owner: object | undefined,
  name: string,
  choose: TrapChooser,
  part: 'value' | 'get' | 'set' = 'value',
): () => void {
  const partNow = () => owner && (getOwnPropertyDescriptor(owner, name) as Record<string, unknown> | undefined)?.[part];
  const native = partNow();
  if (!owner || typeof native !== 'function') return () => {};
  const handler = bare({
    get apply() {
      return choose();
    },
  });
  const proxy = new NativeProxy(native as Native, handler);
  defineProperty(owner, name, bare({ [part]: proxy }));
  return () => partNow() === proxy && defineProperty(owner, name, bare({ [part]: native }));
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
