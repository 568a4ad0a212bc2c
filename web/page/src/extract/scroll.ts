// Scrolls through a list that loads or renders its rows on demand.
import type { ScrollRecords } from '../../../protocol';
import { closest, isPageRoot, pageScroller } from '../dom';
import { frames } from '../runtime/waits';
import { DocumentView } from './document-view';
import { matchesOf } from './records';

/** Scroll by this fraction of the list's height, so that consecutive views overlap. */
const SCROLL_FRACTION = 0.8;

export function scrollerOf(record: Element): Element {
  const scrolls = (box: Element) =>
    box !== record &&
    box.scrollHeight > box.clientHeight + 1 &&
    /auto|scroll/.test(getComputedStyle(box).overflowY) &&
    // The body's `overflow` applies to the viewport, unless the root element sets one too.
    (!isPageRoot(box) || getComputedStyle(document.documentElement).overflowY !== 'visible');
  return closest(record, scrolls) ?? pageScroller();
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
  const scroller = last ? scrollerOf(last) : pageScroller();
  const before = scroller.scrollTop;
  const scrollTo = (top: number) => scroller.scrollTo({ top, behavior: 'instant' });

  if (to === 'top') {
    scrollTo(0);
  } else if (to === 'endAgain') {
    scrollTo(before - 3 * scroller.clientHeight);
    // An IntersectionObserver is told about the first frame during the second.
    await frames(2);
    scrollTo(before);
  } else {
    // Keep the last row rendered, so that no row between it and the next batch can be skipped.
    last?.scrollIntoView({ block: 'start', inline: 'nearest', behavior: 'instant' });
    if (scroller.scrollTop <= before + 1) scrollTo(before + scroller.clientHeight * SCROLL_FRACTION);
  }
  return Math.abs(scroller.scrollTop - before) >= 1;
}
