// Finds the options of custom lists, dropdowns and suggestion boxes.
import type { FindOptions, ListOption, Options } from '../../../protocol';
import {
  attribute,
  boxOf,
  closest,
  describe,
  elementOf,
  encloses,
  focusedElement,
  inclusiveAncestors,
  isClosedListBox,
  isPageRoot,
  isVisible,
  nameOf,
  normalizeText,
  queryAll,
  referencedBy,
  parentOf,
  rootOf,
  shorten,
  visibleLabelOf,
} from '../dom';
import { blankAround } from '../dom/virtual-lists';
import { watchSignal } from '../runtime/watching';
import { hasCheckMark } from './check-marks';
import { openerOf } from './faces';
import { selectBehind } from './stand-ins';

export const MAX_LABELS = 40;
const MAX_OPTIONS = 3000;
const MAX_CHANGES = 500;
const MIN_ICON_OPTIONS = 3;
const MAX_WIDGET_DEPTH = 3;
/** How far from its field a list with no ARIA roles may be. */
const MAX_LIST_DISTANCE_PX = 80;
const OPTIONS = '[role=option], [role^=menuitem], [role=treeitem], [role=row][aria-selected]';
export const TOGGLES =
  'input[type=radio], input[type=checkbox], [role=radio], [role=checkbox], [role=switch], [aria-pressed]';
const BRANCHES = '[aria-haspopup], [aria-expanded], [class*=expand], [class*=submenu]';
const TAG_FIELD_CLASS = /(^|[\s_-])(tags?|chips?|tokens?)[_-]?(input|field)?(\s|$)/i;
const MULTI_SELECT_CLASS = /select\S*[_-]multi(ple)?(\s|$)/i;
const STATES = ['aria-checked', 'aria-pressed', 'aria-selected'];

/** What a field's list has shown during this fill. It is kept because the list closes once an option is chosen. */
interface Seen {
  options: Set<Element>;
  labels: Set<string>;
  /** The field's text when the options were last looked at. */
  typed?: string;
  isMultiple: boolean;
  isNested?: boolean;
  /** The labels that had a check mark when they were last seen. */
  marked: Set<string>;
}

let seen = new WeakMap<Element, Seen>();
let changed = new Set<Element>();
let observer: MutationObserver | undefined;

/** Starts recording which elements change, because a dropdown's options will appear among them. */
export function watchForOptions(): void {
  observer?.disconnect();
  changed = new Set();
  seen = new WeakMap();
  const current = (observer = new MutationObserver((records) => {
    for (const { target, addedNodes, type } of records) {
      for (const node of type === 'childList' ? addedNodes : [target]) if (node instanceof Element) changed.add(node);
    }
    if (changed.size > MAX_CHANGES) changed = new Set(changedElements());
    if (changed.size > MAX_CHANGES) current.disconnect();
  }));
  current.observe(document, { subtree: true, childList: true, attributeFilter: ['class', 'style', 'hidden', 'open'] });
  watchSignal().addEventListener('abort', stopWatchingForOptions);
}

function stopWatchingForOptions(): void {
  observer?.disconnect();
  changed.clear();
}

export const changedElements = () => [...changed].filter((it) => it.isConnected);

export function seenIn(field: Element): Seen {
  const known = seen.get(field) ?? { options: new Set(), labels: new Set(), marked: new Set(), isMultiple: false };
  seen.set(field, known);
  return known;
}

/** The native input that says whether an option is chosen: the option itself, or a checkbox in one with no state. */
function toggleOf(option: Element): HTMLInputElement | null {
  if (option instanceof HTMLInputElement) return option;
  return STATES.some((name) => option.hasAttribute(name)) ? null : option.querySelector('input[type=checkbox]');
}

export function isSelected(option: Element): boolean {
  const toggle = toggleOf(option);
  if (toggle) return toggle.checked;
  return STATES.map((name) => attribute(option, name)).find((state) => state !== null) === 'true';
}

