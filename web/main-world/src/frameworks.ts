// Reads what React, Vue, Svelte and jQuery leave on an element: who drew it, and what handles its events.
import { toWellFormedJson } from '../../handlers';

const MAX_OWNERS = 30;
/** How far up to look for the handlers of an element that has none, such as the icon in a button. */
const MAX_ANCESTORS = 3;

interface Owner {
  name: string;
  stack?: string;
  file?: string;
  line?: number;
  column?: number;
  markup?: { tag: string; attributes: Record<string, string>; text: string };
}

interface ComponentType {
  displayName?: string;
  name?: string;
  render?: ComponentType;
  type?: ComponentType;
  __name?: string;
  __file?: string;
}

/** A fiber, or React's record of a server component, whose fields have no prefix. */
interface Fiber {
  type?: ComponentType;
  name?: string;
  return?: Fiber | null;
  child?: Fiber | null;
  sibling?: Fiber | null;
  alternate?: Fiber | null;
  stateNode?: { current?: Fiber };
  _debugOwner?: Fiber | null;
  owner?: Fiber | null;
  _debugStack?: Error;
  debugStack?: Error;
  _debugSource?: { fileName: string; lineNumber: number; columnNumber?: number };
}

/** `ctx` is the component whose template has the node. For a slot's content that is not the one that shows it. */
interface VueNode {
  ctx?: VueInstance | null;
  /** The Vite plugin of Vue's DevTools records `FILE:LINE:COLUMN` here. */
  props?: { __v_inspector?: string } | null;
}

interface VueInstance {
  type: ComponentType;
  vnode: VueNode;
}

interface SvelteFrame {
  type: string;
  file: string;
  line: number;
  parent?: SvelteFrame | null;
}

interface Drawn extends Element {
  __vnode?: VueNode;
  __svelte_meta?: { loc: { file: string; line: number; char?: number }; parent?: SvelteFrame | null };
}

/** React and Svelte add a random suffix or use a symbol, so the key has to be searched for. */
function expando(element: Element, pattern: RegExp): unknown {
  const key = Reflect.ownKeys(element).find((key) => pattern.test(key.toString()));
  return key && Reflect.get(element, key);
}

const stemOf = (file = '') => /([^/\\]*?)(\.\w+)?$/.exec(file)?.[1] ?? '';

function nameOf(type: ComponentType | undefined): string {
  return type ? type.displayName || type.name || type.__name || nameOf(type.render ?? type.type) : '';
}

/** React keeps two copies of each fiber, and an element may point at the older one. Returns the newer ones above it. */
function currentFibers(fiber: Fiber): Set<Fiber> {
  const path = [];
  for (let at: Fiber | null | undefined = fiber; at; at = at.return) path.push(at);
  const current = new Set<Fiber>();
  let found: Fiber | null | undefined = path.pop()?.stateNode?.current;
  for (const step of path.reverse()) {
    found = found?.child;
    while (found && found !== step && found !== step.alternate) found = found.sibling;
    if (found) current.add(found);
  }
  return current;
}

function* reactOwners(element: Element): Generator<Owner> {
  let fiber = expando(element, /^__reactFiber\$/) as Fiber | null | undefined;
  // A production build has no such field.
  if (!fiber || !('_debugOwner' in fiber)) return;
  const current = currentFibers(fiber);
  while (fiber) {
    if (fiber.alternate && current.has(fiber.alternate)) fiber = fiber.alternate;
    const owner: Fiber | null | undefined = fiber._debugOwner ?? fiber.owner;
    const source = fiber._debugSource;
    yield {
      name: owner ? (owner.name ?? nameOf(owner.type)) || 'Anonymous' : '',
      stack: (fiber._debugStack ?? fiber.debugStack)?.stack,
      file: source?.fileName,
      line: source?.lineNumber,
      column: source?.columnNumber,
    };
    fiber = owner;
  }
}

function markupOf(element: Element): Owner['markup'] {
  let text = '';
  for (let child = element.firstChild; child && !(child instanceof Element); child = child.nextSibling) {
    if (child instanceof Text) text += child.data;
  }
  return {
    tag: element.localName,
    attributes: Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value.slice(0, 1000)])),
    text: text.replace(/\s+/g, ' ').trim().slice(0, 100),
  };
}

