// Works out the painting order of boxes, following https://www.w3.org/TR/CSS22/zindex.html. A hit test would be
// simpler, but misses elements that are outside the viewport or ignore pointer events.
import type { Background } from './backgrounds';

const EFFECTS = 'transform translate rotate scale perspective filter backdrop-filter clip-path mask-image'.split(' ');

/** The box's `z-index` if it creates a stacking context, and otherwise undefined. */
function contextLevel({ style, parent }: Background): number | undefined {
  const { zIndex, position } = style;
  if (zIndex !== 'auto' && (position !== 'static' || /flex|grid/.test(parent?.style.display ?? '')))
    return Number(zIndex);
  const isContext =
    /fixed|sticky/.test(position) ||
    style.opacity !== '1' ||
    style.isolation === 'isolate' ||
    style.mixBlendMode !== 'normal' ||
    style.willChange !== 'auto' ||
    /layout|paint|strict|content/.test(style.contain) ||
    EFFECTS.some((name) => style.getPropertyValue(name) !== 'none');
  return isContext ? 0 : undefined;
}

interface Layer {
  level: number;
  element: Element;
}

/** Each walk makes new `Background` objects, so an entry never outlives the styles that it was computed from. */
const ownLayers = new WeakMap<Background, (Layer & { isContext: boolean }) | null>();

function ownLayerOf(box: Background) {
  let layer = ownLayers.get(box);
  if (layer === undefined) {
    const level = contextLevel(box);
    const isLayer = level !== undefined || box.style.position !== 'static';
    layer = isLayer ? { level: level ?? 0, element: box.element, isContext: level !== undefined } : null;
    ownLayers.set(box, layer);
  }
  return layer;
}

/**
 * The layer in which the last box of `path` is painted, or undefined for normal flow. `path` starts with the outermost
 * box.
 */
function layerOf(path: Background[]): Layer | undefined {
  let positioned;
  for (const box of path) {
    const layer = ownLayerOf(box);
    if (layer?.isContext) return layer;
    positioned = layer ?? positioned;
  }
  return positioned;
}

/** Whether the background of one box is painted over the text of another. Each path starts below their common ancestor. */
export function paintsOver(coverPath: Background[], textPath: Background[]): boolean {
  const cover = layerOf(coverPath);
  if (!cover && !textPath.some(({ style }) => style.zIndex.startsWith('-'))) return false;
  const text = layerOf(textPath);
  if (!cover || !text) return cover ? cover.level >= 0 : text !== undefined && text.level < 0;
  if (cover.level !== text.level) return cover.level > text.level;
  // `order` changes the painting order of flex and grid items.
  const [coverOrder, textOrder] = [coverPath, textPath].map(([first]) => first?.style.order);
  if (coverOrder !== textOrder) return false;
  const position = text.element.compareDocumentPosition(cover.element);
  return position === Node.DOCUMENT_POSITION_FOLLOWING;
}
