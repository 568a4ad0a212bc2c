// An empty column reads as "these have none", so each is checked against a looser scope.
import type { FieldFinding, FieldSpec, ProbeRecords, RecordProbe } from '../../../protocol';
import { isValidCss } from '../dom';
import { View } from './document-view';
import { Fields } from './fields';
import { matchesOf, Records } from './records';
import { scrollerOf } from './scroll';

const SAMPLE = 500;

function examine(field: FieldSpec, records: Records, sample: Element[]): FieldFinding | undefined {
  const fields = new Fields(records);
  const fills = (changed: Partial<FieldSpec>) => {
    const read = fields.reader({ ...field, ...changed });
    return sample.some((record) => read(record)?.length);
  };
  if (fills({})) return undefined;
  const find = fields.finder(field.sel);
  if (sample.some((record) => find(record).length)) {
    return (field.get ?? 'text') === 'text' && fills({ get: 'textContent' }) ? 'hidden' : 'valueless';
  }
  const sel = field.sel?.replace(/^\s*[+~>]/, '') ?? '';
  if (sel.startsWith('column=')) return 'nowhere';
  if (isValidCss(sel)) {
    if (sample.some((record) => record.matches(sel))) return 'recordItself';
    if (fills({ sel: `~ :is(${sel}), ~ * :is(${sel})` })) return 'afterRecord';
  }
  const { length } = matchesOf(sel, records.view);
  return length ? { pageWide: length } : 'nowhere';
}

/** Rows that fill little of a far taller box, which holds nothing else, are a window on a longer list. */
function seemsVirtual(visible: Element[], view: View): boolean {
  const [first] = visible;
  if (!first || visible.length > SAMPLE) return false;
  const scroller = scrollerOf(first);
  const boxes = visible.map((record) => view.lookAt(record).box);
  const extent = Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
  const rowText = visible.reduce((length, record) => length + record.textContent.length, 0);
  const isInner = scroller !== document.scrollingElement;
  const isAlone = isInner ? scroller.textContent.length < rowText * 2 : getComputedStyle(first).position === 'absolute';
  return isAlone && scroller.scrollHeight > 2 * Math.max(extent, scroller.clientHeight);
}

export function probeRecords({ spec, empty }: ProbeRecords): RecordProbe {
  const view = new View();
  const records = new Records(matchesOf(spec.record, view), view);
  const shown = records.all.values().filter((record) => view.shows(record));
  const sample = [...shown.take(SAMPLE + 1)];
  const findings = spec.fields.flatMap<[string, FieldFinding]>(([name, field]) => {
    const finding = empty.includes(name) && examine(field, records, sample);
    return finding ? [[name, finding]] : [];
  });
  return { findings, seemsVirtual: seemsVirtual(sample, view) };
}
