// What mail clients and kanban boards are made of: recipient fields, sortable cards, and rows that change on hover.
import { assert, refOf, test } from '../harness/index.mjs';
import { contentOf } from '../harness/outline.mjs';
import { LOG, logOf, valueOf } from './page-log.mjs';

const run = async (agent, script) => contentOf(await agent.ok('javascript_tool', { text: `{ ${script} }; undefined` }));

const recipients = (role) => `<label for=hidden>To</label>
  <textarea id=hidden tabindex=-1 style="position: absolute; opacity: 0; left: -5000px"></textarea>
  <ul id=box style="border: 1px solid"><li><input id=to style="border: 0" ${role}></ul><script>
  const chips = () => [...box.querySelectorAll('span')].map((it) => it.textContent);
  to.onchange = () => {
    const parts = to.value.split(/, */);
    for (const part of parts.filter((it) => it.includes('@')))
      to.parentNode.insertAdjacentHTML('beforebegin', '<li style="background: #eee"><span>' + part + '</span><a></a>');
    to.value = parts.filter((it) => !it.includes('@')).join();
  };
  to.onkeydown = ({ key }) => void (key === 'Backspace' && !to.value && to.parentNode.previousSibling?.remove());
</script>`;

test('a combobox that makes chips of its text gets each value once, and keeps its caption', async ({ agent }) => {
  await agent.open(recipients('role=combobox aria-expanded=false'));
  const fill = (value, more) => agent.ok('form_input', { ref: '#to', value, ...more });
  assert.match(await fill('ann@a.test, bob@b.test'), /^chose "ann@a.test, bob@b.test" in combobox ~"To"/);
  await fill('cy@c.test', { append: true });
  assert.deepEqual(await valueOf(agent, 'chips()'), ['ann@a.test', 'bob@b.test', 'cy@c.test']);
  await fill('di@d.test');
  assert.deepEqual(await valueOf(agent, 'chips()'), ['di@d.test']);
  await agent.fails('value_rejected', 'form_input', { ref: '#to', value: 'ed@e.test, nobody' });
});

test('a plain field that makes chips says what it shows', async ({ agent }) => {
  await agent.open(recipients(''));
  await agent.ok('form_input', { ref: 'To', value: 'ann@a.test' });
  const reply = await agent.ok('form_input', { ref: '#to', value: 'bob@b.test' });
  assert.match(reply, /^added to textbox ~"To" ref_\d+, which shows "ann@a.test, bob@b.test"/);
  assert.deepEqual(await valueOf(agent, 'chips()'), ['ann@a.test', 'bob@b.test']);
});

test('a value that a chip field drops does not cost it an earlier chip', async ({ agent }) => {
  await agent.open(recipients(''));
  await agent.ok('form_input', { ref: '#to', value: 'ann@a.test' });
  await run(agent, `to.oninput = () => (to.value = '')`);
  await agent.fails('value_rejected', 'form_input', { ref: '#to', value: 'nobody' });
  assert.deepEqual(await valueOf(agent, 'chips()'), ['ann@a.test']);
});

test('a label whose `for` names nothing stands for the field after it', async ({ agent }) => {
  await agent.open('<hr><label for="tags[]">Tags</label><input type=hidden><input id=tags name=labels>');
  await agent.ok('form_input', { ref: 'label', value: 'urgent' });
  assert.equal(await valueOf(agent, 'tags.value'), 'urgent');
});

test('a dropdown is set, or found to lack an option, without closing a dialog that Escape closes', async ({
  agent,
}) => {
  await agent.open(`<div id=modal style="position: fixed; inset: 0"><div><input aria-label=Title>
    <div id=face role=combobox aria-label=Colour aria-expanded=false aria-controls=list tabindex=0></div></div></div>
    <div id=list role=listbox hidden style="position: fixed; top: 60px">
      <div role=option aria-selected=true>Red</div><div role=option aria-selected=false>Green</div></div><script>
    const show = (name) => (face.innerHTML = '<div><div></div><div>' + name + '</div></div>');
    const open = (isOpen) => ((list.hidden = !isOpen), (face.ariaExpanded = isOpen));
    show('Red');
    modal.onmousedown = ({ target }) => open(face.contains(target));
    list.onclick = ({ target }) => (show(target.textContent), open(false));
    onkeydown = ({ key }) => key === 'Escape' && modal.remove();
  </script>`);
  await agent.ok('form_input', { ref: 'Colour', value: 'Green' });
  await agent.fails('value_rejected', 'form_input', { ref: 'Colour', value: 'Blue' });
  assert.deepEqual(await valueOf(agent, '[face.textContent, list.hidden]'), ['Green', true]);
});

