// What only the browser knows about properties: which longhands each sets, and their computed values.
import type { ComputedStyles, ReadComputedStyles } from '../../../protocol';
import { elementOf, inclusiveAncestors } from '../dom';
import { tagWithClasses } from './tag';

/** Turns a logical property, such as `margin-inline-start`, into the physical one that it competes with. */
function physical(name: string, { writingMode, direction }: CSSStyleDeclaration): string {
  const isHorizontal = writingMode === 'horizontal-tb';
  const inline = isHorizontal ? ['left', 'right'] : ['top', 'bottom'];
  if (direction === 'rtl') inline.reverse();
  const block = isHorizontal ? ['top', 'bottom'] : writingMode.endsWith('rl') ? ['right', 'left'] : ['left', 'right'];
  const side = (axis: string, end: string) => (axis === 'inline' ? inline : block)[end === 'start' ? 0 : 1] ?? '';
  const isAcross = (axis: string) => (axis === 'inline') === isHorizontal;
  return name
    .replace(/(?:^inset-)?(inline|block)-(start|end)/, (_, axis: string, end: string) => side(axis, end))
    .replace(/(inline|block)-size$/, (_, axis: string) => (isAcross(axis) ? 'width' : 'height'))
    .replace(/^overflow-(inline|block)$/, (_, axis: string) => (isAcross(axis) ? 'overflow-x' : 'overflow-y'))
    .replace(/(start|end)-(start|end)-radius$/, (_, ofBlock: string, ofInline: string) => {
      const sides = [side('block', ofBlock), side('inline', ofInline)];
      return `${(isHorizontal ? sides : sides.reverse()).join('-')}-radius`;
    });
}

function animatedProperties(element: Element): string[] {
  const keyframes = element
    .getAnimations()
    .flatMap(({ effect }) => (effect instanceof KeyframeEffect ? effect.getKeyframes() : []));
  const keys = new Set(keyframes.flatMap((keyframe) => Object.keys(keyframe)));
  for (const key of ['offset', 'computedOffset', 'easing', 'composite']) keys.delete(key);
  return [...keys].map((key) => key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`));
}

export function readComputedStyles({ node, names, asked }: ReadComputedStyles): ComputedStyles {
  const element = elementOf(node);
  const computed = getComputedStyle(element);
  const scratch = document.createElementNS('http://www.w3.org/1999/xhtml', 'div').style;
  const longhandsOf = (name: string) => {
    if (name.startsWith('--')) return [name];
    scratch.cssText = '';
    scratch.setProperty(name, 'initial');
    return [...scratch].map((longhand) => physical(longhand, computed));
  };
  return {
    longhands: Object.fromEntries(names.map((name) => [name, longhandsOf(name)])),
    values: Object.fromEntries(asked.map((name) => [name, computed.getPropertyValue(name)])),
    animated: animatedProperties(element),
    ancestors: inclusiveAncestors(element).drop(1).map(tagWithClasses).toArray(),
  };
}
