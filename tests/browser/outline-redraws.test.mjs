// Refs through redraws. What a click did is judged by the record that the page sends to its server.
import { assert, bundle, refOf, test } from '../harness/index.mjs';
import { contentOf, lines } from '../harness/outline.mjs';

const run = async (agent, script) => agent.ok('javascript_tool', { text: `{ ${script} }; undefined` });
const deleteRefs = (reply) => [...reply.matchAll(/Delete(?:" |\])(ref_\d+)/g)].map(([, ref]) => ref);

/** Returns the record that a click on `ref` reached, or `stale`. */
async function reachedBy(agent, site, ref) {
  const count = site.requestsTo('/hit').length;
  const { failed, code, text } = await agent.call('computer', { action: 'left_click', ref });
  if (failed) return code === 'stale_ref' ? 'stale' : text;
  await site.received('/hit', count + 1);
  return site.requestsTo('/hit').at(-1).body;
}

const BUTTON = `<button onclick="fetch('/hit', { method: 'POST', body: 'NAME' })">Delete</button>`;
const LAYOUTS = {
  list: ['ul', `<li>NAME ${BUTTON}</li>`],
  table: ['table', `<tr><td>NAME<td>open<td>${BUTTON}</tr>`],
  cards: ['div', `<div class=card><div>NAME</div><div class=foot>open ${BUTTON}</div></div>`],
  links: [
    'div',
    `<div><header>${BUTTON.replace('<button', '<a href="/delete/0"').replace('})"', '}); return false"').replace('button>', 'a>')}</header>NAME</div>`,
  ],
  flat: ['div', `${BUTTON} NAME<br>`],
};
const pageOf = ([tag, row]) => `<h1>People</h1><${tag} id=list></${tag}><script>
  const draw = (...names) => (list.innerHTML = names.map((name) => \`${row}\`.replaceAll('NAME', name)).join(''));
  draw('Ann', 'Bob', 'Cy');
</script>`;

for (const [name, layout] of Object.entries(LAYOUTS)) {
  test(`in a ${name} layout, a ref reaches its own row or is stale`, async ({ agent, site }) => {
    for (const [names, expected] of [
      [`'Cy', 'Ann', 'Bob', 'Di'`, ['Ann', 'Bob', 'Cy']],
      [`'Cy', 'Bob'`, ['stale', 'Bob', 'Cy']],
      [`'Bob', 'Bob', 'Ann'`, ['Ann', 'stale', 'stale']],
      [`'Di', 'Ed', 'Flo'`, ['stale', 'stale', 'stale']],
    ]) {
      const refs = deleteRefs(await agent.open(pageOf(layout)));
      await run(agent, `draw(${names})`);
      const reached = [];
      for (const ref of refs) reached.push(await reachedBy(agent, site, ref));
      // Without an element for each row, nothing says whose button is whose.
      assert.deepEqual(reached, name === 'flat' ? ['stale', 'stale', 'stale'] : expected, names);
    }
  });

  test(`in a ${name} layout, the only row's ref does not pass to the next only row`, async ({ agent, site }) => {
    await agent.open(pageOf(layout));
    await run(agent, `draw('Ann')`);
    const [ann] = deleteRefs(await agent.ok('read_page'));
    await run(agent, `draw('Bob')`);
    assert.equal(await reachedBy(agent, site, ann), 'stale');
  });
}

test('a receipt of a redraw lists only what is new, on a small page and a large one', async ({ agent }) => {
  for (const ballast of ['', `<aside>${'<p>Other <b>words</b></p>'.repeat(1500)}</aside>`]) {
    await agent.open(pageOf(LAYOUTS.list) + ballast);
    assert.equal(contentOf(await run(agent, `draw('Ann', 'Di', 'Bob', 'Cy')`)), '+ Di\n+  button "Delete" ref');
    assert.equal(
      contentOf(await run(agent, `list.children[2].lastChild.disabled = true`)),
      '~ button "Delete" ref disabled in "Bob Delete"',
    );
  }
});

test('a ref follows a redraw that came between two calls', async ({ agent, site, person }) => {
  const url = site.page(pageOf(LAYOUTS.table));
  const [ann, bob] = deleteRefs(await agent.ok('navigate', { url }));
  const tab = await person.tab(url);
  await tab.evaluate(`void draw('Cy', 'Bob', 'Ann')`);
  assert.equal(await reachedBy(agent, site, ann), 'Ann');
  await tab.evaluate(`void draw('Bob', 'Cy')`);
  assert.equal(deleteRefs(await agent.ok('read_page'))[0], bob);
  assert.equal(await reachedBy(agent, site, ann), 'stale');
});

test("the same row or button under another record's title is another one", async ({ agent, site }) => {
  for (const title of ['h2', 'p']) {
    const outline = await agent.open(`<div id=pane></div><script>
      const draw = (order) => (pane.innerHTML = \`<${title}>NAME</${title}><ul><li>Tea ${BUTTON}<li>Cups ${BUTTON}</ul>
        <div>Actions: ${BUTTON.replace('Delete', 'Cancel')}</div>\`.replaceAll('NAME', order));
      draw('Order 7');
    </script>`);
    await run(agent, `draw('Order 8')`);
    for (const ref of [...deleteRefs(outline), refOf(outline, 'Cancel')])
      assert.equal(await reachedBy(agent, site, ref), 'stale');
  }
});

test('when React reuses rows for other records, refs stay with their records', async ({ agent, site }) => {
  site.route(
    '/app.js',
    await bundle(`import { useState } from 'react'; import { createRoot } from 'react-dom/client';
      function App() {
        const [names, setNames] = useState(['Ann', 'Bob', 'Cy', 'Di']);
        const [note, setNote] = useState('open');
        Object.assign(window, { setNames, setNote });
        const remove = (name) => {
          fetch('/hit', { method: 'POST', body: name });
          setNames(names.filter((it) => it !== name));
        };
        return <table><tbody>{names.map((name, n) => <tr key={n}>
          <td>{n + 1}</td><td>{name}</td><td>{note}</td><td><button onClick={() => remove(name)}>Delete</button></td>
        </tr>)}</tbody></table>;
      }
      createRoot(root).render(<App />);`),
  );
  const open = async () => deleteRefs(await agent.open('<div id=root></div><script src="/app.js"></script>'));
  let [ann, bob, cy, di] = await open();
  await run(agent, `setNote('closed')`);
  assert.equal(await reachedBy(agent, site, ann), 'Ann');
  // Each row's number has changed too, so no row reads as it did.
  for (const ref of [ann, bob, cy, di]) assert.equal(await reachedBy(agent, site, ref), 'stale');

  [ann, bob, cy] = await open();
  const scrolled = await run(agent, `setNames(['Ed', 'Flo', 'Cy', 'Gus'])`);
  assert.deepEqual([await reachedBy(agent, site, ann), await reachedBy(agent, site, bob)], ['stale', 'stale']);
  assert.equal(deleteRefs(scrolled).length, 3, scrolled);
  assert.equal(await reachedBy(agent, site, cy), 'Cy');
});

test('a list that rewrites its rows in place takes its refs along', async ({ agent, site }) => {
  const row = `<li><span></span><button onclick="fetch('/hit', { method: 'POST', body: previousSibling.textContent })">Delete</button>`;
  const refs = deleteRefs(
    await agent.open(`<ul>${row.repeat(3)}</ul><script>
      const from = (first) => document.querySelectorAll('span').forEach((it, n) => (it.textContent = 'Row ' + (first + n)));
      from(1);
    </script>`),
  );
  await run(agent, 'from(2)');
  const reached = [];
  for (const ref of refs) reached.push(await reachedBy(agent, site, ref));
  assert.deepEqual(reached, ['stale', 'Row 2', 'Row 3']);
});

test('refs follow rows that were rewritten since the last reply, also by an earlier step', async (context) => {
  const { agent, site, person } = context;
  const url = site.page(`<ul>${'<li><span></span><button>Delete</button>'.repeat(5)}</ul><p id="note"></p><script>
    const names = ['Ann', 'Bob', 'Cy', 'Di', 'Ed', 'Flo', 'Gus', 'Hal', 'Ida', 'Jo'];
    const draw = () => document.querySelectorAll('span').forEach((it, n) => (it.textContent = names[n]));
    document.querySelectorAll('button').forEach((it, n) => {
      it.onclick = () => (fetch('/hit', { method: 'POST', body: names.splice(n, 1) }), draw());
    });
    draw();
  </script>`);
  const [ann, bob, cy, di, ed] = deleteRefs(await agent.ok('navigate', { url }));
  const steps = [ann, bob, di].map((ref) => ({ do: { tool: 'computer', action: 'left_click', ref } }));
  await agent.ok('workflow', { steps });
  assert.deepEqual(
    site.requestsTo('/hit').map(({ body }) => body),
    ['Ann', 'Bob', 'Di'],
  );
  assert.match(await agent.ok('workflow', { action: 'export', runId: 'last' }), /"Ann"[^]*"Bob"[^]*"Di"/);

  // A new element delays the reading of the page until its listeners are known.
  const tab = await person.tab(url);
  await tab.evaluate(`names.shift(); draw(); void (note.innerHTML = '<b>Cy has left</b>')`);
  assert.deepEqual([await reachedBy(agent, site, ed), await reachedBy(agent, site, cy)], ['Ed', 'stale']);
});

test('when most of a page changes, the receipt gives the new page', async ({ agent }) => {
  await agent.open(`<nav>${'<p>Folder'.repeat(8)}</nav><aside><p>Ann<p>Away</aside><main id=view></main>
    <script>view.innerHTML = Array.from({ length: 30 }, (_, n) => '<p>Mail ' + n).join('')</script>`);
  assert.equal(
    contentOf(await run(agent, `view.innerHTML = '<h1>Hello</h1><button>Reply</button>'`)),
    lines`
      most of the page changed, and it now shows:
      navigation ref … 8 lines, unchanged
      complementary ref
       Ann
       Away
      main ref
       # Hello
       button "Reply" ref
    `,
  );
});

test('a row keeps its refs when a popup in it closes', async ({ agent }) => {
  const options = ['Heading', 'Image', 'Quote'].map((name) => `<div role=option>${name}</div>`).join('');
  const outline = await agent.open(`<ul><li>Intro <button>Add</button><li>Body <button>Add</button>
    <input aria-label=Title><div role=listbox onclick="this.remove()">${options}</div></ul>`);
  assert.doesNotMatch(await agent.click('Quote'), /redrawn/);
  await agent.ok('form_input', { ref: refOf(outline, 'Title'), value: 'Kept' });
});
