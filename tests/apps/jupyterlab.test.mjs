// JupyterLab starts long after its page has loaded, and gets a cell's output from the kernel over a WebSocket.
import { join } from 'node:path';
import { assert, test } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { fromPypi } from './support/install.mjs';
import { Task } from './support/task.mjs';

const installed = fromPypi('jupyterlab', '4.7.0');

const NOTEBOOK = {
  nbformat: 4,
  nbformat_minor: 5,
  metadata: { kernelspec: { name: 'python3', display_name: 'Python 3', language: 'python' } },
  cells: [
    {
      id: 'first',
      cell_type: 'code',
      source: 'print("total", 6 * 7)',
      metadata: {},
      outputs: [],
      execution_count: null,
    },
  ],
};

test('JupyterLab: run a cell, write and run another, and save', async ({ agent, t }) => {
  const app = await App.create();
  app.write('notebooks/sums.ipynb', NOTEBOOK);
  app.write('.jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings', {
    fetchNews: 'false',
    checkForUpdates: false,
  });
  const token = crypto.randomUUID();
  const args = [
    '--no-browser',
    '--allow-root',
    `--ip=${app.host}`,
    `--port=${app.port}`,
    '--ServerApp.port_retries=0',
    `--ServerApp.root_dir=${app.path('notebooks')}`,
    `--IdentityProvider.token=${token}`,
    '--LabApp.extension_manager=readonly',
  ];
  // A kernel is in a process group of its own, and only a server that is asked to stop ends it.
  await app.start(t, join(installed, 'bin/jupyter-lab'), args, { readyPath: '/api', stopSignal: 'SIGTERM' });
  const task = new Task(agent);

  await task.navigate(app.url(`/lab/tree/sums.ipynb?token=${token}`), /sums\.ipynb/, /6 \* 7/);
  await task.click('.jp-Cell .cm-content', /Mode: Edit/);
  await task.press('shift+Enter', /total 42/);
  await task.type('print("power", 2 ** 20)', /2 \*\* 20/);
  await task.press('shift+Enter', /power 1048576/);
  await task.press('cmd+s', /Saving completed/);

  const { cells } = JSON.parse(app.read('notebooks/sums.ipynb'));
  const ran = cells.filter(({ outputs }) => outputs.length);
  assert.deepEqual(
    ran.map((cell) => [cell.execution_count, cell.outputs[0].text.join('')]),
    [
      [1, 'total 42\n'],
      [2, 'power 1048576\n'],
    ],
  );
});
