// Compares two versions of a block. This module never touches the DOM, so it can be tested without a browser.
import { enteredText, headOf, isBlock, linesOf, type Block, type Item, type Line } from './model';

export type Change =
  | { kind: 'added'; line: Line; depth: number }
  | { kind: 'removed'; line: Line; depth: number }
  | { kind: 'changed'; line: Line; before: Line }
  /** The text is the same, but the elements are new and so are their refs. */
  | { kind: 'replaced'; line: Line; before: Line }
  | { kind: 'moved'; line: Line; after?: Line };

/** How far back to look for a line that describes where something has moved to. */
const LOOKBACK_LINES = 8;
const MAX_CARD_LINES = 30;
/** The line of a table row that has only fields, which does not tell it from the other rows. */
const ROW_OF_FIELDS = /^\|( \(\w+\) \|| \|)+$/;
/** The link that a row starts with. If that has been replaced by another, the row shows another record. */
const ROW_TITLE = /^\| \[([^\]]+)\]/;
/** The words before a line's colon, or else its first word. */
const CAPTION = /^[^:]{1,40}:|\S+/;

/** The unit of comparison: a line, or a whole block that both versions share. */
interface Unit {
  item: Item;
  depth: number;
  index: number;
  match?: Unit;
  /** The group that the unit is directly in, such as a board's column. */
  group?: Line;
  within: Ancestry;
  /** For each line of a card, all its lines. A card is a small control with content, which moves as a whole. */
  card?: Unit[];
  /** In one of several rows of controls, the value of its first field. The other lines alone would fit any row. */
  row?: string;
}

/** The elements of the blocks around a unit, from the innermost. */
interface Ancestry {
  element: Element;
  outer?: Ancestry;
}

const includes = (ancestry: Ancestry | undefined, element: Element): boolean =>
  !!ancestry && (ancestry.element === element || includes(ancestry.outer, element));

type IsShared = (block: Block) => boolean;

const isCard = ({ head, items }: Block) =>
  items.length > 0 && head?.kind === 'control' && /^(clickable|draggable)$/.test(head.marks[0]?.role ?? '');

/** Siblings are rows of controls if they start with the same field. */
function markRowsOfControls(siblings: Unit[][]): void {
  const fieldOf = ([first]: Unit[]) => {
    const mark = first && !isBlock(first.item) && first.item.kind === 'control' ? first.item.marks[0] : undefined;
    return mark && /^(textbox|combobox)$/.test(mark.role) ? `${mark.role} ${mark.name}` : undefined;
  };
  if (siblings.length < 2) return;
  for (const [field, rows] of Map.groupBy(siblings, fieldOf)) {
    if (field === undefined || rows.length < 2) continue;
    for (const [first, ...rest] of rows) for (const unit of rest) unit.row ??= enteredText(first?.item as Line);
  }
}

function unitsOf(
  block: Block,
  isShared: IsShared,
  depth = 0,
  units: Unit[] = [],
  outer?: Line,
  around?: Ancestry,
): Unit[] {
  const [head, start] = [headOf(block), units.length];
  const within = { element: block.element, outer: around };
  if (head) units.push({ item: head, depth, index: start, group: outer, within });
  const group = head?.kind === 'group' ? head : outer;
  const children: Unit[][] = [];
  for (const item of block.items) {
    const first = units.length;
    const inner = head || (block.bullet && first > start) ? depth + 1 : depth;
    if (isBlock(item) && !isShared(item)) unitsOf(item, isShared, inner, units, group, within);
    else units.push({ item, depth: inner, index: first, group, within });
    if (units.length - first > 1 && units.length - first <= MAX_CARD_LINES) children.push(units.slice(first));
  }
  markRowsOfControls(children);
  if (isCard(block) && units.length - start <= MAX_CARD_LINES) {
    const card = units.slice(start);
    if (!card.some((unit) => unit.card || isBlock(unit.item))) for (const unit of card) unit.card = card;
  }
  return units;
}

