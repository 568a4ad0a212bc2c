// Reads a field's value back, and compares it with the value that was requested.
import type { FieldValue, ReadField, ValueMatch } from '../../../protocol';
import {
  boxOf,
  codeEditorOf,
  elementOf,
  encloses,
  isSensitive,
  isVisible,
  MASKED,
  nameOf,
  normalizeText,
  roleOf,
  selectedLabels,
  shorten,
} from '../dom';
import { sliderValueOf } from '../dom/sliders';
import { textOf } from '../outline/text-renderer';
import { drainTasks, nextFrame } from '../runtime/waits';
import { watchSignal } from '../runtime/watching';
import { blurAndReturn } from './blur';
import { compareEditorText, drawnTextOf, drawsPartOf, hasIgnoredPaste, wholeTextOf } from './editor-values';
import { textsInFace } from './faces';
import { codeBoxesFrom, fieldKindOf, isTextControl } from './field-kinds';
import { changedElements, gapBetween, hasWords, isInPopup, isSelected, optionsInside } from './options';

const MAX_SHOWN_CHARS = 200;
const MAX_CHIP_DISTANCE_PX = 80;
const CHIPS = 'button, [role=button], [class*=chip i]';

const initialValues = new WeakMap<Element, string>();
const expectedValues = new WeakMap<Element, string>();
const menus = new WeakSet<Element>();
let possibleMenu: { select: Element; hasActed: () => boolean } | undefined;
const committed = new WeakMap<Element, AbortController>();

export function valueOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return selectedLabels(field).map(normalizeText).join(', ');
  const editorText = wholeTextOf(field) ?? drawnTextOf(field);
  if (editorText !== undefined) return editorText;
  const { is } = fieldKindOf(field);
  if (is === 'toggle') return String(isSelected(field));
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    return (codeBoxesFrom(field) ?? [field]).map(({ value }) => value).join('');
  }
  if (is === 'slider') return sliderValueOf(field);
  if (is === 'editor' || is === 'dropdown') return (field as HTMLElement).innerText.trim();
  if (is !== 'list' && !/^(group|generic)$/.test(roleOf(field))) return '';
  return optionsInside(field)
    .filter(isSelected)
    .map((option) => nameOf(option))
    .join(', ');
}

export function rememberValue(field: Element): void {
  checkForMenu();
  // From here on, the select may be reset by what is done to this field.
  possibleMenu = undefined;
  initialValues.set(field, valueOf(field));
}

export function setExpectedValue(field: Element, value: string): void {
  expectedValues.set(field, value);
}

/** A select that acts on a choice and goes back to its first option may do so only once the server has answered. */
export function watchForMenu(select: Element, hasActed: () => boolean): void {
  menus.delete(select);
  possibleMenu = { select, hasActed };
}

function checkForMenu(): void {
  if (!possibleMenu?.hasActed()) return;
  const { select } = possibleMenu;
  possibleMenu = undefined;
  menus.add(select);
  setExpectedValue(select, valueOf(select));
}

/** Some fields for tags list them outside their box, each as a button that removes it. */
function newButtonsBeside(field: Element): string[] {
  const isBeside = (it: Element) => isVisible(it) && gapBetween(boxOf(it), boxOf(field)) < MAX_CHIP_DISTANCE_PX;
  const buttons = changedElements()
    .filter((it) => !encloses(it, field))
    .flatMap((it) => (it.matches(CHIPS) ? it : [...it.querySelectorAll(CHIPS)]));
  return [...new Set(buttons)].filter((it) => isBeside(it) && !isInPopup(it, field)).map(textOf);
}

/** The chips beside an input, if it has made any of `wanted`, as a field for tags or recipients does. */
function chipsMadeOf(field: Element, wanted: string): string[] | undefined {
  if (!(field instanceof HTMLInputElement) || !wanted.trim().endsWith(field.value.trim())) return undefined;
  const inFace = textsInFace(field, new Set()).flatMap(({ text, isChip }) => (isChip ? text : []));
  const chips = inFace.length || field.value ? inFace : newButtonsBeside(field);
  // A chip may show only the name of `Ann Lee <ann@example.com>`.
  const parts = wanted.split(/[,;<>]/).concat(wanted);
  const isMade = (chip: string) => parts.some((part) => hasWords(part, chip) && hasWords(chip, part));
  return chips.some(isMade) ? chips : undefined;
}

function compareValue(field: Element, value: string, wanted: string): ValueMatch {
  // Only a native field shows its white space as it is.
  const plain = (text: string) => (isTextControl(field) ? text.replace(/\r\n?/g, '\n') : normalizeText(text));
  const alphanumerics = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  const [actual, expected] = [plain(value), plain(wanted)];
  if (actual === expected) return 'same';
  if (expected && actual.includes(expected)) return 'contains';
  if (alphanumerics(expected) && alphanumerics(actual) === alphanumerics(expected)) return 'reformatted';
  const isFull = isTextControl(field) && field.maxLength > 0 && value.length >= field.maxLength - 1;
  return isFull && actual && expected.startsWith(actual) ? 'cut' : 'different';
}