export function hasState(option: Element): boolean {
  return toggleOf(option) !== null || STATES.some((name) => attribute(option, name) !== null);
}

/**
 * Whether check marks say what is chosen. In a list that is steered from a search box, `aria-selected` often marks only
 * the highlighted row. In cmdk it always does.
 */
function usesMarks(options: Element[]): boolean {
  const [first] = options;
  if (!first || first.matches('input, [aria-checked], [aria-pressed]')) return false;
  if (first.matches('[cmdk-item]')) return true;
  const isSteered = !hasState(first) || focusedElement()?.matches('input[aria-controls]');
  if (!isSteered || allowsSeveral(options)) return false;
  const marked = options.filter(hasCheckMark);
  return marked.length < options.length && marked.some((option) => !isSelected(option));
}

export function selectedAmong(options: Element[]): Element[] {
  if (usesMarks(options)) return options.filter(hasCheckMark);
  const selected = options.filter(isSelected);
  // A rating may check every star up to the chosen one.
  return selected.every((it) => attribute(it, 'role') === 'radio') ? selected.slice(-1) : selected;
}

export function allowsSeveral([option]: Element[]): boolean {
  if (!option) return false;
  if (option.contains(toggleOf(option)?.parentElement ?? null)) return true;
  return !!closest(option, (at) => at.matches('[aria-multiselectable=true], [role=menuitemcheckbox]'));
}

/** Like `queryAll`, and also finds what a web component's slots show. */
export function queryWithSlots(selector: string, scope: Element): Element[] {
  const slots = [...scope.querySelectorAll('slot')];
  const slotted = slots.flatMap((slot) => slot.assignedElements({ flatten: true }));
  const inSlots = slotted.flatMap((it) => (it.matches(selector) ? [it] : queryAll(selector, it)));
  return [...new Set([...queryAll(selector, scope), ...inSlots])];
}

export function optionsInside(list: Element): Element[] {
  const options = queryWithSlots(OPTIONS, list);
  const all = options.length ? options : queryWithSlots(TOGGLES, list);
  return all
    .slice(0, MAX_OPTIONS)
    .filter((it) => attribute(it, 'aria-hidden') !== 'true' && (isVisible(it) || visibleLabelOf(it)));
}

export const gapBetween = (a: DOMRect, b: DOMRect) =>
  Math.max(a.top - b.bottom, b.top - a.bottom, a.left - b.right, b.left - a.right);

/** Whether this is a neighbouring combobox's face. That changes as it loses the focus, and may have the same words. */
function isInOtherWidget(row: Element, field: Element): boolean {
  const around = [...inclusiveAncestors(row).take(MAX_WIDGET_DEPTH)].filter((at) => !encloses(at, field));
  const widget = around.at(-1);
  return !!widget && !around.some(floats) && widget.querySelector('input[role=combobox]') !== null;
}

/** The rows of anything that has appeared near the field since `watchForOptions`. */
function rowsNear(field: Element): Element[] {
  const fieldBox = boxOf(field);
  const isNear = (it: Element) => gapBetween(boxOf(it), fieldBox) < MAX_LIST_DISTANCE_PX;
  // A list may be inside its field, but then it is drawn outside the field's box or below its first line.
  const isBeside = (it: Element) => boxOf(it).bottom > fieldBox.bottom + 4 || boxOf(it).top < fieldBox.top - 4;
  const isList = (it: Element) => isBeside(it) || (encloses(field, it) && it.childElementCount > 1);
  const inOwnBox = (it: Element) =>
    encloses(it, field) ? [...it.children, ...(it === field ? [] : field.children)] : it;
  const isSmall = (it: Element) => !encloses(it, field) || boxOf(it).height < fieldBox.height + MAX_LIST_DISTANCE_PX;
  // A class on the field or its wrapper often shows the list.
  const candidates = changedElements().filter(isSmall).flatMap(inOwnBox);
  const recent = candidates.filter((it) => !encloses(it, field) && isList(it));
  const lists = recent.filter(
    (it) => isNear(it) || (it.parentElement && !encloses(it.parentElement, field) && isNear(it.parentElement)),
  );
  return rowsIn(lists).filter((row) => !isInOtherWidget(row, field));
}

