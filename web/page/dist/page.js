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
    const json = JSON.stringify(value);
    if (!json.includes("\\ud")) return json;
    return json.replace(/\\(?:ud[89a-f][0-9a-f]{2}|\\)/g, (escape) => escape === "\\\\" ? escape : "�");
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
  function elementEvenIfDetached(id) {
    return elements.get(id)?.deref() ?? elementOf(id);
  }
  function elementOf(id) {
    const element2 = elements.get(id)?.deref();
    if (!element2?.isConnected) throw new NodeGone(id);
    return element2;
  }

  // page/src/dom/text.ts
  var UNDRAWN = /[^\P{Cc}\s]|[\u00ad\u200b\u2060\ufeff]|(?<!\u{1f3f4}[\u{e0020}-\u{e007f}]{0,6})[\u{e0000}-\u{e007f}]/gu;
  var UNUSUAL = /[^ -~\n\t]/;
  function withoutUndrawn(text) {
    return UNUSUAL.test(text) ? text.replace(UNDRAWN, "") : text;
  }
  function collapse(text) {
    return withoutUndrawn(text).replace(/\s{2,}|[^\S ]/g, " ");
  }
  function tidy(text) {
    return collapse(text).trim();
  }
  function shorten(text, limit) {
    return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$|\s+$/, "")}…`;
  }

  // page/src/dom/tree.ts
  function ofForm(form, key) {
    return Reflect.get(Element.prototype, key, form);
  }
  function tagOf(element2) {
    const tag = element2.localName;
    return typeof tag === "string" ? tag : "form";
  }
  function firstChildOf(node) {
    return node instanceof HTMLFormElement ? ofForm(node, "firstChild") : node.firstChild;
  }
  function nextSiblingOf(node) {
    return node instanceof HTMLFormElement ? ofForm(node, "nextSibling") : node.nextSibling;
  }
  function parentNodeOf(node) {
    return node instanceof HTMLFormElement ? ofForm(node, "parentNode") : node.parentNode;
  }
  function withSiblings(element2) {
    const parent = parentNodeOf(element2);
    return [...parent instanceof HTMLFormElement ? ofForm(parent, "children") : parent?.children ?? [element2]];
  }
  function attribute(element2, name) {
    return Element.prototype.getAttribute.call(element2, name);
  }
  var SHADOW_HOSTS = new Set(
    "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" ")
  );
  var extensionDom = globalThis.chrome?.dom;
  var allRoots;
  function knownRoots() {
    return allRoots;
  }
  function rememberRoots(scopes) {
    allRoots = new Map(scopes.filter((it) => it instanceof ShadowRoot).map((root2) => [root2.host, root2]));
    queueMicrotask(() => allRoots = void 0);
  }
  function shadowRootOf(element2, tag = tagOf(element2)) {
    if (allRoots) return allRoots.get(element2) ?? null;
    if (!SHADOW_HOSTS.has(tag) && !tag.includes("-")) return null;
    const open2 = element2.shadowRoot;
    if (open2 || !(element2 instanceof HTMLElement)) return open2;
    return extensionDom?.openOrClosedShadowRoot(element2) ?? null;
  }
  function parentOf(node) {
    const parent = parentNodeOf(node);
    if (parent instanceof ShadowRoot) return parent.host;
    if (!(parent instanceof Element)) return null;
    const root2 = shadowRootOf(parent);
    if (!root2) return parent;
    const slot = node instanceof Element && !(node instanceof HTMLFormElement) ? node.assignedSlot : null;
    if (slot) return slot;
    const name = node instanceof Element && attribute(node, "slot") || "";
    const takes = (it) => root2.slotAssignment === "named" ? it.name === name : it.assignedNodes().includes(node);
    return [...root2.querySelectorAll("slot")].find(takes) ?? parent;
  }
  function rehome(node) {
    const home = node.ownerDocument?.defaultView;
    const prototype = home?.[node.constructor.name]?.prototype;
    if (prototype) Object.setPrototypeOf(node, prototype);
  }
  function childrenOf(element2, root2 = shadowRootOf(element2)) {
    if (element2 instanceof HTMLSlotElement) {
      const assigned = element2.assignedNodes();
      if (assigned.length) return assigned;
    }
    const children = [];
    for (let child = firstChildOf(root2 ?? element2); child; child = nextSiblingOf(child)) {
      if (!(child instanceof Node)) rehome(child);
      children.push(child);
    }
    return children;
  }
  function* lineageOf(node) {
    for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at)) yield at;
  }
  function closest(node, test) {
    return lineageOf(node).find(test);
  }
  function encloses(outer, inner) {
    return lineageOf(inner).some((element2) => element2 === outer);
  }
  function rootOf(node) {
    const root2 = Node.prototype.getRootNode.call(node);
    return root2 instanceof ShadowRoot ? root2 : document;
  }
  function referencedBy(element2, name) {
    const ids2 = attribute(element2, name)?.split(/\s+/) ?? [];
    return ids2.flatMap((id) => rootOf(element2).getElementById(id) ?? []);
  }
  function focusedElement() {
    let focused = document.activeElement;
    for (let inner; focused && (inner = shadowRootOf(focused)?.activeElement); ) focused = inner;
    return focused;
  }
  function elementAt(x, y) {
    let found = document.elementFromPoint(x, y);
    const entered = /* @__PURE__ */ new Set();
    while (found && !entered.has(found)) {
      entered.add(found);
      found = shadowRootOf(found)?.elementFromPoint(x, y) ?? found;
    }
    return found;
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
    ).filter((word2) => word2.length > 1 && !FILLER.has(word2));
    return [...new Set(words2)].slice(0, 4).join(" ");
  }
  function fileName(url) {
    if (!url || /^(data|blob|javascript):/.test(url)) return void 0;
    return /([^/#]+?)(\.\w+)?\/?$/.exec(url.slice(0, 2e3).replace(/\?[^#]*/, ""))?.[1];
  }
  function textBefore(field2) {
    let at = field2;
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

  // page/src/dom/labels.ts
  var indexes = /* @__PURE__ */ new Map();
  function labelsFor(id, root2) {
    let index = indexes.get(root2);
    if (!index) {
      index = Map.groupBy(root2.querySelectorAll("label[for]"), (label2) => label2.htmlFor);
      indexes.set(root2, index);
      queueMicrotask(() => indexes.delete(root2));
    }
    return index.get(id) ?? [];
  }
  function labelsOf(element2) {
    if (!Reflect.has(element2, "labels")) return [];
    const id = attribute(element2, "id");
    const around3 = element2.closest("label:not([for])");
    const labels = [...around3 ? [around3] : [], ...id ? labelsFor(id, rootOf(element2)) : []];
    return labels.filter((label2) => label2.control === element2);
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
  function isEditingHost(element2, tag = tagOf(element2)) {
    if (attribute(element2, "contenteditable") === null) return tag === "body" && document.designMode === "on";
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
        if (closest(element2, (around3) => SECTIONING.has(tagOf(around3)))) return "generic";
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
    return isEditingHost(element2, tag) ? "textbox" : nativeRole(element2, tag);
  }
  function isDisabled(element2) {
    return element2.matches(":disabled") || element2.closest('[aria-disabled="true" i]') !== null;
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
  function wordingOf(field2) {
    const labels = [...labelsOf(field2), ...referencedBy(field2, "aria-labelledby")];
    const attributes = ["name", "id", "aria-label", "placeholder"].map((name) => attribute(field2, name) ?? "");
    return [...attributes, ...labels.map((label2) => label2.textContent.slice(0, 80))].join(" | ").replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]/g, " ").toLowerCase();
  }
  function isCardNumber(value) {
    const digits = value.length < 30 ? value.replace(/[ -]/g, "") : "";
    if (!/^(4\d{15}|5[1-5]\d{14}|2[2-7]\d{14}|3[47]\d{13}|35\d{14}|6\d{15})$/.test(digits)) return false;
    const weighted = [...digits].reverse().map((digit, place2) => Number(digit) * (place2 % 2 ? 2 : 1));
    return weighted.reduce((sum, n) => sum + (n > 9 ? n - 9 : n), 0) % 10 === 0;
  }
  function isCodeBox(field2) {
    if (field2.maxLength !== 1) return false;
    const parent = parentOf(field2);
    return [parent, parent && parentOf(parent)].some((group) => {
      const boxes = group?.querySelectorAll('input[maxlength="1"]').length ?? 0;
      return boxes >= 4 && boxes <= 8;
    });
  }
  function judge(element2) {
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
  var MAX_REMEMBERED = 64;
  var met = /* @__PURE__ */ new Set();
  var metSensitiveFields = () => met.values();
  function sensitiveKindOf(element2) {
    const kind = judge(element2);
    if (kind && element2 instanceof HTMLInputElement) {
      met.delete(element2);
      met.add(element2);
      for (const oldest of met.values().take(Math.max(0, met.size - MAX_REMEMBERED))) met.delete(oldest);
    }
    return kind;
  }
  function isSensitive(element2) {
    return sensitiveKindOf(element2) !== void 0;
  }
  function maskedValue(element2, value, reveal2) {
    return value && !reveal2 && isSensitive(element2) ? MASKED : value;
  }

  // page/src/dom/visibility.ts
  var EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
  var NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
  var SLIVER = 1.5;
  var FAINTEST = 0.02;
  var REPLACED = /* @__PURE__ */ new Set(["iframe", "object", "canvas", "video", "audio", "svg"]);
  function pageSight() {
    const body = document.body ?? document.documentElement;
    const { direction, writingMode } = getComputedStyle(body);
    const scrollsLeft = direction === "rtl" || writingMode === "vertical-rl";
    const clip = {
      ...EVERYWHERE,
      left: scrollsLeft ? -Infinity : -scrollX - body.scrollLeft,
      top: -scrollY - body.scrollTop
    };
    return { clip, absoluteClip: clip, faded: false };
  }
  function overlaps(box, clip) {
    if (clip.right - clip.left < SLIVER || clip.bottom - clip.top < SLIVER) return false;
    const across = box.left === box.right ? box.left >= clip.left : box.right > clip.left;
    const down = box.top === box.bottom ? box.top >= clip.top : box.bottom > clip.top;
    return across && down && box.left < clip.right && box.top < clip.bottom;
  }
  function isCutAway(style, positioned) {
    const path = style.clipPath;
    if (path !== "none" && /^(inset\((50|[5-9]\d|100)%\)|inset\(.*100%|circle\(0(px|%)?[ )])/.test(path)) return true;
    if (!positioned) return false;
    const edges = /^rect\((.+)\)/.exec(style.getPropertyValue("clip"))?.[1]?.split(",").map(parseFloat);
    const [top2 = NaN, right = NaN, bottom = NaN, left = NaN] = edges ?? [];
    return right - left < SLIVER || bottom - top2 < SLIVER;
  }
  function clipInside(clip, box, style) {
    if (box.width < SLIVER && style.overflowX !== "visible") return NOWHERE;
    if (box.height < SLIVER && style.overflowY !== "visible") return NOWHERE;
    const inner = { ...clip };
    for (const [overflow, start, end] of [
      [style.overflowX, "left", "right"],
      [style.overflowY, "top", "bottom"]
    ]) {
      if (overflow === "visible") continue;
      const scrolls2 = overflow === "auto" || overflow === "scroll";
      inner[start] = scrolls2 ? -Infinity : Math.max(clip[start], box[start]);
      inner[end] = scrolls2 ? Infinity : Math.min(clip[end], box[end]);
    }
    return inner;
  }
  function look(element2, style, display, outer) {
    const box = Element.prototype.getBoundingClientRect.call(element2);
    let { clip, absoluteClip, faded } = outer;
    if (display === "contents") return { box, clip, absoluteClip, faded, inSight: clip !== NOWHERE, overflows: false };
    const { position } = style;
    const floats = position === "absolute" || position === "fixed";
    if (floats && element2.matches(":modal, :popover-open")) {
      [clip, faded] = [EVERYWHERE, false];
    } else if (position === "fixed" && element2 instanceof HTMLElement && !element2.offsetParent) {
      clip = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
      if (overlaps(box, clip)) clip = { ...clip, top: -Infinity, bottom: Infinity };
    } else if (floats) {
      clip = absoluteClip;
    }
    faded ||= Number(style.opacity) < FAINTEST;
    const flat = box.width < SLIVER || box.height < SLIVER;
    const shrunk = flat && (/^matrix\((0, 0,|.*, 0, 0, [^,]+, [^,]+$)/.test(style.transform) || style.scale === "0");
    if (shrunk || display !== "inline" && isCutAway(style, floats)) clip = absoluteClip = NOWHERE;
    let inSight = overlaps(box, clip);
    const overflows = display !== "inline" && style.overflow !== "visible" && !isPageRoot(element2);
    if (overflows) {
      clip = inSight ? clipInside(clip, box, style) : NOWHERE;
      inSight &&= clip !== NOWHERE;
    }
    if (position !== "static") absoluteClip = clip;
    return { box, clip, absoluteClip, faded, inSight, overflows };
  }
  function lookInline(element2, style, outer, tallest) {
    if (!("box" in outer) || !outer.inSight || outer.overflows || !(element2.firstChild instanceof Text)) return void 0;
    const { box, clip } = outer;
    const whole = box.left >= clip.left && box.top >= clip.top && box.right <= clip.right && box.bottom <= clip.bottom;
    if (!whole || box.height > tallest || box.height < SLIVER || box.width < SLIVER || REPLACED.has(tagOf(element2)))
      return void 0;
    if (style.position !== "static") return void 0;
    return outer.faded || style.opacity === "1" ? outer : void 0;
  }
  function isPageRoot(element2) {
    return element2 === document.body || element2 === document.documentElement;
  }
  function indentsAway(style) {
    return parseFloat(style.textIndent) < -500;
  }
  function drawsText(style, isIndentedAway = indentsAway(style)) {
    if (isIndentedAway || parseFloat(style.fontSize) < 2) return false;
    if (!/^rgba\(.*, 0(\.0[01]\d*)?\)$|\/ 0\)$/.test(style.webkitTextFillColor)) return true;
    return style.backgroundClip === "text" || style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px";
  }
  function isRendered(element2) {
    for (const at of lineageOf(element2)) {
      if (at.checkVisibility()) return true;
      if (getComputedStyle(at).display !== "contents") return false;
    }
    return false;
  }
  function lookAt(element2) {
    let sight = pageSight();
    for (const at of [...lineageOf(element2)].reverse()) {
      const style = getComputedStyle(at);
      sight = look(at, style, style.display, sight);
    }
    return sight;
  }
  function isVisible(element2) {
    if (!isRendered(element2)) return false;
    const style = getComputedStyle(element2);
    const { box, inSight, faded } = lookAt(element2);
    if (!inSight || faded || style.visibility !== "visible") return false;
    if (box.width > 0 && box.height > 0) return true;
    const content = document.createRange();
    content.selectNodeContents(element2);
    return [...content.getClientRects()].some((part) => part.width > 0 && part.height > 0);
  }
  function visibleLabelOf(element2) {
    if (tagOf(element2) !== "input") return void 0;
    const { type } = element2;
    return ["checkbox", "radio", "file"].includes(type) ? labelsOf(element2).find(isVisible) : void 0;
  }

  // page/src/dom/names.ts
  var LONGEST_NAME = 300;
  var LONGEST_ASIDE = 80;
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
  function isSmuggled(element2, style) {
    if (!(firstChildOf(element2) instanceof Text)) return false;
    if (style.opacity === "0" || !drawsText(style)) return true;
    return element2.textContent.length > LONGEST_ASIDE && isRendered(element2) && !lookAt(element2).inSight;
  }
  function innerName(element2, naming, depth) {
    const tag = tagOf(element2);
    if (naming.seen.has(element2) || UNSPOKEN.test(tag)) return "";
    naming.seen.add(element2);
    if (tag === "br") return " ";
    const style = getComputedStyle(element2);
    const { display } = style;
    const hidden = display === "none" || style.visibility !== "visible" && style.visibility !== naming.visibility || attribute(element2, "aria-hidden") === "true";
    if (hidden && !depth) naming = { ...naming, hiddenCounts: true };
    if (hidden && !naming.hiddenCounts) return "";
    const role = roleOf(element2, tag);
    const stated = embeddedValue(element2, role) ?? statedName(element2, tag, naming);
    if (stated) return ` ${stated} `;
    if (tag === "textarea" || tag === "select" || depth && isSmuggled(element2, style)) return "";
    const content = depth && !naming.referenced && KEEPS_ITS_CONTENT.test(role) ? "" : contentText(element2, naming, depth);
    const text = content.trim() || role === "generic" ? content : attribute(element2, "title") ?? content;
    return display === "inline" || display === "contents" ? text : ` ${text} `;
  }
  function nativeName(element2, tag, naming) {
    const labels = labelsOf(element2);
    if (labels.length) {
      const labelled = labels.map((label2) => innerName(label2, naming, 0)).join(" ");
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
      const labelled = labels.map((label2) => innerName(label2, inner, 0)).join(" ");
      if (labelled.trim()) return labelled;
    }
    return attribute(element2, "aria-label")?.trim() || nativeName(element2, tag, naming).trim();
  }
  function namingOf(element2) {
    const { visibility } = getComputedStyle(element2);
    return { seen: /* @__PURE__ */ new Set([element2]), referenced: false, hiddenCounts: false, visibility };
  }
  function nameOf(element2, role = roleOf(element2), byContent = NAMED_BY_CONTENT.has(role)) {
    const naming = namingOf(element2);
    return asName(
      statedName(element2, tagOf(element2), naming) || byContent && asName(contentText(element2, naming, 0)) || attribute(element2, "title")?.trim() || (attribute(element2, "placeholder") ?? attribute(element2, "aria-placeholder") ?? "")
    );
  }
  function generatedName(element2) {
    return asName(`${generatedText(element2, "::before")} ${generatedText(element2, "::after")}`);
  }
  function asName(text) {
    return shorten(tidy(text.slice(0, LONGEST_NAME * 20).replace(new RegExp("\\p{Co}", "gu"), "")), LONGEST_NAME);
  }

  // page/src/dom/describe.ts
  var LONGEST_DESCRIPTION = 80;
  function faceOf(element2, role) {
    if (role !== "combobox" || !(element2 instanceof HTMLElement) || !element2.matches("div, span, button, a")) return "";
    return element2.isContentEditable ? "" : shorten(tidy(element2.innerText.trim().split("\n", 1)[0] ?? ""), LONGEST_DESCRIPTION);
  }
  function describe(element2) {
    const role = roleOf(element2);
    const name = nameOf(element2, role) || (CONTROL_ROLES.has(role) ? "" : nameOf(element2, role, true));
    return {
      node: idOf(element2),
      role: role === "generic" ? shorten(tagOf(element2), 40) : role,
      name: shorten(name, LONGEST_DESCRIPTION) || faceOf(element2, role) || hintOf(element2),
      guessed: !name
    };
  }

  // page/src/dom/query.ts
  function scopesIn(scope) {
    const known = scope === document && knownRoots();
    if (known) return [scope, ...known.values()];
    const scopes = [scope];
    for (const outer of scopes) {
      const walker = document.createTreeWalker(outer, NodeFilter.SHOW_ELEMENT);
      for (let node = outer instanceof Element ? outer : walker.nextNode(); node; node = walker.nextNode()) {
        const root2 = shadowRootOf(node);
        if (root2) scopes.push(root2);
      }
    }
    if (scope === document) rememberRoots(scopes);
    return scopes;
  }
  function isValidCss(selector) {
    try {
      document.createDocumentFragment().querySelector(selector);
      return true;
    } catch {
      return false;
    }
  }
  function topLevel(selector, wanted) {
    const places = [];
    let depth = 0;
    for (const { 0: token, index } of selector.matchAll(/\\.|"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|./gs)) {
      if (token === "(" || token === "[") depth++;
      else if (token === ")" || token === "]") depth--;
      else if (!depth && token.length === 1 && wanted.test(token)) places.push(index);
    }
    return places;
  }
  function splitSelectors(list) {
    const commas = [-1, ...topLevel(list, /,/), list.length];
    return commas.slice(1).map((end, n) => list.slice((commas[n] ?? 0) + 1, end).trim());
  }
  function acrossBoundary(selector, scopes) {
    return topLevel(selector, / /).flatMap((space) => {
      const outer = selector.slice(0, space);
      const inner = selector.slice(space).replace(/^\s*>?/, "");
      if (!isValidCss(outer) || !isValidCss(inner)) return [];
      const around3 = scopes.flatMap((scope) => [...scope.querySelectorAll(outer)]);
      const roots = scopes.filter((root2) => root2 instanceof ShadowRoot && around3.some((it) => it.contains(root2.host)));
      return roots.flatMap((root2) => queryAll(inner, root2));
    });
  }
  function queryAll(selector, scope = document, scopes = scopesIn(scope)) {
    const found = scopes.flatMap((each) => [...each.querySelectorAll(selector)]);
    if (scopes.length === 1) return found;
    return [.../* @__PURE__ */ new Set([...found, ...splitSelectors(selector).flatMap((one) => acrossBoundary(one, scopes))])];
  }
  function queryXPath(expression, scope = document, scopes = scopesIn(scope)) {
    const compiled = document.createExpression(expression);
    const found = /* @__PURE__ */ new Set();
    for (const each of scopes) {
      const context = each instanceof ShadowRoot ? each.firstElementChild : each;
      if (!context) continue;
      const nodes = compiled.evaluate(context, XPathResult.ORDERED_NODE_ITERATOR_TYPE);
      for (let node; node = nodes.iterateNext(); ) {
        const element2 = node instanceof Element ? node : node instanceof Attr ? node.ownerElement : node.parentElement;
        if (element2) found.add(element2);
      }
    }
    return [...found];
  }

  // page/src/dom/hover.ts
  var HOVER = /(?<!\\):hover\b/g;
  var NOT_HOVER = /:not\([^()]*:hover[^()]*\)/g;
  var bySheet = /* @__PURE__ */ new WeakMap();
  function effectOf({ display, visibility, opacity }) {
    if (display === "none" || visibility === "hidden" || opacity === "0") return "hides";
    return display || visibility || opacity ? "shows" : void 0;
  }
  function collect(rules, outer, found) {
    for (const rule of rules) {
      let selector = outer;
      if (rule instanceof CSSStyleRule) selector = rule.selectorText.replace(/(?<!\\)&/g, () => `:is(${outer})`);
      else if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
      else if (rule instanceof CSSImportRule && rule.styleSheet) found.push(...selectorsOf(rule.styleSheet));
      const { style, cssRules } = rule;
      const effect = style && selector.includes(":hover") && effectOf(style);
      for (const one of effect ? splitSelectors(selector) : []) {
        const negated = one.replace(NOT_HOVER, ":is(*)");
        if (one.endsWith(":hover") && !style?.opacity) continue;
        if (negated !== one) {
          if (effect === "hides") found.push(negated);
        } else if (effect === "shows" && one.includes(":hover")) found.push(one.replace(HOVER, ":is(*)"));
      }
      if (cssRules?.length) collect(cssRules, selector, found);
    }
  }
  function selectorsOf(sheet) {
    let rules;
    try {
      rules = sheet.cssRules;
    } catch {
      return [];
    }
    let known = bySheet.get(sheet);
    if (known?.rules !== rules.length) {
      known = { rules: rules.length, selectors: [] };
      collect(rules, ":root", known.selectors);
      bySheet.set(sheet, known);
    }
    return known.selectors;
  }
  var HoverRules = class {
    byRoot = /* @__PURE__ */ new Map();
    reveal(element2) {
      const root2 = rootOf(element2);
      let selector = this.byRoot.get(root2);
      if (selector === void 0) {
        const sheets = [...root2.styleSheets, ...root2.adoptedStyleSheets].filter((sheet) => !sheet.disabled);
        selector = sheets.flatMap(selectorsOf).join();
        this.byRoot.set(root2, selector);
      }
      return selector !== "" && element2.matches(`:is(${selector})`);
    }
  };
  function showsOnHover(element2) {
    const rules = new HoverRules();
    return closest(element2, (around3) => rules.reveal(around3)) !== void 0;
  }

  // page/src/acting/surroundings.ts
  var MAX_NODES = 300;
  var MAX_TEXT_CHARS = 600;
  var MAX_HEADING_CHARS = 160;
  var LEVELS_WITH_SMALL_PRINT = 2;
  var DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal";
  var HEADING = "h1, h2, h3, h4, h5, h6, legend, [role=heading]";
  var BUTTON = "button, [role=button], input[type=submit], input[type=button]";
  var UNRELATED = "nav, select, textarea, script, style, svg, [contenteditable]:not([contenteditable=false]), [role=menu], [role=menuitem], [role=tablist]";
  var BOUNDARY = "li, tr, article, section, aside, nav, main, body, [role=row], [role=listitem], [role=menu]";
  var is = (element2, selector) => Element.prototype.matches.call(element2, selector);
  function isHidden(element2) {
    const isDrawn = Element.prototype.checkVisibility.call(element2, { visibilityProperty: true });
    return !isDrawn && getComputedStyle(element2).display !== "contents";
  }
  var Reader = class {
    nodesLeft = MAX_NODES;
    get isSpent() {
      return this.nodesLeft <= 0;
    }
    /** The drawn text in `root`, with its first heading apart. */
    read(root2) {
      const passage = { heading: "", text: "", hasButton: false };
      this.visit(root2, passage);
      return passage;
    }
    /** The limit on nodes also bounds how deep this recurses. */
    visit(node, passage) {
      this.nodesLeft--;
      if (node instanceof Text) passage.text += node.data.slice(0, MAX_TEXT_CHARS);
      if (!(node instanceof Element) || is(node, UNRELATED) || isHidden(node)) return;
      if (is(node, BUTTON)) {
        passage.hasButton = true;
      } else if (!passage.heading && is(node, HEADING)) {
        const heading = { heading: " ", text: "", hasButton: false };
        this.visitChildren(node, heading);
        passage.heading = tidy(heading.text);
      } else {
        passage.text += " ";
        this.visitChildren(node, passage);
        passage.text += " ";
      }
    }
    visitChildren(element2, passage) {
      const slotted = element2 instanceof HTMLSlotElement ? element2.assignedNodes() : [];
      for (const node of slotted) if (!this.isSpent) this.visit(node, passage);
      let child = slotted.length ? null : firstChildOf(shadowRootOf(element2) ?? element2);
      for (; child && !this.isSpent; child = nextSiblingOf(child)) this.visit(child, passage);
    }
  };
  function inDialog(dialog, reader) {
    const [title] = referencedBy(dialog, "aria-labelledby").map((label2) => reader.read(label2));
    const passage = reader.read(dialog);
    const heading = title?.heading || title?.text || passage.heading || attribute(dialog, "aria-label") || "";
    return { ...passage, heading };
  }
  function previousSiblingOf(node) {
    return Reflect.get(Node.prototype, "previousSibling", node);
  }
  function onPage(control, reader) {
    const found = { heading: "", text: "", hasButton: false };
    const explainsButton = ({ hasButton, heading, text }) => hasButton && (heading + text).trim() !== "";
    let level = 0;
    for (const at of lineageOf(control)) {
      if (at !== control && is(at, BOUNDARY) || !parentNodeOf(at) || reader.isSpent) break;
      const next = level++ < LEVELS_WITH_SMALL_PRINT && Reflect.get(Element.prototype, "nextElementSibling", at);
      const smallPrint = next && is(next, "p, small, span") && reader.read(next);
      if (smallPrint && !smallPrint.hasButton) found.text += smallPrint.text;
      for (let node = previousSiblingOf(at); node && !reader.isSpent; node = previousSiblingOf(node)) {
        const passage = reader.read(node);
        if (explainsButton(passage)) return found;
        found.text = passage.text + found.text;
        if (passage.heading) return { ...found, heading: passage.heading };
      }
    }
    return found;
  }
  function surroundingsOf(control) {
    const dialog = closest(control, (at) => is(at, DIALOG));
    const passage = dialog ? inDialog(dialog, new Reader()) : onPage(control, new Reader());
    const text = tidy(passage.text);
    return {
      heading: shorten(tidy(passage.heading), MAX_HEADING_CHARS),
      // A dialog says what matters first. On a page, that is what stands nearest to the control.
      text: dialog ? shorten(text, MAX_TEXT_CHARS) : text.slice(-MAX_TEXT_CHARS).toWellFormed(),
      inDialog: dialog !== void 0
    };
  }

  // page/src/acting/controls.ts
  var PRESSABLE = /^(button|link|checkbox|radio|switch|tab|option|menuitem\w*)$/;
  function isPressable(element2) {
    return PRESSABLE.test(roleOf(element2));
  }
  function isControl(element2) {
    return CONTROL_ROLES.has(roleOf(element2));
  }
  function labelsOf2(element2) {
    const { labels } = element2;
    return labels instanceof NodeList ? [...labels] : [];
  }
  function controlAt(hit) {
    for (const at of lineageOf(hit)) {
      if (isControl(at)) return at;
      if (at instanceof HTMLLabelElement && at.control) return at.control;
    }
    return void 0;
  }
  function reaches(hit, target) {
    return encloses(target, hit) || labelsOf2(target).length > 0 && controlAt(hit) === target;
  }
  function interceptor(hit, target) {
    const labelled = target instanceof HTMLLabelElement ? target.control : null;
    const acts = (at) => at !== labelled && (isControl(at) || attribute(at, "onclick") !== null);
    const first = closest(hit, (at) => at === target || acts(at));
    return first && first !== target && encloses(target, first) ? first : void 0;
  }
  function formOf(element2) {
    const { form } = element2;
    if (form instanceof HTMLFormElement) return form;
    return closest(element2, (at) => at instanceof HTMLFormElement);
  }
  function isSubmitButton(element2) {
    const isButton = element2 instanceof HTMLButtonElement || element2 instanceof HTMLInputElement;
    return isButton && element2.form !== null && /^(submit|image)$/.test(element2.type);
  }
  function fieldsOf(form) {
    return [...Reflect.get(HTMLFormElement.prototype, "elements", form)];
  }
  function describeControl(element2, submits = isSubmitButton(element2)) {
    const form = formOf(element2);
    const holdsCard = (field2) => !!field2.value && sensitiveKindOf(field2) === "card";
    const formHoldsCard = !!form && fieldsOf(form).some(holdsCard);
    return { element: describe(element2), submits, formHoldsCard, surroundings: surroundingsOf(element2) };
  }
  function submitterOf(field2) {
    const form = formOf(field2);
    return form && fieldsOf(form).find(isSubmitButton);
  }
  function controlOnEnter(focused) {
    const pressesItself = /^(button|link)$/.test(roleOf(focused));
    const form = focused instanceof HTMLInputElement && !pressesItself ? focused.form : null;
    return form ? describeControl(submitterOf(focused) ?? focused, true) : describeControl(focused);
  }

  // page/src/dom/editors.ts
  var SMALLEST_SIDE = 8;
  var MOST_LEVELS = 4;
  function isTiny(element2) {
    const { width, height } = element2.getBoundingClientRect();
    return Math.min(width, height) < SMALLEST_SIDE;
  }
  function editorFedBy(element2) {
    const takesCode = element2 instanceof HTMLTextAreaElement && !element2.spellcheck && attribute(element2, "autocorrect") === "off";
    if (!(takesCode || Reflect.get(element2, "editContext")) || attribute(element2, "tabindex") === "-1") return void 0;
    const { position, opacity } = getComputedStyle(element2);
    if (position !== "absolute" || !element2.checkVisibility({ visibilityProperty: true })) return void 0;
    const around3 = [...lineageOf(element2).drop(1).take(MOST_LEVELS)];
    if (opacity !== "0" && !isTiny(element2) && !around3.slice(0, 1).some(isTiny)) return void 0;
    const editor = around3.find((it) => !isTiny(it));
    return editor instanceof HTMLElement && isVisible(editor) ? editor : void 0;
  }

  // page/src/acting/geometry.ts
  function boxOf(element2) {
    return Element.prototype.getBoundingClientRect.call(element2);
  }
  function centreOf({ x, y, width, height }) {
    return { x: x + width / 2, y: y + height / 2 };
  }
  function holds({ x, y, width, height }, point) {
    return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
  }
  function overlap(one, other) {
    const [x, y] = [Math.max(one.left, other.left), Math.max(one.top, other.top)];
    const [width, height] = [Math.min(one.right, other.right) - x, Math.min(one.bottom, other.bottom) - y];
    return width > 0 && height > 0 ? new DOMRect(x, y, width, height) : void 0;
  }
  function viewport() {
    const { offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
    return new DOMRect(offsetLeft, offsetTop, width, height);
  }
  function outward({ x, y }) {
    const { left, top: top2 } = viewport();
    return { x: x - left, y: y - top2 };
  }
  function inward({ x, y }) {
    const { left, top: top2 } = viewport();
    return { x: x + left, y: y + top2 };
  }
  function outwardRect(box) {
    return { ...outward(box), width: box.width, height: box.height };
  }
  function partsOf(element2) {
    const drawn = (boxes) => [...boxes].filter(({ width, height }) => width > 0 && height > 0);
    const own = drawn(Element.prototype.getClientRects.call(element2));
    if (own.length) return own;
    const content = document.createRange();
    content.selectNodeContents(element2);
    return drawn(content.getClientRects());
  }
  function around(points) {
    const [xs, ys] = [points.map(({ x: x2 }) => x2), points.map(({ y: y2 }) => y2)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return new DOMRect(x, y, Math.max(...xs) - x, Math.max(...ys) - y);
  }
  function cornersOf({ x, y, width, height }) {
    return [x, x + width].flatMap((across) => [y, y + height].map((down) => ({ x: across, y: down })));
  }
  function boundsOf(element2) {
    const box = boxOf(element2);
    const parts = box.width && box.height ? [] : partsOf(element2).slice(0, 1e3);
    return parts.length ? around(parts.flatMap(cornersOf)) : box;
  }
  function isFrame(element2) {
    if (element2 instanceof HTMLObjectElement) return element2.contentWindow !== null;
    return element2.matches("iframe, frame, embed, fencedframe");
  }
  function linearTransformOf(element2) {
    const { rotate, scale, transform } = getComputedStyle(element2);
    const steps = [
      /^\S+deg$/.test(rotate) ? `rotate(${rotate})` : "",
      scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2).join()})`,
      transform === "none" ? "" : transform
    ];
    const { a, b, c, d } = new DOMMatrix(steps.join(" ").trim());
    return new DOMMatrix([a, b, c, d, 0, 0]);
  }
  function frameMatrix(frame) {
    const linear = new DOMMatrix();
    for (const at of lineageOf(frame)) {
      linear.preMultiplySelf(linearTransformOf(at));
      if (at.matches(":modal, :popover-open")) break;
    }
    const box = boxOf(frame);
    const { offsetWidth, offsetHeight, clientLeft, clientTop } = frame;
    const expected = Math.abs(linear.a) * offsetWidth + Math.abs(linear.c) * offsetHeight;
    const zoom = expected && Math.abs(box.width - expected) > 1 ? box.width / expected : 1;
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    const centre = centreOf(box);
    return new DOMMatrix().translate(centre.x, centre.y).multiply(linear.scale(zoom)).translate(
      clientLeft + parseFloat(paddingLeft) - offsetWidth / 2,
      clientTop + parseFloat(paddingTop) - offsetHeight / 2
    );
  }
  function placeFrame(frame) {
    const { a, b, c, d, e, f } = frameMatrix(frame);
    const origin = outward({ x: e, y: f });
    const drawn = frame.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const matrix = [a, b, c, d, origin.x, origin.y].map((n) => n || 0);
    return { matrix, bounds: outwardRect(boxOf(frame)), drawn };
  }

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

  // page/src/acting/options.ts
  var MOST_LABELS = 40;
  var MOST_OPTIONS = 3e3;
  var MOST_CHANGES = 500;
  var NEARBY = 80;
  var OPTIONS = "[role=option], [role^=menuitem], [role=treeitem]";
  var TOGGLES = "input[type=radio], input[type=checkbox], [role=radio], [role=checkbox]";
  var changed = /* @__PURE__ */ new Set();
  var observer;
  function watchForOptions() {
    observer?.disconnect();
    changed = /* @__PURE__ */ new Set();
    const watching3 = observer = new MutationObserver((records) => {
      for (const { target, addedNodes, type } of records) {
        for (const node of type === "childList" ? addedNodes : [target]) if (node instanceof Element) changed.add(node);
      }
      if (changed.size > MOST_CHANGES) watching3.disconnect();
    });
    watching3.observe(document, { subtree: true, childList: true, attributeFilter: ["class", "style", "hidden", "open"] });
    untilIdle().addEventListener("abort", stopWatchingForOptions);
  }
  function stopWatchingForOptions() {
    observer?.disconnect();
    changed.clear();
  }
  function isSelected(option) {
    if (option instanceof HTMLInputElement) return option.checked;
    const stated = ["aria-checked", "aria-pressed", "aria-selected"].map((name) => attribute(option, name));
    return stated.find((state) => state !== null) === "true";
  }
  function optionsInside(list) {
    const options = queryAll(OPTIONS, list);
    const all = options.length ? options : queryAll(TOGGLES, list);
    return all.slice(0, MOST_OPTIONS).filter((it) => attribute(it, "aria-hidden") !== "true" && (isVisible(it) || visibleLabelOf(it)));
  }
  function rowsNear(field2) {
    const home = boxOf(field2);
    const isNear2 = (it) => {
      const box = boxOf(it);
      const gap = Math.max(box.top - home.bottom, home.top - box.bottom, box.left - home.right, home.left - box.right);
      return gap < NEARBY;
    };
    const fresh = [...changed].filter((it) => it.isConnected && !encloses(it, field2) && !encloses(field2, it));
    const lists = fresh.filter(
      (it) => isNear2(it) || it.parentElement && !encloses(it.parentElement, field2) && isNear2(it.parentElement)
    );
    return rowsIn(lists);
  }
  function rowsIn(lists) {
    const isBlock2 = (it) => !getComputedStyle(it).display.startsWith("inline");
    const blocks = lists.flatMap((list) => [list, ...list.querySelectorAll("*")].slice(0, MOST_OPTIONS)).filter(isBlock2);
    const isRow = (it) => it.matches("li") || ![...it.children].some(isBlock2);
    const rows = [...new Set(blocks)].filter((it) => isRow(it) && it.textContent.trim() && isVisible(it));
    return rows.filter((row) => !rows.some((outer) => outer !== row && outer.contains(row)));
  }
  function optionsOf(field2) {
    const owner = closest(field2, (at) => at.matches("[aria-controls], [aria-owns]")) ?? field2;
    const owned = ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(owner, name));
    const stated = [field2, ...owned].flatMap(optionsInside);
    if (stated.length) return [...new Set(stated)];
    const isFresh = (it) => rootOf(it) !== document || closest(it, (at) => changed.has(at) && !encloses(at, field2));
    const fresh = queryAll(OPTIONS).slice(0, MOST_OPTIONS).filter((it) => isFresh(it) && isVisible(it));
    if (fresh.length) return fresh;
    const unmarked = rowsIn(owned.filter((list) => list.matches("[role=listbox], [role=menu]")));
    return unmarked.length ? unmarked : rowsNear(field2);
  }
  function bestMatches(candidates, wanted, textsOf) {
    const fold2 = (text) => tidy(text).normalize("NFKC").toLowerCase();
    const words2 = (text) => ` ${fold2(text).replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
    const texts = candidates.map(textsOf);
    const tests = [
      ([label2 = ""]) => tidy(label2) === tidy(wanted),
      (all) => all.includes(wanted),
      (all) => all.some((text) => fold2(text) === fold2(wanted)),
      ([label2 = ""]) => words2(wanted).trim() !== "" && words2(label2).includes(words2(wanted))
    ];
    for (const [rank, test] of tests.entries()) {
      const found = candidates.filter((_, n) => test(texts[n] ?? []));
      if (found.length) return { found, exact: rank < tests.length - 1 };
    }
    return { found: [], exact: false };
  }
  function findOptions({ node, wanted }) {
    const options = optionsOf(elementOf(node));
    const labelOf2 = (option) => nameOf(option, void 0, true);
    const textsOf = (option) => [
      labelOf2(option),
      ...["value", "data-value"].flatMap((name) => attribute(option, name) ?? [])
    ];
    const choice = (option, exact) => ({
      element: describe(option),
      exact,
      selected: isSelected(option)
    });
    const matched = wanted.map((text) => bestMatches(options, text, textsOf));
    const isWanted = (option) => matched.some(({ found }) => found.includes(option));
    return {
      matches: matched.map(({ found, exact }) => found.slice(0, MOST_LABELS).map((option) => choice(option, exact))),
      surplus: options.filter((option) => isSelected(option) && !isWanted(option)).map((option) => choice(option, true)),
      labels: options.slice(0, MOST_LABELS).map((option) => shorten(labelOf2(option), 80))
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
  var hasBeenDrawn = false;
  async function nextFrame() {
    await atMost(FRAME_LIMIT_MS, new Promise(requestAnimationFrame));
    hasBeenDrawn = true;
  }
  async function firstFrame() {
    if (hasBeenDrawn || window !== top) return;
    await nextFrame();
    await nextFrame();
  }
  function tasksDrained() {
    return atMost(
      BUSY_LIMIT_MS,
      scheduler.postTask(() => {
      }, { priority: "background" })
    );
  }

  // page/src/acting/values.ts
  var LONGEST_SHOWN = 200;
  var earlier = /* @__PURE__ */ new WeakMap();
  var intended = /* @__PURE__ */ new WeakMap();
  var committed = /* @__PURE__ */ new WeakMap();
  function valueOf(field2) {
    if (field2 instanceof HTMLSelectElement) return [...field2.selectedOptions].map(({ label: label2 }) => tidy(label2)).join(", ");
    const editor = editorFedBy(field2);
    if (editor) return editor.innerText.trim();
    const { is: is2 } = kindOf(field2);
    if (is2 === "toggle") return String(isSelected(field2));
    if (field2 instanceof HTMLInputElement || field2 instanceof HTMLTextAreaElement) {
      return (boxesFrom(field2) ?? [field2]).map(({ value }) => value).join("");
    }
    if (is2 === "slider") return attribute(field2, "aria-valuenow") ?? "";
    if (is2 === "editor" || is2 === "dropdown") return field2.innerText.trim();
    if (is2 !== "list" && !/^(group|generic)$/.test(roleOf(field2))) return "";
    return optionsInside(field2).filter(isSelected).map((option) => nameOf(option)).join(", ");
  }
  function rememberValue(field2) {
    earlier.set(field2, valueOf(field2));
  }
  function intend(field2, value) {
    intended.set(field2, value);
  }
  function likenessOf(field2, value, wanted) {
    const plain = (text) => isTextControl(field2) ? text.replace(/\r\n?/g, "\n") : tidy(text);
    const gist = (text) => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
    const [held, asked] = [plain(value), plain(wanted)];
    if (held === asked) return "same";
    if (asked && held.includes(asked)) return "contains";
    if (gist(asked) && gist(held) === gist(asked)) return "reformatted";
    const isFull = isTextControl(field2) && field2.maxLength > 0 && value.length >= field2.maxLength - 1;
    return isFull && held && asked.startsWith(held) ? "cut" : "different";
  }
  function complaintOf(field2, masked) {
    const { validationMessage = "", validity } = field2;
    if (validity?.valid !== false) return null;
    return masked && !validity.valueMissing ? "not valid" : shorten(validationMessage, LONGEST_SHOWN);
  }
  function readValue(field2, wanted, reveal2) {
    const value = valueOf(field2);
    const masked = !reveal2 && isSensitive(field2);
    return {
      shown: masked && value ? MASKED : shorten(value, LONGEST_SHOWN),
      masked,
      length: value.length,
      likeness: likenessOf(field2, value, wanted ?? intended.get(field2) ?? ""),
      changed: value !== earlier.get(field2),
      complaint: value ? complaintOf(field2, masked) : null
    };
  }
  function commit(field2) {
    field2.dispatchEvent(new Event("change", { bubbles: true }));
    committed.get(field2)?.abort();
    const done = new AbortController();
    committed.set(field2, done);
    const options = { capture: true, signal: AbortSignal.any([done.signal, untilIdle()]) };
    const dropRepeat = (event) => {
      if (event.target !== field2 || !event.isTrusted) return;
      event.stopImmediatePropagation();
      done.abort();
    };
    const root2 = field2.getRootNode();
    (root2 instanceof ShadowRoot ? root2 : window).addEventListener("change", dropRepeat, options);
    field2.addEventListener("input", () => done.abort(), options);
  }
  var isReadingCurrent;
  function forgetReading() {
    isReadingCurrent = void 0;
  }
  var hasOutdatedReading = () => isReadingCurrent?.() === false;
  async function readField(request) {
    const { node, wanted, reveal: reveal2 } = request;
    const field2 = elementOf(node);
    isReadingCurrent = () => false;
    const value = await readCommitting(field2, request);
    isReadingCurrent = () => JSON.stringify(readValue(field2, wanted, reveal2)) === JSON.stringify(value);
    return value;
  }
  async function readCommitting(field2, { wanted, commit: commits, reveal: reveal2 }) {
    const read = async () => {
      const value = readValue(field2, wanted, reveal2);
      if (value.likeness === "same") return value;
      if (editorFedBy(field2)) await nextFrame();
      await tasksDrained();
      return readValue(field2, wanted, reveal2);
    };
    const before = commits === "unlessDifferent" ? await read() : void 0;
    if (before?.likeness === "different") return before;
    if (commits !== "no" && isTextControl(field2) && valueOf(field2) !== earlier.get(field2)) commit(field2);
    return read();
  }

  // page/src/acting/fields.ts
  var TEXT_TYPES = /^(text|search|email|tel|url|password|number)$/;
  var NATIVE_TYPES = /^(color|date|datetime-local|month|range|time|week)$/;
  var FIELDS2 = "input, textarea, select, [contenteditable], [role], [aria-haspopup]";
  var WIDEST_BOX = 72;
  function isTextControl(element2) {
    if (element2 instanceof HTMLTextAreaElement) return !editorFedBy(element2);
    return element2 instanceof HTMLInputElement && TEXT_TYPES.test(element2.type);
  }
  function takesText(element2) {
    return isTextControl(element2) || element2 instanceof HTMLElement && element2.isContentEditable || editorFedBy(element2) !== void 0;
  }
  function boxesFrom(field2) {
    const isBox = (it) => it instanceof HTMLInputElement && TEXT_TYPES.test(it.type) && (it.maxLength === 1 || it.maxLength < 0 && it.value.length < 2 && boxOf(it).width < WIDEST_BOX && /numeric|tel/.test(it.inputMode + it.type) || it.autocomplete === "one-time-code" && boxOf(it).width < WIDEST_BOX);
    if (!isBox(field2)) return void 0;
    for (const group of lineageOf(field2).drop(1).take(3)) {
      const inputs2 = [...group.querySelectorAll("input:not([type=hidden])")].filter(isRendered);
      const boxes = inputs2.filter(isBox);
      const inRow = boxes.every((box) => Math.abs(boxOf(box).y - boxOf(field2).y) < 4);
      if (boxes.length >= 4 && boxes.length <= 12 && inRow) return boxes[0] === field2 ? boxes : void 0;
    }
    return void 0;
  }
  function numberIn(element2, name) {
    const value = parseFloat(attribute(element2, name) ?? "");
    return Number.isFinite(value) ? value : null;
  }
  function opensList(element2) {
    return roleOf(element2) === "combobox" || /^(listbox|menu|true|tree)$/.test(attribute(element2, "aria-haspopup") ?? "");
  }
  function kindOf(element2) {
    if (element2 instanceof HTMLSelectElement) return { is: "native" };
    if (element2 instanceof HTMLTextAreaElement) return { is: editorFedBy(element2) ? "editor" : "lines" };
    if (element2 instanceof HTMLInputElement) {
      if (NATIVE_TYPES.test(element2.type)) return { is: "native" };
      if (element2.type === "file") return { is: "file" };
      if (TEXT_TYPES.test(element2.type)) {
        if (element2.readOnly && opensList(element2)) return { is: "dropdown" };
        const boxes = boxesFrom(element2);
        if (boxes) return { is: "boxes", boxes: boxes.map(idOf) };
        return { is: element2.type === "number" ? "number" : "line" };
      }
    }
    if (isEditingHost(element2) || Reflect.get(element2, "editContext")) return { is: "editor" };
    const role = roleOf(element2);
    if (/^(checkbox|switch|menuitemcheckbox)$/.test(role) || attribute(element2, "aria-pressed") !== null) {
      return { is: "toggle", radio: false };
    }
    if (/^(radio|menuitemradio)$/.test(role)) return { is: "toggle", radio: true };
    if (/^(slider|spinbutton)$/.test(role)) {
      return { is: "slider", min: numberIn(element2, "aria-valuemin"), max: numberIn(element2, "aria-valuemax") };
    }
    if (/^(listbox|radiogroup)$/.test(role)) {
      return { is: "list", multiple: attribute(element2, "aria-multiselectable") === "true" };
    }
    if (opensList(element2)) return { is: "dropdown" };
    return { is: isPressable(element2) ? "pressable" : "other" };
  }
  function fieldFor(element2) {
    const isField2 = (it) => !/^(other|pressable)$/.test(kindOf(it).is);
    const inside = () => queryAll(FIELDS2, element2).slice(0, 200).filter((it) => isRendered(it) && isField2(it));
    if (kindOf(element2).is === "dropdown") {
      return inside().find((it) => isTextControl(it) && !it.readOnly && isVisible(it)) ?? element2;
    }
    if (isField2(element2)) return element2;
    const outer = closest(element2, (at) => at instanceof HTMLLabelElement || isEditingHost(at));
    const stoodFor = outer instanceof HTMLLabelElement ? outer.control : outer;
    if (stoodFor) return stoodFor;
    const all = inside();
    const seen2 = all.filter((it) => isVisible(it) || visibleLabelOf(it) || editorFedBy(it));
    const [first, ...others] = seen2.length ? seen2 : all;
    return first && (!others.length || boxesFrom(first)?.length === others.length + 1) ? first : element2;
  }
  function groupKindOf(element2) {
    const toggles = queryAll("input, [role=radio], [role=checkbox]", element2).slice(0, 500).map(kindOf);
    const [first] = toggles;
    if (first?.is !== "toggle" || !toggles.every((it) => it.is === "toggle" && it.radio === first.radio))
      return void 0;
    return { is: "list", multiple: !first.radio };
  }
  function describeField(element2, reveal2, kind = kindOf(element2)) {
    rememberValue(element2);
    const locked = isTextControl(element2) || element2 instanceof HTMLInputElement && kind.is === "native";
    const readOnly = locked && element2.readOnly && kind.is !== "dropdown" || attribute(element2, "aria-readonly") === "true" || kind.is === "other" && roleOf(element2) === "textbox";
    return {
      element: describe(element2),
      kind,
      secret: sensitiveKindOf(element2) ?? null,
      readOnly,
      value: readValue(element2, null, reveal2),
      bounds: outwardRect(boundsOf(element2))
    };
  }
  function openField({ node, reveal: reveal2 }) {
    const field2 = fieldFor(elementOf(node));
    const own = kindOf(field2);
    const kind = own.is === "other" ? groupKindOf(field2) ?? own : own;
    const drawnByPage = field2.checkVisibility({ visibilityProperty: true }) && lineageOf(field2).drop(1).take(2).some(isVisible) && (kind.is !== "line" || roleOf(field2) === "combobox" || sensitiveKindOf(field2) === "code");
    if (kind.is !== "file" && !isVisible(field2) && !visibleLabelOf(field2) && !drawnByPage)
      return { blocked: { why: "hidden" } };
    if (isDisabled(field2)) return { blocked: { why: "disabled" } };
    const modal = document.querySelector(":modal");
    if (modal && !closest(field2, (at) => at.matches(":modal")))
      return { blocked: { why: "covered", by: describe(modal) } };
    if (closest(field2, (at) => at.matches("[inert]"))) return { blocked: { why: "unfocusable" } };
    if (kind.is === "dropdown" || kind.is === "line" || kind.is === "lines" || kind.is === "editor") watchForOptions();
    if (isTextControl(field2) && field2.readOnly && kind.is !== "dropdown") field2.focus({ preventScroll: true });
    return { ready: describeField(field2, reveal2, kind) };
  }

  // page/src/acting/events.ts
  function onTrusted(type, signal, listener) {
    addEventListener(type, (event) => void (event.isTrusted && listener(event)), { capture: true, signal });
  }
  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  function afterPage(event, last) {
    const done = new AbortController();
    for (const stop of event.composedPath()) {
      for (const capture of [true, false]) {
        const listener = (heard) => {
          const stopped = Reflect.get(heard, "cancelBubble");
          if (heard !== event || !(stopped || stop === window && !capture)) return;
          done.abort();
          last();
        };
        stop.addEventListener(event.type, listener, { capture, signal: done.signal });
      }
    }
    setTimeout(() => done.abort());
  }
  function announceValue(field2) {
    field2.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    field2.dispatchEvent(new Event("change", { bubbles: true }));
  }

  // page/src/acting/clipboard.ts
  var LONGEST_COPY = 2e5;
  function comparable(text) {
    return text.slice(0, LONGEST_COPY).replace(/\s+/g, "").slice(0, LONGEST_COPY / 4);
  }
  function watchClipboard(signal, seen2, pasteable, reveal2) {
    const noteCopy = (event) => {
      const focused = focusedElement();
      const selected = getSelection()?.toString() ?? "";
      afterPage(event, () => {
        const text = event.defaultPrevented ? event.clipboardData?.getData("text/plain") ?? "" : selected;
        seen2.copied = (focused ? maskedValue(focused, text, reveal2) : text).slice(0, LONGEST_COPY);
      });
    };
    onTrusted("copy", signal, noteCopy);
    onTrusted("cut", signal, noteCopy);
    onTrusted("paste", signal, (event) => {
      const offered = event.clipboardData?.getData("text/plain") ?? "";
      if (pasteable && offered && comparable(offered) === comparable(pasteable)) return;
      seen2.pasteRefused = true;
      swallow(event);
    });
  }

  // page/src/acting/native-ui.ts
  function hasNativeList(element2) {
    if (!(element2 instanceof HTMLSelectElement) || element2.multiple || element2.size > 1) return false;
    return getComputedStyle(element2, "::picker(select)").appearance !== "base-select";
  }
  function hasPicker(element2) {
    return element2 instanceof HTMLInputElement && /^(color|date|datetime-local|month|time|week)$/.test(element2.type);
  }
  function opensPicker({ key, altKey }, focused) {
    const isArrow = key === "ArrowDown" || key === "ArrowUp";
    const opensAny = key === " " || key === "F4" || altKey && isArrow;
    if (hasPicker(focused)) return opensAny || key === "Enter" && focused.type === "color";
    return hasNativeList(focused) && (opensAny || key === "Enter" || isArrow && navigator.userAgent.includes("Mac"));
  }
  function keepNativeUiClosed(signal, report2) {
    const prevent = (event, kind, instead) => afterPage(event, () => {
      if (event.defaultPrevented) return;
      event.preventDefault();
      instead?.();
      report2(kind);
    });
    const under = ({ clientX, clientY }) => elementAt(clientX, clientY);
    onTrusted("contextmenu", signal, (event) => prevent(event, "contextMenu"));
    onTrusted("mousedown", signal, (event) => {
      const hit = under(event);
      const select2 = hit && closest(hit, hasNativeList);
      if (hasNativeList(select2)) prevent(event, "picker", () => select2.focus());
    });
    onTrusted("mouseup", signal, (event) => {
      const focused = focusedElement();
      if (event.button === 1 && focused && takesText(focused)) afterPage(event, () => event.preventDefault());
    });
    onTrusted("keydown", signal, (event) => opensPicker(event, focusedElement()) && prevent(event, "picker"));
    const onClick = (event) => {
      const [first] = event.composedPath();
      if (hasPicker(first) || hasPicker(under(event))) prevent(event, "picker");
    };
    addEventListener("click", onClick, { capture: true, signal });
  }
  function closeOpenPicker() {
    const open2 = document.querySelector("select:open") ?? document.querySelector("input:open");
    if (!hasPicker(open2) && !hasNativeList(open2)) return false;
    open2.focus({ preventScroll: true });
    open2.blur();
    return true;
  }

  // page/src/acting/guard.ts
  var GESTURE = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick"];
  var LONGEST_WATCH_MS = 1e4;
  var guard;
  function nothingSeen() {
    const flags = { buttonDown: false, slipped: false, dropped: false, pasteRefused: false };
    return { presses: 0, stray: null, keptClosed: null, copied: null, invalid: null, ...flags };
  }
  function arm() {
    guard?.ended.abort();
    const ended = new AbortController();
    const signal = AbortSignal.any([ended.signal, untilIdle(), AbortSignal.timeout(LONGEST_WATCH_MS)]);
    addEventListener("pagehide", () => ended.abort(), { signal });
    return guard = { ended, signal, seen: nothingSeen() };
  }
  function keepClosed({ seen: seen2, signal }) {
    keepNativeUiClosed(signal, (kind) => seen2.keptClosed = kind);
  }
  function noteRefusedForm({ seen: seen2, signal }) {
    onTrusted("invalid", signal, ({ target }) => {
      const field2 = target;
      if (field2.form?.noValidate === false)
        seen2.invalid ??= [describe(field2), complaintOf(field2, isSensitive(field2)) ?? ""];
    });
    onTrusted("submit", signal, () => seen2.invalid = null);
  }
  function hitOf(event) {
    const [first] = event.composedPath();
    const outer = first instanceof Element ? first : document.documentElement;
    const inner = elementAt(event.clientX, event.clientY);
    return inner && encloses(outer, inner) ? inner : outer;
  }
  function guardPress(target, point, purpose) {
    const armed = arm();
    const { seen: seen2, signal } = armed;
    const home = centreOf(boundsOf(target));
    armed.drift = () => {
      const parts = target.isConnected ? partsOf(target) : [];
      const now = centreOf(boundsOf(target));
      const moved = { x: now.x - home.x, y: now.y - home.y };
      return parts.length && (moved.x || moved.y) && !parts.some((part) => holds(part, point)) ? moved : void 0;
    };
    let judged = false;
    armed.isUntouched = () => {
      const hit = judged ? null : elementAt(point.x, point.y);
      return hit !== null && reaches(hit, target) && !hit.matches(":hover");
    };
    const judge2 = (event) => {
      if (!seen2.stray && (event.type === "pointerdown" || !judged)) {
        const hit = hitOf(event);
        if (reaches(hit, target)) seen2.presses++;
        else seen2.stray = describe(hit);
        judged = true;
      }
      if (seen2.stray) return swallow(event);
      seen2.buttonDown = event.type.endsWith("down");
      if (purpose !== "press") return;
      if (event.type === "pointerup") seen2.slipped = !reaches(hitOf(event), target) && armed.drift?.() !== void 0;
      else if (seen2.slipped && event.type.endsWith("click")) swallow(event);
    };
    for (const type of [...GESTURE, "contextmenu"]) onTrusted(type, signal, judge2);
    keepClosed(armed);
    noteRefusedForm(armed);
  }
  function followPress() {
    return guard?.drift?.() ?? { x: 0, y: 0 };
  }
  function guardKeys(pasteable, reveal2) {
    const armed = arm();
    keepClosed(armed);
    noteRefusedForm(armed);
    for (const type of ["keydown", "keyup"]) onTrusted(type, armed.signal, () => armed.seen.presses++);
    watchClipboard(armed.signal, armed.seen, pasteable, reveal2);
  }
  function guardText(field2) {
    const { seen: seen2, signal } = arm();
    const judge2 = (event) => {
      const focused = focusedElement() ?? document.documentElement;
      if (encloses(field2, focused)) return;
      seen2.stray ??= describe(focused);
      swallow(event);
    };
    for (const type of ["keydown", "keypress", "beforeinput"]) onTrusted(type, signal, judge2);
  }
  function readGuard(disarm) {
    if (!guard) return nothingSeen();
    const { seen: seen2, ended } = guard;
    if (ended.signal.aborted) return seen2;
    seen2.dropped = guard.isUntouched?.() ?? false;
    if (disarm) {
      if (closeOpenPicker()) seen2.keptClosed = "picker";
      ended.abort();
    }
    return seen2;
  }
  function isGuardContent() {
    if (!guard) return false;
    const { presses, stray, slipped, buttonDown, keptClosed, invalid } = guard.seen;
    const awaitedPress = guard.drift !== void 0;
    return (presses > 0 || !awaitedPress) && !(stray || slipped || buttonDown || keptClosed || invalid);
  }

  // page/src/acting/waiting.ts
  var LOOK_AGAIN_MS = 80;
  async function frames(count) {
    for (let drawn = 0; drawn < count; drawn++) await nextFrame();
  }
  async function nextChange() {
    let observer2;
    const changed2 = new Promise((resolve) => {
      observer2 = new MutationObserver(resolve);
      observer2.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    });
    await atMost(LOOK_AGAIN_MS, changed2);
    observer2?.disconnect();
    await nextFrame();
  }
  function isAnimated(element2) {
    return document.getAnimations().some(({ effect, playState, timeline }) => {
      if (playState !== "running" || timeline !== document.timeline || !(effect instanceof KeyframeEffect)) return false;
      const { target, pseudoElement } = effect;
      if (!target || pseudoElement || effect.getComputedTiming().endTime === Infinity) return false;
      const moves2 = (property) => /^(transform|translate|scale|rotate|top|left|right|bottom|margin)/.test(property);
      return encloses(target, element2) && effect.getKeyframes().some((step) => Object.keys(step).some(moves2));
    });
  }
  async function moves(element2) {
    const before = boxOf(element2);
    await frames(2);
    const after = boxOf(element2);
    return ["x", "y", "width", "height"].some((side) => Math.abs(after[side] - before[side]) > 0.1);
  }

  // page/src/acting/scrolling.ts
  var MOST_FRAMES = 40;
  var FRAMES_TO_START = 4;
  var root = () => document.scrollingElement ?? document.documentElement;
  var offsetOf = (box, vertical) => vertical ? box.scrollTop : box.scrollLeft;
  var rangeOf = (box, vertical) => vertical ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;
  function scrolls(box, vertical) {
    if (rangeOf(box, vertical) < 1) return false;
    const overflow = (of) => getComputedStyle(of)[vertical ? "overflowY" : "overflowX"];
    const passedUp = overflow(document.documentElement) === "visible" ? document.body : null;
    if (box === root()) return !/hidden|clip/.test(overflow(passedUp ?? document.documentElement));
    return box !== passedUp && /auto|scroll/.test(overflow(box));
  }
  function scrollersAround(element2, vertical) {
    return [.../* @__PURE__ */ new Set([...lineageOf(element2), root()])].filter((box) => scrolls(box, vertical));
  }
  function shownPartOf(element2) {
    let shown = viewport();
    for (const at of lineageOf(element2).drop(1)) {
      if (at === document.body || at === document.documentElement) break;
      if (getComputedStyle(at).overflow !== "visible") shown = overlap(shown, boxOf(at)) ?? shown;
    }
    return shown;
  }
  function scrollPointTo(element2, place2, height) {
    for (const box of /* @__PURE__ */ new Set([...scrollersAround(element2, true), ...scrollersAround(element2, false)])) {
      const window2 = box === root() ? viewport() : boxOf(box);
      const { x, y } = place2();
      const left = x > window2.left && x < window2.right ? 0 : x - centreOf(window2).x;
      box.scrollBy({ left, top: y - window2.top - window2.height * height, behavior: "instant" });
    }
  }
  function reveal(element2) {
    if (!isRendered(element2)) return { blocked: { why: "hidden" } };
    const block = boundsOf(element2).height > viewport().height ? "start" : "center";
    element2.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    const box = boundsOf(element2);
    return overlap(box, viewport()) || holds(viewport(), box) ? { ready: null } : { blocked: { why: "outOfReach" } };
  }
  function mainScroller(vertical) {
    const { width, height } = viewport();
    const hits = [0.5, 0.2, 0.8].flatMap((x) => [0.5, 0.25, 0.75].flatMap((y) => elementAt(width * x, height * y) ?? []));
    const area = (box) => box.clientWidth * box.clientHeight;
    const panes = [...new Set(hits.flatMap((hit) => scrollersAround(hit, vertical)))].filter((box) => box !== root());
    panes.sort((a, b) => area(b) - area(a));
    const inDialog2 = panes.find((box) => box.closest(":modal, [aria-modal=true]"));
    const pageScrolls = scrolls(root(), vertical);
    const barely = rangeOf(root(), vertical) < 50;
    return inDialog2 ?? (pageScrolls && !barely ? root() : panes[0] ?? (pageScrolls ? root() : void 0));
  }
  var watched;
  function beginScroll({ node, vertical, by }) {
    const main = node === null ? mainScroller(vertical) : void 0;
    const boxes = node === null ? main ? [main] : [] : scrollersAround(elementOf(node), vertical);
    watched = { vertical, byWheel: by === null, starts: boxes.map((box) => [box, offsetOf(box, vertical)]) };
    if (by !== null) boxes[0]?.scrollBy({ [vertical ? "top" : "left"]: by, behavior: "instant" });
    return boxes.length > 0;
  }
  async function endScroll() {
    if (!watched?.starts[0]) return null;
    const { vertical, byWheel, starts } = watched;
    const nearest = watched.starts[0];
    watched = void 0;
    const offsets = () => starts.map(([box2]) => offsetOf(box2, vertical)).join();
    const mover = () => starts.find(([box2, start2]) => offsetOf(box2, vertical) !== start2);
    for (let frame = 0; byWheel && frame < MOST_FRAMES; frame++) {
      const before = offsets();
      await frames(1);
      if (offsets() === before && (mover() || frame >= FRAMES_TO_START)) break;
    }
    const [box, start] = mover() ?? nearest;
    const at = offsetOf(box, vertical);
    const scroller = box === root() ? null : describe(box);
    return { scroller, moved: Math.abs(at - start), at: Math.abs(at), most: rangeOf(box, vertical) };
  }

  // page/src/acting/aim.ts
  var MOST_PARTS = 12;
  var ALIGNMENTS = ["center", "end", "start"];
  var SAMPLES = [0.5, 0.25, 0.75, 0.06, 0.94].flatMap((down, _, all) => all.map((across) => ({ across, down }))).sort((a, b) => Math.hypot(a.across - 0.5, a.down - 0.5) - Math.hypot(b.across - 0.5, b.down - 0.5));
  function coveredBy(hit, target) {
    const outside = [...lineageOf(hit).filter((at) => !encloses(at, target))];
    const floats = (at) => /fixed|sticky/.test(getComputedStyle(at).position);
    const dialog = outside.find((at) => at.matches("dialog, [role$=dialog]")) ?? document.querySelector(":modal");
    const cover = dialog && !encloses(dialog, target) ? dialog : outside.find(floats) ?? controlAt(hit) ?? hit;
    return { why: "covered", by: describe(cover) };
  }
  function* pointsOn(element2) {
    const window2 = shownPartOf(element2);
    const shown = partsOf(element2).flatMap((part) => overlap(part, window2) ?? overlap(part, viewport()) ?? []);
    for (const { across, down } of SAMPLES) {
      for (const { x, y, width, height } of shown.slice(0, MOST_PARTS)) {
        yield { x: x + width * across, y: y + height * down };
      }
    }
  }
  function search(surface, target) {
    let cover;
    const inner = /* @__PURE__ */ new Map();
    for (const point of pointsOn(surface)) {
      const hit = elementAt(point.x, point.y);
      if (hit && reaches(hit, target)) {
        const control = interceptor(hit, target);
        if (!control) return { point, hit };
        if (!inner.has(control)) inner.set(control, { point, hit });
      } else if (hit && (!cover || encloses(cover, target))) cover = hit;
    }
    const [only] = inner.values();
    if (only && inner.size === 1 && !cover) return only;
    if (inner.size > 1) return { obstruction: { why: "crowded" } };
    if (!cover) return { obstruction: { why: "outOfReach" } };
    if (!encloses(cover, target) || document.querySelector(":modal")) return { obstruction: coveredBy(cover, target) };
    const ignores = getComputedStyle(surface).pointerEvents === "none" || closest(surface, (at) => at.matches("[inert]"));
    return { obstruction: ignores ? { why: "ignoresPointer" } : coveredBy(cover, target) };
  }
  function isTransparentControl(element2) {
    if (!element2.matches("input, select, textarea")) return false;
    const parent = parentOf(element2);
    return element2.checkVisibility({ visibilityProperty: true }) && parent !== null && isVisible(parent);
  }
  function surfacesOf(target) {
    const label2 = visibleLabelOf(target);
    if (isVisible(target)) return label2 ? [target, label2] : [target];
    return [...label2 ? [label2] : [], ...isTransparentControl(target) ? [target] : []];
  }
  function whyUnseen(target) {
    const over = showsOnHover(target) && closest(target, isVisible);
    if (over) return { why: "needsHover", over: idOf(over) };
    return { why: "hidden" };
  }
  function targetFor(element2) {
    if (isControl(element2) || getComputedStyle(element2).pointerEvents !== "none") return element2;
    return closest(element2, isPressable) ?? element2;
  }
  function isOff(element2) {
    const control = controlAt(element2);
    return isDisabled(element2) || control !== void 0 && isDisabled(control);
  }
  function spotOf(target, hit, point, purpose, scrolled) {
    const inFrame = isFrame(hit);
    if (purpose !== "hover" && !inFrame) guardPress(target, point, purpose);
    const focused = focusedElement();
    return {
      sighting: { point: outward(point), bounds: outwardRect(boundsOf(target)), scrolled },
      control: describeControl(controlAt(hit) ?? target),
      inFrame,
      leavesField: focused !== null && takesText(focused) && !encloses(target, focused)
    };
  }
  async function aim({ node, purpose, wary }) {
    const target = targetFor(elementOf(node));
    if (wary && isRendered(target) && !partsOf(target).some((part) => overlap(part, viewport()))) {
      target.scrollIntoView({ block: "center", behavior: "instant" });
    }
    const surfaces = surfacesOf(target);
    if (!surfaces[0]) return { blocked: whyUnseen(target) };
    if (purpose !== "hover" && isOff(target)) return { blocked: { why: "disabled" } };
    if (isAnimated(target) || wary && await moves(surfaces[0])) return { blocked: { why: "moving" } };
    let obstruction = { why: "outOfReach" };
    for (const block of [void 0, ...ALIGNMENTS]) {
      for (const surface of surfaces) {
        if (block) surface.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
        let found = search(surface, target);
        if (block && "point" in found) {
          await frames(1);
          elementOf(node);
          found = search(surface, target);
        }
        if ("point" in found) return { ready: spotOf(target, found.hit, found.point, purpose, wary || !!block) };
        if (obstruction.why === "outOfReach" || block === "center") obstruction = found.obstruction;
      }
    }
    surfaces[0].scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    return { blocked: obstruction };
  }
  function aimThroughFrame({ frame: node, point: inner, bounds }) {
    const frame = elementOf(node);
    if (!isVisible(frame)) return { blocked: { why: "hidden" } };
    if (isAnimated(frame)) return { blocked: { why: "moving" } };
    const place2 = () => frameMatrix(frame).transformPoint(inner);
    let obstruction = { why: "outOfReach" };
    for (const height of [void 0, 0.5, 0.85, 0.15]) {
      if (height) scrollPointTo(frame, place2, height);
      const point = place2();
      const hit = elementAt(point.x, point.y);
      if (hit === frame) {
        const matrix = frameMatrix(frame);
        const outer = around(cornersOf(bounds).map((corner) => matrix.transformPoint(corner)));
        return { ready: { point: outward(point), bounds: outwardRect(outer), scrolled: !!height } };
      }
      if (hit && obstruction.why === "outOfReach") obstruction = coveredBy(hit, frame);
    }
    return { blocked: obstruction };
  }
  function aimAtPoint({ point: shown, purpose }) {
    const point = inward(shown);
    const hit = elementAt(point.x, point.y);
    if (!hit) return "nothing";
    if (isFrame(hit)) {
      const { x, y } = frameMatrix(hit).inverse().transformPoint(point);
      return { frame: { frame: idOf(hit), point: { x, y } } };
    }
    const target = closest(hit, isPressable) ?? hit;
    return { element: { spot: spotOf(target, hit, point, purpose, false), disabled: isOff(target) } };
  }

  // page/src/acting/drop.ts
  var MOST_FRAMES2 = 40;
  var FRACTION = { before: 0.2, after: 0.8 };
  function siblingsHolding(one, other) {
    const others = new Map(lineageOf(other).map((at) => [parentOf(at), at]));
    const item = lineageOf(one).find((at) => others.has(parentOf(at)));
    const otherItem = item && others.get(parentOf(item));
    return item && otherItem && item !== otherItem ? [item, otherItem] : void 0;
  }
  function runsAcross(item) {
    const box = boxOf(item);
    const beside = (other) => other !== null && boxOf(other).width > 0 && Math.abs(boxOf(other).y - box.y) < 2 && Math.abs(boxOf(other).x - box.x) >= box.width / 2;
    return beside(item.previousElementSibling) || beside(item.nextElementSibling);
  }
  function stillThere(node) {
    try {
      return node === null ? void 0 : elementOf(node);
    } catch (error) {
      if (error instanceof NodeGone) return void 0;
      throw error;
    }
  }
  async function aimDrop({ node, side, dragged }) {
    const element2 = elementOf(node);
    for (let frame = 0; frame < MOST_FRAMES2 && isAnimated(element2); frame++) await frames(1);
    const source = stillThere(dragged);
    const [moved, neighbour] = (source && siblingsHolding(source, element2)) ?? [];
    const isPeer = moved && neighbour && moved.localName === neighbour.localName && neighbour.textContent === element2.textContent;
    const item = side && isPeer ? neighbour : element2;
    const across = runsAcross(item);
    const place2 = () => {
      const box = boundsOf(item);
      if (!side) return centreOf(overlap(box, shownPartOf(item)) ?? box);
      const reversed = across && getComputedStyle(item).direction === "rtl";
      const along = reversed ? 1 - FRACTION[side] : FRACTION[side];
      return { x: box.x + box.width * (across ? along : 0.5), y: box.y + box.height * (across ? 0.5 : along) };
    };
    if (!holds(shownPartOf(item), place2()))
      item.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const wrongSide = side === "before" ? neighbour?.nextElementSibling : neighbour?.previousElementSibling;
    return { point: outward(place2()), misplaced: side !== null && moved !== void 0 && wrongSide === moved };
  }

  // page/src/acting/focus.ts
  function hasFocus(element2) {
    const focused = focusedElement();
    return focused !== null && encloses(element2, focused) && !isFrame(focused);
  }
  function placeCaret(field2, caret) {
    const selection = getSelection();
    if (isTextControl(field2)) {
      field2.select();
      if (caret === "around") return;
      if (field2.selectionStart === null) selection?.modify("move", "forward", "documentboundary");
      else field2.setSelectionRange(field2.value.length, field2.value.length);
    } else if (field2 instanceof HTMLElement && field2.isContentEditable) {
      selection?.selectAllChildren(field2);
      if (caret !== "around") selection?.collapseToEnd();
    }
  }
  function takeFocus({ node, caret, exclusive }) {
    const named2 = elementOf(node);
    const field2 = isPressable(named2) ? named2 : fieldFor(named2);
    if (!isRendered(field2)) return { blocked: { why: "hidden" } };
    if (isDisabled(field2)) return { blocked: { why: "disabled" } };
    const had = hasFocus(field2);
    const before = focusedElement();
    if (had && !document.hasFocus()) window.focus();
    if (!had) {
      const holder = closest(field2, (at) => isEditingHost(at) || isPressable(at));
      for (const candidate of [field2, holder]) {
        if (hasFocus(field2) || !(candidate instanceof HTMLElement || candidate instanceof SVGElement)) continue;
        candidate.focus({ preventScroll: true });
      }
      field2.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
      if (!hasFocus(field2) && !(holder && hasFocus(holder))) {
        const now = focusedElement();
        const modal = document.querySelector(":modal");
        if (modal && !encloses(modal, field2)) return { blocked: { why: "covered", by: describe(modal) } };
        const taken = now && now !== document.body && (now !== before || isTextControl(field2));
        return { blocked: taken ? { why: "focusTaken", by: describe(now) } : { why: "unfocusable" } };
      }
    }
    if (!had || caret !== "kept") placeCaret(field2, caret);
    if (exclusive) guardText(field2);
    return { ready: null };
  }
  function readFocus({ pasteable, reveal: reveal2 }) {
    const focused = focusedElement();
    if (focused && isFrame(focused)) return { frame: idOf(focused) };
    guardKeys(pasteable, reveal2);
    if (!focused || focused === document.body && !isEditingHost(focused)) {
      return { here: { field: null, onEnter: null, onSpace: null, submitter: null } };
    }
    const submitter = submitterOf(focused);
    const onSpace = isPressable(focused) ? describeControl(focused) : null;
    return {
      here: {
        field: describeField(focused, reveal2),
        onEnter: controlOnEnter(focused),
        onSpace,
        submitter: submitter ? describe(submitter) : null
      }
    };
  }

  // page/src/acting/native-fields.ts
  var EXAMPLES = {
    color: "#1a73e8",
    date: "2031-12-24",
    "datetime-local": "2031-12-24T18:30",
    month: "2031-12",
    range: "42",
    time: "18:30",
    week: "2031-W52"
  };
  function setSelect(select2, values, append) {
    const options = [...select2.options].filter((option) => !option.hidden || option.selected);
    const labels = (some) => some.slice(0, MOST_LABELS).map(({ label: label2 }) => tidy(label2));
    const matching = (wanted) => bestMatches(options, wanted, ({ label: label2, value }) => [label2, value]);
    const [only, ...others] = values;
    const isCommaList = select2.multiple && only !== void 0 && !others.length && !matching(only).exact;
    const wantedOnes = isCommaList ? only.split(",").filter((part) => part.trim()) : values;
    if (!select2.multiple && wantedOnes.length !== 1) return { why: "oneValueOnly" };
    const chosen = new Set(append && select2.multiple ? select2.selectedOptions : []);
    for (const asked of wantedOnes) {
      const { found } = matching(asked);
      const wanted = isSensitive(select2) ? "that" : asked;
      const usable = found.filter((option) => !option.matches(":disabled"));
      if (!found.length) return { why: "noSuchOption", wanted, options: labels(options) };
      if (!usable[0]) return { why: "optionDisabled", wanted };
      if (new Set(usable.map(({ value }) => value)).size > 1) {
        const withValues = usable.slice(0, MOST_LABELS).map(({ label: label2, value }) => `${tidy(label2)} (value ${value})`);
        return { why: "severalOptions", wanted, options: withValues };
      }
      chosen.add(usable[0]);
    }
    for (const option of select2.multiple ? select2.options : chosen) option.selected = chosen.has(option);
    return null;
  }
  function normalised(type, text) {
    if (type === "range") return text && Number.isFinite(Number(text)) ? String(Number(text)) : void 0;
    if (type === "color") {
      const pen = CSS.supports("color", text) ? new OffscreenCanvas(1, 1).getContext("2d") : null;
      if (!pen) return void 0;
      pen.fillStyle = text;
      return pen.fillStyle.startsWith("#") ? pen.fillStyle : void 0;
    }
    const trial = document.createElement("input");
    trial.type = type;
    trial.value = text;
    return trial.value || !text ? trial.value : void 0;
  }
  function setField({ node, values, append }) {
    const field2 = elementOf(node);
    field2.focus({ preventScroll: true });
    field2.scrollIntoView({ block: "nearest", behavior: "instant" });
    if (field2 instanceof HTMLSelectElement) {
      const refusal = setSelect(field2, values, append);
      if (refusal) return refusal;
      intend(field2, valueOf(field2));
    } else {
      if (values.length !== 1) return { why: "oneValueOnly" };
      const value = normalised(field2.type, values.join().trim());
      if (value === void 0) return { why: "format", example: EXAMPLES[field2.type] ?? "" };
      field2.value = value;
      intend(field2, value);
    }
    announceValue(field2);
    return null;
  }

  // page/src/acting/selection.ts
  var MOST_CHARACTERS = 5e6;
  function occurrences(text, wanted) {
    const pattern = wanted.split(/\s+/).map((word2) => word2.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    return [...text.matchAll(new RegExp(pattern.join("\\s+"), "g"))];
  }
  function textUnder(scope) {
    let text = "";
    const starts = [];
    const pending = [scope];
    for (let next; text.length < MOST_CHARACTERS && (next = pending.pop()); ) {
      if (typeof next === "string") text += next;
      else if (next instanceof Text) {
        starts.push([next, text.length]);
        text += next.data;
      } else if (next instanceof Element && !isTextControl(next) && isRendered(next)) {
        const gap = next.localName === "br" || !getComputedStyle(next).display.startsWith("inline") ? ["\n"] : [];
        for (const part of [...gap, ...childrenOf(next).reverse(), ...gap]) pending.push(part);
      }
    }
    return { text, starts };
  }
  function selectInField(field2, wanted) {
    field2.focus();
    if (wanted === null) {
      field2.select();
      return field2.value ? 1 : 0;
    }
    const found = isSensitive(field2) ? [] : occurrences(field2.value, wanted);
    if (!found[0]) return 0;
    const [start, length] = [found[0].index, found[0][0].length];
    if (field2.selectionStart !== null) field2.setSelectionRange(start, start + length);
    else {
      const step = (how, times) => {
        for (let n = 0; n < times; n++) getSelection()?.modify(how, "forward", "character");
      };
      getSelection()?.modify("move", "backward", "documentboundary");
      step("move", start);
      step("extend", length);
    }
    return found.length;
  }
  function selectText({ node, text: wanted }) {
    const scope = node === null ? document.documentElement : elementOf(node);
    if (node !== null && !isVisible(scope)) return { blocked: { why: "hidden" } };
    if (isTextControl(scope)) return { ready: selectInField(scope, wanted) };
    const { text, starts } = textUnder(scope);
    const locate = (offset) => starts.findLast(([, start]) => start <= offset);
    const isSeen = ({ index }) => {
      const [holder] = locate(index) ?? [];
      const parent = holder && parentOf(holder);
      return !!parent && isVisible(parent);
    };
    const found = wanted === null ? [...text.matchAll(/\S(.*\S)?/gs)] : occurrences(text, wanted).slice(0, 100).filter(isSeen);
    if (!found[0]) return { ready: 0 };
    const [from, to] = [found[0].index, found[0].index + found[0][0].length];
    const [first, last] = [locate(from) ?? starts[0], locate(to - 1)];
    if (!first || !last) return { ready: 0 };
    const editor = closest(first[0], isEditingHost);
    if (editor instanceof HTMLElement) editor.focus({ preventScroll: true });
    else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const within = ([holder, start], offset) => Math.max(0, Math.min(holder.length, offset - start));
    getSelection()?.setBaseAndExtent(first[0], within(first, from), last[0], within(last, to));
    parentOf(first[0])?.scrollIntoView({ block: "nearest", behavior: "instant" });
    return { ready: found.length };
  }

  // page/src/acting/view.ts
  function showsSecret(field2) {
    const { type, value } = field2;
    return value !== "" && isSensitive(field2) && type !== "password" && field2.checkVisibility({ visibilityProperty: true });
  }
  function surveyView(withSecrets) {
    const { pageLeft = scrollX, pageTop = scrollY, scale = 1 } = visualViewport ?? {};
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = document.scrollingElement ?? document.documentElement;
    const shown = viewport();
    const bars = scale === 1 ? { x: innerWidth - clientWidth, y: innerHeight - clientHeight } : { x: 0, y: 0 };
    const fields = withSecrets ? queryAll("input, textarea, select").filter(showsSecret) : [];
    return {
      viewport: { x: pageLeft, y: pageTop, width: shown.width + bars.x, height: shown.height + bars.y },
      pageWidth: scrollWidth,
      pageHeight: scrollHeight,
      scrollbar: bars.x,
      pixelRatio: devicePixelRatio,
      pinch: scale,
      dark: matchMedia("(prefers-color-scheme: dark)").matches,
      secrets: fields.map((field2) => outwardRect(boxOf(field2)))
    };
  }

  // page/src/acting/index.ts
  var acting = {
    Aim: aim,
    AimThroughFrame: aimThroughFrame,
    AimAtPoint: aimAtPoint,
    AimDrop: aimDrop,
    FollowPress: followPress,
    ReadGuard: ({ disarm }) => readGuard(disarm),
    AwaitStir: nextChange,
    AwaitFrames: ({ count }) => frames(count),
    TakeFocus: takeFocus,
    ReadFocus: readFocus,
    SelectText: selectText,
    Reveal: ({ node }) => reveal(elementOf(node)),
    BeginScroll: beginScroll,
    EndScroll: endScroll,
    OpenField: openField,
    SetField: setField,
    ReadField: readField,
    FindOptions: findOptions,
    SurveyView: ({ withSecrets }) => surveyView(withSecrets),
    PlaceFrame: ({ frame }) => placeFrame(elementOf(frame)),
    MeasureElement: ({ node }) => outwardRect(boundsOf(elementOf(node)))
  };

  // page/src/guarding/index.ts
  var MAX_FIELDS = 200;
  var MAX_VALUES = 16;
  var MAX_VALUE_CHARS = 1280;
  var MAX_BUTTONS = 500;
  var world2 = globalThis;
  var inputs = document.getElementsByTagName("input");
  var verdicts = /* @__PURE__ */ new WeakMap();
  function kindOf2(field2) {
    const known = verdicts.get(field2);
    if (known?.value === field2.value) return known.kind;
    const kind = sensitiveKindOf(field2);
    verdicts.set(field2, { value: field2.value, kind });
    return kind;
  }
  function filledSensitiveFields() {
    const fields = /* @__PURE__ */ new Set([...metSensitiveFields(), ...Iterator.from(inputs).take(MAX_FIELDS)]);
    return [...fields].filter((field2) => field2.value && kindOf2(field2));
  }
  var hasSearchedShadows = false;
  function meetUnseenFields() {
    const fields = hasSearchedShadows ? [...document.querySelectorAll("input[type=password]")] : queryAll("input");
    hasSearchedShadows = true;
    const isUnlisted = (field2) => field2.matches("[type=password]") || field2.getRootNode() !== document;
    fields.filter(isUnlisted).slice(0, MAX_FIELDS).forEach(sensitiveKindOf);
  }
  var guarding = {
    ListCredentials({ thorough }) {
      if (thorough) meetUnseenFields();
      const fields = filledSensitiveFields().filter((field2) => !field2.autocomplete.includes("cc-exp"));
      const values = new Set(fields.map((field2) => field2.value).filter((value) => value.length <= MAX_VALUE_CHARS));
      return { values: [...values].slice(0, MAX_VALUES), holdsCard: fields.some((field2) => kindOf2(field2) === "card") };
    },
    Reserve: ({ reservation }) => (world2.tabwrightReservation ??= reservation) === reservation,
    ListButtons() {
      const buttons = queryAll("button, [role=button], input[type=submit], input[type=button]");
      return buttons.slice(0, MAX_BUTTONS).filter(isVisible).map((button) => describe(button).name);
    }
  };

  // page/src/seeing/model.ts
  var REF = "";
  function isBlock(item) {
    return "items" in item;
  }
  function hasLines(item) {
    return !isBlock(item) || headOf(item) !== void 0 || item.items.some(hasLines);
  }
  function headOf({ head, items }) {
    return head && (head.kind !== "group" || items.some(hasLines)) ? head : void 0;
  }
  function place(item, depth = 0, placed = []) {
    if (!isBlock(item)) {
      placed.push({ line: item, depth, bullet: false });
      return placed;
    }
    const start = placed.length;
    const head = headOf(item);
    if (head) placed.push({ line: head, depth, bullet: false });
    for (const inner of item.items) place(inner, head || item.bullet ? depth + 1 : depth, placed);
    const first = placed[start];
    if (item.bullet && first && first.line.kind !== "group") {
      first.depth = depth;
      first.bullet = first.line.kind === "text" ? !isOneLink(first.line) : first.line.kind === "control" && placed.length > start + 1;
    }
    return placed;
  }
  function linesOf(item) {
    return place(item).map(({ line }) => line);
  }
  function isOneLink({ text, marks }) {
    return marks.length === 1 && text.startsWith("[") && (text.endsWith(REF) || /^ \([a-z ,-]+\)$/.test(text.slice(text.indexOf(REF) + 1)));
  }
  function plainText({ text, marks, kind }) {
    const words2 = kind === "heading" ? text.replace(/^#+ /, "") : text;
    return marks.length ? words2.replace(/\[([^[\x7f]*)\]\x7f/g, "$1").replace(/ ?\x7f/g, "") : words2;
  }
  function quote(text) {
    return JSON.stringify(text.replaceAll(REF, "").toWellFormed());
  }
  function label({ role, name, guessed }) {
    return name ? `${role} ${guessed ? "~" : ""}${quote(name)} ${REF}` : `${role} ${REF}`;
  }
  function linkLabel({ name, guessed }) {
    return `[${guessed && name ? "~" : ""}${name}]${REF}`;
  }
  function send({ element: element2, role, name }) {
    return [idOf(element2), role, shorten(name, 80)];
  }
  function excerpt({ text, marks }, from, to) {
    const start = from <= 0 ? 0 : text.lastIndexOf(" ", from) + 1 || from;
    const space = text.indexOf(" ", to);
    const end = space < 0 ? Math.min(text.length, to + 30) : Math.min(space, to + 30);
    const refsBefore = (offset) => text.slice(0, offset).split(REF).length - 1;
    return {
      text: `${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`,
      marks: marks.slice(refsBefore(start), refsBefore(end))
    };
  }

  // page/src/seeing/limits.ts
  var MOST_ELEMENTS = 3e5;
  var MOST_CHARACTERS2 = 5e6;
  var LONGEST_TEXT_NODE = 1e6;
  var DEEPEST2 = 600;
  var UNDRAWN_TAGS = new Set(
    "head script style noscript template title desc defs metadata symbol clipPath mask annotation".split(" ")
  );
  function isDrawnChild(parent, child) {
    if (!(parent instanceof HTMLDetailsElement) || parent.open) return true;
    return child instanceof Element && child.checkVisibility();
  }

  // page/src/seeing/states.ts
  var LONGEST_VALUE = 1e3;
  var MOST_OPTIONS2 = 12;
  var CHECKABLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
  var RANGED = /^(slider|spinbutton|progressbar|meter|scrollbar|separator)$/;
  var TELLING_TYPES = /^(password|file|date|time|datetime-local|month|week|color)$/;
  function isField(element2) {
    return element2 instanceof HTMLInputElement || element2 instanceof HTMLTextAreaElement || element2 instanceof HTMLSelectElement;
  }
  function valueOf2({ element: element2, role, name }) {
    if (element2 instanceof HTMLSelectElement) return [...element2.selectedOptions].map(({ label: label2 }) => label2).join(", ");
    if (element2 instanceof HTMLInputElement) {
      if (element2.type === "file") return [...element2.files ?? []].map((file) => file.name).join(", ");
      if (/^(checkbox|radio|button|submit|reset|image)$/.test(element2.type)) return "";
    }
    if (isField(element2)) return editorFedBy(element2) ? "" : element2.value;
    if (element2 instanceof HTMLProgressElement) return element2.position < 0 ? "" : String(element2.value);
    if (element2 instanceof HTMLMeterElement) return String(element2.value);
    if (RANGED.test(role)) return attribute(element2, "aria-valuetext") ?? attribute(element2, "aria-valuenow") ?? "";
    if (role !== "combobox" || !(element2 instanceof HTMLElement) || element2.isContentEditable) return "";
    const shown = tidy(element2.innerText);
    return shown === name ? "" : shorten(shown, 100);
  }
  function checkedState(element2) {
    if (element2 instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element2.type)) {
      return element2.indeterminate && element2.type === "checkbox" ? "mixed" : element2.checked ? "checked" : "unchecked";
    }
    const stated = attribute(element2, "aria-checked");
    return stated === "mixed" ? "mixed" : stated === "true" ? "checked" : "unchecked";
  }
  function expandedState(element2) {
    const details = tagOf(element2) === "summary" && element2.parentElement;
    const popover = element2 instanceof HTMLButtonElement && element2.popoverTargetElement;
    let open2 = attribute(element2, "aria-expanded");
    if (details instanceof HTMLDetailsElement) open2 = String(details.open);
    else if (popover) open2 = String(popover.matches(":popover-open"));
    return open2 === "true" ? "expanded" : open2 === "false" ? "collapsed" : void 0;
  }
  function rangeOf2(element2) {
    const native = element2 instanceof HTMLInputElement;
    const bound = (end) => Number.parseFloat(attribute(element2, native ? end : `aria-value${end}`) ?? "");
    const [min, max] = [bound("min"), element2 instanceof HTMLProgressElement ? element2.max : bound("max")];
    const ends = [Number.isNaN(min) ? "" : `min=${min}`, Number.isNaN(max) ? "" : `max=${max}`];
    return ends.filter(Boolean).join(" ") || void 0;
  }
  function optionsOf2({ options }) {
    const shown = Iterator.from(options).filter((option) => !option.hidden).take(MOST_OPTIONS2);
    const labels = [...shown].map((option) => quote(shorten(tidy(option.label), 60)));
    const more = options.length > MOST_OPTIONS2 ? ` and ${options.length - labels.length} more` : "";
    return `options: ${labels.join(", ")}${more}`;
  }
  function statesOf({ element: element2, role }) {
    const states = [];
    const is2 = (name) => attribute(element2, `aria-${name}`) === "true";
    const field2 = isField(element2) ? element2 : void 0;
    if (CHECKABLE.test(role)) states.push(checkedState(element2));
    if (is2("pressed")) states.push("pressed");
    if (is2("selected")) states.push("selected");
    if (!/^(false)?$/.test(attribute(element2, "aria-current") ?? "")) states.push("current");
    states.push(expandedState(element2));
    if (isDisabled(element2)) states.push("disabled");
    if (is2("readonly") || field2 && "readOnly" in field2 && field2.readOnly) states.push("read-only");
    if (isEditingHost(element2)) states.push("editable");
    if (is2("required") || field2?.required) states.push("required");
    if (is2("invalid") || field2?.matches(":user-invalid")) states.push("invalid");
    if (attribute(element2, "draggable") === "true" && role !== "draggable") states.push("draggable");
    return states.filter((state) => state !== void 0);
  }
  function detailsOf(mark, reveal2) {
    const { element: element2, role, name } = mark;
    const details = [];
    const value = maskedValue(element2, valueOf2(mark), reveal2);
    const placeholder = isField(element2) && tidy(attribute(element2, "placeholder") ?? "");
    if (value === MASKED && isSensitive(element2)) details.push(`= ${MASKED}`);
    else if (value) details.push(`= ${quote(withoutUndrawn(shorten(value, LONGEST_VALUE)))}`);
    else if (placeholder && placeholder !== name) details.push(`placeholder=${quote(shorten(placeholder, 100))}`);
    if (value.length > LONGEST_VALUE) details.push(`(${value.length} characters)`);
    if (element2 instanceof HTMLInputElement && TELLING_TYPES.test(element2.type)) details.push(`type=${element2.type}`);
    if (RANGED.test(role)) details.push(rangeOf2(element2));
    if (isField(element2) && "multiple" in element2 && element2.multiple) details.push("multiple");
    details.push(...statesOf(mark));
    if (isField(element2) && element2.matches(":user-invalid") && value !== MASKED) {
      details.push(`(${quote(shorten(tidy(element2.validationMessage), 120))})`);
    }
    if (element2 instanceof HTMLSelectElement) details.push(optionsOf2(element2));
    return details.map((detail) => detail ? ` ${detail}` : "").join("");
  }
  function fingerprintOf(field2) {
    const complaint = field2.validity.customError ? field2.validationMessage : "";
    if (field2 instanceof HTMLSelectElement)
      return [...field2.selectedOptions].map(({ index }) => index).join() + complaint;
    const ticks = field2 instanceof HTMLInputElement ? `${field2.checked} ${field2.indeterminate}` : "";
    return `${ticks} ${field2.value} ${complaint}`;
  }

  // page/src/seeing/visible.ts
  var OPAQUE = /^(iframe|frame|object|embed|video|audio|canvas|textarea)$/;
  function renderVisible(root2, renderer, around3) {
    let [elements2, characters, cut] = [0, 0, false];
    function visit(element2, outer, depth) {
      const tag = tagOf(element2);
      if (UNDRAWN_TAGS.has(tag)) return "";
      const style = getComputedStyle(element2);
      const { display } = style;
      if (display === "none") return "";
      elements2++;
      const view = display === "inline" && lookInline(element2, style, outer, Infinity) || look(element2, style, display, outer);
      const it = { element: element2, tag, style, seen: view.inSight && !view.faded && style.visibility === "visible" };
      return renderer.element(it, () => {
        if (OPAQUE.test(tag) || style.contentVisibility === "hidden") return "";
        let content = "";
        let drawn;
        for (const child of childrenOf(element2)) {
          if (depth > DEEPEST2 || elements2 > MOST_ELEMENTS || characters >= MOST_CHARACTERS2) {
            cut = true;
            break;
          }
          if (!isDrawnChild(element2, child)) continue;
          if (child instanceof Element) content += visit(child, view, depth + 1);
          else if (child instanceof Text && it.seen && (drawn ??= drawsText(style))) {
            const text2 = child.substringData(0, MOST_CHARACTERS2 - characters);
            characters += text2.length;
            cut ||= text2.length < child.length;
            content += renderer.text(text2, it);
          }
        }
        return content;
      });
    }
    const parent = parentOf(root2);
    const text = isRendered(root2) ? visit(root2, around3 ?? (parent ? lookAt(parent) : pageSight()), 0) : "";
    return cut ? `${text}
… The page is larger or deeper than is read at once; select parts of it with ref.` : text;
  }
  function shownValue(element2, reveal2) {
    if (!isField(element2)) return void 0;
    if (element2 instanceof HTMLSelectElement) {
      return maskedValue(element2, [...element2.selectedOptions].map(({ label: label2 }) => label2).join(", "), reveal2);
    }
    if (element2 instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element2.type))
      return element2.checked ? "[x]" : "[ ]";
    return maskedValue(element2, element2.value.slice(0, MOST_CHARACTERS2), reveal2);
  }

  // page/src/seeing/text.ts
  var KEPT_BREAK = "";
  var KEPT_SPACE = "";
  var PARAGRAPH = "";
  var CELL = "";
  var EDGE = "";
  var parted = (text) => text.replace(/(?<=[(\x01\x02])\x05+|\x05+(?=[,.;:!?)’'\x01\x02])/g, "").replaceAll(EDGE, " ");
  function settle(text) {
    const breaks = (run) => run.includes(PARAGRAPH) ? "\n\n" : run.includes("\n") ? "\n" : " ";
    return parted(text).replace(/[ \n\x03\x04]{2,}|[\x03\x04]/g, breaks).trim();
  }
  var oneLine = (text) => parted(text).replace(/[\s\x01-\x04]+/g, " ").trim();
  var keep = (text) => text.replaceAll("\n", KEPT_BREAK).replaceAll(" ", KEPT_SPACE);
  var restore = (text) => text.replaceAll(KEPT_BREAK, "\n").replaceAll(KEPT_SPACE, " ");
  var prefixed = (text, first, rest) => keep(first + restore(settle(text)).replace(/\n(?=(.?))/g, (_, next) => `
${next ? rest : rest.trimEnd()}`));
  var EMPHASIS = {
    strong: "**",
    b: "**",
    em: "*",
    i: "*",
    del: "~~",
    s: "~~",
    code: "`",
    kbd: "`"
  };
  function around2(content, mark) {
    const words2 = oneLine(content);
    return words2 ? `${/^\s/.test(content) ? " " : ""}${mark(words2)}${content.endsWith(" ") ? " " : ""}` : content;
  }
  var TextRenderer = class {
    constructor(markdown, reveal2) {
      this.markdown = markdown;
      this.reveal = reveal2;
    }
    markdown;
    reveal;
    frames = [];
    inCode = false;
    rowsInTable = 0;
    tablesSeen = 0;
    itemNumber;
    render(root2) {
      return restore(settle(renderVisible(root2, this)));
    }
    text(text, { style }) {
      const spaces = style.whiteSpaceCollapse;
      if (spaces === "collapse") return collapse(text);
      return spaces === "preserve-breaks" ? text.split("\n").map(collapse).join(KEPT_BREAK) : keep(withoutUndrawn(text));
    }
    element(it, content) {
      const { element: element2, tag, style, seen: seen2 } = it;
      if (tag === "br") return KEPT_BREAK;
      const value = shownValue(element2, this.reveal);
      if (value !== void 0) return seen2 ? ` ${keep(withoutUndrawn(value))} ` : "";
      if (/^(i?frame|object|embed)$/.test(tag)) {
        if (!seen2 || element2.clientHeight < 4) return "";
        this.frames.push(element2);
        return `${PARAGRAPH}${REF}${PARAGRAPH}`;
      }
      const { display } = style;
      const text = this.structured(it, content);
      if (display === "inline" || display === "contents" || display === "table-cell") return text;
      return display.startsWith("inline") ? EDGE + text + EDGE : `
${text}
`;
    }
    structured(it, content) {
      const { element: element2, tag } = it;
      const role = roleOf(element2, tag);
      if (role === "row") return this.row(content);
      if (/^(cell|gridcell|columnheader|rowheader)$/.test(role)) {
        const span = element2 instanceof HTMLTableCellElement ? Math.min(element2.colSpan, 20) : 1;
        return content().replaceAll(CELL, "\n") + CELL.repeat(span);
      }
      if (/^(table|grid|treegrid)$/.test(role)) {
        const outer = this.rowsInTable;
        this.rowsInTable = 0;
        const text = content();
        this.rowsInTable = outer;
        this.tablesSeen++;
        return PARAGRAPH + text + PARAGRAPH;
      }
      if (role === "list") {
        const outer = this.itemNumber;
        this.itemNumber = element2 instanceof HTMLOListElement ? element2.start : void 0;
        const text = content();
        this.itemNumber = outer;
        return element2.parentElement?.closest("li") ? text : PARAGRAPH + text + PARAGRAPH;
      }
      if (role === "listitem") {
        const text = content();
        if (!oneLine(text)) return "";
        const bullet = this.itemNumber === void 0 ? "- " : `${this.itemNumber++}. `;
        return `
${prefixed(text, bullet, " ".repeat(bullet.length))}
`;
      }
      if (this.markdown && !this.inCode) return this.markedUp(it, role, content);
      return /^(paragraph|heading|blockquote)$/.test(role) || tag === "pre" ? PARAGRAPH + content() + PARAGRAPH : content();
    }
    row(content) {
      const tables = this.tablesSeen;
      const text = content();
      const cells = text.split(CELL).slice(0, -1).map(oneLine);
      if (this.tablesSeen > tables || cells.length < 2 || text.includes(REF)) return text.replaceAll(CELL, "\n");
      if (!cells.some(Boolean)) return "";
      if (!this.markdown) return `
${keep(cells.join("	"))}
`;
      const rule = this.rowsInTable++ ? "" : `|${" --- |".repeat(cells.length)}
`;
      return `
| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |
${rule}`;
    }
    markedUp({ element: element2, tag, seen: seen2 }, role, content) {
      if (role === "image") {
        const name = seen2 && nameOf(element2, role);
        const source = element2 instanceof HTMLImageElement && /^https?:/.test(element2.currentSrc) ? element2.currentSrc : "";
        return name ? `![${name}](${source})` : "";
      }
      const emphasis = EMPHASIS[tag];
      this.inCode = tag === "pre" || emphasis === "`" && !element2.querySelector("a");
      const text = content();
      this.inCode = false;
      if (role === "separator") return seen2 ? `${PARAGRAPH}---${PARAGRAPH}` : "";
      if (!/\S/.test(text)) return text;
      if (tag === "pre") {
        const code = restore(settle(text)).trimEnd();
        const fence = "`".repeat((code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
        const language = /\blang(?:uage)?-(\w+)/.exec(
          `${element2.className} ${element2.querySelector("code")?.className}`
        )?.[1];
        return PARAGRAPH + keep(`${fence}${language ?? ""}
${code}
${fence}`) + PARAGRAPH;
      }
      if (role === "heading") {
        const level = Number(attribute(element2, "aria-level") ?? tag.slice(1));
        return `${PARAGRAPH}${"#".repeat(level >= 1 && level <= 6 ? level : 2)} ${oneLine(text)}${PARAGRAPH}`;
      }
      if (role === "paragraph") return PARAGRAPH + text + PARAGRAPH;
      if (role === "blockquote") return PARAGRAPH + prefixed(text, "> ", "> ") + PARAGRAPH;
      if (element2 instanceof HTMLAnchorElement) {
        const elsewhere = /^(https?|mailto|tel):/.test(element2.href) && element2.href.split("#")[0] !== location.href.split("#")[0];
        const target = element2.href.replaceAll("(", "%28").replaceAll(")", "%29");
        return elsewhere ? around2(text, (words2) => `[${words2.replace(/^#+ /, "")}](${target})`) : text;
      }
      const plain = !emphasis || text.includes("\n") || emphasis === "`" && element2.querySelector("a");
      return plain ? text : around2(text, (words2) => emphasis + words2 + emphasis);
    }
  };
  function textOf(element2) {
    const renderer = {
      text: collapse,
      element({ style: { display }, tag }, content) {
        if (tag === "select" || tag === "br") return " ";
        const border = display === "inline" || display === "contents" ? "" : display.startsWith("inline") ? EDGE : " ";
        return border + content() + border;
      }
    };
    return oneLine(renderVisible(element2, renderer));
  }

  // page/src/seeing/context.ts
  var LONGEST_CONTEXT = 70;
  var LARGEST_RECORD = 80;
  var LANDMARK = /^(dialog|alertdialog|form|navigation|banner|contentinfo|complementary|search|region|menu|tabpanel|group)$/;
  function recordOf(element2) {
    const own = [element2, ...labelsOf(element2)].map((it) => it.textContent.trim()).join("").length;
    let plain;
    for (let around3 = element2.parentElement; around3 && !isPageRoot(around3); around3 = around3.parentElement) {
      if (around3.childElementCount > LARGEST_RECORD || around3.querySelectorAll("*").length > LARGEST_RECORD) break;
      if (around3.textContent.trim().length <= own) continue;
      if (/^(row|listitem|article)$/.test(roleOf(around3))) return around3;
      if (!plain && hasWordsBesideControls(around3)) plain = around3;
    }
    return plain;
  }
  function hasWordsBesideControls(element2) {
    const texts = document.createTreeWalker(element2, NodeFilter.SHOW_TEXT);
    for (let text; text = texts.nextNode(); ) {
      if (text.nodeValue?.trim() && !text.parentElement?.closest("a, button, select, script, style, [role=button]"))
        return true;
    }
    return false;
  }
  function contextOf(element2) {
    const record = recordOf(element2);
    const words2 = record && textOf(record);
    if (words2) return `in ${quote(shorten(words2, LONGEST_CONTEXT))}`;
    const landmark = closest(element2, (around3) => around3 !== element2 && LANDMARK.test(roleOf(around3)));
    if (!landmark) return "";
    const name = shorten(nameOf(landmark), LONGEST_CONTEXT);
    return `in ${roleOf(landmark)}${name && ` ${quote(name)}`}`;
  }
  function candidateOf(element2, withContext) {
    const described = describe(element2);
    if (!withContext) return { element: described, visible: true, context: "" };
    const visible = isVisible(element2);
    if (!visible && described.role === tagOf(element2)) described.name = shorten(attribute(element2, "id") ?? "", 40);
    return { element: described, visible, context: contextOf(element2) };
  }

  // page/src/seeing/select.ts
  var NAMED = "[aria-label], [aria-labelledby], [title], [placeholder], [alt], input, select, textarea, svg:has(> title)";
  var ROLE_SELECTOR = /^([\w-]+)(?:\[name=("(?:\\.|[^"\\])*")\])?$/;
  var MOST_LEVELS2 = 12;
  var InvalidSelector = class extends Error {
  };
  var isUsable = (element2) => isVisible(element2) || visibleLabelOf(element2) !== void 0 || CONTROL_ROLES.has(roleOf(element2)) && showsOnHover(element2);
  function suspectsFor(wanted, scopes) {
    const folded = wanted.toLowerCase();
    const suspects = /* @__PURE__ */ new Set();
    const isPart = (text) => {
      const part = text && text.length < folded.length * 4 + 500 && text.trim() && tidy(text).toLowerCase();
      return Boolean(part && folded.includes(part));
    };
    const addAround = (node) => {
      for (const around3 of lineageOf(node).take(MOST_LEVELS2)) {
        if (suspects.has(around3) || UNDRAWN_TAGS.has(tagOf(around3)) || isPageRoot(around3)) break;
        if (around3.childElementCount > folded.length + 8) break;
        suspects.add(around3);
      }
    };
    const starts = (text) => isPart(text) && folded.startsWith(tidy(text ?? "").toLowerCase());
    for (const scope of scopes) {
      const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
      for (let text; text = texts.nextNode(); ) if (starts(text.nodeValue)) addAround(text);
      for (const element2 of scope.querySelectorAll(NAMED)) {
        const stated = ["aria-label", "title", "placeholder", "alt"].map((name) => element2.getAttribute(name));
        if (element2 instanceof HTMLInputElement && /^(submit|reset|button)$/.test(element2.type))
          stated.push(nameOf(element2));
        if (element2 instanceof SVGElement) stated.push(element2.textContent);
        if (stated.some(isPart) || referencedBy(element2, "aria-labelledby").some((it) => isPart(it.textContent)))
          addAround(element2);
      }
    }
    for (const element2 of [...suspects])
      if (element2 instanceof HTMLLabelElement && element2.control) suspects.add(element2.control);
    return suspects;
  }
  function reads(element2, wanted) {
    if (nameOf(element2) === wanted || tidy(element2.getAttribute("placeholder") ?? "") === wanted) return true;
    if (element2 instanceof HTMLInputElement || element2 instanceof HTMLTextAreaElement || element2 instanceof HTMLSelectElement)
      return false;
    const raw = element2.textContent;
    if (raw.length > wanted.length * 4 + 500) return false;
    if (textOf(element2) === wanted) return true;
    return element2 instanceof HTMLElement && tidy(element2.innerText) === wanted;
  }
  function byText(text, scopes) {
    const wanted = tidy(text);
    if (!wanted) throw new InvalidSelector("It has no text");
    const outer = /* @__PURE__ */ new Set();
    const matching = [...suspectsFor(wanted, scopes)].filter((element2) => {
      if (outer.has(element2) && !CONTROL_ROLES.has(roleOf(element2)) || !reads(element2, wanted)) return false;
      for (const around3 of lineageOf(element2).drop(1)) {
        if (outer.has(around3)) break;
        outer.add(around3);
      }
      return true;
    });
    const all = new Set(matching);
    const owners = matching.filter((element2) => !outer.has(element2)).map((element2) => ownerOf(element2, all));
    const labelling = new Set(
      owners.flatMap(
        (element2) => CONTROL_ROLES.has(roleOf(element2)) ? referencedBy(element2, "aria-labelledby").filter((it) => it !== element2) : []
      )
    );
    const borrows = (element2) => !CONTROL_ROLES.has(roleOf(element2)) && referencedBy(element2, "aria-labelledby").some((it) => all.has(it));
    return preferUsable(
      [...new Set(owners)].filter((element2) => !borrows(element2) && !lineageOf(element2).some((it) => labelling.has(it)))
    );
  }
  function ownerOf(element2, matching) {
    for (const around3 of lineageOf(element2).take(MOST_LEVELS2)) {
      if (around3 instanceof HTMLLabelElement && around3.control) return around3.control;
      const role = roleOf(around3);
      if (role === "option" && around3 instanceof HTMLOptionElement) return around3;
      if (CONTROL_ROLES.has(role) && (matching.has(around3) || role === "button" || role === "link")) return around3;
    }
    return element2;
  }
  function byRole(selector, scopes) {
    const [, role, quoted] = ROLE_SELECTOR.exec(selector) ?? [];
    if (!role) throw new InvalidSelector('It should read like role=button[name="Save"]');
    const name = quoted && quoted.slice(1, -1).replace(/\\(.)/g, "$1");
    const suspects = name ? [...suspectsFor(name, scopes)] : queryAll("*", document, scopes);
    return preferUsable(
      suspects.filter((element2) => roleOf(element2) === role && (name === void 0 || nameOf(element2) === name))
    );
  }
  function preferUsable(elements2) {
    const usable = elements2.length > 1 ? elements2.filter(isUsable) : [];
    return inPageOrder(usable.length ? usable : elements2);
  }
  function inPageOrder(elements2) {
    if (elements2.length < 2) return elements2;
    const paths = new Map(elements2.map((element2) => [element2, [...lineageOf(element2)].reverse()]));
    return elements2.sort((a, b) => {
      const [ours = [], theirs = []] = [paths.get(a), paths.get(b)];
      const fork = ours.findIndex((step, n) => step !== theirs[n]);
      const [ourStep, theirStep] = [ours[fork], theirs[fork]];
      if (!ourStep || !theirStep) return ours.length - theirs.length;
      return follows(theirStep, ourStep) ? -1 : 1;
    });
  }
  var positions = /* @__PURE__ */ new WeakMap();
  function follows(later, earlier2) {
    for (const element2 of [later, earlier2]) {
      if (positions.has(element2)) continue;
      for (const [n, sibling] of withSiblings(element2).entries()) positions.set(sibling, n);
    }
    return (positions.get(later) ?? 0) > (positions.get(earlier2) ?? 0);
  }
  function byCss(selector, scopes) {
    if (!isValidCss(selector)) throw new InvalidSelector("It is not valid CSS");
    const found = queryAll(selector, document, scopes);
    return scopes.length > 1 ? inPageOrder(found) : found;
  }
  function byXPath(expression, scopes) {
    try {
      return queryXPath(expression, document, scopes);
    } catch {
      throw new InvalidSelector("It is not an XPath that selects nodes");
    }
  }
  var READINGS = { css: byCss, xpath: byXPath, text: byText, role: byRole };
  function select(selector, scopes) {
    positions = /* @__PURE__ */ new WeakMap();
    const [, forced, rest = ""] = /^(css|xpath|text|role)=(.*)$/s.exec(selector) ?? [];
    if (forced) return READINGS[forced](rest, scopes);
    const asText = byText(selector, scopes);
    let asQuery = [];
    if (isValidCss(selector)) asQuery = byCss(selector, scopes);
    else if (/^\(*\.?\//.test(selector)) {
      try {
        asQuery = byXPath(selector, scopes);
      } catch (error) {
        if (!asText.length) throw error;
      }
    }
    if (asText.length) asQuery = asQuery.filter(isUsable);
    return asText.length && asQuery.length ? inPageOrder([.../* @__PURE__ */ new Set([...asQuery, ...asText])]) : [...asQuery, ...asText];
  }
  function selectElements({ selector, limit, withFrames, withContext }) {
    const scopes = scopesIn(document);
    let found;
    try {
      found = select(selector, scopes);
    } catch (error) {
      if (error instanceof InvalidSelector) return { invalid: error.message };
      throw error;
    }
    const frames2 = withFrames && !found.some(isPageRoot) ? queryAll("iframe, frame, object, embed", document, scopes) : [];
    const matches = found.slice(0, limit).map((element2) => candidateOf(element2, withContext));
    return { matches: { matches, total: found.length, frames: frames2.filter(isVisible).map(idOf) } };
  }

  // page/src/seeing/locators.ts
  var TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy"];
  var LONGEST_NAME2 = 100;
  var MOST_STEPS = 30;
  var inQuotes = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;
  function isStable(id) {
    return id !== null && /^[a-z][\w.-]{0,60}$/i.test(id) && !/\d{3}|^(radix|react|headlessui|ember|mui|mat|ng|rc)[-_\d]|[a-z]\d+[a-z]+\d|_r_/i.test(id);
  }
  function anchorOf(element2) {
    for (const name of TEST_IDS) {
      const value = attribute(element2, name);
      if (value && !value.includes("\n")) return `[${name}=${inQuotes(value)}]`;
    }
    return void 0;
  }
  function idSelector(element2) {
    const id = attribute(element2, "id");
    return isStable(id) ? `#${CSS.escape(id)}` : void 0;
  }
  function pathOf(element2) {
    const steps = [];
    for (let at = element2; at; at = at.parentElement) {
      if (steps.length > MOST_STEPS) return void 0;
      const anchor = anchorOf(at) ?? idSelector(at);
      if (anchor && rootOf(at).querySelectorAll(anchor).length === 1) {
        steps.unshift(anchor);
        break;
      }
      const tag = tagOf(at);
      const twins = withSiblings(at).filter((sibling) => tagOf(sibling) === tag);
      steps.unshift(CSS.escape(tag) + (twins.length > 1 ? `:nth-of-type(${twins.indexOf(at) + 1})` : ""));
      if (at === document.body) break;
    }
    const root2 = rootOf(element2);
    if (!(root2 instanceof ShadowRoot)) return steps.join(">");
    const host = pathOf(root2.host);
    return host && `${host} ${steps.join(">")}`;
  }
  function* locatorsOf(element2, scopes, isNameUnique) {
    const only = (found) => found.length === 1 && found[0] === element2;
    function* css(selector) {
      if (selector && only(queryAll(selector, document, scopes))) yield `css=${selector}`;
    }
    yield* css(anchorOf(element2));
    const role = roleOf(element2);
    const name = nameOf(element2, role);
    if (isNameUnique !== false) {
      const text = role === "generic" || role === "paragraph" ? textOf(element2) : name;
      const named2 = [name && role !== "generic" && `role=${role}[name=${inQuotes(name)}]`, text && `text=${text}`];
      for (const selector of text.length <= LONGEST_NAME2 ? named2 : []) {
        if (selector && only(select(selector, scopes))) yield selector;
      }
    }
    yield* css(idSelector(element2));
    const key = isField(element2) ? "name" : "href";
    const value = attribute(element2, key);
    if (value && /^[^\n?]{1,100}$/.test(value)) yield* css(`${tagOf(element2)}[${key}=${inQuotes(value)}]`);
    yield* css(pathOf(element2));
  }

  // page/src/locating/fingerprint.ts
  var LONGEST_NAME3 = 100;
  var ATTRIBUTES = ["id", "name", "href", "placeholder", "autocomplete", "title", "type"];
  var MOST_ROW_TEXTS = 12;
  var HEADING2 = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]";
  var NOT_ROW_TEXT = "button, select, textarea, script, style, time, [role=button], [contenteditable]";
  var PASSING = /\bago\b|\d:\d\d|^(today|yesterday|just now)$/i;
  function kindOf3(element2) {
    const role = roleOf(element2);
    return role === "generic" ? tagOf(element2) : role;
  }
  function labelOf(element2) {
    const role = roleOf(element2);
    const isShortText = !CONTROL_ROLES.has(role) && element2.childElementCount < 20 && element2.textContent.length < 300;
    return shorten(nameOf(element2, role) || (isShortText ? textOf(element2) : ""), LONGEST_NAME3);
  }
  function sectionOf(element2) {
    for (const around3 of lineageOf(element2).take(12)) {
      const label2 = around3 === element2 ? null : attribute(around3, "aria-label");
      if (label2) return shorten(tidy(label2), LONGEST_NAME3);
      let before = around3.previousElementSibling;
      for (let steps = 0; before && steps < 30; steps++, before = before.previousElementSibling) {
        const heading = tagOf(before) === "header" ? before.querySelector(HEADING2) : before;
        if (heading?.matches(HEADING2) && isVisible(heading)) return shorten(textOf(heading), LONGEST_NAME3);
      }
    }
    return "";
  }
  function rowTextsOf(element2, row = recordOf(element2)) {
    const texts = /* @__PURE__ */ new Set();
    const nodes = row && document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    for (let node; texts.size < MOST_ROW_TEXTS && (node = nodes?.nextNode()); ) {
      const [parent, text] = [node.parentElement, shorten(tidy(node.nodeValue ?? ""), LONGEST_NAME3)];
      if (!parent || !/[\p{L}\p{N}]/u.test(text) || PASSING.test(text) || element2.contains(parent)) continue;
      const isOwn = parent.closest("label")?.control === element2;
      if (!isOwn && !parent.closest(NOT_ROW_TEXT) && isVisible(parent)) texts.add(text);
    }
    return [...texts];
  }
  function isNear(element2, near) {
    if (!near.length) return true;
    const inRow = rowTextsOf(element2);
    return near.every((text) => inRow.includes(text) || text === sectionOf(element2));
  }
  function fingerprintOf2(element2) {
    const attributes = {};
    for (const name of ATTRIBUTES) {
      const value = attribute(element2, name);
      const isLasting = name === "id" ? isStable(value) : name !== "href" || !value?.includes("?");
      if (value && isLasting && value.length <= LONGEST_NAME3) attributes[name] = value;
    }
    return { role: kindOf3(element2), name: labelOf(element2), section: sectionOf(element2), attributes };
  }

  // page/src/locating/index.ts
  var MOST_SEARCHED_UNASKED = 5e3;
  var MOST_SUSPECTS = 1e3;
  var MOST_WITH_CONTEXT = 8;
  var FIRST_ROW_TEXTS = 3;
  var DESTROYS = /delete|remove|trash|discard|revoke/i;
  function selectorFor({ role, name }) {
    if (!name || name.endsWith("…")) return void 0;
    return CONTROL_ROLES.has(role) ? `role=${role}[name=${inQuotes(name)}]` : `text=${name}`;
  }
  function ofRole({ role }, scopes) {
    return queryAll("*", document, scopes).filter((element2) => kindOf3(element2) === role);
  }
  function lookAlikesOf(fingerprint, scopes) {
    const selector = selectorFor(fingerprint);
    if (!fingerprint.name && !CONTROL_ROLES.has(fingerprint.role)) return [];
    const found = selector ? select(selector, scopes) : ofRole(fingerprint, scopes).filter(isUsable);
    return found.filter((element2) => kindOf3(element2) === fingerprint.role && labelOf(element2) === fingerprint.name);
  }
  function nearOf(element2, name, others) {
    const row = recordOf(element2);
    const texts = rowTextsOf(element2, row).filter((text) => text !== name);
    const first = texts.slice(0, FIRST_ROW_TEXTS);
    const least = row && (/^(row|listitem)$/.test(roleOf(row)) || DESTROYS.test(name)) ? first : [];
    const section = [sectionOf(element2)].filter(Boolean);
    const choices = [least, first, [...least, ...section], texts, [...texts, ...section]];
    return choices.find((near) => !others.some((other) => isNear(other, near))) ?? least;
  }
  function portray(element2, thorough) {
    const fingerprint = fingerprintOf2(element2);
    const locators = [];
    if (thorough || document.getElementsByTagName("*").length <= MOST_SEARCHED_UNASKED) {
      const scopes = scopesIn(document);
      const alike = lookAlikesOf(fingerprint, scopes);
      const others = alike.filter((other) => other !== element2).slice(0, MOST_SUSPECTS);
      const near = fingerprint.near = nearOf(element2, fingerprint.name, others);
      fingerprint.lookAlikes = 1 + others.filter((other) => isNear(other, near)).length;
      locators.push(...new Set(locatorsOf(element2, scopes, false)));
      const byName = alike.length === 1 && !others.length && selectorFor(fingerprint);
      if (byName) locators.splice(locators[0] === `css=${anchorOf(element2)}` ? 1 : 0, 0, byName);
    } else {
      fingerprint.near = nearOf(element2, fingerprint.name, []);
    }
    const { width, height } = element2.getBoundingClientRect();
    const isSurface = /^(canvas|slider|scrollbar|video)$/.test(fingerprint.role) || tagOf(element2) === "canvas";
    const isOneTarget = !isSurface && (CONTROL_ROLES.has(roleOf(element2)) || fingerprint.name !== "" || width * height < 5e3);
    return { locator: { locators, fingerprint }, sensitive: isSensitive(element2), isOneTarget };
  }
  function listSuspects({ locator: { locators, fingerprint }, widely }) {
    const scopes = scopesIn(document);
    const spared = fingerprint && selectorFor(fingerprint);
    const matches = locators.map((selector) => new Set(selector === spared ? [] : select(selector, scopes)));
    const alike = !fingerprint ? [] : widely ? ofRole(fingerprint, scopes) : lookAlikesOf(fingerprint, scopes);
    const all = /* @__PURE__ */ new Set([...matches.flatMap((found) => [...found]), ...alike]);
    const near = all.values().filter((element2) => isNear(element2, fingerprint?.near ?? []));
    const taken = near.take(MOST_SUSPECTS + 1).toArray();
    const listed = taken.slice(0, MOST_SUSPECTS).map((element2, index) => {
      const visible = isUsable(element2);
      const context = visible && taken.length > 1 && index < MOST_WITH_CONTEXT ? contextOf(element2) : "";
      return {
        candidate: { element: describe(element2), visible, context },
        fingerprint: fingerprintOf2(element2),
        matchedBy: matches.flatMap((found, at) => found.has(element2) ? [at] : [])
      };
    });
    return { listed, more: taken.length > MOST_SUSPECTS };
  }
  var locating = {
    PortrayElement: ({ node, thorough }) => portray(elementOf(node), thorough),
    ListSuspects: listSuspects,
    CountSignInFields() {
      const typed = "input:not([type=hidden], [type=checkbox], [type=submit], [type=button]), textarea, select";
      const fields = queryAll(typed, document).filter(isVisible);
      const passwords = fields.filter((field2) => field2.matches("[type=password]:not([autocomplete~=new-password])"));
      return { passwords: passwords.length, others: fields.length - passwords.length };
    }
  };

  // page/src/extraction/columns.ts
  var ARIA_CELLS = "[role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";
  var TABLES = "table, [role=table], [role=grid], [role=treegrid]";
  var MOST_COLUMNS = 500;
  function isHeaderRow(row) {
    if (!(row instanceof HTMLTableRowElement)) return row.querySelector("[role=columnheader]") !== null;
    return row.parentElement?.localName === "thead" || [...row.cells].every((cell) => cell.localName === "th");
  }
  var Columns = class {
    constructor(view) {
      this.view = view;
    }
    view;
    cells = /* @__PURE__ */ new Map();
    headings = /* @__PURE__ */ new Map();
    /** A cell that spans rows is in each of them; one that spans columns is in the first, or for headings in all. */
    cellsOf(row) {
      if (!(row instanceof HTMLTableRowElement)) return queryAll(ARIA_CELLS, row);
      if (!this.cells.has(row)) this.layOut(row.parentElement?.children ?? [row]);
      return this.cells.get(row) ?? [];
    }
    layOut(rows) {
      const above = [];
      for (const row of rows) {
        if (!(row instanceof HTMLTableRowElement) || !isRendered(row)) continue;
        const cells = above.map(({ cell, rowsLeft }) => rowsLeft > 0 ? cell : void 0);
        const isHeader = isHeaderRow(row);
        let column = 0;
        for (const cell of row.cells) {
          while ((above[column]?.rowsLeft ?? 0) > 0) column++;
          for (let n = 0; n < cell.colSpan && column < MOST_COLUMNS; n++, column++) {
            cells[column] = n === 0 || isHeader ? cell : void 0;
            above[column] = { cell: cells[column], rowsLeft: cell.rowSpan || Infinity };
          }
        }
        for (const span of above) span.rowsLeft--;
        this.cells.set(row, cells);
      }
    }
    /** One for each column of the row's table. Those of several header rows are joined. */
    headingsFor(row) {
      const table = closest(row, (around3) => around3.matches(TABLES));
      if (!table) return [];
      let headings = this.headings.get(table);
      if (!headings) {
        const rows = table instanceof HTMLTableElement ? [...table.rows] : queryAll("[role=row]", table);
        const firstOfData = rows.findIndex((row2) => !isHeaderRow(row2));
        const headers = rows.slice(0, Math.max(firstOfData, 0)).map((header) => this.cellsOf(header));
        const titled = headers.filter((cells) => new Set(cells).size > 1 || cells.length === 1);
        const wordsOf3 = (cell) => cell ? this.view.textOf(cell) : "";
        headings = Array.from(
          { length: Math.max(0, ...titled.map((cells) => cells.length)) },
          (_, column) => tidy([...new Set(titled.map((cells) => cells[column]))].map(wordsOf3).join(" "))
        );
        this.headings.set(table, headings);
      }
      return headings;
    }
    /** `column` is a number from 1, or a heading. */
    cellIn(row, column) {
      const index = /^\d+$/.test(column) ? Number(column) - 1 : this.headingsFor(row).indexOf(column);
      return this.cellsOf(row)[index];
    }
  };

  // page/src/extraction/records.ts
  var InvalidSelector2 = class extends Error {
  };
  function asXPath(selector) {
    const isXPath = /^(xpath=|\(*\.{0,2}\/|\.\.$|[a-z-]+::)/.test(selector) && !isValidCss(selector);
    if (!isXPath) return void 0;
    const expression = selector.replace(/^xpath=/, "");
    try {
      document.evaluate(expression, document.createElement("p"), null, XPathResult.ORDERED_NODE_ITERATOR_TYPE);
    } catch {
      throw new InvalidSelector2(selector);
    }
    return expression;
  }
  function asCss(selector, prefix = "") {
    const css = selector.replace(/^css=/, "");
    if (!isValidCss(prefix + css)) throw new InvalidSelector2(selector);
    return css;
  }
  function inDrawnOrder(found) {
    const [unplaced, ordered] = [new Set(found), []];
    const stack = [document.documentElement];
    for (let element2; unplaced.size && (element2 = stack.pop()); ) {
      if (unplaced.delete(element2)) ordered.push(element2);
      for (const child of childrenOf(element2).reverse()) if (child instanceof Element) stack.push(child);
    }
    return [...ordered, ...unplaced];
  }
  function matchesOf(selector, view) {
    const xpath = asXPath(selector);
    const found = xpath ? queryXPath(xpath, document, view.scopes) : queryAll(asCss(selector), document, view.scopes);
    return view.hasShadows ? inDrawnOrder(found) : found;
  }
  var Records = class {
    constructor(all, view) {
      this.all = all;
      this.view = view;
      this.members = new Set(this.all);
      for (const record of this.all) {
        for (let at = parentOf(record); at && !this.holders.has(at); at = parentOf(at)) this.holders.add(at);
      }
    }
    all;
    view;
    members;
    /** Every element with a record somewhere inside it. */
    holders = /* @__PURE__ */ new Set();
    /** Leaves out what belongs to a record nested in this one, such as a reply to a comment. */
    ownedBy(record, found) {
      if (!this.holders.has(record)) return found;
      const ownerOf2 = (element2) => lineageOf(element2).find((at) => at !== element2 && this.members.has(at));
      return found.filter((element2) => element2 === record || ownerOf2(element2) === record);
    }
    /** The siblings after a record, up to the next record. */
    tailOf(record) {
      const tail = [];
      for (let at = record.nextElementSibling; at; at = at.nextElementSibling) {
        if (this.members.has(at) || this.holders.has(at)) break;
        tail.push(at);
      }
      return tail;
    }
  };

  // page/src/extraction/fields.ts
  var LONGEST_VALUE2 = 1e5;
  var MOST_VALUES = 1e3;
  var BOOLEAN_ATTRIBUTES = /^(checked|disabled|selected|open|required|readonly|hidden)$/;
  var Fields = class {
    constructor(records) {
      this.records = records;
      this.columns = new Columns(records.view);
    }
    records;
    /** How many values were too long, or lists too full, to be kept whole. */
    cut = 0;
    /** Some field is found outside its record's own markup. */
    looksOutside = false;
    columns;
    reader({ sel, get, many, strip }) {
      const find2 = this.finder(sel);
      return (record) => {
        const values = [];
        for (const element2 of find2(record)) {
          let value = this.valueOf(element2, get ?? "text");
          if (strip) value = value.replaceAll(strip, "").trim();
          if (!value) continue;
          if (value.length > LONGEST_VALUE2 || values.length === MOST_VALUES) this.cut++;
          if (values.length === MOST_VALUES) break;
          if (!many) return value.slice(0, LONGEST_VALUE2);
          values.push(value.slice(0, LONGEST_VALUE2));
        }
        return many ? values : null;
      };
    }
    finder(selector) {
      const sel = selector?.trim();
      if (!sel || sel === ".") return (record) => [record];
      if (sel.startsWith("column=")) {
        this.looksOutside = true;
        const column = sel.slice("column=".length).trim();
        return (record) => [this.columns.cellIn(record, column) ?? []].flat();
      }
      const xpath = asXPath(sel);
      if (xpath) return this.xpathFinder(xpath.replace(/^(\(*)\//, "$1./"));
      const finders = /(^|,)\s*[+~>]/.test(sel) ? splitSelectors(sel).map((one) => this.cssFinder(one)) : [this.cssFinder(sel)];
      const [only] = finders;
      return only && finders.length === 1 ? only : (record) => [...new Set(finders.flatMap((find2) => find2(record)))];
    }
    xpathFinder(xpath) {
      this.looksOutside = true;
      const goesOn = /^\(*(\.\/)?following-sibling::/.test(xpath);
      return (record) => {
        const found = queryXPath(xpath, record, [record]);
        if (!goesOn) return this.records.ownedBy(record, found);
        const tail = this.records.tailOf(record);
        return found.filter((element2) => tail.some((sibling) => sibling.contains(element2)));
      };
    }
    cssFinder(selector) {
      const isRelative = /^[+~>]/.test(selector);
      const css = asCss(selector, isRelative ? ":scope " : "");
      if (/^[+~]/.test(css)) {
        this.looksOutside = true;
        const after2 = this.siblingFinder(css);
        return (record) => after2(this.records.tailOf(record));
      }
      const scoped = isRelative ? `:scope ${css}` : css;
      const inside = (record) => this.records.ownedBy(record, this.below(record, scoped));
      if (isRelative || this.records.all[0]?.localName !== "dt") return inside;
      const after = this.finder(
        splitSelectors(css).map((one) => `~ ${one}, ~ * ${one}`).join()
      );
      return (record) => [...inside(record), ...after(record)];
    }
    /** For a selector that starts with `+` or `~`. It takes the siblings that may be looked at. */
    siblingFinder(css) {
      const selector = css.slice(1).trim();
      const [end = selector.length] = topLevel(selector, /[\s>+~]/);
      const [first, rest] = [selector.slice(0, end), selector.slice(end).trim()];
      const further = /^[+~]/.test(rest) ? this.siblingFinder(rest) : void 0;
      return (tail) => (css.startsWith("+") ? tail.slice(0, 1) : tail).flatMap((sibling, n) => {
        if (!sibling.matches(first)) return [];
        if (further) return further(tail.slice(n + 1));
        return rest ? this.below(sibling, rest.startsWith(">") ? `:scope ${rest}` : rest) : [sibling];
      });
    }
    below(element2, css) {
      return queryAll(css, element2, this.records.view.hasShadows ? scopesIn(element2) : [element2]);
    }
    /** Empty if the element has none. */
    valueOf(element2, get) {
      const { view } = this.records;
      if (get === "text") return view.textOf(element2) || this.picturedIn(element2);
      if (get === "href" || get === "src") return this.addressOf(element2, get);
      if (get === "textContent") return maskedValue(element2, tidy(element2.textContent), view.reveal);
      const isField2 = element2.matches("input, select, textarea");
      const value = get === "value" && isField2 ? element2.value : attribute(element2, get);
      if (value === "" && BOOLEAN_ATTRIBUTES.test(get)) return "true";
      return maskedValue(element2, value?.trim() ?? "", view.reveal || !isField2 || !/value/i.test(get));
    }
    /** A table's cell may say yes or no with an icon alone. */
    picturedIn(cell) {
      if (!cell.matches(`td, th, ${ARIA_CELLS}`)) return "";
      const pictures = this.below(cell, "img, [role=img]").filter((picture) => this.records.view.shows(picture));
      return tidy(pictures.map((it) => nameOf(it, "image")).join(" "));
    }
    addressOf(element2, name) {
      const holder = attribute(element2, name) === null ? this.below(element2, `[${name}]`)[0] : element2;
      const address = holder && attribute(holder, name)?.trim();
      if (!address) return "";
      return /^(tel|mailto|sms):/i.test(address) ? address : URL.parse(address, holder.baseURI)?.href ?? address;
    }
  };

  // page/src/extraction/groups.ts
  var NEVER_RECORDS = /^(td|th|dd|br|hr|col|option|thead|tbody|tfoot|body|b|i|em|strong|code|path|g|use|source)$/;
  var MOST_CLASSES = 8;
  var MOST_LEVELS3 = 12;
  var FAMILY_SAMPLE = 24;
  var classesOf = (element2) => [...element2.classList].slice(0, MOST_CLASSES);
  var stepOf = (element2, className) => CSS.escape(tagOf(element2)) + (className === void 0 ? "" : `.${CSS.escape(className)}`);
  var kindOf4 = (element2) => element2 ? `${tagOf(element2)}.${attribute(element2, "class")}` : "";
  function stepsOf(element2) {
    if (attribute(element2, "role") === "row")
      return isHeaderRow(element2) ? [] : ["[role=row]:not(:has([role=columnheader]))"];
    if (element2 instanceof HTMLTableRowElement) return isHeaderRow(element2) ? [] : ["tr:has(> td)"];
    if (NEVER_RECORDS.test(tagOf(element2)) || UNDRAWN_TAGS.has(tagOf(element2))) return [];
    return [stepOf(element2), ...classesOf(element2).map((name) => stepOf(element2, name))];
  }
  function areParts(members) {
    const families = [...Map.groupBy(members.slice(0, FAMILY_SAMPLE), (member) => member.parentNode).values()];
    const [first = [], second] = families;
    if (!second || first.length < 2 || first[0] instanceof HTMLTableRowElement) return false;
    const kindsOf = (elements2) => [...elements2].map(kindOf4).join();
    const differ = (trait) => new Set(first.map(trait)).size === first.length;
    return kindsOf(first) === kindsOf(second) && differ(kindOf4) && differ((member) => kindsOf(member.children));
  }
  function groupsIn(view) {
    const groups = /* @__PURE__ */ new Map();
    for (const element2 of queryAll("*", document, view.scopes)) {
      const steps = stepsOf(element2);
      if (!steps.length) continue;
      const parent = element2.parentElement;
      if (parent?.localName === "tfoot") continue;
      const table = element2 instanceof HTMLTableRowElement ? element2.closest("table") : null;
      const place2 = table ?? `${kindOf4(parent?.parentElement ?? null)} > ${kindOf4(parent)}`;
      const byStep = groups.get(place2) ?? /* @__PURE__ */ new Map();
      groups.set(place2, byStep);
      for (const step of steps) {
        const members = byStep.get(step);
        if (members) members.push(element2);
        else byStep.set(step, [element2]);
      }
    }
    return [...groups.values()].flatMap((byStep) => {
      const found = [...byStep].filter(([, members]) => members.length > 1 && !areParts(members)).map(([step, members]) => ({ step, members }));
      const ranked = found.sort((a, b) => Number(b.step.includes(".")) - Number(a.step.includes(".")));
      const isSame2 = (a, b) => a.members.length === b.members.length && a.members[0] === b.members[0];
      const few = ranked.slice(0, 50);
      return few.filter((group) => few.find((other) => isSame2(group, other)) === group);
    });
  }
  function sharedStep(level, byPosition) {
    const [first] = level;
    if (!first || level.some((element2) => tagOf(element2) !== tagOf(first))) return "*";
    const id = attribute(first, "id");
    if (level.length === 1 && id && !/\d{2}|:/.test(id)) return `#${CSS.escape(id)}`;
    const shared = classesOf(first).find((name) => level.every((element2) => element2.classList.contains(name)));
    const step = stepOf(first, shared);
    const alike = [...first.parentNode?.children ?? []].filter((sibling) => tagOf(sibling) === tagOf(first));
    return byPosition && level.length === 1 && alike.length > 1 ? `${step}:nth-of-type(${alike.indexOf(first) + 1})` : step;
  }
  function selectorFor2({ step, members }, view) {
    let best = { selector: step, matches: Infinity };
    for (const byPosition of [false, true]) {
      let [selector, level] = [step, members];
      for (let depth = 0; depth < MOST_LEVELS3; depth++) {
        const isSpecific = /[.#]|^\[|table/.test(selector) || selector.startsWith("body");
        const matches = queryAll(selector, document, view.scopes).length;
        if (matches === members.length && isSpecific) return selector;
        if (matches >= members.length && matches < best.matches) best = { selector, matches };
        if (level.some((element2) => !element2.parentElement)) break;
        level = [...new Set(level.flatMap((element2) => element2.parentElement ?? []))];
        selector = `${sharedStep(level, byPosition)} > ${selector}`;
      }
    }
    return best.selector;
  }
  function isPeripheral(element2) {
    const around3 = "nav, aside, footer, body > header, [role=navigation], [role=menu], [role=contentinfo], [role=banner]";
    return lineageOf(element2).some((at) => at.matches(around3));
  }

  // page/src/extraction/shape.ts
  var DEEPEST3 = 12;
  var MOST_FIELDS = 40;
  var MOST_POSITIONS = 20;
  var NOT_DATA = /^(button|svg|br|hr|iframe|video|canvas)$/;
  var NAMES = { a: "link", img: "image", time: "time", dt: "term", code: "code" };
  var field = (name, sel, more = {}) => ({
    ...{ name, sel, get: null, many: false, strip: null },
    ...more
  });
  var hasOwnText = (element2) => element2.matches("input, select, textarea") || childrenOf(element2).some((child) => child instanceof Text && /[\p{L}\p{N}]/u.test(child.data));
  function nameFor(element2, className) {
    const word2 = attribute(element2, "itemprop") ?? className?.split(/__|--/).at(-1);
    const isStyling = /\d|[:[/]|^(text|font|flex|grid|col|row|block|inline|[mp][trblxy]?|[whd]|css|sc|tw)(-|$)/;
    if (word2 && word2.length > 1 && !isStyling.test(word2)) return word2.replaceAll("-", "_");
    return /^h\d$/.test(tagOf(element2)) ? "title" : NAMES[tagOf(element2)];
  }
  function childrenByStep(parents) {
    const families = parents.map(
      (parent) => [...shadowRootOf(parent)?.children ?? [], ...parent.children].filter((child) => !UNDRAWN_TAGS.has(tagOf(child)))
    );
    const uses = /* @__PURE__ */ new Map();
    for (const family of families) {
      const steps = family.flatMap((child) => classesOf(child).map((name) => stepOf(child, name)));
      for (const [step, { length }] of Map.groupBy(steps, (step2) => step2)) {
        const use = uses.get(step) ?? { families: 0, repeats: false };
        uses.set(step, { families: use.families + 1, repeats: use.repeats || length > 1 });
      }
    }
    const merit = (step) => {
      const { families: families2 = 0, repeats = false } = uses.get(step) ?? {};
      return repeats || families2 * 5 < parents.length ? families2 / (parents.length + 1) : families2;
    };
    const sole = /* @__PURE__ */ new Set();
    for (const [tag, alike] of Map.groupBy(families.flat(), tagOf)) {
      const isOnceEach = new Set(alike.map((child) => child.parentNode)).size === alike.length;
      const isSameKind = alike.some(
        (child) => classesOf(child).some((name) => merit(stepOf(child, name)) === alike.length)
      );
      if (isOnceEach && !isSameKind && alike.length >= parents.length * 0.9) sole.add(tag);
    }
    const chosen = (child) => sole.has(tagOf(child)) ? void 0 : classesOf(child).sort((a, b) => merit(stepOf(child, b)) - merit(stepOf(child, a)))[0];
    const fullStep = (child) => stepOf(child, chosen(child)) + (child.classList.length || sole.has(tagOf(child)) ? "" : ":not([class])");
    const byStep = /* @__PURE__ */ new Map();
    for (const family of families) {
      for (const [step, alike] of Map.groupBy(family, fullStep)) {
        const entry = byStep.get(step) ?? { className: alike[0] && chosen(alike[0]), families: [] };
        byStep.set(step, entry);
        entry.families.push(alike);
      }
    }
    return byStep;
  }
  function* descend(place2) {
    const { path, elements: elements2, many } = place2;
    const [first] = elements2;
    if (!first || NOT_DATA.test(tagOf(first)) || path.length > DEEPEST3) return;
    const propose = (name2, get = null) => ({
      ...field(name2, null, { get, many }),
      path,
      isDetail: place2.isRead
    });
    const isWhole = elements2.some(hasOwnText) || /^h\d$/.test(tagOf(first)) || many && !place2.isRead;
    const isRead = place2.isRead || isWhole && path.length > 0;
    const name = place2.name ?? "text";
    if (isWhole && !place2.isRead) yield propose(name);
    if (tagOf(first) === "a" && !(many && place2.isRead))
      yield propose(/^(link|text|title|name)$/.test(name) ? "url" : `${name}_url`, "href");
    if (tagOf(first) === "img") yield propose("image", "src");
    if (many) return;
    const crossesShadow = (child) => child?.parentNode instanceof ShadowRoot;
    for (const [step, { className, families }] of childrenByStep(elements2)) {
      const [sample = []] = families;
      const [child] = sample;
      if (!child) continue;
      const ownName = nameFor(child, className);
      const name2 = ownName === "link" ? place2.name ?? ownName : ownName ?? place2.name;
      const inner = (last, elements3, many2 = false) => descend({ path: crossesShadow(child) ? [last] : [...path, `> ${last}`], elements: elements3, name: name2, many: many2, isRead });
      if (families.every((family) => family.length === 1)) {
        yield* inner(step, families.flat());
      } else if (!isRead && sample.length <= MOST_POSITIONS && families.every(({ length }) => length === sample.length)) {
        for (const n of sample.keys()) {
          yield* inner(
            `:nth-child(${n + 1} of ${step})`,
            families.flatMap((family) => family[n] ?? [])
          );
        }
      } else {
        yield* inner(step, families.flat(), true);
      }
    }
  }
  function shortest(path, fields, sample) {
    if (!path.length) return null;
    const full = path.join(" ");
    const findFully = fields.finder(full);
    const isSame2 = (selector) => {
      const find2 = fields.finder(selector);
      return sample.every((record) => {
        const [found, meant] = [find2(record), findFully(record)];
        return found.length === meant.length && found.every((element2, n) => element2 === meant[n]);
      });
    };
    const endings = [1, 2].map((steps) => path.slice(-steps).join(" ").replace(/^> /, ""));
    const plain = (selector) => selector.replaceAll(":not([class])", "");
    return [...endings, full].flatMap((selector) => [plain(selector), selector]).find(isSame2) ?? full;
  }
  function columnFields(sample, fields) {
    const headings = sample[0] ? fields.columns.headingsFor(sample[0]) : [];
    const rows = sample.map((row) => fields.columns.cellsOf(row));
    return Array.from({ length: Math.max(...rows.map((cells) => cells.length)) }).flatMap((_, n) => {
      const heading = headings[n] ?? "";
      if (/^\[[ x]\]$/.test(heading)) return [];
      const isDistinct = /\D/.test(heading) && heading.length <= 40 && headings.indexOf(heading) === headings.lastIndexOf(heading);
      const sel = `column=${isDistinct ? heading : n + 1}`;
      const name = heading.slice(0, 60) || `column_${n + 1}`;
      const links = rows.filter((cells) => cells[n]?.querySelectorAll("a[href]").length === 1);
      return [field(name, sel), ...links.length * 2 > rows.length ? [field(`${name}_url`, sel, { get: "href" })] : []];
    });
  }
  function proposeFields(records, sample, isFinal) {
    const fields = new Fields(records);
    const [first] = sample;
    if (!first) return [];
    if (first.matches("tr, [role=row]")) return columnFields(sample, fields);
    const root2 = { path: [], elements: sample, name: nameFor(first, void 0), many: false, isRead: false };
    const found = [...descend(root2).take(MOST_FIELDS)];
    const isSentence = found.some(({ path, get }) => !path.length && !get);
    const proposed = found.map(({ path, isDetail, ...rest }) => ({
      ...rest,
      isDetail: isDetail || isSentence && path.length > 0,
      sel: isFinal ? shortest(path, fields, sample) : path.join(" ") || null
    }));
    if (tagOf(first) === "dt") {
      const many = sample.some((term) => records.tailOf(term).length > 1);
      proposed.push(field("description", "~ dd", { many }));
    }
    return proposed.length ? proposed : [field("text", null)];
  }

  // page/src/extraction/view.ts
  var View = class {
    constructor(reveal2 = false) {
      this.reveal = reveal2;
    }
    reveal;
    scopes = scopesIn(document);
    page = pageSight();
    looks = /* @__PURE__ */ new Map();
    get hasShadows() {
      return this.scopes.length > 1;
    }
    lookAt(element2) {
      const unknown = [];
      let sight;
      for (let at = element2; at && !(sight = this.looks.get(at)); at = parentOf(at)) unknown.push(at);
      for (const at of unknown.reverse()) {
        const style = getComputedStyle(at);
        const seen2 = look(at, style, style.display, sight ?? this.page);
        this.looks.set(at, seen2);
        sight = seen2;
      }
      return sight;
    }
    shows(element2) {
      if (!element2.checkVisibility({ visibilityProperty: true })) {
        if (!isRendered(element2) || getComputedStyle(element2).visibility !== "visible") return false;
      }
      const { inSight, faded } = this.lookAt(element2);
      return inSight && !faded;
    }
    /** The words that a person sees in the element, on one line. */
    textOf(element2) {
      const parent = parentOf(element2);
      return tidy(renderVisible(element2, this.renderer, parent ? this.lookAt(parent) : this.page));
    }
    renderer = {
      text: (text) => text,
      element: ({ element: element2, tag, style, seen: seen2 }, content) => {
        const value = /^(input|select|textarea)$/.test(tag) ? shownValue(element2, this.reveal) : void 0;
        if (value !== void 0) return seen2 ? ` ${value} ` : "";
        return tag !== "br" && /^(inline|contents)$/.test(style.display) ? content() : ` ${content()} `;
      }
    };
    frames() {
      return queryAll("iframe, frame", document, this.scopes).filter(isVisible).map(idOf);
    }
  };

  // page/src/extraction/infer.ts
  var MOST_CANDIDATES = 40;
  var ROUGH_SAMPLE = 12;
  var FULL_SAMPLE = 300;
  var FULL_VALUE = 40;
  var WHOLE_TEXT = [["text", { sel: null, get: null, many: false, strip: null }]];
  function spread(items, size) {
    if (items.length <= size) return items;
    const step = items.length / size;
    return Array.from({ length: size }, (_, n) => items[Math.floor((n + n * 0.618 % 1) * step)] ?? []).flat();
  }
  function valuesOf(field2, records, sample) {
    const read = new Fields(records).reader(field2);
    return sample.map((record) => String(read(record) ?? ""));
  }
  function withoutInnerRecords(proposed) {
    const positionOf = ({ sel }) => Number(/nth-child\((\d+) of/.exec(sel ?? "")?.[1] ?? 0);
    const positions2 = Math.max(...proposed.map(positionOf));
    const alike = Map.groupBy(proposed, ({ sel, get }) => `${sel?.replace(/\d+ of/, "")} ${get}`);
    const atEach = [...alike.values()].filter(({ length }) => length === positions2);
    return positions2 > 1 && atEach.length > 1 ? proposed.filter((field2) => positionOf(field2) <= 1) : proposed;
  }
  function scoreOf(members, view) {
    const tried = spread(members, ROUGH_SAMPLE);
    const sample = tried.filter((member) => view.shows(member));
    const [first] = sample;
    if (!first || sample.length < 2) return 0;
    const records = new Records(members, view);
    let [fieldCount, substance] = [0, 0];
    for (const field2 of withoutInnerRecords(proposeFields(records, sample, false))) {
      const values = valuesOf(field2, records, sample).filter(Boolean);
      if (values.length * 2 < sample.length || new Set(values).size < Math.min(2, sample.length)) continue;
      const weight = values.length / sample.length * (field2.get ? 0.3 : field2.many ? 0.5 : 1);
      const length = values.reduce((sum, value) => sum + Math.min(value.length, FULL_VALUE), 0) / values.length;
      fieldCount += weight;
      substance += weight * Math.sqrt(length);
    }
    const count = members.length * sample.length / tried.length;
    const kind = first.matches("tr, [role=row], dt") ? 2 : first.matches("p, span, pre, h2, h3, h4") ? 0.3 : 1;
    return (count - 0.9) * substance * Math.min(fieldCount, 6) * kind * (isPeripheral(first) ? 0.05 : 1);
  }
  function bestGroup(view) {
    const bulkOf = ({ members }) => {
      const sample = spread(members, 5).filter((member) => view.shows(member));
      const lengths = sample.map((member) => Math.min(view.hasShadows ? 100 : member.textContent.length, 200));
      return members.length * lengths.reduce((sum, length) => sum + length, 0) / Math.min(members.length, 5);
    };
    const bulkiest = groupsIn(view).map((group) => ({ group, bulk: bulkOf(group) })).sort((a, b) => b.bulk - a.bulk).slice(0, MOST_CANDIDATES);
    const scored = bulkiest.map(({ group }) => ({ ...group, score: scoreOf(group.members, view) }));
    const ranked = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    const [best] = ranked;
    if (!best) return void 0;
    const holdsBest = ({ members }) => members.length === best.members.length && members.every((member, n) => member.contains(best.members[n] ?? null));
    const wordsOf3 = ({ members }) => spread(members, ROUGH_SAMPLE).map((member) => view.textOf(member)).join("").length;
    const whole = ranked.filter(holdsBest).reduce((most, group) => wordsOf3(group) > wordsOf3(most) ? group : most);
    return { ...whole, score: best.score };
  }
  function named(proposed, records, sample) {
    const [fields, columns] = [/* @__PURE__ */ new Map(), /* @__PURE__ */ new Set()];
    for (const { name, isDetail, ...field2 } of proposed) {
      const values = valuesOf(field2, records, sample);
      const isHeaded = field2.sel?.startsWith("column=") && !field2.get && !name.startsWith("column_");
      const isRare = values.filter(Boolean).length < (isDetail ? sample.length / 2 : 1);
      if (!isHeaded && (isRare || columns.has(values.join("\n")))) continue;
      columns.add(values.join("\n"));
      let free = name;
      for (let n = 2; fields.has(free); n++) free = `${name}_${n}`;
      fields.set(free, field2);
    }
    return fields.size ? [...fields] : WHOLE_TEXT;
  }
  function inferRecords(request) {
    const view = new View();
    const nothing = { spec: null, score: 0, frames: view.frames() };
    const group = request.record === null ? bestGroup(view) : void 0;
    const record = request.record ?? (group && selectorFor2(group, view));
    if (record === void 0) return nothing;
    try {
      const records = new Records(matchesOf(record, view), view);
      const sample = spread(records.all, FULL_SAMPLE).filter((member) => view.shows(member));
      if (!sample.length) return nothing;
      const fields = named(proposeFields(records, sample, true), records, sample);
      return { ...nothing, spec: { record, fields, anchor: null }, score: group?.score ?? records.all.length };
    } catch (error) {
      if (error instanceof InvalidSelector2) return { ...nothing, spec: { record, fields: WHOLE_TEXT, anchor: null } };
      throw error;
    }
  }

  // page/src/extraction/scroll.ts
  var STEP = 0.8;
  var pageScroller = () => document.scrollingElement ?? document.documentElement;
  function scrollerOf(record) {
    const scrolls2 = (box) => box !== record && box.scrollHeight > box.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(box).overflowY) && // The body's overflow is the page's, unless the root has one too.
    (!isPageRoot(box) || getComputedStyle(document.documentElement).overflowY !== "visible");
    return closest(record, scrolls2) ?? pageScroller();
  }
  function contentTopOf(scroller) {
    return (scroller === pageScroller() ? 0 : scroller.getBoundingClientRect().top) - scroller.scrollTop;
  }
  async function scrollRecords({ record, to }) {
    const view = new View();
    const topOf = (element2) => view.lookAt(element2).box.top;
    const records = matchesOf(record, view).filter((element2) => view.shows(element2));
    const last = records.length ? records.reduce((a, b) => topOf(b) >= topOf(a) ? b : a) : void 0;
    const scroller = last ? scrollerOf(last) : pageScroller();
    const before = scroller.scrollTop;
    const scrollTo = (top2) => scroller.scrollTo({ top: top2, behavior: "instant" });
    if (to === "top") {
      scrollTo(0);
    } else if (to === "endAgain") {
      scrollTo(before - 3 * scroller.clientHeight);
      await nextFrame();
      await nextFrame();
      scrollTo(before);
    } else {
      last?.scrollIntoView({ block: "start", inline: "nearest", behavior: "instant" });
      if (scroller.scrollTop <= before + 1) scrollTo(before + scroller.clientHeight * STEP);
    }
    return Math.abs(scroller.scrollTop - before) >= 1;
  }

  // page/src/extraction/probe.ts
  var SAMPLE = 500;
  function examine(field2, records, sample) {
    const fields = new Fields(records);
    const fills = (changed2) => {
      const read = fields.reader({ ...field2, ...changed2 });
      return sample.some((record) => read(record)?.length);
    };
    if (fills({})) return void 0;
    const find2 = fields.finder(field2.sel);
    if (sample.some((record) => find2(record).length)) {
      return (field2.get ?? "text") === "text" && fills({ get: "textContent" }) ? "hidden" : "valueless";
    }
    const sel = field2.sel?.replace(/^\s*[+~>]/, "") ?? "";
    if (sel.startsWith("column=")) return "nowhere";
    if (isValidCss(sel)) {
      if (sample.some((record) => record.matches(sel))) return "recordItself";
      if (fills({ sel: `~ :is(${sel}), ~ * :is(${sel})` })) return "afterRecord";
    }
    const { length } = matchesOf(sel, records.view);
    return length ? { pageWide: length } : "nowhere";
  }
  function seemsVirtual(visible, view) {
    const [first] = visible;
    if (!first || visible.length > SAMPLE) return false;
    const scroller = scrollerOf(first);
    const boxes = visible.map((record) => view.lookAt(record).box);
    const extent = Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
    const rowText = visible.reduce((length, record) => length + record.textContent.length, 0);
    const isInner = scroller !== document.scrollingElement;
    const isAlone = isInner ? scroller.textContent.length < rowText * 2 : getComputedStyle(first).position === "absolute";
    return isAlone && scroller.scrollHeight > 2 * Math.max(extent, scroller.clientHeight);
  }
  function probeRecords({ spec, empty }) {
    const view = new View();
    const records = new Records(matchesOf(spec.record, view), view);
    const shown = records.all.values().filter((record) => view.shows(record));
    const sample = [...shown.take(SAMPLE + 1)];
    const findings = spec.fields.flatMap(([name, field2]) => {
      const finding = empty.includes(name) && examine(field2, records, sample);
      return finding ? [[name, finding]] : [];
    });
    return { findings, seemsVirtual: seemsVirtual(sample, view) };
  }

  // page/src/extraction/read.ts
  var BATCH_CHARACTERS = 15e5;
  var BATCH_MS = 1500;
  var Seen = class {
    constructor(spec = "") {
      this.spec = spec;
    }
    spec;
    rows = /* @__PURE__ */ new Set();
    /** Spares reading an element again that has neither moved nor changed. */
    markup = /* @__PURE__ */ new WeakMap();
    latest = /* @__PURE__ */ new WeakMap();
  };
  function isSameRecord(before, after) {
    const kept = before.flatMap((cell, n) => cell?.length ? String(cell) === String(after[n]) : []);
    return kept.length > 0 && kept.filter(Boolean).length * 2 >= kept.length;
  }
  var Reading = class {
    constructor(request, seen2) {
      this.request = request;
      this.seen = seen2;
      const view = new View(request.reveal);
      this.records = new Records(matchesOf(request.spec.record, view), view);
      this.fields = new Fields(this.records);
      this.readers = request.spec.fields.map(([, field2]) => this.fields.reader(field2));
      this.queue = this.records.all.filter((record) => view.shows(record));
      const [first] = this.queue;
      const scroller = first && scrollerOf(first);
      this.top = scroller ? contentTopOf(scroller) : 0;
      this.drift = Math.min(scroller?.clientHeight ?? 0, innerHeight) / 2;
      if (first && getComputedStyle(first).position === "absolute") {
        this.queue.sort((a, b) => view.lookAt(a).box.top - view.lookAt(b).box.top);
      }
    }
    request;
    seen;
    fields;
    readers;
    records;
    queue;
    top;
    /** An element that has moved further than this has been recycled. */
    drift;
    revised = [];
    next = 0;
    batch(most) {
      const { queue, records, request } = this;
      rememberRoots(records.view.scopes);
      const anchor = request.spec.fields.findIndex(([name]) => name === request.spec.anchor);
      const deadline = performance.now() + BATCH_MS;
      const rows = [];
      const isFirst = this.next === 0;
      let [characters, dropped] = [0, 0];
      this.fields.cut = 0;
      for (let record; record = queue[this.next]; this.next++) {
        const isLate = this.next % 64 === 63 && rows.length > 0 && performance.now() > deadline;
        if (rows.length >= most || characters > BATCH_CHARACTERS || isLate) break;
        const row = this.unseenRow(record);
        if (!row) continue;
        if (anchor >= 0 && !row[anchor]?.length) dropped++;
        else rows.push(row);
        for (const cell of row) characters += String(cell).length + 3;
      }
      const [visible, remaining] = [queue.length, queue.length - this.next];
      const frames2 = isFirst ? records.view.frames() : [];
      const [revised, hidden] = [this.revised.splice(0), records.all.length - visible];
      return { rows, revised, visible, hidden, dropped, cut: this.fields.cut, remaining, frames: frames2 };
    }
    unseenRow(record) {
      const { seen: seen2, records } = this;
      if (!seen2) return this.readers.map((read) => read(record));
      const { top: top2, left } = records.view.lookAt(record).box;
      const place2 = `${Math.round(top2 - this.top)} ${Math.round(left)}`;
      if (!this.fields.looksOutside && !records.view.hasShadows) {
        const markup = place2 + record.outerHTML;
        if (seen2.markup.get(record) === markup) return void 0;
        seen2.markup.set(record, markup);
      }
      const row = this.readers.map((read) => read(record));
      const [known, before] = [seen2.rows.size, seen2.latest.get(record)];
      seen2.latest.set(record, { row, top: top2 - this.top, left });
      if (seen2.rows.add(place2 + JSON.stringify(row)).size === known) return void 0;
      const stayed = before?.left === left && Math.abs(before.top - (top2 - this.top)) < this.drift;
      if (!this.request.revises || !stayed || !isSameRecord(before.row, row)) return row;
      this.revised.push([before.row, row]);
      return void 0;
    }
    /** Resolves at the document's first change. */
    changed(signal) {
      const { promise, resolve } = Promise.withResolvers();
      const observer2 = new MutationObserver(() => resolve());
      const everything = { subtree: true, childList: true, characterData: true, attributes: true };
      for (const scope of this.records.view.scopes) observer2.observe(scope, everything);
      signal.addEventListener("abort", () => resolve(), { once: true });
      return promise.finally(() => observer2.disconnect());
    }
  };
  var reading;
  var seen = new Seen();
  var watch = { changed: Promise.resolve(), ended: new AbortController() };
  function readRecords(request) {
    const { wanted, most } = request;
    if (wanted !== "remaining" || !reading) {
      const spec = JSON.stringify(request.spec);
      if (wanted !== "unseen" || spec !== seen.spec) seen = new Seen(spec);
      try {
        reading = new Reading(request, wanted === "all" ? void 0 : seen);
      } catch (error) {
        if (error instanceof InvalidSelector2) return { invalidSelector: error.message };
        throw error;
      }
      watch.ended.abort();
      const ended = new AbortController();
      watch = { changed: reading.changed(AbortSignal.any([ended.signal, untilIdle()])), ended };
    }
    const batch = reading.batch(most);
    if (!batch.remaining) reading = void 0;
    return { batch };
  }
  function awaitRecords() {
    return watch.changed;
  }

  // page/src/extraction/index.ts
  var extraction = {
    ReadRecords: readRecords,
    InferRecords: inferRecords,
    ProbeRecords: probeRecords,
    ScrollRecords: scrollRecords,
    AwaitRecords: awaitRecords
  };

  // page/src/files/storage.ts
  function open(storage) {
    try {
      return storage === "local" ? localStorage : sessionStorage;
    } catch {
      return void 0;
    }
  }
  function readStorage({ storage, key }) {
    const area = open(storage);
    if (!area) return null;
    const keys = key === null ? Array.from({ length: area.length }, (_, n) => area.key(n) ?? "").sort() : [key];
    return keys.flatMap((name) => {
      const value = area.getItem(name);
      return value === null ? [] : [[name, value]];
    });
  }
  function writeStorage({ storage, key, value }) {
    const area = open(storage);
    if (!area) return "unavailable";
    const before = area.length;
    if (key === null) area.clear();
    else if (value === null) area.removeItem(key);
    else {
      try {
        area.setItem(key, value);
        return { changed: 1 };
      } catch {
        return "full";
      }
    }
    return { changed: before - area.length };
  }

  // page/src/files/uploads.ts
  var staged = [];
  function stageFile(file) {
    staged.push({ ...file, parts: [] });
  }
  function stageBytes({ base64 }) {
    staged.at(-1)?.parts.push(new Blob([Uint8Array.fromBase64(base64)]));
  }
  function unstageFiles() {
    staged = [];
  }
  function takeStaged() {
    const transfer = new DataTransfer();
    for (const { name, mimeType, modifiedMs, parts } of staged.splice(0)) {
      transfer.items.add(new File(parts, name, { type: mimeType, lastModified: modifiedMs }));
    }
    return transfer;
  }
  function isFileInput(element2) {
    return element2 instanceof HTMLInputElement && element2.type === "file";
  }
  function findFileInput({ node }) {
    const element2 = elementEvenIfDetached(node);
    const label2 = closest(element2, (around3) => around3 instanceof HTMLLabelElement);
    const input = [element2, label2?.control].find(isFileInput);
    if (!input) return null;
    const { multiple, webkitdirectory: folder, accept } = input;
    return { node: idOf(input), multiple, disabled: isDisabled(input), folder, accept };
  }
  function fill(input, transfer) {
    input.files = transfer.files;
    input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }
  function chooseFiles({ input }) {
    fill(elementEvenIfDetached(input), takeStaged());
  }
  async function dropFiles({ node }) {
    const zone = elementOf(node);
    const dataTransfer = takeStaged();
    zone.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const box = zone.getBoundingClientRect();
    const clientX = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
    const clientY = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
    const target = () => {
      const hit = elementAt(clientX, clientY);
      return hit && encloses(zone, hit) ? hit : zone;
    };
    const isTaken = (type) => {
      const init = { bubbles: true, cancelable: true, composed: true, dataTransfer, clientX, clientY };
      return !target().dispatchEvent(new DragEvent(type, init));
    };
    isTaken("dragenter");
    await scheduler.postTask(() => {
    }, { priority: "user-visible" });
    const wasInvited = isTaken("dragover");
    const landing = target();
    if (isTaken("drop")) return true;
    if (!isFileInput(landing) || landing.disabled || dataTransfer.files.length > 1 && !landing.multiple) {
      if (!wasInvited) isTaken("dragleave");
      return wasInvited;
    }
    fill(landing, dataTransfer);
    return true;
  }

  // page/src/files/index.ts
  var files = {
    FindFileInput: findFileInput,
    StageFile: stageFile,
    StageBytes: stageBytes,
    UnstageFiles: unstageFiles,
    ChooseFiles: chooseFiles,
    DropFiles: dropFiles,
    ReadStorage: readStorage,
    WriteStorage: writeStorage
  };

  // page/src/seeing/attention.ts
  var LONGEST_SELECTION = 200;
  function selectedText(focused, reveal2) {
    if (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement) {
      const { value, selectionStart, selectionEnd } = focused;
      const text = selectionStart === null ? String(getSelection() ?? "") : value.slice(selectionStart, selectionEnd ?? 0);
      return maskedValue(focused, text, reveal2);
    }
    const root2 = focused && rootOf(focused);
    const selection = root2?.getSelection?.() ?? getSelection();
    return selection?.type === "Range" ? String(selection) : "";
  }
  var Attention = class {
    constructor(reveal2) {
      this.reveal = reveal2;
      this.selected = selectedText(this.focused, reveal2);
    }
    reveal;
    focused = focusedElement();
    selected;
    /** What has changed since the last time. Focus on the element that was just `handled` goes without saying. */
    changes(acted, handled) {
      const lines = [];
      const focused = focusedElement();
      const selected = selectedText(focused, this.reveal);
      const expected = focused && handled && (encloses(focused, handled) || encloses(handled, focused));
      if (acted && focused && focused !== this.focused && !expected && !isPageRoot(focused) && tagOf(focused) !== "iframe") {
        const mark = { ...describe(focused), element: focused };
        lines.push({ text: `focus: ${label(mark)}`, marks: [send(mark)], weight: "urgent" });
      }
      if (selected !== this.selected && (selected || acted)) {
        const size = selected.length > LONGEST_SELECTION ? ` (${selected.length} characters)` : "";
        const text = selected ? quote(shorten(tidy(selected.slice(0, LONGEST_SELECTION * 4)), LONGEST_SELECTION)) : "none";
        lines.push({ text: `selection: ${text}${size}`, marks: [], weight: "urgent" });
      }
      [this.focused, this.selected] = [focused, selected];
      return lines;
    }
  };

  // page/src/seeing/clickable.ts
  var listening = /* @__PURE__ */ new WeakSet();
  var noted = 0;
  var listenersNoted = () => noted;
  function noteListeners(nodes) {
    noted += nodes.length;
    for (const node of nodes) {
      try {
        const element2 = elementOf(node);
        if (element2.ownerDocument === document) listening.add(element2);
        else rehome(element2);
      } catch (error) {
        if (!(error instanceof NodeGone)) throw error;
      }
    }
  }
  var CONTROLS2 = "a[href], button, summary, input, select, textarea";
  var CONTROLS_PER_LOOKUP = 10;
  var flagged;
  function flagControls({ flag, suspects }) {
    flagged?.abort();
    const controls = flag === null ? [] : document.querySelectorAll(CONTROLS2);
    if (flag === null || controls.length > suspects * CONTROLS_PER_LOOKUP) return false;
    const { signal } = flagged = new AbortController();
    for (const control of controls) control.addEventListener(flag, Boolean, { signal });
    return true;
  }
  function listens(element2) {
    return listening.has(element2) || attribute(element2, "onclick") !== null;
  }
  function mayHaveSign(element2) {
    return Element.prototype.matches.call(element2, "[draggable], [onclick], [tabindex]");
  }
  function signOf(element2, role, ownCursor) {
    if (!ownCursor && !listening.has(element2) && !mayHaveSign(element2)) return void 0;
    if (isPageRoot(element2)) return void 0;
    if (attribute(element2, "draggable") === "true" || ownCursor === "grab" || ownCursor === "move") return "draggable";
    if (ownCursor === "pointer") return "pointer";
    if (listens(element2)) return "listener";
    const tabIndex = attribute(element2, "tabindex");
    return tabIndex !== null && (Number.parseInt(tabIndex) >= 0 || role === "gridcell") ? "focusable" : void 0;
  }

  // page/src/seeing/diff.ts
  var LOOKBACK = 8;
  function unitsOf(block, isShared, depth = 0, units = []) {
    const head = headOf(block);
    if (head) units.push({ item: head, depth, index: units.length });
    const inner = head ? depth + 1 : depth;
    for (const item of block.items) {
      if (isBlock(item) && !isShared(item)) unitsOf(item, isShared, inner, units);
      else units.push({ item, depth: inner, index: units.length });
    }
    return units;
  }
  function sameMarks(a, b) {
    return a.marks.length === b.marks.length && a.marks.every((mark, n) => mark.element === b.marks[n]?.element);
  }
  function isSame(a, b) {
    if (a === b) return true;
    return !isBlock(a) && !isBlock(b) && a.element === b.element && a.text === b.text && sameMarks(a, b);
  }
  function pairUnique(before, after, keyOf) {
    const [old, now] = [before, after].map(
      (units) => Map.groupBy(
        units.filter(({ twin }) => !twin),
        ({ item }) => keyOf(item)
      )
    );
    for (const [key, [unit, ...others]] of now ?? []) {
      const [twin, ...rivals] = key !== void 0 && old?.get(key) || [];
      if (unit && twin && !others.length && !rivals.length) [unit.twin, twin.twin] = [twin, unit];
    }
  }
  function pairInOrder(before, after, keyOf) {
    const waiting = Map.groupBy(before.filter(({ twin }) => !twin).reverse(), ({ item }) => keyOf(item));
    let reached = -1;
    for (const unit of after) {
      const queue = unit.twin ? void 0 : waiting.get(keyOf(unit.item));
      let twin = queue?.pop();
      while (twin && twin.index < reached) twin = queue?.pop();
      if (twin) [unit.twin, twin.twin, reached] = [twin, unit, twin.index];
    }
  }
  function steadiest(after) {
    const ends = [];
    const previous = /* @__PURE__ */ new Map();
    for (const unit of after) {
      if (!unit.twin) continue;
      let [low, high] = [0, ends.length];
      while (low < high) {
        const middle = low + high >> 1;
        if ((ends[middle]?.twin?.index ?? 0) < unit.twin.index) low = middle + 1;
        else high = middle;
      }
      previous.set(unit, ends[low - 1]);
      ends[low] = unit;
    }
    const run = /* @__PURE__ */ new Set();
    for (let unit = ends.at(-1); unit; unit = previous.get(unit)) run.add(unit);
    return run;
  }
  var textOf2 = (item) => isBlock(item) ? item : item.text;
  var identityOf = (item) => isBlock(item) ? item : item.marks[0]?.element;
  function differenceOf(before, line) {
    if (isBlock(before) || isBlock(line)) return [];
    if (before.text !== line.text) return [{ kind: "changed", line, before }];
    return sameMarks(before, line) ? [] : [{ kind: "replaced", line, before }];
  }
  function landmarkBefore(units, index) {
    const lines = units.slice(Math.max(0, index - LOOKBACK), index).flatMap(({ item }) => isBlock(item) ? linesOf(item).slice(-LOOKBACK) : item);
    return lines.slice(-LOOKBACK).findLast(
      ({ kind, marks }) => kind !== "control" || /clickable|draggable|option|tab|item/.test(marks[0]?.role ?? "")
    ) ?? lines.at(-1);
  }
  function trimmed(a, b) {
    let [start, end] = [0, 0];
    const room = Math.min(a.items.length, b.items.length);
    while (start < room && a.items[start] === b.items[start]) start++;
    while (end < room - start && a.items.at(-1 - end) === b.items.at(-1 - end)) end++;
    const middle = (block) => ({
      ...block,
      items: block.items.slice(Math.max(0, start - LOOKBACK), block.items.length - end + LOOKBACK)
    });
    return [middle(a), middle(b)];
  }
  function diff(oldBlock, newBlock, isShared = () => false) {
    const [allBefore = [], allAfter = []] = trimmed(oldBlock, newBlock).map((block) => unitsOf(block, isShared));
    const matches = (a, b) => a && b && isSame(a.item, b.item);
    let [start, end] = [0, 0];
    while (matches(allBefore[start], allAfter[start])) start++;
    const room = Math.min(allBefore.length, allAfter.length) - start;
    while (end < room && matches(allBefore.at(-1 - end), allAfter.at(-1 - end))) end++;
    const before = allBefore.slice(start, allBefore.length - end);
    const after = allAfter.slice(start, allAfter.length - end);
    pairUnique(before, after, identityOf);
    pairUnique(before, after, textOf2);
    pairUnique(before, after, (item) => item.element);
    const steady = steadiest(after);
    const changes = [];
    const report2 = (old, now) => {
      const moved = new Set(now.filter(({ twin }) => twin));
      pairInOrder(old, now, textOf2);
      pairInOrder(old, now, (item) => item.element);
      for (const { item, depth, twin } of old)
        if (!twin && !isBlock(item)) changes.push({ kind: "removed", line: item, depth });
      for (const unit of now) {
        const { item, depth, twin, index } = unit;
        const line = isBlock(item) ? linesOf(item)[0] : item;
        if (line && moved.has(unit)) changes.push({ kind: "moved", line, after: landmarkBefore(allAfter, index) });
        if (twin) changes.push(...differenceOf(twin.item, item));
        else if (line) changes.push({ kind: "added", line, depth });
      }
    };
    let [oldAt, nowAt] = [0, 0];
    for (const [n, unit] of after.entries()) {
      if (!steady.has(unit) || !unit.twin) continue;
      const twinAt = unit.twin.index - start;
      if (twinAt > oldAt || n > nowAt) report2(before.slice(oldAt, twinAt), after.slice(nowAt, n));
      changes.push(...differenceOf(unit.twin.item, unit.item));
      [oldAt, nowAt] = [twinAt + 1, n + 1];
    }
    report2(before.slice(oldAt), after.slice(nowAt));
    return changes;
  }

  // page/src/seeing/report.ts
  var MOST_LINES = 500;
  var MOST_REMOVED_IN_A_ROW = 4;
  var LONGEST_WHOLE = 240;
  var CONTEXT = 60;
  var IMPLIED = /^(checked|unchecked|expanded|collapsed|placeholder=.*)$/;
  var QUOTATION = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
  function weightOf({ kind, text, inView }) {
    if (kind === "dialog" || /^(alert|status) /.test(text)) return "urgent";
    return inView ? "inView" : "outOfView";
  }
  function differingWords(before, after) {
    let [start, end] = [0, 0];
    while (start < before.length && before[start] === after[start]) start++;
    const isEdge = (text, at) => at <= 0 || at >= text.length || text[at] === " " || text[at - 1] === " ";
    while (!isEdge(before, start) || !isEdge(after, start)) start--;
    const room = Math.min(before.length, after.length) - start;
    while (end < room && before.at(-1 - end) === after.at(-1 - end)) end++;
    while (end && (!isEdge(before, before.length - end) || !isEdge(after, after.length - end))) end--;
    return [start, before.length - end, after.length - end];
  }
  function wordsOf(text, start, end) {
    for (const { 0: quotation, index: opens } of text.matchAll(QUOTATION)) {
      const closes = opens + quotation.length;
      if (opens >= end) break;
      if (closes <= start) continue;
      if (quotation.length <= CONTEXT) [start, end] = [Math.min(start, opens), Math.max(end, closes)];
      else if (start === opens && end < closes) start++;
      else if (start > opens && end === closes) end--;
    }
    return text.slice(start, end);
  }
  function wordChanged(before, line) {
    const [start, oldEnd, newEnd] = differingWords(before.text, line.text);
    const long = line.text.length > LONGEST_WHOLE && line.kind === "text";
    const { text, marks } = long ? excerpt(line, start - CONTEXT, newEnd + CONTEXT) : line;
    const shown = text.replace(/ options: ".*/, (options) => before.text.endsWith(options) ? "" : options);
    const was = wordsOf(before.text, start, oldEnd).replaceAll(REF, "").trim();
    const hovering = line.text === `${before.text} on hover`;
    const history = was && !IMPLIED.test(was) ? ` (was ${shorten(was.replace(/^= /, ""), CONTEXT)})` : "";
    return { text: `~ ${shown}${history}`, marks, weight: hovering ? "minor" : weightOf(line) };
  }
  function word(change, indent, previous) {
    const { line } = change;
    switch (change.kind) {
      case "added":
        return { text: `+ ${indent}${line.text}`, marks: line.marks, weight: weightOf(line) };
      case "removed": {
        const text = line.kind === "heading" ? line.text.replaceAll(REF, "") : plainText(line);
        return { text: `- ${indent}${shorten(text, 100)}`, marks: [], weight: weightOf(line) };
      }
      case "changed":
        return wordChanged(change.before, line);
      case "replaced": {
        const shown = line.text.length > LONGEST_WHOLE ? excerpt(line, 0, LONGEST_WHOLE) : line;
        return { text: `~ ${shown.text} (redrawn)`, marks: shown.marks, weight: "minor" };
      }
      case "moved": {
        const { text, marks } = excerpt(line, 0, 100);
        const follows2 = previous?.kind === "moved" && previous.line === change.after;
        const where = change.after ? `after ${quote(shorten(plainText(change.after), CONTEXT))}` : "to the start";
        return { text: `~ ${text} (moved ${follows2 ? "next" : where})`, marks, weight: weightOf(line) };
      }
    }
  }
  function report(changes) {
    const worded = [];
    const weights = [];
    for (let start = 0; start < changes.length; ) {
      const first = changes[start];
      let end = start + 1;
      while (changes[end]?.kind === first.kind) end++;
      const run = changes.slice(start, end);
      const depthOf = (change) => "depth" in change ? change.depth : 0;
      const shallowest = run.reduce((least, change) => Math.min(least, depthOf(change)), Infinity);
      const brief = first.kind === "removed" && run.length > MOST_REMOVED_IN_A_ROW + 1;
      for (const [n, change] of (brief ? run.slice(0, MOST_REMOVED_IN_A_ROW) : run).entries()) {
        worded.push(() => word(change, " ".repeat(Math.min(depthOf(change) - shallowest, 8)), run[n - 1]));
        weights.push(change.kind === "replaced" ? "minor" : weightOf(change.line));
      }
      if (brief) {
        const weight = weightOf(first.line);
        worded.push(() => ({ text: `- … and ${run.length - MOST_REMOVED_IN_A_ROW} more lines`, marks: [], weight }));
        weights.push(weight);
      }
      start = end;
    }
    const order = ["urgent", "inView", "outOfView", "minor"];
    const chosen = order.flatMap((weight) => [
      ...weights.keys().filter((n) => weights[n] === weight).take(MOST_LINES)
    ]);
    const sent = chosen.slice(0, MOST_LINES).sort((a, b) => a - b).flatMap((n) => worded[n]?.() ?? []);
    return { lines: sent.map((it) => ({ ...it, marks: it.marks.map(send) })), unsent: worded.length - sent.length };
  }

  // page/src/seeing/blocks.ts
  var LARGEST_MERGED = 200;
  var LARGEST_CLICKABLE = 60;
  var MOST_LINES_IN_CELL = 6;
  var LONGEST_HOISTED = 150;
  var GROUPS = /^(banner|navigation|main|complementary|contentinfo|search|form|region|article|feed|log|tablist|tabpanel|menu|menubar|toolbar|tree|treegrid|grid|listbox|radiogroup)$/;
  var GROUPS_IF_NAMED = /^(group|list|figure|application|table)$/;
  var NOTICES = /^(alert|status|tooltip|timer)$/;
  var CELLS = /^(cell|gridcell|columnheader|rowheader)$/;
  function needsBlock(role) {
    return role !== "generic" && (role === "row" || role === "heading" || CELLS.test(role) || isContainer(role));
  }
  function isContainer(role) {
    return GROUPS.test(role) || NOTICES.test(role) || role === "dialog" || role === "alertdialog";
  }
  function mergesContent(role) {
    return role === "row" || role === "heading" || NOTICES.test(role);
  }
  function joined(lines, separator) {
    return { text: lines.map(({ text }) => text.trim()).join(separator), marks: lines.flatMap(({ marks }) => marks) };
  }
  function isSelfLink(link, heading) {
    return [heading, link, heading.parentElement].some((it) => it?.id && attribute(link, "href") === `#${it.id}`);
  }
  function shapeHeading(block, inView) {
    const { element: element2 } = block;
    const lines = linesOf(block);
    const words2 = lines.filter(({ kind }) => kind === "text");
    let { text, marks } = joined(words2, " ");
    const [only] = marks;
    if (only && text === linkLabel(only) && isSelfLink(only.element, element2)) [text, marks] = [only.name, []];
    const title = text || lines[0]?.marks[0]?.name;
    if (!title) return;
    const stated = Number(attribute(element2, "aria-level") ?? /^h(\d)$/.exec(tagOf(element2))?.[1]);
    const level = stated >= 1 ? Math.min(Math.trunc(stated), 6) : 2;
    const heading = { kind: "heading", text: `${"#".repeat(level)} ${title}`, marks, element: element2, inView, level };
    block.items = [heading, ...lines.filter(({ kind }) => kind !== "text")];
  }
  function cellOf(lines, below) {
    const words2 = [];
    for (const line of lines) {
      const [mark] = line.marks;
      if (line.kind !== "control" || !mark) words2.push(line);
      else if (mark.role === "clickable")
        words2.push({ ...line, text: line.text.replace(label(mark), () => linkLabel(mark)) });
      else below.push(line);
    }
    const [first] = lines;
    return words2.length || !first ? words2 : [{ ...first, text: `(${first.marks[0]?.role})`, marks: [] }];
  }
  function shapeRow(block, inView, clickable) {
    const { element: element2 } = block;
    const cells = block.items.map((item) => ({ item, lines: linesOf(item) }));
    const isPlain = (lines) => lines.every(
      ({ kind, text: text2 }) => kind === "control" || kind === "heading" || kind === "text" && !text2.startsWith("| ")
    ) && lines.filter(({ kind }) => kind !== "control").length <= MOST_LINES_IN_CELL;
    if (cells.length < 2 || !cells.every(({ lines }) => isPlain(lines)) || cells.every(({ lines }) => !lines.length)) {
      return false;
    }
    const below = [];
    const marks = [];
    let text = "|";
    for (const { item, lines } of cells) {
      const cell = joined(cellOf(lines, below), " ");
      const order = isBlock(item) && /^(a|de)scending$/.exec(attribute(item.element, "aria-sort") ?? "")?.[0];
      const span = item.element instanceof HTMLTableCellElement ? Math.min(item.element.colSpan, 20) : 1;
      text += `${cell.text && " "}${cell.text.replaceAll("|", "\\|")}${order ? ` (${order})` : ""}${" |".repeat(span)}`;
      marks.push(...cell.marks);
    }
    const row = { kind: "text", text, marks, element: element2, inView };
    if (clickable) {
      marks.push({ element: element2, role: "row", name: shorten(plainText(row), 80), guessed: false });
      row.text += ` row ${REF}`;
    }
    if (element2.hasAttributes()) row.text = [row.text, ...statesOf({ element: element2, role: "row" })].join(" ");
    [block.head, block.items] = [row, below];
    return true;
  }
  function shapeControl(block, role, details, inView) {
    const { element: element2 } = block;
    const editable = role === "textbox" || role === "searchbox";
    const stated = editable || attribute(element2, "aria-label") || attribute(element2, "aria-labelledby");
    const mark = { element: element2, role, name: stated ? nameOf(element2, role, false) : "", guessed: false };
    const lines = block.size <= LARGEST_MERGED && !editable ? linesOf(block) : [];
    const isWords = (line) => line && !line.marks.length && line.text.length <= LONGEST_HOISTED;
    const title = role === "link" || role === "clickable" ? lines.slice(0, 3).find(({ kind }) => kind === "heading") : void 0;
    const first = title ?? lines[0];
    if (first && isWords(first) && (!mark.name || mark.name === plainText(first))) {
      mark.name = plainText(first).replace(/^!\[(.*)\]$/, "$1");
      block.items = withoutLine(block, first).items;
    } else if (!mark.name && (editable || !linesOf(block).length)) {
      const name = nameOf(element2, role, !editable);
      [mark.name, mark.guessed] = [name || hintOf(element2), !name];
    }
    const drawn = mark.name ? "" : generatedName(element2);
    const shown = new RegExp("\\p{L}", "u").test(drawn) ? { ...mark, name: drawn } : mark;
    const head = { kind: "control", text: label(shown) + details(mark), marks: [mark], element: element2, inView };
    if (first === title && title?.level && mark.name === plainText(title)) {
      Object.assign(head, {
        kind: "heading",
        level: title.level,
        text: `${"#".repeat(title.level)} ${linkLabel(mark)}${details(mark)}`
      });
    }
    if (!mark.name && lines[0]) mark.name = shorten(lines.slice(0, 3).map(plainText).join(" "), 80);
    block.head = head;
  }
  function withoutLine(block, line) {
    const items = block.items.flatMap((item) => item === line ? [] : isBlock(item) ? withoutLine(item, line) : item);
    if (block.head === line) return { ...block, head: void 0, items };
    return { ...block, items };
  }
  function isRealTarget(block, sign) {
    if (block.size > LARGEST_MERGED) return false;
    const box = block.element.getBoundingClientRect();
    const lines = linesOf(block);
    if (!lines.length) return box.width > 1 && box.height > 1;
    if (sign === "draggable") return true;
    if (lines.every((line) => line.kind === "control" || line.marks.length && !/[\p{L}\d]/u.test(withoutLinks(line))))
      return false;
    if (sign === "pointer") return true;
    if (block.size > LARGEST_CLICKABLE || block.element.matches("pre, pre > code, :has(> pre)")) return false;
    return box.width * box.height < innerWidth * innerHeight / 2;
  }
  function withoutLinks({ text, marks }) {
    return marks.reduce((rest, mark) => rest.replace(linkLabel(mark), ""), text);
  }
  function shapeGroup(block, role, overflow, inView) {
    const { element: element2 } = block;
    if (NOTICES.test(role) && block.size <= LARGEST_MERGED) {
      const [only, ...others] = linesOf(block);
      if (only?.kind === "text" && !only.marks.length && !others.length) {
        block.items = [{ ...only, element: element2, text: `${role} ${quote(only.text)}` }];
        return;
      }
    }
    const dialog = role === "dialog" || role === "alertdialog";
    const always = dialog || GROUPS.test(role) || NOTICES.test(role);
    if (!always && !overflow && !GROUPS_IF_NAMED.test(role)) return;
    const name = shorten(nameOf(element2, role, false), 100);
    const dataTable = role === "table" && (!(element2 instanceof HTMLTableElement) || element2.querySelector(":scope > * > tr > th"));
    if (!always && !overflow && !name && !dataTable) return;
    const mark = { element: element2, role: role === "generic" ? "group" : role, name, guessed: false };
    const modal = dialog && (element2.matches(":modal") || attribute(element2, "aria-modal") === "true");
    const text = `${label(mark)}${modal ? " modal" : ""}${overflow ? ` ${overflow}` : ""}`;
    block.head = { kind: dialog && inView ? "dialog" : "group", text, marks: [mark], element: element2, inView };
  }

  // page/src/seeing/controls.ts
  var OWN_LINE = `a[href], button, input:not([type=hidden]), select, textarea, iframe, h1, h2, h3, h4, h5, h6, [tabindex="0"],
  [role]:not([role=img], [role=presentation], [role=none], [role=status])`;
  var STATEFUL = `[aria-current], [aria-expanded], [aria-pressed], [aria-selected], [draggable], [aria-disabled], [aria-disabled] *`;
  var BARE = ":not([aria-label], [aria-labelledby], [title], :has(*))";
  var SMALLEST_OVERLAY = 8;
  function markOf(element2, role, name = nameOf(element2, role)) {
    return { element: element2, role, name: name || hintOf(element2), guessed: !name };
  }
  function holdsMore(element2, role) {
    if (isField(element2)) return false;
    if (role === "textbox" || role === "searchbox") return true;
    if (element2.firstElementChild && element2.querySelector(OWN_LINE)) return true;
    return role !== "combobox" && element2.textContent.length > LONGEST_NAME && asName(element2.textContent).endsWith("…");
  }
  function linkMarkOf(element2, style) {
    const stated = attribute(element2, "aria-label") ?? attribute(element2, "aria-labelledby");
    const plain = stated === null && !element2.firstElementChild && !shadowRootOf(element2) && asName(element2.textContent);
    if (!plain) return markOf(element2, "link");
    if (drawsText(style)) return { element: element2, role: "link", name: plain, guessed: false };
    return { element: element2, role: "link", name: shorten(plain, 40), guessed: plain.length > 40 };
  }
  function linkText(mark, onHover) {
    const states = mark.element.matches(STATEFUL) ? statesOf(mark) : [];
    if (onHover) states.push("on hover");
    return states.length ? `${linkLabel(mark)} (${states.join(", ")})` : linkLabel(mark);
  }
  function isPermalink(link) {
    if (!attribute(link, "href")?.startsWith("#")) return false;
    return !/[\p{L}\d]/u.test(link.matches(BARE) ? link.textContent : nameOf(link, "link"));
  }
  function isEmptyBox(element2, { box }) {
    return (box.width === 0 || box.height === 0) && !childrenOf(element2).some((child) => child instanceof Element);
  }
  function isOverlay(element2, style, { box, inSight }) {
    if (!isField(element2) || !inSight || style.visibility !== "visible" || visibleLabelOf(element2)) return false;
    if (attribute(element2, "aria-hidden") === "true") return false;
    if (attribute(element2, "role") === "combobox") return true;
    return style.pointerEvents !== "none" && Math.min(box.width, box.height) >= SMALLEST_OVERLAY;
  }
  function useOf(label2) {
    const { control } = label2;
    if (!control) return "text";
    if (!isVisible(control)) return visibleLabelOf(control) === label2 ? "standsIn" : "text";
    const overridden = attribute(control, "aria-label") ?? attribute(control, "aria-labelledby");
    return overridden === null && label2.textContent.length < LONGEST_NAME ? "names" : "text";
  }

  // page/src/seeing/flow.ts
  var LONGEST_LINE = 2e3;
  var Flow = class {
    constructor(element2) {
      this.element = element2;
    }
    element;
    items = [];
    text = "";
    marks = [];
    inView = false;
    atEdge = false;
    last = "space";
    get isAtLineStart() {
      return this.text === "";
    }
    write(raw, inView) {
      const text = collapse(raw);
      this.append(this.last === "space" && text.startsWith(" ") ? text.slice(1) : text, inView);
    }
    /** Text whose spaces count, with no line break in it. */
    writeExact(raw, inView) {
      this.append(withoutUndrawn(raw).replace(/[^\S \t]/g, " "), inView);
    }
    writeLink(text, mark, inView) {
      this.append(this.last === "ref" ? ` ${text}` : text, inView);
      this.marks.push(mark);
    }
    space() {
      if (this.last !== "space") this.append(" ", false);
    }
    /** The edge of an inline box, which parts two words but not a word from its comma. */
    edge() {
      this.atEdge = true;
    }
    add(item) {
      this.endLine();
      this.items.push(item);
    }
    endLine() {
      if (!this.text) return;
      let text = this.text.trimEnd();
      while (text) {
        const part = text.slice(0, breakIn(text));
        text = text.slice(part.length).trimStart();
        const marks = text ? this.marks.splice(0, part.split(REF).length - 1) : this.marks;
        this.items.push({ kind: "text", text: part, marks, element: this.element, inView: this.inView });
      }
      [this.text, this.marks, this.inView, this.last] = ["", [], false, "space"];
    }
    finish() {
      this.endLine();
      return this.items;
    }
    append(text, inView) {
      if (!text) return;
      const parted2 = this.last === "ref" ? /^\w/.test(text) : this.atEdge && this.last === "other" && !/^[ ,.;:!?)’']/.test(text);
      this.text += parted2 ? ` ${text}` : text;
      this.atEdge = false;
      this.inView ||= inView && text !== " ";
      const end = text[text.length - 1];
      this.last = end === " " ? "space" : end === REF ? "ref" : end === "(" ? "bracket" : "other";
    }
  };
  function breakIn(text) {
    if (text.length <= LONGEST_LINE) return text.length;
    const window2 = text.slice(0, LONGEST_LINE);
    const best = [REF, ". ", " "].map((end) => window2.lastIndexOf(end) + 1).find((at) => at > LONGEST_LINE / 2);
    return best ?? window2.replace(/[\ud800-\udbff]$/, "").length;
  }

  // page/src/seeing/leaves.ts
  var FRAMES = /* @__PURE__ */ new Set(["iframe", "frame", "object", "embed"]);
  var MEDIA = /* @__PURE__ */ new Set(["canvas", "video", "audio", "progressbar", "meter"]);
  var LARGEST_ICON = 48;
  var SMALLEST_FRAME = 4;
  var Leaves = class {
    constructor(reveal2, memory) {
      this.reveal = reveal2;
      this.memory = memory;
    }
    reveal;
    memory;
    /** Adds the element if it is a leaf, and returns whether it was. */
    read(it, flow) {
      const { element: element2, tag, role, view, usable, context } = it;
      if (FRAMES.has(tag)) {
        if (context.seen && Math.min(view.box.width, view.box.height) >= SMALLEST_FRAME) this.addFrame(it, flow);
        return true;
      }
      if (MEDIA.has(role)) {
        const mark = { element: element2, role, name: shorten(nameOf(element2, role), 100), guessed: false };
        if (context.seen && !isEmptyBox(element2, view)) this.addControl(mark, it, flow);
        return true;
      }
      if (role === "image" || tag === "svg" && role === "generic" && view.box.width <= LARGEST_ICON) {
        this.addImage(it, flow);
        return true;
      }
      if (!CONTROL_ROLES.has(role) || role === "listbox" && tag !== "select") return false;
      if (!usable) return isField(element2);
      if (holdsMore(element2, role)) return false;
      if (!context.onHover && it.display !== "contents" && isEmptyBox(element2, view) && !editorFedBy(element2))
        return true;
      if (role === "link") this.addLink(it, flow);
      else this.addControl(markOf(element2, role), it, flow);
      return true;
    }
    addControl(mark, it, flow) {
      const { element: element2 } = mark;
      if (isField(element2)) this.memory?.noteField(element2);
      flow.add({
        kind: "control",
        text: label(mark) + this.details(mark, it),
        marks: [mark],
        element: element2,
        inView: it.inView
      });
    }
    details(mark, { context }) {
      return detailsOf(mark, this.reveal) + (context.onHover ? " on hover" : "");
    }
    addFrame({ element: element2, inView }, flow) {
      const mark = { element: element2, role: "iframe", name: shorten(nameOf(element2), 100), guessed: false };
      this.memory?.noteFrame(element2);
      flow.add({ kind: "frame", text: label(mark), marks: [mark], element: element2, inView });
    }
    addLink({ element: element2, style, display, inView, context }, flow) {
      if (context.onHover && isPermalink(element2)) return;
      const mark = linkMarkOf(element2, style);
      const ownLine = !display.startsWith("inline") && display !== "contents";
      if (ownLine) flow.endLine();
      flow.writeLink(linkText(mark, context.onHover), mark, inView);
      if (ownLine) flow.endLine();
    }
    addImage(it, flow) {
      const { element: element2, role, view, inView, context } = it;
      if (context.muted) return;
      if (it.usable && signOf(element2, role, it.ownCursor)) {
        this.addControl(markOf(element2, "clickable", nameOf(element2)), it, flow);
      } else if (context.seen && view.box.width > SLIVER && attribute(element2, "aria-hidden") !== "true") {
        const name = nameOf(element2, "image");
        if (name) flow.write(new RegExp("\\p{L}", "u").test(name) ? `![${name}]` : name, inView);
      }
    }
  };

  // page/src/seeing/walker.ts
  var SMALLEST_PANE = 100;
  var TOP = { muted: false, onHover: false, depth: 0 };
  var TELLING_SPACE = /[\n\t]| {2}|^ /;
  var Walker = class {
    constructor(reveal2, memory) {
      this.memory = memory;
      this.leaves = new Leaves(reveal2, memory);
    }
    memory;
    hoverRules = new HoverRules();
    viewport = { width: innerWidth, height: innerHeight };
    leaves;
    elements = 0;
    characters = 0;
    unseenTexts = 0;
    exhausted = false;
    /** What `element` adds to the outline. */
    read(element2, manner = TOP) {
      const parent = parentOf(element2);
      if (parent && (!manner.onHover && !isRendered(parent) || !isDrawnChild(parent, element2))) return [];
      const around3 = parent && lookAt(parent);
      const style = parent && getComputedStyle(parent);
      const seen2 = !around3 || around3.inSight && !around3.faded && style?.visibility === "visible";
      const flow = new Flow(element2);
      this.visit(element2, flow, {
        ...manner,
        sight: around3 ?? pageSight(),
        seen: seen2,
        cursor: style?.cursor ?? "auto",
        lines: { style: style ?? getComputedStyle(element2) }
      });
      return flow.finish();
    }
    visit(element2, flow, outer) {
      this.elements++;
      const it = this.inspect(element2, outer);
      if (!it) return;
      if (it.tag === "br") return flow.endLine();
      if (this.leaves.read(it, flow)) return;
      const { tag, role, display, usable, context } = it;
      const control = usable && CONTROL_ROLES.has(role) && role !== "listbox";
      const use = usable && tag === "label" && element2 instanceof HTMLLabelElement ? useOf(element2) : "text";
      const sign = usable && !control && use === "text" && !outer.muted ? signOf(element2, role, it.ownCursor) : void 0;
      context.muted ||= use !== "text" || (tag === "legend" || tag === "caption") && namesItsParent(element2);
      const flows = display === "inline" || display === "contents";
      if (control || sign || use === "standsIn" || needsBlock(role) || !(flows || /^(inline|ruby)/.test(display))) {
        const inner = new Flow(element2);
        const field2 = use === "standsIn" && element2.control;
        if (field2) this.leaves.addControl(markOf(field2, roleOf(field2)), it, inner);
        flow.add(this.readBlock(it, inner, outer, control, sign));
      } else {
        if (!flows) flow.edge();
        this.readContent(it, flow);
        if (!flows) flow.edge();
      }
    }
    /** Nothing for an element that can add nothing, nor can anything inside it. */
    inspect(element2, outer) {
      const tag = tagOf(element2);
      if (UNDRAWN_TAGS.has(tag)) return void 0;
      const style = getComputedStyle(element2);
      const { display } = style;
      let { onHover } = outer;
      if (display === "none") {
        this.memory?.noteConcealed(element2, true);
        if (!(outer.seen || onHover) || !this.hoverRules.reveal(element2)) return void 0;
        onHover = true;
      }
      const { width, height } = this.viewport;
      const view = display === "inline" && lookInline(element2, style, outer.sight, height) || look(element2, style, display, outer.sight);
      const { box } = view;
      const drawn = !view.faded && style.visibility === "visible";
      const seen2 = drawn && view.inSight && !onHover;
      this.memory?.noteConcealed(element2, !drawn || box.height < SLIVER);
      const overlay = view.faded && outer.seen && isOverlay(element2, style, view);
      onHover ||= !drawn && !overlay && outer.seen && view.inSight && this.hoverRules.reveal(element2);
      const { cursor } = style;
      const role = roleOf(element2, tag);
      return {
        element: element2,
        tag,
        role: tag === "a" && role === "generic" && listens(element2) ? "link" : role,
        style,
        display,
        view,
        inView: box.bottom > 0 && box.top < height && box.right > 0 && box.left < width,
        usable: seen2 || onHover || overlay || role === "textbox" && editorFedBy(element2) !== void 0,
        ownCursor: cursor === outer.cursor ? void 0 : cursor,
        context: {
          sight: view,
          seen: seen2,
          cursor,
          lines: display === "inline" ? outer.lines : { style },
          muted: outer.muted,
          onHover,
          depth: outer.depth + 1
        }
      };
    }
    readBlock(it, flow, outer, control, sign) {
      const { element: element2, role, style, view, inView, context } = it;
      const [before, unseenBefore] = [this.elements, this.unseenTexts];
      if (style.contentVisibility !== "hidden") this.readContent(it, flow);
      const block = { element: element2, items: flow.finish(), size: this.elements - before + 1 };
      const small = block.size <= LARGEST_MERGED;
      const overflow = context.seen && view.overflows ? overflowOf(it, this.unseenTexts - unseenBefore) : void 0;
      const container = overflow === "scrollable" || isContainer(role);
      const clickable = sign !== void 0 && (!container || sign === "pointer") && isRealTarget(block, sign);
      const details = (mark) => this.leaves.details(mark, it);
      if (control) shapeControl(block, role, details, inView);
      else if (role === "row" && small && shapeRow(block, inView, clickable)) block.bullet = false;
      else if (clickable) {
        if (role === "heading") shapeHeading(block, inView);
        shapeControl(block, sign === "draggable" ? sign : "clickable", details, inView);
      } else if (role === "heading" && small) shapeHeading(block, inView);
      else if (role === "listitem") block.bullet = true;
      else if (role !== "generic" || overflow) shapeGroup(block, context.seen ? role : "generic", overflow, inView);
      this.memory?.made(block, outer, small && (control || sign !== void 0 || mergesContent(role)));
      return block;
    }
    readContent(it, flow) {
      const { element: element2, tag, style, context } = it;
      const root2 = shadowRootOf(element2, tag);
      if (root2) this.memory?.noteRoot(root2);
      if (context.depth > DEEPEST2) return flow.add(note(element2, "is nested too deeply; read on with it as ref_id"));
      const reuse = this.memory?.mayReuseIn(element2);
      let drawn;
      let spaces;
      for (const child of childrenOf(element2, root2)) {
        if (this.elements > MOST_ELEMENTS || this.characters > MOST_CHARACTERS2) {
          if (!this.exhausted) flow.add(note(element2, "goes on past the most that is read at once; select parts by CSS"));
          this.exhausted = true;
          return;
        }
        if (tag === "details" && !isDrawnChild(element2, child)) {
          if (child instanceof Element) this.memory?.noteConcealed(child, true);
        } else if (child instanceof Element) {
          const kept = reuse && this.memory?.reusable(child);
          if (kept) {
            this.elements += kept.size;
            flow.add(kept);
          } else this.visit(child, flow, context);
        } else if (child instanceof Text && !context.seen) {
          if (!it.view.inSight && child.length < 1e3 && /\S/.test(child.data)) this.unseenTexts++;
        } else if (child instanceof Text && !context.muted) {
          const text = child.length > LONGEST_TEXT_NODE ? child.substringData(0, LONGEST_TEXT_NODE) : child.data;
          const mode = TELLING_SPACE.test(text) ? spaces ??= style.whiteSpaceCollapse : "collapse";
          if (mode === "collapse" && !/\S/.test(text)) flow.space();
          else if (drawn ??= drawsText(style, context.lines.indentAway ??= indentsAway(context.lines.style)))
            this.readText(child, text, mode, it, flow);
        }
      }
    }
    readText(node, text, spaces, { element: element2, view, inView }, flow) {
      this.characters += text.length;
      const { height } = this.viewport;
      const box = inView && view.box.height > 2 * height ? boxOf2(node) : view.box;
      if (spaces === "collapse") flow.write(text, inView && box.top < height && box.bottom > 0);
      else {
        const lines = text.split("\n");
        const step = box.height / lines.length * (text.length / node.length);
        for (const [n, line] of lines.entries()) {
          if (n) flow.endLine();
          const top2 = box.top + n * step;
          const shown = inView && top2 < height && top2 + step > 0;
          if (spaces === "preserve-breaks") flow.write(line, shown);
          else flow.writeExact(line, shown);
        }
        this.elements += lines.length - 1;
      }
      if (text.length === LONGEST_TEXT_NODE && node.length > text.length) {
        flow.add(note(element2, `has ${node.length - text.length} more characters`));
      }
    }
  };
  function overflowOf({ element: element2, style, view, display }, unseenTexts) {
    if (display.startsWith("inline") && view.box.height < SMALLEST_PANE) return void 0;
    const scrolls2 = /auto|scroll/.test(style.overflowY);
    if (!scrolls2 && (unseenTexts < 3 || view.box.height < SMALLEST_PANE)) return void 0;
    if (element2.scrollHeight <= element2.clientHeight + 4) return void 0;
    return scrolls2 ? "scrollable" : "clipped";
  }
  function namesItsParent(element2) {
    const parent = element2.parentElement;
    if (!parent || !/^(group|table|radiogroup)$/.test(roleOf(parent)) || element2.textContent.length > 100) return false;
    return nameOf(parent) === nameOf(element2, "", true);
  }
  function boxOf2(node) {
    const range = new Range();
    range.selectNode(node);
    return range.getBoundingClientRect();
  }
  function note(element2, what) {
    const mark = { element: element2, role: tagOf(element2), name: "", guessed: false };
    return { kind: "note", text: `… ${mark.role} ${REF} ${what}`, marks: [mark], element: element2, inView: true };
  }

  // page/src/seeing/snapshot.ts
  var SMALL_PAGE = 600;
  var NEIGHBOURHOOD = 100;
  var SIBLINGS = 6;
  var MOST_STIRRED = 50;
  var Snapshot = class {
    constructor(reveal2, noteRoot) {
      this.reveal = reveal2;
      this.noteRoot = noteRoot;
      this.root = this.readAll();
    }
    reveal;
    noteRoot;
    root;
    frames = /* @__PURE__ */ new Set();
    kept = /* @__PURE__ */ new Map();
    concealed = /* @__PURE__ */ new WeakSet();
    fields = /* @__PURE__ */ new Map();
    pass = 0;
    // For the pass under way.
    reuse = false;
    touched = /* @__PURE__ */ new Set();
    stale = /* @__PURE__ */ new Set();
    reading = 0;
    isShared = (block) => block.sharedIn === this.reading;
    mayReuseIn(parent) {
      if (!this.reuse) return false;
      return !lineageOf(parent).some((around3) => this.stale.has(around3) || this.kept.get(around3)?.merges);
    }
    reusable(element2) {
      const block = this.touched.has(element2) ? void 0 : this.kept.get(element2)?.block;
      if (block) block.sharedIn = this.reading;
      return block;
    }
    made(block, { muted, onHover, depth }, merges) {
      this.kept.set(block.element, { block, manner: { muted, onHover, depth }, merges, pass: this.pass });
    }
    noteConcealed(element2, concealed) {
      if (concealed) this.concealed.add(element2);
      else if (this.pass > 1) this.concealed.delete(element2);
    }
    noteField(field2) {
      if (isField(field2)) this.fields.set(field2, fingerprintOf(field2));
    }
    noteFrame(frame) {
      this.frames.add(frame);
    }
    /** Whether a script has altered a field, which fires no event and mutates nothing. */
    hasAlteredFields() {
      return this.alteredFields().length > 0;
    }
    alteredFields() {
      const altered = [];
      this.fields.forEach((fingerprint, field2) => fingerprintOf(field2) !== fingerprint && altered.push(field2));
      return altered;
    }
    /** Reads what `dirt` puts in doubt, and says how it differs. */
    update(dirt) {
      if (dirt.everything || this.root.size <= SMALL_PAGE || dirt.stirred.size > MOST_STIRRED * 10) return this.renew();
      this.stale = /* @__PURE__ */ new Set([...dirt.restyled, ...dirt.added, ...this.alteredFields()]);
      for (const [n, element2] of [...dirt.stirred].reverse().entries()) this.widen(element2, n < MOST_STIRRED);
      const places = [...this.stale, ...dirt.content].filter((element2) => element2.isConnected);
      for (const element2 of places.flatMap(namesakesOf)) {
        this.stale.add(element2);
        places.push(element2);
      }
      this.touched = new Set(places.flatMap((element2) => [...lineageOf(element2)]));
      this.pass++;
      const changes = [];
      const starts = new Set(places.map((it) => this.keptAround(it, dirt.added)?.block.element ?? this.root.element));
      for (const start of [...starts].sort(inDocumentOrder)) {
        const found = this.readAgain(start);
        if (!found) return [...changes.flat(), ...this.renew()];
        changes.push(found);
      }
      [this.reuse, this.touched, this.stale] = [false, /* @__PURE__ */ new Set(), /* @__PURE__ */ new Set()];
      return changes.flat();
    }
    renew() {
      const before = this.root;
      this.root = this.readAll();
      return diff(before, this.root);
    }
    readAll() {
      this.pass++;
      this.reuse = false;
      this.kept = /* @__PURE__ */ new Map();
      this.fields.clear();
      this.frames.clear();
      const element2 = document.documentElement;
      const items = element2 ? new Walker(this.reveal, this).read(element2) : [];
      const size = items.reduce((sum, item) => sum + (isBlock(item) ? item.size : 0), 0);
      return { element: element2 ?? document.createElement("html"), items, size };
    }
    /** The block to read again for a change in `element`: the innermost that can be replaced alone. */
    keptAround(element2, added) {
      let found;
      for (const around3 of lineageOf(element2)) {
        const kept = this.kept.get(around3);
        if (added?.has(around3)) found = void 0;
        else if (kept && (!found || kept.merges)) found = kept;
      }
      return found;
    }
    /** Replaces the block of `start`, or of the nearest element around it that still makes one. */
    readAgain(start) {
      if (lineageOf(start).some((around3) => this.kept.get(around3)?.pass === this.pass)) return [];
      for (let kept = this.keptAround(start); kept; ) {
        const { block, manner } = kept;
        this.reuse = true;
        this.reading++;
        const [fresh, ...others] = new Walker(this.reveal, this).read(block.element, manner);
        if (fresh && isBlock(fresh) && fresh.element === block.element && !others.length) {
          const changes = diff(block, fresh, this.isShared);
          this.forgetInside(block);
          this.root.size += fresh.size - block.size;
          Object.assign(block, { head: void 0, bullet: void 0 }, fresh);
          const made = this.kept.get(block.element);
          if (made) made.block = block;
          return changes;
        }
        const parent = parentOf(block.element);
        kept = parent ? this.keptAround(parent) : void 0;
      }
      return void 0;
    }
    forgetInside(block) {
      for (const item of block.items) {
        if (!isBlock(item)) {
          if (isField(item.element) && !item.element.isConnected) this.fields.delete(item.element);
        } else if (!this.isShared(item)) {
          if (this.kept.get(item.element)?.pass !== this.pass) this.kept.delete(item.element);
          this.forgetInside(item);
        }
      }
    }
    /** Rules such as `:checked ~ .panel` and `:hover > .menu` restyle what is near an element whose state changed. */
    widen(element2, far) {
      if (!element2.isConnected) return;
      let near = isField(element2) || element2.childElementCount === 0 ? element2 : void 0;
      for (const around3 of lineageOf(element2)) {
        if ((this.kept.get(around3)?.block.size ?? 0) > NEIGHBOURHOOD) break;
        if (this.kept.has(around3)) near = around3;
      }
      if (near) this.stale.add(near);
      if (!far) return;
      for (const around3 of lineageOf(near ?? element2)) {
        for (const sibling of siblingsOf(around3)) {
          const inside = sibling.childElementCount <= SIBLINGS ? childrenOf(sibling) : [];
          for (const other of [sibling, ...inside])
            if (other instanceof Element && this.hasFlipped(other)) this.stale.add(other);
        }
      }
    }
    hasFlipped(element2) {
      const was = this.concealed.has(element2);
      if (!was && !this.kept.has(element2)) return false;
      const drawn = element2.checkVisibility({ opacityProperty: true, visibilityProperty: true });
      if (!drawn && !was && isRendered(element2) && getComputedStyle(element2).display === "contents") return false;
      return was === (drawn && element2.getBoundingClientRect().height >= SLIVER);
    }
  };
  function* siblingsOf(element2) {
    for (const step of ["nextElementSibling", "previousElementSibling"]) {
      let sibling = element2[step];
      for (let n = 0; sibling && n < SIBLINGS; n++, sibling = sibling[step]) yield sibling;
    }
  }
  function namesakesOf(element2) {
    const control = element2.closest("label")?.control;
    const labels = isField(element2) ? labelsOf(element2) : [];
    return [...labels, ...control ? [control] : [], ...referencedBy(element2, "popovertarget")];
  }
  function inDocumentOrder(a, b) {
    return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  }

  // page/src/seeing/outline.ts
  function sendLines(placed) {
    const focused = focusedElement();
    return placed.map(({ line, depth, bullet }) => {
      const { kind, element: element2, inView } = line;
      const marks = line.marks.map(send);
      if (kind === "heading") marks.push(send({ element: element2, role: "heading", name: plainText(line), guessed: false }));
      const text = `${bullet ? "• " : ""}${line.text}${kind === "control" && element2 === focused ? " focused" : ""}`;
      return [kind, depth, inView, text, marks];
    });
  }
  function readAfresh(scope, reveal2) {
    const element2 = scope ?? document.documentElement;
    const read = (root2) => place(blockOf(root2, new Walker(reveal2).read(root2)));
    if (!scope) return read(element2);
    if (roleOf(scope) === "heading") {
      const section = sectionOf2(scope, read(document.documentElement));
      if (section) return section;
    }
    const placed = read(scope);
    return placed.length || !isRendered(scope) ? placed : aboutUnlisted(scope, reveal2);
  }
  function blockOf(element2, items) {
    return { element: element2, items, size: 0 };
  }
  function sectionOf2(heading, all) {
    const start = all.findIndex(({ line }) => line.element === heading && line.kind === "heading");
    const level = all[start]?.line.level;
    if (!level) return void 0;
    const isGroup = ({ line }) => line.kind === "group" || line.kind === "dialog";
    const group = all.slice(0, start).findLast((above) => isGroup(above) && encloses(above.line.element, heading));
    const inside = group ? group.depth + 1 : 0;
    let innerGroup = Infinity;
    const end = all.findIndex((below, n) => {
      if (n <= start || below.depth > innerGroup) return false;
      innerGroup = isGroup(below) ? below.depth : Infinity;
      return below.depth < inside || (below.line.level ?? Infinity) <= level;
    });
    const section = all.slice(start, end < 0 ? void 0 : end);
    const shallowest = section.reduce((least, { depth }) => Math.min(least, depth), Infinity);
    return section.map((it) => ({ ...it, depth: it.depth - shallowest }));
  }
  function aboutUnlisted(element2, reveal2) {
    if (!(element2 instanceof HTMLInputElement)) return [];
    const mark = markOf(element2, roleOf(element2));
    return place({ kind: "control", text: label(mark) + detailsOf(mark, reveal2), marks: [mark], element: element2, inView: true });
  }

  // page/src/seeing/successors.ts
  var MOST_REMEMBERED = 500;
  var MOST_SUGGESTED = 3;
  var LEAST_LIKENESS = 0.7;
  var departed = /* @__PURE__ */ new Map();
  var arrived = /* @__PURE__ */ new WeakSet();
  function noteDepartures(changes) {
    for (const change of changes.slice(0, MOST_REMEMBERED * 4)) {
      const gone = change.kind === "removed" ? change.line : "before" in change ? change.before : void 0;
      for (const { element: element2 } of gone?.marks ?? []) if (!element2.isConnected) departed.set(idOf(element2), element2);
      if (change.kind !== "removed" && change.kind !== "moved") {
        for (const { element: element2 } of change.line.marks)
          if (!gone?.marks.some((it) => it.element === element2)) arrived.add(element2);
      }
    }
    for (const node of departed.keys().take(Math.max(0, departed.size - MOST_REMEMBERED))) departed.delete(node);
  }
  function wordsAround(element2, name) {
    const texts = document.createTreeWalker(recordOf(element2) ?? element2, NodeFilter.SHOW_TEXT);
    const words2 = [];
    for (let text; text = texts.nextNode(); ) words2.push(...tidy(text.nodeValue?.slice(0, 500) ?? "").split(" "));
    return new Set(words2).difference(/* @__PURE__ */ new Set(["", ...name.split(" ")]));
  }
  var overlap2 = (a, b) => a.intersection(b).size / (a.union(b).size || 1);
  function successorsOf({ node, role, name }) {
    const isAlike = (mark) => mark.role === role && shorten(mark.name, 80) === name;
    const marks = readAfresh(void 0, false).flatMap(({ line }) => line.marks);
    let alike = marks.filter(isAlike).map(({ element: element2 }) => element2);
    const old = node === null ? void 0 : departed.get(node);
    if (old) {
      if (!alike.length && old.id)
        alike = marks.map(({ element: element2 }) => element2).filter((it) => it.getAttribute("id") === old.id);
      alike = alike.filter((element2) => arrived.has(element2)).slice(0, MOST_REMEMBERED);
      const before = wordsAround(old, name);
      const likeness = new Map(alike.map((element2) => [element2, overlap2(before, wordsAround(element2, name))]));
      const best = Math.max(LEAST_LIKENESS, ...likeness.values());
      if (before.size) alike = alike.filter((element2) => likeness.get(element2) === best);
    }
    return alike.slice(0, MOST_SUGGESTED).map((element2) => candidateOf(element2, true));
  }

  // page/src/seeing/running-time.ts
  var TICK_MS = 100;
  var LONGEST_GAP_MS = 150;
  var [stalled, lastTick] = [0, 0];
  var ticking;
  function runningTime() {
    const now = performance.now();
    if (ticking !== void 0) stalled += Math.max(0, now - lastTick - LONGEST_GAP_MS);
    lastTick = now;
    return now - stalled;
  }
  function keepRunningTime() {
    if (ticking !== void 0) return;
    ticking = setInterval(runningTime, TICK_MS);
    untilIdle().addEventListener("abort", () => {
      clearInterval(ticking);
      ticking = void 0;
    });
  }

  // page/src/seeing/noise.ts
  var LONGEST_SAMPLE = 2e3;
  var MOST_SHAPES = 50;
  var MOST_BEATS = 200;
  var PATIENCE = 2.5;
  var STEADY_MS = 400;
  var MOST_STEPS_AT_ONCE = 4;
  var Beat = class {
    text;
    /** How often each text, without its digits, has been written between actions. */
    shapes = /* @__PURE__ */ new Map();
    /** Since the last action: writes, and writes that changed the text. */
    writes = 0;
    changes = 0;
    stretch = -1;
    /** It writes of its own accord; what it writes varies of its own accord. */
    rewrites = false;
    varies = false;
    /** The figures in its text that have been seen to move by themselves. */
    restless = /* @__PURE__ */ new Set();
    changedAt = 0;
    period = 0;
    /** How far its figures moved with the last beat. */
    step = 0;
    /** Since the last report: the text changed; it did so in a way that is not its habit. */
    changed = false;
    caused = false;
    /** It took its usual step while input was being handled, which is when React draws any update that is waiting. */
    doubtful = false;
    nodes = [];
    isLate(now) {
      return now - this.changedAt > Math.max(this.period * PATIENCE, STEADY_MS);
    }
    takesUsualStep(text, now) {
      const isRunning = this.varies && this.period < STEADY_MS && !this.isLate(now);
      return isRunning && distance(this.text ?? "", text) <= this.step * MOST_STEPS_AT_ONCE;
    }
    isNoise(shape, now) {
      if (this.caused || (this.shapes.get(shape) ?? 0) < 2) return false;
      return this.changed ? this.varies && !this.isLate(now) : this.rewrites;
    }
  };
  var FIGURE = /[-+]?\d(?:[-\d.,:/]|T\d)*/g;
  var shapeOf = (text) => text.replace(FIGURE, "0");
  function movedFigures(before, after) {
    const earlier2 = before.match(FIGURE) ?? [];
    return (after.match(FIGURE) ?? []).flatMap((figure, n) => figure === earlier2[n] ? [] : n);
  }
  function distance(before, after) {
    const [earlier2, later] = [before.match(FIGURE) ?? [], after.match(FIGURE) ?? []];
    return movedFigures(before, after).reduce((sum, n) => sum + Math.abs(Number(later[n]) - Number(earlier2[n])), 0);
  }
  function sampleOf(node) {
    if (node instanceof Text) return node.substringData(0, LONGEST_SAMPLE);
    return node instanceof Element ? node.textContent : "";
  }
  var Noise = class {
    beats = /* @__PURE__ */ new WeakMap();
    touched = /* @__PURE__ */ new Set();
    written = /* @__PURE__ */ new WeakMap();
    stretch = 0;
    acting = false;
    beginAction() {
      this.acting = true;
      this.stretch++;
    }
    /** `byInput`: the mutations happened while an input event was being handled. */
    record(records, byInput) {
      const now = runningTime();
      const byTarget = Map.groupBy(records, ({ target }) => target);
      for (const [target, group] of byTarget) {
        if (this.touched.size >= MOST_BEATS && !this.beats.has(target)) continue;
        const content = group.filter(({ type }) => type !== "attributes");
        const added = content.flatMap((it) => it.type === "characterData" ? it.target : [...it.addedNodes]);
        const removed = content.flatMap((it) => [...it.removedNodes]);
        const gauge = group.find(({ attributeName }) => /^(value|aria-value(now|text))$/.test(attributeName ?? ""));
        let text;
        if (content.length) text = (added.length ? added : removed).map(sampleOf).join("");
        else if (gauge?.attributeName) text = target.getAttribute(gauge.attributeName) ?? "";
        else continue;
        const beat = this.beats.get(target) ?? new Beat();
        this.beats.set(target, beat);
        this.touched.add(beat);
        if (text.length > LONGEST_SAMPLE * 10 || byInput && !beat.takesUsualStep(text, now)) beat.caused = true;
        else this.advance(beat, text, now);
        beat.doubtful ||= byInput;
        beat.nodes = content.length ? added : [target];
        const entry = { beat, shape: shapeOf(text.slice(0, LONGEST_SAMPLE * 10)) };
        for (const node of [...beat.nodes, ...removed]) this.written.set(node, entry);
      }
    }
    advance(beat, text, now) {
      const changed2 = text !== beat.text;
      if (beat.stretch !== this.stretch) [beat.stretch, beat.writes, beat.changes] = [this.stretch, 0, 0];
      if (changed2 && beat.varies && beat.isLate(now)) [beat.varies, beat.changes] = [false, 0];
      if (changed2 && beat.text !== void 0 && shapeOf(beat.text) === shapeOf(text)) {
        const moved = movedFigures(beat.text, text).filter((figure) => !beat.restless.has(figure));
        beat.caused ||= beat.varies && moved.length > 0;
        if (!this.acting && !beat.varies) for (const figure of moved) beat.restless.add(figure);
      }
      if (this.acting) {
        const early = beat.period >= STEADY_MS && now - beat.changedAt < beat.period / 2;
        beat.caused ||= changed2 && early;
      } else {
        const shape = shapeOf(text);
        if (beat.shapes.size >= MOST_SHAPES && !beat.shapes.has(shape)) beat.shapes.clear();
        beat.shapes.set(shape, (beat.shapes.get(shape) ?? 0) + 1);
        beat.rewrites ||= ++beat.writes >= 2;
        if (changed2 && beat.text !== void 0) beat.varies ||= ++beat.changes >= 2;
        if (changed2) [beat.period, beat.step] = [now - beat.changedAt, distance(beat.text ?? text, text)];
        if (beat.varies) keepRunningTime();
      }
      if (changed2) [beat.text, beat.changedAt, beat.changed] = [text, now, true];
    }
    isNoisy(node) {
      const entry = this.written.get(node);
      return entry !== void 0 && entry.beat.isNoise(entry.shape, runningTime());
    }
    /** `changes` without the noise. `handled` is the element that the action's input went to. */
    filter(changes, handled) {
      const kept = this.withoutNoise(changes, handled);
      if (kept.length) return kept;
      for (const beat of this.touched) beat.caused ||= beat.doubtful;
      return this.withoutNoise(changes, handled);
    }
    withoutNoise(changes, handled) {
      const nodes = [...this.touched].flatMap((beat) => beat.nodes).filter((node) => this.isNoisy(node));
      if (!nodes.length) return changes;
      const touchedByHand = new Set(handled ? lineageOf(handled) : []);
      const isInNoise = ({ element: element2 }) => {
        const written = lineageOf(element2).find((around3) => this.written.has(around3));
        return written !== void 0 && !touchedByHand.has(written) && this.isNoisy(written);
      };
      const textsIn = ({ element: element2 }) => nodes.filter(
        (node) => lineageOf(node).take(8).some((around3) => around3 === element2)
      ).map((node) => tidy(sampleOf(node)));
      return changes.filter((change) => {
        if (change.kind !== "changed") return !isInNoise(change.line);
        const [before, after] = [plainText(change.before), plainText(change.line)];
        if (isInNoise(change.line) && shapeOf(before) === shapeOf(after)) return false;
        return !differsOnlyIn(before, after, textsIn(change.line));
      });
    }
    /** Ends the action, if there is one, and forgets what has been reported. */
    settle() {
      for (const beat of this.touched) Object.assign(beat, { changed: false, caused: false, doubtful: false, nodes: [] });
      this.touched = /* @__PURE__ */ new Set();
      this.written = /* @__PURE__ */ new WeakMap();
      this.acting = false;
    }
  };
  function differsOnlyIn(before, after, parts) {
    const [first, ...steady] = parts.filter(Boolean).reduce(
      (pieces, part) => {
        const n = pieces.findIndex((piece2) => piece2.includes(part));
        const piece = pieces[n] ?? "";
        const at2 = piece.indexOf(part);
        return n < 0 ? pieces : pieces.toSpliced(n, 1, piece.slice(0, at2), piece.slice(at2 + part.length));
      },
      [after]
    );
    const last = steady.pop();
    if (first === void 0 || last === void 0 || !before.startsWith(first) || !before.endsWith(last)) return false;
    let at = first.length;
    return steady.every((piece) => (at = before.indexOf(piece, at)) >= 0);
  }

  // page/src/seeing/watcher.ts
  var MOST_PLACES = 2e3;
  var INPUT_EVENTS = [
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "keydown",
    "keyup",
    "beforeinput",
    "input",
    "change",
    "submit",
    "drop"
  ];
  var HANDLING = /^(pointerdown|click|beforeinput|input|change)$/;
  var STATE_EVENTS = ["pointerover", "pointerout", "focusin", "focusout", "beforetoggle", "toggle", "invalid", "reset"];
  var LOOK_EVENTS = ["transitionend", "animationend", "load", "slotchange", "scroll"];
  var Dirt = class {
    everything = false;
    /** Elements whose children or text changed. */
    content = /* @__PURE__ */ new Set();
    /** Elements that may look different throughout. */
    restyled = /* @__PURE__ */ new Set();
    /** Elements whose state may restyle their surroundings. */
    stirred = /* @__PURE__ */ new Set();
    /** New elements, which may have listeners. */
    added = /* @__PURE__ */ new Set();
    get isEmpty() {
      return !this.everything && !this.content.size && !this.restyled.size && !this.stirred.size;
    }
    mark(set, element2) {
      if (set.size < MOST_PLACES) set.add(element2);
      else this.everything = true;
    }
  };
  var holdsStyles = (node) => node instanceof HTMLStyleElement || node instanceof HTMLLinkElement && node.relList.contains("stylesheet");
  var stirred = 0;
  var stirrings = () => stirred;
  var Watcher = class {
    noise = new Noise();
    /** The element that input last went to. */
    handled;
    dirt = new Dirt();
    input;
    fragment = null;
    roots = /* @__PURE__ */ new WeakSet();
    signal = untilIdle();
    observer = new MutationObserver((records) => this.noteMutations(records));
    constructor() {
      stirred++;
      this.watch(document);
      const { signal } = this;
      signal.addEventListener("abort", () => this.observer.disconnect());
      addEventListener("resize", () => this.dirt.everything = true, { signal });
      addEventListener("hashchange", () => this.noteFragment(), { signal });
      this.noteFragment();
    }
    watch(root2) {
      if (this.roots.has(root2)) return;
      this.roots.add(root2);
      this.observer.observe(root2, {
        subtree: true,
        childList: true,
        characterData: true,
        attributes: true,
        attributeOldValue: true
      });
      const options = { capture: true, passive: true, signal: this.signal };
      for (const type of [...INPUT_EVENTS, ...STATE_EVENTS, ...LOOK_EVENTS])
        root2.addEventListener(type, this.noteEvent, options);
    }
    beginAction() {
      this.peek();
      this.handled = void 0;
      this.noise.beginAction();
    }
    peek() {
      this.noteMutations(this.observer.takeRecords());
      return this.dirt;
    }
    take() {
      const dirt = this.peek();
      this.dirt = new Dirt();
      return dirt;
    }
    noteFragment() {
      const targets = [this.fragment, this.fragment = location.hash ? document.querySelector(":target") : null];
      for (const target of targets) if (target) this.noteState(target);
    }
    noteState(element2) {
      this.dirt.mark(this.dirt.stirred, element2);
    }
    noteEvent = (event) => {
      stirred++;
      const { type, target } = event;
      if (!(target instanceof Element)) return;
      if (LOOK_EVENTS.includes(type)) {
        if (holdsStyles(target)) this.dirt.everything = true;
        else if (type !== "scroll" || getComputedStyle(target).overflow === "hidden")
          this.dirt.mark(this.dirt.restyled, target);
        return;
      }
      if (INPUT_EVENTS.includes(type) && event.isTrusted) this.input = event;
      if (HANDLING.test(type)) this.handled = target;
      if (/toggle|reset/.test(type)) this.dirt.mark(this.dirt.restyled, target);
      this.noteState(target);
    };
    noteMutations(records) {
      if (!records.length) return;
      stirred++;
      if (records.length <= MOST_PLACES) this.noise.record(records, Boolean(this.input?.eventPhase));
      for (const record of records) {
        if (this.dirt.everything && this.dirt.added.size >= MOST_PLACES) return;
        this.noteMutation(record);
      }
    }
    noteMutation({ type, target, attributeName, oldValue, addedNodes, removedNodes }) {
      const { dirt } = this;
      const node = type === "characterData" ? target.parentNode : target;
      const element2 = node instanceof ShadowRoot ? node.host : node;
      if (node instanceof Document || element2 && holdsStyles(element2)) dirt.everything = true;
      if (!(element2 instanceof Element)) return;
      if (attributeName !== null) {
        if (element2.getAttribute(attributeName) === oldValue && oldValue !== null) return;
        dirt.mark(dirt.restyled, element2);
        return this.noteState(element2);
      }
      dirt.mark(node === element2 && shadowRootOf(element2) ? dirt.restyled : dirt.content, element2);
      for (const child of addedNodes) {
        if (holdsStyles(child)) dirt.everything = true;
        else if (child instanceof Element) dirt.mark(dirt.added, child);
      }
      for (const child of removedNodes) if (holdsStyles(child)) dirt.everything = true;
    }
  };

  // page/src/seeing/baseline.ts
  var MOST_PROBES = 8;
  var watcher;
  var baseline;
  var acting2 = false;
  function watching2() {
    if (!watcher) untilIdle().addEventListener("abort", () => watcher = void 0);
    return watcher ??= new Watcher();
  }
  function afterProbing({ probed }, read) {
    const root2 = document.documentElement;
    if (probed || !root2 || root2.getElementsByTagName("*").length > MOST_ELEMENTS) return { done: read() };
    root2.getBoundingClientRect();
    return { probe: [idOf(root2)] };
  }
  function stampOf({ layoutStamp, reveal: reveal2 }) {
    return watcher && layoutStamp ? [layoutStamp, reveal2, stirrings(), listenersNoted(), scrollX, scrollY].join() : void 0;
  }
  function unchangedSnapshot(terms) {
    watcher?.peek();
    const isUnchanged = baseline?.stamp && baseline.stamp === stampOf(terms) && !baseline.snapshot.hasAlteredFields();
    return isUnchanged ? baseline?.snapshot : void 0;
  }
  function unchangedOutline(terms) {
    return unchangedSnapshot(terms)?.root;
  }
  function renewBaseline(terms) {
    watching2().take();
    const snapshot = unchangedSnapshot(terms) ?? new Snapshot(terms.reveal, (root2) => watcher?.watch(root2));
    baseline = { snapshot, attention: new Attention(terms.reveal), stamp: stampOf(terms) };
    return snapshot.root;
  }
  function visibleFrames() {
    return [...baseline?.snapshot.frames ?? []].filter((frame) => frame.isConnected && isVisible(frame)).map(idOf);
  }
  function readChanges({ terms, allIfNew, moment }) {
    const isCurrent = watcher && baseline?.snapshot.reveal === terms.reveal;
    const reading2 = moment === "beforeStep" && isCurrent ? { done: noChanges(false) } : changesSinceBaseline(terms, allIfNew, moment !== "afterwards");
    if ("done" in reading2 && moment !== "afterwards") {
      acting2 = true;
      watcher?.beginAction();
    }
    return reading2;
  }
  function noChanges(isFirst) {
    return { isFirst, lines: [], unsent: 0, frames: visibleFrames() };
  }
  function changesSinceBaseline(terms, allIfNew, needsBaseline) {
    if (!baseline && !allIfNew && !needsBaseline) return { done: noChanges(true) };
    if (!baseline || baseline.snapshot.reveal !== terms.reveal) {
      return afterProbing(terms, () => {
        const known = baseline !== void 0;
        const root2 = renewBaseline(terms);
        return { ...finish(known || !allIfNew ? [] : diff({ ...root2, items: [] }, root2)), isFirst: !known };
      });
    }
    const { snapshot } = baseline;
    const update = () => {
      const resumed = !watcher;
      const { noise: noise2, handled } = watching2();
      const dirt = watching2().take();
      dirt.everything ||= resumed;
      const changes = !acting2 && dirt.isEmpty && !snapshot.hasAlteredFields() ? [] : snapshot.update(dirt);
      noteDepartures(changes);
      return finish(noise2.filter(changes, handled));
    };
    if (terms.probed || !watcher) return afterProbing(terms, update);
    const { noise } = watcher;
    const added = [...watcher.peek().added].filter((element2) => element2.isConnected && !noise.isNoisy(element2));
    const scopes = added.length > MOST_PROBES ? [...new Set(added.flatMap((it) => parentOf(it) ?? []))] : added;
    if (scopes.length > MOST_PROBES) return afterProbing(terms, update);
    return scopes.length ? { probe: scopes.map(idOf) } : { done: update() };
  }
  function finish(changes) {
    const { lines, unsent } = report(changes);
    lines.push(...baseline?.attention.changes(acting2, watcher?.handled) ?? []);
    watcher?.noise.settle();
    acting2 = false;
    return { ...noChanges(false), lines, unsent };
  }

  // page/src/seeing/html.ts
  var VOID = /^(area|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  var LONGEST_ATTRIBUTE = 500;
  var escapeText = (text) => withoutUndrawn(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  var HtmlRenderer = class {
    constructor(reveal2) {
      this.reveal = reveal2;
    }
    reveal;
    frames = [];
    render(root2) {
      return renderVisible(root2, this).trim();
    }
    text(text, { style }) {
      return escapeText(
        style.whiteSpaceCollapse === "collapse" ? text.replace(/\s+/g, (run) => run.includes("\n") ? "\n" : " ") : text
      );
    }
    element({ element: element2, tag, seen: seen2 }, content) {
      let inner;
      if (/^i?frame$/.test(tag) && seen2) {
        this.frames.push(element2);
        inner = REF;
      } else if (element2 instanceof HTMLSelectElement) inner = this.options(element2);
      else if (tag === "textarea") inner = escapeText(shownValue(element2, this.reveal) ?? "");
      else inner = tag === "svg" && !element2.querySelector("text") ? "" : content();
      if (tag === "slot" || !seen2 && !(inner.trim() && !isField(element2))) return tag === "slot" ? inner : "";
      return `<${tag}${this.attributes(element2)}>${VOID.test(tag) ? "" : `${inner}</${tag}>`}`;
    }
    options(select2) {
      const telling = maskedValue(select2, "chosen", this.reveal) === "chosen";
      const option = ({ value, label: label2, selected }) => `<option${pair("value", value)}${selected && telling ? " selected" : ""}>${escapeText(label2)}</option>`;
      return [...select2.options].map(option).join("");
    }
    attributes(element2) {
      const typed = element2 instanceof HTMLInputElement && !/^(checkbox|radio)$/.test(element2.type);
      const secret = typed && maskedValue(element2, element2.value, this.reveal) !== element2.value ? element2.value : void 0;
      const pairs = Element.prototype.getAttributeNames.call(element2).map((name) => {
        const value = element2.getAttribute(name) ?? "";
        const skipped = /^(on|style$|srcdoc$|checked$)/.test(name) || typed && name === "value" || secret && value.includes(secret);
        return skipped ? "" : pair(name, value);
      });
      if (typed && element2.value) pairs.push(pair("value", maskedValue(element2, element2.value, this.reveal)));
      if (element2 instanceof HTMLInputElement && element2.checked) pairs.push(" checked");
      return pairs.join("");
    }
  };
  function pair(name, value) {
    const shown = shorten(value, value.startsWith("data:") ? 40 : LONGEST_ATTRIBUTE);
    return ` ${withoutUndrawn(name)}="${escapeText(shown).replaceAll('"', "&quot;")}"`;
  }

  // page/src/seeing/metadata.ts
  var LONGEST_VALUE3 = 1e3;
  var LONGEST_JSON_LD = 5e5;
  var CREDENTIAL = /csrf|xsrf|token|nonce|secret/i;
  function metaTags() {
    const tags = [...document.querySelectorAll("meta[content]")].flatMap((tag) => {
      const key = attribute(tag, "property") ?? attribute(tag, "name") ?? attribute(tag, "itemprop");
      return key && !CREDENTIAL.test(key) ? { key, value: shorten(attribute(tag, "content") ?? "", LONGEST_VALUE3) } : [];
    });
    const grouped = [...Map.groupBy(tags, ({ key }) => key)].map(
      ([key, all]) => [key, all.map(({ value }) => value)]
    );
    return Object.fromEntries(grouped.map(([key, values]) => [key, values.length > 1 ? values : values.join()]));
  }
  function linkedData() {
    return [...document.querySelectorAll('script[type="application/ld+json" i]')].map(({ textContent }) => {
      try {
        return JSON.parse(textContent.slice(0, LONGEST_JSON_LD));
      } catch {
        return { unreadable: shorten(textContent.trim(), LONGEST_VALUE3) };
      }
    });
  }
  function metadataOf(scope) {
    const lines = readAfresh(scope, false).map(({ line }) => line);
    const links = /* @__PURE__ */ new Map();
    for (const { element: element2, name } of lines.flatMap(({ marks }) => marks)) {
      const href = element2 instanceof HTMLAnchorElement && !attribute(element2, "href")?.startsWith("#") && element2.href;
      if (href && /^(https?|mailto|tel):/.test(href) && !links.has(href)) links.set(href, name);
    }
    const facts = {
      title: document.title,
      url: location.href,
      language: document.documentElement.lang || void 0,
      canonical: document.querySelector("link[rel=canonical]")?.href,
      meta: metaTags(),
      jsonLd: linkedData(),
      headings: lines.flatMap((line) => line.level ? { level: line.level, text: plainText(line) } : []),
      links: [...links].map(([href, text]) => ({ text, href: shorten(href, 2e3) }))
    };
    const json = (value) => JSON.stringify(value).replaceAll("", "");
    const entries = Object.entries(facts).flatMap(([key, value]) => {
      if (value === void 0) return [];
      return `"${key}":${Array.isArray(value) && value.length ? `[
${value.map(json).join(",\n")}
]` : json(value)}`;
    });
    return `{
${entries.join(",\n")}
}`;
  }

  // page/src/seeing/content.ts
  var SMALLEST_MAIN = 0.1;
  var SMALLEST_ARTICLE = 0.4;
  function mainContent(body) {
    const scopes = scopesIn(document);
    const visible = (selector) => queryAll(selector, document, scopes).slice(0, 100).filter(isVisible);
    const lengthOf = (element2) => element2 instanceof HTMLElement ? element2.innerText.length : 0;
    const only = (selector, share) => {
      const [first, ...others] = visible(selector);
      if (!first || others.some((other) => !first.contains(other))) return void 0;
      return lengthOf(first) > 2e3 || first.querySelector("iframe, slot") || lengthOf(first) >= lengthOf(body) * share ? first : void 0;
    };
    const main = only("main, [role=main]", SMALLEST_MAIN) ?? only("article", SMALLEST_ARTICLE) ?? only("#content, #main", SMALLEST_ARTICLE);
    return main ? [
      ...visible("dialog, [role=dialog], [role=alertdialog]").filter(
        (it) => !main.contains(it) && !it.contains(main)
      ),
      main
    ] : [];
  }
  function readText({ format, scope, main, reveal: reveal2 }) {
    const chosen = scope === null ? void 0 : elementOf(scope);
    if (format === "metadata") return { text: metadataOf(chosen), frames: [], partial: false };
    const body = document.body ?? document.documentElement;
    const parts = !chosen && main ? mainContent(body) : [];
    const renderer = format === "html" ? new HtmlRenderer(reveal2) : new TextRenderer(format === "markdown", reveal2);
    const text = (parts.length ? parts : [chosen ?? body]).map((part) => renderer.render(part)).join("\n\n");
    return { text, frames: renderer.frames.map(idOf), partial: parts.length > 0 };
  }

  // page/src/seeing/ranking.ts
  var FILLER2 = new Set("a an and at by for from in is of on or that the this to with".split(" "));
  var ROLES_OF_WORD = new Map(
    Object.entries({
      "button btn icon": "button clickable",
      "link anchor": "link",
      "field input box bar textbox textarea editor": "textbox searchbox combobox spinbutton",
      search: "searchbox search",
      "dropdown select picker combobox": "combobox listbox",
      "checkbox toggle switch": "checkbox switch menuitemcheckbox",
      "menu menuitem": "menu menubar menuitem navigation",
      "nav navigation sidebar": "navigation complementary",
      "heading title section": "heading",
      "dialog modal popup": "dialog alertdialog",
      "table grid": "table grid",
      "frame iframe": "iframe",
      header: "banner heading",
      footer: "contentinfo"
    }).flatMap(([words2, roles]) => words2.split(" ").map((word2) => [word2, roles.split(" ")]))
  );
  var ALIKE = /* @__PURE__ */ new Map([
    ["button", "link"],
    ["link", "button"]
  ]);
  function fold(text) {
    return (/[^\0-\x7f]/.test(text) ? text.normalize("NFKD").replace(new RegExp("\\p{M}", "gu"), "") : text).toLowerCase();
  }
  var wordsOf2 = (folded) => folded.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  var singular = (word2) => word2.length > 3 ? word2.replace(/(?<=x|ch|sh)es$|s$/, "") : word2;
  var Query = class {
    phrase;
    words;
    constructor(query) {
      this.phrase = fold(query).replace(/^["']|["']$/g, "").trim();
      const all = wordsOf2(this.phrase);
      const telling = all.filter((word2) => !FILLER2.has(word2));
      this.words = (telling.length ? telling : all).slice(0, 20).map(singular);
    }
    /** Zero for no match; above one for a match of every word. */
    score({ role, name, extras, surroundings }) {
      const folded = fold(name);
      let rest;
      let own;
      let [sum, inName, byRole2, elsewhere] = [0, 0, 0, 0];
      for (const word2 of this.words) {
        const isRole = word2 === role || ROLES_OF_WORD.get(word2)?.includes(role);
        if (folded.includes(word2)) {
          own ??= wordsOf2(folded).map(singular);
          const strength = own.includes(word2) || /[^\p{Script=Latin}\d]/u.test(word2) ? 1 : own.some((it) => it.startsWith(word2)) ? 0.7 : word2.length > 3 ? 0.4 : 0;
          sum += isRole ? 1 : strength;
          if (strength) inName++;
        } else if (isRole) {
          sum += 0.9;
          byRole2++;
        } else if (ALIKE.get(word2) === role) sum += 0.6;
        else if (word2.length > 2 && (rest ??= fold(extras())).includes(word2)) {
          sum += 0.6;
          elsewhere++;
        } else if (surroundings && wordsOf2(fold(surroundings)).map(singular).includes(word2)) sum += 0.8;
      }
      const whole = folded === this.phrase ? 1 : folded.includes(this.phrase) && (inName || !this.words.length) ? 0.4 : 0;
      if (!whole && !inName && !elsewhere && (!byRole2 || sum < this.words.length * 0.75)) return 0;
      const coverage = this.words.length ? sum / this.words.length : 1;
      if (coverage < 0.4) return 0;
      const brevity = own?.length ? Math.min(1, inName / own.length) : 0;
      return coverage + whole + brevity * 0.5 + (role === "text" ? 0 : role === "heading" ? 0.1 : 0.15);
    }
  };

  // page/src/seeing/find.ts
  var WEAKEST_SHARE = 0.45;
  var AROUND_MATCH = 80;
  var MOST_LOCATORS = 10;
  var TELLING = ["id", "name", "placeholder", "title", "type", "data-testid", "href"];
  function extrasOf({ element: element2 }, line) {
    const attributes = TELLING.map((name) => attribute(element2, name)?.slice(0, 200) ?? "");
    return `${attributes.join(" ")} ${line.kind === "control" ? line.text.slice(line.text.indexOf(REF)) : ""}`;
  }
  function textOf3({ line, mark }, query) {
    if (mark) return label(mark) + (line.kind === "control" ? line.text.slice(line.text.indexOf(REF) + 1) : "");
    const words2 = plainText(line);
    const folded = fold(words2);
    const at = query.words.map((word2) => folded.indexOf(word2)).filter((index) => index >= 0);
    const start = words2.length > AROUND_MATCH * 2 && at.length ? Math.max(0, Math.min(...at) - AROUND_MATCH / 2) : 0;
    const shown = `${start ? "…" : ""}${shorten(words2.slice(start), AROUND_MATCH * 2)}`;
    return `${line.kind === "heading" ? "heading" : "text"} ${quote(shown)} ${REF}`;
  }
  function find(words2, placed, limit) {
    const query = new Query(words2);
    const namesakes = /* @__PURE__ */ new Map();
    const hits = [];
    let heading;
    let surroundings = "";
    const groups = [];
    for (const { line, depth } of placed) {
      while (depth <= (groups.at(-1)?.depth ?? -1)) heading = groups.pop()?.outerHeading;
      if (line.kind === "group" || line.kind === "dialog") groups.push({ depth, outerHeading: heading });
      const prose = line.kind === "text" || line.kind === "heading";
      const name = prose ? plainText(line) : "";
      if (prose) surroundings = name.length < 200 ? name : "";
      let best = 0;
      for (const mark of line.marks) {
        const key = `${mark.role} ${mark.name}`;
        namesakes.set(key, (namesakes.get(key) ?? 0) + 1);
        const score2 = query.score({ ...mark, surroundings, extras: () => extrasOf(mark, line) });
        if (score2) hits.push({ score: score2 + (line.inView ? 0.02 : 0), line, mark, heading });
        best = Math.max(best, score2);
      }
      const score = prose ? query.score({ role: line.kind, name, surroundings: "", extras: () => "" }) : 0;
      if (score > best) hits.push({ score, line, heading });
      if (line.kind === "heading") heading = line;
    }
    hits.sort((a, b) => b.score - a.score);
    const good = hits.filter(({ score }) => score >= (hits[0]?.score ?? 0) * WEAKEST_SHARE);
    const scopes = good.length ? scopesIn(document) : [];
    const found = good.slice(0, limit).map((hit, rank) => {
      const { score, mark, line, heading: heading2 } = hit;
      const element2 = mark?.element ?? line.element;
      const unique = mark && namesakes.get(`${mark.role} ${mark.name}`) === 1;
      const under = heading2 ? `under ${quote(shorten(plainText(heading2), 60))}` : "";
      return {
        score,
        text: textOf3(hit, query),
        mark: send(mark ?? { ...describe(element2), element: element2 }),
        context: mark ? unique && under || contextOf(element2) || under : under,
        href: element2 instanceof HTMLAnchorElement && mark ? targetOf(element2) : null,
        locator: mark && rank < MOST_LOCATORS ? locatorsOf(element2, scopes, unique).next().value ?? null : null
      };
    });
    const frames2 = placed.filter(({ line }) => line.kind === "frame").map(({ line }) => idOf(line.element));
    return { found, total: good.length, frames: frames2 };
  }
  function targetOf({ href, hash }) {
    if (!href || href.startsWith("javascript:")) return null;
    return shorten(hash && href.split("#")[0] === location.href.split("#")[0] ? hash : href, 500);
  }

  // page/src/seeing/index.ts
  var scopeOf = (node) => node === null ? void 0 : elementOf(node);
  var seeing = {
    DescribeElement: ({ node }) => describe(elementOf(node)),
    NoteListeners: ({ nodes }) => noteListeners(nodes),
    FlagControls: flagControls,
    ReadOutline: ({ terms, scope }) => afterProbing(terms, () => {
      const element2 = scopeOf(scope);
      return sendLines(element2 ? readAfresh(element2, terms.reveal) : place(renewBaseline(terms)));
    }),
    ReadChanges: readChanges,
    SelectElements: selectElements,
    FindElements: ({ terms, query, scope, limit }) => afterProbing(terms, () => {
      const known = scope === null && unchangedOutline(terms);
      return find(query, known ? place(known) : readAfresh(scopeOf(scope), terms.reveal), limit);
    }),
    FindSuccessors: successorsOf,
    ListLocators: ({ node }) => [...locatorsOf(elementOf(node), scopesIn(document))],
    ReadText: readText
  };

  // page/src/settling/flag.ts
  var Flag = class {
    isRaised = false;
    take() {
      const { isRaised } = this;
      this.isRaised = false;
      return isRaised;
    }
  };

  // page/src/files/downloads.ts
  function watchDownloadLinks(signal) {
    const asked = new Flag();
    navigation.addEventListener("navigate", (event) => asked.isRaised ||= event.downloadRequest !== null, { signal });
    return asked;
  }

  // page/src/settling/changes.ts
  var SILENT_CHANGE_MS = 1e3;
  var EVENTS = ["transitionend", "animationend", "toggle", "load", "focusin", "change", "pointerover"];
  var watch2;
  function watchForChange() {
    watch2?.stop.abort();
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, untilIdle()]);
    const note2 = () => stop.abort();
    const observer2 = new MutationObserver(note2);
    for (const root2 of scopesIn(document)) {
      observer2.observe(root2, { subtree: true, childList: true, characterData: true, attributes: true });
      for (const type of EVENTS) root2.addEventListener(type, note2, { capture: true, passive: true, signal });
    }
    const changed2 = new Promise((resolve) => signal.addEventListener("abort", resolve)).then(() => observer2.disconnect());
    watch2 = { changed: changed2, stop };
  }
  async function awaitChange() {
    await atMost(SILENT_CHANGE_MS, watch2?.changed ?? new Promise(() => {
    }));
    await nextFrame();
  }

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
    const watch3 = {};
    let inTask = false;
    let comingFrame;
    const noteTarget = (event) => {
      const [target] = event.composedPath();
      if (target instanceof Element) watch3.target = target;
      watch3.frame = void 0;
    };
    const mark = (event) => {
      noteTarget(event);
      watch3.frame = comingFrame ??= nextFrame().finally(() => comingFrame = void 0);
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
    return watch3;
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
    const held = new Flag();
    const hold = (event) => {
      const leaves = !event.destination.sameDocument && event.downloadRequest === null && !event.defaultPrevented;
      if (leaves && event.cancelable && objectsToLeaving()) {
        event.preventDefault();
        held.isRaised = true;
      }
    };
    navigation.addEventListener("navigate", hold, { signal });
    return held;
  }

  // page/src/settling/new-tabs.ts
  function holdNewTabLinks(signal) {
    let held;
    const hold = (event) => {
      const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
      const isPlain = event.isTrusted && !event.defaultPrevented && !(event.ctrlKey || event.metaKey || event.altKey);
      if (!link || !isPlain || !opensUnrelatedTab(link)) return;
      event.preventDefault();
      const { href, rel, referrerPolicy, ping } = link;
      held = Object.assign(document.createElement("a"), { href, rel, referrerPolicy, ping, target: "_blank" });
    };
    const follow = (event) => {
      if (!held || !event.isTrusted || !event.ctrlKey || !event.metaKey) return;
      event.stopImmediatePropagation();
      const link = held;
      held = void 0;
      link.dispatchEvent(new MouseEvent("click", { ctrlKey: true, metaKey: true }));
    };
    addEventListener("click", hold, { signal });
    addEventListener("keyup", follow, { capture: true, signal });
    return { waits: () => held !== void 0 };
  }
  function opensUnrelatedTab(link) {
    const target = link.target || document.querySelector("base[target]")?.getAttribute("target");
    return target?.toLowerCase() === "_blank" && /^https?:$/.test(link.protocol) && !link.hasAttribute("download") && !link.relList.contains("opener");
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
    running(inputTarget) {
      const roots = /* @__PURE__ */ new Set([document, inputTarget?.getRootNode()]);
      return [...roots].flatMap((root2) => root2 instanceof Document || root2 instanceof ShadowRoot ? root2.getAnimations() : []).filter((animation) => !this.known.has(animation) && this.matters(animation, inputTarget));
    }
    /** Waits for those that are running, and says whether there were any. */
    async finish(inputTarget) {
      const running = this.running(inputTarget);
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
  var PROOF_LIMIT_MS = 100;
  var action;
  function endAction() {
    action?.ended.abort();
    action = void 0;
  }
  async function proveQuiet({ input, hold, link, transitions, askedForDownload }) {
    const hasNews = () => hold?.isRaised || link.waits() || askedForDownload.isRaised;
    if (hasNews() || !isGuardContent()) return false;
    let isDrained = false;
    const drain = async () => {
      for (let rounds = 0, awaited; rounds < 2 && !isDrained; rounds++) {
        await ((awaited = input.frame) ?? nextFrame());
        await tasksDrained();
        isDrained = input.frame === awaited;
      }
    };
    await atMost(PROOF_LIMIT_MS, drain());
    return isDrained && !hasNews() && !hasOutdatedReading() && !transitions.running(input.target).length;
  }
  var settling = {
    DescribeDocument: () => ({ title: document.title, contentType: document.contentType }),
    BeginAction({ mayLeave }) {
      endAction();
      forgetReading();
      const ended = new AbortController();
      const signal = AbortSignal.any([ended.signal, untilIdle()]);
      const hold = mayLeave ? void 0 : holdNavigations(signal);
      const link = holdNewTabLinks(signal);
      action = {
        ended,
        input: markInputTasks(signal),
        hold,
        link,
        transitions: new Transitions(),
        askedForDownload: watchDownloadLinks(signal)
      };
      return firstFrame();
    },
    async AwaitQuiet({ onlyInput }) {
      const drawn = action?.input.frame;
      if (action) action.input.frame = void 0;
      if (window === top || action?.input.target) await (onlyInput && drawn || nextFrame());
      await tasksDrained();
      const wasAnimating = await action?.transitions.finish(action.input.target) ?? false;
      return {
        wasAnimating,
        heldNavigation: action?.hold?.take() ?? false,
        askedForDownload: action?.askedForDownload.take() ?? false,
        heldLink: action?.link.waits() ?? false
      };
    },
    ProveQuiet: () => action !== void 0 && proveQuiet(action),
    EndAction: endAction,
    WatchForChange: watchForChange,
    AwaitChange: awaitChange,
    AnyVisible({ nodes }) {
      const index = nodes.findIndex((node) => isVisible(elementOf(node)));
      return index < 0 ? null : index;
    },
    ObjectsToLeaving: objectsToLeaving,
    StopWatching: stopWatching
  };

  // page/src/index.ts
  var handlers = {
    ...acting,
    ...extraction,
    ...files,
    ...seeing,
    ...settling,
    ...guarding,
    ...locating
  };
  async function answer(method, request) {
    try {
      return { reply: await handlers[method](JSON.parse(request)) ?? null };
    } catch (error) {
      return error instanceof NodeGone ? { gone: error.node } : { failed: String(error) };
    }
  }
  async function call(...calls) {
    const answers = calls.flatMap((request, n) => n % 2 ? answer(calls[n - 1], request) : []);
    return (await Promise.all(answers)).map(toWellFormedJson).join("\n");
  }
  function element(node) {
    return elementOf(node);
  }
  function identify(...found) {
    return found.map(idOf);
  }
  return __toCommonJS(src_exports);
})();
return (globalThis.latestCopy = tabwright);
})()
