// Explains why a field came back empty, by retrying its selector in wider scopes. Otherwise an agent would conclude
// that the records have no such value.
import type { FieldFinding, FieldSpec, ProbeRecords, RecordProbe } from '../../../protocol';
import { isValidCss } from '../dom';
import { ariaNumber, isHeaderRow, ROWS, tableOf } from '../dom/tables';
import { blankAround, isVirtualPane } from '../dom/virtual-lists';
import { canvasAround, DocumentView } from './document-view';
import { FieldReader } from './fields';
import { Grid } from './grid';
import { lacksLooseColumns } from './loose-cells';
import { hasPager } from './pager';
import { matchesOf, Records } from './records';
import { scrollerOf } from './scroll';
import { otherTables } from './short-tables';
import { statedCount } from './stated-count';

const SAMPLE_SIZE = 500;

function diagnose(field: FieldSpec, records: Records, sample: Element[]): FieldFinding | undefined {
  const fields = new FieldReader(records);
  const hasValues = (changed: Partial<FieldSpec>) => {
    const read = fields.reader({ ...field, ...changed });
    return sample.some((record) => read(record)?.length);
  };
  if (hasValues({})) return undefined;
  const find = fields.finder(field.sel);
  if (sample.some((record) => find(record).length)) {
    return (field.get ?? 'text') === 'text' && hasValues({ get: 'textContent' }) ? 'hidden' : 'noValue';
  }
  const sel = field.sel?.replace(/^\s*[+~>]/, '') ?? '';
  if (sel.startsWith('column=')) return 'nowhere';
  if (isValidCss(sel)) {
    if (sample.some((record) => record.matches(sel))) return 'recordItself';
    if (hasValues({ sel: `~ :is(${sel}), ~ * :is(${sel})` })) return 'afterRecord';
  }
  const { length } = matchesOf(sel, records.view);
  return length ? { pageWide: length } : 'nowhere';
}

/** Guesses whether the list is virtualised: its rows fill little of a much taller scroller that holds nothing else. */
function seemsVirtual(visible: Element[], view: DocumentView): boolean {
  const [first] = visible;
  if (!first || visible.length > SAMPLE_SIZE) return false;
  const scroller = scrollerOf(first);
  const boxes = visible.map((record) => view.visibilityOf(record).box);
  const rowText = visible.reduce((length, record) => length + record.textContent.length, 0);
  const isInner = scroller !== document.scrollingElement;
  const isAlone = isInner ? scroller.textContent.length < rowText * 2 : getComputedStyle(first).position === 'absolute';
  const isMostlyBlank =
    scroller.scrollHeight > 2 * scroller.clientHeight && blankAround(boxes, scroller) > scroller.scrollHeight / 2;
  return (isAlone && isMostlyBlank) || (isInner && isVirtualPane(scroller));
}

/** Whether the grid's own scroller has room for more rows than it draws. */
function hasUndrawnRows(grid: Grid, rows: Element[], view: DocumentView): boolean {
  // The first and last rows may be pinned outside the scroller.
  const middle = rows[Math.floor(rows.length / 2)];
  if (!middle) return false;
  const scroller = scrollerOf(middle);
  if (canvasAround(middle)) return scroller !== document.scrollingElement;
  const heights = [...grid.parts.values()].map(([part = middle]) => view.visibilityOf(part).box.height);
  const drawn = heights.reduce((sum, height) => sum + height, 0);
  const box = grid.table.contains(scroller) ? scroller : grid.table;
  return box.scrollHeight > Math.max(box === scroller ? box.clientHeight : 0, drawn + drawn / heights.length);
}

export function probeRecords({ spec, empty, listsTables }: ProbeRecords): RecordProbe {
  const view = new DocumentView();
  const records = new Records(matchesOf(spec.record, view), view);
  const shown = records.all.values().filter((record) => view.isShown(record));
  const sample = [...shown.take(SAMPLE_SIZE + 1)];
  const grid = Grid.of(sample, view);
  const rows = grid?.distinct(sample) ?? (sample.length > SAMPLE_SIZE ? records.all : sample);
  const findings = spec.fields.flatMap<[string, FieldFinding]>(([name, field]) => {
    const finding = empty.includes(name) && diagnose(field, records, sample);
    return finding ? [[name, finding]] : [];
  });
  const isVirtual = grid ? hasUndrawnRows(grid, rows, view) : seemsVirtual(sample, view);
  const fits = (pageSize: number) => (isVirtual ? pageSize >= rows.length : pageSize === rows.length);
  const table = sample[0]?.matches(ROWS) && !grid ? tableOf(sample[0]) : undefined;
  const headers = table ? [...table.querySelectorAll(ROWS)].filter(isHeaderRow).length : 0;
  const rowCount = table ? ariaNumber(table, 'rowcount') : 0;
  return {
    findings,
    seemsVirtual: isVirtual,
    lacksColumns: sample.slice(0, 1).some(lacksLooseColumns),
    statedRows: statedCount(rows, fits) ?? (rowCount > headers ? rowCount - headers : null),
    hasPager: records.all.slice(-1).some(hasPager),
    isOnCanvas: sample.slice(0, 1).some(canvasAround),
    otherTables: listsTables ? otherTables(records.all, grid?.table, view) : [],
  };
}
