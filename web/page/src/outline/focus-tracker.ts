// Reports changes of focus and text selection in receipts.
import type { ChangeLine } from '../../../protocol';
import {
  describe,
  encloses,
  focusedElement,
  isPageRoot,
  maskedValue,
  normalizeText,
  rootOf,
  shorten,
  tagOf,
} from '../dom';
import { CodeEditor } from '../dom/editor-models';
import { label, quote, serializeMark } from './model';

const MAX_SELECTION_CHARS = 200;

function selectedText(focused: Element | null, reveal: boolean): string {
  if (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement) {
    const { value, selectionStart, selectionEnd } = focused;
    // Email and number fields have no selection offsets, but the document's selection includes their text.
    const text =
      selectionStart === null ? String(getSelection() ?? '') : value.slice(selectionStart, selectionEnd ?? 0);
    // A code editor's hidden field may keep a selection that has been replaced since.
    if (text && CodeEditor.ofField(focused)?.wholeText()?.includes(text) === false) return '';
    return maskedValue(focused, text, reveal);
  }
  const root = focused && (rootOf(focused) as Partial<Document>);
  const selection = root?.getSelection?.() ?? getSelection();
  // A field keeps its selection when it loses the focus, and a code editor's hidden one may hold old text.
  const isInField =
    selection?.anchorNode?.childNodes[selection.anchorOffset] instanceof HTMLTextAreaElement && selection.isCollapsed;
  return selection?.type === 'Range' && !isInField ? String(selection) : '';
}

export class FocusTracker {
  private focused = focusedElement();
  private selected: string;

  constructor(private readonly reveal: boolean) {
    this.selected = selectedText(this.focused, reveal);
  }

  /** Describes what changed since the last call. Focus moving to `inputTarget` is expected, and is not reported. */
  changes(acted: boolean, inputTarget?: Element): ChangeLine[] {
    const lines: ChangeLine[] = [];
    const focused = focusedElement();
    const selected = selectedText(focused, this.reveal);
    const expected = focused && inputTarget && (encloses(focused, inputTarget) || encloses(inputTarget, focused));
    if (
      acted &&
      focused &&
      focused !== this.focused &&
      !expected &&
      !isPageRoot(focused) &&
      tagOf(focused) !== 'iframe'
    ) {
      const mark = { ...describe(focused), element: focused };
      lines.push({ text: `focus: ${label(mark)}`, marks: [serializeMark(mark)], weight: 'urgent' });
    }
    if (selected !== this.selected && (selected || acted)) {
      const size = selected.length > MAX_SELECTION_CHARS ? ` (${selected.length} characters)` : '';
      const text = selected
        ? quote(shorten(normalizeText(shorten(selected, MAX_SELECTION_CHARS * 4)), MAX_SELECTION_CHARS))
        : 'none';
      lines.push({ text: `selection: ${text}${size}`, marks: [], weight: 'urgent' });
    }
    [this.focused, this.selected] = [focused, selected];
    return lines;
  }
}
