// What every walk over the page leaves out.

export const MAX_ELEMENTS = 300_000;
export const MAX_CHARS = 5_000_000;
export const MAX_TEXT_NODE_CHARS = 1_000_000;
/** Deeper than the HTML parser nests, and well within the stack. */
export const MAX_DEPTH = 600;

export const NON_RENDERED_TAGS = new Set(
  'head script style noscript template title desc defs metadata symbol clipPath mask annotation'.split(' '),
);

/** False for the content of a closed `<details>`, which no computed style reveals. */
export function isRenderedChild(parent: Element, child: Node): boolean {
  if (!(parent instanceof HTMLDetailsElement) || parent.open) return true;
  return child instanceof Element && child.checkVisibility();
}
