import { readFileSync } from 'node:fs';
import { assert, refOf, savedPath, test } from '../harness/index.mjs';
import { contentOf, lines } from '../harness/outline.mjs';

const read = async (agent, ref_id) => contentOf(await agent.ok('read_page', { ref_id }));
const run = (agent, text) => agent.ok('javascript_tool', { text });

const PEOPLE = `<ul id=people></ul><script>
  const draw = (...names) => people.innerHTML = names.map((name) => '<li>' + name + ' <button>Delete</button>').join('');
  draw('Ann', 'Bob', 'Cy');
</script>`;

test('each form of selector finds its element', async ({ agent }) => {
  await agent.open(`<label>E-mail address <input id=mail></label><input placeholder=Search>
    <button style="text-transform:uppercase"><span>Save</span> <b>draft</b></button><button hidden>Save draft</button>
    <a href="/x"><img alt="Our logo" width=9 height=9></a><input type=submit value=Send>
    <span id=l>Volume</span><div role=slider aria-labelledby=l aria-valuenow=3 style="height:9px"></div>
    <p>Plain <em>old</em> words</p><a href="/y">/docs/intro</a>`);
  for (const [selector, line] of Object.entries({
    '#mail': 'textbox "E-mail address" ref',
    'css=label > input': 'textbox "E-mail address" ref',
    'E-mail address': 'textbox "E-mail address" ref',
    Search: 'textbox "Search" ref',
    'Save draft': 'button "Save draft" ref',
    'SAVE DRAFT': 'button "Save draft" ref',
    'Our logo': '[Our logo]ref',
    'text=Send': 'button "Send" ref',
    Volume: 'slider "Volume" ref = "3"',
    'Plain old words': 'Plain old words',
    '//p[em]': 'Plain old words',
    '(//input)[2]': 'textbox "Search" ref',
    '/docs/intro': '[/docs/intro]ref',
    'role=slider': 'slider "Volume" ref = "3"',
  })) {
    assert.equal(await read(agent, selector), line, selector);
  }
  await agent.fails('not_found', 'read_page', { ref_id: 'Plain old' });
  await agent.fails('not_found', 'read_page', { ref_id: 'ref_99999999' });
  for (const ref_id of ['css=a[', 'xpath=//[', 'xpath=1+1', 'text=', 'role=button[']) {
    await agent.fails('bad_arguments', 'read_page', { ref_id });
  }
});

test('several matches, or two readings that disagree, are listed with refs', async ({ agent }) => {
  await agent.open(`${PEOPLE}<details open><summary>More</summary>Inside</details><button>Details</button>`);
  assert.equal(
    contentOf(await agent.fails('ambiguous', 'read_page', { ref_id: 'Delete' })),
    ['Ann', 'Bob', 'Cy'].map((name) => `button "Delete" ref in "${name} Delete"`).join('\n'),
  );
  assert.match(await agent.fails('ambiguous', 'read_page', { ref_id: 'Details' }), /button "Details" .*\ndetails /);
  assert.equal(await read(agent, 'text=Details'), 'button "Details" ref');
});

test('a ref lasts as long as its element, and means nothing in another tab', async ({ agent }) => {
  const ref = refOf(await agent.open('<p><button id=b>One</button></p><div id=other></div>'), 'One');
  await run(agent, `b.textContent = 'Two'; other.append(b)`);
  await agent.ok('find', { query: 'two' });
  assert.equal(refOf(await agent.ok('read_page'), 'Two'), ref);
  await agent.ok('tabs_create');
  await agent.open('<button>One</button>');
  await agent.fails('stale_ref', 'read_page', { ref_id: ref });
});

test("a stale ref suggests its successor, and never another row's look-alike", async ({ agent }) => {
  const [, bob] = (await agent.open(PEOPLE)).match(/ref_\d+/g);
  // With another URL, the same words could be another record's, so the ref does not follow them.
  await run(agent, `history.pushState(0, '', '?page=2'); draw('Cy', 'Bob', 'Ann')`);
  const redrawn = await agent.fails('stale_ref', 'read_page', { ref_id: bob });
  assert.match(redrawn, /likely successor/);
  assert.equal(contentOf(redrawn), 'button "Delete" ref in "Bob Delete"');

  const newBob = refOf(redrawn.slice(redrawn.indexOf('<page')), 'Delete');
  await run(agent, `draw('Cy')`);
  assert.match(await agent.fails('stale_ref', 'read_page', { ref_id: newBob }), /No successor/);
});

test('after a reload a ref is stale, and its successor has a new one', async ({ agent }) => {
  const old = refOf(await agent.open('<button>Save</button>'), 'Save');
  const fresh = refOf(await agent.ok('navigate', { url: 'reload' }), 'Save');
  assert.notEqual(fresh, old);
  assert.match(await agent.fails('stale_ref', 'read_page', { ref_id: old }), new RegExp(`reloaded[^]*"Save" ${fresh}`));
});

