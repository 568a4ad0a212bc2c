// Notices text that a record shows and none of its fields has read.
import { normalizeText } from '../dom';
import { ROWS } from '../dom/tables';
import type { DocumentView } from './document-view';
import type { Cell } from './fields';

const NOT_DATA = 'button, [role=button], select, textarea, svg, script, style';

/** A table's row does not count, since each of its headings has a field whether or not it has values. */
export function hasUnreadText(record: Element, row: Cell[], view: DocumentView): boolean {
  if (record.matches(ROWS)) return false;
  const read = row.join('\n').toLowerCase();
  const texts = document.createTreeWalker(record, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode());) {
    const [text, holder] = [normalizeText(node.nodeValue ?? '').toLowerCase(), node.parentElement];
    if (!holder || !/[\p{L}\p{N}]/u.test(text) || read.includes(text)) continue;
    const control = holder.closest(NOT_DATA);
    if (control && control !== record && record.contains(control)) continue;
    if (view.isShown(holder) && view.textOf(holder).toLowerCase().includes(text)) return true;
  }
  return false;
}
