import { Flag } from './flag';

/**
 * Whether Chrome would ask "Leave site?", found by sending a synthetic `beforeunload` event. Chrome only asks once the
 * page has had user input.
 */
export function blocksUnload(): boolean {
  if (!navigator.userActivation.hasBeenActive) return false;
  // `BeforeUnloadEvent` has no constructor.
  const event = document.createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  dispatchEvent(event);
  return event.defaultPrevented || Boolean(event.returnValue);
}

/** Chrome opens these URLs in the person's mail or phone app without asking. */
const EXTERNAL_APP_URL = /^(mailto|tel|sms):/;

/** Cancels navigations that would start another program. Their URLs are appended to the returned list. */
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

/** Cancels navigations that would show "Leave site?", because that prompt brings the tab to the front. */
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