test('find ranks by words, kind and row', async ({ agent, site }) => {
  await agent.open(`<input type=search aria-label="Find products"><a href="/cafés">Cafés nearby</a>${PEOPLE}
    <h2>Returns</h2><p>You can send anything back within 30 days.</p><button>Search history</button>`);
  const best = async (query, more) => contentOf(await agent.ok('find', { query, ...more })).split('\n')[0];
  assert.match(await best('search box'), /^searchbox "Find products" ref/);
  assert.match(await best('the delete button for Bob'), /^button "Delete" ref in "Bob Delete"/);
  assert.ok((await best('cafe')).startsWith(`link "Cafés nearby" ref → ${site.url('/caf%C3%A9s')}`));
  assert.equal(await best('30 days'), 'text "You can send anything back within 30 days." ref under "Returns"');
  assert.match(await agent.ok('find', { query: 'button', ref: '#people', limit: 2 }), /^best 2 of 3 matches/);
  await agent.fails('bad_arguments', 'find', { query: ' ' });
});

test('the locators that find prints name the same elements after a reload', async ({ agent }) => {
  await agent.open(`<button data-testid=pay>Go</button><button>Go "on"</button><button id=stable>Go</button>
    <p><button id=":r12:">Go</button></p><x-a></x-a>
    <script>document.querySelector('x-a').attachShadow({ mode: 'closed' }).innerHTML = '<button>Go</button>'</script>`);
  const locators = (await agent.ok('find', { query: 'go button' })).match(/(?<= · ).*/g);
  assert.deepEqual(locators.toSorted(), [
    'css=#stable',
    'css=[data-testid="pay"]',
    'css=body>p>button',
    'css=body>x-a button',
    'role=button[name="Go \\"on\\""]',
  ]);
  const all = (await agent.ok('navigate', { url: 'reload' })).match(/ref_\d+/g);
  const found = [];
  for (const ref_id of locators) found.push((await agent.ok('read_page', { ref_id })).match(/ref_\d+/)[0]);
  assert.deepEqual(found.toSorted(), all.toSorted());
});

const ARTICLE = `<title>Tea</title><meta name=description content="All about tea"><meta name=csrf-token content=abc123>
  <script type="application/ld+json">{"@type": "Product", "price": 4}</script><nav><a href="/home">Home</a></nav>
  <main><h1>Tea</h1><p>It is <b>hot</b>, see <a href="/pots">pots</a> and <code>brew()</code>.</p>
  <ol start=3><li>Boil<ul><li>Slowly</ul><li>Pour</ol><blockquote><p>Drink<p>it</blockquote>
  <pre class=language-js>a(\n  1);</pre><table><tr><th>Kind<th>Time<tr><td>Green<td>2 | 3</table></main>`;

test('get_page_text gives the main content in each format', async ({ agent, site }) => {
  await agent.open(ARTICLE);
  const text = async (args) => contentOf(await agent.ok('get_page_text', args));
  assert.equal(
    await text(),
    lines`
      # Tea

      It is **hot**, see [pots](POTS) and \`brew()\`.

      3. Boil
         - Slowly
      4. Pour

      > Drink
      >
      > it

      \`\`\`js
      a(
        1);
      \`\`\`

      | Kind | Time |
      | --- | --- |
      | Green | 2 \\| 3 |
    `.replace('POTS', site.url('/pots')),
  );
  assert.match(
    await text({ format: 'text', ref: 'body' }),
    /^Home\n\nTea\n\nIt is hot, see pots and brew\(\)\.[^]*Green\t2 \| 3$/,
  );
  assert.equal(await text({ format: 'html', ref: 'nav' }), '<nav><a href="/home">Home</a></nav>');
  const { url, ...metadata } = JSON.parse(await text({ format: 'metadata' }));
  assert.ok(url.startsWith(site.url()));
  assert.deepEqual(metadata, {
    title: 'Tea',
    meta: { description: 'All about tea' },
    jsonLd: [{ '@type': 'Product', price: 4 }],
    headings: [{ level: 1, text: 'Tea' }],
    links: [
      { text: 'Home', href: site.url('/home') },
      { text: 'pots', href: site.url('/pots') },
    ],
  });
});

