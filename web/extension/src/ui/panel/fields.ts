// Text fields inside cards that are rendered anew twice a second.
import { h } from '../common/dom';

/** What the person has typed, by the field's key. A card that is replaced would otherwise lose it. */
const typed = new Map<string, string>();

export const typedIn = (key: string, initial: string) => typed.get(key) ?? initial;

export function forgetTyped(keyPrefix: string): void {
  for (const key of typed.keys()) if (key.startsWith(keyPrefix)) typed.delete(key);
}

export function textField(
  tag: 'input' | 'textarea',
  key: string,
  initial: string,
  attributes: Record<string, string | boolean | undefined>,
): HTMLElement {
  const field = h(tag, { 'data-key': key, autocomplete: 'off', spellcheck: 'false', ...attributes });
  // The property is set and not the attribute, so that `render` keeps the field that the person is typing in.
  field.value = typedIn(key, initial);
  field.addEventListener('input', () => typed.set(key, field.value));
  return field;
}

/** `key` must include everything that `submit` depends on, as for `button`. */
export function form(key: string, submit: () => unknown, ...children: (Node | false)[]): HTMLElement {
  const element = h('form', { 'data-key': key }, ...children);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}
