// Recognises spinners and the other ways in which a page shows that it is busy.
import { attribute, closest, isDisabled, isVisible, normalizeText } from '../dom';

const BUSY = [
  '[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])',
  // Pages put a "busy" class on the root to show the wait cursor, and some spinners are animated images.
  ':is(html, body):is([class~=busy], [class*="-busy "], [class$=-busy]):not([class*=not-busy])',
  'img[src*=spinner i]',
].join();
const BUSY_NAME = /spin|load|skeleton|shimmer|progress|busy|wait|typing|thinking/i;
/** Matches "Saving…", "Loading your orders..." and "Please wait…". */
const BUSY_TEXT = /^(\p{L}{2,}ing\b|please wait)[^.…!?]{0,50}(…|\.\.\.)$/iu;
const MAX_BUSY_TEXT_CHARS = 200;
const CONTROLS =
  'a[href], button, input, textarea, option, label, [role^=menuitem], [role=option], [role=button], [contenteditable]';

export function isShowing(element: Element): boolean {
  if (!element.isConnected) return false;
  const { top, bottom, left, right, width } = element.getBoundingClientRect();
  return width > 0 && bottom >= 0 && right >= 0 && top < innerHeight && left < innerWidth && isVisible(element);
}

/**
 * Pulsing dots and blinking carets are endless animations too, so a spinner must also rotate or have a name like
 * "loading".
 */
function spinnerOf(animation: Animation): Element[] {
  const { effect, playState } = animation;
  if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target) return [];
  if (effect.getComputedTiming().endTime !== Infinity) return [];
  const name = `${attribute(effect.target, 'class')} ${animation instanceof CSSAnimation ? animation.animationName : ''}`;
  const rotates = () => effect.getKeyframes().some((step) => step.rotate ?? String(step.transform).includes('rotate'));
  return BUSY_NAME.test(name) || rotates() ? [effect.target] : [];
}

export function hasBusyText(element: Element): boolean {
  const name = attribute(element, 'aria-label') ?? attribute(element, 'alt');
  const text = name ?? (element.childElementCount <= 2 ? element.textContent : '');
  if (text.length > MAX_BUSY_TEXT_CHARS || !BUSY_TEXT.test(normalizeText(text))) return false;
  // A menu item such as "Spelling…", or text typed into an editor, is not a busy message. A disabled button's text can
  // be.
  const control = closest(element, (ancestor) => ancestor.matches(CONTROLS));
  return !control || (isDisabled(control) && control.localName === 'button');
}

export const isMarkedBusy = (element: Element) => element.matches(BUSY);

/** The elements that are animated like spinners, whether or not they are visible. */
export function animatedSpinners(root: Document | ShadowRoot = document): Element[] {
  return root.getAnimations().flatMap(spinnerOf);
}

/** The spinners in `element`, including itself. Busy texts are searched for only if it has few descendants. */
export function spinnersIn(element: Element, maxElementsForText: number): Element[] {
  const inside = element.getElementsByTagName('*');
  const texts = inside.length <= maxElementsForText ? [element, ...inside].filter(hasBusyText) : [];
  return [...(isMarkedBusy(element) ? [element] : []), ...element.querySelectorAll(BUSY), ...texts];
}
