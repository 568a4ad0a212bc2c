// What is shipped: the zip for the stores, its listing, and the one version.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, Tabwright, temporaryFolder, test } from '../harness/index.mjs';
import { requireUnix } from '../harness/systems.mjs';

const inRepository = (path) => join(import.meta.dirname, '../..', path);
const output = (...command) => execFileSync(...command, { encoding: 'utf8' }).trim();

test('the store zip holds no key or secret, loads, and is paired by a pasted code', async ({ newBrowser, t }) => {
  requireUnix('shell scripts');
  const extension = temporaryFolder();
  output('unzip', ['-q', output(inRepository('scripts/package-extension'), [temporaryFolder()]), '-d', extension]);
  const manifest = JSON.parse(readFileSync(join(extension, 'manifest.json'), 'utf8'));
  assert.equal(manifest.key, undefined);
  assert.ok(!existsSync(join(extension, 'pairing.json')));
  assert.ok(existsSync(join(extension, manifest.icons[128])));

  const tabwright = await Tabwright.create();
  t.after(() => tabwright.killHub());
  const options = await (await newBrowser({ extension })).openExtensionPage('options.html');
  await options.click('#pairing');
  await options.type(await tabwright.ok('pair'));
  await options.press('Enter');
  await options.until(() => document.body.innerText.includes('Connected as'));
  assert.match(await tabwright.ok('call', 'tabs_context'), /about:blank/);
});

test('the listing gives a reason for each permission', () => {
  const manifest = JSON.parse(readFileSync(inRepository('web/extension/dist/manifest.json'), 'utf8'));
  const listing = readFileSync(inRepository('docs/releasing.md'), 'utf8');
  for (const permission of [...manifest.permissions, ...manifest.host_permissions]) {
    assert.ok(listing.includes(`\`${permission}\``), permission);
  }
  assert.ok(listing.includes(manifest.description));
});

test('binary and extension have one version, and another tag is refused', async ({ tabwright }) => {
  requireUnix('shell scripts');
  const script = inRepository('scripts/version');
  const version = (await tabwright.ok('--version')).split(' ')[1];
  assert.equal(output(script, [`v${version}`]), version);
  assert.equal(spawnSync(script, [`v${version}-rc.1`]).status, 1);
});
