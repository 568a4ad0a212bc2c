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

export class Query {
  private readonly phrase: string;
  readonly words: string[];

  constructor(query: string) {
    this.phrase = fold(query)
      .replace(/^["']|["']$/g, '')
      .trim();
    const all = wordsOf(this.phrase);
    const significant = all.filter((word) => !STOP_WORDS.has(word));
    this.words = (significant.length ? significant : all).slice(0, 20).map(singular);
  }

  /** Returns zero for no match, and more than one if every word matches. */
  score({ role, name, extras, nearbyText }: Searchable): number {
    const folded = fold(name);
    let rest: string | undefined;
    let own: string[] | undefined;
    let near: string[] | undefined;
    let [sum, inName, byRole, elsewhere] = [0, 0, 0, 0];
    for (const word of this.words) {
      const isRole = word === role || ROLES_OF_WORD.get(word)?.includes(role);
      if (folded.includes(word)) {
        own ??= wordsOf(folded).map(singular);
        // Non-Latin scripts may have no spaces between words, so a substring counts as a full match.
        const strength =
          own.includes(word) || /[^\p{Script=Latin}\d]/u.test(word)
            ? 1
            : own.some((it) => it.startsWith(word))
              ? 0.7
              : word.length > 3
                ? 0.4
                : 0;
        sum += isRole ? 1 : strength;
        if (strength) inName++;
      } else if (isRole) {
        sum += 0.9;
        byRole++;
      } else if (SIMILAR_ROLE.get(word) === role) sum += 0.6;
      else if (word.length > 2 && (rest ??= fold(extras())).includes(word)) {
        sum += 0.6;
        elsewhere++;
      } else if ((near ??= wordsOf(fold(nearbyText())).map(singular)).includes(word)) sum += 0.8;
    }
    // Words of one or two letters are not looked for in a field's value, but the whole query is.
    if (elsewhere && this.words.length > 1 && rest?.includes(this.phrase)) sum = Math.max(sum, this.words.length);
    const whole = folded === this.phrase ? 1 : folded.includes(this.phrase) && (inName || !this.words.length) ? 0.4 : 0;
    if (!whole && !inName && !elsewhere && (!byRole || sum < this.words.length * 0.75)) return 0;
    const coverage = this.words.length ? sum / this.words.length : 1;
    if (coverage < 0.4) return 0;
    const brevity = own?.length ? Math.min(1, inName / own.length) : 0;
    return coverage + whole + brevity * 0.5 + (role === 'text' ? 0 : role === 'heading' ? 0.1 : 0.15);
  }
}
