// `tabwright run`: replaying a macro from a shell, once or for each row of a table.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, temporaryFolder, test, until } from '../harness/index.mjs';
import { requireUnix } from '../harness/systems.mjs';

const FORM = `<form method="post" action="/book"><input name="guest" aria-label="Guest">
  <select name="table" aria-label="Table"><option>Window<option>Bar</select><button>Book</button></form>`;

function fileWith(name, content, folder = temporaryFolder()) {
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return join(folder, name);
}

const guestsOf = (site) => site.requestsTo('/book').map(({ body }) => new URLSearchParams(body).get('guest'));

function booking(site) {
  site.route('/book', '<h1>Booked</h1>');
  return fileWith('book.json', {
    kind: 'tabwright-macro',
    version: 1,
    startUrl: site.route('/form', FORM),
    inputs: { table: { default: 'Window' } },
    steps: [
      { do: { tool: 'form_input', ref: 'Guest', value: '{{input:guest}}' } },
      { do: { tool: 'form_input', ref: 'Table', value: '{{input:table}}', submit: true } },
      { waitFor: { text: 'Booked' } },
    ],
  });
}

const statusesIn = (rows) =>
  [
    ...readFileSync(rows.replace('.csv', '.book.results.csv'), 'utf8').matchAll(
      /^\d+,.*?,(done|failed|unknown|pending),/gm,
    ),
  ].map(([, status]) => status);

test('a saved macro and a BrowserTrace file replay, and the exit code tells how it went', async ({
  agent,
  site,
  person,
  tabwright,
}) => {
  const file = booking(site);
  await agent.ok('workflow', { action: 'save', name: 'book', macro: JSON.parse(readFileSync(file)) });
  const printed = await tabwright.ok(
    'run',
    'book',
    '--input',
    'guest=Zoë = "Z"',
    '--save',
    'a.jsonl',
    '--save',
    'a.html',
  );
  assert.match(printed, /finished[^]*a\.html[^]*a\.jsonl/);
  assert.equal((await person.tabs()).length, 1);

  const css = (value) => ({
    strategies: [
      { kind: 'css', value: '#gone' },
      { kind: 'css', value },
    ],
  });
  const steps = [
    { do: { type: 'type', target: css('input'), text: 'Theirs' } },
    { do: { type: 'click', locator: { strategies: [{ kind: 'xpath', value: '//button' }] } } },
    { waitFor: { state: 'visible', locator: css('h1') } },
  ];
  await tabwright.ok(
    'run',
    fileWith('theirs.json', {
      kind: 'browser-macro',
      schemaVersion: 1,
      startUrl: site.url('/form'),
      workflow: { steps },
    }),
  );

  const codeOf = async (...args) => (await tabwright.run(['run', ...args])).code;
  assert.deepEqual([await codeOf(file), await codeOf('unsaved'), await codeOf(file, '--input', 'gest=x')], [2, 2, 2]);
  assert.equal(await codeOf(file, '--input', 'guest=x', '--input', 'table=Roof'), 1);
  assert.deepEqual(guestsOf(site), ['Zoë = "Z"', 'Theirs']);
});

