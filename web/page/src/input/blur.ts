// Many apps read a text field only when it is left. So a filled field is left and entered again, unless that might close
// the field itself or its suggestions.
import type { Blur, Caveat } from '../../../protocol';
import { closest, focusedElement } from '../dom';
import { drainTasks, nextFrame, promiseTurns } from '../runtime/waits';
import { floats, showsSuggestions } from './options';

/**
 * The fields that the agent clicked or focused. One that the page focused itself may be an inline editor or a prompt,
 * which closes when it is left.
 */
const entered = new WeakSet<Element>();
let hasStartedWork = () => true;

export function noteEntered(field: Element): void {
  entered.add(field);
}

/** `test` tells whether the running action has started a timer, a request or other work. */
export function watchWork(test: () => boolean): void {
  hasStartedWork = test;
}

/**
 * Takes the focus from a field, and returns where it was put. A popover closes when the focus leaves it, so there the
 * focus goes to the popover itself, as it would with a click beside the field.
 */
export function leave(field: HTMLElement): Element {
  const popover = closest(field, (at) => at !== field && at.matches('[tabindex="-1"]') && floats(at));
  if (popover instanceof HTMLElement) popover.focus({ preventScroll: true });
  if (popover && focusedElement() === popover) return popover;
  field.blur();
  return document.body;
}

export async function blurAndReturn(field: HTMLInputElement | HTMLTextAreaElement, when: Blur): Promise<Caveat | null> {
  if (when === 'no' || focusedElement() !== field) return null;
  // A form reads its fields when it is sent.
  const withheld = field.form ? null : 'notBlurred';
  if (!entered.has(field)) return withheld;
  await promiseTurns();
  if (when === 'ifIdle' && hasStartedWork()) return 'blurDue';
  if (showsSuggestions(field)) return withheld;

  const { value, selectionStart, selectionEnd } = field;
  const holder = leave(field);
  // The page has to take the value before it hears of the focus again.
  await promiseTurns();
  if (when === 'now' || hasStartedWork()) await nextFrame().then(drainTasks);
  if (focusedElement() !== holder) return null;
  field.focus({ preventScroll: true });
  // The page may have changed the field's type to one that has no selection.
  if (field.selectionStart !== null && selectionStart !== null && field.value === value)
    field.setSelectionRange(selectionStart, selectionEnd);
  return null;
}
