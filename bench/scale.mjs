// How costs grow with the page.
import { assert, refOf } from '../tests/harness/index.mjs';
import { typical } from './measure.mjs';

export const COUNTER = `<button onclick="count.textContent = 'Count ' + ++count.dataset.n">Add</button><p id="count" data-n="0"></p>`;
const row = (n) => `<li><a href="/item/${n}">Item ${n}</a> <span>In stock</span> <b>${n % 90} EUR</b></li>`;
/** Sections of 100 rows, with four elements to a row. */
const list = (elements) =>
  Array.from({ length: elements / 400 }, (_, section) => {
    const rows = Array.from({ length: 100 }, (_, n) => row(section * 100 + n));
    return `<h2>Section ${section}</h2><ul>${rows.join('')}</ul>`;
  }).join('');

async function clickMs(agent, outline) {
  const add = refOf(outline, 'Add');
  const { ms, result } = await typical(15, () => agent.click(add));
  assert.match(result, /Count 15/);
  return ms;
}

/** What the page itself takes to draw a click's change, which any receipt must wait for. */
const OWN_FRAME = `const times = [];
  for (let round = 0; round < 5; round++) {
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    count.textContent = round;
    await new Promise((drawn) => setTimeout(drawn));
    times.push(Math.round(performance.now() - began));
  }
  times.sort((a, b) => a - b)[2]`;

export async function benchmarkScale({ agent }) {
  const figures = {};
  // A page that has not changed is not walked again.
  const restyle = () => agent.ok('javascript_tool', { text: `document.body.classList.toggle('other')` });
  for (const elements of [400, 20_000, 200_000]) {
    const outline = await agent.open(COUNTER + list(elements));
    figures[`${elements} elements`] = {
      'outline ms': (await typical(3, () => agent.ok('read_page'), restyle)).ms,
      'unchanged outline ms': (await typical(3, () => agent.ok('read_page'))).ms,
      'find ms': (await typical(3, () => agent.ok('find', { query: 'Item 99' }), restyle)).ms,
      'click ms': await clickMs(agent, outline),
      "the page's own frame ms": Number((await agent.ok('javascript_tool', { text: OWN_FRAME })).match(/^\d+$/m)),
    };
  }
  return figures;
}
