import { toWellFormedJson, type Handlers } from '../../../../handlers';
import type { ExtensionCalls, FromExtension, ToExtension } from '../../../../protocol';

/** The hub closes the connection if a message is larger. */
const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
const MAX_BYTES_PER_CODE_UNIT = 3;

export type ExtensionHandlers = Handlers<ExtensionCalls>;

function isTooLarge(text: string): boolean {
  return text.length * MAX_BYTES_PER_CODE_UNIT > MAX_MESSAGE_BYTES && new Blob([text]).size > MAX_MESSAGE_BYTES;
}

/** A reply that is too large becomes a failure, and an event that is too large is dropped. */
export function sendOn(socket: WebSocket, message: FromExtension): void {
  if (socket.readyState !== WebSocket.OPEN) return;
  const text = toWellFormedJson(message);
  if (!isTooLarge(text)) return socket.send(text);
  if (typeof message === 'object' && 'reply' in message) {
    sendOn(socket, { failure: { id: message.reply.id, message: 'Message too large: the limit is 64 MB.' } });
  }
}

/**
 * The handler starts synchronously, so that calls reach Chrome in the order in which they were sent. The reply goes to
 * the socket that asked, and never to a later hub.
 */
export async function handleCall(socket: WebSocket, text: string, handlers: ExtensionHandlers): Promise<void> {
  const { id, method, params } = JSON.parse(text) as ToExtension<never>;
  try {
    if (!Object.hasOwn(handlers, method)) throw new Error(`The extension is too old to know ${method}. Update it.`);
    const result: unknown = await handlers[method as keyof ExtensionHandlers](params);
    sendOn(socket, { reply: { id, result: result ?? null } });
  } catch (error) {
    sendOn(socket, { failure: { id, message: error instanceof Error ? error.message : String(error) } });
  }
}
