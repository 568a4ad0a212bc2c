// Recognises the transparent text that PDF and OCR viewers lay over a picture of a page, so that the page can be
// searched and selected. The person reads the picture, so the text counts as visible.
import { cachedUntilMicrotask } from '../runtime/collections';
import { backgroundOf, type Background } from './backgrounds';
import { BoxIndex } from './box-index';
import { boxOf, contains, rangeOf } from './boxes';
import { isFixedOrSticky, pathsTo } from './covers';
import { queryAll } from './query';
import { isPageRoot } from './tree';

/** Smaller pictures are icons, avatars and spacers. */
const MIN_PICTURE_PX = 100;
/** A line box may stick out a little at the edge of the picture. */
const TOLERANCE_PX = 4;

const isLargeEnough = ({ width, height }: { width: number; height: number }) =>
  Math.min(width, height) >= MIN_PICTURE_PX;

/** Rules out a tiny picture that is stretched, and an image that has not loaded. */
function hasEnoughPixels(picture: Element): boolean {
  if (picture instanceof HTMLCanvasElement) return isLargeEnough(picture);
  if (!(picture instanceof HTMLImageElement)) return true;
  return isLargeEnough({ width: picture.naturalWidth, height: picture.naturalHeight });
}

const pictures = cachedUntilMicrotask(() => {
  const index = new BoxIndex<{ picture: Element; box: DOMRect }>();
  for (const picture of queryAll('canvas, img, image')) {
    const box = boxOf(picture);
    if (!isLargeEnough(box) || !hasEnoughPixels(picture)) continue;
    if (picture.checkVisibility({ opacityProperty: true, visibilityProperty: true })) index.add({ picture, box }, box);
  }
  return index;
});

const isOpaque = ({ ownColor }: Background) => ownColor[3] === 1;

function isOverPictureElement(textParent: Background, area: DOMRect): boolean {
  const found: { picture: Element; box: DOMRect }[] = [];
  pictures().collect(area, found);
  return found.some(({ picture, box }) => {
    if (!contains(box, area, TOLERANCE_PX)) return false;
    // A text layer scrolls together with its picture, and has no opaque box in between.
    const [toPicture, toText] = pathsTo(backgroundOf(picture), textParent);
    return ![...toPicture, ...toText].some(isFixedOrSticky) && !toText.some(isOpaque);
  });
}

/** Only an image that is scaled to fit its box counts, since other background images are icons and textures. */
function isOverBackgroundImage(textParent: Background, area: DOMRect): boolean {
  for (const background of textParent.inclusiveAncestors()) {
    const { element, style } = background;
    if (isPageRoot(element)) break;
    if (style.backgroundImage.startsWith('url(') && /^(cover|contain|100%)/.test(style.backgroundSize)) {
      const box = boxOf(element);
      return isLargeEnough(box) && contains(box, area, TOLERANCE_PX);
    }
    if (isOpaque(background)) break;
  }
  return false;
}

/** Whether all the text of an element lies over one canvas or picture that is large enough to show a document. */
export function isTextLayer(textParent: Background): boolean {
  const area = rangeOf(textParent.element).getBoundingClientRect();
  return isOverPictureElement(textParent, area) || isOverBackgroundImage(textParent, area);
}
