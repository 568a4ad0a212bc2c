// Scrolls through a list that loads or renders its rows on demand.
import type { ReadRecordPane, RecordPane, ScrollRecords } from '../../../protocol';
import { boxOf, closest, describe, isPageRoot, pageScroller, shorten } from '../dom';
import { clippedPaneOf, scrollAroundPanes } from '../dom/clipped-panes';
import { frames } from '../runtime/waits';
import { canvasAround, DocumentView } from './document-view';
import { Grid, rowIndexOf } from './grid';
import { matchesOf } from './records';

/** Scroll by this fraction of the list's height, so that consecutive views overlap. */
const SCROLL_FRACTION = 0.8;

/** How far above a canvas to look for the box that scrolls it. */
const MAX_CANVAS_WRAPPERS = 4;

/** The number of the last row that was read from each grid. */
export const lastRowRead = new WeakMap<Element, number>();

function scrolls(box: Element, axis: 'x' | 'y'): boolean {
  const overflow = axis === 'x' ? 'overflowX' : 'overflowY';
  return (
    (axis === 'x' ? box.scrollWidth > box.clientWidth + 1 : box.scrollHeight > box.clientHeight + 1) &&
    /auto|scroll/.test(getComputedStyle(box)[overflow]) &&
    // The body's `overflow` applies to the viewport, unless the root element sets one too.
    (!isPageRoot(box) || getComputedStyle(document.documentElement)[overflow] !== 'visible')
  );
}

/** A grid that is drawn on a canvas is scrolled by an empty box that lies over it. */
function scrollerOver(canvas: Element, axis: 'x' | 'y'): Element | undefined {
  const { left, top } = boxOf(canvas);
  const isOver = (box: Element) => Math.hypot(boxOf(box).left - left, boxOf(box).top - top) < 4;
  let wrapper = canvas;
  for (let n = 0; n < MAX_CANVAS_WRAPPERS; n++) wrapper = wrapper.parentElement ?? wrapper;
  return [...wrapper.querySelectorAll('div')].find((box) => scrolls(box, axis) && isOver(box));
}

export function innerScrollerOf(record: Element, axis: 'x' | 'y'): Element | undefined {
  const canvas = canvasAround(record);
  return (canvas && scrollerOver(canvas, axis)) ?? closest(record, (box) => box !== record && scrolls(box, axis));
}

/** Some grids are moved sideways by an empty box that is only there for its scrollbar. */
export function scrollbarOf(grid: Element): Element | undefined {
  return [...grid.querySelectorAll('div:not([role=row], [role=row] *)')].find(
    (box) => !box.textContent.trim() && scrolls(box, 'x'),
  );
}

export const scrollerOf = (record: Element) => innerScrollerOf(record, 'y') ?? pageScroller();

export const isAtEnd = ({ scrollTop, clientHeight, scrollHeight }: Element) =>
  scrollTop + clientHeight >= scrollHeight - 2;

/** How far to scroll a grid to put the last row that was read right under its header. */
function stepThrough(grid: Grid, rows: Element[], scroller: Element): number {
  const headers = grid.headerIndexes.flatMap((index) => grid.parts.get(index) ?? []);
  const edge = contentTopOf(scroller) + scroller.scrollTop;
  const top = Math.max(edge, ...headers.map((header) => boxOf(header).bottom));
  const last = rows.findLast((row) => rowIndexOf(row) <= (lastRowRead.get(grid.table) ?? 0));
  const step = last && !canvasAround(last) ? boxOf(last).top - top : 0;
  return step > 1 ? step : Math.max(scroller.clientHeight - (top - edge), scroller.clientHeight / 4) * SCROLL_FRACTION;
}

/** The viewport coordinate of the top of the scroller's content. */
export function contentTopOf(scroller: Element): number {
  return (scroller === pageScroller() ? 0 : scroller.getBoundingClientRect().top) - scroller.scrollTop;
}

export async function scrollRecords({ record, to }: ScrollRecords): Promise<boolean> {
  const view = new DocumentView();
  const topOf = (element: Element) => view.visibilityOf(element).box.top;
  const records = matchesOf(record, view).filter((element) => view.isShown(element));
  const last = records.length ? records.reduce((a, b) => (topOf(b) >= topOf(a) ? b : a)) : undefined;
  const grid = Grid.of(records, view);
  const rows = grid?.distinct(records) ?? [];
  const member = rows[Math.floor(rows.length / 2)] ?? last;
  const scroller = member ? scrollerOf(member) : pageScroller();
  const before = scroller.scrollTop;
  const scrollTo = (top: number) => scroller.scrollTo({ top, behavior: 'instant' });

  if (to === 'top') {
    scrollTo(0);
  } else if (to === 'endAgain') {
    scrollTo(before - 3 * scroller.clientHeight);
    // An IntersectionObserver is told about the first frame during the second.
    await frames(2);
    scrollTo(before);
  } else if (grid) {
    scrollTo(before + stepThrough(grid, rows, scroller));
  } else {
    // Keep the last row rendered, so that no row between it and the next batch can be skipped.
    if (last) scrollAroundPanes(last, { block: 'start', inline: 'nearest' }, () => true);
    if (scroller.scrollTop <= before + 1) scrollTo(before + scroller.clientHeight * SCROLL_FRACTION);
  }
  return Math.abs(scroller.scrollTop - before) >= 1;
}

function hasOnlyRowNumber(record: Element): boolean {
  const [first, ...others] = [...record.children].map((cell) => cell.textContent.trim());
  return others.length > 0 && /^\d+$/.test(first ?? '') && !others.some(Boolean);
}

export function readRecordPane({ record }: ReadRecordPane): RecordPane | null {
  const view = new DocumentView();
  const records = matchesOf(record, view).filter((element) => view.isShown(element));
  const last = records.at(-1);
  const pane = last && clippedPaneOf(last);
  if (!pane) return null;
  return {
    pane: describe(pane),
    height: pane.clientHeight,
    lastRecord: `${Math.round(boxOf(last).top - boxOf(pane).top)} ${shorten(last.textContent, 1000)}`,
    // The first rows may be headers, which stay in place.
    isBlank: records.slice(Math.floor(records.length / 4)).every(hasOnlyRowNumber),
  };
}
