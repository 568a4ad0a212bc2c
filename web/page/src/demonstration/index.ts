// Watches what the person does in this document while they record a macro.
import type { Handlers } from '../../../handlers';
import type { DemonstrationCalls } from '../../../protocol';
import { focusedElement, idOf, isField, isSensitive, shadowRootOf } from '../dom';
import { CodeEditor } from '../dom/editor-models';
import { editedFieldOf, endEdit, forgetEdits, isBeingEdited, noteInput, touch } from './edits';
import { onKeyDown } from './keyboard';
import { onContextMenu, onDoubleClick, onDragStart, onDrop, onPointerDown, onPointerUp } from './pointer';
import { collect, report, reportGap, reportTo, targetOf } from './report';

/** Seconds without a call from the hub, after which it is taken to be gone. They are counted, as dialogs stop timers. */
const MAX_SILENT_SECONDS = 10;

const world = globalThis as { wasWatched?: boolean; stopListening?: () => void };

let listening: AbortController | undefined;
let silentSeconds = 0;
let focusedFrame: Element | undefined;

/** The element that an event of a field is for, inside closed shadow roots too. */
function fieldFor(event: Event): Element | undefined {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return undefined;
  return shadowRootOf(first) ? (focusedElement() ?? first) : first;
}

const isFileInput = (element?: Element) => element instanceof HTMLInputElement && element.type === 'file';

function onEditing(event: Event): void {
  const element = fieldFor(event);
  const field = element && editedFieldOf(element);
  if (field) return event.type === 'input' ? noteInput(field) : touch(field);
  if (element && isFileInput(element) && event.type === 'input') {
    report({ is: 'upload', target: targetOf(element), isDrop: false });
  }
}

/** A password manager's input cannot be told from a page's, so it is never a step. But a macro would miss it. */
function onScriptedInput(event: Event): void {
  const element = event.isTrusted ? undefined : fieldFor(event);
  const field = element && isField(element) && element.value && isSensitive(element) && editedFieldOf(element);
  if (field && !isBeingEdited(field)) reportGap('filledByScript');
}

function onCancel(event: Event): void {
  const element = fieldFor(event);
  if (element && isFileInput(element)) report({ is: 'pickerCancelled' });
}

/** No event of a frame reaches this document, so the hub is told where to expect them. */
function checkFocusedFrame(): void {
  const focused = focusedElement();
  const frame = focused instanceof HTMLIFrameElement ? focused : undefined;
  if (frame && frame !== focusedFrame) {
    endEdit();
    report({ is: 'enteredFrame', url: frame.srcdoc ? '' : frame.src });
  }
  focusedFrame = frame;
}

/** A page can dispatch any event, but only the browser makes trusted ones. */
function trusted<Type extends Event>(handle: (event: Type) => void): EventListener {
  return (event) => {
    try {
      if (event.isTrusted) handle(event as Type);
    } catch {
      reportGap('unreadable');
    }
  };
}

const LISTENERS = Object.entries({
  pointerdown: trusted(onPointerDown),
  pointerup: trusted(onPointerUp),
  dblclick: trusted(onDoubleClick),
  contextmenu: trusted(onContextMenu),
  dragstart: trusted(onDragStart),
  drop: trusted(onDrop),
  keydown: trusted(onKeyDown),
  beforeinput: trusted(onEditing),
  paste: trusted(onEditing),
  compositionupdate: trusted(onEditing),
  input: trusted(onEditing),
  cancel: trusted(onCancel),
  blur: trusted((event) => event.target === window && setTimeout(() => listening && checkFocusedFrame())),
  pagehide: trusted(endEdit),
});

const onNavigate = trusted((event: Event & { navigationType?: string; userInitiated?: boolean }) => {
  if (event.navigationType === 'traverse' && !event.userInitiated) report({ is: 'pageTraversed' });
});

/** Whether the person used a page that loaded during the recording before this script was there to see it. */
function hasMissedInput(since: number): boolean {
  // A page that returns from the back-forward cache gets a new copy of this script, but keeps its globals.
  const isNew = !world.wasWatched && performance.timeOrigin > since;
  world.wasWatched = true;
  return isNew && ['pointerdown', 'keydown', 'beforeinput'].some((type) => performance.eventCounts.get(type));
}

function stop(): void {
  endEdit();
  forgetEdits();
  listening?.abort();
  listening = undefined;
}

function start(since: number): AbortController {
  const started = new AbortController();
  const clock = setInterval(() => ++silentSeconds > MAX_SILENT_SECONDS && stop(), 1000);
  started.signal.addEventListener('abort', () => clearInterval(clock));
  // An earlier copy of this script listens until this one does, so that no input falls between the two.
  world.stopListening?.();
  world.stopListening = stop;
  focusedFrame = focusedElement() ?? undefined;
  if (hasMissedInput(since)) reportGap('tooEarly');
  return started;
}

export const demonstrationHandlers: Handlers<DemonstrationCalls> = {
  WatchPerson(request) {
    reportTo(request.since, request.binding);
    if (request.stop) {
      if (listening) checkFocusedFrame();
      else if (hasMissedInput(request.since)) reportGap('tooEarly');
      world.stopListening?.();
      return collect();
    }
    silentSeconds = 0;
    const { signal } = (listening ??= start(request.since));
    // They are added each time, because `document.open` removes them. A listener is never added twice.
    for (const [type, listener] of LISTENERS) addEventListener(type, listener, { capture: true, signal });
    addEventListener('input', onScriptedInput, { capture: true, signal });
    (Reflect.get(window, 'navigation') as EventTarget | undefined)?.addEventListener('navigate', onNavigate, {
      signal,
    });
    checkFocusedFrame();
    const root = document.firstElementChild;
    const [editor] = root ? CodeEditor.needingSearch(root) : [];
    return { ...collect(), editor: editor ? idOf(editor) : null };
  },
};
