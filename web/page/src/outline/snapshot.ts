// The last outline of a document. It is kept up to date by rereading only the blocks that may have changed.
import {
  childrenOf,
  inclusiveAncestors,
  isField,
  isRendered,
  labelsOf,
  parentOf,
  referencedBy,
  type NativeField,
} from '../dom';
import { takeUncoveredElements } from '../dom/legibility';
import { sharingRowsWith } from '../dom/numbered-rows';
import { MIN_VISIBLE_PX } from '../dom/visibility';
import type { DirtySet } from './change-watcher';
import { diff, type Change } from './diff';
import { MAX_ELEMENTS } from './limits';
import { isBlock, type Block, type InheritedFlags, type Item, type UnreadNodes } from './model';
import { RuleWatcher } from './rule-watcher';
import { fieldStateOf } from './states';
import { skipAfter, skipNodes, unreadIn, type SkipRule } from './unread';
import type { WalkCache } from './visit';
import { walk, walkUnread } from './walker';

/** A page of up to this many elements is always reread in full, so no effect of a style rule can be missed. */
const MAX_SMALL_PAGE_ELEMENTS = 600;
/** On larger pages, up to this many elements around a state change are reread. */
const MAX_NEARBY_ELEMENTS = 100;
/** Further out, this many siblings on each side of each ancestor are checked for having appeared or disappeared. */
const MAX_SIBLINGS = 6;
const MAX_STATE_CHANGES = 50;

interface CachedBlock {
  block: Block;
  flags: InheritedFlags;
  /** The block's lines are built from its content's lines, so its inner blocks cannot be replaced separately. */
  merges: boolean;
  pass: number;
}

export class Snapshot implements WalkCache {
  root: Block;
  readonly frames = new Set<Element>();
  /** The parts that `root` lacks until `complete` is called. */
  unread: UnreadNodes[] = [];
  limit?: Node;
  /** The unread parts whose blocks are not cached yet. */
  private waiting: UnreadNodes[];
  private elementsReadAhead = 0;
  private cached = new Map<Element, CachedBlock>();
  private readonly hidden = new WeakSet<Element>();
  private readonly fields = new Map<NativeField, string>();
  private readonly rules = new RuleWatcher();
  private pass = 0;
  /** The root before the last update, and what each block that the update changed in place held before. */
  private previous?: { root: Block; blocks: Map<Block, Block> };
  // This field and the next three describe the update in progress.
  private reuse = false;
  private touched = new Set<Element>();
  private stale = new Set<Element>();
  private readId = 0;
  private readonly isShared = (block: Block) => block.sharedIn === this.readId;

  constructor(
    readonly reveal: boolean,
    readonly noteRoot: (root: ShadowRoot) => void,
    skip?: SkipRule,
  ) {
    this.root = this.read(skip);
    this.waiting = [...this.unread];
  }

  get isPartial(): boolean {
    return this.unread.length > 0;
  }

  mayReuseIn(parent: Element): boolean {
    return this.reuse && !this.stale.has(parent) && !this.cached.get(parent)?.merges;
  }

  reusable(element: Element): Block | undefined {
    const block = this.touched.has(element) ? undefined : this.cached.get(element)?.block;
    if (block) block.sharedIn = this.readId;
    return block;
  }

  noteBlock(block: Block, { omitText, onHover, depth }: InheritedFlags, merges: boolean): void {
    this.cached.set(block.element, { block, flags: { omitText, onHover, depth }, merges, pass: this.pass });
  }

  noteHidden(element: Element, hidden: boolean): void {
    if (hidden) this.hidden.add(element);
    else if (this.pass > 1) this.hidden.delete(element);
  }

  noteField(field: Element): void {
    if (isField(field)) this.fields.set(field, fieldStateOf(field));
  }

  noteFrame(frame: Element): void {
    this.frames.add(frame);
  }

  /** Caches the blocks of about this many unread elements. Returns false once there is nothing left to cache. */
  readAhead(elements: number): boolean {
    const part = this.elementsReadAhead < MAX_ELEMENTS && this.waiting.shift();
    if (!part) return false;
    const items = walkUnread(part, this.reveal, { cache: this, skip: skipAfter(elements) });
    this.waiting.unshift(...unreadIn(items));
    this.elementsReadAhead += sizeOf(items);
    return true;
  }

