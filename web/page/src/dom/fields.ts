import { attribute, inclusiveAncestors } from './tree';

export const FIELDS = 'input, select, textarea';
export const TOGGLES = '[type=checkbox], [type=radio]';
export const ARIA_TOGGLES = ':not(input):is([role=checkbox], [role=switch], [role=radio])';

export type NativeField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export function isField(element: Element): element is NativeField {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  );
}

export const selectedLabels = (select: HTMLSelectElement) => [...select.selectedOptions].map(({ label }) => label);

const DROPDOWN_WORDS = /select(?!ed|-none|-all|-text)|drop-?down(?!-menu)|combo|cho(ices|sen|oser)|ts-wrapper|picker/i;

/** Whether the page's own names for the element call it a dropdown. */
export const isNamedDropdown = (element: Element) =>
  DROPDOWN_WORDS.test(['class', 'id', 'data-toggle', 'data-bs-toggle'].map((name) => attribute(element, name)).join());

/** The text box of a dropdown. One that has no ARIA role is recognised by the element around it. */
export function isDropdownInput(field: Element): boolean {
  if (attribute(field, 'role') === 'combobox') return true;
  const isNameless = field instanceof HTMLInputElement && field.type === 'text' && !field.name;
  const wrapper = isNameless ? field.parentElement : null;
  // A picker's text box parses a date or a colour, and has no options.
  return !!wrapper && isNamedDropdown(wrapper) && !/picker/i.test(attribute(wrapper, 'class') ?? '');
}

const MAX_WRAPPER_DEPTH = 6;

/** The field that a library has taken out of the tab order, to draw the widget around `input` right after it. */
export function replacedFieldOf(input: Element): Element | undefined {
  const select = input.matches('select + button[role=combobox]') && input.previousElementSibling;
  if (select && !select.checkVisibility({ opacityProperty: true })) return select;
  for (const wrapper of inclusiveAncestors(input).drop(1).take(MAX_WRAPPER_DEPTH)) {
    const before = wrapper.previousElementSibling;
    if (!before?.matches(':is(select, textarea, input[type=text])[tabindex="-1"]')) continue;
    const isHidden = before.ariaHidden === 'true' || !before.checkVisibility({ opacityProperty: true });
    return isHidden && wrapper.querySelectorAll('input').length <= 1 ? before : undefined;
  }
  return undefined;
}

/** Some libraries draw the dash themselves, and say so only in an attribute. */
export function isMixed(box: HTMLInputElement): boolean {
  return (
    box.type === 'checkbox' && (box.indeterminate || box.matches('[aria-checked=mixed], [data-indeterminate=true]'))
  );
}

/** Some toolkits give a dropdown's face the role of a list, with the chosen option as its only one. */
export const isClosedListBox = (element: Element) =>
  element.matches('[role=listbox][aria-haspopup][aria-expanded]') &&
  element.querySelectorAll('[role=option]').length < 2;
