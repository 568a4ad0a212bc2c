// run_script: what a script can do, what it is told, and what the agent is told of it.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { getEncoding } from 'js-tiktoken';
import { held } from '../harness/held.mjs';
import { assert, configure, savedPath, temporaryFolder, test, UNGRANTED_HOST, until } from '../harness/index.mjs';
import { openPopup } from '../harness/popup.mjs';

configure({ unattended: false });

const posted = (site, path) => site.requestsTo(path).map(({ body }) => body);
const valueIn = (reply) => JSON.parse(reply.match(/^returned\n<page \w+ script>\n(.*)/)[1]);
const post = (path, body) => `fetch('${path}', { method: 'POST', body: ${body} })`;

const customers = Array.from({ length: 50 }, (_, n) => ({ name: `Firm ${n + 1}`, status: n % 3 ? 'Paid' : 'Overdue' }));
const orders = (rows) => `<title>Orders</title><table><tr><th>Customer<th>Status<th>Action
  ${rows.map(({ name, status }) => `<tr><td>${name}<td>${status}<td><button>Remind ${name}</button> <button>File ${name}</button>`).join('')}
  </table><p id=last></p><script>onclick = ({ target }) => target.localName == 'button' &&
    ${post('/press', 'target.innerText')}.then(({ ok }) => (last.innerText = target.innerText + ' ' + ok))</script>`;
const WORK_THROUGH = `const { rows } = await extract({});
for (const row of rows) {
  const verb = row.Status === 'Overdue' ? 'Remind' : 'File';
  await computer({ action: 'left_click', ref: \`\${verb} \${row.Customer}\` });
}
return rows.filter((row) => row.Status === 'Overdue').length;`;

test('fifty rows, with a decision and a click each, take one call and few tokens', async (world) => {
  const { agent, site, tabwright } = world;
  await agent.open(orders(customers));
  const reply = await agent.ok('run_script', { code: WORK_THROUGH });
  assert.deepEqual(
    posted(site, '/press'),
    customers.map(({ name, status }) => `${status === 'Paid' ? 'File' : 'Remind'} ${name}`),
  );
  assert.equal(valueIn(reply), 17);
  assert.match(reply, /^51 calls:$/m);
  assert.match(reply, /^line 4 computer ×50: .*"Remind Firm 1".* … .*"File Firm 50".*POST \/press 200/m);
  assert.ok(getEncoding('o200k_base').encode(WORK_THROUGH + reply).length < 500, reply);
  assert.match(await tabwright.ok('log'), /computer.*File Firm 50/);
});

test('calls give typed fields, whole and masked', async ({ agent, site }) => {
  const token = 'Zx81kQ0pLm27vB9wTT55';
  const long = Array.from({ length: 400 }, (_, n) => `<tr><td>Row ${n} with a few more words<td>${n}`).join('');
  const url = site.page(`<title>Start</title><a href="/next?access_token=${token}">Next page</a>
    <input type=password aria-label=Password value=plum-Tree-42><button>Idle</button>
    <button onclick="document.title = 'Busy'; this.innerText = 'Fetched'; fetch('/data.json')">Fetch</button>
    <table><tr><th>Name<th>Number${long}</table>`);
  site.route('/data.json', { total: 7, access_token: token });
  const code = `const opened = await navigate({ url: inputs.url });
    const idle = await computer({ action: 'left_click', ref: 'Idle' });
    const busy = await computer({ action: 'left_click', ref: 'Fetch' });
    const { matches } = await find({ query: 'next page link' });
    const { rows } = await extract({});
    const { value } = await javascript_tool({ text: '({ n: 1, typed: document.querySelector("input").value })' });
    const { requests } = await read_network_requests({ urlPattern: 'data.json', bodies: true });
    const { tabs } = await tabs_context({ query: 'Busy' });
    const { text } = await get_page_text();
    // Reversing a text would hide a secret in it from the reply's own masking.
    const seen = [...JSON.stringify([opened, matches, value, requests])].reverse().join('');
    return {
      opened: [opened.url, opened.title, opened.status, opened.changed, opened.tabId === tabs[0].id],
      idle: [idle.changed, idle.title, idle.requests],
      busy: [busy.changed, busy.title, busy.requests.map(({ method, status }) => method + status)],
      match: matches[0], rows: [rows.length, rows[399]], value, body: JSON.parse(requests[0].body),
      hasAll: text.includes('Row 399'), leaks: [inputs.reversed, '24-eerT'].filter((it) => seen.includes(it)),
    };`;
  const reversed = [...token].reverse().join('');
  const { match, ...rest } = valueIn(await agent.ok('run_script', { code, inputs: { url, reversed } }));
  assert.deepEqual(rest, {
    opened: [url, 'Start', 200, true, true],
    idle: [false, 'Start', []],
    busy: [true, 'Busy', ['GET200']],
    rows: [400, { Name: 'Row 399 with a few more words', Number: '399' }],
    value: { n: 1, typed: '[masked]' },
    body: { total: 7, access_token: '[masked]' },
    hasAll: true,
    leaks: [],
  });
  assert.deepEqual(
    [match.role, match.name, match.href],
    ['link', 'Next page', site.url('/next?access_token=[masked]')],
  );
  assert.match(match.ref, /^ref_\d+$/);

  const copy = `const [{ href }] = (await find({ query: 'next page link' })).matches; await navigate({ url: href })`;
  assert.match(await agent.fails('bad_arguments', 'run_script', { code: copy }), /would get the mask/);
  assert.deepEqual(site.requestsTo('/next'), []);
});

