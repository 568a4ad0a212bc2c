// Elements that have no control's role but that a person can use all the same.
import type { TagNativeControls } from '../../../protocol';
import { attribute, isPageRoot, restorePrototype } from '../dom';

/** Only DevTools can see listeners; the hub passes on what it found. */
const withListeners = new WeakSet<Element>();

let notedCount = 0;

export const listenerCount = () => notedCount;

export function noteListeners(...found: Node[]): void {
  notedCount += found.length;
  for (const node of found.filter((node) => node.nodeType === Node.ELEMENT_NODE)) {
    // DevTools also finds listeners in the frames below.
    if (node.ownerDocument === document) withListeners.add(node as Element);
    else restorePrototype(node);
  }
}

const CONTROLS = 'a[href], button, summary, input, select, textarea';
/** Telling a control apart costs about this share of looking up an element that DevTools found. */
const CONTROLS_PER_LOOKUP = 10;
let tagListeners: AbortController | undefined;

/** Puts a listener for `flag` on each native control, by which the hub can tell them without looking each up. */
export function tagNativeControls({ flag, candidates }: TagNativeControls): boolean {
  tagListeners?.abort();
  const controls = flag === null ? [] : document.querySelectorAll(CONTROLS);
  if (flag === null || controls.length > candidates * CONTROLS_PER_LOOKUP) return false;
  const { signal } = (tagListeners = new AbortController());
  for (const control of controls) control.addEventListener(flag, Boolean, { signal });
  return true;
}

/** Why an element counts as clickable. A pointer cursor is meant for people; the other signs are often machinery. */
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
  if (ownCursor === 'pointer') return 'pointer';
  if (hasListener(element)) return 'listener';
  const tabIndex = attribute(element, 'tabindex');
  return tabIndex !== null && (Number.parseInt(tabIndex) >= 0 || role === 'gridcell') ? 'focusable' : undefined;
}
