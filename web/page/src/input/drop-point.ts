import type { DropPoint, FindDropPoint } from '../../../protocol';
import { boxOf, elementOf, lineageOf, NodeGone, parentOf } from '../dom';
import { nextFrame } from '../runtime/waits';
import { boundsOf, centreOf, holds, outward, overlap } from './geometry';
import { shownPartOf } from './scrolling';
import { isAnimated } from './waiting';

const MOST_FRAMES = 40;
const FRACTION = { before: 0.2, after: 0.8 };

/** The two items of one list that hold these elements. */
function siblingsHolding(one: Element, other: Element): [Element, Element] | undefined {
  const others = new Map(lineageOf(other).map((at) => [parentOf(at), at]));
  const item = lineageOf(one).find((at) => others.has(parentOf(at)));
  const otherItem = item && others.get(parentOf(item));
  return item && otherItem && item !== otherItem ? [item, otherItem] : undefined;
}

function runsAcross(item: Element): boolean {
  const box = boxOf(item);
  const beside = (other: Element | null) =>
    other !== null &&
    boxOf(other).width > 0 &&
    Math.abs(boxOf(other).y - box.y) < 2 &&
    Math.abs(boxOf(other).x - box.x) >= box.width / 2;
  return beside(item.previousElementSibling) || beside(item.nextElementSibling);
}

function stillThere(node: number | null): Element | undefined {
  try {
    return node === null ? undefined : elementOf(node);
  } catch (error) {
    if (error instanceof NodeGone) return undefined;
    throw error;
  }
}

export async function aimDrop({ node, side, dragged }: FindDropPoint): Promise<DropPoint> {
  const element = elementOf(node);
  for (let frame = 0; frame < MOST_FRAMES && isAnimated(element); frame++) await nextFrame();
  const source = stillThere(dragged);
  const [moved, neighbour] = (source && siblingsHolding(source, element)) ?? [];
  const isPeer =
    moved && neighbour && moved.localName === neighbour.localName && neighbour.textContent === element.textContent;
  const item = side && isPeer ? neighbour : element;
  const across = runsAcross(item);

  const place = () => {
    const box = boundsOf(item);
    if (!side) return centreOf(overlap(box, shownPartOf(item)) ?? box);
    const reversed = across && getComputedStyle(item).direction === 'rtl';
    const along = reversed ? 1 - FRACTION[side] : FRACTION[side];
    return { x: box.x + box.width * (across ? along : 0.5), y: box.y + box.height * (across ? 0.5 : along) };
  };
  if (!holds(shownPartOf(item), place()))
    item.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  const wrongSide = side === 'before' ? neighbour?.nextElementSibling : neighbour?.previousElementSibling;
  return { point: outward(place()), misplaced: side !== null && moved !== undefined && wrongSide === moved };
}
