// The worker's side of the person's controls.
import type { Handlers } from '../../../../handlers';
import type { AnswerPerson, PersonCalls, PersonCommand } from '../../../../protocol';
import { connectionState, emit, onConnectionChange, reconnect } from '../connection';
import { announceLoosening, answerNotifications, pendingRequests, showRequests, updateBadge } from '../notifications';
import type { PageMessage, View } from '../../shared/messages';
import { adoptPause, setPause } from './pause';
import { currentPause } from '../pause-state';

const ANSWER_LIMIT_MS = 15_000;

const waiting = new Map<number, (answer?: AnswerPerson) => void>();
let lastTicket = 0;

export const personCalls: Handlers<PersonCalls> = {
  ShowRequests: ({ pause, requests }) => Promise.all([adoptPause(pause), showRequests(requests)]),
  Notify: ({ changes }) => announceLoosening(changes),
  AnswerPerson: (answer) => waiting.get(answer.ticket)?.(answer),
};

/** Gives nothing if there is no hub, or it goes before it answers. */
async function tellHub(command: PersonCommand): Promise<AnswerPerson | undefined> {
  if (connectionState().kind !== 'connected') return undefined;
  const ticket = ++lastTicket;
  const { promise, resolve } = Promise.withResolvers<AnswerPerson | undefined>();
  const timer = setTimeout(resolve, ANSWER_LIMIT_MS);
  waiting.set(ticket, resolve);
  emit({ type: 'person', ticket, command });
  return promise.finally(() => (clearTimeout(timer), waiting.delete(ticket)));
}

async function carryOut(message: PageMessage): Promise<View> {
  if (message.do === 'switch') await setPause(message.paused ? 'switch' : null).then(updateBadge);
  if (message.do === 'reconnect') reconnect();
  const command: PersonCommand = message.do === 'switch' || message.do === 'reconnect' ? { do: 'look' } : message;
  const answer = await tellHub(command);
  const unanswered = command.do === 'look' ? undefined : 'Tabwright is not running, or did not answer. Try again.';
  return {
    connection: connectionState(),
    pause: await currentPause(),
    requests: pendingRequests(),
    overview: answer?.overview,
    history: answer?.history ?? undefined,
    problem: answer ? (answer.problem ?? undefined) : unanswered,
  };
}

export function servePerson(): void {
  chrome.runtime.onMessage.addListener((message: PageMessage, sender, respond) => {
    // The page script's world can send messages too, but Chrome gives them the web page's origin.
    if (sender.id !== chrome.runtime.id || sender.origin !== location.origin) return false;
    void carryOut(message).then(respond);
    return true;
  });

  chrome.debugger.onDetach.addListener((_, reason) => {
    if (reason === 'canceled_by_user') void setPause('debuggerBar').then(updateBadge);
  });

  answerNotifications((question, choice) => void tellHub({ do: 'decide', decision: { question, choice } }));

  onConnectionChange(({ kind }) => {
    if (kind === 'connected') return void updateBadge();
    for (const giveUp of waiting.values()) giveUp();
    void showRequests([]);
  });
  void updateBadge();
}
