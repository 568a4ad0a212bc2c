import type { DropPoint, FindDropPoint, Side } from '../../../protocol';
import { boxOf, elementOf, inclusiveAncestors, NodeGoneError, parentOf } from '../dom';
import { nextFrame } from '../runtime/waits';
import { watchDrag } from './drop-refusals';
import { takesText } from './field-kinds';
import { boundsOf, centerOf, containsPoint, intersection, toVisualViewport, viewport } from './geometry';
import { visibleAreaOf } from './scrolling';
import { isAnimated } from './waiting';

const MAX_WAIT_FRAMES = 40;
const MAX_ITEM_DEPTH = 8;
const PLACEHOLDER = ':is([class*=sort i], [class*=drag i], [class*=drop i], [class*=dnd i])[class*=placeholder i]';
const FRACTION = { before: 0.2, after: 0.8 };
/** How far outside an item the gap beside it is tried. */
const GAP_PX = 6;
/** In a tree, a drop any further from an item's edge may go into that item. */
const TREE_EDGE_PX = 3;

/** The ancestors of these two elements that are siblings, which are presumably items of one list. */
function siblingsHolding(one: Element, other: Element): [Element, Element] | undefined {
  const others = new Map(inclusiveAncestors(other).map((at) => [parentOf(at), at]));
  const item = inclusiveAncestors(one).find((at) => others.has(parentOf(at)));
  const otherItem = item && others.get(parentOf(item));
  // If the dragged element is one of several there, these are two panes, such as a palette and a canvas.
  const own = one.closest('[draggable=true]');
  const isFellow = (it: Element) => !it.contains(own) && !own?.contains(it) && it.classList[0] === own?.classList[0];
  const isPane =
    own &&
    item
      ?.querySelectorAll(`${CSS.escape(own.localName)}[draggable=true]`)
      .values()
      .some(isFellow);
  return item && otherItem && item !== otherItem && !isPane ? [item, otherItem] : undefined;
}

const isInFlow = (element: Element) =>
  boxOf(element).height > 0 && !/absolute|fixed/.test(getComputedStyle(element).position);

/** The list item around `target`, and the placeholder with which its list shows where the dragged item would land. */
function itemAndPlaceholder(target: Element): [Element, Element] | undefined {
  for (const item of inclusiveAncestors(target).take(MAX_ITEM_DEPTH)) {
    const placeholders = parentOf(item)?.querySelectorAll(`:scope > ${PLACEHOLDER}`) ?? [];
    const placeholder = [...placeholders].find((it) => it !== item && isInFlow(it));
    if (placeholder) return [item, placeholder];
  }
  return undefined;
}

/** Goes by the boxes, because some lists move their items with transforms and leave the DOM as it is. */
function isBeside(placeholder: Element, side: Side, item: Element, horizontal: boolean): boolean {
  const sign = horizontal && getComputedStyle(item).direction === 'rtl' ? -1 : 1;
  const inOrder = [...(parentOf(item)?.children ?? [])]
    .filter(isInFlow)
    .map((element) => ({ element, box: boxOf(element) }))
    .sort((a, b) => (Math.abs(a.box.y - b.box.y) < a.box.height / 2 ? sign * (a.box.x - b.box.x) : a.box.y - b.box.y))
    .map(({ element }) => element);
  return inOrder[inOrder.indexOf(item) + (side === 'before' ? -1 : 1)] === placeholder;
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
  const [listItem, placeholder] = (side && itemAndPlaceholder(element)) ?? [];
  const item = listItem ?? (side && isPeer ? neighbor : element);
  const horizontal = isInHorizontalList(item);
  // What is beside the item may be only the other cells of its row, so the point has to suit a vertical list too.
  const mayBeCell = horizontal && !listItem && neighbor !== undefined && !isInHorizontalList(neighbor);

  const isInTree = !horizontal && element.closest('[role=tree], [role=treegrid]') !== null;

  const pointOn = (side: Side | null, inGap = false) => {
    const box = boundsOf(item);
    if (!side) return centerOf(intersection(box, visibleAreaOf(item)) ?? box);
    const reversed = horizontal && getComputedStyle(item).direction === 'rtl';
    const gap = GAP_PX / (horizontal ? box.width : box.height);
    const edge = TREE_EDGE_PX / box.height;
    const onItem = isInTree ? { before: edge, after: 1 - edge } : FRACTION;
    const fraction = (inGap ? { before: -gap, after: 1 + gap } : onItem)[side];
    const along = reversed ? 1 - fraction : fraction;
    const across = mayBeCell ? FRACTION[side] : 0.5;
    return { x: box.x + box.width * (horizontal ? along : 0.5), y: box.y + box.height * (horizontal ? across : along) };
  };
  if (!containsPoint(visibleAreaOf(item), pointOn(side)))
    item.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  const point = toVisualViewport(pointOn(side));
  if (side && placeholder) {
    const approach = toVisualViewport(pointOn(side === 'before' ? 'after' : 'before'));
    return { point, approach, misplaced: !isBeside(placeholder, side, item, horizontal) };
  }
  // A list that sorts its own items, or an editor, need not announce that it takes the drop.
  const drag = side && !isPeer && !takesText(item) ? watchDrag() : undefined;
  const refusedAt = drag?.refusedAt;
  if (drag?.hasTriedGap && !refusedAt) return { point, approach: null, misplaced: false };
  if (drag && refusedAt) {
    const gap = pointOn(side, true);
    if (!drag.hasTriedGap && containsPoint(viewport(), gap)) {
      drag.hasTriedGap = true;
      return { point: toVisualViewport(gap), approach: null, misplaced: true };
    }
    if (!containsPoint(boundsOf(item), refusedAt)) return { point, approach: null, misplaced: true };
  }
  const wrongSide = side === 'before' ? neighbor?.nextElementSibling : neighbor?.previousElementSibling;
  return { point, approach: null, misplaced: side !== null && moved !== undefined && wrongSide === moved };
}
