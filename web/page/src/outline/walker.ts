// Reads elements into blocks and lines.
import { childrenOf, CONTROL_ROLES, editorFedBy, isRendered, nameOf, parentOf, rangeOf, roleOf, shadowRootOf, tagOf } from '../dom';
import { Background, backgroundOf } from '../dom/backgrounds';
import { Legibility, standsOut } from '../dom/legibility';
import { HoverRules } from '../dom/style-rules';
import { indentsAway, look, lookAt, lookInline, pageSight, SLIVER } from '../dom/visibility';
import { isContainer, isRealTarget, LARGEST_MERGED, mergesContent, needsBlock, shapeControl, shapeGroup, shapeHeading, shapeRow, type Overflow } from './blocks';
import { listens, signOf, type Sign } from './clickable';
import { isOverlay, isPermalink, markOf, useOf } from './controls';
import { Leaves } from './leaves';
import { DEEPEST, isDrawnChild, LONGEST_TEXT_NODE, MOST_CHARACTERS, MOST_ELEMENTS, UNDRAWN_TAGS } from './limits';
import { Flow } from './line-builder';
import { REF, type Block, type Item, type Line, type LineElement } from './model';
import type { Context, Manner, Memory, Visit } from './visit';

const SMALLEST_PANE = 100;
const TOP: Manner = { muted: false, onHover: false, depth: 0 };
/** Text in which this does not occur reads the same however its white space is treated. */
const TELLING_SPACE = /[\n\t]| {2}|^ /;

/** What `element` adds to the outline. */
export function walk(element: Element, reveal: boolean, memory?: Memory, manner = TOP): Item[] {
  return Legibility.around((legibility) => new Walker(reveal, legibility, memory).read(element, manner));
}

class Walker {
  private readonly hoverRules = new HoverRules();
  private readonly viewport = { width: innerWidth, height: innerHeight };
  private readonly leaves: Leaves;
  private elements = 0;
  private characters = 0;
  private unseenTexts = 0;
  private exhausted = false;

  constructor(
    reveal: boolean,
    private readonly legibility: Legibility,
    private readonly memory?: Memory,
  ) {
    this.leaves = new Leaves(reveal, legibility, memory);
  }

  read(element: Element, manner: Manner): Item[] {
    const parent = parentOf(element);
    if (parent && ((!manner.onHover && !isRendered(parent)) || !isDrawnChild(parent, element))) return [];
    const around = parent && lookAt(parent);
    const style = parent && getComputedStyle(parent);
    const seen = !around || (around.inSight && !around.faded && style?.visibility === 'visible');
    const flow = new Flow(element);
    this.visit(element, flow, {
      ...manner,
      sight: around ?? pageSight(),
      background: parent ? backgroundOf(parent) : undefined,
      seen,
      cursor: style?.cursor ?? 'auto',
      lines: { style: style ?? getComputedStyle(element) },
    });
    return flow.finish();
  }

  private visit(element: Element, flow: Flow, outer: Context): void {
    this.elements++;
    const it = this.inspect(element, outer);
    if (!it) return;
    if (it.tag === 'br') return flow.endLine();
    if (this.leaves.read(it, flow)) return;

    const { tag, role, display, usable, context } = it;
    const control = usable && CONTROL_ROLES.has(role) && role !== 'listbox';
    const use = usable && tag === 'label' && element instanceof HTMLLabelElement ? useOf(element) : 'text';
    const sign = usable && !control && use === 'text' && !outer.muted ? signOf(element, role, it.ownCursor) : undefined;
    context.muted ||= use !== 'text' || ((tag === 'legend' || tag === 'caption') && namesItsParent(element));

    const flows = display === 'inline' || display === 'contents';
    if (control || sign || use === 'standsIn' || needsBlock(role) || !(flows || /^(inline|ruby)/.test(display))) {
      const inner = new Flow(element);
      const field = use === 'standsIn' && (element as HTMLLabelElement).control;
      if (field) this.leaves.addControl(markOf(field, roleOf(field)), it, inner);
      flow.add(this.readBlock(it, inner, outer, control, sign));
    } else {
      if (!flows) flow.edge();
      this.readContent(it, flow);
      if (!flows) flow.edge();
    }
  }

