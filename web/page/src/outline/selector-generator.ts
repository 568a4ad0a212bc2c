// Selectors that should find the same element after the page is loaded again, or rebuilt.
import { attribute, isField, nameOf, queryAll, roleOf, rootOf, tagOf, withSiblings, type Scope } from '../dom';
import { select } from './selector-engine';
import { textOf } from './text-renderer';

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-qa', 'data-cy'];
const LONGEST_NAME = 100;
const MOST_STEPS = 30;

export const inQuotes = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** Ids that frameworks count up or hash differ from one build or visit to the next. */
export function isStable(id: string | null): id is string {
  return (
    id !== null &&
    /^[a-z][\w.-]{0,60}$/i.test(id) &&
    !/\d{3}|^(radix|react|headlessui|ember|mui|mat|ng|rc)[-_\d]|[a-z]\d+[a-z]+\d|_r_/i.test(id)
  );
}

export function anchorOf(element: Element): string | undefined {
  for (const name of TEST_IDS) {
    const value = attribute(element, name);
    if (value && !value.includes('\n')) return `[${name}=${inQuotes(value)}]`;
  }
  return undefined;
}

function idSelector(element: Element): string | undefined {
  const id = attribute(element, 'id');
  return isStable(id) ? `#${CSS.escape(id)}` : undefined;
}

/** A path from the nearest ancestor that can be named, through shadow hosts if need be. */
function pathOf(element: Element): string | undefined {
  const steps = [];
  for (let at: Element | null = element; at; at = at.parentElement) {
    if (steps.length > MOST_STEPS) return undefined;
    const anchor = anchorOf(at) ?? idSelector(at);
    if (anchor && rootOf(at).querySelectorAll(anchor).length === 1) {
      steps.unshift(anchor);
      break;
    }
    const tag = tagOf(at);
    const twins = withSiblings(at).filter((sibling) => tagOf(sibling) === tag);
    steps.unshift(CSS.escape(tag) + (twins.length > 1 ? `:nth-of-type(${twins.indexOf(at) + 1})` : ''));
    if (at === document.body) break;
  }
  const root = rootOf(element);
  if (!(root instanceof ShadowRoot)) return steps.join('>');
  const host = pathOf(root.host);
  return host && `${host} ${steps.join('>')}`;
}

/**
 * Test id, role and name, label or text, stable id, then CSS; each matches only `element` in this document.
 * `isNameUnique` spares a search to callers that know the answer.
 */
export function* locatorsOf(element: Element, scopes: Scope[], isNameUnique?: boolean): Generator<string, undefined> {
  const only = (found: Element[]) => found.length === 1 && found[0] === element;
  function* css(selector?: string) {
    if (selector && only(queryAll(selector, document, scopes))) yield `css=${selector}`;
  }
  yield* css(anchorOf(element));
  const role = roleOf(element);
  const name = nameOf(element, role);
  if (isNameUnique !== false) {
    const text = role === 'generic' || role === 'paragraph' ? textOf(element) : name;
    const named = [name && role !== 'generic' && `role=${role}[name=${inQuotes(name)}]`, text && `text=${text}`];
    for (const selector of text.length <= LONGEST_NAME ? named : []) {
      if (selector && only(select(selector, scopes))) yield selector;
    }
  }
  yield* css(idSelector(element));
  const key = isField(element) ? 'name' : 'href';
  const value = attribute(element, key);
  if (value && /^[^\n?]{1,100}$/.test(value)) yield* css(`${tagOf(element)}[${key}=${inQuotes(value)}]`);
  yield* css(pathOf(element));
}