function rowsIn(lists: Element[]): Element[] {
  const isBlock = (it: Element) => !getComputedStyle(it).display.startsWith('inline');
  const blocks = lists.flatMap((list) => [list, ...list.querySelectorAll('*')].slice(0, MAX_OPTIONS)).filter(isBlock);
  const holdsOpenList = (item: Element) => item.querySelector('li')?.checkVisibility() === true;
  // An icon beside the text is a block too if the row is a flex container.
  const isRow = (it: Element) =>
    (it.matches('li') && !holdsOpenList(it)) ||
    ![...it.children].some((child) => isBlock(child) && child.textContent.trim());
  const isAnnouncement = (it: Element) => it.matches('[aria-live], [role=status]');
  const rows = [...new Set(blocks)].filter(
    (it) => isRow(it) && !isAnnouncement(it) && it.textContent.trim() && isVisible(it),
  );
  // In a picker for icons, the options have no text, and the rows that have some are its headings.
  const icons = [...new Set(lists.flatMap((list) => [...list.querySelectorAll('button')]))].filter(
    (it) => !it.textContent.trim() && isVisible(it) && !rows.some((row) => row.contains(it)),
  );
  if (icons.length >= rows.length && new Set(icons.map(labelOf)).size >= MIN_ICON_OPTIONS) return icons;
  const outermost = rows.filter((row) => !rows.some((outer) => outer !== row && outer.contains(row)));
  // A link is one choice. Its later lines describe the first.
  return outermost.filter((row, n) => !outermost[n - 1]?.closest('a[href]')?.contains(row));
}

export const floats = (it: Element) => !isPageRoot(it) && /absolute|fixed/.test(getComputedStyle(it).position);

/** Whether the element is in a box that floats over the page, apart from the field. */
export const isInPopup = (element: Element, field: Element) =>
  closest(element, (at) => floats(at) && !encloses(at, field)) !== undefined;

/** Whether a list has appeared at a text field. One line that is not floating is a message, such as "Too short". */
export function showsSuggestions(field: Element): boolean {
  if (field.ariaExpanded === 'true') return true;
  const lists = changedElements().filter((it) => !encloses(it, field));
  const options = lists.flatMap((it) => (it.matches(OPTIONS) ? it : (it.querySelector(OPTIONS) ?? [])));
  if (options.some(isVisible)) return true;
  const rows = changed.size ? rowsNear(field) : [];
  const apart = rows.filter((row) => !row.closest('label') && gapBetween(boxOf(row), boxOf(field)) > -4);
  return apart.length > 1 || apart.some((row) => isInPopup(row, field));
}

/** The search box in the popup that holds the field's list. */
function filterOf(field: Element, [option]: Element[]): Element | undefined {
  const inList = option ?? ['aria-controls', 'aria-owns'].flatMap((name) => referencedBy(field, name))[0];
  const popups = inList ? inclusiveAncestors(inList).filter((at) => floats(at) && !encloses(at, field)) : [];
  const popup = [...popups].at(-1);
  const inputs = popup ? queryAll('input:is([type=text], [type=search], :not([type]))', popup).filter(isVisible) : [];
  return inputs.length === 1 ? inputs[0] : undefined;
}

