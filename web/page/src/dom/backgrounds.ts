// Finds text that has the colour of what is behind it. Comparing it with its ancestors' background colours is cheap,
// and clears nearly all text. Only the rest is checked for pictures and other boxes behind it.
import { cachedUntilMicrotask } from '../runtime/collections';
import { BoxIndex } from './box-index';
import { boxOf, contains, intersects, rangeOf } from './boxes';
import { blend, colorsIn, parseColor, showsOn, type Color } from './colors';
import { queryAll } from './query';
import { isPageRoot, parentOf, tagOf } from './tree';

const WHITE: Color = [255, 255, 255, 1];
/** What Chrome paints behind a page whose colour scheme is dark. */
const DARK_CANVAS: Color = [18, 18, 18, 1];
const PICTURES = /^(img|video|canvas|svg|iframe|object|embed)$/;

/** An element's background, linked to those of the elements around it. Each style is read once, and only if needed. */
export class Background {
  private ownColor?: Color;
  private blended?: Color;

  constructor(
    readonly element: Element,
    readonly style: CSSStyleDeclaration,
    readonly outer: Background | undefined,
  ) {}

  get own(): Color {
    return (this.ownColor ??= parseColor(this.style.backgroundColor));
  }

  /** Its own colour, over those of its ancestors. */
  get color(): Color {
    if (this.blended) return this.blended;
    const { own } = this;
    if (own[3] === 1) return (this.blended = own);
    const below = this.outer?.color ?? canvasColor(this.style);
    return (this.blended = own[3] ? blend(own, below) : below);
  }

  isWithin(element: Element): boolean {
    return this.element === element || (this.outer?.isWithin(element) ?? false);
  }

  *lineage(): Generator<Background, undefined> {
    yield this;
    for (let at = this.outer; at; at = at.outer) yield at;
  }
}

function canvasColor(root: CSSStyleDeclaration): Color {
  const stated = document.querySelector<HTMLMetaElement>('meta[name=color-scheme]')?.content ?? '';
  const schemes = root.colorScheme === 'normal' ? stated : root.colorScheme;
  const prefersDark = !schemes.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches;
  return schemes.includes('dark') && prefersDark ? DARK_CANVAS : WHITE;
}

interface Boxes {
  all: BoxIndex<Element>;
  /** Fixed boxes as tall as the viewport, which are behind whatever is scrolled over them. */
  wallpapers: Element[];
}

const knownBackgrounds = cachedUntilMicrotask(() => new Map<Element, Background>());
const allBoxes = cachedUntilMicrotask(measureAll);

/** Spares `backgroundOf` the way up from this element. */
export function rememberBackground(background: Background): void {
  knownBackgrounds().set(background.element, background);
}

export function backgroundOf(element: Element): Background {
  const backgrounds = knownBackgrounds();
  const unknown = [];
  let found: Background | undefined;
  for (let at: Element | null = element; at && !(found = backgrounds.get(at)); at = parentOf(at)) unknown.push(at);
  for (const at of unknown.reverse()) {
    backgrounds.set(at, (found = new Background(at, getComputedStyle(at), found)));
    // From the top down, so that a very deep page cannot overflow the stack.
    void found.color;
  }
  return found as Background;
}

