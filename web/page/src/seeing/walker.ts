// Reads elements into blocks and lines.
import { attribute, childrenOf, CONTROL_ROLES, nameOf, parentOf, roleOf, shadowRootOf, shorten, tagOf } from '../dom';
import { HoverRules } from '../dom/hover';
import {
  drawsText,
  isPageRoot,
  isRendered,
  look,
  lookAt,
  pageSight,
  SLIVER,
  type Look,
  type Sight,
} from '../dom/visibility';
import {
  isRealTarget,
  LARGEST_MERGED,
  mergesContent,
  needsBlock,
  shapeControl,
  shapeGroup,
  shapeHeading,
  shapeRow,
} from './blocks';
import { signOf, type Sign } from './clickable';
import { holdsMore, isEmptyBox, isOverlay, isPermalink, linkMarkOf, linkText, markOf, useOf } from './controls';
import { Flow } from './flow';
import { DEEPEST, isDrawnChild, LONGEST_TEXT_NODE, MOST_CHARACTERS, MOST_ELEMENTS, UNDRAWN_TAGS } from './limits';
import { label, REF, type Block, type Item, type Line, type Mark } from './model';
import { detailsOf, isField } from './states';

/** What an element inherits from those around it. */
export interface Manner {
  /** Text is left out, since it is a control's name. */
  muted: boolean;
  /** It appears only on hover, so only controls are listed. */
  onHover: boolean;
  depth: number;
}

interface Context extends Manner {
  sight: Sight;
  seen: boolean;
  cursor: string;
}

/** Lets a caller keep what a walk found, and spare the next one the parts that have not changed. */
export interface Memory {
  reusable(element: Element): Block | undefined;
  made(block: Block, manner: Manner, merges: boolean): void;
  noteConcealed(element: Element, concealed: boolean): void;
  noteRoot(root: ShadowRoot): void;
  noteField(field: Element): void;
  noteFrame(frame: Element): void;
}

interface Seen {
  element: Element;
  tag: string;
  role: string;
  style: CSSStyleDeclaration;
  view: Look;
  inView: boolean;
  context: Context;
}

const FRAMES = /^(iframe|frame|object|embed)$/;
const MEDIA = /^(canvas|video|audio|progressbar|meter)$/;
const LARGEST_ICON = 48;
const TOP: Manner = { muted: false, onHover: false, depth: 0 };

export class Walker {
  private readonly hoverRules = new HoverRules();
  private readonly viewport = { width: innerWidth, height: innerHeight };
  private elements = 0;
  private characters = 0;
  private exhausted = false;

  constructor(
    private readonly reveal: boolean,
    private readonly memory?: Memory,
  ) {}

  /** What `element` adds to the outline. */
  read(element: Element, manner = TOP): Item[] {
    const parent = parentOf(element);
    if (parent && !manner.onHover && !isRendered(parent)) return [];
    const around = parent && lookAt(parent);
    const style = parent && getComputedStyle(parent);
    const seen = !around || (around.inSight && !around.faded && style?.visibility === 'visible');
    const flow = new Flow(element);
    if (!parent || isDrawnChild(parent, element)) {
      this.visit(element, flow, { ...manner, sight: around ?? pageSight(), seen, cursor: style?.cursor ?? 'auto' });
    }
    return flow.finish();
  }

