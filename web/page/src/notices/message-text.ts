import { isIconFont } from '../dom/icons';
import type { RenderedElement } from '../outline/render-visible';
import { textWithout } from '../outline/text-renderer';

/** An icon font draws a word such as `check_circle` as a picture. `error` is kept, since it marks a refusal. */
const isLigature = ({ element, tag, style }: RenderedElement) =>
  !element.childElementCount &&
  /^(?!error)[a-z\d_]+$/.test(element.textContent.trim()) &&
  (isIconFont(style) || (tag === 'i' && element.ariaHidden === 'true'));

/** The words that a person reads in a message. */
export const messageTextOf = (element: Element) => textWithout(element, isLigature);
