// Suggests what took the place of an element that has gone. A suggestion is never acted on.
import type { Candidate, FindSuccessors, NodeId } from '../../../protocol';
import { idOf, normalizeText, shorten } from '../dom';
import { evictOldest } from '../runtime/collections';
import type { Change } from './diff';
import { candidateOf, enclosingRecordOf } from './element-context';
import { MAX_MARK_NAME_CHARS, type LineElement } from './model';
import { readUncached } from './read-outline';

const MAX_REMEMBERED = 500;
const MAX_SUGGESTED = 3;
/** The share of its words that a row must have kept to be the same row. */
const MIN_SIMILARITY = 0.7;

/** Elements that left the outline, kept so that the rows they were in can still be read. */
const removed = new Map<NodeId, Element>();
/** Only an element that came later can have replaced one. */
const added = new WeakSet<Element>();

export function noteReplacements(changes: Change[]): void {
  for (const change of changes.slice(0, MAX_REMEMBERED * 4)) {
    const gone = change.kind === 'removed' ? change.line : 'before' in change ? change.before : undefined;
    for (const { element } of gone?.marks ?? []) if (!element.isConnected) removed.set(idOf(element), element);
    if (change.kind !== 'removed' && change.kind !== 'moved') {
      for (const { element } of change.line.marks)
        if (!gone?.marks.some((it) => it.element === element)) added.add(element);
    }
  }
  evictOldest(removed, MAX_REMEMBERED);
}

function wordsAround(element: Element, name: string): Set<string> {
  const texts = document.createTreeWalker(enclosingRecordOf(element) ?? element, NodeFilter.SHOW_TEXT);
  const words = [];
  for (let text; (text = texts.nextNode());)
    words.push(...normalizeText(text.nodeValue?.slice(0, 500) ?? '').split(' '));
  return new Set(words).difference(new Set(['', ...name.split(' ')]));
}

const jaccard = (a: Set<string>, b: Set<string>) => a.intersection(b).size / (a.union(b).size || 1);

export function findSuccessors({ node, role, name }: FindSuccessors): Candidate[] {
  const hasSameRoleAndName = (mark: LineElement) =>
    mark.role === role && shorten(mark.name, MAX_MARK_NAME_CHARS) === name;
  const marks = readUncached(undefined, false).flatMap(({ line }) => line.marks);
  let candidates = marks.filter(hasSameRoleAndName).map(({ element }) => element);
  const old = node === null ? undefined : removed.get(node);
  if (old) {
    // A counter in the name may have moved on.
    if (!candidates.length && old.id)
      candidates = marks.map(({ element }) => element).filter((it) => it.getAttribute('id') === old.id);
    candidates = candidates.filter((element) => added.has(element)).slice(0, MAX_REMEMBERED);
    // Another row's button is no successor, however alike it looks.
    const before = wordsAround(old, name);
    const similarity = new Map(candidates.map((element) => [element, jaccard(before, wordsAround(element, name))]));
    const best = Math.max(MIN_SIMILARITY, ...similarity.values());
    if (before.size) candidates = candidates.filter((element) => similarity.get(element) === best);
  }
  return candidates.slice(0, MAX_SUGGESTED).map((element) => candidateOf(element, true));
}
