import { openPopup } from './popup.mjs';

/** Resolves once the tab's page carries the mark, which it gets only when the recorder is listening there. */
export const isMarked = () => getComputedStyle(document.documentElement, '::after').content.includes('recording');

/** The side panel, with ways to record, review, save and run a macro as the person does. */
export async function openRecorder(person) {
  const panel = await openPopup(person, 'panel.html');
  const texts = (selector) =>
    panel.evaluate((selector) => [...document.querySelectorAll(selector)].map((it) => it.innerText), selector);

  async function fill(selector, text) {
    await panel.click(selector);
    await panel.evaluate((selector) => document.querySelector(selector).select(), selector);
    await (text ? panel.type(text) : panel.press('Backspace'));
  }

  /** Opens the URL in front, and presses Record once `isReady` holds in the page. */
  async function open(url, isReady = () => true) {
    // An earlier test that failed may have left its recording.
    await panel.evaluate(() => chrome.runtime.sendMessage({ do: 'discardRecording' }));
    const tab = await person.openTab(url, { active: true });
    await tab.until(isReady);
    await panel.click(`[data-key="record ${tab.id}"]`);
    return tab;
  }

  async function record(url, isReady) {
    const tab = await open(url, isReady);
    await tab.until(isMarked);
    return tab;
  }

  /** Gives the steps. */
  async function stop() {
    await panel.click('Stop recording');
    await panel.shows('New macro for');
    return steps();
  }

  const steps = (within = '#draft') => texts(`${within} .macro-steps p`);

  /** `inputs` renames the inputs that stand for those values. */
  async function save(name, inputs = {}) {
    for (const [value, input] of Object.entries(inputs)) await fill(`[aria-label="Input name for “${value}”"]`, input);
    if (name) await fill('#macro-name', name);
    await panel.click('#draft button.primary');
    await panel.until(() => !document.querySelector('#draft form') && document.querySelector('.macro form'));
  }

  async function start(inputs = {}) {
    for (const [name, value] of Object.entries(inputs)) await fill(`.macro [name="${name}"]`, value);
    const before = await panel.evaluate(() => document.querySelector('.result button')?.dataset.key);
    await panel.click('.macro button.primary');
    return before;
  }

  /** Gives the text of the run's result. A run is told from the one before by its tab. */
  const result = (before) =>
    panel.until((before) => {
      const key = document.querySelector('.result button')?.dataset.key;
      return key?.startsWith('run tab') && key !== before && document.querySelector('.result').innerText;
    }, before ?? null);

  const run = async (inputs) => result(await start(inputs));
  return Object.assign(panel, { texts, fill, open, record, stop, steps, save, start, result, run });
}

/** Waits for a new page in a tab that is being recorded. */
export async function arrives(tab, text) {
  await tab.until((text) => document.readyState === 'complete' && document.body.innerText.includes(text), text);
  await tab.until(isMarked);
}

/** The middle of an element, which may be in a frame of the same origin or a shadow root that `find` can reach. */
export const pointOf = (tab, find, ...args) =>
  tab.evaluate(`(() => {
    const element = (${find})(...${JSON.stringify(args)});
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  })()`);

export const mouse = (tab, type, point, more = {}) =>
  tab.session.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1, ...more });

export async function clickAt(tab, point, more) {
  await mouse(tab, 'mousePressed', point, more);
  await mouse(tab, 'mouseReleased', point, more);
}

/** Types with a key event for each character, unlike `type`. */
export async function typeKeys(tab, text) {
  for (const key of text) {
    await tab.session.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key });
    await tab.session.send('Input.dispatchKeyEvent', { type: 'keyUp', key });
  }
}
