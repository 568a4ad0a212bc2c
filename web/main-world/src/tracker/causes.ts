// Knowing why the running task runs.
//
// A wrapped function notes the cause under which it was called, and enters that cause again just before its callback
// runs or its promise settles. The cause then holds for the rest of that task, so it carries over a native `await`.
// A task that comes by any other way during an action is inferred to be the action's, unless tasks of its kind have
// been running anyway.
import type { SideEffect } from '../../../protocol';
import { Action, type Cause } from './action';
import { bare, currentEvent, getPrototypeOf, isLate, max, newMap, newWeakMap, now, postTask } from './builtins';
import { targetOf, typeOf } from './builtins';

export const BACKGROUND: Cause = { action: undefined, isTraced: false };

/** With more work outstanding than this, a task after each callback would slow the page. */
const MAX_WORK_FOR_PROMPT_EXIT = 20;
const AT_ONCE = bare({ priority: 'user-blocking' as const });
/** Tasks closer together than this are one burst. */
const MIN_ROUND_GAP_MS = 10;
const ROUNDS_OF_A_HABIT = 3;

/** The running action, or the last one. */
let latest: Action | undefined;
let entered: Cause | undefined;
let isInputTask = false;
const exits = { prompt: false, lazy: false };

/** The cause of the events that an object such as an `XMLHttpRequest` fires. */
export const eventCauses = newWeakMap<Cause>();

interface Habit {
  rounds: number;
  lastAt: number;
  periodMs: number;
}

/** By the class of an event's target; by its type for the window's; under `undefined` for tasks with no event. */
const habits = newMap<unknown, Habit>();

export const latestAction = () => latest;
export const runningAction = () => (latest?.endedAt === undefined ? latest : undefined);
export const isHandlingInput = () => isInputTask;
export const isInBackgroundTask = () => entered !== undefined && entered.action !== latest;

/** For this long, the timers, storage calls and worker messages of a new document count as part of its start. */
const STARTUP_MS = 15_000;
const startupEndsAt = now() + STARTUP_MS;
let startup = isLate ? undefined : new Action(false, () => {});

/** Holds the work of a new document until the first action begins. */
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

/** No script can see a task end, so the cause is left in a task of our own, which runs ahead of the page's. */
export function enter(cause: Cause, byInput = false): void {
  entered = cause;
  isInputTask = byInput;
  if (exits.prompt) return;
  if ((runningAction()?.unfinished.size ?? Infinity) < MAX_WORK_FOR_PROMPT_EXIT) {
    exits.prompt = true;
    void postTask(exitPromptly, AT_ONCE);
  } else if (!exits.lazy) {
    exits.lazy = true;
    void postTask(exitLazily);
  }
}

function isHabitual(kind: unknown): boolean {
  const time = now();
  const habit = habits.get(kind);
  const isCurrent = habit !== undefined && time - habit.lastAt < max(habit.periodMs * 3, 100);
  if (runningAction() && !(isCurrent && habit.rounds >= ROUNDS_OF_A_HABIT)) return false;
  if (!habit || (!isCurrent && habit.rounds > 1)) habits.set(kind, { rounds: 1, lastAt: time, periodMs: 0 });
  else if (time - habit.lastAt >= MIN_ROUND_GAP_MS) {
    habit.periodMs = max(time - habit.lastAt, habit.periodMs * 0.8);
    habit.lastAt = time;
    habit.rounds++;
  }
  return true;
}

const NativeUiEvent = UIEvent;

function causeOfUntrackedTask(event: Event | undefined, target: EventTarget | null | undefined): Cause {
  const action = runningAction();
  // The page's own listener may run before the one that tells us of the input.
  if (action && (event ? event.isTrusted && event instanceof NativeUiEvent : !action.hasInput)) return action.traced;
  const kind = target === window && event ? typeOf(event) : target && getPrototypeOf(target);
  return isHabitual(kind) || !action ? BACKGROUND : action.inferred;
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
  // Whatever an earlier action left running is background to this one.
  return cause.action === latest ? cause : BACKGROUND;
}

/** The running action, if it caused the running task. */
export function causingAction(): Action | undefined {
  return runningAction() && currentCause().action;
}

/** Who waits for work that the running task starts. */
export const waitingAction = () => causingAction() ?? startupAction();

export function noteSideEffect(effect: SideEffect): undefined {
  causingAction()?.sideEffects.set(effect, true);
}
