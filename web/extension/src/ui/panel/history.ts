// Earlier sessions. Reading them goes through the whole log, so it is done only when they may have changed.
import type { HistoryQuery, Overview, PastSession, SessionHistory } from '../../../../protocol';
import { button, byId, h, region, show } from '../common/dom';
import { stepList } from '../common/steps';
import { tell } from '../common/worker-client';

const PAGE_SIZE = 10;
const SITES_SHOWN = 4;
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });

let query: HistoryQuery = { site: '', limit: PAGE_SIZE, open: null };
/** Who was connected when the history was last read. */
let knownAgents: string | undefined;

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function card({ id, agent, began, calls, failures, sites, steps, stepsLeftOut }: PastSession): HTMLElement {
  const isOpen = query.open === id;
  const otherSites = sites.length > SITES_SHOWN && ` and ${sites.length - SITES_SHOWN} more`;
  const summary = h(
    'span',
    {},
    h('strong', {}, agent),
    h(
      'small',
      {},
      `${calendar.format(began)} · ${counted(calls, 'step')}`,
      failures > 0 && `, ${failures} with a problem`,
    ),
    h('span', {}, sites.slice(0, SITES_SHOWN).join(', '), otherSites),
  );
  const toggle = () => read({ open: isOpen ? null : id });
  const leftOut = `${counted(stepsLeftOut, 'earlier step')} left out. “tabwright log” has them all.`;
  return h(
    'li',
    { class: 'card session' },
    button(summary, `session ${id}`, toggle, { 'aria-expanded': String(isOpen) }),
    stepList(steps, 'Its steps, newest first'),
    stepsLeftOut > 0 && h('p', { class: 'detail' }, leftOut),
  );
}

function showHistory({ sessions, hasMore }: SessionHistory): void {
  const nothing = query.site.trim() ? 'No session on record went to such a site.' : 'No session has ended yet.';
  show(region('history'), sessions.length === 0 && h('li', { class: 'empty' }, nothing), ...sessions.map(card));
  region('older').hidden = !hasMore;
}

async function read(changes: Partial<HistoryQuery>): Promise<void> {
  const asked = (query = { ...query, ...changes });
  const history = (await tell({ do: 'readHistory', query: asked }))?.history;
  // The person may have typed on meanwhile.
  if (history && asked === query) showHistory(history);
}

export function followHistory(overview: Overview | undefined): void {
  region('history-section').hidden = !overview;
  const agents = overview?.agents.map(({ id }) => id).join();
  if (agents === knownAgents) return;
  knownAgents = agents;
  if (overview) void read({});
}

export function takeSearches(): void {
  const search = byId('search', HTMLInputElement);
  search.oninput = () => read({ site: search.value, limit: PAGE_SIZE });
  region('older').onclick = () => read({ limit: query.limit + PAGE_SIZE });
}
