export type NativeField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export function isField(element: Element): element is NativeField {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  );
}

export const selectedLabels = (select: HTMLSelectElement) => [...select.selectedOptions].map(({ label }) => label);

const DROPDOWN_CLASS = /(^|\s)(selectize|select2|chosen|choices|combobox)([-_\s]|$)/i;

/** The text box of a dropdown. One that has no ARIA role is recognised by the class of the element around it. */
export function isDropdownInput(field: Element): boolean {
  if (field.getAttribute('role') === 'combobox') return true;
  const wrapper = field.parentElement?.getAttribute('class') ?? '';
  return field instanceof HTMLInputElement && field.type === 'text' && !field.name && DROPDOWN_CLASS.test(wrapper);
}