/** Whether a box paints more than its plain colour: anything against which `ink` might be read. */
function hasArtwork(style: CSSStyleDeclaration, ink: Color): boolean {
  const { backgroundImage, boxShadow } = style;
  if (/url\(|paint\(/.test(backgroundImage) || style.borderImageSource !== 'none') return true;
  if (style.backdropFilter !== 'none') return true;
  const inset = boxShadow.includes('inset') ? boxShadow : '';
  return colorsIn(`${backgroundImage} ${inset}`).some((color) => showsOn(color, ink));
}

/** Whether a box that is not around the text could set off `ink`. Ribbons and arrows are drawn with thick borders. */
function setsOff(style: CSSStyleDeclaration, ink: Color): boolean {
  return showsOn(parseColor(style.backgroundColor), ink) || hasArtwork(style, ink) || hasThickBorder(style, ink);
}

function hasThickBorder(style: CSSStyleDeclaration, ink: Color): boolean {
  const isThick = style.borderWidth.split(' ').some((width) => parseFloat(width) >= 8);
  return isThick && colorsIn(style.borderColor).some((color) => showsOn(color, ink));
}

/** A pseudo-element cannot be measured, so any that paints is taken to be behind the text. */
function hasPaintedPseudo(element: Element, ink: Color): boolean {
  return ['::before', '::after'].some((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    return style.content !== 'none' && (style.content.includes('url(') || setsOff(style, ink));
  });
}

function paintsBehind(element: Element, ink: Color): boolean {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  return PICTURES.test(tagOf(element)) || setsOff(getComputedStyle(element), ink) || hasPaintedPseudo(element, ink);
}

/** Whether an element that is not in `skipped` paints something at `area`. */
function hasNeighborAt(area: DOMRect, ink: Color, skipped: (element: Element) => boolean): boolean {
  const paints = (element: Element) => !skipped(element) && paintsBehind(element, ink);
  // A hit test is quick, but sees only the viewport, and only elements that take the pointer.
  if (document.elementsFromPoint(area.x + area.width / 2, area.y + area.height / 2).some(paints)) return true;
  const found: Element[] = [];
  const { all, wallpapers } = allBoxes();
  all.collect(area, found);
  const isAcross = ({ left, right }: DOMRect) => left < area.right && right > area.left;
  return found.some(paints) || wallpapers.some((element) => isAcross(boxOf(element)) && paints(element));
}

function measureAll(): Boxes {
  const boxes: Boxes = { all: new BoxIndex(), wallpapers: [] };
  const [tall, isFixed] = [innerHeight * 0.9, ({ style }: Background) => style.position === 'fixed'];
  for (const element of queryAll('*')) {
    const box = boxOf(element);
    boxes.all.add(element, box);
    if (box.height > tall && backgroundOf(element).lineage().some(isFixed)) boxes.wallpapers.push(element);
  }
  return boxes;
}

function hasOutline(style: CSSStyleDeclaration, behind: Color): boolean {
  const stroke = style.webkitTextStrokeWidth === '0px' ? '' : style.webkitTextStrokeColor;
  return colorsIn(`${style.textShadow} ${stroke}`).some((color) => showsOn(color, behind));
}

/** The slow check, for text that has the colour of its ancestors' backgrounds. In doubt the text counts as seen. */
function hasNothingBehind(background: Background): boolean {
  const { element, style, color: ink } = background;
  // SVG text is painted with `fill`.
  if (element instanceof SVGElement || hasOutline(style, ink)) return false;
  let area = rangeOf(element).getBoundingClientRect();
  let base: Element | undefined;
  for (const { element: at, style, own } of background.lineage()) {
    if (hasArtwork(style, ink) || hasThickBorder(style, ink) || hasPaintedPseudo(at, ink)) return false;
    if (style.backgroundClip === 'text') return false;
    const isRoot = isPageRoot(at);
    const box = boxOf(at);
    // Text that is scrolled out of a box will be read inside that box.
    if (!isRoot && style.overflow !== 'visible' && !intersects(box, area)) area = box;
    if (own[3] === 1 && !isRoot) {
      // Text that sticks out of its background is over something else.
      if (style.overflow === 'visible' && !contains(box, area, parseFloat(style.fontSize) / 2)) return false;
    } else if (style.mixBlendMode !== 'normal' || (style.filter !== 'none' && !isRoot)) return false;
    if (own[3] === 1) {
      base = at;
      break;
    }
  }
  // A frame with no background shows the page around it, which cannot be seen from here.
  if (!base && window !== window.top) return false;
  const around = new Set(background.lineage().map((it) => it.element));
  const isUnderBase = (other: Element) => !!base && !isPageRoot(base) && !backgroundOf(other).isWithin(base);
  // What is inside the element lies beside its text, unless it has been taken out of the flow.
  const isBeside = (other: Element) => parentOf(other) === element && getComputedStyle(other).position === 'static';
  if (base === element && !element.firstElementChild) return true;
  return !hasNeighborAt(area, ink, (other) => around.has(other) || isBeside(other) || isUnderBase(other));
}

/** Whether the text directly inside an element, filled with the colour `fill`, cannot be told from what is behind it. */
export function blendsIn(background: Background, fill: Color): boolean {
  return !showsOn(fill, background.color) && hasNothingBehind(background);
}
