// The agent's own clipboard. During an action, no copy reaches the person's clipboard and no paste comes from it.
import type { Clipboard } from '../../../protocol';
import { onTrusted, swallow } from '../input/events';
import { notePasteRefused } from '../input/hit-target-interceptor';
import { focusedElement, isSensitive } from '../dom';

const MAX_CHARS = 200_000;

const isPlainField = (element: Element | null) =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

function selectedHtml(): string {
  const selection = getSelection();
  if (!selection?.rangeCount || isPlainField(focusedElement())) return '';
  const holder = document.createElement('div');
  holder.append(selection.getRangeAt(0).cloneContents());
  return holder.innerHTML;
}

/** Gives the page a copy of the event, whose data is ours. Returns whether the page left the default action to us. */
function replay(event: ClipboardEvent, clipboardData: DataTransfer): boolean {
  // A listener that ran before ours may have written to the real event.
  if (event.type !== 'paste') event.clipboardData?.clearData();
  const [first] = event.composedPath();
  const focused = focusedElement();
  // The window is shown only the host of a closed shadow root.
  const target = focused && focused !== document.body ? focused : (first ?? document);
  swallow(event);
  return target.dispatchEvent(
    new ClipboardEvent(event.type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

export class AgentClipboard {
  /** What was copied since the hub last asked. */
  copied: Clipboard | null = null;

  constructor(
    private content: Clipboard | null,
    private readonly reveal: boolean,
    signal: AbortSignal,
  ) {
    for (const type of ['copy', 'cut'] as const) onTrusted(type, signal, (event) => this.copy(event));
    onTrusted('paste', signal, (event) => this.paste(event));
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
    if (!replay(event, transfer))
      return this.write(Object.fromEntries(transfer.types.map((type) => [type, transfer.getData(type)])));
    this.write({ 'text/plain': getSelection()?.toString() ?? '', 'text/html': selectedHtml() });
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
    for (const [type, value] of Object.entries(data)) transfer.setData(type, value);
    if (!replay(event, transfer)) return;
    // Markup from one site must not become part of another, so only the page's own handler may use it.
    document.execCommand('insertText', false, data['text/plain'] ?? '');
  }
}
