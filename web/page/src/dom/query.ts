// CSS and XPath queries that pierce shadow roots.
import { knownRoots, rememberRoots, shadowRootOf } from './tree';

export type Scope = Document | ShadowRoot | Element;

export class InvalidSelectorError extends Error {}

/** `scope` and every shadow root at any depth below it. */
export function scopesIn(scope: Scope): Scope[] {
  const known = scope === document && knownRoots();
  if (known) return [scope, ...known.values()];
  const scopes = [scope];
  for (const outer of scopes) {
    const walker = document.createTreeWalker(outer, NodeFilter.SHOW_ELEMENT);
    for (let node = outer instanceof Element ? outer : walker.nextNode(); node; node = walker.nextNode()) {
      const root = shadowRootOf(node as Element);
      if (root) scopes.push(root);
    }
  }
  if (scope === document) rememberRoots(scopes);
  return scopes;
}

export function isValidCss(selector: string): boolean {
  try {
    document.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/** The indexes of the characters in `selector` that match `wanted` and are outside brackets and quotes. */
export function topLevelIndexes(selector: string, wanted: RegExp): number[] {
  const indexes = [];
  let depth = 0;
  for (const { 0: token, index } of selector.matchAll(/\\.|"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|./gs)) {
    if (token === '(' || token === '[') depth++;
    else if (token === ')' || token === ']') depth--;
    else if (!depth && token.length === 1 && wanted.test(token)) indexes.push(index);
  }
  return indexes;
}

/** Splits a selector list at its top-level commas. */
export function splitSelectors(list: string): string[] {
  const commas = [-1, ...topLevelIndexes(list, /,/), list.length];
  return commas.slice(1).map((end, n) => list.slice((commas[n] ?? 0) + 1, end).trim());
}

/** Finds matches in which a descendant combinator crosses a shadow boundary, as in `my-card button`. */
function acrossBoundary(selector: string, scopes: Scope[]): Element[] {
  return topLevelIndexes(selector, / /).flatMap((space) => {
    const outer = selector.slice(0, space);
    const inner = selector.slice(space).replace(/^\s*>?/, '');
    if (!isValidCss(outer) || !isValidCss(inner)) return [];
    const outerMatches = scopes.flatMap((scope) => [...scope.querySelectorAll(outer)]);
    const roots = scopes.filter(
      (root) => root instanceof ShadowRoot && outerMatches.some((it) => it.contains(root.host)),
    );
    return roots.flatMap((root) => queryAll(inner, root));
  });
}

/**
 * The elements below `scope` that match a CSS selector, light DOM first. Throws if the selector is invalid. Finding the
 * shadow roots visits every element, so pass `scopes` when making several queries.
 */
export function queryAll(selector: string, scope: Scope = document, scopes = scopesIn(scope)): Element[] {
  const found = scopes.flatMap((each) => [...each.querySelectorAll(selector)]);
  if (scopes.length === 1) return found;
  return [...new Set([...found, ...splitSelectors(selector).flatMap((one) => acrossBoundary(one, scopes))])];
}

/**
 * The elements that an XPath expression selects. Text and attribute nodes yield their element. Throws if it is invalid.
 */
export function queryXPath(expression: string, scope: Scope = document, scopes = scopesIn(scope)): Element[] {
  const compiled = document.createExpression(expression);
  const found = new Set<Element>();
  for (const each of scopes) {
    // A shadow root cannot be a context node, but `//` from one of its children starts at that root.
    const context = each instanceof ShadowRoot ? each.firstElementChild : each;
    if (!context) continue;
    const nodes = compiled.evaluate(context, XPathResult.ORDERED_NODE_ITERATOR_TYPE);
    for (let node; (node = nodes.iterateNext());) {
      const element = node instanceof Element ? node : node instanceof Attr ? node.ownerElement : node.parentElement;
      if (element) found.add(element);
    }
  }
  return [...found];
}
