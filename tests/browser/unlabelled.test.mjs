// Toolbars and sheets that have no ARIA attributes or labels.
import { assert, test } from '../harness/index.mjs';

const ICON = `<img alt=icon width=16 height=16 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`;

test('controls are named by their tooltips, colours and the text that follows them', async ({ agent }) => {
  const outline = await agent.open(`<div title="Bold" style="cursor: pointer; width: 20px">${ICON}</div>
    <div title="Shapes" style="cursor: pointer; width: 20px">${ICON}<div class=handle onclick="" style="height: 5px"></div></div>
    <button>${ICON} Export</button><hr>
    <span title="Font size">${ICON}<span><template shadowrootmode=open><input size=2></template></span></span>
    <div style="cursor: pointer; width: 15px; height: 15px; background-color: #00ff80" class=square></div>
    <p><input type=radio name=order checked><span>Up</span><br><input type=radio name=order> <span>Down</span>`);
  assert.doesNotMatch(outline, /icon/);
  assert.match(
    outline,
    /clickable "Bold"[^]*clickable "Shapes"[^]*button "Export"[^]*textbox ~"Font size"[^]*clickable ~"#00ff80"/,
  );
  assert.match(outline, /radio ~"Up" ref_\d+ checked[^]*radio ~"Down" ref_\d+ unchecked/);
});

test('states that only a class shows are given as guesses', async ({ agent }) => {
  const outline = await agent.open(`<button onclick="this.classList.toggle('pressed')">Bold</button>
    <button class="not-active hover:active">Plain</button><ul><li class=disabled><a href="#paste">Paste</a></ul>`);
  assert.match(outline, /"Plain" ref_\d+\n\[Paste\]ref_\d+ \(~disabled\)/);
  assert.match(await agent.click('Bold'), /~ button "Bold" ref_\d+ ~pressed/);
});

test("a large sheet's empty cells are counted, and its pane stays listed", async ({ agent }) => {
  const row = (n) => `<tr><td onclick="this.textContent += '!'">Row ${n}${'<td>&nbsp;'.repeat(20)}`;
  const rows = Array.from({ length: 60 }, (_, n) => row(n)).join('');
  const outline = await agent.open(
    `<div style="height: 200px; overflow: hidden" onclick="this.append(' ')"><table>${rows}</table></div>`,
  );
  assert.match(outline, /clipped\n \| \[Row 0\]ref_\d+ \| \(20 empty\) \|\n/);
  for (const name of ['Row 1', 'Row 2']) assert.doesNotMatch(await agent.click(name), /clipped/);
});

test('a formula bar that starts to edit on a press is clicked before it is filled', async ({ agent }) => {
  await agent.open(`<input id=bar><p id=cell></p><script>
    let isEditing = false;
    bar.onmousedown = () => (isEditing = true);
    bar.onkeydown = ({ key }) => {
      if (key === 'Enter') [cell.textContent, bar.value] = [isEditing ? 'Holds ' + bar.value : '', ''];
    };
  </script>`);
  assert.match(await agent.ok('form_input', { ref: 'input', value: 'Total', submit: true }), /\+ Holds Total/);
});

test('fields in a table go by its headers, and a label that is a cell stays in its row', async ({ agent }) => {
  const outline = await agent.open(`<table><thead><tr><th><th>Name<th>Type<th>Operator<th>Value<tbody>
    <tr><td><input type=checkbox id=pick><th><label for=pick>total</label><td>int
    <td><select><option title=Equal>=</select><td><input id=fieldID_1></table>
    <p><input type=checkbox id=all><label for=all>Check all</label> <select name=bulk><option>Drop</select>
    <p><button>${ICON.replace('icon', 'Print')} Print</button> <button>Bora Bora</button>`);
  assert.match(outline, /\| total \| int \|[^]*combobox ~"total Operator"[^]*textbox ~"total Value"/);
  assert.match(outline, /combobox ~"bulk"[^]*button "Print" [^]*button "Bora Bora"/);
});

test('a field is not named after its value, its state, a help link or the cell beside it', async ({ agent }) => {
  const outline = await agent.open(`<div><label>Folder type</label> <a href=/help>Help</a>
      <select><option>Send<option>Receive</select><select class="ng-pristine ng-valid unit"><option>kB</select>
      <input type=checkbox name=false class=shared></div>
    <div>Owner</div><div><span aria-live=polite style="position: absolute; clip: rect(0, 0, 0, 0)">Ann selected</span>
      <div class=css-1x2y-control style="border: 1px solid"><div>Ann</div><div><input role=combobox style="border: 0"></div></div></div>
    <div>Team</div><div class=select-box style="border: 1px solid"><span>Sales</span><input role=combobox></div>
    <div role=grid><div role=row><b role=columnheader aria-colindex=2>City</b><b role=columnheader aria-colindex=3>Credit</b></div>
      <div role=row><span role=gridcell aria-colindex=2>Oslo</span><span role=gridcell aria-colindex=3><input></span></div></div>
    <span aria-label="Save rows"><button disabled class=grouped style="height: 20px"></button></span>`);
  assert.deepEqual(
    [...outline.matchAll(/~"(.*?)"/g)].map(([, guess]) => guess),
    ['Folder type', 'unit', 'shared', 'Owner', 'Team', 'Credit', 'Save rows'],
  );
  assert.match(await agent.ok('form_input', { ref: 'Folder type', value: 'Receive' }), /= "Receive"/);
});

