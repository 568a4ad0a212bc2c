// Formats a block as a heading, table row, control or group, once its content has been read.
import { attribute, boxOf, isClosedListBox, nameOf, normalizeText, roleOf, shorten, tagOf } from '../dom';
import { hintOf } from '../dom/hints';
import { generatedName } from '../dom/names';
import { lacksColumns, lacksRows } from '../dom/numbered-rows';
import { inColumns } from '../dom/tables';
import { hasListener, type ClickHint } from './clickable';
import { formatColumnCell, linesInCell } from './column-cells';
import { looksOf } from './controls';
import {
  headOf,
  isBlock,
  label,
  linesOf,
  linkLabel,
  plainText,
  quote,
  SLOT,
  type Block,
  type Item,
  type Line,
  type LineElement,
} from './model';
import { statesOf } from './states';

/**
 * A block with more elements than this is treated as layout whatever its role, and its content is not merged into one
 * line.
 */
export const MAX_MERGED_ELEMENTS = 200;
const MAX_CLICKABLE_ELEMENTS = 60;
const MAX_LINES_IN_CELL = 6;
const MANY_EMPTY_CELLS = `|${' |'.repeat(8)}`;
const MIN_BACKDROP_SHARE = 0.9;
const MAX_HOISTED_NAME_CHARS = 150;

const GROUP_ROLES =
  /^(banner|navigation|main|complementary|contentinfo|search|form|region|article|feed|log|tablist|tabpanel|menu|menubar|toolbar|tree|treegrid|grid|listbox|radiogroup)$/;
const GROUP_ROLES_IF_NAMED = /^(group|list|figure|application|table)$/;
const NOTICE_ROLES = /^(alert|status|tooltip|timer)$/;
const CELL_ROLES = /^(cell|gridcell|columnheader|rowheader)$/;

/** Whether an element with this role gets a block even if it is displayed inline. */
export function needsBlock(role: string): boolean {
  return role !== 'generic' && (role === 'row' || role === 'heading' || CELL_ROLES.test(role) || isContainer(role));
}

/** Whether the role is a landmark, dialog or other container of unrelated content. */
export function isContainer(role: string): boolean {
  return GROUP_ROLES.test(role) || NOTICE_ROLES.test(role) || role === 'dialog' || role === 'alertdialog';
}

/**
 * Whether the role's line is built from its content's lines. A change inside then means rereading the whole element.
 */
export function mergesContent(role: string): boolean {
  return role === 'row' || role === 'heading' || NOTICE_ROLES.test(role);
}

const isCode = (line?: Line) => line?.text.startsWith(' ') && line.element.matches('pre, pre *, :has(> code)');

/** Code keeps its indentation. */
function joined(lines: Line[], separator: string): Pick<Line, 'text' | 'marks'> {
  return {
    text: lines.map(({ text }, n) => (n || !isCode(lines[0]) ? text.trim() : text)).join(separator),
    marks: lines.flatMap(({ marks }) => marks),
  };
}

function isSelfLink(link: Element, heading: Element): boolean {
  // Such a link may fold its section.
  if (link.hasAttribute('onclick') || hasListener(link)) return false;
  return [heading, link, heading.parentElement].some((it) => it?.id && attribute(link, 'href') === `#${it.id}`);
}

export function formatHeading(block: Block, inView: boolean): void {
  const { element } = block;
  const lines = linesOf(block);
  const words = lines.filter(({ kind }) => kind === 'text');
  let { text, marks } = joined(words, ' ');
  // A link from a heading to itself is of no use, so only its text is kept.
  const [only] = marks;
  if (only && text === linkLabel(only) && isSelfLink(only.element, element)) [text, marks] = [only.name, []];
  const title = text || lines[0]?.marks[0]?.name;
  if (!title) return;
  const explicit = Number(attribute(element, 'aria-level') ?? /^h(\d)$/.exec(tagOf(element))?.[1]);
  const level = explicit >= 1 ? Math.min(Math.trunc(explicit), 6) : 2;
  const heading: Line = { kind: 'heading', text: `${'#'.repeat(level)} ${title}`, marks, element, inView, level };
  block.items = [heading, ...lines.filter(({ kind }) => kind !== 'text')];
}

