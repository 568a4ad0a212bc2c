// Node-RED's editor under routes and emulation, judged by the flows that its server has stored.
import { join } from 'node:path';
import { assert, test } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { fromNpm } from './support/install.mjs';
import { Task } from './support/task.mjs';

const installed = fromNpm('node-red', '4.1.18');

const SETTINGS = {
  flowFile: 'flows.json',
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false } },
  editorTheme: { tours: false },
};
const flowNamed = (label) => [{ id: 'first', type: 'tab', label }];

test('Node-RED: mock its flows, fail a deploy, and change its language', async ({ agent, t }) => {
  const app = await App.create();
  app.write('flows.json', flowNamed('Stored'));
  const settings = app.write('settings.json', { ...SETTINGS, uiHost: app.host, uiPort: app.port });
  await app.start(t, process.execPath, [join(installed, 'red.js'), '--userDir', app.folder, '--settings', settings]);
  const task = new Task(agent);
  const storedFlows = () => JSON.parse(app.read('flows.json')).length;

  await agent.ok('route', {
    urlPattern: '/flows?',
    method: 'GET',
    body: { flows: flowNamed('Mocked'), rev: '1' },
    times: 1,
  });
  await task.navigate(app.url(), /Mocked/);
  await task.navigate('reload', /Stored/);

  await task.click('#red-ui-workspace .red-ui-tab-button .fa-plus', /Flow 1/);
  await agent.ok('route', { urlPattern: '/flows', method: 'POST', status: 500, body: { message: 'Disk full' } });
  await task.click('#red-ui-header-button-deploy', /Disk full/);
  assert.equal(storedFlows(), 1);
  await agent.ok('route', { clear: true });
  await task.click('#red-ui-header-button-deploy', /Successfully deployed/);
  assert.equal(storedFlows(), 2);

  await agent.ok('viewport', { locale: 'de-DE', device: 'iPad Pro' });
  await task.navigate('reload', /Übernahme/);
});
