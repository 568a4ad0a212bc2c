// Decides what a person can see. Walks call `computeVisibility` on each element from the top down, and `isVisible` does
// the same along the ancestors of one element.
import { boxOf, contains, rangeOf, type Clip } from './boxes';
import type { Color } from './colors';
import { labelsOf } from './labels';
import { inclusiveAncestors, isPageRoot, tagOf } from './tree';

/** The state that an element passes on to its descendants. `clip` is the area that is visible or can be scrolled to. */
export interface InheritedVisibility {
  clip: Clip;
  /** The clip for absolutely positioned descendants, which are not clipped by ancestors that are not positioned. */
  absoluteClip: Clip;
  /** The element or one of its ancestors has an opacity of almost zero. */
  transparent: boolean;
}

export interface Visibility extends InheritedVisibility {
  box: DOMRect;
  /** Some of the box survives clipping. The element may still be transparent or have `visibility: hidden`. */
  unclipped: boolean;
  /** The element clips or scrolls its overflow. */
  overflows: boolean;
  positioned: boolean;
  /** No part of the box is clipped. `inlineVisibility` computes this on first use. */
  isFullyVisible?: boolean;
}

const EVERYWHERE: Clip = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const NOWHERE: Clip = { left: 0, top: 0, right: 0, bottom: 0 };
/** Thinner boxes count as hidden. Pages use one-pixel boxes for text that is meant only for screen readers. */
export const MIN_VISIBLE_PX = 1.5;
const MIN_OPACITY = 0.02;
const MAX_SCROLLBAR_PX = 30;
export const OFF_PAGE_PX = 5000;
/** Inline elements whose text is only fallback content. */
const REPLACED = new Set(['iframe', 'object', 'canvas', 'video', 'audio', 'svg']);

export function rootVisibility(): InheritedVisibility {
  const body = document.body ?? document.documentElement;
  const { direction, writingMode } = getComputedStyle(body);
  const scrollsLeft = direction === 'rtl' || writingMode === 'vertical-rl';
  // Some pages scroll their body rather than the window.
  const clip = {
    ...EVERYWHERE,
    left: scrollsLeft ? -Infinity : -scrollX - body.scrollLeft,
    top: -scrollY - body.scrollTop,
  };
  return { clip, absoluteClip: clip, transparent: false };
}

/** A closed drawer waits just beyond this width, which puts its edge under the scrollbar. */
function widthBesideScrollbar(): number {
  const width = document.scrollingElement?.clientWidth ?? innerWidth;
  // On a phone, a page that is too wide makes the window wider than its root.
  return innerWidth - width <= MAX_SCROLLBAR_PX ? width : innerWidth;
}

function overlaps(box: Clip, clip: Clip): boolean {
  if (clip.right - clip.left < MIN_VISIBLE_PX || clip.bottom - clip.top < MIN_VISIBLE_PX) return false;
  // A box with zero width or height can still have content that overflows it.
  const overlapsX = box.left === box.right ? box.left >= clip.left : box.right > clip.left;
  const overlapsY = box.top === box.bottom ? box.top >= clip.top : box.bottom > clip.top;
  return overlapsX && overlapsY && box.left < clip.right && box.top < clip.bottom;
}

