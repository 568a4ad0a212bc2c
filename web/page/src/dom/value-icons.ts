// Reads the icons that stand for a value: a check mark or a cross for yes or no, and a row of stars for a rating.
import { backgroundOf, matchesBackground } from './backgrounds';
import { parseColor } from './colors';
import { iconStateOf } from './icons';
import { generatedText } from './names';
import { ARIA_CELLS } from './tables';
import { attribute } from './tree';

const MARK =
  /(?:^|\s)(?:[a-z]+-){1,2}(?:((?<=icon-)checked|check|checkmark|tick|ok|yes)|times|xmark|x|cross|close|remove)(?:-(?:circle|sign|fill|line|lg))*(?:\s|$)/;
const MIN_STARS = 3;
const MAX_STARS = 10;
const MAX_ICON_PX = 48;
/** A colour whose channels differ by less than this is a grey. */
const MIN_CHROMA = 50;
const MAX_BLACK = 70;

const isIcon = (element: Element) =>
  element.localName === 'svg' || (/^(i|span)$/.test(element.localName) && !element.firstChild);

function isDrawn(icon: Element): boolean {
  const { width, height } = icon.getBoundingClientRect();
  if (width > MAX_ICON_PX || !icon.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  return Math.min(width, height) > 1 || generatedText(icon, '::before').trim() !== '';
}

/** An icon that stands alone, or starts an item of a list. Beside other text it is mostly decoration. */
function markOf(icon: Element): 'check' | 'cross' | undefined {
  const found = MARK.exec(attribute(icon, 'class') ?? '');
  const parent = icon.parentElement;
  if (!found || !parent || parent.firstElementChild !== icon) return undefined;
  const text = parent.textContent.trim();
  const startsItem = parent.localName === 'li' && !icon.previousSibling?.textContent?.trim();
  if (!startsItem && (text || parent.childElementCount > 1)) return undefined;
  // An icon that can be pressed is a command, unless the pointer is that of its whole cell or row.
  const cell = icon.closest(`td, ${ARIA_CELLS}`);
  const hasPointer = (at: Element | null) => !!at && getComputedStyle(at).cursor === 'pointer';
  if (icon.closest('a[href], button, label') || (hasPointer(icon) && !hasPointer(cell))) return undefined;
  // A drawn checkbox may always hold a white mark, which shows only once the box is filled.
  if (!isDrawn(icon) || matchesBackground(backgroundOf(icon), parseColor(getComputedStyle(icon).color)))
    return undefined;
  return found[1] ? 'check' : 'cross';
}

const isStar = (element: Element) => isIcon(element) && iconStateOf(element).startsWith('star') && isDrawn(element);

function starsIn(element: Element | null): Element[] {
  const count = element?.childElementCount ?? 0;
  // A rating may also hold its number, and a button that clears it.
  if (!element || count < MIN_STARS || count > MAX_STARS + 2) return [];
  const stars = [...element.children].filter(isStar);
  const isWords = (node: Node | null) => node instanceof Text && node.data.trim() !== '';
  const isRow = stars.slice(1).every((it, n) => it.previousElementSibling === stars[n] && !isWords(it.previousSibling));
  return isRow && stars.length >= MIN_STARS ? stars : [];
}

function channelsOf(star: Element): number[] {
  const style = getComputedStyle(star);
  return parseColor(star instanceof SVGElement ? style.fill : style.color).slice(0, 3);
}

function isColored(star: Element): boolean {
  const channels = channelsOf(star);
  return Math.max(...channels) - Math.min(...channels) >= MIN_CHROMA;
}

/** For a star in a row whose stars all have the same shape, so that only its colour says whether it counts. */
export function stateOfRatingStar(icon: Element): string {
  const stars = isStar(icon) ? starsIn(icon.parentElement) : [];
  if (!stars.length || new Set(stars.map(iconStateOf)).size > 1 || iconStateOf(icon) === 'star empty') return '';
  if (isColored(icon)) return 'star filled';
  // With no coloured star beside it, a black one may be lit or not.
  return stars.some(isColored) || Math.max(...channelsOf(icon)) > MAX_BLACK ? 'star grey' : '';
}

/** As in `4 of 5 stars`, for an element whose children are stars. */
export function ratingIn(element: Element | null): string {
  const stars = starsIn(element);
  if (!stars.length) return '';
  const states = stars.map(iconStateOf);
  const count = (state: string) => states.filter((it) => it === state).length;
  const outOf = (value: number) => `${value} of ${stars.length} stars`;
  const [empty, half, filled] = [count('star empty'), count('star half'), count('star filled')];
  const colored = stars.filter(isColored).length;
  if (empty) return outOf(stars.length - empty - half / 2);
  if (colored && colored < stars.length) return outOf(colored - half / 2);
  if (half) return outOf((filled || stars.length - half) + half / 2);
  if (filled && filled < stars.length) return outOf(filled);
  // They may all be lit or all be dim, or be cut to length by the box around them.
  return `${stars.length} stars, all alike`;
}

/** What an icon says, if it stands for a value. A rating is given at its first star, and its other stars say ''. */
export function valueOfIcon(icon: Element): string | undefined {
  if (!isIcon(icon)) return undefined;
  // Most empty spans are no icons, and one test of the class is cheap.
  const mayBeStar = icon.localName === 'svg' || /star/i.test(attribute(icon, 'class') ?? '');
  const stars = mayBeStar && isStar(icon) ? starsIn(icon.parentElement) : [];
  if (!stars.length) return markOf(icon);
  return stars[0] === icon ? ratingIn(icon.parentElement) : '';
}

/** The same for page text and extracted rows, which have no notation for a guess. */
export function textOfIcon(icon: Element): string {
  const value = valueOfIcon(icon) ?? '';
  return value === 'check' ? '✓' : value === 'cross' ? '✗' : value;
}
