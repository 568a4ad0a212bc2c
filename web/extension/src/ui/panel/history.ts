// Earlier sessions. The hub scans its whole log to list them, so they are read only when they may have changed.
import type { HistoryQuery, Overview, PastSession, SessionHistory } from '../../../../protocol';
import { button, byId, h, render } from '../common/dom';
import { stepList } from '../common/steps';
import { sendCommand } from '../common/worker-client';

const PAGE_SIZE = 10;
const MAX_SITES = 4;
const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });

let query: HistoryQuery = { site: '', limit: PAGE_SIZE, open: null };
/** The agents that were connected when the history was last read. A session joins the history when its agent leaves. */
let lastAgentIds: string | undefined;

const pluralize = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function card({ id, agent, began, calls, failures, sites, steps, stepsLeftOut }: PastSession): HTMLElement {
  const isOpen = query.open === id;
  const otherSites = sites.length > MAX_SITES && ` and ${sites.length - MAX_SITES} more`;
  const summary = h(
    'span',
    {},
    h('strong', {}, agent),
    h(
      'small',
      {},
      `${dateFormat.format(began)} · ${pluralize(calls, 'step')}`,
      failures > 0 && `, ${failures} with a problem`,
    ),
    h('span', {}, sites.slice(0, MAX_SITES).join(', '), otherSites),
  );
  const toggle = () => read({ open: isOpen ? null : id });
  const leftOut = `${pluralize(stepsLeftOut, 'earlier step')} left out. “tabwright log” has them all.`;
  return h(
    'li',
    { class: 'card session' },
    button(summary, `session ${id}`, toggle, { 'aria-expanded': String(isOpen) }),
    stepList(steps, 'Its steps, newest first'),
    stepsLeftOut > 0 && h('p', { class: 'detail' }, leftOut),
  );
}

function renderHistory({ sessions, hasMore }: SessionHistory): void {
  const nothing = query.site.trim() ? 'No session on record went to such a site.' : 'No session has ended yet.';
  render(byId('history'), sessions.length === 0 && h('li', { class: 'empty' }, nothing), ...sessions.map(card));
  byId('older').hidden = !hasMore;
}

async function read(changes: Partial<HistoryQuery>): Promise<void> {
  const asked = (query = { ...query, ...changes });
  const history = (await sendCommand({ do: 'readHistory', query: asked }))?.history;
  // The person may have changed the search while this one was running.
  if (history && asked === query) renderHistory(history);
}

export function refreshHistory(overview: Overview | undefined): void {
  byId('history-section').hidden = !overview;
  const agents = overview?.agents.map(({ id }) => id).join();
  if (agents === lastAgentIds) return;
  lastAgentIds = agents;
  if (overview) void read({});
}

export function setUpHistorySearch(): void {
  const search = byId('search', HTMLInputElement);
  search.oninput = () => read({ site: search.value, limit: PAGE_SIZE });
  byId('older').onclick = () => read({ limit: query.limit + PAGE_SIZE });
}
