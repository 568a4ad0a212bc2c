// Gives each mark a key that is equal in two outlines only if the element is certain to mean the same in both. With it,
// the hub gives a view that comes back, even in another document, the refs that it had before.
import type { NodeId } from '../../../protocol';
import { attribute, idOf } from '../dom';
import { digestOf } from '../runtime/digest';
import { hasLookAlikeSibling } from './clickable';
import { linesOf, type Block } from './model';
import { groupsAround, ownTraitsOf, saysSomething, standsAlone } from './redraws';
import { placesIn, type Place } from './rows';

/** A shorter name may be a command, such as "Delete", and not the title of a record. */
const MIN_TITLE_CHARS = 25;
/** An `href` that leads nowhere, so that only a script knows what the link does. */
const NO_DESTINATION = /^(#(?![/!])|javascript:|$)/i;

function hasDestination(element: Element): boolean {
  return !NO_DESTINATION.test(attribute(element, 'href') ?? '') && attribute(element, 'onclick') === null;
}

/** What says which record a link is for, if its row or its own text does. Such a link means the same at any URL. */
function recordOf({ mark, branch, rows, headings }: Place): string[] | undefined {
  const card = branch.path.find(({ isSmall, block }) => isSmall && block.head?.marks[0]?.role === 'link');
  const title = card?.words ?? mark.name;
  const item = card?.block.element ?? (branch.isRow ? branch.block.element : mark.element);
  if (!rows.length && (title.length < MIN_TITLE_CHARS || !hasLookAlikeSibling(item))) return undefined;
  return [headings, title, ...rows.filter((row) => row !== card).map((row) => row.words)];
}

/** What else must be the same, besides the mark's own traits. */
function surroundingsOf(place: Place, pageText: () => string): string[] {
  const { mark, line, rows, headings, caption, isRepeated } = place;
  const isIn = (roles: RegExp) => !rows.length && groupsAround(place).some(({ role }) => roles.test(role));
  if (standsAlone(place) || isIn(/^search$/)) return [];
  if (hasDestination(mark.element)) {
    const record = !isRepeated && isIn(/^(navigation|contentinfo)$/) ? [] : recordOf(place);
    if (record) return record;
  }
  if (rows.length) return [location.href, headings, caption, ...rows.map((row) => row.words)];
  // A control in no row, such as "Delete", applies to whatever the page shows.
  return [location.href, line.kind === 'group' && mark.role !== 'form' ? '' : pageText()];
}

/** Every mark but the frames, with its key, or with none if another mark has the same. */
export function keysIn(root: Block): [NodeId, string | null][] {
  let known: string | undefined;
  const pageText = () =>
    (known ??= digestOf(
      linesOf(root)
        .filter(saysSomething)
        .map(({ text }) => text)
        .join('\n'),
    ));
  const keyOf = (place: Place) => {
    const { element } = place.mark;
    const destination = element instanceof HTMLAnchorElement ? element.href : '';
    return digestOf(
      [location.origin, destination, ...ownTraitsOf(place), ...surroundingsOf(place, pageText)].join('\0'),
    );
  };
  const places = placesIn(root).filter(({ line }) => line.kind !== 'frame');
  return [...Map.groupBy(places, keyOf)].flatMap(([key, alike]) =>
    alike.map(({ mark }): [NodeId, string | null] => [idOf(mark.element), alike.length > 1 ? null : key]),
  );
}
