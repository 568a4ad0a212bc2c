// A heat map or a seating plan has hundreds of boxes that can be clicked, and that read alike. They are named once.
import { SLOT, type PlacedLine } from './model';

const MIN_RUN = 12;
/** A reply is cut between lines, so one line must not hold a whole run. */
const MAX_REFS_PER_LINE = 50;

const isUnnamedBox = ({ line: { kind, marks } }: PlacedLine) =>
  kind === 'control' && marks.length === 1 && marks[0]?.role === 'clickable' && marks[0].guessed;

/** Keeps the first line of each such run, and gives only the refs of the rest. */
export function withBriefLookAlikes(placed: PlacedLine[]): PlacedLine[] {
  const kept: PlacedLine[] = [];
  for (let start = 0; start < placed.length;) {
    const first = placed[start] as PlacedLine;
    const isAlike = (other?: PlacedLine) => other?.line.text === first.line.text && other.depth === first.depth;
    kept.push(first);
    let end = ++start;
    if (isUnnamedBox(first)) while (isAlike(placed[end])) end++;
    if (end - start < MIN_RUN) for (const entry of placed.slice(start, end)) kept.push(entry);
    else {
      for (let at = start; at < end; at += MAX_REFS_PER_LINE) {
        const lines = placed.slice(at, Math.min(end, at + MAX_REFS_PER_LINE)).map(({ line }) => line);
        const marks = lines.flatMap((line) => line.marks);
        const text = `same:${` ${SLOT}`.repeat(marks.length)}`;
        kept.push({ ...first, line: { ...first.line, marks, text, inView: lines.some((line) => line.inView) } });
      }
    }
    start = end;
  }
  return kept;
}
