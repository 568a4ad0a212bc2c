// Keeps Chrome's own context menus and pickers closed. Our input cannot dismiss them, and an open one blocks closing
// tabs.
import type { NativeUi } from '../../../protocol';
import { closest, elementAt, focusedElement } from '../dom';
import { afterPage, onTrusted } from './events';
import { takesText } from './field-kinds';

export function hasNativeList(element: Element | null | undefined): element is HTMLSelectElement {
  if (!(element instanceof HTMLSelectElement) || element.multiple || element.size > 1) return false;
  return getComputedStyle(element, '::picker(select)').appearance !== 'base-select';
}

function hasPicker(element: Element | null | undefined): element is HTMLInputElement {
  return element instanceof HTMLInputElement && /^(color|date|datetime-local|month|time|week)$/.test(element.type);
}

function opensPicker({ key, altKey }: KeyboardEvent, focused: Element | null): boolean {
  const isArrow = key === 'ArrowDown' || key === 'ArrowUp';
  const opensAny = key === ' ' || key === 'F4' || (altKey && isArrow);
  if (hasPicker(focused)) return opensAny || (key === 'Enter' && focused.type === 'color');
  return hasNativeList(focused) && (opensAny || key === 'Enter' || (isArrow && navigator.userAgent.includes('Mac')));
}

export function suppressNativeUi(signal: AbortSignal, report: (kind: NativeUi) => void): void {
  // Cancel the event only after the page has seen it, because its own menus often ignore an event that is already
  // cancelled.
  const prevent = (event: Event, kind: NativeUi, instead?: () => void) =>
    afterPage(event, () => {
      if (event.defaultPrevented) return;
      event.preventDefault();
      instead?.();
      report(kind);
    });
  const under = ({ clientX, clientY }: MouseEvent) => elementAt(clientX, clientY);

  onTrusted('contextmenu', signal, (event) => prevent(event, 'contextMenu'));
  onTrusted('mousedown', signal, (event) => {
    const hit = under(event);
    const select = hit && closest(hit, hasNativeList);
    if (hasNativeList(select)) prevent(event, 'picker', () => select.focus());
  });
  onTrusted('mouseup', signal, (event) => {
    // On Linux the middle button pastes whatever the person last selected, in any program.
    const focused = focusedElement();
    if (event.button === 1 && focused && takesText(focused)) afterPage(event, () => event.preventDefault());
  });
  onTrusted('keydown', signal, (event) => opensPicker(event, focusedElement()) && prevent(event, 'picker'));
  // This also handles untrusted clicks, because pages call `click()` on hidden colour inputs.
  const onClick = (event: MouseEvent) => {
    const [first] = event.composedPath();
    if (hasPicker(first as Element) || (event.isTrusted && hasPicker(under(event)))) prevent(event, 'picker');
  };
  addEventListener('click', onClick, { capture: true, signal });
}

/** Closes a picker that the page opened with `showPicker()`, which fires no event. Returns whether there was one. */
export function closeOpenPicker(): boolean {
  // Two queries are several times faster than one selector list, because Chrome can then search by tag.
  const open = document.querySelector('select:open') ?? document.querySelector('input:open');
  if (!hasPicker(open) && !hasNativeList(open)) return false;
  open.focus({ preventScroll: true });
  open.blur();
  return true;
}
