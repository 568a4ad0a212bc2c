// Results that come by other ways than a timer or a request's own answer. Each page shows something at once, so that
// only a wait for the right channel finds the result.
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { held } from '../harness/held.mjs';
import { assert, HOSTS, test, UNGRANTED_HOST } from '../harness/index.mjs';
import { idOf } from '../harness/tabs.mjs';
import { opOf, pageWith, slowly } from '../harness/pages.mjs';

const worker = (source, options = '') =>
  `new Worker(URL.createObjectURL(new Blob([\`${source}\`], { type: 'text/javascript' })), ${options || '{}'})`;
const SOCKET = `<script>const socket = new WebSocket('ws://' + location.host); socket.onopen = () => fetch('/open')</script>`;
const onSocket = (site, handle) => new WebSocketServer({ server: site.servers[0] }).on('connection', handle);
const afterAWhile = (reply) => `setTimeout(() => ${reply}, 400)`;

const IN_THE_BROWSER = {
  'a worker': [
    `w.onmessage = ({ data }) => show(data); w.postMessage('ask')`,
    `<script>const w = ${worker(`onmessage = () => ${afterAWhile("postMessage('Result')")}`)}</script>`,
  ],
  'a module worker that the click starts': [
    `const w = ${worker(`onmessage = () => ${afterAWhile("postMessage('Result')")}`, "{ type: 'module' }")};
     w.onmessage = ({ data }) => show(data); w.postMessage('ask')`,
  ],
  'a worker that reports its progress first': [
    `w.onmessage = ({ data }) => show(data); w.postMessage('ask')`,
    `<script>const w = ${worker(`onmessage = () => ['One', 'Two', 'Result'].forEach((text, n) => setTimeout(postMessage, 200 + n * 200, text))`)}</script>`,
  ],
  'a port that goes along with the message': [
    `const { port1, port2 } = new MessageChannel(); port1.onmessage = ({ data }) => show(data); w.postMessage('ask', [port2])`,
    `<script>const w = ${worker(`onmessage = ({ ports }) => ${afterAWhile("ports[0].postMessage('Result')")}`)}</script>`,
  ],
  'a shared worker': [
    `w.port.onmessage = ({ data }) => show(data); w.port.postMessage('ask')`,
    `<script>const w = new SharedWorker('/shared.js')</script>`,
  ],
  'a hidden frame of another site': [
    `onmessage = ({ data }) => show(data); f.contentWindow.postMessage('ask', '*')`,
    `<iframe id="f" hidden></iframe><script>f.src = 'http://${UNGRANTED_HOST}:' + location.port + '/echo'</script>`,
  ],
  IndexedDB: [
    `const open = indexedDB.open('db' + Math.random()); open.onupgradeneeded = () => open.result.createObjectStore('s');
     open.onsuccess = () => { const t = open.result.transaction('s', 'readwrite');
       for (let n = 0; n < 3000; n++) t.objectStore('s').put('x'.repeat(2000), n); t.oncomplete = () => show('Result') }`,
  ],
  WebCrypto: [
    `const key = await crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits']);
     await crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-512', salt: new Uint8Array(8), iterations: 700000 }, key, 256); show('Result')`,
  ],
  'the cache': [
    `const cache = await caches.open('c'); await cache.put('/k', new Response('Result')); show(await (await cache.match('/k')).text())`,
  ],
  'a file reader': [
    `const reader = new FileReader(); reader.onload = () => show(reader.result.slice(-6)); reader.readAsText(new Blob(['x'.repeat(3e7), 'Result']))`,
  ],
  'text that is typed out for longer than a loop is followed': [
    `const words = 'many words come one by one and then at long last the Result'.split(' '); let n = 0;
     const typing = setInterval(() => { show(words.slice(0, ++n).join(' ')); if (n === words.length) clearInterval(typing) }, 150)`,
  ],
};

test('a click returns with a result that the browser works out', async ({ agent, site, t }) => {
  site.route(
    '/shared.js',
    `onconnect = ({ ports: [port] }) => (port.onmessage = () => ${afterAWhile("port.postMessage('Result')")})`,
  );
  site.route(
    '/echo',
    `<script>onmessage = async ({ source }) => source.postMessage(await (await fetch('/slow.txt')).text(), '*')</script>`,
  );
  site.route('/slow.txt', slowly('Result', 400));
  for (const [name, [script, more]] of Object.entries(IN_THE_BROWSER)) {
    await t.test(name, async () => {
      await agent.open(pageWith(`show('Asked'); ${script}`, more));
      const receipt = await agent.click('Go');
      assert.match(receipt, /\+ .*Result/);
      assert.doesNotMatch(receipt, /pending/);
    });
  }
});

