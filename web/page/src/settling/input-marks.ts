import { traceConsole } from '../../../trace-console';
import { nextFrame } from './rendering';

// Events that Chrome dispatches in a task of their own. Moves and wheels share theirs with the page's animation frames.
const DISCRETE_EVENTS = [
  ...['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'],
  ...['keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change', 'paste', 'cut', 'copy'],
  ...['focusin', 'focusout', 'dragstart', 'drop', 'dragend'],
];

export interface InputWatch {
  /** Where the latest input went. */
  target?: Element;
  /** The frame after the latest input, if that had a task of its own. */
  frame?: Promise<void>;
}

/**
 * Logs where each input event's task begins and ends. The hub gets these marks in order with the page's requests and
 * timers, so it knows which of them a handler started.
 */
export function markInputTasks(signal: AbortSignal): InputWatch {
  const trace = traceConsole();
  const watch: InputWatch = {};
  let inTask = false;
  let comingFrame: Promise<void> | undefined;

  const noteTarget = (event: Event) => {
    const [target] = event.composedPath();
    if (target instanceof Element) watch.target = target;
    watch.frame = undefined;
  };
  const mark = (event: Event) => {
    noteTarget(event);
    watch.frame = comingFrame ??= nextFrame().finally(() => (comingFrame = undefined));
    if (inTask) return;
    inTask = true;
    trace.debug('input-began');
    const end = () => {
      inTask = false;
      trace.debug('input-ended');
    };
    // This priority runs ahead of any timer that came due meanwhile.
    void scheduler.postTask(end, { priority: 'user-blocking' });
  };

  const options = { capture: true, passive: true, signal };
  for (const type of DISCRETE_EVENTS) addEventListener(type, mark, options);
  for (const type of ['pointermove', 'wheel']) addEventListener(type, noteTarget, options);
  return watch;
}
