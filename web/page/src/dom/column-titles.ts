// Reads a column's title from a header cell that may also hold filters, or controls for the whole column.
import { cachedUntilMicrotask } from '../runtime/collections';
import { FIELDS, TOGGLES } from './fields';
import { normalizeText } from './text';

const titles = cachedUntilMicrotask(() => new Map<Element, string>());

function wordsIn(node: Node, skipsCaptions: boolean): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof HTMLElement) || node.matches(`${FIELDS}, [role=combobox], [role=listbox]`)) return '';
  if (!node.checkVisibility()) return '';
  if (!node.querySelector(FIELDS)) return ` ${node.innerText} `;
  if (skipsCaptions && node.querySelector(`:scope > :is(${TOGGLES})`)) return '';
  return ` ${Array.from(node.childNodes, (child) => wordsIn(child, skipsCaptions)).join('')} `;
}

/** The caption of a checkbox in the cell counts only if the cell says nothing else. */
export function titleOfHeader(cell: Element): string {
  const title = titles().get(cell) ?? (normalizeText(wordsIn(cell, true)) || normalizeText(wordsIn(cell, false)));
  titles().set(cell, title);
  return title;
}
