// The diff is pure, so these run without a browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bundle } from '../harness/bundle.mjs';

// Chrome has this; Node.js 20 does not.
Map.groupBy ??= (items, keyOf) =>
  items.reduce((map, it) => map.set(keyOf(it), [...(map.get(keyOf(it)) ?? []), it]), new Map());

new Function(await bundle(`import { diff } from '../web/page/src/outline/diff'; globalThis.diff = diff;`))();
const { diff } = globalThis;

let seed = 7;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;

/** A third of all texts are common ones, as prices and "Delete" are. */
function newLine() {
  const element = {};
  const marks = random(2) ? [{ element }] : [];
  return { kind: 'text', text: random(3) ? `text ${random(1e9)}` : `common ${random(3)}`, marks, element };
}

const blockOf = (items) => ({ element: {}, items, size: items.length });
const linesOf = (count) => Array.from({ length: count }, newLine);
const textsOf = (lines) => lines.map(({ text }) => text);

test('applying the changes to the old lines gives the new ones', () => {
  for (let round = 0; round < 2000; round++) {
    const before = linesOf(random(30));
    const after = [...before];
    const edits = random(6);
    for (let n = 0; n < edits; n++) {
      const [taken] = after.splice(random(after.length + 1), random(2));
      const edited =
        taken && [taken, { ...taken, text: newLine().text }, { ...newLine(), text: taken.text }][random(4)];
      if (edited || !taken) after.splice(random(after.length + 1), 0, edited ?? newLine());
    }
    const changes = diff(blockOf(before), blockOf(after));
    const texts = textsOf(before);
    for (const { kind, line, before: old } of changes) {
      if (kind === 'removed' || kind === 'changed')
        assert.ok(texts.splice(texts.indexOf((old ?? line).text), 1).length);
      if (kind === 'added' || kind === 'changed') texts.push(line.text);
    }
    assert.deepEqual(texts.toSorted(), textsOf(after).toSorted());
    assert.ok(changes.length <= edits * 2, `${changes.length} changes for ${edits} edits`);
    if (!changes.some(({ kind }) => kind !== 'replaced')) assert.deepEqual(textsOf(after), textsOf(before));
  }
});

test('what is not said to have moved has kept its order', () => {
  for (let round = 0; round < 500; round++) {
    const before = linesOf(random(30));
    const after = before
      .map((line) => [random(1000), line])
      .sort(([a], [b]) => a - b)
      .map(([, line]) => line);
    const changes = diff(blockOf(before), blockOf(after));
    assert.ok(changes.every(({ kind }) => kind === 'moved'));
    const steady = (lines) => lines.filter((line) => !changes.some((change) => change.line === line));
    assert.deepEqual(steady(after), steady(before));
  }
});

test('a shared block is never looked into', () => {
  const shared = {
    element: {},
    size: 1,
    get items() {
      return assert.fail('it was read');
    },
  };
  const [kept, added] = linesOf(2);
  assert.deepEqual(
    diff(blockOf([shared, kept]), blockOf([shared, kept, added]), (block) => block === shared),
    [{ kind: 'added', line: added, depth: 0 }],
  );
});
