// The person's desktop: their clipboard, and the focus while they work in another program. Bare Xvfb has no focus to
// lose, so this runs under a window manager.
import { execFileSync } from 'node:child_process';
import { assert, HOSTS, test, until } from '../harness/index.mjs';
import { slowly } from '../harness/pages.mjs';
import { startProcess } from '../harness/processes.mjs';

/** Starts a window manager and another program on the browser's screen, and gives that program the focus. */
async function workElsewhere(person, t) {
  const env = { ...process.env, DISPLAY: person.display };
  const xdotool = (...args) => {
    try {
      return execFileSync('xdotool', args, { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] }).trim();
    } catch {
      return '';
    }
  };
  person.mayLoseFocus();
  const manager = startProcess('openbox', ['--sm-disable'], { env, stdio: 'ignore' });
  await until(() => xdotool('get_num_desktops'), 'the window manager');
  const program = startProcess('xev', ['-name', 'Editor', '-event', 'focus'], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  t.after(() => Promise.all([program.end(), manager.end()]));
  const editor = await until(() => xdotool('search', '--onlyvisible', '--name', 'Editor'), "the program's window");
  xdotool('windowactivate', '--sync', editor);
  let events = '';
  program.stdout.on('data', (text) => (events += text));
  return {
    isActive: () => xdotool('getactivewindow') === editor,
    hasLostFocus: () => events.includes('FocusOut'),
    forgetEvents: () => (events = ''),
  };
}

const setState = (person, state) =>
  person.chrome(
    async (state) => void (await chrome.windows.update((await chrome.windows.getAll())[0].id, { state })),
    state,
  );
const stateOf = (person) => person.chrome(async () => (await chrome.windows.getAll())[0].state);

const OPENERS = {
  'a link': [(url) => `<a href="${url}" target="_blank">Open</a>`],
  'a middle click': [(url) => `<a href="${url}">Open</a>`, { action: 'middle_click' }],
  'a click with ctrl': [(url) => `<a href="${url}">Open</a>`, { modifiers: 'ctrl' }],
  'a form': [(url) => `<form action="${url}" method="post" target="_blank"><button name="a" value="1">Open</button>`],
  'window.open with noopener': [(url) => `<button onclick="window.open('${url}', '', 'noopener')">Open</button>`],
};

test("an agent's new tab takes no focus from another program", async ({ agent, site, person, t }) => {
  const desktop = await workElsewhere(person, t);
  for (const windowState of ['normal', 'minimized']) {
    if (windowState === 'minimized') await setState(person, windowState);
    await until(async () => desktop.isActive() && (await stateOf(person)) === windowState);
    for (const [name, [opener, click]] of Object.entries(OPENERS)) {
      await t.test(`${name}, with the window ${windowState}`, async () => {
        desktop.forgetEvents();
        await agent.open(opener(site.page('<h1>Opened</h1>')));
        const tabId = Number((await agent.click('Open', click)).match(/opened tab (\d+)/)[1]);
        assert.match(await agent.ok('read_page', { tabId }), /# Opened/);
        await agent.ok('tabs_close', { tabId });
        assert.deepEqual(
          [desktop.isActive(), desktop.hasLostFocus(), await stateOf(person)],
          [true, false, windowState],
        );
      });
    }
  }
  await setState(person, 'normal');
});

test('after a window that keeps its opener, the other program gets the focus back', async ({
  agent,
  site,
  person,
  t,
}) => {
  const desktop = await workElsewhere(person, t);
  const url = site.page(`<script>opener.postMessage('Signed in', '*')</script>`);
  for (const [features, windowState] of [
    ['', 'normal'],
    ['width=400,height=400', 'normal'],
    ['', 'minimized'],
  ]) {
    if (windowState === 'minimized') await setState(person, windowState);
    await until(async () => (await stateOf(person)) === windowState);
    await agent.open(`<button onclick="window.open('${url}', '', '${features}')">Open</button>
      <script>onmessage = ({ data }) => document.body.append(data)</script>`);
    await agent.click('Open');
    await agent.ok('wait_for', { text: 'Signed in' });
    await until(desktop.isActive, `the other program to be active, after "${features}"`);
    await until(() => person.chrome(async () => (await chrome.windows.getAll()).length === 1), 'the popup to be a tab');
    assert.equal(await person.chrome(async () => (await chrome.tabs.query({ active: true }))[0].id), person.homeTabId);
    assert.deepEqual([desktop.isActive(), await stateOf(person)], [true, windowState]);
  }
  await setState(person, 'normal');
});

test("a new tab's request is the one that the page would have made", async ({ agent, site }) => {
  const url = site.route('/posted', slowly('<p>Posted', 1500));
  await agent.open(
    `<form action="${url}" method="post" target="_blank"><input name="action" value="é & ü"><button>Go`,
    HOSTS[1],
  );
  const tabId = Number((await agent.click('Go')).match(/opened tab (\d+)/)[1]);
  assert.match(await agent.ok('read_page', { tabId }), /Posted/);
  const { headers, body } = await site.received('/posted');
  assert.deepEqual([String(body), headers['sec-fetch-site']], ['action=%C3%A9+%26+%C3%BC', 'cross-site']);
  assert.equal(site.requestsTo('/page-1').length, 1);
});

const COPIERS = {
  writeText: `navigator.clipboard.writeText('Link 1')`,
  write: `navigator.clipboard.write([new ClipboardItem({ 'text/plain': 'Link 1' })])`,
  execCommand: `from.value = 'Link 1'; from.select(); document.execCommand('copy')`,
  'a copy handler': `document.oncopy = (e) => { e.clipboardData.setData('text/plain', 'Link 1'); e.preventDefault() }; document.execCommand('copy')`,
};

test("each agent has a clipboard of its own, and the person's is untouched", async ({
  agent,
  newAgent,
  site,
  person,
  t,
}) => {
  const theirs = await person.openTab(site.page('<button>Theirs</button>', HOSTS[1]));
  const origin = new URL(site.url('/', HOSTS[1])).origin;
  await person.devtools.send('Browser.grantPermissions', {
    origin,
    permissions: ['clipboardReadWrite', 'clipboardSanitizedWrite'],
  });
  await theirs.click('Theirs');
  await theirs.evaluate(() => navigator.clipboard.writeText('Private'));
  const assertUntouched = async () =>
    assert.equal(await theirs.evaluate(() => navigator.clipboard.readText()), 'Private');
  await assertUntouched();
  const paste = { action: 'key', ref: '#to', text: 'ctrl+v' };
  const other = await newAgent();
  await other.open('<input id="to">');

  for (const [name, script] of Object.entries(COPIERS)) {
    await t.test(name, async () => {
      await agent.open(`<input id="from"><input id="to" aria-label="To"><button onclick="${script}">Copy</button>`);
      assert.match(await agent.click('Copy'), /copied:\n<page.*\nLink 1\n/);
      assert.match(await agent.ok('computer', paste), /"To".*Link 1/);
      await assertUntouched();
    });
  }
  await agent.open('<input id="from" value="Moved"><input id="to">');
  await agent.ok('computer', { action: 'key', ref: '#from', text: 'ctrl+a ctrl+x' });
  await agent.ok('computer', paste);
  assert.match(await agent.ok('javascript_tool', { text: `from.value + '|' + to.value` }), /^\|Moved$|"\|Moved"/m);

  await other.fails('denied', 'computer', paste);
  await assertUntouched();
});
