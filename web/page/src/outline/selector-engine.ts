// Finds the elements that a selector matches. A selector is CSS, XPath, a role and name, or exact text.
import type { SelectElements, SelectorMatches } from '../../../protocol';
import {
  CONTROL_ROLES,
  elementAt,
  encloses,
  FIELDS,
  idOf,
  inclusiveAncestors,
  InvalidSelectorError,
  isField,
  isPageRoot,
  isValidCss,
  isVisible,
  nameOf,
  normalizeText,
  queryAll,
  queryXPath,
  referencedBy,
  roleOf,
  scopesIn,
  showsOnHover,
  tagOf,
  visibleLabelOf,
  withSiblings,
  type Scope,
} from '../dom';
import { elementsGuessedAs } from '../dom/hints';
import { openModals } from '../dom/modals';
import { cachedUntilMicrotask } from '../runtime/collections';
import { hasListener } from './clickable';
import { candidateOf } from './element-context';
import { NON_RENDERED_TAGS } from './limits';
import { textOf } from './text-renderer';

const NAMED =
  '[aria-label], [aria-labelledby], [title], [placeholder], [alt], input, select, textarea, svg:has(> title)';
const ROLE_SELECTOR = /^([\w-]+)(?:\[name=("(?:\\.|[^"\\])*")\])?$/;
const MAX_ANCESTORS = 12;
const MAX_WORDLESS_CONTROLS = 500;
const LABEL_ENDINGS = [':', ' :', '*', ' *', ':*', ': *'];

export const isUsable = (element: Element) =>
  isVisible(element) ||
  visibleLabelOf(element) !== undefined ||
  (CONTROL_ROLES.has(roleOf(element)) && showsOnHover(element));

/** A longer text node is not the start of a name that anyone types. */
const MAX_START_CHARS = 5000;

interface SearchIndex {
  /** The text nodes that are not blank, and their texts in lower case. */
  nodes: Node[];
  texts: string[];
  named: Element[];
}

/** `find` tries up to twenty selectors in one call, and each would otherwise search the whole document again. */
const indexes = cachedUntilMicrotask(() => new Map<Scope, SearchIndex>());

function indexOf(scope: Scope): SearchIndex {
  const known = indexes().get(scope);
  if (known) return known;
  const index: SearchIndex = { nodes: [], texts: [], named: [...scope.querySelectorAll(NAMED)] };
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode() as Text | null);) {
    const text = node.length < MAX_START_CHARS && normalizeText(node.data).toLowerCase();
    if (!text) continue;
    index.nodes.push(node);
    index.texts.push(text);
  }
  indexes().set(scope, index);
  return index;
}

/** A cheap prefilter for the elements whose text or name may be `wanted`. It errs on the side of too many. */
function textCandidates(wanted: string, scopes: Scope[]): Set<Element> {
  const folded = wanted.toLowerCase();
  const candidates = new Set<Element>();
  const isPart = (text: string | null) => {
    const part = text && text.length < folded.length * 4 + 500 && text.trim() && normalizeText(text).toLowerCase();
    return Boolean(part && folded.includes(part));
  };
  const addWithAncestors = (node: Node) => {
    for (const ancestor of inclusiveAncestors(node).take(MAX_ANCESTORS)) {
      if (candidates.has(ancestor) || NON_RENDERED_TAGS.has(tagOf(ancestor)) || isPageRoot(ancestor)) break;
      if (ancestor.childElementCount > folded.length + 8) break;
      candidates.add(ancestor);
    }
  };
  // An element's full text begins with one of its text nodes. Text that begins with a label or an image is found
  // through `NAMED`.
  for (const { nodes, texts, named } of scopes.map(indexOf)) {
    texts.forEach((text, n) => folded.startsWith(text) && addWithAncestors(nodes[n] as Node));
    for (const element of named) {
      const explicit = ['aria-label', 'title', 'placeholder', 'alt'].map((name) => element.getAttribute(name));
      if (element instanceof HTMLInputElement && /^(submit|reset|button)$/.test(element.type))
        explicit.push(nameOf(element));
      if (element instanceof SVGElement) explicit.push(element.textContent);
      if (explicit.some(isPart) || referencedBy(element, 'aria-labelledby').some((it) => isPart(it.textContent)))
        addWithAncestors(element);
    }
  }
  for (const element of [...candidates])
    if (element instanceof HTMLLabelElement && element.control) candidates.add(element.control);
  return candidates;
}

function hasText(element: Element, wanted: string): boolean {
  if (nameOf(element) === wanted || normalizeText(element.getAttribute('placeholder') ?? '') === wanted) return true;
  if (isField(element)) return false;
  const raw = element.textContent;
  if (raw.length > wanted.length * 4 + 500) return false;
  if (textOf(element) === wanted) return true;
  // `innerText` is tried too, since it applies `text-transform` and gives the source text of an element that is not
  // rendered.
  return element instanceof HTMLElement && normalizeText(element.innerText) === wanted;
}

