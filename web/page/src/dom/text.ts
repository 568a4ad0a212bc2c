// Control characters, zero-width ones, and Unicode tags outside a flag, which can spell out text that nobody sees.
const INVISIBLE_CHARS =
  /[^\P{Cc}\s]|[\u00ad\u200b\u2060\ufeff]|(?<!\u{1f3f4}[\u{e0020}-\u{e007f}]{0,6})[\u{e0000}-\u{e007f}]/gu;
const NOT_PLAIN_ASCII = /[^ -~\n\t]/;

export function stripInvisibleChars(text: string): string {
  return NOT_PLAIN_ASCII.test(text) ? text.replace(INVISIBLE_CHARS, '') : text;
}

/** Runs of white space become one space, and characters that draw nothing go. */
export function collapse(text: string): string {
  return stripInvisibleChars(text).replace(/\s{2,}|[^\S ]/g, ' ');
}

export function normalizeText(text: string): string {
  return collapse(text).trim();
}

/** At most `limit` characters, ending in an ellipsis if any were left out. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$|\s+$/, '')}…`;
}

/** A number, a time or a date. */
export const NUMBER_PATTERN = /[-+]?\d(?:[-\d.,:/]|T\d)*/g;

/** What all the texts of one clock or counter have in common. */
export const withoutNumbers = (text: string) => text.replace(NUMBER_PATTERN, '0');
