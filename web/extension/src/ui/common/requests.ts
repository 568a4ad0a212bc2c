// The questions that wait for the person's answer.
import type { PersonChoice, PendingRequest } from '../../../../protocol';
import { button, h, byId, render } from './dom';
import { showTab, showTabWithPanel } from '../../shared/show-tab';
import { sendCommand } from './worker-client';

const STYLES: Partial<Record<PersonChoice, string>> = {
  session: 'primary',
  once: 'primary',
  record: 'primary',
  never: 'danger',
};

function card({ id, title, detail, choices, tab }: PendingRequest): HTMLElement {
  const answers = choices.map(({ choice, label }) => {
    const decide = () => {
      // The command is not awaited, because showing the tab closes the popup.
      void sendCommand({ do: 'decide', decision: { question: id, choice } });
      if (choice === 'record' && tab !== null) void showTabWithPanel(tab);
    };
    return button(label, `${id} ${choice}`, decide, { class: STYLES[choice] });
  });
  // For a handover the main button is "Show the tab", since the person must go there before handing it back.
  const isHandover = choices.some(({ choice }) => choice === 'hand_back');
  const [reveal, style] = isHandover ? [showTabWithPanel, 'primary'] : [showTab, undefined];
  const look = tab !== null && button('Show the tab', `${id} tab`, () => reveal(tab), { class: style });
  return h(
    'li',
    { class: 'card request' },
    h('h3', { id: `title-${id}` }, title),
    h('p', { class: isHandover || choices.some(({ choice }) => choice === 'record') ? 'message' : 'detail' }, detail),
    h('div', { class: 'choices', role: 'group', 'aria-labelledby': `title-${id}` }, look, ...answers),
  );
}

export function renderRequests(requests: PendingRequest[]): void {
  const awaited = requests.filter((request) => !request.agentHasLeft);
  const leftovers = requests.filter((request) => request.agentHasLeft);
  for (const [id, listed] of Object.entries({ requests: awaited, leftovers })) {
    byId(`${id}-section`).hidden = listed.length === 0;
    render(byId(id), ...listed.map(card));
  }
}
