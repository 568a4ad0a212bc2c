// Streamlit draws a data frame on a canvas, whose fallback table holds only the cells in view.
import { join } from 'node:path';
import { extractAll } from '../browser/extracting.mjs';
import { gridData } from '../browser/grid-pages.mjs';
import { assert, test, until } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { fromPypi } from './support/install.mjs';

const installed = fromPypi('streamlit', '1.69.0');

const SCRIPT = `
import json, streamlit as st
st.dataframe(json.load(open("data.json")), hide_index=True)
`;

test('Streamlit: extract gives all of a data frame', async ({ agent, t }) => {
  const app = await App.create();
  const data = gridData(60, 20).map((row) => Object.fromEntries(Object.entries(row).map(([k, v]) => [k, v ?? '-'])));
  app.write('data.json', data);
  const flags = [
    `--server.address=${app.host}`,
    `--server.port=${app.port}`,
    '--server.headless=true',
    '--browser.gatherUsageStats=false',
  ];
  await app.start(t, join(installed, 'bin/streamlit'), ['run', app.write('app.py', SCRIPT), ...flags]);
  await agent.ok('navigate', { url: app.url() });
  await until(async () => (await agent.call('extract', {})).text.includes('r1c1'), 'the data frame', 30_000);

  assert.match(await agent.ok('extract', {}), /of the 60 rows and \d+ of the 20 columns.*scroll: true/);
  const { reply, rows } = await extractAll(agent, { scroll: true });
  assert.deepEqual(rows, data, reply);
  assert.match(reply, /halted: end_of_list/);
});
