import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { assert, HOSTS, savedPath, test, UNGRANTED_HOST } from '../harness/index.mjs';

/** The rows of each digit in the labels' font, with the leftmost pixel in the lowest bit. */
const DIGITS = [
  '1c36636363361c',
  '0c0e0c0c0c0c3f',
  '1e33301c06333f',
  '1e33301c30331e',
  '383c36337f3078',
  '3f031f3030331e',
  '1c06031f33331e',
  '3f3330180c0c0c',
  '1e33331e33331e',
  '1e33333e30180e',
].map((rows) => [...Buffer.from(rows, 'hex')]);

/** Reads the labels off the picture as a model would: `{ ref, x, y }` for each run of white digits. */
function readLabels({ data, width, height }) {
  const isWhite = (x, y) => data.readUIntBE(4 * (y * width + x), 3) === 0xffffff;
  const matches = (rows, x, y) =>
    rows.every((bits, row) => [0, 1, 2, 3, 4, 5, 6, 7].every((n) => isWhite(x + n, y + row) === !!((bits >> n) & 1)));
  const digitAt = (x, y) => (x + 8 > width ? -1 : DIGITS.findIndex((rows) => matches(rows, x, y)));
  const labels = [];
  for (let y = 0; y < Math.min(height - 8, 400); y++) {
    for (let x = 0; x < 600; x++) {
      let number = '';
      for (let digit; (digit = digitAt(x, y)) >= 0; x += 8) number += digit;
      if (number) labels.push({ ref: `ref_${number}`, x, y });
    }
  }
  return labels;
}

const at = (left, top) => `position: absolute; left: ${left}px; top: ${top}px; border: 0`;
const swatch = (name, left, top) =>
  `<button style="${at(left, top)}; width: 30px; height: 30px" onclick="fetch('/picked', { method: 'POST', body: '${name}' })"></button>`;

test('the refs drawn on a screenshot reach the controls beside them', async ({ agent, site }) => {
  const frame = (host, top) =>
    `<iframe style="${at(200, top)}" src="${site.page(swatch('framed', 60, 20), host)}"></iframe>`;
  await agent.open(`${swatch('first', 60, 20)}${swatch('second', 60, 80)}${frame(HOSTS[1], 150)}${frame(UNGRANTED_HOST, 320)}
    ${swatch('covered', 400, 20)}<div style="${at(390, 10)}; width: 60px; height: 60px; background: grey"></div>
    ${swatch('below', 60, 3000)}
    <script>new MutationObserver(() => fetch('/changed')).observe(document, { subtree: true, attributes: true })</script>`);
  const reply = await agent.ok('computer', { action: 'screenshot', marks: true, output_file: 'marks.png' });
  assert.match(reply, /controls marked: 3;/);
  const labels = readLabels(PNG.sync.read(readFileSync(savedPath(reply))));
  assert.equal(labels.length, 3);
  assert.equal(site.requestsTo('/changed').length, 0);

  for (const [n, [name, x, y]] of [
    ['first', 60, 20],
    ['second', 60, 80],
    ['framed', 260, 170],
  ].entries()) {
    assert.ok(Math.hypot(labels[n].x - x, labels[n].y - y) < 10, JSON.stringify(labels[n]));
    await agent.click(labels[n].ref);
    assert.equal((await site.received('/picked', n + 1)).body, name);
  }
  await agent.fails('bad_arguments', 'computer', { action: 'screenshot', marks: true, full_page: true });
});
