// Finds a field again after the filling of an earlier one has made the page redraw their form.
import type { ElementDescription, FindRedrawnField } from '../../../protocol';
import { attribute, describe, idOf, isField } from '../dom';
import { shownRoot } from './baseline';
import { ownTraitsOf } from './redraws';
import { placesIn, type Place } from './rows';
import { readDocument } from './snapshot';

function keyOf(place: Place): string {
  const { mark, headings, rows } = place;
  const rowTitles = rows.map(({ lines }) => lines.find(({ kind }) => kind === 'text')?.text);
  return JSON.stringify([ownTraitsOf(place), headings, rowTitles, attribute(mark.element, 'name')]);
}

/** The field must be the only one of its name, before and after, so that another row's field is never taken for it. */
export function findRedrawnField({ node }: FindRedrawnField): ElementDescription | null {
  const root = shownRoot();
  const old = root && placesIn(root).find(({ mark }) => isField(mark.element) && idOf(mark.element) === node);
  if (!old?.mark.name || old.isRepeated) return null;
  const key = keyOf(old);
  const next = placesIn(readDocument(false)).find((place) => place.mark.name === old.mark.name && keyOf(place) === key);
  return next && !next.isRepeated ? describe(next.mark.element) : null;
}
