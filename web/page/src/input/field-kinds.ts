// Classifies an element by how it has to be filled in.
import type { FieldKind } from '../../../protocol';
import {
  attribute,
  boxOf,
  codeEditorOf,
  idOf,
  inclusiveAncestors,
  isClosedListBox,
  isEditingHost,
  isRendered,
  roleOf,
} from '../dom';
import { sliderOfHandle } from '../dom/sliders';
import { isPressable } from './controls';

const TEXT_TYPES = /^(text|search|email|tel|url|password|number)$/;
const NATIVE_TYPES = /^(color|date|datetime-local|month|range|time|week)$/;
const MAX_CODE_BOX_WIDTH_PX = 72;

export function isTextControl(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  if (element instanceof HTMLTextAreaElement) return !codeEditorOf(element);
  return element instanceof HTMLInputElement && TEXT_TYPES.test(element.type);
}

export function takesText(element: Element): boolean {
  return (
    isTextControl(element) ||
    (element instanceof HTMLElement && element.isContentEditable) ||
    codeEditorOf(element) !== undefined
  );
}

/** If `field` is the first in a row of one-character inputs, as used for codes, returns the whole row. */
export function codeBoxesFrom(field: Element): HTMLInputElement[] | undefined {
  const isBox = (it: Element): it is HTMLInputElement =>
    it instanceof HTMLInputElement &&
    TEXT_TYPES.test(it.type) &&
    (it.maxLength === 1 ||
      (it.size === 1 && it.value.length < 2 && it.closest('[role=group]') !== null) ||
      (it.maxLength < 0 &&
        it.value.length < 2 &&
        boxOf(it).width < MAX_CODE_BOX_WIDTH_PX &&
        /numeric|tel/.test(it.inputMode + it.type)) ||
      (it.autocomplete === 'one-time-code' && boxOf(it).width < MAX_CODE_BOX_WIDTH_PX));
  if (!isBox(field)) return undefined;
  for (const group of inclusiveAncestors(field).drop(1).take(3)) {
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

export function fieldKindOf(element: Element): FieldKind {
  if (element instanceof HTMLSelectElement) return { is: 'native' };
  if (element instanceof HTMLTextAreaElement) return { is: codeEditorOf(element) ? 'editor' : 'lines' };
  if (element instanceof HTMLInputElement) {
    if (NATIVE_TYPES.test(element.type)) return { is: 'native' };
    if (element.type === 'file') return { is: 'file' };
    if (TEXT_TYPES.test(element.type)) {
      const takesNoKeys = element.readOnly || element.inputMode === 'none';
      if (takesNoKeys && opensList(element)) return { is: 'dropdown' };
      const boxes = codeBoxesFrom(element);
      if (boxes) return { is: 'boxes', boxes: boxes.map(idOf) };
      return { is: element.type === 'number' ? 'number' : 'line' };
    }
  }
  // A block editor makes its whole page editable while several blocks are selected. Each block is still its own field.
  if (isEditingHost(element) || attribute(element, 'contenteditable') === 'true' || Reflect.get(element, 'editContext'))
    return { is: 'editor' };
  const role = roleOf(element);
  if (/^(checkbox|switch|menuitemcheckbox)$/.test(role) || attribute(element, 'aria-pressed') !== null) {
    return { is: 'toggle', radio: false };
  }
  if (/^(radio|menuitemradio)$/.test(role)) return { is: 'toggle', radio: true };
  if (/^(slider|spinbutton)$/.test(role)) {
    return { is: 'slider', min: numberIn(element, 'aria-valuemin'), max: numberIn(element, 'aria-valuemax') };
  }
  if (isClosedListBox(element)) return { is: 'dropdown' };
  if (
    /^(listbox|radiogroup|tree)$/.test(role) ||
    (role === 'grid' && element.querySelector('[role=row][aria-selected]'))
  ) {
    return { is: 'list', multiple: attribute(element, 'aria-multiselectable') === 'true' };
  }
  if (opensList(element)) return { is: 'dropdown' };
  const input = sliderOfHandle(element)?.input;
  if (input) {
    const bound = (end: string) => numberIn(input, end) ?? numberIn(input, `data-${end}`);
    return { is: 'slider', min: bound('min'), max: bound('max') };
  }
  return { is: isPressable(element) ? 'pressable' : 'other' };
}
