// Notices a control near a list that leads to more of its rows.
import { inclusiveAncestors, isDisabled, isVisible, nameOf } from '../dom';
import { LOOKS_DISABLED } from '../outline/states';

const MAX_LEVELS = 6;
const MAX_CONTROLS = 60;
const CONTROLS = 'a, button, [role=button]';
const LEADS_ON = /^\W*((go to )?next( page)?|(load|show) (\d+ )?more( results| rows| items)?)\W*$/i;

/** Only the controls after the last row are tried, since those in a row are about that row. */
export function hasPager(last: Element): boolean {
  const leadsOn = (control: Element) =>
    (control.matches('[rel~=next]') || LEADS_ON.test(nameOf(control))) &&
    isVisible(control) &&
    !isDisabled(control) &&
    !control.matches(LOOKS_DISABLED);
  return inclusiveAncestors(last).take(MAX_LEVELS).flatMap(controlsAfter).take(MAX_CONTROLS).some(leadsOn);
}

function* controlsAfter(element: Element): Generator<Element, undefined> {
  for (let next = element.nextElementSibling; next; next = next.nextElementSibling) {
    if (next.matches(CONTROLS)) yield next;
    yield* next.querySelectorAll(CONTROLS);
  }
}
