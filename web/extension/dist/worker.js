const BUILD_STAMP = "772b37342932e3ce";
// handlers.ts
function toWellFormedJson(value) {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:ud[89a-f][0-9a-f]{2}|\\)/g, (escape) => escape === "\\\\" ? escape : "�");
}

// extension/src/background/pause-state.ts
var pause = { cause: null, changedAt: 0 };
var restored = chrome.storage.local.get("pause").then((stored) => {
  if (stored.pause && stored.pause.changedAt > pause.changedAt) pause = stored.pause;
});
var loadPause = () => restored.then(() => pause);
var cachedPause = () => pause;
async function storePause(next) {
  if (next.changedAt <= pause.changedAt) return false;
  pause = next;
  await chrome.storage.local.set({ pause: await loadPause() });
  return true;
}

// extension/src/background/connection/handshake.ts
var PROBE_TIMEOUT_MS = 1e3;
var HANDSHAKE_TIMEOUT_MS = 5e3;
var toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
var fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
async function probe(port) {
  try {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    const response = await fetch(`http://127.0.0.1:${port}/knock`, {
      method: "POST",
      credentials: "omit",
      redirect: "error",
      signal
    });
    if (response.headers.get("server") !== "tabwright") return "noHub";
    return response.ok ? "open" : "refused";
  } catch {
    return "noHub";
  }
}
function nextMessage(socket2) {
  return new Promise((resolve, reject) => {
    socket2.onmessage = ({ data }) => resolve(data);
    socket2.onclose = () => reject(new Error("The hub closed the connection."));
  }).then((text) => JSON.parse(text));
}
async function connect(port, secret) {
  const address = `127.0.0.1:${port}`;
  const socket2 = new WebSocket(`ws://${address}/ws`);
  const timer = setTimeout(() => socket2.close(), HANDSHAKE_TIMEOUT_MS);
  try {
    const challenge = await nextMessage(socket2);
    const nonce = toHex(crypto.getRandomValues(new Uint8Array(32)));
    const algorithm = { name: "HMAC", hash: "SHA-256" };
    const key = await crypto.subtle.importKey("raw", fromHex(secret), algorithm, false, ["sign", "verify"]);
    const statement = (speaker) => new TextEncoder().encode(`tabwright ${speaker} browser ${address} ${challenge.nonce} ${nonce}`);
    const proof = toHex(new Uint8Array(await crypto.subtle.sign("HMAC", key, statement("client"))));
    if (socket2.readyState !== WebSocket.OPEN) return void 0;
    socket2.send(JSON.stringify({ role: "browser", nonce, proof }));
    const welcome = await nextMessage(socket2);
    if (await crypto.subtle.verify("HMAC", key, fromHex(welcome.proof), statement("hub"))) {
      return { socket: socket2, port, version: welcome.version };
    }
  } catch {
  } finally {
    clearTimeout(timer);
  }
  socket2.close();
  return void 0;
}

// extension/src/background/connection/identity.ts
var MAX_MARKER_TARGETS = 100;
async function storedId(area, key, make) {
  const stored = (await area.get(key))[key];
  if (stored) return stored;
  const id = await make();
  await area.set({ [key]: id });
  return id;
}
async function previousRunIfAlive() {
  const { witnesses } = await chrome.storage.local.get("witnesses");
  const targets = await chrome.debugger.getTargets();
  return targets.some(({ id }) => witnesses?.targets.includes(id)) ? witnesses?.run : void 0;
}
var currentRun = () => storedId(chrome.storage.session, "run", async () => await previousRunIfAlive() ?? crypto.randomUUID());
async function storeRunMarker() {
  const tabs = (await chrome.debugger.getTargets()).filter(({ tabId }) => tabId !== void 0);
  tabs.sort((one, other) => Number(other.attached) - Number(one.attached));
  const targets = tabs.slice(0, MAX_MARKER_TARGETS).map(({ id }) => id);
  await chrome.storage.local.set({ witnesses: { run: await currentRun(), targets } });
}
function browserBrand() {
  const { brands } = navigator.userAgentData;
  const real = brands.filter(({ brand }) => !/not.*brand/i.test(brand));
  return real.find(({ brand }) => brand !== "Chromium") ?? real[0] ?? { brand: "Chromium", version: "" };
}
var isSeparateProfile = () => fetch("/separate-profile").then(
  ({ ok }) => ok,
  () => false
);
async function identify() {
  const [id, run, { profileName }] = await Promise.all([
    storedId(chrome.storage.local, "profileId", () => crypto.randomUUID()),
    currentRun(),
    chrome.storage.local.get("profileName")
  ]);
  await storeRunMarker();
  return { id, run, name: profileName ?? null, isSeparate: await isSeparateProfile(), ...browserBrand() };
}

// extension/src/shared/pairing.ts
async function bundledPairing() {
  try {
    return await (await fetch("/pairing.json")).json();
  } catch {
    return void 0;
  }
}
async function loadPairings() {
  const { pairing, port } = await chrome.storage.local.get(["pairing", "port"]);
  const known = [pairing, await bundledPairing()].filter((candidate) => candidate !== void 0);
  return known.map((pairing2) => port ? { ...pairing2, ports: [.../* @__PURE__ */ new Set([port, ...pairing2.ports])] } : pairing2);
}

// extension/src/background/connection/relay.ts
var MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
var MAX_BYTES_PER_CODE_UNIT = 3;
function isTooLarge(text) {
  return text.length * MAX_BYTES_PER_CODE_UNIT > MAX_MESSAGE_BYTES && new Blob([text]).size > MAX_MESSAGE_BYTES;
}
function sendOn(socket2, message) {
  if (socket2.readyState !== WebSocket.OPEN) return;
  const text = toWellFormedJson(message);
  if (!isTooLarge(text)) return socket2.send(text);
  if (typeof message === "object" && "reply" in message) {
    sendOn(socket2, { failure: { id: message.reply.id, message: "Message too large: the limit is 64 MB." } });
  }
}
async function handleCall(socket2, text, handlers) {
  const { id, method, params } = JSON.parse(text);
  try {
    if (!Object.hasOwn(handlers, method)) throw new Error(`The extension is too old to know ${method}. Update it.`);
    const result = await handlers[method](params);
    sendOn(socket2, { reply: { id, result: result ?? null } });
  } catch (error) {
    sendOn(socket2, { failure: { id, message: error instanceof Error ? error.message : String(error) } });
  }
}

// extension/src/background/connection/upgrade.ts
async function reloadIfOutdated() {
  const onDisk = await fetch("/build.txt").then(
    (response) => response.text(),
    () => BUILD_STAMP
  );
  if (onDisk === BUILD_STAMP) return false;
  const { reloadedFor } = await chrome.storage.local.get("reloadedFor");
  if (reloadedFor === onDisk) return false;
  await chrome.storage.local.set({ reloadedFor: onDisk });
  chrome.runtime.reload();
  return true;
}

