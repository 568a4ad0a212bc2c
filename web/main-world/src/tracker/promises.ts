import type { Cause } from './action';
import { getPrototypeOf, nativePromise, then } from './builtins';
import { enter } from './causes';
import { withoutOwnFrames } from './wrap';

/**
 * Returns a promise that settles as `promise` does, and whose callbacks run under `cause`. The page must be given this
 * one, because our listener on the original would hide an unhandled rejection.
 */
export function withCause(cause: Cause, promise: unknown, waiting = cause.action): unknown {
  const resume = () => {
    waiting?.finish(promise);
    enter(cause);
  };
  if (typeof promise !== 'object' || !promise || getPrototypeOf(promise) !== nativePromise) {
    waiting?.finish(promise);
    return promise;
  }
  return then(
    promise,
    (value) => {
      resume();
      return value;
    },
    (error) => {
      resume();
      throw withoutOwnFrames(error);
    },
  );
}
