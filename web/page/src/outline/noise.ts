// Tells the changes of clocks, tickers and pollers from those that an action caused.
//
// An element is restless once it has changed twice between two actions. What it does after that is noise only while
// it keeps its pace, and only if the new text differs from what it has shown before in nothing but digits.
import { FIGURE, lineageOf, shapeOf, tidy } from '../dom';
import type { Change } from './diff';
import { plainText, type Line } from './model';
import { keepRunningTime, runningTime } from './running-time';

const LONGEST_SAMPLE = 2000;
const MOST_SHAPES = 50;
const MOST_BEATS = 200;
/** A beat that is late by more than this many of its periods has stopped. */
const PATIENCE = 2.5;
/** Timers faster than this are too uneven for an early beat to mean anything. */
const STEADY_MS = 400;
/** A busy page draws several steps of a counter at once. */
const MOST_STEPS_AT_ONCE = 4;

/** The history of one element's content. */
class Beat {
  text?: string;
  /** How often each text, without its digits, has been written between actions. */
  readonly shapes = new Map<string, number>();
  /** Since the last action: writes, and writes that changed the text. */
  writes = 0;
  changes = 0;
  stretch = -1;
  /** It writes of its own accord; what it writes varies of its own accord. */
  rewrites = false;
  varies = false;
  /** The figures in its text that have been seen to move by themselves. */
  readonly restless = new Set<number>();
  changedAt = 0;
  period = 0;
  /** How far its figures moved with the last beat. */
  step = 0;
  /** Since the last report: the text changed; it did so in a way that is not its habit. */
  changed = false;
  caused = false;
  /** It took its usual step while input was being handled, which is when React draws any update that is waiting. */
  doubtful = false;
  nodes: Node[] = [];

  isLate(now: number): boolean {
    return now - this.changedAt > Math.max(this.period * PATIENCE, STEADY_MS);
  }

  takesUsualStep(text: string, now: number): boolean {
    const isRunning = this.varies && this.period < STEADY_MS && !this.isLate(now);
    return isRunning && distance(this.text ?? '', text) <= this.step * MOST_STEPS_AT_ONCE;
  }

  isNoise(shape: string, now: number): boolean {
    if (this.caused || (this.shapes.get(shape) ?? 0) < 2) return false;
    return this.changed ? this.varies && !this.isLate(now) : this.rewrites;
  }
}

/** Which of a text's figures differ from those of an earlier text of the same shape. */
function movedFigures(before: string, after: string): number[] {
  const earlier = before.match(FIGURE) ?? [];
  return (after.match(FIGURE) ?? []).flatMap((figure, n) => (figure === earlier[n] ? [] : n));
}

/** How far the figures of two texts are apart in all. Not a number, unless each that moved is a plain number. */
function distance(before: string, after: string): number {
  const [earlier, later] = [before.match(FIGURE) ?? [], after.match(FIGURE) ?? []];
  return movedFigures(before, after).reduce((sum, n) => sum + Math.abs(Number(later[n]) - Number(earlier[n])), 0);
}

function sampleOf(node: Node): string {
  if (node instanceof Text) return node.substringData(0, LONGEST_SAMPLE);
  return node instanceof Element ? node.textContent : '';
}

export class Noise {
  private readonly beats = new WeakMap<Node, Beat>();
  private touched = new Set<Beat>();
  private written = new WeakMap<Node, { beat: Beat; shape: string }>();
  private stretch = 0;
  private acting = false;

  beginAction(): void {
    this.acting = true;
    this.stretch++;
  }

  /** `byInput`: the mutations happened while an input event was being handled. */
  record(records: MutationRecord[], byInput: boolean): void {
    const now = runningTime();
    const byTarget = Map.groupBy(records, ({ target }) => target);
    for (const [target, group] of byTarget) {
      if (this.touched.size >= MOST_BEATS && !this.beats.has(target)) continue;
      const content = group.filter(({ type }) => type !== 'attributes');
      const added = content.flatMap((it) => (it.type === 'characterData' ? it.target : [...it.addedNodes]));
      const removed = content.flatMap((it) => [...it.removedNodes]);
      const gauge = group.find(({ attributeName }) => /^(value|aria-value(now|text))$/.test(attributeName ?? ''));
      let text;
      if (content.length) text = (added.length ? added : removed).map(sampleOf).join('');
      else if (gauge?.attributeName) text = (target as Element).getAttribute(gauge.attributeName) ?? '';
      else continue;

      const beat = this.beats.get(target) ?? new Beat();
      this.beats.set(target, beat);
      this.touched.add(beat);
      // A long text is never noise, rather than noise by its first part alone.
      if (text.length > LONGEST_SAMPLE * 10 || (byInput && !beat.takesUsualStep(text, now))) beat.caused = true;
      else this.advance(beat, text, now);
      beat.doubtful ||= byInput;
      beat.nodes = content.length ? added : [target];
      const entry = { beat, shape: shapeOf(text.slice(0, LONGEST_SAMPLE * 10)) };
      for (const node of [...beat.nodes, ...removed]) this.written.set(node, entry);
    }
  }