  /** Nothing for an element that can add nothing, nor can anything inside it. */
  private inspect(element: Element, outer: Context): Visit | undefined {
    const tag = tagOf(element);
    if (UNDRAWN_TAGS.has(tag)) return undefined;
    const style = getComputedStyle(element);
    const { display } = style;
    let { onHover } = outer;
    if (display === 'none') {
      this.memory?.noteConcealed(element, true);
      // Documentation has one at each heading, and none is listed, so the style rules need not be asked.
      if (tag === 'a' && !element.firstElementChild && roleOf(element, tag) === 'link' && isPermalink(element))
        return undefined;
      if (!(outer.seen || onHover) || !this.hoverRules.reveal(element)) return undefined;
      onHover = true;
    }

    const { width, height } = this.viewport;
    const view =
      (display === 'inline' && lookInline(element, tag, style, outer.sight, height)) ||
      look(element, style, display, outer.sight);
    const { box } = view;
    const drawn = !view.faded && style.visibility === 'visible';
    const seen = drawn && view.inSight && !onHover;
    this.memory?.noteConcealed(element, !drawn || box.height < SLIVER);
    const overlay = view.faded && outer.seen && isOverlay(element, style, view);
    onHover ||= !drawn && !overlay && outer.seen && view.inSight && this.hoverRules.reveal(element);

    const background = new Background(element, style, outer.background);
    this.legibility.enter(background, display, seen && view !== outer.sight ? box : undefined);
    const inView =
      (view === outer.sight ? outer.inView : undefined) ??
      (box.bottom > 0 && box.top < height && box.right > 0 && box.left < width);
    const role = roleOf(element, tag);
    // A link is a control whatever its cursor, which matters only to elements inside it.
    const cursor = role === 'link' && !element.firstElementChild ? outer.cursor : style.cursor;
    return {
      element,
      tag,
      role: tag === 'a' && role === 'generic' && listens(element) ? 'link' : role,
      style,
      display,
      view,
      background,
      inView,
      usable: seen || onHover || overlay || (role === 'textbox' && editorFedBy(element) !== undefined),
      ownCursor: cursor === outer.cursor ? undefined : cursor,
      context: {
        sight: view,
        background,
        inView,
        seen,
        cursor,
        lines: display === 'inline' ? outer.lines : { style },
        muted: outer.muted,
        onHover,
        depth: outer.depth + 1,
      },
    };
  }

  private readBlock(it: Visit, flow: Flow, outer: Context, control: boolean, sign?: Sign): Block {
    const { element, role, style, view, inView, context } = it;
    const [before, unseenBefore] = [this.elements, this.unseenTexts];
    if (style.contentVisibility !== 'hidden') this.readContent(it, flow);
    const block: Block = { element, items: flow.finish(), size: this.elements - before + 1 };

    const small = block.size <= LARGEST_MERGED;
    const overflow = context.seen && view.overflows ? overflowOf(it, this.unseenTexts - unseenBefore) : undefined;
    const container = overflow === 'scrollable' || isContainer(role);
    const clickable = sign !== undefined && (!container || sign === 'pointer') && isRealTarget(block, sign);
    const details = (mark: LineElement) => this.leaves.details(mark, it);
    if (control) shapeControl(block, role, details, inView);
    else if (role === 'row' && small && shapeRow(block, inView, clickable)) block.bullet = false;
    else if (clickable) {
      if (role === 'heading') shapeHeading(block, inView);
      shapeControl(block, sign === 'draggable' ? sign : 'clickable', details, inView);
    } else if (role === 'heading' && small) shapeHeading(block, inView);
    else if (role === 'listitem') block.bullet = true;
    else if (role !== 'generic' || overflow) shapeGroup(block, context.seen ? role : 'generic', overflow, inView);
    this.memory?.made(block, outer, small && (control || sign !== undefined || mergesContent(role)));
    return block;
  }

