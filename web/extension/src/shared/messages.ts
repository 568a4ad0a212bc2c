// The messages between the extension's own pages and its service worker.
import type { MacroOverview, Overview, Pause, PendingRequest, PersonCommand, SessionHistory } from '../../../protocol';

export type ConnectionState =
  | { kind: 'connected'; port: number; hubVersion: string }
  /** No hub is running. One starts with the first agent. */
  | { kind: 'noHub' }
  /** A hub answers, but does not accept this extension's secret. */
  | { kind: 'refused'; port: number }
  /** This extension has no secret. */
  | { kind: 'unpaired' };

/** The worker passes these on to the hub, except for the last two. */
export type UiCommand =
  | Exclude<PersonCommand, { do: 'setPause' }>
  | { do: 'setPaused'; paused: boolean }
  /** The profile's name, port or pairing has changed in storage. */
  | { do: 'reconnect' };

/** The reply to every command, with all that a page needs to render. */
export interface UiState {
  connection: ConnectionState;
  pause: Pause;
  requests: PendingRequest[];
  /** Absent while there is no hub. */
  overview?: Overview;
  /** Present only in the reply to `readHistory`. */
  history?: SessionHistory;
  /** The macro that the command read, saved or edited. */
  openedMacro?: MacroOverview;
  /** The site that must be granted before it can be recorded. */
  ungrantedSite?: string;
  /** Why the command failed. */
  problem?: string;
}
