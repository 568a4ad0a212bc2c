// Words the changes to an outline for a receipt.
import type { ChangeLine, ChangeWeight } from '../../../protocol';
import { shorten } from '../dom';
import type { Change } from './diff';
import { excerpt, plainText, quote, REF, send, type Line } from './model';

const MOST_LINES = 500;
const MOST_REMOVED_IN_A_ROW = 4;
const LONGEST_WHOLE = 240;
const CONTEXT = 60;
/** States whose opposite the new line shows. */
const IMPLIED = /^(checked|unchecked|expanded|collapsed|placeholder=.*)$/;
const QUOTATION = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

interface Worded extends Pick<Line, 'text' | 'marks'> {
  weight: ChangeWeight;
}

function weightOf({ kind, text, inView }: Line): ChangeWeight {
  if (kind === 'dialog' || /^(alert|status) /.test(text)) return 'urgent';
  return inView ? 'inView' : 'outOfView';
}

/** The offsets of the whole words in which two texts differ: the common start, and the end in each. */
function differingWords(before: string, after: string): [number, number, number] {
  let [start, end] = [0, 0];
  while (start < before.length && before[start] === after[start]) start++;
  const isEdge = (text: string, at: number) => at <= 0 || at >= text.length || text[at] === ' ' || text[at - 1] === ' ';
  while (!isEdge(before, start) || !isEdge(after, start)) start--;
  const room = Math.min(before.length, after.length) - start;
  while (end < room && before.at(-1 - end) === after.at(-1 - end)) end++;
  while (end && (!isEdge(before, before.length - end) || !isEdge(after, after.length - end))) end--;
  return [start, before.length - end, after.length - end];
}

/** The words from `start` to `end`. A quotation that they cut into is given whole, or if long without its mark. */
function wordsOf(text: string, start: number, end: number): string {
  for (const { 0: quotation, index: opens } of text.matchAll(QUOTATION)) {
    const closes = opens + quotation.length;
    if (opens >= end) break;
    if (closes <= start) continue;
    if (quotation.length <= CONTEXT) [start, end] = [Math.min(start, opens), Math.max(end, closes)];
    else if (start === opens && end < closes) start++;
    else if (start > opens && end === closes) end--;
  }
  return text.slice(start, end);
}

function wordChanged(before: Line, line: Line): Worded {
  const [start, oldEnd, newEnd] = differingWords(before.text, line.text);
  const long = line.text.length > LONGEST_WHOLE && line.kind === 'text';
  const { text, marks } = long ? excerpt(line, start - CONTEXT, newEnd + CONTEXT) : line;
  const shown = text.replace(/ options: ".*/, (options) => (before.text.endsWith(options) ? '' : options));
  const was = wordsOf(before.text, start, oldEnd).replaceAll(REF, '').trim();
  const hovering = line.text === `${before.text} on hover`;
  const history = was && !IMPLIED.test(was) ? ` (was ${shorten(was.replace(/^= /, ''), CONTEXT)})` : '';
  return { text: `~ ${shown}${history}`, marks, weight: hovering ? 'minor' : weightOf(line) };
}

function word(change: Change, indent: string, previous?: Change): Worded {
  const { line } = change;
  switch (change.kind) {
    case 'added':
      return { text: `+ ${indent}${line.text}`, marks: line.marks, weight: weightOf(line) };
    case 'removed': {
      const text = line.kind === 'heading' ? line.text.replaceAll(REF, '') : plainText(line);
      return { text: `- ${indent}${shorten(text, 100)}`, marks: [], weight: weightOf(line) };
    }
    case 'changed':
      return wordChanged(change.before, line);
    case 'replaced': {
      const shown = line.text.length > LONGEST_WHOLE ? excerpt(line, 0, LONGEST_WHOLE) : line;
      return { text: `~ ${shown.text} (redrawn)`, marks: shown.marks, weight: 'minor' };
    }
    case 'moved': {
      const { text, marks } = excerpt(line, 0, 100);
      const follows = previous?.kind === 'moved' && previous.line === change.after;
      const where = change.after ? `after ${quote(shorten(plainText(change.after), CONTEXT))}` : 'to the start';
      return { text: `~ ${text} (moved ${follows ? 'next' : where})`, marks, weight: weightOf(line) };
    }
  }
}

export function report(changes: Change[]): { lines: ChangeLine[]; unsent: number } {
  const worded: (() => Worded)[] = [];
  const weights: ChangeWeight[] = [];
  for (let start = 0; start < changes.length;) {
    const first = changes[start] as Change;
    let end = start + 1;
    while (changes[end]?.kind === first.kind) end++;
    const run = changes.slice(start, end);
    const depthOf = (change: Change) => ('depth' in change ? change.depth : 0);
    const shallowest = run.reduce((least, change) => Math.min(least, depthOf(change)), Infinity);
    const brief = first.kind === 'removed' && run.length > MOST_REMOVED_IN_A_ROW + 1;
    for (const [n, change] of (brief ? run.slice(0, MOST_REMOVED_IN_A_ROW) : run).entries()) {
      worded.push(() => word(change, ' '.repeat(Math.min(depthOf(change) - shallowest, 8)), run[n - 1]));
      weights.push(change.kind === 'replaced' ? 'minor' : weightOf(change.line));
    }
    if (brief) {
      const weight = weightOf(first.line);
      worded.push(() => ({ text: `- … and ${run.length - MOST_REMOVED_IN_A_ROW} more lines`, marks: [], weight }));
      weights.push(weight);
    }
    start = end;
  }
  // Only what can be sent is put into words.
  const order: ChangeWeight[] = ['urgent', 'inView', 'outOfView', 'minor'];
  const chosen = order.flatMap((weight) => [
    ...weights
      .keys()
      .filter((n) => weights[n] === weight)
      .take(MOST_LINES),
  ]);
  const sent = chosen
    .slice(0, MOST_LINES)
    .sort((a, b) => a - b)
    .flatMap((n) => worded[n]?.() ?? []);
  return { lines: sent.map((it) => ({ ...it, marks: it.marks.map(send) })), unsent: worded.length - sent.length };
}
