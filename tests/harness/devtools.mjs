import { EventEmitter } from 'node:events';
import { within } from './wait.mjs';

/** DevTools over `--remote-debugging-pipe`. Emits each event under its method, with its parameters and session. */
export class DevTools extends EventEmitter {
  #input;
  #waiting = new Map();
  #nextId = 0;

  constructor(input, output) {
    super();
    this.#input = input.on('error', () => {});
    let unfinished = '';
    output.setEncoding('utf8').on('error', () => {});
    output.on('data', (chunk) => {
      const messages = (unfinished + chunk).split('\0');
      unfinished = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
    output.on('close', () => this.#waiting.forEach((settle) => settle({ error: { message: 'the browser ended' } })));
  }

  #receive(message) {
    if (message.method) return this.emit(message.method, message.params, message.sessionId);
    this.#waiting.get(message.id)?.(message);
    this.#waiting.delete(message.id);
  }

  async send(method, params = {}, sessionId = undefined) {
    const id = ++this.#nextId;
    this.#input.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const { result, error } = await within(new Promise((settle) => this.#waiting.set(id, settle)), method, 30_000);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async targets() {
    return (await this.send('Target.getTargets')).targetInfos;
  }

  async attach(targetId) {
    const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
    return new Session(this, sessionId, targetId);
  }
}

export class Session {
  constructor(devtools, sessionId, targetId) {
    Object.assign(this, { devtools, sessionId, targetId });
  }

  send(method, params) {
    return this.devtools.send(method, params, this.sessionId);
  }

  /** Runs a function, with JSON arguments, or an expression. */
  async evaluate(code, ...args) {
    const expression = typeof code === 'function' ? `(${code})(...${JSON.stringify(args)})` : code;
    const options = { expression, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', options);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  detach() {
    // The target may have gone by itself.
    return this.devtools.send('Target.detachFromTarget', { sessionId: this.sessionId }).catch(() => {});
  }
}
