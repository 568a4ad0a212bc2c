// Tracks when a document's content last changed, ignoring clocks and counters.
import { withoutNumbers } from '../dom';

/** A batch with more mutations than this cannot come from a clock. */
const MAX_CLOCK_RECORDS = 200;
const MAX_SAMPLE_CHARS = 2000;
const NON_RENDERED = 'head, script, style, link, noscript, template';

const textOf = (nodes: Iterable<Node>) =>
  Array.from(nodes, (node) => node.textContent?.slice(0, MAX_SAMPLE_CHARS)).join('');

function isShown(node: Node): boolean {
  const element = node instanceof Element ? node : node.parentElement;
  return !(node instanceof Comment) && !element?.closest(NON_RENDERED);
}

export class ContentChanges {
  /** A `performance.now()` timestamp. */
  lastAt: number;
  /** The last text, ignoring its numbers, of each text node that is edited in place. */
  private readonly patterns = new WeakMap<Node, string>();

  constructor(since: number) {
    this.lastAt = since;
  }

  /** Returns whether the records changed the content. */
  note(records: MutationRecord[]): boolean {
    const content = records.filter(({ type }) => type !== 'attributes');
    const byTarget = () => [...Map.groupBy(content, ({ target }) => target)];
    // Use `filter` rather than `some`, because `isChange` must record the text of every target.
    const hasChanged =
      content.length > MAX_CLOCK_RECORDS ||
      byTarget().filter(([target, targetRecords]) => this.isChange(target, targetRecords)).length > 0;
    if (hasChanged) this.lastAt = performance.now();
    return hasChanged;
  }

  /** Replacing text with text that differs only in its numbers, as a clock does, is not a change. */
  private isChange(target: Node, records: MutationRecord[]): boolean {
    if (!isShown(target)) return false;
    if (target instanceof Text) {
      const [before, now] = [this.patterns.get(target), withoutNumbers(target.data.slice(-MAX_SAMPLE_CHARS))];
      this.patterns.set(target, now);
      return before !== now;
    }
    const added = records.flatMap(({ addedNodes }) => [...addedNodes]).filter(isShown);
    const removed = records.flatMap(({ removedNodes }) => [...removedNodes]).filter(isShown);
    return added.length !== removed.length || withoutNumbers(textOf(added)) !== withoutNumbers(textOf(removed));
  }
}
