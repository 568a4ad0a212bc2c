// Fields that the page builds itself: how to operate one, and whether it has taken a value.
import type {
  CloseListInDialog,
  CommitField,
  ElementDescription,
  FindSubmitter,
  PlanWidget,
  ReadWidget,
  Verdict,
  Widget,
  WidgetPlan,
  WidgetValue,
} from '../../../protocol';
import {
  attribute,
  closest,
  isMixed,
  describe,
  elementOf,
  encloses,
  FIELDS,
  focusedElement,
  inclusiveAncestors,
  isEditingHost,
  isSensitive,
  isVisible,
  MASKED,
  queryAll,
  referencedBy,
  roleOf,
  shorten,
} from '../dom';
import { isDropdownInput } from '../dom/fields';
import { isDrawnSlider, sliderOfHandle, sliderValueOf } from '../dom/sliders';
import { drainTasks, frames } from '../runtime/waits';
import { leave } from './blur';
import { judgeDropdown, judgeList, rememberFace } from './choices';
import { judgeColor, looksLikeColorPicker, rememberInputs } from './color-pickers';
import { oppositeSubmitterOf, submitterOf } from './controls';
import { hasOpenCalendar } from './calendars';
import { exampleFor, inFormatOf, parseIso, planSegments, readSegments, showsMoment } from './dates';
import { holdsOtherField, looksLikeDropdown } from './faces';
import { isTextControl } from './field-kinds';
import { floats, watchForOptions } from './options';
import { handlesOf } from './ranges';
import { readValue } from './values';

const MAX_SHOWN_CHARS = 200;
const MAX_OPENER_DEPTH = 4;
/** Some fields restore their value only once their popup has closed, a few frames after they lose the focus. */
const FRAMES_TO_REVERT = 4;

/** A field that the page has opened in a cell or a tree closes when it loses the focus, so it must keep that. */
function isInlineEditor(field: HTMLInputElement): boolean {
  const isCell = (at: Element) => /^(cell|gridcell|treeitem)$/.test(roleOf(at));
  return !field.form && focusedElement() === field && closest(field, isCell) !== undefined;
}

/** The field of a command palette or an open menu only filters the list below it, whose rows may be commands. */
function filtersPopup(field: Element): boolean {
  const [list] = referencedBy(field, 'aria-controls');
  if (!list || focusedElement() !== field) return false;
  const popup = closest(list, (at) => floats(at) && encloses(at, field));
  if (!popup || queryAll(FIELDS, popup).filter(isVisible).length > 1) return false;
  return isVisible(list) && closest(list, floats) === popup;
}

function isSearchBox(field: HTMLInputElement): boolean {
  const isNamedSo = field.enterKeyHint === 'search' || /^(q|query|search)$/.test(field.name);
  return isNamedSo || closest(field, (at) => roleOf(at) === 'search') !== undefined;
}

export function widgetOf(field: Element): Widget | null {
  if (attribute(field, 'aria-checked') === 'mixed') return 'mixedCheckbox';
  if (field.matches('td, th, [role=gridcell]') && isEditingHost(field)) return 'editableCell';
  if (!(field instanceof HTMLInputElement)) return sliderOfHandle(field) ? 'handle' : null;
  if (isMixed(field)) return 'mixedCheckbox';
  if (field.type === 'range') return isDrawnSlider(field) && field.step !== 'any' ? 'drawnSlider' : 'range';
  if (!isTextControl(field) || field.list) return null;
  const role = roleOf(field);
  const isCombobox =
    role === 'combobox' ||
    isDropdownInput(field) ||
    /^(list|both)$/.test(field.ariaAutoComplete ?? '') ||
    /^(listbox)$/.test(field.ariaHasPopup ?? '');
  const isNumber =
    role === 'spinbutton' ||
    field.inputMode === 'decimal' ||
    (field.inputMode === 'numeric' && !!field.ariaRoleDescription);
  if (isSensitive(field)) return null;
  if (!(isCombobox || isNumber)) return getComputedStyle(field).cursor === 'pointer' ? 'clickToEdit' : null;
  if (!isCombobox) return isInlineEditor(field) ? null : 'number';
  if (filtersPopup(field)) return null;
  return isSearchBox(field) ? 'searchBox' : 'combobox';
}

export function planWidget({ node, values }: PlanWidget): WidgetPlan | null {
  const element = elementOf(node);
  const moments = values.flatMap((value) => parseIso(value) ?? []);
  const [first] = moments.length === values.length ? moments : [];
  const segments = planSegments(element, first ? moments : []);
  if (segments?.length) return { is: 'segments', segments };
  if (segments) return { is: 'format', example: exampleFor(element) };
  const isInput = element instanceof HTMLInputElement && isTextControl(element);
  if (isInput && !element.readOnly) {
    if (isInlineEditor(element) || isSensitive(element) || isSearchBox(element)) return null;
    const text = first && inFormatOf(element, first);
    // A list of dates or times is a combobox like any other.
    if (!text && widgetOf(element) === 'combobox' && element.ariaHasPopup !== 'dialog') return null;
    return { is: 'parsedText', text: text ?? values.join(), isDate: !!first };
  }
  if (!isInput && !first && looksLikeColorPicker(element) && !/^(listbox|menu)$/.test(element.ariaHasPopup ?? '')) {
    rememberInputs();
    return { is: 'colorPicker' };
  }
  const handles = handlesOf(element);
  if (handles) return { is: 'format', example: `[${handles.map(sliderValueOf).join(', ')}]` };
  // An input is watched already, and may have opened its list when it got the focus.
  if (!isInput) watchForOptions();
  rememberFace(element);
  const opensDialog = /^(dialog|grid)$/.test(attribute(element, 'aria-haspopup') ?? '');
  if (first?.day && (opensDialog || (isInput && roleOf(element) !== 'combobox'))) return { is: 'calendar' };
  return looksLikeDropdown(element, values) ? { is: 'dropdown' } : null;
}

