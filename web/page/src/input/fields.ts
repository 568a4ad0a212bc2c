// What kind of field an element is.
import type { Field, FieldKind, InspectField, Actionability } from '../../../protocol';
import { attribute, closest, describe, isDisabled, isEditingHost, isRendered, isVisible, lineageOf } from '../dom';
import { queryAll, roleOf, sensitiveKindOf, visibleLabelOf } from '../dom';
import { editorFedBy } from '../dom/code-editors';
import { elementOf, idOf } from '../dom/node-ids';
import { boundsOf, outwardRect } from './geometry';
import { isPressable } from './controls';
import { boxOf } from './geometry';
import { watchForOptions } from './options';
import { readValue, rememberValue } from './values';

const TEXT_TYPES = /^(text|search|email|tel|url|password|number)$/;
const NATIVE_TYPES = /^(color|date|datetime-local|month|range|time|week)$/;
const FIELDS = 'input, textarea, select, [contenteditable], [role], [aria-haspopup]';
const WIDEST_BOX = 72;

export function isTextControl(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  if (element instanceof HTMLTextAreaElement) return !editorFedBy(element);
  return element instanceof HTMLInputElement && TEXT_TYPES.test(element.type);
}

export function takesText(element: Element): boolean {
  return (
    isTextControl(element) ||
    (element instanceof HTMLElement && element.isContentEditable) ||
    editorFedBy(element) !== undefined
  );
}

/** The row of one-character boxes that starts with `field`. */
export function boxesFrom(field: Element): HTMLInputElement[] | undefined {
  const isBox = (it: Element): it is HTMLInputElement =>
    it instanceof HTMLInputElement &&
    TEXT_TYPES.test(it.type) &&
    (it.maxLength === 1 ||
      (it.maxLength < 0 &&
        it.value.length < 2 &&
        boxOf(it).width < WIDEST_BOX &&
        /numeric|tel/.test(it.inputMode + it.type)) ||
      (it.autocomplete === 'one-time-code' && boxOf(it).width < WIDEST_BOX));
  if (!isBox(field)) return undefined;
  for (const group of lineageOf(field).drop(1).take(3)) {
    const inputs = [...group.querySelectorAll('input:not([type=hidden])')].filter(isRendered);
    const boxes = inputs.filter(isBox);
    const inRow = boxes.every((box) => Math.abs(boxOf(box).y - boxOf(field).y) < 4);
    if (boxes.length >= 4 && boxes.length <= 12 && inRow) return boxes[0] === field ? boxes : undefined;
  }
  return undefined;
}

function numberIn(element: Element, name: string): number | null {
  const value = parseFloat(attribute(element, name) ?? '');
  return Number.isFinite(value) ? value : null;
}

function opensList(element: Element): boolean {
  return roleOf(element) === 'combobox' || /^(listbox|menu|true|tree)$/.test(attribute(element, 'aria-haspopup') ?? '');
}

export function kindOf(element: Element): FieldKind {
  if (element instanceof HTMLSelectElement) return { is: 'native' };
  if (element instanceof HTMLTextAreaElement) return { is: editorFedBy(element) ? 'editor' : 'lines' };
  if (element instanceof HTMLInputElement) {
    if (NATIVE_TYPES.test(element.type)) return { is: 'native' };
    if (element.type === 'file') return { is: 'file' };
    if (TEXT_TYPES.test(element.type)) {
      if (element.readOnly && opensList(element)) return { is: 'dropdown' };
      const boxes = boxesFrom(element);
      if (boxes) return { is: 'boxes', boxes: boxes.map(idOf) };
      return { is: element.type === 'number' ? 'number' : 'line' };
    }
  }
  if (isEditingHost(element) || Reflect.get(element, 'editContext')) return { is: 'editor' };
  const role = roleOf(element);
  if (/^(checkbox|switch|menuitemcheckbox)$/.test(role) || attribute(element, 'aria-pressed') !== null) {
    return { is: 'toggle', radio: false };
  }
  if (/^(radio|menuitemradio)$/.test(role)) return { is: 'toggle', radio: true };
  if (/^(slider|spinbutton)$/.test(role)) {
    return { is: 'slider', min: numberIn(element, 'aria-valuemin'), max: numberIn(element, 'aria-valuemax') };
  }
  if (/^(listbox|radiogroup)$/.test(role)) {
    return { is: 'list', multiple: attribute(element, 'aria-multiselectable') === 'true' };
  }
  if (opensList(element)) return { is: 'dropdown' };
  return { is: isPressable(element) ? 'pressable' : 'other' };
}

