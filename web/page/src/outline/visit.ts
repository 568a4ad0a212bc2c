// The types that describe an element while the walker visits it.
import type { Background } from '../dom/backgrounds';
import type { InheritedVisibility, Visibility } from '../dom/visibility';
import type { Block, InheritedFlags } from './model';

export interface Context extends InheritedFlags {
  visibility: InheritedVisibility | Visibility;
  /** Absent above the root element. */
  background?: Background;
  /** Whether the box in `visibility` intersects the viewport, if that is known. */
  inView?: boolean;
  visible: boolean;
  cursor: string;
  /** The cached blocks of the children may be reused. */
  reuses: boolean;
  /** The block that lays out the element's text. Only its `text-indent` applies to that text. */
  lines: { style: CSSStyleDeclaration; indentAway?: boolean };
}

/** Receives what a walk finds, so that the next walk can reuse the blocks that have not changed. */
export interface WalkCache {
  /** The node before which reading stopped, if the page has more than is read at once. The walk sets it. */
  limit?: Node;
  /** False if no block at any depth inside `parent` may be reused. */
  mayReuseIn(parent: Element): boolean;
  reusable(element: Element): Block | undefined;
  noteBlock(block: Block, flags: InheritedFlags, merges: boolean): void;
  noteHidden(element: Element, hidden: boolean): void;
  noteRoot(root: ShadowRoot): void;
  noteField(field: Element): void;
  noteFrame(frame: Element): void;
}

export interface Visit {
  element: Element;
  tag: string;
  role: string;
  style: CSSStyleDeclaration;
  display: string;
  visibility: Visibility;
  background: Background;
  inView: boolean;
  /** The element is visible, appears on hover, or is a transparent field over the page's own drawing of it. */
  usable: boolean;
  /** The element's cursor, if it differs from its parent's. */
  ownCursor?: string;
  /** The context for the element's children. */
  context: Context;
}
