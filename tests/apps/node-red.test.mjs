// Node-RED builds its editor from a long chain of requests, and pushes a flow's output over a WebSocket.
import { join } from 'node:path';
import { assert, refOf, test } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { fromNpm } from './support/install.mjs';
import { Task } from './support/task.mjs';

const installed = fromNpm('node-red', '4.1.18');

const SETTINGS = {
  flowFile: 'flows.json',
  telemetry: { enabled: false, updateNotification: false },
  // The palette manager would fetch the catalogue of nodes.
  externalModules: { palette: { allowInstall: false } },
  editorTheme: { tours: false },
};

const FLOW = [
  { id: 'orders', type: 'tab', label: 'Orders' },
  ...[
    {
      id: 'order',
      type: 'inject',
      name: 'New order',
      props: [{ p: 'payload' }],
      payload: 'tea',
      payloadType: 'str',
      repeat: '',
      crontab: '',
    },
    {
      id: 'label',
      type: 'change',
      name: 'Label',
      rules: [{ t: 'set', p: 'payload', to: '"packed " & $uppercase(payload)', tot: 'jsonata' }],
    },
    {
      id: 'log',
      type: 'file',
      name: 'Log',
      filename: 'orders.txt',
      filenameType: 'str',
      appendNewline: true,
      overwriteFile: 'false',
    },
    { id: 'show', type: 'debug', name: 'Show', active: true, tosidebar: true },
  ].map((node, index, all) => ({
    ...node,
    z: 'orders',
    x: 140 + 150 * index,
    y: 80,
    wires: all[index + 1] ? [[all[index + 1].id]] : [],
  })),
];

test('Node-RED: edit a node, deploy the flow and run it', async ({ agent, t }) => {
  const app = await App.create();
  app.write('flows.json', FLOW);
  const settings = app.write('settings.json', { ...SETTINGS, uiHost: app.host, uiPort: app.port });
  await app.start(t, process.execPath, [join(installed, 'red.js'), '--userDir', app.folder, '--settings', settings]);
  const task = new Task(agent);

  const page = await task.navigate(app.url(), /Deploy/, /New order/);
  await task.click('#red-ui-tab-debug-link-button', /all nodes/);
  const editor = await task.doubleClick('#order', /Edit inject node/);
  const fields = [
    { ref: refOf(editor, 'Name'), value: 'Coffee order' },
    // The payload's field has no name, so it is known by its value.
    { ref: editor.match(/(ref_\d+) = "tea"/)[1], value: 'coffee' },
  ];
  await task.fill({ fields }, /= "Coffee order"/, /= "coffee"/);
  await task.click(refOf(editor, 'Done'), /Coffee order/);
  await task.click(refOf(page, 'Deploy'), /Successfully deployed/);
  await task.click('#order .red-ui-flow-node-button-button', /Successfully injected/, /packed COFFEE/);

  const { name, payload } = JSON.parse(app.read('flows.json')).find(({ id }) => id === 'order');
  assert.deepEqual({ name, payload }, { name: 'Coffee order', payload: 'coffee' });
  assert.equal(app.read('orders.txt'), 'packed COFFEE\n');
});
