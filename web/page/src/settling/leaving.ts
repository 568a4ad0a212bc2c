import { Flag } from './flag';

/** Asks the page's `beforeunload` handlers with a made-up event. Chrome heeds them only once the page has had input. */
export function objectsToLeaving(): boolean {
  if (!navigator.userActivation.hasBeenActive) return false;
  // The only way to make an event of this type.
  const event = document.createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  dispatchEvent(event);
  return event.defaultPrevented || Boolean(event.returnValue);
}

/** Cancels a navigation that would open "Leave site?", since that prompt brings the tab to the front. */
export function holdNavigations(signal: AbortSignal): Flag {
  const held = new Flag();
  const hold = (event: NavigateEvent) => {
    const leaves = !event.destination.sameDocument && event.downloadRequest === null && !event.defaultPrevented;
    if (leaves && event.cancelable && objectsToLeaving()) {
      event.preventDefault();
      held.isRaised = true;
    }
  };
  navigation.addEventListener('navigate', hold, { signal });
  return held;
}
