// Finds the `::before` and `::after` boxes that could paint over text. The DOM cannot measure a pseudo-element, but
// the box of one that is positioned absolutely inside its host follows from its computed style.
import { Background } from './backgrounds';
import { boxOf } from './boxes';
import { mayHavePseudoCover } from './style-rules';

const MIN_COVER_PX = 6;

/** Thinner boxes are rules, underlines and dots, which hide no text. */
export const isCoverSized = ({ width, height }: DOMRect) => width >= MIN_COVER_PX && height >= MIN_COVER_PX;

/** A pseudo-element's background. Its `element` and its `parent` are those of its host. */
export class PseudoCover extends Background {
  constructor(
    host: Background,
    style: CSSStyleDeclaration,
    readonly box: DOMRect,
  ) {
    super(host.element, style, host);
  }
}

function boxOfPseudo(host: HTMLElement, style: CSSStyleDeclaration): DOMRect | undefined {
  if ([style.transform, style.translate, style.scale].some((transform) => transform !== 'none')) return undefined;
  const hostBox = boxOf(host);
  // The lengths below would be wrong in a host that is scaled, or that wraps over several lines.
  const isScaled = Math.abs(hostBox.width - host.offsetWidth) > 1 || Math.abs(hostBox.height - host.offsetHeight) > 1;
  if (isScaled || Element.prototype.getClientRects.call(host).length !== 1) return undefined;
  const px = (...lengths: string[]) => lengths.reduce((sum, length) => sum + parseFloat(length), 0);
  return new DOMRect(
    hostBox.left + host.clientLeft - host.scrollLeft + px(style.left, style.marginLeft),
    hostBox.top + host.clientTop - host.scrollTop + px(style.top, style.marginTop),
    px(style.width),
    px(style.height),
  );
}

/** The opaque pseudo-elements of a positioned element. */
export function pseudoCoversOf(host: Background): PseudoCover[] {
  const { element } = host;
  // Reading a pseudo-element's style is slow, so the style sheets are asked first.
  if (!mayHavePseudoCover(element) || !(element instanceof HTMLElement)) return [];
  if (host.style.position === 'static') return [];
  return ['::before', '::after'].flatMap((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    // One that has content may be showing the same text, as some heading effects do.
    if (!/^" ?"$/.test(style.content) || style.position !== 'absolute') return [];
    const box = style.display !== 'none' && style.visibility === 'visible' && boxOfPseudo(element, style);
    const cover = box && isCoverSized(box) && new PseudoCover(host, style, box);
    return cover && cover.ownColor[3] === 1 ? cover : [];
  });
}
