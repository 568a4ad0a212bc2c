// Keeps each ref with its row when the page redraws. A ref moves to another element only if that is certain to mean the
// same thing, and it ends when the page reuses its element for another row.
import { attribute, reassignIds } from '../dom';
import { isBlock, type Block, type Line, type LineElement } from './model';
import { isContent, placesIn, withoutCounts, type Branch, type Place } from './rows';

/** Landmarks that belong to the site, and mean the same whatever content is shown beside them. */
const SITE_ROLES = /^(navigation|banner|contentinfo|search)$/;
const POPUP_ROLES = /^(menu|listbox|tooltip|dialog)$/;
const RECORD_ATTRIBUTES = ['data-id', 'data-key', 'href'];

/** For each element whose ref has left it, the element that has that ref now. */
export type Successors = Map<Element, Element>;

export const groupsAround = ({ branch }: Place) =>
  branch.path.flatMap(({ block: { head } }) => (head && /group|dialog/.test(head.kind) ? head.marks : []));

/** A path with no number or query, which could be the position of a record, as in `/delete/0`. */
const FIXED_PATH = /^(https?:\/\/[^/]+|#!?)?\/[^\d?]*$/;

/** Whether the mark means the same on any page of the site. */
export function standsAlone(place: Place): boolean {
  const { mark, line, rows, isRepeated } = place;
  if (rows.length) return false;
  if (line.kind === 'group') return SITE_ROLES.test(mark.role);
  if (!FIXED_PATH.test(attribute(mark.element, 'href') ?? '') || attribute(mark.element, 'onclick') !== null)
    return false;
  return !isRepeated || groupsAround(place).some(({ role }) => role === 'navigation');
}

/** What a mark is, which groups it is in, and which record its attributes and those of its rows name. */
export function ownTraitsOf(place: Place): string[] {
  const { mark, rows } = place;
  const records = [mark.element, ...rows.map(({ block }) => block.element)].flatMap((element) =>
    RECORD_ATTRIBUTES.map((name) => attribute(element, name) ?? ''),
  );
  const groups = groupsAround(place).map(({ role, name }) => `${role} ${name}`);
  return [mark.role, mark.name, ...groups, ...records];
}

/** A card is the same card whichever others are in its column, so the rows around it count without their cards. */
function rowWordsOf({ rows }: Place): string[] {
  const isCard = ({ isRecord, isSmall, block }: Branch) => isRecord && isSmall && block.head?.kind === 'control';
  const card = rows.findIndex((row) => isCard(row) && row.lines.slice(1).some(isContent));
  return rows.map((row, n) => (card >= 0 && n > card ? row.ownWords : row.words));
}

/** Returns a function whose result is equal for two marks only if they and their surroundings read the same. */
function keyMaker(): (place: Place) => string {
  // Long texts are shared by many marks, so keys hold a number for each.
  const numbers = new Map<string, number>();
  const numberOf = (text: string) => numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
  return (place) => {
    const { rows, headings, caption } = place;
    const around = standsAlone(place) ? [] : [headings, rows.length ? caption : '', ...rowWordsOf(place)];
    return [...ownTraitsOf(place), ...around].map(numberOf).join();
  };
}

const tokensOf = (text: string) => new Set(text.match(/[\p{L}\p{N}]+/gu));

/** The lines of the popups in a row that have since closed. They said nothing about which record the row shows. */
function closedPopupLines(branch: Branch, now: Map<Element, Place>): Line[] {
  return branch.children.flatMap((child) => {
    const mark = child.block.head?.marks[0];
    return mark && POPUP_ROLES.test(mark.role) && !now.has(mark.element) ? child.lines : closedPopupLines(child, now);
  });
}

/** The words that a row displays. Names that are guessed, or meant for screen readers, count only if it has no others. */
function contentOf(row: Branch, now: Map<Element, Place>): Set<string> {
  const isDisplayed = ({ kind, marks: [mark] }: Line) =>
    kind !== 'control' || !(mark?.guessed || mark?.element.hasAttribute('aria-label'));
  const closed = new Set(closedPopupLines(row, now));
  const content = row.lines.filter((line) => isContent(line) && !closed.has(line));
  // A link that has only been hidden, as when the pointer leaves its cell, said nothing about the record either.
  const isHidden = ({ element }: LineElement) =>
    element.isConnected && !element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const wordsOf = (line: Line) =>
    line.marks.filter(isHidden).reduce((words, { name }) => words.replace(name, ''), withoutCounts(line));
  return tokensOf((content.some(isDisplayed) ? content.filter(isDisplayed) : content).map(wordsOf).join(' '));
}

/** The rows that have a control in common with another row of their list. */
function lookAlikeRows(marksByRow: Map<Branch | undefined, Place[]>): Branch[] {
  const rows = [...marksByRow.keys()].filter((row) => row !== undefined);
  const namesIn = (row: Branch) =>
    new Set(
      marksByRow.get(row)?.flatMap(({ mark, line }) => (line.kind === 'group' ? [] : `${mark.role} ${mark.name}`)),
    );
  return [...Map.groupBy(rows, (row) => row.parent).values()].flatMap((list) => {
    const uses = Map.groupBy(
      list.flatMap((row) => [...namesIn(row)]),
      (name) => name,
    );
    return list.filter((row) => [...namesIn(row)].some((name) => (uses.get(name)?.length ?? 0) > 1));
  });
}

/** The rows that changed while the pointer was over them. */
const hovered = new WeakSet<Element>();

/** Whether the pointer has entered or left the row, which may swap its details, and its title is the same link as before. */
function isChangedByHover({ block: { element } }: Branch, current: Branch, places: Place[]): boolean {
  const wasHovered = hovered.delete(element);
  if (element.matches(':hover')) hovered.add(element);
  else if (!wasHovered) return false;
  const marks = current.lines.flatMap((line) => line.marks);
  const titles = places.filter(({ mark, isRepeated }) => mark.role === 'link' && !mark.guessed && !isRepeated);
  const isKept = ({ mark }: Place) => marks.some((it) => it.element === mark.element && it.name === mark.name);
  return titles.length > 0 && titles.every(isKept);
}

/** The elements that are still listed, but in a row that now shows another record. Virtual lists reuse rows so. */
function recycledElements(before: Place[], now: Map<Element, Place>): Set<Element> {
  const recycled = new Set<Element>();
  const marksByRow = Map.groupBy(before, ({ rows }) => rows.find((row) => row.isSmall));
  const candidates = lookAlikeRows(marksByRow);
  const edits = candidates.flatMap((row) => {
    const survivor = marksByRow.get(row)?.find(({ mark }) => now.has(mark.element));
    const path = survivor && now.get(survivor.mark.element)?.branch.path;
    const current = path?.find(({ block }) => block.element === row.block.element);
    if (!current || current.words === row.words) return [];
    return isChangedByHover(row, current, marksByRow.get(row) ?? []) ? [] : { row, current };
  });
  if (!edits.length) return recycled;

  // A row is recognised by the words that no other row of its list has.
  const owners = new Map<Branch | undefined, Map<string, Branch | undefined>>();
  for (const row of candidates) {
    const list = owners.get(row.parent) ?? new Map<string, Branch | undefined>();
    owners.set(row.parent, list);
    for (const word of contentOf(row, now)) list.set(word, list.has(word) ? undefined : row);
  }
  const oldTexts = new Set(candidates.map((row) => row.words));
  for (const { row, current } of edits) {
    const ownerOf = (word: string) => owners.get(row.parent)?.get(word);
    const words = tokensOf(current.words);
    const own = [...contentOf(row, now)].filter((word) => ownerOf(word) === row);
    const taken = [...words].filter((word) => (ownerOf(word) ?? row) !== row);
    if (own.length ? isAnotherRecord(own, words, taken) : oldTexts.has(current.words) && !hasOwnInput(current))
      for (const { mark } of marksByRow.get(row) ?? []) if (now.has(mark.element)) recycled.add(mark.element);
  }
  return recycled;
}

/**
 * Tells a reused row from an edited one. `own` are the words that only this row had, in order, and `taken` are those of
 * its present `words` that only another row had. A wrong yes costs a new ref, so doubt counts as yes.
 */
function isAnotherRecord(own: string[], words: Set<string>, taken: string[]): boolean {
  const hasLetters = (word: string) => /\p{L}/u.test(word);
  const isLost = (word?: string) => word !== undefined && !words.has(word);
  const names = own.filter(hasLetters);
  const lostNames = names.filter(isLost).length;
  if (own.every(isLost) || isLost(names[0]) || lostNames * 2 > names.length) return true;
  if (lostNames && taken.some(hasLetters)) return true;
  // A leading number is the record's own, unless the list has just been renumbered.
  return isLost(own[0]) && taken.every(hasLetters);
}

/** Whether the row has a field with a value, so that typing alone can make it read like another row. */
const hasOwnInput = (row: Branch) => row.lines.some(({ kind, text }) => kind === 'control' && text.includes(' = '));

export const saysSomething = (line: Line) => isContent(line) || line.text.includes(' = "');

/**
 * Returns a test for marks that are in no row. Such a "Delete" applies to whatever is shown around it, so it is the same
 * button only if none of that has gone.
 */
function surroundingsTest(): (old: Place, next: Place) => boolean {
  const known = new Map<Branch, boolean>();
  return (old, next) => {
    const scope = old.branch.path.find(
      ({ block, lines }) => block.element.isConnected && lines.some((it) => it !== old.line && saysSomething(it)),
    );
    if (!scope) return true;
    const current = next.branch.path.find(({ block }) => block.element === scope.block.element);
    if (!current) return false;
    if (!known.has(scope)) {
      const counts = Map.groupBy(current.lines.filter(saysSomething), withoutCounts);
      known.set(
        scope,
        scope.lines.filter(saysSomething).every((line) => counts.get(withoutCounts(line))?.pop()),
      );
    }
    return known.get(scope) ?? false;
  };
}

interface Options {
  /** The page's URL has not changed. If it has, the same row may belong to another record. */
  isSameUrl: boolean;
  /** Leave alone the elements that are still in the document. */
  onlyRemoved?: boolean;
}

/** Moves refs from the elements of one outline to their successors in the next. */
export function followRedraw(oldRoot: Block, newRoot: Block, { isSameUrl, onlyRemoved }: Options): Successors {
  const [before, after] = [placesIn(oldRoot), placesIn(newRoot)];
  const now = new Map(after.map((place) => [place.mark.element, place]));
  const recycled = onlyRemoved ? new Set<Element>() : recycledElements(before, now);
  const orphans = before.filter(({ mark }) => !mark.element.isConnected || recycled.has(mark.element));
  const successors: Successors = new Map();
  if (!orphans.length) return successors;

  const keyOf = keyMaker();
  const [oldByKey, newByKey] = [Map.groupBy(before, keyOf), Map.groupBy(after, keyOf)];
  const listedBefore = new Set(before.map(({ mark }) => mark.element));
  const keepsSurroundings = surroundingsTest();
  const isCertain = (old: Place, next: Place) => {
    if (listedBefore.has(next.mark.element) && !recycled.has(next.mark.element)) return false;
    if (standsAlone(old)) return true;
    return isSameUrl && (old.rows.length > 0 || (!old.isRepeated && !next.isRepeated && keepsSurroundings(old, next)));
  };
  for (const old of orphans) {
    const { element } = old.mark;
    const key = keyOf(old);
    const [next, rival] = newByKey.get(key) ?? [];
    if (next && !rival && oldByKey.get(key)?.length === 1 && isCertain(old, next))
      successors.set(element, next.mark.element);
    // A ref that has ended needs an element that is not in the document. Its text lets the error suggest the right row.
    else if (element.isConnected)
      successors.set(element, Object.assign(document.createElement('p'), { textContent: old.rows[0]?.words }));
  }
  reassignIds(successors);
  return successors;
}

/** A copy of an outline in which each mark is the element that now has its ref. */
export function withSuccessors(block: Block, successors: Successors): Block {
  const renew = (line: Line): Line => {
    if (!line.marks.some(({ element }) => successors.has(element))) return line;
    const marks = line.marks.map((mark) => ({ ...mark, element: successors.get(mark.element) ?? mark.element }));
    return { ...line, marks, element: successors.get(line.element) ?? line.element };
  };
  const items = block.items.map((item) => (isBlock(item) ? withSuccessors(item, successors) : renew(item)));
  return { ...block, head: block.head && renew(block.head), items };
}
