let restore: (() => void) | undefined;

/** The page's `beforeunload` handlers still run, but can no longer open the "Leave site?" prompt. */
export function silenceLeavePrompts(): void {
  if (restore) return;
  const prototype: object = BeforeUnloadEvent.prototype;
  const returnValue = Object.getOwnPropertyDescriptor(prototype, 'returnValue');
  const handler = window.onbeforeunload;

  Object.defineProperty(prototype, 'preventDefault', { configurable: true, writable: true, value() {} });
  Object.defineProperty(prototype, 'returnValue', { configurable: true, get: () => '', set() {} });
  // This handler can also ask for the prompt by returning a value.
  if (handler) window.onbeforeunload = (event) => void handler.call(window, event);

  restore = () => {
    Reflect.deleteProperty(prototype, 'preventDefault');
    if (returnValue) Object.defineProperty(prototype, 'returnValue', returnValue);
    if (handler) window.onbeforeunload = handler;
  };
  // Otherwise the back-forward cache would restore the page with its prompts still silenced.
  addEventListener('pagehide', restoreLeavePrompts, { once: true });
}

export function restoreLeavePrompts(): void {
  restore?.();
  restore = undefined;
}