test("a worker's requests and errors are recorded, and told from a worker's poller", async ({ agent, site }) => {
  site.route('/poll', 'ok');
  site.route('/sum.txt', slowly('Result', 200));
  site.route(
    '/worker.js',
    `setInterval(() => fetch('/poll?t=' + Date.now()), 40);
    onmessage = async () => { postMessage(await (await fetch('/sum.txt')).text()); console.error('Worker trouble') }`,
  );
  await agent.open(
    pageWith(
      `w.postMessage('ask')`,
      `<script>const w = new Worker('/worker.js'); w.onmessage = ({ data }) => show(data)</script>`,
    ),
  );
  await site.received('/poll', site.requestsTo('/poll').length + 5);
  const receipt = await agent.click('Go');
  assert.match(
    receipt,
    /Result[^]*requests: GET \/sum.txt 200 req_\d+ \(inferred\)\nconsole error: "Worker trouble" at \/worker\.js:\d+:\d+ unmapped$/,
  );
  const requestId = (await agent.ok('read_network_requests', { opid: opOf(receipt) })).match(/req_\d+/g);
  assert.equal(requestId.length, 1);
  assert.match(await agent.ok('read_network_requests', { requestId: requestId[0] }), /received: Result/);
  assert.match(await agent.ok('read_network_requests', { urlPattern: '/poll' }), /GET \S+\/poll/);
});

test('a message on a socket is answered in the receipt, beside a ticker and a heartbeat', async ({ agent, site }) => {
  const asked = [];
  onSocket(site, (socket) => {
    const ticker = setInterval(() => socket.send(`price ${Math.random()}`), 40);
    socket.on('close', () => clearInterval(ticker));
    socket.on('message', async (data) => {
      if (String(data) === 'ping') return socket.send('pong');
      asked.push(String(data));
      await sleep(600);
      socket.send(`Result for ${data}`);
    });
  });
  await agent.open(
    pageWith(
      `show('Asked'); socket.send('tea' + '!'.repeat((window.n = (window.n ?? 0) + 1)))`,
      `<p id="price"></p>${SOCKET}<script>setInterval(() => socket.readyState === 1 && socket.send('ping'), 100);
       socket.onmessage = ({ data }) => data.startsWith('price') ? navigator.sendBeacon('/tick') && (price.textContent = data) : data !== 'pong' && show(data)</script>`,
    ),
  );
  for (const order of ['tea!', 'tea!!']) {
    await site.received('/tick', site.requestsTo('/tick').length + 6);
    const receipt = await agent.click('Go');
    assert.match(receipt, new RegExp(`Result for ${order}[^]*\nWebSocket messages: 1 sent, 1 received$`));
    assert.doesNotMatch(receipt, /price|pending/);
  }
  assert.deepEqual(asked, ['tea!', 'tea!!']);
});

test('an answer that streams over a socket is waited for to its end', async ({ agent, site }) => {
  onSocket(site, (socket) =>
    socket.on('message', async () => {
      for (let n = 0; n < 14; n++) await sleep(130).then(() => socket.send(`word${n} `));
      socket.send('The end');
    }),
  );
  await agent.open(
    pageWith(`socket.send('ask')`, `${SOCKET}<script>socket.onmessage = ({ data }) => out.append(data)</script>`),
  );
  await site.received('/open');
  assert.match(await agent.click('Go'), /word13 The end/);
});

test('a message that gets no answer is never told as "nothing changed"', async ({ agent, site }) => {
  onSocket(site, () => {});
  await agent.open(pageWith(`socket.send('order')`, SOCKET));
  await site.received('/open');
  assert.match(await agent.click('Go'), /WebSocket messages: 1 sent, 0 received\nstill pending: an answer over/);
  assert.match(await agent.click('Go'), /op_\d+\nWebSocket messages: 1 sent, 0 received$/);
});