// extension/src/background/connection/index.ts
var KEEP_ALIVE_MS = 2e4;
var MIN_RETRY_DELAY_MS = 50;
var MAX_RETRY_DELAY_MS = 1e3;
var socket;
var state = { kind: "noHub" };
var listeners = [];
var connectionState = () => state;
function onConnectionChange(listener) {
  listeners.push(listener);
}
function setState(next) {
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  state = next;
  for (const listener of listeners) listener(next);
}
function send(message) {
  if (socket) sendOn(socket, message);
}
var emit = (event) => send({ event });
var reconnect = () => socket?.close();
async function findHub() {
  const candidates = await loadPairings();
  let outcome = { kind: candidates.length ? "noHub" : "unpaired" };
  for (const { ports, secret } of candidates) {
    for (const { port, answered } of ports.map((port2) => ({ port: port2, answered: probe(port2) }))) {
      const status = await answered;
      if (status === "noHub") continue;
      const hub = status === "open" && await connect(port, secret);
      if (hub) return hub;
      outcome = { kind: "refused", port };
    }
  }
  return outcome;
}
async function serve(hub, handlers) {
  const { version_name, version } = chrome.runtime.getManifest();
  const hello = {
    version: version_name ?? version,
    identity: await identify(),
    pause: await loadPause()
  };
  if (await reloadIfOutdated() || hub.socket.readyState !== WebSocket.OPEN) return hub.socket.close();
  const closed = new Promise((resolve) => hub.socket.onclose = resolve);
  hub.socket.onmessage = ({ data }) => void handleCall(hub.socket, data, handlers);
  hub.socket.send(toWellFormedJson(hello));
  socket = hub.socket;
  setState({ kind: "connected", port: hub.port, hubVersion: hub.version });
  await closed;
  socket = void 0;
  setState({ kind: "noHub" });
}
async function connectForever({ handlers, release }) {
  await release();
  for (let delay = MIN_RETRY_DELAY_MS; ; delay = Math.min(delay * 1.5, MAX_RETRY_DELAY_MS)) {
    try {
      const found = await findHub();
      if ("socket" in found) {
        const began = Date.now();
        await serve(found, handlers);
        await release();
        if (Date.now() - began > MAX_RETRY_DELAY_MS) delay = MIN_RETRY_DELAY_MS;
      } else {
        setState(found);
      }
    } catch (error) {
      console.error("Tabwright could not connect:", error);
    }
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}
function stayConnected(service) {
  chrome.runtime.onStartup.addListener(() => {
  });
  chrome.alarms.onAlarm.addListener(() => {
  });
  chrome.tabs.onActivated.addListener(() => {
  });
  chrome.tabs.onCreated.addListener(() => {
  });
  void chrome.alarms.create("wake", { periodInMinutes: 0.5 });
  setInterval(() => socket ? send("ping") : void chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
  void connectForever(service);
}

// extension/src/background/notifications/pending-requests.ts
var requests = [];
var pendingRequests = () => requests;
var awaitedRequests = () => requests.filter((request) => !request.agentHasLeft);
function setPendingRequests(next) {
  requests = next;
}

// extension/src/background/notifications/badge.ts
var watchedTabs = /* @__PURE__ */ new Set();
var recording;
function setRecordingBadge(state2) {
  recording = state2;
  return updateBadge();
}
async function globalBadge() {
  const { kind } = connectionState();
  if ((await loadPause()).cause) return { text: "off", color: "#57606a", title: "agents are paused" };
  if (recording === "on") return { text: "REC", color: "#d92d20", title: "recording a macro" };
  if (recording) return { text: "REC", color: "#57606a", title: "recording a macro, but not on this site" };
  const { length } = awaitedRequests();
  if (length) return { text: String(length), color: "#b45309", title: "an agent is waiting for you" };
  if (kind === "refused" || kind === "unpaired") return { text: "!", color: "#b42318", title: "not paired" };
  return { text: "", color: "#57606a", title: "" };
}
async function updateTabBadge(tabId) {
  const global = await globalBadge();
  const isShown = watchedTabs.has(tabId) && !global.text;
  const text = isShown ? "on" : null;
  const title = isShown ? "Tabwright: an agent is watching this tab" : "";
  await Promise.allSettled([chrome.action.setBadgeText({ tabId, text }), chrome.action.setTitle({ tabId, title })]);
}
function setTabWatched(tabId, isWatched) {
  if (isWatched) watchedTabs.add(tabId);
  else if (!watchedTabs.delete(tabId)) return;
  void updateTabBadge(tabId);
}
function restoreTabBadgesOnNavigation() {
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
    if (frameId === 0 && watchedTabs.has(tabId)) void updateTabBadge(tabId);
  });
}
async function updateBadge() {
  for (const tabId of watchedTabs) void updateTabBadge(tabId);
  const { text, color, title } = await globalBadge();
  await Promise.all([
    chrome.action.setBadgeText({ text }),
    chrome.action.setBadgeBackgroundColor({ color }),
    chrome.action.setBadgeTextColor({ color: "#ffffff" }),
    chrome.action.setTitle({ title: title ? `Tabwright: ${title}` : "Tabwright" })
  ]);
}

// extension/src/background/notifications/recording.ts
var mark = (tabId) => ({
  target: { tabId },
  origin: "USER",
  files: ["recording-mark.css"]
});
var markedTab;
var onceMarked = chrome.storage.session.get("onceMarked").then((stored) => new Set(stored.onceMarked));
var isBeingRecorded = (tabId) => markedTab === tabId;
var updating = Promise.resolve();
function updateMark(tabId) {
  updating = updating.then(() => chrome.scripting.removeCSS(mark(tabId))).then(() => markedTab === tabId ? chrome.scripting.insertCSS(mark(tabId)) : void 0).catch(() => {
  });
}
async function showRecording({ tab, isRecorded }) {
  const before = markedTab;
  markedTab = isRecorded && tab !== null ? tab : void 0;
  const shown = setRecordingBadge(tab === null ? void 0 : isRecorded ? "on" : "gap");
  const tabs = await onceMarked;
  if (tab !== null && !tabs.has(tab)) void chrome.storage.session.set({ onceMarked: [...tabs.add(tab)] });
  for (const tabId of /* @__PURE__ */ new Set([before, markedTab])) if (tabId !== void 0) updateMark(tabId);
  await shown;
}
function unmarkRestoredPages() {
  void onceMarked.then((tabs) => tabs.forEach(updateMark));
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
    void onceMarked.then((tabs) => frameId === 0 && tabId !== markedTab && tabs.has(tabId) && updateMark(tabId));
  });
}

