import { assert, HOSTS, refOf, test } from '../harness/index.mjs';
import { contentOf, lines } from '../harness/outline.mjs';

/** The changes in the receipt of a script that returns nothing. */
async function changesBy(agent, script) {
  const reply = await agent.ok('javascript_tool', { text: `{ ${script} }; undefined` });
  return contentOf(reply.split('before this action')[0]);
}
const changesByClick = async (agent, ref) => contentOf((await agent.click(ref)).split('before this action')[0]);

/** Enough other content that only what may have changed is read again. */
const BALLAST = `<aside>${'<p>Other <b>words</b></p>'.repeat(1500)}</aside>`;

for (const [size, ballast] of Object.entries({ small: '', large: BALLAST })) {
  test(`additions, removals, edits and reorders on a ${size} page`, async ({ agent }) => {
    await agent.open(`<p id=total>Total: 1 item</p><ul id=list><li>Ann<li>Bob<li>Cy<li>Di</ul>
      <button id=go disabled>Go</button><input id=field aria-label=Town><div id=spot></div><x-a></x-a>${ballast}
      <script>const root = document.querySelector('x-a').attachShadow({ mode: 'closed' });</script>`);
    for (const [script, expected] of Object.entries({
      "total.textContent = 'Total: 2 items'": '~ Total: 2 items (was 1 item)',
      'list.append(list.firstChild)': '~ Ann (moved after "Di")',
      'list.firstChild.remove()': '- Bob',
      'go.disabled = false': '~ button "Go" ref (was disabled)',
      "field.value = 'Uji'": '~ textbox "Town" ref = "Uji"',
      "field.value = 'Old Town'": '~ textbox "Town" ref = "Old Town" (was "Uji")',
      "field.value = 'New Town'": '~ textbox "Town" ref = "New Town" (was "Old Town")',
      "field.value = 'New York'": '~ textbox "Town" ref = "New York" (was "New Town")',
      "field.value = 'Fair ' + 'la '.repeat(20) + 'Isle'": `~ textbox "Town" ref = "Fair ${'la '.repeat(20)}Isle" (was "New York")`,
      "field.value = field.value.replace('Fair', 'Far')": `~ textbox "Town" ref = "Far ${'la '.repeat(20)}Isle" (was Fair)`,
      "spot.innerHTML = '<p role=alert>Failed</p><p>Retry</p>'; spot.lastChild.addEventListener('click', Object)":
        '+ alert "Failed"\n+ clickable "Retry" ref',
      'spot.hidden = true': '- alert "Failed"\n- clickable "Retry"',
      "root.innerHTML = '<a href=/in>Inside</a>'": '+ [Inside]ref',
      'go.outerHTML = go.outerHTML': '',
      'getSelection().selectAllChildren(total)': 'selection: "Total: 2 items"',
      'list.innerHTML = list.innerHTML; list.dataset.x = 1': '',
    })) {
      assert.equal(await changesBy(agent, script), expected, script);
    }
  });

  test(`changes made by CSS alone on a ${size} page`, async ({ agent }) => {
    await agent.open(`<style>
        .panel, .tip, .help, .sale { display: none }
        :checked ~ .panel, .owner:hover .tip, form:focus-within .help, .on .sale { display: block }
      </style>
      <form><input aria-label=Mail><p class=help>We never share it</form>
      <div class=owner><button>Info</button><p class=tip>A tip</p></div>
      <button popovertarget=pop>Open</button><button onclick="document.body.className = 'on'">Sale</button>
      <input type=checkbox aria-label=Show>${ballast}<p class=panel>Panel</p>
      <div><div><p class=sale>Half price</p><div popover id=pop>Popped</div></div></div>`);
    assert.match(await changesByClick(agent, 'Mail'), /^\+ We never share it$/m);
    assert.match(await changesByClick(agent, 'Show'), /^~ checkbox "Show" ref checked\n\+ Panel$/m);
    assert.equal(contentOf(await agent.ok('computer', { action: 'hover', ref: 'Info' })), '+ A tip');
    assert.match(await changesByClick(agent, 'Sale'), /^\+ Half price$/m);
    assert.match(await changesByClick(agent, 'Open'), /^~ button "Open" ref expanded\n\+ Popped$/m);
  });
}

