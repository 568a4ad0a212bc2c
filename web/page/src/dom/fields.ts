export type NativeField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export function isField(element: Element): element is NativeField {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  );
}

export const selectedLabels = (select: HTMLSelectElement) => [...select.selectedOptions].map(({ label }) => label);
