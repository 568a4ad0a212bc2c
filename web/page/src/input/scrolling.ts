import type { Actionability, BeginScroll, Point, ScrollIntoView, ScrollPosition } from '../../../protocol';
import {
  boxOf,
  describe,
  elementAt,
  elementOf,
  inclusiveAncestors,
  isPageRoot,
  isRendered,
  pageScroller,
} from '../dom';
import { scrollAroundPanes } from '../dom/clipped-panes';
import { nextFrame } from '../runtime/waits';
import { boundsOf, centerOf, containsPoint, intersection, viewport } from './geometry';

const MAX_WAIT_FRAMES = 40;
/** The compositor scrolls first, and the page sees the new offset a frame or two later. */
const SCROLL_START_FRAMES = 4;

const offsetOf = (box: Element, vertical: boolean) => (vertical ? box.scrollTop : box.scrollLeft);
const maxOffsetOf = (box: Element, vertical: boolean) =>
  vertical ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;

/** Whether a person can scroll the box along this axis. */
export function scrolls(box: Element, vertical: boolean): boolean {
  if (maxOffsetOf(box, vertical) < 1) return false;
  const overflow = (of: Element) => getComputedStyle(of)[vertical ? 'overflowY' : 'overflowX'];
  const propagatingBody = overflow(document.documentElement) === 'visible' ? document.body : null;
  if (box === pageScroller()) return !/hidden|clip/.test(overflow(propagatingBody ?? document.documentElement));
  return box !== propagatingBody && /auto|scroll/.test(overflow(box));
}

function scrollersAround(element: Element, vertical: boolean): Element[] {
  return [...new Set([...inclusiveAncestors(element), pageScroller()])].filter((box) => scrolls(box, vertical));
}

/** The part of the viewport that is left after clipping by the element's ancestors. */
export function visibleAreaOf(element: Element): DOMRect {
  let shown = viewport();
  for (const at of inclusiveAncestors(element).drop(1)) {
    if (isPageRoot(at)) break;
    if (getComputedStyle(at).overflow !== 'visible') shown = intersection(shown, boxOf(at)) ?? shown;
  }
  return shown;
}

/** Scrolls each scroller around `element` so that the point ends up at the fraction `height` of its height. */
export function scrollPointTo(element: Element, getPoint: () => Point, height: number): void {
  for (const box of new Set([...scrollersAround(element, true), ...scrollersAround(element, false)])) {
    const area = box === pageScroller() ? viewport() : boxOf(box);
    const { x, y } = getPoint();
    const left = x > area.left && x < area.right ? 0 : x - centerOf(area).x;
    box.scrollBy({ left, top: y - area.top - area.height * height, behavior: 'instant' });
  }
}

const HEIGHT_OF = { start: 0.15, center: 0.5, end: 0.85 };

/** Scrolls the element into view, without moving a pane that has no scrollbar and already shows it. */
export function alignInView(
  element: Element,
  block: keyof typeof HEIGHT_OF,
  inline: ScrollLogicalPosition = 'nearest',
): void {
  if (scrollAroundPanes(element, { block, inline }))
    scrollPointTo(element, () => centerOf(boundsOf(element)), HEIGHT_OF[block]);
}

export function scrollIntoView({ node }: ScrollIntoView): Actionability<null> {
  const element = elementOf(node);
  if (!isRendered(element)) return { blocked: { why: 'hidden' } };
  const block = boundsOf(element).height > viewport().height ? 'start' : 'center';
  alignInView(element, block);
  const box = boundsOf(element);
  return intersection(box, viewport()) || containsPoint(viewport(), box)
    ? { ready: null }
    : { blocked: { why: 'outsideViewport' } };
}

/**
 * The scroller to use if the agent names none: an open dialog's, or else the page, or else the largest pane in view.
 * Many apps scroll a pane and not the page.
 */
function mainScroller(vertical: boolean): Element | undefined {
  const { width, height } = viewport();
  const hits = [0.5, 0.2, 0.8].flatMap((x) => [0.5, 0.25, 0.75].flatMap((y) => elementAt(width * x, height * y) ?? []));
  const area = (box: Element) => box.clientWidth * box.clientHeight;
  const panes = [...new Set(hits.flatMap((hit) => scrollersAround(hit, vertical)))].filter(
    (box) => box !== pageScroller(),
  );
  panes.sort((a, b) => area(b) - area(a));
  const inDialog = panes.find((box) => box.closest(':modal, [aria-modal=true]'));
  const pageScrolls = scrolls(pageScroller(), vertical);
  const barelyScrolls = maxOffsetOf(pageScroller(), vertical) < 50;
  return (
    inDialog ??
    (pageScrolls && !barelyScrolls ? pageScroller() : (panes[0] ?? (pageScrolls ? pageScroller() : undefined)))
  );
}

let watched: { vertical: boolean; byWheel: boolean; starts: [Element, number][] } | undefined;

export function beginScroll({ node, vertical, by }: BeginScroll): boolean {
  const main = node === null ? mainScroller(vertical) : undefined;
  const boxes = node === null ? (main ? [main] : []) : scrollersAround(elementOf(node), vertical);
  watched = { vertical, byWheel: by === null, starts: boxes.map((box) => [box, offsetOf(box, vertical)]) };
  if (by !== null) boxes[0]?.scrollBy({ [vertical ? 'top' : 'left']: by, behavior: 'instant' });
  return boxes.length > 0;
}

export async function endScroll(): Promise<ScrollPosition | null> {
  if (!watched?.starts[0]) return null;
  const { vertical, byWheel, starts } = watched;
  const nearest = watched.starts[0];
  watched = undefined;
  const offsets = () => starts.map(([box]) => offsetOf(box, vertical)).join();
  const scrolledBox = () => starts.find(([box, start]) => offsetOf(box, vertical) !== start);
  for (let frame = 0; byWheel && frame < MAX_WAIT_FRAMES; frame++) {
    const before = offsets();
    await nextFrame();
    if (offsets() === before && (scrolledBox() || frame >= SCROLL_START_FRAMES)) break;
  }
  const [box, start] = scrolledBox() ?? nearest;
  const at = offsetOf(box, vertical);
  const scroller = box === pageScroller() ? null : describe(box);
  return { scroller, moved: Math.abs(at - start), at: Math.abs(at), max: maxOffsetOf(box, vertical) };
}
