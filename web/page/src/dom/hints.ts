// Guesses the purpose of a control that has no accessible name.
import { boxOf } from './boxes';
import { codeEditorOf } from './code-editors';
import { parseColor } from './colors';
import { titleOfHeader } from './column-titles';
import type { NodeId } from '../../../protocol';
import { evictOldest } from '../runtime/collections';
import { replacedFieldOf } from './fields';
import { labelsOf } from './labels';
import { connectedElementOf, idOf } from './node-ids';
import { columnNumberOf } from './numbered-rows';
import { ARIA_CELLS, isHeaderRow, slotsOf, tableOf } from './tables';
import { normalizeText, shorten } from './text';
import { attribute, inclusiveAncestors, parentNodeOf } from './tree';
import { ratingIn } from './value-icons';

const MAX_HINT_CHARS = 40;
const MAX_REMEMBERED = 10_000;
const MAX_DESCENDANTS = 6;
const MAX_WRAPPERS = 6;
/** Enough for an icon or a short caption, and a pair of arrows. */
const MAX_WRAPPER_MARGIN_PX = 100;
const FIELDS = 'input, select, textarea';
const TOGGLES = '[type=checkbox], [type=radio]';
const CONTROLS = `${FIELDS}, button, [role=slider]`;

/** Words in ids and classes that describe styling or implementation rather than purpose. */
const STOP_WORDS = new Set(
  `a active align app bg bi block border btn button center col container control css cursor d dark default disabled el
  far fas fab fa field flex focus font form full fw glyphicon grid h has hover i ico icon icons image img inline inner
  input is item items js justify large lg light link lucide material md mdi medium mui ng only outline outlined p png
  pointer primary regular relative absolute root rounded row sc secondary shadow size sm small solid sprite svg symbols
  text transition ui v w white gray black wrap wrapper x xl xs clickable mb ml mr mt mx my pb pl pr pt px py gap
  true false null undefined`.split(/\s+/),
);

