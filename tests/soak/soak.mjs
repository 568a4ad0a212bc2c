// Many agents at work while the parts die at random. docs/performance.md gives the method.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { assert } from '../harness/index.mjs';
import { kill } from '../harness/processes.mjs';
import { Ledger } from './ledger.mjs';
import { servePages } from './pages.mjs';
import { Worker } from './worker.mjs';

/** The hub is killed only in this first part of the run. One hub serves the rest, so that any growth shows. */
const HUB_KILLING_SHARE = 0.3;
/** The other faults restart a part, which ends every route. */
const FAULTS_THAT_KEEP_ROUTES = ['kill an agent', 'suspend'];

function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** In MB. `resident` counts the binary's code in full in each process that shares it, `share` once among them, `own` not at all. */
function memoryOf(pid) {
  const status = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8');
  const figure = (name) => Math.round(status.match(new RegExp(`${name}:\\s+(\\d+)`))[1] / 102.4) / 10;
  return { resident: figure('Rss'), share: figure('Pss'), own: figure('Anonymous') };
}

const count = (tally, key) => (tally[key] = (tally[key] ?? 0) + 1);

/** Runs the soak inside a harness test, checks the ledger, and returns the figures. */
export async function soak({ agent: probe, newAgent, site, person, tabwright, t }, plan) {
  const { agents, calls, faults, seed, seconds = Infinity, suspensionMs = 300 } = plan;
  const [ledger, random, began] = [new Ledger(), seeded(seed), performance.now()];
  const figures = { seed, agents, outcomes: {}, faults: {}, slowestRecoveryMs: 0, hubMb: [] };
  servePages(site, ledger);

  let hired = 0;
  const hire = async () => {
    const number = ++hired;
    const name = `agent${number}`;
    return new Worker({ name, agent: await newAgent({ name }), site, ledger, random: seeded(seed * 1000 + number) });
  };
  const workers = await Promise.all(Array.from({ length: agents }, hire));

  const strikes = {
    'kill the hub': () => tabwright.killHub(),
    'stop the worker': async () => {
      await person.stopWorker();
      await person.chrome(async () => chrome.tabs.remove((await chrome.tabs.create({ active: false })).id));
    },
    'reload the extension': () => person.reloadExtension(),
    'kill the browser': async () => {
      await person.assertUndisturbed();
      await person.kill();
      await person.start();
    },
    'kill an agent': () => {
      const victim = workers[Math.floor(random() * agents)];
      victim.isKilled = true;
      kill(victim.agent.pid);
    },
    suspend: async () => {
      const { processInfo } = await person.devtools.send('SystemInfo.getProcessInfo');
      const pids = [tabwright.hub().pid, ...processInfo.map(({ id }) => id)];
      for (const pid of pids) kill(pid, 'SIGSTOP');
      await sleep(suspensionMs);
      for (const pid of pids) kill(pid, 'SIGCONT');
    },
  };

  let made = 0;
  let onCall = () => {};
  // A time limit shortens the run, and every fault still falls within it.
  const progress = () => Math.max(made / calls, (performance.now() - began) / 1000 / seconds);
  const reached = (share) => new Promise((done) => (onCall = () => progress() >= share && done())());

  async function work(slot) {
    while (progress() < 1) {
      const worker = workers[slot];
      made++;
      onCall();
      count(
        figures.outcomes,
        await worker.step().catch((error) => (worker.isKilled ? 'killed' : Promise.reject(error))),
      );
      if (worker.isKilled) workers[slot] = await hire();
    }
    onCall();
  }

  async function injectFaults() {
    // Drawn as from a deck, so that even a short run meets every kind.
    let deck = [];
    for (let round = 0; round < faults; round++) {
      await reached((round + 0.5 + random() / 2) / (faults + 1));
      const mayKillHub = round < faults * HUB_KILLING_SHARE;
      if (!mayKillHub) figures.hubMb.push({ atCall: made, ...memoryOf(tabwright.hub().pid) });
      if (!deck.length) deck = Object.keys(strikes).slice(1);
      const [fault] = mayKillHub && round % 2 === 0 ? ['kill the hub'] : deck.splice(random() * deck.length, 1);
      count(figures.faults, fault);
      const keepsRoutes = FAULTS_THAT_KEEP_ROUTES.includes(fault);
      if (!keepsRoutes) ledger.epoch = undefined;
      await strikes[fault]();
      const back = performance.now();
      // A call that the fault itself caught may fail. The one after it may not.
      if ((await probe.call('tabs_context')).failed) await probe.ok('tabs_context');
      figures.slowestRecoveryMs = Math.max(figures.slowestRecoveryMs, Math.round(performance.now() - back));
      if (!keepsRoutes) ledger.epoch = round + 2;
    }
  }

  await Promise.all([injectFaults(), ...workers.map((_, slot) => work(slot))]);
  figures.hubMb.push({ atCall: made, ...memoryOf(tabwright.hub().pid) });
  const survivors = workers.filter(({ isKilled }) => !isKilled).map(({ agent }) => memoryOf(agent.pid));
  figures.largestAgentMb = survivors.sort((one, other) => other.share - one.share)[0];
  Object.assign(figures, {
    calls: made,
    actions: ledger.actions,
    receiptsWithoutEcho: ledger.withoutEcho.length,
    seconds: Math.round((performance.now() - began) / 1000),
  });
  t.diagnostic(JSON.stringify(figures));

  const violations = Object.entries(ledger.violations()).filter(([, cases]) => cases.length);
  const examples = violations.map(
    ([kind, cases]) => `${kind}: ${cases.length}, such as ${JSON.stringify(cases.slice(0, 5), null, 2)}`,
  );
  assert.ok(!violations.length, examples.join('\n'));
  assert.ok(figures.outcomes.done > made / 2, 'most calls must succeed');
  return figures;
}
