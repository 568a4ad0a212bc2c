// The types that describe an element while the walker visits it.
import type { Background } from '../dom/backgrounds';
import type { InheritedVisibility, Visibility } from '../dom/visibility';
import type { Block } from './model';

/**
 * The flags that an element inherits from its ancestors. They are cached with a block so that it can be reread alone.
 */
export interface InheritedFlags {
  /** Text is left out because it is already listed as the name of a control or group. */
  omitText: boolean;
  /** The element appears only on hover, so only its controls are listed. */
  onHover: boolean;
  depth: number;
}

export interface Context extends InheritedFlags {
  visibility: InheritedVisibility | Visibility;
  /** Absent above the root element. */
  background?: Background;
  /** Whether the box in `visibility` intersects the viewport, if that is known. */
  inView?: boolean;
  visible: boolean;
  cursor: string;
  /** The block that lays out the element's text. Only its `text-indent` applies to that text. */
  lines: { style: CSSStyleDeclaration; indentAway?: boolean };
}

/** Receives what a walk finds, so that the next walk can reuse the blocks that have not changed. */
export interface WalkCache {
  /** Whether blocks directly inside `parent` may be reused at all. */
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
