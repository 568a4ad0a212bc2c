// Walks the DOM and builds the outline's blocks and lines. This code runs for every element, so it is speed-critical.
import {
  childrenOf,
  codeEditorOf,
  CONTROL_ROLES,
  encloses,
  inclusiveAncestors,
  isRendered,
  nameOf,
  parentOf,
  rangeOf,
  roleOf,
  shadowRootOf,
  startOf,
  tagOf,
} from '../dom';
import { Background, backgroundOf } from '../dom/backgrounds';
import { generatedWords, GeneratedTextHosts } from '../dom/generated-text';
import { hasLegibleText, Legibility } from '../dom/legibility';
import { columnNumberOf, holdsNumberedRows, inNumberedOrder, partsOf, rowNumberOf } from '../dom/numbered-rows';
import { isDrawnSlider } from '../dom/sliders';
import { hoverRuleDisplays, hoverRuleShows } from '../dom/style-rules';
import { isHeaderRow } from '../dom/tables';
import { isSetOff, marksAround } from '../dom/text-marks';
import { isVirtualPane } from '../dom/virtual-lists';
import {
  computeVisibility,
  indentsAway,
  inlineVisibility,
  MIN_VISIBLE_PX,
  OFF_PAGE_PX,
  rootVisibility,
  visibilityOf,
} from '../dom/visibility';
import {
  formatControl,
  formatGroup,
  formatHeading,
  formatRow,
  isContainer,
  isRealTarget,
  MAX_MERGED_ELEMENTS,
  mergesContent,
  needsBlock,
  type Overflow,
} from './blocks';
import { clickHintOf, hasListener, shareWithChildren, type ClickHint } from './clickable';
import { isOverlay, isPermalink, isWrappedFileInput, labelUseOf, markOf } from './controls';
import { LeafReader } from './leaves';
import { isRenderedChild, MAX_CHARS, MAX_DEPTH, MAX_ELEMENTS, MAX_TEXT_NODE_CHARS, NON_RENDERED_TAGS } from './limits';
import { LineBuilder } from './line-builder';
import {
  SLOT,
  type Block,
  type InheritedFlags,
  type Item,
  type Line,
  type LineElement,
  type UnreadNodes,
} from './model';
import type { SkipRule } from './unread';
import type { Context, Visit, WalkCache } from './visit';

const MIN_PANE_PX = 100;
/** How far past the limits a walk may go in order to end where an earlier one did. */
const LIMIT_SLACK = 1.1;
const ROOT_FLAGS: InheritedFlags = { omitText: false, onHover: false, depth: 0 };
/** Text without a match reads the same under every `white-space` mode, so that style need not be read. */
const SIGNIFICANT_WHITESPACE = /[\n\t]| {2}|^ /;

interface Options {
  cache?: WalkCache;
  flags?: InheritedFlags;
  skip?: SkipRule;
}

/** Returns the outline of `element` and its descendants. */
export function walk(element: Element, reveal: boolean, { cache, flags = ROOT_FLAGS, skip }: Options = {}): Item[] {
  return Legibility.filter((legibility) => new Walker(reveal, legibility, cache, skip).read(element, flags));
}

/** Reads the elements among nodes that an earlier walk has skipped, so that their blocks are cached. */
export function walkUnread(unread: UnreadNodes, reveal: boolean, { cache, skip }: Options): Item[] {
  return Legibility.filter((legibility) => new Walker(reveal, legibility, cache, skip).readUnread(unread));
}

class Walker {
  private readonly viewport = { width: innerWidth, height: innerHeight };
  private readonly leaves: LeafReader;
  private readonly generatedTextHosts = new GeneratedTextHosts();
  private elements = 0;
  private characters = 0;
  private clippedTexts = 0;
  private exhausted = false;
  private skips = 0;
  /** The value of `elements` at the last element that was in the viewport. */
  private lastInView = 0;
  /** The element that is read, if it is read by itself and not as a part of the page's outline. */
  private scope?: Element;

  constructor(
    reveal: boolean,
    private readonly legibility: Legibility,
    private readonly cache?: WalkCache,
    private readonly skipRule?: SkipRule,
  ) {
    this.leaves = new LeafReader(reveal, legibility, cache);
  }

