// Computes ARIA roles as Chrome's accessibility tree does.
import { attribute, closest, parentOf, tagOf } from './tree';

const setOf = (list: string) => new Set(list.split(/\s+/));

/** The roles of elements that a person can operate. */
export const CONTROL_ROLES = setOf(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option
  radio searchbox slider spinbutton switch tab textbox treeitem`);

export const NAMED_BY_CONTENT = setOf(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);

const OTHER_ROLES =
  setOf(`alert alertdialog application article banner blockquote caption code complementary contentinfo
  definition dialog document feed figure form generic grid group image list listitem log main marquee math menu menubar
  meter navigation note paragraph progressbar radiogroup region rowgroup scrollbar search separator status table tablist
  tabpanel term timer toolbar tree treegrid`);

const ROLE_OF_TAG = new Map(
  Object.entries({
    article: 'article',
    aside: 'complementary',
    audio: 'audio',
    blockquote: 'blockquote',
    button: 'button',
    canvas: 'canvas',
    dialog: 'dialog',
    fieldset: 'group',
    figure: 'figure',
    form: 'form',
    frame: 'iframe',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    hr: 'separator',
    iframe: 'iframe',
    img: 'image',
    li: 'listitem',
    main: 'main',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    ol: 'list',
    optgroup: 'group',
    option: 'option',
    output: 'status',
    p: 'paragraph',
    progress: 'progressbar',
    search: 'search',
    summary: 'button',
    table: 'table',
    td: 'cell',
    textarea: 'textbox',
    th: 'columnheader',
    tr: 'row',
    ul: 'list',
    video: 'video',
  }),
);

const ROLE_OF_INPUT: Partial<Record<string, string>> = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  hidden: 'generic',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

const SECTIONING = setOf('article aside main nav section');

/** Whether this is the outermost editable element of a rich-text editor. */
export function isEditingHost(element: Element, tag = tagOf(element)): boolean {
  if (attribute(element, 'contenteditable') === null) return tag === 'body' && document.designMode === 'on';
  const parent = parentOf(element);
  const editable = (it: Element | null) => it instanceof HTMLElement && it.isContentEditable;
  return editable(element) && !editable(parent);
}

function nativeRole(element: Element, tag: string): string {
  switch (tag) {
    case 'a':
    case 'area':
      return (attribute(element, 'href') ?? attribute(element, 'xlink:href')) === null ? 'generic' : 'link';
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      if (list && /^(text|search|email|tel|url|number)$/.test(type)) return 'combobox';
      return ROLE_OF_INPUT[type] ?? 'textbox';
    }
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'header':
    case 'footer':
      if (closest(element, (ancestor) => SECTIONING.has(tagOf(ancestor)))) return 'generic';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'section':
      return (attribute(element, 'aria-label') ?? attribute(element, 'aria-labelledby')) ? 'region' : 'generic';
    default:
      return ROLE_OF_TAG.get(tag) ?? 'generic';
  }
}

/** Returns `generic` for an element that has no role. */
export function roleOf(element: Element, tag = tagOf(element)): string {
  if (!Element.prototype.hasAttributes.call(element)) return nativeRole(element, tag);
  for (const explicit of attribute(element, 'role')?.toLowerCase().split(/\s+/) ?? []) {
    if (explicit === 'img') return 'image';
    if (/^(document|none|presentation)$/.test(explicit) && isEditingHost(element, tag)) return 'textbox';
    if (CONTROL_ROLES.has(explicit) || NAMED_BY_CONTENT.has(explicit) || OTHER_ROLES.has(explicit)) return explicit;
    if (explicit === 'none' || explicit === 'presentation') {
      const native = nativeRole(element, tag);
      return CONTROL_ROLES.has(native) || native === 'iframe' ? native : 'generic';
    }
  }
  return isEditingHost(element, tag) ? 'textbox' : nativeRole(element, tag);
}

/** Whether the element is disabled natively, by a disabled fieldset, or by `aria-disabled` on it or an ancestor. */
export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || element.closest('[aria-disabled="true" i]') !== null;
}
