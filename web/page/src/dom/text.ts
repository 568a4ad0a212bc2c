// Control characters, zero-width characters, and Unicode tag characters outside a flag emoji. Tag characters can spell
// out text that nobody sees.
const INVISIBLE_CHARS =
  /[^\P{Cc}\s]|[\u00ad\u200b\u2060\ufeff]|(?<!\u{1f3f4}[\u{e0020}-\u{e007f}]{0,6})[\u{e0000}-\u{e007f}]/gu;
const NOT_PLAIN_ASCII = /[^ -~\n\t]/;

export function stripInvisibleChars(text: string): string {
  return NOT_PLAIN_ASCII.test(text) ? text.replace(INVISIBLE_CHARS, '') : text;
}

/** Replaces each run of white space with one space, and removes invisible characters. */
export function collapse(text: string): string {
  return stripInvisibleChars(text).replace(/\s{2,}|[^\S ]/g, ' ');
}

export function normalizeText(text: string): string {
  return collapse(text).trim();
}

/**
 * Cuts `text` to at most `limit` UTF-16 units. A cut text always ends in an ellipsis, which is how the hub's masker
 * recognises the start of a secret that was cut short.
 */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$|\s+$/, '')}…`;
}

/** Matches a number, a time or a date. */
export const NUMBER_PATTERN = /[-+]?\d(?:[-\d.,:/]|T\d)*/g;

/** Replaces every number with 0, so that all the readings of one clock or counter compare equal. */
export const withoutNumbers = (text: string) => text.replace(NUMBER_PATTERN, '0');
