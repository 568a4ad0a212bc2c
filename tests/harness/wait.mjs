import { setTimeout as sleep } from 'node:timers/promises';

export const PATIENCE_MS = 15_000;

/** Resolves with the first truthy result of `probe`. For conditions that send no signal. */
export async function until(probe, what = probe.toString(), limitMs = PATIENCE_MS) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const result = await probe();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(20);
  }
}

/** Fails with `what` instead of hanging. */
export function within(promise, what, limitMs = PATIENCE_MS) {
  const error = new Error(`gave up waiting for ${what}`);
  let timer;
  const expiry = new Promise((_, reject) => (timer = setTimeout(reject, limitMs, error)));
  return Promise.race([promise, expiry]).finally(() => clearTimeout(timer));
}
