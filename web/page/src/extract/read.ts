// Reads rows in batches that are small enough to send and quick enough not to freeze the page.
import type { ReadRecords, RecordBatch, RecordsRead } from '../../../protocol';
import { InvalidSelectorError, rememberRoots } from '../dom';
import { cellsIn, ROWS, spanOf } from '../dom/tables';
import { textWithout } from '../outline/text-renderer';
import { nextMutation } from '../runtime/waits';
import { watchSignal } from '../runtime/watching';
import { DocumentView } from './document-view';
import { FieldReader, type Cell } from './fields';
import { Grid, rowIndexOf } from './grid';
import { extentOf, sweepRows, type SweptRows } from './grid-rows';
import { matchesOf, Records } from './records';
import { contentTopOf, isAtEnd, lastRowRead, scrollerOf } from './scroll';
import { hasUnreadText } from './unread-text';

const BUTTONS = 'button, [role=button], input[type=submit], input[type=button]';
const MAX_BATCH_CHARS = 300_000;
const BATCH_TIMEOUT_MS = 1500;

/**
 * The rows already read from a list that grows or recycles its elements. A row is identified by its position and
 * values.
 */
class SeenRows {
  constructor(readonly spec = '') {}

  readonly rows = new Set<string>();
  /** Each element's position and HTML, so that one which has neither moved nor changed is not read again. */
  readonly markup = new WeakMap<Element, string>();
  readonly latest = new WeakMap<Element, { row: Cell[]; top: number; left: number }>();
  /** A grid's rows by their numbers. */
  readonly numbered = new Map<number, Cell[]>();
  /** The numbers of a grid's rows that have been blank so far, as a row is while it loads. */
  readonly blank = new Set<number>();
}

/** Two rows are the same record if at least half of the earlier values are unchanged. */
function isSameRecord(before: Cell[], after: Cell[]): boolean {
  const kept = before.flatMap((cell, n) => (cell?.length ? String(cell) === String(after[n]) : []));
  return kept.length > 0 && kept.filter(Boolean).length * 2 >= kept.length;
}

const hasOnlyButtons = (row: Element) =>
  row.querySelector(BUTTONS) !== null && !textWithout(row, ({ element }) => element.matches(BUTTONS));

class RecordReader {
  private readonly fields: FieldReader;
  private readonly readers: ((record: Element) => Cell)[];
  readonly records: Records;
  private readonly queue: Element[];
  private readonly grid: Grid | undefined;
  private readonly hidden: number;
  private readonly hasSpanningRows: boolean;
  private readonly top: number;
  /** An element that has moved further than this has been recycled. */
  private readonly maxShift: number;
  private readonly revised: [Cell[], Cell[]][] = [];
  private next = 0;

  constructor(
    private readonly request: ReadRecords,
    private readonly seen: SeenRows | undefined,
    private readonly swept: SweptRows | undefined,
  ) {
    const view = new DocumentView(request.reveal);
    this.records = new Records(matchesOf(request.spec.record, view), view);
    this.fields = new FieldReader(this.records);
    this.readers = request.spec.fields.map(([, field]) => this.fields.reader(field));
    this.queue = this.records.all.filter((record) => view.isShown(record));
    this.hidden = this.records.all.length - this.queue.length;
    this.grid = Grid.of(this.queue, view);
    const spanning = this.grid ? new Set<Element>() : this.spanningRows();
    this.hasSpanningRows = spanning.values().some((row) => /\S/.test(row.textContent));
    this.queue = this.queue.filter((record) => !spanning.has(record));
    const [first] = this.queue;
    const scroller = first && scrollerOf(first);
    this.top = scroller ? contentTopOf(scroller) : 0;
    this.maxShift = Math.min(scroller?.clientHeight ?? 0, innerHeight) / 2;
    if (this.grid) {
      const rows = this.grid.distinct(this.queue);
      const indexes = new Set(rows.map(rowIndexOf));
      const others = this.grid.distinct(this.records.all).filter((row) => !indexes.has(rowIndexOf(row)));
      this.hidden = request.mayScroll ? 0 : others.length;
      this.queue = request.mayScroll && scroller && !isAtEnd(scroller) ? this.grid.withoutStrays(rows) : rows;
    } else if (first && getComputedStyle(first).position === 'absolute') {
      // A virtualised list positions its rows with CSS, so their DOM order means nothing.
      this.queue.sort((a, b) => view.visibilityOf(a).box.top - view.visibilityOf(b).box.top);
    }
  }

  /** The table rows that span columns and hold no record, such as a group's heading, a row's details or a pager. */
  private spanningRows(): Set<Element> {
    const spans = (row: Element) => row.matches(ROWS) && cellsIn(row).some((cell) => spanOf(cell).columns > 1);
    const rows = this.queue.filter(
      (row) => spans(row) && (hasOnlyButtons(row) || !this.readers.some((read) => read(row)?.length)),
    );
    // If that is every row, it is the fields that are wrong.
    return new Set(rows.length < this.queue.length ? rows : []);
  }

