import type { Step } from '../../../../protocol';
import { h } from './dom';

const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

function row({ at, what, site, state, outcome }: Step): HTMLElement {
  const result = outcome && h('span', { class: 'outcome' }, outcome);
  return h(
    'li',
    { class: `step ${state}` },
    h('time', {}, timeFormat.format(at)),
    h('p', { class: 'what' }, what),
    state !== 'decision' && h('p', { class: 'about' }, result, site && h('span', { class: 'site' }, site)),
  );
}

export function stepList(steps: Step[], label: string): HTMLElement | false {
  return steps.length > 0 && h('ul', { class: 'steps', 'aria-label': label }, ...steps.map(row));
}
