// Finds a row's cells by their column's number or heading.
import { normalizeText, queryAll } from '../dom';
import { cellsIn, isHeaderRow, slotsOf, tableOf, takesPlace, type Slots } from '../dom/tables';
import type { DocumentView } from './document-view';
import { Grid, rowIndexOf } from './grid';

type Cells = (Element | undefined)[];

const cellsOfSlots = (slots: Slots, isHeader: boolean): Cells =>
  Array.from(slots, (slot) => (slot?.isFromLeft && !isHeader ? undefined : slot?.cell));

export class Columns {
  private readonly cells = new Map<Element, Cells>();
  private readonly headings = new Map<Element, string[]>();
  private readonly ownHeadings = new Map<Element, string[]>();
  private readonly hiddenColumns = new Map<Element, number[]>();

  constructor(private readonly view: DocumentView) {}

  /**
   * The row's cells by column. A cell that spans rows appears in each of them. One that spans columns appears only in
   * the first, except in a header row, where it appears in all.
   */
  cellsOf(row: Element): Cells {
    let cells = this.cells.get(row);
    if (!cells) {
      const slots = Grid.ofRow(row, this.view)?.slotsAt(rowIndexOf(row));
      cells = cellsOfSlots(slots ?? slotsOf(row), isHeaderRow(row));
      if (!slots) this.addHiddenColumns(row, cells);
      this.cells.set(row, cells);
    }
    return cells;
  }

  /** A hidden column keeps its number, so that a spec still works when a narrow window hides a column. */
  private addHiddenColumns(row: Element, cells: Cells): void {
    const table = tableOf(row);
    if (!table) return;
    let columns = this.hiddenColumns.get(table);
    if (!columns) {
      const first = table.querySelector('tr, [role=row]') ?? row;
      columns = takesPlace(first) ? cellsIn(first).flatMap((cell, n) => (takesPlace(cell) ? [] : [n])) : [];
      this.hiddenColumns.set(table, columns);
    }
    const hidden = columns.length ? cellsIn(row).filter((cell) => !takesPlace(cell)) : [];
    for (const [n, column] of columns.entries()) cells.splice(column, 0, hidden[n]);
  }

  private headersOf(table: Element, row: Element): Cells[] {
    const grid = Grid.ofRow(row, this.view);
    if (grid?.headerIndexes.length) return grid.headerIndexes.map((index) => cellsOfSlots(grid.slotsAt(index), true));
    const rows = table instanceof HTMLTableElement ? [...table.rows] : queryAll('[role=row]', table);
    const firstOfData = rows.findIndex((row) => !isHeaderRow(row));
    const countIfEmpty = Math.max(1, rows.filter((row) => row.parentElement?.localName === 'thead').length);
    return rows.slice(0, firstOfData < 0 ? countIfEmpty : firstOfData).map((header) => this.cellsOf(header));
  }

  /** The heading of each column in the row's table. If there are several header rows, their texts are joined. */
  headingsFor(row: Element): string[] {
    const table = tableOf(row);
    if (!table) return [];
    let headings = this.headings.get(table);
    if (!headings) {
      // A header row whose single cell spans the table is a title, not a column heading.
      const headers = this.headersOf(table, row).filter((cells) => new Set(cells).size > 1 || cells.length === 1);
      const cellText = (cell: Element | undefined) => (cell ? this.view.textOf(cell) : '');
      headings = Array.from({ length: Math.max(0, ...headers.map((cells) => cells.length)) }, (_, column) =>
        normalizeText([...new Set(headers.map((cells) => cells[column]))].map(cellText).join(' ')),
      );
      this.headings.set(table, headings);
    }
    return headings;
  }

  /** A heading under a group's heading may be named by itself, if no other column has it. */
  private indexOf(heading: string, row: Element): number {
    const index = this.headingsFor(row).indexOf(heading);
    const table = tableOf(row);
    if (index >= 0 || !table) return index;
    let own = this.ownHeadings.get(table);
    if (!own) {
      own = Array.from(this.headersOf(table, row).at(-1) ?? [], (cell) => (cell ? this.view.textOf(cell) : ''));
      this.ownHeadings.set(table, own);
    }
    return own.indexOf(heading) === own.lastIndexOf(heading) ? own.indexOf(heading) : -1;
  }

  /** `column` is a heading, or a column number that starts at 1. */
  cellIn(row: Element, column: string): Element | undefined {
    const index = /^\d+$/.test(column) ? Number(column) - 1 : this.indexOf(column, row);
    return this.cellsOf(row)[index];
  }
}