  batch(max: number): RecordBatch {
    const { queue, records, request } = this;
    rememberRoots(records.view.scopes);
    const anchor = request.spec.fields.findIndex(([name]) => name === request.spec.anchor);
    const deadline = performance.now() + BATCH_TIMEOUT_MS;
    const rows: Cell[][] = [];
    const isFirst = this.next === 0;
    let [characters, dropped, partial] = [0, 0, 0];
    this.fields.cut = isFirst ? (this.swept?.cut ?? 0) : 0;
    for (let record; (record = queue[this.next]); this.next++) {
      const isLate = this.next % 64 === 63 && rows.length > 0 && performance.now() > deadline;
      if (rows.length >= max || characters > MAX_BATCH_CHARS || isLate) break;
      const row = this.unseenRow(record);
      if (!row) continue;
      if (anchor >= 0 && !row[anchor]?.length) dropped++;
      else rows.push(row);
      if (request.checksFields && hasUnreadText(record, row, records.view)) partial++;
      for (const cell of row) characters += String(cell).length + 3;
    }
    const [visible, remaining] = [queue.length, queue.length - this.next];
    const frames = isFirst ? records.view.frames() : [];
    const { hidden, grid, seen } = this;
    return {
      ...{ rows, revised: this.revised.splice(0), visible, hidden, dropped, cut: this.fields.cut, remaining, frames },
      partial,
      hasSpanningRows: this.hasSpanningRows,
      remembered: seen?.rows.size ?? 0,
      blank: seen?.blank.size ?? 0,
      grid: grid ? extentOf(grid, this.swept) : null,
    };
  }

  private unseenGridRow(record: Element, grid: Grid, seen: SeenRows): Cell[] | undefined {
    const index = rowIndexOf(record);
    const row = this.swept ? this.swept.rows.get(index) : this.readers.map((read) => read(record));
    if (!row) return undefined;
    const before = seen.numbered.get(index);
    const hasText = () => grid.parts.get(index)?.some((part) => /\S/.test(part.textContent));
    if (!row.some((cell) => cell?.length) && !hasText()) {
      if (!before) seen.blank.add(index);
      return undefined;
    }
    seen.blank.delete(index);
    lastRowRead.set(grid.table, index);
    const revises = before !== undefined && this.request.tracksEdits;
    const key = `${index} ${revises ? '' : JSON.stringify(row)}`;
    if (revises ? String(before) === String(row) : seen.rows.has(key)) return undefined;
    seen.numbered.set(index, row);
    if (revises) this.revised.push([before, row]);
    else seen.rows.add(key);
    return revises ? undefined : row;
  }

  private unseenRow(record: Element): Cell[] | undefined {
    const { seen, records } = this;
    if (!seen) return this.readers.map((read) => read(record));
    if (this.grid) return this.unseenGridRow(record, this.grid, seen);
    const { top, left } = records.view.visibilityOf(record).box;
    const position = `${Math.round(top - this.top)} ${Math.round(left)}`;
    if (!this.fields.readsOutsideRecord && !records.view.hasShadows) {
      const markup = position + record.outerHTML;
      if (seen.markup.get(record) === markup) return undefined;
      seen.markup.set(record, markup);
    }
    const row = this.readers.map((read) => read(record));
    const [known, before] = [seen.rows.size, seen.latest.get(record)];
    seen.latest.set(record, { row, top: top - this.top, left });
    if (seen.rows.add(position + JSON.stringify(row)).size === known) return undefined;
    // Images and prices often load only once their row is in view. That revises the row rather than adding one.
    const stayed = before?.left === left && Math.abs(before.top - (top - this.top)) < this.maxShift;
    if (!this.request.tracksEdits || !stayed || !isSameRecord(before.row, row)) return row;
    this.revised.push([before.row, row]);
    return undefined;
  }
}

let currentReader: RecordReader | undefined;
let seen = new SeenRows();
let watch = { changed: Promise.resolve(), ended: new AbortController() };

export async function readRecords(request: ReadRecords): Promise<RecordsRead> {
  const { wanted, max } = request;
  if (wanted !== 'remaining' || !currentReader) {
    const spec = JSON.stringify(request.spec);
    if (wanted !== 'unseen' || spec !== seen.spec) seen = new SeenRows(spec);
    try {
      // With other kinds of paging, a grid may use the same numbers again for the rows of its next page.
      const isRead = (index: number) => request.tracksEdits && seen.numbered.has(index);
      const swept = request.mayScroll && max > 0 ? await sweepRows(request, isRead) : undefined;
      currentReader = new RecordReader(request, wanted === 'all' ? undefined : seen, swept);
    } catch (error) {
      if (error instanceof InvalidSelectorError) return { invalidSelector: error.message };
      throw error;
    }
    watch.ended.abort();
    const ended = new AbortController();
    const signal = AbortSignal.any([ended.signal, watchSignal()]);
    watch = { changed: nextMutation(currentReader.records.view.scopes, signal), ended };
  }
  const batch = currentReader.batch(max);
  if (!batch.remaining) currentReader = undefined;
  return { batch };
}

export function awaitRecords(): Promise<void> {
  return watch.changed;
}
