import { attribute, isVisible } from '../dom';

const ICONS = 'svg, i, [class*=check i], [role=checkbox], input[type=checkbox]';
/** Not `check-circle`, which more often decorates an option such as "Done". */
const CHECK_NAME = /(^|[\s_-])(check(mark|icon|-icon)?|tick)(\s|$)/i;

/** Whether an option shows that it is chosen with a check mark. */
export function hasCheckMark(option: Element): boolean {
  if (/^\s*[✓✔]|[✓✔]\s*$/.test(option.textContent)) return true;
  // An option without a role may be only the text of the link that is its row.
  const row = (!option.role && option.closest('a[href]')) || option;
  return [...row.querySelectorAll(ICONS)].some((icon) => {
    if (icon instanceof HTMLInputElement) return icon.checked;
    if (icon.ariaChecked !== null) return icon.ariaChecked === 'true';
    const names = ['class', 'data-icon', 'data-testid', 'aria-label'].map((name) => attribute(icon, name));
    if (!CHECK_NAME.test(names.join(' ')) || !isVisible(icon)) return false;
    // A drawn checkbox may always hold a white mark, which shows only once the box is filled.
    const box = icon.parentElement !== row && icon.parentElement && getComputedStyle(icon.parentElement);
    return !box || !parseFloat(box.borderTopWidth) || box.backgroundColor !== 'rgba(0, 0, 0, 0)';
  });
}
