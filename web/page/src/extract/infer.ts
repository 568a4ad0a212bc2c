// Infers a page's main list. The best one has many records whose fields are always present but differ in value.
import type { FieldSpec, Inference, InferRecords, RecordSpec } from '../../../protocol';
import { InvalidSelectorError } from '../dom';
import { ROWS } from '../dom/tables';
import { Columns } from './columns';
import { areControls } from './controls';
import { DocumentView } from './document-view';
import { FieldReader } from './fields';
import { Grid } from './grid';
import { groupsIn, isPeripheral, selectorFor, withModifiedRows, type Group } from './groups';
import { looseCellsAmong, looseCellsUnder } from './loose-cells';
import { multiRowRecordsOf } from './multi-row-records';
import {
  columnFields,
  field as fieldOf,
  proposeFields,
  sampleColumns,
  type ColumnSample,
  type ProposedField,
} from './propose-fields';
import { matchesOf, Records } from './records';
import { rowSelectorFor, shortTablesIn, type ShortTable } from './short-tables';
import { sideScrollerOf, sweep, viewGrid } from './sweep';

const MAX_CANDIDATES = 40;
const SCORING_SAMPLE_SIZE = 12;
const FIELD_SAMPLE_SIZE = 300;
/** A longer value is probably prose, so its extra length does not raise the score. */
const MAX_SCORED_CHARS = 40;
/** A header shows that a table is meant as a list, so it is scored as if it had at least this many rows. */
const ASSUMED_ROWS = 3;
/** Items with fewer fields than this are most often a menu, and need a far higher score to beat a table. */
const MIN_RECORD_FIELDS = 2;
const MENU_WEIGHT = 0.1;
const PERIPHERAL_WEIGHT = 0.05;
const WHOLE_TEXT: RecordSpec['fields'] = [['text', { sel: null, get: null, many: false, strip: null }]];

/**
 * Picks at most `size` items from across the list. The stride is jittered so that alternating kinds are both sampled.
 */
function sampleEvenly<T>(items: T[], size: number): T[] {
  if (items.length <= size) return items;
  const step = items.length / size;
  return Array.from({ length: size }, (_, n) => items[Math.floor((n + ((n * 0.618) % 1)) * step)] ?? []).flat() as T[];
}

function valuesOf(field: FieldSpec, records: Records, sample: Element[]): string[] {
  const read = new FieldReader(records).reader(field);
  return sample.map((record) => String(read(record) ?? ''));
}

/**
 * If the same fields repeat at each position, this is a grid row that holds several records. Only the first is scored.
 */
