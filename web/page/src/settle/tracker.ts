// The page script's end of the channel to the tracker in the main world. The page could impersonate the tracker, so
// only numbers and words from fixed lists are passed on to the hub.
import type { SideEffect, Work } from '../../../protocol';
import {
  answerEvent,
  idleEvent,
  requestEvent,
  statusEvent,
  type SpaceSeparated,
  type TrackerCommand,
  type TrackerRequest,
  type TrackerStatus,
} from '../../../tracker-channel';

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
const SIDE_EFFECTS: SideEffect[] = ['canvas', 'style', 'media', 'storage', 'message'];

function wordsIn<Word extends string>(text: SpaceSeparated<Word> | undefined, known: Word[]): Word[] {
  const words = String(text).split(' ');
  return known.filter((word) => words.includes(word));
}

export class Tracker {
  constructor(private readonly channel: string) {}

  /** Returns whether the tracker answered yes, which it does by cancelling the event. */
  send(command: TrackerCommand): boolean {
    return !performance.dispatchEvent(new CustomEvent(this.channel, { detail: command, cancelable: true }));
  }

  status() {
    let reported: Partial<TrackerStatus> = {};
    const listener = (event: Event) => (reported = JSON.parse((event as CustomEvent<string>).detail) as TrackerStatus);
    performance.addEventListener(statusEvent(this.channel), listener);
    this.send('status');
    performance.removeEventListener(statusEvent(this.channel), listener);
    return {
      started: Number(reported.started ?? 0),
      awaited: wordsIn(reported.awaited, WORK),
      awaitedMs: Number(reported.awaitedMs ?? 0),
      overdue: wordsIn(reported.overdue, WORK),
      laterTimerMs: Number(reported.laterTimerMs ?? -1),
      isLooping: reported.isLooping === true,
      sideEffects: wordsIn(reported.sideEffects, SIDE_EFFECTS),
      dependsOnFrames: reported.dependsOnFrames !== false,
      parsedElements: Number(reported.parsedElements ?? -1),
    };
  }

  /** `serve` returns the answer, or undefined to let the browser handle the call. */
  onRequest(serve: (request: TrackerRequest, value: string) => string | undefined, signal: AbortSignal): void {
    const listener = (event: Event) => {
      const [request, value = ''] = String((event as CustomEvent).detail).split(/ (.*)/s);
      const detail = serve(request as TrackerRequest, value);
      if (detail !== undefined) performance.dispatchEvent(new CustomEvent(answerEvent(this.channel), { detail }));
    };
    performance.addEventListener(requestEvent(this.channel), listener, { signal });
  }

  onIdle(listener: () => void, signal: AbortSignal): void {
    performance.addEventListener(idleEvent(this.channel), listener, { signal });
  }
}
