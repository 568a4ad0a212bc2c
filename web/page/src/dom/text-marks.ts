// Raised, lowered and struck-out text would change its meaning as plain text: 10⁶ would read as 106.
import { MIN_GAP_PX, sideGapsOf } from './boxes';
import { attribute } from './tree';

const NO_MARKS = ['', ''] as const;

/** What to write before and after the text of an inline element. */
export function marksAround(element: Element, tag: string): readonly [string, string] {
  if (tag === 'del' || tag === 's' || tag === 'strike' || attribute(element, 'role') === 'deletion')
    return /\S/.test(element.textContent) ? ['~~', '~~'] : NO_MARKS;
  if ((tag !== 'sup' && tag !== 'sub') || !/^[-+−]?\d/.test(element.textContent)) return NO_MARKS;
  const before = element.previousSibling?.textContent?.slice(-1) ?? '';
  // A formula such as H2O reads well as it is.
  if (tag === 'sub') return /\d/.test(before) ? ['_', ''] : NO_MARKS;
  return /[\p{L}\d).]/u.test(before) ? ['^', ''] : NO_MARKS;
}

/** For `content` that has been read already, and may have turned out to be hidden. */
export function withMarks(element: Element, tag: string, content: string): string {
  const [open, close] = marksAround(element, tag);
  return open ? content.replace(/\S(.*\S)?/s, (words) => open + words + close) : content;
}

/** Whether an inline element follows one like it with room, but no space, between them, as tags in a row do. */
export function isSetOff(element: Element, style: CSSStyleDeclaration): boolean {
  const before = element.previousSibling;
  // In SVG, a span that sets both its coordinates starts a new line.
  if (before instanceof SVGTSpanElement) return element.matches('[x]:is([y], [dy])');
  if (!(before instanceof HTMLElement) || !before.className || before.classList[0] !== element.classList[0])
    return false;
  return sideGapsOf(style) >= MIN_GAP_PX;
}
