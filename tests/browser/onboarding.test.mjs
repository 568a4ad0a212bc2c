// `setup` and `doctor`, against a real browser. What setup writes to each client is tested in crates/tabwright/tests.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Agent, assert, Tabwright, temporaryFolder, test, until } from '../harness/index.mjs';
import { picture } from '../harness/popup.mjs';
import { startDisplay } from '../harness/processes.mjs';
import { requireLinux, requireUnix } from '../harness/systems.mjs';

/** Runs in an empty user's home, so that no real client's settings are read or written. */
function run(tabwright, args, home = temporaryFolder()) {
  return tabwright.run(args, { env: { HOME: home, USERPROFILE: home, LOCALAPPDATA: home, PATH: '' }, cwd: home });
}

async function ownTabwright(t) {
  const tabwright = await Tabwright.create();
  t.after(() => tabwright.killHub());
  return tabwright;
}

test('setup asks, waits for the browser, and leaves a client entry that works', async ({ newBrowser, site, t }) => {
  requireLinux("util-linux's script, for a terminal");
  const tabwright = await ownTabwright(t);
  const home = temporaryFolder();
  mkdirSync(join(home, '.claude'));
  // `script` gives it a terminal.
  const env = { ...tabwright.env, HOME: home, TERM: 'xterm', SHELL: '/bin/sh', BINARY: tabwright.binary };
  const setup = spawn('script', ['-qec', 'PATH= exec "$BINARY" setup', '/dev/null'], { env, cwd: home });
  t.after(() => setup.kill());
  const ended = once(setup, 'close');
  let screen = '';
  setup.stdout.on('data', (chunk) => (screen += chunk));
  for (const [question, answer] of [
    ['Go ahead', 'n\r'],
    ['Which clients', '\r'],
    ['Only in', '\r'],
    ['Add a short section', 'n\r'],
    ["Keep agents' shells", '\r'],
    ['Waiting for the browser', ''],
  ]) {
    await until(() => screen.includes(question), question);
    setup.stdin.write(answer);
  }
  const extension = join(tabwright.home, 'extension');
  assert.ok(screen.includes(extension), screen);
  await newBrowser({ extension });
  assert.deepEqual(await ended, [0, null]);
  assert.match(screen, /Your browser is connected/);

  assert.throws(() => readFileSync(join(home, '.claude/CLAUDE.md')));
  assert.match(readFileSync(join(home, '.claude/settings.json'), 'utf8'), /tabwright sites/);
  const entry = JSON.parse(readFileSync(join(home, '.claude.json'), 'utf8')).mcpServers.tabwright;
  const agent = await Agent.connect(new StdioClientTransport({ ...entry, env: { ...entry.env, HOME: home } }), {
    site,
  });
  t.after(() => agent.close());
  await tabwright.ok('sites', 'allow', new URL(site.page('')).hostname);
  assert.match(await agent.open('<h1>First task</h1>'), /First task/);
});

test('one answer sets everything up, and the extension then welcomes the person', async ({ newBrowser, t }) => {
  requireLinux("util-linux's script, for a terminal");
  const tabwright = await ownTabwright(t);
  const home = temporaryFolder();
  mkdirSync(join(home, '.claude'));
  const extension = await tabwright.ok('extension');
  const person = await newBrowser({ extension });
  person.mayLoseFocus();
  await person.openTab('chrome://extensions/', { active: true });

  const display = await startDisplay();
  t.after(display.close);
  const env = { ...tabwright.env, HOME: home, TERM: 'xterm', SHELL: '/bin/sh', BINARY: tabwright.binary };
  const options = { env: { ...env, DISPLAY: display.name }, cwd: home };
  const setup = spawn('script', ['-qec', 'PATH= exec "$BINARY" setup', '/dev/null'], options);
  t.after(() => setup.kill());
  const ended = once(setup, 'close');
  let screen = '';
  setup.stdout.on('data', (chunk) => (screen += chunk));
  await until(() => screen.includes('Go ahead'), 'the question');
  setup.stdin.write('\r');
  assert.deepEqual(await ended, [0, null]);
  assert.match(screen, /which is on your clipboard[^]*Your browser is connected/);
  for (const file of ['.claude.json', '.claude/CLAUDE.md', '.claude/settings.json'])
    assert.match(readFileSync(join(home, file), 'utf8'), /tabwright/);

  const welcome = await person.tab('welcome.html');
  await welcome.until(() => document.body.innerText.includes('This browser is connected'));
  await picture(welcome, 'welcome', 900);
  await welcome.close();
  await person.reloadExtension();
  await tabwright.ok('call', 'tabs_context');
  assert.ok(!(await person.tabs()).some(({ url }) => url.includes('welcome')));
});

