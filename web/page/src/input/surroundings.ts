// Collects what a person would see around a control, so that the hub can decide whether to ask before pressing it.
// It runs for every click, so it looks at a bounded number of nodes.
import type { Surroundings } from '../../../protocol';
import {
  attribute,
  closest,
  firstChildOf,
  inclusiveAncestors,
  nextSiblingOf,
  parentNodeOf,
  referencedBy,
  shadowRootOf,
  shorten,
  normalizeText,
} from '../dom';
import { parseColor } from '../dom/colors';

const MAX_NODES = 300;
const MAX_MATCHES = 40;
const MAX_TEXT_CHARS = 600;
const MAX_HEADING_CHARS = 160;
const MIN_CONFIRMATION_CHARS = 3;
/** Small print stands right after a button, so text after the control is read only for this many ancestors. */
const LEVELS_WITH_SMALL_PRINT = 2;

const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';
const HEADING = 'h1, h2, h3, h4, h5, h6, legend, [role=heading]';
const BUTTON = 'button, [role=button], input[type=submit], input[type=button]';
/** Their text is not about the control: it is another control's name, or something that a person typed. */
const UNRELATED =
  'nav, select, textarea, script, style, svg, [contenteditable]:not([contenteditable=false]), [role=menu], ' +
  '[role=menuitem], [role=tablist]';
/** Reading stops at these ancestors, because text outside them belongs to another record or part of the page. */
const BOUNDARY = 'li, tr, article, section, aside, nav, main, body, [role=row], [role=listitem], [role=menu]';
const TEXT_FIELD = 'input:not([type]), input[type=text], input[type=email], input[type=tel], input[type=password]';

/** Matches `btn-danger`, `Button--destructive` or `isCritical`, but not a utility such as `aria-invalid:ring-danger`. */
const DANGER_CLASS = /(^|\s)[^\s:]*(danger|destructive|critical)/i;
/** Matches a frame's host, or the name that a provider's library gives to the frame. */
const PAYMENT_PROVIDER = new RegExp(
  '(^|[._-])(private)?(adyen|airwallex|authorize\\.net|braintree|chargebee|checkout\\.com|cybersource|klarna|mollie|' +
    'paddle|paypal|pci\\.shopifyinc|razorpay|recurly|spreedly|squarecdn|squareup|stripe|worldpay|zuora)',
  'i',
);

/** Calls the prototype's method, because a form's fields can shadow its own. */
const is = (element: Element, selector: string) => Element.prototype.matches.call(element, selector);

function isHidden(element: Element): boolean {
  const isDrawn = Element.prototype.checkVisibility.call(element, { visibilityProperty: true });
  return !isDrawn && getComputedStyle(element).display !== 'contents';
}

/** The first few matches. It does not look into shadow roots. */
function findAll(root: Element, selector: string): Element[] {
  return Element.prototype.querySelectorAll.call(root, selector).values().take(MAX_MATCHES).toArray();
}

function findVisible(root: Element, selector: string): Element[] {
  return findAll(root, selector).filter((element) => !isHidden(element));
}

interface Passage {
  heading: string;
  text: string;
  hasButton: boolean;
}

class TextReader {
  private nodesLeft = MAX_NODES;

  get isExhausted(): boolean {
    return this.nodesLeft <= 0;
  }

  /** The rendered text in `root`. Its first heading is returned separately. */
  read(root: Node): Passage {
    const passage = { heading: '', text: '', hasButton: false };
    this.visit(root, passage);
    return passage;
  }

  /** The limit on nodes also bounds how deep this recurses. */
  private visit(node: Node, passage: Passage): void {
    this.nodesLeft--;
    if (node instanceof Text) passage.text += node.data.slice(0, MAX_TEXT_CHARS);
    if (!(node instanceof Element) || is(node, UNRELATED) || isHidden(node)) return;
    if (is(node, BUTTON)) {
      passage.hasButton = true;
    } else if (!passage.heading && is(node, HEADING)) {
      const heading = { heading: ' ', text: '', hasButton: false };
      this.visitChildren(node, heading);
      passage.heading = normalizeText(heading.text);
    } else {
      passage.text += ' ';
      this.visitChildren(node, passage);
      passage.text += ' ';
    }
  }

  private visitChildren(element: Element, passage: Passage): void {
    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    for (const node of slotted) if (!this.isExhausted) this.visit(node, passage);
    let child = slotted.length ? null : firstChildOf(shadowRootOf(element) ?? element);
    for (; child && !this.isExhausted; child = nextSiblingOf(child)) this.visit(child, passage);
  }
}

function readPrompt(prompt: Element, reader: TextReader): Passage {
  const [title] = referencedBy(prompt, 'aria-labelledby').map((label) => reader.read(label));
  const passage = reader.read(prompt);
  const heading = title?.heading || title?.text || passage.heading || attribute(prompt, 'aria-label') || '';
  return { ...passage, heading };
}

function previousSiblingOf(node: Node): Node | null {
  return Reflect.get(Node.prototype, 'previousSibling', node);
}

