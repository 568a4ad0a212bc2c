// The person's desktop: their clipboard, and the focus while they work in another program. Bare Xvfb has no focus to
// lose, so this runs under a window manager. With MEASURE=1, it also measures what a popup costs a person who is
// typing.
import { execFileSync } from 'node:child_process';
import { assert, HOSTS, test, until } from '../harness/index.mjs';
import { slowly } from '../harness/pages.mjs';
import { startProcess } from '../harness/processes.mjs';
import { requireLinux } from '../harness/systems.mjs';

/** Starts a window manager and another program on the browser's screen, and gives that program the focus. */
async function focusAnotherProgram(person, t) {
  requireLinux('X11, to give another program the focus');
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
  const program = startProcess('xev', ['-name', 'Editor', '-event', 'focus', '-event', 'keyboard'], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  t.after(() => Promise.all([program.end(), manager.end()]));
  const editor = await until(() => xdotool('search', '--onlyvisible', '--name', 'Editor'), "the program's window");
  let events = '';
  const focusChangedAt = [];
  program.stdout.on('data', (text) => {
    events += text;
    if (/Focus(In|Out)/.test(text)) focusChangedAt.push(performance.now());
  });
  const activate = async () => {
    // A window manager that has just started may still give the focus to Chrome's window, so the request is repeated.
    await until(() => (xdotool('windowactivate', editor), xdotool('getactivewindow') === editor), 'the program');
    await until(() => events.lastIndexOf('FocusIn') >= events.lastIndexOf('FocusOut'), 'the focus to arrive');
  };
  await activate();
  return {
    activate,
    isActive: () => xdotool('getactivewindow') === editor,
    hasLostFocus: () => events.includes('FocusOut'),
    forgetEvents: () => ((events = ''), (focusChangedAt.length = 0)),
    unfocusedMs: () => Math.round(focusChangedAt.at(-1) - focusChangedAt[0]) || 0,
    keysReceived: () => events.split('KeyPress').length - 1,
    type: (text) => startProcess('xdotool', ['type', '--delay', '20', text], { env, stdio: 'ignore' }).exited,
  };
}

const setState = (person, state) =>
  person.chrome(
    async (state) => void (await chrome.windows.update((await chrome.windows.getAll())[0].id, { state })),
    state,
  );
/** Restoring may activate Chrome's window. That is forced here, so that it cannot happen during the next test. */
async function restoreWindow(person, desktop) {
  await until(async () => {
    await person.chrome(async () => {
      const [{ id }] = await chrome.windows.getAll();
      await chrome.windows.update(id, { state: 'normal', focused: true });
    });
    return (await stateOf(person)) === 'normal' && !desktop.isActive();
  }, 'the window to be restored');
}
const stateOf = (person) => person.chrome(async () => (await chrome.windows.getAll())[0].state);

const OPENERS = {
  'a link': [(url) => `<a href="${url}" target="_blank">Open</a>`],
  'a middle click': [(url) => `<a href="${url}">Open</a>`, { action: 'middle_click' }],
  'a click with ctrl': [(url) => `<a href="${url}">Open</a>`, { modifiers: 'ctrl' }],
  'a form': [(url) => `<form action="${url}" method="post" target="_blank"><button name="a" value="1">Open</button>`],
  'a link in a sandboxed srcdoc frame': [
    (url) => `<iframe sandbox="allow-same-origin allow-popups allow-popups-to-escape-sandbox"
      srcdoc="<a href='${url}' target='_blank'>Open</a>"></iframe>`,
  ],
  'window.open with noopener': [(url) => `<button onclick="window.open('${url}', '', 'noopener')">Open</button>`],
};

test("an agent's new tab takes no focus from another program", async ({ agent, site, person, t }) => {
  const desktop = await focusAnotherProgram(person, t);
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
  await restoreWindow(person, desktop);
});

test('a link in a frame whose sandbox forbids popups opens no tab', async ({ agent, site }) => {
  const link = `<a href='${site.route('/forbidden', 'Opened')}' target='_blank'>Open</a>`;
  await agent.open(`<iframe sandbox="allow-same-origin" src="${site.page(link)}"></iframe>`);
  assert.doesNotMatch(await agent.click('Open'), /opened tab/);
  assert.deepEqual(site.requestsTo('/forbidden'), []);
});

/** Serves `/target`, which reports how it is related to its opener. `headers` are sent with it and with the opener. */
function serveOpenerAndTarget(site, html, headers = {}) {
  const withHeaders = (body) => (_, response) => {
    response.setHeaders(new Map(Object.entries(headers)));
    return body;
  };
  const report = `<h1>Opened</h1><script>
    const body = JSON.stringify({ name, entries: history.length, hasOpener: opener !== null, openerIsTop: opener === opener?.top, draft: sessionStorage.draft });
    fetch('/report', { method: 'POST', body });
    opener?.postMessage('Greeted', '*');</script>`;
  site.route('/target', withHeaders(report));
  const script = `<script>sessionStorage.draft = 'kept'; onmessage = ({ data }) => document.body.append(data)</script>`;
  return site.route('/opener', withHeaders(html + script));
}

/** What the server and the new tab saw the `count`th time that `/target` was opened. */
async function observed(site, count) {
  const { method, url, headers, bytes } = await site.received('/target', count);
  const withoutBoundary = (text) => text?.replace(/WebKitFormBoundary\w+/g, '');
  return {
    request: [method, url, headers.referer, headers.origin, headers['sec-fetch-site'], headers['sec-fetch-dest']],
    body: [headers['content-type'], bytes.toString('latin1')].map(withoutBoundary),
    window: JSON.parse((await site.received('/report', count)).body),
  };
}

const form = (attributes, fields = '') =>
  `<form ${attributes}><input name="submit" value="é & ü">${fields}<button name="by" value="button">Open</button></form>`;
const FILE_FIELDS = `<input type="file" name="empty"><input type="file" name="scan" id="scan"><script>
  const transfer = new DataTransfer();
  transfer.items.add(new File([new Uint8Array([0, 255, 10])], 'scan.png', { type: 'image/png' }));
  scan.files = transfer.files</script>`;
const MULTIPART = 'method="post" enctype="multipart/form-data"';
const ISOLATED = { 'cross-origin-opener-policy': 'same-origin' };

/** Each has its markup, whether the new tab has an opener, and the new tab's name. */
const TARGETS = {
  'a link with rel=opener': [(url) => `<a href="${url}" target="_blank" rel="opener">Open</a>`, true, ''],
  'a link with a name': [(url) => `<a href="${url}" target="help">Open</a>`, true, 'help'],
  'a link with a name and noopener': [(url) => `<a href="${url}" target="help" rel="noopener">Open</a>`, false, 'help'],
  'a form with rel=opener': [(url) => form(`action="${url}" method="post" target="_blank" rel="opener"`), true, ''],
  'a form with a name': [(url) => form(`action="${url}" target="preview"`), true, 'preview'],
  'a form with a file': [(url) => form(`action="${url}" ${MULTIPART} target="_blank"`, FILE_FIELDS), false, ''],
  'a form in Latin-1': [(url) => form(`action="${url}" accept-charset="iso-8859-1" target="_blank"`), false, ''],
};

async function assertOpensAsForAPerson({ agent, site, person }, desktop, url, hasOpener, name) {
  desktop.forgetEvents();
  await agent.ok('navigate', { url });
  const receipt = await agent.click('Open');
  assert.doesNotMatch(receipt, /error|afterwards|pending/);
  const tabId = Number(receipt.match(/opened tab (\d+) at \S+\/target/)[1]);
  const byAgent = await observed(site, 1);
  assert.match(await agent.ok('read_page', { tabId }), /# Opened/);
  await agent.ok('tabs_close', { tabId });
  assert.deepEqual([desktop.isActive(), desktop.hasLostFocus()], [true, false]);
  assert.deepEqual([byAgent.window.hasOpener, byAgent.window.name], [hasOpener, name]);
  assert.deepEqual(
    (await person.tabs()).map(({ url, active }) => [url, active]),
    [
      ['about:blank', true],
      [url, false],
    ],
  );

  const own = await person.openTab(url);
  // A mouse click can be dropped before the tab's first paint.
  const click = `document.querySelector('a, button').click()`;
  await own.session.send('Runtime.evaluate', { expression: click, userGesture: true });
  assert.deepEqual(byAgent, await observed(site, 2));
}

// The time limit is for all of its cases together.
const MANY_CASES = { timeout: 240_000 };

test('a tab with an opener, a name or a file opens as for a person, but takes no focus', MANY_CASES, async (world) => {
  const { site, person, newAgent, t } = world;
  const desktop = await focusAnotherProgram(person, t);
  const check = (title, html, hasOpener, name, headers) =>
    t.test(title, async () => {
      await person.chrome(async (home) => {
        const others = (await chrome.tabs.query({})).filter(({ id }) => id !== home);
        await chrome.tabs.remove(others.map(({ id }) => id));
      }, person.homeTabId);
      site.requests.length = 0;
      const agent = await newAgent();
      await desktop.activate();
      await assertOpensAsForAPerson(
        { ...world, agent },
        desktop,
        serveOpenerAndTarget(site, html, headers),
        hasOpener,
        name,
      );
    });
  for (const [title, [html, hasOpener, name]] of Object.entries(TARGETS)) {
    await check(title, html(site.url('/target')), hasOpener, name);
    await check(`${title}, to another site`, html(site.url('/target', HOSTS[1])), hasOpener, name);
  }
  const external = `<a href="${site.url('/target', HOSTS[1])}" target="help">Open</a>`;
  const policy = { 'content-security-policy': "frame-src 'none'" };
  await check('from a page that allows no frames', external, true, 'help', policy);
  await check('from a page with an opener policy', external, false, '', ISOLATED);
});

test('a named target is reused, and the page hears from it, with the window minimised', async (world) => {
  const { agent, site, person, t } = world;
  const desktop = await focusAnotherProgram(person, t);
  await setState(person, 'minimized');
  await until(async () => desktop.isActive() && (await stateOf(person)) === 'minimized');
  const html = `<a href="${site.url('/target', HOSTS[1])}" target="help">Open</a>
    <a href="/framed" target="inner">Frame</a><iframe name="inner"></iframe>`;
  await agent.ok('navigate', { url: serveOpenerAndTarget(site, html) });
  desktop.forgetEvents();
  assert.match(await agent.click('Open'), /opened tab/);
  assert.doesNotMatch(await agent.click('Open'), /opened tab|error/);
  await agent.ok('wait_for', { text: 'GreetedGreeted' });
  assert.doesNotMatch(await agent.click('Frame'), /opened tab/);
  assert.equal((await site.received('/framed')).headers['sec-fetch-dest'], 'iframe');
  assert.deepEqual(
    (await person.tabs()).map(({ active }) => active),
    [true, false, false],
  );
  assert.deepEqual([desktop.isActive(), desktop.hasLostFocus(), await stateOf(person)], [true, false, 'minimized']);
  await restoreWindow(person, desktop);
});

test('each named tab is drawn, and leaves no window behind', async ({ agent, site, person, t }) => {
  await focusAnotherProgram(person, t);
  site.route('/drawn', `<p id=out></p><script>requestAnimationFrame(() => (out.textContent = 'Drawn'))</script>`);
  await agent.open('<a href=/drawn target=first>First</a> <a href=/drawn target=second>Second</a>');
  for (const link of ['First', 'Second']) {
    const tabId = Number((await agent.click(link)).match(/opened tab (\d+)/)[1]);
    await agent.ok('computer', { action: 'screenshot', tabId });
    await agent.ok('wait_for', { text: 'Drawn', tabId });
  }
  assert.equal(await person.chrome(async () => (await chrome.windows.getAll()).length), 1);
});

test("a named link's own referrer policy is kept", async ({ agent, site }) => {
  const link = '<a href="/target" target="help" referrerpolicy="origin">Open</a>';
  await agent.ok('navigate', { url: serveOpenerAndTarget(site, link) });
  assert.match(await agent.click('Open'), /opened tab/);
  const { window } = await observed(site, 1);
  assert.deepEqual([window.name, window.hasOpener], ['help', true]);
  assert.equal((await site.received('/target')).headers.referer, site.url('/'));
});

test('a page whose policies rule out a background tab still gets its window, as a popup', async (world) => {
  const { agent, site, person } = world;
  person.mayLoseFocus();
  const policies = [ISOLATED, { ...ISOLATED, 'cross-origin-embedder-policy': 'require-corp' }];
  for (const [index, headers] of policies.entries()) {
    await agent.ok('navigate', {
      url: serveOpenerAndTarget(site, '<a href="/target" target="help">Open</a>', headers),
    });
    const tabId = Number((await agent.click('Open')).match(/opened tab (\d+)/)[1]);
    const { window } = await observed(site, index + 1);
    assert.deepEqual(window, { name: 'help', entries: 1, hasOpener: true, openerIsTop: true, draft: 'kept' });
    await agent.ok('tabs_close', { tabId });
    await until(async () => (await person.tabs()).length === 2, 'no tab to be left over');
  }
});

test('a named link in a frame of another site opens a tab, and one to a download leaves none', async (world) => {
  const { agent, site, person } = world;
  site.route('/file', (_, response) => {
    response.setHeader('content-disposition', 'attachment; filename="report.txt"');
    return 'Report';
  });
  const links = '<a href="/target" target="help">Open</a> <a href="/file" target="export">Export</a>';
  const frameUrl = new URL(serveOpenerAndTarget(site, links));
  await agent.open(`<iframe src="${frameUrl}"></iframe>`, HOSTS[1]);
  assert.match(await agent.click('Export'), /report\.txt/);
  await until(async () => (await person.tabs()).length === 2, "the download's tab to close");
  assert.match(await agent.click('Open'), /opened tab/);
  const { window } = await observed(site, 1);
  assert.deepEqual([window.name, window.hasOpener, window.openerIsTop], ['help', true, false]);
});

test('using a discarded tab takes no focus from another program', async ({ agent, site, person, t }) => {
  const desktop = await focusAnotherProgram(person, t);
  await agent.open(`<title>Notes</title><button onclick="fetch('/saved')">Save</button>`);
  for (const [index, windowState] of ['normal', 'minimized'].entries()) {
    if (windowState === 'minimized') await setState(person, windowState);
    await until(async () => desktop.isActive() && (await stateOf(person)) === windowState);
    const { id } = (await person.tabs()).find(({ title }) => title === 'Notes');
    assert.ok((await person.chrome((id) => chrome.tabs.discard(id), id)).discarded);
    desktop.forgetEvents();
    await agent.click('Save');
    await site.received('/saved', index + 1);
    assert.equal((await agent.call('computer', { action: 'screenshot' })).images.length, 1);
    assert.deepEqual([desktop.isActive(), desktop.hasLostFocus(), await stateOf(person)], [true, false, windowState]);
  }
  await restoreWindow(person, desktop);
});

test('after a window that keeps its opener, the other program gets the focus back', async ({
  agent,
  site,
  person,
  t,
}) => {
  const desktop = await focusAnotherProgram(person, t);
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
  await restoreWindow(person, desktop);
});

test('a popup is moved to the background however many tabs other windows have shown', async (world) => {
  const { agent, site, person } = world;
  person.mayLoseFocus();
  await agent.open(`<button onclick="window.open('${site.page('Opened')}')">Open</button>`);
  await person.chrome(async () => {
    const { id: windowId } = await chrome.windows.create({ url: ['about:blank', 'about:blank'], state: 'minimized' });
    const tabs = await chrome.tabs.query({ windowId });
    for (let round = 1; round <= 30; round++) await chrome.tabs.update(tabs[round % 2].id, { active: true });
    await chrome.windows.remove(windowId);
  });
  assert.match(await agent.click('Open'), /opened tab/);
  await until(() => person.chrome(async () => (await chrome.windows.getAll()).length === 1), 'the popup to be a tab');
});

test('keys that a typist loses to a popup', { skip: !process.env.MEASURE }, async ({ agent, site, person, t }) => {
  const desktop = await focusAnotherProgram(person, t);
  const html = `<input autofocus><script>onkeydown = () => fetch('/key')</script>`;
  const scripts = {
    'same site': `window.open('${site.page(html)}')`,
    'other site': `window.open('${site.page(html, HOSTS[1])}')`,
    blank: `window.open().onkeydown = () => fetch('/key')`,
  };
  const keys = 'a'.repeat(70);
  for (const [name, script] of Object.entries(scripts)) {
    for (let round = 0; round < 7; round++) {
      await agent.open(`<button onclick="${script}">Open</button>`);
      desktop.forgetEvents();
      site.requests.length = 0;
      const [receipt] = await Promise.all([agent.click('Open'), desktop.type(keys)]);
      await agent.ok('tabs_close', { tabId: Number(receipt.match(/opened tab (\d+)/)[1]) });
      const [lost, leaked] = [keys.length - desktop.keysReceived(), site.requestsTo('/key').length];
      t.diagnostic(`${name}: ${desktop.unfocusedMs()} ms without the focus, ${lost} keys lost, ${leaked} in the page`);
      assert.ok(desktop.isActive());
    }
  }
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

const innerHtmlOf = async (person, url, id) =>
  (await person.tab(url)).evaluate((id) => document.getElementById(id).innerHTML, id);

test('a paste into rich text keeps the formatting of what was copied, and nothing hidden', async (world) => {
  const { agent, site, person } = world;
  await agent.open(`<style>.loud { font-weight: bold }</style><div id="from" contenteditable><p>Plain <i>slanted</i>
    <span class="loud">loud</span> <a href="/more">link</a><span hidden>Hidden</span></p><ul><li>One<li>Two</ul></div>`);
  await agent.ok('computer', { action: 'key', ref: '#from', text: 'ctrl+a ctrl+c' });
  const url = site.route(
    '/editor',
    (_, response) => {
      response.setHeader('content-security-policy', "require-trusted-types-for 'script'");
      return `<div id="rich" contenteditable></div><div id="bare" contenteditable></div>
        <div id="plain" contenteditable="plaintext-only"></div><textarea id="area"></textarea>`;
    },
    HOSTS[1],
  );
  await agent.ok('navigate', { url });
  await agent.ok('computer', { action: 'key', ref: '#rich', text: 'ctrl+v' });
  const html = await innerHtmlOf(person, url, 'rich');
  assert.match(html, /<i[^>]*>slanted<\/i>[^]*(font-weight: 700[^>]*|<b)>loud<[^]*<li>One<\/li><li>Two<\/li>/);
  assert.ok(html.includes(`href="${site.url('/more')}"`), html);
  assert.doesNotMatch(html, /Hidden/);

  for (const [id, keys] of Object.entries({ bare: 'ctrl+shift+v', plain: 'ctrl+v' })) {
    await agent.ok('computer', { action: 'key', ref: `#${id}`, text: keys });
    const pasted = await innerHtmlOf(person, url, id);
    assert.match(pasted, /Plain slanted loud link/);
    assert.doesNotMatch(pasted, /<(i|a|li)\b/);
  }
  assert.match(await agent.ok('computer', { action: 'key', ref: '#area', text: 'ctrl+v' }), /Plain slanted loud link/);
});

test('pasted HTML brings no script, frame or handler with it', async ({ agent, site, person }) => {
  const markup = `<b onmouseover="fetch('/ran')" style="position: fixed">Bold</b><img src="x:" onerror="fetch('/ran')">
    <a href="javascript:fetch('/ran')">Link</a><script>fetch('/ran')</script><iframe src="/ran"></iframe>
    <svg onload="fetch('/ran')"></svg><style>* { color: red }</style><form><input name="childNodes">End</form>`;
  await agent.open(`<button onclick="document.execCommand('copy')">Copy</button><script>document.oncopy = (event) => {
    event.clipboardData.setData('text/html', ${JSON.stringify(markup).replaceAll('</', '<\\/')});
    event.clipboardData.setData('text/plain', 'Bold Link End');
    event.preventDefault() }</script>`);
  await agent.click('Copy');
  const url = site.page('<h1>Editor</h1><div id="rich" contenteditable></div>', HOSTS[1]);
  await agent.ok('navigate', { url });
  await agent.ok('computer', { action: 'key', ref: '#rich', text: 'ctrl+v' });
  const html = await innerHtmlOf(person, url, 'rich');
  assert.match(html, /<b>Bold<\/b>[^]*Link[^]*End/);
  assert.doesNotMatch(html, /ran|fixed|<(script|iframe|svg|style|form|input)/);
  assert.deepEqual(site.requestsTo('/ran'), []);
});
