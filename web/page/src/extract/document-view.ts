// Reads a document that does not change in the meantime, so each element's visibility is computed only once.
import type { NodeId } from '../../../protocol';
import { idOf, isRendered, isVisible, normalizeText, parentOf, queryAll, scopesIn } from '../dom';
import { computeVisibility, rootVisibility, type InheritedVisibility, type Visibility } from '../dom/visibility';
import { displayedValue, renderVisible, type Renderer } from '../outline/render-visible';

export class DocumentView {
  readonly scopes = scopesIn(document);
  private readonly page = rootVisibility();
  private readonly visibilities = new Map<Element, Visibility>();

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

  isShown(element: Element): boolean {
    if (!element.checkVisibility({ visibilityProperty: true })) {
      if (!isRendered(element) || getComputedStyle(element).visibility !== 'visible') return false;
    }
    const { unclipped, transparent } = this.visibilityOf(element);
    return unclipped && !transparent;
  }

  /** The element's visible text, on one line. */
  textOf(element: Element): string {
    const parent = parentOf(element);
    return normalizeText(renderVisible(element, this.renderer, parent ? this.visibilityOf(parent) : this.page));
  }

  private readonly renderer: Renderer = {
    text: (text) => text,
    element: ({ element, tag, style, visible }, content) => {
      const value = /^(input|select|textarea)$/.test(tag) ? displayedValue(element, this.reveal) : undefined;
      if (value !== undefined) return visible ? ` ${value} ` : '';
      return tag !== 'br' && /^(inline|contents)$/.test(style.display) ? content() : ` ${content()} `;
    },
  };

  frames(): NodeId[] {
    return queryAll('iframe, frame', document, this.scopes).filter(isVisible).map(idOf);
  }
}
