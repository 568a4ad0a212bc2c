// Separates the changes made by clocks, tickers and pollers from those that an action caused.
//
// An element counts as self-updating once it has changed twice between two actions. Its later changes are noise only
// while they keep the same pace, and only if the new text differs from its earlier texts in nothing but numbers.
import { inclusiveAncestors, normalizeText, NUMBER_PATTERN, withoutNumbers } from '../dom';
import type { Change } from './diff';
import { plainText, type Line } from './model';
import { runningTime, trackStalls } from './running-time';

const MAX_SAMPLE_CHARS = 2000;
const MAX_PATTERNS = 50;
const MAX_HISTORIES = 200;
/** An element that has not updated for this many of its periods has stopped. */
const MAX_MISSED_PERIODS = 2.5;
/** Timers with a shorter period are too irregular for an early update to mean anything. */
const MIN_REGULAR_PERIOD_MS = 400;
/** A busy page may render several steps of a counter at once. */
const MAX_STEPS_AT_ONCE = 4;

/** How one element's content has changed over time. */
class UpdateHistory {
  text?: string;
  /** How often each text, ignoring its numbers, has been written between actions. */
  readonly patterns = new Map<string, number>();
  /** The number of writes since the last action. `changes` counts only those that altered the text. */
  writes = 0;
  changes = 0;
  epoch = -1;
  /** The element is rewritten without any action. With `varies`, its text also changes without any action. */
  rewrites = false;
  varies = false;
  /** The indexes of the numbers in the text that have changed without any action. */
  readonly tickingNumbers = new Set<number>();
  changedAt = 0;
  period = 0;
  /** How much the numbers changed in the last update. */
  step = 0;
  /**
   * The text changed since the last report. With `causedByAction`, it did so in a way that does not fit its history.
   */
  changed = false;
  causedByAction = false;
  /**
   * It took its usual step while input was being handled. That is ambiguous, because React flushes pending updates
   * then.
   */
  maybeCausedByAction = false;
  nodes: Node[] = [];

  isLate(now: number): boolean {
    return now - this.changedAt > Math.max(this.period * MAX_MISSED_PERIODS, MIN_REGULAR_PERIOD_MS);
  }

  takesUsualStep(text: string, now: number): boolean {
    const isRunning = this.varies && this.period < MIN_REGULAR_PERIOD_MS && !this.isLate(now);
    return isRunning && distance(this.text ?? '', text) <= this.step * MAX_STEPS_AT_ONCE;
  }

  isNoise(pattern: string, now: number): boolean {
    if (this.causedByAction || (this.patterns.get(pattern) ?? 0) < 2) return false;
    return this.changed ? this.varies && !this.isLate(now) : this.rewrites;
  }
}

/** The indexes of the numbers that differ between two texts that are otherwise the same. */
function changedNumbers(before: string, after: string): number[] {
  const earlier = before.match(NUMBER_PATTERN) ?? [];
  return (after.match(NUMBER_PATTERN) ?? []).flatMap((number, n) => (number === earlier[n] ? [] : n));
}

/** The total difference between the numbers of two texts. NaN if one that changed is a time or a date. */
function distance(before: string, after: string): number {
  const [earlier, later] = [before.match(NUMBER_PATTERN) ?? [], after.match(NUMBER_PATTERN) ?? []];
  return changedNumbers(before, after).reduce((sum, n) => sum + Math.abs(Number(later[n]) - Number(earlier[n])), 0);
}

function sampleOf(node: Node): string {
  if (node instanceof Text) return node.substringData(0, MAX_SAMPLE_CHARS);
  return node instanceof Element ? node.textContent : '';
}

export class NoiseFilter {
  private readonly histories = new WeakMap<Node, UpdateHistory>();
  private touched = new Set<UpdateHistory>();
  private written = new WeakMap<Node, { history: UpdateHistory; pattern: string }>();
  private epoch = 0;
  private acting = false;

  beginAction(): void {
    this.acting = true;
    this.epoch++;
  }

  /** `byInput` means that the mutations happened while an input event was being handled. */
  record(records: MutationRecord[], byInput: boolean): void {
    const now = runningTime();
    const byTarget = Map.groupBy(records, ({ target }) => target);
    for (const [target, group] of byTarget) {
      if (this.touched.size >= MAX_HISTORIES && !this.histories.has(target)) continue;
      const content = group.filter(({ type }) => type !== 'attributes');
      const added = content.flatMap((it) => (it.type === 'characterData' ? it.target : [...it.addedNodes]));
      const removed = content.flatMap((it) => [...it.removedNodes]);
      const gauge = group.find(({ attributeName }) => /^(value|aria-value(now|text))$/.test(attributeName ?? ''));
      let text;
      if (content.length) text = (added.length ? added : removed).map(sampleOf).join('');
      else if (gauge?.attributeName) text = (target as Element).getAttribute(gauge.attributeName) ?? '';
      else continue;

      const history = this.histories.get(target) ?? new UpdateHistory();
      this.histories.set(target, history);
      this.touched.add(history);
      // Only the start of a long text is compared, so a long text is never treated as noise.
      if (text.length > MAX_SAMPLE_CHARS * 10 || (byInput && !history.takesUsualStep(text, now)))
        history.causedByAction = true;
      else this.advance(history, text, now);
      history.maybeCausedByAction ||= byInput;
      history.nodes = content.length ? added : [target];
      const entry = { history, pattern: withoutNumbers(text.slice(0, MAX_SAMPLE_CHARS * 10)) };
      for (const node of [...history.nodes, ...removed]) this.written.set(node, entry);
    }
  }

