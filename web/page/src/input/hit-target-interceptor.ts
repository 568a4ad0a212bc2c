// The hit-target interceptor checks that our input reaches the intended element, and swallows it if it does not. It is
// installed just before the input is sent, and removed just after.
import type { HitTargetResult, NativeUi, Point, PointerAction, ReadInterceptor } from '../../../protocol';
import { describe, elementAt, encloses, focusedElement, isSensitive } from '../dom';
import { watchSignal } from '../runtime/watching';
import { noteEntered } from './blur';
import { hitsTarget, isPressable } from './controls';
import { onTrusted, swallow } from './events';
import { takesText } from './field-kinds';
import { boundsOf, centerOf, clientRectsOf, containsPoint } from './geometry';
import { closeOpenPicker, suppressNativeUi } from './native-ui';
import { validationMessageOf } from './values';

const CLICK_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick'] as const;

/** If the hub dies it cannot remove the interceptor, which must not keep swallowing the person's input. */
const INTERCEPTOR_TIMEOUT_MS = 10_000;

interface Interceptor {
  ended: AbortController;
  signal: AbortSignal;
  result: HitTargetResult;
  /** Asks how far the pressed element has moved from under the pointer. */
  targetShift?: () => Point | undefined;
  wasInputDropped?: () => boolean;
}

let current: Interceptor | undefined;

function emptyResult(): HitTargetResult {
  const flags = { buttonDown: false, missedClick: false, dropped: false, pasteRefused: false };
  return { presses: 0, intercepted: null, suppressedUi: null, invalid: null, ...flags };
}

function install(): Interceptor {
  current?.ended.abort();
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, watchSignal(), AbortSignal.timeout(INTERCEPTOR_TIMEOUT_MS)]);
  // Otherwise the back-forward cache would restore the page with the interceptor still active.
  addEventListener('pagehide', () => ended.abort(), { signal });
  return (current = { ended, signal, result: emptyResult() });
}

function noteSuppressedUi({ result, signal }: Interceptor): void {
  suppressNativeUi(signal, (kind: NativeUi) => (result.suppressedUi = kind));
}

function noteInvalidField({ result, signal }: Interceptor): void {
  onTrusted('invalid', signal, ({ target }) => {
    const field = target as HTMLInputElement;
    // If Chrome does not validate the form, the event came from a script's `checkValidity()` and blocks nothing.
    if (field.form?.noValidate === false)
      result.invalid ??= [describe(field), validationMessageOf(field, isSensitive(field)) ?? ''];
  });
  onTrusted('submit', signal, () => (result.invalid = null));
}

/**
 * The event's real target. A listener on the window sees only the host of a closed shadow root, so this also hit-tests.
 */
function hitTargetOf(event: MouseEvent): Element {
  const [first] = event.composedPath();
  const outer = first instanceof Element ? first : document.documentElement;
  const inner = elementAt(event.clientX, event.clientY);
  return inner && encloses(outer, inner) ? inner : outer;
}

export function interceptPress(target: Element, point: Point, pointerAction: PointerAction): void {
  const interceptor = install();
  const { result, signal } = interceptor;
  const start = centerOf(boundsOf(target));
  interceptor.targetShift = () => {
    const rects = target.isConnected ? clientRectsOf(target) : [];
    const now = centerOf(boundsOf(target));
    const moved = { x: now.x - start.x, y: now.y - start.y };
    return rects.length && (moved.x || moved.y) && !rects.some((rect) => containsPoint(rect, point))
      ? moved
      : undefined;
  };

  let isChecked = false;
  interceptor.wasInputDropped = () => {
    const hit = isChecked ? null : elementAt(point.x, point.y);
    return hit !== null && hitsTarget(hit, target) && !hit.matches(':hover');
  };
  const check = (event: MouseEvent) => {
    // The page may have stopped the click's earlier events, so check whichever event arrives first.
    if (!result.intercepted && (event.type === 'pointerdown' || !isChecked)) {
      const hit = hitTargetOf(event);
      if (hitsTarget(hit, target)) result.presses++;
      else result.intercepted = describe(hit);
      if (!result.intercepted && focusedElement() !== hit) noteEntered(hit);
      isChecked = true;
    }
    if (result.intercepted) return swallow(event);
    result.buttonDown = event.type.endsWith('down');
    if (pointerAction !== 'press') return;
    if (event.type === 'pointerup')
      result.missedClick = !hitsTarget(hitTargetOf(event), target) && interceptor.targetShift?.() !== undefined;
    // Chrome would send this click to the common ancestor of the target and the element under the release.
    else if (result.missedClick && event.type.endsWith('click')) swallow(event);
  };
  for (const type of [...CLICK_EVENTS, 'contextmenu'] as const) onTrusted(type, signal, check);
  noteSuppressedUi(interceptor);
  noteInvalidField(interceptor);
}

