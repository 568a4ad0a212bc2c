// Routes are judged by what the page got and what its server received.
import { once } from 'node:events';
import { join } from 'node:path';
import { assert, configure, HOSTS, test, UNGRANTED_HOST, until, within } from '../harness/index.mjs';
import { openPopup } from '../harness/popup.mjs';

configure({ extensions: [join(import.meta.dirname, 'password-manager-extension')] });

/** Script that fetches, and tells the server what came of it. */
const ASK = `const ask = (url, options) => fetch(url, options).then(async (it) => it.status + ' ' + (await it.text()), () => 'failed');
  const tell = (who, body) => fetch(origin + '/told/' + who, { method: 'POST', body });`;
const asking = (who, url = '/api') => `${ASK} ask('${url}').then((got) => tell('${who}', got));`;
const told = async (site, who, count) => (await site.received(`/told/${who}`, count)).body;
const valueOf = async (agent, text) => (await agent.ok('javascript_tool', { text })).match(/<page.*>\n(.*)/)[1];

test('a route answers from the first byte, in frames and workers, across reloads', async ({ agent, site }) => {
  site.route('/api', 'real');
  site.route('/worker.js', asking('worker'));
  const frame = (who, host) => `<iframe src="${site.page(`<script>${asking(who)}</script>`, host)}"></iframe>`;
  assert.equal(
    await agent.ok('route', { urlPattern: '/api', status: 500, body: { error: 1 } }),
    'route: "/api" gets 500, used 0',
  );
  const receipt = await agent.open(
    `<script>${asking('top')} new Worker('/worker.js')</script>${frame('near')}${frame('far', HOSTS[1])}`,
  );
  assert.match(receipt, /GET \/api 500 \(mocked\)/);
  const all = (count) => Promise.all(['top', 'worker', 'near', 'far'].map((who) => told(site, who, count)));
  assert.deepEqual(await all(1), Array(4).fill('500 {"error":1}'));
  await agent.ok('navigate', { url: 'reload' });
  assert.deepEqual(await all(2), Array(4).fill('500 {"error":1}'));
  assert.deepEqual(site.requestsTo('/api'), []);
  assert.match(await agent.ok('route'), /used 8$/);
  assert.equal((await agent.ok('read_network_requests', { urlPattern: '/api' })).match(/500 \(mocked\)/g).length, 8);

  assert.equal(await agent.ok('route', { clear: true }), 'cleared 1 route\nno routes');
  assert.doesNotMatch(await agent.ok('navigate', { url: 'reload' }), /mocked/);
  for (const got of await all(3)) assert.match(got, /^200 .*real/);
});

test('a route reaches the frames and workers that are already running', async ({ agent, site }) => {
  const onCue = (who) => `${ASK} onmessage = () => ask('/api').then((got) => tell('${who}', got)); tell('ready');`;
  site.route('/worker.js', onCue('worker'));
  const frame = site.page(`<script>${onCue('frame')}</script>`, HOSTS[1]);
  await agent.open(`<iframe src="${frame}"></iframe><script>worker = new Worker('/worker.js')</script>`);
  await told(site, 'ready', 2);
  await agent.ok('route', { urlPattern: '/api', body: 'mock' });
  await agent.ok('javascript_tool', { text: `frames[0].postMessage(1, '*'); worker.postMessage(1)` });
  assert.deepEqual([await told(site, 'frame'), await told(site, 'worker')], ['200 mock', '200 mock']);
});

