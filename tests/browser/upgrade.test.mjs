// Version 0.1.0 (commit fa75f91) wrote every file in tests/fixtures/version-1. They must never be edited.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after } from 'node:test';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Agent, assert, configure, temporaryFolder, test, until } from '../harness/index.mjs';
import { RawClient } from '../harness/raw-client.mjs';
import { SHOP, startShop } from './version-1-shop.mjs';

const FIXTURE = join(import.meta.dirname, '../fixtures/version-1');
const written = (name) => readFileSync(join(FIXTURE, 'home', name), 'utf8');
const { site: shop, flags } = await startShop();
after(() => shop.close());
const outbox = temporaryFolder();
/** The bodies that `path` has received since this was last called. */
const posted = (path) => shop.requests.splice(0).flatMap((request) => (request.path === path ? request.body : []));

configure({
  allow: [],
  flags,
  async prepare(tabwright) {
    const at = (name) => join(tabwright.home, name);
    rmSync(at('extension'), { recursive: true });
    cpSync(join(FIXTURE, 'home'), tabwright.home, { recursive: true });
    // Only the port and the upload folder are this run's own.
    const pairing = written('extension/pairing.json');
    writeFileSync(at('extension/pairing.json'), pairing.replace(/\[\d+\]/, `[${tabwright.port}]`));
    writeFileSync(at('config.toml'), written('config.toml').replace('"/tmp/tabwright-outbox"', JSON.stringify(outbox)));
    await tabwright.ok('call', 'site_memory', '{"site": "localhost"}');
    await until(() => existsSync(at('extension/build.txt')), 'the hub to update the extension');
  },
});

test('its pairings and its token still connect', async ({ agent, tabwright }) => {
  assert.match(await agent.ok('navigate', { url: `${SHOP}/teas` }), /Sencha/);
  assert.equal(tabwright.read('browser.secret'), written('browser.secret'));

  const [id] = JSON.parse(written('paired.json')).ids;
  const fromStore = await RawClient.open(tabwright.port, { origin: `chrome-extension://${id}` });
  assert.ok(await fromStore.prove('browser', written('browser.secret')));
  fromStore.socket.close();

  const requestInit = { headers: { authorization: `Bearer ${written('http.secret')}` } };
  const door = new URL(`http://127.0.0.1:${tabwright.port}/mcp`);
  const remote = await Agent.connect(new StreamableHTTPClientTransport(door, { requestInit }));
  await remote.ok('tabs_context');
  await remote.close();
});

test('its logs are shown', async ({ tabwright }) => {
  const lines = (await tabwright.ok('log', '--json', '--agent', 'claude')).split('\n').map((line) => JSON.parse(line));
  assert.equal(lines.length, 20);
  assert.match(await tabwright.ok('log', '--failures'), /claude .*navigate.*denied/);
  assert.match(await tabwright.ok('uploads', 'log'), /claude .*menu\.txt/);
});

test('its rules hold, also once the settings have been migrated', async ({ agent, tabwright }) => {
  writeFileSync(join(outbox, 'menu.txt'), 'Tea');
  for (const version of [1, 2]) {
    assert.match(tabwright.read('config.toml'), new RegExp(`^# My rules.\nversion = ${version}\n`));
    await agent.fails('denied', 'navigate', { url: 'http://private.test/teas' });
    await agent.ok('navigate', { url: 'http://wiki.test/form' });
    await agent.fails('denied', 'form_input', { ref: 'Guest', value: 'Ada' });
    // The rule was made for localhost:3000, which then meant every port.
    await agent.ok('navigate', { url: 'http://localhost:4000/upload' });
    await agent.ok('upload_file', { ref: 'Menu', paths: [join(outbox, 'menu.txt')] });
    assert.ok(!shop.requests.some(({ host }) => host === 'private.test'));
    assert.deepEqual(posted('/menu'), ['Tea']);
    await tabwright.ok('sites', 'deny', 'other.test');
  }
});

test('its note, recipe, macros and secret are used', async ({ agent, tabwright }) => {
  const arrival = await agent.ok('navigate', { url: `${SHOP}/teas` });
  assert.match(arrival, /site_memory has 1 note; recipe "teas"; macros "book", "sign in"/);
  assert.match(await agent.ok('site_memory'), /The list hides its prices[^]*Sign in first/);
  assert.match(await agent.ok('extract', { recipe: 'teas' }), /^count: 3[^]*\{"name":"Oolong","price":"6"\}/);
  await agent.ok('workflow', { name: 'sign in' });
  assert.deepEqual(posted('/session'), ['user=ada&password=correct-horse-7']);
  await tabwright.ok('run', 'localhost/book', '--input', 'guest=Eve');
  assert.deepEqual(posted('/book'), ['guest=Eve&table=Bar']);

  // Saving it again moves it to the site's port, and commands that name it as before must still find it.
  const macro = JSON.parse(readFileSync(join(FIXTURE, 'book.json'), 'utf8'));
  await agent.ok('workflow', { action: 'save', name: 'book', macro });
  await tabwright.ok('run', 'localhost/book', '--dry-run');
});

test('its batch goes on where it was killed, and repeats no row', async ({ tabwright }) => {
  const cwd = temporaryFolder();
  cpSync(FIXTURE, cwd, { recursive: true });
  const command = ['run', 'book.json', '--inputs', 'rows.csv'];
  assert.match((await tabwright.run(command, { cwd })).stderr, /pass --input table=Bar/);
  const { code, stdout } = await tabwright.run([...command, '--input', 'table=Bar'], { cwd });
  assert.match(stdout, /^1 done, 1 already done, 1 left as failed, 1 left as unknown;/);
  assert.deepEqual([code, posted('/book')], [5, ['guest=Di&table=Bar']]);
  assert.doesNotMatch(readFileSync(join(cwd, 'rows.book.results.csv'), 'utf8'), /<page/);
});
