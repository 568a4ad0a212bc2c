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
  return problem ? void 0 : view;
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

// extension/src/connection/pairing.ts
var MAX_PORTS = 10;
async function savePairingCode(code2) {
  const [, first, last = first, secret] = /^tw1_(\d{1,5})(?:-(\d{1,5}))?_([0-9a-f]{64})$/.exec(code2.trim()) ?? [];
  const count = Number(last) - Number(first) + 1;
  if (!secret || count < 1 || count > MAX_PORTS) return false;
  const ports = Array.from({ length: count }, (_, offset) => Number(first) + offset);
  await chrome.storage.local.set({ pairing: { format: 1, ports, secret } });
  return true;
}

// extension/src/options/connection.ts
function onSubmit(field, save) {
  field.form?.addEventListener("submit", (event) => {
    event.preventDefault();
    void save(field.value.trim());
  });
}
async function takeEffect(saved) {
  toast(saved);
  await tell({ do: "reconnect" });
}
async function keepInStorage(key, read, saved) {
  const field = byId(key, HTMLInputElement);
  onSubmit(field, async (text) => {
    await (text ? chrome.storage.local.set({ [key]: read(text) }) : chrome.storage.local.remove(key));
    await takeEffect(saved);
  });
  field.value = String((await chrome.storage.local.get(key))[key] ?? "");
}
function takePairingCodes() {
  const field = byId("pairing", HTMLInputElement);
  onSubmit(field, async (code2) => {
    if (!await savePairingCode(code2)) return toast("That is not a pairing code. Copy its whole line.", "problem");
    field.value = "";
    await takeEffect("Saved the pairing.");
  });
}
function offerNewSecrets() {
  const dialog = byId("reset-dialog", HTMLDialogElement);
  region("reset").onclick = () => dialog.showModal();
  region("reset-confirm").onclick = async () => {
    if (await tell({ do: "resetSecrets" })) toast("The connection secrets are new.");
  };
}
function takeConnectionSettings() {
  void keepInStorage("profileName", String, "Saved the name.");
  void keepInStorage("port", Number, "Saved the port.");
  takePairingCodes();
  offerNewSecrets();
}

// extension/src/options/sites.ts
var ACCESS = { allow: "Allow", readOnly: "Read only", deny: "Deny" };
var COLUMNS = ["Site", "Access", "Skip confirmations", "Show secrets"];
var refusals = 0;
function row(set, rule) {
  const { site, access } = rule;
  const common = (name2) => ({
    "data-key": `${set} ${site} ${name2}`,
    "data-rule": JSON.stringify([rule, refusals]),
    "aria-label": `${name2}: ${site}`
  });
  const change = async (changes) => {
    if (!await tell({ do: "setRule", set, rule: { ...rule, ...changes } })) refusals++;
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
  const forget = () => tell({ do: "forgetRule", set, site });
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
  const body = h("tbody", {}, ...rules.map((rule) => row(name, rule)));
  return h("div", {}, heading, h("table", {}, h("thead", {}, head), body));
}
function showSites(sets) {
  show(region("rules"), ...sets.map((set) => table(set, sets.length === 1)));
  show(region("new-set"), ...sets.map(({ name }) => h("option", { value: name }, `for ${name}`)));
  region("new-set").hidden = sets.length < 2;
}
function takeNewRules() {
  const site = byId("new-site", HTMLInputElement);
  region("add-rule").onsubmit = async (event) => {
    event.preventDefault();
    const access = byId("new-access", HTMLSelectElement).value;
    const rule = { site: site.value, access, unattended: false, revealSecrets: false };
    if (await tell({ do: "setRule", set: byId("new-set", HTMLSelectElement).value, rule })) site.value = "";
  };
}

// extension/src/options/uploads.ts
function row2(folder) {
  const revoke = () => tell({ do: "revokeUploads", folder });
  const remove = button("Remove", `remove ${folder}`, revoke, { class: "small", "aria-label": `Remove ${folder}` });
  return h("li", { class: "line" }, h("code", { class: "clip", title: folder }, folder), remove);
}
function showUploads(folders) {
  const none = folders.length === 0 && h("li", { class: "empty" }, "No folders: agents cannot upload files.");
  show(region("folders"), none, ...folders.map(row2));
}
function takeNewFolders() {
  const folder = byId("new-folder", HTMLInputElement);
  region("add-folder").onsubmit = async (event) => {
    event.preventDefault();
    if (await tell({ do: "allowUploads", folder: folder.value.trim() })) folder.value = "";
  };
}

// extension/src/options/words.ts
function row3(word) {
  const unlist = () => tell({ do: "setWordListed", word, isListed: false });
  const remove = button("Remove", `unlist ${word}`, unlist, { class: "small", "aria-label": `Remove ${word}` });
  return h("li", { class: "line" }, h("span", { class: "grow" }, word), remove);
}
function showWords(words) {
  show(region("words"), ...words.map(row3));
}
function takeNewWords() {
  const word = byId("new-word", HTMLInputElement);
  region("add-word").onsubmit = async (event) => {
    event.preventDefault();
    if (await tell({ do: "setWordListed", word: word.value, isListed: true })) word.value = "";
  };
}

// extension/src/options/main.ts
takeNewRules();
takeNewWords();
takeNewFolders();
takeConnectionSettings();
void keepShowing((view) => {
  const { overview, connection } = view;
  showStatus(view);
  document.body.classList.toggle("no-settings", !overview || overview.configProblem !== null);
  showSites(overview?.ruleSets ?? []);
  showWords(overview?.listedWords ?? []);
  showUploads(overview?.uploadFolders ?? []);
  byId("reset", HTMLButtonElement).disabled = !overview;
  byId("profileName", HTMLInputElement).placeholder = overview?.profile ?? "";
  byId("port", HTMLInputElement).placeholder = connection.kind === "connected" ? String(connection.port) : "";
  const config = mcpConfig(overview);
  show(region("config"), new Text(config));
  region("copy-config").onclick = () => copy(config, "the MCP config");
});
