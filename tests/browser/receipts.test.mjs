import { held } from '../harness/held.mjs';
import { assert, bundle, refOf, test } from '../harness/index.mjs';
import { opOf, pageWith, slowly } from '../harness/pages.mjs';

/** A ticker is known for one once it has been seen ticking between calls. */
const someMorePolls = (site) => site.received('/poll', site.requestsTo('/poll').length + 5);

test('a receipt holds the change, with refs ready to use, and no more', async ({ agent, site }) => {
  await agent.open(
    pageWith(
      `out.innerHTML = '<button onclick="fetch(\\'/paid\\', { method: \\'POST\\' })">Check out</button>'`,
      '<p>Unrelated prose',
    ),
  );
  const receipt = await agent.click('Go');
  assert.match(
    receipt,
    /^clicked button "Go" ref_\d+ · op_\d+\n<page \w+ \S+>\n\+ button "Check out" ref_\d+\n<\/page \w+>$/,
  );
  assert.match(await agent.click(refOf(receipt, 'Check out')), /\nrequests: POST \/paid 200 req_\d+/);
  assert.equal(site.requestsTo('/paid').length, 1);
  await agent.open(pageWith(''));
  assert.match(await agent.click('Go'), /\nnothing changed$/);
});

const CHAINS = {
  'a timer and a slow request': `setTimeout(async () => show(await (await fetch('/slow.txt')).text()), 300)`,
  'requests in a row, by await': `await fetch('/slow.txt?1');\n await fetch('/slow.txt?2');\n show(await (await fetch('/slow.txt?3')).text())`,
  XMLHttpRequest: `const x = new XMLHttpRequest(); x.onload = () => setTimeout(show, 50, x.response); x.open('GET', '/slow.txt'); x.send()`,
  'timers in a row': `for (let n = 0; n < 4; n++) await new Promise((r) => setTimeout(r, 120)); show('Result')`,
  'one long timer': `setTimeout(show, 1000, 'Result')`,
  'animation frames': `for (let n = 0; n < 8; n++) await new Promise(requestAnimationFrame); show('Result')`,
  'an interval that ends': `let n = 0; const i = setInterval(() => ++n === 4 && (clearInterval(i), show('Result')), 60)`,
  'a microtask and a message': `queueMicrotask(() => { const c = new MessageChannel(); c.port1.onmessage = () => fetch('/slow.txt').then((r) => r.text()).then(show); c.port2.postMessage(0) })`,
  'a transition': `out.textContent = 'Fading'; out.offsetTop; out.style = 'transition: opacity .3s; opacity: .5'; out.ontransitionend = () => show('Result')`,
  'a lazily loaded module': `show((await import('/module.js')).default)`,
};

test('a click returns with a result that comes through any chain', async ({ agent, site, t }) => {
  site.route('/slow.txt', slowly('Result', 150));
  site.route('/module.js', slowly('export default "Result"', 150));
  for (const [name, script] of Object.entries(CHAINS)) {
    await t.test(name, async () => {
      await agent.open(pageWith(script));
      const receipt = await agent.click('Go');
      assert.match(receipt, /\+ Result/);
      assert.doesNotMatch(receipt, /pending|inferred/);
    });
  }
});

test('typing returns with the debounced result, having asked once', async ({ agent, site }) => {
  site.route('/search', ({ query }) => `Found ${query.q}`);
  await agent.open(`<input aria-label="Search" oninput="clearTimeout(window.t); t = setTimeout(async () =>
    (out.textContent = await (await fetch('/search?q=' + this.value)).text()), 250)"><p id="out">`);
  const receipt = await agent.ok('computer', { action: 'type', ref: 'Search', text: 'green' });
  assert.match(receipt, /Found green[^]*requests: GET \/search\?q=green 200 req_\d+$/);
});

