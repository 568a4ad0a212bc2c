// VS Code starts long after its page has loaded, uses workers, and reads and writes files over a WebSocket.
import { join } from 'node:path';
import { assert, refOf, test } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { fromCondaForge } from './support/install.mjs';
import { Task } from './support/task.mjs';

const installed = fromCondaForge('code-server', '4.114.0');

const SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'files.autoSave': 'off',
  'telemetry.telemetryLevel': 'off',
  'workbench.startupEditor': 'none',
};

test('code-server: open a file, edit it, save it, and search the folder', async ({ agent, t }) => {
  const app = await App.create();
  app.write('project/shopping.txt', 'apples');
  app.write('project/recipe.txt', 'Bake the pears for an hour');
  app.write('project/bake.py', 'pass');
  app.write('data/User/settings.json', SETTINGS);
  const args = [
    `--bind-addr=${app.host}:${app.port}`,
    '--auth=none',
    `--user-data-dir=${app.path('data')}`,
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-workspace-trust',
    app.path('project'),
  ];
  // It needs the Node.js that came with it. An empty gallery keeps it from asking for extensions.
  const env = { PATH: `${join(installed, 'bin')}:${app.env.PATH}`, EXTENSIONS_GALLERY: '{}' };
  await app.start(t, join(installed, 'bin/code-server'), args, { readyPath: '/healthz', env });
  const task = new Task(agent);

  const page = await task.navigate(app.url(), /shopping\.txt/, /recipe\.txt/);
  await task.click(refOf(page, 'shopping.txt'), /apples/);
  await task.click('.monaco-editor .view-lines', /Ln 1, Col 7/);
  await task.type(' and pears', /apples and pears/, /1 unsaved file/);
  await task.press('cmd+s', /\(was .*1 unsaved file/);
  assert.equal(app.read('project/shopping.txt'), 'apples and pears');
  await task.press('cmd+shift+f', /textbox "Search/);
  await task.type('pears', /2 results in 2 files/);

  const files = await task.press('cmd+shift+e', /bake\.py/);
  const opened = await task.click(refOf(files, 'bake.py'), /pass/);
  const ref = opened.match(/textbox .*?(ref_\d+)/)[1];
  const step = (n) => `def step_${n}(oven):\n    if oven == {"heat": (${n},\n\t\t"🔥")}:\n        return\n\n`;
  const code = Array.from({ length: 400 }, (_, n) => step(n)).join('');
  await task.fill({ ref, value: code }, /step_399/);
  await task.fill({ ref, value: 'print([\n    1', append: true }, /print/);
  await task.press('cmd+s');
  assert.equal(app.read('project/bake.py'), `${code}print([\n    1`);
  assert.ok((await agent.ok('get_page_text', { ref, max_chars: 100_000 })).includes(code));

  await agent.ok('performance', { opid: 'open' });
  assert.match(await agent.click(refOf(files, 'recipe.txt'), { opid: 'open' }), /Bake the pears/);
  assert.match(await agent.ok('performance', { opid: 'open', output_file: 'open.json' }), /bytes to .*open\.json/);
});
