// Tracks timers, animation frames and idle callbacks.
import { MAX_AWAITED_DELAY_MS, type Action, type Cause } from './action';
import { withoutPrototype, isInstalledLate, NativeProxy, now, sourceOf } from './builtins';
import { BACKGROUND, currentCause, enter, isHandlingInput, runningAction, startupAction } from './causes';
import { callNative, globalOwner, wrap, type Native, type Trap } from './wrap';

/** A timer is still waited for this long after it is due, since a busy page runs it late. */
const TIMER_SLACK_MS = 1000;
/**
 * These callbacks may never run: Chrome does not render an iframe that is out of view, and a busy page is never idle.
 */
const FRAME_TIMEOUT_MS = 200;
/** Timers with no delay that are further apart than this have waited for something else, and are no loop. */
const MAX_STEP_GAP_MS = 200;
/** How many times the wait is restarted for timers that bypassed our wrappers. */
const MAX_UNSEEN_ROUNDS = 2;

/**
 * The proxy handler of a callback. The engine reads `apply` just before the call, and calls the target directly when
 * it gets undefined. So the getter can enter the cause, and the callback still runs with no frame of ours on the stack.
 */
class Callback {
  key: unknown = undefined;

  constructor(
    private cause: Cause,
    /** The action that waits for the callback to run. */
    private action: Action | undefined,
    /** For an interval, the first run after this time is the last that belongs to the action. Otherwise 0. */
    private readonly repeatsUntil: number,
  ) {}

  get apply(): undefined {
    const { action } = this;
    enter(this.cause);
    if (!action || (this.repeatsUntil && now() < this.repeatsUntil)) return undefined;
    action.finish(this.key);
    if (this.repeatsUntil) {
      action.isLooping = true;
      this.cause = BACKGROUND;
      this.action = undefined;
    }
    return undefined;
  }
}
withoutPrototype(Callback.prototype);

/** Whether this callback has been rescheduled for longer than a loop is waited for. */
function isLongLoop(action: Action, callback: Native, delay: number, isTimeout: boolean): boolean {
  // Each key press restarts a debounce timer for as long as the typing lasts, which is not a loop.
  if (isHandlingInput()) return false;
  // Each round makes a new closure, so a loop is identified by the length of its source and by its delay.
  const kind = sourceOf(callback).length * MAX_AWAITED_DELAY_MS + delay;
  const time = now();
  const { requests } = action;
  const loop = action.loops.get(kind);
  // Libraries such as jQuery run each step of a chain of requests in a timer with no delay.
  const isStep = isTimeout && !delay;
  const longestPause = isStep ? MAX_STEP_GAP_MS : delay + MAX_AWAITED_DELAY_MS;
  if (!loop || time - loop.lastAt > longestPause || (isStep && loop.requests !== requests)) {
    action.loops.set(kind, { began: time, lastAt: time, requests });
    return false;
  }
  loop.lastAt = time;
  const isOverLimit = time + delay > loop.began + MAX_AWAITED_DELAY_MS;
  action.isLooping ||= isOverLimit;
  return isOverLimit;
}

type Kind = 'timeout' | 'interval' | 'frame' | 'idle';

/** Each kind has its own series of ids, except that timeouts and intervals share one. */
const keyOf = (kind: Kind, id: unknown) => (kind === 'frame' || kind === 'idle' ? `${kind} ${id as number}` : id);

/** How many timer ids Chrome has given out through our wrappers. */
let timersSeen = 0;

let usesFrames = isInstalledLate;

export const dependsOnFrames = () => usesFrames;

function scheduling(kind: Kind): Trap {
  const isTimer = kind === 'timeout' || kind === 'interval';
  return (native, self, args) => {
    if (isTimer) timersSeen++;
    else usesFrames = true;
    const callback = args[0] as Native;
    if (typeof callback !== 'function') return callNative(native, self, args);
    const given = isTimer ? args[1] : 0;
    const delay = (typeof given === 'number' || typeof given === 'string') && +given > 0 ? +given : 0;
    let cause = currentCause();
    let action = cause.action ?? (kind === 'timeout' ? startupAction() : undefined);
    if (
      delay > MAX_AWAITED_DELAY_MS
        ? kind === 'interval'
        : action && isLongLoop(action, callback, delay, kind === 'timeout')
    ) {
      cause = BACKGROUND;
      action = undefined;
    }

    const handler = new Callback(cause, action, kind === 'interval' ? now() + MAX_AWAITED_DELAY_MS - delay : 0);
    args[0] = new NativeProxy(callback, handler);
    const id = callNative(native, self, args);
    if (!action) return id;
    handler.key = keyOf(kind, id);
    const lastsMs = kind === 'interval' ? MAX_AWAITED_DELAY_MS : delay;
    if (delay <= MAX_AWAITED_DELAY_MS)
      action.start(handler.key, 'timer', isTimer ? lastsMs + TIMER_SLACK_MS : FRAME_TIMEOUT_MS);
    else if (action.endedAt === undefined) action.laterTimers.set(handler.key, now() + delay);
    return id;
  };
}

function cancelling(kind: Kind): Trap {
  return (native, self, args) => {
    if (typeof args[0] === 'number' || kind === 'timeout')
      (runningAction() ?? startupAction())?.finish(keyOf(kind, args[0]));
    return callNative(native, self, args);
  };
}

const setOwnTimer = setTimeout.bind(window);
const clearOwnTimer = clearTimeout.bind(window);

/** Timer ids are sequential, so the next one shows how many timers have been set in total. */
function countUnseenTimers(): number {
  const id = setOwnTimer(() => {});
  clearOwnTimer(id);
  return id - ++timersSeen;
}

/**
 * In a page that loaded before the tracker, code may have kept the native `setTimeout`. Its timers show only as gaps
 * in the ids, and their delay is unknown, so the longest delay is assumed. Returns a function that checks for them.
 */
export function watchUnseenTimers(action: Action): () => void {
  if (!isInstalledLate) return () => {};
  let known = countUnseenTimers();
  let rounds = 0;
  return () => {
    const unseen = countUnseenTimers();
    if (unseen > known && rounds++ < MAX_UNSEEN_ROUNDS) action.start('unseen timers', 'timer', MAX_AWAITED_DELAY_MS);
    known = unseen;
  };
}

export function trackTimers(): void {
  const noteUse = () => void (usesFrames = true);
  for (const observer of ['ResizeObserver', 'IntersectionObserver']) wrap(globalOwner(observer), 'observe', noteUse);
  for (const owner of ['Document', 'Element']) wrap(globalOwner(owner), 'startViewTransition', noteUse);
  for (const [kind, schedule, cancel] of [
    ['timeout', 'setTimeout', 'clearTimeout'],
    ['interval', 'setInterval', 'clearInterval'],
    ['frame', 'requestAnimationFrame', 'cancelAnimationFrame'],
    ['idle', 'requestIdleCallback', 'cancelIdleCallback'],
  ] as const) {
    const [onSchedule, onCancel] = [scheduling(kind), cancelling(kind)];
    wrap(window, schedule, () => onSchedule);
    wrap(window, cancel, () => (runningAction() ?? startupAction()) && onCancel);
  }
}
