// Detects text that has the same colour as its background. A cheap comparison with the ancestors' background colours
// clears nearly all text. Only the rest gets the slow search for pictures and other boxes behind it.
import { cachedUntilMicrotask } from '../runtime/collections';
import { BoxIndex } from './box-index';
import { boxOf, contains, intersects, rangeOf } from './boxes';
import { blend, colorsIn, isDistinguishable, parseColor, type Color } from './colors';
import { queryAll } from './query';
import { isPageRoot, parentOf, tagOf } from './tree';

const WHITE: Color = [255, 255, 255, 1];
/** What Chrome paints behind a page whose colour scheme is dark. */
const DARK_CANVAS: Color = [18, 18, 18, 1];
const PICTURE_TAGS = /^(img|video|canvas|svg|iframe|object|embed)$/;

/**
 * An element's background, linked to its parent's. Each computed style value is read at most once, and only if needed.
 */
export class Background {
  private parsedColor?: Color;
  private blended?: Color;

  constructor(
    readonly element: Element,
    readonly style: CSSStyleDeclaration,
    readonly parent: Background | undefined,
  ) {}

  get ownColor(): Color {
    return (this.parsedColor ??= parseColor(this.style.backgroundColor));
  }

  /** The element's background colour, blended over those of its ancestors. */
  get color(): Color {
    if (this.blended) return this.blended;
    const { ownColor } = this;
    if (ownColor[3] === 1) return (this.blended = ownColor);
    const below = this.parent?.color ?? canvasColor(this.style);
    return (this.blended = ownColor[3] ? blend(ownColor, below) : below);
  }

  isWithin(element: Element): boolean {
    return this.element === element || (this.parent?.isWithin(element) ?? false);
  }

  *inclusiveAncestors(): Generator<Background, undefined> {
    yield this;
    for (let at = this.parent; at; at = at.parent) yield at;
  }
}

function canvasColor(root: CSSStyleDeclaration): Color {
  const metaScheme = document.querySelector<HTMLMetaElement>('meta[name=color-scheme]')?.content ?? '';
  const schemes = root.colorScheme === 'normal' ? metaScheme : root.colorScheme;
  const prefersDark = !schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches;
  return schemes.includes('dark') && prefersDark ? DARK_CANVAS : WHITE;
}

interface Boxes {
  all: BoxIndex<Element>;
  /** Fixed boxes as tall as the viewport. Any text on the page may be scrolled over them. */
  fixedBackdrops: Element[];
}

const knownBackgrounds = cachedUntilMicrotask(() => new Map<Element, Background>());
const allBoxes = cachedUntilMicrotask(measureAll);

/** Caches a background that the walk has already made, so that `backgroundOf` need not climb past its element. */
export function rememberBackground(background: Background): void {
  knownBackgrounds().set(background.element, background);
}

export function backgroundOf(element: Element): Background {
  const backgrounds = knownBackgrounds();
  const uncached = [];
  let found: Background | undefined;
  for (let at: Element | null = element; at && !(found = backgrounds.get(at)); at = parentOf(at)) uncached.push(at);
  for (const at of uncached.reverse()) {
    backgrounds.set(at, (found = new Background(at, getComputedStyle(at), found)));
    // Computing the colours from the top down keeps the getter's recursion shallow on very deep pages.
    void found.color;
  }
  return found as Background;
}

