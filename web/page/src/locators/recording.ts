// Records an element as a locator, and lists the elements that fit a recorded locator later.
import type {
  Fingerprint,
  ListLocatorCandidates,
  LocatorCandidates,
  RecordedLocator,
  RecordLocator,
} from '../../../protocol';
import {
  CONTROL_ROLES,
  describe,
  elementOf,
  isSensitive,
  normalizeText,
  queryAll,
  roleOf,
  scopesIn,
  tagOf,
  type Scope,
} from '../dom';
import { isCodeEditor, wholeTextOf } from '../input/editor-values';
import { valueOf } from '../input/values';
import { contextOf, enclosingRecordOf } from '../outline/element-context';
import { isUsable, select } from '../outline/selector-engine';
import { locatorsOf, quoteSelectorValue, testIdSelector } from '../outline/selector-generator';
import { digestOf } from '../runtime/digest';
import { isInDialog } from './dialogs';
import { fingerprintOf, isNear, nameOrTextOf, roleOrTagOf, rowTextsOf, sectionOf } from './fingerprint';

/** Every action is recorded, so in larger documents the search for look-alikes runs only on request. */
const MAX_ELEMENTS_FOR_SEARCH = 5000;
const MAX_CANDIDATES = 1000;
const MAX_WITH_CONTEXT = 8;
const FIRST_ROW_TEXTS = 3;
const DESTRUCTIVE_NAME = /delete|remove|trash|discard|revoke/i;

/** A selector for all elements with this role and name. There is none if the name is empty or was shortened. */
function selectorFor({ role, name }: Fingerprint): string | undefined {
  if (!name || name.endsWith('…')) return undefined;
  return CONTROL_ROLES.has(role) ? `role=${role}[name=${quoteSelectorValue(name)}]` : `text=${name}`;
}

function ofRole({ role }: Fingerprint, scopes: Scope[]): Element[] {
  return queryAll('*', document, scopes).filter((element) => roleOrTagOf(element) === role);
}

function lookAlikesOf(fingerprint: Fingerprint, scopes: Scope[]): Element[] {
  const selector = selectorFor(fingerprint);
  // Elements with neither a name nor a control's role cannot be told apart.
  if (!fingerprint.name && !CONTROL_ROLES.has(fingerprint.role)) return [];
  const found = selector ? select(selector, scopes) : ofRole(fingerprint, scopes).filter(isUsable);
  return found.filter(
    (element) => roleOrTagOf(element) === fingerprint.role && nameOrTextOf(element) === fingerprint.name,
  );
}

/**
 * The fewest nearby texts that distinguish the element from `others`. An element in a row or list item, or one with a
 * destructive name, always gets its row's texts, so that a replay cannot act on another row.
 */
function distinguishingTexts(element: Element, name: string, others: Element[]): string[] {
  const row = enclosingRecordOf(element);
  const texts = rowTextsOf(element, row).filter((text) => text !== name);
  const first = texts.slice(0, FIRST_ROW_TEXTS);
  const required = row && (/^(row|listitem)$/.test(roleOf(row)) || DESTRUCTIVE_NAME.test(name)) ? first : [];
  const section = [sectionOf(element)].filter(Boolean);
  const choices = [required, first, [...required, ...section], texts, [...texts, ...section]];
  return choices.find((near) => !others.some((other) => isNear(other, near))) ?? required;
}

export function recordElement(element: Element, thorough: boolean): RecordedLocator {
  const fingerprint = fingerprintOf(element);
  const locators = [];
  if (thorough || document.getElementsByTagName('*').length <= MAX_ELEMENTS_FOR_SEARCH) {
    const scopes = scopesIn(document);
    const lookAlikes = lookAlikesOf(fingerprint, scopes);
    const others = lookAlikes.filter((other) => other !== element).slice(0, MAX_CANDIDATES);
    const near = (fingerprint.near = distinguishingTexts(element, fingerprint.name, others));
    fingerprint.lookAlikes = 1 + others.filter((other) => isNear(other, near)).length;
    locators.push(...new Set(locatorsOf(element, scopes, false)));
    const byName = lookAlikes.length === 1 && !others.length && selectorFor(fingerprint);
    if (byName) locators.splice(locators[0] === `css=${testIdSelector(element)}` ? 1 : 0, 0, byName);
  } else {
    fingerprint.near = distinguishingTexts(element, fingerprint.name, []);
  }
  const { width, height } = element.getBoundingClientRect();
  const isSurface = /^(canvas|slider|scrollbar|video)$/.test(fingerprint.role) || tagOf(element) === 'canvas';
  const isOneTarget =
    !isSurface && (CONTROL_ROLES.has(roleOf(element)) || fingerprint.name !== '' || width * height < 5000);
  return {
    locator: { locators, fingerprint },
    sensitive: isSensitive(element),
    isOneTarget,
    inDialog: isInDialog(element),
  };
}

export const recordLocator = ({ node, thorough }: RecordLocator) => recordElement(elementOf(node), thorough);

export const textDigestOf = (text: string) => digestOf(normalizeText(text));

/** A code editor whose model is out of reach draws only some of its lines, so its text cannot be compared. */
function holdsText(field: Element, digest: string | undefined): boolean {
  if (digest === undefined || (isCodeEditor(field) && wholeTextOf(field) === undefined)) return true;
  // A macro must not be able to test guesses at a password.
  return !isSensitive(field) && textDigestOf(valueOf(field)) === digest;
}

export function listLocatorCandidates({
  locator: { locators, fingerprint },
  anyName,
}: ListLocatorCandidates): LocatorCandidates {
  const scopes = scopesIn(document);
  // `lookAlikesOf` already runs this selector, so it is skipped below.
  const nameSelector = fingerprint && selectorFor(fingerprint);
  const matches = locators.map((selector) => new Set(selector === nameSelector ? [] : select(selector, scopes)));
  const lookAlikes = !fingerprint ? [] : anyName ? ofRole(fingerprint, scopes) : lookAlikesOf(fingerprint, scopes);
  const all = new Set([...matches.flatMap((found) => [...found]), ...lookAlikes]);
  const near = all
    .values()
    .filter((element) => isNear(element, fingerprint?.near ?? []) && holdsText(element, fingerprint?.textDigest));
  const taken = near.take(MAX_CANDIDATES + 1).toArray();
  const listed = taken.slice(0, MAX_CANDIDATES).map((element, index) => {
    const visible = isUsable(element);
    const context = visible && taken.length > 1 && index < MAX_WITH_CONTEXT ? contextOf(element) : '';
    return {
      candidate: { element: describe(element), visible, context },
      fingerprint: fingerprintOf(element),
      matchedBy: matches.flatMap((found, at) => (found.has(element) ? [at] : [])),
    };
  });
  return { listed, more: taken.length > MAX_CANDIDATES };
}