  read(element: Element, flags: InheritedFlags): Item[] {
    const parent = parentOf(element);
    if (parent && ((!flags.onHover && !isRendered(parent)) || !isRenderedChild(parent, element))) return [];
    if (!this.cache) this.scope = element;
    const builder = new LineBuilder(element);
    this.visit(element, builder, this.contextIn(parent, element, flags));
    return builder.finish();
  }

  readUnread({ parent, nodes, flags }: UnreadNodes): Item[] {
    if (!flags.onHover && !isRendered(parent)) return [];
    const [builder, context] = [new LineBuilder(parent), this.contextIn(parent, parent, flags)];
    for (const [n, node] of nodes.entries()) {
      if (this.skip(parent, nodes, n, context, builder)) break;
      if (node instanceof Element && node.isConnected && isRenderedChild(parent, node))
        this.visit(node, builder, context);
    }
    return builder.finish();
  }

  /** The context in which a walk starts at `element`. */
  private contextIn(parent: Element | null, element: Element, flags: InheritedFlags): Context {
    const parentVisibility = parent && visibilityOf(parent);
    const style = parent && getComputedStyle(parent);
    const visible =
      !parentVisibility ||
      (parentVisibility.unclipped && !parentVisibility.transparent && style?.visibility === 'visible');
    return {
      ...flags,
      visibility: parentVisibility ?? rootVisibility(),
      background: parent ? backgroundOf(parent) : undefined,
      visible,
      cursor: style?.cursor ?? 'auto',
      lines: { style: style ?? getComputedStyle(element) },
      reuses: !parent || inclusiveAncestors(parent).every((ancestor) => this.cache?.mayReuseIn(ancestor)),
    };
  }

  /** Adds a line for the siblings that are left unread from `start` on, if any are, and returns their number. */
  private skip(parent: Element, siblings: Node[], start: number, context: Context, builder: LineBuilder): number {
    const { elements: read, lastInView } = this;
    const count = this.skipRule?.({ parent, siblings, start, read, readSinceView: read - lastInView });
    if (!count) return 0;
    const { omitText, onHover, depth } = context;
    const unread = { parent, nodes: siblings.slice(start, start + count), flags: { omitText, onHover, depth } };
    const element = unread.nodes.find((node) => node instanceof Element) ?? parent;
    builder.add({ kind: 'unread', text: '(unread)', marks: [], element, inView: false, unread });
    this.skips++;
    // No block around the line may count as small, or its content would be merged.
    this.elements += MAX_MERGED_ELEMENTS;
    return count;
  }

  private visit(element: Element, builder: LineBuilder, outer: Context): void {
    this.elements++;
    const it = this.inspect(element, outer);
    if (!it) return;
    if (it.inView) this.lastInView = this.elements;
    if (it.tag === 'br') return builder.endLine();
    if (this.leaves.read(it, builder)) return;
    if (it.role === 'row' && this.laterParts(element) === undefined) return;

    const { tag, role, display, usable, context } = it;
    const control = usable && CONTROL_ROLES.has(role) && role !== 'listbox';
    const use = usable && tag === 'label' && element instanceof HTMLLabelElement ? labelUseOf(element) : 'text';
    let hint =
      usable && !control && use === 'text' && !outer.omitText ? clickHintOf(element, role, it.ownCursor) : undefined;
    if (hint && shareWithChildren(element, hint)) hint = undefined;
    context.omitText ||= use !== 'text' || ((tag === 'legend' || tag === 'caption') && namesItsParent(element));

    const isInline = display === 'inline' || display === 'contents';
    if (
      control ||
      hint ||
      use === 'replacesControl' ||
      needsBlock(role) ||
      // Their legend or caption is shown only as the name of their block.
      tag === 'fieldset' ||
      tag === 'table' ||
      !(isInline || /^(inline|ruby)/.test(display))
    ) {
      const inner = new LineBuilder(element);
      const field = use === 'replacesControl' && (element as HTMLLabelElement).control;
      if (field) this.leaves.addControl(markOf(field, roleOf(field)), it, inner);
      builder.add(this.readBlock(it, inner, outer, control, hint));
    } else {
      const [open, close] = context.visible && !context.omitText ? marksAround(element, tag) : [];
      if (!isInline || isSetOff(element, it.style)) builder.edge();
      if (open) builder.write(open, it.inView);
      this.readContent(it, builder);
      if (close) builder.write(close, it.inView);
      if (!isInline) builder.edge();
    }
  }

