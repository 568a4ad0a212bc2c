// The tracker runs in the page's main world from the start of the document, and follows the asynchronous work that an
// action starts. It defines no global. A page that interferes with it can only make its own receipts less accurate.
import { editorChannelOf } from '../../../editor-channel';
import { answerEvent, idleEvent, requestEvent, statusEvent } from '../../../tracker-channel';
import type { AskPageScript, TrackerCommand } from '../../../tracker-channel';
import { Action } from './action';
import {
  withoutPrototype,
  cancel,
  detailOf,
  dispatch,
  listen,
  NativeEvent,
  channelTarget,
  stringify,
} from './builtins';
import { beginAction, enter, isInBackgroundTask, runningAction, startupAction } from './causes';
import { redirectClipboard } from './clipboard';
import { serveEditors } from './editors';
import { replaceFilePickers } from './file-pickers';
import { Hub, takeBinding } from './hub';
import { trackMessages } from './messages';
import { trackOperations } from './operations';
import { trackPasswords } from './passwords';
import { isActing, trackPrinting } from './printing';
import { trackRequests } from './requests';
import { trackSideEffects, watchDrawing } from './side-effects';
import { dependsOnFrames, trackTimers, watchUnseenTimers } from './timers';
import { redirectWindowOpen } from './window-open';

export function install(channel: string): void {
  // A frame that is sandboxed without scripts starts no work, and Chrome would log an error for each of our callbacks.
  if (matchMedia('(scripting: none)').matches) return void takeBinding(channel);
  const send = (type: string, detail?: unknown) =>
    dispatch(channelTarget, new NativeEvent(type, withoutPrototype({ detail, cancelable: true })));
  const hub = new Hub(channel, takeBinding(channel));
  // If an earlier debugger session installed a tracker, that one takes the new binding and cancels this event.
  if (!send(channel, hub.binding)) return;

  let parsedElements = -1;
  let findUnseenTimers = () => {};
  const notifyIdle = () => send(idleEvent(channel));
  const begin = (hasInput: boolean) => {
    const action = new Action(hasInput, notifyIdle);
    beginAction(action);
    watchDrawing(action);
    findUnseenTimers = watchUnseenTimers(action);
  };

  listen(channelTarget, channel, (event) => {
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
        stringify(
          (action ?? startupAction() ?? new Action(false, notifyIdle)).status(parsedElements, dependsOnFrames()),
        ),
      );
    }
  });
  listen(document, 'readystatechange', () => {
    if (document.readyState === 'interactive') parsedElements = document.getElementsByTagName('*').length;
  });

  let answer: string | undefined;
  listen(channelTarget, answerEvent(channel), (event) => (answer = detailOf(event) as string));
  const ask: AskPageScript = (request, value) => {
    answer = undefined;
    send(requestEvent(channel), `${request} ${value}`);
    return answer;
  };
  redirectClipboard(ask);
  replaceFilePickers();
  serveEditors(editorChannelOf(channel));
  trackPasswords(hub);
  trackTimers();
  trackRequests();
  trackOperations();
  trackMessages();
  trackSideEffects();
  const skipPrintingIn = trackPrinting(channel, hub);
  redirectWindowOpen(ask, skipPrintingIn);
}
