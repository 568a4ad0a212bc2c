// Remembers which nodes have appeared since the last action began.
import { knownRoots } from '../dom/tree';
import { delay } from '../runtime/waits';
import { watchSignal } from '../runtime/watching';

const MAX_NODES = 200;
const WATCH_MS = 30_000;
const OPTIONS: MutationObserverInit = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ['hidden', 'style', 'class', 'open'],
  attributeOldValue: true,
};
const HIDING = /\b(none|hidden|hide|invisible)\b/;
const SHOWING = /\b(show|shown|visible|active|open)\b/;

let appeared: Set<Node> | undefined;
let watch: AbortController | undefined;

function wasRevealed({ target, attributeName, oldValue }: MutationRecord): boolean {
  if (attributeName === 'hidden' || attributeName === 'open') return true;
  const [before, now] = [oldValue ?? '', (target as Element).getAttribute(attributeName ?? '') ?? ''];
  const isDisplayed = attributeName === 'style' && !before.includes('display') && now.includes('display');
  return isDisplayed || (HIDING.test(before) && !HIDING.test(now)) || (!SHOWING.test(before) && SHOWING.test(now));
}

/** `onAppeared` is also given the nodes as they come. */
export function watchNewContent(onAppeared: (nodes: Node[]) => void): void {
  watch?.abort();
  watch = new AbortController();
  const nodes = (appeared = new Set<Node>());
  const observer = new MutationObserver((records) => {
    const fresh = [];
    for (const record of records) {
      const isNew = record.type === 'characterData' || (record.type === 'attributes' && wasRevealed(record));
      for (const node of isNew ? [record.target] : record.addedNodes) {
        nodes.add(node);
        fresh.push(node);
        // The oldest go first, since a message is usually the last thing that an action causes.
        if (nodes.size > MAX_NODES) nodes.delete(nodes.values().next().value ?? node);
      }
    }
    onAppeared(fresh);
  });
  for (const root of [document, ...(knownRoots()?.values() ?? [])]) observer.observe(root, OPTIONS);
  void delay(WATCH_MS, AbortSignal.any([watch.signal, watchSignal()])).then(() => observer.disconnect());
}

/** The nodes that have appeared, or `undefined` if no action has begun in this document, so that all of it is new. */
export function newContent(): Node[] | undefined {
  return appeared && [...appeared].filter((node) => node.isConnected);
}