function sameMarks(a: Line, b: Line): boolean {
  return a.marks.length === b.marks.length && a.marks.every((mark, n) => mark.element === b.marks[n]?.element);
}

function isSame(a: Item, b: Item): boolean {
  if (a === b) return true;
  return !isBlock(a) && !isBlock(b) && a.element === b.element && a.text === b.text && sameMarks(a, b);
}

type Key = (item: Item, row?: string) => unknown;

/** Pairs the unpaired units whose key occurs exactly once on each side. */
function pairUnique(before: Unit[], after: Unit[], keyOf: Key): void {
  const [old, now] = [before, after].map((units) =>
    Map.groupBy(
      units.filter(({ match }) => !match),
      ({ item, row }) => keyOf(item, row),
    ),
  );
  for (const [key, [unit, ...others]] of now ?? []) {
    const [match, ...otherMatches] = (key !== undefined && old?.get(key)) || [];
    if (unit && match && !others.length && !otherMatches.length) [unit.match, match.match] = [match, unit];
  }
}

/**
 * Pairs the lines of cards that read the same, and like no other. Line by line, those that all cards have would be
 * paired with the lines of other cards.
 */
function pairCards(before: Unit[], after: Unit[]): void {
  const [old = [], now = []] = [before, after].map((units) => {
    const last = units.at(-1)?.index ?? 0;
    return units.filter((unit) => unit.card?.[0] === unit && unit.index + unit.card.length - 1 <= last);
  });
  const texts = new Map(
    [...old, ...now].map(({ item, card = [] }) => [item, card.map((it) => textOf(it.item)).join()]),
  );
  pairUnique(old, now, (item) => texts.get(item));
  for (const { card = [], match: head } of now) {
    for (const [n, unit] of card.entries()) {
      const match = head?.card?.[n];
      if (match) [unit.match, match.match] = [match, unit];
    }
  }
}

/** Whether the unit is part of a card that is now in another group. Its order among the other cards may be the same. */
function hasChangedGroup({ card, group, match, within }: Unit): boolean {
  const old = match?.group;
  if (!card || !group || !old || old.element === group.element || old.text === group.text) return false;
  // A box becomes a group when its content grows enough to scroll, and that moves nothing.
  return !includes(match.within, group.element) || !includes(within, old.element);
}

/** Pairs the unpaired units that have equal keys, keeping the pairs in order. */
function pairInOrder(before: Unit[], after: Unit[], keyOf: Key): void {
  const waiting = Map.groupBy(before.filter(({ match }) => !match).reverse(), ({ item, row }) => keyOf(item, row));
  let reached = -1;
  for (const unit of after) {
    const queue = unit.match ? undefined : waiting.get(keyOf(unit.item, unit.row));
    let match = queue?.pop();
    while (match && match.index < reached) match = queue?.pop();
    if (match) [unit.match, match.match, reached] = [match, unit, match.index];
  }
}

/**
 * Pairs the unpaired units of each element. Where an element has gained or lost lines, as between `<br>`s, their order
 * does not tell which is which, so they go by their captions.
 */
function pairWithinElements(before: Unit[], after: Unit[]): void {
  const [old, now] = [before, after].map((units) =>
    Map.groupBy(
      units.filter(({ match }) => !match),
      ({ item }) => item.element,
    ),
  );
  const captionOf: Key = (item) => (isBlock(item) ? item : (CAPTION.exec(item.text)?.[0] ?? item));
  for (const [element, units] of now ?? []) {
    const earlier = old?.get(element) ?? [];
    pairInOrder(earlier, units, earlier.length === units.length ? () => element : captionOf);
  }
}

/**
 * Redrawn controls that stand together, read the same and have changed in number, as in a grid's column of menus.
 * Nothing says which of them is the new one.
 */
