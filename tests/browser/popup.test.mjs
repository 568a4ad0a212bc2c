// The popup and the options page, operated as a person would. SCREENSHOTS=FOLDER saves each state, light and dark.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { assert, HOSTS, temporaryFolder, test, until } from '../harness/index.mjs';
import { badgeOf, cutOff, debuggerIsOn, openPopup, picture } from '../harness/popup.mjs';

const says = (page, text) => page.until((text) => document.body.innerText.includes(text), text);

/** Presses a button that copies, and returns the text that it copied. */
async function copied(page, target) {
  await page.evaluate(() => {
    globalThis.copied = undefined;
    navigator.clipboard.writeText = async (text) => void (globalThis.copied = text);
  });
  await page.click(target);
  return page.until(() => globalThis.copied);
}

test('it shows agents, tabs and actions, all as text', async ({ agent, newAgent, site, person, tabwright }) => {
  const popup = await openPopup(person);
  await picture(popup, 'quiet');
  const markup = '<img src=x onerror=alert(1)>';
  const hostile = await newAgent({ name: markup });
  const url = site.route('/a(1)', `<title>[x](y) ${markup.replace('<', '&lt;')}</title>`);
  await hostile.ok('navigate', { url });
  await agent.open('<title>Your basket</title><button>Add to basket</button>');
  await agent.click('Add to basket');
  await agent.fails('ambiguous', 'computer', { action: 'left_click', ref: 'css=html, button' });
  for (const text of ['Your basket', 'Add to basket', 'more than one match', `[x](y) ${markup}`])
    await popup.shows(text);
  assert.equal(await popup.evaluate(() => document.querySelectorAll('main img').length), 0);
  await picture(popup, 'agents');

  assert.equal(await copied(popup, '[aria-label^="Copy <img"][aria-label$=URLs]'), url);
  assert.equal(
    await copied(popup, '[aria-label^="Copy <img"][aria-label$=Markdown]'),
    `- [\\[x\\](y) \\<img src=x onerror=alert(1)\\>](${site.url('/a%281%29')})`,
  );
  const { command, env } = JSON.parse(await copied(popup, 'Copy MCP config')).mcpServers.tabwright;
  assert.deepEqual(
    [command, env.TABWRIGHT_HOME, env.TABWRIGHT_PORT],
    [tabwright.binary, tabwright.home, `${tabwright.port}`],
  );
});

test('no name, site, step or question is cut off in any page', async ({ newAgent, person, tabwright }) => {
  const host = 'accounts.a-rather-long-name-for-a-company.test';
  await tabwright.ok('sites', 'allow', host);
  const agent = await newAgent({ name: 'Visual Studio Code - Insiders (Remote)' });
  await agent.open('<title>Invoices</title><button>Download the statement for the last quarter</button>', host);
  await agent.click('Download the statement for the last quarter');
  const opening = agent.fails('denied', 'navigate', { url: 'http://billing.another-long-name-for-a-company.test/' });
  let page;
  for (const [name, width] of Object.entries({ options: 900, panel: 320, popup: 380 })) {
    page = await openPopup(person, `${name}.html`);
    await page.session.send('Emulation.setDeviceMetricsOverride', {
      width,
      height: 600,
      deviceScaleFactor: 1,
      mobile: false,
    });
    for (const text of name === 'options' ? [host] : ['last quarter', 'Waiting for you']) await page.shows(text);
    assert.deepEqual(await cutOff(page), [], name);
    await picture(page, `long-${name}`, width);
  }
  await page.answer('another-long-name', 'Decline');
  await opening;
});

