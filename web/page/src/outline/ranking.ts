// Scores how well an element matches a plain-language query. This module never touches the DOM.

const STOP_WORDS = new Set('a an and at by for from in is of on or that the this to with'.split(' '));

/** Maps the words that people use for elements to ARIA roles. */
const ROLES_OF_WORD = new Map(
  Object.entries({
    'button btn icon': 'button clickable',
    'link anchor': 'link',
    'field input box bar textbox textarea editor': 'textbox searchbox combobox spinbutton',
    search: 'searchbox search',
    'dropdown select picker combobox': 'combobox listbox',
    'checkbox toggle switch': 'checkbox switch menuitemcheckbox',
    'menu menuitem': 'menu menubar menuitem navigation',
    'nav navigation sidebar': 'navigation complementary',
    'heading title section': 'heading',
    'dialog modal popup': 'dialog alertdialog',
    'table grid': 'table grid',
    'frame iframe': 'iframe',
    header: 'banner heading',
    footer: 'contentinfo',
  }).flatMap(([words, roles]) => words.split(' ').map((word) => [word, roles.split(' ')] as const)),
);

/** Pages style links as buttons and buttons as links, so each partly matches the other. */
const SIMILAR_ROLE = new Map([
  ['button', 'link'],
  ['link', 'button'],
]);

export function fold(text: string): string {
  return (/[^\0-\x7f]/.test(text) ? text.normalize('NFKD').replace(/\p{M}/gu, '') : text).toLowerCase();
}

const wordsOf = (folded: string) => folded.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
const singular = (word: string) => (word.length > 3 ? word.replace(/(?<=x|ch|sh)es$|s$/, '') : word);

interface Searchable {
  role: string;
  name: string;
  /** The element's id, placeholder, value, link target and similar attributes. */
  extras: () => string;
  /** The text of the row or line that the element is in. */
  nearbyText: () => string;
}

export interface Match {
  score: number;
  /** The words of the query that are neither in the element nor near it. */
  missing: string[];
}

export class Query {
  private readonly phrase: string;
  readonly words: string[];
  /** The same words as the query spells them. */
  private readonly spellings: string[];

  constructor(query: string) {
    this.phrase = fold(query)
      .replace(/^["']|["']$/g, '')
      .trim();
    const all = wordsOf(this.phrase);
    const significant = all.filter((word) => !STOP_WORDS.has(word));
    this.spellings = (significant.length ? significant : all).slice(0, 20);
    this.words = this.spellings.map(singular);
  }

  /** Returns undefined for no match. The score is more than one if every word matches. */
  match({ role, name, extras, nearbyText }: Searchable): Match | undefined {
    const folded = fold(name);
    let rest: string | undefined;
    let own: string[] | undefined;
    let [sum, inName, byRole, elsewhere] = [0, 0, 0, 0];
    let missing = [];
    for (const word of this.words) {
      const isRole = word === role || ROLES_OF_WORD.get(word)?.includes(role);
      const strength = folded.includes(word) ? strengthOf(word, (own ??= wordsOf(folded).map(singular))) : 0;
      if (strength) {
        sum += isRole ? 1 : strength;
        inName++;
      } else if (isRole) {
        sum += 0.9;
        byRole++;
      } else if (SIMILAR_ROLE.get(word) === role) sum += 0.6;
      else if (word.length > 2 && (rest ??= fold(extras())).includes(word)) {
        sum += 0.6;
        elsewhere++;
      } else missing.push(word);
    }
    const whole = folded === this.phrase ? 1 : folded.includes(this.phrase) && (inName || !this.words.length) ? 0.4 : 0;
    if (!whole && !inName && !elsewhere && !byRole) return undefined;
    if (missing.length) {
      const near = wordsOf(fold(nearbyText())).map(singular);
      sum += missing.filter((word) => near.includes(word)).length * 0.8;
      missing = missing.filter((word) => !near.includes(word));
    }
    // Words of one or two letters are not looked for in a field's value, but the whole query is.
    if (elsewhere && this.words.length > 1 && rest?.includes(this.phrase))
      [sum, missing] = [Math.max(sum, this.words.length), []];
    const coverage = this.words.length ? sum / this.words.length : 1;
    if (coverage < (whole || inName || elsewhere ? 0.4 : 0.75)) return undefined;
    const brevity = own?.length ? Math.min(1, inName / own.length) : 0;
    const score = coverage + whole + brevity * 0.5 + (role === 'text' ? 0 : role === 'heading' ? 0.1 : 0.15);
    // A word for a kind of element is only a hint, so nobody is misled if it does not fit.
    const isMissing = (spelling: string) => missing.includes(singular(spelling)) && !ROLES_OF_WORD.has(spelling);
    return { score, missing: whole ? [] : this.spellings.filter(isMissing) };
  }
}

/** How well a word matches a name that contains it. */
function strengthOf(word: string, wordsOfName: string[]): number {
  // Non-Latin scripts may have no spaces between words, so a substring counts as a full match.
  if (wordsOfName.includes(word) || /[^\p{Script=Latin}\d]/u.test(word)) return 1;
  // 11 is not a part of 118, but it is of 11px.
  if (/^\d+$/.test(word) && !wordsOfName.some((it) => it.split(/\D+/).includes(word))) return 0;
  return wordsOfName.some((it) => it.startsWith(word)) ? 0.7 : word.length > 3 ? 0.4 : 0;
}