function unclearRepeats(before: Unit[], after: Unit[]): Set<Unit> {
  const elements = new Set(before.map(({ item }) => identityOf(item)));
  const [old, now] = [before, after].map((units) =>
    Map.groupBy(
      units.filter(({ item, match }) => !match && !isBlock(item) && item.marks.length),
      ({ item, row }) => textOf(item, row),
    ),
  );
  const isUnclear = ([text, units]: [unknown, Unit[]]) =>
    units.length > 1 &&
    units.length !== old?.get(text)?.length &&
    units.every(({ item, index }, n) => index - n === units[0]?.index && !elements.has(identityOf(item)));
  return new Set([...(now ?? [])].filter(isUnclear).flatMap(([, units]) => units));
}

/** The longest increasing subsequence of the paired units. All other paired units count as moved. */
function longestOrderedRun(after: Unit[]): Set<Unit> {
  const ends: Unit[] = [];
  const previous = new Map<Unit, Unit | undefined>();
  for (const unit of after) {
    if (!unit.match || hasChangedGroup(unit)) continue;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle]?.match?.index ?? 0) < unit.match.index) low = middle + 1;
      else high = middle;
    }
    previous.set(unit, ends[low - 1]);
    ends[low] = unit;
  }
  const run = new Set<Unit>();
  for (let unit = ends.at(-1); unit; unit = previous.get(unit)) run.add(unit);
  return run;
}

const textOf: Key = (item, row = '') => (isBlock(item) ? item : row + item.text);
/** The line of a card may be only its role, which does not show that two cards are the same one. */
const contentOf: Key = (item, row = '') =>
  !isBlock(item) && item.kind === 'control' ? `${row}${item.text} ${item.marks[0]?.name ?? ''}` : textOf(item, row);
/** Identifies a unit by its shared block or by its first element with a ref. Plain text has no identity. */
const identityOf: Key = (item) => (isBlock(item) ? item : item.marks[0]?.element);

/**
 * Whether a new row has a control that reads like one of a removed row, such as a delete button. That is not the old
 * control in another place.
 */
function isLookAlike({ item, match, index, card }: Unit, before: Unit[], after: Unit[]): boolean {
  if (!match || card || isBlock(item) || item.kind !== 'control' || identityOf(item) === identityOf(match.item))
    return false;
  const isUnpaired = (unit?: Unit) => !!unit && !unit.match && !isBlock(unit.item) && unit.item.kind !== 'control';
  return isUnpaired(after[index - 1]) && isUnpaired(before[match.index - 1]);
}

function differenceOf(before: Item, line: Item): Change[] {
  if (isBlock(before) || isBlock(line)) return [];
  const [oldTitle, title] = [before, line].map(({ text }) => ROW_TITLE.exec(text)?.[1]);
  if (oldTitle && title && oldTitle !== title && !sameMarks(before, line))
    return [
      { kind: 'removed', line: before, depth: 0 },
      { kind: 'added', line, depth: 0 },
    ];
  if (before.text !== line.text) return [{ kind: 'changed', line, before }];
  return sameMarks(before, line) ? [] : [{ kind: 'replaced', line, before }];
}

/** The line before `index` that best describes the position. Text and list items are preferred to buttons. */
function anchorLineBefore(units: Unit[], index: number): Line | undefined {
  const previous = units[index - 1];
  const item = previous?.card?.[0]?.item ?? previous?.item;
  if (item && isBlock(item) && isCard(item)) return item.head;
  if (item && !isBlock(item) && previous?.card && previous.card !== units[index]?.card) return item;
  const lines = units
    .slice(Math.max(0, index - LOOKBACK_LINES), index)
    .flatMap(({ item }) => (isBlock(item) ? linesOf(item).slice(-LOOKBACK_LINES) : item));
  const moved = units[index]?.item;
  const own = moved && linesOf(moved)[0]?.marks[0];
  // To look back past a control like the moved one would skip a whole row.
  const isAnchor = ({ kind, marks: [mark] }: Line) =>
    kind !== 'control' ||
    /clickable|draggable|option|tab|item/.test(mark?.role ?? '') ||
    (own !== undefined && mark?.role === own.role && mark.name === own.name);
  const anchor = lines.slice(-LOOKBACK_LINES).findLast(isAnchor);
  // "After" a group's own line would mean at its start.
  return anchor && anchor.kind !== 'group' ? anchor : lines.at(-1);
}

