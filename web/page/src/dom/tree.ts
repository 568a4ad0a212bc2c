// Traverses the flat tree: through open and closed shadow roots, with slots filled. Nothing here recurses, because
// pages can nest deeper than the call stack allows.

// Reads a form's property through the prototype, because fields shadow it by name, as in `<input name="parentNode">`.
function formProperty<Key extends keyof Element>(form: Element, key: Key): Element[Key] {
  return Reflect.get(Element.prototype, key, form);
}

export function tagOf(element: Element): string {
  const tag: unknown = element.localName;
  return typeof tag === 'string' ? tag : 'form';
}

export function firstChildOf(node: Node): Node | null {
  return node instanceof HTMLFormElement ? formProperty(node, 'firstChild') : node.firstChild;
}

export function nextSiblingOf(node: Node): Node | null {
  return node instanceof HTMLFormElement ? formProperty(node, 'nextSibling') : node.nextSibling;
}

export function parentNodeOf(node: Node): ParentNode | null {
  return node instanceof HTMLFormElement ? formProperty(node, 'parentNode') : node.parentNode;
}

/** The element and its siblings, in order. */
export function withSiblings(element: Element): Element[] {
  const parent = parentNodeOf(element);
  return [...(parent instanceof HTMLFormElement ? formProperty(parent, 'children') : (parent?.children ?? [element]))];
}

export function attribute(element: Element, name: string): string | null {
  return Element.prototype.getAttribute.call(element, name);
}

const SHADOW_HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);

// Undefined where extensions get no content script, as on about:blank. Closed shadow roots cannot be entered there.
const extensionDom = (globalThis as { chrome?: Partial<typeof chrome> }).chrome?.dom;

let allRoots: Map<Element, ShadowRoot> | undefined;

/** All the document's shadow roots by host, if they have been listed since the page's scripts last ran. */
export function knownRoots(): Map<Element, ShadowRoot> | undefined {
  return allRoots;
}

/**
 * Caches all the document's shadow roots until the next microtask, because asking each element for a closed root is
 * slow.
 */
export function rememberRoots(scopes: Node[]): void {
  allRoots = new Map(scopes.filter((it) => it instanceof ShadowRoot).map((root) => [root.host, root]));
  queueMicrotask(() => (allRoots = undefined));
}

export function shadowRootOf(element: Element, tag = tagOf(element)): ShadowRoot | null {
  if (allRoots) return allRoots.get(element) ?? null;
  if (!SHADOW_HOSTS.has(tag) && !tag.includes('-')) return null;
  const open = element.shadowRoot;
  if (open || !(element instanceof HTMLElement)) return open;
  try {
    return extensionDom?.openOrClosedShadowRoot(element) ?? null;
  } catch {
    // A reload of the extension leaves this copy's listeners running, and their errors would pass for the page's.
    return null;
  }
}

/** The parent in the flat tree: the node's slot, its shadow root's host, or its parent element. */
export function parentOf(node: Node): Element | null {
  const parent = parentNodeOf(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowRootOf(parent);
  if (!root) return parent;
  const slot = node instanceof Element && !(node instanceof HTMLFormElement) ? node.assignedSlot : null;
  if (slot) return slot;
  const name = (node instanceof Element && attribute(node, 'slot')) || '';
  const takes = (it: HTMLSlotElement) =>
    root.slotAssignment === 'named' ? it.name === name : it.assignedNodes().includes(node);
  return [...root.querySelectorAll('slot')].find(takes) ?? parent;
}

/**
 * Gives a node the prototype of the frame that it is in. A node gets its prototype from whichever frame's script
 * touches it first, and `instanceof` then fails in its own frame. The page has a separate wrapper and is not affected.
 */
export function restorePrototype(node: Node): void {
  const ownWindow = node.ownerDocument?.defaultView as
    Partial<Record<string, { prototype: object }>> | null | undefined;
  const prototype = ownWindow?.[node.constructor.name]?.prototype;
  if (prototype) Object.setPrototypeOf(node, prototype);
}

/** The children in the flat tree. */
export function childrenOf(element: Element, root = shadowRootOf(element)): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let child = firstChildOf(root ?? element); child; child = nextSiblingOf(child)) {
    if (!((child as unknown) instanceof Node)) restorePrototype(child);
    children.push(child);
  }
  return children;
}

/** Yields `node` if it is an element, and then its ancestors in the flat tree, innermost first. */
export function* inclusiveAncestors(node: Node): Generator<Element, undefined> {
  for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) yield at;
}

export function closest(node: Node, test: (element: Element) => boolean): Element | undefined {
  return inclusiveAncestors(node).find(test);
}

/** Whether `inner` is `outer` or one of its descendants in the flat tree. */
export function encloses(outer: Element, inner: Node): boolean {
  return inclusiveAncestors(inner).some((element) => element === outer);
}

/** The document or shadow root in which ids are resolved for `node`. */
export function rootOf(node: Node): Document | ShadowRoot {
  const root = Node.prototype.getRootNode.call(node);
  return root instanceof ShadowRoot ? root : document;
}

/** The elements whose ids are listed in an attribute such as `aria-labelledby`. */
export function referencedBy(element: Element, name: string): Element[] {
  const ids = attribute(element, name)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => rootOf(element).getElementById(id) ?? []);
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowRootOf(focused)?.activeElement);) focused = inner;
  return focused;
}

/** The innermost element at a point of the viewport, inside shadow roots too. */
export function elementAt(x: number, y: number): Element | null {
  let found = document.elementFromPoint(x, y);
  const entered = new Set<Element>();
  while (found && !entered.has(found)) {
    entered.add(found);
    found = shadowRootOf(found)?.elementFromPoint(x, y) ?? found;
  }
  return found;
}

export function isPageRoot(element: Element): boolean {
  return element === document.body || element === document.documentElement;
}

export const pageScroller = () => document.scrollingElement ?? document.documentElement;