test('timers that are long or cleared are not waited for', async ({ agent }) => {
  await agent.open(
    pageWith(`setTimeout(show, 4000, 'Too late'); const guard = setTimeout(() => {}, 1000); clearTimeout(guard);
      window.due = performance.now() + 1000; show('At once')`),
  );
  assert.match(await agent.click('Go'), /\+ At once\n<\/page \w+>$/);
  assert.match(await agent.ok('javascript_tool', { text: 'performance.now() < due' }), /\ntrue\n/);
});

test('what the page does anyway neither delays nor fills a receipt', async ({ agent, site }) => {
  site.route('/poll', 'ok');
  site.route('/long', () => {});
  site.route('/save.txt', slowly('Saved', 200));
  await agent.open(
    pageWith(
      `show(await (await fetch('/save.txt')).text() + ' ' + ++window.saves)`,
      `<p id="clock"></p><div style="animation: spin .3s infinite">Spinner</div><style>@keyframes spin { to { transform: rotate(1turn) } }</style>
      <script>saves = 0; let n = 0; setInterval(() => (clock.textContent = 'Tick ' + ++n), 30);
        (async function poll() { for (;;) { await fetch('/poll?t=' + Date.now()); await new Promise((r) => setTimeout(r, 40)) } })();
        (function draw() { requestAnimationFrame(draw) })(); fetch('/long'); new EventSource('/long?events')</script>`,
    ),
  );
  await someMorePolls(site);
  for (let round = 1; round <= 3; round++) {
    const receipt = await agent.click('Go');
    assert.match(receipt, new RegExp(`Saved ${round}[^]*\nrequests: GET /save.txt 200 req_\\d+$`));
    assert.doesNotMatch(receipt, /Tick|poll|long|pending/);
  }
});

test('a loop that the action starts is not waited for without end', async ({ agent, site }) => {
  site.route('/poll', 'ok');
  await agent.open(
    pageWith(`show('Watching'); (function poll() { fetch('/poll').then(() => setTimeout(poll, 50)) })()`),
  );
  const receipt = await agent.click('Go');
  assert.match(receipt, /Watching/);
  assert.doesNotMatch(receipt, /pending/);
});

test('a chain of requests with timers between its steps is not taken for a loop', async ({ agent, site }) => {
  site.route('/step', slowly(200));
  site.route('/slow', slowly(1400));
  for (const steps of [
    `for (let n = 0; n < 8; n++) { await fetch('/step?' + n); await pause(0); await pause(0) }`,
    `await pause(50); await fetch('/slow'); await pause(50); await fetch('/step'); await pause(50)`,
  ]) {
    const pause = '<script>const pause = (ms) => new Promise((go) => setTimeout(go, ms))</script>';
    await agent.open(pageWith(`show('Draft'); (async () => { ${steps}; show('Form ready') })()`, pause));
    assert.match(await agent.click('Go'), /Form ready/);
  }
});

test("a click event that the page makes up causes no error in the page's name", async ({ agent }) => {
  await agent.open(pageWith(`out.dispatchEvent(new Event('click', { bubbles: true })); show('Switched')`));
  assert.doesNotMatch(await agent.click('Go'), /console error/);
});

