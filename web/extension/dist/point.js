// extension/src/shared/marked-element.ts
async function markInPage(token2, awaitsClick) {
  const world = globalThis;
  const hovered = () => {
    let found;
    for (let root = document; root; ) {
      const next = [...root.querySelectorAll(":hover")].at(-1);
      found = next ?? found;
      root = next instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(next) : void 0;
    }
    return found;
  };
  const clicked = () => new Promise((resolve) => {
    const done = new AbortController();
    const signal = AbortSignal.any([done.signal, AbortSignal.timeout(15e3)]);
    signal.addEventListener("abort", () => resolve(void 0));
    const swallow = (event) => {
      if (!event.isTrusted) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (event.type !== "pointerup") return;
      resolve(hovered());
      setTimeout(() => done.abort());
    };
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      addEventListener(type, swallow, { capture: true, signal });
    }
  });
  const seen = world.menuTarget?.deref();
  const element2 = awaitsClick ? await clicked() : seen?.isConnected ? seen : hovered();
  if (!element2) return void 0;
  world.pointed?.outline.cancel();
  const frame = { outline: "3px solid #0f766e", outlineOffset: "1px" };
  world.pointed = { token: token2, element: element2, outline: element2.animate([frame, frame], 6e5) };
  const text = element2 instanceof HTMLElement ? element2.innerText.replace(/\s+/g, " ").trim() : "";
  return `<${element2.localName}> ${text.slice(0, 80)}`;
}
async function markElement({ tabId: tabId2, frameId, token: token2 }, awaitsClick = false) {
  const target = { tabId: tabId2, frameIds: [frameId] };
  const marking = chrome.scripting.executeScript({
    target,
    func: markInPage,
    args: [token2, awaitsClick],
    injectImmediately: true
  });
  return (await marking.catch(() => []))[0]?.result ?? void 0;
}

// extension/src/ui/common/dom.ts
function h(tag, attributes, ...children) {
  const element2 = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== void 0 && value !== false) element2.setAttribute(name, value === true ? "" : value);
  }
  element2.append(...children.filter((child) => Boolean(child)));
  return element2;
}
function byId(id, type) {
  const element2 = document.getElementById(id);
  if (!(element2 instanceof (type ?? HTMLElement))) throw new Error(`The page has no suitable element #${id}.`);
  return element2;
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

// extension/src/ui/point/main.ts
var query = new URLSearchParams(location.search);
var mark = JSON.parse(query.get("mark") ?? "{}");
var { tabId, token } = mark;
var agentField = byId("agent", HTMLSelectElement);
var noteField = byId("note", HTMLTextAreaElement);
var sendButton = byId("send", HTMLButtonElement);
var element = query.get("element");
var isBusy = false;
var showElement = () => byId("element").textContent = element || "No element is chosen.";
showElement();
async function chooseAnother() {
  if (isBusy) return;
  isBusy = sendButton.disabled = true;
  byId("element").textContent = "Click the element in the page.";
  element = await markElement(mark, true) ?? element;
  isBusy = false;
  showElement();
  await chrome.windows.update(chrome.windows.WINDOW_ID_CURRENT, { focused: true });
  noteField.focus();
}
async function send() {
  if (sendButton.disabled) return;
  isBusy = sendButton.disabled = true;
  if (await sendCommand({ do: "pointAt", agent: agentField.value, tabId, token, note: noteField.value })) close();
  isBusy = false;
}
sendButton.addEventListener("click", () => void send());
byId("change").addEventListener("click", () => void chooseAnother());
byId("cancel").addEventListener("click", () => close());
addEventListener("keydown", (event) => {
  if (event.key === "Escape") close();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.target !== noteField) return;
  event.preventDefault();
  void send();
});
void pollState(({ overview }) => {
  const agents = (overview?.agents ?? []).filter(({ isStopped }) => !isStopped);
  const chosen = agents.find(({ id }) => id === agentField.value) ?? agents.find(({ tabs }) => tabs.includes(tabId));
  render(agentField, ...agents.map(({ id, name }) => h("option", { value: id }, name)));
  if (chosen) agentField.value = chosen.id;
  agentField.hidden = agents.length === 0;
  sendButton.disabled = isBusy || !element || agents.length === 0;
  byId("consequence").textContent = agents.length ? `The agent gets this tab, and may use ${query.get("site")} unless a rule of yours says otherwise.` : "No agent is connected. Start one, and ask it to use the browser.";
});
