// Finds the field that an element stands for, and describes it to the hub.
import type { Actionability, Field, FieldKind, ElementDescription, InspectField, PickField } from '../../../protocol';
import {
  attribute,
  closest,
  codeEditorOf,
  describe,
  elementOf,
  encloses,
  focusedElement,
  inclusiveAncestors,
  isDisabled,
  isEditingHost,
  isRendered,
  isVisible,
  nameOf,
  normalizeText,
  queryAll,
  referencedBy,
  replacedFieldOf,
  roleOf,
  rootOf,
  sensitiveKindOf,
  visibleLabelOf,
} from '../dom';
import { captionOfSlider } from '../dom/captions';
import { elementsGuessedAs } from '../dom/hints';
import { sliderBeside, sliderOfHandle } from '../dom/sliders';
import { hasListener } from '../outline/clickable';
import { noteEntered } from './blur';
import { rememberFace } from './choices';
import { isPressable } from './controls';
import { codeBoxesFrom, fieldKindOf, isTextControl } from './field-kinds';
import { boundsOf, rectToVisualViewport } from './geometry';
import { queryWithSlots, TOGGLES, watchForOptions } from './options';
import { dateInputsIn, handlesOf } from './ranges';
import { standInOf } from './stand-ins';
import { readValue, rememberValue } from './values';
import { widgetOf } from './widgets';

const FIELDS = 'input, textarea, select, [contenteditable], [role], [aria-haspopup]';

/** The elements that a label names through `aria-labelledby`. */
function labelledBy(label: Element): Element[] {
  const id = attribute(label, 'id');
  if (!id || attribute(label, 'aria-labelledby') !== null) return [];
  return [...rootOf(label).querySelectorAll(`[aria-labelledby~="${CSS.escape(id)}"]`)].filter(isRendered);
}

/** What a label is for, if that is not a native control. */
function captionedBy(label: HTMLLabelElement): Element | undefined {
  // A label whose `for` names nothing is still meant for a field, wherever it stands.
  let follower = label.previousElementSibling && !label.htmlFor ? null : label.nextElementSibling;
  while (follower?.matches('input[type=hidden]')) follower = follower.nextElementSibling;
  const target = rootOf(label).getElementById(label.htmlFor) ?? labelledBy(label)[0] ?? follower;
  return target && !encloses(label, target) && !target.closest('label') ? target : undefined;
}

/** The slider without a name that follows these words. */
function sliderAfter(caption: Element): Element | undefined {
  if (isPressable(caption) || getComputedStyle(caption).cursor === 'pointer') return undefined;
  const next = inclusiveAncestors(caption)
    .take(3)
    .find((at) => at.nextElementSibling)?.nextElementSibling;
  if (!next) return undefined;
  const [slider, another] = next.matches('[role=slider]') ? [next] : queryAll('[role=slider]', next);
  const text = normalizeText(caption.textContent);
  return slider && !another && text && !nameOf(slider) && captionOfSlider(slider) === text ? slider : undefined;
}

/** A page may swap a field for its copy of another type, such as formatted text for a number that is being edited. */
function twinOf(field: Element): Element | undefined {
  if (!(field instanceof HTMLInputElement) || !isTextControl(field) || isRendered(field)) return undefined;
  const isTwin = (it: Element | null): it is HTMLInputElement =>
    it instanceof HTMLInputElement &&
    isTextControl(it) &&
    it.type !== field.type &&
    it.name === field.name &&
    it.className === field.className &&
    isVisible(it);
  return [field.nextElementSibling, field.previousElementSibling].find(isTwin);
}

/** What the page draws in place of a hidden input or select. */
function drawnFor(field: Element): Element | undefined {
  const slider = sliderBeside(field);
  if (slider) return slider.handles.length === 1 ? slider.handles[0] : slider.track;
  const standIn = standInOf(field);
  if (standIn) return fieldFor(standIn);
  const input = isTextControl(field) ? field.nextElementSibling?.querySelector('input') : undefined;
  return input && replacedFieldOf(input) === field && isVisible(input) ? input : undefined;
}

/**
 * The field that `element` refers to: itself, its label's control, the editor around it, or the only field inside it.
 */
export function fieldFor(element: Element): Element {
  const field = namedField(element);
  return drawnFor(field) ?? twinOf(field) ?? field;
}

function namedField(element: Element): Element {
  const isField = (it: Element) => !/^(other|pressable)$/.test(fieldKindOf(it).is);
  const inside = () =>
    queryAll(FIELDS, element)
      .slice(0, 200)
      .filter((it) => isRendered(it) && isField(it) && !it.matches('textarea[readonly][aria-hidden=true]'));
  if (fieldKindOf(element).is === 'dropdown') {
    // A search box in the open list only filters it.
    const isInList = (it: Element) => element.contains(it.closest('[role=listbox], [role=menu]'));
    return inside().find((it) => isTextControl(it) && !it.readOnly && isVisible(it) && !isInList(it)) ?? element;
  }
  if (isField(element)) return element;
  if (element instanceof HTMLOptionElement) return element.closest('select') ?? element;
  const outer = closest(element, (at) => at instanceof HTMLLabelElement || isEditingHost(at));
  const owner = outer instanceof HTMLLabelElement ? outer.control : outer;
  if (owner) return owner;
  const labelled = labelledBy(element).find((it) => isField(it) || roleOf(it) === 'group');
  if (labelled) return fieldFor(labelled);
  const all = inside();
  const captioned = outer instanceof HTMLLabelElement && !all.length && captionedBy(outer);
  if (captioned) return fieldFor(captioned);
  if (!all.length) return sliderAfter(element) ?? element;
  const visible = all.filter((it) => isVisible(it) || visibleLabelOf(it) || codeEditorOf(it));
  const [first, ...others] = visible.length ? visible : all;
  return first && (!others.length || codeBoxesFrom(first)?.length === others.length + 1) ? first : element;
}

