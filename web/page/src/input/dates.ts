// Dates and times in ISO 8601, and the forms in which fields show them.
import type { Segment } from '../../../protocol';
import {
  attribute,
  describe,
  inclusiveAncestors,
  isPageRoot,
  isRendered,
  isVisible,
  nameOf,
  queryAll,
  referencedBy,
} from '../dom';

const UNITS = ['year', 'month', 'day', 'hour', 'minute', 'second'] as const;
type Unit = (typeof UNITS)[number] | 'period';
export type Moment = Partial<Record<Unit, number>>;

const ISO = /^(?:(\d{4})-(\d\d)(?:-(\d\d))?)?(?:(?:^|[T ])(\d\d?):(\d\d)(?::(\d\d))?)?$/;
const MAX_SEGMENTS = 14;

export function parseIso(text: string): Moment | undefined {
  const parts: (string | undefined)[] = ISO.exec(text.trim())?.slice(1) ?? [];
  const moment: Moment = {};
  for (const [n, unit] of UNITS.entries()) if (parts[n]) moment[unit] = Number(parts[n]);
  if (moment.hour !== undefined) moment.period = moment.hour < 12 ? 0 : 1;
  const { year = 2000, month = 1, day = 1, hour = 0, minute = 0 } = moment;
  const exists = new Date(year, month - 1, day).getMonth() === month - 1 && hour < 24 && minute < 60;
  return exists && Object.keys(moment).length ? moment : undefined;
}

/** A spreadsheet writes a plain date with this time. */
export const isMidnight = ({ day, hour, minute, second = 0 }: Moment) =>
  day !== undefined && hour === 0 && minute === 0 && second === 0;

const padded = (number: number, length = 2) => String(number).padStart(length, '0');

/** The month that `text` names, in English or in the page's language, counting from 1. */
export function monthNamedIn(text: string): number | undefined {
  const words = text.toLowerCase().split(/[^\p{L}]+/u);
  const language = /^[a-z]{2,3}\b/i.exec(document.documentElement.lang)?.[0] ?? navigator.language;
  for (const locale of [language, 'en']) {
    for (const month of ['long', 'short'] as const) {
      const format = new Intl.DateTimeFormat(locale, { month });
      for (let n = 0; n < 12; n++) {
        if (words.includes(format.format(new Date(2000, n)).toLowerCase().replace('.', ''))) return n + 1;
      }
    }
  }
  return undefined;
}

export const numbersIn = (text: string) => (text.match(/\d+/g) ?? []).map(Number);

/** Whether `text` has every part of the date or time, in any order. */
export function showsMoment(text: string, moment: Moment): boolean {
  const { year, month, day } = moment;
  const { hour, minute }: Moment = isMidnight(moment) && !text.includes(':') ? {} : moment;
  const numbers = numbersIn(text);
  const take = (number: number) => numbers.includes(number) && numbers.splice(numbers.indexOf(number), 1).length > 0;
  return (
    (year === undefined || take(year) || take(year % 100)) &&
    (month === undefined || monthNamedIn(text) === month || take(month)) &&
    (day === undefined || take(day)) &&
    (hour === undefined || take(hour) || (take(hour % 12 || 12) && /p\.?m/i.test(text) === hour >= 12)) &&
    (minute === undefined || take(minute))
  );
}

/** The date in the format that the field's placeholder, title or description asks for, such as `mm/dd/yyyy`. */
export function inFormatOf(field: Element, moment: Moment): string | undefined {
  const { year, month, day, hour } = moment;
  if (year === undefined || month === undefined || day === undefined) return undefined;
  const descriptions = referencedBy(field, 'aria-describedby').map((it) => it.textContent);
  const attributes = ['placeholder', 'title', 'data-date-format'].map((name) => attribute(field, name));
  const hints = [...attributes, nameOf(field), ...descriptions].join(' ').toLowerCase();
  if (hour !== undefined && (!isMidnight(moment) || hints.includes('h:m'))) return undefined;
  const format = /\b(mm|dd|yyyy)([-./])(mm|dd)\2(dd|yyyy)\b/.exec(hints)?.[0];
  return format?.replace('yyyy', padded(year, 4)).replace('mm', padded(month)).replace('dd', padded(day));
}

/** The spin buttons of the date or time field that `element` is, holds or is part of. */
function segmentsAround(element: Element): Element[] {
  const isSegment = attribute(element, 'role') === 'spinbutton';
  for (const at of inclusiveAncestors(element).take(isSegment || !isVisible(element) ? 5 : 1)) {
    if (isPageRoot(at)) break;
    const segments = queryAll('[role=spinbutton]:not(input)', at).filter(isRendered);
    if (segments.length > 1) return segments.length <= MAX_SEGMENTS ? segments : [];
  }
  return [];
}

