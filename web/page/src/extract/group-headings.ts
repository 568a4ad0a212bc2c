// A grouped table states what its rows have in common, such as their status, only in a heading row above them.
import { isHeaderRow, spanOf } from '../dom/tables';

/** The field selector for the heading of a row's group. */
export const GROUP_HEADING = 'group=heading';

function isGroupHeading(row: Element): boolean {
  const cell = row.childElementCount === 1 ? row.firstElementChild : null;
  return !!cell && spanOf(cell).columns > 1 && isHeaderRow(row);
}

export class GroupHeadings {
  private readonly known = new Map<Element, Element | undefined>();

  above(row: Element): Element | undefined {
    let at: Element | null = row;
    while (at && !this.known.has(at) && !isGroupHeading(at)) at = at.previousElementSibling;
    const heading = at && this.known.has(at) ? this.known.get(at) : (at ?? undefined);
    this.known.set(row, heading);
    return heading;
  }
}