test('changes in frames are reported with refs that work', async ({ agent, site }) => {
  const inner = site.page(
    `<script>onmessage = () => document.body.innerHTML = '<button>Framed</button>'</script>`,
    HOSTS[1],
  );
  await agent.open(`<iframe src="${inner}"></iframe><iframe hidden srcdoc="<p>unseen"></iframe>`);
  const text = `frames[1].document.body.append('unseen'); frames[0].postMessage(0, '*'); await new Promise((done) => setTimeout(done, 100))`;
  const reply = await agent.ok('javascript_tool', { text });
  assert.equal(contentOf(reply), '+ button "Framed" ref');
  assert.equal(contentOf(await agent.ok('read_page', { ref_id: refOf(reply, 'Framed') })), 'button "Framed" ref');
});

test('a change too large for its budget keeps what matters and counts the rest', async ({ agent }) => {
  await agent.open('<div id=spot></div>');
  const changes = await changesBy(
    agent,
    `spot.innerHTML = '<p>A row of several words</p>'.repeat(5000) + '<p role=alert>Done</p>'`,
  );
  const [, leftOut] = changes.match(/\+ alert "Done"\n… (\d+) more changes/);
  assert.equal(changes.match(/^\+ A row/gm).length + Number(leftOut), 5000);
});

test('clocks and pollers stay out of receipts, but not what an action does to them', async ({ agent, site }) => {
  await agent.open(`<p>Time <span id=clock></span>, basket <span id=basket>0</span></p><p id=count></p><ul id=feed></ul>
    <p id=unread></p><button onclick="n += 1000; draw()">Jump</button>
    <script>
      let [n, waiting, most] = [0, 5, 7];
      const draw = () => (count.textContent = 'Count ' + n + ' of ' + most);
      setInterval(() => {
        clock.textContent = new Date().toISOString();
        feed.insertAdjacentHTML('beforeend', '<li><a href=/x>Tick ' + ++n + '</a>');
        if (feed.children.length > 3) feed.firstChild.remove();
        unread.textContent = 'Unread: ' + waiting;
        draw();
        navigator.sendBeacon('/tick');
      }, 50);
    </script>`);
  const afterTicks = async (act) => {
    await site.received('/tick', site.requestsTo('/tick').length + 5);
    return act();
  };
  const slowly = (script) =>
    afterTicks(() => changesBy(agent, `${script}; await new Promise((done) => setTimeout(done, 120))`));
  await slowly('');
  assert.doesNotMatch(
    await afterTicks(() => agent.ok('javascript_tool', { text: 'undefined' })),
    /Time|Count|Tick|Unread/,
  );
  assert.equal(await slowly(''), '');
  assert.match(await slowly('basket.textContent = 1'), /^~ Time \S+ basket 1 \(was .*\)$/);
  assert.match(await slowly('most = 8'), /^~ Count \d+ of 8 /);
  assert.equal(await slowly('waiting = 4'), '~ Unread: 4 (was 5)');
  assert.equal(await slowly(`feed.insertAdjacentHTML('afterend', '<p>Mine')`), '+ Mine');
  assert.match(await afterTicks(() => changesByClick(agent, 'Jump')), /^~ Count 1\d{3} /m);
});

test('a ticker stays out when the page stalls, or draws its step along with a click', async ({ agent, site }) => {
  await agent.open(`<p id=ticks></p><p id=out></p>
    <button onclick="for (const end = Date.now() + 600; Date.now() < end; ); setTimeout(say, 150, 'Stalled')">Stall</button>
    <button onclick="tick(); say('Flushed')">Flush</button><button onclick="tick()">Add</button>
    <button onclick="n += 500; tick(); say('Jumped')">Jump</button>
    <script>
      let n = 0;
      const [tick, say] = [() => (ticks.textContent = 'Ticks: ' + ++n), (text) => (out.textContent = text)];
      setInterval(() => tick() && navigator.sendBeacon('/tick'), 50);
    </script>`);
  const changesOf = async (name) => {
    await site.received('/tick', site.requestsTo('/tick').length + 5);
    return changesByClick(agent, name);
  };
  assert.equal(await changesOf('Stall'), '+ Stalled');
  assert.equal(await changesOf('Flush'), '~ Flushed (was Stalled)');
  assert.match(await changesOf('Add'), /^~ Ticks: \d+ /);
  assert.match(await changesOf('Jump'), /^~ Ticks: [5-9]\d\d /);
});

