// Throwing the switch that stops every agent.
import type { Handlers } from '../../../../handlers';
import type { DebuggerCalls, Pause, PauseCause } from '../../../../protocol';
import { detachAll } from './debugger';
import { emit } from '../connection';
import { knownPause, storePause } from '../pause-state';

export async function adoptPause(told: Pause): Promise<void> {
  if ((await storePause(told)) && knownPause().cause) await letGoOfTabs();
}

export function setPause(cause: PauseCause | null): Promise<void> {
  const next = { cause, changedAt: Math.max(Date.now(), knownPause().changedAt + 1) };
  emit({ type: 'person', ticket: 0, command: { do: 'setPause', pause: next } });
  return adoptPause(next);
}

/** Chrome raises no event for a session that we end ourselves, so the hub is told here. */
async function letGoOfTabs(): Promise<void> {
  for (const { attached, tabId } of await chrome.debugger.getTargets()) {
    if (attached && tabId !== undefined) emit({ type: 'detached', tabId, reason: 'canceled_by_user' });
  }
  await detachAll();
}

/** The hub refuses calls while paused. This stops one that was already on its way. */
export function unlessPaused(calls: Handlers<DebuggerCalls>): Handlers<DebuggerCalls> {
  const refuseIfPaused = () => {
    if (knownPause().cause) throw new Error('The person has paused agents.');
  };
  return {
    ...calls,
    Attach: (request) => (refuseIfPaused(), calls.Attach(request)),
    SendCommand: (request) => (refuseIfPaused(), calls.SendCommand(request)),
  };
}
