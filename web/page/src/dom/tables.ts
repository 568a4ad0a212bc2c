// Places a table's cells in their columns, for the outline, page text and extraction alike. A cell's position among its
// siblings is not its column wherever an earlier cell spans rows or columns.
import { cachedUntilMicrotask } from '../runtime/collections';
import { attribute, closest, withSiblings } from './tree';
import { isRendered } from './visibility';

export const ARIA_CELLS = '[role~=cell], [role~=gridcell], [role~=rowheader], [role~=columnheader]';
export const ROWS = 'tr, [role=row]';
export const MAX_COLUMNS = 500;
/** Layout tables use a huge `colspan` to mean "all columns", which as text would be a long run of empty cells. */
const MAX_EMPTY_COLUMNS_AT_END = 19;
export const TABLES = 'table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]';

/** One column of one row, and the cell that covers it. */
export interface Slot {
  cell: Element;
  /** The cell starts in an earlier row. */
  isFromAbove: boolean;
  /** The cell starts in an earlier column. */
  isFromLeft: boolean;
}

export type Slots = (Slot | undefined)[];

export const tableOf = (row: Element) => closest(row, (at) => at.matches(TABLES)) ?? row.closest('table') ?? undefined;

/** The value of an attribute such as `aria-rowindex`, or 0 if it is not a positive whole number. */
export function ariaNumber(element: Element, name: string): number {
  const value = Number(attribute(element, `aria-${name}`));
  return Number.isSafeInteger(value) && value > 0 ? value : 0;
}

export function spanOf(cell: Element): { rows: number; columns: number } {
  const native = cell instanceof HTMLTableCellElement ? cell : { rowSpan: 1, colSpan: 1 };
  return {
    rows: Math.max(native.rowSpan || Infinity, ariaNumber(cell, 'rowspan')),
    columns: Math.min(Math.max(native.colSpan, ariaNumber(cell, 'colspan')), MAX_COLUMNS),
  };
}

/** A row's cells, hidden ones included, but not those of a table inside it, nor content that repeats its cell's role. */
export function cellsIn(row: Element): Element[] {
  if (row instanceof HTMLTableRowElement) return [...row.cells];
  const isOwn = (cell: Element) => cell.parentElement?.closest(`${ROWS}, ${ARIA_CELLS}`) === row;
  const own = [...row.querySelectorAll(ARIA_CELLS)].filter(isOwn);
  return own.length ? own : [...(row.shadowRoot?.querySelectorAll(ARIA_CELLS) ?? [])];
}

/** A canvas's fallback content has no boxes, so only its style tells whether it is hidden. */
export function takesPlace(element: Element): boolean {
  return isRendered(element) || (element.closest('canvas') !== null && getComputedStyle(element).display !== 'none');
}

function layOut(rows: Element[], into: Map<Element, Slots>): void {
  const open: ({ slot: Slot; rowsLeft: number } | undefined)[] = [];
  for (const row of rows) {
    const slots: Slots = [];
    into.set(row, slots);
    if (!takesPlace(row)) continue;
    for (const [column, span] of open.entries())
      if (span && --span.rowsLeft > 0) slots[column] = { ...span.slot, isFromAbove: true };
    let column = 0;
    for (const cell of cellsIn(row).filter(takesPlace)) {
      while (slots[column]) column++;
      const span = spanOf(cell);
      for (let n = 0; n < span.columns && (n === 0 || column < MAX_COLUMNS); n++, column++) {
        const slot = (slots[column] = { cell, isFromAbove: false, isFromLeft: n > 0 });
        if (span.rows > 1) open[column] = { slot, rowsLeft: span.rows };
      }
    }
  }
}

const currentCache = cachedUntilMicrotask(() => ({
  slots: new Map<Element, Slots>(),
  row: new Map<Element, boolean>(),
  col: new Map<Element, boolean>(),
}));

/** Whether any cell in the row's group of rows may span rows, or columns. */
function hasSpans(row: Element, axis: 'row' | 'col'): boolean {
  const [known, group] = [currentCache()[axis], row.parentElement ?? row];
  if (!known.has(group)) {
    const spans = [`${axis}span`, `aria-${axis}span`].map((name) => `[${name}]:not([${name}="1"])`);
    known.set(group, group.querySelector(spans.join()) !== null);
  }
  return known.get(group) === true;
}

export function isHeaderRow(row: Element): boolean {
  if (!(row instanceof HTMLTableRowElement)) return row.querySelector('[role=columnheader]') !== null;
  return row.parentElement?.localName === 'thead' || [...row.cells].every((cell) => cell.localName === 'th');
}

export function slotsOf(row: Element): Slots {
  const { slots } = currentCache();
  if (!slots.has(row)) layOut(hasSpans(row, 'row') ? withSiblings(row).filter((it) => it.matches(ROWS)) : [row], slots);
  return slots.get(row) ?? [];
}

/**
 * Puts what was read from a row's cells into columns. `fill` gives the entry for a column that has no cell of its own,
 * and is passed the cell that reaches down into it, if there is one.
 */
export function inColumns<T extends { element: Element }, U>(
  row: Element,
  cells: T[],
  fill: (above?: Element) => U,
): (T | U)[] {
  if (!hasSpans(row, 'row') && !hasSpans(row, 'col')) return cells;
  const byElement = new Map(cells.map((cell) => [cell.element, cell]));
  const slots = slotsOf(row);
  const placed = new Set(slots.map((slot) => slot?.cell));
  // The row has content that is not in a cell, so its columns cannot be known.
  if (byElement.size < cells.length || cells.some(({ element }) => !placed.has(element))) return cells;
  const end = slots.findLastIndex((slot) => slot && !slot.isFromLeft) + 1 + MAX_EMPTY_COLUMNS_AT_END;
  return Array.from(slots.slice(0, end), (slot) => {
    if (!slot || slot.isFromLeft) return fill();
    return slot.isFromAbove ? fill(slot.cell) : (byElement.get(slot.cell) ?? fill());
  });
}
