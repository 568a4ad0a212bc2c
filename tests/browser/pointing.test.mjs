// The person points at an element, with the real mouse and keyboard of the browser's screen.
import { spawnSync } from 'node:child_process';
import { assert, HOSTS, test, UNGRANTED_HOST, until } from '../harness/index.mjs';
import { openPopup, watchNotifications } from '../harness/popup.mjs';
import { requireLinux } from '../harness/systems.mjs';

const SHOP = `<style>button, iframe { margin: 70px 20px; padding: 12px } .pay { color: crimson } .icon::before { content: 'Star' }</style>
  <h1>Shop</h1><button class="pay">Pay now</button><span class="icon"></span>
  <script>presses = []; for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
    addEventListener(type, () => presses.push(type), true)</script>`;

/** Brings the tab at `url` to the front, and returns it with the person's mouse and keyboard. */
async function sitAt(person, url) {
  requireLinux('X11, to move the real mouse');
  const env = { ...process.env, DISPLAY: person.display };
  const xdotool = (...args) => String(spawnSync('xdotool', args.map(String), { env }).stdout);
  person.mayLoseFocus();
  const tab = await person.tab(url);
  await person.chrome((id) => chrome.tabs.update(id, { active: true }), tab.id);
  const moveTo = async (selector) => {
    const [x, y] = await tab.evaluate((selector) => {
      const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
      const border = (outerWidth - innerWidth) / 2;
      const top = screenY + outerHeight - innerHeight - border;
      return [screenX + border + x + width / 2, top + y + height / 2].map(Math.round);
    }, selector);
    xdotool('mousemove', x - 2, y, 'sleep', 0.1, 'mousemove', x, y, 'sleep', 0.1);
  };
  const hasBanner = () => tab.evaluate(() => document.documentElement.lastElementChild !== document.body);
  return Object.assign(tab, { xdotool, moveTo, hasBanner });
}

async function openShop({ agent, site, person }, more = '') {
  const url = site.page(SHOP + more);
  await agent.ok('navigate', { url });
  const tab = await sitAt(person, url);
  // Chrome's debugging bar slides in, and moves the page.
  await tab.until(() => outerHeight - innerHeight > 140);
  const pick = async (point) => {
    const reply = agent.call('inspect', { pick: true });
    await until(tab.hasBanner, 'the banner');
    await point();
    return reply;
  };
  const pickOn = (selector, restSeconds = 0) =>
    pick(async () => {
      await tab.moveTo(selector);
      tab.xdotool('sleep', restSeconds, 'mousedown', 1, 'sleep', 0.15, 'mouseup', 1);
    });
  return { tab, pick, pickOn };
}

test('the person is told, points, and the page sees no click', async (world) => {
  const notified = await watchNotifications(world.person);
  const { tab, pickOn } = await openShop(world);
  // The pointer rests for longer than the hub takes to renew the banner.
  const { text, images } = await pickOn('.pay', 1.2);
  assert.match(text, /^the person pointed at button "Pay now" ref_\d+\n[^]*color: crimson · \.pay/);
  assert.equal(images.length, 1);
  assert.match((await notified()).join(), /tester asks you to point at something/);
  assert.match((await pickOn('.icon')).text, /<span\.icon>/);
  assert.deepEqual(await tab.evaluate('presses'), []);

  await until(async () => !(await tab.hasBanner()), 'the banner to go');
  await tab.moveTo('.pay');
  tab.xdotool('click', 1);
  await tab.until(() => window.presses.includes('click'));
});

test('Escape or Decline cancels', async (world) => {
  const { tab, pick } = await openShop(world);
  const escaped = await pick(async () => (await tab.moveTo('.pay'), tab.xdotool('key', 'Escape')));
  assert.match(escaped.text, /^\[denied\] The person cancelled/);
  await until(async () => !(await tab.hasBanner()), 'the banner to go');
  const popup = await openPopup(world.person);
  assert.equal((await pick(() => popup.answer('point at something', 'Decline'))).code, 'denied');
});

test('pointing into a frame needs that frame’s site to be granted', async (world) => {
  const frame = (host) => world.site.page('<body style="margin: 0"><p style="margin: 0; height: 100vh">Balance', host);
  const frames = [HOSTS[0], HOSTS[1], UNGRANTED_HOST].map(
    (host, n) => `<iframe id="f${n}" width="150" src="${frame(host)}"></iframe>`,
  );
  const { pickOn } = await openShop(world, frames.join(''));
  for (const granted of ['#f0', '#f1'])
    assert.match((await pickOn(granted)).text, /pointed at paragraph "Balance"[^]*in its frame/);
  const refused = await pickOn('#f2');
  assert.equal(refused.code, 'needs_permission');
  assert.doesNotMatch(refused.text, /Balance/);
  assert.deepEqual(refused.images, []);
});

/** Right-clicks the element and clicks our item, which is the third from the menu's end. Returns the note's window. */
async function chooseFromMenu(person, tab, selector) {
  const { xdotool } = tab;
  const windows = () => xdotool('search', '--onlyvisible', '--name', '').trim().split('\n');
  const before = windows();
  await tab.moveTo(selector);
  xdotool('click', 3);
  const menu = await until(() => windows().find((id) => !before.includes(id)), 'the menu');
  const height = Number(xdotool('getwindowgeometry', '--shell', menu).match(/HEIGHT=(\d+)/)[1]);
  // Chrome ignores a click that comes as soon as the menu has opened.
  xdotool('sleep', 0.3, 'mousemove', '--window', menu, 100, height - 94, 'sleep', 0.2, 'click', 1);
  const form = await person.tab('point.html');
  await form.until(() => document.querySelector('#send')?.disabled === false);
  const send = async (note) => {
    await form.type(note);
    // The window closes before it can acknowledge the key.
    form.press('Enter').catch(() => {});
    await until(
      async () => !(await person.tabs()).some(({ url }) => url.includes('point.html')),
      'the window to close',
    );
  };
  return Object.assign(form, { send });
}

test('an element from the context menu reaches the agent with the note', async ({ agent, site, person }) => {
  await agent.ok('tabs_context');
  const url = site.page(SHOP, UNGRANTED_HOST);
  await person.openTab(url);
  const tab = await sitAt(person, url);
  const form = await chooseFromMenu(person, tab, '.icon');
  await tab.evaluate(() => document.addEventListener('click', () => (window.wasClicked = true), true));
  await form.click('Choose another');
  await tab.moveTo('.pay');
  tab.xdotool('click', 1);
  await form.until(
    () => document.body.innerText.includes('<button> Pay now') && !document.querySelector('#send').disabled,
  );
  assert.equal(await tab.evaluate('window.wasClicked'), undefined);
  await form.send('This should be teal');

  const { text, images } = await agent.call('read_page');
  assert.match(text, /the person pointed at button "Pay now" ref_\d+, and says: "This should be teal"/);
  assert.equal(images.length, 1);
  assert.doesNotMatch(await agent.ok('read_page'), /pointed at/);
});

test('a pick takes the element from the context menu, with secrets masked', async (world) => {
  // On a screen with no window manager, Chrome opens no more menus after the last test's window has closed.
  await world.person.restart();
  const { tab } = await openShop(world, '<input type="password" value="hunter22-secret"><p>Hint: hunter22-secret');
  const form = await chooseFromMenu(world.person, tab, 'p');
  const reply = world.agent.ok('inspect', { pick: true });
  await until(tab.hasBanner, 'the banner');
  await form.send('Remove this');
  assert.match(
    await reply,
    /^the person pointed at paragraph "Hint: \[masked\]" ref_\d+, and says: "Remove this"\n<page/,
  );
});
