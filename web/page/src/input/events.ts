/** Hears real input before any element does. */
export function onTrusted<Type extends keyof WindowEventMap>(
  type: Type,
  signal: AbortSignal,
  listener: (event: WindowEventMap[Type]) => unknown,
): void {
  addEventListener(type, (event) => void (event.isTrusted && listener(event)), { capture: true, signal });
}

export function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Runs `last` once the page's listeners have had the event, wherever they stop it, and before its default action. */
export function afterPage(event: Event, callback: () => unknown): void {
  const done = new AbortController();
  for (const target of event.composedPath()) {
    for (const capture of [true, false]) {
      const listener = (received: Event) => {
        // Nothing else tells whether propagation was stopped.
        const stopped = Reflect.get(received, 'cancelBubble');
        if (received !== event || !(stopped || (target === window && !capture))) return;
        done.abort();
        callback();
      };
      target.addEventListener(event.type, listener, { capture, signal: done.signal });
    }
  }
  void scheduler.postTask(() => done.abort());
}

/** Tells the page of a value that was set by script. */
export function dispatchValueEvents(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