// extension/src/background/calls/foreign-frames.ts
var REMOVAL_MS = 3e4;
var RENEW_AFTER_MS = 5e3;
var ATTEMPT_TIMEOUT_MS = 500;
var renewedAt = /* @__PURE__ */ new Map();
function removeFramesFor(milliseconds) {
  const MAX_REMOVALS_AT_ONCE = 50;
  const world = globalThis;
  if (world.foreignFrames) return world.foreignFrames.renew(milliseconds);
  if (!milliseconds || document.contentType === "application/pdf") return;
  const holder = new DocumentFragment();
  const places = /* @__PURE__ */ new Map();
  let removals = 0;
  let timer;
  const remove = (frame) => {
    if (!removals++) setTimeout(() => removals = 0);
    if (removals > MAX_REMOVALS_AT_ONCE) return;
    const address = frame.src.replace(/[?#].*/, "");
    const earlier = places.get(address)?.frame;
    if (earlier?.parentNode === holder) earlier.remove();
    places.set(address, { frame, parent: frame.parentNode, next: frame.nextSibling });
    holder.append(frame);
  };
  const sweep = (start) => {
    const roots = [start];
    for (const root of roots) {
      if (!(root instanceof Element))
        observer.observe(root, { subtree: true, childList: true, attributeFilter: ["src"] });
      for (const element of [...root instanceof Element ? [root] : [], ...root.querySelectorAll("*")]) {
        const inner = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
        if (inner) roots.push(inner);
        if (element instanceof HTMLIFrameElement && element.isConnected && element.src.startsWith("chrome-extension:"))
          remove(element);
      }
    }
  };
  const observer = new MutationObserver((records) => {
    const changed = records.flatMap(
      ({ type, target, addedNodes }) => type === "attributes" ? target : [...addedNodes]
    );
    changed.filter((node) => node instanceof Element).forEach(sweep);
  });
  const end = () => {
    observer.disconnect();
    delete world.foreignFrames;
    for (const { frame, parent, next } of places.values()) {
      if (frame.parentNode === holder) parent?.insertBefore(frame, next?.parentNode === parent ? next : null);
    }
  };
  const renew = (milliseconds2) => {
    clearTimeout(timer);
    if (!milliseconds2) return end();
    timer = setTimeout(end, milliseconds2);
    sweep(document);
  };
  world.foreignFrames = { renew };
  renew(milliseconds);
}
async function injectRemoval(tabId, milliseconds) {
  const target = { tabId, allFrames: true };
  await chrome.scripting.executeScript({
    target,
    injectImmediately: true,
    func: removeFramesFor,
    args: [milliseconds]
  });
}
async function removeForeignFrames(tabId) {
  renewedAt.set(tabId, Date.now());
  await injectRemoval(tabId, REMOVAL_MS);
}
function extendFrameRemoval(tabId) {
  const renewed = renewedAt.get(tabId);
  if (renewed === void 0) return;
  const age = Date.now() - renewed;
  if (age > REMOVAL_MS) renewedAt.delete(tabId);
  else if (age > RENEW_AFTER_MS) removeForeignFrames(tabId).catch(() => void 0);
}
function restoreForeignFrames(tabId) {
  if (renewedAt.delete(tabId)) injectRemoval(tabId, 0).catch(() => void 0);
}
function restoreAllForeignFrames() {
  [...renewedAt.keys()].forEach(restoreForeignFrames);
}
async function keepPageFocused(tabId) {
  const send2 = (method, params) => chrome.debugger.sendCommand({ tabId }, method, params);
  await Promise.allSettled([
    send2("Input.setIgnoreInputEvents", { ignore: true }),
    send2("Input.dispatchKeyEvent", { type: "keyUp" }),
    send2("Input.setIgnoreInputEvents", { ignore: false })
  ]);
}
async function tryRemovingForeignFrames(tabId) {
  const timeout = new Promise((resolve) => setTimeout(resolve, ATTEMPT_TIMEOUT_MS));
  await Promise.race([removeForeignFrames(tabId).catch(() => {
  }), timeout]);
}

// extension/src/background/calls/tabs.ts
var COMMIT_TIMEOUT_MS = 6e4;
function describeTab(tab) {
  return {
    id: tab.id ?? chrome.tabs.TAB_ID_NONE,
    windowId: tab.windowId,
    index: tab.index,
    groupId: tab.groupId === chrome.tabGroups.TAB_GROUP_ID_NONE ? null : tab.groupId,
    title: tab.title ?? "",
    url: tab.url || (tab.pendingUrl ?? ""),
    active: tab.active,
    pinned: tab.pinned,
    audible: tab.audible ?? false,
    discarded: tab.discarded,
    loading: tab.status === "loading",
    incognito: tab.incognito
  };
}
var findTab = (tabId) => chrome.tabs.get(tabId).then(describeTab, () => null);
async function windowForNewTab(preferred) {
  const windows = (await chrome.windows.getAll({ windowTypes: ["normal"] })).filter((window2) => !window2.incognito);
  if (windows.some(({ id }) => id === preferred)) return preferred ?? void 0;
  const focused = await chrome.windows.getLastFocused({ windowTypes: ["normal"] }).catch(() => void 0);
  return (windows.find(({ id }) => id === focused?.id) ?? windows[0])?.id;
}
async function openBlankTab(preferredWindow, active) {
  const windowId = await windowForNewTab(preferredWindow);
  if (windowId !== void 0) return chrome.tabs.create({ windowId, active, url: "about:blank" });
  const window2 = await chrome.windows.create({ url: "about:blank", state: active ? "normal" : "minimized" });
  return window2?.tabs?.[0];
}
var withoutFragment = (url) => url.split("#")[0];
async function waitForCommit(tabId, navigate2, { skipBlank = false } = {}) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const onSettled = (details) => {
    const isSkipped = !details.url || skipBlank && details.url.startsWith("about:blank");
    if (details.tabId === tabId && details.frameId === 0 && !isSkipped) resolve(details.error);
  };
  const timer = setTimeout(() => reject(new Error("The tab did not load.")), COMMIT_TIMEOUT_MS);
  chrome.webNavigation.onCommitted.addListener(onSettled);
  chrome.webNavigation.onErrorOccurred.addListener(onSettled);
  try {
    return (await Promise.all([navigate2(), promise]))[1];
  } finally {
    clearTimeout(timer);
    chrome.webNavigation.onCommitted.removeListener(onSettled);
    chrome.webNavigation.onErrorOccurred.removeListener(onSettled);
  }
}
var tabCalls = {
  ListTabs: async () => (await chrome.tabs.query({})).map(describeTab),
  GetTab: ({ tabId }) => findTab(tabId),
  async CreateTab({ windowId, active }) {
    const tab = await openBlankTab(windowId, active);
    if (tab?.id === void 0) throw new Error("The browser opened no tab.");
    return describeTab(await chrome.tabs.update(tab.id, { autoDiscardable: false }) ?? tab);
  },
  async ShowTab({ tabId }) {
    restoreForeignFrames(tabId);
    const tab = await chrome.tabs.update(tabId, { active: true });
    if (tab) await chrome.windows.update(tab.windowId, { focused: true });
  },
  async AllowDiscarding({ tabId }) {
    await chrome.tabs.update(tabId, { autoDiscardable: true });
  },
  CloseTabs: ({ tabIds }) => chrome.tabs.remove(tabIds),
  async ReloadTab({ tabId }) {
    await waitForCommit(tabId, () => chrome.tabs.reload(tabId));
  },
  async NavigateTab({ tabId, url }) {
    await waitForCommit(tabId, () => chrome.tabs.update(tabId, { url }));
  }
};
function relayTabEvents() {
  const { onUpdated, onActivated, onAttached, onMoved, onCreated, onRemoved } = chrome.tabs;
  for (const change of [onUpdated, onActivated, onAttached, onMoved, onCreated, onRemoved]) {
    change.addListener(() => emit({ type: "tabsChanged" }));
  }
  onActivated.addListener(({ tabId }) => restoreForeignFrames(tabId));
  onRemoved.addListener((tabId) => emit({ type: "tabRemoved", tabId }));
  chrome.tabs.onReplaced.addListener((newId, oldId) => {
    emit({ type: "tabReplaced", oldId, newId });
    emit({ type: "tabRemoved", tabId: oldId });
  });
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) => {
    void findTab(tabId).then((tab) => {
      if (tab) emit({ type: "tabOpened", openerId: sourceTabId, tab: { ...tab, url: tab.url || url } });
    });
  });
}

