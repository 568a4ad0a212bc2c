// These limits only end waits for signals that a throttled or never-idle page does not give.
const FRAME_TIMEOUT_MS = 200;
const DRAIN_TIMEOUT_MS = 1000;

/** Unlike `setTimeout`, this takes no id from the series that the page's own timers use. */
export const delay = (milliseconds: number, signal?: AbortSignal): Promise<void> =>
  scheduler.postTask(() => {}, { delay: Math.max(0, Math.ceil(milliseconds)), signal }).catch(() => {});

export async function waitAtMost(milliseconds: number, signal: Promise<unknown>): Promise<void> {
  const ended = new AbortController();
  await Promise.race([signal, delay(milliseconds, ended.signal)]);
  ended.abort();
}

export const nextFrame = (): Promise<void> => waitAtMost(FRAME_TIMEOUT_MS, new Promise(requestAnimationFrame));

let firstFrameDrawn: Promise<void> | undefined;

/** Chrome drops the presses and keys that come before a page's first frame. */
export function firstFrame(): Promise<void> | undefined {
  return window === top ? (firstFrameDrawn ??= nextFrame().then(nextFrame)) : undefined;
}

/** For a page that has loaded, whose next frame is the first or a later one. */
export function frameAfterLoad(): Promise<void> {
  const frame = nextFrame();
  firstFrameDrawn ??= frame;
  return frame;
}

/** The lowest priority runs only when nothing else is queued, so this outlasts a render that comes in slices. */
export function drainTasks(): Promise<void> {
  return waitAtMost(
    DRAIN_TIMEOUT_MS,
    scheduler.postTask(() => {}, { priority: 'background' }),
  );
}

export async function frames(count: number): Promise<void> {
  for (let firstFrameDrawn = 0; firstFrameDrawn < count; firstFrameDrawn++) await nextFrame();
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
