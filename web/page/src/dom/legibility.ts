// Filters out text that has a visible box but cannot be read, because it matches its background or is painted over.
//
// A cover may come later in the document than the text under it, so the walk cannot know in time. It therefore assumes
// that the same text is covered as last time, checks that afterwards, and runs again in the rare case that it was
// wrong.
import { cachedUntilMicrotask, evictOldest } from '../runtime/collections';
import { backgroundOf, matchesBackground, type Background } from './backgrounds';
import { BoxIndex } from './box-index';
import { boxOf, rangeOf, type Clip } from './boxes';
import { parseColor } from './colors';
import { coversText } from './covers';
import { isCoverSized, PseudoCover, pseudoCoversOf } from './pseudo-covers';
import { queryAll } from './query';
import { isTextLayer } from './text-layers';
import { parentOf } from './tree';
import { isTextLaidOut, paintsText, type Visibility } from './visibility';

const MAX_REMEMBERED = 500;
/**
 * If more covers than this intersect the box around a text, it is faster to measure the text itself and query again.
 */
const MAX_NEARBY_COVERS = 8;

/** The text that was painted over when it was last read, with its cover. */
const covered = new Map<Node, Element>();
/**
 * The absolutely positioned opaque boxes seen so far, and the hosts of such pseudo-elements. A walk over part of the
 * page would miss those outside that part.
 */
const absoluteCovers = new Set<Element>();

const mayCover = (background: Background) =>
  background.ownColor[3] === 1 || background.element instanceof HTMLImageElement;

function rememberCover(element: Element): void {
  absoluteCovers.add(element);
  evictOldest(absoluteCovers, MAX_REMEMBERED);
}

/** Finds the absolutely positioned covers in the whole document. Call it before reading only a part of the document. */
export function findCovers(): void {
  for (const element of queryAll('*')) {
    const { position } = getComputedStyle(element);
    if (position === 'static') continue;
    const background = backgroundOf(element);
    if ((position === 'absolute' && mayCover(background)) || pseudoCoversOf(background).length) rememberCover(element);
  }
}

function isStillCovered(text: Node, cover: Element | undefined): boolean {
  const textParent = text instanceof Element ? text : parentOf(text);
  if (!textParent || !cover?.isConnected) return false;
  const host = backgroundOf(cover);
  return [host, ...pseudoCoversOf(host)].some((it) => coversText(it, backgroundOf(textParent), text));
}

/**
 * Returns the elements whose text is no longer covered, and forgets them. They need rereading even if they did not
 * mutate.
 */
export function takeUncoveredElements(): Element[] {
  const uncovered = [...covered].filter(([text, cover]) => !text.isConnected || !isStillCovered(text, cover));
  for (const [text] of uncovered) covered.delete(text);
  return uncovered.flatMap(([text]) => (text instanceof Element ? text : (parentOf(text) ?? [])));
}

/** The boxes of `absoluteCovers`, measured once for all the walks of one call. */
const absoluteCoverIndex = cachedUntilMicrotask(() => {
  const index = new BoxIndex<Background>();
  for (const element of absoluteCovers) {
    if (!element.isConnected) {
      absoluteCovers.delete(element);
      continue;
    }
    const background = backgroundOf(element);
    if (mayCover(background)) index.add(background, boxOf(element));
    for (const pseudo of pseudoCoversOf(background)) index.add(pseudo, pseudo.box);
  }
  return index;
});

/** Whether a person can read the text directly inside an element, or a picture of that text behind it. */
export function hasLegibleText(background: Background, isIndentedAway?: boolean): boolean {
  const { style } = background;
  if (!isTextLaidOut(style, isIndentedAway)) return false;
  const fill = parseColor(style.webkitTextFillColor);
  return paintsText(style, fill) ? !matchesBackground(background, fill) : isTextLayer(background);
}

export class Legibility {
  private readonly covers = new BoxIndex<Background>();
  // Three parallel arrays, to avoid allocating an object for each text node of a large page.
  private readonly texts: Node[] = [];
  private readonly textParents: Background[] = [];
  private readonly boxes: DOMRect[] = [];

  /**
   * Runs `walk` and returns its result. Runs it a second time if the first run was wrong about which text is covered.
   */
  static filter<T>(walk: (legibility: Legibility) => T): T {
    const first = new Legibility();
    const result = walk(first);
    return first.updateCovered() ? walk(new Legibility()) : result;
  }

  /** Records the element's possible covers. `visibility` is given only if it is visible and has been measured. */
  enter(background: Background, display: string, visibility?: Visibility): void {
    if (!visibility) return;
    const { box, positioned } = visibility;
    if (positioned) this.addPseudoCovers(background);
    // Inline boxes with a background, such as highlighted words, are numerous and lie beside other text, not over it.
    if (display.startsWith('inline') && !(background.element instanceof HTMLImageElement)) return;
    if (!mayCover(background) || !isCoverSized(box)) return;
    this.covers.add(background, box);
    if (positioned && background.style.position === 'absolute') rememberCover(background.element);
  }

  private addPseudoCovers(host: Background): void {
    for (const pseudo of pseudoCoversOf(host)) {
      this.covers.add(pseudo, pseudo.box);
      rememberCover(host.element);
    }
  }

  /**
   * Whether the text was covered last time. Also queues it to be checked after the walk. `text` is the background's
   * element or one of its text nodes, and `box` is any box that contains it.
   */
  isCovered(text: Node, background: Background, box: DOMRect): boolean {
    this.texts.push(text);
    this.textParents.push(background);
    this.boxes.push(box);
    return covered.size > 0 && covered.has(text);
  }

  /** The covers that intersect `area`, except the backgrounds of `textParent` and its ancestors. */
  private coversAt(area: Clip, textParent: Background): Background[] {
    const found: Background[] = [];
    this.covers.collect(area, found);
    if (absoluteCovers.size) absoluteCoverIndex().collect(area, found);
    return found.length ? found.filter((it) => it instanceof PseudoCover || !textParent.isWithin(it.element)) : found;
  }

  /** Checks all the queued text against the covers. Returns whether the walk assumed wrongly about any of it. */
  private updateCovered(): boolean {
    let wasWrong = false;
    let nearby: Background[] = [];
    let lastBox;
    for (let n = 0; n < this.texts.length; n++) {
      const text = this.texts[n];
      const background = this.textParents[n];
      const box = this.boxes[n];
      if (!text || !background || !box) break;
      // The text nodes of one paragraph share a box, so the last query can be reused.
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
