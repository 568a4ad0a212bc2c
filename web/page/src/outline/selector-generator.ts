// Generates selectors that should find the same element after the page is reloaded or the app is rebuilt.
import { attribute, isField, nameOf, queryAll, roleOf, rootOf, tagOf, withSiblings, type Scope } from '../dom';
import { select } from './selector-engine';
import { textOf } from './text-renderer';

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-qa', 'data-cy'];
const MAX_NAME_CHARS = 100;
const MAX_STEPS = 30;

export const quoteSelectorValue = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** Rejects ids that frameworks number or hash, because they differ from one build or visit to the next. */
export function isStableId(id: string | null): id is string {
  return (
    id !== null &&
    /^[a-z][\w.-]{0,60}$/i.test(id) &&
    !/\d{3}|^(radix|react|headlessui|ember|mui|mat|ng|rc)[-_\d]|[a-z]\d+[a-z]+\d|_r_/i.test(id)
  );
}

export function testIdSelector(element: Element): string | undefined {
  for (const name of TEST_IDS) {
    const value = attribute(element, name);
    if (value && !value.includes('\n')) return `[${name}=${quoteSelectorValue(value)}]`;
  }
  return undefined;
}

function idSelector(element: Element): string | undefined {
  const id = attribute(element, 'id');
  return isStableId(id) ? `#${CSS.escape(id)}` : undefined;
}

/** A CSS path from the nearest ancestor with a unique test id or id, through shadow hosts if necessary. */
function pathOf(element: Element): string | undefined {
  const steps = [];
  for (let at: Element | null = element; at; at = at.parentElement) {
    if (steps.length > MAX_STEPS) return undefined;
    const uniqueSelector = testIdSelector(at) ?? idSelector(at);
    if (uniqueSelector && rootOf(at).querySelectorAll(uniqueSelector).length === 1) {
      steps.unshift(uniqueSelector);
      break;
    }
    const tag = tagOf(at);
    const sameTag = withSiblings(at).filter((sibling) => tagOf(sibling) === tag);
    steps.unshift(CSS.escape(tag) + (sameTag.length > 1 ? `:nth-of-type(${sameTag.indexOf(at) + 1})` : ''));
    if (at === document.body) break;
  }
  const root = rootOf(element);
  if (!(root instanceof ShadowRoot)) return steps.join('>');
  const host = pathOf(root.host);
  return host && `${host} ${steps.join('>')}`;
}

/**
 * Yields the selectors that match only `element`, best first: test id, role and name, text, stable id, then other CSS.
 * Passing false for `isNameUnique` skips the searches by name.
 */
export function* locatorsOf(element: Element, scopes: Scope[], isNameUnique?: boolean): Generator<string, undefined> {
  const only = (found: Element[]) => found.length === 1 && found[0] === element;
  function* css(selector?: string) {
    if (selector && only(queryAll(selector, document, scopes))) yield `css=${selector}`;
  }
  yield* css(testIdSelector(element));
  const role = roleOf(element);
  const name = nameOf(element, role);
  if (isNameUnique !== false) {
    const text = role === 'generic' || role === 'paragraph' ? textOf(element) : name;
    const named = [
      name && role !== 'generic' && `role=${role}[name=${quoteSelectorValue(name)}]`,
      text && `text=${text}`,
    ];
    for (const selector of text.length <= MAX_NAME_CHARS ? named : []) {
      if (selector && only(select(selector, scopes))) yield selector;
    }
  }
  yield* css(idSelector(element));
  const key = isField(element) ? 'name' : 'href';
  const value = attribute(element, key);
  if (value && /^[^\n?]{1,100}$/.test(value)) yield* css(`${tagOf(element)}[${key}=${quoteSelectorValue(value)}]`);
  yield* css(pathOf(element));
}