  /** A row that is drawn in parts is read at its first part. Returns undefined for the others. */
  private laterParts(row: Element): Element[] | undefined {
    const [first = row, ...later] = partsOf(row) ?? [];
    if (first === row) return later;
    return this.scope && !encloses(this.scope, first) ? [] : undefined;
  }

  private readLaterParts({ element, context }: Visit, builder: LineBuilder): void {
    for (const part of this.laterParts(element) ?? []) {
      const inPart = { ...this.contextIn(part, part, context), inView: undefined, reuses: false };
      // The header has no scrollbar but moves with the rows, whose cells are listed even while they are out of view.
      if (isHeaderRow(part)) {
        const clip = { ...inPart.visibility.clip, left: -Infinity, right: Infinity };
        inPart.visibility = { transparent: inPart.visibility.transparent, clip, absoluteClip: clip };
      }
      for (const cell of inNumberedOrder([...part.children], columnNumberOf)) this.visit(cell, builder, inPart);
    }
  }

  /** Returns undefined if neither the element nor its descendants can add anything to the outline. */
  private inspect(element: Element, outer: Context): Visit | undefined {
    const tag = tagOf(element);
    if (NON_RENDERED_TAGS.has(tag)) return undefined;
    const style = getComputedStyle(element);
    const { display } = style;
    let { onHover } = outer;
    if (display === 'none') {
      this.cache?.noteHidden(element, true);
      // Documentation has a hidden permalink at every heading. They are never listed, so skip the costly hover check.
      if (tag === 'a' && !element.firstElementChild && roleOf(element, tag) === 'link' && isPermalink(element))
        return undefined;
      if (!(outer.visible || onHover) || !hoverRuleDisplays(element)) return undefined;
      onHover = true;
    }

    const { width, height } = this.viewport;
    const visibility =
      (display === 'inline' && inlineVisibility(element, tag, style, outer.visibility, height)) ||
      computeVisibility(element, style, display, outer.visibility);
    const { box } = visibility;
    const drawn = !visibility.transparent && style.visibility === 'visible';
    const visible = drawn && visibility.unclipped && !onHover;
    this.cache?.noteHidden(element, !drawn || box.height < MIN_VISIBLE_PX);
    const overlay =
      (visibility.transparent &&
        (outer.visible || isWrappedFileInput(element)) &&
        isOverlay(element, style, visibility)) ||
      (!visible && tag === 'input' && isDrawnSlider(element));
    const isHidden = visibility.unclipped ? !drawn : box.right < -OFF_PAGE_PX;
    onHover ||= isHidden && !overlay && outer.visible && hoverRuleShows(element);

    const background = new Background(element, style, outer.background);
    this.legibility.enter(background, display, visible && visibility !== outer.visibility ? visibility : undefined);
    const inView =
      (visibility === outer.visibility ? outer.inView : undefined) ??
      (box.bottom > 0 && box.top < height && box.right > 0 && box.left < width);
    const role = roleOf(element, tag);
    // A link is a control whatever its cursor, so the style is read only if it has children that inherit it.
    const cursor = role === 'link' && !element.firstElementChild ? outer.cursor : style.cursor;
    return {
      element,
      tag,
      role: tag === 'a' && role === 'generic' && (hasListener(element) || isLinkInRow(element, cursor)) ? 'link' : role,
      style,
      display,
      visibility,
      background,
      inView,
      usable: visible || onHover || overlay || (role === 'textbox' && codeEditorOf(element) !== undefined),
      ownCursor: cursor === outer.cursor ? undefined : cursor,
      context: {
        visibility,
        background,
        inView,
        visible,
        cursor,
        lines: display === 'inline' ? outer.lines : { style },
        omitText: outer.omitText,
        onHover,
        depth: outer.depth + 1,
        reuses: outer.reuses && this.cache?.mayReuseIn(element) === true,
      },
    };
  }

