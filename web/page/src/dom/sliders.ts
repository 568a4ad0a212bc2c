import { inclusiveAncestors } from './tree';
import { isVisible } from './visibility';

/** Whether this is a range input that takes the keys for a slider which the page draws around it. */
export function isDrawnSlider(element: Element): element is HTMLInputElement {
  if (!(element instanceof HTMLInputElement) || element.type !== 'range') return false;
  if (!element.checkVisibility({ visibilityProperty: true }) || element.ariaHidden === 'true') return false;
  return !isVisible(element) && inclusiveAncestors(element).drop(1).take(2).some(isVisible);
}
