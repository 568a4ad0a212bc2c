// The agent's own clipboard. During an action, no copy reaches the person's clipboard and no paste comes from it.
import type { Clipboard } from '../../../protocol';
import { onTrusted, swallow } from '../input/events';
import { notePasteRefused } from '../input/hit-target-interceptor';
import { focusedElement, isSensitive } from '../dom';
import { sanitizeHtml, selectionHtml } from './rich-text';

const MAX_CHARS = 200_000;

function selectionData(): Record<string, string> {
  const selection = getSelection();
  const text = selection?.toString() ?? '';
  const isPlain = !selection || text.length > MAX_CHARS || focusedElement()?.matches('input, textarea');
  return { 'text/plain': text, 'text/html': isPlain ? '' : selectionHtml(selection) };
}

/**
 * Stops the real event, and dispatches a copy that carries `clipboardData` instead of the system's clipboard. Returns
 * false if the page prevented the default action.
 */
function redispatch(event: ClipboardEvent, clipboardData: DataTransfer): boolean {
  // A listener that ran before ours may have written to the real event.
  if (event.type !== 'paste') event.clipboardData?.clearData();
  const [first] = event.composedPath();
  const focused = focusedElement();
  // For a target inside a closed shadow root, the event's path shows only the host.
  const target = focused && focused !== document.body ? focused : (first ?? document);
  swallow(event);
  return target.dispatchEvent(
    new ClipboardEvent(event.type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

export class AgentClipboard {
  /** What was copied since the hub last asked. */
  copied: Clipboard | null = null;
  /** The last key press was Ctrl+Shift+V or its equivalent, which pastes without formatting. */
  private isPlainPaste = false;

  constructor(
    private content: Clipboard | null,
    private readonly reveal: boolean,
    signal: AbortSignal,
  ) {
    for (const type of ['copy', 'cut'] as const) onTrusted(type, signal, (event) => this.copy(event));
    onTrusted('paste', signal, (event) => this.paste(event));
    onTrusted('keydown', signal, (event) => (this.isPlainPaste = event.shiftKey && (event.ctrlKey || event.metaKey)));
  }

  get text(): string | undefined {
    return this.content?.data['text/plain'];
  }

  write(data: Record<string, string>): void {
    const entries = Object.entries(data).filter(([, value]) => value);
    if (!entries.length) return;
    const focused = focusedElement();
    const isSecret = !this.reveal && focused !== null && isSensitive(focused) && getSelection()?.type === 'Range';
    const isTooLarge = (data['text/plain']?.length ?? 0) > MAX_CHARS;
    const kept = isSecret || isTooLarge ? [] : entries.filter(([, value]) => value.length <= MAX_CHARS);
    this.copied = this.content = {
      data: Object.fromEntries(kept),
      refusal: isSecret ? 'secret' : isTooLarge ? 'tooLarge' : null,
    };
  }

  private copy(event: ClipboardEvent): void {
    const transfer = new DataTransfer();
    if (!redispatch(event, transfer))
      return this.write(Object.fromEntries(transfer.types.map((type) => [type, transfer.getData(type)])));
    this.write(selectionData());
    // Chrome refuses an editing command while the page's own `execCommand('cut')` is running.
    if (event.type === 'cut') queueMicrotask(() => getSelection()?.type === 'Range' && document.execCommand('delete'));
  }

  private paste(event: ClipboardEvent): void {
    const data = this.content?.data ?? {};
    if (!Object.keys(data).length) {
      swallow(event);
      return notePasteRefused();
    }
    const transfer = new DataTransfer();
    for (const [type, value] of Object.entries(data))
      if (!this.isPlainPaste || type === 'text/plain') transfer.setData(type, value);
    if (!redispatch(event, transfer)) return;
    // Formatting commands are enabled only where the selection is in rich text.
    const html = document.queryCommandEnabled('bold') && sanitizeHtml(transfer.getData('text/html'));
    if (html) document.execCommand('insertHTML', false, html);
    else document.execCommand('insertText', false, data['text/plain'] ?? '');
  }
}
