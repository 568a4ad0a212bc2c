// Recognises controls in dialogs and consent banners, which a site may show only once.
import { attribute, closest, isPageRoot } from '../dom';

const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]';
const OVERLAY_NAME = /modal|dialog|overlay|popup|cookie|consent|welcome|onboarding|tour/i;

export function isInDialog(element: Element): boolean {
  const isOverlay = (it: Element) =>
    OVERLAY_NAME.test(`${attribute(it, 'id')} ${attribute(it, 'class')}`) && getComputedStyle(it).position === 'fixed';
  return closest(element, (it) => !isPageRoot(it) && (it.matches(DIALOG) || isOverlay(it))) !== undefined;
}