const isDialog = (element: Element) =>
  /dialog$/.test(roleOf(element)) || getComputedStyle(element).position === 'fixed';

/** Presses the mouse outside the field, but inside any dialog or popup that holds it. No click follows. */
function pressBeside(field: Element): void {
  let beside = field;
  for (const at of inclusiveAncestors(field).drop(1)) {
    // A press on the outermost element of a dialog often counts as one on its backdrop.
    if (at === document.documentElement || at instanceof HTMLDialogElement) break;
    if (isDialog(at)) break;
    beside = at;
    if (holdsOtherField(at, field)) break;
  }
  const init = { bubbles: true, composed: true, pointerType: 'mouse' };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup']) {
    beside.dispatchEvent(new PointerEvent(type, init));
  }
}

export async function closeListInDialog({ node }: CloseListInDialog): Promise<boolean> {
  const field = elementOf(node);
  const opener = inclusiveAncestors(field)
    .take(MAX_OPENER_DEPTH)
    .find((at) => at.ariaExpanded === 'true');
  if (!opener || !closest(opener, isDialog)) return false;
  pressBeside(opener);
  await frames(FRAMES_TO_REVERT);
  await drainTasks();
  return opener.ariaExpanded !== 'true';
}

export async function commitField({ node, confirm, refocus }: CommitField): Promise<void> {
  const field = elementOf(node);
  // After a choice, some fields take the focus back in a later task.
  await frames(1);
  await drainTasks();
  const focused = focusedElement();
  if (confirm) {
    // Chrome does not submit a form for a key event that a script made.
    const enter = { key: 'Enter', code: 'Enter', keyCode: 13, bubbles: true, cancelable: true, composed: true };
    for (const type of ['keydown', 'keyup']) field.dispatchEvent(new KeyboardEvent(type, enter));
    await drainTasks();
  }
  // A bare slider announces its value from a timer of its own. Settling follows only what this second event causes.
  sliderOfHandle(field)?.input.dispatchEvent(new Event('change', { bubbles: true }));
  if (!(focused instanceof HTMLElement)) return;
  const holder = leave(focused);
  await frames(FRAMES_TO_REVERT);
  await drainTasks();
  // Some fields ignore the loss of focus while their list or calendar is open, and drop or rewrite their text only with
  // the next click.
  if ((field.ariaExpanded === 'true' && widgetOf(field) === 'combobox') || hasOpenCalendar(field)) {
    pressBeside(field);
    await frames(FRAMES_TO_REVERT);
    await drainTasks();
  }
  if (refocus && focusedElement() === holder) focused.focus({ preventScroll: true });
}

export function findSubmitter({ node }: FindSubmitter): ElementDescription | null {
  const field = elementOf(node);
  const button = oppositeSubmitterOf(field) ? undefined : submitterOf(field);
  return button ? describe(button) : null;
}

function judgeNumber(field: Element, wanted: number): { shown: string; verdict: Verdict } {
  const text = sliderValueOf(field);
  // Either the point or the comma may separate thousands.
  const plain = text.replace('−', '-');
  const readings = [plain.replace(/[^-\d.]/g, ''), plain.replace(/[^-\d,]/g, '').replace(',', '.')];
  const isWanted = (reading: string) => Math.abs(parseFloat(reading) - wanted) < 1e-9;
  const holds = text.trim() && Number.isFinite(Number(text)) ? isWanted(text) : readings.some(isWanted);
  return { shown: text, verdict: holds ? 'holds' : 'lacks' };
}

function judgeDates(field: Element, dates: string[]): { shown: string; verdict: Verdict } {
  const moments = dates.flatMap((date) => parseIso(date) ?? []);
  const text = field instanceof HTMLInputElement ? field.value : field.textContent;
  const { shown, holds } = readSegments(field, moments) ?? {
    shown: text,
    holds: moments.every((moment) => showsMoment(text, moment)),
  };
  return { shown, verdict: holds ? 'holds' : 'lacks' };
}

interface Judgement {
  shown: string;
  verdict: Verdict;
  isRenamed?: boolean;
  held?: boolean[];
  chips?: number;
  remover?: Element | undefined;
}

export function readWidget({ node, expected, reveal }: ReadWidget): WidgetValue {
  const field = elementOf(node);
  const judge = (): Judgement => {
    switch (expected.is) {
      case 'number':
        return judgeNumber(field, expected.number);
      case 'color':
        return judgeColor(field, expected.color);
      case 'dates':
        return judgeDates(field, expected.dates);
      case 'list':
        return judgeList(field, expected.wanted, expected.exclusive);
      case 'dropdown':
        return judgeDropdown(field, expected.wanted, expected.labels, expected.exclusive);
    }
  };
  const { shown, verdict, isRenamed = false, held = [], chips = 0, remover } = judge();
  const value = readValue(field, null, reveal);
  value.shown = value.masked && shown ? MASKED : shorten(shown, MAX_SHOWN_CHARS);
  value.length = shown.length;
  value.valueMatch = verdict === 'holds' && !isRenamed ? 'same' : 'different';
  return { value, verdict, held, chips, remover: remover ? describe(remover) : null };
}
