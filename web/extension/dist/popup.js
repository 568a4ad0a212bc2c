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
function copy(text, what) {
  return navigator.clipboard.writeText(text).then(
    () => toast(`Copied ${what}.`),
    () => toast("The browser refused access to the clipboard.", "problem")
  );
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

// extension/src/pages/mcp-config.ts
var KEY = "mcpConfig";
function mcpConfig(overview) {
  const entry = (tabwright) => JSON.stringify({ mcpServers: { tabwright } }, null, 2);
  if (!overview) return localStorage.getItem(KEY) ?? entry({ command: "tabwright" });
  const env = overview.environment.length ? Object.fromEntries(overview.environment) : void 0;
  const config = entry({ command: overview.program, env });
  localStorage.setItem(KEY, config);
  return config;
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

// extension/src/popup/groups.ts
function markdownLink({ title, url = "" }) {
  const text = (title || url).replace(/[\\`*_[\]<>&~|!]/g, "\\$&");
  const target = url.replace(/[()\\\s<>]/g, (mark) => `%${mark.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return `- [${text}](${target})`;
}
var FORMATS = {
  URLs: ({ url = "" }) => url,
  Markdown: markdownLink
};
function row2({ id, title, color }) {
  const name = title || "Unnamed group";
  const buttons = Object.entries(FORMATS).map(([format, line]) => {
    const copyLinks = async () => {
      const tabs = await chrome.tabs.query({ groupId: id });
      await copy(tabs.map(line).join("\n"), tabs.length === 1 ? "1 link" : `${tabs.length} links`);
    };
    return button(format, `${id} ${format}`, copyLinks, { class: "small", "aria-label": `Copy ${name} as ${format}` });
  });
  return h(
    "li",
    { class: "line" },
    h("span", { class: `dot ${color}` }),
    h("span", { class: "grow" }, name),
    ...buttons
  );
}
async function showGroups() {
  const groups = await chrome.tabGroups.query({});
  region("groups-section").hidden = groups.length === 0;
  show(region("groups"), ...groups.map(row2));
}

// extension/src/popup/main.ts
region("settings").onclick = () => chrome.runtime.openOptionsPage();
region("open-panel").onclick = async () => {
  const { id } = await chrome.windows.getCurrent();
  if (id !== void 0) await chrome.sidePanel.open({ windowId: id });
};
void keepShowing((view) => {
  showStatus(view);
  showRequests(view.requests);
  const config = mcpConfig(view.overview);
  region("copy-config").onclick = () => copy(config, "the MCP config");
  return Promise.all([showAgents(view, { tabs: 3, steps: 3 }), showGroups()]);
});
