// Collects the inline content of one block into lines.
import { collapse, safeCut, stripInvisibleChars } from '../dom';
import { SLOT, type Item, type LineElement } from './model';

/** Longer paragraphs are split, so that a reply that runs out of budget can end between the parts. */
const MAX_LINE_CHARS = 2000;

export class LineBuilder {
  private readonly items: Item[] = [];
  private text = '';
  private marks: LineElement[] = [];
  private inView = false;
  private atEdge = false;
  private last: 'space' | 'ref' | 'bracket' | 'other' = 'space';

  constructor(private readonly element: Element) {}

  get isAtLineStart(): boolean {
    return this.text === '';
  }

  write(raw: string, inView: boolean): void {
    const text = collapse(raw);
    this.append(this.last === 'space' && text.startsWith(' ') ? text.slice(1) : text, inView);
  }

  /** Writes preformatted text, keeping its spaces. It must not contain a line break. */
  writeExact(raw: string, inView: boolean): void {
    this.append(stripInvisibleChars(raw).replace(/[^\S \t]/g, ' '), inView);
  }

  writeLink(text: string, mark: LineElement, inView: boolean): void {
    this.append(this.last === 'ref' ? ` ${text}` : text, inView);
    this.marks.push(mark);
  }

  space(): void {
    if (this.last !== 'space') this.append(' ', false);
  }

  /** The edge of an inline box, which separates two words but not a word from the punctuation after it. */
  edge(): void {
    this.atEdge = true;
  }

  add(item: Item): void {
    this.endLine();
    this.items.push(item);
  }

  endLine(): void {
    if (!this.text) return;
    let text = this.text.trimEnd();
    while (text) {
      const part = text.slice(0, breakIn(text));
      text = text.slice(part.length).trimStart();
      const marks = text ? this.marks.splice(0, part.split(SLOT).length - 1) : this.marks;
      this.items.push({ kind: 'text', text: part, marks, element: this.element, inView: this.inView });
    }
    [this.text, this.marks, this.inView, this.last] = ['', [], false, 'space'];
  }

  finish(): Item[] {
    this.endLine();
    return this.items;
  }

  private append(text: string, inView: boolean): void {
    if (!text) return;
    // A letter or digit directly after a ref would look like part of the ref.
    const needsSpace =
      this.last === 'ref' ? /^\w/.test(text) : this.atEdge && this.last === 'other' && !/^[ ,.;:!?)’']/.test(text);
    this.text += needsSpace ? ` ${text}` : text;
    this.atEdge = false;
    this.inView ||= inView && text !== ' ';
    const end = text[text.length - 1];
    this.last = end === ' ' ? 'space' : end === SLOT ? 'ref' : end === '(' ? 'bracket' : 'other';
  }
}

/** The offset at which to split a long text: after a link or a sentence if possible, or else at a space. */
function breakIn(text: string): number {
  if (text.length <= MAX_LINE_CHARS) return text.length;
  const head = text.slice(0, MAX_LINE_CHARS);
  const best = [SLOT, '. ', ' '].map((end) => head.lastIndexOf(end) + 1).find((at) => at > MAX_LINE_CHARS / 2);
  return safeCut(text, best ?? MAX_LINE_CHARS, 'before') || safeCut(text, MAX_LINE_CHARS, 'after');
}
