// Works out which control a click or the Enter key really activates.
import type { Control } from '../../../protocol';
import {
  attribute,
  closest,
  CONTROL_ROLES,
  describe,
  encloses,
  inclusiveAncestors,
  isVisible,
  labelsOf,
  nameOf,
  roleOf,
  sensitiveKindOf,
} from '../dom';
import { boxOf, contains } from '../dom/boxes';
import { surroundingsOf } from './surroundings';

const MAX_LAYER_MARGIN_PX = 16;
const REJECTION = /^\W*(reject|decline|deny|refuse)\b/i;
const PRESSABLE = /^(button|link|checkbox|radio|switch|tab|option|menuitem\w*)$/;

export function isPressable(element: Element): boolean {
  return PRESSABLE.test(roleOf(element));
}

export function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element));
}

/** The control that receives a click on `hit`: the nearest one around it, or the one that its label belongs to. */
export function controlAt(hit: Element): Element | undefined {
  for (const at of inclusiveAncestors(hit)) {
    if (isControl(at)) return at;
    if (at instanceof HTMLLabelElement && at.control) return at.control;
  }
  return undefined;
}

export function hitsTarget(hit: Element, target: Element): boolean {
  return encloses(target, hit) || (labelsOf(target).length > 0 && controlAt(hit) === target) || isLayerOf(hit, target);
}

/** Whether this is the empty, transparent box that a page lays over a drawing to take its mouse events. */
function isLayerOf(layer: Element, drawing: Element): boolean {
  if (!drawing.matches('canvas, svg') || layer.firstChild || !layer.parentElement?.contains(drawing)) return false;
  const isSameSize = contains(boxOf(drawing), boxOf(layer), MAX_LAYER_MARGIN_PX);
  return isSameSize && getComputedStyle(layer).backgroundColor === 'rgba(0, 0, 0, 0)';
}

/** A separate control inside `target` that would receive a click on `hit`, such as the Delete button in a row. */
export function nestedControlAt(hit: Element, target: Element): Element | undefined {
  const labelled = target instanceof HTMLLabelElement ? target.control : null;
  const acts = (at: Element) => at !== labelled && (isControl(at) || attribute(at, 'onclick') !== null);
  const first = closest(hit, (at) => at === target || acts(at));
  return first && first !== target && encloses(target, first) ? first : undefined;
}

function formOf(element: Element): HTMLFormElement | undefined {
  const { form } = element as Partial<HTMLInputElement>;
  if (form instanceof HTMLFormElement) return form;
  return closest(element, (at) => at instanceof HTMLFormElement) as HTMLFormElement | undefined;
}

function isSubmitButton(element: Element): boolean {
  const isButton = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return isButton && element.form !== null && /^(submit|image)$/.test(element.type);
}

function fieldsOf(form: HTMLFormElement): Element[] {
  // A field named "elements" would shadow the property.
  return [...Reflect.get<HTMLFormElement, 'elements'>(HTMLFormElement.prototype, 'elements', form)];
}

export function describeControl(element: Element, submits = isSubmitButton(element)): Control {
  const form = formOf(element);
  const holdsCard = (field: Element) => !!(field as HTMLInputElement).value && sensitiveKindOf(field) === 'card';
  const formHoldsCard = !!form && fieldsOf(form).some(holdsCard);
  return { element: describe(element), submits, formHoldsCard, surroundings: surroundingsOf(element) };
}

export function submitterOf(field: Element): Element | undefined {
  const form = formOf(field);
  return form && fieldsOf(form).find(isSubmitButton);
}

/** If the field's form asks for a decision, a submit button that says the opposite of its first. */
export function oppositeSubmitterOf(field: Element): Element | undefined {
  const form = formOf(field);
  const [first, ...others] = form ? fieldsOf(form).filter(isSubmitButton) : [];
  const rejects = (button: Element) => REJECTION.test(nameOf(button));
  if (!first || !others.length) return undefined;
  const firstRejects = rejects(first);
  return others.find((button) => rejects(button) !== firstRejects && isVisible(button));
}

/** The control that Enter activates. In a form's field, that is the form's first submit button. */
export function controlOnEnter(focused: Element): Control {
  const pressesItself = /^(button|link)$/.test(roleOf(focused));
  const form = focused instanceof HTMLInputElement && !pressesItself ? focused.form : null;
  return form ? describeControl(submitterOf(focused) ?? focused, true) : describeControl(focused);
}
