import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { readSheet } from 'read-excel-file/node';
import { assert, HOSTS, test, UNGRANTED_HOST } from '../harness/index.mjs';
import { extractAll, pathIn, range, rowsIn } from './extracting.mjs';

const AGENTS = `<nav>${range(9)
  .map((n) => `<a href="/menu/${n}">Menu entry ${n}</a>`)
  .join('')}</nav>
  <main>${[
    ['Ada', '+1 555 0100', ['x', 'y']],
    ['Bo', null, []],
    ['Cy', '+1 555 0102', ['z']],
  ]
    .map(
      ([name, phone, socials]) => `<section><div class=card><a class=name href="/agents/${name}">${name}</a>
        <span class=badge hidden>Sale</span>${phone ? `<a class=phone href="tel:${phone}">Call</a>` : ''}
        ${socials.map((to) => `<a class=social href="https://social.example/${to}">${to}</a>`).join('')}</div>
        <p class=city>Town of ${name}</p></section>`,
    )
    .join('')}
  <section><div class=card><a class=name>&nbsp;</a></div></section>
  <div class=card style="display: none"><a class=name href="/template">Template</a></div></main>`;

test('fields resolve inside each record, and a missing one shifts nothing', async ({ agent, site }) => {
  await agent.open(AGENTS);
  const fields = {
    name: '.name',
    url: { sel: '.name', get: 'href' },
    phone: { sel: "a[href^='tel:']", get: 'href', strip: 'tel:' },
    socials: { sel: './/a[@class="social"]', many: true },
  };
  const reply = await agent.ok('extract', { record: '.card', fields, anchor: 'url' });
  assert.deepEqual(rowsIn(reply), [
    { name: 'Ada', url: site.url('/agents/Ada'), phone: '+1 555 0100', socials: ['x', 'y'] },
    { name: 'Bo', url: site.url('/agents/Bo'), phone: null, socials: [] },
    { name: 'Cy', url: site.url('/agents/Cy'), phone: '+1 555 0102', socials: ['z'] },
  ]);
  assert.match(reply, /^count: 3, dropped: 1\n.*not visible: 1\n/);
  assert.match(reply, /fill_rates: name 3\/3, url 3\/3, phone 2\/3, socials 2\/3/);

  const empty = { name: '.name', menu: 'nav a', city: '.city', badge: '.badge', all: '.card', none: '.none' };
  const probed = await agent.ok('extract', { record: '.card', fields: empty });
  assert.match(probed, /"menu": 0\/4 within records, but 9 matches page-wide/);
  assert.match(probed, /"city": 0\/4 within records, but it matches right after them/);
  assert.match(probed, /"badge": 0\/4; it matches, but its text is not visible/);
  assert.match(probed, /"all": 0\/4 within records, but it matches the record itself/);
  assert.match(probed, /"none": 0\/4, and nothing on the page matches/);
});

test('a wrong spec is refused with its remedy', async ({ agent }) => {
  await agent.open('<p>Nothing repeats here.');
  const refused = (args) => agent.fails('bad_arguments', 'extract', args);
  assert.match(await refused({ record: 'p', fields: { a: 'b[' } }), /"b\[" is neither CSS nor XPath/);
  assert.match(await refused({ record: '//p[' }), /neither CSS nor XPath/);
  assert.match(await refused({ record: 'p', fields: { a: { selector: 'b' } } }), /fields\.a.*`sel`/);
  assert.match(await refused({ record: 'p', fields: { a: 'b' }, key: 'c' }), /`key` must name a field/);
  assert.match(await refused({ url_template: 'http://127.0.0.1/list' }), /\{page\}/);
  assert.match(await refused({ next: 'Next', scroll: true }), /only one of/);
  assert.match(await refused({ output_file: 'rows.png' }), /\.csv, \.xlsx/);
  assert.match(await refused({ output_file: '../rows.csv' }), /bare file name/);
  await agent.fails('not_found', 'extract', {});
  assert.match(await agent.ok('extract', { record: 'li', fields: { a: '.' } }), /nothing matches `record`/);
});

