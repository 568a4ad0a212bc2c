/** What a call may truly say while a part is down. */
const EXPECTED_OUTCOMES = ['done', 'outcome_unknown', 'browser_reconnecting', 'no_browser', 'tab_closed', 'no_tab'];

export const IN_SCRIPT = 'a call from a script';

/** Compares what agents were told of each action with what the pages' server saw. An action is named by a token. */
export class Ledger {
  #issued = new Map();
  #seen = [];
  #misreads = [];
  #unexpected = [];
  /** The tokens of the requests for a quote that reached the server. */
  quoted = new Set();
  misrouted = [];
  /** Changes with each fault that may end routes, and is undefined while such a fault lasts. */
  epoch = 1;

  /** `outcome` is `done`, or the failure's code. Until one is given, the action's fate is unknown. */
  issue(token, page) {
    const action = { token, page, outcome: 'outcome_unknown' };
    this.#issued.set(token, action);
    return action;
  }

  /** The server heard from `page` that it had carried out `token`. */
  saw(token, page) {
    this.#seen.push({ token, page });
  }

  misread(page, text) {
    this.#misreads.push({ page, text });
  }

  answered(tool, outcome, text) {
    const isBusyFrame = outcome === 'not_found' && text.includes('not loaded or did not answer');
    // A script keeps its own tab, and names it once the agent knows that it is closed.
    const isScriptsTab = outcome === 'tab_not_found' && tool === IN_SCRIPT;
    if (!EXPECTED_OUTCOMES.includes(outcome) && !isBusyFrame && !isScriptsTab) this.#unexpected.push({ tool, text });
  }

  /** The clicks and submits that were done, but whose receipt ended before their echo was on the page. */
  get withoutEcho() {
    const lacksEcho = ({ token, text }) => !text.includes(`Echo of ${token}.`);
    return [...this.#issued.values()].filter(
      (it) => it.outcome === 'done' && it.tool !== 'javascript_tool' && lacksEcho(it),
    );
  }

  get actions() {
    return this.#issued.size;
  }

  /** Each list must be empty. */
  violations() {
    const times = new Map();
    for (const { token } of this.#seen) times.set(token, (times.get(token) ?? 0) + 1);
    const actions = [...this.#issued.values()];
    const isRefusal = ({ outcome }) => !['done', 'outcome_unknown'].includes(outcome);
    return {
      duplicated: actions.filter(({ token }) => times.get(token) > 1),
      inWrongTab: [
        ...this.#seen.filter(({ token, page }) => this.#issued.get(token)?.page !== page),
        ...this.#misreads,
      ],
      reportedDoneButNotDone: actions.filter(({ token, outcome }) => outcome === 'done' && !times.has(token)),
      reportedFailedButDone: actions.filter((action) => isRefusal(action) && times.has(action.token)),
      reportedAsWithoutEffect: this.withoutEcho.filter(({ text }) => text.includes('nothing changed')),
      misrouted: this.misrouted,
      unexpectedFailures: this.#unexpected,
    };
  }
}
