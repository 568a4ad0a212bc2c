// The asynchronous work that one action has started in this document, and how long to wait for each piece of it.
import type { SideEffect, Work } from '../../../protocol';
import type { TrackerStatus } from '../../../tracker-channel';
import { withoutPrototype, max, min, newMap, now } from './builtins';

/** A timer with a longer delay is not waited for. A loop of timers is waited for until this much time has passed. */
export const MAX_AWAITED_DELAY_MS = 1050;

/** Why a task runs. */
export interface Cause {
  /** Absent for the page's own background work. */
  readonly action: Action | undefined;
  /** True if an unbroken chain of tasks leads back to the action's input, and false if the cause is a guess. */
  readonly isTraced: boolean;
}

interface PendingWork {
  readonly work: Work;
  readonly timeoutMs: number;
  /** For a timer this is 0 until the status is read, because reading the clock for every timer would slow the page. */
  awaitedUntil: number;
  /** Whether it is reported as overdue after its timeout, instead of being forgotten. */
  readonly becomesOverdue: boolean;
}

function joined(words: Map<string, unknown>): string {
  let text = '';
  words.forEach((_, word) => (text += text ? ` ${word}` : word));
  return text;
}

export class Action {
  readonly traced: Cause = { action: this, isTraced: true };
  readonly inferred: Cause = { action: this, isTraced: false };
  readonly unfinished = newMap<unknown, PendingWork>();
  /** The due time of each timer whose delay is too long to wait for. */
  readonly laterTimers = newMap<unknown, number>();
  /** When each kind of callback was first and last scheduled, for detecting loops. */
  readonly loops = newMap<number, { began: number; lastAt: number; requests: number }>();
  requests = 0;
  readonly sideEffects = newMap<SideEffect, true>();
  readonly cleanups = newMap<() => void, true>();
  isLooping = false;
  endedAt: number | undefined = undefined;
  private started = 0;

  constructor(
    readonly hasInput: boolean,
    private readonly onIdle: () => void,
  ) {}

  start(key: unknown, work: Work, timeoutMs: number, becomesOverdue = false): void {
    if (this.endedAt !== undefined) return;
    this.started++;
    this.unfinished.set(key, {
      work,
      timeoutMs,
      awaitedUntil: work === 'timer' ? 0 : now() + timeoutMs,
      becomesOverdue,
    });
  }

  /** Counts work that needs no wait of its own, because the hub waits for it or it ends with the page's queued tasks. */
  noteQueued(): undefined {
    this.started++;
  }

  finish(key: unknown): void {
    if (!this.unfinished.delete(key)) this.laterTimers.delete(key);
    else if (!this.unfinished.size) this.onIdle();
  }

  end(): void {
    this.endedAt ??= now();
    this.cleanups.forEach((_, cleanup) => cleanup());
    this.cleanups.clear();
    this.unfinished.clear();
    this.laterTimers.clear();
  }

  status(parsedElements: number, dependsOnFrames: boolean): TrackerStatus {
    const time = now();
    const awaited = newMap<Work, true>();
    const overdue = newMap<Work, true>();
    let awaitedMs = 0;
    let laterTimerMs = -1;
    this.unfinished.forEach((unfinished, key) => {
      const { work, timeoutMs, becomesOverdue } = unfinished;
      const awaitedUntil = (unfinished.awaitedUntil ||= time + timeoutMs);
      awaitedMs = max(awaitedMs, awaitedUntil - time);
      if (awaitedUntil > time) awaited.set(work, true);
      else if (becomesOverdue) overdue.set(work, true);
      else this.unfinished.delete(key);
    });
    this.laterTimers.forEach(
      (due) => (laterTimerMs = max(0, laterTimerMs < 0 ? due - time : min(laterTimerMs, due - time))),
    );
    return withoutPrototype({
      started: this.started,
      awaited: joined(awaited),
      awaitedMs,
      overdue: joined(overdue),
      laterTimerMs,
      isLooping: this.isLooping,
      sideEffects: joined(this.sideEffects),
      dependsOnFrames,
      parsedElements,
    });
  }
}
