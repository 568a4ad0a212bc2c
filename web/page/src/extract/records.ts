// Finds the records that a selector matches, and decides which elements belong to each.
import {
  childrenOf,
  inclusiveAncestors,
  InvalidSelectorError,
  isValidCss,
  parentOf,
  queryAll,
  queryXPath,
} from '../dom';
import type { DocumentView } from './document-view';

/** The expression, if `selector` is an XPath. */
export function asXPath(selector: string): string | undefined {
  const isXPath = /^(xpath=|\(*\.{0,2}\/|\.\.$|[a-z-]+::)/.test(selector) && !isValidCss(selector);
  if (!isXPath) return undefined;
  const expression = selector.replace(/^xpath=/, '');
  try {
    document.evaluate(expression, document.createElement('p'), null, XPathResult.ORDERED_NODE_ITERATOR_TYPE);
  } catch {
    throw new InvalidSelectorError(selector);
  }
  return expression;
}

export function asCss(selector: string, prefix = ''): string {
  const css = selector.replace(/^css=/, '');
  if (!isValidCss(prefix + css)) throw new InvalidSelectorError(selector);
  return css;
}

/** Queries return each shadow root's matches separately. One pass over the page puts them all in display order. */
function inFlatTreeOrder(found: Element[]): Element[] {
  const [unplaced, ordered] = [new Set(found), [] as Element[]];
  const stack: Element[] = [document.documentElement];
  for (let element; unplaced.size && (element = stack.pop());) {
    if (unplaced.delete(element)) ordered.push(element);
    for (const child of childrenOf(element).reverse()) if (child instanceof Element) stack.push(child);
  }
  return [...ordered, ...unplaced];
}

export function matchesOf(selector: string, view: DocumentView): Element[] {
  const xpath = asXPath(selector);
  const found = xpath ? queryXPath(xpath, document, view.scopes) : queryAll(asCss(selector), document, view.scopes);
  return view.hasShadows ? inFlatTreeOrder(found) : found;
}

export class Records {
  private readonly members: Set<Element>;
  /** Every element that has a record among its descendants. */
  private readonly recordAncestors = new Set<Element>();

  constructor(
    readonly all: Element[],
    readonly view: DocumentView,
  ) {
    this.members = new Set(this.all);
    for (const record of this.all) {
      for (let at = parentOf(record); at && !this.recordAncestors.has(at); at = parentOf(at))
        this.recordAncestors.add(at);
    }
  }

  /** Drops the elements that belong to a nested record, such as a reply inside a comment. */
  ownedBy(record: Element, found: Element[]): Element[] {
    if (!this.recordAncestors.has(record)) return found;
    const ownerOf = (element: Element) =>
      inclusiveAncestors(element).find((at) => at !== element && this.members.has(at));
    return found.filter((element) => element === record || ownerOf(element) === record);
  }

  /** The siblings after a record, up to the next record. */
  siblingsAfter(record: Element): Element[] {
    const tail = [];
    for (let at = record.nextElementSibling; at; at = at.nextElementSibling) {
      if (this.members.has(at) || this.recordAncestors.has(at)) break;
      tail.push(at);
    }
    return tail;
  }
}
