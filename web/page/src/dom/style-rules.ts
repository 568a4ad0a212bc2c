// Reads the page's style sheets for what computed styles cannot tell, or only slowly: which hidden elements a `:hover`
// rule would show, and which elements may have a pseudo-element that covers them or adds words.
import { cachedUntilMicrotask } from '../runtime/collections';
import { splitSelectors } from './query';
import { closest, rootOf } from './tree';

const HOVER = /(?<!\\):hover\b/g;
const NOT_HOVER = /:not\([^()]*:hover[^()]*\)/g;
const PSEUDO = /::(before|after)$/;
const MAY_BE_WORDS = /attr\(|var\(|(^|\s)"[^"]*(\p{L}{2}|[\p{N}\p{Sc}%\p{Lo}•·›»|])|^"[-+−]"$/u;

type RuleKind =
  'shownOnHover' | 'displayedOnHover' | 'pseudoBackground' | 'pseudoStretched' | 'pseudoText' | 'fixed' | 'display';
type Selectors = Record<RuleKind, string[]>;

function effectOf(style: CSSStyleDeclaration): 'shows' | 'hides' | undefined {
  const { display, visibility, opacity, position, left } = style;
  if (display === 'none' || visibility === 'hidden' || opacity === '0') return 'hides';
  // Controls are also kept far off the page, where the keyboard can still reach them.
  const movesBack = position === 'static' || /^(0px|auto)$/.test(left);
  return display || visibility || opacity || movesBack ? 'shows' : undefined;
}

/** Rewrites a hover rule's selectors so that they match, without any hover, the elements that it would show. */
function shownOnHover(selectorList: string, style: CSSStyleDeclaration): string[] {
  const effect = effectOf(style);
  return (effect ? splitSelectors(selectorList) : []).flatMap((selector) => {
    // An element that is not rendered cannot itself be hovered. A transparent one can.
    if (selector.endsWith(':hover') && !style.opacity) return [];
    const negated = selector.replace(NOT_HOVER, ':is(*)');
    if (negated !== selector) return effect === 'hides' ? negated : [];
    return effect === 'shows' && selector.includes(':hover') ? selector.replace(HOVER, ':is(*)') : [];
  });
}

// A shorthand that contains `var()` leaves its longhands empty, so these two look at the shorthand as well.
const setsBackground = (style: CSSStyleDeclaration) =>
  !/^(initial|transparent)?$/.test(style.backgroundColor || style.background);

/** Whether the rule sizes a box by its container, which those for bullets, icons and underlines do not. */
function stretches({ top, bottom, inset, width, height }: CSSStyleDeclaration): boolean {
  if ([width, height].some((size) => /\d/.test(size) && !size.includes('%'))) return false;
  return height.includes('%') || Boolean(inset || (top && bottom));
}

/** Selectors for the elements whose `::before` or `::after` the list selects. */
function pseudoHosts(selectorList: string): string[] {
  return splitSelectors(selectorList)
    .filter((selector) => PSEUDO.test(selector))
    .map((selector) => selector.replace(PSEUDO, ':is(*)'));
}

function collect(rules: CSSRuleList, outer: string, found: Selectors): void {
  for (const rule of rules) {
    let selector = outer;
    if (rule instanceof CSSStyleRule) selector = rule.selectorText.replace(/(?<!\\)&/g, () => `:is(${outer})`);
    else if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
    else if (rule instanceof CSSImportRule && rule.styleSheet) {
      for (const kind of Object.keys(found) as RuleKind[]) found[kind].push(...selectorsOf(rule.styleSheet, kind));
    }
    const { style, cssRules } = rule as Partial<CSSStyleRule>;
    if (style && selector.includes(':hover')) {
      const shown = shownOnHover(selector, style);
      found.shownOnHover.push(...shown);
      if (style.display) found.displayedOnHover.push(...shown);
    }
    if (style && selector.includes('::')) {
      if (setsBackground(style)) found.pseudoBackground.push(...pseudoHosts(selector));
      if (MAY_BE_WORDS.test(style.content)) found.pseudoText.push(...pseudoHosts(selector));
      if (stretches(style)) found.pseudoStretched.push(...pseudoHosts(selector));
    }
    if (style?.position === 'fixed') found.fixed.push(...splitSelectors(selector));
    if (style?.display || style?.visibility) found.display.push(selector);
    if (cssRules?.length) collect(cssRules, selector, found);
  }
}

const NO_SELECTORS: string[] = [];

/** A sheet is scanned again only when its number of rules has changed. */
const bySheet = new WeakMap<CSSStyleSheet, Selectors & { ruleCount: number }>();

function selectorsOf(sheet: CSSStyleSheet, kind: RuleKind): string[] {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return NO_SELECTORS; // The rules of a cross-origin sheet cannot be read.
  }
  let known = bySheet.get(sheet);
  if (known?.ruleCount !== rules.length) {
    const found: Selectors = {
      shownOnHover: [],
      displayedOnHover: [],
      pseudoBackground: [],
      pseudoStretched: [],
      pseudoText: [],
      fixed: [],
      display: [],
    };
    collect(rules, ':root', found);
    bySheet.set(sheet, (known = { ...found, ruleCount: rules.length }));
  }
  return known[kind];
}

const sheetsOf = (root: Document | ShadowRoot) =>
  [...root.styleSheets, ...root.adoptedStyleSheets].filter((sheet) => !sheet.disabled);

/** The selector lists of the rules that show or hide. A sheet gives the same array until its rules change. */
export const displaySelectorsBySheet = () => sheetsOf(document).map((sheet) => selectorsOf(sheet, 'display'));

/** One selector for all the rules of a kind, or an empty string if there are none. */
function selectorFor(kind: RuleKind): (root: Document | ShadowRoot) => string {
  const byRoot = cachedUntilMicrotask(() => new Map<Document | ShadowRoot, string>());
  return (root) => {
    let selector = byRoot().get(root);
    if (selector === undefined) {
      const list = sheetsOf(root)
        .flatMap((sheet) => selectorsOf(sheet, kind))
        .join();
      // `:is()` ignores selectors that it cannot match, such as pseudo-elements, instead of throwing.
      byRoot().set(root, (selector = list && `:is(${list})`));
    }
    return selector;
  };
}

function matcherFor(kind: RuleKind): (element: Element) => boolean {
  const selectorIn = selectorFor(kind);
  return (element) => {
    const selector = selectorIn(rootOf(element));
    return selector !== '' && Element.prototype.matches.call(element, selector);
  };
}

export const pseudoTextSelector = selectorFor('pseudoText');
export const fixedSelector = selectorFor('fixed');
export const hoverRuleShows = matcherFor('shownOnHover');
/** For an element with `display: none`, which a change of opacity would not show. */
export const hoverRuleDisplays = matcherFor('displayedOnHover');
const hasPseudoBackground = matcherFor('pseudoBackground');
const hasStretchedPseudo = matcherFor('pseudoStretched');

/** The two are matched separately, because utility classes set each property in a rule of its own. */
export const mayHavePseudoCover = (element: Element) => hasStretchedPseudo(element) && hasPseudoBackground(element);

/** Whether a style rule shows the element, or one of its ancestors, on hover. */
export const showsOnHover = (element: Element) => closest(element, hoverRuleShows) !== undefined;
