import { held } from '../harness/held.mjs';
import { assert, freePort, test } from '../harness/index.mjs';

const evaluate = (agent, text) => agent.ok('javascript_tool', { text });

test('navigate opens a background tab and gives status, title and outline', async ({ agent, person }) => {
  const reply = await agent.open('<title>Tea shop</title><h1>Welcome</h1><button>Buy</button>');
  assert.match(reply, /200.*"Tea shop"/);
  assert.match(reply, /<page (\w+) http:\/\/127\.0\.0\.1:\d+>[^]*button "Buy" ref_\d+[^]*<\/page \1>/);
  const tab = (await person.tabs()).find(({ title }) => title === 'Tea shop');
  assert.equal(tab.active, false);
});

test('a hidden tab runs at full speed, across sites too', async ({ agent }) => {
  for (const host of ['127.0.0.1', 'localhost']) {
    await agent.open('<p>Hello', host);
    const state = 'await new Promise(requestAnimationFrame); [document.visibilityState, document.hasFocus()]';
    assert.match(await evaluate(agent, state), /\["visible",true\]/);
  }
});

test('back, forward, reload and fragments', async ({ agent, site }) => {
  await agent.open('<h1>First</h1><iframe srcdoc="<p>Inner</p>"></iframe>');
  let loads = 0;
  const second = site.route('/second', () => `<h1>Second ${++loads}</h1><p id="end">End`);
  await agent.ok('navigate', { url: second });
  assert.match(await agent.ok('navigate', { url: 'back' }), /First[^]*Inner/);
  assert.match(await agent.ok('navigate', { url: 'forward' }), /Second/);
  await agent.fails('navigation_failed', 'navigate', { url: 'forward' });
  assert.ok((await agent.ok('navigate', { url: 'reload' })).includes(`Second ${loads}`));
  const before = loads;
  for (let twice = 0; twice < 2; twice++)
    assert.match(await agent.ok('navigate', { url: `${second}#end` }), /#end[^]*End/);
  assert.equal(loads, before);
});

test("a fragment or history move within a document waits for the page's router", async ({ agent, site }) => {
  const url = site.page(`<main></main><script>
    onhashchange = () => setTimeout(() => {
      document.querySelector('main').innerHTML = '<h1>View ' + location.hash.slice(1) + '</h1>';
    }, 250);
  </script>`);
  await agent.ok('navigate', { url });
  assert.match(await agent.ok('navigate', { url: `${url}#one` }), /# View one/);
  assert.match(await agent.ok('navigate', { url: `${url}#two` }), /# View two/);
  assert.match(await agent.ok('navigate', { url: 'back' }), /# View one/);
});

test('redirects by header and by script end at the last page', async ({ agent, site }) => {
  site.route('/last', '<h1>Arrived</h1>');
  site.route('/scripted', '<script>location.replace("/last")</script>');
  const url = site.route('/moved', (_, response) => response.writeHead(302, { location: '/scripted' }).end());
  assert.match(await agent.ok('navigate', { url }), /\/last[^]*Arrived/);
});

test('by default a page gets its first data, but a stalled image or long poll does not hold it', async ({
  agent,
  site,
}) => {
  site.route('/data', { name: 'Oolong' });
  site.route('/never', () => {});
  const reply = await agent.open(`<p id="out"></p><img src="/never?image"><script>
    fetch('/never?poll'); new EventSource('/never?events');
    fetch('/data').then((r) => r.json()).then(({ name }) => (out.textContent = name))</script>`);
  assert.match(reply, /Oolong/);
  assert.match(reply, /still pending:.*loading.*\/never\?poll/);
});

test('each waitUntil mode returns at its own event', async ({ agent, site }) => {
  const [page, image, data] = [held(), held(), held()];
  await agent.open('<p>Start');
  assert.match(
    await agent.ok('navigate', { url: site.route('/held', page.route), waitUntil: 'none' }),
    /pending: navigation/,
  );
  page.release();

  site.route('/image', image.route);
  const withImage = site.page('<img src="/image"><body onload="document.body.append(`Loaded`)">Parsed');
  assert.doesNotMatch(await agent.ok('navigate', { url: withImage, waitUntil: 'domcontentloaded' }), /Loaded/);
  const loading = agent.ok('navigate', { url: `${withImage}?again`, waitUntil: 'load' });
  await site.received((request) => request.url.endsWith('?again'));
  image.release();
  assert.match(await loading, /Loaded/);

  site.route('/data', data.route);
  const late = site.page(
    `<script>onload = () => setTimeout(() => fetch('/data').then(() => document.body.append('Late')), 100)</script><p>`,
  );
  const idling = agent.ok('navigate', { url: late, waitUntil: 'network_idle' });
  await site.received('/data');
  data.release();
  assert.match(await idling, /Late/);
});

test('a navigation that fails, stalls or brings no page says so', async ({ agent, site }) => {
  const closed = `http://127.0.0.1:${await freePort()}/`;
  assert.match(
    await agent.fails('navigation_failed', 'navigate', { url: closed }),
    /CONNECTION_REFUSED.*Check the port/,
  );
  await agent.fails('navigation_failed', 'read_page');

  const missing = site.route('/missing', (_, response) =>
    response.writeHead(404, { 'content-type': 'text/html' }).end('No such tea'),
  );
  assert.match(await agent.ok('navigate', { url: missing }), /404[^]*No such tea/);
  await agent.fails('timeout', 'navigate', { url: site.route('/stalls', () => {}), timeoutMs: 300 });
  const empty = site.route('/empty', (_, response) => response.writeHead(204).end());
  assert.match(await agent.ok('navigate', { url: empty }), /204 with no page/);
  assert.match(await agent.ok('read_page'), /No such tea/);
});

test('only web pages can be opened or touched', async ({ agent, person }) => {
  const before = (await person.tabs()).length;
  for (const url of [
    'file:///etc/passwd',
    'chrome://version',
    'data:text/html,hi',
    'javascript:1',
    'view-source:http://localhost',
  ]) {
    await agent.fails('restricted_page', 'navigate', { url });
  }
  assert.equal((await person.tabs()).length, before);
  await agent.ok('navigate', { url: 'about:blank' });
  const whose = '[location.href, origin, typeof chrome.runtime]';
  assert.match(await evaluate(agent, whose), /\["about:blank","null","undefined"\]/);
  await agent.open('<p>A page');
  await agent.ok('navigate', { url: 'about:blank' });
  await agent.ok('read_page');
  // Chrome gives this one the origin of the extension, whose files hold the pairing secret.
  await agent.fails('restricted_page', 'javascript_tool', { text: whose });
  await agent.ok('tabs_create');
  assert.match(await evaluate(agent, whose), /\["about:blank","null","undefined"\]/);
});

test('wrong arguments and a missing tab name their remedy', async ({ agent }) => {
  assert.match(await agent.fails('bad_arguments', 'navigate', { address: 'x' }), /The arguments are: url, waitUntil/);
  assert.match(
    await agent.fails('bad_arguments', 'navigate', { url: 'x.test', waitUntil: 'soon' }),
    /domcontentloaded/,
  );
  assert.match(
    await agent.fails('bad_arguments', 'navigate', { url: 'x.test', timeoutMs: '12px' }),
    /must be an integer/,
  );
  assert.match(await agent.fails('no_tab', 'read_page'), /navigate/);
  await agent.fails('tab_not_found', 'read_page', { tabId: 987654321 });
});

test('javascript_tool gives the last expression as plain data', async ({ agent }) => {
  await agent.open(`<meta http-equiv="Content-Security-Policy" content="script-src 'nonce-a'"><p id="p">Hi</p>
    <script nonce="a">var own = 41</script>`);
  const value = async (text) => (await evaluate(agent, text)).split('\n')[2];
  assert.equal(await value('const a = await Promise.resolve(own); a + 1'), '42');
  assert.equal(await value('const a = 2; Promise.resolve({ a })'), '{"a":2}');
  assert.equal(
    await value('const o = { p, set: new Set([1n]), map: new Map([["k", NaN]]), no: null }; o.o = o; o'),
    '{"p":"<p#p>","set":["1"],"map":{"k":"NaN"},"no":null,"o":"[circular]"}',
  );
  assert.equal(await value('null'), 'null');
  assert.equal(await value('"a\\ud800b"'), 'a\ufffdb');
  assert.match(await evaluate(agent, 'void 0'), /^returned undefined/);
  assert.match(
    await agent.fails('script_error', 'javascript_tool', { text: 'nothing.here' }),
    /nothing is not defined/,
  );
  assert.match(
    await agent.fails('script_error', 'javascript_tool', { text: 'Promise.reject(Error("no"))' }),
    /Error: no/,
  );
  assert.match(
    await evaluate(agent, 'p.textContent = "Changed"; fetch("/told", { method: "POST" }); 1'),
    /Changed[^]*POST \/told 200/,
  );
});
