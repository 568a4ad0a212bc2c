// What happens only after half a minute or more.
import { assert, test, until } from '../harness/index.mjs';
import { idOf } from '../harness/tabs.mjs';

test('a long call goes on as a job, and meanwhile an idle tab stops drawing', async ({
  agent,
  newAgent,
  site,
  person,
}) => {
  await agent.open(`<title>Busy</title><script>
    (function draw() { window.drawnAt = Date.now(); requestAnimationFrame(draw) })();
    document.onvisibilitychange = () => fetch('/' + document.visibilityState, { method: 'POST' });</script>`);
  const busy = await person.tab('/page-1');
  assert.equal(await busy.evaluate(() => document.visibilityState), 'visible');

  const waiter = await newAgent();
  await waiter.open('<p>Waiting</p>', 'localhost');
  const reply = await waiter.ok('wait_for', { text: 'Ready', timeoutMs: 120_000 });
  const [job] = reply.match(/job_\d+/);
  await agent.fails('not_found', 'wait_for', { job });
  await (await person.tab('/page-2')).evaluate(() => document.body.append('Ready'));
  assert.match(await waiter.ok('wait_for', { job }), /"Ready" is shown/);

  await site.received('/hidden');
  await until(() => busy.evaluate(() => Date.now() - window.drawnAt > 5000), 'the drawing to have stopped');
  await agent.ok('read_page');
  await until(() => busy.evaluate(() => Date.now() - window.drawnAt < 1000), 'the drawing to go on');
});

test("one of the person's tabs is left soon after its last use", async ({ agent, site, person }) => {
  const url = site.page('<p>Theirs');
  const { id } = await person.openTab(url);
  await agent.ok('read_page', { tabId: await idOf(agent, url) });
  const badge = () => person.inWorker((tabId) => chrome.action.getBadgeText({ tabId }), id);
  assert.equal(await badge(), 'on');
  await until(async () => (await badge()) === '', 'the debugger to have left', 60_000);
  assert.match(await agent.ok('read_page', { tabId: await idOf(agent, url) }), /Theirs/);
});