  private visit(element: Element, flow: Flow, outer: Context): void {
    const tag = tagOf(element);
    if (UNDRAWN_TAGS.has(tag)) return;
    const kept = this.memory?.reusable(element);
    this.elements += kept?.size ?? 1;
    if (kept) return flow.add(kept);

    const style = getComputedStyle(element);
    const { display } = style;
    let { onHover } = outer;
    if (display === 'none') {
      this.memory?.noteConcealed(element, true);
      if (!(outer.seen || onHover) || !this.hoverRules.reveal(element)) return;
      onHover = true;
    }
    if (tag === 'br') return flow.endLine();

    const view = look(element, style, display, outer.sight);
    const drawn = !view.faded && style.visibility === 'visible';
    const seen = drawn && view.inSight && !onHover;
    this.memory?.noteConcealed(element, !drawn || view.box.height < SLIVER);
    const overlay = view.faded && outer.seen && isOverlay(element, style, view);
    onHover ||= !drawn && !overlay && outer.seen && view.inSight && this.hoverRules.reveal(element);

    const { box } = view;
    const { width, height } = this.viewport;
    const inView = box.bottom > 0 && box.top < height && box.right > 0 && box.left < width;
    const context = { sight: view, seen, cursor: style.cursor, muted: outer.muted, onHover, depth: outer.depth + 1 };
    const it: Seen = { element, tag, role: roleOf(element, tag), style, view, inView, context };
    const usable = seen || onHover || overlay;
    if (this.readLeaf(it, flow, usable, display)) return;

    const control = usable && CONTROL_ROLES.has(it.role) && it.role !== 'listbox';
    const labelUse = usable && element instanceof HTMLLabelElement ? useOf(element) : 'text';
    const ownCursor = context.cursor === outer.cursor ? undefined : context.cursor;
    const sign =
      usable && !control && labelUse === 'text' && !outer.muted ? signOf(element, it.role, ownCursor) : undefined;
    if (labelUse !== 'text' || tag === 'legend' || tag === 'caption') context.muted = this.namesAnother(it, labelUse);
    if (labelUse === 'standsIn') this.addStandIn(it, flow);

    if (control || sign || needsBlock(it.role) || !/^(inline|contents|ruby)/.test(display)) {
      flow.add(this.readBlock(it, outer, control, sign));
    } else {
      const apart = display !== 'inline' && display !== 'contents';
      if (apart) flow.space();
      this.readContent(it, flow);
      if (apart) flow.space();
    }
  }

  private namesAnother({ element, tag }: Seen, labelUse: string): boolean {
    if (labelUse !== 'text') return true;
    const named = element.parentElement;
    return (
      named !== null &&
      roleOf(named) === (tag === 'legend' ? 'group' : 'table') &&
      nameOf(named) === nameOf(element, '', true) &&
      element.textContent.length <= 100
    );
  }

  private addStandIn({ element, inView, context }: Seen, flow: Flow): void {
    const { control } = element as HTMLLabelElement;
    if (control) flow.add(this.controlLine(markOf(control, roleOf(control)), inView, context));
  }

  private controlLine(mark: Mark, inView: boolean, context: Context): Line {
    const { element } = mark;
    if (isField(element)) this.memory?.noteField(element);
    return { kind: 'control', text: label(mark) + this.details(mark, context), marks: [mark], element, inView };
  }

  private details(mark: Mark, { onHover }: Context): string {
    return detailsOf(mark, this.reveal) + (onHover ? ' on hover' : '');
  }

  /** Adds an element whose content needs no reading. Returns whether it was one. */
  private readLeaf(it: Seen, flow: Flow, usable: boolean, display: string): boolean {
    const { element, tag, role, style, view, inView, context } = it;
    if (role === 'generic' && tag !== 'svg' && !FRAMES.test(tag) && tag !== 'input') return false;
    if (FRAMES.test(tag)) {
      if (!context.seen || Math.min(view.box.width, view.box.height) < 4) return true;
      const mark = { element, role: 'iframe', name: shorten(nameOf(element), 100), guessed: false };
      this.memory?.noteFrame(element);
      flow.add({ kind: 'frame', text: label(mark), marks: [mark], element, inView });
      return true;
    }
    if (MEDIA.test(role)) {
      const mark = { element, role, name: shorten(nameOf(element, role), 100), guessed: false };
      if (context.seen && !isEmptyBox(element, view)) flow.add(this.controlLine(mark, inView, context));
      return true;
    }
    if (role === 'image' || (tag === 'svg' && role === 'generic')) return this.readImage(it, flow, usable);
    if (!CONTROL_ROLES.has(role) || (role === 'listbox' && tag !== 'select')) return false;
    if (!usable) return isField(element);
    if (holdsMore(element, role)) return false;
    if (!context.onHover && display !== 'contents' && isEmptyBox(element, view)) return true;
    if (role !== 'link') {
      flow.add(this.controlLine(markOf(element, role), inView, context));
      return true;
    }
    const mark = linkMarkOf(element, style);
    if (context.onHover && isPermalink(mark)) return true;
    const ownLine = !display.startsWith('inline') && display !== 'contents';
    if (ownLine) flow.endLine();
    flow.writeLink(linkText(mark, context.onHover), mark, inView);
    if (ownLine) flow.endLine();
    return true;
  }

