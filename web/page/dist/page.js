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

  // page/src/dom/text.ts
  function collapse(text) {
    return text.replace(/[\u00ad\u200b\u2060\ufeff\u{e0000}-\u{e001f}]/gu, "").replace(/\s+/g, " ");
  }
  function tidy(text) {
    return collapse(text).trim();
  }
  function shorten(text, limit) {
    return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$|\s+$/, "")}…`;
  }

  // page/src/dom/tree.ts
  function getter(prototype, key) {
    const { get } = Object.getOwnPropertyDescriptor(prototype, key);
    return (owner) => get.call(owner);
  }
  var tagOf = getter(Element.prototype, "localName");
  var firstChildOf = getter(Node.prototype, "firstChild");
  var nextSiblingOf = getter(Node.prototype, "nextSibling");
  var parentNodeOf = getter(Node.prototype, "parentNode");
  var openRootOf = getter(Element.prototype, "shadowRoot");
  var openSlotOf = getter(Element.prototype, "assignedSlot");
  function attribute(element2, name) {
    return Element.prototype.getAttribute.call(element2, name);
  }
  var SHADOW_HOSTS = new Set(
    "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" ")
  );
  var extensionDom = globalThis.chrome?.dom;
  function shadowRootOf(element2) {
    const tag = tagOf(element2);
    if (!SHADOW_HOSTS.has(tag) && !tag.includes("-")) return null;
    const open = openRootOf(element2);
    if (open || !(element2 instanceof HTMLElement)) return open;
    return extensionDom?.openOrClosedShadowRoot(element2) ?? null;
  }
  function parentOf(node) {
    const parent = parentNodeOf(node);
    if (parent instanceof ShadowRoot) return parent.host;
    if (!(parent instanceof Element)) return null;
    const root = shadowRootOf(parent);
    if (!root) return parent;
    const slot = node instanceof Element ? openSlotOf(node) : null;
    return slot ?? [...root.querySelectorAll("slot")].find((s) => s.assignedNodes().includes(node)) ?? parent;
  }
  function childrenOf(element2, root = shadowRootOf(element2)) {
    if (element2 instanceof HTMLSlotElement) {
      const assigned = element2.assignedNodes();
      if (assigned.length) return assigned;
    }
    const children = [];
    for (let child = firstChildOf(root ?? element2); child; child = nextSiblingOf(child)) children.push(child);
    return children;
  }
  function* lineageOf(node) {
    for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) yield at;
  }
  function closest(node, test) {
    return lineageOf(node).find(test);
  }
  function rootOf(node) {
    const root = Node.prototype.getRootNode.call(node);
    return root instanceof ShadowRoot ? root : document;
  }
  function referencedBy(element2, name) {
    const ids2 = attribute(element2, name)?.split(/\s+/) ?? [];
    return ids2.flatMap((id) => rootOf(element2).getElementById(id) ?? []);
  }

  // page/src/dom/hints.ts
  var LONGEST_HINT = 40;
  var MOST_INSIDE = 6;
  var FIELDS = "input, select, textarea";
  var CONTROLS = `${FIELDS}, button`;
  var FILLER = new Set(
    `a active align app bg bi block border btn button center col container control css cursor d dark default disabled el
  far fas fab fa field flex focus font form full fw glyphicon grid h has hover i ico icon icons image img inline inner
  input is item items js justify large lg light link lucide material md mdi medium mui ng only outline outlined p png
  pointer primary regular relative absolute root rounded row sc secondary shadow size sm small solid sprite svg symbols
  text transition ui v w white gray black wrap wrapper x xl xs clickable mb ml mr mt mx my pb pl pr pt px py gap`.split(
      /\s+/
    )
  );
  function meaningfulWords(identifier) {
    const tokens = identifier?.slice(0, 300).split(/\s+/) ?? [];
    const words2 = tokens.filter((token) => !/[:[]|^(css|sc|jsx)-/.test(token)).flatMap((token) => token.split(/[^\p{L}\d]+/u)).filter((part) => !new RegExp("\\d.*\\p{L}|\\p{L}\\d{3}", "u").test(part)).flatMap(
      (part) => part.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[ \d]+/)
    ).filter((word) => word.length > 1 && !FILLER.has(word));
    return [...new Set(words2)].slice(0, 4).join(" ");
  }
  function fileName(url) {
    if (!url || /^(data|blob|javascript):/.test(url)) return void 0;
    return /([^/#]+?)(\.\w+)?\/?$/.exec(url.slice(0, 2e3).replace(/\?[^#]*/, ""))?.[1];
  }
  function textBefore(field) {
    let at = field;
    for (let steps = 0; at && steps < 8; steps++) {
      if (!at.previousSibling) {
        at = parentNodeOf(at);
        continue;
      }
      at = at.previousSibling;
      if (at instanceof Element && (at.matches(CONTROLS) || at.querySelector(CONTROLS))) break;
      const shown = at instanceof HTMLElement && at.checkVisibility({ opacityProperty: true }) ? at.innerText : "";
      const text = tidy((at instanceof Text ? at.data : shown).slice(0, 500));
      if (text) return text.length <= LONGEST_HINT ? text : "";
    }
    return "";
  }
  function* guesses(element2) {
    const inside = element2.querySelectorAll("*").values().take(MOST_INSIDE);
    const parts = [element2, ...inside];
    for (const part of parts) {
      for (const name of ["title", "aria-label", "data-tooltip", "data-bs-title", "data-placeholder"]) {
        yield attribute(part, name);
      }
      if (part instanceof SVGTitleElement) yield part.textContent;
    }
    if (element2.matches(FIELDS)) {
      const after = element2.matches("[type=checkbox], [type=radio]") && element2.nextSibling;
      if (after instanceof Text) yield after.data;
      yield textBefore(element2);
    }
    for (const name of ["data-testid", "data-action", "data-icon", "name", "id"]) {
      for (const part of parts) yield meaningfulWords(attribute(part, name));
    }
    for (const part of parts) {
      yield meaningfulWords(fileName(attribute(part, "src")));
      if (part instanceof SVGUseElement) yield meaningfulWords(fileName(part.href.baseVal));
    }
    for (const part of parts.toReversed()) yield meaningfulWords(attribute(part, "class"));
    yield meaningfulWords(fileName(/url\("(.*?)"\)/.exec(getComputedStyle(element2).backgroundImage)?.[1]));
    yield meaningfulWords(fileName(attribute(element2, "href")));
    if (element2 instanceof HTMLElement && !element2.isContentEditable && !element2.matches(FIELDS)) {
      yield element2.innerText.replace(new RegExp("\\p{Co}", "gu"), "");
    }
  }
  function hintOf(element2) {
    const guess = guesses(element2).find((text) => text?.trim());
    return shorten(tidy(guess?.slice(0, 500) ?? ""), LONGEST_HINT);
  }

  // page/src/dom/roles.ts
  var words = (list) => new Set(list.split(/\s+/));
  var CONTROL_ROLES = words(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option
  radio searchbox slider spinbutton switch tab textbox treeitem`);
  var NAMED_BY_CONTENT = words(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);
  var OTHER_ROLES = words(`alert alertdialog application article banner blockquote caption code complementary contentinfo
  definition dialog document feed figure form generic grid group image list listitem log main marquee math menu menubar
  meter navigation note paragraph progressbar radiogroup region rowgroup scrollbar search separator status table tablist
  tabpanel term timer toolbar tree treegrid`);
  var ROLE_OF_TAG = new Map(
    Object.entries({
      article: "article",
      aside: "complementary",
      audio: "audio",
      blockquote: "blockquote",
      button: "button",
      canvas: "canvas",
      dialog: "dialog",
      fieldset: "group",
      figure: "figure",
      form: "form",
      frame: "iframe",
      h1: "heading",
      h2: "heading",
      h3: "heading",
      h4: "heading",
      h5: "heading",
      h6: "heading",
      hr: "separator",
      iframe: "iframe",
      img: "image",
      li: "listitem",
      main: "main",
      menu: "list",
      meter: "meter",
      nav: "navigation",
      ol: "list",
      optgroup: "group",
      option: "option",
      output: "status",
      p: "paragraph",
      progress: "progressbar",
      search: "search",
      summary: "button",
      table: "table",
      td: "cell",
      textarea: "textbox",
      th: "columnheader",
      tr: "row",
      ul: "list",
      video: "video"
    })
  );
  var ROLE_OF_INPUT = {
    button: "button",
    checkbox: "checkbox",
    file: "button",
    hidden: "generic",
    image: "button",
    number: "spinbutton",
    radio: "radio",
    range: "slider",
    reset: "button",
    search: "searchbox",
    submit: "button"
  };
  var SECTIONING = words("article aside main nav section");
  function isEditingHost(element2) {
    if (attribute(element2, "contenteditable") === null) return element2 === document.body && document.designMode === "on";
    const parent = parentOf(element2);
    const editable = (it) => it instanceof HTMLElement && it.isContentEditable;
    return editable(element2) && !editable(parent);
  }
  function nativeRole(element2, tag) {
    switch (tag) {
      case "a":
      case "area":
        return (attribute(element2, "href") ?? attribute(element2, "xlink:href")) === null ? "generic" : "link";
      case "input": {
        const { type, list } = element2;
        if (list && /^(text|search|email|tel|url|number)$/.test(type)) return "combobox";
        return ROLE_OF_INPUT[type] ?? "textbox";
      }
      case "select": {
        const { multiple, size } = element2;
        return multiple || size > 1 ? "listbox" : "combobox";
      }
      case "header":
      case "footer":
        if (closest(element2, (around) => SECTIONING.has(tagOf(around)))) return "generic";
        return tag === "header" ? "banner" : "contentinfo";
      case "section":
        return attribute(element2, "aria-label") ?? attribute(element2, "aria-labelledby") ? "region" : "generic";
      default:
        return ROLE_OF_TAG.get(tag) ?? "generic";
    }
  }
  function roleOf(element2, tag = tagOf(element2)) {
    if (!Element.prototype.hasAttributes.call(element2)) return nativeRole(element2, tag);
    for (const stated of attribute(element2, "role")?.toLowerCase().split(/\s+/) ?? []) {
      if (stated === "img") return "image";
      if (CONTROL_ROLES.has(stated) || NAMED_BY_CONTENT.has(stated) || OTHER_ROLES.has(stated)) return stated;
      if (stated === "none" || stated === "presentation") {
        const native = nativeRole(element2, tag);
        return CONTROL_ROLES.has(native) || native === "iframe" ? native : "generic";
      }
    }
    return isEditingHost(element2) ? "textbox" : nativeRole(element2, tag);
  }

  // page/src/dom/sensitive.ts
  var MASKED = "[masked]";
  var BY_AUTOCOMPLETE = [
    ["password", /\b(current|new)-password\b/],
    ["card", /\bcc-(number|csc|exp)/],
    ["code", /\bone-time-code\b/]
  ];
  var BY_WORDING = [
    [
      "card",
      /\b((credit|debit) ?card|(card|cc) ?(number|num|no|code|verification|expiry)|cvv2?|cvc2?|csc)\b(?! ?(holder|name|type))/
    ],
    ["password", /\b(pass ?(word|wd|phrase|code)|pwd|pin(?! ?code)|passwort|contraseña|mot de passe)\b(?! hint)/],
    ["code", /\b(t?otp|2fa|mfa|one ?time (code|password)|(verification|security|auth\w*|sms|recovery|backup) ?code)\b/]
  ];
  var HOLDS_NO_TEXT = /^(button|checkbox|color|file|image|radio|range|reset|submit)$/;
  var knownPasswords = /* @__PURE__ */ new WeakSet();
  function wordingOf(field) {
    const labels = [...field.labels ?? [], ...referencedBy(field, "aria-labelledby")];
    const attributes = ["name", "id", "aria-label", "placeholder"].map((name) => attribute(field, name) ?? "");
    return [...attributes, ...labels.map((label) => label.textContent.slice(0, 80))].join(" | ").replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]/g, " ").toLowerCase();
  }
  function isCardNumber(value) {
    const digits = value.length < 30 ? value.replace(/[ -]/g, "") : "";
    if (!/^(4\d{15}|5[1-5]\d{14}|2[2-7]\d{14}|3[47]\d{13}|35\d{14}|6\d{15})$/.test(digits)) return false;
    const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (place % 2 ? 2 : 1));
    return weighted.reduce((sum, n) => sum + (n > 9 ? n - 9 : n), 0) % 10 === 0;
  }
  function isCodeBox(field) {
    if (field.maxLength !== 1) return false;
    const parent = parentOf(field);
    return [parent, parent && parentOf(parent)].some((group) => {
      const boxes = group?.querySelectorAll('input[maxlength="1"]').length ?? 0;
      return boxes >= 4 && boxes <= 8;
    });
  }
  function sensitiveKindOf(element2) {
    const input = element2 instanceof HTMLInputElement;
    if (!input && !(element2 instanceof HTMLTextAreaElement) && !(element2 instanceof HTMLSelectElement)) return void 0;
    if (HOLDS_NO_TEXT.test(element2.type)) return void 0;
    if (element2.type === "password") knownPasswords.add(element2);
    const autocomplete = attribute(element2, "autocomplete")?.toLowerCase() ?? "";
    const stated = BY_AUTOCOMPLETE.find(([, pattern]) => pattern.test(autocomplete));
    if (stated) return stated[0];
    if (isCardNumber(element2.value)) return "card";
    if (input) {
      const wording = wordingOf(element2);
      const worded = BY_WORDING.find(([, pattern]) => pattern.test(wording));
      if (worded) return worded[0];
      if (isCodeBox(element2)) return "code";
    }
    const dotted = /disc|circle|square/.test(getComputedStyle(element2).getPropertyValue("-webkit-text-security"));
    return dotted || knownPasswords.has(element2) ? "password" : void 0;
  }
  function isSensitive(element2) {
    return sensitiveKindOf(element2) !== void 0;
  }
  function maskedValue(element2, value, reveal) {
    return value && !reveal && isSensitive(element2) ? MASKED : value;
  }

  // page/src/dom/names.ts
  var LONGEST_NAME = 300;
  var DEEPEST = 60;
  var MOST_NODES = 400;
  var KEEPS_ITS_CONTENT = /^(menu|menubar|tree|treegrid|grid|group|dialog|tablist|tabpanel|toolbar|navigation|iframe)$/;
  var UNSPOKEN = /^(script|style|noscript|template|desc|title|datalist)$/;
  var CAPTION_OF = { fieldset: "legend", table: "caption", svg: "title" };
  var DEFAULT_LABEL = { submit: "Submit", reset: "Reset", image: "Submit" };
  function generatedText(element2, pseudo) {
    const style = getComputedStyle(element2, pseudo);
    const { content } = style;
    if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
    const tokens = [...content.matchAll(/url\(".*?"\)|"((?:\\.|[^"])*)"|\//gs)];
    const spoken = tokens.slice(tokens.findIndex(([token]) => token === "/") + 1);
    const text = spoken.map(([, quoted]) => quoted?.replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1") ?? "").join("");
    return style.display === "inline" ? text : ` ${text} `;
  }
  function contentText(element2, naming, depth) {
    let text = generatedText(element2, "::before");
    for (const child of childrenOf(element2)) {
      if (text.length > LONGEST_NAME * 20 || naming.seen.size > MOST_NODES) break;
      if (child instanceof Text) text += child.substringData(0, LONGEST_NAME * 20);
      else if (child instanceof Element && depth < DEEPEST) text += innerName(child, naming, depth + 1);
    }
    return text + generatedText(element2, "::after");
  }
  function embeddedValue(element2, role) {
    if (element2 instanceof HTMLSelectElement) {
      return maskedValue(element2, [...element2.selectedOptions].map((option) => option.label).join(" "), false);
    }
    if (!/^(textbox|searchbox|combobox|slider|spinbutton)$/.test(role)) return void 0;
    const typed = element2 instanceof HTMLInputElement || element2 instanceof HTMLTextAreaElement ? element2.value : null;
    const value = attribute(element2, "aria-valuetext") ?? attribute(element2, "aria-valuenow") ?? typed;
    return value ? maskedValue(element2, value, false) : void 0;
  }
  function innerName(element2, naming, depth) {
    const tag = tagOf(element2);
    if (naming.seen.has(element2) || UNSPOKEN.test(tag)) return "";
    naming.seen.add(element2);
    if (tag === "br") return " ";
    const { display, visibility } = getComputedStyle(element2);
    const hidden = display === "none" || visibility !== "visible" || attribute(element2, "aria-hidden") === "true";
    if (hidden && !depth) naming = { ...naming, hiddenCounts: true };
    if (hidden && !naming.hiddenCounts) return "";
    const role = roleOf(element2, tag);
    const stated = embeddedValue(element2, role) ?? statedName(element2, tag, naming);
    if (stated) return ` ${stated} `;
    if (tag === "textarea" || tag === "select") return "";
    const content = depth && !naming.referenced && KEEPS_ITS_CONTENT.test(role) ? "" : contentText(element2, naming, depth);
    const text = content.trim() || role === "generic" ? content : attribute(element2, "title") ?? content;
    return display === "inline" || display === "contents" ? text : ` ${text} `;
  }
  function nativeName(element2, tag, naming) {
    const { labels } = element2;
    if (labels instanceof NodeList && labels.length) {
      const labelled = [...labels].map((label) => innerName(label, naming, 0)).join(" ");
      if (labelled.trim()) return labelled;
    }
    if (element2 instanceof HTMLInputElement) {
      if (!/^(button|submit|reset|image)$/.test(element2.type)) return "";
      const alt = element2.type === "image" && (attribute(element2, "alt") || attribute(element2, "title"));
      return alt || (attribute(element2, "value") ?? DEFAULT_LABEL[element2.type] ?? "");
    }
    if (tag === "img" || tag === "area") return attribute(element2, "alt") ?? "";
    if (tag === "option" || tag === "optgroup") return attribute(element2, "label") ?? "";
    const captionTag = CAPTION_OF[tag];
    const caption = captionTag && [...element2.children].find((child) => tagOf(child) === captionTag);
    if (!caption) return "";
    return tag === "svg" ? caption.textContent : innerName(caption, naming, 0);
  }
  function statedName(element2, tag, naming) {
    if (!naming.referenced && attribute(element2, "aria-labelledby") !== null) {
      const inner = { ...naming, seen: /* @__PURE__ */ new Set(), referenced: true };
      const labels = element2.ariaLabelledByElements ?? referencedBy(element2, "aria-labelledby");
      const labelled = labels.map((label) => innerName(label, inner, 0)).join(" ");
      if (labelled.trim()) return labelled;
    }
    return attribute(element2, "aria-label")?.trim() || nativeName(element2, tag, naming).trim();
  }
  function nameOf(element2, role = roleOf(element2), byContent = NAMED_BY_CONTENT.has(role)) {
    const naming = { seen: /* @__PURE__ */ new Set([element2]), referenced: false, hiddenCounts: false };
    const name = statedName(element2, tagOf(element2), naming) || byContent && contentText(element2, naming, 0).trim() || attribute(element2, "title")?.trim() || (attribute(element2, "placeholder") ?? attribute(element2, "aria-placeholder") ?? "");
    return shorten(tidy(name.slice(0, LONGEST_NAME * 20).replace(new RegExp("\\p{Co}", "gu"), "")), LONGEST_NAME);
  }

  // page/src/dom/describe.ts
  var LONGEST_DESCRIPTION = 80;
  function describe(element2) {
    const role = roleOf(element2);
    const name = nameOf(element2, role) || (CONTROL_ROLES.has(role) ? "" : nameOf(element2, role, true));
    return {
      node: idOf(element2),
      role: role === "generic" ? shorten(tagOf(element2), 40) : role,
      name: shorten(name, LONGEST_DESCRIPTION) || hintOf(element2),
      guessed: !name
    };
  }

  // page/src/seeing/index.ts
  var seeing = {
    DescribeElement: ({ node }) => describe(elementOf(node))
  };

  // page/src/watching.ts
  var watching = new AbortController();
  function untilIdle() {
    return watching.signal;
  }
  function stopWatching() {
    watching.abort();
    watching = new AbortController();
  }
  var world = globalThis;
  world.stopEarlierCopy?.();
  world.stopEarlierCopy = stopWatching;

  // trace-console.ts
  function traceConsole() {
    return console.context("tabwright");
  }

  // page/src/settling/input-marks.ts
  var DISCRETE_EVENTS = [
    ...["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"],
    ...["keydown", "keypress", "keyup", "beforeinput", "input", "change", "paste", "cut", "copy"],
    ...["focusin", "focusout", "dragstart", "drop", "dragend"]
  ];
  function markInputTasks(signal) {
    const trace = traceConsole();
    const watch = {};
    let inTask = false;
    const noteTarget = (event) => {
      const [target] = event.composedPath();
      if (target instanceof Element) watch.target = target;
    };
    const mark = (event) => {
      noteTarget(event);
      if (inTask) return;
      inTask = true;
      trace.debug("input-began");
      const end = () => {
        inTask = false;
        trace.debug("input-ended");
      };
      void scheduler.postTask(end, { priority: "user-blocking" });
    };
    const options = { capture: true, passive: true, signal };
    for (const type of DISCRETE_EVENTS) addEventListener(type, mark, options);
    for (const type of ["pointermove", "wheel"]) addEventListener(type, noteTarget, options);
    return watch;
  }

  // page/src/settling/leaving.ts
  function objectsToLeaving() {
    if (!navigator.userActivation.hasBeenActive) return false;
    const event = document.createEvent("BeforeUnloadEvent");
    event.initEvent("beforeunload", false, true);
    dispatchEvent(event);
    return event.defaultPrevented || Boolean(event.returnValue);
  }
  function holdNavigations(signal) {
    let held = false;
    const hold = (event) => {
      const leaves = !event.destination.sameDocument && event.downloadRequest === null && !event.defaultPrevented;
      if (leaves && event.cancelable && objectsToLeaving()) {
        event.preventDefault();
        held = true;
      }
    };
    navigation.addEventListener("navigate", hold, { signal });
    return {
      take() {
        const wasHeld = held;
        held = false;
        return wasHeld;
      }
    };
  }

  // page/src/settling/rendering.ts
  var FRAME_LIMIT_MS = 200;
  var BUSY_LIMIT_MS = 1e3;
  async function atMost(milliseconds, signal) {
    let timer;
    await Promise.race([signal, new Promise((resolve) => timer = setTimeout(resolve, milliseconds))]);
    clearTimeout(timer);
  }
  function nextFrame() {
    return atMost(FRAME_LIMIT_MS, new Promise(requestAnimationFrame));
  }
  function tasksDrained() {
    return atMost(
      BUSY_LIMIT_MS,
      scheduler.postTask(() => {
      }, { priority: "background" })
    );
  }

  // page/src/settling/transitions.ts
  var LONGEST_MS = 1050;
  var REVEALING = /opacity|visibility|display|overlay|transform|translate|scale|height|width|clip|inset|left|right|top$|bottom$|margin|gridTemplate|flex/i;
  var Transitions = class {
    known = /* @__PURE__ */ new WeakSet();
    /** Elements that were moving anyway, such as a carousel. */
    restless = /* @__PURE__ */ new WeakSet();
    constructor() {
      for (const animation of document.getAnimations()) {
        this.known.add(animation);
        const { effect, playState } = animation;
        if (playState === "running" && effect instanceof KeyframeEffect && effect.target)
          this.restless.add(effect.target);
      }
    }
    /** Waits for those that are running, and says whether there were any. */
    async finish(inputTarget) {
      const roots = /* @__PURE__ */ new Set([document, inputTarget?.getRootNode()]);
      const running = [...roots].flatMap((root) => root instanceof Document || root instanceof ShadowRoot ? root.getAnimations() : []).filter((animation) => !this.known.has(animation) && this.matters(animation, inputTarget));
      for (const animation of running) this.known.add(animation);
      await atMost(LONGEST_MS, Promise.allSettled(running.map((animation) => animation.finished)));
      return running.length > 0;
    }
    matters({ effect, playState }, inputTarget) {
      if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return false;
      if (effect.pseudoElement && !effect.pseudoElement.startsWith("::view-transition")) return false;
      if (this.restless.has(effect.target) || Number(effect.getComputedTiming().endTime) > LONGEST_MS) return false;
      const pressed = inputTarget?.closest("a, button, label, [role]") ?? inputTarget;
      if (pressed?.contains(effect.target) && !effect.target.textContent.trim()) return false;
      return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => REVEALING.test(property)));
    }
  };

  // page/src/settling/index.ts
  var action;
  function endAction() {
    action?.ended.abort();
    action = void 0;
  }
  var settling = {
    DescribeDocument: () => ({ title: document.title, contentType: document.contentType }),
    BeginAction({ mayLeave }) {
      endAction();
      const ended = new AbortController();
      const signal = AbortSignal.any([ended.signal, untilIdle()]);
      const hold = mayLeave ? void 0 : holdNavigations(signal);
      action = { ended, input: markInputTasks(signal), hold, transitions: new Transitions() };
    },
    async AwaitQuiet() {
      if (window === top || action?.input.target) await nextFrame();
      await tasksDrained();
      const wasAnimating = await action?.transitions.finish(action.input.target) ?? false;
      return { wasAnimating, heldNavigation: action?.hold?.take() ?? false };
    },
    EndAction: endAction,
    ObjectsToLeaving: objectsToLeaving,
    StopWatching: stopWatching
  };

  // page/src/index.ts
  var handlers = { ...seeing, ...settling };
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