test('a route fails, delays, counts and picks by method', async ({ agent, site }) => {
  site.route('/api.txt', 'real');
  await agent.open(
    `<script>${ASK}</script><button onclick="ask('/api.txt').then((got) => tell('click', got))">Go</button>`,
  );
  await agent.ok('route', { urlPattern: '/api', delayMs: 300 });
  await agent.ok('route', { urlPattern: 'api.txt', fail: true, times: 1 });
  await agent.ok('route', { urlPattern: '/api', method: 'post', status: 299, body: 'posted' });
  assert.match(await agent.click('button'), /GET \/api.txt failed \(net::ERR_FAILED\) \(mocked\)/);
  assert.equal(await told(site, 'click'), 'failed');
  assert.match(await agent.click('button'), /GET \/api.txt 200 \(delayed\)/);
  assert.equal(await told(site, 'click', 2), '200 real');
  assert.ok((await valueOf(agent, `performance.getEntriesByName(origin + '/api.txt').at(-1).duration`)) >= 300);
  assert.equal(await valueOf(agent, `await ask('/api.txt', { method: 'POST' })`), '299 posted');
  assert.equal(site.requestsTo('/api.txt').length, 1);
  assert.match(await agent.ok('route', { clear: true, urlPattern: '/api' }), /cleared 2 routes\n.*fails, used 1 of 1$/);

  await agent.ok('route', { urlPattern: '/page-', fail: true });
  assert.match(await agent.fails('navigation_failed', 'navigate', { url: 'reload' }), /a route failed the page's load/);
  await agent.ok('navigate', { url: site.route('/kept', '<p>Kept') });
  assert.doesNotMatch(await agent.fails('navigation_failed', 'navigate', { url: site.page('') }), /now at/);
  await agent.ok('route', {
    urlPattern: '/page-',
    body: `<h1>Mock</h1><script>${asking('mock', '/other.txt')}</script>`,
  });
  site.route('/other.txt', 'other');
  assert.match(await agent.ok('navigate', { url: 'reload' }), /Mock[^]*200 \(mocked\)/);
  assert.equal(await told(site, 'mock'), '200 other');
});

test('neither the cache nor a service worker answers first, or keeps a mock', async ({ agent, site }) => {
  site.route(
    '/app.js',
    (_, response) => (response.setHeader('cache-control', 'max-age=600'), `document.title = 'real'`),
  );
  site.route(
    '/sw.js',
    `onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => { if (event.request.url.endsWith('/api')) event.respondWith(new Response('worker')) }`,
  );
  await agent.open(`<script src="/app.js"></script><script>${ASK}</script>`);
  await valueOf(
    agent,
    `navigator.serviceWorker.register('/sw.js'); await new Promise((done) => (navigator.serviceWorker.oncontrollerchange = () => done(1)))`,
  );
  assert.equal(await valueOf(agent, `await ask('/api')`), '200 worker');
  await agent.ok('route', { urlPattern: '/api', body: 'mock' });
  assert.equal(await valueOf(agent, `await ask('/api')`), '200 mock');
  await agent.ok('route', {
    urlPattern: '/app.js',
    body: `document.title = 'mock'`,
    headers: { 'Cache-Control': 'max-age=600' },
  });
  assert.match(await agent.open('<script src="/app.js"></script>'), /200 "mock"/);
  await agent.ok('route', { clear: true });
  assert.match(await agent.open(`<script src="/app.js"></script><script>${ASK}</script>`), /200 "real"/);
  assert.equal(await valueOf(agent, `await ask('/api')`), '200 worker');
});

test("another site's API is mocked with its preflight, and its server sees nothing", async ({ agent, site }) => {
  await agent.open(`<script>${ASK}</script>`);
  const options = `{ method: 'DELETE', credentials: 'include', headers: { 'x-app': '1' } }`;
  for (const host of [HOSTS[1], UNGRANTED_HOST]) {
    await agent.ok('route', {
      urlPattern: '/api',
      method: 'DELETE',
      body: [1],
      headers: { 'X-Total': 7 },
      delayMs: 20,
    });
    const read = `const it = await fetch('${site.url('/api', host)}', ${options}); [await it.json(), it.headers.get('x-total')]`;
    assert.equal(await valueOf(agent, read), '[[1],"7"]');
  }
  await agent.ok('route', { urlPattern: '/api', method: 'DELETE', body: 'once', times: 1 });
  const twice = `(await Promise.all([1, 2].map(() => ask('${site.url('/api', UNGRANTED_HOST)}', ${options})))).sort()`;
  assert.equal(await valueOf(agent, twice), '["200 once","failed"]');
  assert.deepEqual(
    site.requestsTo(({ method }) => method === 'DELETE'),
    [],
  );
});

test('a route gives no reach into a site that is not granted', async ({ agent, site, person }) => {
  const other = (path) => site.url(path, UNGRANTED_HOST);
  await agent.ok('route', { urlPattern: '/frame', body: `<script>${ASK} tell('planted')</script>` });
  await agent.ok('route', { urlPattern: '/script', body: `fetch('/told/planted', { method: 'POST' })` });
  await agent.ok('route', { urlPattern: '/cookie', headers: { 'Set-Cookie': 'planted=1' } });
  await agent.ok('route', { urlPattern: '/moved', status: 307, headers: { Location: other('/told/planted') } });
  await agent.ok('route', { urlPattern: '/api', body: 'mock' });
  site.route('/api.txt', 'real');
  const closed = site.page(`<script>${asking('closed', '/api.txt')}</script>`, UNGRANTED_HOST);
  const receipt = await agent.open(`<iframe src="${other('/frame')}"></iframe><iframe src="${closed}"></iframe>
    <script src="${other('/script')}"></script><script>${ASK}</script>`);
  assert.match(receipt, /would stand in for a page, script or style of http:\/\/127.0.0.3/);
  assert.equal(await told(site, 'closed'), '200 real');
  const run = (text) => agent.ok('javascript_tool', { text });
  assert.match(
    await run(`await ask('${other('/cookie')}', { credentials: 'include' })`),
    /failed[^]*would set a cookie/,
  );
  assert.match(await run(`await ask('/moved')`), /failed[^]*redirects to a site/);
  site.route('/frame', `<script>${ASK} tell('top', document.cookie)</script>`);
  await run(`location = '${other('/frame')}'`);
  assert.equal(await told(site, 'top'), '');
  assert.deepEqual(site.requestsTo('/told/planted'), []);

  await person.openTab(site.page(`<script>${asking('person', '/api.txt')}</script>`));
  assert.equal(await told(site, 'person'), '200 real');
});

test('a stored secret is not typed where a mock could read it', async ({ agent, tabwright }) => {
  await tabwright.run(['secrets', 'set', 'shop', '--site', HOSTS[0]], { input: 'correct-horse-7' });
  const type = { ref: 'css=input', value: '{{secret:shop}}' };
  await agent.ok('route', { urlPattern: '/app.js', body: '// mock' });
  await agent.open('<input type="password"><script src="/app.js"></script>');
  await agent.ok('route', { clear: true });
  assert.match(await agent.fails('denied', 'form_input', type), /Clear the routes and reload/);
  await agent.ok('navigate', { url: 'reload' });
  await agent.ok('form_input', type);
  await agent.fails('denied', 'route', { urlPattern: '/app.js', body: '// mock' });
});

test('routes come back when Chrome detaches the debugger, even between calls', async ({ agent, site, person }) => {
  await agent.ok('route', { urlPattern: '/api', body: 'mock' });
  await agent.open(`<html data-menu="focus"><input><script>${ASK}</script>`);
  assert.match(await agent.click('css=input'), /routes did not apply while the debugger was detached/);
  assert.equal(await valueOf(agent, `await ask('/api')`), '200 mock');
  const url = site.page(`<html data-menu="focus"><input><script>${ASK}</script>`);
  await agent.ok('navigate', { url });
  const tab = await person.tab(url);
  await tab.evaluate(`document.querySelector('input').focus()`);
  await tab.until(() => document.querySelector('login-menu'));
  const isMocked = async () => (await within(tab.evaluate(`ask('/api')`), 'an answer', 3000)) === '200 mock';
  await until(isMocked, 'the route', 4000);
});

test('routes and emulation outlast a crash, but not a handover', async ({ agent, site, person }) => {
  site.route('/api.txt', 'real');
  await agent.ok('route', { urlPattern: '/api', body: 'mock' });
  await agent.ok('viewport', { timezone: 'Asia/Tokyo' });
  const url = site.page(`<script>${asking('page', '/api.txt')}</script>`);
  await agent.ok('navigate', { url });
  const crashed = once(person.devtools, 'Inspector.targetCrashed');
  (await person.tab(url)).session.send('Page.crash').catch(() => {});
  await crashed;
  await until(async () => (await agent.call('read_page')).failed);
  await agent.ok('navigate', { url: 'reload' });
  assert.equal(await told(site, 'page', 2), '200 mock');
  assert.equal(await valueOf(agent, 'new Date(0).getTimezoneOffset()'), '-540');

  const popup = await openPopup(person);
  const help = agent.ok('ask_user', { message: 'Sign in' });
  await popup.answer('Sign in', 'Hand back');
  await help;
  assert.equal(await valueOf(agent, `await ask('/api.txt')`), '200 real');
  assert.doesNotMatch(await agent.ok('viewport'), /emulat/);
});

test('routes end when the agent leaves, and a dead hub leaves no request hanging', async ({
  agent,
  site,
  person,
  tabwright,
  newAgent,
}) => {
  site.route('/api.txt', 'real');
  const url = site.page(`<script>${ASK}</script>`);
  const id = (await agent.ok('navigate', { url })).match(/tab (\d+)/)[1];
  const tab = await person.tab(url);
  const hold = async (holder, who) => {
    await holder.ok('route', { urlPattern: '/api', body: 'mock', delayMs: 600_000, tabId: id });
    await tab.evaluate(`void ask('/api.txt').then((got) => tell('${who}', got))`);
    await until(async () => /used 1/.test(await holder.ok('route', { tabId: id })), 'the request');
  };
  const reader = await newAgent();
  await reader.ok('read_page', { tabId: id });
  await hold(agent, 'left');
  assert.equal(await reader.ok('route', { tabId: id }), 'no routes');
  await agent.ok('done');
  assert.equal(await told(site, 'left'), '200 mock');
  assert.equal(await tab.evaluate(`ask('/api.txt')`), '200 real');
  await hold(reader, 'died');
  await tabwright.killHub();
  assert.equal(await told(site, 'died'), '200 real');
});

test('a malformed route says what is wrong', async ({ agent }) => {
  for (const [route, said] of [
    [{ urlPattern: '**/api/*' }, /not a wildcard/],
    [{ urlPattern: '/api/orders/:id' }, /not a wildcard/],
    [{ urlPattern: '' }, /Give `urlPattern`/],
    [{ urlPattern: 'a b' }, /%20/],
    [{ urlPattern: undefined }, /Give `urlPattern`/],
    [{ status: undefined }, /Say what happens/],
    [{ status: 99 }, /200 to 599/],
    [{ status: 204, body: 'x' }, /no `body`/],
    [{ fail: true }, /fails has no/],
    [{ method: 'GET, POST' }, /one method/],
    [{ headers: { 'a b': '1' } }, /not a header's name/],
    [{ headers: { a: '1\r\nb: 2' } }, /one line/],
    [{ times: 2e6 }, /from 1/],
  ]) {
    assert.match(await agent.fails('bad_arguments', 'route', { urlPattern: '/api', status: 200, ...route }), said);
  }
});
