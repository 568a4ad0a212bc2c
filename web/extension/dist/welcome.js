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

// extension/src/ui/welcome/main.ts
byId("copy-task").onclick = () => copy(byId("task").textContent, "the task");
void pollState(async (state) => {
  renderStatus(state);
  byId("connected").hidden = state.connection.kind !== "connected";
  byId("pinned").hidden = !(await chrome.action.getUserSettings()).isOnToolbar;
});
