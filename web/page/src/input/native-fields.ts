// Sets selects and date, colour and range inputs by script, because our input cannot reach Chrome's own pickers.
import type { ApproachValue, NameOption, SetField, ValueRefusal } from '../../../protocol';
import { elementOf, FIELDS, isRendered, isSensitive, normalizeText } from '../dom';
import { isMidnight, parseIso } from './dates';
import { dispatchValueEvents } from './events';
import { hasNativeList } from './native-ui';
import { bestMatches, MAX_LABELS } from './options';
import { setExpectedValue, valueOf, watchForMenu } from './values';

const EXAMPLES: Partial<Record<string, string>> = {
  color: '#1a73e8',
  date: '2031-12-24',
  'datetime-local': '2031-12-24T18:30',
  month: '2031-12',
  range: '42',
  time: '18:30',
  week: '2031-W52',
};

function setSelect(select: HTMLSelectElement, values: string[], append: boolean): ValueRefusal | null {
  const options = [...select.options].filter((option) => !option.hidden || option.selected);
  const labels = (some: HTMLOptionElement[]) => some.slice(0, MAX_LABELS).map(({ label }) => normalizeText(label));
  const matching = (wanted: string) => bestMatches(options, wanted, ({ label, value }) => [label, value]);
  const [only, ...others] = values;
  const isCommaList = select.multiple && only !== undefined && !others.length && !matching(only).exact;
  const wantedOnes = isCommaList ? only.split(',').filter((part) => part.trim()) : values;
  if (!select.multiple && wantedOnes.length !== 1) return { why: 'oneValueOnly' };

  const chosen = new Set(append && select.multiple ? select.selectedOptions : []);
  for (const asked of wantedOnes) {
    const { found } = matching(asked);
    const wanted = isSensitive(select) ? 'that' : asked;
    const usable = found.filter((option) => !option.matches(':disabled'));
    if (!found.length) return { why: 'noSuchOption', wanted, options: labels(options) };
    if (!usable[0]) return { why: 'optionDisabled', wanted };
    if (new Set(usable.map(({ value }) => value)).size > 1) {
      const withValues = usable
        .slice(0, MAX_LABELS)
        .map(({ label, value }) => `${normalizeText(label)} (value ${value})`);
      return { why: 'severalOptions', wanted, options: withValues };
    }
    chosen.add(usable[0]);
  }
  for (const option of select.multiple ? select.options : chosen) option.selected = chosen.has(option);
  return null;
}

/** The value as an input of this type would store it, or undefined if the input would reject it. */
function normalizeValue(type: string, text: string): string | undefined {
  if (type === 'range') return text && Number.isFinite(Number(text)) ? String(Number(text)) : undefined;
  if (type === 'color') {
    const context = CSS.supports('color', text) ? new OffscreenCanvas(1, 1).getContext('2d') : null;
    if (!context) return undefined;
    context.fillStyle = text;
    return context.fillStyle.startsWith('#') ? context.fillStyle : undefined;
  }
  const probe = document.createElement('input');
  probe.type = type;
  const moment = parseIso(text);
  const isPlainDate = type === 'date' && moment && isMidnight(moment);
  // The input wants two digits for the hour.
  probe.value = isPlainDate ? text.replace(/[T ].*/, '') : text.replace(/(?<=^|[T ])\d:/, '0$&');
  return probe.value || !text ? probe.value : undefined;
}

/**
 * A select such as "Add a field…" goes back to its first option after each choice. Unlike one that refuses the choice, it
 * also shows another field. Call the result once the page has heard of the choice.
 */
function menuTest(select: HTMLSelectElement): () => boolean {
  if (select.selectedIndex < 1 || select.options[0]?.value !== '') return () => false;
  const countFields = () => [...(select.form ?? document).querySelectorAll(FIELDS)].filter(isRendered).length;
  const fields = countFields();
  return () => select.selectedIndex === 0 && countFields() > fields;
}

export function setField({ node, values, append }: SetField): ValueRefusal | null {
  const field = elementOf(node) as HTMLSelectElement | HTMLInputElement;
  field.focus({ preventScroll: true });
  field.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  if (field instanceof HTMLSelectElement) {
    const refusal = setSelect(field, values, append);
    if (refusal) return refusal;
    setExpectedValue(field, valueOf(field));
  } else {
    if (values.length !== 1) return { why: 'oneValueOnly' };
    const value = normalizeValue(field.type, values.join().trim());
    if (value === undefined) return { why: 'format', example: EXAMPLES[field.type] ?? '' };
    field.value = value;
    setExpectedValue(field, value);
  }
  if (field instanceof HTMLSelectElement) watchForMenu(field, menuTest(field));
  dispatchValueEvents(field);
  // Many pages take a slider's value only when it is let go.
  if (field.type === 'range') {
    for (const type of ['pointerup', 'mouseup']) field.dispatchEvent(new PointerEvent(type, { bubbles: true }));
  }
  return null;
}

export function approachValue({ node, number }: ApproachValue): number | null {
  const field = elementOf(node) as HTMLInputElement;
  const probe = field.cloneNode() as HTMLInputElement;
  probe.valueAsNumber = number;
  const [current, wanted] = [field.valueAsNumber, probe.valueAsNumber];
  if (Math.abs(wanted - number) > 1e-9) return null;
  if (wanted === current) return 0;
  const direction = Math.sign(wanted - current);
  probe.stepDown(direction);
  if (probe.valueAsNumber !== current) {
    field.value = probe.value;
    field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  }
  return direction;
}

export function nameOption({ node }: NameOption): string | null {
  const option = elementOf(node);
  const select = option.closest('select');
  if (!(option instanceof HTMLOptionElement) || !hasNativeList(select)) return null;
  return [...select.options].some((it) => it !== option && it.label === option.label) ? option.value : option.label;
}