function withoutInnerRecords(proposed: ProposedField[]): ProposedField[] {
  const positionOf = ({ sel }: ProposedField) => Number(/nth-child\((\d+) of/.exec(sel ?? '')?.[1] ?? 0);
  const positions = Math.max(...proposed.map(positionOf));
  const byField = Map.groupBy(proposed, ({ sel, get }) => `${sel?.replace(/\d+ of/, '')} ${get}`);
  const atEach = [...byField.values()].filter(({ length }) => length === positions);
  return positions > 1 && atEach.length > 1 ? proposed.filter((field) => positionOf(field) <= 1) : proposed;
}

interface Rating {
  score: number;
  /** The fields whose values differ, of which links and lists count for less than one. */
  fieldCount: number;
}

const isUnderHeader = (member: Element, view: DocumentView) =>
  member.matches(ROWS) && new Columns(view).headingsFor(member).some(Boolean);

function scoreOf(first: Element, count: number, contentScore: number, fieldCount: number, tagWeight: number): number {
  // The parts of records outnumber the records, so the number of fields has to weigh more than the number of members.
  const placeWeight = isPeripheral(first) ? PERIPHERAL_WEIGHT : 1;
  return (count - 0.9) * contentScore * Math.min(fieldCount, 6) * tagWeight * placeWeight;
}

function rate(members: Element[], view: DocumentView): Rating {
  const tried = sampleEvenly(members, SCORING_SAMPLE_SIZE);
  const sample = tried.filter((member) => view.isShown(member));
  const [first] = sample;
  if (!first || sample.length < 2 || (areControls(sample) && !isUnderHeader(first, view)))
    return { score: 0, fieldCount: 0 };
  const records = new Records(members, view);
  let [fieldCount, contentScore] = [0, 0];
  for (const field of withoutInnerRecords(proposeFields(records, sample, false))) {
    const values = valuesOf(field, records, sample).filter(Boolean);
    if (values.length * 2 < sample.length || new Set(values).size < Math.min(2, sample.length)) continue;
    const weight = (values.length / sample.length) * (field.get ? 0.3 : field.many ? 0.5 : 1);
    const length = values.reduce((sum, value) => sum + Math.min(value.length, MAX_SCORED_CHARS), 0) / values.length;
    fieldCount += weight;
    contentScore += weight * Math.sqrt(length);
  }
  const count = (members.length * sample.length) / tried.length;
  const tagWeight = first.matches('tr, [role=row], dt') ? 2 : first.matches('p, span, pre, h2, h3, h4') ? 0.3 : 1;
  return { score: scoreOf(first, count, contentScore, fieldCount, tagWeight), fieldCount };
}

function bestGroup(view: DocumentView): (Group & Rating) | undefined {
  const textVolumeOf = ({ members }: Group) => {
    const sample = sampleEvenly(members, 5).filter((member) => view.isShown(member));
    const lengths = sample.map((member) => Math.min(view.hasShadows ? 100 : member.textContent.length, 200));
    return (members.length * lengths.reduce((sum, length) => sum + length, 0)) / Math.min(members.length, 5);
  };
  const groups = groupsIn(view);
  const largest = groups
    .map((group) => ({ group, volume: textVolumeOf(group) }))
    .sort((a, b) => b.volume - a.volume)
    .slice(0, MAX_CANDIDATES);
  const scored = largest.map(({ group }) => ({ ...group, ...rate(group.members, view) }));
  const ranked = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const [top] = ranked;
  if (!top) return undefined;
  const isHeaded = ({ members: [first] }: Group) => first !== undefined && isUnderHeader(first, view);
  const beatsMenu = (group: Group & Rating) => group.score > top.score * MENU_WEIGHT && isHeaded(group);
  const best = (top.fieldCount < MIN_RECORD_FIELDS && ranked.find(beatsMenu)) || top;
  // The richest part of each record can outscore the whole record, so prefer an enclosing group that has more text.
  const holdsBest = ({ members }: Group) =>
    members.length === best.members.length && members.every((member, n) => member.contains(best.members[n] ?? null));
  const textLengthOf = ({ members }: Group) =>
    sampleEvenly(members, SCORING_SAMPLE_SIZE)
      .map((member) => view.textOf(member))
      .join('').length;
  const whole = ranked
    .filter(holdsBest)
    .reduce((max, group) => (textLengthOf(group) > textLengthOf(max) ? group : max));
  // A grid may keep its pinned rows in a table of their own.
  const parts = Grid.of(whole.members, view)?.parts.values();
  if (parts) return { ...best, step: whole.step, members: [...parts].flat().filter((row) => row.matches(whole.step)) };
  return { ...best, ...withModifiedRows(whole, groups), score: best.score };
}

function scoreOfTable({ table, headings, rows }: ShortTable): number {
  const lengths = headings.filter(Boolean).map((heading) => Math.min(heading.length, MAX_SCORED_CHARS));
  const contentScore = lengths.reduce((sum, length) => sum + Math.sqrt(length), 0);
  return scoreOf(table, Math.max(rows.length, ASSUMED_ROWS), contentScore, lengths.length, rows.length ? 2 : 1.5);
}

/** The short table that is more likely to be the page's main list than `group`, if there is one. */
function betterTable(group: (Group & Rating) | undefined, view: DocumentView): ShortTable | undefined {
  const tables = shortTablesIn(view);
  const [best] = tables.toSorted((a, b) => scoreOfTable(b) - scoreOfTable(a));
  const first = group?.members[0];
  if (!best || !first) return best;
  if (best.rows.length > 1 && best.rows.some((row) => group.members.includes(row))) return undefined;
  if (best.table.contains(first)) return best;
  if (isUnderHeader(first, view) && group.members.length > best.rows.length && !isPeripheral(first)) return undefined;
  // A group around one table is the page's layout. If most of its members have a table, that is a part of each record.
  const holders = group.members.filter((member) => tables.some(({ table }) => member.contains(table)));
  if (holders.length > 1 && holders.length * 2 > group.members.length) return undefined;
  const isLayout = group.members.length <= ASSUMED_ROWS * 2 && holders.some((member) => member.contains(best.table));
  const weight = group.fieldCount < MIN_RECORD_FIELDS ? MENU_WEIGHT : 1;
  return isLayout || scoreOfTable(best) > group.score * weight ? best : undefined;
}

function specOfRowlessTable(table: ShortTable, view: DocumentView): RecordSpec {
  const loose = looseCellsUnder(table, view);
  const unseen = { name: undefined, hasLinks: false, hasValues: false, isGutter: false };
  const fields = columnFields(table.headings.map((heading) => ({ heading, ...unseen })));
  const inLooseCell = (field: ProposedField) => {
    const column = field.sel?.slice('column='.length) ?? '';
    const index = /^\d+$/.test(column) ? Number(column) - 1 : table.headings.indexOf(column);
    return { ...field, sel: loose?.cells[index] ?? null };
  };
  return {
    record: loose?.record ?? rowSelectorFor(table, view),
    fields: withDistinctNames(loose ? fields.map(inLooseCell) : fields),
    anchor: null,
  };
}

function specOfLooseCells(cells: Element[], view: DocumentView): RecordSpec | undefined {
  const loose = looseCellsAmong(cells, view);
  const fields = loose?.cells.map((sel, n) => fieldOf(loose.headings[n] || `column_${n + 1}`, sel));
  return loose && { record: loose.record, fields: withDistinctNames(fields ?? []), anchor: null };
}

/** Drops fields that are empty, duplicates or rare details. */
function usefulFields(proposed: ProposedField[], records: Records, sample: Element[]): ProposedField[] {
  const columns = new Set<string>();
  return proposed.filter((field) => {
    const values = valuesOf(field, records, sample);
    const isHeaded = field.sel?.startsWith('column=') && !field.get && !field.name.startsWith('column_');
    const isRare = values.filter(Boolean).length < (field.isDetail ? sample.length / 2 : 1);
    if (!isHeaded && (isRare || columns.has(values.join('\n')))) return false;
    columns.add(values.join('\n'));
    return true;
  });
}

/** Adds a number to names that repeat. */
function withDistinctNames(proposed: ProposedField[]): RecordSpec['fields'] {
  const fields = new Map<string, FieldSpec>();
  for (const { name, sel, get, many, strip } of proposed) {
    let free = name;
    for (let n = 2; fields.has(free); n++) free = `${name}_${n}`;
    fields.set(free, { sel, get, many, strip });
  }
  return fields.size ? [...fields] : WHOLE_TEXT;
}

/** The fields of a grid that has to be scrolled sideways to draw all its columns. */
async function sweptFields(record: string): Promise<ProposedField[] | undefined> {
  const look = () => viewGrid(record, false);
  const grid = look()?.grid;
  const scroller = grid && sideScrollerOf(grid);
  if (!scroller) return undefined;
  const columns: ColumnSample[] = [];
  await sweep(scroller, look, ({ records, rows }) => {
    sampleColumns(sampleEvenly(rows, FIELD_SAMPLE_SIZE), new FieldReader(records)).forEach((column, n) => {
      // A column that is empty here may have values further down.
      if (!columns[n]?.heading) columns[n] = { ...column, hasValues: true };
    });
  });
  return columnFields(columns);
}

export async function inferRecords(request: InferRecords): Promise<Inference> {
  const view = new DocumentView();
  const nothing = { spec: null, score: 0, frames: view.frames() };
  const group = request.record === null ? bestGroup(view) : undefined;
  const table = request.record === null ? betterTable(group, view) : undefined;
  const record = request.record ?? (table ? rowSelectorFor(table, view) : group && selectorFor(group, view));
  if (record === undefined) return nothing;
  const score = table ? scoreOfTable(table) : group?.score;
  if (table && !table.rows.length) return { ...nothing, spec: specOfRowlessTable(table, view), score: score ?? 0 };
  const [row] = table?.rows ?? group?.members ?? [];
  const multiRow = row && multiRowRecordsOf(row, view);
  if (multiRow) {
    const spec = { record: multiRow.record, fields: withDistinctNames(multiRow.fields), anchor: null };
    return { ...nothing, spec, score: score ?? 0 };
  }
  const loose = !table && group && specOfLooseCells(group.members, view);
  if (loose) return { ...nothing, spec: loose, score: score ?? 0 };
  try {
    const records = new Records(matchesOf(record, view), view);
    const sample = sampleEvenly(records.all, FIELD_SAMPLE_SIZE).filter((member) => view.isShown(member));
    if (!sample.length) return nothing;
    const swept = request.mayScroll ? await sweptFields(record) : undefined;
    const fields = withDistinctNames(swept ?? usefulFields(proposeFields(records, sample, true), records, sample));
    return { ...nothing, spec: { record, fields, anchor: null }, score: score ?? records.all.length };
  } catch (error) {
    // Return the invalid selector as it is. `ReadRecords` will report the error.
    if (error instanceof InvalidSelectorError)
      return { ...nothing, spec: { record, fields: WHOLE_TEXT, anchor: null } };
    throw error;
  }
}
