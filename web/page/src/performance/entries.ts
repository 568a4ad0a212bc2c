// Reads the entries that Chrome buffers by itself, so that nothing has to observe the page beforehand.

export interface ShiftSource {
  node: Node | null;
  previousRect: DOMRectReadOnly;
  currentRect: DOMRectReadOnly;
}

interface ScriptTiming extends PerformanceEntry {
  sourceURL: string;
  sourceFunctionName: string;
  sourceCharPosition: number;
}

/** TypeScript's description of the DOM lacks what only Chrome has. */
interface Entries {
  event: PerformanceEventTiming;
  'largest-contentful-paint': LargestContentfulPaint;
  'layout-shift': PerformanceEntry & { value: number; hadRecentInput: boolean; sources: ShiftSource[] };
  'long-animation-frame': PerformanceEntry & { styleAndLayoutStart: number; scripts: ScriptTiming[] };
  longtask: PerformanceEntry;
  navigation: PerformanceNavigationTiming & { activationStart: number };
  resource: PerformanceResourceTiming & { renderBlockingStatus: string };
  'visibility-state': PerformanceEntry;
}

export function buffered<Type extends keyof Entries>(type: Type): Entries[Type][] {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries as Entries[Type][];
}
