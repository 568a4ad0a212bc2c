import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, refOf, test, until } from '../harness/index.mjs';
import { extractAll, range, readJsonLines, rowsIn } from './extracting.mjs';

const SPEC = { record: 'li', fields: { id: 'b', price: 'i' } };
const items = (ids, tag = 'i') => ids.map((id) => `<li><b>${id}</b> <${tag}>$${id}</${tag}></li>`).join('');
const pageOf = (number) => range(5, (number - 1) * 5);
const idsOf = (rows) => rows.map(({ id }) => Number(id));

/** Serves `render(page, response)` as a numbered list, and returns its template. */
function listAt(site, render) {
  return `${site.route('/list', ({ query }, response) => render(Number(query.page), response))}?page={page}`;
}

test('a template opens a tab, reports progress, and names each halt', async ({ agent, site }) => {
  let render = (page) => `<ul>${page <= 3 ? items(pageOf(page)) : ''}</ul>`;
  const url_template = listAt(site, (page, response) => render(page, response));
  const run = async (more, options) => {
    const { reply, rows } = await extractAll(agent, { ...SPEC, url_template, ...more }, options);
    return [reply.match(/halted: (\w+)/)[1], idsOf(rows), reply.match(/start_page: (\d+)/)?.[1]];
  };
  const progress = [];
  assert.deepEqual(await run({}, { onprogress: ({ message }) => progress.push(message) }), [
    'empty_page',
    range(15),
    undefined,
  ]);
  assert.ok(progress.includes('page 2, 10 rows'), progress.join());
  assert.deepEqual(await run({ limit: 7 }), ['limit_reached', range(7), '2']);
  assert.deepEqual(await run({ start_page: 2, max_pages: 1 }), ['max_pages', pageOf(2), '3']);

  render = (page) => items(pageOf(Math.min(page, 2)));
  assert.deepEqual(await run(), ['duplicate_page', range(10), undefined]);
  render = (page) => items(pageOf(page), page < 2 ? 'i' : 'u');
  assert.deepEqual(await run(), ['fill_rate_deviation', range(10), '3']);
  render = (page) => `<li><b>0</b><i>promoted on ${page}</i>${items(range(4, page * 4 - 3))}`;
  assert.deepEqual(await run({ key: 'id', max_pages: 2 }), ['max_pages', range(9), '3']);
  render = (page, response) => (page < 3 ? items(pageOf(page)) : response.writeHead(500).end('<li><b>Error</b>'));
  assert.deepEqual(await run(), ['http_error', range(10), '3']);
  render = (page, response) => (page < 2 ? items(pageOf(page)) : response.writeHead(404).end());
  assert.deepEqual(await run(), ['empty_page', range(5), undefined]);
  render = (page, response) => (page < 2 ? items(pageOf(page)) : void response.destroy());
  assert.deepEqual(await run(), ['error', range(5), '2']);
});

test('a redirect past the last page brings no rows twice, though their links differ', async ({ agent, site }) => {
  const linked = (page, from) =>
    pageOf(page)
      .map((id) => `<li><b>${id}</b> <a href="/item?id=${id}&from=${from}">Open</a>`)
      .join('');
  const fields = { id: 'b', url: { sel: 'a', get: 'href' } };
  const url_template = listAt(site, (page, response) => {
    if (page > 2) return response.writeHead(302, { location: '/list?error' }).end();
    return linked(page || 1, page);
  });
  const { reply, rows } = await extractAll(agent, { record: 'li', fields, url_template });
  assert.match(reply, /halted: duplicate_page/);
  assert.deepEqual(idsOf(rows), range(10));

  site.route('/from', ({ query }) => (query.row < 30 ? linked(query.row / 10, 0) : '<p>No more'));
  listAt(site, (page, response) => response.writeHead(302, { location: `/from?row=${page * 10}` }).end());
  const links = await extractAll(agent, { record: 'li', fields: { url: fields.url }, url_template });
  assert.equal(links.rows.length, 10);
});

