// Libraries such as Select2 hide a native select and draw a dropdown in its place. The select may hold only the options
// that are chosen, so it is set through that dropdown.
import { inclusiveAncestors, isDropdownInput, isNamedDropdown, isRendered, isVisible } from '../dom';

const MAX_DEPTH = 7;

export function standInOf(select: Element | null): Element | undefined {
  if (!(select instanceof HTMLSelectElement) || select.tabIndex >= 0) return undefined;
  const wrapper = select.nextElementSibling;
  // Other libraries put the select after their dropdown, so what follows it is another field.
  if (!wrapper || !isNamedDropdown(wrapper) || select.previousElementSibling?.matches('[role=combobox]'))
    return undefined;
  if (isVisible(select) && select.ariaHidden !== 'true') return undefined;
  return [...wrapper.querySelectorAll('input, [role=combobox]')].find((it) => isDropdownInput(it) && isRendered(it));
}

/** The hidden select that `field` stands in for. */
export function selectBehind(field: Element): HTMLSelectElement | undefined {
  const wrapper = inclusiveAncestors(field)
    .take(MAX_DEPTH)
    .find((at) => standInOf(at.previousElementSibling));
  return wrapper?.previousElementSibling as HTMLSelectElement | undefined;
}
