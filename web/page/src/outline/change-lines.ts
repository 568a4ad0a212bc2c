// Turns outline changes into the lines of a receipt.
import type { ChangeLine, ChangeWeight } from '../../../protocol';
import { safeCut, shorten } from '../dom';
import type { Change } from './diff';
import { captionOfFigure, rowAmongNamesakes } from './element-context';
import { withBriefHoverRuns } from './hover-runs';
import {
  enteredText,
  excerpt,
  label,
  plainText,
  quote,
  serializeMark,
  SLOT,
  type Line,
  type LineElement,
} from './model';

export const MAX_LINES = 500;
/** Of a longer run of removed lines, only the first few are listed. */
const MAX_REMOVED_IN_A_ROW = 5;
const ABRIDGED_LINES = 2;
/** Sorting a table moves most of its rows, and a list of the moves would not show the new order. */
const MAX_MOVED_IN_A_ROW = 20;
/** Finding a control's row reads the DOM, which is too slow for a long list of changes. */
const MAX_CHANGES_WITH_ROWS = 40;
const MAX_REDRAWN_IN_A_LINE = 12;
const MAX_WHOLE_LINE_CHARS = 240;
const CONTEXT_CHARS = 60;
/** Old states that need no "(was …)", because the new line already shows the opposite. */
const IMPLIED_STATES = /^(checked|unchecked|expanded|collapsed|placeholder=.*)$/;
const FIGURE = /^[^\p{L}\s]*\d[^\p{L}\s]*$/u;
const QUOTATION = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

interface Description extends Pick<Line, 'text' | 'marks'> {
  weight: ChangeWeight;
}

export function weightOf({ kind, text, inView }: Line): ChangeWeight {
  if (kind === 'dialog' || /^(alert|status) /.test(text)) return 'urgent';
  return inView ? 'inView' : 'outOfView';
}

/**
 * Where two texts differ, widened to whole words: the common start offset, the end in `before` and the end in `after`.
 */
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

/**
 * The text from `start` to `end`. If that cuts into a quoted string, a short one is included whole, and a long one
 * loses its unmatched quotation mark.
 */
function wordsOf(text: string, start: number, end: number): string {
  if (start < end) [start, end] = [safeCut(text, start, 'before'), safeCut(text, end, 'after')];
  for (const { 0: quotation, index: opens } of text.matchAll(QUOTATION)) {
    const closes = opens + quotation.length;
    if (opens >= end) break;
    if (closes <= start) continue;
    if (quotation.length <= CONTEXT_CHARS) [start, end] = [Math.min(start, opens), Math.max(end, closes)];
    else if (start === opens && end < closes) start++;
    else if (start > opens && end === closes) end--;
  }
  return text.slice(start, end);
}

/** If a link gains its state at `at`, where the link starts. Old words from after it would read as if it were new. */
function startOfLink(before: string, after: string, at: number): number {
  const gainsState = after.startsWith(`]${SLOT} (`, at - 3) && before[at] !== '(';
  return gainsState ? before.lastIndexOf('[', at - 1) : at;
}

