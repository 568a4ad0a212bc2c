// One agent's share of the soak.
import { IN_SCRIPT } from './ledger.mjs';
import { BUTTONS, KINDS, SERVER_QUOTE } from './pages.mjs';

const SCRIPT_ACTIONS = 2;
const SCRIPT = `const replies = [];
  for (const { tool, args } of JSON.parse(inputs.actions)) {
    const failed = (error) => ({ outcome: error.code ?? 'uncoded', text: error.message });
    replies.push(await globalThis[tool](args).then(({ text }) => ({ outcome: 'done', text }), failed));
  }
  return 'replies: ' + JSON.stringify(replies.map(({ outcome, text }) => [outcome, encodeURIComponent(text)]));`;

export class Worker {
  #page;
  #hasTab = false;
  #buttonsLeft = [];
  #steps = 0;
  /** The tab's newest route: its `body`, and the ledger's `epoch` if it is known to have been set. */
  #route;

  constructor({ name, agent, site, ledger, random }) {
    Object.assign(this, { name, agent, site, ledger, random });
  }

  /** Makes one call. Resolves with its outcome: `done` or a code. */
  async step() {
    const unique = `${this.name}-${++this.#steps}`;
    const canWork = this.#page && this.#buttonsLeft.length >= SCRIPT_ACTIONS;
    const outcome = await (canWork ? this.#work(unique) : this.#openPage(unique));
    if (['no_tab', 'tab_closed'].includes(outcome)) [this.#page, this.#hasTab, this.#route] = [undefined, false];
    return outcome;
  }

  async #call(tool, args) {
    const { failed, code, text } = await this.agent.call(tool, args);
    const outcome = failed ? (code ?? 'uncoded') : 'done';
    this.ledger.answered(tool, outcome, text);
    return { outcome, text };
  }

  async #openPage(page) {
    const kind = KINDS[Math.floor(this.random() * KINDS.length)];
    const url = this.site.url(`/work?${new URLSearchParams({ page, kind })}`);
    const { outcome } = await this.#call(this.#hasTab ? 'navigate' : 'tabs_create', { url });
    this.#page = outcome === 'done' ? page : undefined;
    this.#hasTab ||= outcome === 'done';
    this.#buttonsLeft = [...Array(BUTTONS).keys()];
    return outcome;
  }

  #work(unique) {
    const dice = this.random();
    if (dice < 0.06) return this.#openPage(unique);
    if (dice < 0.5) return this.#act(this.#pickAction(unique));
    if (dice < 0.58) return this.#runScript(unique);
    if (dice < 0.63) return this.#setRoute(unique);
    if (dice < 0.7) return this.#fetchQuote(unique);
    return this.#read(dice < 0.85 ? 'read_page' : 'get_page_text');
  }

  #pickAction(token) {
    const dice = this.random();
    const issue = (token, tool, args) => Object.assign(this.ledger.issue(token, this.#page), { tool, args });
    if (dice < 0.25) return issue(token, 'form_input', { ref: 'Note', value: token, submit: true });
    if (dice < 0.5) return issue(token, 'javascript_tool', { text: `act('${token}')` });
    const [button] = this.#buttonsLeft.splice(Math.floor(this.random() * this.#buttonsLeft.length), 1);
    return issue(`${this.#page} button ${button}`, 'computer', { action: 'left_click', ref: `#b${button}` });
  }

  async #act(action) {
    return Object.assign(action, await this.#call(action.tool, action.args)).outcome;
  }

  async #runScript(unique) {
    const actions = Array.from({ length: SCRIPT_ACTIONS }, (_, n) => this.#pickAction(`${unique}-${n}`));
    const { outcome, text } = await this.#call('run_script', {
      code: SCRIPT,
      inputs: { actions: JSON.stringify(actions) },
    });
    if (outcome !== 'done') {
      for (const action of actions) Object.assign(action, { outcome, text });
      return outcome;
    }
    JSON.parse(text.match(/^replies: (.*)$/m)[1]).forEach(([outcome, encoded], n) => {
      Object.assign(actions[n], { outcome, text: decodeURIComponent(encoded) });
      this.ledger.answered(IN_SCRIPT, outcome, actions[n].text);
    });
    return actions.findLast(({ outcome }) => outcome !== 'done')?.outcome ?? 'done';
  }

  /** Every agent routes the same URL, so a route that reached another's tab would show. */
  async #setRoute(body) {
    const { epoch } = this.ledger;
    const { outcome } = await this.#call('route', { urlPattern: '/quote.txt', body });
    this.#route = outcome === 'done' ? { body, epoch } : undefined;
    return outcome;
  }

  async #fetchQuote(token) {
    const { outcome, text } = await this.#call('javascript_tool', {
      text: `'quote: ' + await (await fetch('/quote.txt?token=${token}')).text()`,
    });
    if (outcome !== 'done') return outcome;
    const quote = text.match(/^quote: (.*)$/m)?.[1];
    const isMocked = !this.ledger.quoted.delete(token);
    const mustBeMocked = this.#route?.epoch && this.#route.epoch === this.ledger.epoch;
    const isRight = isMocked ? quote?.startsWith(`${this.name}-`) : quote === SERVER_QUOTE;
    if (!isRight || text.includes('(mocked)') !== isMocked || (mustBeMocked && quote !== this.#route.body))
      this.ledger.misrouted.push({ token, route: this.#route, isMocked, text });
    return outcome;
  }

  async #read(tool) {
    const { outcome, text } = await this.#call(tool);
    if (outcome === 'done' && !text.includes(`This is ${this.#page}.`)) this.ledger.misread(this.#page, text);
    return outcome;
  }
}
