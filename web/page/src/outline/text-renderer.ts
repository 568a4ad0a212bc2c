// Renders visible content as Markdown or plain text.
import { attribute, collapse, nameOf, roleOf, shorten, stripInvisibleChars } from '../dom';
import { lacksRows } from '../dom/numbered-rows';
import { inColumns } from '../dom/tables';
import { isSetOff, withMarks } from '../dom/text-marks';
import { textOfIcon } from '../dom/value-icons';
import { isVirtualPane } from '../dom/virtual-lists';
import { editorPartText } from './editor-text';
import { SLOT } from './model';
import { displayedValue, renderVisible, type RenderedElement, type Renderer } from './render-visible';

// Placeholders that survive white-space collapsing. Control characters have been removed from the page's text by then.
const KEPT_BREAK = '\x01';
const KEPT_SPACE = '\x02';
const PARAGRAPH = '\x03';
const CELL = '\x04';
/** The edge of an inline box, which separates two words but not a word from the punctuation after it. */
const EDGE = '\x05';
/** A cell that spans rows is repeated in each of them, up to this length. */
const MAX_REPEATED_CHARS = 200;
const PARTIAL_NOTE = '… This has more rows than are drawn; extract with scroll reads them.';

/* eslint-disable no-control-regex */
const resolveEdges = (text: string) =>
  text.replace(/(?<=[(\x01\x02])\x05+|\x05+(?=[,.;:!?)’'\x01\x02])/g, '').replaceAll(EDGE, ' ');
function resolveBreaks(text: string): string {
  const breaks = (run: string) => (run.includes(PARAGRAPH) ? '\n\n' : run.includes('\n') ? '\n' : ' ');
  return resolveEdges(text)
    .replace(/[ \n\x03\x04]{2,}|[\x03\x04]/g, breaks)
    .trim();
}
const oneLine = (text: string) =>
  resolveEdges(text)
    .replace(/[\s\x01-\x04]+/g, ' ')
    .trim();
const protectWhitespace = (text: string) => text.replaceAll('\n', KEPT_BREAK).replaceAll(' ', KEPT_SPACE);
const restoreWhitespace = (text: string) => text.replaceAll(KEPT_BREAK, '\n').replaceAll(KEPT_SPACE, ' ');
/** Code keeps its indentation. */
const cellText = (text: string, cell?: Element) =>
  text.includes(KEPT_SPACE + KEPT_SPACE) && cell?.querySelector('pre')
    ? resolveBreaks(text).replace(/[\n\x01]+/g, ' ')
    : oneLine(text);
const prefixed = (text: string, first: string, rest: string) =>
  protectWhitespace(
    first +
      restoreWhitespace(resolveBreaks(text)).replace(/\n(?=(.?))/g, (_, next) => `\n${next ? rest : rest.trimEnd()}`),
  );
/* eslint-enable no-control-regex */

const EMPHASIS: Partial<Record<string, string>> = {
  strong: '**',
  b: '**',
  em: '*',
  i: '*',
  code: '`',
  kbd: '`',
};

/** Applies `mark` to the words of `content`, and keeps leading and trailing spaces outside the markup. */
function wrapWords(content: string, mark: (words: string) => string): string {
  const words = oneLine(content);
  return words ? `${/^\s/.test(content) ? ' ' : ''}${mark(words)}${content.endsWith(' ') ? ' ' : ''}` : content;
}

export class TextRenderer implements Renderer {
  readonly frames: Element[] = [];
  readonly readsGeneratedText = true;
  private inCode = false;
  private rowsInTable = 0;
  private tablesSeen = 0;
  private itemNumber?: number;
  /** The cells of the row that is being rendered. */
  private cells: Element[] = [];
  private readonly cellTexts = new Map<Element, string>();

  constructor(
    private readonly markdown: boolean,
    private readonly reveal: boolean,
  ) {}

  render(root: Element): string {
    return restoreWhitespace(resolveBreaks(renderVisible(root, this)));
  }

  text(text: string, { style }: RenderedElement): string {
    const spaces = style.whiteSpaceCollapse;
    if (spaces === 'collapse') return collapse(text);
    return spaces === 'preserve-breaks'
      ? text.split('\n').map(collapse).join(KEPT_BREAK)
      : protectWhitespace(stripInvisibleChars(text));
  }

  element(it: RenderedElement, content: () => string): string {
    const { element, tag, style, visible } = it;
    if (tag === 'br') return KEPT_BREAK;
    const code = editorPartText(element, tag, visible);
    if (code !== undefined) return code && `\n${protectWhitespace(code)}\n`;
    const value = displayedValue(element, this.reveal);
    if (value !== undefined) return visible ? ` ${protectWhitespace(stripInvisibleChars(value))} ` : '';
    if (/^(i?frame|object|embed)$/.test(tag)) {
      if (!visible || element.clientHeight < 4) return '';
      this.frames.push(element);
      return `${PARAGRAPH}${SLOT}${PARAGRAPH}`;
    }
    const icon = visible && textOfIcon(element);
    if (icon && !nameOf(element)) return EDGE + icon + EDGE;
    const { display } = style;
    const text = withMarks(element, tag, this.structured(it, content));
    // An icon may be all that separates two words, as in a breadcrumb trail.
    if (tag === 'svg' && visible && !text && display === 'inline') return EDGE;
    if (display === 'inline' && isSetOff(element, style)) return EDGE + text;
    if (display === 'inline' || display === 'contents' || display === 'table-cell') return text;
    if (display.startsWith('inline')) return EDGE + text + EDGE;
    const isPartial = visible && it.overflows && !text.includes(PARTIAL_NOTE) && isVirtualPane(element);
    return `\n${text}\n${isPartial ? PARAGRAPH + PARTIAL_NOTE + PARAGRAPH : ''}`;
  }

  private structured(it: RenderedElement, content: () => string): string {
    const { element, tag } = it;
    const role = roleOf(element, tag);
    if (role === 'row') return this.row(element, content);
    if (/^(cell|gridcell|columnheader|rowheader)$/.test(role)) {
      const text = content().replaceAll(CELL, '\n');
      this.cells.push(element);
      return text + CELL;
    }
    if (/^(table|grid|treegrid)$/.test(role)) {
      const outer = this.rowsInTable;
      this.rowsInTable = 0;
      const text = content();
      this.rowsInTable = outer;
      this.tablesSeen++;
      const note = it.visible && !text.includes(PARTIAL_NOTE) && lacksRows(element) ? PARTIAL_NOTE : '';
      return PARAGRAPH + text + PARAGRAPH + (note && note + PARAGRAPH);
    }
    if (role === 'list') {
      const outer = this.itemNumber;
      this.itemNumber = element instanceof HTMLOListElement ? element.start : undefined;
      const text = content();
      this.itemNumber = outer;
      return element.parentElement?.closest('li') ? text : PARAGRAPH + text + PARAGRAPH;
    }
    if (role === 'listitem') {
      const text = content();
      if (!oneLine(text)) return '';
      const bullet = this.itemNumber === undefined ? '- ' : `${this.itemNumber++}. `;
      return `\n${prefixed(text, bullet, ' '.repeat(bullet.length))}\n`;
    }
    if (this.markdown && !this.inCode) return this.markedUp(it, role, content);
    return /^(paragraph|heading|blockquote)$/.test(role) || tag === 'pre'
      ? PARAGRAPH + content() + PARAGRAPH
      : content();
  }

  private row(row: Element, content: () => string): string {
    const [tables, outer] = [this.tablesSeen, this.cells];
    this.cells = [];
    const text = content();
    const own = text
      .split(CELL)
      .slice(0, -1)
      .map((words, n) => ({ element: this.cells[n] ?? row, words: cellText(words, this.cells[n]) }));
    this.cells = outer;
    for (const { element, words } of own) this.cellTexts.set(element, words.replaceAll(SLOT, ''));
    const repeat = (above?: Element) => ({
      words: shorten((above && this.cellTexts.get(above)) ?? '', MAX_REPEATED_CHARS),
    });
    const cells = inColumns(row, own, repeat).map(({ words }) => words);
    // A row that holds tables or frames, or has only one cell, is page layout rather than data.
    const isLayout = this.tablesSeen > tables || cells.length < 2 || text.includes(SLOT);
    // Code would lose its lines and indentation in a cell.
    const hasCode = text.includes(KEPT_BREAK) && row.querySelector('pre')?.textContent.trim().includes('\n');
    if (isLayout || hasCode) return text.replaceAll(CELL, '\n');
    if (!cells.some(Boolean)) return '';
    if (!this.markdown) return `\n${protectWhitespace(cells.join('\t'))}\n`;
    const rule = this.rowsInTable++ ? '' : `|${' --- |'.repeat(cells.length)}\n`;
    return `\n| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n${rule}`;
  }

  private markedUp({ element, tag, visible }: RenderedElement, role: string, content: () => string): string {
    if (role === 'image') {
      const name = visible && nameOf(element, role);
      const source =
        element instanceof HTMLImageElement && /^https?:/.test(element.currentSrc) ? element.currentSrc : '';
      return name ? `![${name}](${source})` : '';
    }
    const emphasis = EMPHASIS[tag];
    this.inCode = tag === 'pre' || (emphasis === '`' && !element.querySelector('a'));
    const text = content();
    this.inCode = false;
    if (role === 'separator') return visible ? `${PARAGRAPH}---${PARAGRAPH}` : '';
    if (!/\S/.test(text)) return text;
    if (tag === 'pre') {
      const code = restoreWhitespace(resolveBreaks(text)).trimEnd();
      if (!/[\n`]/.test(code) && element.closest('td')) return protectWhitespace(`\`${code}\``);
      const fence = '`'.repeat(
        (code.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3),
      );
      const language = /\blang(?:uage)?-(\w+)/.exec(
        `${element.className} ${element.querySelector('code')?.className}`,
      )?.[1];
      return PARAGRAPH + protectWhitespace(`${fence}${language ?? ''}\n${code}\n${fence}`) + PARAGRAPH;
    }
    if (role === 'heading') {
      const level = Number(attribute(element, 'aria-level') ?? tag.slice(1));
      return `${PARAGRAPH}${'#'.repeat(level >= 1 && level <= 6 ? level : 2)} ${oneLine(text)}${PARAGRAPH}`;
    }
    if (role === 'paragraph') return PARAGRAPH + text + PARAGRAPH;
    if (role === 'blockquote') return PARAGRAPH + prefixed(text, '> ', '> ') + PARAGRAPH;
    if (element instanceof HTMLAnchorElement) {
      const elsewhere =
        /^(https?|mailto|tel):/.test(element.href) && element.href.split('#')[0] !== location.href.split('#')[0];
      const target = element.href.replaceAll('(', '%28').replaceAll(')', '%29');
      return elsewhere ? wrapWords(text, (words) => `[${words.replace(/^#+ /, '')}](${target})`) : text;
    }
    const plain = !emphasis || text.includes('\n') || (emphasis === '`' && element.querySelector('a'));
    return plain ? text : wrapWords(text, (words) => emphasis + words + emphasis);
  }
}

/** The visible text of a small element, on one line. */
export const textOf = (element: Element) => textWithout(element, () => false);

export function textWithout(element: Element, isLeftOut: (it: RenderedElement) => boolean): string {
  const renderer: Renderer = {
    text: collapse,
    element(it, content) {
      if (it.tag === 'select' || it.tag === 'br' || isLeftOut(it)) return ' ';
      const { display } = it.style;
      const border = display === 'inline' || display === 'contents' ? '' : display.startsWith('inline') ? EDGE : ' ';
      return (border || (isSetOff(it.element, it.style) ? EDGE : '')) + content() + border;
    },
  };
  return oneLine(renderVisible(element, renderer));
}
