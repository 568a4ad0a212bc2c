// A pane without a scrollbar is moved by the wheel, as a person moves it.
import { assert, test } from '../harness/index.mjs';
import { extractAll, range } from './extracting.mjs';

/** A sheet of 20 endless rows, of which 10 show. It moves one row for each wheel event, and finds a row by position. */
const SHEET = `<div id=pane style="height: 200px; overflow: hidden"><table cellspacing=0 cellpadding=0><tbody id=rows></table></div>
  <p id=picked></p><script>
  const rowOf = (n) => '<tr style="height: 20px"><td>' + n + '<td>' + (n <= 24 ? 'Part ' + n : '') + '</tr>';
  let first = 1;
  for (let n = 1; n <= 20; n++) rows.insertAdjacentHTML('beforeend', rowOf(n));
  pane.onwheel = (event) => {
    event.preventDefault();
    if (event.deltaY > 0) rows.firstChild.remove(), rows.insertAdjacentHTML('beforeend', rowOf(first++ + 20));
    else if (first > 1) rows.lastChild.remove(), rows.insertAdjacentHTML('afterbegin', rowOf(--first));
  };
  pane.onmousedown = ({ clientY }) =>
    (picked.textContent = 'Picked ' + (first + Math.floor((clientY - pane.getBoundingClientRect().top) / 20)));
  </script>`;

test('a click on a row that a pane clips picks that row', async ({ agent }) => {
  await agent.open(`<div style="height: 2000px"></div>${SHEET}`);
  assert.match(await agent.click('Part 9'), /Picked 9\b/);
  assert.match(await agent.click('tr:nth-child(14)'), /Picked 14\b/);
  await agent.ok('computer', { action: 'scroll_to', ref: 'tr:nth-child(13)' });
  assert.match(await agent.click('Part 17'), /Picked 17\b/);
});

test('a pane that ignores the wheel is scrolled by script', async ({ agent }) => {
  await agent.open(`<div style="height: 200px; overflow: hidden"><p style="height: 900px"></p>
    <button onclick="this.textContent = 'Done'">Go</button></div>`);
  assert.match(await agent.click('button'), /Done/);
});

test('extract turns the wheel from the top of a sheet to the end of its data', async ({ agent }) => {
  await agent.open(SHEET);
  const receipt = await agent.ok('computer', { action: 'scroll', ref: '#pane', scroll_amount: 3 });
  assert.match(receipt, /^turned the wheel; [^]*\+ \| 13 \| Part 13/);
  const fields = { row: 'td', part: 'td + td' };
  const { reply, rows } = await extractAll(agent, { record: 'tr', fields, scroll: true });
  assert.match(reply, /end_of_list/);
  assert.deepEqual(
    rows.flatMap(({ part }) => part || []),
    range(24, 1).map((n) => `Part ${n}`),
  );
  assert.match(await agent.click('tr:nth-child(2)'), /Picked 2\d/);
});