/** Reads backwards from the control until it meets a heading, or a block that explains another button. */
function readBefore(control: Element, reader: TextReader): Passage {
  const found = { heading: '', text: '', hasButton: false };
  const explainsButton = ({ hasButton, heading, text }: Passage) => hasButton && (heading + text).trim() !== '';
  let level = 0;
  for (const at of inclusiveAncestors(control)) {
    if ((at !== control && is(at, BOUNDARY)) || !parentNodeOf(at) || reader.isExhausted) break;
    const next = level++ < LEVELS_WITH_SMALL_PRINT && Reflect.get(Element.prototype, 'nextElementSibling', at);
    const smallPrint = next && is(next, 'p, small, span') && reader.read(next);
    if (smallPrint && !smallPrint.hasButton) found.text += smallPrint.text;
    for (let node = previousSiblingOf(at); node && !reader.isExhausted; node = previousSiblingOf(node)) {
      const passage = reader.read(node);
      if (explainsButton(passage)) return found;
      found.text = passage.text + found.text;
      if (passage.heading) return { ...found, heading: passage.heading };
    }
  }
  return found;
}

/**
 * The region of a page that only asks for confirmation: a title, an explanation, and one form with nothing to fill in.
 * Its question is at the top, and may be followed by long lists of what will be affected.
 */
function confirmationPageOf(form: Element | undefined): Element | undefined {
  const region = form && parentNodeOf(form);
  if (!form || !(region instanceof Element) || findAll(region, ':scope > h1').length === 0) return undefined;
  const hasFields = findVisible(form, `:is(input, select, textarea):not(${BUTTON})`).length > 0;
  const hasOtherButtons = findVisible(region, BUTTON).length > findVisible(form, BUTTON).length;
  return hasFields || hasOtherButtons ? undefined : region;
}

function isRed(color: string): boolean {
  const [red, green, blue, alpha] = parseColor(color);
  return alpha > 0.5 && red > 150 && green < red * 0.45 && blue < red * 0.5;
}

function hasDangerStyle(control: Element): boolean {
  const { backgroundColor, color } = getComputedStyle(control);
  const variants = ['class', 'variant', 'data-variant'].map((name) => attribute(control, name) ?? '');
  return isRed(backgroundColor) || isRed(color) || DANGER_CLASS.test(variants.join(' '));
}

/** Whether the only text field repeats something from the text before it, as in "Type acme/site to confirm". */
function hasTypedConfirmation(container: Element): boolean {
  const [field, another] = findVisible(container, TEXT_FIELD);
  if (!(field instanceof HTMLInputElement) || another || field.type === 'password') return false;
  const typed = field.value.trim();
  if (typed.length < MIN_CONFIRMATION_CHARS) return false;
  const before = new Range();
  before.setStart(container, 0);
  before.setEndBefore(field);
  return typed === field.placeholder || before.toString().includes(typed);
}

/** Card fields in a provider's frame cannot be read from here, so the frame itself is the evidence. */
function hasPaymentFrame(container: Element): boolean {
  return findVisible(container, 'iframe').some((frame) => {
    const host = URL.parse(attribute(frame, 'src') ?? '')?.hostname;
    return [host, attribute(frame, 'name')].some((label) => PAYMENT_PROVIDER.test(label ?? ''));
  });
}

/** The sign-in page before a consent screen has the same parameters, but it also has a field to fill in. */
function isOauthConsent(form: Element | undefined): boolean {
  const hiddenFields = form ? findAll(form, 'input[type=hidden]').map((field) => attribute(field, 'name')) : [];
  const names = new Set([...new URLSearchParams(location.search).keys(), ...hiddenFields]);
  const isRequest = names.has('client_id') && ['redirect_uri', 'response_type', 'scope'].some((it) => names.has(it));
  return isRequest && findVisible(document.documentElement, TEXT_FIELD).length === 0;
}

export function surroundingsOf(control: Element): Surroundings {
  const dialog = closest(control, (at) => is(at, DIALOG));
  const form = closest(control, (at) => at instanceof HTMLFormElement);
  const container = dialog ?? form;
  const prompt = dialog ?? confirmationPageOf(form);
  const passage = prompt ? readPrompt(prompt, new TextReader()) : readBefore(control, new TextReader());
  const text = normalizeText(passage.text);
  return {
    heading: shorten(normalizeText(passage.heading), MAX_HEADING_CHARS),
    // In a prompt the first text matters most. Elsewhere it is the last, which stands nearest to the control.
    text: prompt ? shorten(text, MAX_TEXT_CHARS) : text.slice(-MAX_TEXT_CHARS).toWellFormed(),
    inDialog: dialog !== undefined,
    hasDangerStyle: hasDangerStyle(control),
    hasTypedConfirmation: container !== undefined && hasTypedConfirmation(container),
    hasPaymentFrame: container !== undefined && hasPaymentFrame(container),
    isOauthConsent: isOauthConsent(form),
  };
}
