// A failure loses nothing, and nothing is done twice.
import { held } from '../harness/held.mjs';
import { assert, test } from '../harness/index.mjs';
import { slowly } from '../harness/pages.mjs';

test('a failed action still tells the changes, tabs and errors that were waiting', async ({ agent, person, site }) => {
  person.mayLoseFocus();
  const trouble = held();
  site.route('/trouble', trouble.route);
  const page = `<button>Save</button><button onclick="this.textContent = 'Started'; start()">Start</button>
    <script>const start = () => setTimeout(() => { console.error('PAYMENT-FAILED'); window.open('/popup');
      document.body.insertAdjacentHTML('beforeend', '<div style="position: fixed; inset: 0; background: #fff8">Card declined</div>'); fetch('/shown') }, 1500)</script>`;
  for (const [n, [code, target]] of [
    ['covered', 'Save'],
    ['not_found', 'Absent'],
  ].entries()) {
    await agent.open(page);
    await agent.click('Start');
    await site.received('/shown', n + 1);
    await site.received('/popup', n + 1);
    const failure = await agent.fails(code, 'computer', { action: 'left_click', ref: target });
    for (const news of [/\+ Card declined/, /opened tab \d+/, /PAYMENT-FAILED/]) assert.match(failure, news);
    assert.doesNotMatch(await agent.ok('computer', { action: 'wait', duration: 0 }), /declined|opened|PAYMENT/);
  }
});

const BOARD = `<button id="card" style="width: 120px; height: 60px">Card</button>
  <div id="columns" style="margin-top: 100px"><button style="width: 200px; height: 100px">Done</button></div>
  <script>let isHeld = false, isDrawn = false;
    card.onpointerdown = () => { isHeld = true; fetch('/down') };
    onpointermove = () => { if (isHeld && !isDrawn) { isDrawn = true; columns.innerHTML = columns.innerHTML } }</script>`;

test('a failure after a press says so, and a workflow does not press again', async ({ agent, site }) => {
  await agent.open(BOARD);
  const drag = { action: 'left_click_drag', start_ref: 'Card', ref: 'Done' };
  assert.match(
    await agent.fails('stale_ref', 'computer', drag),
    /Before that: pressed the button on button "Card"[^]*GET \/down/,
  );

  await agent.open(BOARD);
  const step = {
    do: { tool: 'computer', ...drag, start_ref: { locators: ['#card'] }, ref: { locators: ['#columns button'] } },
  };
  assert.match(await agent.fails('stale_ref', 'workflow', { steps: [step] }), /pressed the button on button "Card"/);
  assert.equal(site.requestsTo('/down').length, 2);
});

test('text is typed once when its suggestions are drawn anew', async ({ agent, site }) => {
  await agent.open(`<style>@keyframes in { from { transform: translateY(30px) } } .first { animation: in .5s }</style>
    <input id="to" aria-label="To" role="combobox" aria-controls="list" value="Bob, "><ul id="list" role="listbox"></ul>
    <script>let timer; const draw = (name) => { list.className = name; list.innerHTML = '<li role="option">Ann Lee</li>' };
      to.oninput = () => { draw('first'); clearTimeout(timer); timer = setTimeout(draw, 300, '') };
      list.onclick = () => { fetch('/picked', { method: 'POST', body: to.value }); to.value = 'Bob, Ann Lee'; list.innerHTML = '' }</script>`);
  const args = { ref: { locators: ['#to'] }, value: 'Ann', append: true, pick: 'Ann Lee' };
  await agent.ok('workflow', { steps: [{ do: { tool: 'form_input', ...args } }] });
  assert.deepEqual(
    site.requestsTo('/picked').map(({ body }) => body),
    ['Bob, Ann'],
  );
});

test('a redirect loop is named, and can be left', async ({ agent, site }) => {
  const away = site.route('/away', slowly('<h1>Away</h1>', 300));
  const next = `location.replace('?' + Math.random())`;
  for (const script of [next, `setTimeout(() => ${next}, 100)`, `setInterval(() => ${next}, 50)`]) {
    for (const waitUntil of [undefined, 'none']) {
      const looping = await agent.ok('navigate', {
        url: site.page(`<p>Signing in</p><script>${script}</script>`),
        waitUntil,
      });
      if (!waitUntil && script === next) assert.match(looping, /still pending: the page keeps redirecting itself/);
      assert.match(await agent.ok('navigate', { url: away }), /now at \S+\/away 200[^]*# Away/);
    }
  }
});

test('a navigation that ends on a blank page fails', async ({ agent, site }) => {
  const url = site.page(`<script>location.replace('about:blank')</script>`);
  assert.match(await agent.fails('navigation_failed', 'navigate', { url }), /tab is blank/);
});

test('a cancelled navigation stops loading', async ({ agent, site }) => {
  await agent.open('<h1>Here</h1>');
  let closed;
  const url = site.route('/never', (_, response) => void (closed = new Promise((done) => response.on('close', done))));
  const cancel = new AbortController();
  const navigating = agent.call('navigate', { url }, { signal: cancel.signal });
  await site.received('/never');
  cancel.abort();
  await assert.rejects(navigating);
  await closed;
  assert.match(await agent.ok('read_page'), /# Here/);
});

test('a popup that closes on a click does not invite a second try', async ({ agent, site, person }) => {
  person.mayLoseFocus();
  const popup = site.page(`<button onclick="opener.document.body.append('Inserted'); window.close()">Insert</button>`);
  await agent.open(`<button onclick="window.open('${popup}', 'pick', 'width=400,height=300')">Pick</button>`);
  const tabId = Number((await agent.click('Pick')).match(/opened tab (\d+)/)[1]);
  const { text } = await agent.call('computer', { action: 'left_click', ref: 'Insert', tabId });
  assert.match(text, /^clicked|may have happened/m);
});
