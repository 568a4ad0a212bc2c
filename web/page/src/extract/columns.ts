// Finds a table's columns as they are displayed. `:nth-child` gets them wrong wherever a cell spans rows or columns.
import { closest, isRendered, normalizeText, queryAll } from '../dom';
import type { DocumentView } from './document-view';

export const ARIA_CELLS = '[role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';
const MAX_COLUMNS = 500;

type Cells = (Element | undefined)[];

export function isHeaderRow(row: Element): boolean {
  if (!(row instanceof HTMLTableRowElement)) return row.querySelector('[role=columnheader]') !== null;
  return row.parentElement?.localName === 'thead' || [...row.cells].every((cell) => cell.localName === 'th');
}

export class Columns {
  private readonly cells = new Map<Element, Cells>();
  private readonly headings = new Map<Element, string[]>();

  constructor(private readonly view: DocumentView) {}

  /**
   * The row's cells by column. A cell that spans rows appears in each of them. One that spans columns appears only in
   * the first, except in a header row, where it appears in all.
   */
  cellsOf(row: Element): Cells {
    if (!(row instanceof HTMLTableRowElement)) return queryAll(ARIA_CELLS, row);
    if (!this.cells.has(row)) this.layOut(row.parentElement?.children ?? [row]);
    return this.cells.get(row) ?? [];
  }

  private layOut(rows: Iterable<Element>): void {
    const above: { cell: Element | undefined; rowsLeft: number }[] = [];
    for (const row of rows) {
      if (!(row instanceof HTMLTableRowElement) || !isRendered(row)) continue;
      const cells: Cells = above.map(({ cell, rowsLeft }) => (rowsLeft > 0 ? cell : undefined));
      const isHeader = isHeaderRow(row);
      let column = 0;
      for (const cell of row.cells) {
        while ((above[column]?.rowsLeft ?? 0) > 0) column++;
        for (let n = 0; n < cell.colSpan && column < MAX_COLUMNS; n++, column++) {
          cells[column] = n === 0 || isHeader ? cell : undefined;
          above[column] = { cell: cells[column], rowsLeft: cell.rowSpan || Infinity };
        }
      }
      for (const span of above) span.rowsLeft--;
      this.cells.set(row, cells);
    }
  }

  /** The heading of each column in the row's table. If there are several header rows, their texts are joined. */
  headingsFor(row: Element): string[] {
    const table = closest(row, (ancestor) => ancestor.matches(TABLES));
    if (!table) return [];
    let headings = this.headings.get(table);
    if (!headings) {
      const rows = table instanceof HTMLTableElement ? [...table.rows] : queryAll('[role=row]', table);
      const firstOfData = rows.findIndex((row) => !isHeaderRow(row));
      const headers = rows.slice(0, Math.max(firstOfData, 0)).map((header) => this.cellsOf(header));
      // A header row whose single cell spans the table is a title, not a column heading.
      const columnHeaders = headers.filter((cells) => new Set(cells).size > 1 || cells.length === 1);
      const cellText = (cell: Element | undefined) => (cell ? this.view.textOf(cell) : '');
      headings = Array.from({ length: Math.max(0, ...columnHeaders.map((cells) => cells.length)) }, (_, column) =>
        normalizeText([...new Set(columnHeaders.map((cells) => cells[column]))].map(cellText).join(' ')),
      );
      this.headings.set(table, headings);
    }
    return headings;
  }

  /** `column` is a heading, or a column number that starts at 1. */
  cellIn(row: Element, column: string): Element | undefined {
    const index = /^\d+$/.test(column) ? Number(column) - 1 : this.headingsFor(row).indexOf(column);
    return this.cellsOf(row)[index];
  }
}
