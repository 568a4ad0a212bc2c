// Timers, animation frames and idle callbacks.
import { SHORT_MS, type Action, type Cause } from './action';
import { bare, isLate, NativeProxy, now, sourceOf } from './builtins';
import { BACKGROUND, currentCause, enter, isHandlingInput, runningAction, startupAction } from './causes';
import { callNative, ownerNamed, wrap, type Native, type Trap } from './wrap';

/** A timer is still waited for this long after it is due, since a busy page runs it late. */
const LATENESS_MS = 1000;
/** Chrome draws no frames for a frame element that is out of sight, and a busy page is never idle. */
const FRAME_PATIENCE_MS = 200;
/** How often the wait starts anew for timers that were set without our seeing it. */
const MAX_UNSEEN_ROUNDS = 2;

/**
 * The proxy handler of a callback. The engine reads `apply` just before the call, and finding none makes the call
 * itself. So the callback runs under its cause with no frame of ours below it.
 */
class Callback {
  key: unknown = undefined;

  constructor(
    private cause: Cause,
    /** Who waits for it to run. */
    private action: Action | undefined,
    /** For an interval: its first run after this moment is the last that counts as the action's. */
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
bare(Callback.prototype);

/** Whether this callback has been scheduled again and again, for longer than is waited for. */
function isEndless(action: Action, callback: Native, delay: number): boolean {
  // A debounce is set anew by each key, for as long as the typing lasts. That is no loop.
  if (isHandlingInput()) return false;
  // Each round makes a new closure, so a loop is known by the length of its code and by its delay.
  const kind = sourceOf(callback).length * SHORT_MS + delay;
  const time = now();
  const began = action.loops.get(kind);
  if (began === undefined) action.loops.set(kind, time);
  const isOverLimit = began !== undefined && time + delay > began + SHORT_MS;
  action.isLooping ||= isOverLimit;
  return isOverLimit;
}

type Kind = 'timeout' | 'interval' | 'frame' | 'idle';

/** Each kind has its own series of ids, except that timeouts and intervals share one. */
const keyOf = (kind: Kind, id: unknown) => (kind === 'frame' || kind === 'idle' ? `${kind} ${id as number}` : id);

/** How many ids of timers have been given out through our wrappers. */
let timersSeen = 0;

let usesFrames = isLate;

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
    if (delay > SHORT_MS ? kind === 'interval' : action && isEndless(action, callback, delay)) {
      cause = BACKGROUND;
      action = undefined;
    }

    const handler = new Callback(cause, action, kind === 'interval' ? now() + SHORT_MS - delay : 0);
    args[0] = new NativeProxy(callback, handler);
    const id = callNative(native, self, args);
    if (!action) return id;
    handler.key = keyOf(kind, id);
    const lastsMs = kind === 'interval' ? SHORT_MS : delay;
    if (delay <= SHORT_MS) action.start(handler.key, 'timer', isTimer ? lastsMs + LATENESS_MS : FRAME_PATIENCE_MS);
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

/** Ids are given out in order, so the next one shows how many timers were set by any way. */
function countUnseenTimers(): number {
  const id = setOwnTimer(() => {});
  clearOwnTimer(id);
  return id - ++timersSeen;
}

/**
 * In a page that loaded before the tracker, code may have kept the native `setTimeout`. Its timers show only as gaps
 * in the ids, with no delay, so each is waited for as long as any timer is. Returns the function that looks for them.
 */
export function watchUnseenTimers(action: Action): () => void {
  if (!isLate) return () => {};
  let known = countUnseenTimers();
  let rounds = 0;
  return () => {
    const unseen = countUnseenTimers();
    if (unseen > known && rounds++ < MAX_UNSEEN_ROUNDS) action.start('unseen timers', 'timer', SHORT_MS);
    known = unseen;
  };
}

export function trackTimers(): void {
  const noteUse = () => void (usesFrames = true);
  for (const observer of ['ResizeObserver', 'IntersectionObserver']) wrap(ownerNamed(observer), 'observe', noteUse);
  for (const owner of ['Document', 'Element']) wrap(ownerNamed(owner), 'startViewTransition', noteUse);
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
