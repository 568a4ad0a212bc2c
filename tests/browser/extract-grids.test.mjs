import { assert, configure, test } from '../harness/index.mjs';
import { extractAll, range, rowsIn } from './extracting.mjs';
import { gridData, gridPage, GRIDS, gridScript } from './grid-pages.mjs';

configure({ prepare: (tabwright) => tabwright.ok('sites', 'allow', 'readonly.test', '--read-only') });

async function openGrid({ agent, site }, name, rows, options, host) {
  site.route('/grid.js', await gridScript(name), host);
  await agent.open(gridPage(rows, 20, options), host);
  await agent.ok('wait_for', { text: 'r1c1' });
}

for (const name of GRIDS) {
  test(`${name}: scroll reads all rows and columns, and a plain call says what it lacks`, async (context) => {
    const { agent } = context;
    await openGrid(context, name, 70, name === 'Handsontable' ? { fixedRowsTop: 2, fixedRowsBottom: 1 } : {});
    const data = gridData(70, 20);
    const plain = await agent.ok('extract', {});
    assert.match(plain, /of the 2[01] columns that the page states; scroll: true reads them all/);
    const drawn = rowsIn(plain);
    const asDrawn = (row) => Object.fromEntries(Object.keys(drawn[0]).map((column) => [column, row[column]]));
    assert.deepEqual(drawn.slice(0, 10), data.slice(0, 10).map(asDrawn));

    const { reply, rows } = await extractAll(agent, { scroll: true });
    assert.deepEqual(rows, data, reply);
    assert.match(reply, /halted: end_of_list/);
    assert.doesNotMatch(reply, /warning/);
  });
}

