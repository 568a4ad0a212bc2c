// Tracks the cause of the running task: an action, or the page's own background work.
//
// A wrapped function records the cause under which it was called, and enters that cause again just before its callback
// runs or its promise settles. The cause then holds for the rest of that task, so it carries over a native `await`.
// A task that starts in any other way during an action is assumed to be the action's, unless tasks of its kind were
// already recurring.
import type { SideEffect } from '../../../protocol';
import { Action, type Cause } from './action';
import {
  withoutPrototype,
  currentEvent,
  getPrototypeOf,
  isInstalledLate,
  max,
  newMap,
  newWeakMap,
  now,
  postTask,
} from './builtins';
import { targetOf, typeOf } from './builtins';

export const BACKGROUND: Cause = { action: undefined, isTraced: false };

/** With more work outstanding than this, running a task of ours after each callback would slow the page. */
const MAX_WORK_FOR_PROMPT_EXIT = 20;
const HIGHEST_PRIORITY = withoutPrototype({ priority: 'user-blocking' as const });
/** Tasks closer together than this count as one round. */
const MIN_ROUND_GAP_MS = 10;
const MIN_RECURRING_ROUNDS = 3;

/** The running action, or the last one. */
let latest: Action | undefined;
let entered: Cause | undefined;
let isInputTask = false;
const exits = { prompt: false, lazy: false };

/** For an object such as an `XMLHttpRequest`, the cause of the events that it fires. */
export const eventCauses = newWeakMap<Cause>();

interface Recurrence {
  rounds: number;
  lastAt: number;
  periodMs: number;
}

/**
 * How regularly each kind of untracked task has run. The key is the prototype of the event's target, or the event's
 * type if the target is the window, or `undefined` for a task with no event.
 */
const recurrences = newMap<unknown, Recurrence>();

export const latestAction = () => latest;
export const runningAction = () => (latest?.endedAt === undefined ? latest : undefined);
export const isHandlingInput = () => isInputTask;
export const isInBackgroundTask = () => entered !== undefined && entered.action !== latest;

/** For this long, the timers, storage calls and worker messages of a new document count as its startup work. */
const STARTUP_MS = 15_000;
const startupEndsAt = now() + STARTUP_MS;
let startup = isInstalledLate ? undefined : new Action(false, () => {});

/** A pseudo-action that collects a new document's startup work until the first real action begins. */
export function startupAction(): Action | undefined {
  if (startup && (latest || now() > startupEndsAt)) {
    startup.end();
    startup = undefined;
  }
  return startup;
}

export function beginAction(action: Action): void {
  latest?.end();
  latest = action;
  entered = undefined;
}

function exit(kind: 'prompt' | 'lazy'): void {
  exits[kind] = isInputTask = false;
  entered = undefined;
}
const exitPromptly = () => exit('prompt');
const exitLazily = () => exit('lazy');

/**
 * A script cannot see a task end, so the cause is cleared by a task of our own that runs before the page's next one.
 */
export function enter(cause: Cause, byInput = false): void {
  entered = cause;
  isInputTask = byInput;
  if (exits.prompt) return;
  if ((runningAction()?.unfinished.size ?? Infinity) < MAX_WORK_FOR_PROMPT_EXIT) {
    exits.prompt = true;
    void postTask(exitPromptly, HIGHEST_PRIORITY);
  } else if (!exits.lazy) {
    exits.lazy = true;
    void postTask(exitLazily);
  }
}

/** Records a task of this kind. Returns false if an action is running and such tasks were not already recurring. */
function isRecurring(kind: unknown): boolean {
  const time = now();
  const recurrence = recurrences.get(kind);
  const isCurrent = recurrence !== undefined && time - recurrence.lastAt < max(recurrence.periodMs * 3, 100);
  if (runningAction() && !(isCurrent && recurrence.rounds >= MIN_RECURRING_ROUNDS)) return false;
  if (!recurrence || (!isCurrent && recurrence.rounds > 1))
    recurrences.set(kind, { rounds: 1, lastAt: time, periodMs: 0 });
  else if (time - recurrence.lastAt >= MIN_ROUND_GAP_MS) {
    recurrence.periodMs = max(time - recurrence.lastAt, recurrence.periodMs * 0.8);
    recurrence.lastAt = time;
    recurrence.rounds++;
  }
  return true;
}

const NativeUiEvent = UIEvent;

function causeOfUntrackedTask(event: Event | undefined, target: EventTarget | null | undefined): Cause {
  const action = runningAction();
  // The page's own input listener may run before the page script's, which is what tells us of the input.
  if (action && (event ? event.isTrusted && event instanceof NativeUiEvent : !action.hasInput)) return action.traced;
  const kind = target === window && event ? typeOf(event) : target && getPrototypeOf(target);
  return isRecurring(kind) || !action ? BACKGROUND : action.inferred;
}

export function currentCause(): Cause {
  let cause = entered;
  if (!cause?.action) {
    const event = currentEvent();
    const target = event && targetOf(event);
    const ofTarget = target ? eventCauses.get(target) : undefined;
    cause = ofTarget ?? cause ?? causeOfUntrackedTask(event, target);
    if (cause !== entered) enter(cause);
  }
  // Work that an earlier action left running counts as background work for this one.
  return cause.action === latest ? cause : BACKGROUND;
}

/** The running action, if it caused the running task. */
export function causingAction(): Action | undefined {
  return runningAction() && currentCause().action;
}

/** The action, if any, that should wait for work that the running task starts. */
export const waitingAction = () => causingAction() ?? startupAction();

export function noteSideEffect(effect: SideEffect): undefined {
  causingAction()?.sideEffects.set(effect, true);
}