/**
 * Returns one element for each occurrence of the text: the control that it belongs to, or else the innermost element.
 */
function byText(text: string, scopes: Scope[]): Element[] {
  const wanted = normalizeText(text);
  if (!wanted) throw new InvalidSelectorError('It has no text');
  const outer = new Set<Element>();
  const matching = [...textCandidates(wanted, scopes)].filter((element) => {
    // An ancestor of a match matters only if it is a control. Skipping the others avoids reading whole rows, which is
    // slow.
    if ((outer.has(element) && !CONTROL_ROLES.has(roleOf(element))) || !hasText(element, wanted)) return false;
    for (const ancestor of inclusiveAncestors(element).drop(1)) {
      if (outer.has(ancestor)) break;
      outer.add(ancestor);
    }
    return true;
  });
  const all = new Set(matching);
  const owners = matching.filter((element) => !outer.has(element)).map((element) => ownerOf(element, all));
  const labelling = new Set(
    owners.flatMap((element) =>
      CONTROL_ROLES.has(roleOf(element)) ? referencedBy(element, 'aria-labelledby').filter((it) => it !== element) : [],
    ),
  );
  // A dialog or section that is labelled by a matching heading is not a second occurrence of the text.
  const isLabelledByMatch = (element: Element) =>
    !CONTROL_ROLES.has(roleOf(element)) && referencedBy(element, 'aria-labelledby').some((it) => all.has(it));
  return preferUsable(
    [...new Set(owners)].filter(
      (element) => !isLabelledByMatch(element) && !inclusiveAncestors(element).some((it) => labelling.has(it)),
    ),
  );
}

function ownerOf(element: Element, matching: Set<Element>): Element {
  for (const ancestor of inclusiveAncestors(element).take(MAX_ANCESTORS)) {
    if (ancestor instanceof HTMLLabelElement && ancestor.control) return ancestor.control;
    const role = roleOf(ancestor);
    if (role === 'option' && ancestor instanceof HTMLOptionElement) return ancestor;
    if (CONTROL_ROLES.has(role) && (matching.has(ancestor) || role === 'button' || role === 'link')) return ancestor;
  }
  return element;
}

function byRole(selector: string, scopes: Scope[]): Element[] {
  const [, role, quoted] = ROLE_SELECTOR.exec(selector) ?? [];
  if (!role) throw new InvalidSelectorError('It should read like role=button[name="Save"]');
  const name = quoted && quoted.slice(1, -1).replace(/\\(.)/g, '$1');
  const candidates = name ? [...textCandidates(name, scopes)] : queryAll('*', document, scopes);
  const hasRole = (it: Element) => roleOf(it) === role || (role === 'document' && it.role === role);
  const named = candidates.filter((it) => hasRole(it) && (name === undefined || nameOf(it) === name));
  if (named.length || !name) return preferUsable(named);
  return preferUsable([...elementsGuessedAs(name), ...byGeneratedName(name, scopes)].filter(hasRole));
}

/** Reads a name as the outline writes it: `"Save"`, or a guess such as `~"trash"`, `~trash` or just `trash`. */
function byShownName(selector: string, scopes: Scope[]): Element[] {
  const [, tilde, quoted, bare = ''] = /^(~)?(?:"(.+)"|(.*))$/s.exec(selector) ?? [];
  const name = quoted?.replace(/\\(.)/g, '$1') ?? bare;
  const guessed = preferUsable(elementsGuessedAs(name));
  return tilde || !quoted?.trim() ? guessed : withGuessedFields(byText(name, scopes), guessed);
}

/** The fields whose label is `text` but for a closing colon or asterisk, which people leave out. */
function byBareLabel(text: string, scopes: Scope[]): Element[] {
  return LABEL_ENDINGS.flatMap((ending) => byText(text + ending, scopes)).filter(isField);
}

/** The controls whose name comes from CSS, as with some icon fonts. The document has no text to find them by. */
function byGeneratedName(name: string, scopes: Scope[]): Element[] {
  return Iterator.from(queryAll('button, a[href], [role=button]', document, scopes))
    .filter((control) => !control.textContent.trim())
    .take(MAX_WORDLESS_CONTROLS)
    .filter((control) => nameOf(control) === name)
    .toArray();
}

/** The words before a field without a label select that field, as a label would, unless they can be clicked. */
function withGuessedFields(texts: Element[], guessed: Element[]): Element[] {
  if (!texts.length) return guessed;
  const fields = guessed.filter(
    (it) => it.matches(`${FIELDS}, [role=combobox]`) && isUsable(it) && !it.matches(':disabled'),
  );
  const isClickable = (it: Element) =>
    CONTROL_ROLES.has(roleOf(it)) || hasListener(it) || getComputedStyle(it).cursor === 'pointer';
  return fields.length && !texts.some(isClickable) ? fields : texts;
}

