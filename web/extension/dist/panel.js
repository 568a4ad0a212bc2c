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

// extension/src/ui/common/steps.ts
var timeFormat = new Intl.DateTimeFormat(void 0, { timeStyle: "medium", hourCycle: "h23" });
function row({ at, what, site, state, outcome }) {
  const result2 = outcome && h("span", { class: "outcome" }, outcome);
  return h(
    "li",
    { class: `step ${state}` },
    h("time", {}, timeFormat.format(at)),
    h("p", { class: "what" }, what),
    state !== "decision" && h("p", { class: "about" }, result2, site && h("span", { class: "site" }, site))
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
function macroSteps(steps, editor, limit2 = Infinity) {
  const rows = steps.map(
    (step, index) => h(
      "li",
      { class: step.isGap ? "gap" : void 0 },
      h("span", { class: "number" }, String(index + 1)),
      h("p", {}, step.what),
      editor && controls(step, index + 1, editor)
    )
  );
  return rows.length > 0 && h("ul", { class: "macro-steps", "aria-label": "Steps" }, ...rows.slice(-limit2));
}
function checkList(checks) {
  const text = checks.length ? `A run succeeds only if ${checks.join(", and ")}.` : "Nothing was recorded that shows success, so look at the tab after a run.";
  return h("p", { class: "detail" }, text);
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
function reviewCard(openPanel) {
  return h(
    "div",
    { class: "card recorder line" },
    h("h3", { class: "grow" }, "Your recording is not saved yet"),
    button("Review it", "review", openPanel, { class: "small primary" })
  );
}
async function renderRecorder({ overview, pause }, options) {
  const [current] = await chrome.tabs.query({ active: true, currentWindow: true });
  const recording = overview?.recording;
  if (recording || offer?.tabId !== current?.id) offer = void 0;
  const card6 = () => {
    if (recording?.isLive) return liveCard(recording, recording.tab === current?.id, options);
    if (recording) return options.openPanel && reviewCard(options.openPanel);
    return offer ? offerCard(offer.tabId, offer.site) : startRow(current, Boolean(pause.cause));
  };
  byId("recorder-section").hidden = !overview;
  render(byId("recorder"), card6());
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

// extension/src/ui/panel/fields.ts
var typed = /* @__PURE__ */ new Map();
var typedIn = (key, initial) => typed.get(key) ?? initial;
function forgetTyped(keyPrefix) {
  for (const key of typed.keys()) if (key.startsWith(keyPrefix)) typed.delete(key);
}
function textField(tag, key, initial, attributes) {
  const field = h(tag, { "data-key": key, autocomplete: "off", spellcheck: "false", ...attributes });
  field.value = typedIn(key, initial);
  field.addEventListener("input", () => typed.set(key, field.value));
  return field;
}
function form(key, submit, ...children) {
  const element = h("form", { "data-key": key }, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

// extension/src/ui/panel/macros.ts
var PAGE_SIZE = 8;
var RESULTS = {
  running: ["off", "Running"],
  done: ["good", "Done"],
  failed: ["bad", "Failed, and changed nothing"],
  failedMidway: ["bad", "Failed, but its steps may have had an effect"]
};
var opened;
var isDeleting = false;
var showsReport = false;
var limit = PAGE_SIZE;
var keyOf = ({ site, name }) => `${site}/${name}`;
var inputKey = (saved, { name, isSecret }) => `${isSecret ? "secret" : "input"} ${keyOf(saved)} ${name}`;
var refresh = () => sendCommand({ do: "look" });
async function openMacro(next) {
  [opened, isDeleting] = [next, false];
  forgetTyped("secret ");
  await refresh();
}
var openFrom = async (command) => openMacro((await sendCommand(command))?.openedMacro ?? opened);
async function run() {
  if (!opened) return;
  const { saved, inputs } = opened;
  const values = inputs.map((input) => [
    input.name,
    typedIn(inputKey(saved, input), input.default ?? "")
  ]);
  if (!await sendCommand({ do: "runMacro", saved, inputs: values })) return;
  forgetTyped("secret ");
  for (const field of byId("macros").querySelectorAll("[type=password]")) field.value = "";
}
function inputField(saved, input) {
  const [key, initial, required] = [inputKey(saved, input), input.default ?? "", input.default === null];
  const field = input.isSecret ? textField("input", key, "", { type: "password", name: input.name, required }) : textField("textarea", key, initial, { rows: "1", name: input.name, required });
  return h("label", {}, input.name, field);
}
function result({ state, summary: summary2, lines, tab }) {
  const toggle = () => (showsReport = !showsReport, refresh());
  const attributes = { class: "small link", "aria-expanded": String(showsReport) };
  const [tone, text] = RESULTS[state];
  return h(
    "div",
    { class: `result ${tone}`, role: "status" },
    h(
      "div",
      { class: "line" },
      h("strong", { class: "grow" }, text),
      state === "running" && button("Cancel", "cancel run", () => sendCommand({ do: "cancelRun" }), { class: "small" }),
      tab !== null && button("Show the tab", `run tab ${tab}`, () => showTab(tab), { class: "small" })
    ),
    summary2 && h("p", {}, summary2),
    lines.length > 0 && button("What each step did", "run report", toggle, attributes),
    ...(showsReport ? lines : []).map((line) => h("p", { class: "detail" }, line))
  );
}
function details({ saved, steps, inputs, checks }, isBusy) {
  const key = keyOf(saved);
  const editor = {
    key,
    edit: ({ id, what }, edit) => openFrom({ do: "editMacro", saved, step: id, shown: what, edit })
  };
  const remove = isDeleting ? button("Delete for good", `delete ${key}`, () => sendCommand({ do: "deleteMacro", saved }), { class: "danger" }) : button("Delete", `ask delete ${key}`, () => (isDeleting = true, refresh()));
  return h(
    "div",
    { class: "notes" },
    macroSteps(steps, editor),
    checkList(checks),
    form(
      `run ${key}`,
      run,
      ...inputs.map((input) => inputField(saved, input)),
      h("div", { class: "choices" }, h("button", { class: "primary", disabled: isBusy }, "Run"), remove)
    )
  );
}
function card3(saved, latestRun) {
  const key = keyOf(saved);
  const shown = opened && keyOf(opened.saved) === key ? opened : void 0;
  const toggle = () => shown ? openMacro(void 0) : openFrom({ do: "readMacro", saved });
  const summary2 = h("span", {}, h("strong", {}, saved.name), h("small", {}, saved.site));
  return h(
    "li",
    { class: "card macro" },
    button(summary2, `macro ${key}`, toggle, { "aria-expanded": String(Boolean(shown)) }),
    shown && details(shown, latestRun?.state === "running"),
    latestRun && keyOf(latestRun.saved) === key && result(latestRun)
  );
}
function renderMacros(overview) {
  const { macros = [], run: latestRun = null } = overview ?? {};
  const pinned = [opened?.saved, latestRun?.saved].flatMap((saved) => saved ? [keyOf(saved)] : []);
  const listed = macros.filter((saved, index) => index < limit || pinned.includes(keyOf(saved)));
  const showMore = () => (limit += PAGE_SIZE, refresh());
  const more = listed.length < macros.length && h("li", {}, button("Show more macros", "more macros", showMore, { class: "small link" }));
  byId("macros-section").hidden = macros.length === 0;
  render(byId("macros"), ...listed.map((saved) => card3(saved, latestRun)), more);
}

// extension/src/ui/panel/draft.ts
var latest;
var keyOf2 = ({ began }, field) => `draft ${began} ${field}`;
var nameOf = (draft) => typedIn(keyOf2(draft, "name"), draft.asked?.[1] ?? "").trim();
var replacedName;
async function save() {
  const draft = latest?.recording;
  if (!draft) return;
  const name = nameOf(draft);
  const inputs = draft.inputs.map(({ key, name: name2 }) => [key, typedIn(keyOf2(draft, key), name2).trim()]);
  const saved = (await sendCommand({ do: "saveRecording", name, inputs, replace: name === replacedName }))?.openedMacro;
  if (!saved) return;
  forgetTyped("draft ");
  toast(`Saved “${name}”.`);
  await openMacro(saved);
}
function inputRow(draft, { key, name, value, isInAddress }) {
  const attributes = { "aria-label": `Input name for “${value}”`, placeholder: "fixed", maxlength: "40" };
  return h(
    "li",
    {},
    h("p", {}, `“${value}”`, isInAddress && h("small", {}, " in the address")),
    textField("input", keyOf2(draft, key), name, attributes)
  );
}
function card4(draft, { macros }) {
  const { began, site, asked, interruption, steps, inputs, checks, warnings } = draft;
  const gaps = steps.filter(({ isGap }) => isGap).length;
  replacedName = macros.find((saved) => saved.site === site && saved.name === nameOf(draft))?.name;
  const edit = {
    key: String(began),
    edit: ({ id }, edit2) => sendCommand({ do: "editRecording", step: id, edit: edit2 })
  };
  const gapNote = `${gaps === 1 ? "One step" : `${gaps} steps`} could not be recorded. A run stops there and asks you, unless you drop the step.`;
  const nameAttributes = { id: "macro-name", required: true, maxlength: "60" };
  return h(
    "div",
    { class: "card recorder" },
    h("h3", {}, `New macro for ${site}`),
    // One element holds the notes, so that the form below keeps its place and its focus as they come and go.
    h(
      "div",
      { class: "notes" },
      interruption && h("p", { class: "warning" }, `The recording ended because ${interruption}.`),
      asked && h("p", {}, `${asked[0]} is waiting, and gets the macro when you save it.`),
      macroSteps(steps, edit) || h("p", { class: "detail" }, "There are no steps."),
      gaps > 0 && h("p", { class: "warning" }, gapNote),
      ...warnings.map((warning) => h("p", { class: "warning" }, warning)),
      steps.length > 0 && checkList(checks)
    ),
    form(
      `save ${began}`,
      save,
      inputs.length > 0 && h("h4", {}, "Inputs ", h("small", {}, "A value with no name stays fixed.")),
      inputs.length > 0 && h("ul", { class: "offered" }, ...inputs.map((input) => inputRow(draft, input))),
      h("label", {}, "Macro name", textField("input", keyOf2(draft, "name"), asked?.[1] ?? "", nameAttributes)),
      h(
        "div",
        { class: "choices" },
        h("button", { class: "primary", disabled: steps.length === 0 }, replacedName ? "Replace macro" : "Save macro"),
        button("Discard", `discard ${began}`, () => sendCommand({ do: "discardRecording" }), { class: "danger" })
      )
    )
  );
}
function renderDraft(overview) {
  latest = overview;
  const draft = overview?.recording;
  render(byId("draft"), draft && !draft.isLive ? card4(draft, overview) : void 0);
}

// extension/src/ui/panel/grants.ts
function row2(set, { site, access }) {
  const name = site === "*" ? "Any site" : site;
  const notes = [access === "readOnly" && "read only", set !== "agents" && `for ${set}`].filter(Boolean).join(", ");
  const takeBack = async () => {
    if (await sendCommand({ do: "takeBackRule", set, site })) toast(`Removed the rule for ${name}.`);
  };
  return h(
    "li",
    { class: "line" },
    h("span", { class: "grow" }, name, " ", h("small", {}, notes)),
    button("Take back", `take back ${set} ${site}`, takeBack, { class: "small", "aria-label": `Take back ${name}` })
  );
}
function renderGrants(sets) {
  const rows = sets.flatMap(
    ({ name, rules }) => rules.filter(({ access }) => access !== "deny").map((rule) => row2(name, rule))
  );
  byId("grants-section").hidden = rows.length === 0;
  render(byId("grants"), ...rows);
}

// extension/src/ui/panel/history.ts
var PAGE_SIZE2 = 10;
var MAX_SITES = 4;
var dateFormat = new Intl.DateTimeFormat(void 0, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });
var query = { site: "", limit: PAGE_SIZE2, open: null };
var lastAgentIds;
var pluralize = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
function card5({ id, agent, began, calls, failures, sites, steps, stepsLeftOut }) {
  const isOpen = query.open === id;
  const otherSites = sites.length > MAX_SITES && ` and ${sites.length - MAX_SITES} more`;
  const summary2 = h(
    "span",
    {},
    h("strong", {}, agent),
    h(
      "small",
      {},
      `${dateFormat.format(began)} · ${pluralize(calls, "step")}`,
      failures > 0 && `, ${failures} with a problem`
    ),
    h("span", {}, sites.slice(0, MAX_SITES).join(", "), otherSites)
  );
  const toggle = () => read({ open: isOpen ? null : id });
  const leftOut = `${pluralize(stepsLeftOut, "earlier step")} left out. “tabwright log” has them all.`;
  return h(
    "li",
    { class: "card session" },
    button(summary2, `session ${id}`, toggle, { "aria-expanded": String(isOpen) }),
    stepList(steps, "Its steps, newest first"),
    stepsLeftOut > 0 && h("p", { class: "detail" }, leftOut)
  );
}
function renderHistory({ sessions, hasMore }) {
  const nothing = query.site.trim() ? "No session on record went to such a site." : "No session has ended yet.";
  render(byId("history"), sessions.length === 0 && h("li", { class: "empty" }, nothing), ...sessions.map(card5));
  byId("older").hidden = !hasMore;
}
async function read(changes) {
  const asked = query = { ...query, ...changes };
  const history = (await sendCommand({ do: "readHistory", query: asked }))?.history;
  if (history && asked === query) renderHistory(history);
}
function refreshHistory(overview) {
  byId("history-section").hidden = !overview;
  const agents = overview?.agents.map(({ id }) => id).join();
  if (agents === lastAgentIds) return;
  lastAgentIds = agents;
  if (overview) void read({});
}
function setUpHistorySearch() {
  const search = byId("search", HTMLInputElement);
  search.oninput = () => read({ site: search.value, limit: PAGE_SIZE2 });
  byId("older").onclick = () => read({ limit: query.limit + PAGE_SIZE2 });
}

// extension/src/ui/panel/main.ts
byId("settings").onclick = () => chrome.runtime.openOptionsPage();
setUpHistorySearch();
void pollState((state) => {
  renderStatus(state);
  renderRequests(state.requests);
  renderGrants(state.overview?.ruleSets ?? []);
  refreshHistory(state.overview);
  renderDraft(state.overview);
  renderMacros(state.overview);
  return Promise.all([renderAgents(state, { tabs: 4, steps: 6 }), renderRecorder(state, { steps: Infinity })]);
});