function groupKindOf(element: Element): FieldKind | undefined {
  const toggles = queryWithSlots(`input:not([type=hidden], [aria-hidden=true]), ${TOGGLES}`, element)
    .slice(0, 500)
    .map(fieldKindOf);
  const [first] = toggles;
  if (first?.is !== 'toggle' || !toggles.every((it) => it.is === 'toggle' && it.radio === first.radio))
    return undefined;
  return { is: 'list', multiple: !first.radio };
}

export function pickField({ nodes, name }: PickField): ElementDescription | null {
  const isNamed = (it: Element) => [nameOf(it), nameOf(it, undefined, true)].includes(normalizeText(name));
  const mayBeSet = (it: Element) =>
    !/^(other|pressable)$/.test(fieldKindOf(it).is) ||
    it.matches('[role=group], fieldset, [aria-expanded], [aria-haspopup]') ||
    handlesOf(it) !== undefined;
  const named = [...new Set(nodes.map(elementOf).filter(isNamed).map(fieldFor))].filter(mayBeSet);
  const settable = named.length ? named : elementsGuessedAs(name).filter((it) => isVisible(it) && mayBeSet(it));
  // A link that opens a menu is rarely what is to be set, if a field has the same name.
  const fields = settable.filter((it) => roleOf(it) !== 'link');
  const found = fields.length ? fields : settable;
  const [first, second, ...more] = found.filter((it) => !found.some((outer) => outer !== it && encloses(outer, it)));
  if (!first || more.length) return null;
  if (!second) return describe(first);
  // The ends of a range share one label.
  const [label] = referencedBy(first, 'aria-labelledby');
  const range = closest(first, (at) => encloses(at, second));
  const isRange = label && referencedBy(second, 'aria-labelledby').includes(label);
  return isRange && range && (handlesOf(range) ?? dateInputsIn(range)) ? describe(range) : null;
}

/** A bare slider's handle has no name of its own, so it takes that of its input. */
function describeAsField(element: Element): ElementDescription {
  const input = sliderOfHandle(element)?.input;
  return input ? { ...describe(input), node: describe(element).node, role: 'slider' } : describe(element);
}

export function describeField(element: Element, reveal: boolean, kind = fieldKindOf(element)): Field {
  rememberValue(element);
  const locked = isTextControl(element) || (element instanceof HTMLInputElement && kind.is === 'native');
  const readOnly =
    (locked && element.readOnly && kind.is !== 'dropdown') ||
    (attribute(element, 'aria-readonly') === 'true' && !(locked && kind.is === 'dropdown')) ||
    (kind.is === 'other' && roleOf(element) === 'textbox');
  return {
    element: describeAsField(element),
    kind,
    secret: sensitiveKindOf(element) ?? null,
    readOnly,
    listensForPress: hasListener(element) && focusedElement() !== element,
    widget: widgetOf(element),
    value: readValue(element, null, reveal),
    bounds: rectToVisualViewport(boundsOf(element)),
  };
}

export function inspectField({ node, reveal }: InspectField): Actionability<Field> {
  const field = fieldFor(elementOf(node));
  const own = fieldKindOf(field);
  const kind = own.is === 'other' ? (groupKindOf(field) ?? own) : own;
  // Pages hide a native control behind their own drawing, or shrink the field that receives an editor's keys.
  const hasCustomAppearance =
    field.checkVisibility({ visibilityProperty: true }) &&
    inclusiveAncestors(field).drop(1).take(2).some(isVisible) &&
    (kind.is !== 'line' || roleOf(field) === 'combobox' || sensitiveKindOf(field) === 'code');
  if (kind.is !== 'file' && !isVisible(field) && !visibleLabelOf(field) && !hasCustomAppearance)
    return { blocked: { why: 'hidden' } };
  if (isDisabled(field)) return { blocked: { why: 'disabled' } };
  const modal = document.querySelector(':modal');
  if (modal && !closest(field, (at) => at.matches(':modal')))
    return { blocked: { why: 'covered', by: describe(modal) } };
  if (closest(field, (at) => at.matches('[inert]'))) return { blocked: { why: 'unfocusable' } };
  if (kind.is === 'dropdown' || kind.is === 'line' || kind.is === 'lines' || kind.is === 'editor') watchForOptions();
  // Some fields are read-only until focused, to keep autofill out.
  if (isTextControl(field) && field.readOnly && kind.is !== 'dropdown') {
    noteEntered(field);
    field.focus({ preventScroll: true });
  }
  const ready = describeField(field, reveal, kind);
  if (kind.is === 'dropdown' || ready.widget === 'combobox' || ready.widget === 'searchBox') rememberFace(field);
  return { ready };
}
