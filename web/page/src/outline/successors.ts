// Suggests what took the place of an element that has gone. A suggestion is never acted on.
import type { Candidate, FindSuccessors, NodeId } from '../../../protocol';
import { idOf, shorten, tidy } from '../dom';
import { evictOldest } from '../runtime/collections';
import type { Change } from './diff';
import { candidateOf, recordOf } from './element-context';
import { MAX_MARK_NAME_CHARS, type LineElement } from './model';
import { readAfresh } from './read-outline';

const MOST_REMEMBERED = 500;
const MOST_SUGGESTED = 3;
/** The share of its words that a row must have kept to be the same row. */
const LEAST_LIKENESS = 0.7;

/** Elements that left the outline, kept so that the rows they were in can still be read. */
const departed = new Map<NodeId, Element>();
/** Only an element that came later can have replaced one. */
const arrived = new WeakSet<Element>();

export function noteDepartures(changes: Change[]): void {
  for (const change of changes.slice(0, MOST_REMEMBERED * 4)) {
    const gone = change.kind === 'removed' ? change.line : 'before' in change ? change.before : undefined;
    for (const { element } of gone?.marks ?? []) if (!element.isConnected) departed.set(idOf(element), element);
    if (change.kind !== 'removed' && change.kind !== 'moved') {
      for (const { element } of change.line.marks)
        if (!gone?.marks.some((it) => it.element === element)) arrived.add(element);
    }
  }
  evictOldest(departed, MOST_REMEMBERED);
}

function wordsAround(element: Element, name: string): Set<string> {
  const texts = document.createTreeWalker(recordOf(element) ?? element, NodeFilter.SHOW_TEXT);
  const words = [];
  for (let text; (text = texts.nextNode());) words.push(...tidy(text.nodeValue?.slice(0, 500) ?? '').split(' '));
  return new Set(words).difference(new Set(['', ...name.split(' ')]));
}

const overlap = (a: Set<string>, b: Set<string>) => a.intersection(b).size / (a.union(b).size || 1);

export function successorsOf({ node, role, name }: FindSuccessors): Candidate[] {
  const isAlike = (mark: LineElement) => mark.role === role && shorten(mark.name, MAX_MARK_NAME_CHARS) === name;
  const marks = readAfresh(undefined, false).flatMap(({ line }) => line.marks);
  let alike = marks.filter(isAlike).map(({ element }) => element);
  const old = node === null ? undefined : departed.get(node);
  if (old) {
    // A counter in the name may have moved on.
    if (!alike.length && old.id)
      alike = marks.map(({ element }) => element).filter((it) => it.getAttribute('id') === old.id);
    alike = alike.filter((element) => arrived.has(element)).slice(0, MOST_REMEMBERED);
    // Another row's button is no successor, however alike it looks.
    const before = wordsAround(old, name);
    const likeness = new Map(alike.map((element) => [element, overlap(before, wordsAround(element, name))]));
    const best = Math.max(LEAST_LIKENESS, ...likeness.values());
    if (before.size) alike = alike.filter((element) => likeness.get(element) === best);
  }
  return alike.slice(0, MOST_SUGGESTED).map((element) => candidateOf(element, true));
}
