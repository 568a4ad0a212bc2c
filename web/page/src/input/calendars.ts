// Finds the way to a day in the calendar that a date field has opened.
import type { CalendarStep, FindDay } from '../../../protocol';
import { attribute, boxOf, closest, describe, elementOf, encloses, isDisabled, queryAll } from '../dom';
import { monthNamedIn, numbersIn, parseIso } from './dates';
import { dispatchValueEvents } from './events';
import { changedElements, gapBetween, isInPopup } from './options';

const CALENDARS = '[class*=calendar i], [class*=picker i], [role=dialog]';
const MAX_GAP_PX = 24;
const MIN_DAYS = 28;
const MAX_ELEMENTS = 3000;

const isDayNumber = (it: Element) => !it.firstElementChild && /^\s*(0?[1-9]|[12]\d|3[01])\s*$/.test(it.textContent);
const partsOf = (scope: Element) => queryAll('*', scope).slice(0, MAX_ELEMENTS);
// A calendar that is fading in counts already.
const isDrawn = (it: Element) => it.checkVisibility({ visibilityProperty: true });
const daysIn = (scope: Element) => partsOf(scope).filter((it) => isDayNumber(it) && isDrawn(it));
const hintsOf = (it: Element) => ['aria-label', 'title', 'class'].map((name) => attribute(it, name) ?? '').join(' ');

function calendarOf(field: Element): Element | undefined {
  const isCalendar = (it: Element) => !encloses(it, field) && daysIn(it).length >= MIN_DAYS;
  const touchesField = (it: Element) => gapBetween(boxOf(it), boxOf(field)) < MAX_GAP_PX;
  const appeared = changedElements().filter(isCalendar);
  // It may have been open already, if it opens when its field gets the focus. Only its days are new then.
  const holdsNews = (it: Element) => !appeared.length || appeared.some((part) => encloses(it, part));
  const found = [
    ...appeared,
    ...queryAll(CALENDARS).filter((it) => holdsNews(it) && touchesField(it) && isCalendar(it)),
  ];
  return found.find((inner) => !found.some((outer) => outer !== inner && encloses(outer, inner)));
}

/** Whether the field's calendar lies over the page. */
export function hasOpenCalendar(field: Element): boolean {
  const calendar = calendarOf(field);
  return !!calendar && isInPopup(calendar, field);
}

/** The days of the first month shown, without the neighbouring months' days and week numbers around them. */
function daysOfMonth(calendar: Element): Element[] {
  const all = daysIn(calendar).filter((it) => !/week(?!end|day)/i.test(hintsOf(it) + hintsOf(it.parentElement ?? it)));
  const start = all.findIndex((_, n) => [0, 1, 2].every((next) => Number(all[n + next]?.textContent) === next + 1));
  const days: Element[] = [];
  for (const it of all.slice(Math.max(start, 0))) {
    const number = Number(it.textContent);
    if (number === days.length + 1) days.push(it);
    else if (number === 1) break;
  }
  return days;
}

/** The year and month that the calendar shows, from a day's own label or else from the heading. */
function monthShown(calendar: Element, lastDay: Element): [number, number] | undefined {
  const labels = [lastDay, lastDay.parentElement ?? lastDay].flatMap((it) =>
    ['aria-label', 'title', 'data-date'].flatMap((name) => attribute(it, name) ?? []),
  );
  const heading = partsOf(calendar).flatMap((it) => {
    if (it instanceof HTMLSelectElement) return it.selectedOptions[0]?.label ?? [];
    return it instanceof HTMLInputElement ? it.value : !it.firstElementChild && isDrawn(it) ? it.textContent : [];
  });
  for (const text of [...labels, heading.join(' ')]) {
    const numeric = /\b(\d{4})\s?[-/年]\s?(\d\d?)/.exec(text);
    const year = numbersIn(text).find((number) => number > 1000);
    const month = numeric ? Number(numeric[2]) : monthNamedIn(text);
    if (year && month) return [year, month];
  }
  return undefined;
}

/** Enters the year in the calendar's own field for it, which saves a click for each month. */
function enterYear(calendar: Element, shown: number, wanted: number): boolean {
  const fields = queryAll('input, select', calendar) as (HTMLInputElement | HTMLSelectElement)[];
  const field = fields.find((it) => it.value === String(shown) && isDrawn(it) && !isDisabled(it));
  if (!field || (field instanceof HTMLSelectElement && !field.querySelector(`[value="${wanted}"]`))) return false;
  field.value = String(wanted);
  dispatchValueEvents(field);
  field.dispatchEvent(new KeyboardEvent('keyup', { bubbles: true }));
  return true;
}

const isUnavailable = (it: Element, calendar: Element) =>
  isDisabled(it) || !!closest(it, (at) => encloses(calendar, at) && /disabled(?!:)/.test(attribute(at, 'class') ?? ''));

export function findDay({ node, date, mayEnterYear }: FindDay): CalendarStep {
  const { year = 0, month = 0, day = 0 } = parseIso(date) ?? {};
  const calendar = calendarOf(elementOf(node));
  const days = calendar ? daysOfMonth(calendar) : [];
  const last = days.at(-1);
  const shown = calendar && last && monthShown(calendar, last);
  if (!calendar || !shown) return { is: 'noCalendar' };
  const distance = (year - shown[0]) * 12 + month - shown[1];
  if (!distance) {
    const cell = days[day - 1];
    return cell && !isUnavailable(cell, calendar) ? { is: 'day', element: describe(cell) } : { is: 'unavailable' };
  }
  if (mayEnterYear && Math.abs(distance) > 12 && enterYear(calendar, shown[0], year)) return { is: 'enteredYear' };
  const direction = distance > 0 ? /next/i : /prev/i;
  const buttons = partsOf(calendar).filter(
    (it) => direction.test(hintsOf(it)) && !/\d/.test(it.textContent) && isDrawn(it) && !isUnavailable(it, calendar),
  );
  const turnsYear = (it: Element) => /year|super/i.test(hintsOf(it));
  const button = (Math.abs(distance) >= 12 && buttons.find(turnsYear)) || buttons.find((it) => !turnsYear(it));
  return button ? { is: 'turn', element: describe(button), distance } : { is: 'unavailable' };
}
