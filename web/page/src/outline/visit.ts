// What is known about an element while it is being read.
import type { Background } from '../dom/backgrounds';
import type { InheritedVisibility, Visibility } from '../dom/visibility';
import type { Block } from './model';

/** What an element inherits from those around it. */
export interface InheritedFlags {
  /** Text is left out, since it is a control's name. */
  omitText: boolean;
  /** It appears only on hover, so only controls are listed. */
  onHover: boolean;
  depth: number;
}

export interface Context extends InheritedFlags {
  visibility: InheritedVisibility | Visibility;
  /** Absent above the root element. */
  background?: Background;
  /** Whether the box in `sight` reaches into the viewport, if that is known. */
  inView?: boolean;
  visible: boolean;
  cursor: string;
  /** The box whose lines hold the element's text, and which alone can indent it. */
  lines: { style: CSSStyleDeclaration; indentAway?: boolean };
}

/** Lets a caller keep what a walk found, and spare the next one the parts that have not changed. */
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
  /** It is seen, shows on hover, or is a transparent field over its own picture. */
  usable: boolean;
  /** Its cursor, unless it merely inherits that. */
  ownCursor?: string;
  /** What it passes on. */
  context: Context;
}
