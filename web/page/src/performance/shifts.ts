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

/** If several elements fit, nothing tells which of them is new. */
function findPusher(moved: Element, pixels: number): Element | undefined {
  const earlier = [...inclusiveAncestors(moved)].flatMap((element) => {
    const parent = parentOf(element);
    const siblings = parent ? elementsIn(parent) : [];
    return siblings.slice(0, Math.max(0, siblings.indexOf(element)));
  });
  const { top } = boxOf(moved);
  const found = withHeight(earlier, pixels).filter((element) => boxOf(element).bottom <= top + TOLERANCE_PX);
  return found.length === 1 ? found[0] : undefined;
}

/** Describes the largest of the elements that moved. */
export function describeMovement(sources: ShiftSource[]): ShiftMovement | null {
  const area = ({ previousRect }: ShiftSource) => previousRect.width * previousRect.height;
  const [source] = sources.filter(({ node }) => node?.isConnected).sort((a, b) => area(b) - area(a));
  const element = source?.node && (source.node instanceof Element ? source.node : parentOf(source.node));
  if (!source || !element) return null;
  const { previousRect: from, currentRect: to } = source;
  // Chrome clips both boxes to the viewport, so one that is outside it gives no distance.
  const isInView = from.height > 0 && to.height > 0;
  const [right, down] = isInView ? [to.x - from.x, to.y - from.y] : [0, 0];
  const pusher = down > 2 * TOLERANCE_PX ? findPusher(element, down) : undefined;
  return { element: describe(element), right, down, pusher: pusher ? describe(pusher) : null };
}