  private readBlock(it: Visit, builder: LineBuilder, outer: Context, control: boolean, hint?: ClickHint): Block {
    const { element, role, style, visibility, inView, context } = it;
    const { elements: before, clippedTexts: clippedBefore, skips } = this;
    if (style.contentVisibility !== 'hidden') this.readContent(it, builder);
    if (role === 'row') this.readLaterParts(it, builder);
    const block: Block = { element, items: builder.finish(), size: this.elements - before + 1 };

    if (element instanceof HTMLOListElement && isNumbered(element, style)) block.firstNumber = element.start;
    const small = block.size <= MAX_MERGED_ELEMENTS;
    const overflow =
      context.visible && visibility.overflows ? overflowOf(it, this.clippedTexts - clippedBefore) : undefined;
    const container = (!!overflow && overflow !== 'clipped') || isContainer(role);
    const clickable = hint !== undefined && (!container || hint === 'pointer') && isRealTarget(block, hint);
    const details = (mark: LineElement) => this.leaves.details(mark, it);
    if (control) formatControl(block, role, details, inView);
    else if (role === 'row' && small && formatRow(block, inView, clickable)) block.bullet = false;
    else if (clickable) {
      if (role === 'heading') formatHeading(block, inView);
      formatControl(block, hint === 'draggable' ? hint : 'clickable', details, inView);
    } else if (role === 'heading' && small) formatHeading(block, inView);
    else if (role === 'listitem') block.bullet = true;
    else if (role !== 'generic' || overflow) formatGroup(block, context.visible ? role : 'generic', overflow, inView);
    if (this.skips === skips)
      this.cache?.noteBlock(block, outer, small && (control || hint !== undefined || mergesContent(role)));
    return block;
  }

  private readContent(it: Visit, builder: LineBuilder): void {
    const { element, tag, style, background, context } = it;
    const root = shadowRootOf(element, tag);
    if (root) this.cache?.noteRoot(root);
    if (root) this.generatedTextHosts.enter(root);
    if (context.depth > MAX_DEPTH) return builder.add(note(element, 'is nested too deeply; read on with it as ref_id'));
    const generates = context.visible && !context.omitText && this.generatedTextHosts.has(element);
    if (generates) builder.write(generatedWords(background, '::before'), it.inView);
    let drawn: boolean | undefined;
    let whitespace: string | undefined;
    const children = inDrawnOrder(it, childrenOf(element, root));
    for (let n = 0, child; (child = children[n]); n++) {
      if (this.endsBefore(child)) return this.stopBefore(child, element, builder);
      const skipped = this.skipRule && this.skip(element, children, n, context, builder);
      if (skipped) n += skipped - 1;
      else if (tag === 'details' && !isRenderedChild(element, child)) {
        if (child instanceof Element) this.cache?.noteHidden(child, true);
      } else if (child instanceof Element) {
        const cached = context.reuses && this.cache?.reusable(child);
        if (cached) {
          this.elements += cached.size;
          builder.add(cached);
        } else this.visit(child, builder, context);
      } else if (!(child instanceof Text)) {
        continue;
      } else if (!context.visible) {
        if (!it.visibility.unclipped && child.length < 1000 && /\S/.test(child.data)) this.clippedTexts++;
      } else if (!context.omitText) {
        const text = startOf(child.data, MAX_TEXT_NODE_CHARS);
        const mode = SIGNIFICANT_WHITESPACE.test(text) ? (whitespace ??= style.whiteSpaceCollapse) : 'collapse';
        if (mode === 'collapse' && !/\S/.test(text)) builder.space();
        else if (
          (drawn ??= hasLegibleText(background, (context.lines.indentAway ??= indentsAway(context.lines.style)))) &&
          !this.legibility.isCovered(child, background, it.visibility.box)
        )
          this.readText(child, text, mode, it, builder);
      }
    }
    if (generates) builder.write(generatedWords(background, '::after'), it.inView);
  }

