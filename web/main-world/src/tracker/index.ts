// The tracker runs in the page's own world from the document's start, and follows the work that an action starts.
// It leaves no global. It only counts, so a page that interferes with it can spoil no more than its own receipts.
import { answerEvent, idleEvent, requestEvent, statusEvent, type TrackerCommand } from '../../../tracker-channel';
import { Action } from './action';
import { bare, cancel, detailOf, dispatch, listen, NativeEvent, sharedTarget, stringify } from './builtins';
import { beginAction, enter, isInBackgroundTask, runningAction, startupAction } from './causes';
import { keepOffDesktop } from './clipboard';
import { Hub, takeBinding } from './hub';
import { trackMessages } from './messages';
import { trackOperations } from './operations';
import { trackPasswords } from './passwords';
import { isActing, trackPrinting } from './printing';
import { trackRequests } from './requests';
import { trackSideEffects, watchDrawing } from './side-effects';
import { dependsOnFrames, trackTimers, watchUnseenTimers } from './timers';

export function install(channel: string): void {
  // A frame that is sandboxed without scripts starts no work, and logs an error for each of our callbacks.
  if (matchMedia('(scripting: none)').matches) return void takeBinding(channel);
  const send = (type: string, detail?: unknown) =>
    dispatch(sharedTarget, new NativeEvent(type, bare({ detail, cancelable: true })));
  const hub = new Hub(channel, takeBinding(channel));
  // A tracker from an earlier attachment takes over the new binding, and says so by cancelling the event.
  if (!send(channel, hub.binding)) return;

  let parsedElements = -1;
  let findUnseenTimers = () => {};
  const tellIdle = () => send(idleEvent(channel));
  const begin = (hasInput: boolean) => {
    const action = new Action(hasInput, tellIdle);
    beginAction(action);
    watchDrawing(action);
    findUnseenTimers = watchUnseenTimers(action);
  };

  listen(sharedTarget, channel, (event) => {
    const command = detailOf(event) as TrackerCommand | Hub['binding'] | null;
    const action = runningAction();
    if (typeof command !== 'string') {
      hub.binding = command ?? undefined;
      cancel(event);
    } else if (command === 'begin' || command === 'beginWithoutInput') begin(command === 'begin');
    else if (command === 'input' && action) enter(action.traced, true);
    else if (command === 'end') action?.end();
    else if (command === 'isBackground' && isInBackgroundTask()) cancel(event);
    else if (command === 'isActing' && isActing()) cancel(event);
    else if (command === 'status') {
      if (action) findUnseenTimers();
      send(
        statusEvent(channel),
        stringify((action ?? startupAction() ?? new Action(false, tellIdle)).status(parsedElements, dependsOnFrames())),
      );
    }
  });
  listen(document, 'readystatechange', () => {
    if (document.readyState === 'interactive') parsedElements = document.getElementsByTagName('*').length;
  });

  let answer: string | undefined;
  listen(sharedTarget, answerEvent(channel), (event) => (answer = detailOf(event) as string));
  keepOffDesktop((request, value) => {
    answer = undefined;
    send(requestEvent(channel), `${request} ${value}`);
    return answer;
  });
  trackPasswords(hub);
  trackTimers();
  trackRequests();
  trackOperations();
  trackMessages();
  trackSideEffects();
  trackPrinting(channel, hub);
}
