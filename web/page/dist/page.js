(() => {
"use strict";
var tabwright = (() => {
  var __defProp = Object.defineProperty;
  var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
  var __getOwnPropNames = Object.getOwnPropertyNames;
  var __hasOwnProp = Object.prototype.hasOwnProperty;
  var __export = (target, all) => {
    for (var name in all)
      __defProp(target, name, { get: all[name], enumerable: true });
  };
  var __copyProps = (to, from, except, desc) => {
    if (from && typeof from === "object" || typeof from === "function") {
      for (let key of __getOwnPropNames(from))
        if (!__hasOwnProp.call(to, key) && key !== except)
          __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
    }
    return to;
  };
  var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

  // page/src/index.ts
  var src_exports = {};
  __export(src_exports, {
    call: () => call,
    element: () => element,
    identify: () => identify
  });

  // handlers.ts
  function toWellFormedJson(value) {
    return JSON.stringify(value).replace(
      /\\(?:ud[89a-f][0-9a-f]{2}|\\)/g,
      (escape) => escape === "\\\\" ? escape : "�"
    );
  }

  // page/src/nodes.ts
  var ids = /* @__PURE__ */ new WeakMap();
  var elements = /* @__PURE__ */ new Map();
  var collected = new FinalizationRegistry((id) => elements.delete(id));
  var lastId = 0;
  var NodeGone = class extends Error {
    constructor(node) {
      super(`node ${node} has left the document`);
      this.node = node;
    }
    node;
  };
  function idOf(element2) {
    let id = ids.get(element2);
    if (id === void 0) {
      id = ++lastId;
      ids.set(element2, id);
      elements.set(id, new WeakRef(element2));
      collected.register(element2, id);
    }
    return id;
  }
  function elementOf(id) {
    const element2 = elements.get(id)?.deref();
    if (!element2?.isConnected) throw new NodeGone(id);
    return element2;
  }

  // page/src/settling/index.ts
  var settling = {
    DescribeDocument: () => ({ title: document.title, contentType: document.contentType })
  };

  // page/src/index.ts
  var handlers = { ...settling };
  async function call(method, request) {
    let answer;
    try {
      answer = { reply: await handlers[method](JSON.parse(request)) ?? null };
    } catch (error) {
      if (!(error instanceof NodeGone)) throw error;
      answer = { gone: error.node };
    }
    return toWellFormedJson(answer);
  }
  function element(node) {
    return elementOf(node);
  }
  function identify(...found) {
    return found.map(idOf);
  }
  return __toCommonJS(src_exports);
})();
return tabwright;
})()
