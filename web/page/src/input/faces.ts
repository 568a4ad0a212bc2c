// A dropdown's face is the box that shows its choice while its list is closed.
import {
  attribute,
  boxOf,
  childrenOf,
  closest,
  elementAt,
  encloses,
  FIELDS,
  inclusiveAncestors,
  isClosedListBox,
  isNamedDropdown,
  isPageRoot,
  isVisible,
  labelsOf,
  normalizeText,
  parentOf,
  queryAll,
  roleOf,
  showsOnHover,
} from '../dom';

const MAX_FACE_DEPTH = 6;
const MAX_FACE_NODES = 2000;
const MIN_OPENER_PX = 20;
const MAX_DROPDOWN_HEIGHT_PX = 120;
const MAX_ICON_PX = 48;
const CONTROLS = 'input, select, textarea, [role=combobox], [aria-haspopup]';
const CLEAR_NAME = /^clear( (value|selection|selected|input|text|entry))?$/i;
const CLEAR_CLASS = /[_-]clear([_-]?(icon|button|indicator))?(\s|$)/i;

/** One run of text in a face. A chip is one of several choices, each of which can be removed. */
export interface FaceText {
  text: string;
  isChip: boolean;
}

function hasOutline(element: Element): boolean {
  const { borderBottomWidth, boxShadow } = getComputedStyle(element);
  return parseFloat(borderBottomWidth) > 0 || boxShadow !== 'none';
}

export const holdsOtherField = (container: Element, field: Element) =>
  queryAll(FIELDS, container).some((it) => it !== field && isVisible(it));

/** An input is often only the caret of a box that shows the choice beside it. */
export function faceOf(field: Element): Element {
  if (!(field instanceof HTMLInputElement)) return field;
  const around: Element[] = [];
  const captions = labelsOf(field).filter((label) => label.textContent.trim());
  for (const at of inclusiveAncestors(field).take(MAX_FACE_DEPTH)) {
    if (isPageRoot(at) || at instanceof HTMLFormElement || captions.some((label) => encloses(at, label))) break;
    if (holdsOtherField(at, field)) break;
    if (hasOutline(at) && isVisible(at)) return at;
    around.push(at);
  }
  return around.slice(0, 3).at(-1) ?? field;
}

/** The element to click to open the field's list. */
export function openerOf(field: Element): Element {
  const takesClicks = (it: Element) =>
    isVisible(it) && boxOf(it).width >= MIN_OPENER_PX && getComputedStyle(it).pointerEvents !== 'none';
  const around = [...inclusiveAncestors(field).take(MAX_FACE_DEPTH)];
  const opener = around.find(takesClicks) ?? field;
  // The widget's own placeholder or chosen value may lie over its input.
  const { x, y, width, height } = boxOf(opener);
  const hit = elementAt(x + width / 2, y + height / 2);
  const holder = hit && around.find((at) => encloses(at, hit));
  return holder && encloses(holder, opener) && encloses(faceOf(field), holder) ? holder : opener;
}

/** The small button at the edge of the face that removes its choice. */
export function clearButtonOf(field: Element): Element | undefined {
  const face = boxOf(faceOf(field));
  const isNamedSo = (it: Element) =>
    ['aria-label', 'title'].some((name) => CLEAR_NAME.test(attribute(it, name) ?? '')) ||
    CLEAR_CLASS.test(attribute(it, 'class') ?? '');
  const isAtFace = ({ width, top, bottom, left, right }: DOMRect) =>
    width > 0 &&
    width <= MAX_ICON_PX &&
    top < face.bottom &&
    bottom > face.top &&
    Math.max(left - face.right, face.left - right) < MAX_ICON_PX / 2;
  for (const at of inclusiveAncestors(field).take(MAX_FACE_DEPTH)) {
    if (isPageRoot(at) || at instanceof HTMLFormElement || holdsOtherField(at, field)) break;
    const button = queryAll('[aria-label], [title], [class*=clear i]', at).find(
      (it) => isNamedSo(it) && !encloses(it, field) && isAtFace(boxOf(it)) && (isVisible(it) || showsOnHover(it)),
    );
    if (button) return button;
  }
  return undefined;
}

