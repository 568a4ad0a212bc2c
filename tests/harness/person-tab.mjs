import { writeFileSync } from 'node:fs';
import { until } from './wait.mjs';

const KEY_CODES = { Backspace: 8, Tab: 9, Enter: 13, Escape: 27, ' ': 32, ArrowUp: 38, ArrowDown: 40 };

/** A tab as the person operates it, by a DevTools session that the product knows nothing of. */
export class PersonTab {
  constructor(session, id) {
    this.session = session;
    /** Chrome's id for the tab. */
    this.id = id;
  }

  evaluate(code, ...args) {
    return this.session.evaluate(code, ...args);
  }

  /** Resolves with the first truthy result of `code` in the page. */
  until(code, ...args) {
    const unlessNavigating = (error) => {
      if (!/navigated or closed|context was destroyed/.test(error.message)) throw error;
    };
    return until(() => this.evaluate(code, ...args).catch(unlessNavigating), String(code));
  }

  async goTo(url) {
    await this.session.send('Page.navigate', { url });
    await this.until(() => document.readyState === 'complete');
  }

  text() {
    return this.evaluate(() => document.body.innerText);
  }

  /** A background tab drops input and draws no frames without this. It would hide faults in an agent's tab. */
  async #wake() {
    await this.session.send('Emulation.setFocusEmulationEnabled', { enabled: true });
    await this.session.send('Page.startScreencast', { maxWidth: 16, maxHeight: 16, everyNthFrame: 100_000 });
  }

  #woken;
  #awake = () => (this.#woken ??= this.#wake());

  /** Waits for a control, named by its text or a CSS selector, and gives it a trusted click. */
  async click(target) {
    await this.#awake();
    const point = await this.until(async (target) => {
      const controls = [...document.querySelectorAll('button, a, label, summary, [role]')];
      const named = controls.find((control) => control.checkVisibility() && control.innerText?.trim() === target);
      const element = named ?? (CSS.supports(`selector(${target})`) ? document.querySelector(target) : null);
      if (!element?.checkVisibility()) return null;
      element.scrollIntoView({ block: 'center' });
      const { x, y, width, height } = element.getBoundingClientRect();
      // A click is dropped before the first paint, and misses a control that is moving.
      for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
      const now = element.getBoundingClientRect();
      return now.x === x && now.y === y && { x: x + width / 2, y: y + height / 2 };
    }, target);
    for (const type of ['mousePressed', 'mouseReleased']) {
      await this.session.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
    }
  }

  async type(text) {
    await this.#awake();
    await this.session.send('Input.insertText', { text });
  }

  async press(key) {
    await this.#awake();
    const event = { key, windowsVirtualKeyCode: KEY_CODES[key], text: { Enter: '\r', ' ': ' ' }[key] };
    await this.session.send('Input.dispatchKeyEvent', { type: 'keyDown', ...event });
    await this.session.send('Input.dispatchKeyEvent', { type: 'keyUp', ...event });
  }

  /** A PNG, also written to `path` if given. */
  async screenshot(path) {
    await this.#awake();
    const png = Buffer.from((await this.session.send('Page.captureScreenshot')).data, 'base64');
    if (path) writeFileSync(path, png);
    return png;
  }

  close() {
    return this.session.devtools.send('Target.closeTarget', { targetId: this.session.targetId });
  }
}
