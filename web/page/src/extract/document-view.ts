// One look at a document that does not change meanwhile, so that what is learned of an element serves all inside it.
import type { NodeId } from '../../../protocol';
import { idOf, isRendered, isVisible, parentOf, queryAll, scopesIn, tidy } from '../dom';
import { look, pageSight, type Look, type Sight } from '../dom/visibility';
import { renderVisible, shownValue, type Renderer } from '../outline/render-visible';

export class View {
  readonly scopes = scopesIn(document);
  private readonly page = pageSight();
  private readonly looks = new Map<Element, Look>();

  constructor(readonly reveal = false) {}

  get hasShadows(): boolean {
    return this.scopes.length > 1;
  }

  lookAt(element: Element): Look {
    const unknown = [];
    let sight: Sight | undefined;
    for (let at: Element | null = element; at && !(sight = this.looks.get(at)); at = parentOf(at)) unknown.push(at);
    for (const at of unknown.reverse()) {
      const style = getComputedStyle(at);
      const seen = look(at, style, style.display, sight ?? this.page);
      this.looks.set(at, seen);
      sight = seen;
    }
    return sight as Look;
  }

  shows(element: Element): boolean {
    if (!element.checkVisibility({ visibilityProperty: true })) {
      if (!isRendered(element) || getComputedStyle(element).visibility !== 'visible') return false;
    }
    const { inSight, faded } = this.lookAt(element);
    return inSight && !faded;
  }

  /** The words that a person sees in the element, on one line. */
  textOf(element: Element): string {
    const parent = parentOf(element);
    return tidy(renderVisible(element, this.renderer, parent ? this.lookAt(parent) : this.page));
  }

  private readonly renderer: Renderer = {
    text: (text) => text,
    element: ({ element, tag, style, seen }, content) => {
      const value = /^(input|select|textarea)$/.test(tag) ? shownValue(element, this.reveal) : undefined;
      if (value !== undefined) return seen ? ` ${value} ` : '';
      return tag !== 'br' && /^(inline|contents)$/.test(style.display) ? content() : ` ${content()} `;
    },
  };

  frames(): NodeId[] {
    return queryAll('iframe, frame', document, this.scopes).filter(isVisible).map(idOf);
  }
}
