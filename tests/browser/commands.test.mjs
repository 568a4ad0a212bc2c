// The commands that bring a browser and a hub together.
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, Tabwright, temporaryFolder, test, until, within } from '../harness/index.mjs';
import { kill, startProcess } from '../harness/processes.mjs';
import { RawClient } from '../harness/raw-client.mjs';
import { requireUnix } from '../harness/systems.mjs';

const TABWRIGHT_BROWSER = process.env.CHROMIUM ?? 'chromium';

async function freshHome(t) {
  const tabwright = await Tabwright.create();
  t.after(() => tabwright.killHub());
  return tabwright;
}

test('the demo books a table, and leaves the home alone', async ({ t }) => {
  const tabwright = await freshHome(t);
  const { code, stdout, stderr } = await tabwright.run(['demo'], { env: { TABWRIGHT_BROWSER } });
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /Booked: a table outside for 4, under Demo guest/);
  assert.match(stdout, /server received: name=Demo\+guest&guests=4&outside=on/);
  assert.ok(!existsSync(join(tabwright.home, 'config.toml')));
});

test('`browser` opens a paired profile, follows an upgrade, and closes when told to', async ({ site, t }) => {
  requireUnix('SIGTERM');
  const tabwright = await freshHome(t);
  const args = [
    'browser',
    '--headless',
    '--browser',
    TABWRIGHT_BROWSER,
    '--',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  const browser = startProcess(tabwright.binary, args, { env: tabwright.env });
  t.after(browser.end);
  assert.match(String(await within(once(browser.stdout, 'data'), 'the browser')), /is ready/);
  await tabwright.ok('sites', 'allow', '127.0.0.1');
  await tabwright.ok('call', 'navigate', JSON.stringify({ url: site.route('/seen', 'A page') }));
  await site.received('/seen');

  await tabwright.ok('stop');
  const stamp = tabwright.read('extension/build.txt');
  for (const name of ['worker.js', 'manifest.json', 'build.txt']) {
    const newer = tabwright
      .read(`extension/${name}`)
      .replace(stamp, 'new')
      .replace(/("version_name": )".*"/, '$1"99.0.0"');
    writeFileSync(join(tabwright.home, 'extension', name), newer);
  }
  const saysSkew = async () =>
    /its extension in profile "chromium" is 99\.0\.0/.test((await tabwright.run(['call', 'tabs_context'])).stdout);
  await until(saysSkew, 'the new extension');

  kill(browser.pid, 'SIGTERM');
  assert.deepEqual(await browser.exited, [0, null]);
  // Chrome removes this link when it quits in good order.
  assert.ok(!readdirSync(join(tabwright.home, 'profile')).includes('SingletonLock'));
});

test('a browser that is missing or does not start is named', async ({ t }) => {
  const tabwright = await freshHome(t);
  assert.match((await tabwright.run(['demo', '--browser', 'no-such-browser'])).stderr, /cannot run no-such-browser/);
  assert.match((await tabwright.run(['browser', '--browser', 'false'])).stderr, /false did not load the extension/);
});

/** As a store would serve it: another id, and no pairing inside. */
function storeCopyOf(extension) {
  const folder = temporaryFolder();
  cpSync(extension, folder, { recursive: true });
  rmSync(join(folder, 'pairing.json'));
  const manifest = JSON.parse(readFileSync(join(folder, 'manifest.json')));
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify({ ...manifest, key: undefined }));
  return folder;
}

test('a copy from a store is paired by a code, until the secrets are reset', async ({ newBrowser, t }) => {
  const tabwright = await freshHome(t);
  const person = await newBrowser({ extension: storeCopyOf(await tabwright.ok('extension')) });
  const [, port, secret] = (await tabwright.ok('pair')).split('_');
  await person.inWorker((pairing) => chrome.storage.local.set({ pairing }), {
    format: 1,
    ports: [Number(port)],
    secret,
  });
  await tabwright.ok('call', 'tabs_context');
  await assert.rejects(RawClient.open(port, { origin: `chrome-extension://${'a'.repeat(32)}` }), /403/);
  await tabwright.killHub();
  await tabwright.ok('call', 'tabs_context');

  await tabwright.ok('pair', '--reset');
  const stale = await RawClient.open(port, { origin: `chrome-extension://${person.extensionId}` });
  assert.equal(await stale.prove('browser', secret), undefined);
});