test("a request is answered by keyboard, and never from a page's world", async ({ agent, newAgent, site, person }) => {
  const popup = await openPopup(person);
  const url = site.page('Granted');
  await agent.ok('navigate', { url });
  const helper = await newAgent({ name: 'Claude Code' });
  await helper.open('Sign in');
  const help = helper.ok('ask_user', { message: 'Please sign in to your account, so that I can fetch the invoices.' });
  await popup.request('Please sign in');
  const opening = agent.open('Inside', 'wanted.test');
  await popup.request('wanted.test');
  await picture(popup, 'requests');
  await popup.answer('Please sign in', 'Hand back');
  await help;

  const [question] = (await popup.evaluate(() => document.querySelector('.request button').dataset.key)).split(' ');
  const { id: tabId } = (await person.tabs()).find((tab) => tab.url === url);
  const [{ result }] = await person.inWorker(
    (tabId, question) =>
      chrome.scripting.executeScript({
        target: { tabId },
        args: [question],
        func: async (question) => ({
          answer:
            (await chrome.runtime.sendMessage({ do: 'decide', decision: { question, choice: 'always' } })) ?? null,
          readsStorage: await chrome.storage.local.get(null).then(
            () => true,
            () => false,
          ),
        }),
      }),
    tabId,
    question,
  );
  assert.deepEqual([result.answer ?? null, result.readsStorage], [null, false]);
  assert.equal(await badgeOf(person), '1');

  await until(async () => {
    await popup.press('Tab');
    return popup.evaluate(() => document.activeElement.innerText === 'Allow this session');
  });
  await popup.press('Enter');
  assert.match(await opening, /Inside/);

  await popup.click('[aria-label^="Stop allowing wanted.test"]');
  await popup.until(() => !document.querySelector('.chip'));
  const reading = agent.fails('denied', 'read_page');
  await popup.answer('wanted.test', 'Decline');
  await reading;
});

