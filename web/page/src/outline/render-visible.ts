// The visible part of the tree, folded into a string by a renderer.
import { childrenOf, isField, isRendered, maskedValue, parentOf, selectedLabels, tagOf } from '../dom';
import { Background, backgroundOf } from '../dom/backgrounds';
import { Legibility, standsOut } from '../dom/legibility';
import { look, lookAt, lookInline, pageSight, type Sight } from '../dom/visibility';
import { DEEPEST, isDrawnChild, MOST_CHARACTERS, MOST_ELEMENTS, UNDRAWN_TAGS } from './limits';

export interface Visited {
  element: Element;
  tag: string;
  style: CSSStyleDeclaration;
  seen: boolean;
}

export interface Renderer {
  /** The frames met so far, if it lists them. */
  readonly frames?: Element[];
  text(text: string, parent: Visited): string;
  /** `content` renders what is inside, if the renderer wants it. */
  element(it: Visited, content: () => string): string;
}

const OPAQUE = /^(iframe|frame|object|embed|video|audio|canvas|textarea)$/;

/** `around` is what the parent of `root` passes on, for callers that know it. */
export function renderVisible(root: Element, renderer: Renderer, around?: Sight): string {
  const framesBefore = renderer.frames?.length ?? 0;
  return Legibility.around((legibility) => {
    // A second pass meets the same frames again.
    renderer.frames?.splice(framesBefore);
    return renderOnce(root, renderer, legibility, around);
  });
}

function renderOnce(root: Element, renderer: Renderer, legibility: Legibility, around?: Sight): string {
  let [elements, characters, cut] = [0, 0, false];

  function visit(element: Element, outer: Sight, behind: Background | undefined, depth: number): string {
    const tag = tagOf(element);
    if (UNDRAWN_TAGS.has(tag)) return '';
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return '';
    elements++;
    const view =
      (display === 'inline' && lookInline(element, tag, style, outer, Infinity)) ||
      look(element, style, display, outer);
    const it = { element, tag, style, seen: view.inSight && !view.faded && style.visibility === 'visible' };
    const background = new Background(element, style, behind);
    legibility.enter(background, display, it.seen && view !== outer ? view.box : undefined);
    return renderer.element(it, () => {
      if (OPAQUE.test(tag) || style.contentVisibility === 'hidden') return '';
      let content = '';
      let drawn: boolean | undefined;
      // White space parts the words around it, whatever its colour.
      const isLegible = (text: Text) =>
        ((drawn ??= standsOut(background)) && !legibility.isCovered(text, background, view.box)) ||
        !/\S/.test(text.data);
      for (const child of childrenOf(element)) {
        if (depth > DEEPEST || elements > MOST_ELEMENTS || characters >= MOST_CHARACTERS) {
          cut = true;
          break;
        }
        if (!isDrawnChild(element, child)) continue;
        if (child instanceof Element) content += visit(child, view, background, depth + 1);
        else if (child instanceof Text && it.seen && isLegible(child)) {
          const text = child.substringData(0, MOST_CHARACTERS - characters);
          characters += text.length;
          cut ||= text.length < child.length;
          content += renderer.text(text, it);
        }
      }
      return content;
    });
  }

  const parent = parentOf(root);
  const text = isRendered(root)
    ? visit(root, around ?? (parent ? lookAt(parent) : pageSight()), parent ? backgroundOf(parent) : undefined, 0)
    : '';
  return cut ? `${text}\n… The page is larger or deeper than is read at once; select parts of it with ref.` : text;
}

/** What a field shows, or nothing for other elements. */
export function shownValue(element: Element, reveal: boolean): string | undefined {
  if (!isField(element)) return undefined;
  if (element instanceof HTMLSelectElement) {
    return maskedValue(element, selectedLabels(element).join(', '), reveal);
  }
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type))
    return element.checked ? '[x]' : '[ ]';
  return maskedValue(element, element.value.slice(0, MOST_CHARACTERS), reveal);
}
