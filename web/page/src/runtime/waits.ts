// A throttled page may never render a frame, and a busy one may never run out of tasks.
const FRAME_TIMEOUT_MS = 200;
const DRAIN_TIMEOUT_MS = 1000;

/**
 * Unlike `setTimeout`, this does not use up a timer id, which the page could notice. It resolves early if `signal`
 * aborts.
 */
export const delay = (milliseconds: number, signal?: AbortSignal): Promise<void> =>
  scheduler.postTask(() => {}, { delay: Math.max(0, Math.ceil(milliseconds)), signal }).catch(() => {});

export async function waitAtMost(milliseconds: number, signal: Promise<unknown>): Promise<void> {
  const ended = new AbortController();
  await Promise.race([signal, delay(milliseconds, ended.signal)]);
  ended.abort();
}

export const nextFrame = (): Promise<void> => waitAtMost(FRAME_TIMEOUT_MS, new Promise(requestAnimationFrame));

let firstFrameDrawn: Promise<void> | undefined;

/** Waits until the page has rendered, because Chrome drops clicks and keys that arrive before its first frame. */
export function firstFrame(): Promise<void> | undefined {
  return window === top ? (firstFrameDrawn ??= nextFrame().then(nextFrame)) : undefined;
}

/** Waits for a frame of a page that has loaded. That also satisfies `firstFrame`, so it need not wait again. */
export function frameAfterLoad(): Promise<void> {
  const frame = nextFrame();
  firstFrameDrawn ??= frame;
  return frame;
}

/**
 * Waits until the task queue is empty. A background task runs only then, so this also outlasts time-sliced rendering.
 */
export function drainTasks(): Promise<void> {
  return waitAtMost(
    DRAIN_TIMEOUT_MS,
    scheduler.postTask(() => {}, { priority: 'background' }),
  );
}

export async function frames(count: number): Promise<void> {
  for (let drawn = 0; drawn < count; drawn++) await nextFrame();
}

/** Resolves at the first mutation in any of `roots`, or when `signal` aborts. */
export function nextMutation(roots: Node[], signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const observer = new MutationObserver(() => resolve());
  const everything = { subtree: true, childList: true, characterData: true, attributes: true };
  for (const root of roots) observer.observe(root, everything);
  signal.addEventListener('abort', () => resolve(), { once: true });
  return promise.finally(() => observer.disconnect());
}

const PROMISE_TURNS = 100;

/** Lets the promises that the page's listeners created settle. Only a very long chain needs more turns than this. */
export async function promiseTurns(): Promise<void> {
  for (let turn = 0; turn < PROMISE_TURNS; turn++) await Promise.resolve();
}
