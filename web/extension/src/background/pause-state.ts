// The switch that stops every agent is stored here as well as in the hub, so that it works with no hub running.
import type { Pause } from '../../../protocol';

let pause: Pause = { cause: null, changedAt: 0 };
const restored = chrome.storage.local.get<{ pause?: Pause }>('pause').then((stored) => {
  if (stored.pause && stored.pause.changedAt > pause.changedAt) pause = stored.pause;
});

export const currentPause = () => restored.then(() => pause);

/** Right from the first connection on, which waits for `currentPause`. */
export const knownPause = () => pause;

/** Takes a word on the switch at once, unless a later one is known. Says whether it did. */
export async function storePause(told: Pause): Promise<boolean> {
  if (told.changedAt <= pause.changedAt) return false;
  pause = told;
  await chrome.storage.local.set({ pause: await currentPause() });
  return true;
}