// extension/src/background/calls/placeholder-page.ts
async function loadPlaceholder(tabId, url) {
  const send2 = (method, params) => chrome.debugger.sendCommand({ tabId }, method, params);
  const fulfill = (source, method, params) => {
    if (source.tabId !== tabId || method !== "Fetch.requestPaused") return;
    const responseHeaders = [
      { name: "Content-Type", value: "text/html; charset=utf-8" },
      { name: "Cache-Control", value: "no-store" }
    ];
    const body = btoa('<!doctype html><link rel="icon" href="data:,"><body>');
    const { requestId } = params;
    send2("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body }).catch(() => {
    });
  };
  await chrome.debugger.attach({ tabId }, "1.3");
  chrome.debugger.onEvent.addListener(fulfill);
  try {
    await Promise.all([
      send2("Network.enable", {}),
      send2("Network.setBypassServiceWorker", { bypass: true }),
      send2("Fetch.enable", { patterns: [{ resourceType: "Document" }] })
    ]);
    await waitForCommit(tabId, () => send2("Page.navigate", { url }), { skipBlank: true });
    await send2("Page.resetNavigationHistory", {});
  } finally {
    chrome.debugger.onEvent.removeListener(fulfill);
    await chrome.debugger.detach({ tabId });
  }
}
function navigate({ url, referrerPolicy, windowName, form }) {
  window.name = windowName;
  document.head.append(Object.assign(document.createElement("meta"), { name: "referrer", content: referrerPolicy }));
  if (!form) return location.replace(url);
  const element = Object.assign(document.createElement("form"), {
    action: url,
    method: form.method,
    enctype: form.encoding
  });
  const submit = element.submit.bind(element);
  const inputs = form.fields.map(
    ([name, value]) => Object.assign(document.createElement("input"), { type: "hidden", name, value })
  );
  element.append(...inputs);
  document.body.append(element);
  submit();
}
function navigateFromPlaceholder(tabId, request) {
  return chrome.scripting.executeScript({ target: { tabId }, func: navigate, args: [request] });
}

// extension/src/background/calls/move-hidden-tab.ts
var CLOSE_TIMEOUT_MS = 2e3;
var MINIMIZED = { state: "minimized", focused: false };
async function waitForWindowClose(windowId, empty) {
  const { promise, resolve } = Promise.withResolvers();
  const onRemoved = (id) => id === windowId && resolve();
  const timer = setTimeout(resolve, CLOSE_TIMEOUT_MS);
  chrome.windows.onRemoved.addListener(onRemoved);
  try {
    await Promise.all([empty(), promise]);
  } finally {
    clearTimeout(timer);
    chrome.windows.onRemoved.removeListener(onRemoved);
  }
}
async function moveHiddenTab(tabId, place) {
  const { windowId, groupId, incognito } = place;
  let blanks = [];
  try {
    const second = await chrome.windows.create({ ...MINIMIZED, incognito, url: "about:blank" });
    blanks = second?.tabs?.flatMap(({ id }) => id ?? []) ?? [];
    const own = (await chrome.tabs.get(tabId)).windowId;
    await waitForWindowClose(own, () => chrome.tabs.move(tabId, { windowId: second?.id, index: -1 }));
  } finally {
    await chrome.tabs.move(tabId, { windowId, index: -1 }).finally(() => chrome.tabs.remove(blanks));
    if (groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE) await chrome.tabs.group({ tabIds: tabId, groupId });
  }
}

// related-tab-channel.ts
var openerFrameName = (token) => `${token} opener`;

// extension/src/background/calls/related-tab.ts
var CREATE_TIMEOUT_MS = 3e3;
function sendToPage(tabId, message) {
  return chrome.tabs.sendMessage(tabId, message);
}
function createRelatedTab(openerId, token) {
  const { promise, resolve } = Promise.withResolvers();
  const fail = () => resolve(void 0);
  let frameId;
  const loadOpenerPage = ({ tabId }, method, params) => {
    if (tabId !== openerId) return;
    const event = params;
    if (method === "Page.frameNavigated" && event.frame?.name === openerFrameName(token)) frameId = event.frame.id;
    if (method !== "Page.frameStoppedLoading" || event.frameId !== frameId) return;
    chrome.debugger.onEvent.removeListener(loadOpenerPage);
    chrome.debugger.sendCommand({ tabId }, "Page.navigate", {
      frameId,
      url: chrome.runtime.getURL(`opener.html#${token}`)
    }).then((result) => result?.errorText && fail(), fail);
  };
  const onTabReady = ({ name, sender }) => {
    if (name === token && sender?.origin === location.origin) resolve(sender.tab?.id);
  };
  const timer = setTimeout(fail, CREATE_TIMEOUT_MS);
  chrome.debugger.onEvent.addListener(loadOpenerPage);
  chrome.runtime.onConnect.addListener(onTabReady);
  sendToPage(openerId, { token, step: "addFrame" }).catch(fail);
  return promise.finally(() => {
    clearTimeout(timer);
    chrome.debugger.onEvent.removeListener(loadOpenerPage);
    chrome.runtime.onConnect.removeListener(onTabReady);
  });
}
var navigateFromPage = (openerId, token, step) => sendToPage(openerId, { token, step }).catch(() => void 0);

