// Flutter draws on a canvas, and builds a DOM of its text and controls only once a screen reader has pressed a button
// that lies just off the page.
import { attribute, tagOf } from './tree';

const EXPOSED_MS = 2000;

export function isAccessibilitySwitch(element: Element): boolean {
  return tagOf(element) === 'flt-semantics-placeholder' || attribute(element, 'aria-label') === 'Enable accessibility';
}

/** Moves the switch into the viewport for a moment, so that a real click can reach it. An animation leaves the DOM alone. */
export function exposeAccessibilitySwitch(element: Element): void {
  const place = { position: 'fixed', left: '0', top: '0', width: '8px', height: '8px', zIndex: 2 ** 31 - 1 };
  const animation = element.animate([place, place], { fill: 'forwards' });
  setTimeout(() => animation.cancel(), EXPOSED_MS);
}