test('the cursors of get_page_text lead through all that a file of it holds', async ({ agent, site }) => {
  await agent.ok('navigate', { url: site.rustDocs('book/ch04-01-what-is-ownership.html') });
  const saved = readFileSync(savedPath(await agent.ok('get_page_text', { output_file: 'ownership.md' })), 'utf8');
  assert.match(saved, /^## What Is Ownership\?[^]*```rust\n[^]*too much ceremony/);
  let read = '';
  for (let cursor = '0'; cursor;) {
    const part = await agent.ok('get_page_text', { cursor });
    read += contentOf(part);
    cursor = part.match(/cursor=(\d+)/)?.[1];
  }
  assert.equal(read.replace(/\s/g, ''), saved.replace(/\s/g, ''));
});

test('a page is printed to PDF, unless that would show a secret', async ({ agent }) => {
  await agent.open(`${ARTICLE}<input autocomplete=cc-number id=card>`);
  const path = savedPath(await agent.ok('get_page_text', { output_file: 'tea.pdf' }));
  assert.match(readFileSync(path, 'latin1'), /^%PDF-[^]*\/Title \(Tea\)[^]*%%EOF\s*$/);
  await run(agent, `card.value = '4111111111111111'; 0`);
  await agent.fails('denied', 'get_page_text', { output_file: 'tea.pdf' });
});

test('look-alikes are told apart by more than their own label, and a heading ends with its landmark', async ({
  agent,
}) => {
  const choice = (title) => `<div><p>${title}</p><label><input type="radio" name="${title}"> dark</label></div>`;
  await agent.open(
    `<nav><h3>Crates</h3><a href="/a">core</a></nav><main><a href="/b">Entry</a>${choice('Day')}${choice('Night')}</main>`,
  );
  assert.match(
    await agent.fails('ambiguous', 'form_input', { ref: 'dark', value: true }),
    /"Day dark"[^]*"Night dark"/,
  );
  assert.match(await agent.ok('find', { query: 'core' }), /under "Crates"/);
  assert.doesNotMatch(await agent.ok('find', { query: 'Entry' }), /Crates/);
});

test('a stale ref names its successor, even if that has been redrawn since', async ({ agent }) => {
  const outline = await agent.open(`<div id=pane><p id=query>one</p><div id=bar></div></div>
    <script>const draw = () => void (bar.innerHTML = '<button>Run</button>'); draw()</script>`);
  const next = refOf(await run(agent, `query.textContent = 'two'; draw()`), 'Run');
  await run(agent, 'draw()');
  const error = await agent.fails('stale_ref', 'computer', { action: 'left_click', ref: refOf(outline, 'Run') });
  assert.match(error, new RegExp(`likely successor[^]*button "Run" ${next}`));
});

test('a name in a modal dialog beats its namesake behind it, but not one on top of it', async ({ agent, site }) => {
  const button = (path, style = '') =>
    `<button style="${style}" onclick="fetch('${path}', { method: 'POST' })">Save</button>`;
  await agent.open(`${button('/page')}<div style="position: fixed; inset: 0">
    <div role=dialog aria-modal=true style="margin: 90px">${button('/dialog')}</div></div>
    <div id=menu hidden>${button('/menu', 'position: fixed; top: 200px')}</div>`);
  await agent.click('Save');
  await site.received('/dialog');
  await agent.ok('javascript_tool', { text: 'menu.hidden = false' });
  await agent.fails('ambiguous', 'computer', { action: 'left_click', ref: 'Save' });
  assert.equal(site.requestsTo('/page').length, 0);
});

test("a diagram's label that lets clicks through stands for the shape under it", async ({ agent, site }) => {
  const node = (y, name) => `<g transform="translate(0 ${y})"><rect width=120 height=30 fill=tan id=${name} />
    <g><text x=10 y=20 pointer-events=none>${name}</text></g></g>`;
  await agent.open(`<svg>${node(0, 'Weigh')}${node(50, 'Pack')}</svg>
    <script>onclick = ({ target }) => fetch('/node', { method: 'POST', body: target.id })</script>`);
  await agent.click('text=Pack');
  assert.equal((await site.received('/node')).body, 'Pack');
});

test("a field is found without its label's colon or asterisk", async ({ agent }) => {
  await agent.open('<label>Username: <input id=user></label><label>Team * <input id=team></label><p>Note:</p>');
  await agent.ok('form_input', { ref: 'Username', value: 'ann' });
  await agent.ok('form_input', { ref: 'Team', value: 'red' });
  assert.match(await run(agent, `user.value + ' ' + team.value`), /ann red/);
  await agent.fails('not_found', 'read_page', { ref_id: 'Note' });
});

test('a dialog is named as the cover, and not its backdrop', async ({ agent }) => {
  await agent.open(`<button>Behind</button><div style="position: fixed; inset: 0; background: #0008"></div>
    <div role=dialog aria-label=Welcome style="position: fixed; top: 40%; left: 40%; background: #fff">Hello</div>`);
  assert.match(await agent.fails('covered', 'computer', { action: 'left_click', ref: 'Behind' }), /dialog "Welcome"/);
});

test('a page that annotates on mouseup hears of a selection, and a button does not', async ({ agent }) => {
  await agent.open(`<p>Ann met Bob in Oslo.</p><button>Send it</button><p id=out></p>
    <script>onmouseup = () => (out.textContent += 'Marked ' + getSelection())</script>`);
  assert.match(await agent.ok('computer', { action: 'select_text', text: 'Oslo' }), /Marked Oslo/);
  assert.doesNotMatch(await agent.ok('computer', { action: 'select_text', text: 'Send' }), /Marked/);
});

test('a miss says that a frame which is still loading was not searched', async ({ agent, site }) => {
  site.route('/never', () => new Promise(() => {}));
  await agent.open('<p>Outer');
  await run(agent, `document.body.append(Object.assign(document.createElement('iframe'), { src: '/never' }))`);
  await site.received('/never');
  assert.match(await agent.fails('not_found', 'read_page', { ref_id: 'Inner' }), /not loaded or did not answer/);
});
