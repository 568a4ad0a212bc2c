// Finds the groups of similar elements that could be a page's records, and builds a selector for a group.
import { attribute, inclusiveAncestors, queryAll, tagOf } from '../dom';
import { isHeaderRow } from '../dom/tables';
import { NON_RENDERED_TAGS } from '../outline/limits';
import type { DocumentView } from './document-view';

export interface Group {
  /** The last step of the selector, which matches the members themselves. */
  step: string;
  members: Element[];
}

const NON_RECORD_TAGS = /^(td|th|dd|br|hr|col|option|thead|tbody|tfoot|body|b|i|em|strong|code|path|g|use|source)$/;
const MAX_CLASSES = 8;
const MAX_ANCESTORS = 12;
const SIBLING_SAMPLE_SIZE = 24;
const SHAPE_DEPTH = 3;
const MIN_CELLS = 4;

export const classesOf = (element: Element) => [...element.classList].slice(0, MAX_CLASSES);
export const selectorStep = (element: Element, className?: string) =>
  CSS.escape(tagOf(element)) + (className === undefined ? '' : `.${CSS.escape(className)}`);
const signatureOf = (element: Element | null) => (element ? `${tagOf(element)}.${attribute(element, 'class')}` : '');

function stepsOf(element: Element): string[] {
  if (attribute(element, 'role') === 'row')
    return isHeaderRow(element) ? [] : ['[role=row]:not(:has([role=columnheader]))'];
  if (element instanceof HTMLTableRowElement) return isHeaderRow(element) ? [] : ['tr:has(> td)'];
  if (NON_RECORD_TAGS.test(tagOf(element)) || NON_RENDERED_TAGS.has(tagOf(element))) return [];
  return [selectorStep(element), ...classesOf(element).map((name) => selectorStep(element, name))];
}

/**
 * Whether each parent holds the same few dissimilar members, such as a heading and a body. If so, the parents are the
 * records.
 */
function arePartsOfRecords(members: Element[]): boolean {
  const siblingSets = [...Map.groupBy(members.slice(0, SIBLING_SAMPLE_SIZE), (member) => member.parentNode).values()];
  const [first = [], second] = siblingSets;
  if (!second || first.length < 2 || first[0] instanceof HTMLTableRowElement) return false;
  const signaturesOf = (elements: Iterable<Element>) => [...elements].map(signatureOf).join();
  const kindsOf = (trait: (member: Element) => string) => new Set(first.map(trait)).size;
  const shapes = kindsOf((member) => signaturesOf(member.children));
  // Several of a row's cells may hold plain text, and so have the same shape.
  const areCells = first.length >= MIN_CELLS && shapes > 1;
  return (
    signaturesOf(first) === signaturesOf(second) &&
    kindsOf(signatureOf) === first.length &&
    (areCells || shapes === first.length)
  );
}

/**
 * Similar elements under similar parents form one group, like the cards in all the rows of a grid. Tables are never
 * merged.
 */
export function groupsIn(view: DocumentView): Group[] {
  const groups = new Map<unknown, Map<string, Element[]>>();
  for (const element of queryAll('*', document, view.scopes)) {
    const steps = stepsOf(element);
    if (!steps.length) continue;
    const parent = element.parentElement;
    // A chart's ticks and labels repeat, but are not its data.
    if (parent?.localName === 'tfoot' || element instanceof SVGElement) continue;
    const table = element instanceof HTMLTableRowElement ? element.closest('table') : null;
    const place = table ?? `${signatureOf(parent?.parentElement ?? null)} > ${signatureOf(parent)}`;
    const byStep = groups.get(place) ?? new Map<string, Element[]>();
    groups.set(place, byStep);
    for (const step of steps) {
      const members = byStep.get(step);
      if (members) members.push(element);
      else byStep.set(step, [element]);
    }
  }
  return [...groups.values()].flatMap((byStep) => {
    const found = [...byStep]
      .filter(([, members]) => members.length > 1 && !arePartsOfRecords(members))
      // Wrappers without classes look alike at every level, but one inside another is not a second record.
      .filter(([step, [first, second = null]]) => step !== 'div' || !first?.contains(second))
      .map(([step, members]) => ({ step, members }));
    // If several steps select the same elements, keep the first one that has a class, since it is the most specific.
    const ranked = found.sort((a, b) => Number(b.step.includes('.')) - Number(a.step.includes('.')));
    const isSame = (a: Group, b: Group) => a.members.length === b.members.length && a.members[0] === b.members[0];
    const few = ranked.slice(0, 50);
    return few.filter((group) => few.find((other) => isSame(group, other)) === group);
  });
}

