// The hub's calls about what the person sees, and the commands that go to the hub from the person's controls.
import type { Handlers } from '../../../../handlers';
import type { AnswerPerson, PersonCalls, PersonCommand } from '../../../../protocol';
import { connectionState, emit } from '../connection';
import { notifySettingsLoosened, showRequests } from '../notifications';
import { showRecording } from '../notifications/recording';
import { applyPause } from './pause';

const ANSWER_TIMEOUT_MS = 15_000;

/** The commands that await an answer, by ticket. */
const pending = new Map<number, (answer?: AnswerPerson) => void>();
let lastTicket = 0;

export const personCalls: Handlers<PersonCalls> = {
  ShowRequests: ({ pause, requests }) => Promise.all([applyPause(pause), showRequests(requests)]),
  Notify: ({ changes }) => notifySettingsLoosened(changes),
  ShowRecording: showRecording,
  AnswerPerson: (answer) => pending.get(answer.ticket)?.(answer),
};

/** Returns undefined if there is no hub, or if it disconnects or takes too long to answer. */
export async function sendToHub(command: PersonCommand): Promise<AnswerPerson | undefined> {
  if (connectionState().kind !== 'connected') return undefined;
  const ticket = ++lastTicket;
  const { promise, resolve } = Promise.withResolvers<AnswerPerson | undefined>();
  const timer = setTimeout(resolve, ANSWER_TIMEOUT_MS);
  pending.set(ticket, resolve);
  emit({ type: 'person', ticket, command });
  return promise.finally(() => (clearTimeout(timer), pending.delete(ticket)));
}

export function abandonPendingCommands(): void {
  for (const resolve of pending.values()) resolve();
}
