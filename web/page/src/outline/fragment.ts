// Finds the part of the outline that the URL's fragment points to.
import { encloses } from '../dom';
import type { Line, PlacedLine } from './model';

/** A shorter outline is given whole. */
const MIN_OUTLINE_LINES = 60;
/** An anchor that marks only a position has no end of its own, so this many lines follow it. */
const LINES_AFTER_ANCHOR = 20;

/** The start and end of the target's lines. A heading at its start stands for that heading's section. */
export function fragmentRange(placed: PlacedLine[]): [number, number] | null {
  const target = document.querySelector(':target');
  if (!target || placed.length < MIN_OUTLINE_LINES) return null;
  const isInside = ({ line }: PlacedLine) => encloses(target, line.element);
  const { DOCUMENT_POSITION_FOLLOWING: follows, DOCUMENT_POSITION_DISCONNECTED: inOtherTree } = Node;
  const holdsAnchor = ({ element, kind }: Line) =>
    kind === 'heading' ? element.contains(target) : kind === 'text' && element === target.closest('p, li, dt, tr');
  const isAtOrAfter = ({ line }: PlacedLine) =>
    line.element === target ||
    (target.compareDocumentPosition(line.element) & (follows | inOtherTree)) === follows ||
    holdsAnchor(line);
  const start = placed.findIndex(isAtOrAfter);
  if (start < 0) return null;
  let end = start;
  while (end < placed.length && isInside(placed[end] as PlacedLine)) end++;
  const heading = placed.slice(start, start + 3).findIndex(({ line }, n) => line.level && (!n || start + n < end));
  const level = placed[start + heading]?.line.level;
  if (heading < 0 || !level) return [start, Math.min(Math.max(end, start + LINES_AFTER_ANCHOR), placed.length)];
  const next = placed.findIndex(({ line }, n) => n > start + heading && (line.level ?? Infinity) <= level);
  return [start, Math.max(end, next < 0 ? placed.length : next)];
}
