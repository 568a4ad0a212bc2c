// The limits and exclusions that all walks over the page share.

export const MAX_ELEMENTS = 300_000;
export const MAX_CHARS = 5_000_000;
export const MAX_TEXT_NODE_CHARS = 1_000_000;
/** Deeper than the HTML parser nests elements, and well within the call stack. */
export const MAX_DEPTH = 600;

export const NON_RENDERED_TAGS = new Set(
  'head script style noscript template title desc defs metadata symbol clipPath mask annotation'.split(' '),
);

/** False for the content of a closed `<details>`, whose computed style does not show that it is hidden. */
export function isRenderedChild(parent: Element, child: Node): boolean {
  if (!(parent instanceof HTMLDetailsElement) || parent.open) return true;
  return child instanceof Element && child.checkVisibility();
}
