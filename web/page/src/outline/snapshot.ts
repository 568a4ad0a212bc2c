// The last outline of a document, kept up to date by reading again only the blocks that may have changed.
import { childrenOf, isField, isRendered, labelsOf, lineageOf, parentOf, referencedBy, type NativeField } from '../dom';
import { takeUncovered } from '../dom/legibility';
import { SLIVER } from '../dom/visibility';
import type { Dirt } from './change-watcher';
import { diff, type Change } from './diff';
import { isBlock, type Block } from './model';
import { fingerprintOf } from './states';
import type { Manner, Memory } from './visit';
import { walk } from './walker';

/** A page of no more elements than this is simply read again whole, which no style rule can get past. */
const SMALL_PAGE = 600;
/** On larger pages, this many elements around a change of state are read again. */
const NEIGHBOURHOOD = 100;
/** Beyond those, this many siblings on each side, at each level, are checked for having appeared or gone. */
const SIBLINGS = 6;
const MOST_STIRRED = 50;

interface Kept {
  block: Block;
  manner: Manner;
  /** Its lines are made from its content's, so its inner blocks cannot be replaced alone. */
  merges: boolean;
  pass: number;
}

export class Snapshot implements Memory {
  root: Block;
  readonly frames = new Set<Element>();
  private kept = new Map<Element, Kept>();
  private readonly concealed = new WeakSet<Element>();
  private readonly fields = new Map<NativeField, string>();
  private pass = 0;
  // For the pass under way.
  private reuse = false;
  private touched = new Set<Element>();
  private stale = new Set<Element>();
  private reading = 0;
  private readonly isShared = (block: Block) => block.sharedIn === this.reading;

  constructor(
    readonly reveal: boolean,
    readonly noteRoot: (root: ShadowRoot) => void,
  ) {
    this.root = this.readAll();
  }

  mayReuseIn(parent: Element): boolean {
    if (!this.reuse) return false;
    return !lineageOf(parent).some((around) => this.stale.has(around) || this.kept.get(around)?.merges);
  }

  reusable(element: Element): Block | undefined {
    const block = this.touched.has(element) ? undefined : this.kept.get(element)?.block;
    if (block) block.sharedIn = this.reading;
    return block;
  }

  made(block: Block, { muted, onHover, depth }: Manner, merges: boolean): void {
    this.kept.set(block.element, { block, manner: { muted, onHover, depth }, merges, pass: this.pass });
  }

  noteConcealed(element: Element, concealed: boolean): void {
    if (concealed) this.concealed.add(element);
    else if (this.pass > 1) this.concealed.delete(element);
  }

  noteField(field: Element): void {
    if (isField(field)) this.fields.set(field, fingerprintOf(field));
  }

  noteFrame(frame: Element): void {
    this.frames.add(frame);
  }

  /** Whether a script has altered a field, which fires no event and mutates nothing. */
  hasAlteredFields(): boolean {
    return this.alteredFields().length > 0;
  }

  private alteredFields(): NativeField[] {
    const altered: NativeField[] = [];
    this.fields.forEach((fingerprint, field) => fingerprintOf(field) !== fingerprint && altered.push(field));
    return altered;
  }

  /** Reads what `dirt` puts in doubt, and says how it differs. */
  update(dirt: Dirt): Change[] {
    const uncovered = takeUncovered();
    if (dirt.everything || this.root.size <= SMALL_PAGE || dirt.stirred.size > MOST_STIRRED * 10) return this.renew();
    this.stale = new Set([...dirt.restyled, ...dirt.added, ...this.alteredFields(), ...uncovered]);
    for (const [n, element] of [...dirt.stirred].reverse().entries()) this.widen(element, n < MOST_STIRRED);
    const places = [...this.stale, ...dirt.content].filter((element) => element.isConnected);
    for (const element of places.flatMap(namesakesOf)) {
      this.stale.add(element);
      places.push(element);
    }
    this.touched = new Set(places.flatMap((element) => [...lineageOf(element)]));
    this.pass++;

    const changes: Change[][] = [];
    // An element that was moved here may still have the block that it had elsewhere.
    const starts = new Set(places.map((it) => this.keptAround(it, dirt.added)?.block.element ?? this.root.element));
    for (const start of [...starts].sort(inDocumentOrder)) {
      const found = this.readAgain(start);
      if (!found) return [...changes.flat(), ...this.renew()];
      changes.push(found);
    }
    [this.reuse, this.touched, this.stale] = [false, new Set(), new Set()];
    return changes.flat();
  }

