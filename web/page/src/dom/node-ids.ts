import type { NodeId } from '../../../protocol';

// Ids are kept here rather than in attributes, so that the page's DOM is not modified.
const ids = new WeakMap<Element, NodeId>();
const elements = new Map<NodeId, WeakRef<Element>>();
const collected = new FinalizationRegistry<NodeId>((id) => elements.delete(id));
let lastId = 0;

export class NodeGoneError extends Error {
  constructor(readonly node: NodeId) {
    super(`node ${node} has left the document`);
  }
}

export function idOf(element: Element): NodeId {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++lastId;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

/** Also finds a detached element, such as a file input that a script created only to click it. */
export function elementEvenIfDetached(id: NodeId): Element {
  return elements.get(id)?.deref() ?? elementOf(id);
}

export function elementOf(id: NodeId): Element {
  const element = elements.get(id)?.deref();
  if (!element?.isConnected) throw new NodeGoneError(id);
  return element;
}
