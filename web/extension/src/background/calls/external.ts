// Relays JSON-RPC calls from other extensions. The hub decides which of them may call.
import { toWellFormedJson, type Handlers } from '../../../../handlers';
import type { ExternalCalls } from '../../../../protocol';
import { connectionState, emit, onConnectionChange } from '../connection';

const MAX_REQUEST_CHARS = 1 << 20;
const MAX_WAITING_PER_CALLER = 32;
const SERVER_ERROR = -32000;

interface PendingCall {
  caller: string;
  id: unknown;
  respond: (response: unknown) => void;
}

const waiting = new Map<number, PendingCall>();
let lastTicket = 0;

function refuse({ id, respond }: PendingCall, message: string): void {
  respond({ jsonrpc: '2.0', id, error: { code: SERVER_ERROR, message } });
}

export const externalCalls: Handlers<ExternalCalls> = {
  AnswerExternal({ ticket, response }) {
    waiting.get(ticket)?.respond(JSON.parse(response ?? 'null'));
    waiting.delete(ticket);
  },
};

function refusalFor(request: string, sender: chrome.runtime.MessageSender): string | undefined {
  // A content script shares its process with a web page, so it is not trusted as its extension is.
  if (sender.tab && sender.origin !== `chrome-extension://${sender.id}`) {
    return '[denied] Call from your worker or one of your own pages, not from a content script.';
  }
  if (connectionState().kind !== 'connected') return "[no_hub] Tabwright's hub is not running. Nothing was done.";
  if (request.length > MAX_REQUEST_CHARS) return '[too_large] The request is over 1 MB. Nothing was done.';
  if ([...waiting.values()].filter(({ caller }) => caller === sender.id).length >= MAX_WAITING_PER_CALLER) {
    return `[queue_full] ${MAX_WAITING_PER_CALLER} of your calls are waiting already. Nothing was done.`;
  }
  return undefined;
}

export function relayExternalRequests(): void {
  chrome.runtime.onMessageExternal.addListener((message: { id?: unknown } | null, sender, respond) => {
    if (!sender.id) return false;
    const call = { caller: sender.id, id: message?.id ?? null, respond };
    const request = toWellFormedJson(message ?? null);
    const refusal = refusalFor(request, sender);
    if (refusal) {
      refuse(call, refusal);
      return false;
    }
    waiting.set(++lastTicket, call);
    emit({ type: 'externalRequest', ticket: lastTicket, sender: sender.id, request });
    return true;
  });

  onConnectionChange(() => {
    for (const call of waiting.values()) {
      refuse(
        call,
        "[outcome_unknown] Tabwright's hub was lost during this call. Look at the page before repeating it.",
      );
    }
    waiting.clear();
  });
}