function meaningfulWords(identifier: string | null | undefined): string {
  const tokens = identifier?.slice(0, 300).split(/\s+/) ?? [];
  const words = tokens
    // Skip generated class names, a form's states, and utility variants such as `hover:underline`.
    .filter((token) => !/[:[]|^(css|sc|jsx|svelte|ng)-/.test(token))
    .flatMap((token) => token.split(/[^\p{L}\d]+/u))
    .filter((part) => !/\d.*\p{L}|\p{L}\d{3}/u.test(part))
    .flatMap((part) =>
      part
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .toLowerCase()
        .split(/[ \d]+/),
    )
    .filter((word) => word.length > 1 && !STOP_WORDS.has(word));
  return [...new Set(words)].slice(0, 4).join(' ');
}

function fileName(url: string | null | undefined): string | undefined {
  if (!url || /^(data|blob|javascript):/.test(url)) return undefined;
  return /([^/#]+?)(\.\w+)?\/?$/.exec(url.slice(0, 2000).replace(/\?[^#]*/, ''))?.[1];
}

/** A link between a label and its field, such as "Help", is not the field's caption. */
function isLinkAfterLabel(node: Node): boolean {
  const label = node instanceof HTMLAnchorElement && node.previousElementSibling;
  return label instanceof HTMLLabelElement && !label.control;
}

/** The text just before a field, which a person would read as its label. It is not looked for outside `scope`. */
function textBefore(field: Element, scope?: Element): string {
  let at: Node | null = field;
  for (let steps = 0; at && at !== scope && steps < 8; steps++) {
    if (!at.previousSibling) {
      at = parentNodeOf(at);
      continue;
    }
    at = at.previousSibling;
    if (at instanceof HTMLInputElement && at.type === 'hidden') continue;
    if (at instanceof Element && (at.matches(CONTROLS) || at.querySelector(CONTROLS))) break;
    if (isLinkAfterLabel(at)) continue;
    // The label of a checkbox follows it, and so comes before the next field.
    if (at instanceof HTMLLabelElement && at.control?.matches(TOGGLES) && at.control !== field) break;
    // A legend names the whole group, and not its first choice.
    if (at instanceof HTMLLegendElement && field.matches('[type=radio]')) break;
    const shown = at instanceof HTMLElement && at.checkVisibility({ opacityProperty: true }) ? at.innerText : '';
    const text = normalizeText(shorten(at instanceof Text ? at.data : shown, 500));
    if (text) return text.length <= MAX_HINT_CHARS ? text : '';
  }
  return '';
}

/**
 * The headers of a cell's row and column. In the first two columns there is no need for them, because what comes before
 * a field there is the row's title and not some other value. Undefined if the cell goes by no header.
 */
function headersOf(cell: HTMLTableCellElement, isToggle: boolean): string | undefined {
  const row = cell.parentElement;
  const table = cell.closest('table');
  const header = table?.tHead?.lastElementChild ?? table?.rows[0];
  if (!row || !header || header === row || !isHeaderRow(header)) return undefined;
  const slots = slotsOf(row);
  const column = slots.findIndex((slot) => slot?.cell === cell);
  const heading = slotsOf(header)[column];
  // The row above is another record.
  if (column === 0 && isToggle) return '';
  const startsMatrix = isToggle && cell.nextElementSibling?.querySelector(TOGGLES);
  if ((column < 2 && !startsMatrix) || !heading || heading.isFromLeft) return undefined;
  const textOf = (at?: Element) => (at instanceof HTMLElement && !at.querySelector(FIELDS) ? at.innerText.trim() : '');
  const title = slots.slice(0, column).find((slot) => slot?.cell.localName === 'th')?.cell;
  return `${textOf(title)} ${titleOfHeader(heading.cell)}`;
}

/** The header of a cell's column in an ARIA grid. As in a table, the first two columns need none. */
function columnHeaderOf(cell: Element): string {
  const column = columnNumberOf(cell);
  const header = column > 2 && tableOf(cell)?.querySelector(`[role=columnheader][aria-colindex="${column}"]`);
  return header instanceof HTMLElement && header !== cell ? header.innerText : '';
}

/** The box that is drawn around a combobox. The text inside it is what has been chosen, and not a caption. */
function boxAround(field: Element): Element {
  const isDrawn = (at: Element) => getComputedStyle(at).borderBottomWidth !== '0px';
  const box = inclusiveAncestors(field).take(MAX_WRAPPERS).find(isDrawn);
  // The page's own rows and cards have borders too, but they hold the caption as well.
  if (!box || !/select|combo|control(\s|$)/i.test(attribute(box, 'class') ?? '')) return field;
  // What the widget announces to screen readers is no caption either.
  const isAnnouncer = box.previousElementSibling?.matches('[aria-live]');
  const widget = box.parentElement;
  return isAnnouncer && widget && boxOf(widget).height <= boxOf(box).height + 1 ? widget : box;
}

/** The text that follows a checkbox or radio button on its line. */
function textAfter(field: Element): string {
  for (let at = field.nextSibling; at; at = at.nextSibling) {
    if (at instanceof Text && at.data.trim()) return at.data;
    if (!(at instanceof HTMLElement) || !at.checkVisibility({ opacityProperty: true })) continue;
    const isInline = getComputedStyle(at).display.startsWith('inline') || at.matches('span, label');
    if (!isInline || at.matches(`br, ${CONTROLS}`) || at.querySelector(CONTROLS)) break;
    if (at.innerText.trim()) return at.innerText;
  }
  return '';
}

/** Whether nothing follows the last of a row of toggles, so that the text between two belongs to the second. */
function hasCaptionsFirst(toggle: Element): boolean {
  const last = toggle.parentElement?.lastElementChild;
  return !!last?.matches(TOGGLES) && !textAfter(last);
}

/** The tooltip of a box that is little larger than the field. A web component often has it outside its shadow root. */
function wrapperTitleOf(field: Element): string | null {
  const { width, height } = boxOf(field);
  for (const at of inclusiveAncestors(field).drop(1).take(MAX_WRAPPERS)) {
    const box = boxOf(at);
    if (box.width > width + MAX_WRAPPER_MARGIN_PX || box.height > height * 3) break;
    if (attribute(at, 'title')?.trim()) return attribute(at, 'title');
  }
  return null;
}

/** The colour of an empty box that has one of its own, as the swatches of a palette do. */
function swatchColorOf(element: Element): string {
  if (!(element instanceof HTMLElement) || element.firstChild || element.matches(FIELDS)) return '';
  if (!element.style.backgroundColor) return '';
  const [red, green, blue, alpha] = parseColor(getComputedStyle(element).backgroundColor);
  return alpha ? `#${Uint8Array.of(red, green, blue).toHex()}` : '';
}

/** The words before a slider that the page draws. A bare number there is its value or the end of its scale. */
export function captionOfSlider(slider: Element): string {
  const text = textBefore(slider);
  return /\p{L}/u.test(text) ? text : '';
}

function* hintCandidates(element: Element): Generator<string | null | undefined, undefined> {
  // The classes inside an editor change with its text and its caret, and so would the guess.
  const isEditor = element instanceof HTMLElement && element.isContentEditable;
  const descendants = element
    .querySelectorAll(isEditor ? '[data-placeholder]' : ':not(option, optgroup)')
    .values()
    .take(MAX_DESCENDANTS);
  const parts = [element, ...descendants];
  // The text before a widget's own input is its last chip, so the caption is that of the field that it replaces.
  const replaced = element instanceof HTMLInputElement && replacedFieldOf(element);
  if (replaced) yield labelsOf(replaced).find((label) => label.checkVisibility())?.innerText ?? textBefore(replaced);
  for (const part of parts) {
    for (const name of ['title', 'aria-label', 'data-tooltip', 'data-bs-title', 'data-placeholder']) {
      yield attribute(part, name);
    }
    if (part instanceof SVGTitleElement) yield part.textContent;
  }
  if (element.matches(FIELDS)) {
    for (const label of labelsOf(element)) yield attribute(label, 'title');
    if (element.matches(TOGGLES) && !hasCaptionsFirst(element)) yield textAfter(element);
    const box = attribute(element, 'role') === 'combobox' ? boxAround(element) : element;
    const cell = box.closest<HTMLTableCellElement>('td, thead th');
    const isInHead = cell?.parentElement?.parentElement?.localName === 'thead';
    const header = cell && (isInHead ? titleOfHeader(cell) : headersOf(cell, element.matches(TOGGLES)));
    if (cell) yield textBefore(box, cell) || header;
    const ariaCell = !cell && box.closest(ARIA_CELLS);
    if (ariaCell) yield textBefore(box, ariaCell) || columnHeaderOf(ariaCell);
    // Under a header, the cell before this one belongs to another column.
    if (typeof header !== 'string') yield textBefore(box);
    yield wrapperTitleOf(element);
  } else if (element.matches(':not([role]) > button:disabled:only-child') && element.parentElement) {
    // A disabled button gets no mouse events, so its tooltip is put on a wrapper.
    yield attribute(element.parentElement, 'aria-label') ?? attribute(element.parentElement, 'title');
  }
  if (attribute(element, 'role') === 'slider') yield captionOfSlider(element);
  if (ratingIn(element)) yield captionOfSlider(element) || 'rating';
  yield swatchColorOf(element);
  for (const name of ['data-testid', 'data-action', 'data-icon', 'name', 'id']) {
    for (const part of parts) yield meaningfulWords(attribute(part, name));
  }
  for (const part of parts) {
    yield meaningfulWords(fileName(attribute(part, 'src')));
    if (part instanceof SVGUseElement) yield meaningfulWords(fileName(part.href.baseVal));
  }
  // An editor's classes name its library, not its purpose.
  if ((element instanceof HTMLElement && element.isContentEditable) || codeEditorOf(element)) yield 'editor';
  // Innermost first, because an icon's class says more than that of the button around it.
  for (const part of parts.toReversed()) yield meaningfulWords(attribute(part, 'class'));
  yield meaningfulWords(fileName(/url\("(.*?)"\)/.exec(getComputedStyle(element).backgroundImage)?.[1]));
  yield meaningfulWords(fileName(attribute(element, 'href')));
  // The last resort is text that is hidden from screen readers, such as the ligature of an icon font.
  if (element instanceof HTMLElement && !element.isContentEditable && !element.matches(FIELDS)) {
    yield element.innerText.replace(/\p{Co}/gu, '');
  }
}

/** The guesses that have been made, so that an agent can use one as a target. */
const guesses = new Map<NodeId, string>();

export function hintOf(element: Element): string {
  const found = hintCandidates(element).find((text) => text?.trim());
  const guess = shorten(normalizeText(shorten(found ?? '', 500)), MAX_HINT_CHARS);
  if (guess) guesses.set(idOf(element), guess);
  evictOldest(guesses, MAX_REMEMBERED);
  return guess;
}

/** The elements for which `guess` was made, and would be made again. */
export function elementsGuessedAs(guess: string): Element[] {
  const known = [...guesses].flatMap(([id, text]) => (text === guess && connectedElementOf(id)) || []);
  return [...new Set(known)].filter((element) => hintOf(element) === guess);
}
