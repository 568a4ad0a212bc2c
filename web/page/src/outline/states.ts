// Formats a control's value and states, which follow its ref on its line.
import {
  attribute,
  codeEditorOf,
  isDisabled,
  isEditingHost,
  isField,
  isMixed,
  isSensitive,
  MASKED,
  maskedValue,
  normalizeText,
  safeCut,
  selectedLabels,
  shorten,
  stripInvisibleChars,
  tagOf,
  type NativeField,
} from '../dom';
import { placeholderOf } from '../dom/generated-text';
import { quote, type LineElement } from './model';

const MAX_VALUE_CHARS = 1000;
const VALUE_END_CHARS = 40;
const MAX_OPTIONS = 12;
/** A list box shows its options on the page, and their order is often what is being edited. */
const MAX_OPTIONS_IN_LIST_BOX = 40;

const CHECKABLE_ROLES = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
export const LOOKS_DISABLED = '.disabled, .is-disabled, li.disabled > *, [disabled]:not([disabled=false])';
export const LOOKS_CHECKED = '.checked, .is-checked';
const CHECKED_BOX_ICON = '[data-testid=CheckBoxIcon]:not(input + *), [class*=check-square], [class*=square-check]';
const STATE_CLASS = /(?:^|\s|[a-z]_|--)(?:is-)?(pressed|selected|active|inactive)(?=\s|$)/;
/** These words say a state only as a whole class, and not as the end of one. */
const SHORT_STATE_CLASSES = [
  ['.sel', 'selected'],
  ['.on, .is-on', 'on'],
] as const;
const ARIA_STATES = '[aria-pressed], [aria-selected], [aria-current], [aria-expanded], [aria-checked]';
const RANGE_ROLES = /^(slider|spinbutton|progressbar|meter|scrollbar|separator)$/;
/** Input types that are listed because the role alone does not say what the field accepts. */
const LISTED_INPUT_TYPES = /^(password|file|date|time|datetime-local|month|week|color)$/;

function valueOf({ element, role, name }: LineElement): string {
  if (element instanceof HTMLSelectElement) return selectedLabels(element).join(', ');
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map((file) => file.name).join(', ');
    if (/^(checkbox|radio|button|submit|reset|image)$/.test(element.type)) return '';
  }
  if (isField(element)) return codeEditorOf(element) ? '' : element.value;
  if (element instanceof HTMLProgressElement) return element.position < 0 ? '' : String(element.value);
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (RANGE_ROLES.test(role)) return attribute(element, 'aria-valuetext') ?? attribute(element, 'aria-valuenow') ?? '';
  if (role !== 'combobox' || !(element instanceof HTMLElement) || element.isContentEditable) return '';
  // An open list may be inside its combobox, and is no part of the value.
  const list = element.querySelector<HTMLElement>('[role=listbox], [role=menu]');
  const options = list?.checkVisibility() ? normalizeText(list.innerText) : '';
  const shown = normalizeText(normalizeText(element.innerText).replace(options, ''));
  return shown === name ? '' : shorten(shown, 100);
}

function checkedState(element: Element): string {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    return isMixed(element) ? 'mixed' : element.checked ? 'checked' : 'unchecked';
  }
  const explicit = attribute(element, 'aria-checked') ?? attribute(element, 'aria-pressed');
  return explicit === 'mixed' ? 'mixed' : explicit === 'true' ? 'checked' : 'unchecked';
}

function expandedState(element: Element): string | undefined {
  const details = tagOf(element) === 'summary' && element.parentElement;
  const popover = element instanceof HTMLButtonElement && element.popoverTargetElement;
  let open = attribute(element, 'aria-expanded');
  if (details instanceof HTMLDetailsElement) open = String(details.open);
  else if (popover) open = String(popover.matches(':popover-open'));
  return open === 'true' ? 'expanded' : open === 'false' ? 'collapsed' : undefined;
}

function boundsOf(element: Element): string | undefined {
  const native = element instanceof HTMLInputElement;
  const bound = (end: string) => Number.parseFloat(attribute(element, native ? end : `aria-value${end}`) ?? '');
  const [min, max] = [bound('min'), element instanceof HTMLProgressElement ? element.max : bound('max')];
  const ends = [Number.isNaN(min) ? '' : `min=${min}`, Number.isNaN(max) ? '' : `max=${max}`];
  return ends.filter(Boolean).join(' ') || undefined;
}

function optionsOf({ options, size }: HTMLSelectElement): string {
  const most = size > 1 ? MAX_OPTIONS_IN_LIST_BOX : MAX_OPTIONS;
  const shown = Iterator.from(options)
    .filter((option) => !option.hidden)
    .take(most);
  const labels = [...shown].map((option) => quote(shorten(normalizeText(option.label), 60)));
  const more = options.length > most ? ` and ${options.length - labels.length} more` : '';
  return `options: ${labels.join(', ')}${more}`;
}

