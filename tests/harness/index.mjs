// One browser and one hub for each test file; a fresh agent and site for each test. CONTRIBUTING.md has the tour.
import { join } from 'node:path';
import { after, test as nodeTest } from 'node:test';
import { Agent } from './agent.mjs';
import { Person } from './person.mjs';
import { startDisplay } from './processes.mjs';
import { HOSTS, Site } from './site.mjs';
import { Unsupported } from './systems.mjs';
import { Tabwright, temporaryFolder } from './tabwright.mjs';

export { default as assert } from 'node:assert/strict';
export { Agent, refOf } from './agent.mjs';
export { bundle } from './bundle.mjs';
export { extensionIdOf } from './person.mjs';
export { HOSTS, UNGRANTED_HOST } from './site.mjs';
export { savedPath } from './systems.mjs';
export { freePort, Tabwright, temporaryFolder } from './tabwright.mjs';
export { until, within } from './wait.mjs';

const settings = { allow: HOSTS, unattended: true };
const cleanups = [];
let world;

/**
 * Call before the first test. `allow`: the sites granted; `unattended`; `extensions`: more folders to load; `flags`
 * and `preferences` for Chromium; `prepare(tabwright)`: runs before the hub and the browser start.
 */
export function configure(options) {
  Object.assign(settings, options);
}

/** On Linux each browser has its own screen, so that none takes another's focus. */
async function startBrowser(options, undo) {
  const display = await startDisplay();
  undo.push(display.close);
  const person = new Person({ folder: temporaryFolder(), display: display.name, ...options });
  undo.push(() => person.kill());
  return person.start();
}

async function startWorld() {
  const tabwright = await Tabwright.create();
  cleanups.push(() => tabwright.killHub());
  await tabwright.ok('extension');
  const extension = join(tabwright.home, 'extension');
  for (const site of settings.allow) {
    await tabwright.ok('sites', 'allow', site, ...(settings.unattended ? ['--unattended'] : []));
  }
  await settings.prepare?.(tabwright);
  // Listing the tools starts the hub, which is then ready when the browser is.
  const first = await Agent.overStdio(tabwright);
  try {
    await first.client.listTools();
    return { tabwright, extension, person: await startBrowser({ ...settings, extension }, cleanups) };
  } finally {
    await first.close();
  }
}

async function undoAll(actions) {
  for (const action of actions.splice(0).reverse()) await action();
}

after(() => undoAll(cleanups));

/** Like node's `test`. `body` gets `{ agent, site, person, tabwright, newAgent, newBrowser, t }`. */
export function test(name, ...rest) {
  const [body, options] = rest.reverse();
  return nodeTest(name, { timeout: 90_000, ...options }, async (t) => {
    const { tabwright, extension, person } = await (world ??= startWorld());
    const undo = [() => person.tidy()];
    t.after(() => undoAll(undo));
    const site = await Site.start();
    undo.push(() => site.close());
    const people = [person];

    const newAgent = async (options) => {
      const agent = await Agent.overStdio(tabwright, { site, ...options });
      undo.push(() => agent.close());
      return agent;
    };
    const newBrowser = async (options) => {
      people.push(await startBrowser({ extension, ...options }, undo));
      return people.at(-1);
    };
    try {
      await body({ agent: await newAgent(), site, person, tabwright, newAgent, newBrowser, t });
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      return t.skip(error.message);
    }
    for (const someone of people) if (someone.isRunning) await someone.assertUndisturbed();
  });
}
