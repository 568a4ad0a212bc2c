// Carrying a cause over a promise.
import type { Cause } from './action';
import { getPrototypeOf, nativePromise, then } from './builtins';
import { enter } from './causes';
import { withoutOwnFrames } from './wrap';

/**
 * A promise that settles as `promise` does, and resumes the page under `cause`. The page must get this one instead,
 * since listening to the original would hide an unhandled rejection.
 */
export function resumingUnder(cause: Cause, promise: unknown, waiting = cause.action): unknown {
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
