// The lines of links, buttons and fields.
import { attribute, childrenOf, isField, isVisible, nameOf, shadowRootOf, visibleLabelOf } from '../dom';
import { hintOf } from '../dom/hints';
import { asName, MAX_NAME_CHARS } from '../dom/names';
import type { Visibility } from '../dom/visibility';
import { linkLabel, type LineElement } from './model';
import { statesOf } from './states';

const NEEDS_OWN_LINE = `a[href], button, input:not([type=hidden]), select, textarea, iframe, h1, h2, h3, h4, h5, h6, [tabindex="0"],
  [role]:not([role=img], [role=presentation], [role=none], [role=status])`;
/** Most links have no state, and one test is quicker than asking after each. */
const HAS_STATE = `[aria-current], [aria-expanded], [aria-pressed], [aria-selected], [draggable], [aria-disabled], [aria-disabled] *`;
/** It has no name but its text. */
const TEXT_ONLY = ':not([aria-label], [aria-labelledby], [title], :has(*))';
const MIN_OVERLAY_PX = 8;

export function markOf(element: Element, role: string, name = nameOf(element, role)): LineElement {
  return { element, role, name: name || hintOf(element), guessed: !name };
}

/** Whether a control holds more than its name can say, so that its content needs lines of its own. */
export function hasComplexContent(element: Element, role: string): boolean {
  if (isField(element)) return false;
  if (role === 'textbox' || role === 'searchbox') return true;
  if (element.firstElementChild && element.querySelector(NEEDS_OWN_LINE)) return true;
  return (
    role !== 'combobox' && element.textContent.length > MAX_NAME_CHARS && asName(element.textContent).endsWith('…')
  );
}

export function linkMarkOf(element: Element, tag: string): LineElement {
  const explicit = attribute(element, 'aria-label') ?? attribute(element, 'aria-labelledby');
  // Most links hold only text, and pages have thousands.
  const plain =
    explicit === null && !element.firstElementChild && !shadowRootOf(element, tag) && asName(element.textContent);
  return plain ? { element, role: 'link', name: plain, guessed: false } : markOf(element, 'link');
}

export function linkText(mark: LineElement, onHover: boolean): string {
  const states = mark.element.matches(HAS_STATE) ? statesOf(mark) : [];
  if (onHover) states.push('on hover');
  return states.length ? `${linkLabel(mark)} (${states.join(', ')})` : linkLabel(mark);
}

/** The `§` or `#` that appears beside a heading only leads to where the reader already is. */
export function isPermalink(link: Element): boolean {
  if (!attribute(link, 'href')?.startsWith('#')) return false;
  return !/[\p{L}\d]/u.test(link.matches(TEXT_ONLY) ? link.textContent : nameOf(link, 'link'));
}

/** A control that is laid out with no size, and has nothing in it that could overflow. */
export function isEmptyBox(element: Element, { box }: Visibility): boolean {
  return (box.width === 0 || box.height === 0) && !childrenOf(element).some((child) => child instanceof Element);
}

/** A transparent native field laid over the page's own drawing of it. */
export function isOverlay(element: Element, style: CSSStyleDeclaration, { box, unclipped }: Visibility): boolean {
  if (!isField(element) || !unclipped || style.visibility !== 'visible' || visibleLabelOf(element)) return false;
  if (attribute(element, 'aria-hidden') === 'true') return false;
  if (attribute(element, 'role') === 'combobox') return true;
  return style.pointerEvents !== 'none' && Math.min(box.width, box.height) >= MIN_OVERLAY_PX;
}

/** What a label means for the outline: it stands in for a hidden control, names a visible one, or is just text. */
export function labelUseOf(label: HTMLLabelElement): 'replacesControl' | 'namesControl' | 'text' {
  const { control } = label;
  if (!control) return 'text';
  if (!isVisible(control)) return visibleLabelOf(control) === label ? 'replacesControl' : 'text';
  const overridden = attribute(control, 'aria-label') ?? attribute(control, 'aria-labelledby');
  return overridden === null && label.textContent.length < MAX_NAME_CHARS ? 'namesControl' : 'text';
}
