// Tracks messages to workers, ports and frames. There is no way to know whether one will be answered, so the action
// waits for a while, and more briefly if the last message got no answer. WebSockets are left to the hub, which sees
// each frame.
import { MAX_AWAITED_DELAY_MS, type Action } from './action';
import { isArray, listen, max, min, newWeakMap, now } from './builtins';
import { causingAction, currentCause, eventCauses, noteSideEffect, waitingAction } from './causes';
import { callNative, globalOwner, wrap, type Trap } from './wrap';

const ANSWER_TIMEOUT_MS = 1500;
const ONE_WAY_TIMEOUT_MS = 100;
const MIN_FOLLOW_UP_MS = 60;

/** Waits for answers on one worker, port or window, and remembers whether it answered last time. */
class Inbox {
  private action: Action | undefined = undefined;
  private sentAt = 0;
  private receivedAt = 0;
  private isOneWay = false;

  expectAnswer(action: Action, isCertainlySent: boolean): void {
    this.action = action;
    this.sentAt = this.receivedAt = now();
    const isDoubtful = this.isOneWay || !isCertainlySent;
    action.start(
      this,
      'answer',
      this.isOneWay ? ONE_WAY_TIMEOUT_MS : isCertainlySent ? ANSWER_TIMEOUT_MS : MAX_AWAITED_DELAY_MS,
      !isDoubtful,
    );
    action.cleanups.set(this.rememberIfOneWay, true);
  }

  private readonly rememberIfOneWay = (): void => {
    this.isOneWay = this.receivedAt === this.sentAt;
  };

  /** An answer may come in parts, so the next is expected at about the pace of those so far. */
  receive(): void {
    const { action } = this;
    const time = now() + 0.001;
    const gap = time - this.receivedAt;
    this.receivedAt = time;
    this.isOneWay = false;
    if (!action || action.endedAt !== undefined) return;
    action.finish(this);
    if (time > this.sentAt + ANSWER_TIMEOUT_MS) action.isLooping = true;
    else action.start(this, 'answer', min(max(gap * 1.5, MIN_FOLLOW_UP_MS), 400));
  }

  /** The other end of the channel is in this page too, as with a framework's scheduler, so no answer is expected. */
  deliveredLocally(): void {
    this.action?.finish(this);
    this.action?.cleanups.delete(this.rememberIfOneWay);
  }
}

const inboxes = newWeakMap<Inbox>();
/** The other end of each port whose channel the page made. */
const peers = newWeakMap<MessagePort>();

function inboxOf(receiver: object): Inbox {
  const known = inboxes.get(receiver);
  if (known) return known;
  const inbox = new Inbox();
  inboxes.set(receiver, inbox);
  listen(receiver, 'message', () => inbox.receive());
  const peer = peers.get(receiver);
  if (peer) listen(peer, 'message', () => inbox.deliveredLocally());
  return inbox;
}

function sending(receiverFor: (sender: object) => object): Trap {
  return (native, self, args) => {
    const cause = currentCause();
    const result = callNative(native, self, args);
    const peer = peers.get(self as object);
    if (peer) eventCauses.set(peer, cause);
    const action = waitingAction();
    action?.noteQueued();
    // A message with no content only wakes a scheduler.
    if (!action || !args[0]) return result;
    // If a port is transferred with the message, the answer will come through that port's channel.
    const returnPort = isArray(args[1]) ? peers.get(args[1][0] as object) : undefined;
    inboxOf(returnPort ?? receiverFor(self as object)).expectAnswer(action, true);
    if (!peer) action.sideEffects.set('message', true);
    return result;
  };
}

function pairPorts(): void {
  const channel = globalOwner('MessageChannel') ?? {};
  const [first, second] = ['port1', 'port2'].map(
    (name) => Reflect.get(Reflect.getOwnPropertyDescriptor(channel, name) ?? {}, 'get') as () => MessagePort,
  );
  if (!first || !second) return;
  const pair: Trap = (native, self, args) => {
    const one = callNative(first, self, args) as MessagePort;
    const other = callNative(second, self, args) as MessagePort;
    peers.set(one, other).set(other, one);
    return callNative(native, self, args);
  };
  for (const name of ['port1', 'port2']) wrap(channel, name, () => pair, 'get');
}

/** Another origin's `postMessage` cannot be wrapped, so reading a frame's window is treated as sending it a message. */
function expectAnswerFromFrame(): undefined {
  const action = causingAction();
  if (action && window.length) inboxOf(window).expectAnswer(action, false);
}

export function trackMessages(): void {
  const toSender = sending((sender) => sender);
  const toServiceWorker = sending(() => navigator.serviceWorker);
  pairPorts();
  wrap(globalOwner('MessagePort'), 'postMessage', () => toSender);
  wrap(globalOwner('Worker'), 'postMessage', () => waitingAction() && toSender);
  wrap(globalOwner('RTCDataChannel'), 'send', () => causingAction() && toSender);
  wrap(globalOwner('ServiceWorker'), 'postMessage', () => causingAction() && toServiceWorker);
  // A trap here would change the `source` that the receiver sees.
  wrap(window, 'postMessage', () => causingAction()?.noteQueued());
  wrap(globalOwner('BroadcastChannel'), 'postMessage', () => noteSideEffect('message'));
  wrap(globalOwner('HTMLIFrameElement'), 'contentWindow', expectAnswerFromFrame, 'get');
  wrap(window, 'frames', expectAnswerFromFrame, 'get');
}
