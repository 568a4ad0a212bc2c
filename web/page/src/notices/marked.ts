// Finds the elements that a page marks as messages, by their role or their class.
import type { NoticeKind } from '../../../protocol';
import { attribute, inclusiveAncestors, isField, isVisible, queryAll } from '../dom';

export const MAX_CHARS = 300;
export const MAX_MARKED = 100;
/** How many elements, from a message outwards, may carry the class that says what kind it is. */
const MARKING_DEPTH = 3;

const LIVE = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output';
const NAMED = ['error', 'invalid', 'danger', 'success', 'toast', 'snackbar', 'flash'].flatMap((word) => [
  `[class*=${word} i]`,
  `[id*=${word} i]`,
]);
const CANDIDATES = [LIVE, ...NAMED].join();
const FIELDS = 'input:not([type=hidden]), select, textarea';
export const NOT_MESSAGE = `button, select, textarea, pre, code, nav, script, style, [role=button], [role=listbox], [role=menu],
  [role=tooltip], [role=timer], [contenteditable], [class*=badge]`;
/** A table that is not in a form holds data, in which a cell may well say "Error". */
const DATA_ROW = ':is(tr, [role=row]):not(form *)';

/** The words of the element's id and classes. Conditional classes, such as `aria-invalid:border-red`, say nothing. */
function markingOf(element: Element): string {
  // A heading's id is made from its words, to link to it.
  const id = element.closest('h1, h2, h3, h4, h5, h6') ? null : attribute(element, 'id');
  const names = [id ?? '', ...element.classList].filter((name) => !/[:[]|^no-/.test(name));
  return names
    .join(' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
}

export const isShort = (element: Element) => element.textContent.trim().length <= MAX_CHARS * 4;

function kindOf(element: Element): NoticeKind | undefined {
  for (const marked of inclusiveAncestors(element).take(MARKING_DEPTH)) {
    if (!isShort(marked) || marked.querySelector(FIELDS)) break;
    const marking = markingOf(marked);
    if (/\b(error(s|list|note|box|message|msg)?|invalid|danger)\b(?!.boundary)/.test(marking)) return 'error';
    if (/\bsuccess/.test(marking)) return 'success';
  }
  const isStatus = element.matches(LIVE) || /\b(toast|snackbar|flash)/.test(markingOf(element));
  return isStatus ? 'status' : undefined;
}

/** The visible messages among `candidates`, which are by default all of the document's. */
export function markedMessages(candidates = queryAll(CANDIDATES, document)): [Element, NoticeKind][] {
  const isMessage = (element: Element) =>
    isShort(element) &&
    !element.closest(`a, ${NOT_MESSAGE}, ${DATA_ROW}`) &&
    !isField(element) &&
    !element.querySelector(FIELDS) &&
    isVisible(element);
  return candidates
    .values()
    .filter(isMessage)
    .flatMap((element): [Element, NoticeKind][] => {
      const kind = kindOf(element);
      return kind ? [[element, kind]] : [];
    })
    .take(MAX_MARKED)
    .toArray();
}

/** The element around `node`, or else the first one in it, that may be a message. It needs no layout. */
export function candidateAt(node: Node): Element | null | undefined {
  const element = node instanceof Element ? node : node.parentElement;
  return element?.closest(CANDIDATES) ?? (node instanceof Element ? node.querySelector(CANDIDATES) : null);
}
