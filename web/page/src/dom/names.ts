// Computes accessible names, following https://www.w3.org/TR/accname-1.2/ as Chrome implements it.
import { backgroundOf } from './backgrounds';
import { sideGapsOf } from './boxes';
import { replacedFieldOf, selectedLabels } from './fields';
import { labelsOf } from './labels';
import { hasLegibleText } from './legibility';
import { NAMED_BY_CONTENT, roleOf } from './roles';
import { maskedValue } from './sensitive';
import { normalizeText, shorten } from './text';
import { attribute, childrenOf, firstChildOf, referencedBy, tagOf } from './tree';
import { isRendered, visibilityOf } from './visibility';

export const MAX_NAME_CHARS = 300;
const MAX_SCREEN_READER_TEXT_CHARS = 80;
const MAX_DEPTH = 60;
const MAX_NODES = 400;
const MAX_HIGHLIGHT_GAP_PX = 3;

/** Containers whose content does not contribute to an ancestor's name. */
const EXCLUDED_CONTAINER_ROLES =
  /^(listbox|menu|menubar|tree|treegrid|grid|group|dialog|tablist|tabpanel|toolbar|navigation|iframe)$/;
const IGNORED_TAGS = /^(script|style|noscript|template|desc|title|datalist)$/;
/** Chrome uses such a text as a name, but it says nothing, and would hide the title of the button around it. */
const FILLER_ALT = /^(icon|img|spacer)$/i;
const CAPTION_OF: Partial<Record<string, string>> = { fieldset: 'legend', table: 'caption', svg: 'title' };
const DEFAULT_LABEL: Partial<Record<string, string>> = { submit: 'Submit', reset: 'Reset', image: 'Submit' };

interface NameContext {
  visited: Set<Node>;
  /** True inside a target of `aria-labelledby`, where that attribute is not followed again. */
  inLabelledBy: boolean;
  /** True inside a label or `aria-labelledby` target that is itself hidden. Its hidden text then counts. */
  includeHidden: boolean;
  /**
   * The CSS `visibility` of the element being named. One that appears on hover gets the name that it will have then.
   */
  visibility: string;
}

export function generatedText(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  // In the `content` property, what follows a slash is alternative text for what precedes it.
  const tokens = [...content.matchAll(/url\(".*?"\)|"((?:\\.|[^"])*)"|\//gs)];
  const alternative = tokens.slice(tokens.findIndex(([token]) => token === '/') + 1);
  const text = alternative.map(([, quoted]) => quoted?.replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1') ?? '').join('');
  return style.display === 'inline' ? text : ` ${text} `;
}

function contentText(element: Element, context: NameContext, depth: number): string {
  let text = generatedText(element, '::before');
  for (const child of childrenOf(element)) {
    if (text.length > MAX_NAME_CHARS * 20 || context.visited.size > MAX_NODES) break;
    if (child instanceof Text) text += shorten(child.data, MAX_NAME_CHARS * 20);
    else if (child instanceof Element && depth < MAX_DEPTH) text += innerName(child, context, depth + 1);
  }
  return text + generatedText(element, '::after');
}

function embeddedValue(element: Element, role: string): string | undefined {
  if (element instanceof HTMLSelectElement) {
    return maskedValue(element, selectedLabels(element).join(' '), false);
  }
  if (!/^(textbox|searchbox|combobox|slider|spinbutton)$/.test(role)) return undefined;
  const typed = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.value : null;
  const value = attribute(element, 'aria-valuetext') ?? attribute(element, 'aria-valuenow') ?? typed;
  return value ? maskedValue(element, value, false) : undefined;
}

/**
 * Whether the element's text is invisible and should stay out of names. A few off-screen words for screen readers are
 * allowed.
 */
function hasConcealedText(element: Element, style: CSSStyleDeclaration): boolean {
  if (!(firstChildOf(element) instanceof Text)) return false;
  // A box of no height often holds a bold copy of a label, to keep room for it.
  if (style.height === '0px' && style.overflowY === 'hidden') return true;
  if (style.opacity === '0' || !hasLegibleText(backgroundOf(element))) return true;
  return (
    element.textContent.length > MAX_SCREEN_READER_TEXT_CHARS && isRendered(element) && !visibilityOf(element).unclipped
  );
}

/** Whether this box marks the typed letters in a suggestion. Chrome would set it off with spaces, and split the word. */
function isHighlight(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.display !== 'inline-block' || element.firstElementChild || !element.textContent) return false;
  const hasOwnWidth = element.computedStyleMap().get('width')?.toString() !== 'auto';
  return sideGapsOf(style) < MAX_HIGHLIGHT_GAP_PX && !hasOwnWidth && isInRunOfOption(element);
}

const isInRunOfOption = (element: Element) =>
  element.closest('[role=option]') !== null &&
  [...(element.parentNode?.childNodes ?? [])].some((node) => node instanceof Text && node.data.trim());

