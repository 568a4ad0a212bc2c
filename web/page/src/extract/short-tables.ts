// Finds the tables that have a header and few rows or none. Too little repeats in them to be found as a group.
import { boxOf, queryAll, shorten } from '../dom';
import { cellsIn, isHeaderRow, ROWS, tableOf, TABLES, takesPlace } from '../dom/tables';
import { Columns } from './columns';
import type { DocumentView } from './document-view';
import { Grid } from './grid';
import { classesOf, selectorFor, selectorStep } from './groups';

const MAX_ROWS = 5;
const MAX_TABLES = 200;
const MAX_LISTED = 3;
const MAX_HEADINGS_CHARS = 60;
const MAX_OFFSET_PX = 3;
/** Outside its `thead`, an empty table has at most a header and a row that says "No results". */
const MAX_ROWS_OF_EMPTY_TABLE = 2;

export interface ShortTable {
  table: Element;
  headings: string[];
  /** The rows that hold data. */
  rows: Element[];
}

function shownRowsOf(table: Element, view: DocumentView): Element[] {
  const all = table instanceof HTMLTableElement ? table.rows : queryAll(ROWS, table);
  const isShown = (row: Element) => tableOf(row) === table && row.ariaHidden !== 'true' && view.isShown(row);
  return [
    ...Iterator.from<Element>(all)
      .filter(isShown)
      .take(MAX_ROWS * 4),
  ];
}

/** A row of one cell is a title or a message. */
const isDataRow = (row: Element) =>
  !isHeaderRow(row) && row.parentElement?.localName !== 'tfoot' && cellsIn(row).length > 1;

function isAlignedWith(header: Element, row: Element): boolean {
  const edges = cellsIn(header).map((cell) => boxOf(cell).left);
  const isUnderHeading = (cell: Element) => edges.some((edge) => Math.abs(edge - boxOf(cell).left) <= MAX_OFFSET_PX);
  return cellsIn(row).filter(takesPlace).every(isUnderHeading);
}

/** Every table that has a header. Of a long one, only the first rows are listed. */
function headedTablesIn(view: DocumentView): (ShortTable & { isShort: boolean })[] {
  const columns = new Columns(view);
  const isShown = (table: Element) => !table.closest('th') && view.isShown(table);
  const shown = queryAll(TABLES, document, view.scopes).filter(isShown).slice(0, MAX_TABLES);
  const tables = shown.map((table) => {
    const all = shownRowsOf(table, view);
    return { table, all, rows: all.filter(isDataRow) };
  });
  return tables.flatMap((own, index) => {
    const [header] = own.all;
    if (!header || !isHeaderRow(header)) return [];
    const headings = columns.headingsFor(header);
    if (new Set(headings.filter(Boolean)).size < 2) return [];
    // A header that stays in place is often a table of its own, next to the table that has the rows.
    const continues = (other: typeof own | undefined) => other?.rows.some((row) => isAlignedWith(header, row));
    const { table, all, rows } = own.rows.length
      ? own
      : ([tables[index + 1], tables[index - 1]].find(continues) ?? own);
    const others = all.filter((row) => !row.parentElement?.matches('thead, tfoot'));
    if (!rows.length && others.length > MAX_ROWS_OF_EMPTY_TABLE) return [];
    const distinct = Grid.of(rows, view)?.distinct(rows) ?? rows;
    return { table, headings, rows: distinct, isShort: distinct.length <= MAX_ROWS && all.length < MAX_ROWS * 4 };
  });
}

export const shortTablesIn = (view: DocumentView): ShortTable[] => headedTablesIn(view).filter((it) => it.isShort);

/** The tables that hold none of the `records` and are in none, each with its selector and headings. */
export function otherTables(records: Element[], grid: Element | undefined, view: DocumentView): string[] {
  const isRead = (table: Element) =>
    grid?.contains(table) || records.some((it) => table.contains(it) || it.contains(table));
  const others = headedTablesIn(view).filter(({ table, rows }) => rows.length && !isRead(table));
  const describe = (it: ShortTable) =>
    `${JSON.stringify({ record: rowSelectorFor(it, view) })} (${shorten(it.headings.filter(Boolean).join(', '), MAX_HEADINGS_CHARS)})`;
  const rest = others.length > MAX_LISTED ? [`${others.length - MAX_LISTED} more`] : [];
  return [...others.slice(0, MAX_LISTED).map(describe), ...rest];
}

/** A selector for the table's data rows, which also fits those that it has on another page. */
export function rowSelectorFor({ table }: ShortTable, view: DocumentView): string {
  const own = selectorFor({ step: selectorStep(table, classesOf(table)[0]), members: [table] }, view);
  const rows =
    table instanceof HTMLTableElement
      ? '> tbody > tr:has(> td):has(> * + *)'
      : '[role=row]:not(:has([role=columnheader])):has(* + *)';
  // Such a row only measures the columns.
  const isMeasured = table.querySelector(`:is(${ROWS})[aria-hidden=true]`);
  return `${own} ${rows}${isMeasured ? ':not([aria-hidden=true])' : ''}`;
}
