// The steps by which the hub finds Monaco's editors in a page that has no global for them; see `dom/editors.rs`.
import { editorsFoundEvent } from '../../editor-channel';

const MAX_OBJECTS = 400_000;
const FIELDS = '.monaco-editor :is(.native-edit-context, .inputarea)';

/** One of a function's `[[Scopes]]`, as DevTools gives it. */
interface Scope {
  description: string;
  object: object;
}

export const monacoField = () => document.querySelector(FIELDS);

/** The element of `object` if that is one of Monaco's editors. */
function editorElementOf(object: object): unknown {
  const isEditor = 'getContainerDomNode' in object && 'getValue' in object && 'getDomNode' in object;
  return isEditor ? (object.getDomNode as () => unknown)() : undefined;
}

/** What `object` holds. No getter is called. */
function valuesIn(object: object): unknown[] {
  if (object instanceof EventTarget || ArrayBuffer.isView(object)) return [];
  if (object instanceof Map) return [...(object as Map<unknown, unknown>)].flat();
  if (object instanceof Set) return [...(object as Set<unknown>)];
  return ownValuesOf(object);
}

const ownValuesOf = (object: object) =>
  Object.keys(object).map((key): unknown => Reflect.getOwnPropertyDescriptor(object, key)?.value);

const isObject = (value: unknown): value is object =>
  !!value && (typeof value === 'object' || typeof value === 'function');

/**
 * Searches what the variables in `scopes` and the page's globals lead to, and gives the editors to the tracker. Returns
 * whether it found any.
 */
export function findEditors(scopes: ArrayLike<Scope>, channel: string): boolean {
  const wanted = new Set<unknown>([...document.querySelectorAll(FIELDS)].map((it) => it.closest('.monaco-editor')));
  const editors = [];
  // A set's iteration also visits what is added meanwhile, which makes this a breadth-first search.
  const objects = new Set(Array.from(scopes).flatMap((it) => (it.description === 'Global' ? [] : [it.object])));
  // Modules that are bundled apart reach each other only through getters, but an app may keep its editor in a global.
  for (const value of ownValuesOf(window)) if (isObject(value)) objects.add(value);
  for (const object of objects) {
    if (!wanted.size) break;
    try {
      if (wanted.delete(editorElementOf(object))) editors.push(object);
      for (const value of objects.size < MAX_OBJECTS ? valuesIn(object) : []) if (isObject(value)) objects.add(value);
    } catch {
      // A proxy or another site's window may refuse to be read.
    }
  }
  performance.dispatchEvent(new CustomEvent(editorsFoundEvent(channel), { detail: editors }));
  return editors.length > 0;
}