function describeEdit(before: Line, line: Line): Description {
  const [start, oldEnd, newEnd] = differingWords(before.text, line.text);
  const long = line.text.length > MAX_WHOLE_LINE_CHARS && line.kind === 'text';
  const { text, marks } = long ? excerpt(line, start - CONTEXT_CHARS, newEnd + CONTEXT_CHARS) : line;
  const shown = text.replace(/ options: ".*/, (options) => (before.text.endsWith(options) ? '' : options));
  const words = wordsOf(before.text, start < oldEnd ? startOfLink(before.text, line.text, start) : start, oldEnd);
  // The words may be only the start or the end of a link's text.
  const was = words
    .replace(/^([^[]*)\]\x7f/, '$1')
    .replace(/\[([^\]]*)$/, '$1')
    .replaceAll(SLOT, '')
    .trim();
  const now = line.text.slice(start, newEnd).trim();
  const hovering = line.text === `${before.text} on hover`;
  const hasMoreOptions = before.text.includes(' options: "') && line.text.startsWith(`${before.text}, `);
  // "Green tea (was iced)" would read as if the whole line had been "iced". Words that were widened to a whole
  // quotation or secret are not all gone, so they keep "was".
  const isRemoval = !now && words.length === oldEnd - start;
  const isOneOfFigures =
    line.kind === 'text' && FIGURE.test(was) && FIGURE.test(now) && /\d/.test(line.text.replace(now, ''));
  // After a field's value, an old name would read as an old value.
  const isRenamedField = enteredText(line) !== '' && start < before.text.indexOf(SLOT) && !was.includes(' = ');
  const verb = line.kind === 'text' && isRemoval ? 'without' : isRenamedField ? 'was named' : 'was';
  const oldText =
    was && !hasMoreOptions && !IMPLIED_STATES.test(was)
      ? ` (${verb} ${shorten(was.replace(/^= /, ''), CONTEXT_CHARS)}${isOneOfFigures ? `, now ${now}` : ''})`
      : '';
  return { text: `~ ${shown}${oldText}`, marks, weight: hovering ? 'minor' : weightOf(line) };
}

/** The mark of a card, whose line leaves out its name because its content follows. */
function cardMarkOf({ kind, text, marks: [mark] }: Line): LineElement | undefined {
  return kind === 'control' && mark?.name && text.startsWith(`${mark.role} ${SLOT}`) ? mark : undefined;
}

function withName(line: Line): Line {
  const mark = cardMarkOf(line);
  return mark ? { ...line, text: label(mark) } : line;
}

const anchorText = (line: Line) => cardMarkOf(line)?.name ?? (enteredText(line) || plainText(line));

/** The line that a moved one now follows. A control that each row has is told apart by its row. */
function describeAnchor(line: Line): string {
  const [mark] = line.marks;
  const row = mark && line.kind === 'control' ? rowAmongNamesakes(mark) : undefined;
  const text = shorten(anchorText(line), CONTEXT_CHARS);
  return row ? `${text} ${row.text}` : quote(text);
}

/** The earlier control may still be in the page, as in another tab's panel. The new one then acts on something else. */
function replacementNote(change: Change): string {
  const isHidden = ({ element }: LineElement) => element.isConnected && !element.checkVisibility();
  return 'before' in change && change.before.marks.some(isHidden)
    ? '(not the earlier one, which is hidden)'
    : '(redrawn)';
}

function describeChange(change: Change, indent: string, previous?: Change): Description {
  const { line } = change;
  switch (change.kind) {
    case 'added':
      return { text: `+ ${indent}${line.text}`, marks: line.marks, weight: weightOf(line) };
    case 'removed': {
      const text = line.kind === 'heading' ? line.text.replaceAll(SLOT, '') : plainText(line);
      return { text: `- ${indent}${shorten(text, 100)}`, marks: [], weight: weightOf(line) };
    }
    case 'changed':
      return describeEdit(change.before, line);
    case 'replaced': {
      const shown = line.text.length > MAX_WHOLE_LINE_CHARS ? excerpt(line, 0, MAX_WHOLE_LINE_CHARS) : line;
      return { text: `~ ${shown.text} ${replacementNote(change)}`, marks: shown.marks, weight: 'minor' };
    }
    case 'moved': {
      const { text, marks } = excerpt(withName(line), 0, 100);
      const follows = previous?.kind === 'moved' && previous.line === change.after;
      const where = change.after ? `after ${describeAnchor(change.after)}` : 'to the start';
      return { text: `~ ${text} (moved ${follows ? 'next' : where})`, marks, weight: weightOf(line) };
    }
  }
}

/** Whether the change tells an agent nothing that it needs: the pointer has left a control, or a wrapper is new. */
function isIncidental(change: Change): boolean {
  if (change.kind === 'replaced') return change.line.kind === 'group';
  return change.kind === 'changed' && change.line.text === `${change.before.text} on hover`;
}

/** Drops what is incidental, unless there is nothing else, and shortens the hover controls of new rows. */
function worthListing(all: Change[]): Change[] {
  // The line that reports a move already has the new refs.
  const isRepeat = ({ kind, line }: Change, n: number) => kind === 'replaced' && all[n - 1]?.line === line;
  const changes = all.every(isIncidental) ? all : all.filter((it, n) => !isIncidental(it) && !isRepeat(it, n));
  return changes.every(({ kind, line }) => kind === 'added' || !line.text.endsWith(' on hover'))
    ? withBriefHoverRuns(changes)
    : changes;
}

/**
 * Says which row a control is in, if its neighbours have the same control and the line before does not say it, or what
 * a bare figure counts.
 */
function rowOf({ kind, line }: Change, previous?: Change): string {
  const [mark, other] = line.marks;
  if (kind === 'changed' && line.kind === 'text' && !mark) return captionOfFigure(line);
  if (!mark || other || kind === 'removed' || kind === 'moved' || line.kind !== 'control') return '';
  const row = rowAmongNamesakes(mark);
  return row && !(previous && row.element.contains(previous.line.element)) ? ` ${row.text}` : '';
}

/** One line for several controls that only have new refs. Undefined if their names alone would not tell them apart. */
function describeRedrawn(run: Change[]): Description | undefined {
  if (run.length < 2 || run.length > MAX_REDRAWN_IN_A_LINE) return undefined;
  if (!run.every(({ kind, line }) => kind === 'replaced' && line.kind === 'control')) return undefined;
  const [note, another] = new Set(run.map(replacementNote));
  if (another) return undefined;
  const marks = run.flatMap(({ line }) => line.marks);
  if (new Set(marks.map(label)).size < marks.length || marks.some((mark) => !mark.name || rowAmongNamesakes(mark)))
    return undefined;
  return { text: `~ ${marks.map(label).join(', ')} ${note}`, marks, weight: 'minor' };
}

export function describeChanges(all: Change[]): { lines: ChangeLine[]; unsent: number } {
  const changes = worthListing(all);
  const descriptions: (() => Description)[] = [];
  const weights: ChangeWeight[] = [];
  for (let start = 0; start < changes.length;) {
    const first = changes[start] as Change;
    let end = start + 1;
    while (changes[end]?.kind === first.kind) end++;
    const run = changes.slice(start, end);
    const redrawn = changes.length > MAX_CHANGES_WITH_ROWS ? undefined : describeRedrawn(run);
    if (redrawn) {
      descriptions.push(() => redrawn);
      weights.push(redrawn.weight);
      start = end;
      continue;
    }
    const depthOf = (change: Change) => ('depth' in change ? change.depth : 0);
    const shallowest = run.reduce((least, change) => Math.min(least, depthOf(change)), Infinity);
    const isAbridged =
      (first.kind === 'removed' && run.length > MAX_REMOVED_IN_A_ROW) ||
      (first.kind === 'moved' && run.length > MAX_MOVED_IN_A_ROW);
    for (const [n, change] of (isAbridged ? run.slice(0, ABRIDGED_LINES) : run).entries()) {
      const previous = changes[start + n - 1];
      descriptions.push(() => {
        const it = describeChange(change, ' '.repeat(Math.min(depthOf(change) - shallowest, 8)), run[n - 1]);
        return changes.length > MAX_CHANGES_WITH_ROWS ? it : { ...it, text: it.text + rowOf(change, previous) };
      });
      weights.push(change.kind === 'replaced' ? 'minor' : weightOf(change.line));
    }
    if (isAbridged) {
      const weight = weightOf(first.line);
      const more = `… and ${run.length - ABRIDGED_LINES} more lines`;
      const text = first.kind === 'moved' ? `~ ${more} have moved; read_page shows the new order` : `- ${more}`;
      descriptions.push(() => ({ text, marks: [], weight }));
      weights.push(weight);
    }
    start = end;
  }
  // There may be thousands of changes, so only those that will be sent are formatted.
  const order: ChangeWeight[] = ['urgent', 'inView', 'outOfView', 'minor'];
  const chosen = order.flatMap((weight) => [
    ...weights
      .keys()
      .filter((n) => weights[n] === weight)
      .take(MAX_LINES),
  ]);
  const sent = chosen
    .slice(0, MAX_LINES)
    .sort((a, b) => a - b)
    .flatMap((n) => descriptions[n]?.() ?? []);
  return {
    lines: sent.map((it) => ({ ...it, marks: it.marks.map(serializeMark) })),
    unsent: descriptions.length - sent.length,
  };
}