// extension/src/background/calls/new-tab.ts
var CLAIM_TIMEOUT_MS = 1e4;
var downloadUrls = /* @__PURE__ */ new Map();
var downloadUrlOf = (tabId) => downloadUrls.get(tabId);
function startNavigation(tabId, navigate2) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const closeIfAborted = async (error) => {
    if (error !== "net::ERR_ABORTED") return void downloadUrls.delete(tabId);
    setTimeout(() => downloadUrls.delete(tabId), CLAIM_TIMEOUT_MS);
    await chrome.tabs.remove(tabId);
  };
  waitForCommit(tabId, () => navigate2().then(resolve, reject), { skipBlank: true }).then(closeIfAborted).catch(() => downloadUrls.delete(tabId));
  return promise;
}
var positionAfter = ({ windowId, index }) => ({ windowId, index: index + 1 });
async function openUnrelated(opener, openerId, request) {
  const tab = describeTab(await chrome.tabs.create({ ...positionAfter(opener), active: false, url: "about:blank" }));
  try {
    const isSamePage = withoutFragment(request.from) === withoutFragment(request.url);
    const placeholderUrl = isSamePage ? new URL("/?", request.from).href : request.from;
    await loadPlaceholder(tab.id, placeholderUrl);
    downloadUrls.set(tab.id, placeholderUrl);
    await startNavigation(tab.id, () => navigateFromPlaceholder(tab.id, request));
  } catch (error) {
    await chrome.tabs.remove(tab.id);
    throw error;
  }
  emit({ type: "tabOpened", openerId, tab: { ...tab, url: request.url } });
}
async function openRelated(opener, openerId, token) {
  const tabId = opener.incognito ? void 0 : await createRelatedTab(openerId, token);
  if (tabId === void 0) return navigateFromPage(openerId, token, "openPopup");
  if ((await chrome.windows.get(opener.windowId)).type === "normal") {
    await moveHiddenTab(tabId, opener);
    await chrome.tabs.move(tabId, positionAfter(opener)).catch(() => void 0);
  }
  const tab = await chrome.tabs.get(tabId);
  downloadUrls.set(tabId, "");
  const result = await startNavigation(tabId, () => navigateFromPage(openerId, token, "navigate"));
  if (result?.kind === "navigated") {
    if (downloadUrls.has(tabId)) downloadUrls.set(tabId, result.downloadUrl);
    emit({ type: "tabOpened", openerId, tab: { ...describeTab(tab), title: "", url: result.url } });
  } else {
    downloadUrls.delete(tabId);
    await chrome.tabs.remove(tabId);
  }
  return result;
}
async function openInBackground(openerId, request) {
  const opener = await chrome.tabs.get(openerId);
  const result = request.token === null ? "unrelated" : (await openRelated(opener, openerId, request.token))?.kind;
  if (result === "unrelated") await openUnrelated(opener, openerId, request);
  else if (!result || result === "blocked") throw new Error("The page has gone, or may not open a window.");
}

// extension/src/background/calls/discarded-tabs.ts
var BLANK = "about:blank";
var moveQueue = Promise.resolve();
async function keepGroupOpen({ windowId, groupId, index }, blanks) {
  if (groupId === chrome.tabGroups.TAB_GROUP_ID_NONE || (await chrome.tabs.query({ groupId })).length > 1) return;
  const { id } = await chrome.tabs.create({ windowId, index: index + 1, url: BLANK, active: false });
  if (id === void 0) return;
  blanks.push(id);
  await chrome.tabs.group({ tabIds: id, groupId });
}
var isViewDetached = ({ width, active, splitViewId = -1 }) => !width && !active && splitViewId === -1;
async function attachViewToWindow(tabId) {
  const tab = await chrome.tabs.get(tabId);
  if (!isViewDetached(tab)) return;
  const blanks = [];
  try {
    await keepGroupOpen(tab, blanks);
    await chrome.windows.create({ ...MINIMIZED, incognito: tab.incognito, tabId });
    await moveHiddenTab(tabId, tab);
    if (tab.pinned) await chrome.tabs.update(tabId, { pinned: true });
  } finally {
    await chrome.tabs.remove(blanks);
  }
  await chrome.tabs.move(tabId, { index: tab.index });
}
async function restoreDiscardedTab(tabId) {
  const tab = await chrome.tabs.get(tabId);
  const restore = async () => {
    if (isViewDetached(tab)) await (moveQueue = moveQueue.then(() => attachViewToWindow(tabId)).catch(() => void 0));
    if (tab.discarded && (await chrome.tabs.get(tabId)).status === "unloaded") await chrome.tabs.reload(tabId);
  };
  await (tab.discarded ? waitForCommit(tabId, restore) : restore());
}

// extension/src/background/calls/debugger.ts
var DEFAULT_VIEWPORT = [1280, 800];
var wantedEvents = /* @__PURE__ */ new Map();
var droppedTabs = /* @__PURE__ */ new Set();
var isAttached = (tabId) => wantedEvents.has(tabId);
async function detach(tabId) {
  wantedEvents.delete(tabId);
  setTabWatched(tabId, false);
  await chrome.debugger.detach({ tabId }).catch(() => void 0);
}
var debuggerCalls = {
  async Attach({ tabId, events }) {
    await detach(tabId);
    if (droppedTabs.has(tabId) && !isBeingRecorded(tabId)) await tryRemovingForeignFrames(tabId);
    await chrome.debugger.attach({ tabId }, "1.3");
    wantedEvents.set(tabId, new Set(events));
    setTabWatched(tabId, true);
    void storeRunMarker();
    if (droppedTabs.delete(tabId) && !isBeingRecorded(tabId)) await keepPageFocused(tabId);
  },
  Detach({ tabId }) {
    restoreForeignFrames(tabId);
    droppedTabs.delete(tabId);
    return detach(tabId);
  },
  async SendCommand({ tabId, sessionId, method, params }) {
    extendFrameRemoval(tabId);
    return await chrome.debugger.sendCommand({ tabId, sessionId: sessionId ?? void 0 }, method, params) ?? {};
  },
  RemoveForeignFrames: ({ tabId }) => removeForeignFrames(tabId),
  OpenInBackground: ({ openerId, request }) => openInBackground(openerId, request),
  // Instead of detaching, Chrome may keep the session and refuse its commands.
  WasDetachedByChrome: ({ tabId }) => droppedTabs.has(tabId) || isAttached(tabId),
  RestoreDiscardedTab: ({ tabId }) => restoreDiscardedTab(tabId),
  async ReadDiscardedTabSize({ tabId }) {
    const { width, windowId } = await chrome.tabs.get(tabId);
    if (width) return null;
    const [shown] = await chrome.tabs.query({ windowId, active: true });
    return shown?.width && shown.height ? [shown.width, shown.height] : DEFAULT_VIEWPORT;
  },
  async OpenScriptWorlds({ tabId }) {
    await chrome.scripting.executeScript({
      target: { tabId, allFrames: true },
      injectImmediately: true,
      func: () => {
      }
    });
  }
};
async function attachedTabIds() {
  const targets = await chrome.debugger.getTargets();
  return targets.flatMap(({ attached, tabId }) => attached && tabId !== void 0 ? [tabId] : []);
}
async function detachAll() {
  restoreAllForeignFrames();
  await Promise.all((await attachedTabIds()).map(detach));
}
function relayDebuggerEvents() {
  chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
    if (tabId === void 0 || !wantedEvents.get(tabId)?.has(method)) return;
    send({ devTools: { tabId, sessionId: sessionId ?? null, method, params: params ?? {} } });
  });
  chrome.tabs.onRemoved.addListener((tabId) => droppedTabs.delete(tabId));
  chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
    if (tabId === void 0) return;
    wantedEvents.delete(tabId);
    setTabWatched(tabId, false);
    if (reason === "target_closed") droppedTabs.add(tabId);
    else restoreForeignFrames(tabId);
    emit({ type: "detached", tabId, reason });
  });
}