/** The kinds of element in the first levels of a record. */
function shapeOf(element: Element, depth = 0): string[] {
  const children = depth < SHAPE_DEPTH ? [...element.children].slice(0, SIBLING_SAMPLE_SIZE) : [];
  return children.flatMap((child) => [
    `${depth} ${tagOf(child)}`,
    ...classesOf(child).slice(0, 1),
    ...shapeOf(child, depth + 1),
  ]);
}

/**
 * A class that marks one kind of row, such as `edit` beside `log`, makes a more uniform group than the whole list. This
 * returns the largest group that adds only rows of the same shape to `group`.
 */
export function withModifiedRows(group: Group, groups: Group[]): Group {
  const members = new Set(group.members);
  const shapes = group.members.slice(0, SIBLING_SAMPLE_SIZE).map((member) => new Set(shapeOf(member)));
  const core = shapes.reduce((common, shape) => common.intersection(shape));
  const isAlike = (other: Element) => core.intersection(new Set(shapeOf(other))).size > core.size / 2;
  const wider = groups.filter(({ members: all }) => {
    if (all.length <= members.size || !all.includes(group.members[0] as Element)) return false;
    const added = all.filter((member) => !members.has(member));
    return all.length - added.length === members.size && added.slice(0, SIBLING_SAMPLE_SIZE).every(isAlike);
  });
  return wider.reduce((max, other) => (other.members.length > max.members.length ? other : max), group);
}

/** A selector step that matches all these ancestors of the members. */
function sharedStep(level: Element[], byPosition: boolean): string {
  const [first] = level;
  if (!first || level.some((element) => tagOf(element) !== tagOf(first))) return '*';
  // Ids with numbers in them tend to differ on the next page.
  const id = attribute(first, 'id');
  if (level.length === 1 && id && !/\d{2}|:/.test(id)) return `#${CSS.escape(id)}`;
  const shared = classesOf(first).find((name) => level.every((element) => element.classList.contains(name)));
  const step = selectorStep(first, shared);
  const sameTag = [...(first.parentNode?.children ?? [])].filter((sibling) => tagOf(sibling) === tagOf(first));
  return byPosition && level.length === 1 && sameTag.length > 1
    ? `${step}:nth-of-type(${sameTag.indexOf(first) + 1})`
    : step;
}

/** The shortest chain of ancestors that selects exactly the group, or else the one with the fewest extra matches. */
export function selectorFor({ step, members }: Group, view: DocumentView): string {
  let best = { selector: step, matches: Infinity };
  for (const byPosition of [false, true]) {
    let [selector, level] = [step, members];
    for (let depth = 0; depth < MAX_ANCESTORS; depth++) {
      // A bare tag would match too much on the list's other pages.
      const isSpecific = /[.#]|^\[|table/.test(selector) || selector.startsWith('body');
      const matches = queryAll(selector, document, view.scopes).length;
      if (matches === members.length && isSpecific) return selector;
      if (matches >= members.length && matches < best.matches) best = { selector, matches };
      if (level.some((element) => !element.parentElement)) break;
      level = [...new Set(level.flatMap((element) => element.parentElement ?? []))];
      selector = `${sharedStep(level, byPosition)} > ${selector}`;
    }
  }
  return best.selector;
}

/**
 * Whether the element is in a menu, sidebar, header or footer. These repeat too, but are not the page's main content.
 */
export function isPeripheral(element: Element): boolean {
  const landmarks =
    'nav, aside, footer, body > header, [role=navigation], [role=menu], [role=contentinfo], [role=banner]';
  return inclusiveAncestors(element).some((at) => at.matches(landmarks));
}