function optionsOf(field: Element): Element[] {
  const owner = closest(field, (at) => at.matches('[aria-controls], [aria-owns]')) ?? field;
  const owned = ['aria-controls', 'aria-owns'].flatMap((name) => referencedBy(owner, name));
  const explicit = [...(isClosedListBox(field) ? [] : [field]), ...owned].flatMap(optionsInside);
  if (explicit.length) return [...new Set(explicit)];
  // The observer does not see into shadow roots. Options there count as recent if they float or share the field's root,
  // since the others belong to some list or grid of the page.
  const mayHaveOpened = (it: Element) =>
    (rootOf(it) === rootOf(field) && !it.matches('[role=row]')) || isInPopup(it, field);
  const isRecent = (it: Element) =>
    (rootOf(it) !== document && mayHaveOpened(it)) || closest(it, (at) => changed.has(at) && !encloses(at, field));
  // A field that names its list takes no options from the list of another.
  const others = owned.length ? queryAll('[role=combobox][aria-controls]').filter((it) => !encloses(it, field)) : [];
  const foreign = others
    .flatMap((it) => referencedBy(it, 'aria-controls'))
    .filter((it) => !owned.some((own) => encloses(own, it)));
  const recent = queryAll(OPTIONS)
    .slice(0, MAX_OPTIONS)
    .filter(
      (it) =>
        isRecent(it) && isVisible(it) && !closest(it, isClosedListBox) && !foreign.some((list) => encloses(list, it)),
    );
  if (recent.length) return recent;
  // A virtual list may keep its roles in an invisible copy, beside the rows that it draws.
  const drawn = (list: Element) => (list.checkVisibility() && !boxOf(list).width && parentOf(list)) || list;
  const lists = owned.filter((list) => list.matches('[role=listbox], [role=menu]')).map(drawn);
  const unmarked = rowsIn(lists.filter((list) => !encloses(list, field)));
  // If the list is inside the field, then whatever else is there belongs to its face.
  const holdsList = lists.some((list) => list !== field && encloses(field, list));
  const rows = unmarked.length || holdsList ? unmarked : rowsNear(field);
  // Where options have had a role, a row without one is a message, such as `No results for "Plum"`.
  const hadRoles = seenIn(field)
    .options.values()
    .some((option) => option.matches(OPTIONS));
  return hadRoles ? rows.filter((row) => getComputedStyle(row).cursor === 'pointer') : rows;
}

export const fold = (text: string) => normalizeText(text).normalize('NFKC').toLowerCase();

/** Whether `part` occurs in `text` as whole words. */
export function hasWords(text: string, part: string): boolean {
  const words = (it: string) =>
    fold(it)
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
  return words(part) !== '' && ` ${words(text)} `.includes(` ${words(part)} `);
}

/**
 * The candidates that match `wanted` best. Tries exact matches, then case-insensitive ones, and then whole words within
 * the label, which is the first of a candidate's texts.
 */
export function bestMatches<T>(candidates: T[], wanted: string, textsOf: (candidate: T) => string[]) {
  const texts = candidates.map(textsOf);
  const tests: ((texts: string[]) => boolean)[] = [
    ([label = '']) => normalizeText(label) === normalizeText(wanted),
    (all) => all.includes(wanted),
    (all) => all.some((text) => fold(text) === fold(wanted)),
    ([label = '']) => hasWords(label, wanted),
  ];
  for (const [rank, test] of tests.entries()) {
    const found = candidates.filter((_, n) => test(texts[n] ?? []));
    if (found.length) return { found, exact: rank < tests.length - 1 };
  }
  return { found: [], exact: false };
}

export function labelOf(option: Element): string {
  // The stars of a rating differ only in their position.
  const isStar = option.matches('[role=radio]:not([aria-label], [aria-labelledby])') && !option.textContent.trim();
  return (isStar && attribute(option, 'aria-posinset')) || nameOf(option, undefined, true);
}

export const textsOf = (option: Element) => [
  labelOf(option),
  // The label includes the names of icons.
  normalizeText(option.textContent),
  ...['value', 'data-value'].flatMap((name) => attribute(option, name) ?? []),
];

