import type { Handlers } from '../../../handlers';
import type { Reservation, SecretCalls } from '../../../protocol';
import {
  describe,
  isVisible,
  keepWhole,
  queryAll,
  recentSensitiveFields,
  sensitiveKindOf,
  type SensitiveKind,
} from '../dom';

const MAX_FIELDS = 200;
const MAX_VALUES = 16;
const MAX_VALUE_CHARS = 1280;
const MAX_BUTTONS = 500;

/**
 * The reservation is kept on the isolated world's global, which later copies of this script share and the page cannot
 * see.
 */
const world = globalThis as { tabwrightReservation?: Reservation };

// `ListCredentials` runs with every tool call. A live collection costs nothing to read while the page is unchanged.
const inputs = document.getElementsByTagName('input');
const cachedKinds = new WeakMap<Element, { value: string; kind: SensitiveKind | undefined }>();

function cachedKindOf(field: HTMLInputElement): SensitiveKind | undefined {
  const known = cachedKinds.get(field);
  if (known?.value === field.value) return known.kind;
  const kind = sensitiveKindOf(field);
  cachedKinds.set(field, { value: field.value, kind });
  return kind;
}

/** Fields in shadow roots are included only after an outline or an action has visited them. */
function filledSensitiveFields(): HTMLInputElement[] {
  const fields = new Set([...recentSensitiveFields(), ...Iterator.from(inputs).take(MAX_FIELDS)]);
  return [...fields].filter((field) => field.value && cachedKindOf(field));
}

/** The last value entered into each sensitive field, since the page may clear the field before the hub next asks. */
const entered = new Map<Element, string>();
let isListening = false;

function rememberEntries(): void {
  if (isListening) return;
  isListening = true;
  const remember = (event: Event) => {
    const [field] = event.composedPath();
    if (!(field instanceof HTMLInputElement) || !field.value || !cachedKindOf(field) || isExpiry(field)) return;
    if (entered.has(field) || entered.size < MAX_VALUES) entered.set(field, field.value);
  };
  // This listener stays after `StopWatching`, because the console and network logs that need masking stay too.
  addEventListener('input', remember, { capture: true, passive: true });
}

/** A card's expiry month or year is too common a string to mask everywhere. */
const isExpiry = (field: HTMLInputElement) => field.autocomplete.includes('cc-exp');

let hasSearchedShadows = false;

/**
 * Classifies fields that no outline has visited. Searching shadow roots walks the whole page, so that is done only
 * once.
 */
function findUnvisitedFields(): void {
  const fields = hasSearchedShadows ? [...document.querySelectorAll('input[type=password]')] : queryAll('input');
  hasSearchedShadows = true;
  const isUnlisted = (field: Element) => field.matches('[type=password]') || field.getRootNode() !== document;
  fields.filter(isUnlisted).slice(0, MAX_FIELDS).forEach(sensitiveKindOf);
}

export const secretHandlers: Handlers<SecretCalls> = {
  ListCredentials({ thorough }) {
    if (thorough) findUnvisitedFields();
    rememberEntries();
    const fields = filledSensitiveFields().filter((field) => !isExpiry(field));
    const all = [...fields.map((field) => field.value), ...entered.values()];
    const values = new Set(all.filter((value) => value.length <= MAX_VALUE_CHARS));
    values.forEach(keepWhole);
    entered.clear();
    return {
      values: [...values].slice(0, MAX_VALUES),
      holdsCard: fields.some((field) => cachedKindOf(field) === 'card'),
    };
  },

  ReserveDocument: ({ reservation }) => (world.tabwrightReservation ??= reservation) === reservation,

  ListButtons() {
    const buttons = queryAll('button, [role=button], input[type=submit], input[type=button]');
    return buttons
      .slice(0, MAX_BUTTONS)
      .filter(isVisible)
      .map((button) => describe(button).name);
  },
};
