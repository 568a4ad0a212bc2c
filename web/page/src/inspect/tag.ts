import { attribute, shorten, tagOf } from '../dom';

const MAX_CLASSES = 3;

/** An element as developers name it, such as `button#pay.primary`. */
export function tagWithClasses(element: Element): string {
  const id = attribute(element, 'id');
  const classes = [...element.classList].slice(0, MAX_CLASSES).map((name) => `.${name}`);
  return shorten(tagOf(element) + (id ? `#${id}` : '') + classes.join(''), 80);
}