/** Drops hidden duplicates, such as those in a mobile menu, if there is a match that a person can use. */
function preferUsable(elements: Element[]): Element[] {
  const usable = elements.length > 1 ? elements.filter(isUsable) : [];
  const reachable = usable.length > 1 ? withoutThoseBehindModal(usable) : usable;
  return inPageOrder([reachable, usable].find(({ length }) => length) ?? elements);
}

/** A menu that opens from a dialog is often outside it in the document, so an element on top of all else stays too. */
function withoutThoseBehindModal(elements: Element[]): Element[] {
  const modals = openModals();
  const isInModal = (element: Element) => modals.some((modal) => encloses(modal, element));
  const isOnTop = (element: Element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const hit = elementAt(x + width / 2, y + height / 2);
    return hit !== null && encloses(element, hit);
  };
  return elements.some(isInModal) ? elements.filter((it) => isInModal(it) || isOnTop(it)) : elements;
}

function inPageOrder(elements: Element[]): Element[] {
  if (elements.length < 2) return elements;
  const paths = new Map(elements.map((element) => [element, [...inclusiveAncestors(element)].reverse()]));
  return elements.sort((a, b) => {
    const [ours = [], theirs = []] = [paths.get(a), paths.get(b)];
    const fork = ours.findIndex((step, n) => step !== theirs[n]);
    const [ourStep, theirStep] = [ours[fork], theirs[fork]];
    if (!ourStep || !theirStep) return ours.length - theirs.length;
    return follows(theirStep, ourStep) ? -1 : 1;
  });
}

// Each element's index among its siblings. `compareDocumentPosition` scans the siblings every time, which is too slow
// for long lists.
let positions = new WeakMap<Element, number>();

function follows(later: Element, earlier: Element): boolean {
  for (const element of [later, earlier]) {
    if (positions.has(element)) continue;
    for (const [n, sibling] of withSiblings(element).entries()) positions.set(sibling, n);
  }
  return (positions.get(later) ?? 0) > (positions.get(earlier) ?? 0);
}

function byCss(selector: string, scopes: Scope[]): Element[] {
  if (!isValidCss(selector)) throw new InvalidSelectorError('It is not valid CSS');
  const found = queryAll(selector, document, scopes);
  return scopes.length > 1 ? inPageOrder(found) : found;
}

function byXPath(expression: string, scopes: Scope[]): Element[] {
  try {
    return queryXPath(expression, document, scopes);
  } catch {
    throw new InvalidSelectorError('It is not an XPath that selects nodes');
  }
}

const ENGINES = { css: byCss, xpath: byXPath, text: byText, role: byRole };

export function select(selector: string, scopes: Scope[]): Element[] {
  positions = new WeakMap();
  const [, engine, rest = ''] = /^(css|xpath|text|role)=(.*)$/s.exec(selector) ?? [];
  if (engine) return ENGINES[engine as keyof typeof ENGINES](rest, scopes);
  const asText = byText(selector, scopes);
  let asQuery: Element[] = [];
  if (isValidCss(selector)) asQuery = byCss(selector, scopes);
  else if (/^\(*\.?\//.test(selector)) {
    try {
      asQuery = byXPath(selector, scopes);
    } catch (error) {
      if (!asText.length) throw error;
    }
  }
  // "Title" and "Menu" are also valid tag selectors. If a text or a guess matched, drop the tags that nobody can see.
  const isGuess = () => asQuery.length > 0 && /^\w+$/.test(selector) && elementsGuessedAs(selector).length > 0;
  if (asText.length || isGuess()) asQuery = asQuery.filter(isUsable);
  if (!asQuery.length) {
    const named = withGuessedFields(asText, byShownName(selector, scopes));
    return named.length
      ? named
      : preferUsable([...byBareLabel(selector, scopes), ...byGeneratedName(selector, scopes)]);
  }
  return asText.length ? inPageOrder([...new Set([...asQuery, ...asText])]) : asQuery;
}

export function selectElements({ selector, limit, withFrames, withContext }: SelectElements): SelectorMatches {
  const scopes = scopesIn(document);
  let found;
  try {
    found = select(selector, scopes);
  } catch (error) {
    if (error instanceof InvalidSelectorError) return { invalid: error.message };
    throw error;
  }
  // The hub may not know of a frame that is still loading, and an error has to say that it was not searched.
  const listsFrames = withFrames || !found.length;
  // Every frame has a body, but the selector `body` means the page's, so frames are not searched then.
  const frames =
    listsFrames && !found.some(isPageRoot) ? queryAll('iframe, frame, object, embed', document, scopes) : [];
  const matches = found.slice(0, limit).map((element) => candidateOf(element, withContext));
  return { matches: { matches, total: found.length, frames: frames.filter(isVisible).map(idOf) } };
}
