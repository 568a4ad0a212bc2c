import { nextFrame } from '../runtime/waits';
import type { Tracker } from './tracker';

/** Events that Chrome dispatches in a task of their own. */
const DISCRETE_EVENTS = [
  ...['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'],
  ...['keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change', 'paste', 'cut', 'copy'],
  ...['focusin', 'focusout', 'dragstart', 'drop', 'dragend'],
];
/** Events that Chrome dispatches at the start of a frame. */
const CONTINUOUS_EVENTS = ['pointerover', 'pointermove', 'wheel'];

export interface InputWatch {
  /** The element that received the latest input. */
  target?: Element;
  /** There was a mouse press, or a key that may do more than enter text. */
  hasPressed?: boolean;
  /** Resolves at the frame after the latest input, if that was a discrete event. */
  frame?: Promise<void>;
}

/** Tells the tracker about each task that handles input, and records which element received the input. */
export function watchInput(tracker: Tracker, signal: AbortSignal): InputWatch {
  const watch: InputWatch = {};
  let comingFrame: Promise<void> | undefined;

  const noteInput = (event: Event) => {
    tracker.send('input');
    const [target] = event.composedPath();
    if (target instanceof Element) watch.target = target;
    watch.frame = undefined;
  };
  const noteDiscreteInput = (event: Event) => {
    noteInput(event);
    watch.hasPressed ||=
      event instanceof MouseEvent || (event instanceof KeyboardEvent && event.key !== 'Unidentified');
    watch.frame = comingFrame ??= nextFrame().finally(() => (comingFrame = undefined));
  };

  const options = { capture: true, passive: true, signal };
  for (const type of DISCRETE_EVENTS) addEventListener(type, noteDiscreteInput, options);
  for (const type of CONTINUOUS_EVENTS) addEventListener(type, noteInput, options);
  return watch;
}
