import type { AgentOverview, RecentAction } from '../../../protocol';
import { button, h, region, show, toast } from '../pages/dom';
import { showTab } from '../pages/tabs';
import { tell } from '../pages/worker-link';
import type { View } from '../person/messages';

const TABS_SHOWN = 4;
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

const spaced = (name: string) => name.replaceAll('_', ' ');

function tabRow({ id, title, url }: chrome.tabs.Tab): HTMLElement {
  const host = URL.parse(url ?? '')?.hostname;
  const label = h('span', { class: 'line' }, h('span', { class: 'clip' }, title || url), h('small', {}, host));
  return h(
    'li',
    {},
    button(label, `tab ${id}`, () => id && showTab(id), { class: 'tab', title: 'Show this tab' }),
  );
}

function actionRow({ at, what, host, failure }: RecentAction): HTMLElement {
  return h(
    'li',
    { class: 'line', title: host ? `${what} on ${host}` : what },
    h('time', {}, clock.format(at)),
    h('span', { class: 'clip' }, what.replace(/^computer (left_)?(?=.)/, '').replace(/^\w+/, spaced)),
    failure ? h('span', { class: 'failure' }, spaced(failure)) : h('small', {}, host),
  );
}

function grantChip(agent: AgentOverview, site: string): HTMLElement {
  const end = () => tell({ do: 'endSessionGrant', agent: agent.id, site });
  const label = `Stop allowing ${site} for this session`;
  return h(
    'li',
    { class: 'chip' },
    site,
    button('×', `end ${agent.id} ${site}`, end, { 'aria-label': label, title: label }),
  );
}

function giveButton(agent: AgentOverview, tabId: number): HTMLElement {
  const give = async () => {
    if (await tell({ do: 'giveTab', agent: agent.id, tabId })) toast(`${agent.name} now has this tab.`);
  };
  const title = 'Make the tab you are looking at its current one, and allow its site for this session';
  return button('Give it this tab', `give ${agent.id} ${tabId}`, give, { class: 'small', title });
}

function card(agent: AgentOverview, open: chrome.tabs.Tab[], offered: number | undefined): HTMLElement {
  const tabs = agent.tabs.flatMap((id) => open.find((tab) => tab.id === id) ?? []);
  const more = tabs.length > TABS_SHOWN && h('li', { class: 'more' }, `and ${tabs.length - TABS_SHOWN} more tabs`);
  const list = (name: string, label: string, rows: (HTMLElement | false)[]) =>
    rows.some(Boolean) && h('ul', { class: name, 'aria-label': label }, ...rows);
  return h(
    'li',
    { class: 'card agent' },
    h(
      'div',
      { class: 'line' },
      h('h3', { class: 'clip' }, agent.name),
      h('span', { class: agent.isActive ? 'pill good' : 'pill' }, agent.isActive ? 'active' : 'idle'),
      offered !== undefined && offered !== agent.tabs[0] && giveButton(agent, offered),
    ),
    list('tabs', 'Its tabs', [...tabs.slice(0, TABS_SHOWN).map(tabRow), more]),
    list('actions', 'Its latest actions', agent.actions.map(actionRow)),
    list(
      'chips',
      'Sites allowed for its session',
      agent.sites.map((site) => grantChip(agent, site)),
    ),
  );
}

export async function showAgents({ overview, pause }: View): Promise<void> {
  const [open, [current]] = await Promise.all([
    chrome.tabs.query({}),
    chrome.tabs.query({ active: true, currentWindow: true }),
  ]);
  const offered = !pause.cause && /^https?:/.test(current?.url ?? '') ? current?.id : undefined;
  const agents = overview?.agents ?? [];
  region('agents-section').hidden = !overview;
  const none =
    agents.length === 0 && h('li', { class: 'empty' }, 'No agent is connected. Ask yours to use the browser.');
  show(
    region('agents'),
    none,
    ...agents.map((agent) => card({ ...agent, isActive: agent.isActive && !pause.cause }, open, offered)),
  );
}
