// Fields that a page builds itself. tests/apps/widgets.test.mjs has the wide sweep.
import { assert, bundle, refOf, test } from '../harness/index.mjs';
import { LOG, logOf, valueOf } from './page-log.mjs';

const fill = (agent, ref, value, more) => agent.ok('form_input', { ref, value, ...more });
const refuses = (agent, ref, value, more) => agent.fails('value_rejected', 'form_input', { ref, value, ...more });

test("MUI's controls are listed, and reach React's state before the form is sent", async ({ agent, site }) => {
  site.route(
    '/app.js',
    await bundle(`import { useState } from 'react'; import { createRoot } from 'react-dom/client';
    import { Autocomplete, MenuItem, Slider, TextField } from '@mui/material';
    import { DateField, LocalizationProvider } from '@mui/x-date-pickers';
    import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
    const towns = ['Paris', 'Paris, Texas', 'Uji'];
    function App() {
      const [state, setState] = useState({ town: 'Uji', plan: 'Basic' });
      window.state = state;
      const set = (key, value) => setState((state) => ({ ...state, [key]: value }));
      const send = (event) => (event.preventDefault(), fetch('/sent', { method: 'POST', body: JSON.stringify(state) }));
      return <form onSubmit={send}>
        <TextField select label="Plan" value={state.plan} onChange={(e) => set('plan', e.target.value)}>
          {['Basic', 'Premium'].map((name) => <MenuItem key={name} value={name}>{name}</MenuItem>)}</TextField>
        <Slider aria-label="Level" defaultValue={10} step={5} onChangeCommitted={(_, value) => set('level', value)} />
        <LocalizationProvider dateAdapter={AdapterDayjs}><DateField label="Due" onChange={(day) => set('due', day?.format('YYYY-MM-DD'))} /></LocalizationProvider>
        <Autocomplete options={towns} value={state.town} onChange={(_, value) => set('town', value)} renderInput={(params) => <TextField {...params} label="Town" />} />
        <button>Send</button></form>;
    }
    createRoot(root).render(<App />);`),
  );
  const page = await agent.open('<div id="root"></div><script src="/app.js"></script>');
  assert.match(page, /slider "Level" ref_\d+ = "10"/);
  assert.match(await refuses(agent, refOf(page, 'Town'), 'Rome', { submit: true }), /no option "Rome"[^]*"Paris"/);
  assert.equal(await valueOf(agent, 'state.town'), 'Uji');
  const fields = [
    { ref: page.match(/combobox "Plan[^"]*" (ref_\d+)/)[1], value: 'Premium' },
    { ref: refOf(page, 'Level'), value: 65 },
    { ref: refOf(page, 'Due'), value: '2031-12-24' },
    { ref: refOf(page, 'Town'), value: 'Paris' },
  ];
  await agent.ok('form_input', { fields, submit: true });
  const sent = { town: 'Paris', plan: 'Premium', level: 65, due: '2031-12-24' };
  assert.deepEqual(JSON.parse((await site.received('/sent')).body), sent);
  assert.equal(site.requestsTo('/sent').length, 1);
});

test('Tom Select takes its options, and flatpickr a day that is years away', async ({ agent, site }) => {
  site.route(
    '/app.js',
    await bundle(`import TomSelect from 'tom-select'; import flatpickr from 'flatpickr';
    import select from 'tom-select/dist/css/tom-select.css'; import calendar from 'flatpickr/dist/flatpickr.css';
    document.head.append(Object.assign(document.createElement('style'), { textContent: select + calendar }));
    window.widgets = [new TomSelect('#one'), new TomSelect('#some'), flatpickr('#day', { dateFormat: 'd.m.Y', defaultDate: '05.03.2030', disable: ['25.12.1984'] })];`),
  );
  const options = '<option value="a" selected>Apple<option value="b">Pear<option value="c">Plum';
  await agent.open(`<label for="one">Fruit</label><select id="one">${options}</select>
    <label for="some">Basket</label><select id="some" multiple>${options}</select>
    <input id="day" aria-label="Born"><script src="/app.js"></script>`);
  assert.match(await fill(agent, '#one-ts-control', 'Pear'), /^chose "Pear"/);
  await agent.ok('javascript_tool', {
    text: `one.nextElementSibling.onmousedown = () => (window.wasPressed = true); 0`,
  });
  await fill(agent, '#some-ts-control', ['Pear', 'Plum']);
  assert.equal(await valueOf(agent, '!!window.wasPressed'), false, "the other select's choice is no option");
  assert.match(await fill(agent, 'Born', '1984-12-24'), /^set textbox "Born" ref_\d+ to "24.12.1984"/);
  assert.match(await refuses(agent, 'Born', '1984-12-25'), /does not offer 1984-12-25/);
  const state = '[widgets[0].getValue(), widgets[1].getValue().toSorted(), widgets[2].selectedDates[0].toDateString()]';
  assert.deepEqual(await valueOf(agent, state), ['b', ['b', 'c'], 'Mon Dec 24 1984']);
});

test('a dropdown that ignores the choice is refused, and its form is not sent', async ({ agent, site }) => {
  for (const face of ['Basic', '']) {
    await agent.open(`<form action="/sent"><div id="box" role="combobox" tabindex="0" aria-label="Plan" aria-controls="list"
        style="height: 20px" onclick="list.hidden = false">${face}</div>
      <ul id="list" role="listbox" hidden onclick="this.hidden = true"><li role="option" aria-selected="${!!face}">Basic<li role="option" aria-selected="false">Premium</ul>
      <button>Order</button></form>`);
    assert.match(await refuses(agent, 'Plan', 'Premium', { submit: true }), /did not take the value/);
  }
  assert.deepEqual(site.requestsTo('/sent'), []);
});

test('a search box takes any text, and its suggestions are left alone', async ({ agent, site }) => {
  await agent.open(`${LOG}<form role="search" action="/found"><input name="words" role="combobox" aria-label="Search" aria-controls="list" oninput="list.hidden = false">
    <ul id="list" role="listbox" hidden onclick="log('chose')"><li role="option">tea</ul></form>`);
  assert.match(await fill(agent, 'Search', 'tea'), /^set combobox/);
  assert.deepEqual(await logOf(agent), []);
  await fill(agent, 'Search', 'green tea', { submit: true });
  assert.equal((await site.received('/found')).query.words, 'green tea');
});

test('a dropdown without ARIA is set, and a button is not taken for one', async ({ agent }) => {
  await agent.open(`${LOG}<style>.menu { display: none; position: absolute; background: white } .open .menu { display: block }</style>
    <div id="size" style="width: 150px" onclick="this.classList.toggle('open')"><div id="face">Small</div>
      <div class="menu" onclick="log(face.textContent = event.target.textContent)"><div>Small</div><div>Large</div></div></div>
    <p style="margin-top: 90px"><button onclick="log('deleted')">Delete</button>`);
  assert.match(await fill(agent, '#size', 'Large'), /^chose "Large"/);
  assert.match(await fill(agent, '#face', 'Small'), /^chose "Small"/);
  assert.match(await refuses(agent, 'Delete', 'Large'), /not a field/);
  assert.deepEqual(await logOf(agent), ['Large', 'Small']);
});

test('a hidden range input that commits when a key is let go is listed and set', async ({ agent }) => {
  const page =
    await agent.open(`${LOG}<div>Minimum<div style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%)">
    <input type="range" aria-label="Least" max="1000" step="10" value="0" onkeyup="log(this.value)"></div></div>`);
  await fill(agent, refOf(page, 'Least'), 500);
  await refuses(agent, refOf(page, 'Least'), 505);
  assert.deepEqual(await logOf(agent), ['500']);
});

test('a click on an option of a native select chooses it', async ({ agent }) => {
  await agent.open(
    `${LOG}<select aria-label="Country" onchange="log(this.value)"><option>Chile<option>Peru<option disabled>Mu</select>`,
  );
  assert.match(await agent.click('Peru'), /^chose option "Peru" ref_\d+ in combobox "Country"/);
  await agent.fails('value_rejected', 'computer', { action: 'left_click', ref: 'Mu' });
  assert.deepEqual(await logOf(agent), ['Peru']);
});

test('a date goes in in the format that the title of its field names', async ({ agent }) => {
  await agent.open('<input aria-label=Day title="Date format: dd/mm/yyyy">');
  assert.match(await agent.ok('form_input', { ref: 'Day', value: '2025-03-04' }), /"04\/03\/2025"/);
});

test('a hidden select is set through the dropdown that loads its options', async ({ agent, site }) => {
  site.route(
    '/app.js',
    await bundle(`import TomSelect from 'tom-select'; import css from 'tom-select/dist/css/tom-select.css';
    document.head.append(Object.assign(document.createElement('style'), { textContent: css }));
    const load = (_, done) => setTimeout(() => done(['York', 'New York'].map((text) => ({ text, value: text }))), 200);
    window.towns = new TomSelect('#town', { load, plugins: ['remove_button'] });`),
  );
  await agent.open('<select id="town" multiple><option selected>York</select><script src="/app.js"></script>');
  assert.match(await fill(agent, '#town', '["New York"]'), /^chose "New York"/);
  assert.deepEqual(await valueOf(agent, 'towns.getValue()'), ['New York']);
});

test('a list that marks its choices with an icon ends with just those asked for', async ({ agent }) => {
  await agent.open(`<button id=face aria-expanded=false></button>
    <div id=popup hidden style="position: absolute; background: white"><input id=search><div id=list role=listbox></div></div>
    <script>const chosen = new Set(['Texas']); let highlighted = 'Ohio', isDeaf = false;
    const draw = () => {
      face.textContent = chosen.size + ' chosen';
      const names = ['Ohio', 'Texas', 'York', 'Utah'].filter((name) => name.includes(search.value)).slice(0, 3);
      list.innerHTML = names.map((name) => '<div cmdk-item role=option aria-selected=' + (name === highlighted) + '>' +
        (chosen.has(name) ? '<svg class="lucide-check" width=9 height=9></svg>' : '') + name + '</div>').join('');
    };
    const show = (isOpen) => { popup.hidden = !(face.ariaExpanded = isOpen, isOpen); draw() };
    face.onclick = () => show(true); onkeyup = ({ key }) => key === 'Escape' && show(false); search.oninput = draw; draw();
    list.onclick = ({ target }) => { highlighted = target.closest('div').textContent; isDeaf || chosen.delete(highlighted) || chosen.add(highlighted); draw() };
    </script>`);
  for (const names of [['Ohio', 'York'], ['York'], ['Utah']]) {
    await fill(agent, '#face', names);
    assert.deepEqual(await valueOf(agent, '[...chosen]'), names);
  }
  await agent.ok('javascript_tool', { text: 'isDeaf = true' });
  assert.match(await refuses(agent, '#face', 'Texas'), /did not take the value/);
});

test("a range's ends pass each other, and Ant Design's cascader and colour picker are set", async ({ agent, site }) => {
  site.route(
    '/app.js',
    await bundle(`import { createRoot } from 'react-dom/client'; import { Cascader, ColorPicker, Slider } from 'antd';
    window.state = {};
    const options = [{ value: 'f', label: 'Fruit', children: [{ value: 'p', label: 'Plum' }] }];
    createRoot(root).render(<>
      <Slider range defaultValue={[2, 4]} ariaLabelForHandle={['From', 'To']} onChangeComplete={(it) => (state.range = it)} />
      <ColorPicker className="tint" defaultValue="#000000" onChange={(it) => (state.tint = it.toHexString())} />
      <Cascader id="kind" options={options} onChange={(it) => (state.kind = it)} /></>);`),
  );
  await agent.open('<div id="root" style="margin: 40px"></div><script src="/app.js"></script>');
  await fill(agent, 'From', '[6, 9]');
  await fill(agent, '.tint', '#1a73e8');
  await fill(agent, '#kind', 'Fruit / Plum');
  assert.deepEqual(await valueOf(agent, 'state'), { range: [6, 9], tint: '#1a73e8', kind: ['f', 'p'] });
});

test('a slider without ARIA is stepped until the input beside it has the value', async ({ agent }) => {
  await agent.open(`<label for=span>Span</label><div class=range-slider><span id=line tabindex=0>line</span>
      <b class=handle onclick="moved = 0">from</b> <b class=handle onclick="moved = 1">to</b></div>
    <input id=span readonly hidden value="20;40" data-min=0 data-max=100><script>const ends = [20, 40]; let moved;
    line.onkeydown = ({ key }) => { ends[moved] += key === 'ArrowRight' ? 5 : -5; setTimeout(() => (span.value = ends.join(';')), 50) }</script>`);
  await fill(agent, '#span', [10, 70]);
  assert.match(await refuses(agent, '#span', '30'), /such as \[10, 70\]/);
  assert.match(await refuses(agent, '#span', [10, 500]), /from 0 to 100/);
  assert.deepEqual(await valueOf(agent, 'ends'), [10, 70]);
});

test('a slider that disappears on the way to its value is not reported as filled', async ({ agent }) => {
  await agent.open('<div id=level role=slider tabindex=0 aria-valuenow=0 onkeydown="this.remove()">Level</div>');
  assert.match(await agent.fails('outcome_unknown', 'form_input', { ref: '#level', value: 9 }), /stopped short/);
});

/** A dropdown that holds its list, keeps its caption, and lists its choices after itself once it is closed. */
const sidebarDropdown = (hasMarks) => `<style>#list { position: absolute; background: #fff } #list a { display: flex }
    .check { visibility: hidden; width: 9px; background: red } .checked .check { visibility: visible }</style>
  <div id=field role=combobox tabindex=0 aria-controls=list aria-expanded=false>
    <a style="display: flex"><b>Labels</b><i>*</i></a>
    <div id=list role=listbox hidden><input placeholder=Filter>${['bug', 'docs', 'urgent']
      .map(
        (name) =>
          `<a href="#" id=${name}>${hasMarks ? '<i class=check></i>' : ''}<div>${name}</div><div>About ${name}s</div></a>`,
      )
      .join('')}</div></div><div id=after>None</div>
  <script>
    const chosen = () => [...list.querySelectorAll('.checked')].map((it) => it.id);
    const show = (open) => {
      list.hidden = !open; field.ariaExpanded = open; field.className = open ? 'open' : '';
      if (!open) after.innerHTML = chosen().map((it) => '<p>' + it).join('') || 'None';
    };
    field.onkeydown = ({ key }) => key === 'Escape' && show(false);
    field.onclick = (event) => {
      event.preventDefault();
      const row = event.target.closest('#list a');
      row?.classList.toggle('checked');
      row?.blur();
      show(!row || ${hasMarks});
    };
  </script>`;

test('a dropdown that lists its choice after itself is read back there', async ({ agent }) => {
  await agent.open(sidebarDropdown(false));
  assert.match(await fill(agent, '#field', 'docs'), /^chose "docs" in [^;]*$/m);
  assert.deepEqual(await valueOf(agent, 'chosen()'), ['docs']);
});

test('an open list inside its dropdown is not its value, and its filter is not the field', async ({ agent }) => {
  await agent.open(sidebarDropdown(true));
  assert.doesNotMatch(await agent.click('#field'), /combobox.*= ".*urgent/);
  await fill(agent, '#field', 'bug');
  await fill(agent, '#field', ['bug', 'urgent']);
  assert.deepEqual(await valueOf(agent, 'chosen()'), ['bug', 'urgent']);
  await fill(agent, '#field', 'urgent');
  assert.equal(await valueOf(agent, 'after.innerText'), 'urgent');
});

test('a suggestion keeps its highlighted word whole, and may lead elsewhere', async ({ agent }) => {
  await agent.open(`<label><input id=field role=combobox aria-controls=list placeholder="Go to"><ul id=list role=listbox hidden>
    <li role=option>Food:<span style="display: inline-block">Rest</span>aurant</li></ul></label>
    <script>
      field.oninput = () => (list.hidden = false);
      list.onclick = (event) => {
        event.preventDefault();
        list.innerHTML = field.value = '';
        history.pushState(null, '', '/restaurant');
      };
    </script>`);
  assert.match(await agent.ok('computer', { action: 'type', ref: '#field', text: 'R' }), /combobox "Go to"/);
  const reply = await fill(agent, '#field', 'Food', { pick: 'true' });
  assert.match(reply, /^chose "Food:Restaurant" in [^]*now at \S+\/restaurant/);
});

test('a multi-select that only its class marks takes commas, and is not named after a choice', async ({ agent }) => {
  await agent.open(`<h4>Product</h4><div class="select-multiple" style="border:1px solid" onclick="show(true)">
      <span id=chips><span class=tag>Oar</span></span><input id=field role=combobox readonly aria-controls=list style="border:0">
    </div><div id=list role=listbox hidden></div>
    <script>
      const chosen = new Set(['Oar']);
      const show = (open) => { list.hidden = !open; field.ariaExpanded = open };
      field.onkeydown = () => show(false);
      for (const name of ['Oar', 'Rope', 'Sail']) {
        const option = Object.assign(document.createElement('div'), { role: 'option', textContent: name });
        list.append(option);
        option.ariaSelected = chosen.has(name);
        option.onclick = () => {
          if (!chosen.delete(name)) chosen.add(name);
          option.ariaSelected = chosen.has(name);
          chips.innerHTML = [...chosen].map((it) => '<span class=tag>' + it + '</span>').join(' ');
          field.focus();
        };
      }
    </script>`);
  assert.match(await fill(agent, '#field', 'Rope, Sail'), /^chose "Rope", "Sail" in combobox ~"Product"/);
  assert.deepEqual(await valueOf(agent, '[...chosen]'), ['Rope', 'Sail']);
});

test('a message that repeats the search is not taken for an option', async ({ agent }) => {
  await agent.open(`<button id=field role=combobox aria-label=Tags aria-owns=list aria-expanded=false>None</button>
    <div id=popup hidden style="position: absolute"><input id=query><ul id=list role=listbox aria-multiselectable=true></ul></div>
    <script>
      const chosen = new Set();
      const show = (open) => { popup.hidden = !open; field.ariaExpanded = open };
      const draw = () => {
        const names = ['Oar', 'Rope', 'Sail'].filter((name) => name.includes(query.value));
        const rows = names.map((name) => '<li role=option aria-selected=' + chosen.has(name) + '>' + name);
        list.innerHTML = rows.join('') || '<li>No results for "' + query.value + '"';
      };
      field.onclick = () => { show(true); draw() };
      query.oninput = draw;
      addEventListener('keydown', ({ key }) => key === 'Escape' && show(false));
      list.onclick = ({ target }) => {
        if (!target.role) return;
        target.ariaSelected = !chosen.delete(target.textContent) && !!chosen.add(target.textContent);
        field.textContent = [...chosen].join(', ');
      };
    </script>`);
  assert.match(await fill(agent, '#field', 'Rope, Sail'), /^chose "Rope", "Sail"/);
  assert.deepEqual(await valueOf(agent, '[...chosen]'), ['Rope', 'Sail']);
});

test('a list that closes after the first of several choices says which were not made', async ({ agent }) => {
  for (const close of [`field.oninput = () => box.remove()`, 'box.hidden = true']) {
    await agent.open(`<p id=chosen></p><div id=box><input id=field role=combobox aria-label=Regions aria-controls=list>
      <div id=list role=listbox aria-multiselectable=true></div></div><script>
      field.oninput = () => (list.innerHTML = ['North', 'West'].filter((it) => it.includes(field.value)).map((it) => '<div role=option>' + it + '</div>').join(''));
      list.onmousedown = (e) => e.preventDefault();
      list.onclick = (e) => { chosen.append(e.target.textContent); field.value = list.innerHTML = ''; ${close} }</script>`);
    const { text, failed } = await agent.call('form_input', { ref: 'Regions', value: ['North', 'West'] });
    assert.ok(failed, text);
    assert.match(text, /Before that: chose "North"/);
    assert.doesNotMatch(text, /nothing was/);
  }
});

test("a missing option is not blamed on the widget's own placeholder", async ({ agent }) => {
  await agent.open(`<div class=select-control style="display: grid; border: 1px solid; width: 300px" onmousedown="event.preventDefault(); field.focus(); draw()">
    <div id=hint style="grid-area: 1/1; z-index: 1">Select</div>
    <div style="grid-area: 1/1"><input id=field role=combobox aria-label=Column aria-controls=list style="width: 2px; border: 0; padding: 0"></div></div>
    <div id=list role=listbox></div><script>
    const draw = () => (list.innerHTML = 'price'.includes(field.value) ? '<div role=option>price</div>' : '');
    field.oninput = draw;
    field.onblur = () => (field.value = list.innerHTML = '')</script>`);
  assert.match(await refuses(agent, 'Column', 'quantity'), /has no option "quantity"[^]*"price"/);
});

test('a suggestion that a toast partly covers is picked', async ({ agent }) => {
  await agent.open(`<input aria-label=Action oninput="menu.hidden = false"><p id=out></p>
    <ul id=menu role=listbox hidden style="position: absolute; top: 30px; width: 400px; padding: 0; list-style: none">
    <li><a href=# style="display: block" onclick="out.textContent = 'Opened'">Shipments</a></ul>
    <div style="position: fixed; left: 190px; top: 20px; width: 300px; height: 90px; background: teal">Saved</div>`);
  assert.match(await fill(agent, 'Action', 'Ship', { pick: 'Shipments' }), /Opened/);
});

test('an option whose checkbox is ticked already stays chosen', async ({ agent }) => {
  await agent.open(`<div id=face role=combobox aria-label=Regions aria-controls=menu aria-expanded=false tabindex=0>us</div>
    <div id=menu role=menu hidden>${['eu', 'us', 'apac'].map((it) => `<div role=menuitem><label style="display: block"><input type=checkbox value=${it} ${it === 'us' ? 'checked' : ''}>${it}</label></div>`).join('')}</div><script>
    const show = (isOpen) => { menu.hidden = !isOpen; face.ariaExpanded = isOpen };
    const chosen = () => [...menu.querySelectorAll(':checked')].map((it) => it.value).join(', ');
    face.onclick = () => show(menu.hidden);
    onkeydown = (e) => e.key === 'Escape' && show(false);
    menu.onchange = () => (face.textContent = chosen() || 'Select a region')</script>`);
  for (const value of ['us', 'us, apac', 'eu']) {
    await fill(agent, 'Regions', value);
    assert.equal(await valueOf(agent, 'chosen()'), value);
  }
});
