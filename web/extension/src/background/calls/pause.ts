// Pausing and resuming every agent.
import type { Handlers } from '../../../../handlers';
import type { DebuggerCalls, Pause, PauseCause } from '../../../../protocol';
import { emit } from '../connection';
import { cachedPause, storePause } from '../pause-state';
import { attachedTabIds, detachAll } from './debugger';

/** Stores a new pause state unless a later one is known, and detaches from every tab if agents are now paused. */
export async function applyPause(pause: Pause): Promise<void> {
  if (!(await storePause(pause)) || !cachedPause().cause) return;
  // Chrome raises no event for a session that we end ourselves, so the hub is told here.
  for (const tabId of await attachedTabIds()) emit({ type: 'detached', tabId, reason: 'canceled_by_user' });
  await detachAll();
}

export function setPause(cause: PauseCause | null): Promise<void> {
  const pause = { cause, changedAt: Math.max(Date.now(), cachedPause().changedAt + 1) };
  emit({ type: 'person', ticket: 0, command: { do: 'setPause', pause } });
  return applyPause(pause);
}

/** The hub refuses calls while agents are paused. This also stops a command that it had already sent. */
export function unlessPaused(calls: Handlers<DebuggerCalls>): Handlers<DebuggerCalls> {
  const refuseIfPaused = () => {
    if (cachedPause().cause) throw new Error('The person has paused agents.');
  };
  return {
    ...calls,
    Attach: (request) => (refuseIfPaused(), calls.Attach(request)),
    SendCommand: (request) => (refuseIfPaused(), calls.SendCommand(request)),
  };
}