test('a counter that only actions change is never taken for a clock', async ({ agent }) => {
  await agent.open(
    `<button onclick="setTimeout(() => out.textContent = 'Holds ' + (window.n = (window.n ?? 0) + 1), 20)">Add</button><p id=out>`,
  );
  for (let n = 1; n <= 8; n++) assert.match(await changesByClick(agent, 'Add'), new RegExp(`^[+~] Holds ${n}\\b`));
});

test('focus that moves is reported, and a selected secret is masked', async ({ agent }) => {
  await agent.open('<button>First</button><input type=password aria-label=Key value=hunter2>');
  assert.equal(await changesByClick(agent, 'First'), '');
  assert.equal(
    contentOf(await agent.ok('computer', { action: 'key', text: 'Tab' })),
    lines`
      focus: textbox "Key" ref
      selection: "[masked]"
    `,
  );
});

test('receipts of random edits to a large page add up to a fresh reading of it', async ({ agent }) => {
  await agent.open(`<div id=stage></div>${BALLAST}<script>
    let [seed, word] = [42, 0];
    const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
    const pick = (list) => list[random(list.length)];
    const shapes = ['<div>W</div>', '<p>W <b>W</b></p>', '<span>W </span>', '<ul><li>W</li><li>W</li></ul>', '<h3>W</h3>',
      '<table><tr><td>W</td><td>W</td></tr></table>', '<button>W</button>', '<nav><a href=/x>W</a></nav>',
      '<details><summary>W</summary><p>W</p></details>', '<label><input type=checkbox hidden>W</label>'];
    const html = () => pick(shapes).replace(/W/g, () => ' w' + ++word + ' ');
    const any = () => pick([...stage.querySelectorAll('div, p, span, li, h3, td, nav, details')]) ?? stage;
    const edits = [
      (it) => it.insertAdjacentHTML(pick(['afterbegin', 'beforeend']), html()),
      (it) => it.insertAdjacentHTML('beforeend', html()),
      () => stage.insertAdjacentHTML('beforeend', html()),
      (it) => it.matches('td') || it.remove(),
      (it) => it.toggleAttribute(pick(['hidden', 'open'])),
      (it) => (it.style.display = pick(['inline', 'block', 'contents', ''])),
      (it) => (it.style.visibility = pick(['hidden', 'visible', ''])),
      (it, other = any()) => it.contains(other) || it.matches('td') || other.append(it),
      (it) => it.append(' w' + ++word + ' '),
    ];
    const edit = () => { for (let n = 1 + random(3); n--; ) { const it = any(); if (it !== stage) pick(edits)(it); } };
    for (let n = 0; n < 25; n++) stage.insertAdjacentHTML('beforeend', html());
  </script>`);
  const wordsIn = (text) => new Set(text.match(/\bw\d+/g));
  const visible = async () => wordsIn(await agent.ok('read_page', { ref_id: '#stage', max_chars: 100_000 }));
  let before = await visible();
  for (let round = 0; round < 120; round++) {
    const changes = await changesBy(agent, 'edit()');
    const after = await visible();
    const told = wordsIn(changes);
    const message = `round ${round}:\n${changes}`;
    for (const word of after) assert.ok(before.has(word) || told.has(word), `${word} came untold in ${message}`);
    for (const word of before)
      assert.ok(after.has(word) || told.has(word) || changes.includes('…'), `${word} went untold in ${message}`);
    for (const word of wordsIn(changes.match(/^\+.*/gm)?.join() ?? ''))
      assert.ok(after.has(word), `${word} is not there in ${message}`);
    before = after;
  }
  // A new style sheet has the whole page read again and compared with what the edits left.
  assert.equal(await changesBy(agent, `document.head.append(document.createElement('style'))`), '');
});