test('a select that adds a field and resets itself has not refused the choice', async ({ agent }) => {
  await agent.open(`<select id=add aria-label=Add><option value="">Add a field…<option>Phone<option>Fax</select><script>
    add.onchange = () => {
      if (add.value === 'Phone') add.insertAdjacentHTML('afterend', '<input aria-label=Phone>');
      add.selectedIndex = 0;
    };
  </script>`);
  assert.match(await agent.ok('form_input', { ref: '#add', value: 'Phone' }), /^chose "Phone"[^]*\+ textbox "Phone"/);
  await agent.fails('value_rejected', 'form_input', { ref: '#add', value: 'Fax' });
});

test('a select may reset itself once the server has answered, and a late refusal keeps its receipt', async ({
  agent,
  site,
}) => {
  site.route('/choices', 'none');
  await agent.open(`<select id=add aria-label=Add><option value="">Add a filter…<option>Owner<option>Size<option>Age
    </select><select id=size aria-label=Unit><option value=""><option>kg</select><script>
    add.onchange = async () => {
      await fetch('/choices');
      const name = add.value;
      add.insertAdjacentHTML('afterend', name === 'Age' ? '<p>Not in your plan' : '<input aria-label=' + name + '>');
      add.selectedIndex = 0;
    };
    onchange = ({ target }) => {
      if (target.ariaLabel !== 'Owner') return;
      size.selectedIndex = 0;
      target.insertAdjacentHTML('afterend', '<input aria-label=Team>');
    };
  </script>`);
  assert.match(await agent.ok('form_input', { ref: '#add', value: 'Owner' }), /\+ textbox "Owner"/);
  const fill = (...fields) => ({ fields: fields.map(([ref, value]) => ({ ref, value })) });
  await agent.ok('form_input', fill(['#add', 'Size'], ['[aria-label=Size]', '3']));
  const refusal = await agent.fails('value_rejected', 'form_input', { ref: '#add', value: 'Age' });
  assert.match(refusal, /\+ Not in your plan[^]*GET \/choices/);
  assert.doesNotMatch(refusal, /set combobox/);
  // Here it is the next field that resets the select.
  await agent.fails('value_rejected', 'form_input', fill(['#size', 'kg'], ['[aria-label=Owner]', 'Ann']));
});

test("a drag lands on the right side in a list that places items by the pointer's direction", async ({ agent }) => {
  const cards = (names) => [...names].map((name) => `<div class=card><a href=#>${name}</a><br>.</div>`).join('');
  await agent.open(`<style>.list { float: left; width: 200px } .list > * { height: 60px; user-select: none }</style>
    <div class=list>${cards('ABC')}</div><div class=list id=right>${cards('DEF')}</div><script>
    const gap = Object.assign(document.createElement('div'), { className: 'sortable-placeholder' });
    let held, lastY;
    onmousedown = (event) => {
      event.preventDefault();
      [held, lastY] = [event.target.closest('.card'), event.y];
      held.after(gap);
      held.style.cssText = 'position: absolute; pointer-events: none; left: 500px';
    };
    onmousemove = ({ target, y }) => {
      if (held && y !== lastY) target.closest('.card')?.[y > lastY ? 'after' : 'before'](gap);
      lastY = y;
    };
    onmouseup = () => (gap.replaceWith(held), (held.style.cssText = ''), (held = null));
  </script>`);
  for (const [start_ref, position, ref, order] of [
    ['A', 'before', 'F', 'DEAF'],
    ['A', 'before', 'E', 'DAEF'],
    ['F', 'after', 'D', 'DFAE'],
  ]) {
    await agent.ok('computer', {
      action: 'left_click_drag',
      start_ref: `text=${start_ref}`,
      ref: `text=${ref}`,
      position,
    });
    assert.equal(await valueOf(agent, `right.textContent.replaceAll('.', '')`), order);
  }
});

const BOARD = `<div id=board></div><script>
  const card = (name) => '<div style="cursor: pointer; height: 80px"><a href="/' + name + '">' + name +
    '</a><p>Due soon</p><button>Edit</button></div>';
  const draw = (...columns) => (board.innerHTML = '<table><tr><th>Open<th>Doing<th>Done<tr>' +
    columns.map((names) => '<td>' + names.map(card).join('')).join('') + '</table>');
  draw(['Logo', 'Copy', 'Forms', 'Search'], ['Blog', 'Menu', 'Icons', 'Fonts'], []);
</script>`;

test("a board's cards are listed under their columns, and a card's move names its new place", async ({ agent }) => {
  const page = contentOf(await agent.open(BOARD));
  assert.match(
    page,
    /cell "Open" ref\n {2}clickable[^]*Search[^]*cell "Doing" ref\n[^]*Blog[^]*cell "Done" ref empty$/,
  );
  const changes = await run(agent, `draw(['Logo', 'Copy', 'Forms'], ['Search', 'Blog', 'Menu', 'Icons', 'Fonts'], [])`);
  assert.match(changes, /^~ clickable "Search.*" ref \(moved after "cell \\"Doing\\""\)$/m);
  assert.doesNotMatch(changes, /Logo|Blog|Due soon$/m);
});