  private advance(beat: Beat, text: string, now: number): void {
    const changed = text !== beat.text;
    if (beat.stretch !== this.stretch) [beat.stretch, beat.writes, beat.changes] = [this.stretch, 0, 0];
    if (changed && beat.varies && beat.isLate(now)) [beat.varies, beat.changes] = [false, 0];
    if (changed && beat.text !== undefined && shapeOf(beat.text) === shapeOf(text)) {
      const moved = movedFigures(beat.text, text).filter((figure) => !beat.restless.has(figure));
      beat.caused ||= beat.varies && moved.length > 0;
      if (!this.acting && !beat.varies) for (const figure of moved) beat.restless.add(figure);
    }
    if (this.acting) {
      const early = beat.period >= STEADY_MS && now - beat.changedAt < beat.period / 2;
      beat.caused ||= changed && early;
    } else {
      const shape = shapeOf(text);
      if (beat.shapes.size >= MOST_SHAPES && !beat.shapes.has(shape)) beat.shapes.clear();
      beat.shapes.set(shape, (beat.shapes.get(shape) ?? 0) + 1);
      beat.rewrites ||= ++beat.writes >= 2;
      // The first write only shows what the text is; it takes two more to show that it varies.
      if (changed && beat.text !== undefined) beat.varies ||= ++beat.changes >= 2;
      if (changed) [beat.period, beat.step] = [now - beat.changedAt, distance(beat.text ?? text, text)];
      if (beat.varies) keepRunningTime();
    }
    if (changed) [beat.text, beat.changedAt, beat.changed] = [text, now, true];
  }

  isNoisy(node: Node): boolean {
    const entry = this.written.get(node);
    return entry !== undefined && entry.beat.isNoise(entry.shape, runningTime());
  }

  /** `changes` without the noise. `handled` is the element that the action's input went to. */
  filter(changes: Change[], handled?: Element): Change[] {
    const kept = this.withoutNoise(changes, handled);
    if (kept.length) return kept;
    // "Nothing changed" must never be said of an action that may have moved a figure.
    for (const beat of this.touched) beat.caused ||= beat.doubtful;
    return this.withoutNoise(changes, handled);
  }

  private withoutNoise(changes: Change[], handled?: Element): Change[] {
    const nodes = [...this.touched].flatMap((beat) => beat.nodes).filter((node) => this.isNoisy(node));
    if (!nodes.length) return changes;
    const touchedByHand = new Set(handled ? lineageOf(handled) : []);
    const isInNoise = ({ element }: Line) => {
      const written = lineageOf(element).find((around) => this.written.has(around));
      return written !== undefined && !touchedByHand.has(written) && this.isNoisy(written);
    };
    const textsIn = ({ element }: Line) =>
      nodes
        .filter((node) =>
          lineageOf(node)
            .take(8)
            .some((around) => around === element),
        )
        .map((node) => tidy(sampleOf(node)));
    return changes.filter((change) => {
      if (change.kind !== 'changed') return !isInNoise(change.line);
      const [before, after] = [plainText(change.before), plainText(change.line)];
      if (isInNoise(change.line) && shapeOf(before) === shapeOf(after)) return false;
      return !differsOnlyIn(before, after, textsIn(change.line));
    });
  }

  /** Ends the action, if there is one, and forgets what has been reported. */
  settle(): void {
    for (const beat of this.touched) Object.assign(beat, { changed: false, caused: false, doubtful: false, nodes: [] });
    this.touched = new Set();
    this.written = new WeakMap();
    this.acting = false;
  }
}

/** Whether `after` is `before` with other text in the places where `parts` now stand. */
function differsOnlyIn(before: string, after: string, parts: string[]): boolean {
  const [first, ...steady] = parts.filter(Boolean).reduce<string[]>(
    (pieces, part) => {
      const n = pieces.findIndex((piece) => piece.includes(part));
      const piece = pieces[n] ?? '';
      const at = piece.indexOf(part);
      return n < 0 ? pieces : pieces.toSpliced(n, 1, piece.slice(0, at), piece.slice(at + part.length));
    },
    [after],
  );
  const last = steady.pop();
  if (first === undefined || last === undefined || !before.startsWith(first) || !before.endsWith(last)) return false;
  let at = first.length;
  return steady.every((piece) => (at = before.indexOf(piece, at)) >= 0);
}
