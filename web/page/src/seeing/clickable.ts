// Elements that have no control's role but that a person can use all the same.
import type { NodeId } from '../../../protocol';
import { attribute } from '../dom';
import { isPageRoot } from '../dom/visibility';
import { elementOf, NodeGone } from '../nodes';

/** Only DevTools can see listeners; the hub passes on what it found. */
const listening = new WeakSet<Element>();

export function noteListeners(nodes: NodeId[]): void {
  for (const node of nodes) {
    try {
      listening.add(elementOf(node));
    } catch (error) {
      if (!(error instanceof NodeGone)) throw error;
    }
  }
}

/** Why an element counts as clickable. A pointer cursor is meant for people; the other signs are often machinery. */
export type Sign = 'pointer' | 'draggable' | 'listener' | 'focusable';

export function signOf(element: Element, role: string, ownCursor: string | undefined): Sign | undefined {
  if (isPageRoot(element)) return undefined;
  if (attribute(element, 'draggable') === 'true' || ownCursor === 'grab' || ownCursor === 'move') return 'draggable';
  if (ownCursor === 'pointer') return 'pointer';
  if (listening.has(element) || attribute(element, 'onclick') !== null) return 'listener';
  const tabIndex = attribute(element, 'tabindex');
  return tabIndex !== null && (Number.parseInt(tabIndex) >= 0 || role === 'gridcell') ? 'focusable' : undefined;
}
