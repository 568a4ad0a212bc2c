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
    const open = element2.shadowRoot;
    if (open || !(element2 instanceof HTMLElement)) return open;
    return extensionDom?.openOrClosedShadowRoot(element2) ?? null;
  }
  function parentOf(node) {
    const parent = parentNodeOf(node);
    if (parent instanceof ShadowRoot) return parent.host;
    if (!(parent instanceof Element)) return null;
    const root = shadowRootOf(parent);
    if (!root) return parent;
    const slot = node instanceof Element && !(node instanceof HTMLFormElement) ? node.assignedSlot : null;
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
  function encloses(outer, inner) {
    return lineageOf(inner).some((element2) => element2 === outer);
  }
  function rootOf(node) {
    const root = Node.prototype.getRootNode.call(node);
    return root instanceof ShadowRoot ? root : document;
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
        if (closest(element2, (around2) => SECTIONING.has(tagOf(around2)))) return "generic";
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
  function wordingOf(field) {
    const labels = [...field.labels ?? [], ...referencedBy(field, "aria-labelledby")];
    const attributes = ["name", "id", "aria-label", "placeholder"].map((name) => attribute(field, name) ?? "");
    return [...attributes, ...labels.map((label2) => label2.textContent.slice(0, 80))].join(" | ").replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]/g, " ").toLowerCase();
  }
  function isCardNumber(value) {
    const digits = value.length < 30 ? value.replace(/[ -]/g, "") : "";
    if (!/^(4\d{15}|5[1-5]\d{14}|2[2-7]\d{14}|3[47]\d{13}|35\d{14}|6\d{15})$/.test(digits)) return false;
    const weighted = [...digits].reverse().map((digit, place2) => Number(digit) * (place2 % 2 ? 2 : 1));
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

  // page/src/dom/visibility.ts
  var EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
  var NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
  var SLIVER = 1.5;
  var FAINTEST = 0.02;
  function pageSight() {
    const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
    const scrollsLeft = direction === "rtl" || writingMode === "vertical-rl";
    const clip = { ...EVERYWHERE, left: scrollsLeft ? -Infinity : -scrollX, top: -scrollY };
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
      const scrolls = overflow === "auto" || overflow === "scroll";
      inner[start] = scrolls ? -Infinity : Math.max(clip[start], box[start]);
      inner[end] = scrolls ? Infinity : Math.min(clip[end], box[end]);
    }
    return inner;
  }
  function look(element2, style, display, outer) {
    const box = Element.prototype.getBoundingClientRect.call(element2);
    let { clip, absoluteClip, faded } = outer;
    if (display === "contents") return { box, clip, absoluteClip, faded, inSight: clip !== NOWHERE };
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
    if (display !== "inline" && style.overflow !== "visible" && !isPageRoot(element2)) {
      clip = inSight ? clipInside(clip, box, style) : NOWHERE;
      inSight &&= clip !== NOWHERE;
    }
    if (position !== "static") absoluteClip = clip;
    return { box, clip, absoluteClip, faded, inSight };
  }
  function isPageRoot(element2) {
    return element2 === document.body || element2 === document.documentElement;
  }
  function drawsText(style) {
    if (parseFloat(style.fontSize) < 2) return false;
    if (parseFloat(style.textIndent) < -500) return false;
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
    const { type, labels } = element2;
    return ["checkbox", "radio", "file"].includes(type) ? [...labels ?? []].find(isVisible) : void 0;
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
    const { labels } = element2;
    if (labels instanceof NodeList && labels.length) {
      const labelled = [...labels].map((label2) => innerName(label2, naming, 0)).join(" ");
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
  function asName(text) {
    return shorten(tidy(text.slice(0, LONGEST_NAME * 20).replace(new RegExp("\\p{Co}", "gu"), "")), LONGEST_NAME);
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

  // page/src/dom/query.ts
  function scopesIn(scope) {
    const scopes = [scope];
    for (const outer of scopes) {
      const walker = document.createTreeWalker(outer, NodeFilter.SHOW_ELEMENT);
      for (let node = outer instanceof Element ? outer : walker.nextNode(); node; node = walker.nextNode()) {
        const root = shadowRootOf(node);
        if (root) scopes.push(root);
      }
    }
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
      const around2 = scopes.flatMap((scope) => [...scope.querySelectorAll(outer)]);
      const roots = scopes.filter((root) => root instanceof ShadowRoot && around2.some((it) => it.contains(root.host)));
      return roots.flatMap((root) => queryAll(inner, root));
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
      const root = rootOf(element2);
      let selector = this.byRoot.get(root);
      if (selector === void 0) {
        const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].filter((sheet) => !sheet.disabled);
        selector = sheets.flatMap(selectorsOf).join();
        this.byRoot.set(root, selector);
      }
      return selector !== "" && element2.matches(`:is(${selector})`);
    }
  };
  function showsOnHover(element2) {
    const rules = new HoverRules();
    return closest(element2, (around2) => rules.reveal(around2)) !== void 0;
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
    return marks.length === 1 && text.startsWith("[") && text.endsWith(REF);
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

  // page/src/seeing/attention.ts
  var LONGEST_SELECTION = 200;
  function selectedText(focused, reveal) {
    if (focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement) {
      const { value, selectionStart, selectionEnd } = focused;
      const text = selectionStart === null ? String(getSelection() ?? "") : value.slice(selectionStart, selectionEnd ?? 0);
      return maskedValue(focused, text, reveal);
    }
    const root = focused && rootOf(focused);
    const selection = root?.getSelection?.() ?? getSelection();
    return selection?.type === "Range" ? String(selection) : "";
  }
  var Attention = class {
    constructor(reveal) {
      this.reveal = reveal;
      this.selected = selectedText(this.focused, reveal);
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

  // page/src/seeing/diff.ts
  function unitsOf(block, shared, depth = 0, units = []) {
    const head = headOf(block);
    if (head) units.push({ item: head, depth, index: units.length });
    const inner = head ? depth + 1 : depth;
    for (const item of block.items) {
      if (isBlock(item) && !shared.has(item)) unitsOf(item, shared, inner, units);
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
  var textOf = (item) => isBlock(item) ? item : item.text;
  var identityOf = (item) => isBlock(item) ? item : item.marks[0]?.element;
  function differenceOf(before, line) {
    if (isBlock(before) || isBlock(line)) return [];
    if (before.text !== line.text) return [{ kind: "changed", line, before }];
    return sameMarks(before, line) ? [] : [{ kind: "replaced", line, before }];
  }
  function landmarkBefore(units, index) {
    const lines = units.slice(Math.max(0, index - 8), index).flatMap(({ item }) => isBlock(item) ? linesOf(item).slice(-8) : item);
    return lines.slice(-8).findLast(
      ({ kind, marks }) => kind !== "control" || /clickable|draggable|option|tab|item/.test(marks[0]?.role ?? "")
    ) ?? lines.at(-1);
  }
  function diff(oldBlock, newBlock, shared = /* @__PURE__ */ new Set()) {
    const [allBefore, allAfter] = [unitsOf(oldBlock, shared), unitsOf(newBlock, shared)];
    const matches = (a, b) => a && b && isSame(a.item, b.item);
    let [start, end] = [0, 0];
    while (matches(allBefore[start], allAfter[start])) start++;
    const room = Math.min(allBefore.length, allAfter.length) - start;
    while (end < room && matches(allBefore.at(-1 - end), allAfter.at(-1 - end))) end++;
    const before = allBefore.slice(start, allBefore.length - end);
    const after = allAfter.slice(start, allAfter.length - end);
    pairUnique(before, after, identityOf);
    pairUnique(before, after, textOf);
    pairUnique(before, after, (item) => item.element);
    const steady = steadiest(after);
    const changes = [];
    const report2 = (old, now) => {
      const moved = new Set(now.filter(({ twin }) => twin));
      pairInOrder(old, now, textOf);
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

  // page/src/seeing/limits.ts
  var MOST_ELEMENTS = 3e5;
  var MOST_CHARACTERS = 5e6;
  var LONGEST_TEXT_NODE = 1e6;
  var DEEPEST2 = 600;
  var UNDRAWN_TAGS = new Set(
    "head script style noscript template title desc defs metadata symbol clipPath mask annotation".split(" ")
  );
  function isDrawnChild(parent, child) {
    if (!(parent instanceof HTMLDetailsElement) || parent.open) return true;
    return child instanceof Element && child.checkVisibility();
  }

  // page/src/seeing/report.ts
  var MOST_LINES = 500;
  var MOST_REMOVED_IN_A_ROW = 4;
  var LONGEST_WHOLE = 240;
  var CONTEXT = 60;
  var IMPLIED = /^(checked|unchecked|expanded|collapsed|placeholder=.*)$/;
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
  function wordChanged(before, line) {
    const [start, oldEnd, newEnd] = differingWords(before.text, line.text);
    const long = line.text.length > LONGEST_WHOLE && line.kind === "text";
    const { text, marks } = long ? excerpt(line, start - CONTEXT, newEnd + CONTEXT) : line;
    const shown = text.replace(/ options: ".*/, (options) => before.text.endsWith(options) ? "" : options);
    const was = before.text.slice(start, oldEnd).replaceAll(REF, "").trim();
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

  // page/src/seeing/states.ts
  var LONGEST_VALUE = 1e3;
  var MOST_OPTIONS = 12;
  var CHECKABLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
  var RANGED = /^(slider|spinbutton|progressbar|meter|scrollbar|separator)$/;
  var TELLING_TYPES = /^(password|file|date|time|datetime-local|month|week|color)$/;
  function isField(element2) {
    return element2 instanceof HTMLInputElement || element2 instanceof HTMLTextAreaElement || element2 instanceof HTMLSelectElement;
  }
  function valueOf({ element: element2, role, name }) {
    if (element2 instanceof HTMLSelectElement) return [...element2.selectedOptions].map(({ label: label2 }) => label2).join(", ");
    if (element2 instanceof HTMLInputElement) {
      if (element2.type === "file") return [...element2.files ?? []].map((file) => file.name).join(", ");
      if (/^(checkbox|radio|button|submit|reset|image)$/.test(element2.type)) return "";
    }
    if (isField(element2)) return element2.value;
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
    let open = attribute(element2, "aria-expanded");
    if (details instanceof HTMLDetailsElement) open = String(details.open);
    else if (popover) open = String(popover.matches(":popover-open"));
    return open === "true" ? "expanded" : open === "false" ? "collapsed" : void 0;
  }
  function rangeOf(element2) {
    const native = element2 instanceof HTMLInputElement;
    const bound = (end) => Number.parseFloat(attribute(element2, native ? end : `aria-value${end}`) ?? "");
    const [min, max] = [bound("min"), element2 instanceof HTMLProgressElement ? element2.max : bound("max")];
    const ends = [Number.isNaN(min) ? "" : `min=${min}`, Number.isNaN(max) ? "" : `max=${max}`];
    return ends.filter(Boolean).join(" ") || void 0;
  }
  function optionsOf({ options }) {
    const shown = Iterator.from(options).filter((option) => !option.hidden).take(MOST_OPTIONS);
    const labels = [...shown].map((option) => quote(shorten(tidy(option.label), 60)));
    const more = options.length > MOST_OPTIONS ? ` and ${options.length - labels.length} more` : "";
    return `options: ${labels.join(", ")}${more}`;
  }
  function statesOf({ element: element2, role }) {
    const states = [];
    const is = (name) => attribute(element2, `aria-${name}`) === "true";
    const field = isField(element2) ? element2 : void 0;
    if (CHECKABLE.test(role)) states.push(checkedState(element2));
    if (is("pressed")) states.push("pressed");
    if (is("selected")) states.push("selected");
    if (!/^(false)?$/.test(attribute(element2, "aria-current") ?? "")) states.push("current");
    states.push(expandedState(element2));
    if (isDisabled(element2)) states.push("disabled");
    if (is("readonly") || field && "readOnly" in field && field.readOnly) states.push("read-only");
    if (isEditingHost(element2)) states.push("editable");
    if (is("required") || field?.required) states.push("required");
    if (is("invalid") || field?.matches(":user-invalid")) states.push("invalid");
    if (attribute(element2, "draggable") === "true" && role !== "draggable") states.push("draggable");
    return states.filter((state) => state !== void 0);
  }
  function detailsOf(mark, reveal) {
    const { element: element2, role, name } = mark;
    const details = [];
    const value = maskedValue(element2, valueOf(mark), reveal);
    const placeholder = isField(element2) && tidy(attribute(element2, "placeholder") ?? "");
    if (value === MASKED && isSensitive(element2)) details.push(`= ${MASKED}`);
    else if (value) details.push(`= ${quote(withoutUndrawn(shorten(value, LONGEST_VALUE)))}`);
    else if (placeholder && placeholder !== name) details.push(`placeholder=${quote(shorten(placeholder, 100))}`);
    if (value.length > LONGEST_VALUE) details.push(`(${value.length} characters)`);
    if (element2 instanceof HTMLInputElement && TELLING_TYPES.test(element2.type)) details.push(`type=${element2.type}`);
    if (RANGED.test(role)) details.push(rangeOf(element2));
    if (isField(element2) && "multiple" in element2 && element2.multiple) details.push("multiple");
    details.push(...statesOf(mark));
    if (element2 instanceof HTMLSelectElement) details.push(optionsOf(element2));
    return details.map((detail) => detail ? ` ${detail}` : "").join("");
  }
  function fingerprintOf(field) {
    if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ index }) => index).join();
    return field instanceof HTMLInputElement && field.checked ? "checked" : field.value;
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
    return role !== "generic" && (GROUPS.test(role) || NOTICES.test(role) || CELLS.test(role) || /^(row|heading|dialog|alertdialog)$/.test(role));
  }
  function mergesContent(role) {
    return role === "row" || role === "heading" || NOTICES.test(role);
  }
  function joined(lines, separator) {
    return { text: lines.map(({ text }) => text).join(separator), marks: lines.flatMap(({ marks }) => marks) };
  }
  function shapeHeading(block, inView) {
    const { element: element2 } = block;
    const lines = linesOf(block);
    const words2 = lines.filter(({ kind }) => kind === "text");
    const { text, marks } = joined(words2, " ");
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
    const title = role === "link" ? lines.slice(0, 3).find(({ kind }) => kind === "heading") : void 0;
    const first = title ?? lines[0];
    if (first && isWords(first) && (!mark.name || mark.name === plainText(first))) {
      mark.name = plainText(first).replace(/^!\[(.*)\]$/, "$1");
      block.items = withoutLine(block, first).items;
    } else if (!mark.name && (editable || !linesOf(block).length)) {
      const name = nameOf(element2, role, !editable);
      [mark.name, mark.guessed] = [name || hintOf(element2), !name];
    }
    const head = { kind: "control", text: label(mark) + details(mark), marks: [mark], element: element2, inView };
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
  function isRealTarget(block, sign, box) {
    if (block.size > LARGEST_MERGED) return false;
    const lines = linesOf(block);
    if (!lines.length) return box.width > 1 && box.height > 1;
    if (sign === "draggable") return true;
    if (lines.every((line) => line.kind === "control" || line.marks.length && !/[\p{L}\d]/u.test(withoutLinks(line))))
      return false;
    return sign === "pointer" || block.size <= LARGEST_CLICKABLE && box.width * box.height < innerWidth * innerHeight / 2;
  }
  function withoutLinks({ text, marks }) {
    return marks.reduce((rest, mark) => rest.replace(linkLabel(mark), ""), text);
  }
  function shapeGroup(block, role, scrolls, inView) {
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
    if (!always && !scrolls && !GROUPS_IF_NAMED.test(role)) return;
    const name = shorten(nameOf(element2, role, false), 100);
    const dataTable = role === "table" && (!(element2 instanceof HTMLTableElement) || element2.querySelector(":scope > * > tr > th"));
    if (!always && !scrolls && !name && !dataTable) return;
    const mark = { element: element2, role: role === "generic" ? "group" : role, name, guessed: false };
    const modal = dialog && (element2.matches(":modal") || attribute(element2, "aria-modal") === "true");
    const text = `${label(mark)}${modal ? " modal" : ""}${scrolls ? " scrollable" : ""}`;
    block.head = { kind: dialog && inView ? "dialog" : "group", text, marks: [mark], element: element2, inView };
  }

  // page/src/seeing/clickable.ts
  var listening = /* @__PURE__ */ new WeakSet();
  function noteListeners(nodes) {
    for (const node of nodes) {
      try {
        listening.add(elementOf(node));
      } catch (error) {
        if (!(error instanceof NodeGone)) throw error;
      }
    }
  }
  function signOf(element2, role, ownCursor) {
    if (isPageRoot(element2)) return void 0;
    if (attribute(element2, "draggable") === "true" || ownCursor === "grab" || ownCursor === "move") return "draggable";
    if (ownCursor === "pointer") return "pointer";
    if (listening.has(element2) || attribute(element2, "onclick") !== null) return "listener";
    const tabIndex = attribute(element2, "tabindex");
    return tabIndex !== null && (Number.parseInt(tabIndex) >= 0 || role === "gridcell") ? "focusable" : void 0;
  }

  // page/src/seeing/controls.ts
  var OWN_LINE = `a[href], button, input:not([type=hidden]), select, textarea, iframe, h1, h2, h3, h4, h5, h6, [tabindex="0"],
  [role]:not([role=img], [role=presentation], [role=none], [role=status])`;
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
    const states = statesOf(mark);
    if (onHover) states.push("on hover");
    return states.length ? `${linkLabel(mark)} (${states.join(", ")})` : linkLabel(mark);
  }
  function isPermalink({ element: element2, name, guessed }) {
    return attribute(element2, "href")?.startsWith("#") === true && (guessed || !/[\p{L}\d]/u.test(name));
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
      this.text += this.last === "ref" && /^\w/.test(text) ? ` ${text}` : text;
      this.inView ||= inView && text !== " ";
      const end = text[text.length - 1];
      this.last = end === " " ? "space" : end === REF ? "ref" : "other";
    }
  };
  function breakIn(text) {
    if (text.length <= LONGEST_LINE) return text.length;
    const window2 = text.slice(0, LONGEST_LINE);
    const best = [REF, ". ", " "].map((end) => window2.lastIndexOf(end) + 1).find((at) => at > LONGEST_LINE / 2);
    return best ?? window2.replace(/[\ud800-\udbff]$/, "").length;
  }

  // page/src/seeing/walker.ts
  var FRAMES = /^(iframe|frame|object|embed)$/;
  var MEDIA = /^(canvas|video|audio|progressbar|meter)$/;
  var LARGEST_ICON = 48;
  var TOP = { muted: false, onHover: false, depth: 0 };
  var Walker = class {
    constructor(reveal, memory) {
      this.reveal = reveal;
      this.memory = memory;
    }
    reveal;
    memory;
    hoverRules = new HoverRules();
    viewport = { width: innerWidth, height: innerHeight };
    elements = 0;
    characters = 0;
    exhausted = false;
    /** What `element` adds to the outline. */
    read(element2, manner = TOP) {
      const parent = parentOf(element2);
      if (parent && !manner.onHover && !isRendered(parent)) return [];
      const around2 = parent && lookAt(parent);
      const style = parent && getComputedStyle(parent);
      const seen = !around2 || around2.inSight && !around2.faded && style?.visibility === "visible";
      const flow = new Flow(element2);
      if (!parent || isDrawnChild(parent, element2)) {
        this.visit(element2, flow, { ...manner, sight: around2 ?? pageSight(), seen, cursor: style?.cursor ?? "auto" });
      }
      return flow.finish();
    }
    visit(element2, flow, outer) {
      const tag = tagOf(element2);
      if (UNDRAWN_TAGS.has(tag)) return;
      const kept = this.memory?.reusable(element2);
      this.elements += kept?.size ?? 1;
      if (kept) return flow.add(kept);
      const style = getComputedStyle(element2);
      const { display } = style;
      let { onHover } = outer;
      if (display === "none") {
        this.memory?.noteConcealed(element2, true);
        if (!(outer.seen || onHover) || !this.hoverRules.reveal(element2)) return;
        onHover = true;
      }
      if (tag === "br") return flow.endLine();
      const view = look(element2, style, display, outer.sight);
      const drawn = !view.faded && style.visibility === "visible";
      const seen = drawn && view.inSight && !onHover;
      this.memory?.noteConcealed(element2, !drawn || view.box.height < SLIVER);
      const overlay = view.faded && outer.seen && isOverlay(element2, style, view);
      onHover ||= !drawn && !overlay && outer.seen && view.inSight && this.hoverRules.reveal(element2);
      const { box } = view;
      const { width, height } = this.viewport;
      const inView = box.bottom > 0 && box.top < height && box.right > 0 && box.left < width;
      const context = { sight: view, seen, cursor: style.cursor, muted: outer.muted, onHover, depth: outer.depth + 1 };
      const it = { element: element2, tag, role: roleOf(element2, tag), style, view, inView, context };
      const usable = seen || onHover || overlay;
      if (this.readLeaf(it, flow, usable, display)) return;
      const control = usable && CONTROL_ROLES.has(it.role) && it.role !== "listbox";
      const labelUse = usable && element2 instanceof HTMLLabelElement ? useOf(element2) : "text";
      const ownCursor = context.cursor === outer.cursor ? void 0 : context.cursor;
      const sign = usable && !control && labelUse === "text" && !outer.muted ? signOf(element2, it.role, ownCursor) : void 0;
      if (labelUse !== "text" || tag === "legend" || tag === "caption") context.muted = this.namesAnother(it, labelUse);
      if (labelUse === "standsIn") this.addStandIn(it, flow);
      if (control || sign || needsBlock(it.role) || !/^(inline|contents|ruby)/.test(display)) {
        flow.add(this.readBlock(it, outer, control, sign));
      } else {
        const apart = display !== "inline" && display !== "contents";
        if (apart) flow.space();
        this.readContent(it, flow);
        if (apart) flow.space();
      }
    }
    namesAnother({ element: element2, tag }, labelUse) {
      if (labelUse !== "text") return true;
      const named = element2.parentElement;
      return named !== null && roleOf(named) === (tag === "legend" ? "group" : "table") && nameOf(named) === nameOf(element2, "", true) && element2.textContent.length <= 100;
    }
    addStandIn({ element: element2, inView, context }, flow) {
      const { control } = element2;
      if (control) flow.add(this.controlLine(markOf(control, roleOf(control)), inView, context));
    }
    controlLine(mark, inView, context) {
      const { element: element2 } = mark;
      if (isField(element2)) this.memory?.noteField(element2);
      return { kind: "control", text: label(mark) + this.details(mark, context), marks: [mark], element: element2, inView };
    }
    details(mark, { onHover }) {
      return detailsOf(mark, this.reveal) + (onHover ? " on hover" : "");
    }
    /** Adds an element whose content needs no reading. Returns whether it was one. */
    readLeaf(it, flow, usable, display) {
      const { element: element2, tag, role, style, view, inView, context } = it;
      if (role === "generic" && tag !== "svg" && !FRAMES.test(tag) && tag !== "input") return false;
      if (FRAMES.test(tag)) {
        if (!context.seen || Math.min(view.box.width, view.box.height) < 4) return true;
        const mark2 = { element: element2, role: "iframe", name: shorten(nameOf(element2), 100), guessed: false };
        this.memory?.noteFrame(element2);
        flow.add({ kind: "frame", text: label(mark2), marks: [mark2], element: element2, inView });
        return true;
      }
      if (MEDIA.test(role)) {
        const mark2 = { element: element2, role, name: shorten(nameOf(element2, role), 100), guessed: false };
        if (context.seen && !isEmptyBox(element2, view)) flow.add(this.controlLine(mark2, inView, context));
        return true;
      }
      if (role === "image" || tag === "svg" && role === "generic") return this.readImage(it, flow, usable);
      if (!CONTROL_ROLES.has(role) || role === "listbox" && tag !== "select") return false;
      if (!usable) return isField(element2);
      if (holdsMore(element2, role)) return false;
      if (!context.onHover && display !== "contents" && isEmptyBox(element2, view)) return true;
      if (role !== "link") {
        flow.add(this.controlLine(markOf(element2, role), inView, context));
        return true;
      }
      const mark = linkMarkOf(element2, style);
      if (context.onHover && isPermalink(mark)) return true;
      const ownLine = !display.startsWith("inline") && display !== "contents";
      if (ownLine) flow.endLine();
      flow.writeLink(linkText(mark, context.onHover), mark, inView);
      if (ownLine) flow.endLine();
      return true;
    }
    readImage(it, flow, usable) {
      const { element: element2, tag, role, view, inView, context } = it;
      const parent = parentOf(element2);
      const ownCursor = parent && getComputedStyle(parent).cursor !== context.cursor ? context.cursor : void 0;
      const drawing = tag === "svg" && role !== "image" && view.box.width > LARGEST_ICON;
      if (drawing) return false;
      if (usable && !context.muted && signOf(element2, role, ownCursor)) {
        flow.add(this.controlLine(markOf(element2, "clickable", nameOf(element2)), inView, context));
      } else if (context.seen && !context.muted && view.box.width > SLIVER && attribute(element2, "aria-hidden") !== "true") {
        const name = nameOf(element2, "image");
        if (name) flow.write(new RegExp("\\p{L}", "u").test(name) ? `![${name}]` : name, inView);
      }
      return true;
    }
    readBlock(it, outer, control, sign) {
      const { element: element2, role, style, view, inView, context } = it;
      const before = this.elements;
      const flow = new Flow(element2);
      if (style.contentVisibility !== "hidden") this.readContent(it, flow);
      const block = { element: element2, items: flow.finish(), size: this.elements - before + 1 };
      const small = block.size <= LARGEST_MERGED;
      const scrolls = context.seen && /auto|scroll/.test(style.overflowY) && !isPageRoot(element2) && element2.scrollHeight > element2.clientHeight + 4;
      const container = scrolls || needsBlock(role) && !/cell|header|row|heading/.test(role);
      const clickable = sign !== void 0 && (!container || sign === "pointer") && isRealTarget(block, sign, view.box);
      const details = (mark) => this.details(mark, context);
      if (control) shapeControl(block, role, details, inView);
      else if (role === "row" && small && shapeRow(block, inView, clickable)) block.bullet = false;
      else if (clickable) shapeControl(block, sign === "draggable" ? sign : "clickable", details, inView);
      else if (role === "heading" && small) shapeHeading(block, inView);
      else if (role === "listitem") block.bullet = true;
      else if (role !== "generic" || scrolls) shapeGroup(block, context.seen ? role : "generic", scrolls, inView);
      this.memory?.made(block, outer, small && (control || sign !== void 0 || mergesContent(role)));
      return block;
    }
    readContent(it, flow) {
      const { element: element2, tag, style, context } = it;
      const root = shadowRootOf(element2);
      if (root) this.memory?.noteRoot(root);
      if (context.depth > DEEPEST2)
        return flow.add(note(element2, "is nested too deeply; read_page with it as ref_id goes on"));
      let drawn;
      let spaces;
      for (const child of childrenOf(element2, root)) {
        if (this.elements > MOST_ELEMENTS || this.characters > MOST_CHARACTERS) {
          if (!this.exhausted)
            flow.add(note(element2, "goes on past the most that is read at once; select parts of it by CSS"));
          this.exhausted = true;
          return;
        }
        if (tag === "details" && !isDrawnChild(element2, child)) {
          if (child instanceof Element) this.memory?.noteConcealed(child, true);
        } else if (child instanceof Element) this.visit(child, flow, context);
        else if (child instanceof Text && context.seen && !context.muted) {
          const text = child.length > LONGEST_TEXT_NODE ? child.substringData(0, LONGEST_TEXT_NODE) : child.data;
          spaces ??= style.whiteSpaceCollapse;
          if (spaces === "collapse" && !/\S/.test(text)) flow.space();
          else if (drawn ??= drawsText(style)) this.readText(child, text, spaces, it, flow);
        }
      }
    }
    readText(node, text, spaces, { element: element2, view, inView }, flow) {
      this.characters += text.length;
      const { height } = this.viewport;
      const box = inView && view.box.height > 2 * height ? boxOf(node) : view.box;
      const lines = spaces === "collapse" ? [text] : text.split("\n");
      const step = box.height / lines.length;
      for (const [n, line] of lines.entries()) {
        if (n) flow.endLine();
        const top2 = box.top + n * step * node.length / text.length;
        const shown = inView && top2 < height && top2 + step > 0;
        if (spaces === "collapse" || spaces === "preserve-breaks") flow.write(line, shown);
        else flow.writeExact(line, shown);
      }
      this.elements += lines.length - 1;
      if (node.length > text.length) flow.add(note(element2, `has ${node.length - text.length} more characters`));
    }
  };
  function boxOf(node) {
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
    constructor(reveal, noteRoot) {
      this.reveal = reveal;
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
    shared = /* @__PURE__ */ new Set();
    reusable(element2) {
      if (!this.reuse || this.touched.has(element2)) return void 0;
      const block = this.kept.get(element2)?.block;
      if (!block || this.isUnderStale(element2)) return void 0;
      this.shared.add(block);
      return block;
    }
    made(block, { muted, onHover, depth }, merges) {
      this.kept.set(block.element, { block, manner: { muted, onHover, depth }, merges, pass: this.pass });
    }
    noteConcealed(element2, concealed) {
      if (concealed) this.concealed.add(element2);
      else if (this.pass > 1) this.concealed.delete(element2);
    }
    noteField(field) {
      if (isField(field)) this.fields.set(field, fingerprintOf(field));
    }
    noteFrame(frame) {
      this.frames.add(frame);
    }
    /** Reads what `dirt` puts in doubt, and says how it differs. */
    update(dirt) {
      if (dirt.everything || this.root.size <= SMALL_PAGE || dirt.stirred.size > MOST_STIRRED * 10) return this.renew();
      this.stale = /* @__PURE__ */ new Set([...dirt.restyled, ...dirt.added]);
      for (const [field, fingerprint] of this.fields) {
        if (fingerprintOf(field) !== fingerprint) this.stale.add(field);
      }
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
      [this.reuse, this.touched, this.stale, this.shared] = [false, /* @__PURE__ */ new Set(), /* @__PURE__ */ new Set(), /* @__PURE__ */ new Set()];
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
      for (const around2 of lineageOf(element2)) {
        const kept = this.kept.get(around2);
        if (added?.has(around2)) found = void 0;
        else if (kept && (!found || kept.merges)) found = kept;
      }
      return found;
    }
    /** Replaces the block of `start`, or of the nearest element around it that still makes one. */
    readAgain(start) {
      if (lineageOf(start).some((around2) => this.kept.get(around2)?.pass === this.pass)) return [];
      for (let kept = this.keptAround(start); kept; ) {
        const { block, manner } = kept;
        [this.reuse, this.shared] = [true, /* @__PURE__ */ new Set()];
        const [fresh, ...others] = new Walker(this.reveal, this).read(block.element, manner);
        if (fresh && isBlock(fresh) && fresh.element === block.element && !others.length) {
          const changes = diff(block, fresh, this.shared);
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
        } else if (!this.shared.has(item)) {
          if (this.kept.get(item.element)?.pass !== this.pass) this.kept.delete(item.element);
          this.forgetInside(item);
        }
      }
    }
    lastParent;
    isUnderStale(element2) {
      const parent = parentOf(element2);
      if (this.lastParent?.parent !== parent || this.lastParent.pass !== this.pass) {
        const stale = parent !== null && lineageOf(parent).some((around2) => this.stale.has(around2) || this.kept.get(around2)?.merges);
        this.lastParent = { parent, pass: this.pass, stale };
      }
      return this.lastParent.stale;
    }
    /** Rules such as `:checked ~ .panel` and `:hover > .menu` restyle what is near an element whose state changed. */
    widen(element2, far) {
      if (!element2.isConnected) return;
      let near = isField(element2) || element2.childElementCount === 0 ? element2 : void 0;
      for (const around2 of lineageOf(element2)) {
        if ((this.kept.get(around2)?.block.size ?? 0) > NEIGHBOURHOOD) break;
        if (this.kept.has(around2)) near = around2;
      }
      if (near) this.stale.add(near);
      if (!far) return;
      for (const around2 of lineageOf(near ?? element2)) {
        for (const sibling of siblingsOf(around2)) {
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
    const labels = isField(element2) ? [...element2.labels ?? []] : [];
    return [...labels, ...control ? [control] : [], ...referencedBy(element2, "popovertarget")];
  }
  function inDocumentOrder(a, b) {
    return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  }

  // page/src/seeing/visible.ts
  var OPAQUE = /^(iframe|frame|object|embed|video|audio|canvas|textarea)$/;
  function renderVisible(root, renderer) {
    let [elements2, characters, cut] = [0, 0, false];
    function visit(element2, outer, depth) {
      const tag = tagOf(element2);
      if (UNDRAWN_TAGS.has(tag)) return "";
      const style = getComputedStyle(element2);
      const { display } = style;
      if (display === "none") return "";
      elements2++;
      const view = look(element2, style, display, outer);
      const it = { element: element2, tag, style, seen: view.inSight && !view.faded && style.visibility === "visible" };
      return renderer.element(it, () => {
        if (OPAQUE.test(tag) || style.contentVisibility === "hidden") return "";
        let content = "";
        let drawn;
        for (const child of childrenOf(element2)) {
          if (depth > DEEPEST2 || elements2 > MOST_ELEMENTS || characters >= MOST_CHARACTERS) {
            cut = true;
            break;
          }
          if (!isDrawnChild(element2, child)) continue;
          if (child instanceof Element) content += visit(child, view, depth + 1);
          else if (child instanceof Text && it.seen && (drawn ??= drawsText(style))) {
            const text2 = child.substringData(0, MOST_CHARACTERS - characters);
            characters += text2.length;
            cut ||= text2.length < child.length;
            content += renderer.text(text2, it);
          }
        }
        return content;
      });
    }
    const parent = parentOf(root);
    const text = isRendered(root) ? visit(root, parent ? lookAt(parent) : pageSight(), 0) : "";
    return cut ? `${text}
… The page is larger or deeper than is read at once; select parts of it with ref.` : text;
  }
  function shownValue(element2, reveal) {
    if (!isField(element2)) return void 0;
    if (element2 instanceof HTMLSelectElement) {
      return maskedValue(element2, [...element2.selectedOptions].map(({ label: label2 }) => label2).join(", "), reveal);
    }
    if (element2 instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element2.type))
      return element2.checked ? "[x]" : "[ ]";
    return maskedValue(element2, element2.value.slice(0, MOST_CHARACTERS), reveal);
  }

  // page/src/seeing/text.ts
  var KEPT_BREAK = "";
  var KEPT_SPACE = "";
  var PARAGRAPH = "";
  var CELL = "";
  function settle(text) {
    const breaks = (run) => run.includes(PARAGRAPH) ? "\n\n" : run.includes("\n") ? "\n" : " ";
    return text.replace(/[ \n\x03\x04]{2,}|[\x03\x04]/g, breaks).trim();
  }
  var oneLine = (text) => text.replace(/[\s\x01-\x04]+/g, " ").trim();
  var keep = (text) => text.replaceAll("\n", KEPT_BREAK).replaceAll(" ", KEPT_SPACE);
  var restore = (text) => text.replaceAll(KEPT_BREAK, "\n").replaceAll(KEPT_SPACE, " ");
  var prefixed = (text, first, rest) => keep(first + restore(settle(text)).replaceAll("\n", `
${rest}`));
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
  function around(content, mark) {
    const words2 = oneLine(content);
    return words2 ? `${/^\s/.test(content) ? " " : ""}${mark(words2)}${content.endsWith(" ") ? " " : ""}` : content;
  }
  var TextRenderer = class {
    constructor(markdown, reveal) {
      this.markdown = markdown;
      this.reveal = reveal;
    }
    markdown;
    reveal;
    frames = [];
    inCode = false;
    rowsInTable = 0;
    tablesSeen = 0;
    itemNumber;
    render(root) {
      return restore(settle(renderVisible(root, this)));
    }
    text(text, { style }) {
      const spaces = style.whiteSpaceCollapse;
      if (spaces === "collapse") return collapse(text);
      return spaces === "preserve-breaks" ? text.split("\n").map(collapse).join(KEPT_BREAK) : keep(withoutUndrawn(text));
    }
    element(it, content) {
      const { element: element2, tag, style, seen } = it;
      if (tag === "br") return KEPT_BREAK;
      const value = shownValue(element2, this.reveal);
      if (value !== void 0) return seen ? ` ${keep(withoutUndrawn(value))} ` : "";
      if (/^(i?frame|object|embed)$/.test(tag)) {
        if (!seen || element2.clientHeight < 4) return "";
        this.frames.push(element2);
        return `${PARAGRAPH}${REF}${PARAGRAPH}`;
      }
      const { display } = style;
      const text = this.structured(it, content);
      if (display === "inline" || display === "contents" || display === "table-cell") return text;
      return display.startsWith("inline") ? ` ${text} ` : `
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
    markedUp({ element: element2, tag, seen }, role, content) {
      if (role === "image") {
        const name = seen && nameOf(element2, role);
        const source = element2 instanceof HTMLImageElement && /^https?:/.test(element2.currentSrc) ? element2.currentSrc : "";
        return name ? `![${name}](${source})` : "";
      }
      const emphasis = EMPHASIS[tag];
      this.inCode = tag === "pre" || emphasis === "`" && !element2.querySelector("a");
      const text = content();
      this.inCode = false;
      if (role === "separator") return seen ? `${PARAGRAPH}---${PARAGRAPH}` : "";
      if (!/\S/.test(text)) return text;
      if (tag === "pre") {
        const code = restore(settle(text)).trimEnd();
        const fence = "`".repeat((code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
        const language = /\blang(?:uage)?-(\w+)/.exec(
          `${element2.className} ${element2.firstElementChild?.className}`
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
        return elsewhere ? around(text, (words2) => `[${words2.replace(/^#+ /, "")}](${target})`) : text;
      }
      const plain = !emphasis || text.includes("\n") || emphasis === "`" && element2.querySelector("a");
      return plain ? text : around(text, (words2) => emphasis + words2 + emphasis);
    }
  };
  function textOf2(element2) {
    const renderer = {
      text: (text) => text,
      element: ({ style, tag }, content) => tag === "select" ? "" : style.display === "inline" && tag !== "br" ? content() : ` ${content()} `
    };
    return tidy(renderVisible(element2, renderer));
  }

  // page/src/seeing/context.ts
  var LONGEST_CONTEXT = 70;
  var LARGEST_RECORD = 80;
  var LANDMARK = /^(dialog|alertdialog|form|navigation|banner|contentinfo|complementary|search|region|menu|tabpanel|group)$/;
  function recordOf(element2) {
    const own = element2.textContent.trim().length;
    let plain;
    for (let around2 = element2.parentElement; around2 && !isPageRoot(around2); around2 = around2.parentElement) {
      if (around2.childElementCount > LARGEST_RECORD || around2.querySelectorAll("*").length > LARGEST_RECORD) break;
      if (around2.textContent.trim().length <= own) continue;
      if (/^(row|listitem|article)$/.test(roleOf(around2))) return around2;
      if (!plain && hasWordsBesideControls(around2)) plain = around2;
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
    const words2 = record && textOf2(record);
    if (words2) return `in ${quote(shorten(words2, LONGEST_CONTEXT))}`;
    const landmark = closest(element2, (around2) => around2 !== element2 && LANDMARK.test(roleOf(around2)));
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
  function readAfresh(scope, reveal) {
    const element2 = scope ?? document.documentElement;
    const read = (root) => place(blockOf(root, new Walker(reveal).read(root)));
    if (!scope) return read(element2);
    if (roleOf(scope) === "heading") {
      const section = sectionOf(scope, read(document.documentElement));
      if (section) return section;
    }
    const placed = read(scope);
    return placed.length || !isRendered(scope) ? placed : aboutUnlisted(scope, reveal);
  }
  function blockOf(element2, items) {
    return { element: element2, items, size: 0 };
  }
  function sectionOf(heading, all) {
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
  function aboutUnlisted(element2, reveal) {
    if (!(element2 instanceof HTMLInputElement)) return [];
    const mark = markOf(element2, roleOf(element2));
    return place({ kind: "control", text: label(mark) + detailsOf(mark, reveal), marks: [mark], element: element2, inView: true });
  }

  // page/src/seeing/successors.ts
  var MOST_REMEMBERED = 500;
  var MOST_SUGGESTED = 3;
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
  var wordsAround = (element2) => new Set(tidy(recordOf(element2)?.textContent ?? "").split(" "));
  function successorsOf({ node, role, name }) {
    const isAlike = (mark) => mark.role === role && shorten(mark.name, 80) === name;
    const marks = readAfresh(void 0, false).flatMap(({ line }) => line.marks);
    let alike = marks.filter(isAlike).map(({ element: element2 }) => element2);
    const old = node === null ? void 0 : departed.get(node);
    if (old) {
      if (!alike.length && old.id)
        alike = marks.map(({ element: element2 }) => element2).filter((it) => it.getAttribute("id") === old.id);
      alike = alike.filter((element2) => arrived.has(element2)).slice(0, MOST_REMEMBERED);
      const before = wordsAround(old);
      const sameRecord = alike.filter((element2) => !wordsAround(element2).symmetricDifference(before).size);
      if (sameRecord.length) alike = sameRecord;
      else if (recordOf(old) && alike.length > 1) alike = [];
    }
    return alike.slice(0, MOST_SUGGESTED).map((element2) => candidateOf(element2, true));
  }

  // page/src/seeing/noise.ts
  var LONGEST_SAMPLE = 2e3;
  var MOST_SHAPES = 50;
  var MOST_BEATS = 200;
  var PATIENCE = 2.5;
  var STEADY_MS = 400;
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
    changedAt = 0;
    period = 0;
    /** Since the last report: the text changed; an action plainly did it. */
    changed = false;
    caused = false;
    nodes = [];
    isLate(now) {
      return now - this.changedAt > Math.max(this.period * PATIENCE, STEADY_MS);
    }
    isNoise(shape, now) {
      if (this.caused || (this.shapes.get(shape) ?? 0) < 2) return false;
      return this.changed ? this.varies && !this.isLate(now) : this.rewrites;
    }
  };
  var shapeOf = (text) => text.replace(/[-+]?\d[\d.,]*/g, "0");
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
      const now = performance.now();
      const byTarget = Map.groupBy(
        records,
        ({ type, target }) => type === "characterData" ? target.parentNode : target
      );
      for (const [target, group] of byTarget) {
        if (!target || this.touched.size >= MOST_BEATS && !this.beats.has(target)) continue;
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
        if (text.length > LONGEST_SAMPLE * 10 || byInput) beat.caused = true;
        else this.advance(beat, text, now);
        beat.nodes = content.length ? added : [target];
        const entry = { beat, shape: shapeOf(text.slice(0, LONGEST_SAMPLE * 10)) };
        for (const node of [...beat.nodes, ...removed]) this.written.set(node, entry);
      }
    }
    advance(beat, text, now) {
      const changed = text !== beat.text;
      if (beat.stretch !== this.stretch) [beat.stretch, beat.writes, beat.changes] = [this.stretch, 0, 0];
      if (changed && beat.varies && beat.isLate(now)) [beat.varies, beat.changes] = [false, 0];
      if (this.acting) {
        const early = beat.period >= STEADY_MS && now - beat.changedAt < beat.period / 2;
        beat.caused ||= changed && early;
      } else {
        const shape = shapeOf(text);
        if (beat.shapes.size >= MOST_SHAPES && !beat.shapes.has(shape)) beat.shapes.clear();
        beat.shapes.set(shape, (beat.shapes.get(shape) ?? 0) + 1);
        beat.rewrites ||= ++beat.writes >= 2;
        if (changed && beat.text !== void 0) beat.varies ||= ++beat.changes >= 2;
        if (changed) beat.period = now - beat.changedAt;
      }
      if (changed) [beat.text, beat.changedAt, beat.changed] = [text, now, true];
    }
    isNoisy(node) {
      const entry = this.written.get(node);
      return entry !== void 0 && entry.beat.isNoise(entry.shape, performance.now());
    }
    /** `changes` without the noise. `handled` is the element that the action's input went to. */
    filter(changes, handled) {
      const nodes = [...this.touched].flatMap((beat) => beat.nodes).filter((node) => this.isNoisy(node));
      if (!nodes.length) return changes;
      const touchedByHand = new Set(handled ? lineageOf(handled) : []);
      const isInNoise = ({ element: element2 }) => {
        const written = lineageOf(element2).find((around2) => this.written.has(around2));
        return written !== void 0 && !touchedByHand.has(written) && this.isNoisy(written);
      };
      const textsIn = ({ element: element2 }) => nodes.filter(
        (node) => lineageOf(node).take(8).some((around2) => around2 === element2)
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
      for (const beat of this.touched) [beat.changed, beat.caused, beat.nodes] = [false, false, []];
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
    mark(set, element2) {
      if (set.size < MOST_PLACES) set.add(element2);
      else this.everything = true;
    }
  };
  var holdsStyles = (node) => node instanceof HTMLStyleElement || node instanceof HTMLLinkElement && node.relList.contains("stylesheet");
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
      this.watch(document);
      const { signal } = this;
      signal.addEventListener("abort", () => this.observer.disconnect());
      addEventListener("resize", () => this.dirt.everything = true, { signal });
      addEventListener("hashchange", () => this.noteFragment(), { signal });
      this.noteFragment();
    }
    watch(root) {
      if (this.roots.has(root)) return;
      this.roots.add(root);
      this.observer.observe(root, {
        subtree: true,
        childList: true,
        characterData: true,
        attributes: true,
        attributeOldValue: true
      });
      const options = { capture: true, passive: true, signal: this.signal };
      for (const type of [...INPUT_EVENTS, ...STATE_EVENTS, ...LOOK_EVENTS])
        root.addEventListener(type, this.noteEvent, options);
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
  var acting = false;
  function watching2() {
    if (!watcher) untilIdle().addEventListener("abort", () => watcher = void 0);
    return watcher ??= new Watcher();
  }
  function afterProbing({ probed }, read) {
    const root = document.documentElement;
    if (probed || !root || root.getElementsByTagName("*").length > MOST_ELEMENTS) return { done: read() };
    return { probe: [idOf(root)] };
  }
  function renewBaseline(reveal) {
    watching2().take();
    baseline = { snapshot: new Snapshot(reveal, (root) => watcher?.watch(root)), attention: new Attention(reveal) };
    return baseline.snapshot.root;
  }
  function visibleFrames() {
    return [...baseline?.snapshot.frames ?? []].filter((frame) => frame.isConnected && isVisible(frame)).map(idOf);
  }
  function beginAction(terms) {
    const begin = () => {
      acting = true;
      watcher?.beginAction();
      return visibleFrames();
    };
    if (watcher && baseline?.snapshot.reveal === terms.reveal) return { done: begin() };
    return afterProbing(terms, () => {
      renewBaseline(terms.reveal);
      return begin();
    });
  }
  function readChanges(terms, allIfNew) {
    if (!baseline && !allIfNew) return { done: { lines: [], unsent: 0, frames: [] } };
    if (!baseline || baseline.snapshot.reveal !== terms.reveal) {
      return afterProbing(terms, () => {
        const known = baseline !== void 0;
        const root = renewBaseline(terms.reveal);
        return finish(known ? [] : diff({ ...root, items: [] }, root));
      });
    }
    const { snapshot } = baseline;
    const update = () => {
      const resumed = !watcher;
      const { noise: noise2, handled } = watching2();
      const dirt = watching2().take();
      dirt.everything ||= resumed;
      const changes = snapshot.update(dirt);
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
    lines.push(...baseline?.attention.changes(acting, watcher?.handled) ?? []);
    watcher?.noise.settle();
    acting = false;
    return { lines, unsent, frames: visibleFrames() };
  }

  // page/src/seeing/html.ts
  var VOID = /^(area|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  var LONGEST_ATTRIBUTE = 500;
  var escapeText = (text) => withoutUndrawn(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  var HtmlRenderer = class {
    constructor(reveal) {
      this.reveal = reveal;
    }
    reveal;
    frames = [];
    render(root) {
      return renderVisible(root, this).trim();
    }
    text(text, { style }) {
      return escapeText(
        style.whiteSpaceCollapse === "collapse" ? text.replace(/\s+/g, (run) => run.includes("\n") ? "\n" : " ") : text
      );
    }
    element({ element: element2, tag, seen }, content) {
      let inner;
      if (/^i?frame$/.test(tag) && seen) {
        this.frames.push(element2);
        inner = REF;
      } else if (element2 instanceof HTMLSelectElement) inner = this.options(element2);
      else if (tag === "textarea") inner = escapeText(shownValue(element2, this.reveal) ?? "");
      else inner = tag === "svg" && !element2.querySelector("text") ? "" : content();
      if (tag === "slot" || !seen && !(inner.trim() && !isField(element2))) return tag === "slot" ? inner : "";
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
  var LONGEST_VALUE2 = 1e3;
  var LONGEST_JSON_LD = 5e5;
  var CREDENTIAL = /csrf|xsrf|token|nonce|secret/i;
  function metaTags() {
    const tags = [...document.querySelectorAll("meta[content]")].flatMap((tag) => {
      const key = attribute(tag, "property") ?? attribute(tag, "name") ?? attribute(tag, "itemprop");
      return key && !CREDENTIAL.test(key) ? { key, value: shorten(attribute(tag, "content") ?? "", LONGEST_VALUE2) } : [];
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
        return { unreadable: shorten(textContent.trim(), LONGEST_VALUE2) };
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
  function readText({ format, scope, main, reveal }) {
    const chosen = scope === null ? void 0 : elementOf(scope);
    if (format === "metadata") return { text: metadataOf(chosen), frames: [], partial: false };
    const body = document.body ?? document.documentElement;
    const parts = !chosen && main ? mainContent(body) : [];
    const renderer = format === "html" ? new HtmlRenderer(reveal) : new TextRenderer(format === "markdown", reveal);
    const text = (parts.length ? parts : [chosen ?? body]).map((part) => renderer.render(part)).join("\n\n");
    return { text, frames: renderer.frames.map(idOf), partial: parts.length > 0 };
  }

  // page/src/seeing/select.ts
  var NAMED = "[aria-label], [aria-labelledby], [title], [placeholder], [alt], input, select, textarea, svg:has(> title)";
  var ROLE_SELECTOR = /^([\w-]+)(?:\[name=("(?:\\.|[^"\\])*")\])?$/;
  var MOST_LEVELS = 12;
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
      for (const around2 of lineageOf(node).take(MOST_LEVELS)) {
        if (suspects.has(around2) || UNDRAWN_TAGS.has(tagOf(around2)) || isPageRoot(around2)) break;
        if (around2.childElementCount > folded.length + 8) break;
        suspects.add(around2);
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
    if (textOf2(element2) === wanted) return true;
    return element2 instanceof HTMLElement && tidy(element2.innerText) === wanted;
  }
  function byText(text, scopes) {
    const wanted = tidy(text);
    if (!wanted) throw new InvalidSelector("It has no text");
    const matching = [...suspectsFor(wanted, scopes)].filter((element2) => reads(element2, wanted));
    const outer = new Set(matching.flatMap((element2) => [...lineageOf(element2).drop(1)]));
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
    for (const around2 of lineageOf(element2).take(MOST_LEVELS)) {
      if (around2 instanceof HTMLLabelElement && around2.control) return around2.control;
      const role = roleOf(around2);
      if (role === "option" && around2 instanceof HTMLOptionElement) return around2;
      if (CONTROL_ROLES.has(role) && (matching.has(around2) || role === "button" || role === "link")) return around2;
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
  function follows(later, earlier) {
    for (const element2 of [later, earlier]) {
      if (positions.has(element2)) continue;
      for (const [n, sibling] of [...element2.parentNode?.children ?? []].entries()) positions.set(sibling, n);
    }
    return (positions.get(later) ?? 0) > (positions.get(earlier) ?? 0);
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
    const frames = withFrames && !found.some(isPageRoot) ? queryAll("iframe, frame, object, embed", document, scopes) : [];
    const matches = found.slice(0, limit).map((element2) => candidateOf(element2, withContext));
    return { matches: { matches, total: found.length, frames: frames.filter(isVisible).map(idOf) } };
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
      const twins = [...at.parentNode?.children ?? []].filter((sibling) => tagOf(sibling) === tag);
      steps.unshift(CSS.escape(tag) + (twins.length > 1 ? `:nth-of-type(${twins.indexOf(at) + 1})` : ""));
      if (at === document.body) break;
    }
    const root = rootOf(element2);
    if (!(root instanceof ShadowRoot)) return steps.join(">");
    const host = pathOf(root.host);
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
      const text = role === "generic" || role === "paragraph" ? textOf2(element2) : name;
      const named = [name && role !== "generic" && `role=${role}[name=${inQuotes(name)}]`, text && `text=${text}`];
      for (const selector of text.length <= LONGEST_NAME2 ? named : []) {
        if (selector && only(select(selector, scopes))) yield selector;
      }
    }
    yield* css(idSelector(element2));
    const key = isField(element2) ? "name" : "href";
    const value = attribute(element2, key);
    if (value && /^[^\n?]{1,100}$/.test(value)) yield* css(`${tagOf(element2)}[${key}=${inQuotes(value)}]`);
    yield* css(pathOf(element2));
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
  function fold(text) {
    return (/[^\0-\x7f]/.test(text) ? text.normalize("NFKD").replace(new RegExp("\\p{M}", "gu"), "") : text).toLowerCase();
  }
  var wordsOf = (folded) => folded.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  var singular = (word2) => word2.length > 3 ? word2.replace(/(?<=x|ch|sh)es$|s$/, "") : word2;
  var Query = class {
    phrase;
    words;
    constructor(query) {
      this.phrase = fold(query).replace(/^["']|["']$/g, "").trim();
      const all = wordsOf(this.phrase);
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
          own ??= wordsOf(folded).map(singular);
          const strength = own.includes(word2) || /[^\p{Script=Latin}\d]/u.test(word2) ? 1 : own.some((it) => it.startsWith(word2)) ? 0.7 : word2.length > 3 ? 0.4 : 0;
          sum += isRole ? 1 : strength;
          if (strength) inName++;
        } else if (isRole) {
          sum += 0.9;
          byRole2++;
        } else if (word2.length > 2 && (rest ??= fold(extras())).includes(word2)) {
          sum += 0.6;
          elsewhere++;
        } else if (surroundings && wordsOf(fold(surroundings)).map(singular).includes(word2)) sum += 0.8;
      }
      const whole = folded === this.phrase ? 1 : folded.includes(this.phrase) && (inName || !this.words.length) ? 0.4 : 0;
      if (!whole && !inName && !elsewhere && (!byRole2 || sum < this.words.length * 0.75)) return 0;
      const coverage = this.words.length ? sum / this.words.length : 1;
      if (coverage < 0.4) return 0;
      const brevity = own?.length ? Math.min(1, inName / own.length) : 0;
      return coverage + whole + brevity * 0.3 + (role === "text" ? 0 : role === "heading" ? 0.1 : 0.15);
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
    if (mark)
      return line.kind !== "text" && line.element === mark.element && line.kind !== "heading" ? line.text : label(mark);
    const words2 = plainText(line);
    const folded = fold(words2);
    const at = query.words.map((word2) => folded.indexOf(word2)).filter((index) => index >= 0);
    const start = words2.length > AROUND_MATCH * 2 && at.length ? Math.max(0, Math.min(...at) - AROUND_MATCH / 2) : 0;
    const shown = `${start ? "…" : ""}${shorten(words2.slice(start), AROUND_MATCH * 2)}`;
    return `${line.kind === "heading" ? "heading" : "text"} ${quote(shown)} ${REF}`;
  }
  function find(words2, scope, limit, reveal) {
    const query = new Query(words2);
    const placed = readAfresh(scope, reveal);
    const namesakes = /* @__PURE__ */ new Map();
    const hits = [];
    let heading;
    let surroundings = "";
    for (const { line } of placed) {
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
    const frames = placed.filter(({ line }) => line.kind === "frame").map(({ line }) => idOf(line.element));
    return { found, total: good.length, frames };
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
    ReadOutline: ({ terms, scope }) => afterProbing(terms, () => {
      const element2 = scopeOf(scope);
      return sendLines(element2 ? readAfresh(element2, terms.reveal) : place(renewBaseline(terms.reveal)));
    }),
    WatchChanges: ({ terms }) => beginAction(terms),
    ReadChanges: ({ terms, allIfNew }) => readChanges(terms, allIfNew),
    SelectElements: selectElements,
    FindElements: ({ terms, query, scope, limit }) => afterProbing(terms, () => find(query, scopeOf(scope), limit, terms.reveal)),
    FindSuccessors: successorsOf,
    ListLocators: ({ node }) => [...locatorsOf(elementOf(node), scopesIn(document))],
    ReadText: readText
  };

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

  // page/src/settling/changes.ts
  var SILENT_CHANGE_MS = 1e3;
  var EVENTS = ["transitionend", "animationend", "toggle", "load", "focusin", "change", "pointerover"];
  var watch;
  function watchForChange() {
    watch?.stop.abort();
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, untilIdle()]);
    const note2 = () => stop.abort();
    const observer = new MutationObserver(note2);
    for (const root of scopesIn(document)) {
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
      for (const type of EVENTS) root.addEventListener(type, note2, { capture: true, passive: true, signal });
    }
    const changed = new Promise((resolve) => signal.addEventListener("abort", resolve)).then(() => observer.disconnect());
    watch = { changed, stop };
  }
  async function awaitChange() {
    await atMost(SILENT_CHANGE_MS, watch?.changed ?? new Promise(() => {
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
    const watch2 = {};
    let inTask = false;
    const noteTarget = (event) => {
      const [target] = event.composedPath();
      if (target instanceof Element) watch2.target = target;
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
    return watch2;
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
