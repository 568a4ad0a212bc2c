// Recognises password, card and one-time-code fields. Their values are masked here unless the call sets `reveal`.
import { evictOldest } from '../runtime/collections';
import { isCardNumber, namesAnId } from './card-numbers';
import { isDropdownInput, isField } from './fields';
import { labelsOf } from './labels';
import { keepWhole } from './text';
import { attribute, parentOf, referencedBy } from './tree';

export const MASKED = '[masked]';

export type SensitiveKind = 'password' | 'card' | 'code';

const BY_AUTOCOMPLETE: [SensitiveKind, RegExp][] = [
  ['password', /\b(current|new)-password\b/],
  ['card', /\bcc-(number|csc|exp)/],
  ['code', /\bone-time-code\b/],
];

const BY_LABEL: [SensitiveKind, RegExp][] = [
  [
    'card',
    /\b((credit|debit) ?card|(card|cc) ?(number|num|no|code|verification|expiry)|cvv2?|cvc2?|csc)\b(?! ?(holder|name|type))/,
  ],
  ['password', /\b(pass ?(word|wd|phrase|code)|pwd|pin(?! ?code)|passwort|contraseña|mot de passe)\b(?! hint)/],
  ['code', /\b(t?otp|2fa|mfa|one ?time (code|password)|(verification|security|auth\w*|sms|recovery|backup) ?code)\b/],
];

/** Some boxes have no `maxlength`, so that a whole code can be pasted into them. */
const CODE_BOX = 'input[maxlength="1"], [role=group] input[size="1"]';

const NON_TEXT_TYPES = /^(button|checkbox|color|file|image|radio|range|reset|submit)$/;

// A "show password" button changes the field's type to text, so fields that were ever passwords are remembered.
const knownPasswords = new WeakSet<Element>();

function labelTextOf(field: HTMLInputElement): string {
  const labels = [...labelsOf(field), ...referencedBy(field, 'aria-labelledby')];
  const attributes = ['name', 'id', 'aria-label', 'placeholder'].map((name) => attribute(field, name) ?? '');
  return [...attributes, ...labels.map((label) => label.textContent.slice(0, 80))]
    .join(' | ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[-_]/g, ' ')
    .toLowerCase();
}

/** The label that a person sees decides. The field's `name` counts only if there is none. */
function isLabelledAsId(field: Element): boolean {
  if (!(field instanceof HTMLInputElement)) return false;
  const [label] = [...referencedBy(field, 'aria-labelledby'), ...labelsOf(field)];
  const attributes = ['aria-label', 'placeholder', 'name'].map((name) => attribute(field, name));
  return namesAnId([label?.textContent, ...attributes].find(Boolean) ?? '');
}

/** Whether the field is one of a group of four to eight single-character inputs, as used for one-time codes. */
function isCodeBox(field: HTMLInputElement): boolean {
  if (!field.matches(CODE_BOX)) return false;
  const parent = parentOf(field);
  return [parent, parent && parentOf(parent)].some((group) => {
    const boxes = group?.querySelectorAll(CODE_BOX).length ?? 0;
    return boxes >= 4 && boxes <= 8;
  });
}

function classify(element: Element): SensitiveKind | undefined {
  if (!isField(element) || NON_TEXT_TYPES.test(element.type)) return undefined;
  if (element.type === 'password') knownPasswords.add(element);

  const autocomplete = attribute(element, 'autocomplete')?.toLowerCase() ?? '';
  const byAutocomplete = BY_AUTOCOMPLETE.find(([, pattern]) => pattern.test(autocomplete));
  // Dropdowns claim to be new passwords, because that keeps Chrome's autofill away.
  const isDropdown = autocomplete === 'new-password' && isDropdownInput(element);
  if (byAutocomplete && !isDropdown) return byAutocomplete[0];
  if (isCardNumber(element.value) && !isLabelledAsId(element)) return 'card';
  if (element instanceof HTMLInputElement) {
    const labelText = labelTextOf(element);
    const byLabel = BY_LABEL.find(([, pattern]) => pattern.test(labelText));
    if (byLabel) return byLabel[0];
    if (isCodeBox(element)) return 'code';
  }
  const showsDots = /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
  return showsDots || knownPasswords.has(element) ? 'password' : undefined;
}

const MAX_REMEMBERED = 64;
/**
 * The sensitive fields that were classified most recently. They may be in shadow roots, which no cheap query reaches.
 */
const recentFields = new Set<HTMLInputElement>();

export const recentSensitiveFields = () => recentFields.values();

export function sensitiveKindOf(element: Element): SensitiveKind | undefined {
  const kind = classify(element);
  if (kind && element instanceof HTMLInputElement) {
    keepWhole(element.value);
    recentFields.delete(element);
    recentFields.add(element);
    evictOldest(recentFields, MAX_REMEMBERED);
  }
  return kind;
}

export function isSensitive(element: Element): boolean {
  return sensitiveKindOf(element) !== undefined;
}

/** Returns `value`, or the mask if it came from a sensitive field and may not be revealed. */
export function maskedValue(element: Element, value: string, reveal: boolean): string {
  return value && !reveal && isSensitive(element) ? MASKED : value;
}
