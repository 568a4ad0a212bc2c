// Reads the outline of a document or of one element, and serialises it for the hub.
import type { NodeId, OutlineLine } from '../../../protocol';
import { connectedElementOf, encloses, focusedElement, idOf, isRendered, roleOf } from '../dom';
import { findCovers } from '../dom/legibility';
import { markOf } from './controls';
import { flatten, label, plainText, serializeMark, type Block, type Item, type Line, type PlacedLine } from './model';
import { detailsOf } from './states';
import { walk } from './walker';

export function serializeLines(placed: PlacedLine[]): OutlineLine[] {
  const focused = focusedElement();
  return placed.map(({ line, depth, bullet }) => {
    const { kind, element, inView } = line;
    const marks = line.marks.map(serializeMark);
    if (kind === 'heading')
      marks.push(serializeMark({ element, role: 'heading', name: plainText(line), guessed: false }));
    const text = `${bullet}${line.text}${kind === 'control' && element === focused ? ' focused' : ''}`;
    return [kind, depth, inView, text, marks];
  });
}

const anchorOf = ({ marks, element }: Line) => marks[0]?.element ?? element;

/** An element for each line after the first unread part. Offsets there are not those of the whole outline. */
export function anchorsAfterUnread(placed: PlacedLine[]): [number, NodeId][] {
  const first = placed.findIndex(({ line }) => line.unread);
  return first < 0 ? [] : placed.slice(first).map(({ line }, n) => [first + n, idOf(anchorOf(line))]);
}

/** The first line that has the element. One past the limit of the outline is at the note which says so. */
export function locateAnchor(placed: PlacedLine[], anchor: NodeId): [number, NodeId][] {
  const element = connectedElementOf(anchor);
  let at = placed.findIndex(({ line }) => line.element === element || line.marks.some((it) => it.element === element));
  if (at < 0 && element && placed.at(-1)?.line.kind === 'note') at = placed.length - 1;
  return at < 0 ? [] : [[at, anchor]];
}

/**
 * Reads `scope`, or the whole document, without updating the baseline. `knownOutline` may save reading the whole
 * document.
 */
export function readUncached(
  scope: Element | undefined,
  reveal: boolean,
  knownOutline?: () => Block | undefined,
): PlacedLine[] {
  const outlineOf = (root: Element) => blockOf(root, walk(root, reveal));
  const readWhole = () => flatten(knownOutline?.() ?? outlineOf(document.documentElement));
  if (!scope) return readWhole();
  if (roleOf(scope) === 'heading') {
    const section = sectionOf(scope, readWhole());
    if (section) return section;
  }
  findCovers();
  const placed = flatten(outlineOf(scope));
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