test('a failure names its line and its code, and says what had been done', async ({ agent, site }) => {
  await agent.open(orders(customers.slice(0, 3)));
  const code = `console.log('starting', { rows: 3 });
    for (const n of [1, 2, 9, 3])
      await computer({ action: 'left_click', ref: 'Remind Firm ' + n });`;
  const reply = await agent.fails('not_found', 'run_script', { code });
  assert.match(reply, /^\[not_found\] The script failed at line 3, "await computer\(.*\. .*Remind Firm 9/);
  assert.match(reply, /^starting \{"rows":3\}$/m);
  assert.match(reply, /^line 3 computer ×2: .*Firm 1.*, .*Firm 2/m);
  assert.deepEqual(posted(site, '/press'), ['Remind Firm 1', 'Remind Firm 2']);

  const caught = `try { await read_page({ colour: 1 }) } catch (error) { return [error instanceof Error, error.code] }`;
  const afterCatching = await agent.ok('run_script', { code: caught });
  assert.deepEqual(valueIn(afterCatching), [true, 'bad_arguments']);
  assert.match(afterCatching, /^1 call, 1 failed:$/m);

  for (const [code, said] of [
    [`await find({ query: 'a' });\nconst = 1`, /line 2.*not valid JavaScript[^]*no tool was called/],
    [`function inner() {\n  null.x;\n}\ninner()`, /line 2, "null.x;", called from line 4[^]*TypeError/],
    [`throw Object.assign(new Error('mine'), { code: 'denied' })`, /Error: mine/],
    [`document.title`, /outside the page[^]*document is not defined/],
    [`await new Promise(() => {})`, /nothing will settle/],
    [`navigate('https://example.com')`, /one object/],
    [`const { rows } = extract(); rows.length`, /missing `await`/],
    [`return { rows: extract() }`, /await it/],
  ]) {
    assert.match(await agent.fails('script_error', 'run_script', { code }), said);
  }
});

test('calls that are not awaited still run in order, and their failures count', async ({ agent, site }) => {
  await agent.open(orders(customers.slice(0, 12)));
  const each = (numbers) =>
    `${JSON.stringify(numbers)}.forEach((n) => computer({ action: 'left_click', ref: 'File Firm ' + n })); return 'ok'`;
  const all = Array.from({ length: 12 }, (_, n) => n + 1);
  assert.match(await agent.ok('run_script', { code: each(all) }), /×12/);
  assert.deepEqual(
    posted(site, '/press'),
    all.map((n) => `File Firm ${n}`),
  );
  assert.match(await agent.fails('not_found', 'run_script', { code: each([1, 99, ...all]) }), /^2 calls, 1 failed/m);
  assert.deepEqual(posted(site, '/press').slice(12), ['File Firm 1']);
});

test('scripts are taken as models write them, and no value is lost on its way out', async ({ agent }) => {
  for (const [code, expected] of [
    ['const n = await Promise.resolve(6); n * 7', 42],
    ['async ({ n }) => n + 1', 3],
    ['(async () => { await new Promise((done) => setTimeout(done, 1)); return [1] })()', [1]],
    ['async function main() { return 5 }\nmain();', 5],
    ['const find = 1; return find // the end', 1],
    [`[new Map([['a', new Set([1])]]), 10n, NaN, '😀'.slice(0, 1)]`, [{ a: [1] }, '10', 'NaN', '\uFFFD']],
  ]) {
    assert.deepEqual(valueIn(await agent.ok('run_script', { code, inputs: { n: 2 } })), expected, code);
  }
  const table = await agent.ok('run_script', { code: `[{ a: '=1', b: 2 }]`, output_file: 'rows.csv' });
  assert.match(readFileSync(savedPath(table), 'utf8'), /a,b\r?\n'=1,2/);
  const long = await agent.ok('run_script', { code: 'Array.from({ length: 9000 }, (_, n) => n)' });
  assert.equal(JSON.parse(readFileSync(savedPath(long), 'utf8')).length, 9000);
});

test('tabs work side by side, and a call that could reach the wrong one is refused', async ({ agent, site }) => {
  // Neither page is served until both have been asked for.
  const urls = ['/a', '/b'].map((path) =>
    site.route(path, () => Promise.all([site.received('/a'), site.received('/b')]).then(() => `<h1>At ${path}</h1>`)),
  );
  const visit = (args) => `return Promise.all(inputs.urls.map(async (url) => {
    const { tabId } = await tabs_create({ url });
    return (await javascript_tool({ text: 'document.body.innerText', ${args} })).value;
  }))`;
  assert.deepEqual(valueIn(await agent.ok('run_script', { code: visit('tabId'), inputs: { urls } })), [
    'At /a',
    'At /b',
  ]);
  for (const code of [visit(''), 'await Promise.all(inputs.urls.map((url) => navigate({ url })))']) {
    assert.match(await agent.fails('bad_arguments', 'run_script', { code, inputs: { urls } }), /needs a `tabId`/);
  }
});

test('a script stays in its tab when the agent moves on, and can be cancelled', async ({ agent, site, tabwright }) => {
  const gate = held();
  site.route('/gate', gate.route);
  await agent.open(`<button onclick="${post('/press', "'first'")}">Go</button>`);
  const code = `await javascript_tool({ text: 'await fetch("/gate"); 1' });
    for (;;) await computer({ action: 'left_click', ref: 'Go' });`;
  const stop = new AbortController();
  const running = agent.call('run_script', { code }, { signal: stop.signal }).catch(() => 'cancelled');
  await site.received('/gate');
  await agent.ok('tabs_create', { url: site.page(`<button onclick="${post('/press', "'second'")}">Go</button>`) });
  gate.release();
  await site.received('/press', 3);
  stop.abort();
  assert.equal(await running, 'cancelled');
  await until(async () => /run_script.*cancelled/.test(await tabwright.ok('log')), 'the script to end');
  assert.deepEqual([...new Set(posted(site, '/press'))], ['first']);
});

test('grants, confirmations and the pause hold inside a script', async ({ agent, site, person }) => {
  const popup = await openPopup(person);
  const elsewhere = agent.call('run_script', {
    code: 'await navigate(inputs)',
    inputs: { url: site.route('/private', 'Private', UNGRANTED_HOST) },
  });
  await popup.answer(UNGRANTED_HOST, 'Decline');
  assert.equal((await elsewhere).code, 'denied');
  assert.deepEqual(site.requestsTo('/private'), []);

  await agent.open(`<button onclick="${post('/press', "'paid'")}">Pay $9 now</button><button>Idle</button>`);
  const paying = agent.call('run_script', { code: `await computer({ action: 'left_click', ref: 'Pay $9 now' })` });
  await popup.answer('payment', 'Decline');
  assert.equal((await paying).code, 'denied');
  assert.deepEqual(posted(site, '/press'), []);

  const code = `await javascript_tool({ text: 'await fetch("/began"); 1' });
    for (;;) try { await computer({ action: 'left_click', ref: 'Idle' }) } catch {}`;
  const looping = agent.fails('paused', 'run_script', { code });
  await site.received('/began');
  await popup.click('#switch');
  assert.match(await looping, /^line 1 javascript_tool/m);
  await popup.shows('Agents are paused');
  await popup.click('Resume');
  await until(async () => !(await agent.call('tabs_context')).failed, 'agents to be resumed');
});

test('a script has no way out, and every limit gives a clear error', async ({ agent, newAgent }) => {
  const spinning = agent.fails('timeout', 'run_script', { code: 'let n = 0;\nfor (;;) try { for (;;) n++ } catch {}' });
  const other = await newAgent();
  const globals = valueIn(await other.ok('run_script', { code: 'Object.getOwnPropertyNames(globalThis)' }));
  for (const name of ['std', 'os', 'process', 'require', 'fetch', 'WebSocket', 'scriptArgs', 'run_script'])
    assert.ok(!globals.includes(name), name);
  await other.fails('script_error', 'run_script', { code: `await import('qjs:os')` });
  for (const [error, code, said] of [
    ['too_large', `const all = [];\nfor (;;) all.push(new Uint8Array(1e7))`, /256 MB/],
    ['too_large', 'const deeper = () => 1 + deeper();\ndeeper()', /line 1.*recursion/],
    ['too_large', 'for (let n = 0; n < 20000; n++) try { tabs_context() } catch {}', /10000 calls[^]*no tool/],
    ['script_error', `'x'.repeat(2e7)`, /16 MB/],
  ]) {
    assert.match(await other.fails(error, 'run_script', { code }), said);
  }
  const waiting = { code: 'await new Promise((done) => setTimeout(done, 1e6))', timeoutMs: 50 };
  assert.match(await other.fails('timeout', 'run_script', waiting), /timeoutMs of 50/);
  await other.fails('bad_arguments', 'run_script', { code: ' '.repeat(200_001) });
  const logged = await other.ok('run_script', { code: 'for (let n = 0; n < 2e4; n++) console.log(n)' });
  assert.match(logged, /earlier lines \(the log was full/);
  assert.match(await spinning, /computed for over 10 s/);
});

test('a saved script is offered to later agents, and holds no secret', async (world) => {
  const { agent, site, newAgent, tabwright } = world;
  const url = site.page(orders(customers.slice(0, 3)));
  await agent.ok('navigate', { url });
  const code = `await navigate({ url: '${url}' });
    await computer({ action: 'left_click', ref: \`\${inputs.verb ?? 'Remind'} \${inputs.customer}\` });`;
  const saving = { save: 'remind', description: 'Reminds a customer', inputs: { customer: 'Firm 1' } };
  await agent.ok('run_script', { ...saving, code });
  const leaking = `\nawait navigate({ url: '${url}?access_token=Zx81kQ0pLm27vB9w' })`;
  assert.match(await agent.fails('bad_arguments', 'run_script', { ...saving, code: leaking }), /Line 2.*credential/);
  const signingIn = `const password = '{{secret:shop}}'; await form_input({ ref: 'Password', value: password })`;
  await agent.ok('run_script', { save: 'sign in', description: 'Signs in', code: signingIn });

  const later = await newAgent();
  assert.match(await later.ok('navigate', { url }), /site_memory has scripts "sign in", "remind"/);
  assert.match(await later.ok('site_memory'), /script "remind".*Reminds a customer.*"verb" \(optional\), "customer"/);
  assert.match(await later.fails('bad_arguments', 'run_script', { name: 'remind' }), /"customer"/);
  await later.fails('bad_arguments', 'run_script', { name: 'remind', inputs: { customer: 'Firm 2', vreb: 'File' } });
  assert.deepEqual(posted(site, '/press'), []);
  await later.ok('run_script', { name: 'remind', inputs: { customer: 'Firm 2' } });
  assert.deepEqual(posted(site, '/press'), ['Remind Firm 2']);
  await tabwright.ok('run', 'remind', '--input', 'customer=Firm 3', '--input', 'verb=File');
  assert.equal(posted(site, '/press')[1], 'File Firm 3');
  await later.ok('site_memory', { forget: 'remind' });
  await later.fails('not_found', 'run_script', { name: 'remind' });
});

test('an action that the site refuses throws, and a batch does not call its row done', async (world) => {
  const { agent, site, tabwright } = world;
  site.route('/join', ({ body }, response) => {
    if (body.includes('Bo')) response.statusCode = 422;
    return body.includes('Cy')
      ? '<p role=alert>That name is already taken</p>'
      : `<p>${body.slice(5).replaceAll('+', ' ')}`;
  });
  const url = site.page('<form method=post action=/join><input name=name aria-label=Name required></form>');
  const code = `await navigate({ url: '${url}' });
    await form_input({ ref: 'Name', value: inputs.name, submit: true });
    return inputs.name + ' joined';`;
  assert.match(await agent.fails('unexpected_outcome', 'run_script', { code, inputs: { name: 'Bo' } }), /line 2.*422/);

  const folder = temporaryFolder();
  writeFileSync(join(folder, 'join.js'), code);
  writeFileSync(join(folder, 'rows.csv'), 'name\nAda\nBo\nCy\nTrial and Error Ltd\n');
  writeFileSync(join(folder, 'other.csv'), 'person\nAda\n');
  const run = (...args) => tabwright.run(['run', 'join.js', ...args], { cwd: folder });
  assert.deepEqual([(await run()).code, (await run('--inputs', 'other.csv')).code], [2, 2]);
  assert.equal(site.requestsTo('/join').length, 1);
  assert.match((await run('--input', 'name=Di')).stdout, /^Di joined$/m);
  assert.equal((await run('--inputs', 'rows.csv')).code, 1);
  const results = parse(readFileSync(join(folder, 'rows.join.results.csv')), { bom: true, columns: true });
  assert.deepEqual(
    results.map(({ status }) => status),
    ['done', 'failed', 'failed', 'done'],
  );
  assert.equal(Object.values(results[0]).at(-1), 'Ada joined');
});

test('an error message refuses an action that sent no request, and a warning does not', async ({ agent }) => {
  const showing = (html) => `document.body.insertAdjacentHTML('beforeend', '${html}')`;
  await agent.open(`<p class=error>The last backup failed</p>
    <button onclick="${showing('<p class=text-danger>This cannot be undone.')}">Archive</button>
    <button onclick="${showing('<div role=alert>Name is required</div>')}">Save</button>`);
  const code = `await computer({ action: 'left_click', ref: 'Archive' });
    await computer({ action: 'left_click', ref: 'Save' });`;
  assert.match(await agent.fails('unexpected_outcome', 'run_script', { code }), /line 2.*says "Name is required"\./);
});

test('the declarations accept the examples in the manual, and refuse a misspelt argument', async ({ tabwright }) => {
  const folder = temporaryFolder();
  const manual = readFileSync(join(import.meta.dirname, '../../docs/scripts.md'), 'utf8');
  const examples = [...manual.matchAll(/```js\n([^]*?)```/g)].map(([, code]) => `(async () => {\n${code}})();\n`);
  assert.ok(examples.length > 1);
  writeFileSync(join(folder, 'tabwright.d.ts'), await tabwright.ok('types'));
  writeFileSync(join(folder, 'examples.ts'), `${examples.join('')}// @ts-expect-error\nfind({ qurey: 'a' });\n`);
  const tsc = join(import.meta.dirname, '../../node_modules/typescript/bin/tsc');
  const options = ['--noEmit', '--strict', '--lib', 'esnext', 'tabwright.d.ts', 'examples.ts'];
  assert.equal(execFileSync(process.execPath, [tsc, ...options], { cwd: folder, encoding: 'utf8' }), '');
});
