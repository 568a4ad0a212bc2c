// Editors such as Monaco, Ace and CodeMirror 5 draw their own text, and take keys through a field that nobody sees.
import { attribute, lineageOf } from './tree';
import { isVisible } from './visibility';

const SMALLEST_SIDE = 8;
const MOST_LEVELS = 4;

function isTiny(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, height) < SMALLEST_SIDE;
}

/** The editor that gets its keys through `element`. */
export function editorFedBy(element: Element): HTMLElement | undefined {
  const takesCode =
    element instanceof HTMLTextAreaElement && !element.spellcheck && attribute(element, 'autocorrect') === 'off';
  if (!(takesCode || Reflect.get(element, 'editContext')) || attribute(element, 'tabindex') === '-1') return undefined;
  const { position, opacity } = getComputedStyle(element);
  if (position !== 'absolute' || !element.checkVisibility({ visibilityProperty: true })) return undefined;
  const around = [...lineageOf(element).drop(1).take(MOST_LEVELS)];
  if (opacity !== '0' && !isTiny(element) && !around.slice(0, 1).some(isTiny)) return undefined;
  const editor = around.find((it) => !isTiny(it));
  return editor instanceof HTMLElement && isVisible(editor) ? editor : undefined;
}
