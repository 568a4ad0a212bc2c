// Describes where an element is, in a few words that distinguish it from similar elements.
import type { Candidate } from '../../../protocol';
import {
  attribute,
  closest,
  CONTROL_ROLES,
  describe,
  isField,
  isPageRoot,
  isVisible,
  labelsOf,
  nameOf,
  roleOf,
  shorten,
  showsOnHover,
  tagOf,
  TOGGLES,
  visibleLabelOf,
} from '../dom';
import { imageOf } from '../dom/image-maps';
import { quote, type Line, type LineElement } from './model';
import { textOf } from './text-renderer';

const MAX_CONTEXT_CHARS = 70;
const MAX_ROW_CHARS = 40;
const MAX_NAMESAKE_CANDIDATES = 12;
const MAX_RECORD_ELEMENTS = 80;
const LANDMARK =
  /^(dialog|alertdialog|form|navigation|banner|contentinfo|complementary|search|region|menu|tabpanel|group)$/;

/** The row, list item or card that the element belongs to: the nearest small ancestor that has additional text. */
export function enclosingRecordOf(element: Element): Element | undefined {
  const own = [element, ...labelsOf(element)].map((it) => it.textContent.trim()).join('').length;
  let fallback;
  for (let ancestor = element.parentElement; ancestor && !isPageRoot(ancestor); ancestor = ancestor.parentElement) {
    if (ancestor.childElementCount > MAX_RECORD_ELEMENTS || ancestor.querySelectorAll('*').length > MAX_RECORD_ELEMENTS)
      break;
    if (ancestor.textContent.trim().length <= own) {
      // The text beyond a table's header is that of other rows.
      if (ancestor instanceof HTMLTableRowElement && ancestor.querySelector(':scope > th')) break;
      continue;
    }
    if (/^(row|listitem|article)$/.test(roleOf(ancestor))) return ancestor;
    if (fallback) continue;
    // All the words in a checkbox's row may be in a link.
    if (hasWordsBesideControls(ancestor) || (element.matches(TOGGLES) && ancestor.querySelector('a[href]')))
      fallback = ancestor;
  }
  return fallback;
}

function hasWordsBesideControls(element: Element): boolean {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode());) {
    if (text.nodeValue?.trim() && !text.parentElement?.closest('a, button, select, script, style, [role=button]'))
      return true;
  }
  return false;
}

/** The control's row, if the row before or after it has a control with the same name, or likewise with none. */
export function rowAmongNamesakes({
  element,
  name,
  guessed,
}: LineElement): { element: Element; text: string } | undefined {
  const record = name ? enclosingRecordOf(element) : undefined;
  const hasNamesake = (row?: Element | null) =>
    row &&
    row.classList[0] === record?.classList[0] &&
    Iterator.from(row.getElementsByTagName(tagOf(element)))
      .take(MAX_NAMESAKE_CANDIDATES)
      .some((it) => nameOf(it) === (guessed ? '' : name) && (it.checkVisibility() || showsOnHover(it)));
  if (!record || !(hasNamesake(record.nextElementSibling) || hasNamesake(record.previousElementSibling)))
    return undefined;
  const words = textOf(record);
  return words ? { element: record, text: `in ${quote(shorten(words, MAX_ROW_CHARS))}` } : undefined;
}

/** For a line that is only a figure, the short card that it is in, as in ` in "Failures 3%"`. */
export function captionOfFigure({ text, element }: Line): string {
  const card = /\d/.test(text) && !/\p{L}{3}/u.test(text) ? enclosingRecordOf(element) : undefined;
  const words = card && !card.querySelector('a[href], button, input, select, textarea') ? textOf(card) : '';
  return words.length <= MAX_ROW_CHARS && /\p{L}/u.test(words) ? ` in ${quote(words)}` : '';
}

export function contextOf(element: Element): string {
  const record = enclosingRecordOf(element);
  const words = record && textOf(record);
  if (words) return `in ${quote(shorten(words, MAX_CONTEXT_CHARS))}`;
  const landmark = closest(element, (ancestor) => ancestor !== element && LANDMARK.test(roleOf(ancestor)));
  if (!landmark) return '';
  const name = shorten(nameOf(landmark), MAX_CONTEXT_CHARS);
  return `in ${roleOf(landmark)}${name && ` ${quote(name)}`}`;
}

export function candidateOf(element: Element, withContext: boolean): Candidate {
  const described = describe(element);
  if (!withContext) return { element: described, visible: true, context: '' };
  const visible = isVisible(element);
  // Listing a hidden element must not reveal its text, so it is named by its id.
  if (!visible && described.role === tagOf(element)) described.name = shorten(attribute(element, 'id') ?? '', 40);
  const isOverlay = isField(element) && element.checkVisibility({ visibilityProperty: true });
  const usable = visible || isOverlay || showsOnHover(element) || Boolean(visibleLabelOf(element) ?? imageOf(element));
  const isControl = CONTROL_ROLES.has(roleOf(element));
  return { element: described, visible, usable, isControl, context: contextOf(element) };
}
