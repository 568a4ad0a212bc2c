// MediaWiki draws its pages on the server, and loads its scripts after the page.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { assert, refOf, test } from '../harness/index.mjs';
import { arrives, openRecorder, typeKeys } from '../harness/recorder.mjs';
import { App } from './support/app.mjs';
import { fromDebian } from './support/install.mjs';
import { Task } from './support/task.mjs';

const installed = join(fromDebian(['mediawiki', 'mediawiki-classes'], '1:1.39'), 'usr/share/mediawiki');

const REVISIONS_QUERY = `
  SELECT comment_text AS summary, old_text AS text
  FROM page
  JOIN revision ON rev_page = page_id
  JOIN revision_comment_temp ON revcomment_rev = rev_id
  JOIN comment ON comment_id = revcomment_comment_id
  JOIN slots ON slot_revision_id = rev_id
  JOIN content ON content_id = slot_content_id
  JOIN text ON content_address = 'tt:' || old_id
  WHERE page_title = ?
  ORDER BY rev_id`;

/** Starts a new wiki. `revisions` gives what it has saved of a page, by default "Green tea". */
async function startWiki(t, settings = '') {
  const app = await App.create();
  const env = { MW_CONFIG_FILE: app.path('LocalSettings.php'), PHP_CLI_SERVER_WORKERS: 4 };
  const php = (...args) => execFileSync('php', args, { env: { ...app.env, ...env }, encoding: 'utf8' });
  php(
    join(installed, 'maintenance/install.php'),
    '--dbtype=sqlite',
    '--dbname=wiki',
    `--dbpath=${app.folder}`,
    `--confpath=${app.folder}`,
    `--server=${app.url()}`,
    '--scriptpath=',
    '--skins=Vector',
    `--pass=${crypto.randomUUID()}`,
    'Tea wiki',
    'Admin',
  );
  const overrides = `$wgPingback = false; $wgCacheDirectory = __DIR__ . '/cache';`;
  app.write('LocalSettings.php', `${app.read('LocalSettings.php')}\n${overrides}\n${settings}\n`);
  await app.start(t, 'php', ['-S', `${app.host}:${app.port}`, '-t', installed], { readyPath: '/api.php', env });
  const query = `$select = (new PDO("sqlite:$argv[1]"))->prepare($argv[2]); $select->execute([$argv[3]]);
    echo json_encode($select->fetchAll(PDO::FETCH_ASSOC));`;
  const revisions = (title = 'Green tea') =>
    JSON.parse(php('-r', query, app.path('wiki.sqlite'), REVISIONS_QUERY, title.replaceAll(' ', '_')));
  const seed = (...files) => php(join(installed, 'maintenance/importTextFiles.php'), '--summary=Import', ...files);
  return { app, revisions, seed };
}

