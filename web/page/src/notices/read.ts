// Lists the messages that a page shows, and the short texts that have just appeared.
import type { Notice, NoticeKind } from '../../../protocol';
import {
  encloses,
  inclusiveAncestors,
  isField,
  isSensitive,
  isVisible,
  nameOf,
  queryAll,
  referencedBy,
  shorten,
} from '../dom';
import { briefMessages } from './brief';
import { isShort, markedMessages, MAX_CHARS, MAX_MARKED, NOT_MESSAGE } from './marked';
import { messageTextOf } from './message-text';
import { newContent } from './new-content';

const MAX_BLOCKS = 40;
const MAX_TEXT_NODES = 2000;
const ITEM = 'tr, li, [role=row], [role=listitem]';

/** A field that the page has marked as invalid. Chrome's own message may quote the value, so a secret's is left out. */
function describeInvalid(field: Element): string {
  const own = isField(field) && !isSensitive(field) ? field.validationMessage : '';
  const reason = referencedBy(field, 'aria-errormessage').map(messageTextOf).join(' ') || own;
  return `${nameOf(field).replace(/:$/, '') || 'A field'} is invalid${reason && `: ${reason}`}`;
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
    if (kind !== 'status' || !holdsAnother) add(messageTextOf(element), kind, isNew(element));
  }
  for (const { text, kind } of briefMessages()) add(text, kind, true);
  const invalid = queryAll('[aria-invalid=true], :is(input, select, textarea):user-invalid', document);
  for (const field of invalid.slice(0, MAX_MARKED).filter(isVisible)) add(describeInvalid(field), 'error', !appeared);

  const content = document.querySelector('main, [role=main]') ?? document.body ?? document.documentElement;
  for (const block of textBlocks(appeared ?? [content]).take(MAX_BLOCKS)) {
    if (marked.some(([element]) => element.contains(block))) continue;
    add(messageTextOf(block), block.matches('h1, h2') ? 'heading' : block.closest(ITEM) ? 'item' : 'plain', true);
  }
  return [...notices.values()];
}