test('a 429 is waited out, and the pace is kept', async ({ agent, site }) => {
  const arrivals = [];
  const url_template = listAt(site, (page, response) => {
    arrivals.push(performance.now());
    if (arrivals.length === 2) return response.writeHead(429, { 'retry-after': '1' }).end();
    if (page === 4) return response.writeHead(429, { 'retry-after': '3600' }).end('<li><b>Slow down</b>');
    return items(pageOf(page));
  });
  const reply = await agent.ok('extract', { ...SPEC, url_template, delayMs: 300 });
  assert.deepEqual(idsOf(rowsIn(reply)), range(15));
  assert.match(reply, /backoffs: 1\nhalted: rate_limited .* start_page: 4/);
  assert.ok(arrivals[2] - arrivals[1] >= 1000 && arrivals[3] - arrivals[2] >= 300, arrivals.join());
});

test('a cancelled run keeps its rows in a file', async ({ agent, site, tabwright }) => {
  const url_template = listAt(site, (page) => (page < 3 ? items(pageOf(page)) : new Promise(() => {})));
  const cancel = new AbortController();
  const call = agent.call('extract', { ...SPEC, url_template }, { signal: cancel.signal });
  await site.received(({ query }) => query.page === '3');
  cancel.abort();
  await assert.rejects(call);
  const path = join(tabwright.home, 'outputs/extracted.jsonl');
  await until(() => existsSync(path) && readFileSync(path).length, 'the rescued rows');
  assert.deepEqual(idsOf(readJsonLines(path)), range(10));
});

test('next follows links to the last page, by ref too, and resumes without a gap or a repeat', async ({
  agent,
  site,
}) => {
  const pager = (page) =>
    `<a href="?page=${page - 1}">Back</a> ${page < 4 ? `<a href="?page=${page + 1}">Next</a>` : ''}`;
  const template = listAt(site, (page) => `${pager(page)}<ul>${items(pageOf(page))}</ul>${pager(page)}`);
  const outline = await agent.ok('navigate', { url: template.replace('{page}', 1) });
  const first = await extractAll(agent, { ...SPEC, next: refOf(outline, 'Next'), limit: 12 });
  const start_page = first.reply.match(/limit_reached.*start_page: (\d+)/)[1];
  const rest = await extractAll(agent, { ...SPEC, next: 'Next', start_page });
  assert.deepEqual(idsOf([...first.rows, ...rest.rows]), range(20));
  assert.match(rest.reply, /halted: last_page/);
  await agent.ok('navigate', { url: template.replace('{page}', 1) });
  assert.match(await agent.ok('extract', { ...SPEC, next: 'a' }), /halted: error .*\[ambiguous\]/);
});

/** A list that fetches each page when its button is pressed, with blank rows meanwhile. */
const app = (show, { retries = true } = {}) => `<ul></ul><button onclick="load()">More</button><script>
  let page = 0;
  const list = document.querySelector('ul');
  async function load() {
    const kept = list.innerHTML;
    list.innerHTML += '<li>…</li>';
    const response = await fetch('/api?page=' + ++page);
    list.innerHTML = kept;
    if (!response.ok) return (page -= ${Number(retries)});
    list.innerHTML ${show} await response.text();
    if (page === 4) document.querySelector('button').hidden = true;
  }
  load();
</script>`;

test('next pages an app in place, and never skips a refused page in silence', async ({ agent, site }) => {
  let refusals;
  site.route('/api', ({ query }, response) =>
    query.page === '3' && refusals-- > 0
      ? response.writeHead(429, { 'retry-after': '0' }).end()
      : items(pageOf(query.page)),
  );
  refusals = 1;
  await agent.open(app('+='));
  const appended = await extractAll(agent, { ...SPEC, next: 'More', max_pages: 4 });
  assert.deepEqual(idsOf(appended.rows), range(20));
  assert.match(appended.reply, /^count: 20, dropped: 0, pages: 4, backoffs: 1$/m);

  refusals = 1;
  await agent.open(app('=', { retries: false }));
  const replaced = await extractAll(agent, { ...SPEC, next: 'More' });
  assert.deepEqual(idsOf(replaced.rows), [...range(10), ...pageOf(4)]);
  assert.match(replaced.reply, /halted: page_skipped/);
});

