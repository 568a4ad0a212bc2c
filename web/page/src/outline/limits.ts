// What every walk over the page leaves out.

export const MOST_ELEMENTS = 300_000;
export const MOST_CHARACTERS = 5_000_000;
export const LONGEST_TEXT_NODE = 1_000_000;
/** Deeper than the HTML parser nests, and well within the stack. */
export const DEEPEST = 600;

export const UNDRAWN_TAGS = new Set(
  'head script style noscript template title desc defs metadata symbol clipPath mask annotation'.split(' '),
);

/** False for the content of a closed `<details>`, which no computed style reveals. */
export function isDrawnChild(parent: Element, child: Node): boolean {
  if (!(parent instanceof HTMLDetailsElement) || parent.open) return true;
  return child instanceof Element && child.checkVisibility();
}
