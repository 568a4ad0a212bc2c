import { traceConsole } from '../../trace-console';

/** The condition of a breakpoint on a timer function: logs the call with its chain, and never pauses. */
export function probe(kind: 'timeout' | 'interval' | 'clear' | 'frame', args: ArrayLike<unknown>): false {
  let id = kind === 'clear' ? args[0] : 0;
  if (kind === 'timeout' || kind === 'interval') {
    // The call has not happened yet, but ids are given out in order.
    const previous = setTimeout(() => {});
    clearTimeout(previous);
    id = previous + 1;
  }
  if (typeof id === 'number') {
    const { event } = window;
    const inInputHandler = event?.isTrusted === true && (event instanceof UIEvent || event.type === 'scroll');
    traceConsole().trace(kind, id, Number(args[1]) || 0, inInputHandler);
  }
  return false;
}