test('a large page reports what a distant rule shows, and a line says which words it lost', async ({ agent }) => {
  await agent.open(`<style>body:has(#more:not(:checked)) #terms { display: none }</style>
    <label><input type=checkbox id=more>More</label>${BALLAST}
    <footer><div><div><p id=terms>Small print</p></div></div><p id=drink>Green iced tea</p></footer>${BALLAST}`);
  assert.match(await changesByClick(agent, '#more'), /^\+ Small print$/m);
  assert.equal(await changesBy(agent, `drink.textContent = 'Green tea'`), '~ Green tea (without iced)');
  assert.equal(await changesBy(agent, `document.styleSheets[0].insertRule('#drink { display: none }')`), '- Green tea');
  assert.equal(await changesBy(agent, `document.styleSheets[0].deleteRule(0)`), '+ Green tea');
});

test('an added option replaces nothing, and a moved row says which row it follows', async ({ agent }) => {
  const row = (name) => `<li id=${name}><button>${name}</button> <button>Sort</button>`;
  await agent.open(`<select id=list multiple aria-label=Columns><option>Id<option>Date</select>
    <ul>${['New', 'Open', 'Done', 'Shut'].map(row).join('')}</ul>
    <button onclick="list.add(new Option('Owner')); Done.after(New)">Change</button>`);
  const receipt = await agent.click('Change');
  assert.match(receipt, /"Date", "Owner"$/m);
  assert.match(receipt, /"New" .*\(moved after button "Sort" in "Done/);
});

test('a row of fields that moves is placed by the value of the row before it', async ({ agent }) => {
  const row = (value) => `<div><input aria-label=Tag value=${value}><button id=${value}>Up</button></div>`;
  await agent.open(`<h5>Tags</h5><div id=tags>${['alpha', 'beta', 'gamma'].map(row).join('')}</div>
    <script>tags.onclick = ({ target: { parentNode: row } }) => row.previousElementSibling.before(row)</script>`);
  assert.match(await agent.click('#gamma'), /"gamma" \(moved after "alpha"\)|"beta" \(moved after "gamma"\)/);
});

test('a check mark stays with its own row when rows of fields are redrawn in another order', async ({ agent }) => {
  await agent.open(`<div id=rows></div><button onclick="draw(['bob', 1], ['eve', 1])">Save</button><script>
    const row = ([name, writes]) => \`<div><div><input aria-label=Who value="\${name}"></div>
      <div><label><input type=checkbox \${writes ? 'checked' : ''}>write</label></div></div>\`;
    const draw = (...all) => (rows.innerHTML = all.map(row).join(''));
    draw(['eve', 1], ['', 0])</script>`);
  assert.match(await agent.click('Save'), /"bob".*\n\+ checkbox "write" ref_\d+ checked/);
});

test('a changed figure comes with its caption, and a new list keeps its nesting', async ({ agent }) => {
  await agent.open(`<div><p>Failures</p><p id=share>0%</p></div><div id=out></div>
    <button onclick="share.textContent = '7%'; out.innerHTML = '<ul><li>Admin<ul><li>Report</ul><li>Shop</ul>'">Go</button>`);
  assert.match(await agent.click('Go'), /~ 7% \(was 0%\) in "Failures 7%"\n\+ Admin\n\+ {2}Report\n\+ Shop/);
});

test('of redrawn links that read the same, none is picked as the new one', async ({ agent }) => {
  await agent.open(`<button onclick="draw('Home', 'Team', 'Shop')">Expand</button><div id=names></div><div id=menus></div>
    <script>const draw = (...all) => {
      names.innerHTML = all.map((name) => '<div>' + name + '</div>').join('');
      menus.innerHTML = '<div><a href=#>Options</a></div>'.repeat(all.length);
    }; draw('Home', 'Shop')</script>`);
  assert.equal((await agent.click('Expand')).match(/\+ \[Options\]/g).length, 3);
});

test("a link's old words come without its markup, and a checkbox without a label with its row", async ({ agent }) => {
  await agent.open(`<a href=# onclick="this.textContent = 'Collapse all'; return false">Expand all</a>
    <table>${['Ann', 'Bob'].map((name) => `<tr><td><input type=checkbox name=rowid id=${name}><td>${name}`).join('')}</table>`);
  assert.match(await agent.click('Expand all'), /\(was Expand\)/);
  assert.match(await agent.click('#Bob'), /checked in "Bob"/);
});
