// Finds the field that an element stands for, and describes it to the hub.
import type { Actionability, Field, FieldKind, InspectField } from '../../../protocol';
import {
  attribute,
  closest,
  codeEditorOf,
  describe,
  elementOf,
  inclusiveAncestors,
  isDisabled,
  isEditingHost,
  isRendered,
  isVisible,
  queryAll,
  roleOf,
  rootOf,
  sensitiveKindOf,
  visibleLabelOf,
} from '../dom';
import { rememberFace } from './choices';
import { codeBoxesFrom, fieldKindOf, isTextControl } from './field-kinds';
import { boundsOf, rectToVisualViewport } from './geometry';
import { queryWithSlots, TOGGLES, watchForOptions } from './options';
import { readValue, rememberValue } from './values';
import { widgetOf } from './widgets';

const FIELDS = 'input, textarea, select, [contenteditable], [role], [aria-haspopup]';

/** The elements that a label names through `aria-labelledby`. */
function labelledBy(label: Element): Element[] {
  const id = attribute(label, 'id');
  if (!id || attribute(label, 'aria-labelledby') !== null) return [];
  return [...rootOf(label).querySelectorAll(`[aria-labelledby~="${CSS.escape(id)}"]`)].filter(isRendered);
}

/**
 * The field that `element` refers to: itself, its label's control, the editor around it, or the only field inside it.
 */
export function fieldFor(element: Element): Element {
  const isField = (it: Element) => !/^(other|pressable)$/.test(fieldKindOf(it).is);
  const inside = () =>
    queryAll(FIELDS, element)
      .slice(0, 200)
      .filter((it) => isRendered(it) && isField(it) && !it.matches('textarea[readonly][aria-hidden=true]'));
  if (fieldKindOf(element).is === 'dropdown') {
    return inside().find((it) => isTextControl(it) && !it.readOnly && isVisible(it)) ?? element;
  }
  if (isField(element)) return element;
  if (element instanceof HTMLOptionElement) return element.closest('select') ?? element;
  const outer = closest(element, (at) => at instanceof HTMLLabelElement || isEditingHost(at));
  const owner = outer instanceof HTMLLabelElement ? outer.control : outer;
  if (owner) return owner;
  const labelled = labelledBy(element).find((it) => isField(it) || roleOf(it) === 'group');
  if (labelled) return fieldFor(labelled);
  const all = inside();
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

export function describeField(element: Element, reveal: boolean, kind = fieldKindOf(element)): Field {
  rememberValue(element);
  const locked = isTextControl(element) || (element instanceof HTMLInputElement && kind.is === 'native');
  const readOnly =
    (locked && element.readOnly && kind.is !== 'dropdown') ||
    (attribute(element, 'aria-readonly') === 'true' && !(locked && kind.is === 'dropdown')) ||
    (kind.is === 'other' && roleOf(element) === 'textbox');
  return {
    element: describe(element),
    kind,
    secret: sensitiveKindOf(element) ?? null,
    readOnly,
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
  if (isTextControl(field) && field.readOnly && kind.is !== 'dropdown') field.focus({ preventScroll: true });
  const ready = describeField(field, reveal, kind);
  if (kind.is === 'dropdown' || ready.widget === 'combobox' || ready.widget === 'searchBox') rememberFace(field);
  return { ready };
}
