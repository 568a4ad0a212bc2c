// Builds an element's fingerprint from what a person would recognise it by. Generated ids and classes are left out.
import type { Fingerprint } from '../../../protocol';
import {
  attribute,
  CONTROL_ROLES,
  inclusiveAncestors,
  isVisible,
  nameOf,
  normalizeText,
  roleOf,
  shorten,
  tagOf,
} from '../dom';
import { enclosingRecordOf } from '../outline/element-context';
import { isStableId } from '../outline/selector-generator';
import { textOf } from '../outline/text-renderer';

export const MAX_NAME_CHARS = 100;
const ATTRIBUTES = ['id', 'name', 'href', 'placeholder', 'autocomplete', 'title', 'type'];
const MAX_ROW_TEXTS = 12;
const HEADING = 'h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]';
const NOT_ROW_TEXT = 'button, select, textarea, script, style, time, [role=button], [contenteditable]';
/** Times and relative dates differ from one visit to the next. */
const TIME_TEXT = /\bago\b|\d:\d\d|^(today|yesterday|just now)$/i;

export function roleOrTagOf(element: Element): string {
  const role = roleOf(element);
  return role === 'generic' ? tagOf(element) : role;
}

export function nameOrTextOf(element: Element): string {
  const role = roleOf(element);
  const isShortText = !CONTROL_ROLES.has(role) && element.childElementCount < 20 && element.textContent.length < 300;
  return shorten(nameOf(element, role) || (isShortText ? textOf(element) : ''), MAX_NAME_CHARS);
}

/** The nearest heading before the element, or the name of the dialog or region around it. */
export function sectionOf(element: Element): string {
  for (const ancestor of inclusiveAncestors(element).take(12)) {
    const label = ancestor === element ? null : attribute(ancestor, 'aria-label');
    if (label) return shorten(normalizeText(label), MAX_NAME_CHARS);
    let before = ancestor.previousElementSibling;
    for (let steps = 0; before && steps < 30; steps++, before = before.previousElementSibling) {
      const heading = tagOf(before) === 'header' ? before.querySelector(HEADING) : before;
      if (heading?.matches(HEADING) && isVisible(heading)) return shorten(textOf(heading), MAX_NAME_CHARS);
    }
  }
  return '';
}

/** The visible texts in the element's row or card, other than its own. */
export function rowTextsOf(element: Element, row = enclosingRecordOf(element)): string[] {
  const texts = new Set<string>();
  const nodes = row && document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node; texts.size < MAX_ROW_TEXTS && (node = nodes?.nextNode());) {
    const [parent, text] = [node.parentElement, shorten(normalizeText(node.nodeValue ?? ''), MAX_NAME_CHARS)];
    if (!parent || !/[\p{L}\p{N}]/u.test(text) || TIME_TEXT.test(text) || element.contains(parent)) continue;
    const isOwn = parent.closest('label')?.control === element;
    if (!isOwn && !parent.closest(NOT_ROW_TEXT) && isVisible(parent)) texts.add(text);
  }
  return [...texts];
}

export function isNear(element: Element, near: string[]): boolean {
  if (!near.length) return true;
  const inRow = rowTextsOf(element);
  return near.every((text) => inRow.includes(text) || text === sectionOf(element));
}

export function fingerprintOf(element: Element): Fingerprint {
  const attributes: Record<string, string> = {};
  for (const name of ATTRIBUTES) {
    const value = attribute(element, name);
    const isStableValue = name === 'id' ? isStableId(value) : name !== 'href' || !value?.includes('?');
    if (value && isStableValue && value.length <= MAX_NAME_CHARS) attributes[name] = value;
  }
  const inFrame = window !== window.top;
  return { role: roleOrTagOf(element), name: nameOrTextOf(element), section: sectionOf(element), attributes, inFrame };
}
