// The page script's end of the channel to the tracker. The page could imitate the tracker, so nothing that it says is
// passed on but words from our own lists, and numbers.
import type { SideEffect, Work } from '../../../protocol';
import { answerEvent, idleEvent, requestEvent, statusEvent, type SpaceSeparated, type TrackerCommand, type TrackerRequest, type TrackerStatus } from '../../../tracker-channel';

const WORK: Work[] = [
  'timer',
  'storage',
  'computation',
  'answer',
  'location',
  'notifications',
  'clipboard',
  'camera',
  'choice',
];
const SIDE_EFFECTS: SideEffect[] = ['canvas', 'look', 'media', 'storage', 'message'];

function wordsIn<Word extends string>(text: SpaceSeparated<Word> | undefined, known: Word[]): Word[] {
  const words = String(text).split(' ');
  return known.filter((word) => words.includes(word));
}

export class Tracker {
  constructor(private readonly channel: string) {}

  /** Returns whether the tracker answered yes. */
  send(command: TrackerCommand): boolean {
    return !performance.dispatchEvent(new CustomEvent(this.channel, { detail: command, cancelable: true }));
  }

  status() {
    let told: Partial<TrackerStatus> = {};
    const hear = (event: Event) => (told = JSON.parse((event as CustomEvent<string>).detail) as TrackerStatus);
    performance.addEventListener(statusEvent(this.channel), hear);
    this.send('status');
    performance.removeEventListener(statusEvent(this.channel), hear);
    return {
      started: Number(told.started ?? 0),
      awaited: wordsIn(told.awaited, WORK),
      awaitedMs: Number(told.awaitedMs ?? 0),
      overdue: wordsIn(told.overdue, WORK),
      laterTimerMs: Number(told.laterTimerMs ?? -1),
      isLooping: told.isLooping === true,
      sideEffects: wordsIn(told.sideEffects, SIDE_EFFECTS),
      dependsOnFrames: told.dependsOnFrames !== false,
      parsedElements: Number(told.parsedElements ?? -1),
    };
  }

  /** `serve` gives the answer, or nothing to leave the call to the browser. */
  onRequest(serve: (request: TrackerRequest, value: string) => string | undefined, signal: AbortSignal): void {
    const hear = (event: Event) => {
      const [request, value = ''] = String((event as CustomEvent).detail).split(/ (.*)/s);
      const detail = serve(request as TrackerRequest, value);
      if (detail !== undefined) performance.dispatchEvent(new CustomEvent(answerEvent(this.channel), { detail }));
    };
    performance.addEventListener(requestEvent(this.channel), hear, { signal });
  }

  onIdle(listener: () => void, signal: AbortSignal): void {
    performance.addEventListener(idleEvent(this.channel), listener, { signal });
  }
}
