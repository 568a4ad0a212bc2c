// Helpers for listing links, buttons and fields.
import {
  attribute,
  childrenOf,
  isField,
  isVisible,
  nameOf,
  normalizeText,
  shadowRootOf,
  shorten,
  TOGGLES,
  visibleLabelOf,
} from '../dom';
import { hintOf } from '../dom/hints';
import { iconStateOf, isIconFont } from '../dom/icons';
import { labelsOf } from '../dom/labels';
import { asName, MAX_NAME_CHARS } from '../dom/names';
import { ratingIn, stateOfRatingStar } from '../dom/value-icons';
import type { Visibility } from '../dom/visibility';
import { linkLabel, quote, type LineElement } from './model';
import { LOOKS_CHECKED, LOOKS_DISABLED, statesOf } from './states';
import { textOf } from './text-renderer';

const NEEDS_OWN_LINE = `a[href], button, input:not([type=hidden]), select, textarea, iframe, h1, h2, h3, h4, h5, h6, [tabindex="0"],
  [role]:not([role=img], [role=presentation], [role=none], [role=status])`;
/** Most links have no state, and one selector match is faster than reading each attribute. */
const HAS_STATE = `[aria-current], [aria-expanded], [aria-pressed], [aria-selected], [draggable], [aria-disabled], [aria-disabled] *,
  ${LOOKS_DISABLED}, ${LOOKS_CHECKED}`;
/** Matches an element whose name can only come from its own text. */
const TEXT_ONLY = ':not([aria-label], [aria-labelledby], [title], :has(*))';
const MIN_OVERLAY_PX = 8;
const MAX_SHOWN_CHARS = 60;
const PRESSABLE_ROLES = /^(button|link|tab|menuitem|option|clickable)$/;

export function markOf(element: Element, role: string, name = nameOf(element, role)): LineElement {
  const shows = textBesideName(element, role, name);
  return { element, role, name: withoutEcho(element, name) || hintOf(element), guessed: !name, shows };
}

/** An icon whose `alt` repeats the text beside it doubles the name, as in "Edit Edit". */
function withoutEcho(element: Element, name: string): string {
  const half = name.slice(0, name.length >> 1);
  return name === `${half} ${half}` && normalizeText(element.textContent) === half ? half : name;
}

/** The words that a person sees on a control whose label says something else. */
function textBesideName(element: Element, role: string, name: string): string | undefined {
  const isLabelled = attribute(element, 'aria-label') ?? attribute(element, 'aria-labelledby');
  if (!PRESSABLE_ROLES.test(role) || !(isLabelled || (role === 'button' && labelsOf(element).length))) return undefined;
  const named = name.toLowerCase();
  const isNew = (text: string) =>
    text
      .toLowerCase()
      .match(/\p{L}{2,}|[\p{N}\p{Lo}]+/gu)
      // A button with a <label> is a field, whose value may well be a word of that label.
      ?.some((word) => !named.includes(word) || (!isLabelled && normalizeText(text).toLowerCase() !== named));
  const isButtonInput = element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type);
  if (!isButtonInput && !isNew(element.textContent)) return undefined;
  let text = isButtonInput ? element.value : textOf(element);
  for (const part of [element, ...element.querySelectorAll('i, span, :not(:defined), mat-icon')])
    if (!part.firstElementChild && isIconFont(getComputedStyle(part))) text = text.replace(part.textContent.trim(), '');
  return isNew(text) ? shorten(normalizeText(text), MAX_SHOWN_CHARS) : undefined;
}

/** What a control shows that neither its name nor its states say. */
export function looksOf({ element, role, name, shows }: LineElement): string | undefined {
  if (shows) return `shows ${quote(shows)}`;
  if (!PRESSABLE_ROLES.test(role) || /\S/.test(element.textContent) || element.hasAttribute('aria-pressed'))
    return undefined;
  const icon = ratingIn(element) || stateOfRatingStar(element) || iconStateOf(element);
  return icon && icon !== name.toLowerCase() ? `icon=${quote(icon)}` : undefined;
}

