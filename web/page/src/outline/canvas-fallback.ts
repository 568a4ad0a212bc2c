// Reads the content that a page puts inside a canvas to tell screen readers what it draws. It has no boxes, so it is
// read as text and gets no refs.
import { attribute, normalizeText, shorten } from '../dom';
import type { Line } from './model';

const MAX_LINES = 30;
const MAX_LINE_CHARS = 300;
const MAX_NODES = 5000;
const SKIPPED = 'script, style, template, textarea, [hidden], [aria-hidden=true]';
const LINE = 'canvas, tr, [role=row], p, li, div, h1, h2, h3, h4, h5, h6, caption';
const CELL = 'td, th, [role$=cell], [role$=header]';
const UNSUPPORTED = /\bbrowser\b.*\bsupport|\bsupport.*\b(canvas|browser)\b|\bcanvas\b.*\bsupport/i;

function textOf(line: Element, texts: Node[]): string {
  const joined = (nodes: Node[] = []) => normalizeText(nodes.map((it) => shorten(it.nodeValue ?? '', 1000)).join(''));
  if (!line.matches('tr, [role=row]')) return joined(texts);
  const byCell = Map.groupBy(texts, (text) => text.parentElement?.closest(CELL));
  const cells = [...line.querySelectorAll(CELL)].map((cell) => joined(byCell.get(cell)).replaceAll('|', '\\|'));
  return `| ${cells.join(' | ')} |`;
}

export function fallbackLinesOf(canvas: Element, inView: boolean): Line[] {
  const walker = document.createTreeWalker(canvas, NodeFilter.SHOW_TEXT);
  const nodes: Node[] = [];
  for (let node; nodes.length < MAX_NODES && (node = walker.nextNode());) nodes.push(node);
  const byLine = Map.groupBy(
    nodes.filter(({ parentElement }) => !canvas.contains(parentElement?.closest(SKIPPED) ?? null)),
    ({ parentElement }) =>
      parentElement?.closest('canvas tr, canvas [role=row]') ?? parentElement?.closest(LINE) ?? canvas,
  );
  const all = [...byLine].map(([line, texts]) => textOf(line, texts)).filter(Boolean);
  if (all.length === 1 && UNSUPPORTED.test(all.join())) return [];
  const texts = all.slice(0, MAX_LINES).map((text) => shorten(text, MAX_LINE_CHARS));
  const grid = canvas.querySelector('[aria-rowcount]');
  const rows = Number(grid && attribute(grid, 'aria-rowcount'));
  if (rows > texts.length) texts.push(`… ${rows} rows in all`);
  else if (all.length > texts.length || nodes.length === MAX_NODES) texts.push('… and more');
  return texts.map((text) => ({ kind: 'text', text, marks: [], element: canvas, inView }));
}
