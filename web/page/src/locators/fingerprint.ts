// What is worth remembering of an element: what a person would know it by, and nothing that a build generates.
import type { Fingerprint } from '../../../protocol';
import { attribute, CONTROL_ROLES, isVisible, lineageOf, nameOf, roleOf, shorten, tagOf, tidy } from '../dom';
import { recordOf } from '../outline/element-context';
import { isStable } from '../outline/selector-generator';
import { textOf } from '../outline/text-renderer';

export const LONGEST_NAME = 100;
const ATTRIBUTES = ['id', 'name', 'href', 'placeholder', 'autocomplete', 'title', 'type'];
const MOST_ROW_TEXTS = 12;
const HEADING = 'h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]';
const NOT_ROW_TEXT = 'button, select, textarea, script, style, time, [role=button], [contenteditable]';
/** Times differ from one visit to the next. */
const PASSING = /\bago\b|\d:\d\d|^(today|yesterday|just now)$/i;

export function kindOf(element: Element): string {
  const role = roleOf(element);
  return role === 'generic' ? tagOf(element) : role;
}

export function labelOf(element: Element): string {
  const role = roleOf(element);
  const isShortText = !CONTROL_ROLES.has(role) && element.childElementCount < 20 && element.textContent.length < 300;
  return shorten(nameOf(element, role) || (isShortText ? textOf(element) : ''), LONGEST_NAME);
}

/** The nearest heading before the element, or the name of the dialog or region around it. */
export function sectionOf(element: Element): string {
  for (const around of lineageOf(element).take(12)) {
    const label = around === element ? null : attribute(around, 'aria-label');
    if (label) return shorten(tidy(label), LONGEST_NAME);
    let before = around.previousElementSibling;
    for (let steps = 0; before && steps < 30; steps++, before = before.previousElementSibling) {
      const heading = tagOf(before) === 'header' ? before.querySelector(HEADING) : before;
      if (heading?.matches(HEADING) && isVisible(heading)) return shorten(textOf(heading), LONGEST_NAME);
    }
  }
  return '';
}

/** The visible texts in the element's row or card, other than its own. */
export function rowTextsOf(element: Element, row = recordOf(element)): string[] {
  const texts = new Set<string>();
  const nodes = row && document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node; texts.size < MOST_ROW_TEXTS && (node = nodes?.nextNode());) {
    const [parent, text] = [node.parentElement, shorten(tidy(node.nodeValue ?? ''), LONGEST_NAME)];
    if (!parent || !/[\p{L}\p{N}]/u.test(text) || PASSING.test(text) || element.contains(parent)) continue;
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
    const isLasting = name === 'id' ? isStable(value) : name !== 'href' || !value?.includes('?');
    if (value && isLasting && value.length <= LONGEST_NAME) attributes[name] = value;
  }
  return { role: kindOf(element), name: labelOf(element), section: sectionOf(element), attributes };
}
