import { Flag } from './flag';

/** Asks the page's `beforeunload` handlers with a made-up event. Chrome heeds them only once the page has had input. */
export function blocksUnload(): boolean {
  if (!navigator.userActivation.hasBeenActive) return false;
  // The only way to make an event of this type.
  const event = document.createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  dispatchEvent(event);
  return event.defaultPrevented || Boolean(event.returnValue);
}

/** Chrome hands these to the person's mail or phone program without asking. */
const EXTERNAL_APP_URL = /^(mailto|tel|sms):/;

/** Cancels a navigation that would start another program. The list gets its URL. */
export function holdAppLinks(signal: AbortSignal): string[] {
  const held: string[] = [];
  const hold = (event: NavigateEvent) => {
    if (!EXTERNAL_APP_URL.test(event.destination.url) || !event.cancelable) return;
    event.preventDefault();
    held.push(event.destination.url);
  };
  const holdInNewTab = (event: MouseEvent) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link?.target || event.defaultPrevented || !EXTERNAL_APP_URL.test(link.href)) return;
    event.preventDefault();
    held.push(link.href);
  };
  navigation.addEventListener('navigate', hold, { signal });
  addEventListener('click', holdInNewTab, { signal });
  return held;
}

/** Cancels a navigation that would open "Leave site?", since that prompt brings the tab to the front. */
export function holdNavigations(signal: AbortSignal): Flag {
  const held = new Flag();
  const hold = (event: NavigateEvent) => {
    const leaves = !event.destination.sameDocument && event.downloadRequest === null && !event.defaultPrevented;
    if (leaves && event.cancelable && blocksUnload()) {
      event.preventDefault();
      held.isSet = true;
    }
  };
  navigation.addEventListener('navigate', hold, { signal });
  return held;
}
