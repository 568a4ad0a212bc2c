// Chooses what the outline of a large page reads at first: its start, what is in and after the viewport, and its main
// headings. A reply has no room for more, so the rest is only measured.
import type { UnreadPart } from '../../../protocol';
import { attribute, boxOf, focusedElement, inclusiveAncestors, rangeOf, tagOf } from '../dom';
import { fixedSelector } from '../dom/style-rules';
import { cachedUntilMicrotask } from '../runtime/collections';
import { hasManyDescendants, type SkipRule } from './unread';

/** A page of up to this many elements is always read whole. */
export const MAX_ELEMENTS_READ_WHOLE = 10_000;
/** Even a table of digits takes this many characters for each element. */
const MIN_CHARS_PER_ELEMENT = 4;
/** Allowances are multiples of this, so that calls with similar budgets can share an outline. */
const ALLOWANCE_STEP = 2500;
const ELEMENTS_PER_HEADING = 25;
const MAX_LANDMARKS = 50;
/** Among very many siblings only every nth is measured. Those between two on one side of the viewport are there too. */
const SAMPLING_STEP = 32;
const MIN_SAMPLED_SIBLINGS = 500;

const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const LANDMARKS = 'main, nav, aside, footer, search, [role=main], [role=navigation], [role=contentinfo]';
/** These may show in the viewport wherever their parents are, or hold a document of their own. */
const ALWAYS_READ = `dialog, [popover], [role$=dialog], [role=alert], [role=menu], [style*=fixed], iframe, frame, object,
  embed`;

export const elementCount = () => document.getElementsByTagName('*').length;

type Side = 'above' | 'near' | 'below';

/** Where a node is in relation to the viewport. Undefined for text, and for an element that takes no space. */
function sideOf(node: Node | undefined): Side | undefined {
  const box = extentOf(node);
  if (!box) return undefined;
  return box.top > 2 * innerHeight ? 'below' : box.bottom < -innerHeight ? 'above' : 'near';
}

/** Includes content that overflows the element's own box, or that is laid out without one. */
function extentOf(node: Node | undefined): { top: number; bottom: number } | undefined {
  if (!(node instanceof Element)) return undefined;
  const { top, height } = boxOf(node);
  if (height) return { top, bottom: top + Math.max(height, node.scrollHeight) };
  if (!node.firstChild || getComputedStyle(node).display === 'none') return undefined;
  const content = rangeOf(node).getBoundingClientRect();
  return content.height ? content : undefined;
}

function levelOf(heading: Element): number {
  return Number(attribute(heading, 'aria-level') ?? /^h(\d)$/.exec(tagOf(heading))?.[1]) || 2;
}

const landmarksAndHeadings = cachedUntilMicrotask(() => {
  const alwaysRead = [ALWAYS_READ, fixedSelector(document)].filter(Boolean).join();
  const found = [...document.querySelectorAll(`${HEADINGS}, ${LANDMARKS}, ${alwaysRead}`)];
  const matching = (selector: string) => found.filter((element) => element.matches(selector));
  return { headings: matching(HEADINGS), landmarks: matching(LANDMARKS), alwaysRead: matching(alwaysRead) };
});

/** The highest headings, and among equals those from the viewport on. */
function mainHeadings(headings: Element[], count: number): Element[] {
  const from = headings.findIndex((heading) => /near|below/.test(sideOf(heading) ?? ''));
  const onward = from < 0 ? headings.toReversed() : [...headings.slice(from), ...headings.slice(0, from).reverse()];
  const byLevel = [...Map.groupBy(onward, levelOf)].sort(([a], [b]) => a - b);
  return byLevel.flatMap(([, alike]) => alike.slice(0, count)).slice(0, count);
}

/** The elements that are read wherever they are, with their ancestors. */
function wantedElements(allowance: number): Set<Node> {
  const { headings, landmarks, alwaysRead } = landmarksAndHeadings();
  const main = mainHeadings(headings, allowance / ELEMENTS_PER_HEADING);
  const wanted = new Set<Node>();
  for (const element of [...alwaysRead, ...landmarks.slice(0, MAX_LANDMARKS), ...main, focusedElement()]) {
    for (const ancestor of element ? inclusiveAncestors(element) : []) {
      if (wanted.has(ancestor)) break;
      wanted.add(ancestor);
    }
  }
  return wanted;
}

/** The number of siblings from `start` on that are far from the viewport and not wanted. */
function countFarSiblings(siblings: Node[], start: number, wanted: Set<Node>): number {
  const isWanted = (node?: Node) => node !== undefined && wanted.has(node);
  let side = isWanted(siblings[start]) ? undefined : sideOf(siblings[start]);
  if (!side || side === 'near') return 0;
  let step = siblings.length < MIN_SAMPLED_SIBLINGS ? 1 : SAMPLING_STEP;
  let end = start + 1;
  for (let n = end, checked = end; n < siblings.length;) {
    while (checked <= n && !isWanted(siblings[checked])) checked++;
    const next: Side | undefined = checked <= n ? 'near' : sideOf(siblings[n]);
    if (!next) n++;
    else if (next !== side && step > 1) [n, step] = [end, 1];
    else if (next === 'near') break;
    else {
      [side, end] = [next, n + 1];
      // Pages append their overlays, so the last siblings are all measured.
      n += n + 2 * step < siblings.length ? step : 1;
    }
  }
  return end - start;
}

/**
 * How many elements are read after the last one in view, to be sure of filling `budget` characters. Undefined if the
 * page is to be read whole.
 */
export function allowanceFor(budget: number): number | undefined {
  const allowance = Math.ceil(budget / MIN_CHARS_PER_ELEMENT / ALLOWANCE_STEP) * ALLOWANCE_STEP;
  if (elementCount() <= Math.max(MAX_ELEMENTS_READ_WHOLE, allowance)) return undefined;
  // The reply shows the target of the URL's fragment, and a smooth scroll may not have reached it yet.
  const target = location.hash ? document.querySelector(':target') : null;
  return target && /above|below/.test(sideOf(target) ?? '') ? undefined : allowance;
}

export function skipFarContent(allowance: number): SkipRule {
  let wanted: Set<Node> | undefined;
  return ({ parent, siblings, start, readSinceView }) =>
    readSinceView > allowance && hasManyDescendants(parent, siblings)
      ? countFarSiblings(siblings, start, (wanted ??= wantedElements(allowance)))
      : 0;
}

/** The level of the highest heading in each element that has one. */
const headingLevels = cachedUntilMicrotask(() => {
  const levels = new Map<Node, number>();
  for (const heading of landmarksAndHeadings().headings) {
    const level = levelOf(heading);
    for (let at: Element | null = heading; at && level < (levels.get(at) ?? Infinity); at = at.parentElement)
      levels.set(at, level);
  }
  return levels;
});

export function describeUnread(nodes: Node[]): UnreadPart {
  const [first, last, levels] = [extentOf(nodes[0]), extentOf(nodes.at(-1)), headingLevels()];
  const height = first && last ? Math.max(first.bottom, last.bottom) - Math.min(first.top, last.top) : 0;
  const level = nodes.reduce((highest, node) => Math.min(highest, levels.get(node) ?? Infinity), Infinity);
  return { screens: height / Math.max(innerHeight, 1), headingLevel: level < Infinity ? Math.max(level, 1) | 0 : null };
}
