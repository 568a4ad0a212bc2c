// A virtual list draws only the rows near its view, and leaves the rest of its scrolling area blank.
import { boxOf, rangeOf } from './boxes';

type Box = Pick<DOMRect, 'top' | 'bottom'>;

/** A virtual list draws far fewer nodes than this. */
const MAX_NODES = 5000;
const MIN_PANE_PX = 100;
const LEAVES = 'img, svg, canvas, video, iframe, input, select, textarea, button';

/** Whether a box scrolls over much more room than its content takes, although that content fills its view. */
export function isVirtualPane(pane: Element): boolean {
  const { clientHeight, scrollHeight } = pane;
  if (clientHeight < MIN_PANE_PX || scrollHeight < clientHeight * 1.5) return false;
  const walker = document.createTreeWalker(pane, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  const drawn: (Element | Text)[] = [];
  for (let node, count = 0; (node = walker.nextNode()); count++) {
    if (count > MAX_NODES) return false;
    if (node instanceof Text ? /\S/.test(node.data) : node instanceof Element && isLeaf(node))
      drawn.push(node as Element | Text);
  }
  const boxes = drawn
    .map((node) => (node instanceof Text ? rangeOf(node).getBoundingClientRect() : boxOf(node)))
    .filter(({ height }) => height > 0);
  const extent = extentOf(boxes);
  return extent > clientHeight * 0.7 && scrollHeight - extent > clientHeight * 0.6;
}

/** How many pixels of a scroller's height these rows leave blank, above and below them. */
export function blankAround(rows: Box[], scroller: Element): number {
  return scroller.scrollHeight - extentOf(rows);
}

const extentOf = (boxes: Box[]) =>
  Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top));

/** The walk does not enter a shadow root or a slot, so such an element counts as drawn all over. */
const isLeaf = (element: Element) => element.shadowRoot !== null || element.matches(`${LEAVES}, slot`);
