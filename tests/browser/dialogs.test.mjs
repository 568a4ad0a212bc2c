import { assert, test, until } from '../harness/index.mjs';

const asking = (question) => `<button onclick="out.textContent = 'Got ' + ${question}">Ask</button><p id="out"></p>`;

test('an alert is accepted and reported', async ({ agent }) => {
  await agent.open(asking(`alert('Saved!')`));
  assert.match(await agent.click('Ask'), /Got undefined[^]*accepted the alert dialog "Saved!"/);
  assert.match(
    await agent.open('<script>alert("Hello")</script><p>Shown'),
    /Shown[^]*accepted the alert dialog "Hello"/,
  );
});

test("a confirm or prompt takes the action's answer", async ({ agent }) => {
  await agent.open(asking(`confirm('Sure?')`));
  assert.match(await agent.click('Ask', { dialog: 'accept' }), /Got true/);
  assert.match(await agent.click('Ask', { dialog: 'dismiss' }), /Got false[^]*dismissed the confirm dialog "Sure\?"/);
  await agent.open(asking(`prompt('Name?', 'Nobody')`));
  assert.match(await agent.click('Ask', { dialog: 'Ada' }), /Got Ada/);
  assert.match(await agent.click('Ask', { dialog: 'accept' }), /Got Nobody/);
});

test('without an answer the call returns, and other calls name the dialog', async ({ agent, site }) => {
  await agent.open(
    `<button onclick="if (confirm('Remove?')) fetch('/removed', { method: 'POST' }).then(() => (out.textContent = prompt('Why?')))">Ask</button><p id="out">`,
  );
  assert.match(await agent.click('Ask'), /^clicked[^]*the confirm dialog "Remove\?" is open/);
  assert.match(await agent.fails('dialog_open', 'read_page'), /"Remove\?"/);
  await agent.fails('dialog_open', 'navigate', { url: 'reload' });
  assert.match(await agent.ok('dialog', { action: 'get' }), /"Remove\?" is open/);
  assert.equal(site.requestsTo('/removed').length, 0);
  assert.match(
    await agent.ok('dialog', { action: 'accept' }),
    /POST \/removed 200[^]*the prompt dialog "Why\?" is open/,
  );
  assert.match(await agent.ok('dialog', { action: 'accept', text: 'Stale' }), /\+ Stale/);
  await agent.fails('not_found', 'dialog', { action: 'dismiss' });
});

test('a dialog from a timer, a script or a frame hangs nothing', async ({ agent, site }) => {
  await agent.open(`<button onclick="setTimeout(confirm, 100, 'Later?')">Ask</button>`);
  assert.match(await agent.click('Ask'), /"Later\?" is open/);
  await agent.ok('dialog', { action: 'dismiss' });
  assert.match(await agent.ok('javascript_tool', { text: 'confirm("Script?")' }), /"Script\?" is open/);
  await agent.ok('navigate', {
    url: site.page(`<iframe src="${site.page(asking(`confirm('Frame?')`), 'localhost')}"></iframe>`),
    force: true,
  });
  assert.match(await agent.click('Ask'), /"Frame\?" is open/);
  assert.match(await agent.ok('dialog', { action: 'accept' }), /Got true/);
});

test('an agent that leaves takes its dialog with it', async ({ agent, site }) => {
  await agent.open(`<button onclick="fetch('/answer?was=' + confirm('Sure?'))">Ask</button>`);
  await agent.click('Ask');
  await agent.close();
  assert.equal((await site.received('/answer')).query.was, 'false');
});

test('a dialog that the person causes is left alone', async ({ agent, site, person }) => {
  const url = site.page(
    `<title>Mine</title><button onclick="setTimeout(() => (alert('For you'), fetch('/closed')))">Ask</button>`,
  );
  const tab = await person.movesFocus(() => person.openTab(url, { active: true }));
  const tabId = Number((await agent.ok('tabs_context', { query: 'Mine' })).match(/^\W*(\d+) .*Mine/m)[1]);
  await agent.ok('read_page', { tabId });
  await tab.session.send('Page.enable');
  await tab.click('Ask');
  await until(async () => /"For you" is open/.test(await agent.ok('dialog', { action: 'get', tabId })));
  await agent.close();
  assert.equal(site.requestsTo('/closed').length, 0);
  await tab.session.send('Page.handleJavaScriptDialog', { accept: true });
  await site.received('/closed');
});

const GUARDS = {
  preventDefault: `addEventListener('beforeunload', (event) => note.value && event.preventDefault())`,
  returnValue: `addEventListener('beforeunload', (event) => { if (note.value) event.returnValue = 'Wait' })`,
  'a returned text': `onbeforeunload = () => note.value || undefined`,
};

test('unsaved work is not lost unless forced, and the tab stays in the background', async ({ agent, site, t }) => {
  const away = site.route('/away', '<p>Away');
  for (const [name, guard] of Object.entries(GUARDS)) {
    await t.test(name, async () => {
      const draft = async () => {
        await agent.open(`<input id="note" aria-label="Note"><a href="/away">Leave</a><script>${guard}</script>`);
        await agent.ok('form_input', { ref: 'Note', value: 'Draft' });
      };
      await draft();
      await agent.fails('unsaved_changes', 'navigate', { url: away });
      await agent.fails('unsaved_changes', 'tabs_close');
      assert.match(await agent.click('Leave'), /unsaved work.*dialog: "accept"/);
      assert.match(await agent.ok('read_page'), /Draft/);
      assert.match(await agent.click('Leave', { dialog: 'accept' }), /Away/);
      await draft();
      assert.match(await agent.ok('navigate', { url: away, force: true }), /Away/);
      await agent.ok('navigate', { url: 'back' });
      await agent.ok('form_input', { ref: 'Note', value: 'Again' });
      await agent.fails('unsaved_changes', 'navigate', { url: 'reload' });
      await agent.ok('navigate', { url: away, force: true });
    });
  }
});

