// `print()` stops the page until someone answers Chrome's preview, which nobody sees in a background tab. So a print
// that an agent causes is skipped, and the hub is told.
import { bare, dispatch, isLate, NativeEvent, now } from './builtins';
import { causingAction, latestAction } from './causes';
import type { Hub } from './hub';
import { callNative, wrap, type Trap } from './wrap';

/** For this long after an action, or after a document's start, a print may still come of it. */
const AFTERMATH_MS = 5000;

export function isActing(): boolean {
  const action = latestAction();
  return action !== undefined && now() < (action.endedAt ?? Infinity) + AFTERMATH_MS;
}

export function trackPrinting(channel: string, hub: Hub): void {
  const installedAt = now();
  let isFirstPrint = true;

  const skipIn =
    (view: Window): Trap =>
    () => {
      isFirstPrint = false;
      hub.tell('print');
      dispatch(view, new Event('beforeprint'));
      dispatch(view, new Event('afterprint'));
    };

  /** Pages print from a hidden frame, in which no action is ever begun. */
  function isParentActing(): boolean {
    if (!window.frameElement) return false;
    return !dispatch(parent.performance, new NativeEvent(channel, bare({ detail: 'isActing', cancelable: true })));
  }

  /** Only the hub knows who opened a page that prints as it loads. If it was the person, the hub prints it again. */
  const isPrintOnLoad = () =>
    isFirstPrint && !isLate && now() < installedAt + AFTERMATH_MS && !navigator.userActivation.isActive;

  const skip = skipIn(window);
  wrap(window, 'print', () => (isActing() || isParentActing() || isPrintOnLoad() ? skip : undefined));

  // A popup shares its opener's thread, and has loaded before the hub could put a tracker in it. It keeps its first
  // window object when it goes on to a page of the same origin.
  const open: Trap = (native, self, args) => {
    const popup = callNative(native, self, args) as Window | null;
    try {
      if (popup && popup !== window) wrap(popup, 'print', () => (isActing() ? skipIn(popup) : undefined));
    } catch {
      // An existing window of another origin, which has a thread of its own.
    }
    return popup;
  };
  wrap(window, 'open', () => causingAction() && open);
}
