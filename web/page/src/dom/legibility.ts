// Leaves out of a walk the text that is laid out in sight but cannot be read: it blends in, or is painted over.
// A cover may come later in the document than its text. So a walk assumes that the same text is covered as last time,
// and is repeated in the rare case that this was wrong.
import { cachedUntilMicrotask, evictOldest } from '../runtime/collections';
import { backgroundOf, matchesBackground, type Background } from './backgrounds';
import { BoxIndex } from './box-index';
import { boxOf, rangeOf, type Clip } from './boxes';
import { parseColor } from './colors';
import { coversText } from './covers';
import { scopesIn } from './query';
import { parentOf } from './tree';
import { drawsText } from './visibility';

const MAX_REMEMBERED = 500;
const MIN_COVER_PX = 6;
/** With more covers than this in the box around a text, it is quicker to measure the text itself. */
const MAX_NEARBY_COVERS = 8;

/** Text that was painted over when last read, with its cover. */
const covered = new Map<Node, Element>();
/** Opaque boxes that float. A walk over part of the page would not meet those outside that part. */
const absoluteCovers = new Set<Element>();

const mayCover = (background: Background) =>
  background.ownColor[3] === 1 || background.element instanceof HTMLImageElement;

function rememberCover(element: Element): void {
  absoluteCovers.add(element);
  if (absoluteCovers.size > MAX_REMEMBERED) evictOldest(absoluteCovers, MAX_REMEMBERED);
}

/** Finds the floating covers of the whole document, before a part of it is read on request. */
export function findCovers(): void {
  for (const scope of scopesIn(document)) {
    for (const element of scope.querySelectorAll('*')) {
      if (getComputedStyle(element).position === 'absolute' && mayCover(backgroundOf(element))) rememberCover(element);
    }
  }
}

function isStillCovered(text: Node, cover: Element | undefined): boolean {
  const textParent = text instanceof Element ? text : parentOf(text);
  return !!textParent && !!cover?.isConnected && coversText(backgroundOf(cover), backgroundOf(textParent), text);
}

/** The elements whose text was covered and no longer is. Nothing need have changed in them. */
export function takeUncoveredElements(): Element[] {
  const uncovered = [...covered].filter(([text, cover]) => !text.isConnected || !isStillCovered(text, cover));
  for (const [text] of uncovered) covered.delete(text);
  return uncovered.flatMap(([text]) => (text instanceof Element ? text : (parentOf(text) ?? [])));
}

/** Measured once for all the walks that are made before the page's own scripts can run again. */
const absoluteCoverIndex = cachedUntilMicrotask(() => {
  const index = new BoxIndex<Background>();
  for (const element of absoluteCovers) {
    if (element.isConnected) index.add(backgroundOf(element), boxOf(element));
    else absoluteCovers.delete(element);
  }
  return index;
});

/** Whether an element's own text leaves a mark that differs from what is behind it. */
export function hasLegibleText(background: Background, isIndentedAway?: boolean): boolean {
  const fill = parseColor(background.style.webkitTextFillColor);
  return drawsText(background.style, isIndentedAway, fill) && !matchesBackground(background, fill);
}

export class Legibility {
  private readonly covers = new BoxIndex<Background>();
  // Three lists of equal length, which spare an object for each text of a large page.
  private readonly texts: Node[] = [];
  private readonly textParents: Background[] = [];
  private readonly boxes: DOMRect[] = [];

  /** Gives what `walk` gives once it has left out the right text. */
  static filter<T>(walk: (legibility: Legibility) => T): T {
    const first = new Legibility();
    const result = walk(first);
    return first.updateCovered() ? walk(new Legibility()) : result;
  }

  /** Notes an element of the walk. `box` is given if it is seen, and has been measured. */
  enter(background: Background, display: string, box?: DOMRect): void {
    // Highlighted words are many, and lie beside other text rather than over it.
    if (!box || (display.startsWith('inline') && !(background.element instanceof HTMLImageElement))) return;
    if (!mayCover(background) || box.width < MIN_COVER_PX || box.height < MIN_COVER_PX) return;
    this.covers.add(background, box);
    if (background.style.position === 'absolute') rememberCover(background.element);
  }

  /** `text` is a text node of the background's element, or that element. `box` is any box around it. */
  isCovered(text: Node, background: Background, box: DOMRect): boolean {
    this.texts.push(text);
    this.textParents.push(background);
    this.boxes.push(box);
    return covered.size > 0 && covered.has(text);
  }

  /** The covers that reach into an area, other than the backgrounds that `holder` is drawn on. */
  private coversAt(area: Clip, textParent: Background): Background[] {
    const found: Background[] = [];
    this.covers.collect(area, found);
    if (absoluteCovers.size) absoluteCoverIndex().collect(area, found);
    return found.length ? found.filter(({ element }) => !textParent.isWithin(element)) : found;
  }

  /** Returns whether the walk assumed wrongly of any text. */
  private updateCovered(): boolean {
    let wasWrong = false;
    let nearby: Background[] = [];
    let lastBox;
    for (let n = 0; n < this.texts.length; n++) {
      const text = this.texts[n];
      const background = this.textParents[n];
      const box = this.boxes[n];
      if (!text || !background || !box) break;
      // The words of a paragraph share its box.
      if (box !== lastBox) {
        lastBox = box;
        nearby = this.coversAt(box, background);
      }
      const before = covered.size ? covered.get(text) : undefined;
      if (before ? isStillCovered(text, before) : !nearby.length) continue;
      const candidates =
        nearby.length > MAX_NEARBY_COVERS ? this.coversAt(rangeOf(text).getBoundingClientRect(), background) : nearby;
      const cover = candidates.find((it) => coversText(it, background, text));
      if (cover) covered.set(text, cover.element);
      else covered.delete(text);
      wasWrong ||= !before !== !cover;
    }
    return wasWrong;
  }
}
