// Panes that hide their overflow and have no scrollbar. A script can scroll one, but a person cannot, so the page may
// assume that it never is. A spreadsheet that works out the cell from the pointer's position then picks the wrong row.
import { inclusiveAncestors, isPageRoot } from './tree';

/** A lower box is a collapsed section or a truncated line. */
const MIN_PANE_PX = 100;
/** A sliver of an element is not enough to click. */
const MIN_SHOWN_PX = 3;

const overflows = (box: Element) => box.scrollHeight > box.clientHeight + 1;

function isClippedPane(box: Element): boolean {
  return (
    !isPageRoot(box) &&
    box.clientHeight >= MIN_PANE_PX &&
    overflows(box) &&
    getComputedStyle(box).overflowY === 'hidden'
  );
}

/** The nearest box around the element that holds more than it shows, if that is a pane without a scrollbar. */
export function clippedPaneOf(element: Element): Element | undefined {
  const box = inclusiveAncestors(element)
    .drop(1)
    .find((at) => overflows(at) && getComputedStyle(at).overflowY !== 'visible');
  return box && isClippedPane(box) ? box : undefined;
}

/** How far below the pane the element ends, or how far above it begins as a negative number. 0 if it is shown. */
function distanceOutside(element: Element, pane: Element): number {
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (!inner.height) return 0;
  if (inner.top > outer.bottom - MIN_SHOWN_PX) return inner.bottom - outer.bottom;
  return inner.bottom < outer.top + MIN_SHOWN_PX ? inner.top - outer.top : 0;
}

/** The pane that hides the element, if the element is in the flow of its content, as a row is. */
export function clippingOf(element: Element): { pane: Element; distance: number } | undefined {
  const pane = clippedPaneOf(element);
  const distance = pane && distanceOutside(element, pane);
  if (!pane || !distance) return undefined;
  for (const at of inclusiveAncestors(element)) {
    if (at === pane) break;
    // Maps and diagrams place their content freely, and the wheel zooms them.
    if (/absolute|fixed/.test(getComputedStyle(at).position)) return undefined;
  }
  return { pane, distance };
}

/**
 * Like `scrollIntoView`, but leaves a clipped pane where it is if `keeps` says so, by default when it shows the element
 * without moving. Returns whether one had to be put back, which leaves the element off the position that was asked for.
 */
export function scrollAroundPanes(
  element: Element,
  options: ScrollIntoViewOptions,
  keeps = (pane: Element) => distanceOutside(element, pane) === 0,
): boolean {
  const panes = [...inclusiveAncestors(element).drop(1).filter(isClippedPane)];
  const offsets = panes.map((pane) => ({ pane, top: pane.scrollTop }));
  element.scrollIntoView({ ...options, behavior: 'instant' });
  let hasRestored = false;
  for (const { pane, top } of offsets.filter(({ pane, top }) => pane.scrollTop !== top)) {
    const moved = pane.scrollTop;
    pane.scrollTo({ top, behavior: 'instant' });
    if (keeps(pane)) hasRestored = true;
    else pane.scrollTo({ top: moved, behavior: 'instant' });
  }
  return hasRestored;
}
