// What passes between the extension's own pages and its worker.
import type { Overview, Pause, PendingRequest, PersonCommand, SessionHistory } from '../../../protocol';
import type { ConnectionState } from '../background/connection';

export type PageMessage =
  | Exclude<PersonCommand, { do: 'setPause' }>
  | { do: 'switch'; paused: boolean }
  /** The profile's name, port or pairing has changed in storage. */
  | { do: 'reconnect' };

/** The answer to every message: all that a page shows. */
export interface View {
  connection: ConnectionState;
  pause: Pause;
  requests: PendingRequest[];
  /** Absent while there is no hub. */
  overview?: Overview;
  /** Only in the answer to `readHistory`. */
  history?: SessionHistory;
  /** Why the message could not be carried out. */
  problem?: string;
}
