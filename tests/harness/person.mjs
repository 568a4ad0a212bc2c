// A real Chromium with the real extension, and the person who sits at it.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DevTools } from './devtools.mjs';
import { PersonTab } from './person-tab.mjs';
import { startProcess } from './processes.mjs';
import { IS_WINDOWS } from './systems.mjs';
import { until } from './wait.mjs';

const FLAGS = [
  '--remote-debugging-pipe',
  '--window-size=1280,900',
  '--no-first-run',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-component-extensions-with-background-pages',
  '--hide-crash-restore-bubble',
  '--password-store=basic',
  '--use-mock-keychain',
  '--no-proxy-server',
  // Nothing leaves this machine, and any name under .test is the test's own site.
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.*',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** The id that Chrome gives the unpacked extension in `folder`. */
export function extensionIdOf(folder) {
  const { key } = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
  const path = Buffer.from(folder, IS_WINDOWS ? 'utf16le' : 'utf8');
  const digest = createHash('sha256').update(key ? Buffer.from(key, 'base64') : path);
  return digest
    .digest('hex')
    .slice(0, 32)
    .replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 16)));
}

const PERSON_EXTENSION = join(import.meta.dirname, 'person-extension');

export class Person {
  #options;
  #process;
  #watcher;
  #tabs = [];
  #focus;
  #mayLoseFocus = false;

  /** `options`: folder, display, extension (Tabwright's folder), and optionally extensions, flags and preferences. */
  constructor(options) {
    this.#options = options;
    this.display = options.display;
    this.extensionId = extensionIdOf(options.extension);
    this.downloads = join(options.folder, 'downloads');
    mkdirSync(this.downloads, { recursive: true });
    mkdirSync(join(options.folder, 'profile/Default'), { recursive: true });
    const preferences = {
      download: { default_directory: this.downloads, prompt_for_download: false },
      extensions: { ui: { developer_mode: true } },
      ...options.preferences,
    };
    writeFileSync(join(options.folder, 'profile/Default/Preferences'), JSON.stringify(preferences));
  }

  async start() {
    const { folder, display, extension, extensions = [], flags = [] } = this.#options;
    const loaded = [extension, PERSON_EXTENSION, ...extensions].join();
    this.#process = startProcess(
      process.env.CHROMIUM ?? 'chromium',
      [...FLAGS, ...flags, `--user-data-dir=${join(folder, 'profile')}`, `--load-extension=${loaded}`, 'about:blank'],
      {
        env: { ...process.env, DISPLAY: display, WAYLAND_DISPLAY: undefined, TMPDIR: folder },
        stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
      },
    );
    this.devtools = new DevTools(this.#process.stdio[3], this.#process.stdio[4]);
    this.#watcher = await this.#attachToWorker(extensionIdOf(PERSON_EXTENSION));
    await until(() => this.chrome(async () => (await chrome.tabs.query({ status: 'complete' })).length), 'a window');
    this.#tabs = [];
    await this.#noteFocus();
    /** The tab that the person is looking at when each test starts. */
    this.homeTabId = this.#focus.tabId;
    return this;
  }

  get isRunning() {
    return this.#process.exitCode === null && this.#process.signalCode === null;
  }

  /** Quits as a person would, so that the profile is saved. */
  async quit() {
    this.devtools.send('Browser.close').catch(() => {});
    await this.#process.exited;
  }

  kill() {
    return this.#process.end();
  }

  async restart() {
    await this.quit();
    await this.start();
  }

  #findWorker = async (id) =>
    (await this.devtools.targets()).find(({ type, url }) => type === 'service_worker' && url.includes(`//${id}/`));

  async #attachToWorker(id) {
    const { targetId } = await until(() => this.#findWorker(id), `the worker of extension ${id}`, 30_000);
    const session = await this.devtools.attach(targetId);
    await until(() => session.evaluate('Boolean(globalThis.chrome?.runtime)'), 'the extension APIs');
    return session;
  }

  /** Runs a function with `chrome.tabs`, `windows`, `tabGroups` and `downloads`, outside Tabwright's extension. */
  chrome(code, ...args) {
    return this.#watcher.evaluate(code, ...args);
  }

  /** Runs a function in the worker of Tabwright's extension. */
  inWorker(code, ...args) {
    return this.inWorkerOf(this.extensionId, code, ...args);
  }

