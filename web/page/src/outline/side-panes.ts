// A side pane is often much longer than the content beside it. A receipt shows the part of it that a person sees.
import { SLOT, type Line, type PlacedLine } from './model';

const MIN_FOLDED_LINES = 20;
/** With less than this beside it, the pane is the page's content. */
const MIN_LINES_BESIDE = 8;
const MAX_ITEM_LINES = 10;
const MAX_WIDTH_SHARE = 1 / 3;
const MIN_HEIGHT_SHARE = 1 / 2;

const mayBeSidePane = ({ kind, text }: Line) =>
  kind === 'group' && /^(navigation|complementary) | scrollable$/.test(text);

/** A pane that the URL's fragment points into is what the agent came for. */
function isAtTheSide({ element }: Line): boolean {
  if (element.matches(':target, :has(:target)')) return false;
  const { width, height } = element.getBoundingClientRect();
  return width < innerWidth * MAX_WIDTH_SHARE && height > innerHeight * MIN_HEIGHT_SHARE;
}

/** The line at `start`, and those that are indented under it. */
export function groupAt(placed: PlacedLine[], start: number): PlacedLine[] {
  let end = start + 1;
  while ((placed[end]?.depth ?? 0) > (placed[start]?.depth ?? 0)) end++;
  return placed.slice(start, end);
}

/** The lines of a pane that are below the viewport. An item that is partly in view is kept whole. */
function linesBelowView(pane: PlacedLine[]): PlacedLine[] {
  const last = pane.findLastIndex(({ line }) => line.inView);
  if (last < 1) return [];
  const depths = pane.slice(last + 1, last + 1 + MAX_ITEM_LINES).map(({ depth }) => depth);
  return depths.length ? pane.slice(last + 1 + depths.indexOf(Math.min(...depths))) : [];
}

/** Replaces the lines of each side pane that are below the viewport with a note. */
export function withSidePanesFolded(placed: PlacedLine[]): PlacedLine[] {
  const kept: PlacedLine[] = [];
  let next = 0;
  for (const [n, entry] of placed.entries()) {
    if (n < next) continue;
    const { line, depth } = entry;
    const pane = mayBeSidePane(line) ? groupAt(placed, n) : [];
    const below = linesBelowView(pane);
    const count = below.length;
    if (count < MIN_FOLDED_LINES || placed.length - pane.length < MIN_LINES_BESIDE || !isAtTheSide(line)) {
      kept.push(entry);
      continue;
    }
    const amount = below.some((it) => it.line.unread) ? 'many' : count;
    const note: Line = { ...line, kind: 'note', text: `… ${amount} more lines; read_page with ref_id ${SLOT}` };
    kept.push(...pane.slice(0, -count), { line: note, depth: depth + 1, bullet: '' });
    next = n + pane.length;
  }
  return kept;
}
