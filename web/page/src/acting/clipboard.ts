import type { Witnessed } from '../../../protocol';
import { focusedElement, maskedValue } from '../dom';
import { afterPage, onTrusted, swallow } from './events';

const LONGEST_COPY = 200_000;

function comparable(text: string): string {
  return text
    .slice(0, LONGEST_COPY)
    .replace(/\s+/g, '')
    .slice(0, LONGEST_COPY / 4);
}

/** Notes what is copied. The clipboard is the person's, so only what an agent put there may be pasted. */
export function watchClipboard(signal: AbortSignal, seen: Witnessed, pasteable: string | null, reveal: boolean): void {
  const noteCopy = (event: ClipboardEvent) => {
    const focused = focusedElement();
    const selected = getSelection()?.toString() ?? '';
    afterPage(event, () => {
      const text = event.defaultPrevented ? (event.clipboardData?.getData('text/plain') ?? '') : selected;
      seen.copied = (focused ? maskedValue(focused, text, reveal) : text).slice(0, LONGEST_COPY);
    });
  };
  onTrusted('copy', signal, noteCopy);
  onTrusted('cut', signal, noteCopy);
  onTrusted('paste', signal, (event) => {
    const offered = event.clipboardData?.getData('text/plain') ?? '';
    if (pasteable && offered && comparable(offered) === comparable(pasteable)) return;
    seen.pasteRefused = true;
    swallow(event);
  });
}