// extension/src/background/calls/downloads.ts
var MAX_DOWNLOAD_AGE_MS = 3e3;
var RESPONSE_TIMEOUT_MS = 6e4;
var MAX_CLAIMED = 200;
var claimed = [];
var waiters = /* @__PURE__ */ new Set();
function stateOf({ state: state2, error, danger }) {
  if (state2 === "complete") return "complete";
  if (state2 === "interrupted") return error === "USER_CANCELED" ? "cancelled" : { failed: error ?? "interrupted" };
  return /^(safe|accepted|allowlistedByPolicy|deepScannedSafe)$|Scanning$/.test(danger) ? "running" : "held";
}
function describe(item) {
  const { id, filename: path, bytesReceived: receivedBytes, totalBytes } = item;
  return { id, path, state: stateOf(item), receivedBytes, totalBytes: totalBytes > 0 ? totalBytes : null };
}
async function waitForChange(check, stop) {
  for (; ; ) {
    const { promise: changed, resolve } = Promise.withResolvers();
    const wake = () => resolve();
    waiters.add(wake);
    stop.addEventListener("abort", wake);
    try {
      const found = await check();
      if (found !== void 0 || stop.aborted) return found;
      await changed;
    } finally {
      waiters.delete(wake);
      stop.removeEventListener("abort", wake);
    }
  }
}
var downloadCalls = {
  async ClaimDownload({ url, inNewTab }) {
    const requestedAt = Date.now();
    const gotPage = new AbortController();
    const onCommitted = (loaded) => loaded.tabId === inNewTab && (loaded.url !== "about:blank" || loaded.url === url) && gotPage.abort();
    const distance = (item) => Math.abs(Date.parse(item.startTime) - requestedAt);
    const claim = async () => {
      const recordedUrl = inNewTab === null ? void 0 : downloadUrlOf(inNewTab);
      const shown = inNewTab !== null && !recordedUrl && (await chrome.tabs.get(inNewTab).catch(() => void 0))?.url;
      if (shown && (shown !== "about:blank" || url === shown)) return null;
      const recent = await chrome.downloads.search({
        startedAfter: new Date(requestedAt - MAX_DOWNLOAD_AGE_MS).toISOString()
      });
      const [item] = recent.filter(
        (item2) => withoutFragment(inNewTab === null ? item2.finalUrl : item2.url) === withoutFragment(recordedUrl ?? url)
      ).filter((item2) => !claimed.includes(item2.id)).sort((a, b) => distance(a) - distance(b));
      if (item && claimed.push(item.id) > MAX_CLAIMED) claimed.shift();
      return item;
    };
    chrome.webNavigation.onCommitted.addListener(onCommitted);
    try {
      const timeout = AbortSignal.timeout(inNewTab === null ? MAX_DOWNLOAD_AGE_MS : RESPONSE_TIMEOUT_MS);
      const item = await waitForChange(claim, AbortSignal.any([gotPage.signal, timeout]));
      return item ? describe(item) : null;
    } finally {
      chrome.webNavigation.onCommitted.removeListener(onCommitted);
    }
  },
  async WatchDownload({ id, waitMs }) {
    let item;
    await waitForChange(async () => {
      [item] = await chrome.downloads.search({ id });
      return item && stateOf(item) === "running" ? void 0 : true;
    }, AbortSignal.timeout(waitMs));
    return item ? describe(item) : null;
  },
  CancelDownload: ({ id }) => chrome.downloads.cancel(id)
};
function watchDownloads() {
  const { onCreated, onChanged, onErased } = chrome.downloads;
  for (const event of [onCreated, onChanged, onErased]) event.addListener(() => waiters.forEach((wake) => wake()));
}

// extension/src/background/calls/external.ts
var MAX_REQUEST_CHARS = 1 << 20;
var MAX_WAITING_PER_CALLER = 32;
var SERVER_ERROR = -32e3;
var waiting = /* @__PURE__ */ new Map();
var lastTicket = 0;
function refuse({ id, respond }, message) {
  respond({ jsonrpc: "2.0", id, error: { code: SERVER_ERROR, message } });
}
var externalCalls = {
  AnswerExternal({ ticket, response }) {
    waiting.get(ticket)?.respond(JSON.parse(response ?? "null"));
    waiting.delete(ticket);
  }
};
function refusalFor(request, sender) {
  if (sender.tab && sender.origin !== `chrome-extension://${sender.id}`) {
    return "[denied] Call from your worker or one of your own pages, not from a content script.";
  }
  if (connectionState().kind !== "connected") return "[no_hub] Tabwright's hub is not running. Nothing was done.";
  if (request.length > MAX_REQUEST_CHARS) return "[too_large] The request is over 1 MB. Nothing was done.";
  if ([...waiting.values()].filter(({ caller }) => caller === sender.id).length >= MAX_WAITING_PER_CALLER) {
    return `[queue_full] ${MAX_WAITING_PER_CALLER} of your calls are waiting already. Nothing was done.`;
  }
  return void 0;
}
function relayExternalRequests() {
  chrome.runtime.onMessageExternal.addListener((message, sender, respond) => {
    if (!sender.id) return false;
    const call = { caller: sender.id, id: message?.id ?? null, respond };
    const request = toWellFormedJson(message ?? null);
    const refusal = refusalFor(request, sender);
    if (refusal) {
      refuse(call, refusal);
      return false;
    }
    waiting.set(++lastTicket, call);
    emit({ type: "externalRequest", ticket: lastTicket, sender: sender.id, request });
    return true;
  });
  onConnectionChange(() => {
    for (const call of waiting.values()) {
      refuse(
        call,
        "[outcome_unknown] Tabwright's hub was lost during this call. Look at the page before repeating it."
      );
    }
    waiting.clear();
  });
}

// extension/src/background/calls/groups.ts
var ACTIVE_LABEL = /(?<= · )active$|^active(?= · )/;
function describeGroup({ id, windowId, title = "", color, collapsed }) {
  return { id, windowId, title, color, collapsed };
}
var nonEmpty = (tabIds) => tabIds;
var groupCalls = {
  ListGroups: async () => (await chrome.tabGroups.query({})).map(describeGroup),
  GetGroup: ({ groupId }) => chrome.tabGroups.get(groupId).then(describeGroup, () => null),
  CreateGroup: ({ windowId, tabIds }) => chrome.tabs.group({ tabIds: nonEmpty(tabIds), createProperties: { windowId } }),
  async AddToGroup({ groupId, tabIds }) {
    await chrome.tabs.group({ groupId, tabIds: nonEmpty(tabIds) });
  },
  async UpdateGroup({ groupId, title, color, collapsed }) {
    await chrome.tabGroups.update(groupId, {
      title: title ?? void 0,
      color: color ?? void 0,
      collapsed: collapsed ?? void 0
    });
  },
  UngroupTabs: ({ tabIds }) => chrome.tabs.ungroup(nonEmpty(tabIds))
};
async function markGroupsIdle() {
  const groups = await chrome.tabGroups.query({ color: "orange" });
  const relabelling = groups.filter(({ title = "" }) => ACTIVE_LABEL.test(title)).map(
    ({ id, title }) => chrome.tabGroups.update(id, { title: title?.replace(ACTIVE_LABEL, "idle"), color: "blue" })
  );
  await Promise.allSettled(relabelling);
}

