import type { ReadViewport, ViewportInfo } from '../../../protocol';
import { boxOf, FIELDS, isSensitive, pageScroller, queryAll } from '../dom';
import { rectToVisualViewport, viewport } from './geometry';

/**
 * Whether a screenshot would show the field's secret. A password field shows only dots, unless its type was changed.
 */
function showsSecret(field: Element): boolean {
  const { type, value } = field as HTMLInputElement;
  return (
    value !== '' && isSensitive(field) && type !== 'password' && field.checkVisibility({ visibilityProperty: true })
  );
}

export function readViewport({ withSecrets }: ReadViewport): ViewportInfo {
  const { pageLeft = scrollX, pageTop = scrollY, scale = 1 } = visualViewport ?? {};
  const { scrollWidth, scrollHeight, clientWidth, clientHeight } = pageScroller();
  const shown = viewport();
  const bars = scale === 1 ? { x: innerWidth - clientWidth, y: innerHeight - clientHeight } : { x: 0, y: 0 };
  const fields = withSecrets ? queryAll(FIELDS).filter(showsSecret) : [];
  return {
    viewport: { x: pageLeft, y: pageTop, width: shown.width + bars.x, height: shown.height + bars.y },
    pageWidth: scrollWidth,
    pageHeight: scrollHeight,
    scrollbar: bars.x,
    pixelRatio: devicePixelRatio,
    pageScale: scale,
    dark: matchMedia('(prefers-color-scheme: dark)').matches,
    secrets: fields.map((field) => rectToVisualViewport(boxOf(field))),
  };
}
