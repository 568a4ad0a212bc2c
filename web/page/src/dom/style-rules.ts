// Reads the page's style sheets to find the hidden elements that a `:hover` rule would show.
import { splitSelectors } from './query';
import { closest, rootOf } from './tree';

const HOVER = /(?<!\\):hover\b/g;
const NOT_HOVER = /:not\([^()]*:hover[^()]*\)/g;

const bySheet = new WeakMap<CSSStyleSheet, { rules: number; selectors: string[] }>();

function effectOf({ display, visibility, opacity }: CSSStyleDeclaration): 'shows' | 'hides' | undefined {
  if (display === 'none' || visibility === 'hidden' || opacity === '0') return 'hides';
  return display || visibility || opacity ? 'shows' : undefined;
}

function collect(rules: CSSRuleList, outer: string, found: string[]): void {
  for (const rule of rules) {
    let selector = outer;
    if (rule instanceof CSSStyleRule) selector = rule.selectorText.replace(/(?<!\\)&/g, () => `:is(${outer})`);
    else if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
    else if (rule instanceof CSSImportRule && rule.styleSheet) found.push(...selectorsOf(rule.styleSheet));

    const { style, cssRules } = rule as Partial<CSSStyleRule>;
    const effect = style && selector.includes(':hover') && effectOf(style);
    for (const one of effect ? splitSelectors(selector) : []) {
      const negated = one.replace(NOT_HOVER, ':is(*)');
      // An element that is not rendered cannot itself be hovered. A transparent one can.
      if (one.endsWith(':hover') && !style?.opacity) continue;
      if (negated !== one) {
        if (effect === 'hides') found.push(negated);
      } else if (effect === 'shows' && one.includes(':hover')) found.push(one.replace(HOVER, ':is(*)'));
    }
    if (cssRules?.length) collect(cssRules, selector, found);
  }
}

function selectorsOf(sheet: CSSStyleSheet): string[] {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return []; // The rules of a cross-origin sheet cannot be read.
  }
  let known = bySheet.get(sheet);
  if (known?.rules !== rules.length) {
    known = { rules: rules.length, selectors: [] };
    collect(rules, ':root', known.selectors);
    bySheet.set(sheet, known);
  }
  return known.selectors;
}

/** Caches the page's hover rules. Style sheets can change, so make a new one for each pass over the page. */
export class HoverRules {
  private readonly byRoot = new Map<Document | ShadowRoot, string>();

  reveal(element: Element): boolean {
    const root = rootOf(element);
    let selector = this.byRoot.get(root);
    if (selector === undefined) {
      const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].filter((sheet) => !sheet.disabled);
      selector = sheets.flatMap(selectorsOf).join();
      this.byRoot.set(root, selector);
    }
    // `:is()` ignores selectors that it cannot match, such as pseudo-elements, instead of throwing.
    return selector !== '' && element.matches(`:is(${selector})`);
  }
}

/** Whether a style rule shows the element, or one of its ancestors, on hover. */
export function showsOnHover(element: Element): boolean {
  const rules = new HoverRules();
  return closest(element, (ancestor) => rules.reveal(ancestor)) !== undefined;
}