// extension/src/background/calls/pause.ts
async function applyPause(pause2) {
  if (!await storePause(pause2) || !cachedPause().cause) return;
  for (const tabId of await attachedTabIds()) emit({ type: "detached", tabId, reason: "canceled_by_user" });
  await detachAll();
}
function setPause(cause) {
  const pause2 = { cause, changedAt: Math.max(Date.now(), cachedPause().changedAt + 1) };
  emit({ type: "person", ticket: 0, command: { do: "setPause", pause: pause2 } });
  return applyPause(pause2);
}
function unlessPaused(calls) {
  const refuseIfPaused = () => {
    if (cachedPause().cause) throw new Error("The person has paused agents.");
  };
  return {
    ...calls,
    Attach: (request) => (refuseIfPaused(), calls.Attach(request)),
    SendCommand: (request) => (refuseIfPaused(), calls.SendCommand(request))
  };
}

// extension/src/shared/show-tab.ts
async function showTab(tabId) {
  const tab = await chrome.tabs.update(tabId, { active: true }).catch(() => void 0);
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

// extension/src/background/notifications/index.ts
var ICON = "/icons/128.png";
var SETTINGS_ID_PREFIX = "settings:";
function openPopup() {
  chrome.action.openPopup().catch(() => chrome.tabs.create({ url: "/popup.html" }));
}
function buttonsOf({ quickChoice, tab }) {
  const review = { title: "Review…", press: openPopup };
  const quick = quickChoice && { title: quickChoice.label, choice: quickChoice.choice };
  if (quick?.choice !== "hand_back") return [quick ?? review, { title: "Decline", choice: "decline" }];
  return [tab === null ? review : { title: "Show the tab", press: () => showTab(tab) }, quick];
}
function notify(id, title, message, buttons = []) {
  const options = { buttons: buttons.map(({ title: title2 }) => ({ title: title2 })), requireInteraction: buttons.length > 0 };
  chrome.notifications.create(id, { type: "basic", iconUrl: ICON, title, message, ...options }).catch(() => {
  });
}
async function showRequests(requests2) {
  const before = awaitedRequests();
  setPendingRequests(requests2);
  const after = awaitedRequests();
  const notIn = (list) => (request) => !list.some(({ id }) => id === request.id);
  for (const { id } of before.filter(notIn(after))) void chrome.notifications.clear(id);
  for (const request of after.filter(notIn(before)))
    notify(request.id, request.title, request.detail, buttonsOf(request));
  await updateBadge();
}
function notifySettingsLoosened(changes) {
  notify(SETTINGS_ID_PREFIX + crypto.randomUUID(), "Tabwright's settings were loosened", changes.join("\n"));
}
function handleNotificationClicks(decide) {
  chrome.notifications.onClicked.addListener((id) => {
    if (id.startsWith(SETTINGS_ID_PREFIX)) return void chrome.runtime.openOptionsPage();
    openPopup();
  });
  chrome.notifications.onButtonClicked.addListener((id, index) => {
    const request = pendingRequests().find((request2) => request2.id === id);
    const pressed = request && buttonsOf(request)[index];
    if (!pressed) void chrome.notifications.clear(id);
    else if ("choice" in pressed) decide(id, pressed.choice);
    else pressed.press();
  });
}

// extension/src/background/calls/person.ts
var ANSWER_TIMEOUT_MS = 15e3;
var pending = /* @__PURE__ */ new Map();
var lastTicket2 = 0;
var personCalls = {
  ShowRequests: ({ pause: pause2, requests: requests2 }) => Promise.all([applyPause(pause2), showRequests(requests2)]),
  Notify: ({ changes }) => notifySettingsLoosened(changes),
  ShowRecording: showRecording,
  AnswerPerson: (answer) => pending.get(answer.ticket)?.(answer)
};
async function sendToHub(command) {
  if (connectionState().kind !== "connected") return void 0;
  const ticket = ++lastTicket2;
  const { promise, resolve } = Promise.withResolvers();
  const timer = setTimeout(resolve, ANSWER_TIMEOUT_MS);
  pending.set(ticket, resolve);
  emit({ type: "person", ticket, command });
  return promise.finally(() => (clearTimeout(timer), pending.delete(ticket)));
}
function abandonPendingCommands() {
  for (const resolve of pending.values()) resolve();
}

// extension/src/background/calls/source-files.ts
var TIMEOUT_MS = 1e4;
async function fetchSourceFile({ url, withCookies, maxBytes }) {
  try {
    const response = await fetch(url, {
      credentials: withCookies ? "include" : "omit",
      redirect: "manual",
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS)
    });
    if (response.type === "opaqueredirect") return { failed: "it redirects" };
    if (!response.ok || !response.body) return { failed: `status ${response.status}` };
    const reader = response.body.getReader();
    const chunks = [];
    let bytes = 0;
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      bytes += read.value.length;
      if (bytes > maxBytes) return await reader.cancel().then(() => "tooLarge");
      chunks.push(read.value);
    }
    return { text: await new Blob(chunks).text() };
  } catch {
    return { failed: "no answer" };
  }
}

// extension/src/shared/marked-element.ts
async function markInPage(token, awaitsClick) {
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
  const element = awaitsClick ? await clicked() : seen?.isConnected ? seen : hovered();
  if (!element) return void 0;
  world.pointed?.outline.cancel();
  const frame = { outline: "3px solid #0f766e", outlineOffset: "1px" };
  world.pointed = { token, element, outline: element.animate([frame, frame], 6e5) };
  const text = element instanceof HTMLElement ? element.innerText.replace(/\s+/g, " ").trim() : "";
  return `<${element.localName}> ${text.slice(0, 80)}`;
}
function unmarkInPage(token) {
  const { pointed } = globalThis;
  if (pointed?.token === token) pointed.outline.cancel();
}
async function markElement({ tabId, frameId, token }, awaitsClick = false) {
  const target = { tabId, frameIds: [frameId] };
  const marking = chrome.scripting.executeScript({
    target,
    func: markInPage,
    args: [token, awaitsClick],
    injectImmediately: true
  });
  return (await marking.catch(() => []))[0]?.result ?? void 0;
}
function unmarkElement({ tabId, frameId, token }) {
  const target = { tabId, frameIds: [frameId] };
  chrome.scripting.executeScript({ target, func: unmarkInPage, args: [token] }).catch(() => {
  });
}

