// Reads a rich-text editor as its author sees it: a line for each paragraph, blank ones too. `innerText` would double
// the line breaks between paragraphs.
import { stripInvisibleChars } from './text';
import { childrenOf, tagOf } from './tree';

// Placeholders. Control characters have been removed from the page's text by then.
const BLOCK_EDGE = '\x01';
const BREAK = '\x02';
const COLLAPSIBLE_SPACE = '\x03';

const MAX_DEPTH = 600;
/** The editor's own controls and helpers, which lie among the text. */
const NOT_CONTENT = 'button, [role=button], [data-mce-bogus=all], [data-slate-placeholder]';

interface Styled {
  element: Element;
  tag: string;
  style: CSSStyleDeclaration;
}

/** Turns nodes into text with placeholders, which `resolveLines` then removes. */
export const richTextRenderer = {
  text(data: string, { element, style }: Styled): string {
    const text = stripInvisibleChars(data);
    // CKEditor keeps a tab in its model, although it does not show one.
    const mode = text.includes('\t') && element.closest('.ck-editor__editable') ? 'preserve' : style.whiteSpaceCollapse;
    const broken = mode === 'collapse' ? text : text.replaceAll('\n', BREAK);
    return /^(collapse|preserve-breaks)$/.test(mode) ? broken.replace(/[ \t\r\n]+/g, COLLAPSIBLE_SPACE) : broken;
  },

  element({ element, tag, style: { display } }: Styled, content: () => string): string {
    if (tag === 'br') return BREAK;
    // Some editors draw an emoji as an image.
    if (element instanceof HTMLImageElement) return /^\P{ASCII}{1,16}$/u.test(element.alt) ? element.alt : '';
    if (element.matches(NOT_CONTENT)) return '';
    if (display.startsWith('inline') || display === 'contents') return content();
    return BLOCK_EDGE + (content() || (tag === 'p' ? BREAK : '')) + BLOCK_EDGE;
  },
};

/* eslint-disable no-control-regex */
export function resolveLines(rendered: string): string {
  return rendered
    .replace(/\x03+/g, COLLAPSIBLE_SPACE)
    .replace(/(?<=^|[\x01\x02])\x03|\x03(?=$|[\x01\x02])/g, '')
    .split(BLOCK_EDGE)
    .filter(Boolean)
    .map((block) => block.replace(/\x02$/, '').replaceAll(BREAK, '\n'))
    .join('\n')
    .replace(/[\x03\u00a0]/g, ' ');
}
/* eslint-enable no-control-regex */

export function richTextOf(editor: Element): string {
  function render(element: Element, depth: number): string {
    const it = { element, tag: tagOf(element), style: getComputedStyle(element) };
    if (it.style.display === 'none' || it.style.visibility !== 'visible' || depth > MAX_DEPTH) return '';
    const renderChild = (child: Node) =>
      child instanceof Element
        ? render(child, depth + 1)
        : child instanceof Text
          ? richTextRenderer.text(child.data, it)
          : '';
    return richTextRenderer.element(it, () => childrenOf(element).map(renderChild).join(''));
  }
  return resolveLines(render(editor, 0));
}