test('MediaWiki: create a page, find it by a suggestion, and edit it', async ({ agent, t }) => {
  const { app, revisions } = await startWiki(t);
  const task = new Task(agent);

  const home = await task.navigate(app.url('/index.php'), /MediaWiki has been installed/);
  const results = await task.fill(
    { ref: refOf(home, 'Search Tea wiki'), value: 'Green tea', submit: true },
    /Create the page "\[Green tea\]/,
  );
  await task.click(refOf(results, '[Green tea]'), /# Creating Green tea/);
  const write = (text, summary) =>
    task.fill(
      {
        fields: [
          { ref: '#wpTextbox1', value: text },
          { ref: '#wpSummary', value: summary },
        ],
      },
      new RegExp(`= "${summary}"`),
    );
  const text = '== Brewing ==\nSteep for {{formatnum:1200}} seconds.';
  await write(text, 'Start the page');
  const preview = await task.click('Show preview', /## Brewing/, /Steep for 1,200 seconds/);
  await task.click(refOf(preview, 'Save page'), /^ *# Green tea/m, /Steep for 1,200 seconds/);

  await task.click('Main page', /MediaWiki has been installed/);
  const suggestions = await task.fill({ ref: 'Search Tea wiki', value: 'Gre' }, /\[Green tea\]/);
  await task.click(refOf(suggestions, 'Green tea'), /Steep for 1,200 seconds/);
  const editor = await task.click('Edit', /# Editing Green tea/);
  await write('Steep for two minutes.', 'Correct the time');
  await task.click(refOf(editor, 'Save changes'), /^ *# Green tea/m, /Steep for two minutes/);

  assert.deepEqual(revisions(), [
    { summary: 'Start the page', text },
    { summary: 'Correct the time', text: 'Steep for two minutes.' },
  ]);
});

test(
  'MediaWiki: an edit that the person records replays for ten rows',
  { timeout: 180_000 },
  async ({ person, tabwright, t }) => {
    const { app, revisions, seed } = await startWiki(t, '$wgRateLimits = [];');
    const teas = [
      'Assam',
      'Black tea',
      'Ceylon',
      'Dragon well',
      'Earl Grey',
      'Genmaicha',
      'Hōjicha',
      'Keemun',
      "Lady's blend",
      'Pu-erh & co',
    ];
    seed(...['Green tea', ...teas].map((tea) => app.write(`pages/${tea}.txt`, `${tea} is a tea.`)));

    const panel = await openRecorder(person);
    const tab = await panel.record(app.url('/index.php'));
    await tab.until(() => window.mw?.loader.getState('mediawiki.page.ready') === 'ready');
    await tab.click('#searchInput');
    await typeKeys(tab, 'Green tea');
    await tab.until(() => document.querySelector('.suggestions-result')?.checkVisibility());
    await tab.press('Enter');
    await arrives(tab, 'Green tea is a tea');
    await tab.click('Edit');
    await arrives(tab, 'Editing Green tea');
    await tab.click('#wpTextbox1');
    await tab.press('Enter');
    await typeKeys(tab, 'Steep for 2 minutes.');
    await tab.click('#wpSummary');
    await typeKeys(tab, 'Add the time');
    await tab.click('#wpSave');
    await tab.until(() => !document.querySelector('#wpSave'));
    await arrives(tab, 'Steep for 2 minutes');
    assert.equal((await panel.stop()).length, 6);
    await panel.save('add brewing time', { 'Green tea': 'page', 'Steep for 2 minutes.': 'line' });

    const rows = teas.map((page, index) => ({
      page,
      line: `Steep for ${index + 3} minutes.`,
      summary: `Row ${index}`,
    }));
    const table = (name, rows) =>
      app.write(name, ['page,line,summary', ...rows.map((row) => Object.values(row).join())].join('\n'));
    await tabwright.ok('run', 'add brewing time', '--inputs', table('teas.csv', rows));
    for (const { page, line, summary } of rows) {
      const text = `${page} is a tea.`;
      assert.deepEqual(revisions(page), [
        { summary: 'Import', text },
        { summary, text: `${text}\n\n${line}` },
      ]);
    }
    assert.deepEqual(revisions().slice(1), [
      { summary: 'Add the time', text: 'Green tea is a tea.\n\nSteep for 2 minutes.' },
    ]);

    const missing = await tabwright.run([
      'run',
      'add brewing time',
      '--inputs',
      table('missing.csv', [{ ...rows[0], page: 'Coffee' }]),
    ]);
    assert.equal(missing.code, 1, 'a page that does not exist fails its row');
    assert.deepEqual(revisions('Coffee'), []);
  },
);

test('VisualEditor: write paragraphs, replace them, and add to them', async ({ agent, t }) => {
  const extension = join(installed, 'extensions-core/VisualEditor');
  const { app, revisions } = await startWiki(
    t,
    `wfLoadExtension('VisualEditor', '${extension}/extension.json');
    $wgExtensionAssetsPath = '/extensions-core';
    $wgVisualEditorShowBetaWelcome = false;
    $wgDefaultUserOptions['visualeditor-hideusered'] = 1;`,
  );
  const task = new Task(agent);
  const edit = async (...fills) => {
    await task.navigate(app.url('/index.php?title=Green_tea&veaction=edit&vehidebetadialog=1'));
    await agent.ok('wait_for', { ref: '.ve-ui-toolbar-saveButton' });
    for (const fill of fills) await task.fill({ ref: '.ve-ce-attachedRootNode', ...fill });
    await task.click('.ve-ui-toolbar-saveButton', /Summary/);
    await task.click('.ve-ui-mwSaveDialog .oo-ui-processDialog-actions-primary a', /# Green tea|was saved/);
    return revisions().at(-1).text;
  };
  assert.equal(await edit({ value: 'Steep {it} "well" 🍵\nPour' }), 'Steep {it} "well" 🍵\n\nPour');
  assert.equal(await edit({ value: 'One\nTwo' }, { value: ' more\nThree', append: true }), 'One\n\nTwo more\n\nThree');
  assert.equal(await edit({ value: 'Only this' }, { value: 'No, this' }, { value: '!', append: true }), 'No, this!');
});