test('a batch that is killed resumes without repeating a row', async ({ site, tabwright }) => {
  const file = booking(site);
  const rows = fileWith('rows.csv', '\ufeffGuest;Table\r\nAda;Bar\r\n;\r\n=1+1;Roof\r\nHeld;Bar\r\nAda;Bar\r\n');
  site.route('/book', ({ body }) => (body.includes('Held') ? undefined : '<h1>Booked</h1>'));
  const first = spawn(tabwright.binary, ['run', file, '--inputs', rows], { env: tabwright.env, stdio: 'ignore' });
  await site.received('/book', 2);
  assert.match((await tabwright.run(['run', file, '--inputs', rows])).stderr, /another `tabwright run`/);
  first.kill('SIGKILL');
  await once(first, 'exit');

  assert.equal((await tabwright.run(['run', file, '--inputs', rows])).code, 5);
  assert.deepEqual(guestsOf(site), ['Ada', 'Held', 'Ada']);
  assert.deepEqual(statusesIn(rows), ['done', 'failed', 'unknown', 'done']);
  assert.match(readFileSync(rows.replace('.csv', '.book.results.csv'), 'utf8'), /^4,Roof,'=1\+1,failed,/m);

  site.route('/book', '<h1>Booked</h1>');
  writeFileSync(rows, 'table,guest\nBar,Held\nBar,Ada\nBar,Ada\n');
  assert.equal((await tabwright.run(['run', file, '--inputs', rows, '--retry'])).code, 0);
  assert.deepEqual(guestsOf(site), ['Ada', 'Held', 'Ada', 'Held']);
});

test('an expired sign-in halts a batch, which goes on afterwards', async ({ site, tabwright }) => {
  const file = booking(site);
  const rows = fileWith('rows.csv', 'guest,table\nAda,Bar\nBo,Bar\nCy,Bar\n');
  // Its field is named like the macro's, and must not be filled.
  site.route(
    '/welcome',
    '<form method="post" action="/book"><input name="guest" aria-label="Guest"><input type="password"></form>',
  );
  site.route('/form', (_, response) =>
    guestsOf(site).length ? response.writeHead(302, { location: '/welcome' }).end() : FORM,
  );
  const halted = await tabwright.run(['run', file, '--inputs', rows]);
  assert.equal(halted.code, 3, halted.stderr);
  assert.match(halted.stderr, /line 3: \[needs_user\]/);
  assert.deepEqual(statusesIn(rows), ['done', 'pending', 'pending']);

  site.route('/form', FORM);
  await tabwright.ok('run', file, '--inputs', rows);
  assert.deepEqual(guestsOf(site), ['Ada', 'Bo', 'Cy']);
});

test('Ctrl-C ends a batch after its row, and --restart runs every row again', async ({ site, tabwright }) => {
  requireUnix('SIGINT');
  const file = booking(site);
  const rows = fileWith('rows.csv', 'guest,table\nAda,Bar\nBo,Bar\n');
  let answer;
  site.route('/book', (_, response) => void (answer = () => response.end('<!doctype html><h1>Booked</h1>')));
  const batch = spawn(tabwright.binary, ['run', file, '--inputs', rows], { env: tabwright.env });
  const ended = once(batch, 'exit');
  await site.received('/book');
  let said = '';
  batch.stderr.on('data', (text) => (said += text));
  batch.kill('SIGINT');
  await until(() => said.includes('Stopping after this row'), 'the batch to hear of it');
  answer();
  assert.equal((await ended)[0], 130);
  assert.deepEqual(statusesIn(rows), ['done', 'pending']);

  site.route('/book', '<h1>Booked</h1>');
  await tabwright.ok('run', file, '--inputs', rows, '--restart');
  assert.deepEqual(guestsOf(site), ['Ada', 'Ada', 'Bo']);
});

test('a table that would send the wrong thing is refused before its first row', async ({ site, tabwright }) => {
  const file = booking(site);
  for (const [table, said, ...remedy] of [
    ['guest\nAda\n', /no column is named "table".*--input table=Window/, '--input', 'table=Window'],
    ['guest,table,Day\nAda,Bar,1\n', /the column \["Day"\].*--ignore-column Day/, '--ignore-column', 'day'],
    ['guest,table\nAda,Bar\nExported 2 Jan 2027,\n', /line 3 looks like a note or a footer/, '--skip-line', '3'],
    ['guest,table\nAda,Bar\nBo,\n', /line 3 .*--allow-empty table/, '--allow-empty', 'table'],
  ]) {
    const command = ['run', file, '--inputs', fileWith('rows.csv', table)];
    const { code, stderr } = await tabwright.run(command);
    assert.equal(code, 2);
    assert.match(stderr, said);
    assert.match(await tabwright.ok(...command, ...remedy, '--dry-run'), /"guest":"Ada"/);
  }
  assert.deepEqual(site.requests, []);
});

test("Excel's files are read as the sheet shows them", async ({ site, tabwright }) => {
  const read = (...args) => tabwright.run(['run', booking(site), '--dry-run', '--inputs', ...args]);
  const valuesIn = ({ stdout, stderr }) => (stdout || assert.fail(stderr)).trim().split('\n').map(JSON.parse);
  const csv = join(temporaryFolder(), 'rows.csv');
  writeFileSync(csv, Buffer.from('Guest;Table\r\nZo\xeb M\xfcller;Caf\xe9 \x80 5\r\n', 'latin1'));
  assert.deepEqual(valuesIn(await read(csv)), [{ table: 'Café € 5', guest: 'Zoë Müller' }]);

  const book = join(import.meta.dirname, '../fixtures/guests.xlsx');
  assert.match((await read(book)).stderr, /Choose one with --sheet/);
  assert.deepEqual(
    valuesIn(await read(book, '--sheet', 'Guests')).map(({ table }) => table),
    ['2027-01-02', '02.01.2027', '2 Jan 2027', '9:30', '4006381333931', '00501', '1,234.50', '15%', '0.3', 'TRUE'],
  );
  assert.match((await read(book, '--sheet', 'Long')).stderr, /line 2: "Table" holds a number of over 15 digits/);
  assert.match((await read(book, '--sheet', 'Formula')).stderr, /line 2: "Table" holds a formula that was never/);
});

test('a refused row is failed, results are short, and a second run says that nothing ran', async (context) => {
  const { site, tabwright } = context;
  const command = ['run', booking(site), '--inputs', fileWith('rows.csv', 'guest,table\nAda,Bar\nBo,Bar\n')];
  site.route('/book', ({ body }, response) => {
    response.statusCode = body.includes('Bo') ? 422 : 200;
    return '<h1>Booked</h1><a href="/help">Help</a>';
  });
  const [first, second] = [await tabwright.run(command), await tabwright.run(command)];
  assert.deepEqual([first.code, second.code, guestsOf(site)], [1, 1, ['Ada', 'Bo']]);
  assert.match(first.stdout, /^1 done, 1 failed;/);
  assert.match(second.stdout, /^nothing ran: 1 already done, 1 left as failed;/);
  const results = readFileSync(command[3].replace('.csv', '.book.results.csv'), 'utf8').trim().split('\n');
  assert.equal(results.length, 3);
  assert.match(results[2], /failed,unexpected_outcome,.*POST \/book got 422/);
});

test("a failed row names its page's error status, or the options to choose from", async ({ site, tabwright }) => {
  const macro = { ...JSON.parse(readFileSync(booking(site))), startUrl: site.url('/{{input:page}}') };
  site.route('/gone', (_, response) => response.writeHead(404, { 'content-type': 'text/html' }).end('<h1>Gone</h1>'));
  const rows = fileWith('rows.csv', 'guest,table,page\nAda,Bar,gone\nBo,Roof,form\n');
  const { stderr } = await tabwright.run(['run', fileWith('book.json', macro), '--inputs', rows]);
  const results = readFileSync(rows.replace('.csv', '.book.results.csv'), 'utf8').replaceAll('""', '"');
  for (const said of [stderr, results]) {
    assert.match(said, /\[not_found\] .*\(steps\[0\]\): The page loaded with status 404, /);
    assert.match(said, /no option "Roof"\. Choose one of these: "Window", "Bar"\./);
  }
});

test("a script's optional input needs no column", async ({ site, tabwright }) => {
  const code = `await navigate({ url: '${site.route('/form', FORM)}' });
    await form_input({ ref: 'Guest', value: inputs.guest });
    await form_input({ ref: 'Table', value: inputs.table || 'Bar', submit: true });`;
  const run = (table) => tabwright.run(['run', fileWith('book.js', code), '--inputs', fileWith('rows.csv', table)]);
  assert.equal((await run('guest\nAda\n')).code, 0);
  assert.equal(site.requestsTo('/book')[0].body, 'guest=Ada&table=Bar');
  assert.match((await run('table\nBar\n')).stderr, /no column is named "guest"/);
  assert.match((await run('guest,table\nBo,Roof\n')).stderr, /one of these: "Window", "Bar"/);
});
