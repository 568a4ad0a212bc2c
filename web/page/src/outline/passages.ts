// The hub remembers the passages that an agent has seen, and folds them when they come again. A passage is a line with
// a ref, and the lines up to the next one. This tells the hub which of them have changed since.
import type { NodeId, PassageNews } from '../../../protocol';
import { idOf } from '../dom';
import { keysIn } from './identities';
import { linesOf, type Block } from './model';

/** On larger pages, keys would slow down the outline, and comparing passages would slow down each receipt. */
const MAX_ELEMENTS = 10_000;
const MAX_MARKS = 1000;

export const NO_NEWS: PassageNews = { keys: null, outdated: [] };

/** The text of the passage that each mark starts, as of the last reply. Undefined if the hub remembers none. */
let passages: Map<NodeId, string> | undefined;

function passagesIn(root: Block): Map<NodeId, string> | undefined {
  if (root.size > MAX_ELEMENTS) return undefined;
  const found = new Map<NodeId, string>();
  let [ids, text] = [[] as NodeId[], ''];
  for (const line of linesOf(root)) {
    if (line.unread) return undefined;
    if (line.marks.length) {
      const next = line.marks.map(({ element }) => idOf(element));
      for (const id of ids) found.set(id, text + next[0]);
      if (found.size > MAX_MARKS) return undefined;
      [ids, text] = [next, ''];
    }
    text += `${line.text}\n`;
  }
  for (const id of ids) found.set(id, text);
  return found;
}

/** For a reply that shows the page anew. The passages of the view that it has left stay as the agent last knew them. */
export function beginPassages(root: Block): PassageNews {
  const found = passagesIn(root);
  if (!found) return updatePassages(root);
  passages = found;
  return { keys: keysIn(root), outdated: [] };
}

/** For any other reply. What it reports replaces what the agent knew. */
export function updatePassages(root: Block): PassageNews {
  const before = passages;
  if (!before) return NO_NEWS;
  const after = (passages = passagesIn(root));
  const ids = new Set([...before.keys(), ...(after?.keys() ?? [])]);
  return { keys: null, outdated: [...ids].filter((id) => before.get(id) !== after?.get(id)) };
}
