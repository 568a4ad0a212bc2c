// A board is often a table whose cells are too long for one line. Each such cell is listed under its column's heading.
import { isVisible, shorten } from '../dom';
import { isHeaderRow, slotsOf } from '../dom/tables';
import { isBlock, label, linesOf, type Block, type Item, type Line } from './model';
import { textOf } from './text-renderer';

/** Lower cells are left alone, so that an ordinary table costs nothing more. */
const MIN_CELL_HEIGHT_PX = 100;
const MAX_HEADING_CHARS = 40;
const WRAPPER_ROLES = /^(form|group|toolbar|radiogroup)$/;

/** The heading's first words, without the counts and buttons beside them, which change with the column's content. */
function titleOf(header: Element): string {
  const texts = document.createTreeWalker(header, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode());) {
    const holder = text.parentElement;
    const title = holder && /\p{L}/u.test(text.nodeValue ?? '') && isVisible(holder) && textOf(holder);
    if (title) return title;
  }
  return textOf(header);
}

function columnTitleOf(cell: Element): string {
  const row = cell.parentElement;
  if (!(row instanceof HTMLTableRowElement) || row.cells.length < 2) return '';
  const candidates = [row.previousElementSibling, row.closest('table')?.rows[0]];
  const headers = candidates.find((it) => it instanceof HTMLTableRowElement && it !== row && isHeaderRow(it));
  const header = headers && slotsOf(headers)[slotsOf(row).findIndex((slot) => slot?.cell === cell)]?.cell;
  return header ? shorten(titleOf(header), MAX_HEADING_CHARS) : '';
}

/** Decides by the cell alone, because it may be read again without its row. */
export function formatColumnCell(block: Block, inView: boolean): void {
  const { element } = block;
  const name = element.clientHeight >= MIN_CELL_HEIGHT_PX && columnTitleOf(element);
  if (!name) return;
  const mark = { element, role: 'cell', name, guessed: false };
  // An empty group is not listed, but an empty column is a place to drop a card.
  const isEmpty = !linesOf(block).length;
  const text = `${label(mark)}${isEmpty ? ' empty' : ''}`;
  block.head = { kind: isEmpty ? 'control' : 'group', text, marks: [mark], element, inView };
}

/** A cell's lines for a row that fits in one line, where its place says which column it is in. */
export function linesInCell(item: Item): Line[] {
  const lines = linesOf(isBlock(item) && item.head?.marks[0]?.role === 'cell' ? { ...item, head: undefined } : item);
  const holdsCommands = () => lines.every(({ kind, marks }) => kind !== 'control' || marks[0]?.role === 'button');
  // The form or toolbar around a row's buttons says nothing that the row does not.
  const isWrapper = ({ kind, text, marks: [mark] }: Line) =>
    kind === 'group' &&
    mark &&
    WRAPPER_ROLES.test(mark.role) &&
    text === label(mark) &&
    (!mark.name || holdsCommands());
  return lines.filter((line) => !isWrapper(line));
}
