// Colour pickers that the page draws: a swatch that opens a popup with an input for a hex colour.
import type { ColorInput, Verdict } from '../../../protocol';
import { attribute, describe, inclusiveAncestors, isPageRoot, isVisible, queryAll, tagOf } from '../dom';
import { isTextControl } from './field-kinds';

const PICKER_WORDS = /colou?r[-_ ]?(picker|chooser|dropdown|swatch)|(pick|choose|select) (a )?colou?r|pickr/i;
const HEX = /^#?([\da-f]{6}|[\da-f]{8})$/i;
const MAX_SWATCH_NODES = 30;

let earlierInputs = new WeakSet<Element>();

const visibleInputs = () =>
  queryAll('input').filter((it): it is HTMLInputElement => isTextControl(it) && !it.readOnly && isVisible(it));

export function looksLikeColorPicker(element: Element): boolean {
  if (element.matches('form button:not([type=button]), [type=submit], a[href]')) return false;
  const namesOf = (at: Element) => [tagOf(at), ...['class', 'aria-label', 'title'].map((name) => attribute(at, name))];
  return inclusiveAncestors(element)
    .take(2)
    .some((at) => !isPageRoot(at) && PICKER_WORDS.test(namesOf(at).join()));
}

export function rememberInputs(): void {
  earlierInputs = new WeakSet(visibleInputs());
}

export function findColorInput(): ColorInput | null {
  const fresh = visibleInputs().filter((it) => !earlierInputs.has(it));
  const input = fresh.find((it) => HEX.test(it.value)) ?? (fresh.length === 1 && !fresh[0]?.value ? fresh[0] : null);
  return input ? { element: describe(input), omitsHash: /^\w/.test(input.value) } : null;
}

/** The swatch shows what the app has, whereas the popup may show a colour that is only being tried. */
export function judgeColor(picker: Element, color: string): { shown: string; verdict: Verdict } {
  const channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  const fills = [picker, ...queryAll('*', picker).filter(isVisible).slice(0, MAX_SWATCH_NODES)]
    .flatMap((it) => [null, '::before', '::after'].map((part) => getComputedStyle(it, part).backgroundColor))
    .filter((fill) => fill.startsWith('rgb('));
  // The outermost fill may be the button's own, so only the innermost one is the swatch.
  const shown = fills.at(-1) ?? '';
  if (shown === `rgb(${channels.join(', ')})`) return { shown: color, verdict: 'holds' };
  return { shown, verdict: shown ? 'lacks' : 'unknown' };
}