function* vueOwners(element: Drawn): Generator<Owner> {
  // Vue records nothing on a long run of static markup, so the nearest ancestor says whose it is.
  let drawn: Drawn | null = element;
  while (drawn && !drawn.__vnode) drawn = drawn.parentElement;
  let markup = markupOf(element);
  let node = element.__vnode;
  for (let owner = drawn?.__vnode?.ctx; owner; node = owner.vnode, owner = node.ctx) {
    const { name, __name, __file } = owner.type;
    const component = name || __name || stemOf(__file) || 'Anonymous';
    const [, file, line] = /^(.*):(\d+):\d+$/.exec(node?.props?.__v_inspector ?? '') ?? [];
    yield { name: component, file: __file, ...(file && __file?.endsWith(file) ? { line: Number(line) } : { markup }) };
    markup = { tag: stemOf(__file) || component, attributes: {}, text: '' };
  }
}

function* svelteOwners({ __svelte_meta: meta }: Drawn): Generator<Owner> {
  if (!meta) return;
  // Svelte 4, which also gives `char`, counts lines from 0.
  const { file, line, char } = meta.loc;
  yield { name: stemOf(file), file, line: char === undefined ? line : line + 1 };
  for (let frame = meta.parent; frame; frame = frame.parent) {
    if (frame.type === 'component') yield { name: stemOf(frame.file), file: frame.file, line: frame.line };
  }
}

/** The component that drew the element, then the one that drew that, and so on, as JSON. */
export function ownersOf(element: Element): string {
  for (const search of [reactOwners, svelteOwners, vueOwners]) {
    const owners = search(element).take(MAX_OWNERS).toArray();
    if (owners.length) return toWellFormedJson(owners);
  }
  return '[]';
}

/** The handlers that a framework calls for the element. Each key is a number, a space and the event. */
function handlersOf(element: Drawn): Record<string, unknown> {
  const propsOf = (props: unknown) => Object.entries(props ?? {}).filter(([name]) => /^on[A-Z]/.test(name));
  const { jQuery } = window as {
    jQuery?: { _data?: (of: Element, key: string) => Record<string, { handler: unknown }[]> | undefined };
  };
  const found: [string, unknown][] = [
    ...propsOf(expando(element, /^__reactProps\$/)),
    ...propsOf(element.__vnode?.props),
    ...Object.entries(expando(element, /^Symbol\(events\)$/) ?? {}),
    // Earlier releases of Svelte 5 keep a delegated handler under the event's name.
    ...Object.entries(element).flatMap(([key, value]): [string, unknown][] =>
      key.startsWith('__') && `on${key.slice(2)}` in element ? [[key.slice(2), value]] : [],
    ),
    ...Object.entries(jQuery?._data?.(element, 'events') ?? {}).map(([type, all]): [string, unknown] => [
      type,
      all.map((it) => it.handler),
    ]),
  ];
  const handlers = found.flatMap(([event, value]) => [value].flat().map((handler) => [event, handler] as const));
  return Object.fromEntries(
    handlers
      .filter(([, handler]) => typeof handler === 'function')
      .map(([event, handler], n) => [`${n} ${event}`, handler]),
  );
}

/** Stops below the elements that take the events of a whole app, since their listeners say nothing about one element. */
function parentInApp(element: Element): Element | undefined {
  const parent = element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
  const isRoot = parent === document.body || parent === document.documentElement;
  return !parent || isRoot || expando(parent, /^__reactContainer\$/) ? undefined : parent;
}

/** The handlers of the element, or of its nearest ancestor that has any, and under numbers the ancestors on the way. */
export function nearestHandlers(element: Element): Record<string, unknown> {
  const ancestors: Element[] = [];
  let handlers = handlersOf(element);
  while (!Object.keys(handlers).length && ancestors.length < MAX_ANCESTORS) {
    const parent = parentInApp(ancestors.at(-1) ?? element);
    if (!parent) break;
    ancestors.push(parent);
    handlers = handlersOf(parent);
  }
  return { ...Object.fromEntries(ancestors.entries()), ...handlers };
}
