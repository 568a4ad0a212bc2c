import type { DropPoint, FindDropPoint } from '../../../protocol';
import { boxOf, elementOf, inclusiveAncestors, NodeGoneError, parentOf } from '../dom';
import { nextFrame } from '../runtime/waits';
import { boundsOf, centerOf, containsPoint, intersection, toVisualViewport } from './geometry';
import { visibleAreaOf } from './scrolling';
import { isAnimated } from './waiting';

const MAX_WAIT_FRAMES = 40;
const FRACTION = { before: 0.2, after: 0.8 };

/** The ancestors of these two elements that are siblings, which are presumably items of one list. */
function siblingsHolding(one: Element, other: Element): [Element, Element] | undefined {
  const others = new Map(inclusiveAncestors(other).map((at) => [parentOf(at), at]));
  const item = inclusiveAncestors(one).find((at) => others.has(parentOf(at)));
  const otherItem = item && others.get(parentOf(item));
  return item && otherItem && item !== otherItem ? [item, otherItem] : undefined;
}

function isInHorizontalList(item: Element): boolean {
  const box = boxOf(item);
  const beside = (other: Element | null) =>
    other !== null &&
    boxOf(other).width > 0 &&
    Math.abs(boxOf(other).y - box.y) < 2 &&
    Math.abs(boxOf(other).x - box.x) >= box.width / 2;
  return beside(item.previousElementSibling) || beside(item.nextElementSibling);
}

function elementIfAttached(node: number | null): Element | undefined {
  try {
    return node === null ? undefined : elementOf(node);
  } catch (error) {
    if (error instanceof NodeGoneError) return undefined;
    throw error;
  }
}

export async function findDropPoint({ node, side, dragged }: FindDropPoint): Promise<DropPoint> {
  const element = elementOf(node);
  for (let frame = 0; frame < MAX_WAIT_FRAMES && isAnimated(element); frame++) await nextFrame();
  const source = elementIfAttached(dragged);
  const [moved, neighbor] = (source && siblingsHolding(source, element)) ?? [];
  const isPeer =
    moved && neighbor && moved.localName === neighbor.localName && neighbor.textContent === element.textContent;
  const item = side && isPeer ? neighbor : element;
  const horizontal = isInHorizontalList(item);

  const dropPoint = () => {
    const box = boundsOf(item);
    if (!side) return centerOf(intersection(box, visibleAreaOf(item)) ?? box);
    const reversed = horizontal && getComputedStyle(item).direction === 'rtl';
    const along = reversed ? 1 - FRACTION[side] : FRACTION[side];
    return { x: box.x + box.width * (horizontal ? along : 0.5), y: box.y + box.height * (horizontal ? 0.5 : along) };
  };
  if (!containsPoint(visibleAreaOf(item), dropPoint()))
    item.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  const wrongSide = side === 'before' ? neighbor?.nextElementSibling : neighbor?.previousElementSibling;
  return {
    point: toVisualViewport(dropPoint()),
    misplaced: side !== null && moved !== undefined && wrongSide === moved,
  };
}
