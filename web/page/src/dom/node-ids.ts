import type { NodeId } from '../../../protocol';

// Ids are kept here rather than in attributes, so that the page's DOM is not modified.
const ids = new WeakMap<Element, NodeId>();
const elements = new Map<NodeId, WeakRef<Element>>();
const collected = new FinalizationRegistry<NodeId>((id) => elements.get(id)?.deref() ?? elements.delete(id));
/** The id that an element had before it took over another's. Both name it. */
const secondIds = new WeakMap<Element, NodeId>();
/** The id that an element has passed on, in case its successor is replaced too. */
const formerIds = new WeakMap<Element, NodeId>();
let lastId = 0;
let findSuccessors: (() => void) | undefined;

export class NodeGoneError extends Error {
  constructor(readonly node: NodeId) {
    super(`node ${node} has left the document`);
  }
}

export function idOf(element: Element): NodeId {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++lastId;
    assign(id, element);
  }
  return id;
}

function assign(id: NodeId, element: Element): void {
  ids.set(element, id);
  elements.set(id, new WeakRef(element));
  collected.register(element, id);
}

/** Passes each key's id to its value. All ids move at once, so elements can swap them. */
export function reassignIds(successors: Map<Element, Element>): void {
  const moves = [...successors].map(([from, to]) => ({ from, to, id: ids.get(from) ?? formerIds.get(from) }));
  for (const { from, id } of moves) {
    if (id !== undefined && !from.isConnected) formerIds.set(from, id);
    ids.delete(from);
    forgetSecondId(from);
  }
  for (const { to, id } of moves) {
    const own = ids.get(to);
    if (id === undefined || id === own) continue;
    forgetSecondId(to);
    if (own !== undefined) secondIds.set(to, own);
    // An earlier successor must not keep the id, since the page could put it back.
    const holder = elements.get(id)?.deref();
    if (holder && ids.get(holder) === id) ids.delete(holder);
    assign(id, to);
  }
}

function forgetSecondId(element: Element): void {
  const id = secondIds.get(element);
  if (id !== undefined) elements.delete(id);
  secondIds.delete(element);
}

/** `find` is called before an id is reported as gone, and may reassign it. */
export function beforeNodeGone(find: () => void): void {
  findSuccessors = find;
}

export function connectedElementOf(id: NodeId): Element | undefined {
  const element = elements.get(id)?.deref();
  return element?.isConnected ? element : undefined;
}

/** Also finds a detached element, such as a file input that a script created only to click it. */
export function elementEvenIfDetached(id: NodeId): Element {
  return elements.get(id)?.deref() ?? elementOf(id);
}

export function elementOf(id: NodeId): Element {
  if (!connectedElementOf(id)) findSuccessors?.();
  const element = connectedElementOf(id);
  if (!element) throw new NodeGoneError(id);
  return element;
}
