// Measures an element, and finds what hides, clips or covers it.
import type { ElementLayout, ExplainLayout, LayoutObstacle } from '../../../protocol';
import { describe, elementAt, elementOf, encloses, inclusiveAncestors, isPageRoot, isRendered, tagOf } from '../dom';
import { tagWithClasses } from './tag';

type Found = [effect: string, culprit?: Element, properties?: string[]];
type Edges = Pick<DOMRect, 'left' | 'top' | 'right' | 'bottom'>;

/** Where a covering element is looked for, as fractions of the box. */
const SAMPLES = [0.5, 0.15, 0.85].flatMap((y) => [0.5, 0.15, 0.85].map((x) => [x, y] as const));

const styleOf = (element: Element) => getComputedStyle(element);
const areaOf = ({ left, top, right, bottom }: Edges) => Math.max(right - left, 0) * Math.max(bottom - top, 0);

function whyNotRendered(element: Element, chain: Element[]): Found {
  for (const at of chain.toReversed()) {
    const { display, contentVisibility } = styleOf(at);
    if (display === 'none') return ['hidden by display: none', at, ['display']];
    if (at === element) break;
    if (contentVisibility === 'hidden') return ['hidden by content-visibility', at, ['content-visibility']];
    if (at instanceof HTMLDetailsElement && !at.open) return ['hidden while closed', at];
  }
  return ['not laid out: it is in no slot, or in an element that shows no children'];
}

function* whyInvisible(element: Element, chain: Element[], box: DOMRect): Generator<Found, void, void> {
  const { visibility } = styleOf(element);
  if (visibility !== 'visible') {
    const firstVisible = chain.findIndex((at) => styleOf(at).visibility === 'visible');
    yield [`hidden by visibility: ${visibility}`, chain.at(firstVisible < 0 ? -1 : firstVisible - 1), ['visibility']];
  }
  const faded = chain.find((at) => Number(styleOf(at).opacity) < 0.05);
  if (faded) yield [`hidden by opacity: ${styleOf(faded).opacity}`, faded, ['opacity']];
  if (areaOf(box) > 0 || styleOf(element).display === 'contents') return;
  const isFlattened = ({ transform, scale }: CSSStyleDeclaration) => {
    const { a, b, c, d } = new DOMMatrix(transform);
    return a * d === b * c || scale.split(' ').includes('0');
  };
  const shrunk = chain.find((at) => isFlattened(styleOf(at)));
  const side = box.height ? 'width' : 'height';
  yield shrunk
    ? ['scaled to nothing', shrunk, ['transform', 'scale']]
    : [`its ${side} is 0`, element, [side, `max-${side}`]];
}

/** Whether an ancestor is the containing block of a descendant with this position, or is inside that block. */
function holds(ancestor: CSSStyleDeclaration, position: string): boolean {
  if (position !== 'absolute' && position !== 'fixed') return true;
  const { transform, translate, scale, rotate, filter, backdropFilter, perspective, contain, willChange } = ancestor;
  const isTransformed = [transform, translate, scale, rotate, filter, backdropFilter, perspective].some(
    (it) => it !== 'none',
  );
  const holdsFixed = isTransformed || /paint|layout|strict|content/.test(contain) || willChange.includes('transform');
  return holdsFixed || (position === 'absolute' && ancestor.position !== 'static');
}

/** Yields what cuts the box, and returns the part that is left. */
function* whyClipped(element: Element, chain: Element[], box: DOMRect): Generator<Found, Edges, void> {
  let shown: Edges = box;
  let position = 'static';
  for (const at of chain) {
    const style = styleOf(at);
    if (style.clipPath !== 'none') yield ['may be cut by clip-path', at, ['clip-path']];
    if (/absolute|fixed/.test(style.position) && style.getPropertyValue('clip') !== 'auto')
      yield ['may be cut by clip', at, ['clip']];
    if (!holds(style, position)) continue;
    position = style.position;
    const clips = (overflow: string) => overflow !== 'visible' || /paint|strict|content/.test(style.contain);
    if (at !== element && !isPageRoot(at) && !/^(inline|contents)$/.test(style.display) && areaOf(shown) > 0) {
      const outer = at.getBoundingClientRect();
      const [x, y] = [clips(style.overflowX), clips(style.overflowY)];
      const inner = {
        left: x ? Math.max(shown.left, outer.left) : shown.left,
        right: x ? Math.min(shown.right, outer.right) : shown.right,
        top: y ? Math.max(shown.top, outer.top) : shown.top,
        bottom: y ? Math.min(shown.bottom, outer.bottom) : shown.bottom,
      };
      const cutsHeight = inner.bottom - inner.top < shown.bottom - shown.top - 1;
      if (cutsHeight || inner.right - inner.left < shown.right - shown.left - 1) {
        const share = `${Math.round((100 * areaOf(inner)) / areaOf(box))}% shows`;
        const axis = cutsHeight ? 'overflow-y' : 'overflow-x';
        const scrolls = /auto|scroll/.test(style.getPropertyValue(axis));
        const sizes = cutsHeight ? ['height', 'max-height'] : ['width', 'max-width'];
        yield scrolls
          ? [`scrolled out of view (${share})`, at]
          : [`clipped (${share})`, at, [axis, 'contain', ...sizes]];
      }
      shown = inner;
    }
    if (at.matches(':modal, :popover-open')) break;
  }
  return shown;
}