test("agents cannot reach the extension's pages", async ({ agent, person }) => {
  await openPopup(person);
  await agent.fails('restricted_page', 'navigate', { url: `chrome-extension://${person.extensionId}/options.html` });
  const tabId = Number((await agent.ok('tabs_context')).match(/^(\d+) #\d+ chrome-extension:/m)[1]);
  await agent.fails('restricted_page', 'read_page', { tabId });
  await agent.fails('restricted_page', 'computer', { tabId, action: 'left_click', coordinate: [340, 28] });
  await agent.open('');
  const text = `await fetch('chrome-extension://${person.extensionId}/pairing.json').then(() => 'read', () => 'closed')`;
  assert.match(await agent.ok('javascript_tool', { text }), /^closed$/m);
});

test('the person gives an agent their tab, which starts its logs', async ({ agent, site, person }) => {
  const popup = await openPopup(person);
  await agent.ok('tabs_context');
  const tab = await person.openTab(site.page('<h1>Broken</h1>', 'given.test'), { active: true });
  await popup.click('Give it this tab');
  await popup.shows('now has this tab');
  await picture(popup, 'given');
  await tab.evaluate(() => fetch('/after-giving').then(() => {}));
  assert.match(await agent.ok('read_network_requests'), /after-giving[^]*the person gave you tab/);
  assert.match(await agent.ok('read_page'), /Broken/);
});

test('the switch stops everything at once, and outlasts restarts', async ({ agent, site, person, tabwright }) => {
  let popup = await openPopup(person);
  const url = site.page('Working');
  await agent.ok('navigate', { url });
  const { id: tabId } = (await person.tabs()).find((tab) => tab.url === url);
  const running = agent.fails('paused', 'javascript_tool', { text: `fetch('/began'); await new Promise(() => {})` });
  await site.received('/began');
  await popup.click('#switch');
  assert.match(await running, /may have taken effect/);
  await until(async () => !(await debuggerIsOn(person, tabId)));
  await popup.shows('Agents are paused');
  await picture(popup, 'paused');

  await tabwright.killHub();
  await person.restart();
  await agent.fails('paused', 'tabs_context');
  await until(async () => (await badgeOf(person)) === 'off');
  popup = await openPopup(person);
  await popup.click('Resume');
  await popup.shows('Connected as');
  await agent.ok('tabs_context');

  await tabwright.killHub();
  await popup.shows('Tabwright is not running');
  await picture(popup, 'no-hub');
  await popup.click('#switch');
  await popup.shows('Agents are paused');
  await agent.fails('paused', 'tabs_create', { url: site.route('/too-late', '') });
  assert.deepEqual(site.requestsTo('/too-late'), []);
  await popup.click('Resume');
  await popup.shows('Connected as');
});

test("cancelling Chrome's debugging bar pauses agents in every profile", async (world) => {
  const { agent, site, person, tabwright, newBrowser } = world;
  const url = site.page('Working');
  await agent.ok('navigate', { url });
  const other = await newBrowser();
  const { id: tabId } = (await person.tabs()).find((tab) => tab.url === url);
  // A test cannot click Chrome's own bar, so this imitates its Cancel button.
  await person.inWorker(async (tabId) => {
    await chrome.debugger.detach({ tabId });
    chrome.debugger.onDetach.dispatch({ tabId }, 'canceled_by_user');
  }, tabId);
  await agent.fails('paused', 'read_page');
  await tabwright.killHub();
  await agent.fails('paused', 'read_page');
  assert.equal(await debuggerIsOn(person, tabId), false);

  const popup = await openPopup(other);
  await popup.shows('debugging bar');
  await popup.click('Resume');
  await popup.shows('Connected as');
  await until(async () => (await badgeOf(person)) === '');
  assert.match(await agent.ok('read_page'), /Working/);
  assert.match(await tabwright.ok('log'), /cancelling the debugging bar[^]*resumed agents/);
});

test('the options page edits rules, folders, the name and the pairing', async ({ agent, site, person, tabwright }) => {
  const options = await person.openExtensionPage('options.html');
  const enter = async (field, text) => {
    await options.click(field);
    await options.evaluate(() => document.activeElement.select());
    await options.type(text);
    await options.press('Enter');
  };
  const configHas = (pattern) => until(() => pattern.test(tabwright.read('config.toml')), `${pattern} in the config`);

  await says(options, "goes to its model's provider");
  await enter('#new-site', 'not a site!');
  await says(options, 'is not a site');
  await enter('#new-site', 'https://Typed.test/some/page');
  await options.click('[aria-label="Skip confirmations: typed.test"]');
  await configHas(/"typed\.test" = \{ access = "allow", unattended = true \}/);
  await agent.open('Allowed', 'typed.test');
  await options.until(() => document.querySelector('[aria-label="Skip confirmations: typed.test"][checked]'));
  await options.evaluate(() => document.querySelector('[aria-label="Access: typed.test"]').focus());
  await options.press('ArrowDown');
  await configHas(/"typed\.test" = \{ access = "read-only" \}/);
  await agent.fails('denied', 'javascript_tool', { text: '1' });

  await enter('#new-folder', tabwright.home);
  await options.until(() => document.querySelector('#toast .problem')?.innerText.includes('home'));
  const folder = temporaryFolder();
  await enter('#new-folder', folder);
  await configHas(new RegExp(folder));
  await enter('#profileName', 'Work');
  await says(options, 'Connected as Work');
  await picture(options, 'options', 900);
  await options.click(`[aria-label="Remove ${folder}"]`);
  await says(options, 'No folders');
  await options.click('[aria-label="Forget typed.test"]');
  await until(() => !/typed\.test/.test(tabwright.read('config.toml')));
  // The controls below the row move up when it is removed, so the next click must wait for that.
  await options.until(() => !document.querySelector('[aria-label="Forget typed.test"]'));

  const secret = tabwright.read('browser.secret');
  await options.click('Replace…');
  await picture(options, 'options-reset', 900);
  await options.click('Replace secrets');
  await says(options, 'Tabwright is not running');
  await picture(options, 'options-no-hub', 900);
  assert.notEqual(tabwright.read('browser.secret'), secret);
  await agent.ok('tabs_create', { url: site.page('Again', HOSTS[0]) });

  // With a new secret the bundled pairing is useless, so the extension is like one from a store.
  await tabwright.killHub();
  rmSync(join(tabwright.home, 'browser.secret'));
  const code = await tabwright.ok('pair');
  await says(options, 'does not know this extension');
  assert.equal(await badgeOf(person), '!');
  const popup = await openPopup(person);
  await popup.shows('tabwright pair');
  await picture(popup, 'refused');
  await enter('#pairing', 'tw1_nonsense');
  await says(options, 'not a pairing code');
  await enter('#pairing', code);
  await says(options, 'Connected as Work');
});
