// Gathers the inline content of one block into lines.
import { collapse, withoutUndrawn } from '../dom';
import { REF, type Item, type LineElement } from './model';

/** Longer paragraphs are split, so that a reply's budget can fall between their parts. */
const LONGEST_LINE = 2000;

export class Flow {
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

  /** Text whose spaces count, with no line break in it. */
  writeExact(raw: string, inView: boolean): void {
    this.append(withoutUndrawn(raw).replace(/[^\S \t]/g, ' '), inView);
  }

  writeLink(text: string, mark: LineElement, inView: boolean): void {
    this.append(this.last === 'ref' ? ` ${text}` : text, inView);
    this.marks.push(mark);
  }

  space(): void {
    if (this.last !== 'space') this.append(' ', false);
  }

  /** The edge of an inline box, which parts two words but not a word from its comma. */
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
      const marks = text ? this.marks.splice(0, part.split(REF).length - 1) : this.marks;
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
    // A letter or digit would read as part of the ref before it.
    const parted =
      this.last === 'ref' ? /^\w/.test(text) : this.atEdge && this.last === 'other' && !/^[ ,.;:!?)’']/.test(text);
    this.text += parted ? ` ${text}` : text;
    this.atEdge = false;
    this.inView ||= inView && text !== ' ';
    const end = text[text.length - 1];
    this.last = end === ' ' ? 'space' : end === REF ? 'ref' : end === '(' ? 'bracket' : 'other';
  }
}

/** Where a long text is best split: after a link or a sentence, else at a space. */
function breakIn(text: string): number {
  if (text.length <= LONGEST_LINE) return text.length;
  const window = text.slice(0, LONGEST_LINE);
  const best = [REF, '. ', ' '].map((end) => window.lastIndexOf(end) + 1).find((at) => at > LONGEST_LINE / 2);
  return best ?? window.replace(/[\ud800-\udbff]$/, '').length;
}
