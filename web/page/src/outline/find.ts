// Ranks the outline's lines and elements against a query.
import type { FindResult, FindResults } from '../../../protocol';
import { attribute, describe, idOf, maskedValue, roleOf, safeCut, scopesIn, shorten } from '../dom';
import { CodeEditor } from '../dom/editor-models';
import { contextOf, enclosingRecordOf, rowAmongNamesakes } from './element-context';
import { label, plainText, quote, serializeMark, SLOT, type Line, type LineElement, type PlacedLine } from './model';
import { fold, Query, type Match } from './ranking';
import { locatorsOf } from './selector-generator';
import { textOf } from './text-renderer';

/** Matches that score less than this fraction of the best score are dropped. */
const MIN_RELATIVE_SCORE = 0.45;
const MAX_WORDS_CHARS = 2000;
const SNIPPET_RADIUS_CHARS = 80;
/** Each locator costs a search of the document. */
const MAX_LOCATORS = 10;
/** Reading a row from the DOM is slow, so later controls go by the line before them. */
const MAX_ROWS_READ = 2000;
const SEARCHED_ATTRIBUTES = ['id', 'name', 'placeholder', 'title', 'type', 'data-testid', 'href'];

interface Hit extends Match {
  line: Line;
  mark?: LineElement;
  heading?: Line;
}

function extrasOf({ element }: LineElement, line: Line): string {
  const attributes = SEARCHED_ATTRIBUTES.map((name) => attribute(element, name)?.slice(0, 200) ?? '');
  const details = line.kind === 'control' ? `${line.text.slice(line.text.indexOf(SLOT))} ${wholeValueOf(element)}` : '';
  return `${attributes.join(' ')} ${details}`;
}

/** A line shows only the start of a long value, and an editor draws only some of its lines. */
function wholeValueOf(element: Element): string {
  const editor = CodeEditor.ofField(element);
  if (editor) return editor.wholeText() ?? '';
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement
    ? maskedValue(element, element.value, false)
    : '';
}

/** The line before a row's control may be only a part of the row, or belong to the row above. */
function rowTextOf(mark: LineElement): string | undefined {
  const row = enclosingRecordOf(mark.element);
  if (!(row instanceof HTMLElement)) return undefined;
  return mark.role === 'checkbox' || roleOf(row) === 'row' || rowAmongNamesakes(mark) ? row.innerText : undefined;
}

function snippetOf({ line, mark }: Hit, query: Query): string {
  if (mark) return label(mark) + (line.kind === 'control' ? line.text.slice(line.text.indexOf(SLOT) + 1) : '');
  const words = plainText(line);
  const folded = fold(words);
  const at = query.words.map((word) => folded.indexOf(word)).filter((index) => index >= 0);
  const from = words.length > SNIPPET_RADIUS_CHARS * 2 && at.length ? Math.min(...at) - SNIPPET_RADIUS_CHARS / 2 : 0;
  const later = safeCut(words, from, 'after');
  const start = later <= Math.min(...at) ? later : safeCut(words, from, 'before');
  const shown = `${start ? '…' : ''}${shorten(words.slice(start), SNIPPET_RADIUS_CHARS * 2)}`;
  return `${line.kind === 'heading' ? 'heading' : 'text'} ${quote(shown)} ${SLOT}`;
}

export function findElements(words: string, placed: PlacedLine[], limit: number): FindResults {
  const query = new Query(words);

  const nameCounts = new Map<string, number>();
  const hits: Hit[] = [];
  /** The headings that the current line is under, the outermost first. */
  let headings: Line[] = [];
  let [nearbyText, rowsRead] = ['', 0];
  // A heading's section ends with the landmark or group that it is in.
  const groups: { depth: number; outerHeadings: Line[] }[] = [];
  for (const { line, depth } of placed) {
    while (depth <= (groups.at(-1)?.depth ?? -1)) headings = groups.pop()?.outerHeadings ?? [];
    if (line.kind === 'group' || line.kind === 'dialog') groups.push({ depth, outerHeadings: headings });
    if (line.kind === 'heading') headings = headings.filter(({ level = 0 }) => level < (line.level ?? 0));
    const heading = headings.at(-1);
    const prose = line.kind === 'text' || line.kind === 'heading';
    const name = prose ? plainText(line) : '';
    if (prose) nearbyText = name.length < 200 ? name : '';
    let best = 0;
    for (const mark of line.marks) {
      const key = `${mark.role} ${mark.name}`;
      nameCounts.set(key, (nameCounts.get(key) ?? 0) + 1);
      const match = query.match({
        role: mark.role,
        name: mark.shows ? `${mark.name} ${mark.shows}` : mark.name,
        nearbyText: () => ((mark.role === 'checkbox' || rowsRead++ < MAX_ROWS_READ) && rowTextOf(mark)) || nearbyText,
        extras: () => extrasOf(mark, line),
      });
      if (match) hits.push({ ...match, score: match.score + (line.inView ? 0.02 : 0), line, mark, heading });
      best = Math.max(best, match?.score ?? 0);
    }
    const match = prose && query.match({ role: line.kind, name, nearbyText: () => '', extras: () => '' });
    if (match && match.score > best) hits.push({ ...match, line, heading });
    if (line.kind === 'heading') headings = [...headings, line];
  }
  hits.sort((a, b) => b.score - a.score);
  const good = hits.filter(({ score }) => score >= (hits[0]?.score ?? 0) * MIN_RELATIVE_SCORE);
  const scopes = good.length ? scopesIn(document) : [];

  const found = good.slice(0, limit).map((hit, rank): FindResult => {
    const { score, missing, mark, line, heading } = hit;
    const element = mark?.element ?? line.element;
    const unique = mark && nameCounts.get(`${mark.role} ${mark.name}`) === 1;
    const under = heading ? `under ${quote(shorten(plainText(heading), 60))}` : '';
    return {
      score,
      missing,
      text: snippetOf(hit, query),
      mark: serializeMark(mark ?? { ...describe(element), element }),
      context: mark ? (unique && under) || contextOf(element) || under : under,
      href: element instanceof HTMLAnchorElement && mark ? targetOf(element) : null,
      words: shorten(mark ? textOf(enclosingRecordOf(element) ?? element) : plainText(line), MAX_WORDS_CHARS),
      url: element instanceof HTMLAnchorElement && mark && targetOf(element) ? element.href : null,
      locator: mark && rank < MAX_LOCATORS ? (locatorsOf(element, scopes, unique).next().value ?? null) : null,
    };
  });
  const frames = placed.filter(({ line }) => line.kind === 'frame').map(({ line }) => idOf(line.element));
  const isPartlyDrawn = placed.some(({ line }) => line.isPartlyDrawn);
  return { found, total: good.length, frames, isPartlyDrawn, isCut: placed.some(({ line }) => line.kind === 'note') };
}

function targetOf({ href, hash }: HTMLAnchorElement): string | null {
  if (!href || href.startsWith('javascript:')) return null;
  return shorten(hash && href.split('#')[0] === location.href.split('#')[0] ? hash : href, 500);
}
