// Finds the nearby text that a person would read as the label of a field that has none.
import { boxOf } from './boxes';
import { titleOfHeader } from './column-titles';
import { ARIA_TOGGLES, FIELDS, isDropdownInput, TOGGLES } from './fields';
import { labelsOf } from './labels';
import { columnNumberOf } from './numbered-rows';
import { ARIA_CELLS, isHeaderRow, slotsOf, tableOf } from './tables';
import { normalizeText, shorten } from './text';
import { attribute, inclusiveAncestors, parentNodeOf } from './tree';

export const MAX_CAPTION_CHARS = 40;
const MAX_WRAPPERS = 6;
const MAX_COLUMN_HEADINGS = 12;
/** Enough for an icon or a short caption, and a pair of arrows. */
const MAX_WRAPPER_MARGIN_PX = 100;
const PAGER_LINK = /^\W*(prev(ious)?|first|back)\W*$/i;
const ITEMS = 'li, [role^=menuitem], [role=option], [role=treeitem]';
const CONTROLS = `${FIELDS}, button, [role=slider]`;

/** A link between a label and its field, such as "Help", is not the field's caption. */
function isLinkAfterLabel(node: Node): boolean {
  const label = node instanceof HTMLAnchorElement && node.previousElementSibling;
  return label instanceof HTMLLabelElement && !label.control;
}

/** If `row` holds the headings of several columns, the one above the field, which may be none. */
function headingAbove(field: Element, row: HTMLElement): string | undefined {
  const hasText = (it: Element): it is HTMLElement => it instanceof HTMLElement && it.innerText.trim() !== '';
  const headings = row.childElementCount <= MAX_COLUMN_HEADINGS ? [...row.children].filter(hasText) : [];
  const [first, second] = headings.map(boxOf);
  const { left, right, top } = boxOf(field);
  if (!first || !second || first.right > second.left + 1 || first.bottom > top + 1) return undefined;
  const above = headings.find((it) => boxOf(it).left < right && boxOf(it).right > left + 1);
  return normalizeText(above?.innerText ?? '');
}

/** The text just before a field, which a person would read as its label. It is not looked for outside `scope`. */
export function textBefore(field: Element, scope?: Element): string {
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
    if (at instanceof HTMLAnchorElement && PAGER_LINK.test(at.textContent)) break;
    // The label of a checkbox follows it, and so comes before the next field.
    if (at instanceof HTMLLabelElement && at.control?.matches(TOGGLES) && at.control !== field) break;
    // A legend names the whole group, and not its first choice.
    if (at instanceof HTMLLegendElement && field.matches('[type=radio]')) break;
    const shown = at instanceof HTMLElement && at.checkVisibility({ opacityProperty: true }) ? at.innerText : '';
    const text = normalizeText(shorten(at instanceof Text ? at.data : shown, 500));
    if (!text) continue;
    if (at instanceof HTMLLabelElement) return text;
    const caption = at instanceof HTMLElement && shown.includes('\n') ? (headingAbove(field, at) ?? text) : text;
    return caption.length <= MAX_CAPTION_CHARS ? caption : '';
  }
  return '';
}

/**
 * The headers of a cell's row and column. In the second column there is no need for them if what comes before
 * the field is the row's title and not some other value. Undefined if the cell goes by no header.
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
  const followsTitle = column === 1 && !slots[0]?.cell.querySelector(FIELDS);
  if ((followsTitle && !startsMatrix) || !heading || heading.isFromLeft) return undefined;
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
  const isWidget = (at: Element) => /select|combo|control(\s|$)/i.test(attribute(at, 'class') ?? '');
  const box = inclusiveAncestors(field)
    .take(MAX_WRAPPERS)
    .find((at) => isDrawn(at) && (at !== field || isWidget(at)));
  // The page's own rows and cards have borders too, but they hold the caption as well.
  if (!box || !isWidget(box)) return field;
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

/** For a toggle that is alone in a box at the start of its line. What floats at the right comes first only in the markup. */
function textAfterWrapper({ parentElement: wrapper }: Element): string {
  if (wrapper?.childElementCount !== 1 || wrapper.textContent.trim()) return '';
  const before = wrapper.previousElementSibling;
  return before && getComputedStyle(before).float === 'right' ? textAfter(wrapper) : '';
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

/** The words before a slider that the page draws. A bare number there is its value or the end of its scale. */
export function captionOfSlider(slider: Element): string {
  const text = textBefore(slider);
  return /\p{L}/u.test(text) ? text : '';
}

/** The only words in the row of a checkbox or switch that the page draws, if it has no other. */
export function captionOfToggle(toggle: Element): string {
  const row = inclusiveAncestors(toggle)
    .take(MAX_WRAPPERS)
    .find((at) => at.textContent.trim());
  if (!(row instanceof HTMLElement) || row === toggle || row.textContent.length > MAX_CAPTION_CHARS * 10) return '';
  const isAlone = row.querySelectorAll(`${FIELDS}, ${ARIA_TOGGLES}`).length === 1;
  const text = isAlone ? row.innerText.trim() : '';
  return text.length <= MAX_CAPTION_CHARS && !text.includes('\n') ? text : '';
}

/** A field's possible captions, the likeliest first. */
export function* captionsOf(field: Element): Generator<string | null | undefined, undefined> {
  for (const label of labelsOf(field)) yield attribute(label, 'title');
  const isToggle = field.matches(TOGGLES);
  if (isToggle && !hasCaptionsFirst(field)) yield textAfter(field);
  if (isToggle) yield textAfterWrapper(field);
  // The text before a list item belongs to the item above.
  const item = isToggle && field.closest<HTMLElement>(ITEMS);
  if (item && item.querySelectorAll(FIELDS).length === 1 && item.innerText.length <= MAX_CAPTION_CHARS)
    yield item.innerText;
  const box = isDropdownInput(field) ? boxAround(field) : field;
  const cell = box.closest<HTMLTableCellElement>('td, thead th');
  const isInHead = cell?.parentElement?.parentElement?.localName === 'thead';
  const header = cell && (isInHead ? titleOfHeader(cell) : headersOf(cell, isToggle));
  if (cell) yield textBefore(box, cell) || header;
  const ariaCell = !cell && box.closest(ARIA_CELLS);
  if (ariaCell) yield textBefore(box, ariaCell) || columnHeaderOf(ariaCell);
  // Under a header, the cell before this one belongs to another column.
  if (typeof header !== 'string') yield textBefore(box);
  yield wrapperTitleOf(field);
  // A row's title stands for all its fields. If only the first had it, that one would be taken for the row's value.
  const title = header === undefined && cell?.parentElement?.firstElementChild;
  if (title instanceof HTMLElement && title.matches('th') && title !== cell && !title.querySelector(FIELDS))
    yield title.innerText;
}
