import type { FramePlacement, Point, ReadFramePlacement, Rect } from '../../../protocol';
import { boxOf, elementOf, inclusiveAncestors, rangeOf } from '../dom';

export function centerOf({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function containsPoint({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
}

export function intersection(one: DOMRect, other: DOMRect): DOMRect | undefined {
  const [x, y] = [Math.max(one.left, other.left), Math.max(one.top, other.top)];
  const [width, height] = [Math.min(one.right, other.right) - x, Math.min(one.bottom, other.bottom) - y];
  return width > 0 && height > 0 ? new DOMRect(x, y, width, height) : undefined;
}

/** The visual viewport, without scrollbars. It is smaller than the layout viewport while a phone is zoomed in. */
export function viewport(): DOMRect {
  const { offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  return new DOMRect(offsetLeft, offsetTop, width, height);
}

/** Input and screenshots use coordinates in the visual viewport, while the DOM uses the layout viewport. */
export function toVisualViewport({ x, y }: Point): Point {
  const { left, top } = viewport();
  return { x: x - left, y: y - top };
}

export function toLayoutViewport({ x, y }: Point): Point {
  const { left, top } = viewport();
  return { x: x + left, y: y + top };
}

export function rectToVisualViewport(box: Rect): Rect {
  return { ...toVisualViewport(box), width: box.width, height: box.height };
}

/**
 * The element's non-empty rectangles, such as one for each line of a wrapped link. Falls back to those of its content.
 */
export function clientRectsOf(element: Element): DOMRect[] {
  const drawn = (boxes: DOMRectList) => [...boxes].filter(({ width, height }) => width > 0 && height > 0);
  const own = drawn(Element.prototype.getClientRects.call(element));
  return own.length ? own : drawn(rangeOf(element).getClientRects());
}

export function boundingRectOf(points: Point[]): DOMRect {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(x, y, Math.max(...xs) - x, Math.max(...ys) - y);
}

export function cornersOf({ x, y, width, height }: Rect): Point[] {
  return [x, x + width].flatMap((cornerX) => [y, y + height].map((cornerY) => ({ x: cornerX, y: cornerY })));
}

export function boundsOf(element: Element): DOMRect {
  const box = boxOf(element);
  const rects = box.width && box.height ? [] : clientRectsOf(element).slice(0, 1000);
  return rects.length ? boundingRectOf(rects.flatMap(cornersOf)) : box;
}

export function isFrame(element: Element): boolean {
  if (element instanceof HTMLObjectElement) return element.contentWindow !== null;
  return element.matches('iframe, frame, embed, fencedframe');
}

function linearTransformOf(element: Element): DOMMatrix {
  const { rotate, scale, transform } = getComputedStyle(element);
  const steps = [
    /^\S+deg$/.test(rotate) ? `rotate(${rotate})` : '',
    scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2).join()})`,
    transform === 'none' ? '' : transform,
  ];
  const { a, b, c, d } = new DOMMatrix(steps.join(' ').trim());
  return new DOMMatrix([a, b, c, d, 0, 0]);
}

/**
 * The matrix from a frame's viewport to this document's. An affine transform maps a box's centre to the centre of its
 * bounding box, so only the linear part of each CSS transform is needed.
 */
export function frameMatrix(frame: Element): DOMMatrix {
  const linear = new DOMMatrix();
  for (const at of inclusiveAncestors(frame)) {
    linear.preMultiplySelf(linearTransformOf(at));
    if (at.matches(':modal, :popover-open')) break;
  }
  const box = boxOf(frame);
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = frame as HTMLElement;
  // Any difference in width that the transforms do not explain is due to `zoom`, or to the rounding of `offsetWidth`.
  const expected = Math.abs(linear.a) * offsetWidth + Math.abs(linear.c) * offsetHeight;
  const zoom = expected && Math.abs(box.width - expected) > 1 ? box.width / expected : 1;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const center = centerOf(box);
  return new DOMMatrix()
    .translate(center.x, center.y)
    .multiply(linear.scale(zoom))
    .translate(
      clientLeft + parseFloat(paddingLeft) - offsetWidth / 2,
      clientTop + parseFloat(paddingTop) - offsetHeight / 2,
    );
}

export function readFramePlacement(request: ReadFramePlacement): FramePlacement {
  const frame = elementOf(request.frame);
  const { a, b, c, d, e, f } = frameMatrix(frame);
  const origin = toVisualViewport({ x: e, y: f });
  const drawn = frame.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const matrix = [a, b, c, d, origin.x, origin.y].map((n) => n || 0) as FramePlacement['matrix'];
  return { matrix, bounds: rectToVisualViewport(boxOf(frame)), drawn };
}
