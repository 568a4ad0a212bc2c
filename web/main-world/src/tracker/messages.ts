// Messages to workers, ports and frames. Nothing says whether one will be answered, so an answer is expected for a
// while, and for less long where the last message got none. WebSockets are followed by the hub, which sees each frame.
import { SHORT_MS, type Action } from './action';
import { isArray, listen, max, min, newWeakMap, now } from './builtins';
import { causingAction, currentCause, eventCauses, noteSideEffect, waitingAction } from './causes';
import { callNative, ownerNamed, wrap, type Trap } from './wrap';

const ANSWER_MS = 1500;
const ONE_WAY_MS = 100;
const MIN_FOLLOW_UP_MS = 60;

/** What is known of the messages that arrive on one worker, port or window. */
class Inbox {
  private action: Action | undefined = undefined;
  private sentAt = 0;
  private heardAt = 0;
  private isOneWay = false;

  expectAnswer(action: Action, isCertainlySent: boolean): void {
    this.action = action;
    this.sentAt = this.heardAt = now();
    const isDoubtful = this.isOneWay || !isCertainlySent;
    action.start(this, 'answer', this.isOneWay ? ONE_WAY_MS : isCertainlySent ? ANSWER_MS : SHORT_MS, !isDoubtful);
    action.cleanups.set(this.learn, true);
  }

  private readonly learn = (): void => {
    this.isOneWay = this.heardAt === this.sentAt;
  };

  /** An answer may come in parts, so the next is expected at about the pace of those so far. */
  receive(): void {
    const { action } = this;
    const time = now() + 0.001;
    const gap = time - this.heardAt;
    this.heardAt = time;
    this.isOneWay = false;
    if (!action || action.endedAt !== undefined) return;
    action.finish(this);
    if (time > this.sentAt + ANSWER_MS) action.isLooping = true;
    else action.start(this, 'answer', min(max(gap * 1.5, MIN_FOLLOW_UP_MS), 400));
  }

  /** The message went no further than this page, as a scheduler's does. */
  deliveredLocally(): void {
    this.action?.finish(this);
    this.action?.cleanups.delete(this.learn);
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
    // A port that goes along with a message is where the answer will come.
    const returnPort = isArray(args[1]) ? peers.get(args[1][0] as object) : undefined;
    inboxOf(returnPort ?? receiverFor(self as object)).expectAnswer(action, true);
    if (!peer) action.sideEffects.set('message', true);
    return result;
  };
}

function pairPorts(): void {
  const channel = ownerNamed('MessageChannel') ?? {};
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

/** Another origin's `postMessage` cannot be wrapped, so reaching for a frame's window stands for a message to it. */
function expectAnswerFromFrame(): undefined {
  const action = causingAction();
  if (action && window.length) inboxOf(window).expectAnswer(action, false);
}

export function trackMessages(): void {
  const toSender = sending((sender) => sender);
  const toServiceWorker = sending(() => navigator.serviceWorker);
  pairPorts();
  wrap(ownerNamed('MessagePort'), 'postMessage', () => toSender);
  wrap(ownerNamed('Worker'), 'postMessage', () => waitingAction() && toSender);
  wrap(ownerNamed('RTCDataChannel'), 'send', () => causingAction() && toSender);
  wrap(ownerNamed('ServiceWorker'), 'postMessage', () => causingAction() && toServiceWorker);
  // A trap here would change the `source` that the receiver sees.
  wrap(window, 'postMessage', () => causingAction()?.noteQueued());
  wrap(ownerNamed('BroadcastChannel'), 'postMessage', () => noteSideEffect('message'));
  wrap(ownerNamed('HTMLIFrameElement'), 'contentWindow', expectAnswerFromFrame, 'get');
  wrap(window, 'frames', expectAnswerFromFrame, 'get');
}
