// Finds a list's total in a text beside it, such as "1–100 of 5,000" or "Showing 20 of 134".
import { inclusiveAncestors, normalizeText, withSiblings } from '../dom';

const MAX_LEVELS = 12;
const MAX_SIBLINGS = 50;
const MAX_TEXT_CHARS = 1000;
const NUMBER = String.raw`(\d{1,3}(?:[,.' ]\d{3})+|\d+)`;
const OF = '(?:of|out of|von|sur|de|di|van)';
const RANGE = new RegExp(String.raw`${NUMBER} ?(?:[-–—]|to|bis|à|a) ?${NUMBER} (?:\p{L}+ )?${OF} ${NUMBER}`, 'giu');
const SHOWING = new RegExp(`(?:showing|displaying) ()${NUMBER} ${OF} ${NUMBER}`, 'gi');

/** The part of a text before a range such as "1–50 of 71", which differs on each page. */
export function beforeRange(text: string): string {
  const start = text.search(RANGE);
  return start < 0 ? text : text.slice(0, start).trim();
}

/** `fits` says whether a page of that many rows can be this list. That keeps out the pager of another list. */
export function statedCount(records: Element[], fits: (pageSize: number) => boolean): number | undefined {
  const [first, last] = [records[0], records.at(-1)];
  if (!first || !last) return undefined;
  const wrappers = inclusiveAncestors(first).filter((at) => at.contains(last));
  for (const wrapper of wrappers.take(MAX_LEVELS)) {
    const siblings = withSiblings(wrapper).slice(0, MAX_SIBLINGS);
    for (const sibling of siblings) {
      if (sibling === wrapper || !(sibling instanceof HTMLElement) || !sibling.checkVisibility()) continue;
      const text = sibling.textContent.length <= MAX_TEXT_CHARS * 10 ? normalizeText(sibling.innerText) : '';
      for (const match of text.length <= MAX_TEXT_CHARS ? [...text.matchAll(RANGE), ...text.matchAll(SHOWING)] : []) {
        const [from = 1, to = 0, total = 0] = match.slice(1).map((number) => Number(number.replace(/\D/g, '') || 1));
        if (to <= total && Number.isSafeInteger(total) && fits(to - from + 1)) return total;
      }
    }
  }
  return undefined;
}