export function validationMessageOf(field: Element, masked: boolean): string | null {
  const { validationMessage = '', validity } = field as Partial<HTMLInputElement>;
  if (validity?.valid !== false) return null;
  // Chrome's validation messages can quote the value.
  return masked && !validity.valueMissing ? 'not valid' : shorten(validationMessage, MAX_SHOWN_CHARS);
}

export function readValue(field: Element, wanted: string | null, reveal: boolean): FieldValue {
  const editorText = wholeTextOf(field);
  const value = editorText ?? (wanted && drawsPartOf(field, wanted) ? wanted : valueOf(field));
  const masked = !reveal && isSensitive(field);
  const compare = editorText === undefined ? compareValue : compareEditorText;
  const valueMatch = compare(field, value, wanted ?? expectedValues.get(field) ?? '');
  // An input mask may rewrite a value, but an editor or a checkbox that holds another has not taken it.
  const isRefused = valueMatch === 'different' && (editorText !== undefined || fieldKindOf(field).is === 'toggle');
  const chips = wanted && valueMatch === 'different' ? chipsMadeOf(field, wanted) : undefined;
  const shown = chips ? [...chips, value.trim()].filter(Boolean).join(', ') : value;
  return {
    shown: masked && shown ? MASKED : shorten(shown, MAX_SHOWN_CHARS),
    masked,
    length: value.length,
    valueMatch: chips ? 'chips' : valueMatch,
    changed: !isRefused && value !== initialValues.get(field),
    validationMessage: value ? validationMessageOf(field, masked) : null,
    caveat: null,
  };
}

/**
 * Fires `change` without moving the focus, so that suggestions stay open and Enter still goes to the field. Chrome's
 * own `change` on blur is then suppressed, unless the field is edited again.
 */
function commit(field: HTMLInputElement | HTMLTextAreaElement): void {
  field.dispatchEvent(new Event('change', { bubbles: true }));
  committed.get(field)?.abort();
  const done = new AbortController();
  committed.set(field, done);
  const options = { capture: true, signal: AbortSignal.any([done.signal, watchSignal()]) };
  const dropRepeat = (event: Event) => {
    if (event.target !== field || !event.isTrusted) return;
    event.stopImmediatePropagation();
    done.abort();
  };
  const root = field.getRootNode();
  (root instanceof ShadowRoot ? root : window).addEventListener('change', dropRepeat, options);
  field.addEventListener('input', () => done.abort(), options);
}

/** Tells whether the field that this action read last still has the value that was read. */
let isReadCurrent: (() => boolean) | undefined;

let latestRead: Promise<unknown> | undefined;

export function forgetFieldRead(): void {
  isReadCurrent = latestRead = undefined;
}

/** This action's latest `ReadField` call, which may still be running. */
export const latestFieldRead = () => latestRead;

export const isFieldReadStale = (): boolean => isReadCurrent?.() === false;

export function readField(request: ReadField): Promise<FieldValue> {
  const { node, wanted, reveal } = request;
  const field = elementOf(node);
  isReadCurrent = () => false;
  const read = readCommitting(field, request).then((value) => {
    isReadCurrent = () =>
      JSON.stringify(readValue(field, wanted, reveal)) === JSON.stringify({ ...value, caveat: null });
    return value;
  });
  latestRead = read;
  return read;
}

async function readCommitting(
  field: Element,
  { wanted, commit: commits, blur, reveal }: ReadField,
): Promise<FieldValue> {
  const read = async () => {
    const value = readValue(field, wanted, reveal);
    if (value.valueMatch === 'same') return value;
    // The page may update the field in a later task, so wait and read again.
    if (codeEditorOf(field)) await nextFrame();
    await drainTasks();
    return readValue(field, wanted, reveal);
  };
  const before = commits === 'unlessDifferent' ? await read() : undefined;
  if (before?.valueMatch === 'different') return before;
  if (commits !== 'no' && isTextControl(field) && valueOf(field) !== initialValues.get(field)) commit(field);
  checkForMenu();
  if (menus.delete(field)) return { ...(await read()), caveat: 'menu' };
  const isOnlyShown = commits !== 'no' && (hasIgnoredPaste(field) || drawsPartOf(field, wanted ?? ''));
  const caveat = isTextControl(field) ? await blurAndReturn(field, blur) : isOnlyShown ? 'onlyShown' : null;
  return { ...(await read()), caveat };
}
