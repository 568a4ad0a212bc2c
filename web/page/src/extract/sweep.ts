// Scrolls sideways through a grid that draws only the columns in view.
import { pageScroller } from '../dom';
import { ariaNumber } from '../dom/tables';
import { drainTasks, frames, nextFrame } from '../runtime/waits';
import { DocumentView } from './document-view';
import { Grid } from './grid';
import { matchesOf, Records } from './records';
import { innerScrollerOf, scrollbarOf } from './scroll';

/** A step as a share of the grid's width. The short one is for grids whose pinned columns leave little room. */
const STEPS = [0.7, 0.2];
/** A short step may bring no new column, so the wait for one has to end. */
const REDRAW_TIMEOUT_MS = 400;
const SWEEP_TIMEOUT_MS = 10_000;

/** The grid as it is drawn at one moment. */
export interface GridView {
  grid: Grid;
  records: Records;
  rows: Element[];
}

export function viewGrid(record: string, reveal: boolean): GridView | undefined {
  const view = new DocumentView(reveal);
  const records = new Records(matchesOf(record, view), view);
  const shown = records.all.filter((row) => view.isShown(row));
  const grid = Grid.of(shown, view);
  return grid && { grid, records, rows: grid.distinct(shown) };
}

/** The box to scroll sideways, if the grid may have columns that it does not draw. */
export function sideScrollerOf(grid: Grid): Element | undefined {
  if (grid.drawnColumns.length === ariaNumber(grid.table, 'colcount')) return undefined;
  const parts = grid.bodyParts.values().filter((_, n) => n < 20);
  const page = pageScroller();
  const inner = parts.map((part) => innerScrollerOf(part, 'x')).find(Boolean) ?? scrollbarOf(grid.table);
  return inner ?? (page.scrollWidth > page.clientWidth + 1 ? page : undefined);
}

/** Calls `visit` at each position from one side to the other, and then scrolls back. */
export async function sweep(
  scroller: Element,
  look: () => GridView | undefined,
  visit: (view: GridView) => void,
): Promise<void> {
  const [home, deadline] = [scroller.scrollLeft, performance.now() + SWEEP_TIMEOUT_MS];
  const sign = getComputedStyle(scroller).direction === 'rtl' ? -1 : 1;
  const width = scroller.scrollWidth - scroller.clientWidth;
  const columns = new Set<number>();
  let view = look();

  async function moveTo(left: number): Promise<void> {
    const [from, drawn] = [scroller.scrollLeft, String(view?.grid.drawnColumns)];
    scroller.scrollTo({ left, behavior: 'instant' });
    if (Math.abs(scroller.scrollLeft - from) < 1) return;
    const timeout = performance.now() + REDRAW_TIMEOUT_MS;
    await frames(2);
    await drainTasks();
    while (String((view = look())?.grid.drawnColumns) === drawn && performance.now() < timeout) await nextFrame();
  }

  for (const share of STEPS) {
    const steps = Math.ceil(width / Math.max(scroller.clientWidth * share, 1)) || 1;
    for (let n = 0; n <= steps && performance.now() < deadline; n++) {
      await moveTo((sign * width * n) / steps);
      if (!view) continue;
      visit(view);
      for (const column of view.grid.drawnColumns) columns.add(column);
      if (columns.size === ariaNumber(view.grid.table, 'colcount')) break;
    }
    if (columns.size > Math.max(...columns)) break;
  }
  await moveTo(home);
}
