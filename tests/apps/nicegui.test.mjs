// NiceGUI draws Quasar's controls, and its server holds their values and echoes each change over a WebSocket.
import { join } from 'node:path';
import { assert, test } from '../harness/index.mjs';
import { App } from './support/app.mjs';
import { fromPypi } from './support/install.mjs';

const installed = fromPypi('nicegui', '4.2.0');

const SCRIPT = `
import json, sys
from nicegui import ui

@ui.page("/")
def form():
    order = dict(name="", owner="alice", helper="bob", tags=["red", "green"], due="", level=10)
    people = ["alice", "bob", "bobby", "carol"]
    ui.input("Name").bind_value(order, "name")
    ui.select(people, label="Owner", with_input=True).bind_value(order, "owner").classes("w-64")
    ui.select(people, label="Helper", with_input=True, clearable=True).bind_value(order, "helper").classes("w-64")
    ui.select(["red", "green", "blue"], label="Tags", multiple=True).bind_value(order, "tags").classes("w-64")
    ui.input("Due").props("type=date").bind_value(order, "due")
    ui.label("Level")
    ui.slider(min=0, max=100, step=5).bind_value(order, "level")

    def save():
        with open("records.jsonl", "a") as file:
            print(json.dumps(order), file=file)
        ui.notify("Saved")

    ui.button("Save", on_click=save)

ui.run(host=sys.argv[1], port=int(sys.argv[2]), show=False, reload=False)
`;

test('NiceGUI: set and empty selects, and step a slider that the server echoes', async ({ agent, t }) => {
  const app = await App.create();
  await app.start(t, join(installed, 'bin/python'), [app.write('orders.py', SCRIPT), app.host, app.port]);
  const fill = (values) =>
    agent.ok('form_input', { fields: Object.entries(values).map(([ref, value]) => ({ ref, value })) });
  const refuses = (ref, value) => agent.fails('value_rejected', 'form_input', { ref, value });
  const save = async () => {
    await agent.click('Save');
    return app.records('records.jsonl').at(-1);
  };
  assert.match(await agent.ok('navigate', { url: app.url() }), /slider ~"Level"/);

  assert.match(await refuses('Owner', 'bo'), /no option "bo"/);
  assert.match(await refuses('Owner', ''), /could not be emptied, and shows "alice"/);
  await fill({ Helper: '', Tags: [], Due: '2027-12-01 0:00:00' });
  assert.deepEqual(await save(), { name: '', owner: 'alice', helper: null, tags: [], due: '2027-12-01', level: 10 });

  await fill({ Tags: ['red', 'blue'] });
  for (const [owner, level] of [
    ['bob', 65],
    ['carol', 5],
    ['bobby', 100],
    ['alice', 35],
  ]) {
    await fill({ Name: `For ${owner}`, Owner: owner, Level: level });
    const expected = { name: `For ${owner}`, owner, helper: null, tags: ['red', 'blue'], due: '2027-12-01', level };
    assert.deepEqual(await save(), expected);
  }
});
