// Finds text that has the colour of what is behind it. Comparing it with its ancestors' background colours is cheap,
// and clears nearly all text. Only the rest is checked for pictures and other boxes behind it.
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

/** An element's background, linked to those of the elements around it. Each style is read once, and only if needed. */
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

  /** Its own colour, over those of its ancestors. */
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
  /** Fixed boxes as tall as the viewport, which are behind whatever is scrolled over them. */
  fixedBackdrops: Element[];
}

const knownBackgrounds = cachedUntilMicrotask(() => new Map<Element, Background>());
const allBoxes = cachedUntilMicrotask(measureAll);

/** Spares `backgroundOf` the way up from this element. */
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
    // From the top down, so that a very deep page cannot overflow the stack.
    void found.color;
  }
  return found as Background;
}

/** Whether a box paints more than its plain colour: anything against which `ink` might be read. */
function hasContrastingDecoration(style: CSSStyleDeclaration, textColor: Color): boolean {
  const { backgroundImage, boxShadow } = style;
  if (/url\(|paint\(/.test(backgroundImage) || style.borderImageSource !== 'none') return true;
  if (style.backdropFilter !== 'none') return true;
  const inset = boxShadow.includes('inset') ? boxShadow : '';
  return colorsIn(`${backgroundImage} ${inset}`).some((color) => isDistinguishable(color, textColor));
}

/** Whether a box that is not around the text could set off `ink`. Ribbons and arrows are drawn with thick borders. */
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

/** A pseudo-element cannot be measured, so any that paints is taken to be behind the text. */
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

/** Whether an element that is not in `skipped` paints something at `area`. */
function hasNeighborAt(area: DOMRect, textColor: Color, skipped: (element: Element) => boolean): boolean {
  const paints = (element: Element) => !skipped(element) && paintsBehind(element, textColor);
  // A hit test is quick, but sees only the viewport, and only elements that take the pointer.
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

/** The slow check, for text that has the colour of its ancestors' backgrounds. In doubt the text counts as seen. */
function hasNothingBehind(background: Background): boolean {
  const { element, style, color: textColor } = background;
  // SVG text is painted with `fill`.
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
    // Text that is scrolled out of a box will be read inside that box.
    if (!isRoot && style.overflow !== 'visible' && !intersects(box, area)) area = box;
    if (ownColor[3] === 1 && !isRoot) {
      // Text that sticks out of its background is over something else.
      if (style.overflow === 'visible' && !contains(box, area, parseFloat(style.fontSize) / 2)) return false;
    } else if (style.mixBlendMode !== 'normal' || (style.filter !== 'none' && !isRoot)) return false;
    if (ownColor[3] === 1) {
      base = at;
      break;
    }
  }
  // A frame with no background shows the page around it, which cannot be seen from here.
  if (!base && window !== window.top) return false;
  const ancestors = new Set(background.inclusiveAncestors().map((it) => it.element));
  const isUnderBase = (other: Element) => !!base && !isPageRoot(base) && !backgroundOf(other).isWithin(base);
  // What is inside the element lies beside its text, unless it has been taken out of the flow.
  const isBeside = (other: Element) => parentOf(other) === element && getComputedStyle(other).position === 'static';
  if (base === element && !element.firstElementChild) return true;
  return !hasNeighborAt(area, textColor, (other) => ancestors.has(other) || isBeside(other) || isUnderBase(other));
}

/** Whether the text directly inside an element, filled with the colour `fill`, cannot be told from what is behind it. */
export function matchesBackground(background: Background, fill: Color): boolean {
  return !isDistinguishable(fill, background.color) && hasNothingBehind(background);
}