function unitOf(segment: Element, earlier: Unit[], hasDate: boolean): Unit | undefined {
  const name = (attribute(segment, 'data-type') ?? attribute(segment, 'aria-label') ?? '').toLowerCase();
  if (/period|meridiem|am.?pm/.test(name)) return 'period';
  const named = UNITS.find((unit) => name.startsWith(unit));
  if (named) return named;
  // The name is in another language, but the range tells the unit too.
  const max = Number(attribute(segment, 'aria-valuemax'));
  if (max > 1000) return 'year';
  if (max >= 28 && max <= 31) return 'day';
  if (max === 59) return earlier.includes('minute') ? 'second' : 'minute';
  if (max === 12 && hasDate && !earlier.includes('month')) return 'month';
  if (max >= 11 && max <= 24) return 'hour';
  return earlier.includes('hour') ? 'period' : undefined;
}

/** The segments of each date in the field. A range has two dates, and the second begins where a unit repeats. */
function segmentedDates(element: Element): Map<Unit, Element>[] {
  const segments = segmentsAround(element);
  const hasDate = segments.some((it) => Number(attribute(it, 'aria-valuemax')) > 1000);
  const dates: Map<Unit, Element>[] = [];
  for (const segment of segments) {
    const unit = unitOf(segment, [...(dates.at(-1)?.keys() ?? [])], hasDate);
    if (!unit) return [];
    if (dates.at(-1)?.has(unit) !== false) dates.push(new Map());
    dates.at(-1)?.set(unit, segment);
  }
  return dates;
}

interface WantedSegment {
  segment: Element;
  unit: Unit;
  number: number;
}

/** What each segment must hold. Undefined if the field has no segments, and empty if the values do not fit them. */
function wantedSegments(element: Element, moments: Moment[]): WantedSegment[] | undefined {
  const dates = segmentedDates(element);
  if (!dates.length) return undefined;
  if (dates.length !== moments.length) return [];
  const wanted: WantedSegment[] = [];
  for (const [n, date] of dates.entries()) {
    // The year and month come first, because they decide which days exist.
    for (const unit of [...UNITS, 'period'] as const) {
      const segment = date.get(unit);
      let number = moments[n]?.[unit] ?? (unit === 'second' ? 0 : undefined);
      if (!segment && number && unit !== 'period') return [];
      if (!segment) continue;
      if (number === undefined) return [];
      if (unit === 'hour' && date.has('period')) number = number % 12 || 12;
      wanted.push({ segment, unit, number });
    }
  }
  return wanted;
}

const countsFromZero = ({ segment, unit }: WantedSegment) =>
  unit === 'month' && attribute(segment, 'aria-valuemin') === '0';

export function planSegments(element: Element, moments: Moment[]): Segment[] | undefined {
  return wantedSegments(element, moments)?.map((wanted) => {
    const { segment, unit, number } = wanted;
    const keys = unit === 'period' ? (number ? 'p' : 'a') : padded(number, unit === 'year' ? 4 : 2);
    const isTyped = segment instanceof HTMLElement && segment.isContentEditable;
    return { element: describe(segment), keys: isTyped ? keys : null, number: number - Number(countsFromZero(wanted)) };
  });
}

/** An example of what the field takes, for an error. */
export function exampleFor(element: Element): string {
  const example = (date: Map<Unit, Element>) =>
    [date.has('month') && (date.has('day') ? '2031-12-24' : '2031-12'), date.has('hour') && '18:30']
      .filter(Boolean)
      .join('T');
  const examples = segmentedDates(element).map(example);
  return examples.length > 1 ? JSON.stringify(examples) : examples.join();
}

function holdsNumber(wanted: WantedSegment): boolean {
  const { segment, unit, number } = wanted;
  const text = segment.textContent;
  const now = parseFloat(attribute(segment, 'aria-valuenow') ?? '');
  if (unit === 'period') return /[ap]/i.test(text) ? /p/i.test(text) === !!number : now > 0 === !!number;
  return (numbersIn(text)[0] ?? now + Number(countsFromZero(wanted))) === number || (unit === 'year' && now === number);
}

export function readSegments(element: Element, moments: Moment[]): { shown: string; holds: boolean } | undefined {
  const wanted = wantedSegments(element, moments);
  if (!wanted) return undefined;
  const texts = segmentsAround(element).map((it) => it.textContent.trim());
  // A field hands the app a date only if it accepts it.
  const isInvalid = wanted.some(({ segment }) =>
    inclusiveAncestors(segment)
      .take(5)
      .some((at) => attribute(at, 'aria-invalid') === 'true'),
  );
  const shown = texts.join(' ') + (isInvalid ? ' (invalid)' : '');
  return { shown, holds: !isInvalid && wanted.length > 0 && wanted.every(holdsNumber) };
}