/** The pane that scrolls a virtual list, which is one that holds only the rows near those in view. */
function virtualPaneOf(options: Element[]): Element | undefined {
  const [first, last] = [options[0], options.at(-1)];
  if (!first || !last) return undefined;
  const scrolls = (at: Element) => at.scrollHeight > at.clientHeight && getComputedStyle(at).overflowY !== 'visible';
  const pane = inclusiveAncestors(first).drop(1).take(5).find(scrolls);
  return pane && blankAround([boxOf(first), boxOf(last)], pane) > 3 * boxOf(first).height ? pane : undefined;
}

export function findOptions({ node, wanted, scrollToPage }: FindOptions): Options {
  const field = elementOf(node);
  const options = optionsOf(field);
  const known = seenIn(field);
  for (const option of options) known.options.add(option);
  for (const option of options) known.labels.add(fold(labelOf(option)));
  known.typed = field instanceof HTMLInputElement && !wanted.length ? known.typed : (field as HTMLInputElement).value;
  const select = selectBehind(field);
  const hasMarks = usesMarks(options);
  const isInClass = (name: RegExp, levels: number) =>
    inclusiveAncestors(field)
      .take(levels)
      .some((at) => name.test(attribute(at, 'class') ?? ''));
  const isForTags = isInClass(TAG_FIELD_CLASS, 3) || isInClass(MULTI_SELECT_CLASS, 7);
  // Marks do not say how many are allowed. A text field's suggestions count as choices only once one is marked.
  const mayMarkSeveral = hasMarks && (!(field instanceof HTMLInputElement) || options.some(hasCheckMark));
  known.isMultiple ||= select?.multiple ?? (allowsSeveral(options) || mayMarkSeveral || isForTags);
  known.isNested ||= options.some((option) => option.matches(BRANCHES));

  const selected = selectedAmong(options);
  for (const option of hasMarks ? options : [])
    known.marked[selected.includes(option) ? 'add' : 'delete'](fold(labelOf(option)));
  const describeOption = (option: Element, exact: boolean): ListOption => ({
    element: describe(option),
    label: labelOf(option),
    exact,
    selected: selected.includes(option),
    isLink: option.matches('a[href], a[href] *, :has(a[href]:not([href^="#"]))'),
  });
  const values = new Map([...(select?.options ?? [])].map(({ label, value }) => [fold(label), value]));
  const withValue = (option: Element) => [textsOf(option), (select && values.get(fold(labelOf(option)))) ?? []].flat();
  const matched = wanted.map((text) => bestMatches(options, text, withValue));
  const filter = filterOf(field, options);
  const isWanted = (option: Element) => matched.some(({ found }) => found.includes(option));
  const expanded = attribute(field, 'aria-expanded');
  const result = {
    matches: matched.map(({ found, exact }) => found.slice(0, MAX_LABELS).map((it) => describeOption(it, exact))),
    extraSelected: selected.filter((option) => !isWanted(option)).map((option) => describeOption(option, true)),
    labels: options.slice(0, MAX_LABELS).map((option) => shorten(labelOf(option), 80)),
    commaLabels: [...known.labels, ...values.keys()].filter((label) => label.includes(',')).slice(0, MAX_OPTIONS),
    opener: describe(openerOf(field)),
    expanded: expanded === null ? null : expanded === 'true',
    multiple: known.isMultiple,
    hasState: [...known.options].some(hasState),
    hasMarks,
    isNested: known.isNested,
    filter: filter ? describe(filter) : null,
    scrolled: false,
  };
  const pane = scrollToPage === null || matched.every(({ exact }) => exact) ? undefined : virtualPaneOf(options);
  const top = (scrollToPage ?? 0) * (pane?.clientHeight ?? 0);
  if (!pane || top >= pane.scrollHeight) return result;
  pane.scrollTo({ top, behavior: 'instant' });
  return { ...result, scrolled: true };
}
