// MediaWiki's recent changes are one table for each change, with classes that tell edits from log entries.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { extractAll } from '../browser/extracting.mjs';
import { assert, test } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { fromDebian } from './support/install.mjs';

const installed = join(fromDebian(['mediawiki', 'mediawiki-classes'], '1:1.39'), 'usr/share/mediawiki');

test('MediaWiki: extract gives every recent change', async ({ agent, t }) => {
  const app = await App.create();
  const env = { MW_CONFIG_FILE: app.path('LocalSettings.php'), PHP_CLI_SERVER_WORKERS: 4 };
  const run = (script, args, input) =>
    execFileSync('php', [join(installed, `maintenance/${script}.php`), ...args], {
      env: { ...app.env, ...env },
      input,
    });
  const places = [`--dbpath=${app.folder}`, `--confpath=${app.folder}`, `--server=${app.url()}`, '--scriptpath='];
  run('install', [
    '--dbtype=sqlite',
    '--dbname=wiki',
    ...places,
    '--skins=Vector',
    `--pass=${crypto.randomUUID()}`,
    'Tea wiki',
    'Admin',
  ]);
  const overrides = `$wgPingback = false; $wgCacheDirectory = __DIR__ . '/cache';`;
  app.write('LocalSettings.php', `${app.read('LocalSettings.php')}\n${overrides}\n`);
  for (const title of ['Assam', 'Sencha', 'Oolong', 'Matcha', 'Rooibos', 'Chai', 'Mate'])
    run('edit', ['--user=Admin', `--summary=Start ${title}`, title], `${title} is a drink.`);
  run('deleteBatch', ['--u=Admin', '--r=No tea'], 'Mate\n');
  run('moveBatch', ['--u=Admin', '--r=Full name'], 'Chai|Masala chai\n');
  await app.start(t, 'php', ['-S', `${app.host}:${app.port}`, '-t', installed], { readyPath: '/api.php', env });
  const query = '/api.php?action=query&list=recentchanges&rcprop=title|comment&rclimit=50&format=json';
  const changes = (await (await fetch(app.url(query))).json()).query.recentchanges;

  for (const enhanced of [1, 0]) {
    await agent.ok('navigate', { url: app.url(`/index.php?title=Special:RecentChanges&enhanced=${enhanced}`) });
    await agent.ok('wait_for', { text: 'Start Assam' });
    const { reply, rows } = await extractAll(agent, {});
    assert.equal(rows.length, changes.length, reply);
    const lines = rows.map((row) => JSON.stringify(row));
    for (const { title, comment } of changes)
      assert.ok(
        lines.some((line) => line.includes(title) && line.includes(comment)),
        `${title}: ${lines.join('\n')}`,
      );
    assert.doesNotMatch(Object.keys(rows[0]).join(), /mw_|changeslist/);
  }
});