const OPENERS = {
  'a link': (url) => `<a href="${url}" target="_blank">Open</a>`,
  'window.open': (url) => `<button onclick="window.open('${url}')">Open</button>`,
  'a popup window': (url) => `<button onclick="window.open('${url}', 'signin', 'width=400,height=400')">Open</button>`,
  'a form': (url) => `<form action="${url}" method="post" target="_blank"><button>Open</button></form>`,
};

for (const [name, opener] of Object.entries(OPENERS)) {
  test(`a tab opened by ${name} is adopted and named`, async ({ agent, site, person }) => {
    const shown = async () =>
      (await person.chrome(() => chrome.tabs.query({ active: true, lastFocusedWindow: true })))[0].id;
    const before = await shown();
    // Chrome shows a window that keeps its opener, and we can only put the person's tab back.
    if (name === 'window.open' || name === 'a popup window') person.mayLoseFocus();
    await agent.open(opener(site.page('<h1>Opened</h1>')));
    const tabId = Number((await agent.click('Open')).match(/opened tab (\d+)/)[1]);
    assert.match(await agent.ok('wait_for', { state: 'popup' }), new RegExp(`tab ${tabId}`));
    await agent.ok('wait_for', { text: 'Opened', tabId });
    await until(async () => (await shown()) === before);
    assert.match(await agent.ok('computer', { action: 'screenshot', tabId }), /screenshot/);
    await agent.ok('tabs_close', { tabId });
  });
}

test("a link to a new tab is followed once, as the page's own, unless its handler says no", async ({ agent, site }) => {
  const url = site.route('/target', '<p>Target');
  await agent.open(`<a href="${url}" target="_blank" onclick="out.append('ctrl ' + event.ctrlKey)">Follow</a>
    <a href="${url}?no" target="_blank" onclick="return false">Stay</a><p id="out" onkeyup="out.append('key')">`);
  assert.doesNotMatch(await agent.click('Stay'), /opened/);
  assert.match(await agent.click('Follow'), /\+ ctrl false\n<[^]*opened tab \d+ at \S+\/target$/m);
  const { headers } = await site.received('/target');
  assert.deepEqual([headers.referer, headers['sec-fetch-site']], [site.url('/page-1'), 'same-origin']);
  assert.equal(site.requestsTo('/target').length, 1);
});

test('wait_for follows elements, text and the URL', async ({ agent, site }) => {
  let proceed;
  site.route('/next', () => new Promise((resolve) => (proceed = resolve)));
  await agent.open(`<p id="spinner">Loading</p><div id="host"></div><script>
    const root = host.attachShadow({ mode: 'closed' });
    const steps = [() => (spinner.hidden = true), () => (root.innerHTML = '<button hidden>Go on</button>'), () => (root.firstChild.hidden = false),
      () => spinner.remove(), () => root.append('All   done'), () => (location = '${site.page('<h1>There</h1>', 'localhost')}')];
    onload = () => setTimeout(async () => { for (const step of steps) { await fetch('/next'); step() } }, 100)</script>`);
  const conditions = [
    [{ ref: '#spinner', state: 'hidden' }, /- Loading/],
    [{ ref: 'css=button', state: 'present' }, /present/],
    [{ ref: 'Go on' }, /button "Go on" ref_\d+/],
    [{ ref: '#spinner', state: 'absent' }, /absent/],
    [{ text: 'all done' }, /All done/],
    [{ url: 'localhost' }, /There/],
  ];
  for (const [index, [condition, expected]] of conditions.entries()) {
    await site.received('/next', index + 1);
    await agent.fails('timeout', 'wait_for', { ...condition, timeoutMs: 30 });
    const waiting = agent.ok('wait_for', condition);
    await agent.client.ping();
    proceed('go');
    assert.match(await waiting, expected);
  }
  await agent.fails('bad_arguments', 'wait_for', {});
  await agent.fails('timeout', 'wait_for', { state: 'popup', timeoutMs: 30 });
  await agent.fails('not_found', 'wait_for', { job: 'job_99' });
});

test('wait_for network_idle outlasts requests but not sockets and streams', async ({ agent, site }) => {
  let answer;
  site.route('/data', () => new Promise((resolve) => (answer = resolve)));
  site.route('/stream', () => {});
  const url = site.page(
    `<p id="out"></p><script>new EventSource('/stream'); fetch('/data').then(() => (out.textContent = 'Filled'))</script>`,
  );
  await agent.ok('navigate', { url, waitUntil: 'load' });
  assert.match(
    await agent.fails('timeout', 'wait_for', { state: 'network_idle', timeoutMs: 100, idleMs: 10 }),
    /GET \S*\/data/,
  );
  answer('ok');
  assert.match(await agent.ok('wait_for', { state: 'network_idle', idleMs: 50 }), /Filled/);
});