test("a request's result that is pushed is waited for", async ({ agent, site, t }) => {
  let push;
  const channels = {
    'a socket': `${SOCKET}<script>socket.onmessage = ({ data }) => show(data)</script>`,
    'an event stream': `<script>const events = new EventSource('/events'); events.onopen = () => fetch('/open'); events.onmessage = ({ data }) => show(data)</script>`,
    'a long poll': `<script>fetch('/long').then(async (answer) => show(await answer.text())); setTimeout(() => fetch('/open'), 1100)</script>`,
  };
  onSocket(site, (socket) => (push = (text) => socket.send(text)));
  site.route('/events', (_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
    push = (text) => response.write(`data: ${text}\n\n`);
  });
  site.route('/long', (_, response) => void (push = (text) => response.end(text)));
  site.route('/order', () => setTimeout(() => push('Result'), 300) && 'OK');
  for (const [n, [name, channel]] of Object.entries(channels).entries()) {
    await t.test(name, async () => {
      await agent.open(pageWith(`await fetch('/order', { method: 'POST' }); show('Asked')`, channel));
      await site.received('/open', n + 1);
      assert.match(await agent.click('Go'), /\+ Result[^]*requests: POST \/order 200 req_\d+$/);
    });
  }
});

const SPINNERS = {
  'a mark on the root': `document.documentElement.className = 'app-busy'`,
  'aria-busy': `out.ariaBusy = 'true'; show('Orders')`,
  'a turning icon': `out.innerHTML = '<i style="display: block; width: 9px; height: 9px; border: solid; animation: turn 1s infinite"></i>'`,
  'a progress bar': `out.innerHTML = '<progress></progress>'`,
  words: `show('Saving your order…')`,
};

test('a spinner that the action brings up is waited out, or named at the cap', async ({ agent, t }) => {
  // The page's own clock ends the work, so nothing but the spinner says that there is any.
  const page = (script, lastsMs) =>
    pageWith(
      `${script}; window.due = Date.now() + ${lastsMs}`,
      `<style>@keyframes turn { to { transform: rotate(1turn) } }</style>
       <script>setInterval(() => { if (Date.now() > window.due) { out.ariaBusy = null; document.documentElement.className = ''; show('Result') } }, 50)</script>`,
    );
  for (const [name, script] of Object.entries(SPINNERS)) {
    await t.test(name, async () => {
      await agent.open(page(script, 700));
      assert.match(await agent.click('Go'), /\+ Result\n<\/page \w+>$/);
    });
  }
  await agent.open(page(SPINNERS.words, 6500));
  assert.match(await agent.click('Go'), /\+ Saving your order…[^]*still pending: a spinner$/);
  assert.match(await agent.ok('wait_for', { state: 'stable' }), /^the page has stopped changing[^]*Result/);
});

test('a page is stable when only its clocks go on, and says why it is not', async ({ agent }) => {
  await agent.open(
    `<p id="clock"></p><ul id="list"></ul><script>setInterval(() => (clock.textContent = 'At ' + Date.now()), 30)</script>`,
  );
  const addRows = (count) =>
    `{ let n = 0; const adding = setInterval(() => { list.insertAdjacentHTML('beforeend', '<li>Row ' + 'i'.repeat(++n)); if (n === ${count}) clearInterval(adding) }, 1100) }`;
  await agent.ok('javascript_tool', { text: addRows(3) });
  assert.match(await agent.ok('wait_for', { state: 'stable', idleMs: 1500 }), /Row iii/);
  await agent.ok('javascript_tool', { text: addRows(1000) });
  assert.match(
    await agent.fails('timeout', 'wait_for', { state: 'stable', idleMs: 1500, timeoutMs: 2500 }),
    /still changing/,
  );
});

test('a tab that had loaded before the agent came settles too', async ({ agent, person, site }) => {
  onSocket(site, (socket) => socket.on('message', () => setTimeout(() => socket.send('Pushed'), 400)));
  site.route('/slow.txt', slowly('Fetched', 200));
  const url = site.page(`<p id="out"></p>${SOCKET}<script>const show = (text) => (out.textContent = text);
      const [later, get] = [setTimeout.bind(window), fetch.bind(window)]; socket.onmessage = ({ data }) => show(data)</script>
    <button onclick="show('Asked'); later(() => later(show, 400, 'Timed'), 400)">Kept timer</button>
    <button onclick="show('Asked'); get('/slow.txt').then((answer) => answer.text()).then(show)">Kept fetch</button>
    <button onclick="show('Asked'); socket.send('ask')">Socket</button>`);
  await person.openTab(url, { active: false });
  await site.received('/open');
  const tabId = await idOf(agent, url);
  assert.match(await agent.click('Kept timer', { tabId }), /Timed/);
  assert.match(await agent.click('Kept fetch', { tabId }), /Fetched[^]*GET \/slow.txt 200/);
  assert.match(await agent.click('Socket', { tabId }), /Pushed/);
});