test('records span siblings, nest, and lie in spanning tables', async ({ agent }) => {
  await agent.open(`<dl><dt>a<dd>1<dt>b<dt>c<dd>3<dd><i>4</i></dl>
    <div class=post><b>Ann</b><div class=post><b>Ben</b><em>edited</em></div></div>
    <table><thead><tr><th rowspan=2>Team<th colspan=2>Goals<tr><th>For<th>Against</thead>
      <tr><td rowspan=2>Reds<td>1<td>2<tr><td>3<td>4<tr><td colspan=2>Total<td>6</table>`);
  const values = async (args) => rowsIn(await agent.ok('extract', args)).map(Object.values);
  const fields = { term: '.', next: '+ dd', all: { sel: 'dd', many: true }, i: '~ dd i', x: 'following-sibling::dd' };
  assert.deepEqual(await values({ record: 'dt', fields }), [
    ['a', '1', ['1'], null, '1'],
    ['b', null, [], null, null],
    ['c', '3', ['3', '4'], '4', '3'],
  ]);
  assert.deepEqual(await values({ record: '.post', fields: { by: 'b', note: 'em' } }), [
    ['Ann', null],
    ['Ben', 'edited'],
  ]);
  assert.deepEqual(rowsIn(await agent.ok('extract', {})), [
    { Team: 'Reds', 'Goals For': '1', 'Goals Against': '2' },
    { Team: 'Reds', 'Goals For': '3', 'Goals Against': '4' },
    { Team: 'Total', 'Goals For': null, 'Goals Against': '6' },
  ]);
});

test('records are read in frames and closed shadow roots, but not in an ungranted frame', async ({ agent, site }) => {
  const cards = (names) => `<body><script>for (const name of ${JSON.stringify(names)}) {
    const card = document.body.appendChild(document.createElement('x-card'));
    card.attachShadow({ mode: 'closed' }).innerHTML = '<h3>' + name + '</h3><input type=password value=hunter2>';
  }</script>`;
  const frame = (names, host) => `<iframe src="${site.page(cards(names), host)}"></iframe>`;
  await agent.open(frame(['one', 'two', 'three'], HOSTS[1]) + frame(['private'], UNGRANTED_HOST));
  const fields = { name: 'h3', shown: 'input', value: { sel: 'input', get: 'value' } };
  const expected = ['one', 'two', 'three'].map((name) => ({ name, shown: '[masked]', value: '[masked]' }));
  assert.deepEqual(rowsIn(await agent.ok('extract', { record: 'x-card', fields })), expected);
  const inferred = rowsIn(await agent.ok('extract', {}));
  assert.deepEqual(
    inferred.map(({ title }) => title),
    ['one', 'two', 'three'],
  );
  assert.match(await agent.ok('extract', { record: 'li', fields }), /frames not searched: http:\/\/127\.0\.0\.3/);
});

test('with no spec the main list is found, and the spec that comes back gives the same rows', async ({ agent }) => {
  const card = (n) => `<div class="col ${n % 2 ? 'odd' : 'even'}"><article class="product p-2">
    <h3><a href="/p/${n}">Product number ${n}</a></h3>${n % 3 ? '' : '<span class="line sale">On sale</span>'}
    <span class="line price">$${n}.50</span><ul>${range(n % 4)
      .map((t) => `<li>tag ${t}`)
      .join('')}</ul>
    <button>Add</button></article></div>`;
  const grid = range(4).map(
    (row) =>
      `<div class=row>${range(3, row * 3)
        .map(card)
        .join('')}</div>`,
  );
  const menu = `<nav><ul>${range(40)
    .map((n) => `<li><a href="/c/${n}">Category ${n}</a>`)
    .join('')}</ul></nav>`;
  await agent.open(menu + grid.join(''));
  const reply = await agent.ok('extract', {});
  const rows = rowsIn(reply);
  assert.deepEqual(
    rows.map(({ title, price, sale }) => [title, price, sale]),
    range(12).map((n) => [`Product number ${n}`, `$${n}.50`, n % 3 ? null : 'On sale']),
  );
  const spec = JSON.parse(reply.match(/inferred spec: (.*)/)[1]);
  assert.deepEqual(rowsIn(await agent.ok('extract', spec)), rows);
});

