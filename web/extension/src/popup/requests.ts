import type { PersonChoice, PendingRequest } from '../../../protocol';
import { button, h, region, show } from '../pages/dom';
import { showTab } from '../pages/tabs';
import { tell } from '../pages/worker-link';

const STYLES: Partial<Record<PersonChoice, string>> = {
  session: 'primary',
  once: 'primary',
  hand_back: 'primary',
  never: 'danger',
};

function card({ id, title, detail, choices, tab }: PendingRequest): HTMLElement {
  const answers = choices.map(({ choice, label }) => {
    const decide = () => tell({ do: 'decide', decision: { question: id, choice } });
    return button(label, `${id} ${choice}`, decide, { class: STYLES[choice] });
  });
  const look = tab !== null && button('Show the tab', `${id} tab`, () => showTab(tab));
  return h(
    'li',
    { class: 'card request' },
    h('h3', { id: `title-${id}` }, title),
    h('p', { class: 'detail' }, detail),
    h('div', { class: 'choices', role: 'group', 'aria-labelledby': `title-${id}` }, look, ...answers),
  );
}

export function showRequests(requests: PendingRequest[]): void {
  region('requests-section').hidden = requests.length === 0;
  show(region('requests'), ...requests.map(card));
}
