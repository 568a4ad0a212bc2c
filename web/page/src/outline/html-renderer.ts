// Renders visible content as HTML, from which an agent can work out selectors. Scripts, styles and hidden elements are
// left out.
import { isField, maskedValue, shorten, stripInvisibleChars } from '../dom';
import { SLOT } from './model';
import { displayedValue, renderVisible, type RenderedElement, type Renderer } from './render-visible';

const VOID_TAGS = /^(area|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const MAX_ATTRIBUTE_CHARS = 500;

const escapeText = (text: string) =>
  stripInvisibleChars(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export class HtmlRenderer implements Renderer {
  readonly frames: Element[] = [];

  constructor(private readonly reveal: boolean) {}

  render(root: Element): string {
    return renderVisible(root, this).trim();
  }

  text(text: string, { style }: RenderedElement): string {
    return escapeText(
      style.whiteSpaceCollapse === 'collapse' ? text.replace(/\s+/g, (run) => (run.includes('\n') ? '\n' : ' ')) : text,
    );
  }

  element({ element, tag, visible }: RenderedElement, content: () => string): string {
    let inner;
    if (/^i?frame$/.test(tag) && visible) {
      this.frames.push(element);
      inner = SLOT;
    } else if (element instanceof HTMLSelectElement) inner = this.options(element);
    else if (tag === 'textarea') inner = escapeText(displayedValue(element, this.reveal) ?? '');
    else inner = tag === 'svg' && !element.querySelector('text') ? '' : content();
    if (tag === 'slot' || (!visible && !(inner.trim() && !isField(element)))) return tag === 'slot' ? inner : '';
    return `<${tag}${this.attributes(element)}>${VOID_TAGS.test(tag) ? '' : `${inner}</${tag}>`}`;
  }

  private options(select: HTMLSelectElement): string {
    const showsSelection = maskedValue(select, 'chosen', this.reveal) === 'chosen';
    const option = ({ value, label, selected }: HTMLOptionElement) =>
      `<option${attributeHtml('value', value)}${selected && showsSelection ? ' selected' : ''}>${escapeText(label)}</option>`;
    return [...select.options].map(option).join('');
  }

  private attributes(element: Element): string {
    const typed = element instanceof HTMLInputElement && !/^(checkbox|radio)$/.test(element.type);
    // Frameworks copy a field's value into other attributes, so any attribute that contains the secret is dropped.
    const secret =
      typed && maskedValue(element, element.value, this.reveal) !== element.value ? element.value : undefined;
    const pairs = Element.prototype.getAttributeNames.call(element).map((name) => {
      const value = element.getAttribute(name) ?? '';
      const skipped =
        /^(on|style$|srcdoc$|checked$)/.test(name) || (typed && name === 'value') || (secret && value.includes(secret));
      return skipped ? '' : attributeHtml(name, value);
    });
    if (typed && element.value) pairs.push(attributeHtml('value', maskedValue(element, element.value, this.reveal)));
    if (element instanceof HTMLInputElement && element.checked) pairs.push(' checked');
    return pairs.join('');
  }
}

function attributeHtml(name: string, value: string): string {
  const shown = shorten(value, value.startsWith('data:') ? 40 : MAX_ATTRIBUTE_CHARS);
  return ` ${stripInvisibleChars(name)}="${escapeText(shown).replaceAll('"', '&quot;')}"`;
}