test('the unpacked extension and local agents outlive a reset', async ({ agent, tabwright }) => {
  await agent.open('<title>Kept</title>');
  const secrets = () => ['agent.secret', 'browser.secret'].map((name) => tabwright.read(name));
  const [before, { pid }] = [secrets(), tabwright.hub()];
  await tabwright.ok('pair', '--reset');
  assert.ok(secrets().every((secret) => !before.includes(secret)));
  assert.notEqual(tabwright.hub().pid, pid);
  assert.match(await agent.ok('javascript_tool', { text: 'document.title' }), /Kept/);
});

test('the server lists its tools when no hub can start, and ends with its input', async ({ tabwright, t }) => {
  const { env, binary } = await freshHome(t);
  const server = startProcess(binary, ['--tools', 'tabs', '--port', String(tabwright.port)], { env });
  t.after(server.end);
  const ask = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`);
    return JSON.parse(await once(server.stdout, 'data')).result;
  };
  await until(() => tabwright.hub());
  await ask('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'raw', version: '1' },
  });
  const names = (await ask('tools/list')).tools.map(({ name }) => name);
  assert.ok(names.includes('tabs_context') && !names.includes('javascript_tool'));
  assert.match((await ask('tools/call', { name: 'tabs_context' })).content[0].text, /^\[no_hub\] Another program/);
  server.stdin.end();
  assert.deepEqual(await server.exited, [0, null]);
});

test('status shows agents, profiles and waits, and only to holders of the secret', async ({ agent, tabwright }) => {
  await agent.open('<title>Private title</title>');
  const status = JSON.parse(await tabwright.ok('status', '--json'));
  assert.equal(status.pid, tabwright.hub().pid);
  assert.deepEqual(
    status.agents.map(({ name, calls, tabs }) => [name, calls, tabs.length]),
    [['tester', 1, 1]],
  );
  assert.deepEqual(status.extensionVersions, { chromium: status.version });
  assert.ok(status.queue.waitMs.samples > 0);
  const text = await tabwright.ok('status');
  assert.match(text, /p50 .* p95 .* p99 [^]*^chromium +Chromium \d+[^]*^tester +active +1 +1 +0 +0 +navigate$/m);

  const get = (token) =>
    fetch(`http://127.0.0.1:${tabwright.port}/status`, { headers: { authorization: `Bearer ${token}` } });
  const served = await (await get(tabwright.read('agent.secret'))).text();
  assert.equal(JSON.parse(served).pid, status.pid);
  assert.doesNotMatch(served, /Private title|page-1/);
  for (const token of ['', tabwright.read('browser.secret')]) assert.equal((await get(token)).status, 401);

  await tabwright.ok('stop');
  assert.deepEqual(await tabwright.run(['status', '--json']), { code: 1, stdout: 'null\n', stderr: '' });
  assert.equal(tabwright.hub(), undefined);
});

test('an extension of another version is said once to each agent, and in status', async ({ newBrowser, t }) => {
  const tabwright = await freshHome(t);
  const extension = temporaryFolder();
  cpSync(await tabwright.ok('extension'), extension, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(extension, 'manifest.json')));
  writeFileSync(join(extension, 'manifest.json'), JSON.stringify({ ...manifest, version_name: '0.0.1' }));
  await newBrowser({ extension });
  assert.match(await tabwright.ok('call', 'tabs_context'), /is 0\.0\.1\. Ask the person to update the extension/);
  assert.doesNotMatch(await tabwright.ok('call', 'tabs_context'), /0\.0\.1/);
  assert.match(await tabwright.ok('status'), /0\.0\.1 \(not the hub's version\)/);
});
