// What is known about an element while it is being read.
import type { Background } from '../dom/backgrounds';
import type { Look, Sight } from '../dom/visibility';
import type { Block } from './model';

/** What an element inherits from those around it. */
export interface Manner {
  /** Text is left out, since it is a control's name. */
  muted: boolean;
  /** It appears only on hover, so only controls are listed. */
  onHover: boolean;
  depth: number;
}

export interface Context extends Manner {
  sight: Sight | Look;
  /** Absent above the root element. */
  background?: Background;
  /** Whether the box in `sight` reaches into the viewport, if that is known. */
  inView?: boolean;
  seen: boolean;
  cursor: string;
  /** The box whose lines hold the element's text, and which alone can indent it. */
  lines: { style: CSSStyleDeclaration; indentAway?: boolean };
}

/** Lets a caller keep what a walk found, and spare the next one the parts that have not changed. */
export interface Memory {
  /** Whether blocks directly inside `parent` may be reused at all. */
  mayReuseIn(parent: Element): boolean;
  reusable(element: Element): Block | undefined;
  made(block: Block, manner: Manner, merges: boolean): void;
  noteConcealed(element: Element, concealed: boolean): void;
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
  view: Look;
  background: Background;
  inView: boolean;
  /** It is seen, shows on hover, or is a transparent field over its own picture. */
  usable: boolean;
  /** Its cursor, unless it merely inherits that. */
  ownCursor?: string;
  /** What it passes on. */
  context: Context;
}