  async inWorkerOf(extensionId, code, ...args) {
    const session = await this.#attachToWorker(extensionId);
    // A worker that DevTools stays attached to would never be stopped for idleness.
    return session.evaluate(code, ...args).finally(() => session.detach());
  }

  /** Stops Tabwright's worker, as Chrome may at any time. Opening a tab starts it again. */
  async stopWorker() {
    const { targetId } = await until(() => this.#findWorker(this.extensionId), "Tabwright's worker");
    await this.devtools.send('Target.closeTarget', { targetId });
  }

  /** Reloads Tabwright's extension, as its button on chrome://extensions does. */
  reloadExtension() {
    return this.restartsWorker(() => this.inWorker(() => void setTimeout(() => chrome.runtime.reload())));
  }

  /** Runs something that ends Tabwright's worker, and waits for the next. A dying one never answers. */
  async restartsWorker(action) {
    const { targetId } = await until(() => this.#findWorker(this.extensionId), "Tabwright's worker");
    await action();
    const isNew = (worker) => worker && worker.targetId !== targetId;
    await until(async () => isNew(await this.#findWorker(this.extensionId)), 'the new worker');
  }

  /** Every tab, as `chrome.tabs` has it. */
  tabs() {
    return this.chrome(() => chrome.tabs.query({}));
  }

  /** Opens a tab of the person's own, in the background unless `active`. */
  async openTab(url, { active = false } = {}) {
    const create = () => this.chrome((active) => chrome.tabs.create({ url: 'about:blank#new', active }), active);
    const { id } = await (active ? this.movesFocus(create) : create());
    const tab = await this.tab('about:blank#new');
    await tab.goTo(url);
    return Object.assign(tab, { id });
  }

  /** Opens one of Tabwright's own pages, such as `popup.html`, in a tab. */
  openExtensionPage(path, options) {
    return this.openTab(`chrome-extension://${this.extensionId}/${path}`, options);
  }

  /** Takes hold of the open tab, anyone's, whose URL contains `part`. */
  async tab(part) {
    const find = async () =>
      (await this.devtools.targets()).find(({ type, url }) => type === 'page' && url.includes(part));
    const { targetId, url } = await until(find, `a tab at ${part}`);
    const id = (await this.tabs()).find((tab) => (tab.url || tab.pendingUrl) === url)?.id;
    const tab = new PersonTab(await this.devtools.attach(targetId), id);
    this.#tabs.push(tab);
    return tab;
  }

  /** Runs something that is meant to change the active tab or window. */
  async movesFocus(action) {
    await this.assertUndisturbed();
    return action().finally(() => this.#noteFocus());
  }

  /** Waives the check on focus for the rest of this test. */
  mayLoseFocus() {
    this.#mayLoseFocus = true;
  }

  #readFocus() {
    return this.chrome(async () => {
      const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
      return { tabId: tab?.id, windowId: tab?.windowId, changes: globalThis.focusChanges.splice(0) };
    });
  }

  async #noteFocus() {
    const { tabId, windowId } = await this.#readFocus();
    this.#focus = { tabId, windowId };
  }

  async assertUndisturbed() {
    if (this.#mayLoseFocus) return;
    const { changes, ...now } = await this.#readFocus();
    const { tabId, windowId } = this.#focus;
    const isTheft = (change) =>
      change.tabId ? change.windowId === windowId && change.tabId !== tabId : ![windowId, -1].includes(change.windowId);
    assert.deepEqual(now, this.#focus, "the person's active tab or window changed");
    assert.deepEqual(changes.filter(isTheft), [], "the person's active tab or window changed for a moment");
  }

  /** Back to one blank tab, for the next test. */
  async tidy() {
    this.#mayLoseFocus = false;
    if (!this.isRunning) return void (await this.start());
    await Promise.all(this.#tabs.splice(0).map((tab) => tab.session.detach()));
    const isTidy = () =>
      this.chrome(async (home) => {
        const tabs = await chrome.tabs.query({});
        if (!tabs.some(({ id, url }) => id === home && url === 'about:blank')) return false;
        const closed = chrome.tabs.remove(tabs.map(({ id }) => id).filter((id) => id !== home)).catch(() => {});
        await Promise.race([closed, new Promise((done) => setTimeout(done, 2000))]);
        return (await chrome.tabs.query({})).length === 1;
      }, this.homeTabId);
    if ((await isTidy()) || (await isTidy())) return this.#noteFocus();
    // A page is refusing to close, or the test used up the person's own tab.
    await this.kill();
    await this.start();
  }
}