/** The text that `element` contributes to another element's name. */
function innerName(element: Element, context: NameContext, depth: number): string {
  const tag = tagOf(element);
  if (context.visited.has(element) || IGNORED_TAGS.test(tag)) return '';
  context.visited.add(element);
  if (tag === 'br') return ' ';
  const style = getComputedStyle(element);
  const { display } = style;
  const hidden =
    display === 'none' ||
    (style.visibility !== 'visible' && style.visibility !== context.visibility) ||
    attribute(element, 'aria-hidden') === 'true';
  if (hidden && !depth) context = { ...context, includeHidden: true };
  if (hidden && !context.includeHidden) return '';
  const role = roleOf(element, tag);
  const explicit = embeddedValue(element, role) ?? authorName(element, tag, context);
  if (explicit) return ` ${explicit} `;
  if (tag === 'textarea' || tag === 'select' || (depth && hasConcealedText(element, style))) return '';
  const content =
    depth && !context.inLabelledBy && EXCLUDED_CONTAINER_ROLES.test(role) ? '' : contentText(element, context, depth);
  const text = content.trim() || role === 'generic' ? content : (attribute(element, 'title') ?? content);
  return display === 'inline' || display === 'contents' || isHighlight(element, style) ? text : ` ${text} `;
}

function nativeName(element: Element, tag: string, context: NameContext): string {
  const labels = labelsOf(element);
  if (labels.length) {
    const labelled = labels.map((label) => innerName(label, context, 0)).join(' ');
    if (labelled.trim()) return labelled;
  }
  if (element instanceof HTMLInputElement) {
    if (!/^(button|submit|reset|image)$/.test(element.type)) return '';
    const alt = element.type === 'image' && (attribute(element, 'alt') || attribute(element, 'title'));
    return alt || (attribute(element, 'value') ?? DEFAULT_LABEL[element.type] ?? '');
  }
  if (tag === 'img' || tag === 'area') return (attribute(element, 'alt') ?? '').replace(FILLER_ALT, '');
  if (tag === 'option' || tag === 'optgroup') return attribute(element, 'label') ?? '';
  const captionTag = CAPTION_OF[tag];
  const caption = captionTag && [...element.children].find((child) => tagOf(child) === captionTag);
  if (!caption) return '';
  return tag === 'svg' ? caption.textContent : innerName(caption, context, 0);
}

/** The name from ARIA attributes, labels or native attributes, as opposed to the element's content. */
function authorName(element: Element, tag: string, context: NameContext): string {
  if (!context.inLabelledBy && attribute(element, 'aria-labelledby') !== null) {
    const inner = { ...context, visited: new Set<Node>(), inLabelledBy: true };
    const labels = element.ariaLabelledByElements ?? referencedBy(element, 'aria-labelledby');
    const labelled = labels.map((label) => innerName(label, inner, 0)).join(' ');
    if (labelled.trim()) return labelled;
  }
  return attribute(element, 'aria-label')?.trim() || nativeName(element, tag, context).trim();
}

function contextFor(element: Element): NameContext {
  const { visibility } = getComputedStyle(element);
  return { visited: new Set([element]), inLabelledBy: false, includeHidden: false, visibility };
}

/** Some libraries that replace a `<select>` label their widget with the option that it shows. */
function isNamedByItsValue(combobox: Element): boolean {
  const labels = referencedBy(combobox, 'aria-labelledby');
  const namesItself = labels.length
    ? labels.every((label) => combobox.contains(label))
    : attribute(combobox, 'title') === combobox.textContent.trim() && !attribute(combobox, 'aria-label');
  return namesItself && !!replacedFieldOf(combobox);
}

/** A placeholder without letters is a sample value, and the caption beside the field says more. */
function placeholderAsName(field: Element): string {
  const placeholder = attribute(field, 'placeholder') ?? attribute(field, 'aria-placeholder') ?? '';
  return /\p{L}/u.test(placeholder) ? placeholder : '';
}

/** The accessible name. `byContent` forces a name from the content even if the role does not normally allow one. */
export function nameOf(element: Element, role = roleOf(element), byContent = NAMED_BY_CONTENT.has(role)): string {
  if (role === 'combobox' && isNamedByItsValue(element)) return '';
  const context = contextFor(element);
  return asName(
    authorName(element, tagOf(element), context) ||
      (byContent && asName(contentText(element, context, 0))) ||
      attribute(element, 'title')?.trim() ||
      placeholderAsName(element),
  );
}

/** The text that `::before` and `::after` add to an element. */
export function generatedName(element: Element): string {
  return asName(`${generatedText(element, '::before')} ${generatedText(element, '::after')}`);
}

export function asName(text: string): string {
  // Icon fonts use private-use characters, which mean nothing as text.
  return shorten(normalizeText(shorten(text, MAX_NAME_CHARS * 20).replace(/\p{Co}/gu, '')), MAX_NAME_CHARS);
}
