// Finds an element's labels through an index. The native `labels` property searches the whole document each time, which
// takes quadratic time on a long form.
import { cachedUntilMicrotask } from '../runtime/collections';
import { attribute, rootOf } from './tree';

const indexes = cachedUntilMicrotask(() => new Map<Document | ShadowRoot, Map<string, HTMLLabelElement[]>>());

function labelsFor(id: string, root: Document | ShadowRoot): HTMLLabelElement[] {
  let index = indexes().get(root);
  if (!index) {
    index = Map.groupBy(root.querySelectorAll<HTMLLabelElement>('label[for]'), (label) => label.htmlFor);
    indexes().set(root, index);
  }
  return index.get(id) ?? [];
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!Reflect.has(element, 'labels')) return [];
  const id = attribute(element, 'id');
  const around = element.closest<HTMLLabelElement>('label:not([for])');
  const labels = [...(around ? [around] : []), ...(id ? labelsFor(id, rootOf(element)) : [])];
  return labels.filter((label) => label.control === element);
}
