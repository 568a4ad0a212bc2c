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
  const awaited = requests.filter((request) => !request.agentHasLeft);
  const leftovers = requests.filter((request) => request.agentHasLeft);
  for (const [id, listed] of Object.entries({ requests: awaited, leftovers })) {
    region(`${id}-section`).hidden = listed.length === 0;
    show(region(id), ...listed.map(card));
  }
}
