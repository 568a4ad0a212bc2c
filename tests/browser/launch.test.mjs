// `tabwright --launch`: a separate browser that opens when an agent needs it, and closes after the last one.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, assert, HOSTS, Tabwright, temporaryFolder, test, until } from '../harness/index.mjs';
import { atExit, isDead, kill } from '../harness/processes.mjs';
import { requireUnix } from '../harness/systems.mjs';

const [SITE, , OTHER_SITE] = HOSTS;

/** A home whose browser notes each of its starts, and reaches nothing but loopback. */
async function freshHome(t, site) {
  requireUnix('a shell script that stands for the browser');
  const tabwright = await Tabwright.create();
  t.after(() => tabwright.killHub());
  const [program, starts] = ['browser', 'starts'].map((name) => join(tabwright.home, '..', name));
  const flags = `--disable-background-networking --password-store=basic --use-mock-keychain '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*'`;
  const script = `#!/bin/sh\necho $$ >>'${starts}'\nexec '${process.env.CHROMIUM ?? 'chromium'}' ${flags} "$@"\n`;
  writeFileSync(program, script, { mode: 0o755 });
  Object.assign(tabwright.env, { TABWRIGHT_BROWSER: program, HOME: temporaryFolder() });
  const started = () => (existsSync(starts) ? readFileSync(starts, 'utf8').trim().split('\n').map(Number) : []);
  const running = () => started().filter((pid) => !isDead(pid));
  atExit(() => running().forEach((pid) => kill(pid)));
  const launch = async (...args) => {
    const agent = await Agent.overStdio(tabwright, { site, args: ['--launch', ...args] });
    t.after(() => agent.close());
    return agent;
  };
  return { tabwright, launch, started, running };
}

test('the browser opens for the first call, is shared, and closes after the last agent', async ({ site, t }) => {
  const { launch, started, running } = await freshHome(t, site);
  const [first, second] = await Promise.all([launch('headless', '--allow', SITE), launch('--allow', SITE)]);
  await first.client.listTools();
  await first.ok('done');
  assert.deepEqual(started(), []);

  const page = `<button onclick="fetch('/pressed', { method: 'POST', body: navigator.webdriver })">Press</button>`;
  await Promise.all([first.open(page), second.open(page)]);
  assert.equal(started().length, 1);
  await first.close();
  await second.click('Press');
  assert.equal((await site.received('/pressed')).body, 'false');

  kill(second.pid);
  await until(() => !running().length, 'the browser to close');
  assert.match(await (await launch('--allow', SITE)).open('<h1>Again</h1>'), /Again/);
  assert.equal(started().length, 2);
});

test("its grants hold for the sites named, and never in the person's own browser", async ({ site, newBrowser, t }) => {
  const { tabwright, launch } = await freshHome(t, site);
  const person = await newBrowser({ extension: await tabwright.ok('extension') });
  await person.openTab(site.page('<title>Their own tab</title>'));
  await until(async () => /Their own tab/.test((await tabwright.run(['call', 'tabs_context'])).stdout), 'their tab');

  const agent = await launch('headless', '--allow', `${SITE},${OTHER_SITE}`, '--unattended');
  await agent.open(`<button onclick="fetch('/paid', { method: 'POST' })">Pay $9 now</button>`);
  await agent.click('Pay $9 now');
  await site.received('/paid');
  assert.doesNotMatch(await agent.ok('tabs_context'), /Their own tab/);
  assert.match(await tabwright.ok('log'), /command line.*allow, unattended/);

  await tabwright.ok('sites', 'deny', OTHER_SITE);
  await agent.fails('denied', 'navigate', { url: site.route('/closed', '', OTHER_SITE) });
  assert.deepEqual(site.requestsTo('/closed'), []);
  for (const args of [
    ['--allow', SITE],
    ['--tools', 'core', '--launch', '--allow', SITE],
  ])
    assert.equal((await tabwright.run(args)).code, 2);
});

test('a browser that cannot be opened is named in the error', async ({ site, t }) => {
  const { tabwright, launch } = await freshHome(t, site);
  tabwright.env.TABWRIGHT_BROWSER = '/no/such/browser';
  assert.match(await (await launch()).fails('no_browser', 'tabs_context'), /cannot run \/no\/such\/browser/);
});
