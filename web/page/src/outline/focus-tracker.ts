// Where the focus and the selection are, for receipts.
import type { ChangeLine } from '../../../protocol';
import { describe, encloses, focusedElement, isPageRoot, maskedValue, rootOf, shorten, tagOf, tidy } from '../dom';
import { label, quote, send } from './model';

const LONGEST_SELECTION = 200;

function selectedText(focused: Element | null, reveal: boolean): string {
  if (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement) {
    const { value, selectionStart, selectionEnd } = focused;
    // Email and number fields give no offsets, but the document's selection covers them.
    const text =
      selectionStart === null ? String(getSelection() ?? '') : value.slice(selectionStart, selectionEnd ?? 0);
    return maskedValue(focused, text, reveal);
  }
  const root = focused && (rootOf(focused) as Partial<Document>);
  const selection = root?.getSelection?.() ?? getSelection();
  return selection?.type === 'Range' ? String(selection) : '';
}

export class Attention {
  private focused = focusedElement();
  private selected: string;

  constructor(private readonly reveal: boolean) {
    this.selected = selectedText(this.focused, reveal);
  }

  /** What has changed since the last time. Focus on the element that was just `handled` goes without saying. */
  changes(acted: boolean, handled?: Element): ChangeLine[] {
    const lines: ChangeLine[] = [];
    const focused = focusedElement();
    const selected = selectedText(focused, this.reveal);
    const expected = focused && handled && (encloses(focused, handled) || encloses(handled, focused));
    if (
      acted &&
      focused &&
      focused !== this.focused &&
      !expected &&
      !isPageRoot(focused) &&
      tagOf(focused) !== 'iframe'
    ) {
      const mark = { ...describe(focused), element: focused };
      lines.push({ text: `focus: ${label(mark)}`, marks: [send(mark)], weight: 'urgent' });
    }
    if (selected !== this.selected && (selected || acted)) {
      const size = selected.length > LONGEST_SELECTION ? ` (${selected.length} characters)` : '';
      const text = selected
        ? quote(shorten(tidy(selected.slice(0, LONGEST_SELECTION * 4)), LONGEST_SELECTION))
        : 'none';
      lines.push({ text: `selection: ${text}${size}`, marks: [], weight: 'urgent' });
    }
    [this.focused, this.selected] = [focused, selected];
    return lines;
  }
}
