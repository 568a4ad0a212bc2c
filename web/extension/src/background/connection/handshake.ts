// The client's half of the handshake in crates/protocol/src/handshake.rs.
import type { Answer, Challenge, Welcome } from '../../../../protocol';

const KNOCK_LIMIT_MS = 1000;
const HANDSHAKE_LIMIT_MS = 5000;

const toHex = (bytes: Uint8Array) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
const fromHex = (text: string) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** Whether a hub seems to listen. Chrome lists a refused WebSocket among the extension's errors, but not a fetch. */
export async function knock(port: number): Promise<'open' | 'refused' | 'noHub'> {
  try {
    const signal = AbortSignal.timeout(KNOCK_LIMIT_MS);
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

export interface ProvenHub {
  socket: WebSocket;
  port: number;
  version: string;
}

/** Opens a socket to a hub that holds `secret`. Gives nothing if either end's proof fails. */
export async function dial(port: number, secret: string): Promise<ProvenHub | undefined> {
  const address = `127.0.0.1:${port}`;
  const socket = new WebSocket(`ws://${address}/ws`);
  const timer = setTimeout(() => socket.close(), HANDSHAKE_LIMIT_MS);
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
    // Whatever went wrong, this is not our hub.
  } finally {
    clearTimeout(timer);
  }
  socket.close();
  return undefined;
}