test("a record's heading and body are not taken for two records", async ({ agent }) => {
  const issue = (n) => `<div class=item><div class=main>
    <div class=head><a class=title href="/issues/${n}">Something is wrong with part ${n}</a></div>
    <div class=body><a class=index href="/issues/${n}">#${n}</a> opened <time>${n} days ago</time> by <a href="/u/${n}">user${n}</a></div>
    </div></div>`;
  await agent.open(`<div id=issues>${range(5).map(issue).join('')}</div>`);
  const rows = rowsIn(await agent.ok('extract', {}));
  assert.deepEqual(
    rows.map((row) => Object.values(row).filter((value) => value.includes(' ') && !value.endsWith('ago'))),
    range(5).map((n) => [`Something is wrong with part ${n}`, `#${n} opened ${n} days ago by user${n}`]),
  );
});

test("the toolchain's documentation is extracted with and without a spec", async ({ agent, site, person }) => {
  await agent.ok('navigate', { url: site.rustDocs('std/index.html') });
  const tab = await person.tab('std/index.html');
  const items = await tab.evaluate(() =>
    [...document.querySelectorAll('.item-table > dt')].map((term) => [
      term.querySelector('a').href,
      term.nextElementSibling?.matches('dd') ? term.nextElementSibling.innerText.replace(/\s+/g, ' ').trim() : null,
    ]),
  );
  assert.ok(items.length > 150);
  const fields = { url: { sel: 'a', get: 'href' }, summary: '+ dd' };
  assert.deepEqual((await extractAll(agent, { record: '.item-table > dt', fields })).rows.map(Object.values), items);
  const inferred = (await extractAll(agent, {})).rows;
  assert.deepEqual(
    inferred.map(({ term_url, description }) => [term_url, description]),
    items,
  );

  await agent.ok('navigate', { url: site.rustDocs('rustc/platform-support.html') });
  const { rows } = await extractAll(agent, {});
  assert.ok(rows.length > 100 && rows.every(({ target }) => /^[\w.]+-[\w.-]+$/.test(target)), JSON.stringify(rows[0]));
});

test('CSV and XLSX read back whole, and no page text becomes a formula', async ({ agent }) => {
  const texts = ['Zoë, "Z"', '東京 🙂', 'مرحبا', '=HYPERLINK("http://a.test")', '@SUM(1)', '+1-555-0100', '007'];
  const row = (text, n) => `<tr><td>${text}<td>${(n - 3.5).toFixed(2)}<td>${n % 2 ? '' : `0${n}`}`;
  await agent.open(`<table><tr><th>=Name<th>Change<th>Code${texts.map(row).join('')}</table>`);
  const expected = texts.map((text, n) => [text, n - 3.5, n % 2 ? null : `0${n}`]);

  const reply = await agent.ok('extract', { output_file: 'prices.xlsx' });
  assert.deepEqual(await readSheet(pathIn(reply)), [['=Name', 'Change', 'Code'], ...expected]);
  assert.match(
    reply,
    /saved 7 rows.*\n.*\nfill_rates: =Name 7\/7, Change 7\/7, Code 4\/7\nsample: .*\nsample: .*\n<\//,
  );

  const csv = readFileSync(pathIn(await agent.ok('extract', { output_file: 'prices.csv' })));
  const inert = (text) => text.replace(/^[=@]/, "'$&").replace(/^\+/, ' +');
  assert.deepEqual([...csv.subarray(0, 3)], [0xef, 0xbb, 0xbf]);
  assert.deepEqual(parse(csv, { bom: true }), [
    ["'=Name", 'Change', 'Code'],
    ...expected.map(([text, change, code]) => [inert(text), change.toFixed(2), code ?? '']),
  ]);

  const script = { text: '[{ a: 1, b: "x\\ny" }, { b: true }]', output_file: 'value.csv' };
  const written = readFileSync(pathIn(await agent.ok('javascript_tool', script)));
  assert.deepEqual(parse(written, { bom: true, columns: true }), [
    { a: '1', b: 'x\ny' },
    { a: '', b: 'true' },
  ]);
});

