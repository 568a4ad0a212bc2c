// A grid that numbers its rows and cells often places them by CSS. Their order in the DOM then means nothing, and one
// row may be drawn in several parts, such as one for its pinned columns and one for the rest.
import { cachedUntilMicrotask } from '../runtime/collections';
import { ariaNumber, cellsIn, ROWS, tableOf } from './tables';
import { isRendered } from './visibility';

const NUMBERED_ROWS = '[role=row][aria-rowindex]';

export const rowNumberOf = (row: Element) => ariaNumber(row, 'rowindex');
export const columnNumberOf = (cell: Element) => ariaNumber(cell, 'colindex');

/** Sorts the nodes that have a number among themselves, and leaves the others where they are. */
export function inNumberedOrder<T extends Node>(nodes: T[], numberOf: (element: Element) => number): T[] {
  const numbers = nodes.map((node) => (node instanceof Element ? numberOf(node) : 0));
  const places = numbers.flatMap((number, n) => (number ? [n] : []));
  const sorted = places.toSorted((a, b) => (numbers[a] ?? 0) - (numbers[b] ?? 0)).values();
  return nodes.map((node, n) => (numbers[n] ? (nodes[sorted.next().value ?? n] ?? node) : node));
}

/** Whether the element's children are numbered rows. There may be a spacer before them. */
export function holdsNumberedRows(element: Element): boolean {
  const first = element.firstElementChild;
  const isRow = (child?: Element | null) => child?.hasAttribute('aria-rowindex') === true;
  return isRow(first) || isRow(first?.nextElementSibling);
}

/** Whether a table says that it has more rows than it holds, as a virtual or paged one does. */
export function lacksRows(table: Element): boolean {
  const stated = ariaNumber(table, 'rowcount');
  const rows = stated ? [...table.querySelectorAll(ROWS)] : [];
  return rows.length > 0 && new Set(rows.map((row) => rowNumberOf(row) || row)).size < stated;
}

export function lacksColumns(table: Element): boolean {
  const stated = ariaNumber(table, 'colcount');
  const cells = stated ? [...table.querySelectorAll('[aria-colindex]')] : [];
  return cells.length > 0 && new Set(cells.map(columnNumberOf)).size < stated;
}

const currentCache = cachedUntilMicrotask(() => new Map<Element, Map<Element, Element[]>>());

/** Rows with one number are parts of one row only if no column is in two of them. Otherwise one is a copy. */
function asParts(rows: Element[]): Element[] {
  const columnsOf = (row: Element) => cellsIn(row).map(columnNumberOf);
  const parts = rows.filter((row) => isRendered(row) && columnsOf(row).length);
  const columns = parts.flatMap(columnsOf);
  if (parts.length < 2 || columns.includes(0) || new Set(columns).size < columns.length) return [];
  return parts.sort((a, b) => Math.min(...columnsOf(a)) - Math.min(...columnsOf(b)));
}

/** All the parts of a row from its first column to its last, or undefined if it is drawn in one piece. */
export function partsOf(row: Element): Element[] | undefined {
  const table = row.matches(NUMBERED_ROWS) ? tableOf(row) : undefined;
  if (!table) return undefined;
  let known = currentCache().get(table);
  if (!known) {
    const groups = [...Map.groupBy(table.querySelectorAll(NUMBERED_ROWS), rowNumberOf).values()];
    const split = groups.filter(({ length }) => length > 1).map((rows) => rows.filter((it) => tableOf(it) === table));
    known = new Map(split.map(asParts).flatMap((parts) => parts.map((part) => [part, parts])));
    currentCache().set(table, known);
  }
  return known.get(row);
}

/** What else reads differently when `element` changes, because a row's parts are read as one. */
export function sharingRowsWith(element: Element): Element[] {
  const row = element.closest(NUMBERED_ROWS);
  if (row) return partsOf(row) ?? [];
  const table = holdsNumberedRows(element) && [...element.children].some(partsOf) && tableOf(element);
  return table ? [table] : [];
}