/** Returns a cell's text lines, and moves its controls to `below`. */
function cellOf(lines: Line[], below: Line[]): Line[] {
  const words = [];
  for (const line of lines) {
    const [mark] = line.marks;
    if (line.kind !== 'control' || !mark) words.push(line);
    else if (mark.role === 'clickable')
      words.push({ ...line, text: line.text.replace(label(mark), () => linkLabel(mark)) });
    else below.push(line);
  }
  const [first] = lines;
  if (words.length || !first) return words;
  // A header's button for sorting holds the column's title.
  const [mark] = first.marks;
  const button = mark?.role === 'button' && mark.element.matches(':is(th, [role=columnheader]) *') && mark.element;
  const title = button instanceof HTMLElement ? normalizeText(button.innerText) : '';
  // The name shows that the words are meant to be read, and are not those of an icon font.
  const text =
    title && mark?.name.toLowerCase().includes(title.toLowerCase()) && !mark.guessed ? title : `(${mark?.role})`;
  return [{ ...first, text, marks: [] }];
}

/** Replaces the empty cells at the end of a row, of which a spreadsheet has many, with their number. */
function countEmptyCells(row: string): string {
  let end = row.length;
  while (row.endsWith('| |', end) && !row.endsWith('\\| |', end)) end -= 2;
  return `${row.slice(0, end)} (${(row.length - end) / 2} empty) |`;
}

/** Some virtual grids have one row element for all their cells, and place each cell by itself. */
function drawnRowsOf({ element, items }: Block): Item[][] {
  const [first, last] = [items[0]?.element, items.at(-1)?.element];
  if (tagOf(element) === 'tr' || !first || !last || boxOf(last).top < boxOf(first).bottom - 1) return [items];
  if (!items.every((item) => getComputedStyle(item.element).position === 'absolute')) return [items];
  return [...Map.groupBy(items, (item) => Math.round(boxOf(item.element).top)).values()];
}

/** Turns a row into one line, with its controls under it. Returns false if the row is only used for page layout. */
export function formatRow(block: Block, inView: boolean, clickable: boolean): boolean {
  const { element } = block;
  const drawn = drawnRowsOf(block);
  if (drawn.length > 1) {
    const rows = drawn.map((items): Block => ({ ...block, items }));
    for (const row of rows) formatRow(row, inView, false);
    block.items = rows.flatMap(({ head, items }) => (head ? [head, ...items] : items));
    return true;
  }
  const cells = block.items.map((item) => ({ item, element: item.element, lines: linesInCell(item) }));
  // The text of a cell that spans rows is not repeated, because this row is not read again when that cell changes.
  const columns = inColumns(element, cells, (above) => (above ? ' (as above) |' : ' |'));
  const isInnerRow = (line: Line) => line.text.startsWith('| ') && roleOf(line.element) === 'row';
  const isPlain = (lines: Line[]) =>
    lines.every(
      (line) => line.kind === 'control' || line.kind === 'heading' || (line.kind === 'text' && !isInnerRow(line)),
    ) && lines.filter(({ kind }) => kind !== 'control').length <= MAX_LINES_IN_CELL;
  const filled = cells.length + columns.filter((column) => column === ' (as above) |').length;
  if (filled < 2 || !cells.every(({ lines }) => isPlain(lines)) || cells.every(({ lines }) => !lines.length)) {
    return false;
  }
  const below: Line[] = [];
  const marks: LineElement[] = [];
  let text = '|';
  for (const column of columns) {
    if (typeof column === 'string') {
      text += column;
      continue;
    }
    const { item, lines } = column;
    const cell = joined(cellOf(lines, below), ' ');
    const order = isBlock(item) && /^(a|de)scending$/.exec(attribute(item.element, 'aria-sort') ?? '')?.[0];
    text += `${cell.text && ' '}${cell.text.replaceAll('|', '\\|')}${order ? ` (${order})` : ''} |`;
    marks.push(...cell.marks);
  }
  if (text.endsWith(MANY_EMPTY_CELLS)) text = countEmptyCells(text);
  const row: Line = { kind: 'text', text, marks, element, inView };
  if (clickable) {
    marks.push({ element, role: 'row', name: shorten(plainText(row), 80), guessed: false });
    row.text += ` row ${SLOT}`;
  }
  if (element.hasAttributes()) row.text = [row.text, ...statesOf({ element, role: 'row' })].join(' ');
  [block.head, block.items] = [row, below];
  return true;
}

