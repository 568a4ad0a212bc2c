// One agent's share of the soak, and the pages that it works on.

const BUTTONS = 24;

/** Reports synchronously, so that an event that was handled has been counted, however soon the browser dies. */
const pageFor = (page) => `<title>${page}</title><h1>This is ${page}.</h1>
<form onsubmit="event.preventDefault(); report(this.note.value)"><input name="note" aria-label="Note"></form>
${Array.from({ length: BUTTONS }, (_, n) => `<button id="b${n}" onclick="report('${page} button ${n}')">Button ${n}</button>`).join('')}
<script>
  function report(token) {
    const request = new XMLHttpRequest();
    request.open('POST', '/report?page=${page}', false);
    request.send(token);
  }
</script>`;

export function servePages(site, ledger) {
  site.route('/work', ({ query: { page } }) => pageFor(page));
  site.route('/report', ({ query, body }) => {
    ledger.saw(body, query.page);
    return 'counted';
  });
}

export class Worker {
  #page;
  #hasTab = false;
  #buttonsLeft = [];
  #steps = 0;

  constructor({ name, agent, site, ledger, random }) {
    Object.assign(this, { name, agent, site, ledger, random });
  }

  /** Makes one call. Resolves with its outcome: `done` or a code. */
  async step() {
    const unique = `${this.name}-${++this.#steps}`;
    const outcome = await (this.#page && this.#buttonsLeft.length ? this.#work(unique) : this.#openPage(unique));
    if (['no_tab', 'tab_closed'].includes(outcome)) [this.#page, this.#hasTab] = [undefined, false];
    return outcome;
  }

  async #call(tool, args) {
    const { failed, code, text } = await this.agent.call(tool, args);
    return { outcome: failed ? (code ?? `uncoded: ${text}`) : 'done', text };
  }

  async #openPage(page) {
    const url = this.site.url(`/work?page=${page}`);
    const { outcome } = await this.#call(this.#hasTab ? 'navigate' : 'tabs_create', { url });
    this.#page = outcome === 'done' ? page : undefined;
    this.#hasTab ||= outcome === 'done';
    this.#buttonsLeft = [...Array(BUTTONS).keys()];
    return outcome;
  }

  #work(unique) {
    const dice = this.random();
    if (dice < 0.2) {
      const [button] = this.#buttonsLeft.splice(Math.floor(this.random() * this.#buttonsLeft.length), 1);
      return this.#act(`${this.#page} button ${button}`, 'computer', { action: 'left_click', ref: `#b${button}` });
    }
    if (dice < 0.3) return this.#act(unique, 'form_input', { ref: 'Note', value: unique, submit: true });
    if (dice < 0.5) return this.#act(unique, 'javascript_tool', { text: `report('${unique}')` });
    return this.#read(dice < 0.75 ? 'read_page' : 'get_page_text');
  }

  async #act(token, tool, args) {
    const action = this.ledger.issue(token, this.#page);
    Object.assign(action, { tool }, await this.#call(tool, args));
    return action.outcome;
  }

  async #read(tool) {
    const { outcome, text } = await this.#call(tool);
    if (outcome === 'done' && !text.includes(`This is ${this.#page}.`)) this.ledger.misread(this.#page, text);
    return outcome;
  }
}
