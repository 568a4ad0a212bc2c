// What a default look at a large page costs, for pages of several shapes, and what the calls after it cost.
import { setTimeout as sleep } from 'node:timers/promises';
import { assert, refOf } from '../tests/harness/index.mjs';
import { timed, typical } from './measure.mjs';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('');
const COUNTER = `<!doctype html><button onclick="count.textContent = 'Count ' + ++count.dataset.n">Add</button>
  <p id="count" data-n="0"></p>`;
/** An agent's model takes at least this long to answer, and the page script reads on meanwhile. */
const THINKING_MS = 5000;

const SHAPES = {
  'table of 100,000 rows': () =>
    `<table>${times(100_000, (n) => `<tr><td>${n}<td>Name<td>${n % 90}<td><a href="/${n}">Item ${n}</a>`)}</table>`,
  '50,000 inline links': () => times(50_000, (n) => `<a href="/${n}">Item ${n}</a><br>`),
  '200 threads, 100 deep': () =>
    times(200, (thread) => {
      const replies = times(100, (n) => `<div><p>Reply <a href="/${n}">Item ${thread * 100 + n}</a></p>`);
      return replies + '</div>'.repeat(100);
    }),
  'article of 20,000 paragraphs': () =>
    times(20_000, (n) => `${n % 20 ? '' : `<h2>Part ${n}</h2>`}<p>Item ${n} has <em>some</em> ${'words '.repeat(30)}`),
};

export async function benchmarkLargePages({ agent }) {
  const figures = {};
  // A page that has not changed is not walked again.
  const restyle = () => agent.ok('javascript_tool', { text: `document.body.classList.toggle('other')` });
  for (const [name, shape] of Object.entries(SHAPES)) {
    const opened = await timed(() => agent.open(COUNTER + shape()));
    assert.match(opened.result, /Item 1\b[^]*about \d+ screens/);
    const unchanged = await typical(3, () => agent.ok('read_page'));
    await sleep(THINKING_MS);
    const click = await timed(() => agent.click(refOf(opened.result, 'Add')));
    assert.match(click.result, /^\+ Count 1$/m);
    const found = await timed(() => agent.ok('find', { query: 'Item 9999' }));
    assert.match(found.result, /Item 9999/);
    await restyle();
    figures[name] = {
      'navigate ms': opened.ms,
      'outline ms': (await timed(() => agent.ok('read_page'))).ms,
      'unchanged outline ms': unchanged.ms,
      'click after a pause ms': click.ms,
      'find ms': found.ms,
    };
  }
  return figures;
}