test('rows that are too many for memory reach every format whole and masked', async ({ agent, tabwright }) => {
  const text = (n) => `Row ${n} ${'wide '.repeat(100)}end`;
  const row = (n) => `<tr><td>${n}<td>${text(n)}<td>${n ? 'none' : 'Authorization: Bearer Zx81kQ0pLm27vB9w'}`;
  await agent.open(`<table id="rows"><tr><th>id<th>text<th>note${range(3000).map(row).join('')}</table>`);
  const expected = range(3000).map((n) => [n, text(n), n ? 'none' : 'Authorization: Bearer [masked]']);
  const filesBefore = readdirSync(tabwright.home);
  const readers = {
    xlsx: async (path) => (await readSheet(path)).slice(1),
    csv: (path) => parse(readFileSync(path), { from: 2 }),
    json: (path) => JSON.parse(readFileSync(path, 'utf8')).map(Object.values),
  };
  const spec = { record: '#rows tr:has(td)', fields: { id: 'td', text: 'td + td', note: 'td:last-child' } };
  for (const [ending, read] of Object.entries(readers)) {
    const reply = await agent.ok('extract', { ...spec, output_file: `wide.${ending}` });
    assert.match(reply, /saved 3000 rows[^]*note 3000\/3000[^]*secrets masked in the file: 1$/m);
    const rows = (await read(pathIn(reply))).map(([id, ...others]) => [Number(id), ...others]);
    assert.deepEqual(rows, expected);
  }
  const added = readdirSync(tabwright.home).filter((name) => name !== 'outputs' && !filesBefore.includes(name));
  assert.deepEqual(added, []);
});

test('an ending that does not fit is refused before the script runs', async ({ agent }) => {
  await agent.open('<p>Page');
  await agent.fails('bad_arguments', 'javascript_tool', { text: 'window.ran = true', output_file: 'a.png' });
  assert.match(await agent.ok('javascript_tool', { text: '"ran" in window' }), /false/);
});

test('a long list comes in batches, and what does not fit the reply is counted', async ({ agent }) => {
  await agent.open(
    range(2500)
      .map((n) => `<p>${n}<input type=hidden value="${'x'.repeat(1000)}"></p>`)
      .join(''),
  );
  const spec = { record: 'p', fields: { n: '.', padding: { sel: 'input', get: 'value' } } };
  assert.deepEqual(
    (await extractAll(agent, spec)).rows.map(({ n }) => Number(n)),
    range(2500),
  );
  const reply = await agent.ok('extract', spec);
  assert.ok(reply.includes(`${2500 - rowsIn(reply).length} more rows`) && reply.length <= 10_000, reply);
});

test('notes and recipes are shared, outlive the hub, and say when they are stale', async (context) => {
  const { agent, site, newAgent, tabwright } = context;
  const [host, list] = [
    HOSTS[2],
    (tag) =>
      range(5)
        .map((n) => `<li><b>n${n}</b><${tag}>p${n}</${tag}>`)
        .join(''),
  ];
  await agent.ok('navigate', { url: site.route('/shop/items', list('i'), host) });
  assert.match(await agent.ok('site_memory', {}), /nothing is known of 127\.0\.0\.2/);
  const spec = { record: 'li', fields: { name: 'b', price: 'i' } };
  const rows = rowsIn(await agent.ok('extract', spec));
  assert.match(await agent.ok('extract', { ...spec, remember: 'prices' }), /saved as recipe "prices"/);
  const note = (await agent.ok('site_memory', { obstacle: 'Banner', solution: 'Press Escape' })).match(/note (\d+)/)[1];
  await tabwright.killHub();

  const other = await newAgent();
  const arrival = await other.ok('navigate', { url: site.url('/shop/items', host) });
  assert.match(arrival, /^site_memory has 1 note; recipes "prices", "learned-shop-items"$/m);
  assert.match(
    await other.ok('site_memory', { site: host }),
    /<page \w+ site_memory>\n(recipe .*\n)+note \d+ .*"Banner" → "Press Escape"/,
  );
  for (const recipe of ['prices', 'learned-shop-items']) {
    const reply = await other.ok('extract', { recipe });
    assert.deepEqual(rowsIn(reply), rows);
    assert.doesNotMatch(reply, /stale/);
  }
  await other.open(list('u'), host);
  assert.match(await other.ok('extract', { recipe: 'prices' }), /recipe "prices" is stale: "price" used to be filled/);

  await other.ok('site_memory', { forget: note });
  await other.ok('site_memory', { forget: 'prices' });
  assert.doesNotMatch(await other.ok('site_memory', {}), /Banner|"prices"/);
  assert.match(await other.fails('not_found', 'extract', { recipe: 'prices' }), /It has: learned-shop-items/);
  await other.open(list('i'));
  await other.fails('not_found', 'extract', { recipe: 'learned-shop-items' });
});

