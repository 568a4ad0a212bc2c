/** Runs of white space become one space, and characters that draw nothing go. */
export function collapse(text: string): string {
  return text.replace(/[\u00ad\u200b\u2060\ufeff\u{e0000}-\u{e001f}]/gu, '').replace(/\s+/g, ' ');
}

export function tidy(text: string): string {
  return collapse(text).trim();
}

/** At most `limit` characters, ending in an ellipsis if any were left out. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$|\s+$/, '')}…`;
}