/** Puts a control's line above its content. The content's first line becomes the control's name if it has no other. */
export function formatControl(
  block: Block,
  role: string,
  details: (mark: LineElement) => string,
  inView: boolean,
): void {
  const { element } = block;
  const editable = role === 'textbox' || role === 'searchbox';
  const explicit = editable || attribute(element, 'aria-label') || attribute(element, 'aria-labelledby');
  const mark = { element, role, name: explicit ? nameOf(element, role, false) : '', guessed: false };
  const lines = block.size <= MAX_MERGED_ELEMENTS && !editable ? linesOf(block) : [];
  // Many menus put each link or button in an item of its own, which adds nothing to it.
  const isControl = ({ kind, marks, text }: Line) =>
    kind === 'control' || marks.some((it) => text.startsWith(linkLabel(it)));
  if (role === 'menuitem' && !mark.name && lines.length && lines.every(isControl) && !details(mark)) return;
  const isWords = (line?: Line) => line && !line.marks.length && line.text.length <= MAX_HOISTED_NAME_CHARS;
  const title =
    role === 'link' || role === 'clickable' ? lines.slice(0, 3).find(({ kind }) => kind === 'heading') : undefined;
  // An icon before the text, such as one for a file's type, is the same on many items.
  const isImage = (line?: Line) => line?.kind === 'text' && /^!\[[^\]]*\]$/.test(line.text);
  const caption = role === 'draggable' && isImage(lines[0]) && isWords(lines[1]) && !isImage(lines[1]);
  const first = title ?? lines[caption ? 1 : 0];
  // What an icon is guessed to show is the control's state, and not its name.
  const isIcon = lines.length === 1 && first?.kind === 'text' && /^!\[~[^\]]*\]$/.test(first.text);
  if (isIcon && looksOf(mark)) block.items = [];
  if (first && !isIcon && isWords(first) && (!mark.name || mark.name === plainText(first))) {
    mark.name = plainText(first).replace(/^!\[(?!.*!\[)(.*)\]$/, '$1');
    block.items = withoutLine(block, first).items;
  } else if (!mark.name && (editable || isIcon || !linesOf(block).length || isSplitButton(element, lines))) {
    const name = nameOf(element, role, !editable);
    [mark.name, mark.guessed] = [name || hintOf(element), !name];
  }
  const generated = mark.name ? '' : generatedName(element);
  const shown = /\p{L}/u.test(generated) ? { ...mark, name: generated } : mark;
  const head: Line = { kind: 'control', text: label(shown) + details(mark), marks: [mark], element, inView };
  if (first === title && title?.level && mark.name === plainText(title)) {
    Object.assign(head, {
      kind: 'heading',
      level: title.level,
      text: `${'#'.repeat(title.level)} ${linkLabel(mark)}${details(mark)}`,
    });
  }
  // The line shows no name because the content follows it, but errors and `find` still need one.
  if (!mark.name && lines[0]) mark.name = shorten(lines.slice(0, 3).map(wordsOf).filter(Boolean).join(' '), 80);
  block.head = head;
}

