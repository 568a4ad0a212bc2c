// The outline's data model: a tree of blocks that hold lines.
import type { LineElement as SerializedMark, LineKind } from '../../../protocol';
import { idOf, safeCut, shorten } from '../dom';

/**
 * The placeholder for a ref in a line's text. The hub replaces the nth slot with the ref of the nth mark. Page text
 * never contains it.
 */
export const SLOT = '\x7f';

/** A mark: an element that gets a ref in the outline. */
export interface LineElement {
  element: Element;
  role: string;
  name: string;
  guessed: boolean;
  /** The control's visible text, if its name does not include that. */
  shows?: string;
}

export interface Line {
  kind: LineKind;
  text: string;
  marks: LineElement[];
  /** The control or group that the line describes, or the block element that holds its text. */
  element: Element;
  /** The line was in the viewport when it was read. */
  inView: boolean;
  /** The line heads a virtual list. */
  isPartlyDrawn?: boolean;
  /** A heading's level. */
  level?: number;
  /** What a line of kind `unread` stands for. */
  unread?: UnreadNodes;
}

/**
 * The flags that an element inherits from its ancestors. They are cached with a block so that it can be reread alone.
 */
export interface InheritedFlags {
  /** Text is left out because it is already listed as the name of a control or group. */
  omitText: boolean;
  /** The element appears only on hover, so only its controls are listed. */
  onHover: boolean;
  depth: number;
}

/** Adjacent children of `parent` that a walk has skipped. */
export interface UnreadNodes {
  parent: Element;
  nodes: Node[];
  flags: InheritedFlags;
}

export interface Block {
  element: Element;
  /** A line that the items are indented under. */
  head?: Line;
  items: Item[];
  /** The block is a list item. */
  bullet?: boolean;
  /** The block is a list whose items show numbers, starting with this one. */
  firstNumber?: number;
  /** The number of elements that were read to build the block. */
  size: number;
  /** The id of the last partial read that reused this block without reading it. */
  sharedIn?: number;
}

export type Item = Line | Block;

export function isBlock(item: Item): item is Block {
  return 'items' in item;
}

function hasLines(item: Item): boolean {
  return !isBlock(item) || headOf(item) !== undefined || item.items.some(hasLines);
}

/** The block's head line, unless it is a group with nothing in it. */
export function headOf({ head, items }: Block): Line | undefined {
  return head && (head.kind !== 'group' || items.some(hasLines)) ? head : undefined;
}

export interface PlacedLine {
  line: Line;
  depth: number;
  /** What stands before the line if it starts a list item, or else nothing. */
  bullet: string;
}

/** The lines of `item` in reading order. */
export function flatten(item: Item, depth = 0, placed: PlacedLine[] = [], number?: number): PlacedLine[] {
  if (!isBlock(item)) {
    placed.push({ line: item, depth, bullet: '' });
    return placed;
  }
  const start = placed.length;
  const head = headOf(item);
  if (head) placed.push({ line: head, depth, bullet: '' });
  let next = item.firstNumber;
  for (const inner of item.items) {
    flatten(inner, head || item.bullet ? depth + 1 : depth, placed, next);
    // After anything but a plain item, such as a part that was not read, the count is no longer sure.
    if (next !== undefined) next = isBlock(inner) && inner.bullet ? next + 1 : undefined;
  }
  const first = placed[start];
  if (item.bullet && first && first.line.kind !== 'group') {
    first.depth = depth;
    // A list of links or buttons reads well enough without bullets.
    const needsBullet =
      first.line.kind === 'text' ? !isOneLink(first.line) : first.line.kind === 'control' && placed.length > start + 1;
    first.bullet = !needsBullet ? '' : number === undefined ? '• ' : `${number}. `;
  }
  return placed;
}

export function linesOf(item: Item): Line[] {
  return flatten(item).map(({ line }) => line);
}

function isOneLink({ text, marks }: Line): boolean {
  return (
    marks.length === 1 &&
    text.startsWith('[') &&
    (text.endsWith(SLOT) || /^ \([a-z ,~-]+\)$/.test(text.slice(text.indexOf(SLOT) + 1)))
  );
}

/** A line's text without its refs and markup. */
export function plainText({ text, marks, kind }: Line): string {
  const words = kind === 'heading' ? text.replace(/^#+ /, '') : text;
  return marks.length ? words.replace(/\[([^[\x7f]*)\]\x7f/g, '$1').replace(/ ?\x7f/g, '') : words;
}

/** The value that a field's line shows, or '' if it has none. */
export function enteredText({ kind, text }: Line): string {
  const quoted = kind === 'control' && /\x7f = ("(?:[^"\\]|\\.)*")/.exec(text)?.[1];
  return quoted ? (JSON.parse(quoted) as string) : '';
}

export function quote(text: string): string {
  return JSON.stringify(text.replaceAll(SLOT, '').toWellFormed());
}

/** Formats a mark, as in `button "Save" ref_1`, `button ~"trash" ref_2` or `form ref_3`. */
export function label({ role, name, guessed }: LineElement): string {
  return name ? `${role} ${guessed ? '~' : ''}${quote(name)} ${SLOT}` : `${role} ${SLOT}`;
}

export function linkLabel({ name, guessed }: LineElement): string {
  return `[${guessed && name ? '~' : ''}${name}]${SLOT}`;
}

/** The hub sends a mark's name back in `FindReplacements`, so both sides must cut it to the same length. */
export const MAX_MARK_NAME_CHARS = 80;

export function serializeMark({ element, role, name }: LineElement): SerializedMark {
  return [idOf(element), role, shorten(name, MAX_MARK_NAME_CHARS)];
}

/** The part of a line between two offsets in its text, with the marks that fall in it. */
export function excerpt({ text, marks }: Line, from: number, to: number): Pick<Line, 'text' | 'marks'> {
  const start = from <= 0 ? 0 : safeCut(text, text.lastIndexOf(' ', from) + 1 || from, 'before');
  const space = text.indexOf(' ', to);
  const end = safeCut(text, Math.min(space < 0 ? text.length : space, to + 30), 'after');
  const refsBefore = (offset: number) => text.slice(0, offset).split(SLOT).length - 1;
  return {
    text: `${start ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`,
    marks: marks.slice(refsBefore(start), refsBefore(end)),
  };
}
