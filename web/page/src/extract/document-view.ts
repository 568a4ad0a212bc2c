// Reads a document that does not change in the meantime, so each element's visibility is computed only once.
import type { NodeId } from '../../../protocol';
import { idOf, isRendered, isVisible, normalizeText, parentOf, queryAll, scopesIn } from '../dom';
import { isSeparator } from '../dom/generated-text';
import { takesPlace } from '../dom/tables';
import { isSetOff, withMarks } from '../dom/text-marks';
import { computeVisibility, rootVisibility, type InheritedVisibility, type Visibility } from '../dom/visibility';
import { displayedValue, renderVisible, type Renderer } from '../outline/render-visible';

const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** The canvas whose fallback table holds this element. Such a table says what the canvas draws. */
export const canvasAround = (element: Element) =>
  element.closest('canvas :is(table, [role=table], [role=grid])')?.closest('canvas') ?? undefined;

/** Fallback content is not laid out, so the usual tests of visibility do not apply to it. */
function fallbackTextOf(element: Element, reveal: boolean): string {
  if (!takesPlace(element) || element.matches('script, style')) return '';
  const textOf = (node: Node) =>
    node instanceof Element ? fallbackTextOf(node, reveal) : node instanceof Text ? node.data : '';
  const text = displayedValue(element, reveal) ?? Array.from(element.childNodes, textOf).join('');
  return element.matches('td, th, div, p, br') ? ` ${text} ` : text;
}

export class DocumentView {
  readonly scopes = scopesIn(document);
  private readonly page = rootVisibility();
  private readonly visibilities = new Map<Element, Visibility>();
  private readonly gridCells = new Set<Element>();

  constructor(readonly reveal = false) {}

  get hasShadows(): boolean {
    return this.scopes.length > 1;
  }

  visibilityOf(element: Element): Visibility {
    const uncached = [];
    let inherited: InheritedVisibility | undefined;
    for (let at: Element | null = element; at && !(inherited = this.visibilities.get(at)); at = parentOf(at))
      uncached.push(at);
    for (const at of uncached.reverse()) {
      const style = getComputedStyle(at);
      const visible = computeVisibility(at, style, style.display, inherited ?? this.page);
      this.visibilities.set(at, visible);
      inherited = visible;
    }
    return inherited as Visibility;
  }

  /** A grid's cell is read even while it is clipped or under a pinned row, because scrolling would show it. */
  noteGridCell(cell: Element): void {
    this.gridCells.add(cell);
  }

  isShown(element: Element): boolean {
    if (!element.checkVisibility({ visibilityProperty: true })) {
      const canvas = canvasAround(element);
      if (canvas) return takesPlace(element) && this.isShown(canvas);
      if (!isRendered(element) || getComputedStyle(element).visibility !== 'visible') return false;
    }
    const { unclipped, transparent } = this.visibilityOf(element);
    return unclipped && !transparent;
  }

  /** The element's visible text, on one line. */
  textOf(element: Element): string {
    if (canvasAround(element)) return normalizeText(fallbackTextOf(element, this.reveal));
    const parent = parentOf(element);
    const inherited = parent ? this.visibilityOf(parent) : this.page;
    const renderer = this.rendererOf(element);
    if (!this.gridCells.has(element)) return normalizeText(renderVisible(element, renderer, inherited));
    const unclipped = { transparent: inherited.transparent, clip: EVERYWHERE, absoluteClip: EVERYWHERE };
    return normalizeText(renderVisible(element, { ...renderer, ignoresCovers: true }, unclipped));
  }

  private readonly rendererOf = (root: Element): Renderer => ({
    text: (text) => text,
    element: ({ element, tag, style, visible }, content) => {
      const value = /^(input|select|textarea)$/.test(tag) ? displayedValue(element, this.reveal) : undefined;
      if (value !== undefined) return visible ? ` ${value} ` : '';
      const isInline = tag !== 'br' && /^(inline|contents)$/.test(style.display);
      // A field of its own, such as an old price, needs no marks to set it apart.
      const text = element === root ? content() : withMarks(element, tag, content());
      return isInline && !isSeparator(element) && !isSetOff(element, style) ? text : ` ${text} `;
    },
  });

  frames(): NodeId[] {
    return queryAll('iframe, frame', document, this.scopes).filter(isVisible).map(idOf);
  }
}