/** Removes the items that both blocks share at either end, but keeps a few for `anchorLineBefore`. */
function trimmed(a: Block, b: Block): [Block, Block] {
  let [start, end] = [0, 0];
  const maxCommon = Math.min(a.items.length, b.items.length);
  while (start < maxCommon && a.items[start] === b.items[start]) start++;
  while (end < maxCommon - start && a.items.at(-1 - end) === b.items.at(-1 - end)) end++;
  const middle = (block: Block) => ({
    ...block,
    items: block.items.slice(Math.max(0, start - LOOKBACK_LINES), block.items.length - end + LOOKBACK_LINES),
  });
  return [middle(a), middle(b)];
}

/** Blocks for which `isShared` is true are in both versions, and their content is not compared. */
export function diff(oldBlock: Block, newBlock: Block, isShared: IsShared = () => false): Change[] {
  const [allBefore = [], allAfter = []] = trimmed(oldBlock, newBlock).map((block) => unitsOf(block, isShared));
  const matches = (a?: Unit, b?: Unit) => a && b && isSame(a.item, b.item);
  let [start, end] = [0, 0];
  while (matches(allBefore[start], allAfter[start])) start++;
  const maxCommon = Math.min(allBefore.length, allAfter.length) - start;
  while (end < maxCommon && matches(allBefore.at(-1 - end), allAfter.at(-1 - end))) end++;
  const before = allBefore.slice(start, allBefore.length - end);
  const after = allAfter.slice(start, allAfter.length - end);

  pairCards(before, after);
  pairUnique(before, after, identityOf);
  pairUnique(before, after, (item, row) =>
    !isBlock(item) && ROW_OF_FIELDS.test(item.text) ? undefined : contentOf(item, row),
  );
  pairUnique(before, after, (item) => item.element);
  const unmoved = longestOrderedRun(after);
  for (const unit of after)
    if (unit.match && !unmoved.has(unit) && isLookAlike(unit, allBefore, allAfter))
      [unit.match.match, unit.match] = [undefined, undefined];

  const changes: Change[] = [];
  const diffRange = (old: Unit[], now: Unit[]) => {
    const moved = new Set(now.filter(({ match }) => match));
    const unclear = unclearRepeats(old, now);
    pairInOrder(
      old,
      now.filter((unit) => !unclear.has(unit)),
      textOf,
    );
    pairWithinElements(old, now);
    for (const { item, depth, match } of old)
      if (!match && !isBlock(item)) changes.push({ kind: 'removed', line: item, depth });
    for (const unit of now) {
      const { item, depth, match, index } = unit;
      const line = isBlock(item) ? linesOf(item)[0] : item;
      const cardHead = unit.card?.[0];
      const movesWithCard = cardHead && cardHead !== unit && moved.has(cardHead);
      const previous = allAfter[index - 1];
      const follows = unit.row !== undefined && previous && moved.has(previous) && linesOf(previous.item).at(-1);
      if (line && moved.has(unit) && !movesWithCard)
        changes.push({ kind: 'moved', line, after: follows || anchorLineBefore(allAfter, index) });
      if (match) changes.push(...differenceOf(match.item, item));
      else if (line) changes.push({ kind: 'added', line, depth });
    }
  };
  let [oldAt, nowAt] = [0, 0];
  for (const [n, unit] of after.entries()) {
    if (!unmoved.has(unit) || !unit.match) continue;
    const matchAt = unit.match.index - start;
    if (matchAt > oldAt || n > nowAt) diffRange(before.slice(oldAt, matchAt), after.slice(nowAt, n));
    changes.push(...differenceOf(unit.match.item, unit.item));
    [oldAt, nowAt] = [matchAt + 1, n + 1];
  }
  diffRange(before.slice(oldAt), after.slice(nowAt));
  return changes;
}
