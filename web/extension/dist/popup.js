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
  return !problem;
}
async function keepShowing(renderView) {
  render = renderView;
  for (; ; ) {
    await tell({ do: "look" });
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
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

// extension/src/pages/tabs.ts
async function showTab(tabId) {
  const tab = await chrome.tabs.update(tabId, { active: true }).catch(() => void 0);
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

// extension/src/popup/agents.ts
var TABS_SHOWN = 4;
var clock = new Intl.DateTimeFormat(void 0, { timeStyle: "medium", hourCycle: "h23" });
var spaced = (name) => name.replaceAll("_", " ");
function tabRow({ id, title, url }) {
  const host = URL.parse(url ?? "")?.hostname;
  const label = h("span", { class: "line" }, h("span", { class: "clip" }, title || url), h("small", {}, host));
  return h(
    "li",
    {},
    button(label, `tab ${id}`, () => id && showTab(id), { class: "tab", title: "Show this tab" })
  );
}
function actionRow({ at, what, host, failure }) {
  return h(
    "li",
    { class: "line", title: host ? `${what} on ${host}` : what },
    h("time", {}, clock.format(at)),
    h("span", { class: "clip" }, what.replace(/^computer (left_)?(?=.)/, "").replace(/^\w+/, spaced)),
    failure ? h("span", { class: "failure" }, spaced(failure)) : h("small", {}, host)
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
function card(agent, open, offered) {
  const tabs = agent.tabs.flatMap((id) => open.find((tab) => tab.id === id) ?? []);
  const more = tabs.length > TABS_SHOWN && h("li", { class: "more" }, `and ${tabs.length - TABS_SHOWN} more tabs`);
  const list = (name, label, rows) => rows.some(Boolean) && h("ul", { class: name, "aria-label": label }, ...rows);
  return h(
    "li",
    { class: "card agent" },
    h(
      "div",
      { class: "line" },
      h("h3", { class: "clip" }, agent.name),
      h("span", { class: agent.isActive ? "pill good" : "pill" }, agent.isActive ? "active" : "idle"),
      offered !== void 0 && offered !== agent.tabs[0] && giveButton(agent, offered)
    ),
    list("tabs", "Its tabs", [...tabs.slice(0, TABS_SHOWN).map(tabRow), more]),
    list("actions", "Its latest actions", agent.actions.map(actionRow)),
    list(
      "chips",
      "Sites allowed for its session",
      agent.sites.map((site) => grantChip(agent, site))
    )
  );
}
async function showAgents({ overview, pause }) {
  const [open, [current]] = await Promise.all([
    chrome.tabs.query({}),
    chrome.tabs.query({ active: true, currentWindow: true })
  ]);
  const offered = !pause.cause && /^https?:/.test(current?.url ?? "") ? current?.id : void 0;
  const agents = overview?.agents ?? [];
  region("agents-section").hidden = !overview;
  const none = agents.length === 0 && h("li", { class: "empty" }, "No agent is connected. Ask yours to use the browser.");
  show(
    region("agents"),
    none,
    ...agents.map((agent) => card({ ...agent, isActive: agent.isActive && !pause.cause }, open, offered))
  );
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
function row({ id, title, color }) {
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
    h("span", { class: "clip" }, name),
    ...buttons
  );
}
async function showGroups() {
  const groups = await chrome.tabGroups.query({});
  region("groups-section").hidden = groups.length === 0;
  show(region("groups"), ...groups.map(row));
}

// extension/src/popup/requests.ts
var STYLES = {
  session: "primary",
  once: "primary",
  hand_back: "primary",
  never: "danger"
};
function card2({ id, title, detail, choices, tab }) {
  const answers = choices.map(({ choice, label }) => {
    const decide = () => tell({ do: "decide", decision: { question: id, choice } });
    return button(label, `${id} ${choice}`, decide, { class: STYLES[choice] });
  });
  const look = tab !== null && button("Show the tab", `${id} tab`, () => showTab(tab));
  return h(
    "li",
    { class: "card request" },
    h("h3", { id: `title-${id}` }, title),
    h("p", { class: "detail" }, detail),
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

// extension/src/popup/main.ts
region("settings").onclick = () => chrome.runtime.openOptionsPage();
void keepShowing((view) => {
  showStatus(view);
  showRequests(view.requests);
  const config = mcpConfig(view.overview);
  region("copy-config").onclick = () => copy(config, "the MCP config");
  return Promise.all([showAgents(view), showGroups()]);
});