  private advance(history: UpdateHistory, text: string, now: number): void {
    const changed = text !== history.text;
    if (history.epoch !== this.epoch) [history.epoch, history.writes, history.changes] = [this.epoch, 0, 0];
    if (changed && history.varies && history.isLate(now)) [history.varies, history.changes] = [false, 0];
    if (changed && history.text !== undefined && withoutNumbers(history.text) === withoutNumbers(text)) {
      const moved = changedNumbers(history.text, text).filter((number) => !history.tickingNumbers.has(number));
      history.causedByAction ||= history.varies && moved.length > 0;
      if (!this.acting && !history.varies) for (const number of moved) history.tickingNumbers.add(number);
    }
    if (this.acting) {
      const early = history.period >= MIN_REGULAR_PERIOD_MS && now - history.changedAt < history.period / 2;
      history.causedByAction ||= changed && early;
    } else {
      const pattern = withoutNumbers(text);
      if (history.patterns.size >= MAX_PATTERNS && !history.patterns.has(pattern)) history.patterns.clear();
      history.patterns.set(pattern, (history.patterns.get(pattern) ?? 0) + 1);
      history.rewrites ||= ++history.writes >= 2;
      // The first write only establishes the text. It takes two changes after that to show that it varies.
      if (changed && history.text !== undefined) history.varies ||= ++history.changes >= 2;
      if (changed) [history.period, history.step] = [now - history.changedAt, distance(history.text ?? text, text)];
      if (history.varies) trackStalls();
    }
    if (changed) [history.text, history.changedAt, history.changed] = [text, now, true];
  }

  isNoisy(node: Node): boolean {
    const entry = this.written.get(node);
    return entry !== undefined && entry.history.isNoise(entry.pattern, runningTime());
  }

  /** Returns `changes` without the noise. `inputTarget` is the element that received the action's input. */
  filter(changes: Change[], inputTarget?: Element): Change[] {
    const kept = this.withoutNoise(changes, inputTarget);
    if (kept.length) return kept;
    // A receipt must never say "nothing changed" if the action may have changed a number, so keep the ambiguous
    // changes.
    for (const history of this.touched) history.causedByAction ||= history.maybeCausedByAction;
    return this.withoutNoise(changes, inputTarget);
  }

  private withoutNoise(changes: Change[], inputTarget?: Element): Change[] {
    const nodes = [...this.touched].flatMap((history) => history.nodes).filter((node) => this.isNoisy(node));
    if (!nodes.length) return changes;
    const inputAncestors = new Set(inputTarget ? inclusiveAncestors(inputTarget) : []);
    const isInNoise = ({ element }: Line) => {
      const written = inclusiveAncestors(element).find((ancestor) => this.written.has(ancestor));
      return written !== undefined && !inputAncestors.has(written) && this.isNoisy(written);
    };
    const textsIn = ({ element }: Line) =>
      nodes
        .filter((node) =>
          inclusiveAncestors(node)
            .take(8)
            .some((ancestor) => ancestor === element),
        )
        .map((node) => normalizeText(sampleOf(node)));
    return changes.filter((change) => {
      if (change.kind !== 'changed') return !isInNoise(change.line);
      const [before, after] = [plainText(change.before), plainText(change.line)];
      if (isInNoise(change.line) && withoutNumbers(before) === withoutNumbers(after)) return false;
      return !differsOnlyIn(before, after, textsIn(change.line));
    });
  }

  /** Ends the action, if there is one, and forgets what has been reported. */
  reset(): void {
    for (const history of this.touched)
      Object.assign(history, { changed: false, causedByAction: false, maybeCausedByAction: false, nodes: [] });
    this.touched = new Set();
    this.written = new WeakMap();
    this.acting = false;
  }
}

/** Whether `before` and `after` differ only in the places where `after` has one of `parts`. */
function differsOnlyIn(before: string, after: string, parts: string[]): boolean {
  const [first, ...middle] = parts.filter(Boolean).reduce<string[]>(
    (pieces, part) => {
      const n = pieces.findIndex((piece) => piece.includes(part));
      const piece = pieces[n] ?? '';
      const at = piece.indexOf(part);
      return n < 0 ? pieces : pieces.toSpliced(n, 1, piece.slice(0, at), piece.slice(at + part.length));
    },
    [after],
  );
  const last = middle.pop();
  if (first === undefined || last === undefined || !before.startsWith(first) || !before.endsWith(last)) return false;
  let at = first.length;
  return middle.every((piece) => (at = before.indexOf(piece, at)) >= 0);
}
