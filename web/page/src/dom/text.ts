import { evictOldest } from '../runtime/collections';
import { cardNumbersNear } from './card-numbers';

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

/** A longer run without a break is data rather than a credential, and may be cut. */
const MAX_TOKEN_CHARS = 4096;
const MAX_KNOWN_SECRETS = 64;
const UNBROKEN = /[!-~]/;
/** The part of a URL or of code between two delimiters. */
const UNDELIMITED = /[^\0- /?&,;"'<>()[\]{}|\x7f-\uffff]/;
const PLAIN_WORD = /^[A-Z]?[a-z]+(?:-[A-Z]?[a-z]+)*[.:!]?$/;
/** Credentials that the masker recognises by the words before them. */
const LABELLED_SECRET =
  /\bBearer \S+|(?:pass(?:word|wd|phrase|code)|pwd|secret|token|api.?key|authorization|cookie)"? ?[:=] ?(?:"[^"]{0,200}"|(?:Basic |Bearer )?[!-~]+)|-----BEGIN [A-Z ]*PRIVATE KEY-----[\w+/=\s\\]*/gi;

type Span = [start: number, end: number];

const knownSecrets = new Set<string>();

/** From now on no cut falls inside this value, which may have spaces in it. */
export function keepWhole(secret: string): void {
  if (secret.length < 4) return;
  knownSecrets.add(secret).add(normalizeText(secret));
  evictOldest(knownSecrets, MAX_KNOWN_SECRETS);
}

function tokenAround(text: string, at: number, character: RegExp): Span | undefined {
  let [start, end] = [at, at];
  while (end - start <= MAX_TOKEN_CHARS && character.test(text.charAt(start - 1))) start--;
  while (end - start <= MAX_TOKEN_CHARS && character.test(text.charAt(end))) end++;
  return end - start <= MAX_TOKEN_CHARS ? [start, end] : undefined;
}

/** The stretches near `at` that must stay in one piece. With `keepsStart`, what precedes the cut stays in view. */
function* spansNear(text: string, at: number, keepsStart: boolean): Generator<Span, undefined> {
  if ((text.codePointAt(at - 1) ?? 0) > 0xffff) yield [at - 1, at + 1];
  const token = (keepsStart ? undefined : tokenAround(text, at, UNBROKEN)) ?? tokenAround(text, at, UNDELIMITED);
  if (token && !(keepsStart && PLAIN_WORD.test(text.slice(...token)))) yield token;
  yield* cardNumbersNear(text, at);
  for (const secret of knownSecrets) {
    const from = Math.max(0, at - secret.length + 1);
    const index = text.slice(from, at + secret.length - 1).indexOf(secret);
    if (index >= 0) yield [from + index, from + index + secret.length];
  }
  if (keepsStart) return;
  const from = Math.max(0, at - MAX_TOKEN_CHARS);
  for (const { 0: secret, index } of text.slice(from, at + MAX_TOKEN_CHARS).matchAll(LABELLED_SECRET))
    yield [from + index, from + index + secret.length];
}

/**
 * The nearest offset before or after `at` where `text` may be cut. The hub masks text only after this script has cut
 * it, and cannot recognise a part of a secret. So every cut of text that an agent will see goes through here.
 */
export function safeCut(text: string, at: number, side: 'before' | 'after', keepsStart = false): number {
  let cut = Math.max(0, Math.min(at, text.length));
  while (cut > 0 && cut < text.length && Math.abs(cut - at) <= MAX_TOKEN_CHARS) {
    const span = [...spansNear(text, cut, keepsStart)].find(([start, end]) => start < cut && cut < end);
    if (!span) break;
    cut = span[side === 'before' ? 0 : 1];
  }
  return cut;
}

/** The start of `text`, of at most `limit` UTF-16 units. Prefer `shorten`, unless the caller marks the cut itself. */
export function startOf(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, safeCut(text, limit, 'before', true));
}

/**
 * Cuts `text` to at most `limit` UTF-16 units. A cut text always ends in an ellipsis, by which the hub's masker
 * recognises the start of a password that was entered on another page.
 */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${startOf(text, limit - 1).trimEnd()}…`;
}

/** Matches a number, a time or a date. */
export const NUMBER_PATTERN = /[-+]?\d(?:[-\d.,:/]|T\d)*/g;

/** Replaces every number with 0, so that all the readings of one clock or counter compare equal. */
export const withoutNumbers = (text: string) => text.replace(NUMBER_PATTERN, '0');
