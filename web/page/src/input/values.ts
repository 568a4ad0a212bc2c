// Reading a field's value back, and comparing it with what was wanted.
import type { FieldValue, ReadField, ValueMatch } from '../../../protocol';
import {
  attribute,
  editorFedBy,
  elementOf,
  isSensitive,
  MASKED,
  nameOf,
  roleOf,
  selectedLabels,
  shorten,
  tidy,
} from '../dom';
import { nextFrame, tasksDrained } from '../runtime/waits';
import { untilIdle } from '../runtime/watching';
import { boxesFrom, isTextControl, kindOf } from './field-kinds';
import { isSelected, optionsInside } from './options';

const LONGEST_SHOWN = 200;

const earlier = new WeakMap<Element, string>();
const intended = new WeakMap<Element, string>();
const committed = new WeakMap<Element, AbortController>();

export function valueOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return selectedLabels(field).map(tidy).join(', ');
  const editor = editorFedBy(field);
  if (editor) return editor.innerText.trim();
  const { is } = kindOf(field);
  if (is === 'toggle') return String(isSelected(field));
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    return (boxesFrom(field) ?? [field]).map(({ value }) => value).join('');
  }
  if (is === 'slider') return attribute(field, 'aria-valuenow') ?? '';
  if (is === 'editor' || is === 'dropdown') return (field as HTMLElement).innerText.trim();
  if (is !== 'list' && !/^(group|generic)$/.test(roleOf(field))) return '';
  return optionsInside(field)
    .filter(isSelected)
    .map((option) => nameOf(option))
    .join(', ');
}

export function rememberValue(field: Element): void {
  earlier.set(field, valueOf(field));
}

export function intend(field: Element, value: string): void {
  intended.set(field, value);
}

function likenessOf(field: Element, value: string, wanted: string): ValueMatch {
  // An editor's text comes back with its own spacing between blocks.
  const plain = (text: string) => (isTextControl(field) ? text.replace(/\r\n?/g, '\n') : tidy(text));
  const gist = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  const [held, asked] = [plain(value), plain(wanted)];
  if (held === asked) return 'same';
  if (asked && held.includes(asked)) return 'contains';
  if (gist(asked) && gist(held) === gist(asked)) return 'reformatted';
  const isFull = isTextControl(field) && field.maxLength > 0 && value.length >= field.maxLength - 1;
  return isFull && held && asked.startsWith(held) ? 'cut' : 'different';
}

export function complaintOf(field: Element, masked: boolean): string | null {
  const { validationMessage = '', validity } = field as Partial<HTMLInputElement>;
  if (validity?.valid !== false) return null;
  // Chrome's messages quote the value.
  return masked && !validity.valueMissing ? 'not valid' : shorten(validationMessage, LONGEST_SHOWN);
}

export function readValue(field: Element, wanted: string | null, reveal: boolean): FieldValue {
  const value = valueOf(field);
  const masked = !reveal && isSensitive(field);
  return {
    shown: masked && value ? MASKED : shorten(value, LONGEST_SHOWN),
    masked,
    length: value.length,
    valueMatch: likenessOf(field, value, wanted ?? intended.get(field) ?? ''),
    changed: value !== earlier.get(field),
    validationMessage: value ? complaintOf(field, masked) : null,
  };
}

/** Fires `change` now and keeps the focus, so that suggestions stay open and Enter still goes to the field. */
function commit(field: HTMLInputElement | HTMLTextAreaElement): void {
  field.dispatchEvent(new Event('change', { bubbles: true }));
  committed.get(field)?.abort();
  const done = new AbortController();
  committed.set(field, done);
  const options = { capture: true, signal: AbortSignal.any([done.signal, untilIdle()]) };
  const dropRepeat = (event: Event) => {
    if (event.target !== field || !event.isTrusted) return;
    event.stopImmediatePropagation();
    done.abort();
  };
  const root = field.getRootNode();
  (root instanceof ShadowRoot ? root : window).addEventListener('change', dropRepeat, options);
  field.addEventListener('input', () => done.abort(), options);
}

/** Whether the action's latest reading of a field is still true. */
let isReadingCurrent: (() => boolean) | undefined;

let reading: Promise<unknown> | undefined;

export function forgetReading(): void {
  isReadingCurrent = reading = undefined;
}

/** The action's latest reading of a field, which may still be under way. */
export const latestReading = () => reading;

export const hasOutdatedReading = (): boolean => isReadingCurrent?.() === false;

export function readField(request: ReadField): Promise<FieldValue> {
  const { node, wanted, reveal } = request;
  const field = elementOf(node);
  isReadingCurrent = () => false;
  const read = readCommitting(field, request).then((value) => {
    isReadingCurrent = () => JSON.stringify(readValue(field, wanted, reveal)) === JSON.stringify(value);
    return value;
  });
  reading = read;
  return read;
}

async function readCommitting(field: Element, { wanted, commit: commits, reveal }: ReadField): Promise<FieldValue> {
  const read = async () => {
    const value = readValue(field, wanted, reveal);
    if (value.valueMatch === 'same') return value;
    // The page may render the value in a task of its own.
    if (editorFedBy(field)) await nextFrame();
    await tasksDrained();
    return readValue(field, wanted, reveal);
  };
  const before = commits === 'unlessDifferent' ? await read() : undefined;
  if (before?.valueMatch === 'different') return before;
  if (commits !== 'no' && isTextControl(field) && valueOf(field) !== earlier.get(field)) commit(field);
  return read();
}
