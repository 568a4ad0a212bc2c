// Reads what an icon says about a state, such as whether a star is filled.
import { attribute } from './tree';

const MAX_PARTS = 4;
const IDENTIFIERS = ['class', 'data-icon', 'data-prefix', 'data-testid', 'href', 'xlink:href', 'src'];
/** Icons that pages draw in two ways to show a state. */
const SHAPES = /^(star|heart|bookmark|flag|pin|favou?rite|thumbs?)$/;
const STATES = [
  ['half', /^half$/],
  ['empty', /^(empty|o|outlined?|border|regular|far|off|inactive|unstarred)$/],
  ['filled', /^(fill|filled|solid|fas|on|active|checked|selected|starred)$/],
] as const;

export const isIconFont = (style: CSSStyleDeclaration) => /icon|awesome|glyph|material symbols/i.test(style.fontFamily);

function wordsIn(part: Element): string[] {
  const names = IDENTIFIERS.filter((name) => !/href/.test(name) || part instanceof SVGUseElement);
  return names
    .flatMap((name) => attribute(part, name)?.slice(0, 300).split(/\s+/) ?? [])
    .filter(
      (token) => !/^data:|[:[]\D/.test(token.replace(/^https?:/, '')) && !/^(outline|border|fill|btn)(-|$)/.test(token),
    )
    .flatMap((token) =>
      token
        .replace(/.*\//, '')
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .toLowerCase()
        .split(/[^a-z]+/),
    );
}

/** An icon that is drawn with a stroke is filled or not. Without a stroke, even its outline is a filled shape. */
function paintedState(parts: Element[]): string | undefined {
  const shape = parts.find((part) => part instanceof SVGGeometryElement);
  const style = shape && getComputedStyle(shape);
  if (!style || style.stroke === 'none') return undefined;
  return /^(none|rgba\(.*, 0\))$/.test(style.fill) ? 'empty' : 'filled';
}

/** As in `star filled`, or just `star` if nothing tells its state. Empty for other icons. */
export function iconStateOf(element: Element): string {
  const parts = [element, ...element.querySelectorAll('*').values().take(MAX_PARTS)];
  const words = parts.flatMap(wordsIn);
  const shape = words.find((word) => SHAPES.test(word));
  if (!shape) return '';
  const named = STATES.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
  const state = named === 'half' ? named : (paintedState(parts) ?? named);
  return state ? `${shape} ${state}` : shape;
}
