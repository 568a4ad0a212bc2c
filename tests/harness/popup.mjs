import { join } from 'node:path';
import { until } from './wait.mjs';

/** The extension's popup or side panel, open in a background tab, with ways to answer the requests in it. */
export async function openPopup(person, page = 'popup.html') {
  const popup = await person.openExtensionPage(page);
  const requests = () => popup.evaluate(() => [...document.querySelectorAll('.request')].map((card) => card.innerText));
  const request = (part) =>
    until(async () => (await requests()).find((text) => text.includes(part)), `a request about ${part}`);

  /** Waits for the request whose text holds `part`, and presses one of its buttons. */
  async function press(part, label) {
    const key = await popup.until(
      (part, label) => {
        const card = [...document.querySelectorAll('.request')].find((card) => card.innerText.includes(part));
        return [...(card?.querySelectorAll('button') ?? [])].find((button) => button.innerText === label)?.dataset.key;
      },
      part,
      label,
    );
    await popup.click(`[data-key="${key}"]`);
    return key;
  }

  async function answer(part, label) {
    await popup.until((key) => !document.querySelector(`[data-key="${key}"]`), await press(part, label));
  }

  const shows = (text) => popup.until((text) => document.body.innerText.includes(text), text);
  return Object.assign(popup, { requests, request, pressIn: press, answer, shows });
}

export const badgeOf = (person) => person.inWorker(() => chrome.action.getBadgeText({}));

/** Collects what the extension notifies from now on. Returns a function that lists it. */
export async function watchNotifications(person) {
  await person.inWorker(() => {
    const create = (globalThis.createNotification ??= chrome.notifications.create);
    globalThis.notified = [];
    chrome.notifications.create = async (id, options) => {
      await create(id, options);
      globalThis.notified.push(`${options.title}\n${options.message}`);
      (globalThis.notifications ??= {})[id] = options;
    };
  });
  return () => person.inWorker(() => globalThis.notified);
}

/** The notifications that are up, of those made since `watchNotifications`, each with its `id`. */
export function openNotifications(person) {
  return person.inWorker(async () =>
    Object.keys(await chrome.notifications.getAll()).map((id) => ({ id, ...globalThis.notifications?.[id] })),
  );
}

/** With SCREENSHOTS=FOLDER, saves the page in light and dark. */
export async function picture(page, name, width = 380) {
  if (!process.env.SCREENSHOTS) return;
  const resize = (height) =>
    page.session.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false });
  await resize(600);
  await resize(
    await page.evaluate(() => {
      const main = document.querySelector('main');
      return document.body.offsetHeight + main.scrollHeight - main.clientHeight;
    }),
  );
  for (const value of ['light', 'dark']) {
    await page.session.send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] });
    await page.screenshot(join(process.env.SCREENSHOTS, `${name}-${value}.png`));
  }
}

export const debuggerIsOn = (person, tabId) =>
  person.inWorker(
    (tabId) =>
      chrome.debugger.sendCommand({ tabId }, 'Page.enable').then(
        () => true,
        () => false,
      ),
    tabId,
  );

/** The text of each element that is wider than its box. */
export const cutOff = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('body *')]
      .filter((element) => element.clientWidth > 0 && element.scrollWidth > element.clientWidth)
      .map((element) => element.innerText),
  );