function isClippedAway(style: CSSStyleDeclaration, box: DOMRect, positioned: boolean): boolean {
  const path = style.clipPath;
  if (path !== 'none' && /^(inset\((50|[5-9]\d|100)%\)|inset\(.*100%|circle\(0(px|%)?[ )])/.test(path)) return true;
  if (!positioned) return false;
  // A closed submenu may be kept far above the page. Inside a fixed box, nothing else would clip it.
  if (box.bottom < -OFF_PAGE_PX && parseFloat(style.top) < -OFF_PAGE_PX) return true;
  const edges = /^rect\((.+)\)/.exec(style.getPropertyValue('clip'))?.[1]?.split(',').map(parseFloat);
  const [top = NaN, right = NaN, bottom = NaN, left = NaN] = edges ?? [];
  return right - left < MIN_VISIBLE_PX || bottom - top < MIN_VISIBLE_PX;
}

function clipInside(clip: Clip, box: DOMRect, overflows: string): Clip {
  const [overflowX, overflowY = overflowX] = overflows.split(' ');
  if (box.width < MIN_VISIBLE_PX && overflowX !== 'visible') return NOWHERE;
  if (box.height < MIN_VISIBLE_PX && overflowY !== 'visible') return NOWHERE;
  const inner = { ...clip };
  for (const [overflow, start, end] of [
    [overflowX, 'left', 'right'],
    [overflowY, 'top', 'bottom'],
  ] as const) {
    if (overflow === 'visible') continue;
    const scrolls = overflow === 'auto' || overflow === 'scroll';
    inner[start] = scrolls ? -Infinity : Math.max(clip[start], box[start]);
    inner[end] = scrolls ? Infinity : Math.min(clip[end], box[end]);
  }
  return inner;
}

/** The `overflow` and size of each box that has been seen to scroll. */
const scrollers = new WeakMap<Element, { overflow: string; width: number; height: number }>();

/** Pages lock a scrolling box while a dialog is open. What it holds has not gone, so it still counts as scrolling. */
function unlockedOverflow(element: Element, { width, height }: DOMRect, overflow: string): string {
  if (overflow !== 'hidden') {
    scrollers.set(element, { overflow, width, height });
    return overflow;
  }
  const earlier = scrollers.get(element);
  const hasSameSize =
    earlier &&
    Math.abs(earlier.width - width) <= MAX_SCROLLBAR_PX &&
    Math.abs(earlier.height - height) <= MAX_SCROLLBAR_PX;
  return hasSameSize ? earlier.overflow : overflow;
}

/** Computes an element's visibility from its parent's. `display` must not be `none`. */
export function computeVisibility(
  element: Element,
  style: CSSStyleDeclaration,
  display: string,
  parent: InheritedVisibility,
): Visibility {
  const box = boxOf(element);
  let { clip, absoluteClip, transparent } = parent;
  if (display === 'contents')
    return { box, clip, absoluteClip, transparent, unclipped: clip !== NOWHERE, overflows: false, positioned: false };

  const { position } = style;
  const isOutOfFlow = position === 'absolute' || position === 'fixed';
  if (isOutOfFlow && element.matches(':modal, :popover-open')) {
    [clip, transparent] = [EVERYWHERE, false];
  } else if (position === 'fixed' && element instanceof HTMLElement && !element.offsetParent) {
    clip = { left: 0, top: 0, right: widthBesideScrollbar(), bottom: innerHeight };
    // If a fixed box is partly in view, the page's own scrolling code usually brings the rest in, so that is not
    // clipped.
    if (overlaps(box, clip)) clip = { ...clip, top: -Infinity, bottom: Infinity };
  } else if (isOutOfFlow) {
    clip = absoluteClip;
  }
  transparent ||= Number(style.opacity) < MIN_OPACITY;
  const flat = box.width < MIN_VISIBLE_PX || box.height < MIN_VISIBLE_PX;
  const shrunk = flat && (/^matrix\((0, 0,|.*, 0, 0, [^,]+, [^,]+$)/.test(style.transform) || style.scale === '0');
  if (shrunk || (display !== 'inline' && isClippedAway(style, box, isOutOfFlow))) clip = absoluteClip = NOWHERE;

  let unclipped = overlaps(box, clip);
  const overflow = display === 'inline' ? 'visible' : style.overflow;
  const overflows = overflow !== 'visible' && !isPageRoot(element);
  if (overflows) {
    clip = unclipped ? clipInside(clip, box, unlockedOverflow(element, box, overflow)) : NOWHERE;
    unclipped &&= clip !== NOWHERE;
  }
  const positioned = position !== 'static';
  if (positioned) absoluteClip = clip;
  return { box, clip, absoluteClip, transparent, unclipped, overflows, positioned, isFullyVisible: undefined };
}

/**
 * A fast path for the most common element: inline text inside a fully visible box. It reuses the parent's result
 * instead of measuring the element. Returns undefined if `computeVisibility` is needed.
 */
export function inlineVisibility(
  element: Element,
  tag: string,
  style: CSSStyleDeclaration,
  parent: InheritedVisibility | Visibility,
  maxHeight: number,
): Visibility | undefined {
  if (!('box' in parent) || !parent.unclipped || parent.overflows || !(element.firstChild instanceof Text))
    return undefined;
  const { box, clip } = parent;
  parent.isFullyVisible ??= contains(clip, box, 0) && box.height >= MIN_VISIBLE_PX && box.width >= MIN_VISIBLE_PX;
  if (!parent.isFullyVisible || box.height > maxHeight || REPLACED.has(tag)) return undefined;
  if (style.position !== 'static') return undefined;
  return parent.transparent || style.opacity === '1' ? parent : undefined;
}

export function indentsAway(style: CSSStyleDeclaration): boolean {
  return parseFloat(style.textIndent) < -500;
}

/** False if the text is indented off the page, or is too small to read. */
export function isTextLaidOut(style: CSSStyleDeclaration, isIndentedAway = indentsAway(style)): boolean {
  return !isIndentedAway && parseFloat(style.fontSize) >= 2;
}

/** Whether text with this style and fill colour paints any pixels. */
export function paintsText(style: CSSStyleDeclaration, fill: Color): boolean {
  if (fill[3] >= MIN_OPACITY) return true;
  return style.backgroundClip === 'text' || style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px';
}

/** Whether the browser lays the element out, which it does not inside `display: none` or a closed `<details>`. */
export function isRendered(element: Element): boolean {
  for (const at of inclusiveAncestors(element)) {
    if (at.checkVisibility()) return true;
    if (getComputedStyle(at).display !== 'contents') return false;
  }
  return false;
}

/** Computes the visibility of one rendered element, starting from the root. */
export function visibilityOf(element: Element): Visibility {
  let inherited = rootVisibility();
  for (const at of [...inclusiveAncestors(element)].reverse()) {
    const style = getComputedStyle(at);
    inherited = computeVisibility(at, style, style.display, inherited);
  }
  return inherited as Visibility;
}

/** Whether a person can see the element, after scrolling if need be. Something else may still cover it. */
export function isVisible(element: Element): boolean {
  if (!isRendered(element)) return false;
  const style = getComputedStyle(element);
  const { box, unclipped, transparent } = visibilityOf(element);
  if (!unclipped || transparent || style.visibility !== 'visible') return false;
  if (box.width > 0 && box.height > 0) return true;
  return [...rangeOf(element).getClientRects()].some((part) => part.width > 0 && part.height > 0);
}

/** For a checkbox, radio button or file input, the visible label that a person can click if the input is hidden. */
export function visibleLabelOf(element: Element): HTMLLabelElement | undefined {
  if (tagOf(element) !== 'input') return undefined;
  const { type } = element as HTMLInputElement;
  return ['checkbox', 'radio', 'file'].includes(type) ? labelsOf(element).find(isVisible) : undefined;
}