test('a dialog without a role is not taken for a link', async ({ agent }) => {
  const outline = await agent.open(`<div style="position: fixed; inset: 0"><div style="width: 300px" onclick="">
    <h4>Remove folder</h4><p>Are you sure?</p><button>Yes</button></div></div>`);
  assert.match(outline, /^#### Remove folder\nAre you sure\?/m);
});

test('a field is not named after another column, another row or its group', async ({ agent }) => {
  const box = '<td><input type=checkbox name=flag>';
  const outline = await agent.open(`<table><thead><tr><th>Pick<th>Email<th><select><option>All</select> Locale
    <th><div><input type=radio>Deny</div><div><input type=radio>Allow</div>Admin<th><input type=checkbox> Upload
    <tbody><tr><td><td>ann@a.test<td>German<td><td>none<tr>${box}<td>bo@a.test<td>French${box}${box}</table>
    <table><tr><th><th>Read<th>Write<tr><th>Wiki${box}${box}</table>
    <fieldset><legend>Width</legend><label title=Thin><input type=radio></label><label title=Bold><input type=radio></label></fieldset>
    <div style="position: relative"><input readonly tabindex=-1 value=Harbour style="position: absolute"><input value=Har></div>`);
  assert.match(outline, /combobox ~"Locale"[^]*French.*\n.*~"flag".*\n.*~"Admin".*\n.*~"Upload"/);
  assert.match(outline, /~"Wiki Read"[^]*~"Wiki Write"[^]*radio ~"Thin"[^]*radio ~"Bold"[^]*= "Har"/);
  assert.doesNotMatch(outline, /Harbour/);
});

test('check marks, crosses and rows of stars are read as values', async ({ agent }) => {
  const icon = (name) => `<span class="glyphicon glyphicon-${name}"></span>`;
  const stars = (lit) => icon('star').repeat(lit) + icon('star-empty').repeat(5 - lit);
  const outline = await agent.open(`<style>.glyphicon::before { content: '\\e013' }</style>
    <table><tr><th>User<th>Password<th>Score<tr><td>Ann<td>${icon('ok')}<td>${stars(4)}
    <tr><td>Bo<td>${icon('remove')}<td>${stars(5)}</table>
    <p style="color: white">${icon('ok')}<p>${icon('ok')} Saved</p>
    <b>Yours</b><div style="cursor: pointer" onclick="children[2].className = 'glyphicon glyphicon-star'">${stars(2)}</div>`);
  assert.match(outline, /Ann \| !\[~check\] \| !\[~4 of 5 stars\] \|\n.*Bo \| !\[~cross\] \| !\[~5 stars, all alike/);
  assert.match(outline, /\|\nSaved\nYours\nclickable ~"Yours" ref_\d+ icon="2 of 5 stars"\n</);
  assert.match(await agent.click('div'), /~ clickable ~"Yours" ref_\d+ icon="3 of 5 stars"/);
  assert.match(await agent.ok('get_page_text', {}), /Ann \| ✓ \| 4 of 5 stars \|\n\| Bo \| ✗/);
  assert.match(await agent.ok('extract', {}), /"Ann","Password":"✓","Score":"4 of 5 stars"/);
});

test('a list whose items have numbered ids is not named after its first', async ({ agent }) => {
  const outline = await agent.open('<div onclick=""><div id=81>Salt River</div><div id=27>Last Road</div></div>');
  assert.match(outline, /\nclickable "Salt River" ref_\d+\nclickable "Last Road"/);
});

test('a field is named after its own item or row, and not after the one above', async ({ agent }) => {
  const outline =
    await agent.open(`<ul role=menu><li role=menuitem>Waiting<li role=menuitem><div><input type=checkbox></div><div>Best</div></ul>
    <table><tr><th>city<td><select><option>NULL</select><td><textarea>Oslo</textarea></table>`);
  assert.deepEqual(
    [...outline.matchAll(/~"(.*?)"/g)].map(([, guess]) => guess),
    ['Best', 'city', 'city'],
  );
  await agent.fails('ambiguous', 'form_input', { ref: 'city', value: 'Bergen' });
});
