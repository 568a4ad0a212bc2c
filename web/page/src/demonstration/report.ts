// Sends the hub what the person does. The binding exists only in this isolated world, so the page can neither call it
// nor see what goes through it.
import { toWellFormedJson } from '../../../handlers';
import type { Gap, PersonEvent, PersonEvents, PersonTarget } from '../../../protocol';
import { idOf } from '../dom';
import { recordElement } from '../locators/recording';
import { noticeHandlers } from '../notices';

const FOLLOW_UPS = /^(doubleClick|retract|missed|pageTraversed|pickerCancelled)$/;
const source = Math.random().toString(36).slice(2);

let recording = { since: 0, binding: '' };
/** Events are kept until the hub collects them, because Chrome may drop the debugger, and the binding with it. */
let uncollected: PersonEvents['events'] = [];
let lastNumber = 0;

export function reportTo(since: number, binding: string): void {
  if (since !== recording.since) uncollected = [];
  recording = { since, binding };
}

const message = (): PersonEvents => ({ since: recording.since, source, events: uncollected, editor: null });

export function collect(): PersonEvents {
  const collected = message();
  uncollected = [];
  return collected;
}

export function report(event: PersonEvent): void {
  const last = uncollected.at(-1)?.[1];
  if (last?.is === 'missed' && event.is === 'missed' && last.gap === event.gap) return;
  if (last?.is === 'fill' && event.is === 'fill' && last.edit === event.edit) uncollected.pop();
  // What appears from here on is the page's answer to this action. A report from a timer comes after that answer.
  if (!FOLLOW_UPS.test(event.is) && Reflect.get(window, 'event')) void noticeHandlers.WatchNotices({});
  uncollected.push([++lastNumber, event]);
  const send = Reflect.get(globalThis, recording.binding) as ((payload: string) => void) | undefined;
  send?.(toWellFormedJson(message()));
}

export const reportGap = (gap: Gap) => report({ is: 'missed', gap });

export function targetOf(element: Element): PersonTarget {
  return { id: `${source} ${idOf(element)}`, recorded: recordElement(element, true) };
}
