// Some tables give each record a `<tbody>` of several rows, under a header of as many rows.
import { slotsOf } from '../dom/tables';
import type { DocumentView } from './document-view';
import { selectorFor } from './groups';
import { field, type ProposedField } from './propose-fields';

/** The record selector and fields of such a table, if `row` is in one. */
export function multiRowRecordsOf(
  row: Element,
  view: DocumentView,
): { record: string; fields: ProposedField[] } | undefined {
  const table = row instanceof HTMLTableRowElement ? row.closest('table') : null;
  const [headers, bodies] = [[...(table?.tHead?.rows ?? [])], [...(table?.tBodies ?? [])]];
  const [first] = bodies;
  if (!first || headers.length < 2 || !bodies.every(({ rows }) => rows.length === headers.length)) return undefined;
  // Headings that span columns stand over those below them, and belong to no row of a record.
  if (headers.some(({ cells }) => [...cells].some(({ colSpan }) => colSpan > 1))) return undefined;
  // One body is an ordinary table that happens to have few rows.
  if (bodies.length < 2) return undefined;
  const fields = headers.flatMap((header, line) => {
    const own = first.rows[line];
    return [...(own?.cells ?? [])].flatMap((cell, n) => {
      const slot = own && slotsOf(header)[slotsOf(own).findIndex((it) => it?.cell === cell)];
      const name = slot && !slot.isFromAbove && view.textOf(slot.cell);
      return name ? field(name, `> :nth-child(${line + 1}) > :nth-child(${n + 1})`) : [];
    });
  });
  return { record: selectorFor({ step: 'tbody', members: bodies }, view), fields };
}
