// What `viewport` emulates is judged by what the page and its server observe.
import { assert, HOSTS, test, until } from '../harness/index.mjs';

const valueOf = async (agent, text) =>
  JSON.parse((await agent.ok('javascript_tool', { text })).match(/<page.*>\n(.*)/)[1]);
const PLACE = `({
  language: navigator.language,
  number: (1234.5).toLocaleString(),
  offset: new Date(0).getTimezoneOffset(),
  isPhone: /Mobile/.test(navigator.userAgent),
})`;
const MOTION = `matchMedia('(prefers-reduced-motion: reduce)').matches`;
const LOCATE = `new Promise((done) => navigator.geolocation.getCurrentPosition(({ coords }) => done([coords.latitude, coords.longitude])))`;

test('a device has its screen, touch and user agent, and clicks still land', async ({ agent, site }) => {
  const seen = () => valueOf(agent, '[innerWidth, devicePixelRatio, navigator.maxTouchPoints, navigator.userAgent]');
  const url = site.page(`<meta name="viewport" content="width=device-width"><div style="height: 2000px"></div>
    <button style="margin-left: 250px" onclick="fetch('/pressed', { method: 'POST' })">Go</button>`);
  await agent.ok('navigate', { url });
  const own = await seen();
  for (const [device, screen, userAgent] of [
    ['iphone-15', [393, 3, 1], /iPhone.*Safari/],
    ['Pixel 8', [412, 2.625, 1], new RegExp(`Pixel 8.*${own[3].match(/Chrome\/\d+/)[0]}`)],
  ]) {
    assert.match(await agent.ok('viewport', { device }), /mobile, emulated.*\nemulating (iPhone 15|Pixel 8)\nreload/);
    await agent.ok('navigate', { url: 'reload' });
    const now = await seen();
    assert.deepEqual(now.slice(0, 3), screen);
    assert.match(now[3], userAgent);
    assert.match(await agent.click('css=button'), /POST \/pressed 200/);
    assert.match(site.requests.at(-1).headers['user-agent'], userAgent);
  }
  assert.equal(site.requests.at(-1).headers['sec-ch-ua-mobile'], '?1');
  await agent.ok('viewport', { device: 'none' });
  assert.deepEqual(await seen(), own);
});

test('locale, time zone and motion reach frames and workers, and end with the agent', async ({
  agent,
  site,
  person,
  newAgent,
}) => {
  const tell = (who) => `fetch('/told/${who}', { method: 'POST', body: JSON.stringify(${PLACE}) })`;
  site.route('/worker.js', tell('worker'));
  const frame = site.page(`<script>${tell('frame')}</script>`, HOSTS[1]);
  const url = site.page(`<iframe src="${frame}"></iframe><script>${tell('top')}; new Worker('/worker.js')</script>`);
  await agent.open('<p>First');
  const own = await valueOf(agent, `[${PLACE}, ${MOTION}]`);
  const reply = await agent.ok('viewport', {
    locale: 'de_DE',
    timezone: 'Asia/Tokyo',
    reducedMotion: true,
    device: 'iPad',
  });
  assert.match(reply, /\nemulating iPad, locale de-DE, time zone Asia\/Tokyo, reduced motion\n/);
  assert.match(
    await agent.fails('bad_arguments', 'viewport', { timezone: 'Mars/Base', locale: 'fr' }),
    /nothing was changed: "Invalid timezone id[^"{]*"\. Give/,
  );
  const tabId = (await agent.ok('navigate', { url })).match(/tab (\d+)/)[1];
  const emulated = { language: 'de-DE', number: '1.234,5', offset: -540, isPhone: true };
  for (const who of ['top', 'frame', 'worker']) {
    const { body, headers } = await site.received(`/told/${who}`);
    assert.deepEqual([who, JSON.parse(body), headers['accept-language'].slice(0, 5)], [who, emulated, 'de-DE']);
  }
  assert.equal(await valueOf(agent, MOTION), true);
  await agent.ok('viewport', { locale: 'none', timezone: 'none', reducedMotion: false, device: 'none' });
  assert.deepEqual(await valueOf(agent, `[${PLACE}, ${MOTION}]`), own);

  await agent.ok('viewport', { locale: 'de-DE', timezone: 'Asia/Tokyo', network: 'offline' });
  await (await newAgent()).ok('read_page', { tabId });
  await agent.ok('done');
  const tab = await person.tab(url);
  await tab.until(() => navigator.onLine && new Date(0).getTimezoneOffset() !== -540);
  assert.deepEqual(await tab.evaluate(PLACE), own[0]);
});

