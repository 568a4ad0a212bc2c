/** Listens for trusted events in the window's capture phase, before any element receives them. */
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

/** Runs `callback` after the page's listeners and before the default action, even if a listener stops propagation. */
export function afterPage(event: Event, callback: () => unknown): void {
  const done = new AbortController();
  for (const target of event.composedPath()) {
    for (const capture of [true, false]) {
      const listener = (received: Event) => {
        // `cancelBubble` is deprecated, but nothing else tells whether propagation was stopped.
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

/** Fires the events that the page expects after a value changes. Setting it by script fires none. */
export function dispatchValueEvents(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
