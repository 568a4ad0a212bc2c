// `print()` blocks the page until someone closes Chrome's preview, which nobody sees in a background tab. So a print
// that an agent causes is skipped, and the hub is told.
import { withoutPrototype, dispatch, isInstalledLate, NativeEvent, now } from './builtins';
import { latestAction } from './causes';
import type { Hub } from './hub';
import { wrap, type Trap } from './wrap';

/** A print this soon after an action, or after the document's start, is assumed to be caused by it. */
const GRACE_PERIOD_MS = 5000;

export function isActing(): boolean {
  const action = latestAction();
  return action !== undefined && now() < (action.endedAt ?? Infinity) + GRACE_PERIOD_MS;
}

/** Returns a function that also skips printing in a popup that this document has opened. */
export function trackPrinting(channel: string, hub: Hub): (popup: Window) => void {
  const installedAt = now();
  let isFirstPrint = true;

  const skipIn =
    (view: Window): Trap =>
    () => {
      isFirstPrint = false;
      hub.notify('print');
      dispatch(view, new Event('beforeprint'));
      dispatch(view, new Event('afterprint'));
    };

  /** Pages often print from a hidden frame, whose own tracker is never told of the action. */
  function isParentActing(): boolean {
    if (!window.frameElement) return false;
    return !dispatch(
      parent.performance,
      new NativeEvent(channel, withoutPrototype({ detail: 'isActing', cancelable: true })),
    );
  }

  /** Only the hub knows who opened a page that prints as it loads. If it was the person, the hub repeats the print. */
  const isPrintOnLoad = () =>
    isFirstPrint && !isInstalledLate && now() < installedAt + GRACE_PERIOD_MS && !navigator.userActivation.isActive;

  const skip = skipIn(window);
  wrap(window, 'print', () => (isActing() || isParentActing() || isPrintOnLoad() ? skip : undefined));

  // A popup shares its opener's thread, so it loads before the hub can install a tracker in it. Wrapping its `print`
  // from here works, because it keeps its first window object when it navigates to a page of the same origin.
  return (popup) => {
    try {
      wrap(popup, 'print', () => (isActing() ? skipIn(popup) : undefined));
    } catch {
      // This is an existing window of another origin, whose `print` does not block our page.
    }
  };
}