  private readContent(it: Visit, flow: Flow): void {
    const { element, tag, style, background, context } = it;
    const root = shadowRootOf(element, tag);
    if (root) this.memory?.noteRoot(root);
    if (context.depth > DEEPEST) return flow.add(note(element, 'is nested too deeply; read on with it as ref_id'));
    const reuse = this.memory?.mayReuseIn(element);
    let drawn: boolean | undefined;
    let spaces: string | undefined;
    for (const child of childrenOf(element, root)) {
      if (this.elements > MOST_ELEMENTS || this.characters > MOST_CHARACTERS) {
        if (!this.exhausted) flow.add(note(element, 'goes on past the most that is read at once; select parts by CSS'));
        this.exhausted = true;
        return;
      }
      if (tag === 'details' && !isDrawnChild(element, child)) {
        if (child instanceof Element) this.memory?.noteConcealed(child, true);
      } else if (child instanceof Element) {
        const kept = reuse && this.memory?.reusable(child);
        if (kept) {
          this.elements += kept.size;
          flow.add(kept);
        } else this.visit(child, flow, context);
      } else if (!(child instanceof Text)) {
        continue;
      } else if (!context.seen) {
        if (!it.view.inSight && child.length < 1000 && /\S/.test(child.data)) this.unseenTexts++;
      } else if (!context.muted) {
        const text = child.substringData(0, LONGEST_TEXT_NODE);
        const mode = TELLING_SPACE.test(text) ? (spaces ??= style.whiteSpaceCollapse) : 'collapse';
        if (mode === 'collapse' && !/\S/.test(text)) flow.space();
        else if (
          (drawn ??= standsOut(background, (context.lines.indentAway ??= indentsAway(context.lines.style)))) &&
          !this.legibility.isCovered(child, background, it.view.box)
        )
          this.readText(child, text, mode, it, flow);
      }
    }
  }

  private readText(node: Text, text: string, spaces: string, { element, view, inView }: Visit, flow: Flow): void {
    this.characters += text.length;
    const { height } = this.viewport;
    // A box much taller than the viewport says little about where its text is.
    const box = inView && view.box.height > 2 * height ? rangeOf(node).getBoundingClientRect() : view.box;
    if (spaces === 'collapse') flow.write(text, inView && box.top < height && box.bottom > 0);
    else {
      const lines = text.split('\n');
      const step = (box.height / lines.length) * (text.length / node.length);
      for (const [n, line] of lines.entries()) {
        if (n) flow.endLine();
        const top = box.top + n * step;
        const shown = inView && top < height && top + step > 0;
        if (spaces === 'preserve-breaks') flow.write(line, shown);
        else flow.writeExact(line, shown);
      }
      this.elements += lines.length - 1;
    }
    if (text.length === LONGEST_TEXT_NODE && node.length > text.length) {
      flow.add(note(element, `has ${node.length - text.length} more characters`));
    }
  }
}

function overflowOf({ element, style, view, display }: Visit, unseenTexts: number): Overflow {
  if (display.startsWith('inline') && view.box.height < SMALLEST_PANE) return undefined;
  const scrolls = /auto|scroll/.test(style.overflowY);
  if (!scrolls && (unseenTexts < 3 || view.box.height < SMALLEST_PANE)) return undefined;
  if (element.scrollHeight <= element.clientHeight + 4) return undefined;
  return scrolls ? 'scrollable' : 'clipped';
}

/** A legend or caption whose words are already on its group's line. */
function namesItsParent(element: Element): boolean {
  const parent = element.parentElement;
  if (!parent || !/^(group|table|radiogroup)$/.test(roleOf(parent)) || element.textContent.length > 100) return false;
  return nameOf(parent) === nameOf(element, '', true);
}

/** Says that a limit was reached. */
function note(element: Element, what: string): Line {
  const mark = { element, role: tagOf(element), name: '', guessed: false };
  return { kind: 'note', text: `… ${mark.role} ${REF} ${what}`, marks: [mark], element, inView: true };
}
