// Builds every package, checks each with its ecosystem's own tool, and installs them where there is no Rust.
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { buildInstallers } from '../../packaging/installers.mjs';
import { Agent, assert, temporaryFolder, test } from '../harness/index.mjs';
import { fromCondaForge, fromNpm, fromPypi } from './support/install.mjs';

const run = async (command, args, options) => (await promisify(execFile)(command, args, options)).stdout;
const inRepository = (path) => join(import.meta.dirname, '../..', path);
const LONG = { timeout: 600_000 };

let building;
async function packages({ binary }) {
  building ??= (async () => {
    const folder = temporaryFolder();
    const env = { ...process.env, TABWRIGHT_BIN: binary };
    await run(inRepository('scripts/package'), ['example/tabwright', folder], { env });
    const named = (pattern) =>
      join(
        folder,
        readdirSync(folder).find((name) => pattern.test(name)),
      );
    return { folder, named };
  })();
  return building;
}

/** A user with an empty home, and with Node.js and the system's programs but no Rust. */
function newUser({ env }) {
  const home = temporaryFolder();
  mkdirSync(join(home, 'bin'));
  for (const name of ['node', 'npx']) symlinkSync(join(process.execPath, '..', name), join(home, 'bin', name));
  const PATH = `${join(home, 'bin')}:/usr/bin:/bin`;
  return { cwd: home, env: { ...env, PATH, HOME: home, TABWRIGHT_BROWSER: process.env.CHROMIUM ?? 'chromium' } };
}

async function assertSession(command, args, user, site) {
  const agent = await Agent.connect(new StdioClientTransport({ command, args, ...user }), { site });
  const before = site.requestsTo('/pressed').length;
  await agent.open(`<button onclick="fetch('/pressed', { method: 'POST' })">Press</button>`);
  await agent.click('Press');
  await agent.close();
  assert.equal(site.requestsTo('/pressed').length, before + 1);
}

async function assertWorks(command, args, user, site) {
  assert.match(await run(command, [...args, 'demo'], user), /server received: name=Demo\+guest/);
  await assertSession(command, args, user, site);
}

/** What `setup` registers must still work once the package manager's cache is gone. */
async function assertSetupLasts(command, args, user, site, cache) {
  await run(command, [...args, 'setup', '--yes', '--client', 'cursor'], user);
  rmSync(join(user.cwd, cache), { recursive: true });
  const entry = JSON.parse(readFileSync(join(user.cwd, '.cursor/mcp.json'), 'utf8')).mcpServers.tabwright;
  await assertSession(entry.command, [], user, site);
}

test('npx runs the npm package, which has no install script', LONG, async ({ tabwright, site }) => {
  const { folder } = await packages(tabwright);
  const files = site.folder('/files/', folder);
  for (const name of readdirSync(folder).filter((name) => name.endsWith('.tgz'))) {
    const manifest = JSON.parse(await run('tar', ['-xzOf', join(folder, name), 'package/package.json']));
    assert.equal(manifest.scripts, undefined);
    const versions = { [manifest.version]: { ...manifest, dist: { tarball: files + name } } };
    site.route(`/${manifest.name}`, { name: manifest.name, 'dist-tags': { latest: manifest.version }, versions });
  }
  const user = newUser(tabwright);
  writeFileSync(join(user.cwd, '.npmrc'), `registry=${site.url()}\naudit=false\nupdate-notifier=false\n`);
  await assertWorks('npx', ['-y', 'tabwright'], user, site);
  await assertSetupLasts('npx', ['-y', 'tabwright'], user, site, '.npm');
});

test('uvx runs the wheel, which twine accepts', LONG, async ({ tabwright, site }) => {
  const { folder, named } = await packages(tabwright);
  assert.match(
    await run(join(fromPypi('twine', '7.0.0'), 'bin/twine'), ['check', '--strict', named(/\.whl$/)]),
    /PASSED/,
  );
  const uvx = join(fromPypi('uv', '0.14.0'), 'bin/uvx');
  const [args, user] = [['--offline', '--no-index', '--find-links', folder, 'tabwright'], newUser(tabwright)];
  await assertWorks(uvx, args, user, site);
  await assertSetupLasts(uvx, args, user, site, '.cache/uv');
});

test('the shell installer installs the archive, and refuses another file', LONG, async ({ tabwright, site }) => {
  const { folder, named } = await packages(tabwright);
  await run(join(fromCondaForge('shellcheck', '0.11.0'), 'bin/shellcheck'), [named(/install\.sh/)]);
  const user = newUser(tabwright);
  const install = (url) =>
    run('sh', [named(/install\.sh/)], { ...user, env: { ...user.env, TABWRIGHT_DOWNLOAD_URL: url } });
  site.route(`/forged${named(/\.tar\.gz$/).slice(folder.length)}`, Buffer.from('something else'));
  await assert.rejects(install(site.url('/forged')), /not the released file/);
  assert.deepEqual(readdirSync(join(user.cwd, '.local/bin')), []);
  await install(site.folder('/files/', folder).slice(0, -1));
  await assertWorks(join(user.cwd, '.local/bin/tabwright'), [], user, site);
});

