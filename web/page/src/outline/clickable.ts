// Elements that have no control's role but that a person can use all the same.
import type { TagNativeControls } from '../../../protocol';
import { attribute, isPageRoot, rehome } from '../dom';

/** Only DevTools can see listeners; the hub passes on what it found. */
const listening = new WeakSet<Element>();

let noted = 0;

export const listenersNoted = () => noted;

export function noteListeners(...found: Node[]): void {
  noted += found.length;
  for (const node of found.filter((node) => node.nodeType === Node.ELEMENT_NODE)) {
    // DevTools also finds listeners in the frames below.
    if (node.ownerDocument === document) listening.add(node as Element);
    else rehome(node);
  }
}

const CONTROLS = 'a[href], button, summary, input, select, textarea';
/** Telling a control apart costs about this share of looking up an element that DevTools found. */
const CONTROLS_PER_LOOKUP = 10;
let flagged: AbortController | undefined;

/** Puts a listener for `flag` on each native control, by which the hub can tell them without looking each up. */
export function flagControls({ flag, candidates }: TagNativeControls): boolean {
  flagged?.abort();
  const controls = flag === null ? [] : document.querySelectorAll(CONTROLS);
  if (flag === null || controls.length > candidates * CONTROLS_PER_LOOKUP) return false;
  const { signal } = (flagged = new AbortController());
  for (const control of controls) control.addEventListener(flag, Boolean, { signal });
  return true;
}

/** Why an element counts as clickable. A pointer cursor is meant for people; the other signs are often machinery. */
export type Sign = 'pointer' | 'draggable' | 'listener' | 'focusable';

export function listens(element: Element): boolean {
  return listening.has(element) || attribute(element, 'onclick') !== null;
}

function mayHaveSign(element: Element): boolean {
  return (
    Element.prototype.hasAttributes.call(element) &&
    Element.prototype.matches.call(element, '[draggable], [onclick], [tabindex]')
  );
}

export function signOf(element: Element, role: string, ownCursor: string | undefined): Sign | undefined {
  if (!ownCursor && !listening.has(element) && !mayHaveSign(element)) return undefined;
  if (isPageRoot(element)) return undefined;
  if (attribute(element, 'draggable') === 'true' || ownCursor === 'grab' || ownCursor === 'move') return 'draggable';
  if (ownCursor === 'pointer') return 'pointer';
  if (listens(element)) return 'listener';
  const tabIndex = attribute(element, 'tabindex');
  return tabIndex !== null && (Number.parseInt(tabIndex) >= 0 || role === 'gridcell') ? 'focusable' : undefined;
}
