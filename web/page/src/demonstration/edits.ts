// Follows the field that the person is editing. It reports the field's value and not the keys, so that corrections,
// pasting and input methods all come out as one step.
import type { FillKind, PersonTarget, SecretKind } from '../../../protocol';
import {
  closest,
  codeEditorOf,
  inclusiveAncestors,
  isEditingHost,
  isField,
  normalizeText,
  roleOf,
  selectedLabels,
  sensitiveKindOf,
} from '../dom';
import { CodeEditor } from '../dom/editor-models';
import { drawnTextOf, isCodeEditor, wholeTextOf } from '../input/editor-values';
import { codeBoxesFrom, fieldKindOf } from '../input/field-kinds';
import { valueOf } from '../input/values';
import { textDigestOf } from '../locators/recording';
import { nextEditNumber, report, reportGap, targetOf } from './report';

/** Editors update their text some time after the input, and many fire no `input` event. */
const READ_DELAY_MS = 100;
const MAX_VALUE_CHARS = 200_000;
const EDITED_KINDS = /^(line|number|lines|editor|boxes|native|slider)$/;

interface Edit {
  field: Element;
  target: PersonTarget;
  number: number;
  initial: string;
  latest: string;
  /** `initial` is only the lines that a code editor had drawn, since its model had not been found yet. */
  isPartial: boolean;
  secret?: SecretKind;
  /** The person's last input may not have reached the value yet. */
  isUnread: boolean;
  /** Enter was pressed in a text of several lines, where it either adds a line or sends the text. */
  enter?: KeyboardEvent;
}

let current: Edit | undefined;
/** What each field held before the person first changed it. */
const originalTexts = new Map<Element, string>();
let timer: ReturnType<typeof setTimeout> | undefined;

/** The field whose value is changed by input to `element`. For a row of code boxes, that is the first. */
export function editedFieldOf(element: Element): Element | undefined {
  const field = isField(element) ? element : (CodeEditor.around(element)?.field ?? closest(element, isEditingHost));
  if (!field) return /^(slider|spinbutton)$/.test(roleOf(element)) || codeEditorOf(element) ? element : undefined;
  if (!EDITED_KINDS.test(fieldKindOf(field).is)) return undefined;
  if (!(field instanceof HTMLInputElement)) return field;
  const firsts = inclusiveAncestors(field)
    .take(4)
    .flatMap((group) => [group.querySelector('input:not([type=hidden])') ?? field]);
  return firsts.find((first) => codeBoxesFrom(first)?.includes(field)) ?? field;
}

export const hasLines = (field: Element) => /^(lines|editor)$/.test(fieldKindOf(field).is);

const isPlainField = (field: Element) => isField(field) && !isCodeEditor(field);

const isReadable = (field: Element) => !isCodeEditor(field) || wholeTextOf(field) !== undefined;

export const isBeingEdited = (field: Element) => current?.field === field;

/** Call on the person's own input to a field, before that changes its value. */
export function touch(field: Element, initial?: string): void {
  if (current?.enter) readEdit();
  if (current?.field !== field) {
    endEdit();
    initial ??= valueOf(field);
    current = {
      field,
      target: targetOf(field),
      number: nextEditNumber(),
      initial,
      latest: initial,
      isPartial: !isReadable(field),
      isUnread: true,
    };
  }
  current.isUnread = true;
  clearTimeout(timer);
  timer = setTimeout(() => {
    readEdit();
    if (current && isPlainField(current.field)) current.isUnread = false;
  }, READ_DELAY_MS);
}

export function noteEnter(event: KeyboardEvent): void {
  readEdit();
  if (!current) return;
  touch(current.field);
  current.enter = event;
}

function entered({ field, initial, latest }: Edit): [FillKind, string[]] {
  if (field instanceof HTMLSelectElement) return ['choice', selectedLabels(field).map(normalizeText)];
  if (!hasLines(field)) return ['line', [latest]];
  // On a later run the text may be another, which must be kept.
  const kept = [initial, initial.trimEnd()].find((start) => start.trim() && latest.startsWith(start));
  return kept && latest !== kept ? ['append', [latest.slice(kept.length)]] : ['text', [latest]];
}

/** Whether most of `before` is still at the start and the end of `after`. */
function keepsMostOf(before: string, after: string): boolean {
  const [a, b] = [normalizeText(before), normalizeText(after)];
  let [start, end] = [0, 0];
  while (start < a.length && a[start] === b[start]) start++;
  while (end < a.length - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return (start + end) * 2 > a.length;
}

/** A change inside a text is replayed as the whole new text, which must not overwrite another record's. */
function tiedToText({ field, target, initial, latest, secret }: Edit, kind: FillKind): PersonTarget {
  const original = originalTexts.get(field) ?? initial;
  originalTexts.set(field, original);
  const copy = structuredClone(target);
  const { fingerprint } = copy.recorded.locator;
  if (fingerprint && kind === 'text' && !secret && keepsMostOf(original, latest))
    fingerprint.textDigest = textDigestOf(original);
  return copy;
}

/** Reports the value if it has changed. A change that follows no input of the person's is the page's, and is ignored. */
export function readEdit(): void {
  const edit = current;
  if (!edit?.isUnread) return;
  const { field, target, enter } = edit;
  const value = field.isConnected ? valueOf(field) : edit.latest;
  edit.enter = undefined;
  const isKept = field instanceof HTMLTextAreaElement && enter?.defaultPrevented && value === edit.latest;
  if (enter && (isKept || !field.isConnected || (!value.trim() && edit.latest.trim()))) {
    current = undefined;
    return report({ is: 'key', target, keys: 'Enter' });
  }
  if (edit.isPartial && isReadable(field)) {
    edit.initial = edit.latest = drawnTextOf(field) === edit.initial ? value : '';
    edit.isPartial = false;
  }
  if (value === edit.latest) return;
  edit.latest = value;
  if (!isReadable(field)) return reportGap('editor');
  edit.secret ??= sensitiveKindOf(field);
  const [kind, values] = entered(edit);
  if (values.join().length > MAX_VALUE_CHARS) return reportGap('tooLong');
  report({ is: 'fill', target: tiedToText(edit, kind), edit: edit.number, values, kind, secret: edit.secret ?? null });
}

/** Call on a trusted `input` event. A page can cause one by `execCommand`, so only a touched field counts. */
export function noteInput(field: Element): void {
  // Only the browser can fill in these fields with a trusted event, and it may do so with no event before.
  if (!isBeingEdited(field) && (field.matches(':autofill') || fieldKindOf(field).is === 'native')) touch(field, '\0');
  if (current?.field !== field) return;
  touch(field);
  readEdit();
  // The value has been read, so whatever the page makes of it next, such as emptying the field, is not the person's.
  if (current && isPlainField(field)) current.isUnread = false;
}

export function endEdit(): void {
  readEdit();
  clearTimeout(timer);
  current = undefined;
}

export const forgetEdits = () => originalTexts.clear();

/** A step that sets a field in one go. */
export function reportToggle(target: PersonTarget, isOn: boolean): void {
  report({ is: 'fill', target, edit: nextEditNumber(), values: [String(isOn)], kind: 'toggle', secret: null });
}