test('a damaged database is set aside and reported, and memory starts anew', async ({ agent, tabwright }) => {
  await agent.open('<p>Shop');
  await tabwright.killHub();
  const damage = 'This is no database. '.repeat(100);
  for (const log of ['wal', 'shm']) rmSync(join(tabwright.home, `tabwright.db-${log}`), { force: true });
  writeFileSync(join(tabwright.home, 'tabwright.db'), damage);

  const site = HOSTS[0];
  const saved = await agent.ok('site_memory', { site, obstacle: 'Banner', solution: 'Press Escape' });
  assert.equal(readFileSync(saved.match(/set aside as (.+)/)[1], 'utf8'), damage);
  assert.match(await agent.ok('site_memory', { site }), /"Banner" → "Press Escape"/);
});

test("an inferred table reads a cell's icon, and leaves out the column that selects rows", async ({ agent }) => {
  const row = (name, isStaff) => `<tr><td><input type=checkbox><td>${name}<td><img alt=${isStaff} width=9 height=9>`;
  await agent.open(`<table><thead><tr><th><input type=checkbox><th>Name<th>Staff</thead>
    ${row('Ada', true)}${row('Bo', false)}${row('Cy', true)}</table>`);
  assert.deepEqual(rowsIn(await agent.ok('extract', {})), [
    { Name: 'Ada', Staff: 'true' },
    { Name: 'Bo', Staff: 'false' },
    { Name: 'Cy', Staff: 'true' },
  ]);
});

test('spans shift no column in the outline, page text or rows', async ({ agent }) => {
  const outline = await agent.open(`<table><tr><th>Town<th>County<th>2010<th>2020
    <tr><td>Ashby<td rowspan=2>Kent<td>1200<td rowspan=2>1350<tr><td>Brill<td hidden>Kent<td>800
    <tr><td colspan=2>All<td>2000<td>1350</table>`);
  assert.match(outline, /\| Brill \| \(as above\) \| 800 \| \(as above\) \|\n *\| All \| \| 2000 \| 1350 \|/);
  assert.match(
    await agent.ok('get_page_text', { format: 'markdown' }),
    /\| Brill \| Kent \| 800 \| 1350 \|\n\| All \| \| 2000/,
  );
  assert.deepEqual(rowsIn(await agent.ok('extract', {}))[1], {
    Town: 'Brill',
    County: 'Kent',
    2010: '800',
    2020: '1350',
  });
});

test('a table with a header wins with two rows, one or none, and controls are no records', async ({ agent }) => {
  const buttons = ['first_page', 'chevron_left', 'chevron_right', 'last_page'].map(
    (it) => `<button class=b>${it}</button>`,
  );
  const fields = ['Sort on', 'Group on', 'Then on'].map(
    (it) => `<tr><th>${it}:<td><select><option>${it} date</select><td><input value="${it}">`,
  );
  const controls = `<div class=pager>${buttons.join('')}</div><form><table class=form>${fields.join('')}</table></form>`;
  const links = range(12).map((n) => `<li><a href="/q/${n}">Saved query ${n}</a>`);
  const header = '<tr><th>ID<th>Title<th>Status';
  const rowsOf = async (html) => {
    await agent.open(`${html}${controls}<ul class=side>${links.join('')}</ul>`);
    return rowsIn(await agent.ok('extract', {}));
  };
  const [row, record] = ['<tr><td>3<td>Leak<td>open', { ID: '3', Title: 'Leak', Status: 'open' }];
  assert.deepEqual(await rowsOf(`<table>${header}${row}</table>`), [record]);
  assert.equal((await rowsOf(`<table>${header}${row}<tr><td>4<td>Rust<td>open</table>`)).length, 2);
  const part = (html) => `<div><table style="table-layout: fixed; width: 600px">${html}</table></div>`;
  const split = await rowsOf(part(header) + part(row));
  assert.deepEqual(split.map(Object.values), [Object.values(record)]);
  const cells = (role, texts) => `<div role=row>${texts.map((it) => `<span role=${role}>${it}</span>`).join('')}</div>`;
  const aria = cells('columnheader', Object.keys(record)) + cells('cell', Object.values(record));
  assert.deepEqual(await rowsOf(`<div role=table>${aria}</div>`), [record]);

  for (const rest of ['', '<tr><td colspan=3>No results']) {
    await rowsOf(`<table class=list>${header}${rest}</table>`);
    const reply = await agent.ok('extract', { output_file: 'none.csv' });
    assert.match(reply, /count: 0, dropped: 0\nwarning: the table has a header and no rows/);
    assert.deepEqual(parse(readFileSync(pathIn(reply)), { bom: true }), [Object.keys(record)]);
  }

  const cards = range(12).map(
    (n) => `<div class=card><h3>Product number ${n}</h3><p class=price>$${n}.50</p><input value=1></div>`,
  );
  assert.equal((await rowsOf(`<table>${header}${row}</table>${cards.join('')}`))[11].title, 'Product number 11');
  await agent.open(controls);
  await agent.fails('not_found', 'extract', {});
});