/** What a person reads on a line. A control's role and states are no part of that. */
function wordsOf(line: Line): string {
  const [mark] = line.marks;
  return line.kind !== 'control' || !mark ? plainText(line) : mark.guessed ? '' : mark.name;
}

function withoutLine(block: Block, line: Line): Block {
  const items = block.items.flatMap((item) => (item === line ? [] : isBlock(item) ? withoutLine(item, line) : item));
  if (block.head === line) return { ...block, head: undefined, items };
  return { ...block, items };
}

/**
 * Whether a clickable-looking block is meant to be clicked. Listeners and tab stops on large containers, or around a
 * real control, usually exist for event delegation or focus management.
 */
export function isRealTarget(block: Block, hint: ClickHint): boolean {
  if (block.size > MAX_MERGED_ELEMENTS) return false;
  const box = block.element.getBoundingClientRect();
  const lines = linesOf(block);
  // A grid's pane may seem empty or short, since its cells are listed with the pinned parts of their rows.
  if (!block.element.matches('[aria-rowindex], [role=row]') && block.element.querySelector('[aria-rowindex]'))
    return false;
  if (!lines.length) return box.width > 1 && box.height > 1;
  if (hint === 'draggable') return true;
  const isWordless = (line: Line) =>
    line.kind === 'control' || line.kind === 'group' || (line.marks.length && !/[\p{L}\d]/u.test(withoutLinks(line)));
  if (ownLinesOf(block).every(isWordless)) return hint === 'pointer' && isSplitButton(block.element, lines);
  if (hint === 'pointer') return true;
  if (holdsRows(block, lines) || isPanel(block.element, lines)) return false;
  if (lines[0]?.kind === 'group' && !block.element.matches('[aria-label], [aria-labelledby]')) return false;
  // A row that only takes the focus does nothing when clicked. The link in it does.
  const isPlainRow = hint === 'focusable' && block.element.matches(':is(tr, li, [role=row]):not([aria-selected])');
  if (isPlainRow && lines.some(({ marks }) => marks.some(({ role }) => role === 'link'))) return false;
  // Code samples have listeners to show their copy buttons, and are focusable so that they can be scrolled.
  if (block.size > MAX_CLICKABLE_ELEMENTS || block.element.matches('pre, pre > code, :has(> pre)')) return false;
  return box.width * box.height < (innerWidth * innerHeight) / 2;
}

/** Whether these lines are a dialog, or a heading with fields. A listener around those handles clicks on their parts. */
function isPanel(element: Element, lines: Line[]): boolean {
  const fields = lines.filter(({ kind, marks }) => kind === 'control' && marks[0]?.role === 'textbox');
  const isDialog = (line: Line) => /dialog$/.test(line.marks[0]?.role ?? '');
  return lines.some(isDialog) || (lines[0]?.kind === 'heading' && (fields.length > 1 || isOnBackdrop(element)));
}

/** Whether the element is alone on a layer that covers the page, as a dialog without a role is. */
function isOnBackdrop({ parentElement: layer }: Element): boolean {
  if (layer?.childElementCount !== 1 || getComputedStyle(layer).position !== 'fixed') return false;
  const { width, height } = boxOf(layer);
  return width * height > innerWidth * innerHeight * MIN_BACKDROP_SHARE;
}

/** An icon button with a tooltip, which holds only a nameless handle such as the arrow that opens its menu. */
function isSplitButton(element: Element, [only, ...others]: Line[]): boolean {
  const handle = only?.kind === 'control' && !others.length ? only.marks[0] : undefined;
  return handle?.role === 'clickable' && handle.guessed && !!attribute(element, 'title')?.trim();
}

/** The lines in a block, without the content of its controls. */
function ownLinesOf({ items }: Block): Line[] {
  return items.flatMap((item) => {
    if (!isBlock(item)) return item;
    if (item.head?.kind === 'control') return item.head;
    const head = headOf(item);
    return head ? [head, ...ownLinesOf(item)] : ownLinesOf(item);
  });
}