test('scroll loads an endless list to its end', async ({ agent, site }) => {
  site.route('/api', ({ query }) => (query.page <= 6 ? items(pageOf(query.page)) : ''));
  await agent.open(`<style>li { height: 300px }</style><ul></ul><p id=end>End</p><script>
    let page = 0;
    const load = async () => document.querySelector('ul').insertAdjacentHTML('beforeend', await (await fetch('/api?page=' + ++page)).text());
    new IntersectionObserver(([entry]) => entry.isIntersecting && setTimeout(load, page && 150)).observe(end);
  </script>`);
  await agent.ok('wait_for', { ref: 'li' });
  const { reply, rows } = await extractAll(agent, { ...SPEC, scroll: true });
  assert.deepEqual(idsOf(rows), range(30));
  assert.match(reply, /halted: end_of_list/);
});

test('scroll reads every row of a list that recycles them, in order, from wherever it was', async ({ agent }) => {
  await agent.open(`<div id=box style="height: 400px; overflow: auto"><ul style="position: relative; margin: 0; height: ${500 * 20}px"></ul></div>
    <script>
      const pool = Array.from({ length: 26 }, () => box.firstChild.appendChild(document.createElement('li')));
      function draw() {
        const first = Math.min(Math.max(Math.floor(box.scrollTop / 20) - 3, 0), 500 - pool.length);
        for (let id = first; id < first + pool.length; id++) {
          const row = pool[id % pool.length];
          row.style = 'position: absolute; height: 20px; transform: translateY(' + id * 20 + 'px)';
          row.innerHTML = '<b>' + id + '</b> <i>$' + id + '</i>';
        }
      }
      let timer;
      box.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 20); };
      box.scrollTop = 3000;
      draw();
    </script>`);
  assert.match(await agent.ok('extract', SPEC), /scroll: true reads them all/);
  const first = await extractAll(agent, { ...SPEC, scroll: true, max_pages: 4 });
  const start_page = first.reply.match(/max_pages.*start_page: (\d+)/)[1];
  const rest = await extractAll(agent, { ...SPEC, scroll: true, start_page });
  assert.deepEqual(
    [...first.rows, ...rest.rows],
    range(500).map((id) => ({ id: `${id}`, price: `$${id}` })),
  );
  assert.doesNotMatch(rest.reply, /duplicates/);
});

test('a column whose heading counts the rows is read on every page', async ({ agent, site }) => {
  const table = (from) => `<table><thead><tr><th>Title <small>${from}-${from + 1} of 4 pages</small><th>Status<tbody>
    <tr><td>Post ${from}<td>live<tr><td>Post ${from + 1}<td>draft</table>`;
  await agent.open(`${table(1)}<a href="${site.page(table(3))}">Next</a>`);
  const { rows } = await extractAll(agent, { next: 'Next' });
  assert.deepEqual(
    rows.map((row) => row.Title),
    ['Post 1', 'Post 2', 'Post 3', 'Post 4'],
  );
});

test('a link to the next page that has become plain text marks the last page', async ({ agent, site }) => {
  const next = (page) => (page < 2 ? '<a href="?page=2">Next</a>' : '<span>Next</span>');
  const template = listAt(site, (page) => `<ul>${items(pageOf(page))}</ul>${next(page)}`);
  await agent.ok('navigate', { url: template.replace('{page}', 1) });
  assert.match(await agent.ok('extract', { ...SPEC, next: 'Next' }), /^count: 10,[^]*halted: last_page/);
});

test('a "More" row that loads rows as it comes into view is followed, and is no record', async ({ agent }) => {
  await agent.open(`<div style="height: 400px; overflow: auto"><table><thead><tr><th>id<th>name<tbody id=rows></table></div><script>
    let count = 0;
    function more() {
      window.last?.remove();
      for (let n = 0; n < 30; n++) rows.insertAdjacentHTML('beforeend', '<tr><td>' + count++ + '<td>Party ' + count);
      if (count === 90) return;
      rows.insertAdjacentHTML('beforeend', '<tr id=last><td colspan=2><button onclick=more()>More</button>');
      new IntersectionObserver(([row]) => row.isIntersecting && more()).observe(last);
    }
    more()</script>`);
  assert.deepEqual(idsOf((await extractAll(agent, { next: 'More' })).rows), range(90));
});