test('the PowerShell installer installs and updates, and refuses another file', LONG, async ({ site }) => {
  const [release, folder] = [temporaryFolder(), join(temporaryFolder(), "O'Neil [é]")];
  const target = 'x86_64-pc-windows-msvc';
  const pwsh = join(fromCondaForge('powershell', '7.6.6'), 'bin/pwsh');
  const downloads = site.folder('/files/', release).slice(0, -1);
  const publish = async (version) => {
    const [name, archive] = [`tabwright-${version}-${target}`, `tabwright-${version}-${target}.zip`];
    mkdirSync(join(release, name));
    writeFileSync(join(release, name, 'tabwright.exe'), version);
    await run('zip', ['-qr', archive, name], { cwd: release });
    buildInstallers({ version, downloads, platforms: [{ target, archive }], folder: release });
    site.route('/install.ps1', (_, response) =>
      response
        .writeHead(200, { 'content-type': 'application/octet-stream' })
        .end(readFileSync(join(release, 'install.ps1'))),
    );
    return join(release, archive);
  };
  const env = {
    HOME: temporaryFolder(),
    TABWRIGHT_INSTALL_DIR: folder,
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  };
  const install = () => run(pwsh, ['-NoProfile', '-Command', `irm ${site.url('/install.ps1')} | iex`], { env });
  const installed = () => readFileSync(join(folder, 'tabwright.exe'), 'utf8');
  for (const version of ['1.0.0', '1.1.0']) {
    await publish(version);
    assert.match(await install(), /run: & '.*O''Neil .*tabwright\.exe' setup/);
    assert.equal(installed(), version);
  }
  writeFileSync(await publish('1.2.0'), 'something else');
  await assert.rejects(install(), /not the released file/);
  assert.equal(installed(), '1.1.0');
  assert.deepEqual(readdirSync(folder), ['tabwright.exe']);
});

test("the formula is valid Ruby, and cargo binstall's templates name the archive", LONG, async ({ tabwright }) => {
  const { named } = await packages(tabwright);
  assert.equal(await run(join(fromCondaForge('ruby', '4.0.6'), 'bin/ruby'), ['-wc', named(/\.rb$/)]), 'Syntax OK\n');

  const [, version, target] = named(/\.tar\.gz$/).match(/tabwright-(.+)-(\w+-unknown-linux-gnu)\.tar\.gz$/);
  const repo = 'https://github.com/example/tabwright';
  const values = {
    repo,
    name: 'tabwright',
    bin: 'tabwright',
    version,
    target,
    'archive-suffix': '.tar.gz',
    'binary-ext': '',
  };
  const manifest = readFileSync(inRepository('crates/tabwright/Cargo.toml'), 'utf8');
  const filled = (key) => manifest.match(`${key} = "(.*)"`)[1].replace(/{ (\S+) }/g, (_, name) => values[name]);
  assert.ok(readFileSync(named(/\.rb$/), 'utf8').includes(`url "${filled('pkg-url')}"`));
  assert.ok((await run('tar', ['-tzf', named(/\.tar\.gz$/)])).split('\n').includes(filled('bin-dir')));
});

test("the bundle is valid, and its manifest's command serves MCP", LONG, async ({ tabwright, site }) => {
  const { named } = await packages(tabwright);
  const [mcpb, unpacked] = [inRepository('target/packaging-tools/node_modules/.bin/mcpb'), temporaryFolder()];
  await run(mcpb, ['unpack', named(/\.mcpb$/), unpacked]);
  await run(mcpb, ['validate', join(unpacked, 'manifest.json')]);
  const { server } = JSON.parse(readFileSync(join(unpacked, 'manifest.json'), 'utf8'));
  await assertSession(server.mcp_config.command.replace('${__dirname}', unpacked), [], newUser(tabwright), site);
});

test('Claude Code accepts the plugin, which has the skill', LONG, async ({ tabwright }) => {
  const { named } = await packages(tabwright);
  const claude = join(fromNpm('@anthropic-ai/claude-code', '2.1.358', { optional: true }), 'cli-wrapper.cjs');
  const [user, unpacked] = [newUser(tabwright), temporaryFolder()];
  await run('unzip', ['-q', named(/plugin.*\.zip$/), '-d', unpacked]);
  const env = { ...user.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_TELEMETRY: '1' };
  assert.match(await run(process.execPath, [claude, 'plugin', 'validate', unpacked], { ...user, env }), /passed/);
  assert.match(readFileSync(join(unpacked, 'skills/tabwright/SKILL.md'), 'utf8'), /^name: tabwright$/m);
});
