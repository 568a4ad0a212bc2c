// Says what moved in a layout shift. Chrome does not record why, so the cause is inferred from sizes.
import type { ShiftMovement } from '../../../protocol';
import { boxOf, childrenOf, describe, inclusiveAncestors, parentOf } from '../dom';
import type { ShiftSource } from './entries';

const TOLERANCE_PX = 1.5;
const MAX_SIBLINGS = 200;

const elementsIn = (parent: Element) => childrenOf(parent).filter((child) => child instanceof Element);

/** Whether the element takes up this much height. Margins may collapse into a neighbour's, so each is optional. */
function takesHeight(element: Element, pixels: number): boolean {
  const { position, marginTop, marginBottom } = getComputedStyle(element);
  const { height } = boxOf(element);
  if (height === 0 || position === 'absolute' || position === 'fixed') return false;
  const [above, below] = [parseFloat(marginTop), parseFloat(marginBottom)];
  const gap = parseFloat(getComputedStyle(parentOf(element) ?? element).rowGap) || 0;
  return [0, above, below, above + below].some((margin) => Math.abs(height + margin + gap - pixels) <= TOLERANCE_PX);
}

/** The innermost elements of that height, in or among `elements`. */
function withHeight(elements: Element[], pixels: number): Element[] {
  return elements.slice(-MAX_SIBLINGS).flatMap((element) => {
    const isMatch = takesHeight(element, pixels);
    const inner = isMatch || boxOf(element).height > pixels ? withHeight(elementsIn(element), pixels) : [];
    return isMatch && inner.length !== 1 ? [element] : inner;
  });
}

/** The elements before `moved` or before one of its ancestors, which end above it. */
function elementsAbove(moved: Element): Element[] {
  const earlier = [...inclusiveAncestors(moved)].flatMap((element) => {
    const parent = parentOf(element);
    const siblings = parent ? elementsIn(parent) : [];
    return siblings.slice(0, Math.max(0, siblings.indexOf(element)));
  });
  const { top } = boxOf(moved);
  return earlier.filter((element) => boxOf(element).bottom <= top + TOLERANCE_PX);
}

/** Chrome clips both boxes to the viewport, so only an edge that is inside it in both gives a distance. */
function offsetOf({ previousRect: from, currentRect: to }: ShiftSource): [right: number, down: number] {
  if (from.height <= 0 || to.height <= 0) return [0, 0];
  if (scrollY <= 0 || Math.min(from.y, to.y) > 0) return [to.x - from.x, to.y - from.y];
  const hasBottoms = Math.max(from.bottom, to.bottom) < (visualViewport?.height ?? innerHeight) - TOLERANCE_PX;
  return [to.x - from.x, hasBottoms ? to.bottom - from.bottom : 0];
}

const distanceOf = (source: ShiftSource) => Math.max(...offsetOf(source).map(Math.abs));

/** Whether the element is, or is inside, a box that moved without growing. It was then there before the shift. */
function wasCarried(element: Element, source: ShiftSource): boolean {
  const { node, previousRect: from, currentRect: to } = source;
  return Boolean(node?.contains(element)) && distanceOf(source) > 0 && to.height <= from.height + TOLERANCE_PX;
}

/** Describes the element whose movement counted most. */
export function describeMovement(sources: ShiftSource[], score: number): ShiftMovement | null {
  const impact = (it: ShiftSource) => it.previousRect.width * it.previousRect.height * (distanceOf(it) + 1);
  const [source] = sources.filter(({ node }) => node?.isConnected).sort((a, b) => impact(b) - impact(a));
  const element = source?.node && (source.node instanceof Element ? source.node : parentOf(source.node));
  if (!source || !element) return null;

  // Chrome leaves out whatever moved within a box that it lists. The score shows if something there moved further.
  const leastDistance = score * Math.max(innerWidth, innerHeight) - TOLERANCE_PX;
  const isInside = sources.every((it) => distanceOf(it) > 0 && distanceOf(it) < leastDistance);
  const { previousRect: from, currentRect: to } = source;
  const growth = to.bottom < innerHeight && to.bottom - from.bottom >= leastDistance ? to.bottom - from.bottom : 0;
  const [right, down] = isInside ? [0, growth] : offsetOf(source);

  // If several elements fit, nothing tells which of them is new.
  const candidates = isInside ? elementsIn(element) : elementsAbove(element);
  const fitting = down > 2 * TOLERANCE_PX ? withHeight(candidates, down) : [];
  const [pusher, rival] = fitting.filter((candidate) => !sources.some((it) => wasCarried(candidate, it)));
  return { element: describe(element), isInside, right, down, pusher: pusher && !rival ? describe(pusher) : null };
}
