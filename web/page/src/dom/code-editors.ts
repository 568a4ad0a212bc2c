// Code editors such as Monaco, Ace and CodeMirror 5 draw their own text, and receive keys through a hidden field.
import { attribute, inclusiveAncestors } from './tree';
import { isVisible } from './visibility';

const MIN_EDITOR_PX = 8;
const MAX_ANCESTORS = 4;

function isTiny(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, height) < MIN_EDITOR_PX;
}

/** If `element` is the hidden field of a code editor, returns the editor's visible container. */
export function codeEditorOf(element: Element): HTMLElement | undefined {
  if (element instanceof HTMLFormElement) return undefined;
  // An editor for prose, such as EasyMDE, leaves the spelling check on.
  const takesCode =
    element instanceof HTMLTextAreaElement &&
    attribute(element, 'autocorrect') === 'off' &&
    (!element.spellcheck || attribute(element, 'autocapitalize') === 'off');
  if (!(takesCode || Reflect.get(element, 'editContext')) || attribute(element, 'tabindex') === '-1') return undefined;
  const { position, opacity } = getComputedStyle(element);
  if (position !== 'absolute' || !element.checkVisibility({ visibilityProperty: true })) return undefined;
  const ancestors = [...inclusiveAncestors(element).drop(1).take(MAX_ANCESTORS)];
  if (opacity !== '0' && !isTiny(element) && !ancestors.slice(0, 1).some(isTiny)) return undefined;
  const editor = ancestors.find((it) => !isTiny(it));
  return editor instanceof HTMLElement && isVisible(editor) ? editor : undefined;
}
