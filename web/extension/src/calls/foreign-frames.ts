/** Runs in each frame of a tab, so it can use nothing from outside itself. */
export function removeForeignFrames(): void {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      const inner = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (inner) roots.push(inner);
      if (element.matches('iframe[src^="chrome-extension:"]') && document.contentType !== 'application/pdf') {
        element.remove();
      }
    }
  }
}
