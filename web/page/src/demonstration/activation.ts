// What it means to activate an element, by pointer or by key: to set a checkbox, to choose an option, or to click.
import type { PersonTarget } from '../../../protocol';
import { attribute, closest, focusedElement, roleOf } from '../dom';
import { allowsSeveral, isSelected, labelOf } from '../input/options';
import { reportToggle } from './edits';
import { report, targetOf } from './report';

/** The dropdown that was activated last. Its list may take the focus, and hide it from assistive technology. */
let openedDropdown: PersonTarget | undefined;

export function modifiersOf({ ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent | MouseEvent): string[] {
  // `cmd` is Ctrl or Command, whichever the computer that replays the macro uses for shortcuts.
  const [command, other] = navigator.userAgent.includes('Macintosh')
    ? [metaKey, ctrlKey && 'ctrl']
    : [ctrlKey, metaKey && 'meta'];
  return [command && 'cmd', other, altKey && 'alt', shiftKey && 'shift'].filter((name) => typeof name === 'string');
}

export const isToggle = (element: Element) =>
  /^(checkbox|switch|radio)$/.test(roleOf(element)) && attribute(element, 'aria-checked') !== 'mixed';

export const isDropdown = (element: Element) =>
  roleOf(element) === 'combobox' || attribute(element, 'aria-haspopup') === 'listbox';

export function choose(option: Element): void {
  const focused = focusedElement();
  const box = focused && closest(focused, isDropdown);
  // Setting the field to one label would drop its other choices, so each of several choices stays a click.
  const field = allowsSeveral([option]) ? undefined : box ? targetOf(box) : openedDropdown;
  report({ is: 'choose', option: targetOf(option), label: labelOf(option), field: field ?? null });
}

/** Call before the page reacts, since that may change or remove the element. */
export function activate(element: Element, target: PersonTarget, modifiers: string[] = []): void {
  if (roleOf(element) === 'option' && !modifiers.length) return choose(element);
  openedDropdown = isDropdown(element) ? target : undefined;
  if (isToggle(element) && !modifiers.length) {
    return reportToggle(target, roleOf(element) === 'radio' || !isSelected(element));
  }
  report({ is: 'click', target, modifiers: modifiers.join('+') || null });
}
