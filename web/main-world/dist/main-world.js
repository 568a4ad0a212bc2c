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
  return Object.keys(object).map((key) => Reflect.getOwnPropertyDescriptor(object, key)?.value);
}
function findEditors(scopes, channel) {
  const wanted = new Set([...document.querySelectorAll(FIELDS)].map((it) => it.closest(".monaco-editor")));
  const editors = [];
  const objects = new Set(Array.from(scopes).flatMap((it) => it.description === "Global" ? [] : [it.object]));
  for (const object of objects) {
    if (!wanted.size) break;
    try {
      if (wanted.delete(editorElementOf(object))) editors.push(object);
      for (const value of objects.size < MAX_OBJECTS ? valuesIn(object) : [])
        if (value && (typeof value === "object" || typeof value === "function")) objects.add(value);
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
  restoreLeavePrompts,
  silenceLeavePrompts,
  toJson
};
})()
