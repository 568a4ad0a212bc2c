/** Compares what agents were told of each action with what the pages' server saw. An action is named by a token. */
export class Ledger {
  #issued = new Map();
  #seen = [];
  #misreads = [];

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
    };
  }
}
