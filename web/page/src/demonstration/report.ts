// Sends the hub what the person does. The binding exists only in this isolated world, so the page can neither call it
// nor see what goes through it.
import { toWellFormedJson } from '../../../handlers';
import type { Gap, PersonEvent, PersonEvents, PersonTarget } from '../../../protocol';
import { idOf } from '../dom';
import { recordElement } from '../locators/recording';
import { noticeHandlers } from '../notices';

const FOLLOW_UPS = /^(doubleClick|retract|missed|pageTraversed|pickerCancelled)$/;
/** Node ids mean something only within one copy of this script. */
const copyId = Math.random().toString(36).slice(2);

// Chrome may drop the debugger, and the binding with it, and the hub may then add another copy of this script. So events
// are kept until the hub collects them, in a global that all copies share. The page cannot see this world's globals.
const created = {
  source: copyId,
  since: 0,
  binding: '',
  events: [] as PersonEvents['events'],
  lastNumber: 0,
  lastEdit: 0,
};
const outbox = ((globalThis as { recorded?: typeof created }).recorded ??= created);

export const nextEditNumber = () => ++outbox.lastEdit;

export function reportTo(since: number, binding: string): void {
  if (since !== outbox.since) outbox.events = [];
  Object.assign(outbox, { since, binding });
}

const message = ({ since, source, events } = outbox): PersonEvents => ({ since, source, events, editor: null });

export function collect(): PersonEvents {
  const collected = message();
  outbox.events = [];
  return collected;
}

export function report(event: PersonEvent): void {
  const last = outbox.events.at(-1)?.[1];
  if (last?.is === 'missed' && event.is === 'missed' && last.gap === event.gap) return;
  if (last?.is === 'fill' && event.is === 'fill' && last.edit === event.edit) outbox.events.pop();
  // What appears from here on is the page's answer to this action. A report from a timer comes after that answer.
  if (!FOLLOW_UPS.test(event.is) && Reflect.get(window, 'event')) void noticeHandlers.WatchNotices({});
  outbox.events.push([++outbox.lastNumber, event]);
  const send = Reflect.get(globalThis, outbox.binding) as ((payload: string) => void) | undefined;
  send?.(toWellFormedJson(message()));
}

export const reportGap = (gap: Gap) => report({ is: 'missed', gap });

export function targetOf(element: Element): PersonTarget {
  return { id: `${copyId} ${idOf(element)}`, recorded: recordElement(element, true) };
}
