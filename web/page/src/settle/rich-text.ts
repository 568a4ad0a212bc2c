// HTML for the agent's clipboard. It is rebuilt from lists of allowed tags, attributes and styles, both when it is
// copied and when it is pasted, so that one site's markup can never run script in another.

const BLOCK_TAGS =
  'blockquote caption dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p pre table tbody td tfoot th thead tr ul';
const INLINE_TAGS = 'a b br code del em i img ins kbd mark s small span strong sub sup u';
const ALLOWED_TAGS = new Set(`${BLOCK_TAGS} ${INLINE_TAGS}`.split(' '));
/** These are dropped with their content. Any other unknown element becomes a `span` or a `div`. */
const DROPPED = 'script, style, template, noscript, title, iframe, object, embed, input, select, textarea';
const PLAIN_ATTRIBUTES = ['alt', 'colspan', 'rowspan', 'start'];
const URL_ATTRIBUTES = { href: /^(https?|mailto):/, src: /^(https?:|data:image\/)/ };
const STYLES = ['color', 'background-color', 'font-weight', 'font-style', 'text-decoration-line', 'text-align'];

/** Images in this document are not fetched. */
const inertDocument = () => document.implementation.createHTMLDocument();

/** The styles of a rendered element that differ from its parent's, or the inline styles of a parsed one. */
function copyStyles(source: HTMLElement, copy: HTMLElement): void {
  const isRendered = source.ownerDocument === document;
  const own = isRendered ? getComputedStyle(source) : source.style;
  const inherited = isRendered && source.parentElement ? getComputedStyle(source.parentElement) : undefined;
  for (const name of STYLES) {
    const value = own.getPropertyValue(name);
    if (value && value !== inherited?.getPropertyValue(name)) copy.style.setProperty(name, value);
  }
}

function copyElement(source: HTMLElement, output: Document): HTMLElement {
  const isBlock = source.ownerDocument === document && !getComputedStyle(source).display.startsWith('inline');
  const copy = output.createElement(ALLOWED_TAGS.has(source.localName) ? source.localName : isBlock ? 'div' : 'span');
  for (const { name, value } of source.attributes) {
    if (PLAIN_ATTRIBUTES.includes(name)) copy.setAttribute(name, value);
    if (name !== 'href' && name !== 'src') continue;
    const url = URL.parse(value, source.baseURI)?.href ?? '';
    if (URL_ATTRIBUTES[name].test(url)) copy.setAttribute(name, url);
  }
  copyStyles(source, copy);
  return copy;
}

/** Appends a safe copy of `node` to `parent`. With a range, only what is rendered and selected is copied. */
function appendCopy(node: Node, parent: HTMLElement, range?: Range): void {
  if (range && !range.intersectsNode(node)) return;
  if (node instanceof Text) {
    const style = range && node.parentElement && getComputedStyle(node.parentElement);
    if (style && (style.visibility !== 'visible' || style.userSelect === 'none')) return;
    const start = node === range?.startContainer ? range.startOffset : 0;
    parent.append(node.data.slice(start, node === range?.endContainer ? range.endOffset : undefined));
  } else if (node instanceof HTMLElement && !Element.prototype.matches.call(node, DROPPED)) {
    if (range && getComputedStyle(node).display === 'none') return;
    // A form's fields can hide its properties, so the form itself is not read.
    const copy = node instanceof HTMLFormElement ? parent.ownerDocument.createElement('div') : undefined;
    const target = parent.appendChild(copy ?? copyElement(node, parent.ownerDocument));
    for (const child of Reflect.get(Node.prototype, 'childNodes', node)) appendCopy(child, target, range);
  }
}

export function sanitizeHtml(html: string): string {
  const { body } = inertDocument();
  const source = inertDocument().body;
  source.innerHTML = html;
  for (const child of source.childNodes) appendCopy(child, body);
  return body.innerHTML;
}

/** The selection as HTML, or an empty string if that would not hold exactly the selected text. */
export function selectionHtml(selection: Selection): string {
  if (!selection.rangeCount) return '';
  const range = selection.getRangeAt(0);
  // The copy starts outside any inline elements and table rows around the selection, since they format it.
  let root = range.commonAncestorContainer;
  const needsParent = (node: Node) =>
    !(node instanceof Element) || /^(inline|table-(row|header|footer))/.test(getComputedStyle(node).display);
  while (root.parentElement && needsParent(root)) root = root.parentElement;

  const { body } = inertDocument();
  const keepsRoot = /^(H\d|OL|UL|PRE|TABLE)$/.test(root.nodeName);
  for (const node of keepsRoot ? [root] : root.childNodes) appendCopy(node, body, range);
  // The range does not reach into shadow trees, and CSS has more ways to hide text than are checked above.
  const letters = (text: string) => text.replace(/\s/g, '').toLowerCase();
  return letters(body.textContent) === letters(selection.toString()) ? body.innerHTML : '';
}
