// Parses and blends computed CSS colours, and decides whether a person can tell two of them apart.

/** Red, green and blue from 0 to 255, and alpha from 0 to 1. */
export type Color = readonly [number, number, number, number];

const TRANSPARENT: Color = [0, 0, 0, 0];
/** Colours that differ by no more than this in each channel look the same. */
const MAX_INVISIBLE_DIFFERENCE = 10;
const MAX_CACHED = 2000;

const parsed = new Map<string, Color>();
const last = { css: '', color: TRANSPARENT };

/** Runs `draw` on a square canvas and returns the pixels, as four numbers (RGBA) for each. */
export function pixelsOf(size: number, draw: (context: OffscreenCanvasRenderingContext2D) => void): number[] {
  const context = new OffscreenCanvas(size, size).getContext('2d', { willReadFrequently: true });
  if (!context) return [];
  draw(context);
  return [...context.getImageData(0, 0, size, size).data];
}

function convert(css: string): Color {
  if (css.startsWith('rgb')) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = css
      .slice(css.indexOf('(') + 1)
      .split(',')
      .map(parseFloat);
    return [red, green, blue, alpha];
  }
  // Computed styles keep `oklch()` and other colour spaces as written. A canvas converts all of them to RGB.
  const [red = 0, green = 0, blue = 0, alpha = 0] = pixelsOf(1, (context) => {
    context.fillStyle = css;
    context.fillRect(0, 0, 1, 1);
  });
  return [red, green, blue, alpha / 255];
}

export function parseColor(css: string): Color {
  if (css === 'rgba(0, 0, 0, 0)' || !css) return TRANSPARENT;
  // Neighbouring elements usually share a colour, and comparing a string is faster than hashing it.
  if (css === last.css) return last.color;
  let color = parsed.get(css);
  if (!color) {
    if (parsed.size >= MAX_CACHED) parsed.clear();
    parsed.set(css, (color = convert(css)));
  }
  last.css = css;
  last.color = color;
  return color;
}

/** All the colours in a computed gradient or shadow. */
export function colorsIn(css: string): Color[] {
  return css.match(/\b(rgba?|(ok)?l(ab|ch)|color)\([^)]*\)/g)?.map(parseColor) ?? [];
}

/** The result of painting `top` over the opaque colour `below`. */
export function blend(top: Color, below: Color): Color {
  const alpha = top[3];
  const mix = (channel: 0 | 1 | 2) => top[channel] * alpha + below[channel] * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
}

/** Whether painting `top` over the opaque colour `below` makes a visible difference. */
export function isDistinguishable(top: Color, below: Color): boolean {
  const difference = Math.max(Math.abs(top[0] - below[0]), Math.abs(top[1] - below[1]), Math.abs(top[2] - below[2]));
  return difference * top[3] > MAX_INVISIBLE_DIFFERENCE;
}