/** Whether a control has more content than fits in its name, so that the content needs lines of its own. */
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
  // A fast path, because pages have thousands of links and most hold only text.
  const plain =
    explicit === null && !element.firstElementChild && !shadowRootOf(element, tag) && asName(element.textContent);
  return plain ? { element, role: 'link', name: plain, guessed: false } : markOf(element, 'link');
}

export function linkText(mark: LineElement, onHover: boolean): string {
  const states = mark.element.matches(HAS_STATE) ? statesOf(mark) : [];
  const looks = (mark.shows ?? mark.element.firstElementChild) && looksOf(mark);
  if (looks) states.push(looks);
  if (onHover) states.push('on hover');
  return states.length ? `${linkLabel(mark)} (${states.join(', ')})` : linkLabel(mark);
}

/** Whether this is the `§` or `#` link that appears beside a heading, which is not worth listing. */
export function isPermalink(link: Element): boolean {
  if (!attribute(link, 'href')?.startsWith('#')) return false;
  return !/[\p{L}\d]/u.test(link.matches(TEXT_ONLY) ? link.textContent : nameOf(link, 'link'));
}

/** Whether a control has no size, and no child elements that could overflow it. */
export function isEmptyBox(element: Element, { box }: Visibility): boolean {
  return (box.width === 0 || box.height === 0) && !childrenOf(element).some((child) => child instanceof Element);
}

/** Whether this is a transparent native field laid over the page's own drawing of it. */
export function isOverlay(element: Element, style: CSSStyleDeclaration, { box, unclipped }: Visibility): boolean {
  if (!isField(element) || !unclipped || style.visibility !== 'visible' || visibleLabelOf(element)) return false;
  if (attribute(element, 'aria-hidden') === 'true') return false;
  if (attribute(element, 'role') === 'combobox') return true;
  return (style.pointerEvents !== 'none' || element.disabled) && Math.min(box.width, box.height) >= MIN_OVERLAY_PX;
}

/** Whether this file input is all there is in a transparent wrapper, which is laid over something visible. */
export function isWrappedFileInput(element: Element): boolean {
  const holder = element.matches('input[type=file]:only-child') && element.parentElement?.parentElement;
  return !!holder && isVisible(holder);
}

/** Whether this input only draws the greyed completion behind the field after it, which has no such value yet. */
export function isCompletionHint(element: Element): boolean {
  const field = element.nextElementSibling;
  if (!(field instanceof HTMLInputElement) || field.readOnly || !element.matches('[readonly][tabindex="-1"]'))
    return false;
  const [hint, box] = [element.getBoundingClientRect(), field.getBoundingClientRect()];
  return (['left', 'top', 'width'] as const).every((side) => Math.abs(hint[side] - box[side]) < 2) && isVisible(field);
}

/**
 * How the outline treats a label: it is listed in place of a hidden control, it names a visible one, or it is plain
 * text.
 */
export function labelUseOf(label: HTMLLabelElement): 'replacesControl' | 'namesControl' | 'text' {
  const { control } = label;
  if (!control) return 'text';
  if (!isVisible(control)) {
    const drawn = visibleLabelOf(control);
    if (drawn === label) return 'replacesControl';
    // A second label without words only draws the switch.
    return drawn && !label.textContent.trim() ? 'namesControl' : 'text';
  }
  // The label of a row's checkbox may be a cell of its own, which would otherwise read as empty.
  if (control.matches(TOGGLES) && label.closest('td, th')?.contains(control) === false) return 'text';
  const overridden = attribute(control, 'aria-label') ?? attribute(control, 'aria-labelledby');
  const isName = overridden === null || overridden === normalizeText(label.textContent);
  return isName && label.textContent.length < MAX_NAME_CHARS ? 'namesControl' : 'text';
}
