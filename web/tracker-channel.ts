// How the page script talks to the tracker, which runs in the page's main world. Both worlds share the `performance`
// object, so they send each other events on it. The event types start with a random channel name, which the page
// cannot find out.
import type { SideEffect, Work } from './protocol';

export type TrackerCommand =
  /** An action begins, and its input follows. */
  | 'begin'
  /** An action begins that sends no input event, such as an agent's script. */
  | 'beginWithoutInput'
  /** The running task is handling the action's input. */
  | 'input'
  | 'end'
  /** Answered with a `TrackerStatus`. */
  | 'status'
  /** Answered by cancelling the event if the running task is known not to be the action's. */
  | 'isBackground'
  /** Answered by cancelling the event if an action is running or has just ended. */
  | 'isActing';

/** A list sent as one string, because a page can change how arrays are turned into JSON. */
export type SpaceSeparated<Word extends string> = string & { readonly word?: Word };

export interface TrackerStatus {
  /** How many pieces of work the action has started. */
  started: number;
  /** Unfinished work that is still worth waiting for, and the time until the last of it times out. */
  awaited: SpaceSeparated<Work>;
  awaitedMs: number;
  /** Unfinished work that has taken too long to wait for. */
  overdue: SpaceSeparated<Work>;
  /** The time until the first timer that is too long to wait for, or -1 if there is none. */
  laterTimerMs: number;
  /** The action started a loop, which is still running and no longer waited for. */
  isLooping: boolean;
  sideEffects: SpaceSeparated<SideEffect>;
  /** The page has asked for an animation frame, or observes sizes or visibility, so a frame may start more work. */
  dependsOnFrames: boolean;
  /** How many elements the document had when its HTML was parsed, or -1 if the tracker was installed later. */
  parsedElements: number;
}

export const statusEvent = (channel: string) => `${channel}.status`;
/** Sent when the action's last piece of work ends. */
export const idleEvent = (channel: string) => `${channel}.idle`;

/** What the tracker asks of the page script during an action. An event's detail is this word, a space and a value. */
export type TrackerRequest = 'copy' | 'paste' | 'open' | 'openWithoutReferrer';
/** Returns the page script's answer, if it gave one. */
export type AskPageScript = (request: TrackerRequest, value: string) => string | undefined;
export const requestEvent = (channel: string) => `${channel}.request`;
export const answerEvent = (channel: string) => `${channel}.answer`;