/** Whether this is the field's floating label, which is drawn inside its face. */
const isCaption = (holder: Element, text: string, field: Element) =>
  field instanceof HTMLInputElement &&
  holder.matches('label, [class*=label i]') &&
  text === attribute(field, 'aria-label');

function isChip(holder: Element, field: Element): boolean {
  for (const at of inclusiveAncestors(holder).take(4)) {
    if (encloses(at, field)) return false;
    if (at.querySelector(':scope > [aria-label^=remove i]')) return true;
    const isFilled = getComputedStyle(at).backgroundColor !== 'rgba(0, 0, 0, 0)' || hasOutline(at);
    if (isFilled && (attribute(at, 'data-value') !== null || queryAll('svg, button, a, [role=button]', at).length))
      return true;
  }
  return false;
}

/** The visible text of the face, without the field's own typed value and without the rows of its list. */
export function textsInFace(field: Element, rows: Set<Element>, face = faceOf(field)): FaceText[] {
  const texts: FaceText[] = [];
  const pending = [face];
  for (let at, count = 0; count < MAX_FACE_NODES && (at = pending.pop()); count++) {
    if (rows.has(at) || (at.matches('[role=listbox], [role=menu], legend, style, svg, select') && !isClosedListBox(at)))
      continue;
    const children = childrenOf(at);
    const text = normalizeText(children.map((child) => (child instanceof Text ? child.data : '')).join(''));
    const holder = at instanceof HTMLSlotElement ? parentOf(at) : at;
    if (/[\p{L}\p{N}]/u.test(text) && holder && isVisible(holder) && !isCaption(holder, text, field))
      texts.push({ text, isChip: isChip(holder, field) });
    pending.push(...children.filter((child) => child instanceof Element).reverse());
  }
  return texts;
}

/** The text that follows a dropdown whose face is only a caption. Its choices are often listed there. */
export function textsAfter(field: Element, rows: Set<Element>): string[] {
  const next = field instanceof HTMLInputElement ? null : field.nextElementSibling;
  if (!next || next.matches(CONTROLS) || queryAll(CONTROLS, next).some(isVisible)) return [];
  return textsInFace(field, rows, next).map(({ text }) => text);
}

/** Whether an element with no role for it seems to open a list. It is clicked only if so, as a click could do harm. */
export function looksLikeDropdown(element: Element, wanted: string[]): boolean {
  const control = closest(element, (at) => at.matches('button, a[href], input')) ?? element;
  if (control.matches('form button:not([type=button]), [type=submit], a[href]:not([href^="#"])')) return false;
  if (boxOf(element).height > MAX_DROPDOWN_HEIGHT_PX) return false;
  const near = [...inclusiveAncestors(element).take(3)].filter((at) => !isPageRoot(at));
  const isHiddenRow = (it: Element) => wanted.includes(normalizeText(it.textContent)) && !isVisible(it);
  const after = ({ nextElementSibling: next }: Element) =>
    (next?.matches('input[type=hidden]') ? next.nextElementSibling : next) ?? [];
  const lists = [element, ...near.slice(0, 2).flatMap(after)];
  const { cursor } = getComputedStyle(element);
  return (
    attribute(control, 'aria-expanded') !== null ||
    lists.some((list) => queryAll('*', list).slice(0, MAX_FACE_NODES).some(isHiddenRow)) ||
    /[▾▼▽⌄˅⏷]\s*$/.test(element.textContent) ||
    (roleOf(control) === 'button' ? [control] : near).some(isNamedDropdown) ||
    (cursor === 'pointer' && roleOf(control) !== 'button' && element.matches('input, :has(> svg:last-child)'))
  );
}
