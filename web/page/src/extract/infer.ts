// Choosing a page's main list: the one whose records hold the most that is both regular and different in each.
import type { FieldSpec, Inference, InferRecords, RecordSpec } from '../../../protocol';
import { InvalidSelector } from '../dom';
import { View } from './document-view';
import { Fields } from './fields';
import { groupsIn, isPeripheral, selectorFor, type Group } from './groups';
import { proposeFields, type Proposed } from './propose-fields';
import { matchesOf, Records } from './records';

const MOST_CANDIDATES = 40;
const ROUGH_SAMPLE = 12;
const FULL_SAMPLE = 300;
/** Beyond this many characters a value is prose, and counts for no more. */
const FULL_VALUE = 40;
const WHOLE_TEXT: RecordSpec['fields'] = [['text', { sel: null, get: null, many: false, strip: null }]];

/** At most `size` of the items, from all over the list. The step is not whole, lest it meet only every other kind. */
function spread<T>(items: T[], size: number): T[] {
  if (items.length <= size) return items;
  const step = items.length / size;
  return Array.from({ length: size }, (_, n) => items[Math.floor((n + ((n * 0.618) % 1)) * step)] ?? []).flat() as T[];
}

function valuesOf(field: FieldSpec, records: Records, sample: Element[]): string[] {
  const read = new Fields(records).reader(field);
  return sample.map((record) => String(read(record) ?? ''));
}

/** A grid's row has the same fields at each position. It holds several records, so only its first counts. */
function withoutInnerRecords(proposed: Proposed[]): Proposed[] {
  const positionOf = ({ sel }: Proposed) => Number(/nth-child\((\d+) of/.exec(sel ?? '')?.[1] ?? 0);
  const positions = Math.max(...proposed.map(positionOf));
  const alike = Map.groupBy(proposed, ({ sel, get }) => `${sel?.replace(/\d+ of/, '')} ${get}`);
  const atEach = [...alike.values()].filter(({ length }) => length === positions);
  return positions > 1 && atEach.length > 1 ? proposed.filter((field) => positionOf(field) <= 1) : proposed;
}

function scoreOf(members: Element[], view: View): number {
  const tried = spread(members, ROUGH_SAMPLE);
  const sample = tried.filter((member) => view.shows(member));
  const [first] = sample;
  if (!first || sample.length < 2) return 0;
  const records = new Records(members, view);
  let [fieldCount, substance] = [0, 0];
  for (const field of withoutInnerRecords(proposeFields(records, sample, false))) {
    const values = valuesOf(field, records, sample).filter(Boolean);
    if (values.length * 2 < sample.length || new Set(values).size < Math.min(2, sample.length)) continue;
    const weight = (values.length / sample.length) * (field.get ? 0.3 : field.many ? 0.5 : 1);
    const length = values.reduce((sum, value) => sum + Math.min(value.length, FULL_VALUE), 0) / values.length;
    fieldCount += weight;
    substance += weight * Math.sqrt(length);
  }
  const count = (members.length * sample.length) / tried.length;
  const kind = first.matches('tr, [role=row], dt') ? 2 : first.matches('p, span, pre, h2, h3, h4') ? 0.3 : 1;
  // A record's parts are more numerous than the records, so having several fields must outweigh number.
  return (count - 0.9) * substance * Math.min(fieldCount, 6) * kind * (isPeripheral(first) ? 0.05 : 1);
}

function bestGroup(view: View): (Group & { score: number }) | undefined {
  const bulkOf = ({ members }: Group) => {
    const sample = spread(members, 5).filter((member) => view.shows(member));
    const lengths = sample.map((member) => Math.min(view.hasShadows ? 100 : member.textContent.length, 200));
    return (members.length * lengths.reduce((sum, length) => sum + length, 0)) / Math.min(members.length, 5);
  };
  const bulkiest = groupsIn(view)
    .map((group) => ({ group, bulk: bulkOf(group) }))
    .sort((a, b) => b.bulk - a.bulk)
    .slice(0, MOST_CANDIDATES);
  const scored = bulkiest.map(({ group }) => ({ ...group, score: scoreOf(group.members, view) }));
  const ranked = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const [best] = ranked;
  if (!best) return undefined;
  // The richest part of each record can outscore the whole of it.
  const holdsBest = ({ members }: Group) =>
    members.length === best.members.length && members.every((member, n) => member.contains(best.members[n] ?? null));
  const wordsOf = ({ members }: Group) =>
    spread(members, ROUGH_SAMPLE)
      .map((member) => view.textOf(member))
      .join('').length;
  const whole = ranked.filter(holdsBest).reduce((max, group) => (wordsOf(group) > wordsOf(max) ? group : max));
  return { ...whole, score: best.score };
}

/** Leaves out fields that are empty, repeat another or are an occasional detail, and numbers those of one name. */
function named(proposed: Proposed[], records: Records, sample: Element[]): RecordSpec['fields'] {
  const [fields, columns] = [new Map<string, FieldSpec>(), new Set<string>()];
  for (const { name, isDetail, ...field } of proposed) {
    const values = valuesOf(field, records, sample);
    const isHeaded = field.sel?.startsWith('column=') && !field.get && !name.startsWith('column_');
    const isRare = values.filter(Boolean).length < (isDetail ? sample.length / 2 : 1);
    if (!isHeaded && (isRare || columns.has(values.join('\n')))) continue;
    columns.add(values.join('\n'));
    let free = name;
    for (let n = 2; fields.has(free); n++) free = `${name}_${n}`;
    fields.set(free, field);
  }
  return fields.size ? [...fields] : WHOLE_TEXT;
}

export function inferRecords(request: InferRecords): Inference {
  const view = new View();
  const nothing = { spec: null, score: 0, frames: view.frames() };
  const group = request.record === null ? bestGroup(view) : undefined;
  const record = request.record ?? (group && selectorFor(group, view));
  if (record === undefined) return nothing;
  try {
    const records = new Records(matchesOf(record, view), view);
    const sample = spread(records.all, FULL_SAMPLE).filter((member) => view.shows(member));
    if (!sample.length) return nothing;
    const fields = named(proposeFields(records, sample, true), records, sample);
    return { ...nothing, spec: { record, fields, anchor: null }, score: group?.score ?? records.all.length };
  } catch (error) {
    // Reading with the selector reports it.
    if (error instanceof InvalidSelector) return { ...nothing, spec: { record, fields: WHOLE_TEXT, anchor: null } };
    throw error;
  }
}