  /** Adds the unread parts. If the page has changed, `update` must come first, or its changes would go unreported. */
  complete(): void {
    this.reuse = true;
    if (this.isPartial) this.root = this.read();
    this.waiting = [];
    this.endUpdate();
  }

  /** Whether the element is in a block that is compared when it changes, even if it lies past the limit. */
  hasBlockFor(element: Element): boolean {
    return (this.cachedBlockAround(element)?.block.size ?? Infinity) <= MAX_NEARBY_ELEMENTS;
  }

  /** Whether a script has set a field's value or state. That fires no event and causes no mutation. */
  hasAlteredFields(): boolean {
    return this.alteredFields().length > 0;
  }

  private alteredFields(): NativeField[] {
    const altered: NativeField[] = [];
    this.fields.forEach((state, field) => fieldStateOf(field) !== state && altered.push(field));
    return altered;
  }

  /** Rereads the parts that `dirty` marks, and returns what changed. */
  update(dirty: DirtySet): Change[] {
    this.previous = { root: this.root, blocks: new Map() };
    const [uncovered, byRules] = [takeUncoveredElements(), this.rules.takeRestyled()];
    const needsAll = dirty.everything || dirty.stateChanged.size > MAX_STATE_CHANGES * 10;
    if (needsAll || !byRules || (this.root.size <= MAX_SMALL_PAGE_ELEMENTS && !this.isPartial)) return this.renew();
    this.stale = new Set([...dirty.restyled, ...dirty.added, ...this.alteredFields(), ...uncovered, ...byRules]);
    for (const [n, element] of [...dirty.stateChanged].reverse().entries())
      this.invalidateNearby(element, n < MAX_STATE_CHANGES);
    const changed = [...this.stale, ...dirty.content].filter((element) => element.isConnected);
    for (const element of changed.flatMap(dependentsOf)) {
      this.stale.add(element);
      changed.push(element);
    }
    this.touched = new Set([...changed, this.limit ?? []].flat().flatMap((node) => [...inclusiveAncestors(node)]));
    // What was read of a partial outline is little. `complete` then uses `stale` and `touched` for the cached rest.
    if (this.isPartial) return this.compareWithFresh();
    this.pass++;

    const changes: Change[][] = [];
    // An element that was moved may still have a cached block from its old position, so added elements' blocks are
    // skipped.
    const starts = new Set(
      changed.map((it) => this.cachedBlockAround(it, dirty.added)?.block.element ?? this.root.element),
    );
    for (const start of [...starts].sort(inDocumentOrder)) {
      const found = this.readAgain(start);
      if (!found) return [...changes.flat(), ...this.renew()];
      changes.push(found);
    }
    this.endUpdate();
    return changes.flat();
  }

  private endUpdate(): void {
    [this.reuse, this.touched, this.stale] = [false, new Set(), new Set()];
  }

  /** A copy of the outline as it was before the last update. */
  previousRoot(): Block {
    const restore = (block: Block): Block => {
      const old = this.previous?.blocks.get(block) ?? block;
      return { ...old, items: old.items.map((item) => (isBlock(item) ? restore(item) : item)) };
    };
    return restore(this.previous?.root ?? this.root);
  }

  forgetPrevious(): void {
    this.previous = undefined;
  }

  private renew(): Change[] {
    this.endUpdate();
    this.cached = new Map();
    this.fields.clear();
    this.frames.clear();
    return this.compareWithFresh();
  }

  /** Reads the document again, without the parts that were unread before. */
  private compareWithFresh(): Change[] {
    const before = this.root;
    this.root = this.read(this.isPartial ? skipNodes(new Set(this.unread.flatMap(({ nodes }) => nodes))) : undefined);
    return diff(before, this.root);
  }

  private read(skip?: SkipRule): Block {
    this.pass++;
    const root = readDocument(this.reveal, skip, this);
    this.unread = skip ? unreadIn(root.items) : [];
    return root;
  }

  /** The block to reread for a change in `element`: the innermost one that can be replaced by itself. */
  private cachedBlockAround(element: Element, added?: Set<Element>): CachedBlock | undefined {
    let found;
    for (const ancestor of inclusiveAncestors(element)) {
      const cached = this.cached.get(ancestor);
      if (added?.has(ancestor)) found = undefined;
      else if (cached && (!found || cached.merges)) found = cached;
    }
    return found;
  }