  /** If a walk ended anywhere but where the last one did, the lines between would seem to be added or removed. */
  private endsBefore(node: Node): boolean {
    const earlierEnd = this.cache?.limit;
    if (this.exhausted || node === earlierEnd) return true;
    const slack = earlierEnd?.isConnected ? LIMIT_SLACK : 1;
    return this.elements > MAX_ELEMENTS * slack || this.characters > MAX_CHARS * slack;
  }

  private stopBefore(node: Node, parent: Element, builder: LineBuilder): void {
    if (this.exhausted) return;
    this.exhausted = true;
    if (this.cache) this.cache.limit = node;
    builder.add(note(parent, 'goes on past the most that is read at once; select parts by CSS'));
  }

  private readText(
    node: Text,
    text: string,
    whitespace: string,
    { element, visibility, inView }: Visit,
    builder: LineBuilder,
  ): void {
    this.characters += text.length;
    const { height } = this.viewport;
    // If the element is much taller than the viewport, measure the text itself to know whether it is in view.
    const box = inView && visibility.box.height > 2 * height ? rangeOf(node).getBoundingClientRect() : visibility.box;
    if (whitespace === 'collapse') builder.write(text, inView && box.top < height && box.bottom > 0);
    else {
      const lines = text.split('\n');
      const step = (box.height / lines.length) * (text.length / node.length);
      for (const [n, line] of lines.entries()) {
        if (n) builder.endLine();
        const top = box.top + n * step;
        const shown = inView && top < height && top + step > 0;
        if (whitespace === 'preserve-breaks') builder.write(line, shown);
        else builder.writeExact(line, shown);
      }
      this.elements += lines.length - 1;
    }
    if (node.length > text.length) {
      builder.add(note(element, `has ${node.length - text.length} more characters`));
    }
  }
}

const isNumbered = (list: HTMLOListElement, style: CSSStyleDeclaration) =>
  style.listStyleType === 'decimal' && !list.reversed && !list.querySelector(':scope > [value]');

/** A real table draws its rows and cells in DOM order, whatever their numbers say. */
function inDrawnOrder({ element, role, display }: Visit, children: Node[]): Node[] {
  if (children.length < 2 || display.startsWith('table')) return children;
  if (role === 'row') return inNumberedOrder(children, columnNumberOf);
  return display !== 'inline' && holdsNumberedRows(element) ? inNumberedOrder(children, rowNumberOf) : children;
}

/** An `<a>` without a URL inherits its pointer cursor in a clickable row, so the cursor alone would not earn it a ref. */
function isLinkInRow(anchor: Element, cursor: string): boolean {
  return cursor === 'pointer' && anchor.textContent.trim() !== '' && anchor.closest('tr, li, [role=row]') !== null;
}

/** Remembered because a later read may reuse the blocks inside a box, and then does not meet their clipped text. */
const clipsText = new WeakSet<Element>();

function overflowOf({ element, style, visibility, display }: Visit, clippedTexts: number): Overflow {
  if (display.startsWith('inline') && visibility.box.height < MIN_PANE_PX) return undefined;
  const scrolls = /auto|scroll/.test(style.overflowY);
  if (clippedTexts >= 3) clipsText.add(element);
  if (!scrolls && (!clipsText.has(element) || visibility.box.height < MIN_PANE_PX)) return undefined;
  if (element.scrollHeight <= element.clientHeight + 4) return undefined;
  return scrolls ? (isVirtualPane(element) ? 'partly drawn, scrollable' : 'scrollable') : 'clipped';
}

/** Whether a legend or caption is already listed as the name of its parent. */
function namesItsParent(element: Element): boolean {
  const parent = element.parentElement;
  if (!parent || !/^(group|table|radiogroup)$/.test(roleOf(parent)) || element.textContent.length > 100) return false;
  return nameOf(parent) === nameOf(element, '', true);
}

/** A line which says that a limit was reached. */
function note(element: Element, what: string): Line {
  const mark = { element, role: tagOf(element), name: '', guessed: false };
  return { kind: 'note', text: `… ${mark.role} ${SLOT} ${what}`, marks: [mark], element, inView: true };
}
