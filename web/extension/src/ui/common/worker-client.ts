// Sends a page's commands to the service worker, and renders the state that comes back with each reply.
import type { UiCommand, UiState } from '../../shared/messages';
import { toast } from './dom';

const REFRESH_MS = 500;

let render: (state: UiState) => unknown = () => {};
let lastSent = 0;
let lastShown = 0;

/** Returns undefined if the command failed, after showing the person why. */
export async function sendCommand(message: UiCommand): Promise<UiState | undefined> {
  const number = ++lastSent;
  // This fails while Chrome is restarting the worker.
  const state = await chrome.runtime.sendMessage<UiCommand, UiState | undefined>(message).catch(() => undefined);
  // Replies can arrive out of order, and an older state must not replace a newer one.
  if (state && number > lastShown) {
    lastShown = number;
    await render(state);
  }
  const problem = state ? state.problem : 'The extension did not answer. Try again.';
  if (problem && message.do !== 'look') toast(problem, 'problem');
  return problem ? undefined : state;
}

export async function pollState(onState: (state: UiState) => unknown): Promise<never> {
  render = onState;
  for (;;) {
    await sendCommand({ do: 'look' });
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}
