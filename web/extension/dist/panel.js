// extension/src/pages/dom.ts
function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== void 0 && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.filter((child) => Boolean(child)));
  return element;
}
function button(label, key, onPress, attributes = {}) {
  const element = h("button", { type: "button", "data-key": key, ...attributes }, label);
  element.addEventListener("click", (event) => event.detail < 2 && onPress());
  return element;
}
function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page has no ${type.name} #${id}.`);
  return element;
}
var region = (id) => byId(id, HTMLElement);
function reconcile(parent, children) {
  children.forEach((next, index) => {
    const shown = parent.childNodes[index];
    if (!shown) parent.appendChild(next);
    else if (shown.cloneNode().isEqualNode(next.cloneNode())) reconcile(shown, [...next.childNodes]);
    else shown.replaceWith(next);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}
function show(parent, ...children) {
  const focused = document.activeElement;
  reconcile(
    parent,
    children.filter((child) => child instanceof Node)
  );
  if (focused instanceof HTMLElement && !focused.isConnected) {
    const successor = parent.querySelector(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
    (successor ?? parent.closest("[tabindex]:not([hidden])") ?? region("main")).focus();
  }
}
var TOAST_MS = { note: 2500, problem: 8e3 };
var toastTimer;
function toast(text, kind = "note") {
  region("toast").replaceChildren(h("p", { class: kind }, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => region("toast").replaceChildren(), TOAST_MS[kind]);
}

// extension/src/pages/steps.ts
var clock = new Intl.DateTimeFormat(void 0, { timeStyle: "medium", hourCycle: "h23" });
function row({ at, what, site, state, outcome }) {
  const result = outcome && h("span", { class: "outcome" }, outcome);
  return h(
    "li",
    { class: `step ${state}` },
    h("time", {}, clock.format(at)),
    h("p", { class: "what" }, what),
    state !== "decision" && h("p", { class: "about" }, result, site && h("span", { class: "site" }, site))
  );
}
function stepList(steps, label) {
  return steps.length > 0 && h("ul", { class: "steps", "aria-label": label }, ...steps.map(row));
}

// extension/src/pages/tabs.ts
async function showTab(tabId) {
  const tab = await chrome.tabs.update(tabId, { active: true }).catch(() => void 0);
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}
async function showTabWithPanel(tabId) {
  const tab = await chrome.tabs.get(tabId).catch(() => void 0);
  if (tab) await Promise.allSettled([chrome.sidePanel.open({ windowId: tab.windowId }), showTab(tabId)]);
}

// extension/src/pages/worker-link.ts
var REFRESH_MS = 500;
var render = () => {
};
var lastSent = 0;
var lastShown = 0;
async function tell(message) {
  const number = ++lastSent;
  const view = await chrome.runtime.sendMessage(message).catch(() => void 0);
  if (view && number > lastShown) {
    lastShown = number;
    await render(view);
  }
  const problem = view ? view.problem : "The extension did not answer. Try again.";
  if (problem && message.do !== "look") toast(problem, "problem");
  return problem ? void 0 : view;
}
async function keepShowing(renderView) {
  render = renderView;
  for (; ; ) {
    await tell({ do: "look" });
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}

// extension/src/pages/agents.ts
var expanded = /* @__PURE__ */ new Set();
function tabRow({ id, title, url }, isTaken) {
  if (id === void 0) return false;
  const name = title || url;
  const label = h("span", {}, h("span", { class: "title" }, name), h("small", {}, URL.parse(url ?? "")?.host));
  const toggle = () => {
    void tell({ do: "setTabTaken", tabId: id, isTaken: !isTaken });
    if (!isTaken) void showTab(id);
  };
  const action = isTaken ? "Hand back" : "Take over";
  return h(
    "li",
    { class: "line" },
    button(label, `tab ${id}`, () => showTab(id), { class: "tab", title: `Show this tab: ${name}` }),
    button(action, `${action} ${id}`, toggle, { class: "small", "aria-label": `${action}: ${name}` })
  );
}
function grantChip(agent, site) {
  const end = () => tell({ do: "endSessionGrant", agent: agent.id, site });
  const label = `Stop allowing ${site} for this session`;
  return h(
    "li",
    { class: "chip" },
    site,
    button("×", `end ${agent.id} ${site}`, end, { "aria-label": label, title: label })
  );
}
function giveButton(agent, tabId) {
  const give = async () => {
    if (await tell({ do: "giveTab", agent: agent.id, tabId })) toast(`${agent.name} now has this tab.`);
  };
  const title = "Make the tab you are looking at its current one, and allow its site for this session";
  return button("Give it this tab", `give ${agent.id} ${tabId}`, give, { class: "small", title });
}
function stopButton({ id, name, isStopped }) {
  const action = isStopped ? "Resume" : "Stop";
  const toggle = () => tell({ do: "setAgentStopped", agent: id, isStopped: !isStopped });
  const attributes = { class: isStopped ? "small" : "small danger", "aria-label": `${action} ${name}` };
  return button(action, `stop ${id}`, toggle, attributes);
}
function moreButton({ id }) {
  const isExpanded = expanded.has(id);
  const toggle = () => {
    if (!expanded.delete(id)) expanded.add(id);
    return tell({ do: "look" });
  };
  const attributes = { class: "small link", "aria-expanded": String(isExpanded) };
  return button(isExpanded ? "Show less" : "Show more", `more ${id}`, toggle, attributes);
}
function statePill({ isStopped, isActive }) {
  const [tone, state] = isStopped ? ["bad", "stopped"] : isActive ? ["good", "active"] : ["off", "idle"];
  return h("span", { class: `pill ${tone}` }, state);
}
function card(agent, tabs, offered, room) {
  const shown = expanded.has(agent.id) ? { tabs: Infinity, steps: Infinity } : room;
  const tabRows = tabs.slice(0, shown.tabs).map((tab) => tabRow(tab, false));
  const chips = agent.sites.map((site) => grantChip(agent, site));
  const give = offered !== void 0 && offered !== agent.tabs[0] && !agent.isStopped && giveButton(agent, offered);
  const more = (tabs.length > room.tabs || agent.steps.length > room.steps) && moreButton(agent);
  return h(
    "li",
    { class: "card agent" },
    h("div", { class: "line" }, h("h3", {}, agent.name), statePill(agent), stopButton(agent)),
    tabRows.length > 0 && h("ul", { class: "tabs", "aria-label": "Its tabs" }, ...tabRows),
    chips.length > 0 && h("ul", { class: "chips", "aria-label": "Sites allowed for its session" }, ...chips),
    give && h("div", {}, give),
    stepList(agent.steps.slice(0, shown.steps), "Its latest steps, newest first"),
    more
  );
}
async function showAgents({ overview, pause }, room) {
  const [open, [current]] = await Promise.all([
    chrome.tabs.query({}),
    chrome.tabs.query({ active: true, currentWindow: true })
  ]);
  const tabsOf = (ids) => ids.flatMap((id) => open.find((tab) => tab.id === id) ?? []);
  const { agents = [], takenTabs = [] } = overview ?? {};
  const isFree = (id) => id !== void 0 && !takenTabs.includes(id);
  const offered = !pause.cause && /^https?:/.test(current?.url ?? "") && isFree(current?.id) ? current?.id : void 0;
  region("taken-section").hidden = takenTabs.length === 0;
  show(region("taken"), ...tabsOf(takenTabs).map((tab) => tabRow(tab, true)));
  region("agents-section").hidden = !overview;
  const none = agents.length === 0 && h("li", { class: "empty" }, "No agent is connected. Ask yours to use the browser.");
  const cards = agents.map(
    (agent) => card({ ...agent, isActive: agent.isActive && !pause.cause }, tabsOf(agent.tabs.filter(isFree)), offered, room)
  );
  show(region("agents"), none, ...cards);
}

// extension/src/pages/requests.ts
var STYLES = { session: "primary", once: "primary", never: "danger" };
function card2({ id, title, detail, choices, tab }) {
  const answers = choices.map(({ choice, label }) => {
    const decide = () => tell({ do: "decide", decision: { question: id, choice } });
    return button(label, `${id} ${choice}`, decide, { class: STYLES[choice] });
  });
  const isHandover = choices.some(({ choice }) => choice === "hand_back");
  const [reveal, style] = isHandover ? [showTabWithPanel, "primary"] : [showTab, void 0];
  const look = tab !== null && button("Show the tab", `${id} tab`, () => reveal(tab), { class: style });
  return h(
    "li",
    { class: "card request" },
    h("h3", { id: `title-${id}` }, title),
    h("p", { class: isHandover ? "message" : "detail" }, detail),
    h("div", { class: "choices", role: "group", "aria-labelledby": `title-${id}` }, look, ...answers)
  );
}
function showRequests(requests) {
  const awaited = requests.filter((request) => !request.agentHasLeft);
  const leftovers = requests.filter((request) => request.agentHasLeft);
  for (const [id, listed] of Object.entries({ requests: awaited, leftovers })) {
    region(`${id}-section`).hidden = listed.length === 0;
    show(region(id), ...listed.map(card2));
  }
}

// extension/src/pages/status.ts
var code = (text) => h("code", {}, text);
function summary({ connection, pause, overview }) {
  if (pause.cause) return ["off", "Paused"];
  switch (connection.kind) {
    case "connected":
      return [overview?.configProblem ? "bad" : "good", overview ? `Connected as ${overview.profile}` : "Connected"];
    case "noHub":
      return ["off", "Waiting for an agent"];
    default:
      return ["bad", "Not paired"];
  }
}
function banner(tone, title, ...body) {
  return h("div", { class: `banner ${tone}` }, h("strong", {}, title), h("p", {}, ...body));
}
function pauseBanner({ pause }) {
  if (!pause.cause) return void 0;
  const why = pause.cause === "debuggerBar" ? "You cancelled Chrome's debugging bar. " : "";
  const notice = banner("off", "Agents are paused", `${why}They can see and do nothing, in any profile.`);
  notice.append(button("Resume", "resume", () => tell({ do: "switch", paused: false }), { class: "primary" }));
  return notice;
}
function connectionBanner({ connection, overview }) {
  const pair = ["Run ", code("tabwright pair"), " and paste its code under Connection in the settings."];
  const { version_name: version } = chrome.runtime.getManifest();
  switch (connection.kind) {
    case "unpaired":
      return banner("bad", "This extension is not paired yet", ...pair);
    case "refused":
      return banner("bad", `Tabwright on port ${connection.port} does not know this extension`, ...pair);
    case "noHub": {
      const remedy = [
        "It starts with the first agent. If one is running, ",
        code("tabwright doctor"),
        " finds the fault."
      ];
      return banner("off", "Tabwright is not running", ...remedy);
    }
    case "connected":
      if (overview?.configProblem) return banner("bad", "The settings have a mistake", overview.configProblem);
      if (connection.hubVersion === version) return void 0;
      return banner(
        "warn",
        `The extension is ${version}, but Tabwright is ${connection.hubVersion}`,
        "Update the older one. For an unpacked extension, run ",
        code("tabwright extension"),
        "."
      );
  }
}
function showStatus(view) {
  const [tone, text] = summary(view);
  show(region("status"), h("span", { class: `dot ${tone}` }), h("span", {}, text));
  show(region("banners"), pauseBanner(view), connectionBanner(view));
  const control = byId("switch", HTMLButtonElement);
  const isOn = !view.pause.cause;
  control.ariaChecked = String(isOn);
  control.disabled = false;
  control.onclick = () => tell({ do: "switch", paused: isOn });
}

// extension/src/panel/grants.ts
function row2(set, { site, access }) {
  const name = site === "*" ? "Any site" : site;
  const notes = [access === "readOnly" && "read only", set !== "agents" && `for ${set}`].filter(Boolean).join(", ");
  const takeBack = async () => {
    if (await tell({ do: "takeBackRule", set, site })) toast(`Removed the rule for ${name}.`);
  };
  return h(
    "li",
    { class: "line" },
    h("span", { class: "grow" }, name, " ", h("small", {}, notes)),
    button("Take back", `take back ${set} ${site}`, takeBack, { class: "small", "aria-label": `Take back ${name}` })
  );
}
function showGrants(sets) {
  const rows = sets.flatMap(
    ({ name, rules }) => rules.filter(({ access }) => access !== "deny").map((rule) => row2(name, rule))
  );
  region("grants-section").hidden = rows.length === 0;
  show(region("grants"), ...rows);
}

// extension/src/panel/history.ts
var PAGE_SIZE = 10;
var SITES_SHOWN = 4;
var calendar = new Intl.DateTimeFormat(void 0, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });
var query = { site: "", limit: PAGE_SIZE, open: null };
var knownAgents;
var counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
function card3({ id, agent, began, calls, failures, sites, steps, stepsLeftOut }) {
  const isOpen = query.open === id;
  const otherSites = sites.length > SITES_SHOWN && ` and ${sites.length - SITES_SHOWN} more`;
  const summary2 = h(
    "span",
    {},
    h("strong", {}, agent),
    h(
      "small",
      {},
      `${calendar.format(began)} · ${counted(calls, "step")}`,
      failures > 0 && `, ${failures} with a problem`
    ),
    h("span", {}, sites.slice(0, SITES_SHOWN).join(", "), otherSites)
  );
  const toggle = () => read({ open: isOpen ? null : id });
  const leftOut = `${counted(stepsLeftOut, "earlier step")} left out. “tabwright log” has them all.`;
  return h(
    "li",
    { class: "card session" },
    button(summary2, `session ${id}`, toggle, { "aria-expanded": String(isOpen) }),
    stepList(steps, "Its steps, newest first"),
    stepsLeftOut > 0 && h("p", { class: "detail" }, leftOut)
  );
}
function showHistory({ sessions, hasMore }) {
  const nothing = query.site.trim() ? "No session on record went to such a site." : "No session has ended yet.";
  show(region("history"), sessions.length === 0 && h("li", { class: "empty" }, nothing), ...sessions.map(card3));
  region("older").hidden = !hasMore;
}
async function read(changes) {
  const asked = query = { ...query, ...changes };
  const history = (await tell({ do: "readHistory", query: asked }))?.history;
  if (history && asked === query) showHistory(history);
}
function followHistory(overview) {
  region("history-section").hidden = !overview;
  const agents = overview?.agents.map(({ id }) => id).join();
  if (agents === knownAgents) return;
  knownAgents = agents;
  if (overview) void read({});
}
function takeSearches() {
  const search = byId("search", HTMLInputElement);
  search.oninput = () => read({ site: search.value, limit: PAGE_SIZE });
  region("older").onclick = () => read({ limit: query.limit + PAGE_SIZE });
}

// extension/src/panel/main.ts
region("settings").onclick = () => chrome.runtime.openOptionsPage();
takeSearches();
void keepShowing((view) => {
  showStatus(view);
  showRequests(view.requests);
  showGrants(view.overview?.ruleSets ?? []);
  followHistory(view.overview);
  return showAgents(view, { tabs: 4, steps: 6 });
});
