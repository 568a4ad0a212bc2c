// Two apps on one loopback address, which share no grant, secret or memory.
import { assert, configure, test } from '../harness/index.mjs';
import { openPopup } from '../harness/popup.mjs';
import { Site } from '../harness/site.mjs';

configure({ allow: ['localhost'] });

async function secondApp(t) {
  const app = await Site.start();
  t.after(() => app.close());
  return app;
}

test('a rule and an answer each cover one port', async ({ agent, site, person, tabwright, t }) => {
  const [popup, second, third] = [await openPopup(person), await secondApp(t), await secondApp(t)];
  await tabwright.ok('sites', 'allow', `127.0.0.1:${site.port}`);
  const framed = await agent.open(`First<iframe src="${second.page('classified')}"></iframe>`);
  assert.match(framed, /First[^]*is not granted/);

  const opening = agent.ok('navigate', { url: second.route('/app', 'Second') });
  await popup.request(`wants to use 127.0.0.1:${second.port}`);
  assert.deepEqual(second.requestsTo('/app'), []);
  await popup.answer(`127.0.0.1:${second.port}`, 'Allow this session');
  assert.match(await opening, /Second/);

  const last = agent.ok('navigate', { url: third.page('Third') });
  await popup.answer(`127.0.0.1:${third.port}`, 'Always allow');
  await last;
  const rules = (await tabwright.ok('sites', 'list')).match(/^127\S+/gm);
  assert.deepEqual(rules.sort(), [`127.0.0.1:${site.port}`, `127.0.0.1:${third.port}`].sort());
});

test('a stored secret is typed on its own port only', async ({ agent, site, tabwright, t }) => {
  const other = await secondApp(t);
  await tabwright.run(['secrets', 'set', 'dev', '--site', `localhost:${site.port}`], { input: 'correct horse' });
  const form = '<form method=post action=/in><input type=password name=p aria-label=Password></form>';
  const signIn = { ref: 'Password', value: '{{secret:dev}}', submit: true };
  await agent.ok('navigate', { url: other.page(form, 'localhost') });
  assert.match(await agent.fails('denied', 'form_input', signIn), /No secret "dev"/);
  await agent.open(form, 'localhost');
  await agent.ok('form_input', signIn);
  assert.equal((await site.received('/in')).body, 'p=correct+horse');
  assert.deepEqual(other.requestsTo('/in'), []);
});

test('notes, recipes and macros stay with their port', async ({ agent, site, t }) => {
  const other = await secondApp(t);
  const list = '<ul><li>One<li>Two<li>Three</ul><button>Go</button>';
  await agent.open(list, 'localhost');
  await agent.click('Go');
  await agent.ok('workflow', { action: 'save', name: 'go' });
  await agent.ok('extract', { remember: 'items' });
  await agent.ok('site_memory', { obstacle: 'Slow', solution: 'Wait here' });
  await agent.ok('site_memory', { site: 'localhost', obstacle: 'Proxy', solution: 'Retry anywhere' });
  assert.match(await agent.ok('site_memory'), /macro "go"[^]*recipe "items"[^]*Retry anywhere[^]*Wait here/);

  await agent.ok('navigate', { url: other.page(list, 'localhost') });
  const elsewhere = await agent.ok('site_memory');
  assert.match(elsewhere, /Retry anywhere/);
  assert.doesNotMatch(elsewhere, /Wait here|items|macro/);
  await agent.fails('not_found', 'extract', { recipe: 'items' });
  assert.match(await agent.ok('site_memory', { site: 'localhost' }), new RegExp(`here" .localhost:${site.port} only`));
  await agent.ok('workflow', { action: 'run', name: 'localhost/go' });
});
