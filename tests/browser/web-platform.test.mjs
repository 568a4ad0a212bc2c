// A page works as it would with no agent.
import { readFileSync } from 'node:fs';
import { assert, test } from '../harness/index.mjs';
import { pageWith, slowly } from '../harness/pages.mjs';

test('the web platform gives the same results with and without an agent', async ({ agent, person, site }) => {
  person.mayLoseFocus();
  site.route('/checks.js', readFileSync(new URL('../fixtures/web-platform.js', import.meta.url), 'utf8'));
  site.route('/echo.js', 'onmessage = ({ data }) => postMessage([data.list, data.map.get(1)])');
  site.route('/service.js', `onmessage = ({ source, data }) => source.postMessage(data + ' from the service worker')`);
  site.route('/answers', `<script>onmessage = ({ source }) => source.postMessage(source === parent, '*')</script>`);
  site.route('/greets', `<script>opener.postMessage('popup', '*')</script>`);
  site.route('/broken', (_, response) => void response.destroy());
  site.route('/headers', ({ headers, body }) => [Object.keys(headers), body]);
  const url = site.page('<button>Check</button><script type="module" src="/checks.js"></script>');

  const alone = await person.openTab(url, { active: true });
  await alone.click('button');
  const expected = JSON.parse((await site.received('/results')).body);
  await alone.close();
  assert.doesNotMatch(JSON.stringify(expected), /failed: /);

  await agent.ok('navigate', { url });
  await agent.click('Check');
  assert.deepEqual(JSON.parse((await site.received('/results', 2)).body), expected);
});

const SCRIPT = `show('Asked'); setTimeout(async () => show(await (await fetch('/slow.txt')).text()), 300)`;

const MEDDLING = {
  'wraps the timers and fetch again': `for (const name of ['setTimeout', 'fetch']) { const inner = window[name]; window[name] = (...given) => inner(...given) }`,
  'freezes them': `for (const name of ['setTimeout', 'fetch']) Object.defineProperty(window, name, { writable: false, configurable: false });
    [Object, Function, Array, Promise, Response, Map].forEach(({ prototype }) => Object.freeze(prototype))`,
  'breaks the built-ins': `const broken = () => { throw new Error('broken') };
    Map.prototype.set = WeakMap.prototype.get = Reflect.apply = Function.prototype.apply = JSON.stringify = broken;
    Array.prototype[Symbol.iterator] = performance.now = scheduler.postTask = window.Proxy = broken;
    Object.prototype.get = Object.prototype.toJSON = broken`,
  'rewrites its document': `onload = () => { const html = document.body.innerHTML.replace(/<script[^]*/, ''); document.open(); document.write(html); document.close();
    document.querySelector('button').onclick = () => { ${SCRIPT} } }`,
};

test('a receipt is true on a page that meddles with the wrapped functions', async ({ agent, site, t }) => {
  site.route('/slow.txt', slowly('Result', 100));
  for (const [name, meddling] of Object.entries(MEDDLING)) {
    await t.test(name, async () => {
      await agent.open(`${pageWith(SCRIPT)}<script>${meddling}</script>`);
      assert.match(await agent.click('Go'), /\+ Result[^]*requests: GET \/slow.txt 200 req_\d+$/);
    });
  }
});

test('a page that listens in on events and the console learns no way to reach Tabwright', async ({ agent }) => {
  await agent.open(
    pageWith(
      `console.context('tabwright').debug('guess', 'print'); await new Promise((done) => setTimeout(done, 50)); show('Heard ' + (heard.join() || 0))`,
      `<script>const heard = [];
       for (const [owner, name] of [[EventTarget.prototype, 'dispatchEvent'], [Event.prototype, 'preventDefault'], [window, 'CustomEvent']]) {
         owner[name] = new Proxy(owner[name], { apply: () => heard.push(name), construct: () => ({ n: heard.push(name) }) });
       }
       for (const [owner, name] of [[Event.prototype, 'type'], [CustomEvent.prototype, 'detail']]) Object.defineProperty(owner, name, { get: () => heard.push(name) })</script>`,
    ),
  );
  assert.match(await agent.click('Go'), /\+ Heard 0\n<\/page \w+>$/);
});
