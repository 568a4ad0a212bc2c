// Lists the messages that a page shows, and the short texts that have just appeared.
import type { Notice, NoticeKind } from '../../../protocol';
import { attribute, encloses, inclusiveAncestors, isField, isSensitive, isVisible, nameOf, queryAll, referencedBy, shorten } from '../dom';
import { textOf } from '../outline/text-renderer';
import { newContent } from './new-content';

const MAX_CHARS = 300;
const MAX_MARKED = 100;
const MAX_BLOCKS = 40;
const MAX_TEXT_NODES = 2000;
/** How many elements, from a message outwards, may carry the class that says what kind it is. */
const MARKING_DEPTH = 3;

const LIVE = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output';
const NAMED = ['error', 'invalid', 'danger', 'success', 'toast', 'snackbar', 'flash'].flatMap((word) => [
  `[class*=${word} i]`,
  `[id*=${word} i]`,
]);
const CANDIDATES = [LIVE, ...NAMED].join();
const FIELDS = 'input:not([type=hidden]), select, textarea';
const NOT_MESSAGE = `button, select, textarea, pre, code, nav, script, style, [role=button], [role=listbox], [role=menu],
  [role=tooltip], [role=timer], [contenteditable], [class*=badge]`;
const ITEM = 'tr, li, [role=row], [role=listitem]';
/** A table that is not in a form holds data, in which a cell may well say "Error". */
const DATA_ROW = ':is(tr, [role=row]):not(form *)';

/** The words of the element's id and classes. Conditional classes, such as `aria-invalid:border-red`, say nothing. */
function markingOf(element: Element): string {
  const names = [attribute(element, 'id') ?? '', ...element.classList].filter((name) => !/[:[]|^no-/.test(name));
  return names.join(' ').replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' ').toLowerCase();
}

const isShort = (element: Element) => element.textContent.trim().length <= MAX_CHARS * 4;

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

function markedMessages(): [Element, NoticeKind][] {
  const isMessage = (element: Element) =>
    isShort(element) &&
    !element.closest(`a, ${NOT_MESSAGE}, ${DATA_ROW}`) &&
    !isField(element) &&
    !element.querySelector(FIELDS) &&
    isVisible(element);
  return queryAll(CANDIDATES, document)
    .values()
    .filter(isMessage)
    .flatMap((element): [Element, NoticeKind][] => {
      const kind = kindOf(element);
      return kind ? [[element, kind]] : [];
    })
    .take(MAX_MARKED)
    .toArray();
}

/** A field that the page has marked as invalid. Chrome's own message may quote the value, so a secret's is left out. */
function describeInvalid(field: Element): string {
  const own = isField(field) && !isSensitive(field) ? field.validationMessage : '';
  const reason = referencedBy(field, 'aria-errormessage').map(textOf).join(' ') || own;
  return `${nameOf(field) || 'A field'} is invalid${reason && `: ${reason}`}`;
}

/** The innermost blocks that hold the text in `roots`. */
function* textBlocks(roots: Node[]): Generator<Element, undefined> {
  const seen = new Set<Element>();
  let budget = MAX_TEXT_NODES;
  for (const root of roots) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let text = root instanceof Text ? root : texts.nextNode(); text && budget--; text = texts.nextNode()) {
      const parent = text.parentElement;
      if (!parent || !text.nodeValue?.trim() || parent.closest(`a, label, ${NOT_MESSAGE}`)) continue;
      const isBlock = (it: Element) => it === root || getComputedStyle(it).display !== 'inline';
      const block = root instanceof Text && !parent.closest('p') ? parent : inclusiveAncestors(parent).find(isBlock);
      if (!block || seen.has(block)) continue;
      seen.add(block);
      if (isShort(block) && isVisible(block)) yield block;
    }
    if (budget < 0) return;
  }
}

export function readNotices(): Notice[] {
  const appeared = newContent();
  const isNew = (element: Element) =>
    !appeared || appeared.some((node) => encloses(element, node) || node.contains(element));
  const notices = new Map<string, Notice>();
  const add = (whole: string, kind: NoticeKind, isNew: boolean) => {
    const text = shorten(whole, MAX_CHARS);
    const known = notices.get(text);
    // A message's container often has the same text, and only says that it is a message.
    const isBetter = !known || (known.kind === 'status' && (kind === 'error' || kind === 'success'));
    if (isBetter && /\p{L}/u.test(text)) notices.set(text, { text, kind, isNew });
  };

  const marked = markedMessages();
  for (const [element, kind] of marked) {
    const holdsAnother = marked.some(([other]) => other !== element && element.contains(other));
    if (kind !== 'status' || !holdsAnother) add(textOf(element), kind, isNew(element));
  }
  const invalid = queryAll('[aria-invalid=true], :is(input, select, textarea):user-invalid', document);
  for (const field of invalid.slice(0, MAX_MARKED).filter(isVisible)) add(describeInvalid(field), 'error', false);

  const content = document.querySelector('main, [role=main]') ?? document.body ?? document.documentElement;
  for (const block of textBlocks(appeared ?? [content]).take(MAX_BLOCKS)) {
    if (marked.some(([element]) => element.contains(block))) continue;
    add(textOf(block), block.matches('h1, h2') ? 'heading' : block.closest(ITEM) ? 'item' : 'plain', true);
  }
  return [...notices.values()];
}
