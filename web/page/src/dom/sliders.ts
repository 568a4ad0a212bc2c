import { attribute, inclusiveAncestors } from './tree';
import { isVisible } from './visibility';

/** Whether this is a range input that takes the keys for a slider which the page draws around it. */
export function isDrawnSlider(element: Element): element is HTMLInputElement {
  if (!(element instanceof HTMLInputElement) || element.type !== 'range') return false;
  if (!element.checkVisibility({ visibilityProperty: true }) || element.ariaHidden === 'true') return false;
  return !isVisible(element) && inclusiveAncestors(element).drop(1).take(2).some(isVisible);
}

const HANDLES = ':is([class*=handle i], [class*=thumb i]):not([role], input)';
const SLIDER_WORDS = /slider|range|\birs\b/i;

/** A slider without ARIA, which the page draws beside the input that holds its value. */
export interface BareSlider {
  input: HTMLInputElement;
  track: Element;
  handles: Element[];
  /** One for each handle. */
  values: string[];
  takesKeys: Element;
}

export function sliderBeside(input: Element | null): BareSlider | undefined {
  if (!(input instanceof HTMLInputElement) || !(input.readOnly || !input.checkVisibility())) return undefined;
  const values = input.value.split(/[;,]/);
  if (!values.every((value) => value.trim() && Number.isFinite(Number(value)))) return undefined;
  for (const track of [input.previousElementSibling, input.nextElementSibling]) {
    if (!track || !SLIDER_WORDS.test(attribute(track, 'class') ?? '') || track.querySelector('[role=slider]')) continue;
    const [handles, takesKeys] = [[...track.querySelectorAll(HANDLES)], track.querySelector('[tabindex]')];
    if (takesKeys && handles.length === values.length) return { input, track, handles, values, takesKeys };
  }
  return undefined;
}

export function sliderOfHandle(handle: Element): BareSlider | undefined {
  if (!handle.matches(HANDLES)) return undefined;
  return inclusiveAncestors(handle)
    .take(4)
    .flatMap((at) => [sliderBeside(at.nextElementSibling), sliderBeside(at.previousElementSibling)])
    .find((slider) => slider?.handles.includes(handle));
}

/** The number that a slider's handle stands at, as the page states it. */
export function sliderValueOf(handle: Element): string {
  if (handle instanceof HTMLInputElement) return handle.value;
  const slider = sliderOfHandle(handle);
  return (slider ? slider.values[slider.handles.indexOf(handle)] : attribute(handle, 'aria-valuenow')) ?? '';
}
