// Reports changes in the parts of a page that the baseline lacks. There is nothing to compare them with, so a receipt
// says only that they may have changed, and how they read now.
import type { ChangeLine } from '../../../protocol';
import { closest, encloses } from '../dom';
import { weightOf } from './change-lines';
import type { DirtySet } from './change-watcher';
import { enclosingRecordOf } from './element-context';
import { linesOf, serializeMark, type UnreadNodes } from './model';
import { hasManyDescendants } from './unread';
import { walk } from './walker';

const MAX_EXAMINED_ELEMENTS = 200;
const MAX_LINES = 10;

export interface UnreadChanges {
  /** Elements that have changed in unread parts. */
  elements: Element[];
  /** Unread parts may have changed in other ways too. */
  hasOthers: boolean;
}

/** The elements whose content or attributes have changed. Events such as `load` alone are no sign of a change. */
function mutatedIn(dirty: DirtySet): Element[] {
  const all = dirty.content.union(dirty.restyled.intersection(dirty.stateChanged)).union(dirty.added);
  return [...all].filter((element) => element.isConnected);
}

export const hasLostNodes = (parts: UnreadNodes[]) => parts.some(({ nodes }) => nodes.some((it) => !it.isConnected));

/** For the parts that a large page's first outline has skipped. */
export function changesInSkipped(dirty: DirtySet, parts: UnreadNodes[]): UnreadChanges {
  const [nodes, parents] = [new Set(parts.flatMap((it) => it.nodes)), [...new Set(parts.map((it) => it.parent))]];
  const mutated = mutatedIn(dirty);
  const examined = mutated.slice(0, MAX_EXAMINED_ELEMENTS);
  const restylesParts = (element: Element) =>
    dirty.restyled.has(element) && parents.some((parent) => encloses(element, parent));
  return {
    elements: examined.filter((element) => closest(element, (ancestor) => nodes.has(ancestor))),
    hasOthers:
      dirty.everything ||
      mutated.length > examined.length ||
      examined.filter((it) => hasManyDescendants(it)).some(restylesParts) ||
      hasLostNodes(parts),
  };
}

/** For the part after `limit`, the first node that did not fit into the outline. */
export function changesPastLimit(dirty: DirtySet, limit: Node, inputTarget?: Element): Element[] {
  const isPast = (element: Element) => limit.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  return [...mutatedIn(dirty).slice(0, MAX_EXAMINED_ELEMENTS), ...(inputTarget ? [inputTarget] : [])].filter(isPast);
}

export function describeUnreadChanges({ elements, hasOthers }: UnreadChanges, reveal: boolean): ChangeLine[] {
  if (!elements.length && !hasOthers) return [];
  const records = new Set(elements.slice(0, MAX_LINES).map((element) => enclosingRecordOf(element) ?? element));
  const lines = [...records]
    .filter((record) => !hasManyDescendants(record))
    .flatMap((record) => walk(record, reveal).flatMap(linesOf))
    .slice(0, MAX_LINES);
  const text = `parts of this large page that were not read may have changed${lines.length ? '; some now read:' : ''}`;
  return [
    { text, marks: [], weight: 'urgent' },
    ...lines.map((line) => ({ text: ` ${line.text}`, marks: line.marks.map(serializeMark), weight: weightOf(line) })),
  ];
}