  private readImage(it: Seen, flow: Flow, usable: boolean): boolean {
    const { element, tag, role, view, inView, context } = it;
    const parent = parentOf(element);
    const ownCursor = parent && getComputedStyle(parent).cursor !== context.cursor ? context.cursor : undefined;
    const drawing = tag === 'svg' && role !== 'image' && view.box.width > LARGEST_ICON;
    if (drawing) return false;
    if (usable && !context.muted && signOf(element, role, ownCursor)) {
      flow.add(this.controlLine(markOf(element, 'clickable', nameOf(element)), inView, context));
    } else if (
      context.seen &&
      !context.muted &&
      view.box.width > SLIVER &&
      attribute(element, 'aria-hidden') !== 'true'
    ) {
      const name = nameOf(element, 'image');
      if (name) flow.write(/\p{L}/u.test(name) ? `![${name}]` : name, inView);
    }
    return true;
  }

  private readBlock(it: Seen, outer: Context, control: boolean, sign?: Sign): Block {
    const { element, role, style, view, inView, context } = it;
    const before = this.elements;
    const flow = new Flow(element);
    if (style.contentVisibility !== 'hidden') this.readContent(it, flow);
    const block: Block = { element, items: flow.finish(), size: this.elements - before + 1 };

    const small = block.size <= LARGEST_MERGED;
    const scrolls =
      context.seen &&
      /auto|scroll/.test(style.overflowY) &&
      !isPageRoot(element) &&
      element.scrollHeight > element.clientHeight + 4;
    const container = scrolls || (needsBlock(role) && !/cell|header|row|heading/.test(role));
    const clickable = sign !== undefined && (!container || sign === 'pointer') && isRealTarget(block, sign, view.box);
    const details = (mark: Mark) => this.details(mark, context);
    if (control) shapeControl(block, role, details, inView);
    else if (role === 'row' && small && shapeRow(block, inView, clickable)) block.bullet = false;
    else if (clickable) shapeControl(block, sign === 'draggable' ? sign : 'clickable', details, inView);
    else if (role === 'heading' && small) shapeHeading(block, inView);
    else if (role === 'listitem') block.bullet = true;
    else if (role !== 'generic' || scrolls) shapeGroup(block, context.seen ? role : 'generic', scrolls, inView);
    this.memory?.made(block, outer, small && (control || sign !== undefined || mergesContent(role)));
    return block;
  }

  private readContent(it: Seen, flow: Flow): void {
    const { element, tag, style, context } = it;
    const root = shadowRootOf(element);
    if (root) this.memory?.noteRoot(root);
    if (context.depth > DEEPEST)
      return flow.add(note(element, 'is nested too deeply; read_page with it as ref_id goes on'));
    let drawn: boolean | undefined;
    let spaces: string | undefined;
    for (const child of childrenOf(element, root)) {
      if (this.elements > MOST_ELEMENTS || this.characters > MOST_CHARACTERS) {
        if (!this.exhausted)
          flow.add(note(element, 'goes on past the most that is read at once; select parts of it by CSS'));
        this.exhausted = true;
        return;
      }
      if (tag === 'details' && !isDrawnChild(element, child)) {
        if (child instanceof Element) this.memory?.noteConcealed(child, true);
      } else if (child instanceof Element) this.visit(child, flow, context);
      else if (child instanceof Text && context.seen && !context.muted) {
        const text = child.length > LONGEST_TEXT_NODE ? child.substringData(0, LONGEST_TEXT_NODE) : child.data;
        spaces ??= style.whiteSpaceCollapse;
        if (spaces === 'collapse' && !/\S/.test(text)) flow.space();
        else if ((drawn ??= drawsText(style))) this.readText(child, text, spaces, it, flow);
      }
    }
  }

  private readText(node: Text, text: string, spaces: string, { element, view, inView }: Seen, flow: Flow): void {
    this.characters += text.length;
    const { height } = this.viewport;
    // A box much taller than the viewport says little about where its text is.
    const box = inView && view.box.height > 2 * height ? boxOf(node) : view.box;
    const lines = spaces === 'collapse' ? [text] : text.split('\n');
    const step = box.height / lines.length;
    for (const [n, line] of lines.entries()) {
      if (n) flow.endLine();
      const top = box.top + (n * step * node.length) / text.length;
      const shown = inView && top < height && top + step > 0;
      if (spaces === 'collapse' || spaces === 'preserve-breaks') flow.write(line, shown);
      else flow.writeExact(line, shown);
    }
    this.elements += lines.length - 1;
    if (node.length > text.length) flow.add(note(element, `has ${node.length - text.length} more characters`));
  }
}

function boxOf(node: Text): DOMRect {
  const range = new Range();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

/** Says that a limit was reached. */
function note(element: Element, what: string): Line {
  const mark = { element, role: tagOf(element), name: '', guessed: false };
  return { kind: 'note', text: `… ${mark.role} ${REF} ${what}`, marks: [mark], element, inView: true };
}
