// Finds what a screenshot of the full page lacks: the rest of each scrolling pane, and what has not loaded yet.
import type { ScrollingPane, Uncaptured } from '../../../protocol';
import { describe, idOf, isVisible, pageScroller, queryAll } from '../dom';
import { isFrame } from '../input/geometry';
import { scrolls } from '../input/scrolling';

/** A pane that hides less than this hides no more than its padding. */
const MIN_HIDDEN_PX = 20;

export function findUncaptured(): Uncaptured {
  const found: Uncaptured = { panes: [], unloaded: 0, frames: [] };
  for (const element of queryAll('*')) {
    const pane = paneOf(element);
    if (pane) found.panes.push(pane);
    if (isUnloaded(element) && element.checkVisibility()) found.unloaded++;
    else if (isFrame(element) && isVisible(element)) found.frames.push(idOf(element));
  }
  return found;
}

function paneOf(element: Element): ScrollingPane | undefined {
  const isDocument = element === pageScroller();
  if (isDocument && window === top) return undefined;
  for (const vertical of [true, false]) {
    const shown = vertical ? element.clientHeight : element.clientWidth;
    const total = vertical ? element.scrollHeight : element.scrollWidth;
    if (shown && total - shown >= MIN_HIDDEN_PX && scrolls(element, vertical) && (isDocument || isVisible(element)))
      return { element: isDocument ? null : describe(element), vertical, shown, total };
  }
  return undefined;
}

function isUnloaded(element: Element): boolean {
  if (element instanceof HTMLImageElement) return element.loading === 'lazy' && !element.complete;
  if (!(element instanceof HTMLIFrameElement) || element.loading !== 'lazy') return false;
  return element.src.startsWith('http') && element.contentDocument?.URL === 'about:blank';
}
