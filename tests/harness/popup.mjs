import { until } from './wait.mjs';

/** The extension's popup, open in a background tab, with ways to answer the requests in it. */
export async function openPopup(person) {
  const popup = await person.openExtensionPage('popup.html');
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
