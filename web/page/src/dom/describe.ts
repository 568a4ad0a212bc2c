import type { ElementDescription } from '../../../protocol';
import { hintOf } from './hints';
import { nameOf } from './names';
import { idOf } from './node-ids';
import { CONTROL_ROLES, roleOf } from './roles';
import { normalizeText, shorten } from './text';
import { tagOf } from './tree';

const MAX_NAME_CHARS = 80;

/** A dropdown that the page draws is known by the first line that it shows. */
function dropdownTextOf(element: Element, role: string): string {
  if (role !== 'combobox' || !(element instanceof HTMLElement) || !element.matches('div, span, button, a')) return '';
  return element.isContentEditable
    ? ''
    : shorten(normalizeText(element.innerText.trim().split('\n', 1)[0] ?? ''), MAX_NAME_CHARS);
}

/** How a reply names an element. One with no role goes by its tag and its text, as in `div "Accept cookies"`. */
export function describe(element: Element): ElementDescription {
  const role = roleOf(element);
  const name = nameOf(element, role) || (CONTROL_ROLES.has(role) ? '' : nameOf(element, role, true));
  return {
    node: idOf(element),
    role: role === 'generic' ? shorten(tagOf(element), 40) : role,
    name: shorten(name, MAX_NAME_CHARS) || dropdownTextOf(element, role) || hintOf(element),
    guessed: !name,
  };
}
