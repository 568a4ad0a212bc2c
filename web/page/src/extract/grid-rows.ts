// Reads the rows of a numbered grid. Its row numbers tell rows apart, even equal ones, however it recycles elements.
import type { GridExtent, ReadRecords } from '../../../protocol';
import { ariaNumber } from '../dom/tables';
import { FieldReader, type Cell } from './fields';
import { rowIndexOf, type Grid } from './grid';
import { sideScrollerOf, sweep, viewGrid } from './sweep';

export interface SweptRows {
  /** The rows that were drawn at every position, by number. The others are read after the next scroll. */
  rows: Map<number, Cell[]>;
  columns: number;
  cut: number;
}

/** Takes each field from whichever reading has more of it. */
const merged = (before: Cell[], after: Cell[]) =>
  after.map((cell, n) => ((cell?.length ?? 0) >= (before[n]?.length ?? 0) ? cell : (before[n] ?? null)));

/** Reads the drawn rows across all columns. Returns undefined if that needs no scrolling. */
export async function sweepRows(
  { spec, reveal }: ReadRecords,
  isRead: (index: number) => boolean,
): Promise<SweptRows | undefined> {
  const look = () => viewGrid(spec.record, reveal);
  const first = look();
  const scroller = first && sideScrollerOf(first.grid);
  if (!scroller) return undefined;
  const swept: SweptRows = { rows: new Map(), columns: 0, cut: 0 };
  if (first.rows.map(rowIndexOf).every(isRead)) return swept;

  const columns = new Set<number>();
  let isFirst = true;
  await sweep(scroller, look, ({ grid, records, rows }) => {
    const fields = new FieldReader(records);
    const readers = spec.fields.map(([, field]) => fields.reader(field));
    const wanted = rows.filter((row) => (isFirst ? !isRead(rowIndexOf(row)) : swept.rows.has(rowIndexOf(row))));
    const entries = wanted.map((row): [number, Cell[]] => {
      const values = readers.map((read) => read(row));
      return [rowIndexOf(row), merged(swept.rows.get(rowIndexOf(row)) ?? [], values)];
    });
    for (const column of grid.drawnColumns) columns.add(column);
    [swept.rows, swept.cut, isFirst] = [new Map(entries), Math.max(swept.cut, fields.cut), false];
  });
  return { ...swept, columns: columns.size };
}

export function extentOf(grid: Grid, swept: SweptRows | undefined): GridExtent {
  return {
    statedRows: grid.statedRows,
    statedColumns: ariaNumber(grid.table, 'colcount'),
    columnsRead: swept ? swept.columns || null : grid.drawnColumns.length,
  };
}
