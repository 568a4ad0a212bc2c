// The hub's wire protocol by hand, for tests of the connection layer.
import { createHmac, randomBytes } from 'node:crypto';
import { on, once } from 'node:events';
import { WebSocket } from 'ws';
import { within } from './wait.mjs';

export class RawClient {
  /** Rejects if the hub refuses the upgrade. */
  static async open(port, headers = {}) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { headers });
    const messages = on(socket, 'message');
    const closed = new Promise((done) => socket.on('close', done).on('error', () => {}));
    await once(socket, 'open');
    return Object.assign(new RawClient(), { socket, port, messages, closed });
  }

  send(message) {
    this.socket.send(JSON.stringify(message));
  }

  /** The next message, or `undefined` if the hub hangs up first. */
  async next() {
    const message = await within(Promise.race([this.messages.next(), this.closed.then(() => {})]), 'the hub');
    return message && JSON.parse(message.value[0]);
  }

  /** Answers the challenge. Resolves with the hub's welcome, or `undefined` if it hangs up. */
  async prove(role, secret) {
    const challenge = await this.next();
    const nonce = randomBytes(32).toString('hex');
    const statement = `tabwright client ${role} 127.0.0.1:${this.port} ${challenge.nonce} ${nonce}`;
    this.send({ role, nonce, proof: createHmac('sha256', Buffer.from(secret, 'hex')).update(statement).digest('hex') });
    return this.next();
  }
}