function* whyCovered(element: Element, { left, top, right, bottom }: Edges): Generator<Found, void, void> {
  const inView = {
    left: Math.max(left, 0),
    top: Math.max(top, 0),
    right: Math.min(right, innerWidth),
    bottom: Math.min(bottom, innerHeight),
  };
  if (!areaOf(inView)) {
    const isOffPage = right + scrollX <= 0 || bottom + scrollY <= 0;
    return yield isOffPage
      ? ['placed off the page', element, ['inset', 'transform', 'translate']]
      : ['outside the viewport'];
  }
  if (styleOf(element).pointerEvents === 'none') return yield ['takes no clicks', element, ['pointer-events']];
  const inert = inclusiveAncestors(element).find((at) => at.hasAttribute('inert'));
  if (inert) return yield ['takes no input, being inert', inert];
  // An inline element's box also spans text that is not its own.
  const lines = [...element.getClientRects()];
  const points = SAMPLES.map(
    ([x, y]) =>
      [inView.left + x * (inView.right - inView.left), inView.top + y * (inView.bottom - inView.top)] as const,
  ).filter(([x, y]) => lines.some((line) => x >= line.left && x <= line.right && y >= line.top && y <= line.bottom));
  const covers = points.flatMap(([x, y]) => {
    const hit = elementAt(x, y);
    if (!hit || encloses(element, hit)) return [];
    if (!encloses(hit, element)) return [hit];
    // An ancestor is also what a rounded corner leaves showing. It is on top only if the element is found below it.
    return hit.ownerDocument.elementsFromPoint(x, y).indexOf(element) > 0 ? [hit] : [];
  });
  const [hit] = covers;
  if (!hit) return;
  const apart = inclusiveAncestors(hit).filter((at) => !encloses(at, element));
  const layer = apart.toArray().findLast((at) => styleOf(at).position !== 'static') ?? hit;
  yield [covers.length < points.length ? 'partly covered' : 'covered', layer, ['position', 'z-index']];
}

function* obstaclesOf(element: Element, box: DOMRect): Generator<Found, void, void> {
  const chain = inclusiveAncestors(element).toArray();
  if (!isRendered(element)) return yield whyNotRendered(element, chain);
  const invisible = [...whyInvisible(element, chain, box)];
  yield* invisible;
  const shown = yield* whyClipped(element, chain, box);
  if (!invisible.length && areaOf(shown) > 0) yield* whyCovered(element, shown);
  const isTight = element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1;
  if (isTight && /hidden|clip/.test(styleOf(element).overflow) && !isPageRoot(element) && tagOf(element) !== 'input')
    yield [`clips its own content, which is ${element.scrollWidth}×${element.scrollHeight}`, element, ['overflow']];
}

function factsOf(element: Element): string[] {
  const { display, position, padding, borderWidth, margin } = styleOf(element);
  const edges = Object.entries({ padding, border: borderWidth, margin }).filter(([, sizes]) => /[1-9]/.test(sizes));
  const rounded = (sizes: string) =>
    sizes.replace(/(-?[\d.]+)px/g, (_, size: string) => `${Math.round(Number(size) * 10) / 10}`);
  return [
    display,
    ...(position === 'static' ? [] : [position]),
    ...edges.map(([name, sizes]) => `${name} ${rounded(sizes)}`),
  ];
}

export function explainLayout({ node }: ExplainLayout): ElementLayout {
  const element = elementOf(node);
  const box = element.getBoundingClientRect();
  const obstacle = ([effect, culprit = element, properties = []]: Found): LayoutObstacle => ({
    effect,
    culprit: culprit === element ? null : [describe(culprit), tagWithClasses(culprit)],
    properties,
  });
  const { x, y, width, height } = box;
  return {
    tag: tagWithClasses(element),
    bounds: isRendered(element) && element.getClientRects().length ? { x, y, width, height } : null,
    facts: factsOf(element),
    obstacles: obstaclesOf(element, box).take(4).map(obstacle).toArray(),
  };
}
