/** `this` is what Chrome's picker gave, which may be a pseudo-element. Returns its element, or its document's root. */
export function picked(this: Element & { element?: Element }, part: 'element' | 'root'): Element | null | undefined {
  const isPseudo = !('nodeType' in (this as object)) || this.nodeName.startsWith('::');
  const element = isPseudo ? (this.element ?? this.parentElement) : this;
  return part === 'element' ? element : element?.ownerDocument.documentElement;
}