test('a grid with a pager is incomplete by scroll, and whole by next', async (context) => {
  const { agent } = context;
  await openGrid(context, 'MUI X', 45, { initialState: { pagination: { paginationModel: { pageSize: 25 } } } });
  const scrolled = await agent.ok('extract', { scroll: true, output_file: 'rows.csv' });
  assert.match(scrolled, /halted: incomplete \(read 25 of the 45 rows that the page states; .* next/);
  const { reply, rows } = await extractAll(agent, { next: 'Go to next page' });
  assert.deepEqual(rows, gridData(45, 20), reply);
  assert.match(reply, /pages: 2\nhalted: last_page/);
  assert.doesNotMatch(reply, /warning/);
});

test('with a read-only grant a grid is not scrolled, and the reply says so', async (context) => {
  await openGrid(context, 'AG Grid', 70, {}, 'readonly.test');
  assert.match(await context.agent.ok('extract', {}), /read \d+ of the 70 rows and \d+ of the 20 columns.*read-only/);
  await context.agent.fails('denied', 'extract', { scroll: true });
});

test("a canvas's fallback table is read, and a stated total is compared", async ({ agent }) => {
  await agent.open(`<canvas width=300 height=100><table role=grid aria-rowcount=76>
    <tr><th>id<th>amount<tr><td>1<td>148<tr><td>5<td>296</table></canvas>`);
  const reply = await agent.ok('extract', {});
  assert.deepEqual(rowsIn(reply), [
    { id: '1', amount: '148' },
    { id: '5', amount: '296' },
  ]);
  assert.match(reply, /read 2 of the 75 rows that the page states.*\n.*canvas/);

  const list = `<ul>${range(4)
    .map((n) => `<li><b>Item ${n}</b> <i>$${n}</i>`)
    .join('')}</ul>`;
  await agent.open(`${list}<p>Reviews 1–2 of 9</p><p>1–4 of 5,000</p>`);
  assert.match(await agent.ok('extract', {}), /warning: read 4 of the 5000 rows/);
});

test('a header that has the same number as the first row does not swallow that row', async ({ agent }) => {
  const rows = ['oak', 'elm', 'ash'].map((name, n) => `<tr aria-rowindex=${n + 1}><td>${name}<td>${n + 7}`);
  await agent.open(`<table aria-rowcount=3><thead><tr aria-rowindex=1><th>Tree<th>Age<tbody>${rows.join('')}</table>`);
  assert.match(await agent.ok('extract'), /count: 3[^]*\{"Tree":"oak","Age":"7"\}/);
});

test('a virtual grid that has cells and no rows is read under its header', async ({ agent }) => {
  await agent.open(`<div><table style="border-spacing:0"><thead><tr>
      ${['id', 'name', 'size'].map((name) => `<th style="width:100px;padding:0">${name}`).join('')}</table>
    <div class=cells id=pane style="position:relative;height:200px;overflow:auto"><div style="height:1200px"></div></div></div>
    <script>
      (pane.onscroll = () => {
        const first = Math.floor(pane.scrollTop / 30);
        pane.firstChild.replaceChildren();
        for (let row = first; row < Math.min(first + 9, 40); row++)
          for (const [column, text] of [row, 'Item ' + row, row % 3].entries()) {
            const cell = pane.firstChild.appendChild(document.createElement('div'));
            cell.style.cssText = 'position:absolute;height:30px;left:' + column * 100 + 'px;top:' + row * 30 + 'px';
            cell.textContent = text;
          }
      })();
    </script>`);
  const { rows } = await extractAll(agent, { scroll: true });
  assert.deepEqual(
    rows,
    range(40).map((n) => ({ id: `${n}`, name: `Item ${n}`, size: `${n % 3}` })),
  );
});

test('a grid is outlined in its drawn order, with pinned cells in their rows', async (context) => {
  const { agent } = context;
  await openGrid(context, 'AG Grid', 40, { ensureDomOrder: false, animateRows: false });
  const [first, second] = Object.keys(gridData(1, 20)[0]);
  const rowsOf = (text) => text.split('\n').filter((line) => /\| .*r\d+c1\b/.test(line));
  const [row] = rowsOf(await agent.ok('read_page'));
  assert.match(row, /r\d+c0\b.*r\d+c1\b.*r\d+c19\b/);

  await agent.ok('javascript_tool', {
    text: `document.querySelector('[role=gridcell][col-id="${second}"]').append('!')`,
  });
  assert.match(await agent.ok('read_page'), /r\d+c0\b.*r\d+c1!/);

  await agent.click(first);
  await agent.click(first);
  const drawn = rowsIn(await agent.ok('extract', { limit: 8 })).map((it) => it[first]);
  const outlined = rowsOf(await agent.ok('read_page')).map((line) => /r\d+c0/.exec(line)[0]);
  assert.deepEqual(outlined.slice(0, 8), drawn);
});

test('a sort that only renumbers rows is reported, and fields reach every part of a row', async ({ agent }) => {
  const row = (n, cells) => `<div role=row aria-rowindex=${n} style="display:flex;order:${n}">${cells}</div>`;
  const cell = (n, text, role = 'gridcell') => `<div role=${role} aria-colindex=${n} class=c${n}>${text}</div>`;
  const header = (n, text) => cell(n, `<div role=columnheader>${text}</div>`, 'columnheader');
  const part = (rows) =>
    `<div style="display:grid" onclick="">${rows.map((cells, n) => row(n + 1, cells)).join('')}</div>`;
  await agent.open(`<button onclick="for (const row of document.querySelectorAll('[role=row]:nth-child(n+3)'))
      row.style.order = row.ariaRowIndex = 7 - row.ariaRowIndex">Sort</button>
    <div role=grid style="display:flex">
      ${part([header(1, ''), header(1, 'Tree'), cell(1, 'oak'), cell(1, 'elm')])}
      ${part([header(2, 'Size'), header(2, 'Height'), cell(2, '30'), cell(2, '25')])}
    </div>${'<p>Filler</p>'.repeat(600)}`);
  assert.doesNotMatch(await agent.ok('read_page', { ref_id: '[role=grid]' }), /clickable/);
  assert.match(await agent.click('Sort'), /\| (elm \| 25|oak \| 30) \|.*moved/);
  const fields = { tree: 'column=Tree', byHeading: 'column=Height', byCss: '.c2' };
  assert.deepEqual(rowsIn(await agent.ok('extract', { record: '[role=row]', fields })), [
    { tree: 'elm', byHeading: '25', byCss: '25' },
    { tree: 'oak', byHeading: '30', byCss: '30' },
  ]);
});

test('cells that share one row element are outlined in the rows in which they are drawn', async ({ agent }) => {
  const cells = range(4).map(
    (n) => `<div role=gridcell style="position:absolute;left:${(n % 2) * 50}px;top:${(n >> 1) * 30}px">v${n}</div>`,
  );
  const outline = await agent.open(`<div role=grid><div role=row style="height:60px">${cells.join('')}</div></div>`);
  assert.match(outline, /\| v0 \| v1 \|\n *\| v2 \| v3 \|/);
});

test('text in later rows that no inferred field reads is warned about', async ({ agent, site }) => {
  const page = (n, extra) =>
    `<ul>${range(4)
      .map(
        (i) => `<li><b>Payee ${n}-${i}</b> <i>${n}.${i}0</i> <u>${i ? '' : extra}</u> <button>Edit ${extra}</button>`,
      )
      .join('')}</ul>`;
  const first = site.route('/ledger/1', page(1, ''));
  site.route('/ledger/2', page(2, 'Refund'));
  const reply = await agent.ok('extract', { url_template: first.replace(/1$/, '{page}'), max_pages: 2 });
  assert.match(reply, /later rows with text that no inferred field reads: 1\./);
});

test('a grid that places each cell by itself, with no table, is read by rows', async ({ agent }) => {
  await agent.open(`<div id=head style="position: relative; height: 25px"></div>
    <div id=pane style="height: 300px; overflow: auto"><div id=cells class=cells style="position: relative; height: 2500px"></div></div><script>
    const rowOf = (top, texts) => texts.map((text, n) =>
      '<div class=cell style="position: absolute; top: ' + top + 'px; left: ' + n * 70 + 'px; width: 70px; height: 25px">' + text + '</div>').join('');
    head.innerHTML = rowOf(0, ['id', 'state', 'channel']);
    (pane.onscroll = () => {
      const first = Math.floor(pane.scrollTop / 25);
      const shown = Array.from({ length: Math.min(14, 100 - first) }, (_, n) => first + n);
      cells.innerHTML = shown.map((n) => rowOf(n * 25, [n, n % 2 ? 'paid' : 'open', 'web'])).join('');
    })()</script>`);
  const { rows } = await extractAll(agent, { scroll: true });
  assert.deepEqual(
    rows,
    range(100).map((n) => ({ id: `${n}`, state: n % 2 ? 'paid' : 'open', channel: 'web' })),
  );

  assert.doesNotMatch(await agent.ok('extract'), /columns in view/);
  await agent.ok('javascript_tool', { text: `cells.style.width = '3000px'` });
  assert.match(await agent.ok('extract'), /only the columns in view/);
});
