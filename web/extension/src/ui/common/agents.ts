// The agents that are connected, and the tabs that the person has taken from them.
import type { AgentOverview } from '../../../../protocol';
import type { UiState } from '../../shared/messages';
import { button, h, byId, render, toast } from './dom';
import { stepList } from './steps';
import { showTab } from '../../shared/show-tab';
import { sendCommand } from './worker-client';

/** How many of an agent's tabs and steps a page shows until the person asks for more. */
export interface CardLimits {
  tabs: number;
  steps: number;
}

/** The ids of the agents whose cards the person has expanded. */
const expanded = new Set<string>();

function tabRow({ id, title, url }: chrome.tabs.Tab, isTaken: boolean): HTMLElement | false {
  if (id === undefined) return false;
  const name = title || url;
  const label = h('span', {}, h('span', { class: 'title' }, name), h('small', {}, URL.parse(url ?? '')?.host));
  const toggle = () => {
    // The command is not awaited, because showing the tab closes the popup.
    void sendCommand({ do: 'setTabTaken', tabId: id, isTaken: !isTaken });
    if (!isTaken) void showTab(id);
  };
  const action = isTaken ? 'Hand back' : 'Take over';
  return h(
    'li',
    { class: 'line' },
    button(label, `tab ${id}`, () => showTab(id), { class: 'tab', title: `Show this tab: ${name}` }),
    button(action, `${action} ${id}`, toggle, { class: 'small', 'aria-label': `${action}: ${name}` }),
  );
}

function grantChip(agent: AgentOverview, site: string): HTMLElement {
  const end = () => sendCommand({ do: 'endSessionGrant', agent: agent.id, site });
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
    if (await sendCommand({ do: 'giveTab', agent: agent.id, tabId })) toast(`${agent.name} now has this tab.`);
  };
  const title = 'Make the tab you are looking at its current one, and allow its site for this session';
  return button('Give it this tab', `give ${agent.id} ${tabId}`, give, { class: 'small', title });
}

function stopButton({ id, name, isStopped }: AgentOverview): HTMLElement {
  const action = isStopped ? 'Resume' : 'Stop';
  const toggle = () => sendCommand({ do: 'setAgentStopped', agent: id, isStopped: !isStopped });
  const attributes = { class: isStopped ? 'small' : 'small danger', 'aria-label': `${action} ${name}` };
  return button(action, `stop ${id}`, toggle, attributes);
}

function moreButton({ id }: AgentOverview, tabCount: number, limits: CardLimits): HTMLElement {
  const isExpanded = expanded.has(id);
  const toggle = () => {
    if (!expanded.delete(id)) expanded.add(id);
    return sendCommand({ do: 'look' });
  };
  const attributes = { class: 'small link', 'aria-expanded': String(isExpanded) };
  const more = tabCount > limits.tabs ? `Show more, with all ${tabCount} tabs` : 'Show more';
  return button(isExpanded ? 'Show less' : more, `more ${id}`, toggle, attributes);
}

function statePill({ isStopped, isActive }: AgentOverview): HTMLElement {
  const [tone, state] = isStopped ? ['bad', 'stopped'] : isActive ? ['good', 'active'] : ['off', 'idle'];
  return h('span', { class: `pill ${tone}` }, state);
}

function card(
  agent: AgentOverview,
  tabs: chrome.tabs.Tab[],
  givableTabId: number | undefined,
  limits: CardLimits,
): HTMLElement {
  const shown = expanded.has(agent.id) ? { tabs: Infinity, steps: Infinity } : limits;
  const tabRows = tabs.slice(0, shown.tabs).map((tab) => tabRow(tab, false));
  const chips = agent.sites.map((site) => grantChip(agent, site));
  const give =
    givableTabId !== undefined && givableTabId !== agent.tabs[0] && !agent.isStopped && giveButton(agent, givableTabId);
  const more =
    (tabs.length > limits.tabs || agent.steps.length > limits.steps) && moreButton(agent, tabs.length, limits);
  // The controls come before the steps, so that a new step never moves them.
  return h(
    'li',
    { class: 'card agent' },
    h('div', { class: 'line' }, h('h3', {}, agent.name), statePill(agent), stopButton(agent)),
    tabRows.length > 0 && h('ul', { class: 'tabs', 'aria-label': 'Its tabs' }, ...tabRows),
    chips.length > 0 && h('ul', { class: 'chips', 'aria-label': 'Sites allowed for its session' }, ...chips),
    give && h('div', {}, give),
    stepList(agent.steps.slice(0, shown.steps), 'Its latest steps, newest first'),
    more,
  );
}

export async function renderAgents({ overview, pause }: UiState, limits: CardLimits): Promise<void> {
  const [open, [current]] = await Promise.all([
    chrome.tabs.query({}),
    chrome.tabs.query({ active: true, currentWindow: true }),
  ]);
  const tabsOf = (ids: number[]) => ids.flatMap((id) => open.find((tab) => tab.id === id) ?? []);
  const { agents = [], takenTabs = [] } = overview ?? {};
  const recordedTab = overview?.recording?.isLive ? overview.recording.tab : undefined;
  const isFree = (id: number | undefined) => id !== undefined && !takenTabs.includes(id) && id !== recordedTab;
  const givableTabId =
    !pause.cause && /^https?:/.test(current?.url ?? '') && isFree(current?.id) ? current?.id : undefined;

  byId('taken-section').hidden = takenTabs.length === 0;
  render(byId('taken'), ...tabsOf(takenTabs).map((tab) => tabRow(tab, true)));

  byId('agents-section').hidden = !overview;
  const none =
    agents.length === 0 && h('li', { class: 'empty' }, 'No agent is connected. Ask yours to use the browser.');
  const cards = agents.map((agent) =>
    card(
      { ...agent, isActive: agent.isActive && !pause.cause },
      tabsOf(agent.tabs.filter(isFree)),
      givableTabId,
      limits,
    ),
  );
  render(byId('agents'), none, ...cards);
}