  /**
   * Rereads the block of `start`, or of the nearest ancestor that still yields a block. Returns undefined if there is
   * none.
   */
  private readAgain(start: Element): Change[] | undefined {
    if (inclusiveAncestors(start).some((ancestor) => this.cached.get(ancestor)?.pass === this.pass)) return [];
    for (let cached = this.cachedBlockAround(start); cached;) {
      const { block, flags } = cached;
      this.reuse = true;
      this.readId++;
      const [fresh, ...others] = walk(block.element, this.reveal, { cache: this, flags });
      if (fresh && isBlock(fresh) && fresh.element === block.element && !others.length) {
        const changes = diff(block, fresh, this.isShared);
        this.forgetInside(block);
        this.root.size += fresh.size - block.size;
        if (!this.previous?.blocks.has(block)) this.previous?.blocks.set(block, { ...block });
        // The parent block refers to the old object, so that is updated in place.
        Object.assign(block, { head: undefined, bullet: undefined, firstNumber: undefined }, fresh);
        const entry = this.cached.get(block.element);
        if (entry) entry.block = block;
        return changes;
      }
      const parent = parentOf(block.element);
      cached = parent ? this.cachedBlockAround(parent) : undefined;
    }
    return undefined;
  }

  private forgetInside(block: Block): void {
    for (const item of block.items) {
      if (!isBlock(item)) {
        if (isField(item.element) && !item.element.isConnected) this.fields.delete(item.element);
      } else if (!this.isShared(item)) {
        if (this.cached.get(item.element)?.pass !== this.pass) this.cached.delete(item.element);
        this.forgetInside(item);
      }
    }
  }

  /** Rules such as `:checked ~ .panel` and `:hover > .menu` restyle what is near an element whose state changed. */
  private invalidateNearby(element: Element, checkSiblings: boolean): void {
    if (!element.isConnected) return;
    let near = isField(element) || element.childElementCount === 0 ? element : undefined;
    for (const ancestor of inclusiveAncestors(element)) {
      if ((this.cached.get(ancestor)?.block.size ?? 0) > MAX_NEARBY_ELEMENTS) break;
      if (this.cached.has(ancestor)) near = ancestor;
    }
    if (near) this.stale.add(near);
    if (!checkSiblings) return;
    for (const ancestor of inclusiveAncestors(near ?? element)) {
      for (const sibling of siblingsOf(ancestor)) {
        const inside = sibling.childElementCount <= MAX_SIBLINGS ? childrenOf(sibling) : [];
        for (const other of [sibling, ...inside])
          if (other instanceof Element && this.hasVisibilityChanged(other)) this.stale.add(other);
      }
    }
  }

  private hasVisibilityChanged(element: Element): boolean {
    const was = this.hidden.has(element);
    if (!was && !this.cached.has(element)) return false;
    const drawn = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (!drawn && !was && isRendered(element) && getComputedStyle(element).display === 'contents') return false;
    return was === (drawn && element.getBoundingClientRect().height >= MIN_VISIBLE_PX);
  }
}

const sizeOf = (items: Item[]) => items.reduce((sum, item) => sum + (isBlock(item) ? item.size : 1), 0);

export function readDocument(reveal: boolean, skip?: SkipRule, cache?: WalkCache): Block {
  const element = document.documentElement as Element | null;
  const items = element ? walk(element, reveal, { cache, skip }) : [];
  return { element: element ?? document.createElement('html'), items, size: sizeOf(items) };
}

function* siblingsOf(element: Element): Generator<Element> {
  for (const step of [(it: Element) => it.nextElementSibling, (it: Element) => it.previousElementSibling]) {
    let sibling = step(element);
    for (let n = 0; sibling && n < MAX_SIBLINGS; n++, sibling = step(sibling)) yield sibling;
  }
}

/** Other elements whose lines depend on this one: a field's labels, a label's field, a button's popover, and the other parts of a grid's row. */
function dependentsOf(element: Element): Element[] {
  const control = element.closest('label')?.control;
  const labels = isField(element) ? labelsOf(element) : [];
  return [
    ...labels,
    ...(control ? [control] : []),
    ...referencedBy(element, 'popovertarget'),
    ...sharingRowsWith(element),
  ];
}

function inDocumentOrder(a: Element, b: Element): number {
  return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}