test('doctor passes on a sound install, by a round trip that leaves no tab behind', async ({ tabwright, agent }) => {
  const home = temporaryFolder();
  await run(tabwright, ['setup', '--yes', '--client', 'cursor,codex'], home);
  const tabs = async () => (await agent.ok('tabs_context')).match(/about:blank/g)?.length;
  const before = await tabs();
  const { code, stdout } = await run(tabwright, ['doctor'], home);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /^ok +clients +Cursor .*\nok +clients +Codex /m);
  assert.match(stdout, /^ok +round trip .*opened, read and closed/m);
  assert.equal(await tabs(), before);
});

test('doctor names each broken link with its fix', async ({ t }) => {
  requireUnix('file modes');
  const tabwright = await ownTabwright(t);
  const home = temporaryFolder();
  const extension = await tabwright.ok('extension');
  const stranger = createServer().listen(tabwright.port, '127.0.0.1');
  t.after(() => stranger.close());
  await once(stranger, 'listening');
  const write = (path, text, mode) => {
    mkdirSync(join(path, '..'), { recursive: true });
    writeFileSync(path, text, { mode });
  };
  const entry = (command) =>
    JSON.stringify({
      mcpServers: {
        tabwright: { command, env: { TABWRIGHT_HOME: tabwright.home, TABWRIGHT_PORT: String(tabwright.port) } },
      },
    });
  write(join(tabwright.home, 'config.toml'), 'version = 1\n[sits]\n');
  write(join(tabwright.home, 'tabwright.db'), 'not a database, but long enough to have a header');
  write(join(extension, 'worker.js'), '');
  write(join(home, 'old/tabwright'), '#!/bin/sh\necho tabwright 0.0.1\n', 0o755);
  write(join(home, '.claude.json'), entry(join(home, 'old/tabwright')));
  write(join(home, '.cursor/mcp.json'), entry(join(home, 'moved/tabwright')));
  chmodSync(join(tabwright.home, 'browser.secret'), 0o644);

  const { code, stdout } = await run(tabwright, ['doctor'], home);
  assert.equal(code, 1);
  for (const expected of [
    /FAIL +permissions.*\n.*chmod go-rwx .*browser\.secret/,
    /FAIL +config .*line 2: there is no setting `sits`/,
    /note +database .*set aside/,
    /FAIL +clients +Claude Code .*version 0\.0\.1.*\n.*setup --client claude-code/,
    /FAIL +clients +Cursor .*not there.*\n.*setup --client cursor/,
    /FAIL +port +Another program/,
    /FAIL +hub /,
    /FAIL +extension .*\n.*tabwright extension/,
  ]) {
    assert.match(stdout, expected);
  }
});

test('doctor fails with no browser, and with an extension of another version', async ({ newBrowser, t }) => {
  const tabwright = await ownTabwright(t);
  const extension = temporaryFolder();
  cpSync(await tabwright.ok('extension'), extension, { recursive: true });
  const alone = await run(tabwright, ['doctor']);
  assert.equal(alone.code, 1);
  assert.match(alone.stdout, /FAIL +browser +No browser is connected/);

  const manifest = JSON.parse(readFileSync(join(extension, 'manifest.json'), 'utf8'));
  writeFileSync(join(extension, 'manifest.json'), JSON.stringify({ ...manifest, version_name: '0.0.1' }));
  await newBrowser({ extension });
  const skewed = await run(tabwright, ['doctor']);
  assert.equal(skewed.code, 1);
  assert.match(skewed.stdout, /FAIL +browser .*has extension 0\.0\.1/);
});
