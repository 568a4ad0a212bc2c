// Guesses the purpose of a control that has no accessible name.
import { captionOfSlider, captionOfToggle, captionsOf, MAX_CAPTION_CHARS, textBefore } from './captions';
import { codeEditorOf } from './code-editors';
import { parseColor } from './colors';
import type { NodeId } from '../../../protocol';
import { evictOldest } from '../runtime/collections';
import { ARIA_TOGGLES, FIELDS, replacedFieldOf } from './fields';
import { labelsOf } from './labels';
import { connectedElementOf, idOf } from './node-ids';
import { normalizeText, shorten } from './text';
import { attribute } from './tree';
import { ratingIn } from './value-icons';

const MAX_REMEMBERED = 10_000;
const MAX_DESCENDANTS = 6;
const LABEL_ATTRIBUTES = [
  'title',
  'aria-label',
  'data-tooltip',
  'data-bs-title',
  'data-original-title',
  'data-bs-original-title',
  'data-placeholder',
];
/** Classes for alignment and size. Their words may have a meaning elsewhere, as in `arrow-right`. */
const LAYOUT_CLASS =
  /^((text|float|pull|align)-(left|right|start|end)|(input|btn)-(mini|x*large|block-level)|span\d+)$/;

/** Words in ids and classes that describe styling or implementation rather than purpose. */
const STOP_WORDS = new Set(
  `a active align app bg bi block border btn button center col container control css cursor d dark default disabled el
  far fas fab fa field flex focus font form full fw glyphicon grid h has hover i ico icon icons image img inline inner
  input is item items js justify large lg light link lucide material md mdi medium mui ng only outline outlined p png
  pointer primary regular relative absolute root rounded row sc secondary shadow size sm small solid sprite svg symbols
  text transition ui v w white gray black wrap wrapper x xl xs clickable mb ml mr mt mx my pb pl pr pt px py gap
  autogen spinner true false null undefined`.split(/\s+/),
);

function meaningfulWords(identifier: string | null | undefined): string {
  const tokens = identifier?.slice(0, 300).split(/\s+/) ?? [];
  const words = tokens
    // Skip generated class names, a library's own parts, a form's states, and utility variants such as `hover:underline`.
    .filter((token) => !/[:[]|^(css|sc|jsx|svelte|ng|mdc|mat-mdc|(Mui|Private)[A-Z]\w*)-|ripple/.test(token))
    .filter((token) => !LAYOUT_CLASS.test(token))
    .flatMap((token) => token.split(/[^\p{L}\d]+/u))
    .filter((part) => !/\d.*\p{L}|\p{L}\d{3}/u.test(part))
    .flatMap((part) =>
      part
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .toLowerCase()
        .split(/[ \d]+/),
    )
    .filter((word) => word.length > 1 && !STOP_WORDS.has(word));
  return [...new Set(words)].slice(0, 4).join(' ');
}

function fileName(url: string | null | undefined): string | undefined {
  if (!url || /^(data|blob|javascript):/.test(url)) return undefined;
  return /([^/#]+?)(\.\w+)?\/?$/.exec(url.slice(0, 2000).replace(/\?[^#]*/, ''))?.[1];
}

/** The colour of an empty box that has one of its own, as the swatches of a palette do. */
function swatchColorOf(element: Element): string {
  if (!(element instanceof HTMLElement) || element.firstChild || element.matches(FIELDS)) return '';
  if (!element.style.backgroundColor) return '';
  const [red, green, blue, alpha] = parseColor(getComputedStyle(element).backgroundColor);
  return alpha ? `#${Uint8Array.of(red, green, blue).toHex()}` : '';
}

function* hintCandidates(element: Element): Generator<string | null | undefined, undefined> {
  // The classes inside an editor change with its text and its caret, and so would the guess.
  const isEditor = element instanceof HTMLElement && element.isContentEditable;
  const descendants = element
    .querySelectorAll(isEditor ? '[data-placeholder]' : ':not(option, optgroup)')
    .values()
    .take(MAX_DESCENDANTS)
    // A part that is not displayed stands for another state, unless it is a tooltip.
    .filter(
      (part) =>
        part.childNodes.length > 0 || !(part instanceof HTMLElement) || getComputedStyle(part).display !== 'none',
    );
  const parts = [element, ...descendants];
  // The text before a widget's own input is its last chip, so the caption is that of the field that it replaces.
  const replaced = element.matches('input, [role=combobox]') && replacedFieldOf(element);
  if (replaced) yield labelsOf(replaced).find((label) => label.checkVisibility())?.innerText ?? textBefore(replaced);
  // A cell is not named after a control that appears in it on hover.
  for (const part of parts.filter((it) => it === element || !it.matches('a[href], button'))) {
    for (const name of LABEL_ATTRIBUTES) {
      yield attribute(part, name);
    }
    yield attribute(part, part.getAttributeNames().find((name) => /^data-.*-tooltip$/.test(name)) ?? 'tooltip');
    if (part instanceof SVGTitleElement) yield part.textContent;
  }
  if (element.matches(FIELDS)) {
    yield* captionsOf(element);
  } else if (element.matches(':not([role]) > button:disabled:only-child') && element.parentElement) {
    // A disabled button gets no mouse events, so its tooltip is put on a wrapper.
    yield attribute(element.parentElement, 'aria-label') ?? attribute(element.parentElement, 'title');
  }
  if (element.matches(ARIA_TOGGLES)) yield captionOfToggle(element);
  if (attribute(element, 'role') === 'slider') yield captionOfSlider(element);
  if (ratingIn(element)) yield captionOfSlider(element) || 'rating';
  yield swatchColorOf(element);
  for (const name of ['data-testid', 'data-action', 'data-icon', 'svgicon', 'name', 'id']) {
    for (const part of parts) yield meaningfulWords(attribute(part, name));
  }
  for (const part of parts) {
    yield meaningfulWords(fileName(attribute(part, 'src')));
    if (part instanceof SVGUseElement) yield meaningfulWords(fileName(part.href.baseVal));
  }
  // An editor's classes name its library, not its purpose.
  if ((element instanceof HTMLElement && element.isContentEditable) || codeEditorOf(element)) yield 'editor';
  // Innermost first, because an icon's class says more than that of the button around it.
  for (const part of parts.toReversed()) yield meaningfulWords(attribute(part, 'class'));
  yield meaningfulWords(fileName(/url\("(.*?)"\)/.exec(getComputedStyle(element).backgroundImage)?.[1]));
  yield meaningfulWords(fileName(attribute(element, 'href')));
  // The last resort is text that is hidden from screen readers, such as the ligature of an icon font.
  if (element instanceof HTMLElement && !element.isContentEditable && !element.matches(FIELDS)) {
    yield element.innerText.replace(/\p{Co}/gu, '');
  }
}

/** The guesses that have been made, so that an agent can use one as a target. */
const guesses = new Map<NodeId, string>();

export function hintOf(element: Element): string {
  const found = hintCandidates(element).find((text) => text?.trim());
  const guess = shorten(normalizeText(shorten(found ?? '', 500)), MAX_CAPTION_CHARS);
  if (guess) guesses.set(idOf(element), guess);
  evictOldest(guesses, MAX_REMEMBERED);
  return guess;
}

/** The elements for which `guess` was made, and would be made again. */
export function elementsGuessedAs(guess: string): Element[] {
  const known = [...guesses].flatMap(([id, text]) => (text === guess && connectedElementOf(id)) || []);
  return [...new Set(known)].filter((element) => hintOf(element) === guess);
}
