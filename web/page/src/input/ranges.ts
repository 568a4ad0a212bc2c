// Finds the two ends of a range: the handles of one slider, or a pair of date inputs.
import type { FindRangeEnds, RangeEnd } from '../../../protocol';
import { closest, describe, elementOf, encloses, inclusiveAncestors, isRendered, parentOf, queryAll } from '../dom';
import { sliderBeside, sliderOfHandle, sliderValueOf } from '../dom/sliders';
import { parseIso } from './dates';

const SLIDERS = '[role=slider], input[type=range]:not([aria-hidden=true])';
const DATE_INPUTS = 'input:is(:not([type]), [type=text], [type^=date], [type=time], [type=month])';

const pairIn = (scope: Element, selector: string) => {
  const found = queryAll(selector, scope).filter(isRendered);
  return found.length === 2 ? found : undefined;
};

/** The two handles that `element` holds, or that it is one of. */
export function handlesOf(element: Element): Element[] | undefined {
  const bare = sliderOfHandle(element) ?? sliderBeside(element.nextElementSibling);
  if (bare && encloses(bare.track, element)) return bare.handles.length === 2 ? bare.handles : undefined;
  if (!element.matches(SLIDERS)) return pairIn(element, SLIDERS);
  // Handles are positioned on one track, which tells them from two sliders that are side by side.
  const isOn = (track: Element, handle: Element) =>
    getComputedStyle(closest(handle, (at) => parentOf(at) === track) ?? track).position === 'absolute';
  for (const track of inclusiveAncestors(element).drop(1).take(4)) {
    const pair = pairIn(track, SLIDERS);
    if (pair) return pair.every((handle) => isOn(track, handle)) ? pair : undefined;
  }
  return undefined;
}

export const dateInputsIn = (element: Element) => pairIn(element, DATE_INPUTS);

export function findRangeEnds({ node, values }: FindRangeEnds): RangeEnd[] {
  const element = elementOf(node);
  const areDates = values.every((value) => parseIso(value));
  const [start, end] = (areDates ? dateInputsIn(element) : handlesOf(element)) ?? [];
  if (!start || !end) return [];
  const ends = [
    { element: describe(start), value: values[0] },
    { element: describe(end), value: values[1] },
  ];
  const parse = areDates ? Date.parse : Number;
  return parse(values[0]) >= parse(sliderValueOf(end)) ? ends.reverse() : ends;
}