/** The field that `element` stands for: itself, its label's, the editor around it, or the only one inside it. */
export function fieldFor(element: Element): Element {
  const isField = (it: Element) => !/^(other|pressable)$/.test(kindOf(it).is);
  const inside = () =>
    queryAll(FIELDS, element)
      .slice(0, 200)
      .filter((it) => isRendered(it) && isField(it));
  if (kindOf(element).is === 'dropdown') {
    return inside().find((it) => isTextControl(it) && !it.readOnly && isVisible(it)) ?? element;
  }
  if (isField(element)) return element;
  const outer = closest(element, (at) => at instanceof HTMLLabelElement || isEditingHost(at));
  const stoodFor = outer instanceof HTMLLabelElement ? outer.control : outer;
  if (stoodFor) return stoodFor;
  const all = inside();
  const seen = all.filter((it) => isVisible(it) || visibleLabelOf(it) || editorFedBy(it));
  const [first, ...others] = seen.length ? seen : all;
  return first && (!others.length || boxesFrom(first)?.length === others.length + 1) ? first : element;
}

function groupKindOf(element: Element): FieldKind | undefined {
  const toggles = queryAll('input, [role=radio], [role=checkbox]', element).slice(0, 500).map(kindOf);
  const [first] = toggles;
  if (first?.is !== 'toggle' || !toggles.every((it) => it.is === 'toggle' && it.radio === first.radio))
    return undefined;
  return { is: 'list', multiple: !first.radio };
}

export function describeField(element: Element, reveal: boolean, kind = kindOf(element)): Field {
  rememberValue(element);
  const locked = isTextControl(element) || (element instanceof HTMLInputElement && kind.is === 'native');
  const readOnly =
    (locked && element.readOnly && kind.is !== 'dropdown') ||
    attribute(element, 'aria-readonly') === 'true' ||
    (kind.is === 'other' && roleOf(element) === 'textbox');
  return {
    element: describe(element),
    kind,
    secret: sensitiveKindOf(element) ?? null,
    readOnly,
    value: readValue(element, null, reveal),
    bounds: outwardRect(boundsOf(element)),
  };
}

export function openField({ node, reveal }: InspectField): Actionability<Field> {
  const field = fieldFor(elementOf(node));
  const own = kindOf(field);
  const kind = own.is === 'other' ? (groupKindOf(field) ?? own) : own;
  // Pages draw their own face over a native control, or shrink the box that takes an editor's keys.
  const drawnByPage =
    field.checkVisibility({ visibilityProperty: true }) &&
    lineageOf(field).drop(1).take(2).some(isVisible) &&
    (kind.is !== 'line' || roleOf(field) === 'combobox' || sensitiveKindOf(field) === 'code');
  if (kind.is !== 'file' && !isVisible(field) && !visibleLabelOf(field) && !drawnByPage)
    return { blocked: { why: 'hidden' } };
  if (isDisabled(field)) return { blocked: { why: 'disabled' } };
  const modal = document.querySelector(':modal');
  if (modal && !closest(field, (at) => at.matches(':modal')))
    return { blocked: { why: 'covered', by: describe(modal) } };
  if (closest(field, (at) => at.matches('[inert]'))) return { blocked: { why: 'unfocusable' } };
  if (kind.is === 'dropdown' || kind.is === 'line' || kind.is === 'lines' || kind.is === 'editor') watchForOptions();
  // Some fields are read-only until focused, to keep autofill out.
  if (isTextControl(field) && field.readOnly && kind.is !== 'dropdown') field.focus({ preventScroll: true });
  return { ready: describeField(field, reveal, kind) };
}
