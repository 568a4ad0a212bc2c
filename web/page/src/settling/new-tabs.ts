// Chrome brings a link's new tab to the front, and raises the window, unless a real Ctrl or Command key is down. A
// Ctrl-click would look different to the page's handlers. So the plain click goes through, its default action is
// held, and a copy of the link is followed during a real key event that the hub then sends.

export interface HeldLink {
  /** Whether a link waits for the hub's key event. */
  waits(): boolean;
}

export function holdNewTabLinks(signal: AbortSignal): HeldLink {
  let held: HTMLAnchorElement | undefined;

  const hold = (event: MouseEvent) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    const isPlain = event.isTrusted && !event.defaultPrevented && !(event.ctrlKey || event.metaKey || event.altKey);
    if (!link || !isPlain || !opensUnrelatedTab(link)) return;
    event.preventDefault();
    // Not a clone, which would run the link's inline handlers again.
    const { href, rel, referrerPolicy, ping } = link;
    held = Object.assign(document.createElement('a'), { href, rel, referrerPolicy, ping, target: '_blank' });
  };
  const follow = (event: KeyboardEvent) => {
    if (!held || !event.isTrusted || !event.ctrlKey || !event.metaKey) return;
    event.stopImmediatePropagation();
    const link = held;
    held = undefined;
    link.dispatchEvent(new MouseEvent('click', { ctrlKey: true, metaKey: true }));
  };

  addEventListener('click', hold, { signal });
  addEventListener('keyup', follow, { capture: true, signal });
  return { waits: () => held !== undefined };
}

/** A tab opened in the background has no `opener`, so a link that asks for one is left alone. */
function opensUnrelatedTab(link: HTMLAnchorElement): boolean {
  const target = link.target || document.querySelector('base[target]')?.getAttribute('target');
  return (
    target?.toLowerCase() === '_blank' &&
    /^https?:$/.test(link.protocol) &&
    !link.hasAttribute('download') &&
    !link.relList.contains('opener')
  );
}
