// Detects elements that can be clicked although they have no control role.
import type { TagNativeControls } from '../../../protocol';
import { attribute, isPageRoot, restorePrototype, tagOf } from '../dom';

/** Only DevTools can see event listeners, so the hub reports them through `noteListeners`. */
const withListeners = new WeakSet<Element>();

let notedCount = 0;

export const listenerCount = () => notedCount;

export function noteListeners(...found: Node[]): void {
  notedCount += found.length;
  for (const node of found.filter((node) => node.nodeType === Node.ELEMENT_NODE)) {
    // DevTools also returns listeners in child frames, and passing those nodes here gave them this frame's prototypes.
    if (node.ownerDocument === document) withListeners.add(node as Element);
    else restorePrototype(node);
  }
}

const CONTROLS = 'a[href], button, summary, input, select, textarea';
/** Tagging this many controls costs about as much as resolving one element that DevTools found. */
const CONTROLS_PER_LOOKUP = 10;
let tagListeners: AbortController | undefined;

/**
 * Adds a listener of type `flag` to each native control, so that the hub can skip those in DevTools' list of listeners
 * without resolving each one. Returns false if that would not save time.
 */
export function tagNativeControls({ flag, candidates }: TagNativeControls): boolean {
  tagListeners?.abort();
  const controls = flag === null ? [] : document.querySelectorAll(CONTROLS);
  if (flag === null || controls.length > candidates * CONTROLS_PER_LOOKUP) return false;
  const { signal } = (tagListeners = new AbortController());
  for (const control of controls) control.addEventListener(flag, Boolean, { signal });
  return true;
}

/** Why an element seems clickable. A pointer cursor is aimed at people, so it is more reliable than the other hints. */
export type ClickHint = 'pointer' | 'draggable' | 'listener' | 'focusable';

export function hasListener(element: Element): boolean {
  return withListeners.has(element) || attribute(element, 'onclick') !== null;
}

function mayHaveClickHint(element: Element): boolean {
  return (
    Element.prototype.hasAttributes.call(element) &&
    Element.prototype.matches.call(element, '[draggable], [onclick], [tabindex]')
  );
}

export function clickHintOf(element: Element, role: string, ownCursor: string | undefined): ClickHint | undefined {
  if (!ownCursor && !withListeners.has(element) && !mayHaveClickHint(element)) return undefined;
  if (isPageRoot(element)) return undefined;
  if (attribute(element, 'draggable') === 'true' || ownCursor === 'grab' || ownCursor === 'move') return 'draggable';
  // An icon that is drawn over a control lets clicks through to it.
  const isDecoration = () => element.ariaHidden === 'true' && getComputedStyle(element).pointerEvents === 'none';
  if (ownCursor === 'pointer' && !isDecoration()) return 'pointer';
  if (hasListener(element)) return 'listener';
  const tabIndex = attribute(element, 'tabindex');
  return tabIndex !== null && (Number.parseInt(tabIndex) >= 0 || role === 'gridcell') ? 'focusable' : undefined;
}

const MAX_SHARING_CHILDREN = 100;

const lookOf = (element: Element) => `${tagOf(element)} ${attribute(element, 'class')?.split(' ')[0] ?? ''}`;

export function hasLookAlikeSibling(element: Element): boolean {
  const siblings = [element.previousElementSibling, element.nextElementSibling];
  return siblings.some((sibling) => sibling && lookOf(sibling) === lookOf(element));
}

/** Whether one `data-` attribute has another value on each item, which is how a shared listener tells them apart. */
function haveOwnData(items: Element[]): boolean {
  const names = items[0]?.getAttributeNames().filter((name) => /^data-(?!test|cy|qa)/.test(name)) ?? [];
  return names.some((name) => new Set(items.map((item) => attribute(item, name))).size === items.length);
}

/** Whether the items' ids differ only in a number, as those of records do. */
function haveNumberedIds(items: Element[]): boolean {
  const ids = items.map((item) => attribute(item, 'id') ?? '');
  return new Set(ids).size === items.length && new Set(ids.map((id) => id.replace(/\d+/g, '0'))).size === 1;
}

/** A click on the middle of an item that holds a list would land on one of that list's rows. */
function rowsOf(item: Element): Element[] {
  const inner = item.querySelector(':scope > :is(ul, ol)');
  if (!inner?.checkVisibility()) return [item];
  return [...item.children].flatMap((child) => (child === inner ? [...inner.children].flatMap(rowsOf) : child));
}

/**
 * If the element is a list that handles the clicks on its items, makes each item clickable and returns true. A row is
 * not such a list: it has siblings that look like it.
 */
export function shareWithChildren(element: Element, hint: ClickHint): boolean {
  if ((hint !== 'listener' && hint !== 'pointer') || /^(form|tr|pre|code)$/.test(tagOf(element))) return false;
  const { childElementCount: count, firstElementChild: first } = element;
  if (!first || count < 2 || count > MAX_SHARING_CHILDREN) return false;
  const items = [...element.children];
  // The classes of a list's items may differ, as when one is highlighted.
  const isAlike = (item: Element) => (tagOf(first) === 'li' ? tagOf(item) === 'li' : lookOf(item) === lookOf(first));
  if (!items.every((item) => isAlike(item) && item.textContent.trim())) return false;
  const controls = element.querySelectorAll(`${CONTROLS}, [role], [contenteditable]`).values();
  if (controls.some((control) => control.checkVisibility()) || element.closest('[contenteditable]')) return false;
  if (!/^(li|tr)$/.test(tagOf(first))) {
    const areAlike = hint === 'pointer' && count > 2 && first.hasAttribute('class');
    if (hasLookAlikeSibling(element) || !(areAlike || haveOwnData(items) || haveNumberedIds(items))) return false;
  }
  for (const item of items.flatMap(rowsOf)) withListeners.add(item);
  return true;
}