export function readTargetShift(): Point {
  return current?.targetShift?.() ?? { x: 0, y: 0 };
}

/** Counts keys. If the page moves the focus from a text field to a button, the rest are swallowed: they could press it. */
export function interceptKeys(): void {
  const interceptor = install();
  const { result, signal } = interceptor;
  noteSuppressedUi(interceptor);
  noteInvalidField(interceptor);
  const start = focusedElement();
  const startsInField = start !== null && takesText(start);
  let keys = 0;
  const check = (event: Event) => {
    const isKey = event.type === 'keydown' && !/^(Shift|Control|Alt|Meta)$/.test((event as KeyboardEvent).key);
    const focused = isKey && startsInField && !result.intercepted ? focusedElement() : null;
    if (focused && focused !== start && isPressable(focused)) {
      result.intercepted = describe(focused);
      result.presses = keys;
    }
    if (result.intercepted) return swallow(event);
    if (isKey) keys++;
    // A modifier or a release alone also shows that the input arrived.
    if (event.type !== 'beforeinput') result.presses = Math.max(keys, 1);
  };
  for (const type of ['keydown', 'keyup', 'beforeinput'] as const) onTrusted(type, signal, check);
}

/** Runs `action` in place of the next key that the interceptor lets through. */
export function replaceNextKey(action: () => unknown): void {
  if (!current) return;
  const done = new AbortController();
  onTrusted('keydown', AbortSignal.any([current.signal, done.signal]), (event) => {
    done.abort();
    swallow(event);
    action();
  });
}

export function notePasteRefused(): void {
  if (current) current.result.pasteRefused = true;
}

/** Keeps typed text from going to another field if the page moves the focus. */
export function interceptText(field: Element): void {
  const { result, signal } = install();
  const check = (event: Event) => {
    const focused = focusedElement() ?? document.documentElement;
    if (encloses(field, focused)) return;
    result.intercepted ??= describe(focused);
    swallow(event);
  };
  for (const type of ['keydown', 'keypress', 'beforeinput'] as const) onTrusted(type, signal, check);
}

/** Calls `listener` for the press and the release of the select-all shortcut, while the interceptor is installed. */
export function onSelectAll(listener: (event: KeyboardEvent) => unknown): void {
  if (!current) return;
  for (const type of ['keydown', 'keyup'] as const)
    onTrusted(
      type,
      current.signal,
      (event) => event.key === 'a' && (event.ctrlKey || event.metaKey) && listener(event),
    );
}

/**
 * Reading does not clear the result, because the hub asks again if the debugger was dropped before the answer arrived.
 */
export function readInterceptor({ removeInterceptor }: ReadInterceptor): HitTargetResult {
  if (!current) return emptyResult();
  const { result, ended } = current;
  if (ended.signal.aborted) return result;
  result.dropped = current.wasInputDropped?.() ?? false;
  if (removeInterceptor) {
    if (closeOpenPicker()) result.suppressedUi = 'picker';
    ended.abort();
  }
  return result;
}

/** Whether the input reached its target and left nothing for the hub to retry or report. */
export function inputSucceeded(): boolean {
  if (!current) return false;
  const { presses, intercepted, missedClick, buttonDown, suppressedUi, invalid } = current.result;
  const expectsPress = current.targetShift !== undefined;
  return (presses > 0 || !expectsPress) && !(intercepted || missedClick || buttonDown || suppressedUi || invalid);
}