test('frames that keep reloading neither hold up a click nor hide its change', async ({ agent, site }) => {
  site.route('/advert', slowly('<p>Buy now', 800));
  site.route('/api.txt', slowly('Added', 300));
  await agent.open(
    pageWith(
      `show(await (await fetch('/api.txt')).text() + ' ' + (window.n = (window.n ?? 0) + 1))`,
      `<script>onload = () => { for (let n = 0; n < 8; n++) setTimeout(() => {
         const frame = document.body.appendChild(document.createElement('iframe'));
         const load = () => (frame.src = 'http://' + (n % 2 ? '${HOSTS[1]}' : '${UNGRANTED_HOST}') + ':' + location.port + '/advert?r=' + Math.random());
         load(); setInterval(load, 2000) }, 100 + n * 250) }</script>`,
    ),
  );
  await site.received('/advert', 10);
  for (let n = 1; n <= 3; n++) {
    const [receipt] = (await agent.click('Go')).split('before this action');
    assert.match(receipt, new RegExp(`Added ${n}[^]*requests: GET /api.txt 200 req_\\d+\n?$`));
  }
});

test('a frame that the click adds, and that never loads, does not hide the change around it', async ({
  agent,
  site,
}) => {
  const never = site.route('/tracker', held().route, HOSTS[1]);
  await agent.open(
    pageWith(`show('Added'); document.body.appendChild(document.createElement('iframe')).src = '${never}'`),
  );
  assert.match(await agent.click('Go'), /\+ Added[^]*still pending: a frame from http:\/\/localhost/);
});

test('an app that draws itself out of sight is waited for until it shows', async ({ agent }) => {
  const app = `<main id="app" style="visibility: hidden"><h1>Notebook</h1>${'<p><i></i>'.repeat(400)}</main>
    <script>setTimeout(() => (app.style.visibility = ''), 1800)</script>`;
  assert.match(await agent.open(app), /# Notebook/);
});

test('a chatter of messages with random ids is known from the start of a page', async ({ agent, site }) => {
  onSocket(site, (socket) => {
    const ticking = setInterval(() => socket.send(JSON.stringify({ id: crypto.randomUUID(), type: 'tick' })), 40);
    socket.on('close', () => clearInterval(ticking));
  });
  const outline = await agent.open(`<div id="root"></div><script>const socket = new WebSocket('ws://' + location.host);
    socket.onmessage = () => { root.innerHTML ||= '<button onclick="this.after(\\'Done\\')">Go</button>';
      socket.send(JSON.stringify({ id: crypto.randomUUID(), type: 'seen' })) }</script>`);
  assert.doesNotMatch(outline, /pending/);
  assert.match(await agent.click('Go'), /\+ Done\n<\/page \w+>$/);
});

test('a frame without scripts adds no errors, and can be acted in', async ({ agent, site }) => {
  const mail = `<h1>Mail</h1><label><input type=checkbox>Read</label><a href='${site.page('Linked')}'>Link</a>`;
  await agent.open(pageWith(`show('Result')`, `<iframe sandbox="allow-same-origin" srcdoc="${mail}"></iframe>`));
  assert.match(await agent.click('Go'), /\+ Result\n<\/page \w+>$/);
  assert.match(await agent.click('Read'), /checkbox "Read".* checked.*\n<\/page \w+>$/);
  assert.match(await agent.click('Link'), /Linked/);
  assert.doesNotMatch(await agent.ok('read_console_messages'), /Blocked/);
});

test('a first look waits for an app that draws itself, or says that it has not', async ({ agent, person, site }) => {
  onSocket(site, (socket) => socket.on('message', () => setTimeout(() => socket.send('Dashboard'), 900)));
  const app = `<div id="root"></div><script>const socket = new WebSocket('ws://' + location.host);
    socket.onopen = () => socket.send('start'); socket.onmessage = ({ data }) => (root.innerHTML = '<h1>' + data)</script>`;
  assert.match(await agent.open(app), /# Dashboard/);
  assert.match(
    await agent.open(`<p id="out">Loading…</p><script>setTimeout(() => (out.textContent = 'Ready'), 700)</script>`),
    /Ready/,
  );
  assert.match(
    await agent.open('<div id="root"></div><script>0</script>'),
    /still pending: the page's start \(it shows nothing, and seems to be doing nothing\)/,
  );

  const url = site.page(app);
  await person.openTab(url, { active: false });
  const tabId = await idOf(agent, url);
  assert.match(await agent.ok('read_page', { tabId }), /# Dashboard/);
});
