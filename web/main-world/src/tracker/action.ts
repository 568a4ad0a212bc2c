// What one action has started in this document, and how long each piece of work is worth waiting for.
import type { SideEffect, Work } from '../../../protocol';
import type { TrackerStatus } from '../../../tracker-channel';
import { bare, max, min, newMap, now } from './builtins';

/** Timers up to this long are waited for, and so is a loop for this long. */
export const SHORT_MS = 1050;

/** Why a task runs. */
export interface Cause {
  /** Absent for the page's own background work. */
  readonly action: Action | undefined;
  /** An unbroken chain of tasks leads back to the action's input. */
  readonly isTraced: boolean;
}

interface Unfinished {
  readonly work: Work;
  readonly patienceMs: number;
  /** For a timer, set when the status is first asked for. Reading the clock for each of a thousand timers would slow the page. */
  awaitedUntil: number;
  /** Whether it is still reported once its time is up. */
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
  readonly unfinished = newMap<unknown, Unfinished>();
  /** When each timer is due that is too long to wait for. */
  readonly laterTimers = newMap<unknown, number>();
  /** When each kind of callback was first scheduled. */
  readonly loops = newMap<number, number>();
  readonly sideEffects = newMap<SideEffect, true>();
  readonly cleanups = newMap<() => void, true>();
  isLooping = false;
  endedAt: number | undefined = undefined;
  private started = 0;

  constructor(
    readonly hasInput: boolean,
    private readonly onIdle: () => void,
  ) {}

  start(key: unknown, work: Work, patienceMs: number, becomesOverdue = false): void {
    if (this.endedAt !== undefined) return;
    this.started++;
    this.unfinished.set(key, {
      work,
      patienceMs,
      awaitedUntil: work === 'timer' ? 0 : now() + patienceMs,
      becomesOverdue,
    });
  }

  /** For work that needs no wait of its own, since it is done by the time that the page's task queue is empty. */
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
      const { work, patienceMs, becomesOverdue } = unfinished;
      const awaitedUntil = (unfinished.awaitedUntil ||= time + patienceMs);
      awaitedMs = max(awaitedMs, awaitedUntil - time);
      if (awaitedUntil > time) awaited.set(work, true);
      else if (becomesOverdue) overdue.set(work, true);
      else this.unfinished.delete(key);
    });
    this.laterTimers.forEach(
      (due) => (laterTimerMs = max(0, laterTimerMs < 0 ? due - time : min(laterTimerMs, due - time))),
    );
    return bare({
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