/**
 * Whether the block is around a list whose rows have controls, and is no row itself. Its first row must not become its
 * name, or the other rows would seem to be parts of the first.
 */
function holdsRows(block: Block, lines: Line[]): boolean {
  const { element, size } = block;
  if (size > MAX_CLICKABLE_ELEMENTS || element.matches('li, tr, [role=row]')) return false;
  const controls = lines.flatMap(({ kind, marks: [mark] }) => (kind === 'control' && mark ? mark : []));
  const names = controls.flatMap(({ name, guessed }) => (name && !guessed ? name : []));
  const isInItem = (control: LineElement) => element.contains(control.element.closest('li'));
  if (new Set(names).size === names.length && !controls.some(isInItem)) return false;
  return ![element.previousElementSibling, element.nextElementSibling].some((it) => it && sharesClasses(it, element));
}

/** The first class is not enough to go by, because some frameworks give all their widgets the same one. */
function sharesClasses(a: Element, b: Element): boolean {
  const shared = [...a.classList].filter((name) => b.classList.contains(name)).length;
  const fewest = Math.min(a.classList.length, b.classList.length);
  return tagOf(a) === tagOf(b) && (shared * 2 > fewest || a.classList.length + b.classList.length === 0);
}

function withoutLinks({ text, marks }: Line): string {
  return marks.reduce((rest, mark) => rest.replace(linkLabel(mark), ''), text);
}

/** A `clipped` box has more text than it shows and no scrollbar. The page may have its own way to scroll it. */
export type Overflow = 'scrollable' | 'partly drawn, scrollable' | 'clipped' | undefined;

/** Whether a grid says that it has more rows or columns than it holds, and no pane inside it says so already. */
function lacksCells(block: Block, role: string): boolean {
  if (!/^(grid|treegrid|table)$/.test(role) || !(lacksRows(block.element) || lacksColumns(block.element))) return false;
  return !linesOf(block).some(({ isPartlyDrawn }) => isPartlyDrawn);
}

/** Gives landmarks, dialogs, notices and scrollable boxes a line of their own, with their content indented under it. */
export function formatGroup(block: Block, role: string, overflow: Overflow, inView: boolean): void {
  const { element } = block;
  if (NOTICE_ROLES.test(role) && block.size <= MAX_MERGED_ELEMENTS) {
    const [only, ...others] = linesOf(block);
    if (only?.kind === 'text' && !only.marks.length && !others.length) {
      block.items = [{ ...only, element, text: `${role} ${quote(only.text)}` }];
      return;
    }
  }
  if (role === 'cell' && !overflow) return formatColumnCell(block, inView);
  const dialog = role === 'dialog' || role === 'alertdialog';
  const always = dialog || GROUP_ROLES.test(role) || NOTICE_ROLES.test(role);
  if (!always && !overflow && !GROUP_ROLES_IF_NAMED.test(role)) return;
  const name = shorten(nameOf(element, role, false), 100);
  const dataTable =
    role === 'table' && (!(element instanceof HTMLTableElement) || element.querySelector(':scope > * > tr > th'));
  if (!always && !overflow && !name && !dataTable) return;

  const mark = { element, role: role === 'generic' ? 'group' : role, name, guessed: false };
  const modal = dialog && (element.matches(':modal') || attribute(element, 'aria-modal') === 'true');
  const isVirtual = overflow === 'partly drawn, scrollable';
  const lacks = !isVirtual && lacksCells(block, role);
  const states = [modal && 'modal', isClosedListBox(element) && 'collapsed', lacks && 'partly drawn', overflow];
  const text = [label(mark), ...states.filter(Boolean)].join(' ');
  block.head = { kind: dialog && inView ? 'dialog' : 'group', text, marks: [mark], element, inView };
  block.head.isPartlyDrawn = isVirtual || lacks;
}