/** What a control's classes say of its state, for the many that have no ARIA attributes. `~` marks it as a guess. */
function guessedState(element: Element, role: string): string | undefined {
  if (!/^(clickable|button|link|menuitem)$/.test(role)) return undefined;
  if (element.matches(LOOKS_DISABLED)) return '~disabled';
  if (element.matches(ARIA_STATES)) return undefined;
  if (element.matches(LOOKS_CHECKED)) return '~checked';
  if (role === 'menuitem' && element.querySelector(CHECKED_BOX_ICON)) return '~checked';
  if (role === 'link' || role === 'menuitem') return undefined;
  // On the box around a list, `selected` speaks of the list's items.
  if (element.matches('.selected:has(> ul:only-child)')) return undefined;
  const classes = attribute(element, 'class') ?? '';
  const word =
    STATE_CLASS.exec(classes)?.[1] ?? SHORT_STATE_CLASSES.find(([selector]) => element.matches(selector))?.[1];
  return word && `~${word}`;
}

export function statesOf({ element, role }: Pick<LineElement, 'element' | 'role'>): string[] {
  const states = [];
  const is = (name: string) => attribute(element, `aria-${name}`) === 'true';
  const field = isField(element) ? element : undefined;
  if (CHECKABLE_ROLES.test(role)) states.push(checkedState(element));
  else if (is('pressed')) states.push('pressed');
  if (is('selected')) states.push('selected');
  if (!/^(false)?$/.test(attribute(element, 'aria-current') ?? '')) states.push('current');
  states.push(expandedState(element));
  if (isDisabled(element)) states.push('disabled');
  else states.push(guessedState(element, role));
  if (is('readonly') || (field && 'readOnly' in field && field.readOnly)) states.push('read-only');
  if (isEditingHost(element)) states.push('editable');
  if (is('required') || field?.required) states.push('required');
  if (is('invalid') || field?.matches(':user-invalid')) states.push('invalid');
  if (attribute(element, 'draggable') === 'true' && role !== 'draggable') states.push('draggable');
  return states.filter((state) => state !== undefined);
}

/** The text after a control's ref. It starts with a space unless it is empty. */
export function detailsOf(mark: LineElement, reveal: boolean): string {
  const { element, role, name } = mark;
  const details = [];
  const value = maskedValue(element, valueOf(mark), reveal);
  const placeholder = isField(element)
    ? normalizeText(attribute(element, 'placeholder') ?? '')
    : role === 'textbox' && placeholderOf(element);
  if (value === MASKED && isSensitive(element)) details.push(`= ${MASKED}`);
  else if (value) details.push(`= ${quote(stripInvisibleChars(shorten(value, MAX_VALUE_CHARS)))}`);
  else if (placeholder && placeholder !== name) details.push(`placeholder=${quote(shorten(placeholder, 100))}`);
  if (value.length > MAX_VALUE_CHARS) {
    // Typing changes the end, which a receipt could not show otherwise.
    const end = stripInvisibleChars(value.slice(safeCut(value, value.length - VALUE_END_CHARS, 'after')));
    details.push(`(${value.length} characters, ending ${quote(end)})`);
  }
  if (element instanceof HTMLInputElement && LISTED_INPUT_TYPES.test(element.type))
    details.push(`type=${element.type}`);
  if (RANGE_ROLES.test(role)) details.push(boundsOf(element));
  if (isField(element) && 'multiple' in element && element.multiple) details.push('multiple');
  details.push(...statesOf(mark));
  // Chrome shows its validation message in a bubble outside the DOM. It may quote the value, so masked fields omit it.
  if (isField(element) && element.matches(':user-invalid') && value !== MASKED) {
    details.push(`(${quote(shorten(normalizeText(element.validationMessage), 120))})`);
  }
  if (element instanceof HTMLSelectElement) details.push(optionsOf(element));
  return details.map((detail) => (detail ? ` ${detail}` : '')).join('');
}

/**
 * A field's value and state as one string, for detecting changes by scripts, which fire no event and cause no mutation.
 */
export function fieldStateOf(field: NativeField): string {
  const validationMessage = field.validity.customError ? field.validationMessage : '';
  if (field instanceof HTMLSelectElement)
    return [...field.selectedOptions].map(({ index }) => index).join() + validationMessage;
  const checkedStates = field instanceof HTMLInputElement ? `${field.checked} ${field.indeterminate}` : '';
  return `${checkedStates} ${field.value} ${validationMessage}`;
}
