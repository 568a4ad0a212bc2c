(() => {
'use strict';
// src/beforeunload.ts
var restore;
function silenceLeavePrompts() {
  if (restore) return;
  const prototype = BeforeUnloadEvent.prototype;
  const returnValue = Object.getOwnPropertyDescriptor(prototype, "returnValue");
  const handler = window.onbeforeunload;
  Object.defineProperty(prototype, "preventDefault", { configurable: true, writable: true, value() {
  } });
  Object.defineProperty(prototype, "returnValue", { configurable: true, get: () => "", set() {
  } });
  if (handler) window.onbeforeunload = (event) => void handler.call(window, event);
  restore = () => {
    Reflect.deleteProperty(prototype, "preventDefault");
    if (returnValue) Object.defineProperty(prototype, "returnValue", returnValue);
    if (handler) window.onbeforeunload = handler;
  };
  addEventListener("pagehide", restoreLeavePrompts, { once: true });
}
function restoreLeavePrompts() {
  restore?.();
  restore = void 0;
}

// ../editor-channel.ts
var editorsFoundEvent = (channel) => `${channel}.found`;

// src/find-editors.ts
var MAX_OBJECTS = 4e5;
var FIELDS = ".monaco-editor :is(.native-edit-context, .inputarea)";
var monacoField = () => document.querySelector(FIELDS);
function editorElementOf(object) {
  const isEditor = "getContainerDomNode" in object && "getValue" in object && "getDomNode" in object;
  return isEditor ? object.getDomNode() : void 0;
}
function valuesIn(object) {
  if (object instanceof EventTarget || ArrayBuffer.isView(object)) return [];
  if (object instanceof Map) return [...object].flat();
  if (object instanceof Set) return [...object];
  return ownValuesOf(object);
}
var ownValuesOf = (object) => Object.keys(object).map((key) => Reflect.getOwnPropertyDescriptor(object, key)?.value);
var isObject = (value) => !!value && (typeof value === "object" || typeof value === "function");
function findEditors(scopes, channel) {
  const wanted = new Set([...document.querySelectorAll(FIELDS)].map((it) => it.closest(".monaco-editor")));
  const editors = [];
  const objects = new Set(Array.from(scopes).flatMap((it) => it.description === "Global" ? [] : [it.object]));
  for (const value of ownValuesOf(window)) if (isObject(value)) objects.add(value);
  for (const object of objects) {
    if (!wanted.size) break;
    try {
      if (wanted.delete(editorElementOf(object))) editors.push(object);
      for (const value of objects.size < MAX_OBJECTS ? valuesIn(object) : []) if (isObject(value)) objects.add(value);
    } catch {
    }
  }
  performance.dispatchEvent(new CustomEvent(editorsFoundEvent(channel), { detail: editors }));
  return editors.length > 0;
}

// ../handlers.ts
function toWellFormedJson(value) {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:ud[89a-f][0-9a-f]{2}|\\)/g, (escape) => escape === "\\\\" ? escape : "\uFFFD");
}

