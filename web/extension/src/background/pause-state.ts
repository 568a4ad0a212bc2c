// Whether agents are paused. It is stored here as well as in the hub, so that the switch works with no hub running.
import type { Pause } from '../../../protocol';

let pause: Pause = { cause: null, changedAt: 0 };
const restored = chrome.storage.local.get<{ pause?: Pause }>('pause').then((stored) => {
  if (stored.pause && stored.pause.changedAt > pause.changedAt) pause = stored.pause;
});

export const loadPause = () => restored.then(() => pause);

/** Does not wait for storage. It is correct in any call from the hub, because connecting waits for `loadPause`. */
export const cachedPause = () => pause;

/** The new state takes effect before it is written. Returns false, and changes nothing, if a later one is known. */
export async function storePause(next: Pause): Promise<boolean> {
  if (next.changedAt <= pause.changedAt) return false;
  pause = next;
  await chrome.storage.local.set({ pause: await loadPause() });
  return true;
}
