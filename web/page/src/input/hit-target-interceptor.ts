// Watches our input arrive. It is armed just before the input is sent, and disarmed just after.
import type { HitTargetResult, NativeUi, Point, PointerAction, ReadInterceptor } from '../../../protocol';
import { describe, elementAt, encloses, focusedElement, isSensitive } from '../dom';
import { untilIdle } from '../runtime/watching';
import { reaches } from './controls';
import { onTrusted, swallow } from './events';
import { boundsOf, centreOf, holds, partsOf } from './geometry';
import { closeOpenPicker, keepNativeUiClosed } from './native-ui';
import { complaintOf } from './values';

const GESTURE = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick'] as const;

/** A hub that dies cannot disarm its guard, which must not go on swallowing the person's input. */
const LONGEST_WATCH_MS = 10_000;

interface Guard {
  ended: AbortController;
  signal: AbortSignal;
  seen: HitTargetResult;
  /** How far the pressed element has moved from under the pointer. */
  drift?: () => Point | undefined;
  isUntouched?: () => boolean;
}

let guard: Guard | undefined;

function nothingSeen(): HitTargetResult {
  const flags = { buttonDown: false, missedClick: false, dropped: false, pasteRefused: false };
  return { presses: 0, intercepted: null, suppressedUi: null, invalid: null, ...flags };
}

function arm(): Guard {
  guard?.ended.abort();
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, untilIdle(), AbortSignal.timeout(LONGEST_WATCH_MS)]);
  // The back-forward cache would bring it back armed.
  addEventListener('pagehide', () => ended.abort(), { signal });
  return (guard = { ended, signal, seen: nothingSeen() });
}

function keepClosed({ seen, signal }: Guard): void {
  keepNativeUiClosed(signal, (kind: NativeUi) => (seen.suppressedUi = kind));
}

function noteRefusedForm({ seen, signal }: Guard): void {
  onTrusted('invalid', signal, ({ target }) => {
    const field = target as HTMLInputElement;
    // Without validation by Chrome, the event comes from a script's own check.
    if (field.form?.noValidate === false)
      seen.invalid ??= [describe(field), complaintOf(field, isSensitive(field)) ?? ''];
  });
  onTrusted('submit', signal, () => (seen.invalid = null));
}

/** The window is shown only the host of a closed shadow root. */
function hitOf(event: MouseEvent): Element {
  const [first] = event.composedPath();
  const outer = first instanceof Element ? first : document.documentElement;
  const inner = elementAt(event.clientX, event.clientY);
  return inner && encloses(outer, inner) ? inner : outer;
}

export function guardPress(target: Element, point: Point, purpose: PointerAction): void {
  const armed = arm();
  const { seen, signal } = armed;
  const home = centreOf(boundsOf(target));
  armed.drift = () => {
    const parts = target.isConnected ? partsOf(target) : [];
    const now = centreOf(boundsOf(target));
    const moved = { x: now.x - home.x, y: now.y - home.y };
    return parts.length && (moved.x || moved.y) && !parts.some((part) => holds(part, point)) ? moved : undefined;
  };

  let judged = false;
  armed.isUntouched = () => {
    const hit = judged ? null : elementAt(point.x, point.y);
    return hit !== null && reaches(hit, target) && !hit.matches(':hover');
  };
  const judge = (event: MouseEvent) => {
    // The page may have stopped the gesture's earlier events, so whichever comes first is judged.
    if (!seen.intercepted && (event.type === 'pointerdown' || !judged)) {
      const hit = hitOf(event);
      if (reaches(hit, target)) seen.presses++;
      else seen.intercepted = describe(hit);
      judged = true;
    }
    if (seen.intercepted) return swallow(event);
    seen.buttonDown = event.type.endsWith('down');
    if (purpose !== 'press') return;
    if (event.type === 'pointerup') seen.missedClick = !reaches(hitOf(event), target) && armed.drift?.() !== undefined;
    // Chrome would give this click to whatever holds both the target and the place of the release.
    else if (seen.missedClick && event.type.endsWith('click')) swallow(event);
  };
  for (const type of [...GESTURE, 'contextmenu'] as const) onTrusted(type, signal, judge);
  keepClosed(armed);
  noteRefusedForm(armed);
}

export function followPress(): Point {
  return guard?.drift?.() ?? { x: 0, y: 0 };
}

export function guardKeys(): void {
  const armed = arm();
  keepClosed(armed);
  noteRefusedForm(armed);
  for (const type of ['keydown', 'keyup'] as const) onTrusted(type, armed.signal, () => armed.seen.presses++);
}

export function notePasteRefused(): void {
  if (guard) guard.seen.pasteRefused = true;
}

/** Keeps text from going to another field, should the page move the focus. */
export function guardText(field: Element): void {
  const { seen, signal } = arm();
  const judge = (event: Event) => {
    const focused = focusedElement() ?? document.documentElement;
    if (encloses(field, focused)) return;
    seen.intercepted ??= describe(focused);
    swallow(event);
  };
  for (const type of ['keydown', 'keypress', 'beforeinput'] as const) onTrusted(type, signal, judge);
}

/** It can be asked again, since a dropped debugger loses the answer. */
export function readGuard({ disarm }: ReadInterceptor): HitTargetResult {
  if (!guard) return nothingSeen();
  const { seen, ended } = guard;
  if (ended.signal.aborted) return seen;
  seen.dropped = guard.isUntouched?.() ?? false;
  if (disarm) {
    if (closeOpenPicker()) seen.suppressedUi = 'picker';
    ended.abort();
  }
  return seen;
}

/** Whether the input went where it should, and the hub has nothing to mend or report. */
export function isGuardContent(): boolean {
  if (!guard) return false;
  const { presses, intercepted, missedClick, buttonDown, suppressedUi, invalid } = guard.seen;
  const awaitedPress = guard.drift !== undefined;
  return (presses > 0 || !awaitedPress) && !(intercepted || missedClick || buttonDown || suppressedUi || invalid);
}
