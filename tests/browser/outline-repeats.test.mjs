// A view that comes back is folded, and has its old refs. What a click did is judged by what the page's server got.
import { assert, refOf, test } from '../harness/index.mjs';
import { contentOf } from '../harness/outline.mjs';

const NAMES = [
  'Ann',
  'Bob',
  'Cy',
  'Di',
  'Ed',
  'Flo',
  'Gus',
  'Hal',
  'Ida',
  'Jo',
  'Kim',
  'Lu',
  'Max',
  'Ned',
  'Oz',
  'Pia',
];
const button = (label, record) =>
  `<button onclick="fetch('/hit', { method: 'POST', body: '${record}' })">${label}</button>`;
const row = (name) =>
  `<li><a href="/people/${name}">${name}</a> owes us for tea <input type=checkbox aria-label=Paid>${button('Delete', name)}`;
const listOf = (names, title = 'People') => `<h1>${title}</h1><ul>${names.map(row).join('')}</ul>`;
const deleteRefs = (reply) => [...reply.matchAll(/"Delete" (ref_\d+)/g)].map(([, ref]) => ref);

async function reachedBy(agent, site, ref) {
  const count = site.requestsTo('/hit').length;
  const { failed, code } = await agent.call('computer', { action: 'left_click', ref });
  if (failed) return code;
  await site.received('/hit', count + 1);
  return site.requestsTo('/hit').at(-1).body;
}

/** Each opens a list. The `roundTrip` that it returns leaves the list, and comes back to a list with other content. */
const APPS = {
  async 'another document'(agent, site) {
    let html = listOf(NAMES);
    const url = site.route('/list', (_, response) => (response.setHeader('cache-control', 'no-store'), html));
    site.route('/people/Ann', '<h1>Ann</h1><a href="/list">Return</a>');
    const roundTrip = async (next) => {
      await agent.click('Ann');
      html = next;
      return agent.click('Return');
    };
    return { first: await agent.ok('navigate', { url }), roundTrip };
  },
  async 'the same document'(agent, site) {
    site.route('/next', '');
    const url = site.route(
      '/list',
      `<div id=view>${listOf(NAMES)}</div><script>onclick = async (event) => {
        if (!event.target.href) return;
        event.preventDefault();
        history.pushState(0, '', event.target.href);
        const isList = location.pathname === '/list';
        view.innerHTML = isList ? await (await fetch('/next')).text() : '<h1>Ann</h1><a href="/list">Return</a>';
      }</script>`,
    );
    const roundTrip = async (next) => {
      await agent.click('Ann');
      site.route('/next', next);
      return agent.click('Return');
    };
    return { first: await agent.ok('navigate', { url }), roundTrip };
  },
};

for (const [name, open] of Object.entries(APPS)) {
  test(`a list that comes back in ${name} is folded, and each ref reaches its own row`, async ({ agent, site }) => {
    const { first, roundTrip } = await open(agent, site);
    const names = NAMES.map((it) => (it === 'Hal' ? 'Zed' : it));
    const reply = await roundTrip(listOf(names));
    assert.equal(reply.match(/^ *… \d+ lines as before, same refs, from ref_\d+$/gm).length, 2, reply);
    assert.match(reply, /\[Zed\]ref_\d+ owes us for tea\n checkbox.*\n button "Delete"/);
    assert.doesNotMatch(reply, /Bob|Hal|Kim/);
    const refs = deleteRefs(first);
    for (const n of [0, 6, 7, 8, 15])
      assert.equal(await reachedBy(agent, site, refs[n]), NAMES[n] === 'Hal' ? 'stale_ref' : NAMES[n]);
    assert.equal(deleteRefs(await agent.ok('read_page')).length, NAMES.length);
  });

  test(`a row that a receipt changed is shown again in ${name}`, async ({ agent, site }) => {
    const { first, roundTrip } = await open(agent, site);
    assert.match(await agent.click(first.match(/\[Hal\].*\n.*(ref_\d+)/)[1]), /"Paid" \S+ checked/);
    assert.match(await roundTrip(listOf(NAMES)), /as before[^]*\[Hal\].*\n checkbox "Paid" \S+ unchecked/);
  });

  test(`the same rows under another title in ${name} get new refs`, async ({ agent, site }) => {
    const { first, roundTrip } = await open(agent, site);
    assert.doesNotMatch(await roundTrip(listOf(NAMES, 'Suppliers')), /as before/);
    assert.equal(await reachedBy(agent, site, deleteRefs(first)[3]), 'stale_ref');
  });
}

test("a button in no row does not pass to another record's page", async ({ agent, site }) => {
  const links = NAMES.map((name) => `<p><a href="/people/${name}">All about ${name}</a>`).join('');
  let who = 'Ann';
  const page = () => `<div>${links}</div><p>Letter to ${who}</p>${button('Burn', who)}<a href="/next">Next</a>`;
  const url = site.route('/letter', (_, response) => (response.setHeader('cache-control', 'no-store'), page()));
  site.route('/next', (_, response) => response.writeHead(302, { location: url }).end());
  const first = await agent.ok('navigate', { url });
  who = 'Bob';
  assert.match(
    contentOf(await agent.click('Next')),
    /^… 15 lines as before.*\n.*Pia\]ref\nLetter to Bob\nbutton "Burn"/,
  );
  assert.equal(await reachedBy(agent, site, refOf(first, 'Burn')), 'stale_ref');
});

test('going back folds the page, but reloading it or opening it again does not', async ({ agent, site }) => {
  const url = site.page(listOf(NAMES));
  await agent.ok('navigate', { url });
  for (const again of ['reload', url]) assert.doesNotMatch(await agent.ok('navigate', { url: again }), /as before/);
  await agent.open('<p>Elsewhere');
  assert.match(await agent.ok('navigate', { url: 'back' }), /as before/);
});

test('controls that only have new refs share a line', async ({ agent }) => {
  await agent.open(`<div id=pane></div><script>
    const draw = (name) => (pane.innerHTML = '<p>' + name + '</p><button>Reply</button><button>Burn</button>');
    draw('Ann');
  </script>`);
  const reply = await agent.ok('javascript_tool', { text: `void draw('Bob')` });
  assert.match(contentOf(reply), /^~ button "Reply" ref, button "Burn" ref \(redrawn\)$/m);
});

test('a receipt folds the part of a side pane that is out of view, and its ref reads it', async ({ agent }) => {
  const items = Array.from({ length: 90 }, (_, n) => `<p><a href="/mail/${n}">Mail ${n}</a>`).join('');
  const page = (width) => `<div style="float:left;width:${width};height:90vh;overflow:auto">${items}</div>
    ${'<p>Words beside it'.repeat(10)}`;
  const reply = await agent.open(page('20vw'));
  const [, count, ref_id] = reply.match(/… (\d+) more lines; read_page with ref_id (ref_\d+)\nWords beside it/);
  assert.equal(reply.match(/Mail \d+/g).length + Number(count), 90);
  assert.match(await agent.ok('read_page', { ref_id }), /Mail 89/);
  assert.match(await agent.ok('read_page'), /Mail 89/);
  assert.match(await agent.open(page('60vw')), /Mail 89/);
});