test('the network is slow or offline, and can be restored from the error page', async ({ agent, site }) => {
  site.route('/data.txt', 'data');
  const onCue = (who) =>
    `onmessage = ({ ports }) => fetch('/data.txt?${who}').then(() => 'ok', () => 'failed').then((got) => ports[0].postMessage(got))`;
  site.route('/worker.js', onCue('worker'));
  await agent.open(`<iframe src="${site.page(`<script>${onCue('frame')}</script>`, HOSTS[1])}"></iframe>
    <script>worker = new Worker('/worker.js');
    cue = (send) => new Promise((done) => { const { port1, port2 } = new MessageChannel(); port1.onmessage = ({ data }) => done(data); send([port2]) })</script>`);
  const timed = `const began = performance.now(); await fetch('/data.txt'); performance.now() - began`;
  await agent.ok('viewport', { network: 'Slow 4G' });
  assert.ok((await valueOf(agent, timed)) > 550);
  assert.match(await agent.ok('viewport', { network: 'offline' }), /^emulating network offline · op_\d+$/);
  const all = `[navigator.onLine, await fetch('/data.txt').then(() => 'ok', () => 'failed'),
    await cue((ports) => frames[0].postMessage(1, '*', ports)), await cue((ports) => worker.postMessage(1, ports))]`;
  assert.deepEqual(await valueOf(agent, all), [false, 'failed', 'failed', 'failed']);
  assert.match(await agent.fails('navigation_failed', 'navigate', { url: 'reload' }), /viewport has set/);
  assert.match(
    await agent.ok('read_network_requests', { limit: 1 }),
    /failed \(net::ERR_INTERNET_DISCONNECTED\) Document/,
  );
  assert.match(await agent.ok('viewport', { network: 'none' }), /error page/);
  await agent.ok('navigate', { url: 'reload' });
  assert.deepEqual(await valueOf(agent, all), [true, 'ok', 'ok', 'ok']);
});

test('the CPU is slowed, and restored', async ({ agent }) => {
  await agent.open(`<script>work = () => Math.min(...[1, 2, 3].map(() => {
    const began = performance.now(); for (let n = 0; n < 3e6; n++) sum = Math.sqrt(n); return performance.now() - began }))</script>`);
  const own = await valueOf(agent, 'work()');
  await agent.ok('viewport', { cpu: 10 });
  const slow = await valueOf(agent, 'work()');
  assert.ok(slow > own * 3, `${slow} ms against ${own} ms`);
  assert.doesNotMatch(await agent.ok('viewport', { cpu: 1 }), /emulat/);
  assert.ok((await valueOf(agent, 'work()')) < slow / 2);
});

test('the page gets the location with no prompt, and loses it again', async ({ agent, site }) => {
  const permission = `[(await navigator.permissions.query({ name: 'geolocation' })).state]`;
  await agent.open('<p>First');
  await agent.ok('viewport', { geolocation: '48.86, 2.35' });
  assert.deepEqual(await valueOf(agent, LOCATE), [48.86, 2.35]);
  await agent.open(
    `<script>navigator.geolocation.watchPosition((at) => fetch('/at', { method: 'POST', body: JSON.stringify(at) }))</script>`,
    HOSTS[1],
  );
  await agent.ok('viewport', { geolocation: { latitude: -33.9, longitude: 151.2 } });
  await until(() => site.requestsTo('/at').length === 2);
  assert.deepEqual(
    site.requestsTo('/at').map(({ body }) => JSON.parse(body).coords.latitude),
    [48.86, -33.9],
  );
  assert.deepEqual(await valueOf(agent, permission), ['granted']);
  await agent.ok('navigate', { url: 'back' });
  assert.deepEqual(await valueOf(agent, LOCATE), [-33.9, 151.2]);
  await agent.ok('viewport', { geolocation: 'none' });
  assert.deepEqual(await valueOf(agent, permission), ['prompt']);
  await agent.ok('navigate', { url: 'forward' });
  assert.deepEqual(await valueOf(agent, permission), ['prompt']);
  await agent.open('<p>Last');
  assert.deepEqual(await valueOf(agent, permission), ['prompt']);
});

test('a malformed setting says what is valid', async ({ agent }) => {
  for (const [settings, said] of [
    [{ device: 'Nokia' }, /iPhone 15, .* or none/],
    [{ network: '5g' }, /offline, slow-3g/],
    [{ cpu: 0.5 }, /from 1 to 20/],
    [{ geolocation: '91,0' }, /latitude from -90/],
    [{ locale: 'de,fr' }, /one language tag/],
    [{ timezone: 'New York' }, /IANA/],
  ]) {
    assert.match(await agent.fails('bad_arguments', 'viewport', settings), said);
  }
});

test('a failed load gives its reason once, for a URL with a fragment too', async ({ agent, site }) => {
  const url = `${site.page('<p>Routed')}#/all`;
  await agent.ok('navigate', { url });
  await agent.ok('viewport', { network: 'offline' });
  for (const to of ['reload', site.page('<p>Other')]) {
    const failure = await agent.fails('navigation_failed', 'navigate', { url: to });
    assert.match(failure, /net::ERR_INTERNET_DISCONNECTED.*viewport has set/);
    assert.doesNotMatch(failure, /meanwhile/);
  }
});

test('page_tools says so in a browser without WebMCP', async ({ agent }) => {
  await agent.open('<p>A page');
  assert.match(await agent.ok('page_tools'), /WebMCP is not available.*--enable-features=WebMCP/);
  assert.match(await agent.fails('not_found', 'page_tools', { name: 'any' }), /WebMCP is not available/);
});
