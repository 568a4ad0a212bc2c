// Reads the words that `::before` and `::after` add to a page.
import { Background, backgroundOf } from './backgrounds';
import { MIN_GAP_PX, sideGapsOf } from './boxes';
import { isIconFont } from './icons';
import { hasLegibleText } from './legibility';
import { generatedText, MAX_NAME_CHARS } from './names';
import { pseudoTextSelector } from './style-rules';
import { normalizeText, shorten, stripInvisibleChars } from './text';

/** Asking this many elements one by one costs about as much as one search of a large document. */
const MAX_SINGLE_MATCHES = 300;
const MAX_PLACEHOLDER_PARTS = 10;
const SEPARATOR = /[•·›»|]/;

/** Tells which elements a style rule may give such words. Reading every element's pseudo-elements would be too slow. */
export class GeneratedTextHosts {
  private readonly found = new Set<Element>();
  private selector = pseudoTextSelector(document);
  private asked = 0;

  enter(root: Document | ShadowRoot): void {
    const selector = pseudoTextSelector(root);
    if (selector) for (const host of root.querySelectorAll(selector)) this.found.add(host);
  }

  has(element: Element): boolean {
    if (this.selector && ++this.asked > MAX_SINGLE_MATCHES) {
      this.enter(document);
      this.selector = '';
    }
    if (this.selector && Element.prototype.matches.call(element, this.selector)) return true;
    return this.found.size > 0 && this.found.has(element);
  }
}

/** A pseudo-element has no box to measure, so this goes by the styles that pages hide tooltips and labels with. */
function isHidden(style: CSSStyleDeclaration): boolean {
  const isFlat = style.overflow !== 'visible' && [style.width, style.height].some((size) => parseFloat(size) < 2);
  const isAway = style.position !== 'static' && [style.left, style.top].some((at) => Math.abs(parseFloat(at)) > 2000);
  const isClipped = style.clipPath !== 'none' || style.getPropertyValue('clip') !== 'auto';
  const isShrunk = style.scale === '0' || style.transform.startsWith('matrix(0,');
  return Number(style.opacity) < 0.1 || isFlat || isAway || isClipped || isShrunk;
}

/**
 * The readable words of a pseudo-element. Empty for arrows and the glyphs of icon fonts, and a space for a separator,
 * which may be all that keeps two words apart.
 */
function readableWords(host: Background, pseudo: '::before' | '::after'): string {
  const text = generatedText(host.element, pseudo).replace(/\p{Co}/gu, '');
  // In a table, a sign alone marks a line of a diff, or belongs to a number.
  const isSign = /^\s*[-+−]\s*$/.test(text) && host.element.closest('td') !== null;
  if (!isSign && !/\p{L}{2}|[\p{N}\p{Sc}%\p{Lo}]/u.test(text)) return SEPARATOR.test(text) ? ' ' : '';
  const style = getComputedStyle(host.element, pseudo);
  if (isIconFont(style) || isHidden(style) || !hasLegibleText(new Background(host.element, style, host))) return '';
  const words = shorten(text, MAX_NAME_CHARS);
  if (isSign || sideGapsOf(style) < MIN_GAP_PX) return words;
  return pseudo === '::before' ? `${words} ` : ` ${words}`;
}

/** Whether this is an empty element that only draws a mark between two texts. */
export const isSeparator = (element: Element) =>
  !element.firstChild && SEPARATOR.test(generatedText(element, '::before') + generatedText(element, '::after'));

const isBlank = (editor: Element) => !stripInvisibleChars(editor.textContent).trim();

/** The words that a pseudo-element adds to the page. In an empty editor they are its placeholder, and not its text. */
export function generatedWords(host: Background, pseudo: '::before' | '::after'): string {
  const words = readableWords(host, pseudo);
  const editor = words && host.element.closest('[contenteditable]:not([contenteditable=false])');
  return editor && isBlank(editor) ? '' : words;
}

/** The words that an editor shows while it is empty. */
export function placeholderOf(editor: Element): string {
  if (!isBlank(editor)) return '';
  const parts = [editor, ...editor.querySelectorAll('*').values().take(MAX_PLACEHOLDER_PARTS)];
  const words = parts
    .filter((part) => part.checkVisibility())
    .map(backgroundOf)
    .flatMap((host) => [readableWords(host, '::before'), readableWords(host, '::after')]);
  return normalizeText(words.join(' '));
}
