import { encloses } from './tree';
import { isVisible } from './visibility';

/** The dialogs that keep a person from the rest of the page, natively or by their own account. */
export const openModals = () => [...document.querySelectorAll(':modal, [aria-modal=true]')].filter(isVisible);

export function isBehindModal(element: Element): boolean {
  const modals = openModals();
  return modals.length > 0 && !modals.some((modal) => encloses(modal, element) || encloses(element, modal));
}
