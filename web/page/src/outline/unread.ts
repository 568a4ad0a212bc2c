// The parts of a page that a walk has left unread, and the rules by which it leaves them.
import { MAX_MERGED_ELEMENTS } from './blocks';
import { linesOf, type Item, type UnreadNodes } from './model';

/** Where a walk is: about to read `siblings[start]`, a child of `parent`. */
interface Position {
  parent: Element;
  siblings: Node[];
  start: number;
  /** The number of elements read so far, and since the last one that was in the viewport. */
  read: number;
  readSinceView: number;
}

/** Returns how many siblings the walk leaves unread from there on. */
export type SkipRule = (position: Position) => number;

/** A smaller element may be shown as one line, and so is read whole or not at all. */
export function hasManyDescendants(element: Element, children: Node[] = []): boolean {
  return children.length > MAX_MERGED_ELEMENTS || element.getElementsByTagName('*').item(MAX_MERGED_ELEMENTS) !== null;
}

export function unreadIn(items: Item[]): UnreadNodes[] {
  return items.flatMap(linesOf).flatMap(({ unread }) => unread ?? []);
}

export function skipAfter(elements: number): SkipRule {
  return ({ parent, siblings, start, read }) =>
    read > elements && hasManyDescendants(parent, siblings) ? siblings.length - start : 0;
}

export function skipNodes(nodes: Set<Node | undefined>): SkipRule {
  return ({ siblings, start }) => {
    let end = start;
    while (nodes.has(siblings[end])) end++;
    return end - start;
  };
}
