// Walks the visible part of the tree and has a `Renderer` turn it into a string.
import {
  childrenOf,
  isField,
  isRendered,
  maskedValue,
  parentOf,
  selectedLabels,
  shadowRootOf,
  shorten,
  tagOf,
} from '../dom';
import { Background, backgroundOf } from '../dom/backgrounds';
import { generatedWords, GeneratedTextHosts } from '../dom/generated-text';
import { hasLegibleText, Legibility } from '../dom/legibility';
import {
  computeVisibility,
  inlineVisibility,
  rootVisibility,
  visibilityOf,
  type InheritedVisibility,
} from '../dom/visibility';
import { isRenderedChild, MAX_CHARS, MAX_DEPTH, MAX_ELEMENTS, NON_RENDERED_TAGS } from './limits';

export interface RenderedElement {
  element: Element;
  tag: string;
  style: CSSStyleDeclaration;
  visible: boolean;
  /** It scrolls or clips its content. */
  overflows: boolean;
}

export interface Renderer {
  /** The frames rendered so far, if this renderer lists them. */
  readonly frames?: Element[];
  /** Text counts even if something is painted over it now. */
  readonly ignoresCovers?: boolean;
  /** The words of `::before` and `::after` count as text. */
  readonly readsGeneratedText?: boolean;
  text(text: string, parent: RenderedElement): string;
  /** Calling `content` renders the element's children. */
  element(it: RenderedElement, content: () => string): string;
}

const CONTENTLESS_TAGS = /^(iframe|frame|object|embed|video|audio|canvas|textarea)$/;

/** `inherited` is the visibility of the parent of `root`. It is computed if the caller does not have it. */
export function renderVisible(root: Element, renderer: Renderer, inherited?: InheritedVisibility): string {
  const framesBefore = renderer.frames?.length ?? 0;
  return Legibility.filter((legibility) => {
    // The walk may run twice, so drop the frames that the first run added.
    renderer.frames?.splice(framesBefore);
    return renderOnce(root, renderer, legibility, inherited);
  });
}

function renderOnce(
  root: Element,
  renderer: Renderer,
  legibility: Legibility,
  inherited?: InheritedVisibility,
): string {
  let [elements, characters, cut] = [0, 0, false];
  const generatedTextHosts = renderer.readsGeneratedText ? new GeneratedTextHosts() : undefined;

  function visit(
    element: Element,
    outer: InheritedVisibility,
    parentBackground: Background | undefined,
    depth: number,
  ): string {
    const tag = tagOf(element);
    if (NON_RENDERED_TAGS.has(tag)) return '';
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return '';
    elements++;
    const visibility =
      (display === 'inline' && inlineVisibility(element, tag, style, outer, Infinity)) ||
      computeVisibility(element, style, display, outer);
    const it = {
      element,
      tag,
      style,
      visible: visibility.unclipped && !visibility.transparent && style.visibility === 'visible',
      overflows: visibility !== outer && visibility.overflows,
    };
    const background = new Background(element, style, parentBackground);
    legibility.enter(background, display, it.visible && visibility !== outer ? visibility : undefined);
    return renderer.element(it, () => {
      if (CONTENTLESS_TAGS.test(tag) || style.contentVisibility === 'hidden') return '';
      const shadowRoot = shadowRootOf(element, tag);
      if (shadowRoot) generatedTextHosts?.enter(shadowRoot);
      const generates = it.visible && generatedTextHosts?.has(element);
      let content = generates ? renderer.text(generatedWords(background, '::before'), it) : '';
      let hasLegibleStyle: boolean | undefined;
      // White space separates the words around it even if it is itself invisible.
      const isLegible = (text: Text) =>
        ((hasLegibleStyle ??= hasLegibleText(background)) &&
          (renderer.ignoresCovers === true || !legibility.isCovered(text, background, visibility.box))) ||
        !/\S/.test(text.data);
      for (const child of childrenOf(element, shadowRoot)) {
        if (depth > MAX_DEPTH || elements > MAX_ELEMENTS || characters >= MAX_CHARS) {
          cut = true;
          break;
        }
        if (!isRenderedChild(element, child)) continue;
        if (child instanceof Element) content += visit(child, visibility, background, depth + 1);
        else if (child instanceof Text && it.visible && isLegible(child)) {
          const text = shorten(child.data, MAX_CHARS - characters);
          characters += child.length;
          cut ||= characters > MAX_CHARS;
          content += renderer.text(text, it);
        }
      }
      return generates ? content + renderer.text(generatedWords(background, '::after'), it) : content;
    });
  }

  const parent = parentOf(root);
  const text = isRendered(root)
    ? visit(
        root,
        inherited ?? (parent ? visibilityOf(parent) : rootVisibility()),
        parent ? backgroundOf(parent) : undefined,
        0,
      )
    : '';
  return cut ? `${text}\n… The page is larger or deeper than is read at once; select parts of it with ref.` : text;
}

/** The text that a field displays, or undefined if the element is not a field. */
export function displayedValue(element: Element, reveal: boolean): string | undefined {
  if (!isField(element)) return undefined;
  if (element instanceof HTMLSelectElement) {
    return maskedValue(element, selectedLabels(element).join(', '), reveal);
  }
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type))
    return element.checked ? '[x]' : '[ ]';
  return maskedValue(element, shorten(element.value, MAX_CHARS), reveal);
}
