import type { ElementDescription } from '../../../protocol';
import { hintOf } from './hints';
import { nameOf } from './names';
import { idOf } from './node-ids';
import { CONTROL_ROLES, roleOf } from './roles';
import { normalizeText, shorten } from './text';
import { tagOf } from './tree';

const MAX_NAME_CHARS = 80;

/** The first line that a custom dropdown shows, which serves as its name if it has no other. */
function dropdownTextOf(element: Element, role: string): string {
  if (role !== 'combobox' || !(element instanceof HTMLElement) || !element.matches('div, span, button, a')) return '';
  return element.isContentEditable
    ? ''
    : shorten(normalizeText(element.innerText.trim().split('\n', 1)[0] ?? ''), MAX_NAME_CHARS);
}

/**
 * Describes an element for a reply. One with no role is described by its tag and text, as in `div "Accept cookies"`.
 */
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
