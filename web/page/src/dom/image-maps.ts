// The links of an image map. They have no boxes of their own, and are clicked on their image.
import { boxOf } from './boxes';
import { attribute, rootOf } from './tree';

export function areasOf(image: Element): Element[] {
  const name = attribute(image, 'usemap')?.replace(/^[^#]*#/, '');
  if (!name) return [];
  const map = [...rootOf(image).querySelectorAll('map')].find((it) => it.name === name || it.id === name);
  return [...(map?.querySelectorAll('area[href], area[onclick]') ?? [])];
}

export function imageOf(area: Element): Element | undefined {
  if (!(area instanceof HTMLAreaElement)) return undefined;
  return [...rootOf(area).querySelectorAll('img[usemap]')].find(
    (it) => it.checkVisibility() && areasOf(it).includes(area),
  );
}

/** The rectangle around an area's shape, in viewport coordinates. */
export function areaBounds({ shape, coords }: HTMLAreaElement, image: Element): DOMRect {
  const box = boxOf(image);
  const numbers = coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers.slice(0, 2000);
  if (/^default$/i.test(shape) || corners.length < 4) return box;
  const [xs, ys] = [corners.filter((_, n) => n % 2 === 0), corners.filter((_, n) => n % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(box.x + left, box.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}
