// A table that numbers its rows with `aria-rowindex`. It may draw only some of its rows and columns, and may draw one
// row in several parts, such as one for its pinned columns and one for the rest.
import { boxOf, queryAll, scopesIn } from '../dom';
import {
  ariaNumber,
  cellsIn,
  isHeaderRow,
  MAX_COLUMNS,
  ROWS,
  slotsOf,
  spanOf,
  tableOf,
  takesPlace,
  type Slots,
} from '../dom/tables';
import type { DocumentView } from './document-view';

/** Tables that number their data rows from 1 although their header has that number too. */
const restartsNumbering = new WeakSet<Element>();

/** The header of such a table gets a fraction, which keeps it apart from the first data row and ahead of it. */
export function rowIndexOf(row: Element): number {
  const [index, head] = [ariaNumber(row, 'rowindex'), row.parentElement];
  const table = head?.localName === 'thead' ? head.parentElement : null;
  if (!index || !table) return index;
  if (table.querySelector(':scope > tbody > tr[aria-rowindex="1"]')) restartsNumbering.add(table);
  return restartsNumbering.has(table) ? index / (index + 1) : index;
}

const columnIndexOf = (cell: Element) => ariaNumber(cell, 'colindex');

/** Pinned and focused rows stay drawn wherever the grid is scrolled to. There are only a few of them. */
const MAX_STRAY_ROWS = 5;

export class Grid {
  /** The elements of each row, by its number. */
  readonly parts: Map<number, Element[]>;
  readonly headerIndexes: number[];
  private readonly slots = new Map<number, Slots>();

  private constructor(
    readonly table: Element,
    private readonly view: DocumentView,
  ) {
    const rows = queryAll(ROWS, table, view.hasShadows ? scopesIn(table) : [table]);
    const own = rows.filter((row) => rowIndexOf(row) && takesPlace(row) && tableOf(row) === table);
    this.parts = Map.groupBy(
      own.sort((a, b) => rowIndexOf(a) - rowIndexOf(b)),
      rowIndexOf,
    );
    this.headerIndexes = [...this.parts].filter(([, parts]) => parts.some(isHeaderRow)).map(([index]) => index);
  }

  private static readonly known = new WeakMap<DocumentView, Map<Element, Grid>>();

  static ofRow(row: Element, view: DocumentView): Grid | undefined {
    const table = rowIndexOf(row) && row.matches(ROWS) ? tableOf(row) : undefined;
    if (!table) return undefined;
    const grids = Grid.known.get(view) ?? new Map<Element, Grid>();
    Grid.known.set(view, grids);
    if (!grids.has(table)) grids.set(table, new Grid(table, view));
    return grids.get(table);
  }

  /** The grid that all these records are rows of. */
  static of(records: Element[], view: DocumentView): Grid | undefined {
    const grid = records[0] && Grid.ofRow(records[0], view);
    return grid && records.every((record) => Grid.ofRow(record, view) === grid) ? grid : undefined;
  }

  /** One element for each of these rows, in order, without the header. */
  distinct(records: Element[]): Element[] {
    const rows = [...Map.groupBy(records, rowIndexOf)].filter(([index]) => !this.headerIndexes.includes(index));
    return rows.sort(([a], [b]) => a - b).flatMap(([, parts]) => parts.slice(0, 1));
  }

  /** Leaves out the few rows that are drawn far ahead of the others, so that they are read when their turn comes. */
  withoutStrays(rows: Element[]): Element[] {
    const isAfterGap = (row: Element, n: number) =>
      n > MAX_STRAY_ROWS && n >= rows.length - MAX_STRAY_ROWS && !this.parts.has(rowIndexOf(row) - 1);
    const end = rows.findIndex(isAfterGap);
    return end < 0 ? rows : rows.slice(0, end);
  }

  get bodyParts(): Element[] {
    return [...this.parts].flatMap(([index, parts]) => (this.headerIndexes.includes(index) ? [] : parts));
  }

  /** The number of data rows that the grid says it has. A row's own number shows that there are at least that many. */
  get statedRows(): number {
    const isFooter = (parts: Element[]) => parts.some((part) => part.parentElement?.localName === 'tfoot');
    const last = [...this.parts.keys()].at(-1) ?? 0;
    const others =
      this.headerIndexes.filter(Number.isInteger).length + [...this.parts.values()].filter(isFooter).length;
    return Math.max(ariaNumber(this.table, 'rowcount'), last) - others;
  }

  slotsAt(index: number): Slots {
    if (!this.slots.size) for (const [at, parts] of this.parts) for (const part of parts) this.place(at, part);
    return this.slots.get(index) ?? [];
  }

  private place(index: number, part: Element): void {
    const cells = cellsIn(part).filter(takesPlace);
    if (!cells.every(columnIndexOf)) {
      // Unnumbered cells of a later part continue the row.
      this.slots.set(index, [...(this.slots.get(index) ?? []), ...slotsOf(part)]);
      return;
    }
    const columns = this.headerIndexes.includes(index) ? this.columnsUnder(cells) : cells.map(columnIndexOf);
    for (const [n, cell] of cells.entries()) {
      this.view.noteGridCell(cell);
      const [first, span] = [(columns[n] ?? 1) - 1, spanOf(cell)];
      for (let at = index; at < index + span.rows && this.parts.has(at); at++) {
        const slots = this.slots.get(at) ?? [];
        this.slots.set(at, slots);
        for (let column = first; column < Math.min(first + span.columns, MAX_COLUMNS); column++) {
          // Of two copies of a cell, the later one is drawn over the other, unless it is hidden.
          if (!slots[column] || getComputedStyle(cell).visibility === 'visible')
            slots[column] = { cell, isFromAbove: at > index, isFromLeft: column > first };
        }
      }
    }
  }

  /**
   * The column numbers of a header's cells. Some grids number them from the first one that is drawn, so the numbers of
   * the data cells right under them are trusted more.
   */
  private columnsUnder(headers: Element[]): number[] {
    const isUnder = (header: Element, cell: Element) =>
      boxOf(cell).width > 0 && Math.abs(boxOf(cell).left - boxOf(header).left) < 1;
    const indexes = this.parts.keys().filter((index) => !this.headerIndexes.includes(index));
    const rows = [...indexes.take(MAX_STRAY_ROWS).flatMap((index) => this.parts.get(index) ?? [])].map(cellsIn);
    const fitting = rows.filter((cells) => headers.every((header) => cells.some((cell) => isUnder(header, cell))));
    const [cells = []] = fitting.sort((a, b) => a.length - b.length);
    return headers.map((header) => {
      const under = cells.filter((cell) => isUnder(header, cell)).map(columnIndexOf);
      return under.includes(columnIndexOf(header)) ? columnIndexOf(header) : under[0] || columnIndexOf(header);
    });
  }

  /** The columns, counted from 0, in which this row has a cell. */
  columnsAt(index: number): number[] {
    return this.slotsAt(index).flatMap((slot, column) => (slot ? [column] : []));
  }

  /** The columns in which some data row has a cell. */
  get drawnColumns(): number[] {
    const columns = new Set(this.bodyParts.flatMap((part) => this.columnsAt(rowIndexOf(part))));
    return [...columns].sort((a, b) => a - b);
  }
}
