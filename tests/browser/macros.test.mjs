// Where macros meet inputs, secrets and extraction.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, savedPath, temporaryFolder, test } from '../harness/index.mjs';
import { extractAll, pathIn, range, readJsonLines } from './extracting.mjs';

const macroIn = (reply) => JSON.parse(reply.match(/^\{.*\}$/m)[0]);
const fill = (ref, value) => ({ do: { tool: 'form_input', ref, value } });
const SPEC = { record: 'li', fields: { name: '.' } };

test('a paged extraction is saved, follows its input, and fails a run when it breaks off', async (context) => {
  const { agent, site, tabwright } = context;
  let failsOn;
  site.route('/list', ({ query: { q, page } }, response) => {
    if (page === failsOn) return response.writeHead(500).end('Broken');
    return page > 2 ? 'None' : `<ul><li>${q} ${page}</ul>`;
  });
  await agent.open('<input aria-label=Query>');
  await agent.ok('form_input', { ref: 'Query', value: 'red boots' });
  await agent.fails('not_found', 'extract', {});
  await extractAll(agent, { ...SPEC, url_template: site.url('/list?q=red+boots&page={page}') });
  await agent.ok('workflow', { action: 'save', name: 'search', inputs: { q: 'red boots' } });
  assert.match(await agent.ok('site_memory'), /macro "search"/);

  const names = (reply) => readJsonLines(savedPath(reply)).map(({ name }) => name);
  assert.deepEqual(names(await tabwright.ok('run', 'search', '--input', 'q=hats')), ['hats 1', 'hats 2']);
  failsOn = '2';
  const { code, stdout } = await tabwright.run(['run', 'search', '--input', 'q=caps']);
  assert.deepEqual([code, stdout.slice(0, 12), names(stdout)], [1, '[incomplete]', ['caps 1']]);
  assert.match(await agent.ok('site_memory', { forget: 'search' }), /forgot macro/);
});

test('a macro can begin with an extraction that brings its own address', async ({ agent, site, tabwright }) => {
  site.route('/rows', ({ query }) => (query.page > 1 ? 'None' : '<ul><li>Ada</ul>'));
  await extractAll(agent, { ...SPEC, url_template: site.url('/rows?page={page}') });
  await agent.ok('workflow', { action: 'save', name: 'rows' });
  assert.match(await tabwright.ok('run', 'rows'), /count: 1/);
});

test('a target that is named after an input never heals onto a namesake', async ({ agent, site }) => {
  let name = 'Bo Diaz';
  const page = () => `<input aria-label=Who><button onclick="fetch('/open', { method: 'POST' })">${name}</button>`;
  await agent.ok('navigate', { url: site.route('/people', page) });
  await agent.ok('form_input', { ref: 'Who', value: name });
  await agent.click('button');
  const macro = macroIn(await agent.ok('workflow', { action: 'export', inputs: { who: name } }));
  name = 'Ann Lee Jr';
  await agent.fails('not_found', 'workflow', { macro, inputs: { who: 'Ann Lee' } });
  assert.equal(site.requestsTo('/open').length, 1);
});

test('no secret enters a macro by an untried step, by keys, or by an earlier run', async ({ agent }) => {
  await agent.open('<input aria-label=Note><input aria-label=Pin type=password>');
  const steps = [
    { if: { when: { text: 'Sign in' }, then: [fill('Password', 'hunter')] } },
    fill('Note', '{{input:passcode}}'),
  ];
  await agent.ok('workflow', { steps, inputs: { passcode: 'tulip' } });
  await agent.ok('computer', { action: 'key', ref: 'Pin', text: 'q z x' });
  const exports = [{ runId: 'last' }, {}].map((which) => agent.ok('workflow', { action: 'export', ...which }));
  assert.doesNotMatch((await Promise.all(exports)).join(), /hunter|tulip|q z x/);
});

test('rows that differ only in a secret are told apart when the table is reordered', async ({ site, tabwright }) => {
  const [macro, rows] = ['redeem.json', 'codes.csv'].map((name) => join(temporaryFolder(), name));
  const startUrl = site.page('<form method=post action=/redeem><input name=code></form>');
  site.route('/redeem', 'Redeemed');
  const steps = [{ do: { ...fill('input', '{{input:passcode}}').do, submit: true } }];
  writeFileSync(macro, JSON.stringify({ kind: 'tabwright-macro', version: 1, startUrl, steps }));
  for (const codes of ['first', 'second\nfirst']) {
    writeFileSync(rows, `passcode\n${codes}\n`);
    await tabwright.ok('run', macro, '--inputs', rows);
  }
  assert.deepEqual(
    site.requestsTo('/redeem').map(({ body }) => body),
    ['code=first', 'code=second'],
  );
});

test('a row that fills in once it is scrolled to is given once, filled', async ({ agent }) => {
  await agent.open(`<ul>${range(30)
    .map((n) => `<li style="height: 120px"><b>Item ${n}</b><i></i>`)
    .join('')}</ul><script>
    const observer = new IntersectionObserver((seen) => seen.forEach((it) => it.isIntersecting && (it.target.lastChild.textContent = '9 EUR')));
    document.querySelectorAll('li').forEach((row) => observer.observe(row));</script>`);
  const reply = await agent.ok('extract', {
    record: 'li',
    fields: { name: 'b', price: 'i' },
    scroll: true,
    output_file: 'a.jsonl',
  });
  const rows = readJsonLines(pathIn(reply));
  assert.deepEqual(
    rows.map(({ name }) => name),
    range(30).map((n) => `Item ${n}`),
  );
  assert.equal(rows.at(-1).price, '9 EUR');
});

test('an extraction whose file cannot be written fails first, or keeps its rows', async (context) => {
  const { agent, site, tabwright, t } = context;
  const outputs = join(tabwright.home, 'outputs');
  const block = () => {
    rmSync(outputs, { recursive: true, force: true });
    writeFileSync(outputs, '');
  };
  t.after(() => rmSync(outputs, { force: true }));
  const args = { ...SPEC, url_template: site.url('/rows?page={page}'), output_file: 'rows.csv' };
  site.route('/rows', ({ query }) => (query.page > 2 ? (block(), 'None') : `<ul><li>Row ${query.page}</ul>`));
  block();
  assert.match(await agent.fails('storage_error', 'extract', args), /Nothing was done/);
  assert.deepEqual(site.requests, []);

  rmSync(outputs);
  const [, rescued] = (await agent.fails('storage_error', 'extract', args)).match(/All 2 rows were saved to (\S+)/);
  t.after(() => rmSync(rescued));
  assert.deepEqual(readJsonLines(rescued), [{ name: 'Row 1' }, { name: 'Row 2' }]);
});
