// Finds the options of custom lists, dropdowns and suggestion boxes.
import type { FindOptions, ListOption, Options } from '../../../protocol';
import {
  attribute,
  boxOf,
  closest,
  describe,
  elementOf,
  encloses,
  isVisible,
  nameOf,
  normalizeText,
  queryAll,
  referencedBy,
  rootOf,
  shorten,
  visibleLabelOf,
} from '../dom';
import { watchSignal } from '../runtime/watching';

export const MAX_LABELS = 40;
const MAX_OPTIONS = 3000;
const MAX_CHANGES = 500;
/** How far from its field a list with no ARIA roles may be. */
const MAX_LIST_DISTANCE_PX = 80;
const OPTIONS = '[role=option], [role^=menuitem], [role=treeitem]';
const TOGGLES = 'input[type=radio], input[type=checkbox], [role=radio], [role=checkbox]';

let changed = new Set<Element>();
let observer: MutationObserver | undefined;

/** Starts recording which elements change, because a dropdown's options will appear among them. */
export function watchForOptions(): void {
  observer?.disconnect();
  changed = new Set();
  const current = (observer = new MutationObserver((records) => {
    for (const { target, addedNodes, type } of records) {
      for (const node of type === 'childList' ? addedNodes : [target]) if (node instanceof Element) changed.add(node);
    }
    if (changed.size > MAX_CHANGES) current.disconnect();
  }));
  current.observe(document, { subtree: true, childList: true, attributeFilter: ['class', 'style', 'hidden', 'open'] });
  watchSignal().addEventListener('abort', stopWatchingForOptions);
}

function stopWatchingForOptions(): void {
  observer?.disconnect();
  changed.clear();
}

export function isSelected(option: Element): boolean {
  if (option instanceof HTMLInputElement) return option.checked;
  const explicit = ['aria-checked', 'aria-pressed', 'aria-selected'].map((name) => attribute(option, name));
  return explicit.find((state) => state !== null) === 'true';
}

export function optionsInside(list: Element): Element[] {
  const options = queryAll(OPTIONS, list);
  const all = options.length ? options : queryAll(TOGGLES, list);
  return all
    .slice(0, MAX_OPTIONS)
    .filter((it) => attribute(it, 'aria-hidden') !== 'true' && (isVisible(it) || visibleLabelOf(it)));
}

/** The rows of anything that has appeared near the field since `watchForOptions`. */
function rowsNear(field: Element): Element[] {
  const fieldBox = boxOf(field);
  const isNear = (it: Element) => {
    const box = boxOf(it);
    const gap = Math.max(
      box.top - fieldBox.bottom,
      fieldBox.top - box.bottom,
      box.left - fieldBox.right,
      fieldBox.left - box.right,
    );
    return gap < MAX_LIST_DISTANCE_PX;
  };
  const recent = [...changed].filter((it) => it.isConnected && !encloses(it, field) && !encloses(field, it));
  const lists = recent.filter(
    (it) => isNear(it) || (it.parentElement && !encloses(it.parentElement, field) && isNear(it.parentElement)),
  );
  return rowsIn(lists);
}

function rowsIn(lists: Element[]): Element[] {
  const isBlock = (it: Element) => !getComputedStyle(it).display.startsWith('inline');
  const blocks = lists.flatMap((list) => [list, ...list.querySelectorAll('*')].slice(0, MAX_OPTIONS)).filter(isBlock);
  const isRow = (it: Element) => it.matches('li') || ![...it.children].some(isBlock);
  const rows = [...new Set(blocks)].filter((it) => isRow(it) && it.textContent.trim() && isVisible(it));
  return rows.filter((row) => !rows.some((outer) => outer !== row && outer.contains(row)));
}

function optionsOf(field: Element): Element[] {
  const owner = closest(field, (at) => at.matches('[aria-controls], [aria-owns]')) ?? field;
  const owned = ['aria-controls', 'aria-owns'].flatMap((name) => referencedBy(owner, name));
  const explicit = [field, ...owned].flatMap(optionsInside);
  if (explicit.length) return [...new Set(explicit)];
  // The observer does not see into shadow roots, so options there always count as recent.
  const isRecent = (it: Element) =>
    rootOf(it) !== document || closest(it, (at) => changed.has(at) && !encloses(at, field));
  const recent = queryAll(OPTIONS)
    .slice(0, MAX_OPTIONS)
    .filter((it) => isRecent(it) && isVisible(it));
  if (recent.length) return recent;
  const unmarked = rowsIn(owned.filter((list) => list.matches('[role=listbox], [role=menu]')));
  return unmarked.length ? unmarked : rowsNear(field);
}

/**
 * The candidates that match `wanted` best. Tries exact matches, then case-insensitive ones, and then whole words within
 * the label, which is the first of a candidate's texts.
 */
export function bestMatches<T>(candidates: T[], wanted: string, textsOf: (candidate: T) => string[]) {
  const fold = (text: string) => normalizeText(text).normalize('NFKC').toLowerCase();
  const words = (text: string) =>
    ` ${fold(text)
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()} `;
  const texts = candidates.map(textsOf);
  const tests: ((texts: string[]) => boolean)[] = [
    ([label = '']) => normalizeText(label) === normalizeText(wanted),
    (all) => all.includes(wanted),
    (all) => all.some((text) => fold(text) === fold(wanted)),
    ([label = '']) => words(wanted).trim() !== '' && words(label).includes(words(wanted)),
  ];
  for (const [rank, test] of tests.entries()) {
    const found = candidates.filter((_, n) => test(texts[n] ?? []));
    if (found.length) return { found, exact: rank < tests.length - 1 };
  }
  return { found: [], exact: false };
}

export function findOptions({ node, wanted }: FindOptions): Options {
  const options = optionsOf(elementOf(node));
  const labelOf = (option: Element) => nameOf(option, undefined, true);
  const textsOf = (option: Element) => [
    labelOf(option),
    ...['value', 'data-value'].flatMap((name) => attribute(option, name) ?? []),
  ];
  const describeOption = (option: Element, exact: boolean): ListOption => ({
    element: describe(option),
    exact,
    selected: isSelected(option),
  });
  const matched = wanted.map((text) => bestMatches(options, text, textsOf));
  const isWanted = (option: Element) => matched.some(({ found }) => found.includes(option));
  return {
    matches: matched.map(({ found, exact }) =>
      found.slice(0, MAX_LABELS).map((option) => describeOption(option, exact)),
    ),
    extraSelected: options
      .filter((option) => isSelected(option) && !isWanted(option))
      .map((option) => describeOption(option, true)),
    labels: options.slice(0, MAX_LABELS).map((option) => shorten(labelOf(option), 80)),
  };
}
