import { readFileSync } from 'node:fs';
import { assert, bundle, test } from '../harness/index.mjs';
import { pathIn, range, rowsIn } from './extracting.mjs';

const source = `import * as cards from '../web/page/src/dom/card-numbers';
  import * as text from '../web/page/src/dom/text';
  globalThis.pageScript = { ...cards, ...text };`;
new Function(await bundle(source))();
const { isCardNumber, namesAnId, keepWhole, safeCut, shorten } = globalThis.pageScript;
const lists = JSON.parse(readFileSync(new URL('../../crates/policy/tests/card-numbers.json', import.meta.url)));

const PASSWORD = 'zqplum zqotter zq9 zqviolin';
/** Each secret, and what no reply may show of it. */
const SECRETS = [
  ['4111 1111 1111 1111', /1111/],
  ['eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl', /eyJ|UzI1|dWIi|dXJl/],
  [PASSWORD, /zq/],
];
const filler = (length) =>
  'so it is '
    .repeat(length)
    .slice(0, length - 1)
    .trimEnd()
    .padEnd(length - 1, 'o') + ' ';

test('the page script knows the same card numbers and labels as the hub', () => {
  assert.deepEqual([...lists.cards, ...lists.others, '', 'Order 4111111111111111'].filter(isCardNumber), lists.cards);
  assert.deepEqual([...lists.idLabels, ...lists.otherLabels].filter(namesAnId), lists.idLabels);
});

test('no cut falls inside a secret', () => {
  keepWhole(PASSWORD);
  for (const secret of [...SECRETS.map(([secret]) => secret), ...lists.cards]) {
    const text = `On 2024 ${secret} 12/30 ok`;
    for (const at of range(text.length, 1)) {
      const cuts = [safeCut(text, at, 'before'), safeCut(text, at, 'after'), shorten(text, at).length - 1];
      for (const cut of cuts) assert.ok(cut <= 8 || cut >= 8 + secret.length, `${text} at ${at}: ${cuts}`);
    }
  }
  assert.equal(shorten('東京'.repeat(9), 5), '東京東京…');
  assert.equal(shorten('https://a.example/long/path', 25), 'https://a.example/long/p…');
});

for (const [secret, part] of SECRETS) {
  test(`no reply shows a part of ${secret.slice(0, 6)}…`, async ({ agent }) => {
    const open = (html) => agent.open(`<input type=password value="${PASSWORD}">${html}`);
    const check = (reply) => assert.doesNotMatch(reply.replace(/<\/?page .*>/g, ''), part);
    const offsets = [3, 8, 12, 17];
    const each = (html) => offsets.map(html).join('');

    await open(each((n) => `<p>${filler(2000 - n)}${secret} and on</p>`));
    check(await agent.ok('read_page', { max_chars: 50_000 }));

    await open(
      each((n) => `<p>${filler(200)}${secret} ${filler(40 - n)}needle ${filler(113 - n)}${secret} ${filler(50)}`),
    );
    check(await agent.ok('find', { query: 'needle' }));

    await open(`<p id=was>Use ${secret} now</p>
      ${each((n) => `<p>${filler(200)}${secret} ${filler(60 - n)}<b>old</b> ${filler(60 - n)}${secret} ${filler(99)}</p>`)}
      ${each((n) => `<p class=gone>${filler(100 - n)}${secret} too</p><h2>Kept ${n}</h2>`)}
      <button onclick="was.textContent = 'Use ${secret.slice(0, 1) === '4' ? '4111' : 'none'} now';
        document.querySelectorAll('b').forEach((it) => (it.textContent = 'new'));
        document.querySelectorAll('.gone').forEach((it) => it.remove())">Go</button>`);
    const receipt = await agent.click('Go');
    assert.match(receipt, /\(was \[masked\]\)/);
    check(receipt);

    await open(
      `<table><tr><th>${filler(48)}${secret} too<th>B${each((n) => `<tr><td>${filler(100_000 - n)}${secret} too<td>b${n}`)}</table>`,
    );
    const reply = await agent.ok('extract', { output_file: 'rows.csv' });
    check(reply.replace(/bytes to .*/, '') + readFileSync(pathIn(reply), 'utf8'));

    await open(`<pre id=big></pre><script>big.textContent = ' '.repeat(4_999_985) + '${secret} too'</script>`);
    check(await agent.ok('get_page_text', {}));
    await open(`<p id=big></p><script>big.textContent = ' '.repeat(999_985) + '${secret} too'</script>`);
    check(await agent.ok('read_page', {}));
  });
}

test('a number is left alone if its own label or column says that it is no card', async ({ agent }) => {
  const [parcel, card] = ['4111111111111111', '4242424242424242'];
  const outline = await agent.open(`<dl><dt>Parcel number<dd>${parcel}<dt>Order paid with<dd>${card}</dl>
    <label>Tracking number <input value=${parcel}></label><p>${card}</p>
    <table><tr><th>Who<th>Parcel<th>Zorp<tr><td>Ada<td>${parcel}<td>${card}<tr><td>Bo<td><a href=/p>${parcel}</a><td>none</table>`);
  const count = (text) => [parcel, card].map((number) => text.split(number).length - 1);
  assert.deepEqual(count(outline), [4, 0], outline);
  for (const format of ['markdown', 'text']) {
    const text = await agent.ok('get_page_text', { format });
    assert.deepEqual(count(text), [4, 0], text);
  }
  const spec = { record: 'tr:has(td)' };
  assert.deepEqual(rowsIn(await agent.ok('extract', spec))[0], { Who: 'Ada', Parcel: parcel, Zorp: '[masked]' });
  const file = pathIn(await agent.ok('extract', { ...spec, output_file: 'rows.csv' }));
  assert.deepEqual(count(readFileSync(file, 'utf8')), [2, 0]);
  const text = `({ parcelNumber: '${parcel}', other: '${card}' })`;
  assert.deepEqual(count(await agent.ok('javascript_tool', { text })), [1, 0]);
});
