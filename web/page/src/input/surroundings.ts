// What a person would read before pressing a control. It runs for every click, so it looks at a bounded number of nodes.
import type { Surroundings } from '../../../protocol';
import {
  attribute,
  closest,
  firstChildOf,
  inclusiveAncestors,
  nextSiblingOf,
  parentNodeOf,
  referencedBy,
  shadowRootOf,
  shorten,
  normalizeText,
} from '../dom';

const MAX_NODES = 300;
const MAX_TEXT_CHARS = 600;
const MAX_HEADING_CHARS = 160;
/** Small print follows a button closely, so what follows is read only this many levels up. */
const LEVELS_WITH_SMALL_PRINT = 2;

const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';
const HEADING = 'h1, h2, h3, h4, h5, h6, legend, [role=heading]';
const BUTTON = 'button, [role=button], input[type=submit], input[type=button]';
/** Their text is not about the control: it is another control's name, or something that a person typed. */
const UNRELATED =
  'nav, select, textarea, script, style, svg, [contenteditable]:not([contenteditable=false]), [role=menu], ' +
  '[role=menuitem], [role=tablist]';
/** What is outside one of these belongs to another record or part of the page. */
const BOUNDARY = 'li, tr, article, section, aside, nav, main, body, [role=row], [role=listitem], [role=menu]';

/** A form's fields can shadow its methods. */
const is = (element: Element, selector: string) => Element.prototype.matches.call(element, selector);

function isHidden(element: Element): boolean {
  const isDrawn = Element.prototype.checkVisibility.call(element, { visibilityProperty: true });
  return !isDrawn && getComputedStyle(element).display !== 'contents';
}

interface Passage {
  heading: string;
  text: string;
  hasButton: boolean;
}

class Reader {
  private nodesLeft = MAX_NODES;

  get isSpent(): boolean {
    return this.nodesLeft <= 0;
  }

  /** The drawn text in `root`, with its first heading apart. */
  read(root: Node): Passage {
    const passage = { heading: '', text: '', hasButton: false };
    this.visit(root, passage);
    return passage;
  }

  /** The limit on nodes also bounds how deep this recurses. */
  private visit(node: Node, passage: Passage): void {
    this.nodesLeft--;
    if (node instanceof Text) passage.text += node.data.slice(0, MAX_TEXT_CHARS);
    if (!(node instanceof Element) || is(node, UNRELATED) || isHidden(node)) return;
    if (is(node, BUTTON)) {
      passage.hasButton = true;
    } else if (!passage.heading && is(node, HEADING)) {
      const heading = { heading: ' ', text: '', hasButton: false };
      this.visitChildren(node, heading);
      passage.heading = normalizeText(heading.text);
    } else {
      passage.text += ' ';
      this.visitChildren(node, passage);
      passage.text += ' ';
    }
  }

  private visitChildren(element: Element, passage: Passage): void {
    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    for (const node of slotted) if (!this.isSpent) this.visit(node, passage);
    let child = slotted.length ? null : firstChildOf(shadowRootOf(element) ?? element);
    for (; child && !this.isSpent; child = nextSiblingOf(child)) this.visit(child, passage);
  }
}

function inDialog(dialog: Element, reader: Reader): Passage {
  const [title] = referencedBy(dialog, 'aria-labelledby').map((label) => reader.read(label));
  const passage = reader.read(dialog);
  const heading = title?.heading || title?.text || passage.heading || attribute(dialog, 'aria-label') || '';
  return { ...passage, heading };
}

function previousSiblingOf(node: Node): Node | null {
  return Reflect.get(Node.prototype, 'previousSibling', node);
}

/** Reads backwards from the control until it meets a heading, or a block that explains another button. */
function onPage(control: Element, reader: Reader): Passage {
  const found = { heading: '', text: '', hasButton: false };
  const explainsButton = ({ hasButton, heading, text }: Passage) => hasButton && (heading + text).trim() !== '';
  let level = 0;
  for (const at of inclusiveAncestors(control)) {
    if ((at !== control && is(at, BOUNDARY)) || !parentNodeOf(at) || reader.isSpent) break;
    const next = level++ < LEVELS_WITH_SMALL_PRINT && Reflect.get(Element.prototype, 'nextElementSibling', at);
    const smallPrint = next && is(next, 'p, small, span') && reader.read(next);
    if (smallPrint && !smallPrint.hasButton) found.text += smallPrint.text;
    for (let node = previousSiblingOf(at); node && !reader.isSpent; node = previousSiblingOf(node)) {
      const passage = reader.read(node);
      if (explainsButton(passage)) return found;
      found.text = passage.text + found.text;
      if (passage.heading) return { ...found, heading: passage.heading };
    }
  }
  return found;
}

export function surroundingsOf(control: Element): Surroundings {
  const dialog = closest(control, (at) => is(at, DIALOG));
  const passage = dialog ? inDialog(dialog, new Reader()) : onPage(control, new Reader());
  const text = normalizeText(passage.text);
  return {
    heading: shorten(normalizeText(passage.heading), MAX_HEADING_CHARS),
    // A dialog says what matters first. On a page, that is what stands nearest to the control.
    text: dialog ? shorten(text, MAX_TEXT_CHARS) : text.slice(-MAX_TEXT_CHARS).toWellFormed(),
    inDialog: dialog !== undefined,
  };
}
