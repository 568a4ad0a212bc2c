// Works out which row of a list, table or board each mark is in. It reads the outline and not the DOM, because the DOM
// no longer says what an earlier outline showed.
import { attribute, tagOf } from '../dom';
import { MAX_MERGED_ELEMENTS } from './blocks';
import { isBlock, linesOf, plainText, type Block, type Line, type LineElement } from './model';

/** Controls whose names are the page's content, as opposed to commands such as "Delete". */
const CONTENT_ROLES = /^(clickable|draggable|option|treeitem|tab)$/;
/** A count, as in "Inbox (3)" or "3 items". It changes without making its page another page. */
const COUNT = /\(\d+\)|(?<!\S)\d+(?= \p{L})/gu;

/** A block with its position in the outline. */
export class Branch {
  /** The block is a row by its markup, or because its siblings look like it and have the same controls. */
  isRow: boolean;
  /** The row is a card, or has the same controls as its siblings, so it is a record of its own. */
  isRecord: boolean;
  readonly depth: number;
  readonly children: Branch[] = [];
  private knownLines?: Line[];
  private knownWords?: string;
  private knownOwnWords?: string;

  constructor(
    readonly block: Block,
    readonly parent?: Branch,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    const isCard = block.items.length > 0 && CONTENT_ROLES.test(block.head?.marks[0]?.role ?? '');
    parent?.children.push(this);
    this.isRecord = isCard;
    this.isRow = block.bullet !== undefined || isCard || /^(li|tr|article)$/.test(tagOf(block.element));
  }

  get lines(): Line[] {
    return (this.knownLines ??= linesOf(this.block));
  }

  get isSmall(): boolean {
    return this.block.size <= MAX_MERGED_ELEMENTS;
  }

  /** All that the block says, without states such as `checked`. A large block is known by its first line. */
  get words(): string {
    return (this.knownWords ??= (this.isSmall ? this.lines : this.lines.slice(0, 1)).map(wordsOf).join('\n'));
  }

  /** What the block says apart from the records in it, as a board's column does apart from its cards. */
  get ownWords(): string {
    return (this.knownOwnWords ??= [
      ...[this.block.head ?? [], ...this.block.items].flat().flatMap((item) => (isBlock(item) ? [] : wordsOf(item))),
      ...this.children.flatMap((child) => (child.isRecord ? [] : child.ownWords || [])),
    ].join('\n'));
  }

  /** This branch and those around it, innermost first. */
  get path(): Branch[] {
    const path: Branch[] = [this];
    for (let at = this.parent; at; at = at.parent) path.push(at);
    return path;
  }
}

export interface Place {
  mark: LineElement;
  line: Line;
  branch: Branch;
  /** Another mark has the same role and name. */
  isRepeated: boolean;
  /** The rows around the mark, innermost first. Empty unless one of them says more than the mark's own name. */
  rows: Branch[];
  /** The headings that the mark is under. */
  headings: string;
  /** The last text before the mark that is in no row, which may say whose rows these are. */
  caption: string;
}

function wordsOf(line: Line): string {
  if (line.kind === 'heading') return plainText(line);
  if (line.kind === 'text') return plainText(line).replace(/(?<=\|) row\b[^|]*$|(?<=\|) [a-z -]+$/, '');
  return `${line.marks[0]?.name ?? ''}${/ = "(?:\\.|[^"\\])*"/.exec(line.text)?.[0] ?? ''}`;
}

export function isContent({ kind, marks }: Line): boolean {
  return kind === 'text' || kind === 'heading' || (kind === 'control' && CONTENT_ROLES.test(marks[0]?.role ?? ''));
}

export const withoutCounts = (line: Line) => wordsOf(line).replace(COUNT, '');

function commonAncestor(a: Branch, b: Branch): Branch {
  while (a !== b) {
    if (a.depth >= b.depth) a = a.parent ?? b;
    else b = b.parent ?? a;
  }
  return a;
}

/** Marks as rows the look-alike siblings that each hold one of `namesakes`. */
function inferRows(namesakes: Place[]): void {
  const list = namesakes.map(({ branch }) => branch).reduce(commonAncestor);
  const items = new Set(namesakes.flatMap(({ branch }) => branch.path.find((it) => it.parent === list) ?? []));
  const lookOf = ({ block: { element } }: Branch) => `${tagOf(element)} ${attribute(element, 'class')?.split(' ')[0]}`;
  for (const alike of Map.groupBy(items, lookOf).values())
    if (alike.length > 1) for (const it of alike) it.isRow = it.isRecord = true;
}

function saysMoreThan(row: Branch, { mark, line }: Place): boolean {
  if (!row.isSmall) return false;
  if (row.block.element === mark.element) return /^(li|tr)$/.test(tagOf(mark.element)) || row.lines.length > 1;
  return row.lines.some((it) => isContent(it) && (it !== line || wordsOf(it) !== mark.name));
}

/** Every mark of the outline, in reading order. */
export function placesIn(root: Block): Place[] {
  const all: { line: Line; branch: Branch; places: Place[] }[] = [];
  const add = (line: Line, branch: Branch) => {
    const places = line.marks.map((mark) => ({
      mark,
      line,
      branch,
      isRepeated: false,
      rows: [],
      headings: '',
      caption: '',
    }));
    all.push({ line, branch, places });
  };
  const visit = (branch: Branch) => {
    const { head, items } = branch.block;
    if (head) add(head, branch);
    for (const item of items) {
      if (isBlock(item)) visit(new Branch(item, branch));
      else add(item, branch);
    }
  };
  visit(new Branch(root));

  const places = all.flatMap((it) => it.places);
  for (const namesakes of Map.groupBy(places, ({ mark }) => `${mark.role} ${mark.name}`).values()) {
    if (namesakes.length < 2) continue;
    for (const place of namesakes) place.isRepeated = true;
    inferRows(namesakes);
  }
  let [titles, headings, caption] = [[] as string[], '', ''];
  for (const { line, branch, places } of all) {
    const rows = branch.path.filter((it) => it.isRow);
    for (const place of places)
      Object.assign(place, { headings, caption, rows: rows.some((row) => saysMoreThan(row, place)) ? rows : [] });
    if (rows.length) continue;
    if (line.kind === 'text') caption = withoutCounts(line);
    if (!line.level) continue;
    titles = titles.slice(0, line.level);
    titles[line.level - 1] = withoutCounts(line);
    [headings, caption] = [titles.join('\n'), ''];
  }
  return places;
}
