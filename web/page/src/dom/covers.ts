// Decides whether an opaque box hides a piece of text permanently. A box that the person can close or scroll away from
// does not count.
import type { Background } from './backgrounds';
import { boxOf, contains, rangeOf } from './boxes';
import { pixelsOf } from './colors';
import { PseudoCover } from './pseudo-covers';
import { paintsOver } from './stacking';
import { hoverRuleShows } from './style-rules';
import { attribute } from './tree';
import { visibilityOf } from './visibility';

const POPUPS = `dialog, [popover], [aria-modal=true], [role=dialog], [role=alertdialog], [role=menu], [role=listbox],
  [role=tooltip]`;
const POPUP_CLASS = /tooltip|pop(over|per|up)|drop-?down|menu|suggest|autocomplete/i;
const CONTROLS = 'a[href], button, input, select, textarea, [role=button], [role=option], [role=menuitem]';
/** A line box is a little taller than its letters, so it may stick out of a cover by this much. */
const TOLERANCE_PX = 2;
const SAMPLE_SIZE = 16;

function isOpaqueImage(image: Element): boolean {
  if (!(image instanceof HTMLImageElement) || !image.complete || !image.naturalWidth) return false;
  if (!/^(fill|cover)$/.test(getComputedStyle(image).objectFit)) return false;
  try {
    const pixels = pixelsOf(SAMPLE_SIZE, (context) => context.drawImage(image, 0, 0, SAMPLE_SIZE, SAMPLE_SIZE));
    return pixels.every((value, n) => n % 4 !== 3 || value === 255);
  } catch {
    // The pixels of a cross-origin image cannot be read, but a JPEG is always opaque.
    return /\.jpe?g($|\?)/i.test(image.currentSrc);
  }
}

/** Whether what is under the box may show through or around it. */
function isSeeThrough({ style }: Background): boolean {
  return (
    Number(style.opacity) < 0.98 ||
    style.mixBlendMode !== 'normal' ||
    [style.filter, style.clipPath, style.maskImage, style.rotate].some((effect) => effect !== 'none') ||
    style.getPropertyValue('clip') !== 'auto' ||
    // A rotated or skewed box does not fill its bounding rectangle.
    !/^(none|matrix\([^,]+, 0, 0,)/.test(style.transform)
  );
}

export const isFixedOrSticky = ({ style }: Background) => /fixed|sticky/.test(style.position);

function scrolls({ element, style }: Background): boolean {
  if (!/auto|scroll/.test(style.overflow)) return false;
  return element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
}

/** Popups often have no role, so an absolutely positioned box with a popup's class, a control or a hover rule counts. */
function isPopup({ element, style }: Background): boolean {
  if (element.matches(POPUPS)) return true;
  if (style.position !== 'absolute') return false;
  return (
    POPUP_CLASS.test(attribute(element, 'class') ?? '') || !!element.querySelector(CONTROLS) || hoverRuleShows(element)
  );
}

/** The paths down to the cover and to the text's parent, each starting just below their common ancestor. */
export function pathsTo(cover: Background, textParent: Background): [Background[], Background[]] {
  const [toCover, toText] = [[...cover.inclusiveAncestors()], [...textParent.inclusiveAncestors()]];
  while (toCover.length && toCover.at(-1)?.element === toText.at(-1)?.element)
    [toCover, toText].forEach((it) => it.pop());
  return [toCover.reverse(), toText.reverse()];
}

/** Whether all of `text`, which is directly inside `textParent`, is painted over by `cover`. */
export function coversText(cover: Background, textParent: Background, text: Node): boolean {
  const [toCover, toText] = pathsTo(cover, textParent);
  if (!toCover.length || !paintsOver(toCover, toText)) return false;
  const box = cover instanceof PseudoCover ? cover.box : boxOf(cover.element);
  const lines = [...rangeOf(text).getClientRects()].filter(({ width }) => width > 0);
  if (!lines.length || !lines.every((line) => contains(box, line, TOLERANCE_PX))) return false;
  if (toCover.some((it) => isSeeThrough(it) || isFixedOrSticky(it) || scrolls(it) || isPopup(it))) return false;
  if (toText.some((it) => isFixedOrSticky(it) || scrolls(it) || it.element.matches(':modal, :popover-open')))
    return false;
  const { element, style } = cover;
  if (!element.checkVisibility({ visibilityProperty: true }) || style.backgroundClip !== 'border-box') return false;
  // The back face of a flip card has a box but is not painted.
  if (toCover.some((it) => it.style.backfaceVisibility === 'hidden')) return false;
  const { clip } = visibilityOf(element);
  if (!lines.every((line) => contains(clip, line, TOLERANCE_PX))) return false;
  return cover.ownColor[3] === 1 || isOpaqueImage(element);
}