/** Whether a box has an image, gradient, backdrop filter or inset shadow against which the text might be readable. */
function hasContrastingDecoration(style: CSSStyleDeclaration, textColor: Color): boolean {
  const { backgroundImage, boxShadow } = style;
  if (/url\(|paint\(/.test(backgroundImage) || style.borderImageSource !== 'none') return true;
  if (style.backdropFilter !== 'none') return true;
  const inset = boxShadow.includes('inset') ? boxShadow : '';
  return colorsIn(`${backgroundImage} ${inset}`).some((color) => isDistinguishable(color, textColor));
}

/**
 * Whether a box that is not an ancestor of the text could make it readable. Thick borders count, because ribbons and
 * arrows are drawn with them.
 */
function contrastsWith(style: CSSStyleDeclaration, textColor: Color): boolean {
  return (
    isDistinguishable(parseColor(style.backgroundColor), textColor) ||
    hasContrastingDecoration(style, textColor) ||
    hasThickBorder(style, textColor)
  );
}

function hasThickBorder(style: CSSStyleDeclaration, textColor: Color): boolean {
  const isThick = style.borderWidth.split(' ').some((width) => parseFloat(width) >= 8);
  return isThick && colorsIn(style.borderColor).some((color) => isDistinguishable(color, textColor));
}

/** The DOM gives no box for a pseudo-element, so any that paints something is assumed to be behind the text. */
function hasPaintedPseudo(element: Element, textColor: Color): boolean {
  return ['::before', '::after'].some((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    return style.content !== 'none' && (style.content.includes('url(') || contrastsWith(style, textColor));
  });
}

function paintsBehind(element: Element, textColor: Color): boolean {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  return (
    PICTURE_TAGS.test(tagOf(element)) ||
    contrastsWith(getComputedStyle(element), textColor) ||
    hasPaintedPseudo(element, textColor)
  );
}

/** Whether any element that is not `skipped` paints something in `area` that contrasts with the text. */
function hasNeighborAt(area: DOMRect, textColor: Color, skipped: (element: Element) => boolean): boolean {
  const paints = (element: Element) => !skipped(element) && paintsBehind(element, textColor);
  // Try a hit test first. It is fast, but misses elements that are outside the viewport or ignore pointer events.
  if (document.elementsFromPoint(area.x + area.width / 2, area.y + area.height / 2).some(paints)) return true;
  const found: Element[] = [];
  const { all, fixedBackdrops } = allBoxes();
  all.collect(area, found);
  const isAcross = ({ left, right }: DOMRect) => left < area.right && right > area.left;
  return found.some(paints) || fixedBackdrops.some((element) => isAcross(boxOf(element)) && paints(element));
}

function measureAll(): Boxes {
  const boxes: Boxes = { all: new BoxIndex(), fixedBackdrops: [] };
  const [minBackdropHeight, isFixed] = [innerHeight * 0.9, ({ style }: Background) => style.position === 'fixed'];
  for (const element of queryAll('*')) {
    const box = boxOf(element);
    boxes.all.add(element, box);
    if (box.height > minBackdropHeight && backgroundOf(element).inclusiveAncestors().some(isFixed))
      boxes.fixedBackdrops.push(element);
  }
  return boxes;
}

function hasTextOutline(style: CSSStyleDeclaration, behind: Color): boolean {
  const stroke = style.webkitTextStrokeWidth === '0px' ? '' : style.webkitTextStrokeColor;
  return colorsIn(`${style.textShadow} ${stroke}`).some((color) => isDistinguishable(color, behind));
}

/** The slow check, for text that has the colour of its ancestors' backgrounds. When in doubt, it returns false. */
function hasNothingBehind(background: Background): boolean {
  const { element, style, color: textColor } = background;
  // SVG text is painted with `fill`, so its `color` means nothing.
  if (element instanceof SVGElement || hasTextOutline(style, textColor)) return false;
  let area = rangeOf(element).getBoundingClientRect();
  let base: Element | undefined;
  for (const { element: at, style, ownColor } of background.inclusiveAncestors()) {
    if (
      hasContrastingDecoration(style, textColor) ||
      hasThickBorder(style, textColor) ||
      hasPaintedPseudo(at, textColor)
    )
      return false;
    if (style.backgroundClip === 'text') return false;
    const isRoot = isPageRoot(at);
    const box = boxOf(at);
    // Text that is scrolled out of a box will be inside that box when the person reads it.
    if (!isRoot && style.overflow !== 'visible' && !intersects(box, area)) area = box;
    if (ownColor[3] === 1 && !isRoot) {
      // Text that overflows its opaque background lies over something else.
      if (style.overflow === 'visible' && !contains(box, area, parseFloat(style.fontSize) / 2)) return false;
    } else if (style.mixBlendMode !== 'normal' || (style.filter !== 'none' && !isRoot)) return false;
    if (ownColor[3] === 1) {
      base = at;
      break;
    }
  }
  // A frame with no background shows the parent page through it, and this script cannot inspect that page.
  if (!base && window !== window.top) return false;
  const ancestors = new Set(background.inclusiveAncestors().map((it) => it.element));
  const isUnderBase = (other: Element) => !!base && !isPageRoot(base) && !backgroundOf(other).isWithin(base);
  // A child element lies beside the text rather than behind it, unless it is positioned.
  const isBeside = (other: Element) => parentOf(other) === element && getComputedStyle(other).position === 'static';
  if (base === element && !element.firstElementChild) return true;
  return !hasNeighborAt(area, textColor, (other) => ancestors.has(other) || isBeside(other) || isUnderBase(other));
}

/** Whether the text directly inside an element, painted in `fill`, is indistinguishable from what is behind it. */
export function matchesBackground(background: Background, fill: Color): boolean {
  return !isDistinguishable(fill, background.color) && hasNothingBehind(background);
}
