// Finds the elements that a style rule has shown or hidden although nothing near them changed.
import { splitSelectors } from '../dom/query';
import { displaySelectorsBySheet } from '../dom/style-rules';

/** With more changed rules than this, rereading everything is just as fast. */
const MAX_CHANGED_RULES = 100;

/** `:is()` ignores selectors that it cannot match, such as pseudo-elements, instead of throwing. */
const matchesOf = (selectors: Iterable<string>, list = [...selectors].join()) =>
  list ? [...document.querySelectorAll(`:is(${list})`)] : [];

const relationalOf = (sheets: string[][]) =>
  sheets.flatMap((lists) => lists.filter((list) => list.includes(':has(')).flatMap(splitSelectors));

export class RuleWatcher {
  private sheets = displaySelectorsBySheet();
  private relational = relationalOf(this.sheets);
  private matches = this.relationalMatches();

  /**
   * The elements of rules that were added or removed, and those that a `:has()` rule began or ceased to match. Returns
   * undefined if too many rules have changed.
   */
  takeRestyled(): Element[] | undefined {
    const { sheets, matches } = this;
    this.sheets = displaySelectorsBySheet();
    const changed = [...new Set(sheets).symmetricDifference(new Set(this.sheets))];
    if (changed.length) this.relational = relationalOf(this.sheets);
    const selectorsIn = (all: string[][]) => new Set(all.filter((sheet) => changed.includes(sheet)).flat());
    this.matches = this.relationalMatches();
    const none = new Set<Element>();
    const toggled = [...this.matches].flatMap(([selector, now]) => [
      ...now.symmetricDifference(matches.get(selector) ?? none),
    ]);
    const rules = selectorsIn(sheets).symmetricDifference(selectorsIn(this.sheets));
    return rules.size <= MAX_CHANGED_RULES ? [...matchesOf(rules), ...toggled] : undefined;
  }

  /** Each selector has its own set, because an element may pass from a rule that hides it to one that shows it. */
  private relationalMatches(): Map<string, Set<Element>> {
    const all = matchesOf(this.relational);
    const matching = (selector: string) => all.filter((it) => Element.prototype.matches.call(it, `:is(${selector})`));
    return new Map(this.relational.map((selector) => [selector, new Set(matching(selector))]));
  }
}
