// Rectangles in viewport coordinates.

/** A rectangle in viewport coordinates. Its edges may be infinite. */
export interface Clip {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const boxOf = (element: Element) => Element.prototype.getBoundingClientRect.call(element);

export function rangeOf(node: Node): Range {
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

export function intersects(a: Clip, b: Clip): boolean {
  return a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
}

/** Whether `inner` lies within `outer`, or sticks out by no more than `tolerance` pixels. */
export function contains(outer: Clip, inner: Clip, tolerance: number): boolean {
  const fitsHorizontally = inner.left >= outer.left - tolerance && inner.right <= outer.right + tolerance;
  return fitsHorizontally && inner.top >= outer.top - tolerance && inner.bottom <= outer.bottom + tolerance;
}

/** A narrower gap does not read as a space. */
export const MIN_GAP_PX = 4;

/** The room that a box's margins and padding leave to the left and right of its content, in all. */
export function sideGapsOf({ marginLeft, paddingLeft, paddingRight, marginRight }: CSSStyleDeclaration): number {
  return [marginLeft, paddingLeft, paddingRight, marginRight].reduce((sum, gap) => sum + parseFloat(gap), 0);
}