// extension/src/background/context-menu.ts
var ITEM_ID = "point";
var WINDOW_SIZE = { width: 420, height: 360 };
async function askForNote(tab, tabId, frameId) {
  const mark2 = { tabId, frameId, token: crypto.randomUUID() };
  const element = await markElement(mark2) ?? "";
  const query = new URLSearchParams({
    mark: JSON.stringify(mark2),
    element,
    site: URL.parse(tab.url ?? "")?.host ?? ""
  });
  const { left = 0, top = 0, width = 0 } = await chrome.windows.get(tab.windowId);
  const opened = await chrome.windows.create({ url: `point.html?${query}`, type: "popup", ...WINDOW_SIZE });
  if (opened?.id === void 0) return;
  const corner = { left: left + width - WINDOW_SIZE.width - 24, top: top + 96 };
  chrome.windows.update(opened.id, { ...WINDOW_SIZE, ...corner }).catch(() => {
  });
  chrome.windows.onRemoved.addListener(function unmark(windowId) {
    if (windowId !== opened.id) return;
    chrome.windows.onRemoved.removeListener(unmark);
    unmarkElement(mark2);
  });
}
function offerContextMenu() {
  chrome.contextMenus.removeAll(
    () => chrome.contextMenus.create({
      id: ITEM_ID,
      title: "Show this to an agent…",
      contexts: ["page", "frame", "selection", "link", "editable", "image", "video", "audio"],
      documentUrlPatterns: ["http://*/*", "https://*/*"]
    })
  );
  chrome.contextMenus.onClicked.addListener(({ menuItemId, frameId = 0 }, tab) => {
    if (menuItemId === ITEM_ID && tab?.id !== void 0) void askForNote(tab, tab.id, frameId);
  });
}

// extension/src/background/controls.ts
async function handleUiCommand(message) {
  if (message.do === "setPaused") await setPause(message.paused ? "switch" : null).then(updateBadge);
  if (message.do === "reconnect") reconnect();
  const command = message.do === "setPaused" || message.do === "reconnect" ? { do: "look" } : message;
  const answer = await sendToHub(command);
  const unanswered = command.do === "look" ? void 0 : "Tabwright is not running, or did not answer. Try again.";
  return {
    connection: connectionState(),
    pause: await loadPause(),
    requests: pendingRequests(),
    overview: answer?.overview,
    history: answer?.history ?? void 0,
    openedMacro: answer?.openedMacro ?? void 0,
    ungrantedSite: answer?.ungrantedSite ?? void 0,
    problem: answer ? answer.problem ?? void 0 : unanswered
  };
}
function handleControls() {
  chrome.runtime.onMessage.addListener((message, sender, respond) => {
    if (sender.id !== chrome.runtime.id || sender.origin !== location.origin) return false;
    void handleUiCommand(message).then(respond);
    return true;
  });
  chrome.debugger.onDetach.addListener((_, reason) => {
    if (reason === "canceled_by_user") void setPause("debuggerBar").then(updateBadge);
  });
  handleNotificationClicks((question, choice) => void sendToHub({ do: "decide", decision: { question, choice } }));
  onConnectionChange(({ kind }) => {
    if (kind === "connected") return void updateBadge();
    abandonPendingCommands();
    void showRequests([]);
    void showRecording({ tab: null, isRecorded: false });
  });
  unmarkRestoredPages();
  void updateBadge();
}

// extension/src/background/empty-tabs.ts
var emptyTabs = /* @__PURE__ */ new Map();
function relayRedirectsOfEmptyTabs() {
  const { onCreatedNavigationTarget, onBeforeNavigate, onCommitted } = chrome.webNavigation;
  onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) => {
    if (isAttached(sourceTabId)) emptyTabs.set(tabId, { openerId: sourceTabId, firstUrl: url });
  });
  onBeforeNavigate.addListener(({ tabId, frameId, url }) => {
    const opened = frameId === 0 ? emptyTabs.get(tabId) : void 0;
    if (opened && url !== opened.firstUrl) emit({ type: "openedTabRedirected", openerId: opened.openerId, tabId, url });
  });
  onCommitted.addListener(({ tabId, url }) => url !== "about:blank" && emptyTabs.delete(tabId));
  chrome.tabs.onRemoved.addListener((tabId) => emptyTabs.delete(tabId));
}

// extension/src/background/popups.ts
var recentTabs = /* @__PURE__ */ new Map();
function movePopupsToBackground() {
  void chrome.tabs.query({ active: true }).then((tabs) => {
    for (const { id, windowId } of tabs)
      if (id !== void 0 && !recentTabs.has(windowId)) recentTabs.set(windowId, [id]);
  });
  chrome.tabs.onActivated.addListener(
    ({ tabId, windowId }) => recentTabs.set(windowId, [tabId, ...(recentTabs.get(windowId) ?? []).slice(0, 1)])
  );
  chrome.windows.onRemoved.addListener((windowId) => recentTabs.delete(windowId));
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
    if (isAttached(sourceTabId)) moveToBackground(sourceTabId, tabId).catch(() => {
    });
  });
}
async function moveToBackground(openerId, openedId) {
  const [opener, opened] = await Promise.all([chrome.tabs.get(openerId), chrome.tabs.get(openedId)]);
  const previousId = recentTabs.get(opener.windowId)?.find((tabId) => tabId !== openedId);
  if (!opened.active || previousId === void 0 || previousId === openerId) return;
  if (opened.windowId !== opener.windowId) {
    await chrome.tabs.move(openedId, { windowId: opener.windowId, index: -1 });
    await chrome.tabs.update(openedId, { active: true });
  }
  await chrome.tabs.update(previousId, { active: true });
  if (opener.groupId >= 0) await chrome.tabs.group({ groupId: opener.groupId, tabIds: openedId });
}

// extension/src/background/welcome.ts
function isSettingUp({ url = "" }) {
  return /^(chrome|edge|brave):\/\/extensions\b/.test(url) || url.startsWith(chrome.runtime.getURL("options.html"));
}
async function welcomeOnce() {
  const { isWelcomed } = await chrome.storage.local.get("isWelcomed");
  const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  if (isWelcomed || !tab || !isSettingUp(tab)) return;
  await chrome.storage.local.set({ isWelcomed: true });
  await chrome.tabs.create({ url: "welcome.html", windowId: tab.windowId });
}
function welcomeNewUsers() {
  const welcome = () => void navigator.locks.request("welcome", welcomeOnce);
  chrome.runtime.onInstalled.addListener(({ reason }) => reason === "install" && welcome());
  onConnectionChange(({ kind }) => kind === "connected" && welcome());
}

// extension/src/background/worker.ts
void chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
handleControls();
offerContextMenu();
relayDebuggerEvents();
watchDownloads();
relayTabEvents();
relayRedirectsOfEmptyTabs();
movePopupsToBackground();
restoreTabBadgesOnNavigation();
relayExternalRequests();
welcomeNewUsers();
stayConnected({
  handlers: {
    ...unlessPaused(debuggerCalls),
    ...downloadCalls,
    ...tabCalls,
    ...groupCalls,
    FetchSourceFile: fetchSourceFile,
    ...externalCalls,
    ...personCalls
  },
  async release() {
    await Promise.all([detachAll(), markGroupsIdle()]);
  }
});
