// Ranks what the outline holds against a query.
import type { FindResult, FindResults } from '../../../protocol';
import { attribute, describe, idOf, scopesIn, shorten } from '../dom';
import { contextOf } from './element-context';
import { label, plainText, quote, REF, send, type Line, type LineElement, type Placed } from './model';
import { fold, Query } from './ranking';
import { locatorsOf } from './selector-generator';

/** Matches this much weaker than the best are more noise than help. */
const WEAKEST_SHARE = 0.45;
const AROUND_MATCH = 80;
/** Each locator costs a search of the document. */
const MOST_LOCATORS = 10;
const TELLING = ['id', 'name', 'placeholder', 'title', 'type', 'data-testid', 'href'];

interface Hit {
  score: number;
  line: Line;
  mark?: LineElement;
  heading?: Line;
}

function extrasOf({ element }: LineElement, line: Line): string {
  const attributes = TELLING.map((name) => attribute(element, name)?.slice(0, 200) ?? '');
  return `${attributes.join(' ')} ${line.kind === 'control' ? line.text.slice(line.text.indexOf(REF)) : ''}`;
}

function textOf({ line, mark }: Hit, query: Query): string {
  if (mark) return label(mark) + (line.kind === 'control' ? line.text.slice(line.text.indexOf(REF) + 1) : '');
  const words = plainText(line);
  const folded = fold(words);
  const at = query.words.map((word) => folded.indexOf(word)).filter((index) => index >= 0);
  const start = words.length > AROUND_MATCH * 2 && at.length ? Math.max(0, Math.min(...at) - AROUND_MATCH / 2) : 0;
  const shown = `${start ? '…' : ''}${shorten(words.slice(start), AROUND_MATCH * 2)}`;
  return `${line.kind === 'heading' ? 'heading' : 'text'} ${quote(shown)} ${REF}`;
}

export function find(words: string, placed: Placed[], limit: number): FindResults {
  const query = new Query(words);

  const namesakes = new Map<string, number>();
  const hits: Hit[] = [];
  let heading: Line | undefined;
  let surroundings = '';
  // A heading's section ends with the landmark or group that it is in.
  const groups: { depth: number; outerHeading?: Line }[] = [];
  for (const { line, depth } of placed) {
    while (depth <= (groups.at(-1)?.depth ?? -1)) heading = groups.pop()?.outerHeading;
    if (line.kind === 'group' || line.kind === 'dialog') groups.push({ depth, outerHeading: heading });
    const prose = line.kind === 'text' || line.kind === 'heading';
    const name = prose ? plainText(line) : '';
    if (prose) surroundings = name.length < 200 ? name : '';
    let best = 0;
    for (const mark of line.marks) {
      const key = `${mark.role} ${mark.name}`;
      namesakes.set(key, (namesakes.get(key) ?? 0) + 1);
      const score = query.score({ ...mark, surroundings, extras: () => extrasOf(mark, line) });
      if (score) hits.push({ score: score + (line.inView ? 0.02 : 0), line, mark, heading });
      best = Math.max(best, score);
    }
    const score = prose ? query.score({ role: line.kind, name, surroundings: '', extras: () => '' }) : 0;
    if (score > best) hits.push({ score, line, heading });
    if (line.kind === 'heading') heading = line;
  }
  hits.sort((a, b) => b.score - a.score);
  const good = hits.filter(({ score }) => score >= (hits[0]?.score ?? 0) * WEAKEST_SHARE);
  const scopes = good.length ? scopesIn(document) : [];

  const found = good.slice(0, limit).map((hit, rank): FindResult => {
    const { score, mark, line, heading } = hit;
    const element = mark?.element ?? line.element;
    const unique = mark && namesakes.get(`${mark.role} ${mark.name}`) === 1;
    const under = heading ? `under ${quote(shorten(plainText(heading), 60))}` : '';
    return {
      score,
      text: textOf(hit, query),
      mark: send(mark ?? { ...describe(element), element }),
      context: mark ? (unique && under) || contextOf(element) || under : under,
      href: element instanceof HTMLAnchorElement && mark ? targetOf(element) : null,
      locator: mark && rank < MOST_LOCATORS ? (locatorsOf(element, scopes, unique).next().value ?? null) : null,
    };
  });
  const frames = placed.filter(({ line }) => line.kind === 'frame').map(({ line }) => idOf(line.element));
  return { found, total: good.length, frames };
}

function targetOf({ href, hash }: HTMLAnchorElement): string | null {
  if (!href || href.startsWith('javascript:')) return null;
  return shorten(hash && href.split('#')[0] === location.href.split('#')[0] ? hash : href, 500);
}