// src/frameworks.ts
var MAX_OWNERS = 30;
var MAX_ANCESTORS = 3;
function expando(element, pattern) {
  const key = Reflect.ownKeys(element).find((key2) => pattern.test(key2.toString()));
  return key && Reflect.get(element, key);
}
var stemOf = (file = "") => /([^/\\]*?)(\.\w+)?$/.exec(file)?.[1] ?? "";
function nameOf(type) {
  return type ? type.displayName || type.name || type.__name || nameOf(type.render ?? type.type) : "";
}
function currentFibers(fiber) {
  const path = [];
  for (let at = fiber; at; at = at.return) path.push(at);
  const current = /* @__PURE__ */ new Set();
  let found = path.pop()?.stateNode?.current;
  for (const step of path.reverse()) {
    found = found?.child;
    while (found && found !== step && found !== step.alternate) found = found.sibling;
    if (found) current.add(found);
  }
  return current;
}
function* reactOwners(element) {
  let fiber = expando(element, /^__reactFiber\$/);
  if (!fiber || !("_debugOwner" in fiber)) return;
  const current = currentFibers(fiber);
  while (fiber) {
    if (fiber.alternate && current.has(fiber.alternate)) fiber = fiber.alternate;
    const owner = fiber._debugOwner ?? fiber.owner;
    const source = fiber._debugSource;
    yield {
      name: owner ? (owner.name ?? nameOf(owner.type)) || "Anonymous" : "",
      stack: (fiber._debugStack ?? fiber.debugStack)?.stack,
      file: source?.fileName,
      line: source?.lineNumber,
      column: source?.columnNumber
    };
    fiber = owner;
  }
}
function markupOf(element) {
  let text = "";
  for (let child = element.firstChild; child && !(child instanceof Element); child = child.nextSibling) {
    if (child instanceof Text) text += child.data;
  }
  return {
    tag: element.localName,
    attributes: Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value.slice(0, 1e3)])),
    text: text.replace(/\s+/g, " ").trim().slice(0, 100)
  };
}
function* vueOwners(element) {
  let drawn = element;
  while (drawn && !drawn.__vnode) drawn = drawn.parentElement;
  let markup = markupOf(element);
  let node = element.__vnode;
  for (let owner = drawn?.__vnode?.ctx; owner; node = owner.vnode, owner = node.ctx) {
    const { name, __name, __file } = owner.type;
    const component = name || __name || stemOf(__file) || "Anonymous";
    const [, file, line] = /^(.*):(\d+):\d+$/.exec(node?.props?.__v_inspector ?? "") ?? [];
    yield { name: component, file: __file, ...file && __file?.endsWith(file) ? { line: Number(line) } : { markup } };
    markup = { tag: stemOf(__file) || component, attributes: {}, text: "" };
  }
}
function* svelteOwners({ __svelte_meta: meta }) {
  if (!meta) return;
  const { file, line, char } = meta.loc;
  yield { name: stemOf(file), file, line: char === void 0 ? line : line + 1 };
  for (let frame = meta.parent; frame; frame = frame.parent) {
    if (frame.type === "component") yield { name: stemOf(frame.file), file: frame.file, line: frame.line };
  }
}
function ownersOf(element) {
  for (const search of [reactOwners, svelteOwners, vueOwners]) {
    const owners = search(element).take(MAX_OWNERS).toArray();
    if (owners.length) return toWellFormedJson(owners);
  }
  return "[]";
}
function handlersOf(element) {
  const propsOf = (props) => Object.entries(props ?? {}).filter(([name]) => /^on[A-Z]/.test(name));
  const { jQuery } = window;
  const found = [
    ...propsOf(expando(element, /^__reactProps\$/)),
    ...propsOf(element.__vnode?.props),
    ...Object.entries(expando(element, /^Symbol\(events\)$/) ?? {}),
    // Earlier releases of Svelte 5 keep a delegated handler under the event's name.
    ...Object.entries(element).flatMap(
      ([key, value]) => key.startsWith("__") && `on${key.slice(2)}` in element ? [[key.slice(2), value]] : []
    ),
    ...Object.entries(jQuery?._data?.(element, "events") ?? {}).map(([type, all]) => [
      type,
      all.map((it) => it.handler)
    ])
  ];
  const handlers = found.flatMap(([event, value]) => [value].flat().map((handler) => [event, handler]));
  return Object.fromEntries(
    handlers.filter(([, handler]) => typeof handler === "function").map(([event, handler], n) => [`${n} ${event}`, handler])
  );
}
function parentInApp(element) {
  const parent = element.parentElement ?? element.parentNode?.host;
  const isRoot = parent === document.body || parent === document.documentElement;
  return !parent || isRoot || expando(parent, /^__reactContainer\$/) ? void 0 : parent;
}
function nearestHandlers(element) {
  const ancestors = [];
  let handlers = handlersOf(element);
  while (!Object.keys(handlers).length && ancestors.length < MAX_ANCESTORS) {
    const parent = parentInApp(ancestors.at(-1) ?? element);
    if (!parent) break;
    ancestors.push(parent);
    handlers = handlersOf(parent);
  }
  return { ...Object.fromEntries(ancestors.entries()), ...handlers };
}

// src/to-json.ts
var MAX_DEPTH = 30;
var MAX_VALUES = 2e6;
async function toJson(result) {
  let values = 0;
  function plain(value, ancestors) {
    if (++values > MAX_VALUES) throw new RangeError(`the result has over ${MAX_VALUES} values`);
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value === "bigint" || typeof value === "symbol") return value.toString();
    if (typeof value === "number" && !Number.isFinite(value)) return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (ancestors.includes(value)) return "[circular]";
    if (ancestors.length >= MAX_DEPTH) return "[too deep]";
    if ("window" in value && value.window === value) return "[window]";
    if (value instanceof Element) return `<${value.localName}${value.id && `#${value.id}`}>`;
    if (value instanceof Node) return value.nodeValue ?? value.nodeName;
    if (value instanceof Error || value instanceof RegExp) return String(value);
    const inner = (item) => plain(item, [...ancestors, value]);
    if (value instanceof Map) return inner(Object.fromEntries(value));
    if (Symbol.iterator in value) return Array.from(value, (item) => inner(item) ?? null);
    if ("toJSON" in value && typeof value.toJSON === "function") return inner(value.toJSON());
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
  }
  const data = plain(await result, []);
  return data === void 0 ? void 0 : toWellFormedJson(data);
}
var callToJson = (script) => toJson(script());
return {
  callToJson,
  findEditors,
  monacoField,
  nearestHandlers,
  ownersOf,
  restoreLeavePrompts,
  silenceLeavePrompts,
  toJson
};
})()