  private renew(): Change[] {
    const before = this.root;
    this.root = this.readAll();
    return diff(before, this.root);
  }

  private readAll(): Block {
    this.pass++;
    this.reuse = false;
    this.kept = new Map();
    this.fields.clear();
    this.frames.clear();
    const element = document.documentElement as Element | null;
    const items = element ? walk(element, this.reveal, this) : [];
    const size = items.reduce((sum, item) => sum + (isBlock(item) ? item.size : 0), 0);
    return { element: element ?? document.createElement('html'), items, size };
  }

  /** The block to read again for a change in `element`: the innermost that can be replaced alone. */
  private keptAround(element: Element, added?: Set<Element>): Kept | undefined {
    let found;
    for (const around of lineageOf(element)) {
      const kept = this.kept.get(around);
      if (added?.has(around)) found = undefined;
      else if (kept && (!found || kept.merges)) found = kept;
    }
    return found;
  }

  /** Replaces the block of `start`, or of the nearest element around it that still makes one. */
  private readAgain(start: Element): Change[] | undefined {
    if (lineageOf(start).some((around) => this.kept.get(around)?.pass === this.pass)) return [];
    for (let kept = this.keptAround(start); kept;) {
      const { block, manner } = kept;
      this.reuse = true;
      this.reading++;
      const [fresh, ...others] = walk(block.element, this.reveal, this, manner);
      if (fresh && isBlock(fresh) && fresh.element === block.element && !others.length) {
        const changes = diff(block, fresh, this.isShared);
        this.forgetInside(block);
        this.root.size += fresh.size - block.size;
        // The block around it holds the old object, so that takes on the new content.
        Object.assign(block, { head: undefined, bullet: undefined }, fresh);
        const made = this.kept.get(block.element);
        if (made) made.block = block;
        return changes;
      }
      const parent = parentOf(block.element);
      kept = parent ? this.keptAround(parent) : undefined;
    }
    return undefined;
  }

  private forgetInside(block: Block): void {
    for (const item of block.items) {
      if (!isBlock(item)) {
        if (isField(item.element) && !item.element.isConnected) this.fields.delete(item.element);
      } else if (!this.isShared(item)) {
        if (this.kept.get(item.element)?.pass !== this.pass) this.kept.delete(item.element);
        this.forgetInside(item);
      }
    }
  }

  /** Rules such as `:checked ~ .panel` and `:hover > .menu` restyle what is near an element whose state changed. */
  private widen(element: Element, far: boolean): void {
    if (!element.isConnected) return;
    let near = isField(element) || element.childElementCount === 0 ? element : undefined;
    for (const around of lineageOf(element)) {
      if ((this.kept.get(around)?.block.size ?? 0) > NEIGHBOURHOOD) break;
      if (this.kept.has(around)) near = around;
    }
    if (near) this.stale.add(near);
    if (!far) return;
    for (const around of lineageOf(near ?? element)) {
      for (const sibling of siblingsOf(around)) {
        const inside = sibling.childElementCount <= SIBLINGS ? childrenOf(sibling) : [];
        for (const other of [sibling, ...inside])
          if (other instanceof Element && this.hasFlipped(other)) this.stale.add(other);
      }
    }
  }

  private hasFlipped(element: Element): boolean {
    const was = this.concealed.has(element);
    if (!was && !this.kept.has(element)) return false;
    const drawn = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (!drawn && !was && isRendered(element) && getComputedStyle(element).display === 'contents') return false;
    return was === (drawn && element.getBoundingClientRect().height >= SLIVER);
  }
}

function* siblingsOf(element: Element): Generator<Element> {
  for (const step of ['nextElementSibling', 'previousElementSibling'] as const) {
    let sibling = element[step];
    for (let n = 0; sibling && n < SIBLINGS; n++, sibling = sibling[step]) yield sibling;
  }
}

/** Elements elsewhere whose lines depend on this one: a field's labels, a label's field, what a button controls. */
function namesakesOf(element: Element): Element[] {
  const control = element.closest('label')?.control;
  const labels = isField(element) ? labelsOf(element) : [];
  return [...labels, ...(control ? [control] : []), ...referencedBy(element, 'popovertarget')];
}

function inDocumentOrder(a: Element, b: Element): number {
  return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}
