// How a question reaches the person: the popup's order, notifications, and the MCP client's form.
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { assert, configure, test, until } from '../harness/index.mjs';
import { badgeOf, openNotifications, openPopup, watchNotifications } from '../harness/popup.mjs';

configure({ unattended: false });

const PAY = `<button onclick="fetch('/paid', { method: 'POST' })">Pay now</button>`;
const withForms = (newAgent, handler) =>
  newAgent({
    capabilities: { elicitation: {} },
    prepare: (client) => client.setRequestHandler(ElicitRequestSchema, handler),
  });

test('requests of agents that have left come last, and call for no attention', async ({ agent, newAgent, person }) => {
  const popup = await openPopup(person);
  await watchNotifications(person);
  const gone = await newAgent({ name: 'gone' });
  gone.open('', 'left.test').catch(() => {});
  await popup.request('left.test');
  await gone.close();
  await popup.shows('agents that have left');
  const opening = agent.open('Inside', 'live.test');
  await popup.request('live.test');
  assert.match((await popup.requests()).join(), /live\.test[^]*left\.test/);
  assert.equal(await badgeOf(person), '1');
  const titles = async () => (await openNotifications(person)).map(({ title }) => title).join();
  await until(async () => (await titles()) === 'tester wants to use live.test');

  await popup.answer('live.test', 'Allow this session');
  await opening;
  await popup.answer('left.test', 'Always allow');
  await agent.open('No question', 'left.test');
});

test('a notification stays, and its buttons answer what it shows in full', async ({ agent, site, person }) => {
  await watchNotifications(person);
  // A notification is not part of any page, so this raises the event that its button does.
  const press = async (about, buttons, index) => {
    const find = async () => (await openNotifications(person)).find(({ title }) => title?.includes(about));
    const { id, ...shown } = await until(find, `a notification about ${about}`);
    assert.deepEqual([shown.buttons.map(({ title }) => title), shown.requireInteraction], [buttons, true]);
    await person.inWorker((id, index) => void chrome.notifications.onButtonClicked.dispatch(id, index), id, index);
    await until(async () => !(await find()), 'the notification to go');
  };

  const opening = agent.open(PAY, 'short.test');
  await press('short.test', ['Allow this session', 'Decline'], 0);
  assert.match(await opening, /Pay now/);

  const paying = agent.fails('denied', 'computer', { action: 'left_click', ref: 'Pay now' });
  await press('payment', ['Review…', 'Decline'], 1);
  await paying;
  assert.deepEqual(site.requestsTo('/paid'), []);

  const long = agent.fails('denied', 'navigate', { url: site.page('', 'a-name-that-a-desktop-would-cut-short.test') });
  await press('cut-short', ['Review…', 'Decline'], 1);
  await long;

  const help = agent.ok('ask_user', { message: 'Sign in' });
  await press('needs your help', ['Show the tab', 'Hand back'], 1);
  await help;
});

test("a client's decline is not taken for the person's", async ({ newAgent, site, person, tabwright }) => {
  const popup = await openPopup(person);
  const agent = await withForms(newAgent, () => ({ action: 'decline' }));
  await agent.open(PAY);
  for (const [about, name, args] of [
    ['unseen.test', 'navigate', { url: site.page('', 'unseen.test') }],
    ['Pay now', 'computer', { action: 'left_click', ref: 'Pay now' }],
  ]) {
    const refusal = await agent.fails('denied', name, args);
    assert.match(refusal, /MCP client declined/);
    assert.doesNotMatch(refusal, /person declined/);
    const decisions = (await tabwright.ok('log', '--json')).split('\n').map((line) => JSON.parse(line));
    assert.equal(decisions.findLast(({ tool }) => tool === 'decision').agent, 'MCP client');
    await popup.answer(about, 'Decline');
  }
  assert.deepEqual(site.requestsTo('/paid'), []);
});

test("a call waits for as long as the client's form is open", async ({ newAgent, site, person }) => {
  const [popup, forms] = [await openPopup(person), {}];
  const keepingOpen = (name) =>
    withForms(newAgent, (_, { signal }) => new Promise((answer) => (forms[name] = { signal, answer })));
  const [inForm, inPopup] = [await keepingOpen('inForm'), await keepingOpen('inPopup')];
  // The SDK's client ignores the withdrawal of a request with the id 0, so another form uses that id up.
  const earlier = inPopup.open('', 'earlier.test');
  (await until(() => forms.inPopup)).answer({ action: 'accept', content: { choice: 'session' } });
  await earlier;
  const closing = await withForms(newAgent, () => ({ action: 'cancel' }));
  const [first, second] = await Promise.all([
    inForm.open('By form', 'form.test'),
    inPopup.open('By popup', 'popup.test'),
    closing.fails('needs_permission', 'navigate', { url: site.page('', 'closed.test') }),
  ]);
  const jobIn = (reply) => ({ job: reply.match(/still running as (job_\d+)[^]*waiting for the person/)[1] });

  assert.equal(forms.inForm.signal.aborted, false);
  forms.inForm.answer({ action: 'accept', content: { choice: 'session' } });
  assert.match(await inForm.ok('wait_for', jobIn(first)), /By form/);

  await popup.answer('popup.test', 'Allow this session');
  assert.match(await inPopup.ok('wait_for', jobIn(second)), /By popup/);
  await until(() => forms.inPopup.signal.aborted, 'the form to be withdrawn');
  await popup.answer('closed.test', 'Decline');
});

test('status and doctor say that agents are paused', async ({ agent, person, tabwright }) => {
  const popup = await openPopup(person);
  await agent.ok('tabs_context');
  await popup.click('#switch');
  await until(async () => /^Agents are paused/.test(await tabwright.ok('status')));
  assert.equal(JSON.parse(await tabwright.ok('status', '--json')).paused, true);
  const { code, stdout } = await tabwright.run(['doctor']);
  assert.equal(code, 1);
  assert.match(stdout, /FAIL +pause +Agents are paused[^]*Resume/);
  await popup.click('Resume');
  await until(async () => !/paused/.test(await tabwright.ok('status')));
});
