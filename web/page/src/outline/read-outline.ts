// Reads the outline of a document or of one element, and serialises it for the hub.
import type { OutlineLine } from '../../../protocol';
import { encloses, focusedElement, isRendered, roleOf } from '../dom';
import { findCovers } from '../dom/legibility';
import { markOf } from './controls';
import { flatten, label, plainText, serializeMark, type Block, type Item, type PlacedLine } from './model';
import { detailsOf } from './states';
import { walk } from './walker';

export function serializeLines(placed: PlacedLine[]): OutlineLine[] {
  const focused = focusedElement();
  return placed.map(({ line, depth, bullet }) => {
    const { kind, element, inView } = line;
    const marks = line.marks.map(serializeMark);
    if (kind === 'heading')
      marks.push(serializeMark({ element, role: 'heading', name: plainText(line), guessed: false }));
    const text = `${bullet ? '• ' : ''}${line.text}${kind === 'control' && element === focused ? ' focused' : ''}`;
    return [kind, depth, inView, text, marks];
  });
}

/** Reads `scope`, or the whole document, without using or updating the baseline. */
export function readUncached(scope: Element | undefined, reveal: boolean): PlacedLine[] {
  const element = scope ?? document.documentElement;
  const read = (root: Element) => flatten(blockOf(root, walk(root, reveal)));
  if (!scope) return read(element);
  if (roleOf(scope) === 'heading') {
    const section = sectionOf(scope, read(document.documentElement));
    if (section) return section;
  }
  findCovers();
  const placed = read(scope);
  return placed.length || !isRendered(scope) ? placed : lineForHiddenInput(scope, reveal);
}

function blockOf(element: Element, items: Item[]): Block {
  return { element, items, size: 0 };
}

/**
 * The lines of a heading's section, which ends at the next heading of the same or a higher rank, or with its landmark.
 */
function sectionOf(heading: Element, all: PlacedLine[]): PlacedLine[] | undefined {
  const start = all.findIndex(({ line }) => line.element === heading && line.kind === 'heading');
  const level = all[start]?.line.level;
  if (!level) return undefined;
  const isGroup = ({ line }: PlacedLine) => line.kind === 'group' || line.kind === 'dialog';
  const group = all.slice(0, start).findLast((above) => isGroup(above) && encloses(above.line.element, heading));
  const inside = group ? group.depth + 1 : 0;
  let innerGroup = Infinity;
  const end = all.findIndex((below, n) => {
    if (n <= start || below.depth > innerGroup) return false;
    innerGroup = isGroup(below) ? below.depth : Infinity;
    return below.depth < inside || (below.line.level ?? Infinity) <= level;
  });
  const section = all.slice(start, end < 0 ? undefined : end);
  const shallowest = section.reduce((least, { depth }) => Math.min(least, depth), Infinity);
  return section.map((it) => ({ ...it, depth: it.depth - shallowest }));
}

/** A hidden input is listed at its label, so reading the input itself gives no lines. This builds one for it. */
function lineForHiddenInput(element: Element, reveal: boolean): PlacedLine[] {
  if (!(element instanceof HTMLInputElement)) return [];
  const mark = markOf(element, roleOf(element));
  return flatten({
    kind: 'control',
    text: label(mark) + detailsOf(mark, reveal),
    marks: [mark],
    element,
    inView: true,
  });
}
