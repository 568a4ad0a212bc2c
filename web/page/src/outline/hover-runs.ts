// Many lists show the same buttons on whichever row the pointer is over. Their names are given once.
import { SLOT, type Line } from './model';

const isHoverControl = (line?: Line) => line?.kind === 'control' && line.text.endsWith(' on hover');

/** Replaces each run of hover controls that reads like the run before it with one line of their refs. */
export function withBriefHoverRuns<Entry extends { line: Line }>(entries: Entry[]): Entry[] {
  const kept: Entry[] = [];
  let previous = '';
  for (let start = 0; start < entries.length;) {
    const first = entries[start] as Entry;
    let end = start;
    while (isHoverControl(entries[end]?.line)) end++;
    if (end === start) {
      kept.push(first);
      start++;
      continue;
    }
    const run = entries.slice(start, end);
    const text = run.map(({ line }) => line.text).join('\n');
    const marks = run.flatMap(({ line }) => line.marks);
    if (text !== previous || run.length < 2) for (const entry of run) kept.push(entry);
    else
      kept.push({ ...first, line: { ...first.line, marks, text: `same on hover:${` ${SLOT}`.repeat(marks.length)}` } });
    [previous, start] = [text, end];
  }
  return kept;
}
