// Keeps the text of messages as they appear, since a toast may be gone by the time that its action has settled.
import type { NoticeKind } from '../../../protocol';
import { delay } from '../runtime/waits';
import { candidateAt, markedMessages } from './marked';
import { messageTextOf } from './message-text';

const MAX_KEPT = 10;
/** A message is looked at again after this long, because it may be fading in. */
const FADE_MS = 200;
const PROGRESS = /(…|\.\.\.)$/;

let kept = new Map<Element, { text: string; kind: NoticeKind }>();

export function forgetBriefMessages(): void {
  kept = new Map();
}

export function keepBriefMessages(appeared: Node[]): void {
  const candidates = [...new Set(appeared.slice(-MAX_KEPT).flatMap((node) => candidateAt(node) ?? []))];
  const messages = kept;
  const look = () => {
    for (const [element, kind] of markedMessages(candidates.filter((it) => it.isConnected))) {
      const text = messageTextOf(element);
      const hasRoom = messages.has(element) || messages.size < MAX_KEPT;
      if (text && !PROGRESS.test(text) && hasRoom) messages.set(element, { text, kind });
    }
  };
  if (candidates.length) for (const ms of [0, FADE_MS]) void delay(ms).then(look);
}

/** The last text of each message that has appeared during the action, and is gone or empty now. */
export function briefMessages() {
  return [...kept].filter(([element]) => !element.isConnected || !messageTextOf(element)).map(([, message]) => message);
}
