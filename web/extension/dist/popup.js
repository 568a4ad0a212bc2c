// extension/src/ui/common/dom.ts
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
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`The page has no suitable element #${id}.`);
  return element;
}
function reconcile(parent, children) {
  children.forEach((next, index) => {
    const shown = parent.childNodes[index];
    if (!shown) parent.appendChild(next);
    else if (shown.cloneNode().isEqualNode(next.cloneNode())) reconcile(shown, [...next.childNodes]);
    else shown.replaceWith(next);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}
function render(parent, ...children) {
  const focused = document.activeElement;
  reconcile(
    parent,
    children.filter((child) => child instanceof Node)
  );
  if (focused instanceof HTMLElement && !focused.isConnected) {
    const successor = parent.querySelector(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
    (successor ?? parent.closest("[tabindex]:not([hidden])") ?? byId("main")).focus();
  }
}
var TOAST_MS = { note: 2500, problem: 8e3 };
var toastTimer;
function toast(text, kind = "note") {
  byId("toast").replaceChildren(h("p", { class: kind }, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS[kind]);
}
function copy(text, what) {
  return navigator.clipboard.writeText(text).then(
    () => toast(`Copied ${what}.`),
    () => toast("The browser refused access to the clipboard.", "problem")
  );
}

// extension/src/ui/common/steps.ts
var timeFormat = new Intl.DateTimeFormat(void 0, { timeStyle: "medium", hourCycle: "h23" });
function row({ at, what, site, state, outcome }) {
  const result = outcome && h("span", { class: "outcome" }, outcome);
  return h(
    "li",
    { class: `step ${state}` },
    h("time", {}, timeFormat.format(at)),
    h("p", { class: "what" }, what),
    state !== "decision" && h("p", { class: "about" }, result, site && h("span", { class: "site" }, site))
  );
}
function stepList(steps, label) {
  return steps.length > 0 && h("ul", { class: "steps", "aria-label": label }, ...steps.map(row));
}

// extension/src/shared/show-tab.ts
async function showTab(tabId) {
  const tab = await chrome.tabs.update(tabId, { active: true }).catch(() => void 0);
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}
async function showTabWithPanel(tabId) {
  const tab = await chrome.tabs.get(tabId).catch(() => void 0);
  if (tab) await Promise.allSettled([chrome.sidePanel.open({ windowId: tab.windowId }), showTab(tabId)]);
}

// extension/src/ui/common/worker-client.ts
var REFRESH_MS = 500;
var render2 = () => {
};
var lastSent = 0;
var lastShown = 0;
async function sendCommand(message) {
  const number = ++lastSent;
  const state = await chrome.runtime.sendMessage(message).catch(() => void 0);
  if (state && number > lastShown) {
    lastShown = number;
    await render2(state);
  }
  const problem = state ? state.problem : "The extension did not answer. Try again.";
  if (problem && message.do !== "look") toast(problem, "problem");
  return problem ? void 0 : state;
}
async function pollState(onState) {
  render2 = onState;
  for (; ; ) {
    await sendCommand({ do: "look" });
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}

// extension/src/ui/common/agents.ts
var expanded = /* @__PURE__ */ new Set();
function tabRow({ id, title, url }, isTaken) {
  if (id === void 0) return false;
  const name = title || url;
  const label = h("span", {}, h("span", { class: "title" }, name), h("small", {}, URL.parse(url ?? "")?.host));
  const toggle = () => {
    void sendCommand({ do: "setTabTaken", tabId: id, isTaken: !isTaken });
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
  const end = () => sendCommand({ do: "endSessionGrant", agent: agent.id, site });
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
    if (await sendCommand({ do: "giveTab", agent: agent.id, tabId })) toast(`${agent.name} now has this tab.`);
  };
  const title = "Make the tab you are looking at its current one, and allow its site for this session";
  return button("Give it this tab", `give ${agent.id} ${tabId}`, give, { class: "small", title });
}
function stopButton({ id, name, isStopped }) {
  const action = isStopped ? "Resume" : "Stop";
  const toggle = () => sendCommand({ do: "setAgentStopped", agent: id, isStopped: !isStopped });
  const attributes = { class: isStopped ? "small" : "small danger", "aria-label": `${action} ${name}` };
  return button(action, `stop ${id}`, toggle, attributes);
}
function moreButton({ id }, tabCount, limits) {
  const isExpanded = expanded.has(id);
  const toggle = () => {
    if (!expanded.delete(id)) expanded.add(id);
    return sendCommand({ do: "look" });
  };
  const attributes = { class: "small link", "aria-expanded": String(isExpanded) };
  const more = tabCount > limits.tabs ? `Show more, with all ${tabCount} tabs` : "Show more";
  return button(isExpanded ? "Show less" : more, `more ${id}`, toggle, attributes);
}
function statePill({ isStopped, isActive }) {
  const [tone, state] = isStopped ? ["bad", "stopped"] : isActive ? ["good", "active"] : ["off", "idle"];
  return h("span", { class: `pill ${tone}` }, state);
}
function card(agent, tabs, givableTabId, limits) {
  const shown = expanded.has(agent.id) ? { tabs: Infinity, steps: Infinity } : limits;
  const tabRows = tabs.slice(0, shown.tabs).map((tab) => tabRow(tab, false));
  const chips = agent.sites.map((site) => grantChip(agent, site));
  const give = givableTabId !== void 0 && givableTabId !== agent.tabs[0] && !agent.isStopped && giveButton(agent, givableTabId);
  const more = (tabs.length > limits.tabs || agent.steps.length > limits.steps) && moreButton(agent, tabs.length, limits);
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
async function renderAgents({ overview, pause }, limits) {
  const [open, [current]] = await Promise.all([
    chrome.tabs.query({}),
    chrome.tabs.query({ active: true, currentWindow: true })
  ]);
  const tabsOf = (ids) => ids.flatMap((id) => open.find((tab) => tab.id === id) ?? []);
  const { agents = [], takenTabs = [] } = overview ?? {};
  const recordedTab = overview?.recording?.isLive ? overview.recording.tab : void 0;
  const isFree = (id) => id !== void 0 && !takenTabs.includes(id) && id !== recordedTab;
  const givableTabId = !pause.cause && /^https?:/.test(current?.url ?? "") && isFree(current?.id) ? current?.id : void 0;
  byId("taken-section").hidden = takenTabs.length === 0;
  render(byId("taken"), ...tabsOf(takenTabs).map((tab) => tabRow(tab, true)));
  byId("agents-section").hidden = !overview;
  const none = agents.length === 0 && h("li", { class: "empty" }, "No agent is connected. Ask yours to use the browser.");
  const cards = agents.map(
    (agent) => card(
      { ...agent, isActive: agent.isActive && !pause.cause },
      tabsOf(agent.tabs.filter(isFree)),
      givableTabId,
      limits
    )
  );
  render(byId("agents"), none, ...cards);
}

// extension/src/ui/common/mcp-config.ts
var KEY = "mcpConfig";
function mcpConfig(overview) {
  const entry = (tabwright) => JSON.stringify({ mcpServers: { tabwright } }, null, 2);
  if (!overview) return localStorage.getItem(KEY) ?? entry({ command: "tabwright" });
  const env = overview.environment.length ? Object.fromEntries(overview.environment) : void 0;
  const config = entry({ command: overview.program, env });
  localStorage.setItem(KEY, config);
  return config;
}

// extension/src/ui/common/macro-steps.ts
function controls(step, number, { key, edit }) {
  const { id, what, isOptional } = step;
  const toggle = () => edit(step, isOptional ? "makeRequired" : "makeOptional");
  return h(
    "span",
    { class: "edits" },
    isOptional !== null && button("Optional", `optional ${key} ${id} ${what}`, toggle, {
      class: "small link",
      "aria-pressed": String(isOptional),
      "aria-label": `Step ${number} is optional`,
      title: "A run skips an optional step if its element is not there"
    }),
    button("×", `drop ${key} ${id} ${what}`, () => edit(step, "drop"), {
      class: "small link",
      "aria-label": `Drop step ${number}`,
      title: "Drop this step"
    })
  );
}
function macroSteps(steps, editor, limit = Infinity) {
  const rows = steps.map(
    (step, index) => h(
      "li",
      { class: step.isGap ? "gap" : void 0 },
      h("span", { class: "number" }, String(index + 1)),
      h("p", {}, step.what),
      editor && controls(step, index + 1, editor)
    )
  );
  return rows.length > 0 && h("ul", { class: "macro-steps", "aria-label": "Steps" }, ...rows.slice(-limit));
}

// extension/src/ui/common/recorder.ts
var ALWAYS_NOTE = "“Always allow” also lets agents read pages and act there, signed in as you.";
var offer;
async function start(tabId, grant) {
  const site = (await sendCommand({ do: "startRecording", tabId, grant }))?.ungrantedSite;
  offer = site ? { tabId, site } : void 0;
  await sendCommand({ do: "look" });
}
function grantButtons(tabId, site) {
  const allow = (always) => () => start(tabId, { site, always });
  return [
    button("Allow for this recording", `allow ${tabId} ${site}`, allow(false), { class: "primary" }),
    button("Always allow", `always ${tabId} ${site}`, allow(true))
  ];
}
function offerCard(tabId, site) {
  const cancel = () => (offer = void 0, sendCommand({ do: "look" }));
  return h(
    "div",
    { class: "card recorder offer" },
    h("h3", {}, `${site} is not allowed yet`),
    h("p", { class: "detail" }, ALWAYS_NOTE),
    h("div", { class: "choices" }, ...grantButtons(tabId, site), button("Cancel", "cancel offer", cancel))
  );
}
function startRow(tab, isPaused) {
  const id = /^https?:/.test(tab?.url ?? "") ? tab?.id : void 0;
  const hint = id === void 0 ? "Open a site to record a macro." : "Do a task once, replay it later.";
  const label = h("span", { class: "line" }, h("span", { class: "dot live" }), "Record");
  const press = () => id !== void 0 && start(id, null);
  return h(
    "div",
    { class: "line" },
    button(label, `record ${id}`, press, { disabled: id === void 0 || isPaused }),
    h("p", { class: "detail grow" }, hint)
  );
}
function liveCard(recording, isInView, options) {
  const { tab, site, asked, steps, ungrantedSite } = recording;
  const stop = () => {
    void sendCommand({ do: "stopRecording" });
    options.openPanel?.();
  };
  return h(
    "div",
    { class: "card recorder live" },
    h(
      "div",
      { class: "line" },
      h("span", { class: "dot live" }),
      h("h3", { class: "grow" }, "Recording", h("small", {}, site)),
      button("Stop recording", "stop recording", stop, { class: "small primary" })
    ),
    asked && h("p", {}, `${asked[0]} asked you to show: “${asked[1]}”`),
    !isInView && h(
      "div",
      { class: "line" },
      h("p", { class: "detail grow" }, "Only the tab where you began is recorded."),
      button("Show the tab", `recorded tab ${tab}`, () => showTab(tab), { class: "small" })
    ),
    ungrantedSite && h("p", { class: "warning" }, `Nothing is recorded on ${ungrantedSite}, which is not allowed.`),
    ungrantedSite && h("p", { class: "detail" }, ALWAYS_NOTE),
    ungrantedSite && h("div", { class: "choices" }, ...grantButtons(tab, ungrantedSite)),
    macroSteps(steps, void 0, options.steps) || h("p", { class: "detail" }, "Do the task in the tab, then stop.")
  );
}
function reviewCard(openPanel2) {
  return h(
    "div",
    { class: "card recorder line" },
    h("h3", { class: "grow" }, "Your recording is not saved yet"),
    button("Review it", "review", openPanel2, { class: "small primary" })
  );
}
async function renderRecorder({ overview, pause }, options) {
  const [current] = await chrome.tabs.query({ active: true, currentWindow: true });
  const recording = overview?.recording;
  if (recording || offer?.tabId !== current?.id) offer = void 0;
  const card3 = () => {
    if (recording?.isLive) return liveCard(recording, recording.tab === current?.id, options);
    if (recording) return options.openPanel && reviewCard(options.openPanel);
    return offer ? offerCard(offer.tabId, offer.site) : startRow(current, Boolean(pause.cause));
  };
  byId("recorder-section").hidden = !overview;
  render(byId("recorder"), card3());
}

// extension/src/ui/common/requests.ts
var STYLES = {
  session: "primary",
  once: "primary",
  record: "primary",
  never: "danger"
};
function card2({ id, title, detail, choices, tab }) {
  const answers = choices.map(({ choice, label }) => {
    const decide = () => {
      void sendCommand({ do: "decide", decision: { question: id, choice } });
      if (choice === "record" && tab !== null) void showTabWithPanel(tab);
    };
    return button(label, `${id} ${choice}`, decide, { class: STYLES[choice] });
  });
  const isHandover = choices.some(({ choice }) => choice === "hand_back");
  const [reveal, style] = isHandover ? [showTabWithPanel, "primary"] : [showTab, void 0];
  const look = tab !== null && button("Show the tab", `${id} tab`, () => reveal(tab), { class: style });
  return h(
    "li",
    { class: "card request" },
    h("h3", { id: `title-${id}` }, title),
    h("p", { class: isHandover || choices.some(({ choice }) => choice === "record") ? "message" : "detail" }, detail),
    h("div", { class: "choices", role: "group", "aria-labelledby": `title-${id}` }, look, ...answers)
  );
}
function renderRequests(requests) {
  const awaited = requests.filter((request) => !request.agentHasLeft);
  const leftovers = requests.filter((request) => request.agentHasLeft);
  for (const [id, listed] of Object.entries({ requests: awaited, leftovers })) {
    byId(`${id}-section`).hidden = listed.length === 0;
    render(byId(id), ...listed.map(card2));
  }
}

// extension/src/ui/common/status.ts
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
  notice.append(
    button("Resume", "resume", () => sendCommand({ do: "setPaused", paused: false }), { class: "primary" })
  );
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
      const advice = [
        "It starts with the first agent. If one is running, ",
        code("tabwright doctor"),
        " finds the fault."
      ];
      return banner("off", "Tabwright is not running", ...advice);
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
function renderStatus(state) {
  const [tone, text] = summary(state);
  render(byId("status"), h("span", { class: `dot ${tone}` }), h("span", {}, text));
  render(byId("banners"), pauseBanner(state), connectionBanner(state));
  const control = byId("switch", HTMLButtonElement);
  const isOn = !state.pause.cause;
  control.ariaChecked = String(isOn);
  control.disabled = false;
  control.onclick = () => sendCommand({ do: "setPaused", paused: isOn });
}

// extension/src/ui/popup/groups.ts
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
async function renderGroups() {
  const groups = await chrome.tabGroups.query({});
  byId("groups-section").hidden = groups.length === 0;
  render(byId("groups"), ...groups.map(row2));
}

// extension/src/ui/popup/main.ts
byId("settings").onclick = () => chrome.runtime.openOptionsPage();
async function openPanel() {
  const { id } = await chrome.windows.getCurrent();
  if (id !== void 0) await chrome.sidePanel.open({ windowId: id });
}
byId("open-panel").onclick = openPanel;
void pollState((state) => {
  renderStatus(state);
  renderRequests(state.requests);
  const config = mcpConfig(state.overview);
  byId("copy-config").onclick = () => copy(config, "the MCP config");
  return Promise.all([
    renderAgents(state, { tabs: 3, steps: 3 }),
    renderGroups(),
    renderRecorder(state, { steps: 3, openPanel })
  ]);
});
