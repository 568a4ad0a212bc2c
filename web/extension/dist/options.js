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
function onSubmit(fieldId, save) {
  const field = byId(fieldId, HTMLInputElement);
  field.form?.addEventListener("submit", (event) => {
    event.preventDefault();
    void save(field.value.trim(), field);
  });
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

// extension/src/shared/pairing.ts
var MAX_PORTS = 10;
async function savePairingCode(code2) {
  const [, first, last = first, secret] = /^tw1_(\d{1,5})(?:-(\d{1,5}))?_([0-9a-f]{64})$/.exec(code2.trim()) ?? [];
  const count = Number(last) - Number(first) + 1;
  if (!secret || count < 1 || count > MAX_PORTS) return false;
  const ports = Array.from({ length: count }, (_, offset) => Number(first) + offset);
  await chrome.storage.local.set({ pairing: { format: 1, ports, secret } });
  return true;
}

// extension/src/ui/options/connection.ts
async function reconnect(saved) {
  toast(saved);
  await sendCommand({ do: "reconnect" });
}
async function bindToStorage(key, read, saved) {
  const field = byId(key, HTMLInputElement);
  onSubmit(key, async (text) => {
    await (text ? chrome.storage.local.set({ [key]: read(text) }) : chrome.storage.local.remove(key));
    await reconnect(saved);
  });
  field.value = String((await chrome.storage.local.get(key))[key] ?? "");
}
function setUpPairingForm() {
  onSubmit("pairing", async (code2, field) => {
    if (!await savePairingCode(code2)) return toast("That is not a pairing code. Copy its whole line.", "problem");
    field.value = "";
    await reconnect("Saved the pairing.");
  });
}
function setUpResetDialog() {
  const dialog = byId("reset-dialog", HTMLDialogElement);
  byId("reset").onclick = () => dialog.showModal();
  byId("reset-confirm").onclick = async () => {
    if (await sendCommand({ do: "resetSecrets" })) toast("The connection secrets are new.");
  };
}
function setUpConnectionSettings() {
  void bindToStorage("profileName", String, "Saved the name.");
  void bindToStorage("port", Number, "Saved the port.");
  setUpPairingForm();
  setUpResetDialog();
}

// extension/src/ui/options/lists.ts
function row(label, item, remove) {
  const attributes = { class: "small", "aria-label": `Remove ${item}` };
  return h(
    "li",
    { class: "line" },
    label,
    button("Remove", `${remove.do} ${item}`, () => sendCommand(remove), attributes)
  );
}
function renderWords(words) {
  const rows = words.map(
    (word) => row(h("span", { class: "grow" }, word), word, { do: "setWordListed", word, isListed: false })
  );
  render(byId("words"), ...rows);
}
function renderUploadFolders(folders) {
  const rows = folders.map(
    (folder) => row(h("code", { class: "grow" }, folder), folder, { do: "revokeUploads", folder })
  );
  const none = folders.length === 0 && h("li", { class: "empty" }, "No folders: agents cannot upload files.");
  render(byId("folders"), none, ...rows);
}
function setUpListForms() {
  onSubmit("new-word", async (word, field) => {
    if (await sendCommand({ do: "setWordListed", word, isListed: true })) field.value = "";
  });
  onSubmit("new-folder", async (folder, field) => {
    if (await sendCommand({ do: "allowUploads", folder })) field.value = "";
  });
}

// extension/src/ui/options/sites.ts
var ACCESS = { allow: "Allow", readOnly: "Read only", deny: "Deny" };
var COLUMNS = ["Site", "Access", "Skip confirmations", "Show secrets"];
var rejectedChanges = 0;
function row2(set, rule) {
  const { site, access } = rule;
  const common = (name2) => ({
    "data-key": `${set} ${site} ${name2}`,
    "data-rule": JSON.stringify([rule, rejectedChanges]),
    "aria-label": `${name2}: ${site}`
  });
  const change = async (changes) => {
    if (!await sendCommand({ do: "setRule", set, rule: { ...rule, ...changes } })) rejectedChanges++;
  };
  const options = Object.entries(ACCESS).map(
    ([value, label]) => h("option", { value, selected: value === access }, label)
  );
  const select = h("select", { ...common("Access"), class: access }, ...options);
  select.onchange = () => change({ access: select.value });
  const checkbox = (name2, flag, applies) => {
    const box = h("input", { ...common(name2), type: "checkbox", checked: applies && rule[flag], disabled: !applies });
    box.onchange = () => change({ [flag]: box.checked });
    return box;
  };
  const forget = () => sendCommand({ do: "forgetRule", set, site });
  const controls = [
    select,
    checkbox("Skip confirmations", "unattended", access === "allow"),
    checkbox("Show secrets", "revealSecrets", access !== "deny"),
    button("Forget", `${set} ${site} forget`, forget, { class: "small", "aria-label": `Forget ${site}` })
  ];
  const name = h("th", { scope: "row" }, site === "*" ? "* (any other site)" : site);
  return h("tr", {}, name, ...controls.map((control) => h("td", {}, control)));
}
function table({ name, rules }, isOnlySet) {
  const heading = !isOnlySet && h("h3", {}, `For ${name}`);
  if (rules.length === 0)
    return h("div", {}, heading, h("p", { class: "empty" }, "No rules yet: you are asked about each site."));
  const head = h("tr", {}, ...COLUMNS.map((column) => h("th", { scope: "col" }, column)), h("td", {}));
  const body = h("tbody", {}, ...rules.map((rule) => row2(name, rule)));
  return h("div", {}, heading, h("table", {}, h("thead", {}, head), body));
}
function renderSites(sets) {
  render(byId("rules"), ...sets.map((set) => table(set, sets.length === 1)));
  render(byId("new-set"), ...sets.map(({ name }) => h("option", { value: name }, `for ${name}`)));
  byId("new-set").hidden = sets.length < 2;
}
function setUpRuleForm() {
  onSubmit("new-site", async (site, field) => {
    const access = byId("new-access", HTMLSelectElement).value;
    const rule = { site, access, unattended: false, revealSecrets: false };
    if (await sendCommand({ do: "setRule", set: byId("new-set", HTMLSelectElement).value, rule })) field.value = "";
  });
}

// extension/src/ui/options/main.ts
setUpRuleForm();
setUpListForms();
setUpConnectionSettings();
void pollState((state) => {
  const { overview, connection } = state;
  renderStatus(state);
  document.body.classList.toggle("no-settings", !overview || overview.configProblem !== null);
  renderSites(overview?.ruleSets ?? []);
  renderWords(overview?.listedWords ?? []);
  renderUploadFolders(overview?.uploadFolders ?? []);
  byId("reset", HTMLButtonElement).disabled = !overview;
  byId("profileName", HTMLInputElement).placeholder = overview?.profile ?? "";
  byId("port", HTMLInputElement).placeholder = connection.kind === "connected" ? String(connection.port) : "";
  const config = mcpConfig(overview);
  render(byId("config"), new Text(config));
  byId("copy-config").onclick = () => copy(config, "the MCP config");
});
