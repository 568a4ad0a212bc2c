// Control characters, zero-width ones, and Unicode tags outside a flag, which can spell out text that nobody sees.
const UNDRAWN =
  /[^\P{Cc}\s]|[\u00ad\u200b\u2060\ufeff]|(?<!\u{1f3f4}[\u{e0020}-\u{e007f}]{0,6})[\u{e0000}-\u{e007f}]/gu;
const UNUSUAL = /[^ -~\n\t]/;

export function withoutUndrawn(text: string): string {
  return UNUSUAL.test(text) ? text.replace(UNDRAWN, '') : text;
}

/** Runs of white space become one space, and characters that draw nothing go. */
export function collapse(text: string): string {
  return withoutUndrawn(text).replace(/\s{2,}|[^\S ]/g, ' ');
}

export function tidy(text: string): string {
  return collapse(text).trim();
}

/** At most `limit` characters, ending in an ellipsis if any were left out. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$|\s+$/, '')}…`;
}

/** A number, a time or a date. */
export const FIGURE = /[-+]?\d(?:[-\d.,:/]|T\d)*/g;

/** What all the texts of one clock or counter have in common. */
export const shapeOf = (text: string) => text.replace(FIGURE, '0');
