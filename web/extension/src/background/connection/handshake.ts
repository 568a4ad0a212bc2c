// The client's half of the handshake in crates/protocol/src/handshake.rs.
import type { Answer, Challenge, Welcome } from '../../../../protocol';

const PROBE_TIMEOUT_MS = 1000;
const HANDSHAKE_TIMEOUT_MS = 5000;

const toHex = (bytes: Uint8Array) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
const fromHex = (text: string) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/**
 * Checks whether a hub is listening before a WebSocket is tried. Chrome would list each refused WebSocket among the
 * extension's errors, but does not list a refused fetch.
 */
export async function probe(port: number): Promise<'open' | 'refused' | 'noHub'> {
  try {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    const response = await fetch(`http://127.0.0.1:${port}/knock`, {
      method: 'POST',
      credentials: 'omit',
      redirect: 'error',
      signal,
    });
    if (response.headers.get('server') !== 'tabwright') return 'noHub';
    return response.ok ? 'open' : 'refused';
  } catch {
    return 'noHub';
  }
}

function nextMessage<Message>(socket: WebSocket): Promise<Message> {
  return new Promise<string>((resolve, reject) => {
    socket.onmessage = ({ data }: MessageEvent<string>) => resolve(data);
    socket.onclose = () => reject(new Error('The hub closed the connection.'));
  }).then((text) => JSON.parse(text) as Message);
}

export interface HubConnection {
  socket: WebSocket;
  port: number;
  version: string;
}

/** Opens a socket to a hub that knows `secret`. Returns undefined unless both ends prove that they know it. */
export async function connect(port: number, secret: string): Promise<HubConnection | undefined> {
  const address = `127.0.0.1:${port}`;
  const socket = new WebSocket(`ws://${address}/ws`);
  const timer = setTimeout(() => socket.close(), HANDSHAKE_TIMEOUT_MS);
  try {
    const challenge = await nextMessage<Challenge>(socket);
    const nonce = toHex(crypto.getRandomValues(new Uint8Array(32)));
    const algorithm = { name: 'HMAC', hash: 'SHA-256' };
    const key = await crypto.subtle.importKey('raw', fromHex(secret), algorithm, false, ['sign', 'verify']);
    const statement = (speaker: 'client' | 'hub') =>
      new TextEncoder().encode(`tabwright ${speaker} browser ${address} ${challenge.nonce} ${nonce}`);

    const proof = toHex(new Uint8Array(await crypto.subtle.sign('HMAC', key, statement('client'))));
    if (socket.readyState !== WebSocket.OPEN) return undefined;
    socket.send(JSON.stringify({ role: 'browser', nonce, proof } satisfies Answer));
    const welcome = await nextMessage<Welcome>(socket);
    if (await crypto.subtle.verify('HMAC', key, fromHex(welcome.proof), statement('hub'))) {
      return { socket, port, version: welcome.version };
    }
  } catch {
    // Any failure means that this is not our hub.
  } finally {
    clearTimeout(timer);
  }
  socket.close();
  return undefined;
}
