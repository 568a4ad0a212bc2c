// Suggests which element replaced one that has left the document. Suggestions go to the agent and are never acted on.
import type { Candidate, FindReplacements, NodeId } from '../../../protocol';
import { idOf, normalizeText, shorten } from '../dom';
import { evictOldest } from '../runtime/collections';
import type { Change } from './diff';
import { candidateOf, enclosingRecordOf } from './element-context';
import { MAX_MARK_NAME_CHARS, type LineElement } from './model';
import { readUncached } from './read-outline';

const MAX_REMEMBERED = 500;
const MAX_ADDED = 10_000;
const MAX_SUGGESTED = 3;
/** The share of words that two rows must have in common to count as the same row. */
const MIN_SIMILARITY = 0.7;

/** Elements that left the outline. They are kept so that the text of their old rows can still be read. */
const removed = new Map<NodeId, Element>();
/**
 * What was added to the outline. Only these can have replaced another element. They are kept by id, because that passes
 * to the next copy if the page redraws them again.
 */
const added = new Set<NodeId>();

export function noteReplacements(changes: Change[]): void {
  for (const change of changes.slice(0, MAX_REMEMBERED * 4)) {
    const gone = change.kind === 'removed' ? change.line : 'before' in change ? change.before : undefined;
    for (const { element } of gone?.marks ?? []) if (!element.isConnected) removed.set(idOf(element), element);
    if (change.kind !== 'removed' && change.kind !== 'moved') {
      for (const { element } of change.line.marks)
        if (!gone?.marks.some((it) => it.element === element)) added.add(idOf(element));
    }
  }
  evictOldest(removed, MAX_REMEMBERED);
  evictOldest(added, MAX_ADDED);
}

function wordsAround(element: Element, name: string): Set<string> {
  const texts = document.createTreeWalker(enclosingRecordOf(element) ?? element, NodeFilter.SHOW_TEXT);
  const words = [];
  for (let text; (text = texts.nextNode());)
    words.push(...normalizeText(text.nodeValue?.slice(0, 500) ?? '').split(' '));
  return new Set(words).difference(new Set(['', ...name.split(' ')]));
}

const jaccard = (a: Set<string>, b: Set<string>) => a.intersection(b).size / (a.union(b).size || 1);

export function findReplacements({ node, role, name }: FindReplacements): Candidate[] {
  const hasSameRoleAndName = (mark: LineElement) =>
    mark.role === role && shorten(mark.name, MAX_MARK_NAME_CHARS) === name;
  const marks = readUncached(undefined, false).flatMap(({ line }) => line.marks);
  let candidates = marks.filter(hasSameRoleAndName).map(({ element }) => element);
  const old = node === null ? undefined : removed.get(node);
  if (old) {
    // The name may contain a counter that has changed, so fall back to the id.
    if (!candidates.length && old.id)
      candidates = marks.map(({ element }) => element).filter((it) => it.getAttribute('id') === old.id);
    candidates = candidates.filter((element) => added.has(idOf(element))).slice(0, MAX_REMEMBERED);
    // An identical button in another row is not a successor, so compare the rows' text.
    const before = wordsAround(old, name);
    const similarity = new Map(candidates.map((element) => [element, jaccard(before, wordsAround(element, name))]));
    const best = Math.max(MIN_SIMILARITY, ...similarity.values());
    if (before.size) candidates = candidates.filter((element) => similarity.get(element) === best);
  }
  return candidates.slice(0, MAX_SUGGESTED).map((element) => candidateOf(element, true));
}