test('wrappers that add nothing to their controls are not listed', async ({ agent }) => {
  const page = await agent.open(`<div role=menuitem><button>Reply</button></div><label for=receipt>Receipt</label>
    <input id=receipt type=checkbox hidden><label for=receipt style="display: block; height: 20px; cursor: pointer"></label>`);
  assert.equal(contentOf(page), 'button "Reply" ref\ncheckbox "Receipt" ref unchecked');
});

test('when a board is redrawn, its receipt names only the card that has moved', async ({ agent }) => {
  await agent.open(BOARD);
  const changes = await run(agent, `draw(['Copy', 'Forms', 'Logo', 'Search'], ['Blog', 'Menu', 'Icons', 'Fonts'], [])`);
  assert.match(changes, /^~ clickable "Logo.*" ref \(moved after "Forms.*"\)\n~ cell "Done" ref empty \(redrawn\)$/);
});

const treeRow = (name) => `<div draggable=true><div style="cursor: pointer"><div></div>${name}</div></div>`;

test('rows have not moved when their box starts or stops scrolling', async ({ agent }) => {
  await agent.open(`<main><div id=tree style="max-height: 120px; overflow: auto">${['Casts', 'Schemas'].map(treeRow).join('')}
    <div id=more hidden style="height: 200px">Tables</div></div></main>`);
  for (const hidden of [false, true]) {
    const changes = await run(agent, `more.hidden = ${hidden}`);
    assert.match(changes, /Tables/);
    assert.doesNotMatch(changes, /moved/);
  }
});

test('a new row is not taken for another that has gone, and a row that moves goes by its words', async ({ agent }) => {
  await agent.open(`<div id=tree></div><p>One<p>Two<p>Three</p><div id=tabs>${treeRow('Register')}</div>`);
  const changes = await run(agent, `tabs.replaceChildren(); tree.innerHTML = '${treeRow('Local')}'`);
  assert.match(changes, /^\+ draggable ref\n\+ {2}clickable "Local" ref$/m);
  assert.doesNotMatch(changes, /moved/);
  await run(agent, `tree.firstChild.firstChild.firstChild.remove()`);
  assert.doesNotMatch(await run(agent, `tabs.append(tree.firstChild)`), /"clickable/);
});

const INBOX = `${LOG}<style>
    .size, tr:hover .date { display: none } tr:hover .size { display: inline }
    .unread::before { content: '●'; float: left }
  </style><p><a id=folder href=/inbox>Inbox 26</a></p><table>${[
    ['Monday', 'Lunch', '<span class=unread title=Unread onclick="log(0)"></span>'],
    ['Tuesday', 'Invoice', '<span title=Draft></span>'],
    ['Friday', 'Offsite', ''],
  ]
    .map(
      ([day, subject, icon], n) => `<tr><td><span class=date>${day}</span><span class=size>${n + 4} kB</span>
        <td>${icon}<a href="/${n}" onclick="log('${subject}'); return false">${subject}</a><td><button>Flag</button>`,
    )
    .join('')}</table>`;

test('a row keeps its refs when hovering swaps its details, and shows the icons that have a tooltip', async ({
  agent,
}) => {
  const page = await agent.open(INBOX);
  assert.match(page, /!\[Unread\] ?\[Lunch\]/);
  assert.doesNotMatch(page, /Draft/);
  for (const subject of ['Lunch', 'Invoice', 'Lunch', 'Invoice']) await agent.click(refOf(page, subject));
  assert.deepEqual(await logOf(agent), ['Lunch', 'Invoice', 'Lunch', 'Invoice']);
  assert.equal(await run(agent, `folder.textContent = 'Inbox 25'`), '~ [Inbox 25]ref (was 26)');
});

test("extract infers no columns from a record's closed menu", async ({ agent }) => {
  const row = (
    name,
  ) => `<div class=task><a class=menu href=#>Menu</a><ul hidden><li><a href="/close/${name}">Close</a></ul>
    <a class=title href="/${name}">${name}</a><span class=owner>Owner of ${name}</span></div>`;
  await agent.open(['Logo', 'Copy', 'Forms', 'Search'].map(row).join(''));
  const reply = await agent.ok('extract', {});
  assert.match(reply, /"title":"Logo"/);
  assert.doesNotMatch(reply, /\/close\/|menu_url/);
});

test('a row that is dragged by its first cell drops on the right side of another', async ({ agent, site }) => {
  const rows = ['Rent', 'Travel', 'Dining'].map(
    (name) => `<div style="display:flex;height:40px" ondragover="event.preventDefault()"
      ondrop="fetch('/dropped', { method: 'POST', body: event.clientY - this.offsetTop < 20 ? 'before' : 'after' })">
      <div draggable=true style="width:200px">${name}</div><div style="width:100px">0.00</div></div>`,
  );
  await agent.open(rows.join(''));
  await agent.ok('computer', { action: 'left_click_drag', start_ref: 'Dining', ref: 'Travel', position: 'before' });
  assert.equal((await site.received('/dropped')).body, 'before');
});
