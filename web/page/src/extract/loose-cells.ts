// Some virtual grids have no row elements. They place each cell by its own `left` and `top`. The header is a
// table of its own, or more such cells. The first cell of each row then serves as the record, and the other cells are
// its siblings.
import { attribute, boxOf, elementAt, withSiblings } from '../dom';
import { cellsIn, ROWS, takesPlace } from '../dom/tables';
import type { DocumentView } from './document-view';
import { classesOf, selectorFor, selectorStep } from './groups';
import { innerScrollerOf, scrollerOf } from './scroll';
import type { ShortTable } from './short-tables';

const MAX_WRAPPERS = 5;
const MAX_OFFSET_PX = 3;
const MAX_GAP_PX = 200;
/** A taller box is a card, and so a record of its own. */
const MAX_CELL_HEIGHT_PX = 60;
const MIN_COLUMNS = 3;
const MIN_COLUMN_PX = 30;
/** The mark of a column's menu or sort order. */
const TRAILING_ICON = / [⋮▲▼▴▾↑↓]$/;
const PLACED = '[style*=absolute][style*="left:"][style*="top:"]';

interface LooseCells {
  record: string;
  /** For each heading, the selector of its cell. */
  cells: (string | null)[];
}

const rowOf = (cell: Element) =>
  withSiblings(cell).filter((it) => it.matches(PLACED) && boxOf(it).top === boxOf(cell).top);

const cellAt = (offset: number) => (offset < 0 ? ':not(*)' : '+ * '.repeat(offset).trim() || null);

/** Selects the cells in the column of `first`. */
function columnSelector(first: Element, body: Element, view: DocumentView): string {
  const pane = body.className ? body : (body.parentElement ?? body);
  const own = selectorFor({ step: selectorStep(pane, classesOf(pane)[0]), members: [pane] }, view);
  const left = /(?<!-)left: ?[-\w.]+/.exec(attribute(first, 'style') ?? '')?.[0];
  return `${own} ${pane === body ? '' : '> * '}> [style*="${left}"]`;
}

export function looseCellsUnder({ table, headings }: ShortTable, view: DocumentView): LooseCells | undefined {
  const header = table.querySelector(ROWS);
  const edges = (header ? cellsIn(header) : []).map((cell) => (takesPlace(cell) ? boxOf(cell).left : NaN));
  const columnOf = (cell: Element) => edges.findIndex((edge) => Math.abs(edge - boxOf(cell).left) <= MAX_OFFSET_PX);
  const startsRow = (cell: HTMLElement) => {
    const next = cell.nextElementSibling;
    return next?.matches(PLACED) && columnOf(cell) >= 0 && columnOf(next) === columnOf(cell) + 1;
  };
  let wrapper = table;
  for (let n = 0; n < MAX_WRAPPERS; n++) {
    wrapper = wrapper.parentElement ?? wrapper;
    const first = wrapper.querySelectorAll<HTMLElement>(`${PLACED}:first-child`).values().find(startsRow);
    const body = first?.parentElement;
    // A body that is scrolled down starts above its header.
    if (!body || !view.isShown(first) || boxOf(body).top > boxOf(table).bottom + MAX_GAP_PX) continue;
    const start = columnOf(first);
    return { record: columnSelector(first, body, view), cells: headings.map((_, column) => cellAt(column - start)) };
  }
  return undefined;
}

/** For a grid with no table at all. The headings are the texts right above its columns. */
export function looseCellsAmong(
  cells: Element[],
  view: DocumentView,
): (LooseCells & { headings: string[] }) | undefined {
  // The header and the pinned columns are smaller grids of their own.
  const [[cell] = []] = [...Map.groupBy(cells, (it) => it.parentElement).values()].sort((a, b) => b.length - a.length);
  const body = cell?.parentElement;
  const first = body?.firstElementChild;
  if (!cell || !body || !first || !cell.matches(PLACED) || boxOf(cell).height > MAX_CELL_HEIGHT_PX) return undefined;
  const row = rowOf(first);
  if (row.length < MIN_COLUMNS || row.some((it, n) => it !== body.children[n])) return undefined;
  const above = boxOf(scrollerOf(cell)).top - MAX_OFFSET_PX;
  const headingOf = (it: Element) => {
    const { left, width } = boxOf(it);
    const heading = elementAt(left + width / 2, above)?.closest(PLACED);
    return heading && Math.abs(boxOf(heading).left - left) <= MAX_OFFSET_PX
      ? view.textOf(heading).replace(TRAILING_ICON, '')
      : '';
  };
  return {
    record: columnSelector(first, body, view),
    cells: row.map((_, n) => cellAt(n)),
    headings: row.map(headingOf),
  };
}

/** Whether `cell` is in a grid of loose cells that is wider than the columns which it draws. */
export function lacksLooseColumns(cell: Element): boolean {
  const scroller = cell.matches(PLACED) && innerScrollerOf(cell, 'x');
  if (!scroller) return false;
  const row = rowOf(cell).map(boxOf);
  const width = Math.max(...row.map(({ right }) => right)) - Math.min(...row.map(({ left }) => left));
  return row.length >= MIN_COLUMNS && scroller.scrollWidth - width > MIN_COLUMN_PX;
}
