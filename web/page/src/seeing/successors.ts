// Suggests what took the place of an element that has gone. A suggestion is never acted on.
import type { Candidate, FindSuccessors, NodeId } from '../../../protocol';
import { shorten, tidy } from '../dom';
import { idOf } from '../nodes';
import { candidateOf, recordOf } from './context';
import type { Change } from './diff';
import type { Mark } from './model';
import { readAfresh } from './outline';

const MOST_REMEMBERED = 500;
const MOST_SUGGESTED = 3;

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
  for (const node of departed.keys().take(Math.max(0, departed.size - MOST_REMEMBERED))) departed.delete(node);
}

const wordsAround = (element: Element) => new Set(tidy(recordOf(element)?.textContent ?? '').split(' '));

export function successorsOf({ node, role, name }: FindSuccessors): Candidate[] {
  const isAlike = (mark: Mark) => mark.role === role && shorten(mark.name, 80) === name;
  const marks = readAfresh(undefined, false).flatMap(({ line }) => line.marks);
  let alike = marks.filter(isAlike).map(({ element }) => element);
  const old = node === null ? undefined : departed.get(node);
  if (old) {
    // A counter in the name may have moved on.
    if (!alike.length && old.id)
      alike = marks.map(({ element }) => element).filter((it) => it.getAttribute('id') === old.id);
    alike = alike.filter((element) => arrived.has(element)).slice(0, MOST_REMEMBERED);
    const before = wordsAround(old);
    const sameRecord = alike.filter((element) => !wordsAround(element).symmetricDifference(before).size);
    if (sameRecord.length) alike = sameRecord;
    // Another row's button is no successor, however alike it looks.
    else if (recordOf(old) && alike.length > 1) alike = [];
  }
  return alike.slice(0, MOST_SUGGESTED).map((element) => candidateOf(element, true));
}