test("a hidden panel's controls are not said to be redrawn as those of another", async ({ agent }) => {
  const panel = (id, more) => `<div id=${id} ${more}><p>${id}</p><button>New</button><button>Delete</button></div>`;
  await agent.open(
    pageWith('Addresses.hidden = true; Notes.hidden = false', panel('Addresses', '') + panel('Notes', 'hidden')),
  );
  assert.match(await agent.click('Go'), /"New" ref_\d+, button "Delete" ref_\d+ \(not the earlier one/);
});

test("the paste shortcut outside a field reaches the page's own handler", async ({ newAgent }) => {
  const agent = await newAgent();
  await agent.open(pageWith('', `<script>onkeydown = (e) => e.key === 'v' && show('Moved 2 files')</script>`));
  assert.match(await agent.ok('computer', { action: 'key', text: 'cmd+v' }), /Moved 2 files[^]*no text was pasted/);
});

test("a new row's button is not said to be that of a removed row, moved", async ({ agent }) => {
  const card = (name) => `<div><h5>${name}</h5><button>Delete</button></div>`;
  const swap = `cards.lastChild.remove(); cards.insertAdjacentHTML('afterbegin', '${card('gamma')}')`;
  await agent.open(pageWith(swap, `<div id=cards>${['alpha', 'delta', 'beta'].map(card).join('')}</div>`));
  const receipt = await agent.click('Go');
  assert.match(receipt, /^\+ button "Delete"/m);
  assert.doesNotMatch(receipt, /moved/);
});

test('a moved focus does not hide that the page changed its looks', async ({ agent }) => {
  await agent.open(pageWith(`document.body.style.background = 'tan'; field.focus()`, '<button id=field>Next</button>'));
  assert.match(await agent.click('Go'), /focus: button "Next"[^]*changed styles/);
});

test('at the cap a receipt says what is pending, and the rest is told once, later', async ({ agent, site }) => {
  const answer = held('Finally');
  site.route('/stuck', answer.route);
  await agent.open(
    pageWith(`show(await (await fetch('/stuck')).text()); console.error('Late trouble'); fetch('/shown')`),
  );
  assert.match(await agent.click('Go'), /still pending: GET \/stuck req_\d+/);
  answer.release();
  await site.received('/shown');
  const hover = () => agent.ok('computer', { action: 'hover', ref: 'Go' });
  assert.match(await hover(), /before this action:[^]*Finally[^]*Late trouble/);
  assert.doesNotMatch(await hover(), /Finally|trouble/);
});

test('a request whose body is never read does not hold up the receipt', async ({ agent, site }) => {
  site.route('/unread', (_, response) => response.setHeader('cache-control', 'no-store').end('ignored'));
  await agent.open(pageWith(`await fetch('/unread'); show('Sent')`));
  assert.doesNotMatch(await agent.click('Go'), /pending/);
});

test('a streamed answer is waited for to its end', async ({ agent, site }) => {
  site.route('/stream', async (_, response) => {
    response.writeHead(200, { 'cache-control': 'no-store', 'content-type': 'text/event-stream' }).write('Slow');
    response.end(await slowly(' answer', 1300)());
  });
  await agent.open(pageWith(`show(await (await fetch('/stream')).text())`));
  assert.match(await agent.click('Go'), /Slow answer/);
});

test('after a navigation the receipt is the new page', async ({ agent, site }) => {
  site.route(
    '/order',
    (_, response) => setTimeout(() => response.writeHead(303, { location: '/thanks' }).end(), 200) && undefined,
  );
  site.route('/thanks', '<title>Thanks</title><h1>Order placed</h1><a href="#more">More</a>');
  await agent.open('<form method="post" action="/order"><button>Send</button></form>');
  const receipt = await agent.click('Send');
  assert.match(
    receipt,
    /now at \S+\/thanks 200 "Thanks"\n<page[^]*Order placed[^]*requests: POST \/order 200 req_\d+ \(redirected\)$/,
  );
  assert.match(
    await agent.ok('read_network_requests', { opid: opOf(receipt) }),
    /GET \S+\/thanks 200 Document.*redirected from POST/,
  );

  await agent.open(pageWith(`setTimeout(() => (location = '${site.url('/thanks', 'localhost')}'), 100)`));
  assert.match(await agent.click('Go'), /now at http:\/\/localhost[^]*Order placed/);
  await agent.open(pageWith(`history.pushState(0, '', '/soft'); show('Routed')`, '<p>Unchanged'));
  assert.match(await agent.click('Go'), /now at \S+\/soft[^\n]*\n<page[^\n]*\n\+ Routed\n<\/page/);
  site.route('/nothing', (_, response) => response.writeHead(204).end());
  await agent.open('<a href="/nothing">Nowhere</a>');
  assert.doesNotMatch(await agent.click('Nowhere'), /pending/);
});

test('actions in frames are traced and settled too', async ({ agent, site }) => {
  site.route('/slow.txt', slowly('Result', 100));
  const script = `setTimeout(async () => show(await (await fetch('/slow.txt')).text()), 100)`;
  for (const host of ['127.0.0.1', 'localhost']) {
    await agent.open(`<iframe src="${site.page(pageWith(script), host)}"></iframe>`);
    assert.match(await agent.click('Go'), /Result[^]*requests: GET \S*\/slow.txt 200 req_\d+$/);
  }
  await agent.open(
    pageWith(`out.innerHTML = '<iframe src="${site.page('<button>Pay here</button>', 'localhost')}"></iframe>'`),
  );
  assert.match(await agent.click('Go'), /button "Pay here" ref_\d+/);
});

test('in a React app with a poller, the requests of each click are its own', async ({ agent, site }) => {
  for (const path of ['poll', 'direct', 'timer', 'awaited', 'effect', 'transition', 'queued'])
    site.route(`/${path}`, { ok: true });
  site.route(
    '/app.js',
    await bundle(`
      import { startTransition, useEffect, useState } from 'react';
      import { createRoot } from 'react-dom/client';
      const queue = [];
      function App() {
        const [clicks, setClicks] = useState(0), [later, setLater] = useState(0), [polls, setPolls] = useState(0);
        useEffect(() => { const id = setInterval(() => { queue.splice(0).forEach((url) => fetch(url)); setPolls((n) => n + 1) }, 50); return () => clearInterval(id) }, []);
        useEffect(() => { fetch('/poll?n=' + polls) }, [polls]);
        useEffect(() => { if (clicks) fetch('/effect?n=' + clicks) }, [clicks]);
        useEffect(() => { if (later) fetch('/transition?n=' + later) }, [later]);
        async function go() {
          const n = clicks + 1;
          setClicks(n);
          startTransition(() => setLater(n));
          queue.push('/queued?n=' + n);
          setTimeout(() => fetch('/timer?n=' + n), 120);
          await fetch('/direct?n=' + n);
          await fetch('/awaited?n=' + n);
        }
        return <><button onClick={go}>Go</button><p>Polls: {polls}</p><p>Clicks: {clicks}</p></>;
      }
      createRoot(document.getElementById('root')).render(<App />);`),
  );
  await agent.open('<div id="root"></div><script src="/app.js"></script>');
  await someMorePolls(site);
  const CLICKS = 10;
  let attributed = 0;
  for (let n = 1; n <= CLICKS; n++) {
    const receipt = await agent.click('Go', n === 1 ? { opid: 'first' } : {});
    assert.doesNotMatch(receipt, /poll|pending/i);
    const listed = await agent.ok('read_network_requests', { opid: n === 1 ? 'first' : opOf(receipt) });
    const lines = listed.split('\n').filter((line) => line.startsWith('req_'));
    for (const line of lines) assert.match(line, new RegExp(`/(?!poll)\\w+\\?n=${n} `));
    for (const path of ['direct', 'timer', 'awaited'])
      assert.match(listed, new RegExp(`/${path}.*(op_\\d+|first)$`, 'm'));
    assert.match(listed, /\/queued.*\(inferred\)$/m);
    attributed += lines.length;
  }
  const caused = site.requestsTo(({ path }) => !/poll|page|app/.test(path)).length;
  assert.equal(caused, 6 * CLICKS);
  assert.ok(attributed >= 0.95 * caused, `${attributed} of ${caused}`);
});

test('a request that was redirected says so', async ({ agent, site }) => {
  site.route('/target', 'Signed out');
  site.route('/save', (_, response) => void response.writeHead(302, { location: '/target' }).end());
  await agent.open(`<button onclick="fetch('/save', { method: 'POST' })">Save</button>`);
  assert.match(await agent.click('Save'), /POST \/save 200 req_\d+ \(redirected\)/);
});