test('the tables that inference passed over are named, each with a spec that reads it', async ({ agent }) => {
  const card = (n) =>
    `<li><h3>Story ${n} of the week</h3><p>What happened on day ${n}</p><a href="/${n}">By author ${n}</a>`;
  await agent.open(`<ul>${Array.from({ length: 30 }, (_, n) => card(n)).join('')}</ul>
    <table><tr><th>Size<th>Price<tr><td>S<td>4<tr><td>L<td>6</table>`);
  const [, spec] = (await agent.ok('extract', {})).match(/^other tables, not read: (\{.*\}) \(Size, Price\)$/m);
  const table = await agent.ok('extract', JSON.parse(spec));
  assert.match(table, /^count: 2[^]*"L"/);
  assert.doesNotMatch(table, /other tables/);
});

test("a table's group headings and detail rows are not records", async ({ agent }) => {
  const issue = (n) => `<tr><td><td>${n}<td>Crash ${n}<tr><td colspan=3>Steps for ${n}`;
  await agent.open(`<table><thead><tr><th><th>Id<th>Subject<tbody>
    <tr><td colspan=3>Bugs${range(7).map(issue).join('')}<tr><td><td colspan=2>Total`);
  const fields = { id: 'column=Id', subject: 'column=Subject' };
  const reply = await agent.ok('extract', { record: 'tbody tr', fields });
  assert.match(reply, /^count: 8,[^]*warning: rows that span the columns/);
  assert.deepEqual(
    rowsIn(reply).map(({ id }) => id),
    [...range(7).map(String), 'Total'],
  );
});

test('a narrow table is picked over a longer menu', async ({ agent }) => {
  const menu = range(40).map((n) => `<li><a href="/settings/${n}">Settings page number ${n}</a>`);
  const rows = range(7).map((n) => `<tr><td><a href="/status/${n}">Status ${n}</a><td><a href="/drop/${n}">Delete</a>`);
  await agent.open(`<ul>${menu.join('')}</ul><table><thead><tr><th>Status<th>Actions<tbody>${rows.join('')}</table>`);
  assert.equal(rowsIn(await agent.ok('extract', {}))[0].Status, 'Status 0');
  assert.match(await agent.fails('bad_arguments', 'extract', { record: 'ref_1' }), /not a ref/);
});

test('two fields that have the same classes in another order are both inferred', async ({ agent }) => {
  const item = (n) => `<li><a href="/run/${n}">Run ${n}</a><div><div class="small mono flex">09:4${n}</div>
    <div class=flex>${n} tasks</div><div class="flex small mono">1${n}s</div></div>`;
  await agent.open(`<ul>${range(6).map(item).join('')}</ul>`);
  const values = Object.values(rowsIn(await agent.ok('extract'))[1]);
  for (const value of ['09:41', '1 tasks', '11s']) assert.ok(values.includes(value), values.join());
});

test('the rows of a log are inferred as its records, and not their cells', async ({ agent }) => {
  const cells = (n) => [`<a href=#${n}>10:45:${n}</a>`, 'send', 'INFO', `sent batch ${n}`];
  const row = (n) =>
    `<div><div style="display: flex">${cells(n)
      .map((it, column) => `<div class="box c${column}">${it}</div>`)
      .join('')}</div></div>`;
  await agent.open(range(12).map(row).join(''));
  assert.match(await agent.ok('extract'), /^count: 12,/);
});
