// Some virtual grids have no row elements. They place each cell by its own `left` and `top`, under a table that holds
// only the header. The first cell of each row then serves as the record, and the other cells are its siblings.
import { boxOf } from '../dom';
import { cellsIn, ROWS, takesPlace } from '../dom/tables';
import type { DocumentView } from './document-view';
import { classesOf, selectorFor, selectorStep } from './groups';
import type { ShortTable } from './short-tables';

const MAX_WRAPPERS = 5;
const MAX_OFFSET_PX = 3;
const MAX_GAP_PX = 200;
const PLACED = '[style*="position: absolute"][style*="left:"][style*="top:"]';

interface LooseCells {
  record: string;
  /** For each heading, the selector of its cell. */
  cells: (string | null)[];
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
    const pane = body.className ? body : (body.parentElement ?? body);
    const own = selectorFor({ step: selectorStep(pane, classesOf(pane)[0]), members: [pane] }, view);
    const start = columnOf(first);
    const cellAt = (offset: number) => (offset < 0 ? ':not(*)' : '+ * '.repeat(offset).trim() || null);
    return {
      record: `${own} ${pane === body ? '' : '> * '}> [style*="left: ${first.style.left}"]`,
      cells: headings.map((_, column) => cellAt(column - start)),
    };
  }
  return undefined;
}
