// When most of a page has changed, a comparison with the old page says little, so the receipt gives the new page.
import type { ChangeLine } from '../../../protocol';
import { MAX_LINES, weightOf } from './change-lines';
import type { Change } from './diff';
import { withBriefHoverRuns } from './hover-runs';
import { withBriefLookAlikes } from './look-alikes';
import { flatten, serializeMark, type Block, type PlacedLine } from './model';
import { groupAt, withSidePanesFolded } from './side-panes';

const MIN_LOST_LINES = 20;
const MIN_LOST_SHARE = 0.6;
/** At a new URL the lines that two views share are mostly chance, so less is needed, and new lines count too. */
const MIN_CHANGES_AT_NEW_URL = 30;
const MIN_CHANGED_SHARE_AT_NEW_URL = 0.5;
const MAX_INDENT = 12;
/** A short group is often a part of a record, which no reply may have shown yet. The hub folds what one has shown. */
const MAX_UNFOLDED_LINES = 6;

const textOf = (placed: PlacedLine[]) => placed.map(({ line }) => line.text).join('\n');

/** Returns undefined if most of the page is as it was. */
export function describeNewContent(
  changes: Change[],
  root: Block,
  oldRoot: () => Block,
  isNewUrl: boolean,
): { lines: ChangeLine[]; unsent: number } | undefined {
  const count = (wanted: Change['kind']) => changes.filter(({ kind }) => kind === wanted).length;
  const lost = count('removed') + count('changed') + count('replaced');
  const mayBeNewView = isNewUrl && changes.length >= MIN_CHANGES_AT_NEW_URL;
  if (lost < MIN_LOST_LINES && !mayBeNewView) return undefined;
  const all = flatten(root);
  const isNewView = mayBeNewView && changes.length >= all.length * MIN_CHANGED_SHARE_AT_NEW_URL;
  const oldLength = all.length - count('added') + count('removed');
  if (!isNewView && lost < Math.max(MIN_LOST_LINES, oldLength * MIN_LOST_SHARE)) return undefined;

  const placed = withSidePanesFolded(withBriefLookAlikes(withBriefHoverRuns(all)));
  const changed = new Set(changes.map(({ line }) => line.element));
  const old = withBriefLookAlikes(withBriefHoverRuns(flatten(oldRoot())));
  const oldGroups = new Set(old.flatMap(({ line }, n) => (line.kind === 'group' ? textOf(groupAt(old, n)) : [])));
  const lines: ChangeLine[] = [{ text: 'most of the page changed, and it now shows:', marks: [], weight: 'urgent' }];
  let next = 0;
  for (const [n, { line, depth, bullet }] of placed.entries()) {
    if (n < next) continue;
    if (lines.length >= MAX_LINES) return { lines, unsent: placed.length - n };
    let text = `${' '.repeat(Math.min(depth, MAX_INDENT))}${bullet}${line.text}`;
    const group = line.kind === 'group' ? groupAt(placed, n) : [];
    if (
      group.length > MAX_UNFOLDED_LINES &&
      oldGroups.has(textOf(group)) &&
      !group.some((it) => changed.has(it.line.element))
    )
      [text, next] = [`${text} … ${group.length - 1} lines, unchanged`, n + group.length];
    lines.push({ text, marks: line.marks.map(serializeMark), weight: weightOf(line) });
  }
  return { lines, unsent: 0 };
}
