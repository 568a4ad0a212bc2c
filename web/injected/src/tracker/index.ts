// The tracker runs in the page's own world from the document's start, and follows the work that an action starts.
// It leaves no global. It only counts, so a page that interferes with it can spoil no more than its own receipts.
import { idleEvent, statusEvent, type TrackerCommand } from '../../../tracker-channel';
import { Action } from './action';
import { bare, cancel, detailOf, dispatch, listen, NativeEvent, sharedTarget, stringify } from './builtins';
import { beginAction, enter, isInBackgroundTask, runningAction, startupAction } from './causes';
import { trackMessages } from './messages';
import { trackOperations } from './operations';
import { isActing, trackPrinting } from './printing';
import { trackRequests } from './requests';
import { trackSideEffects, watchDrawing } from './side-effects';
import { dependsOnFrames, trackTimers, watchUnseenTimers } from './timers';

export function install(channel: string): void {
  const send = (type: string, detail?: string) =>
    dispatch(sharedTarget, new NativeEvent(type, bare({ detail, cancelable: true })));
  // A tracker from an earlier attachment cancels any event that has no command.
  if (!send(channel)) return;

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
    const command = detailOf(event) as TrackerCommand | null;
    const action = runningAction();
    if (command === 'begin' || command === 'beginWithoutInput') begin(command === 'begin');
    else if (command === 'input' && action) enter(action.traced, true);
    else if (command === 'end') action?.end();
    else if (command === 'isBackground' && isInBackgroundTask()) cancel(event);
    else if (!command || (command === 'isActing' && isActing())) cancel(event);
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

  trackTimers();
  trackRequests();
  trackOperations();
  trackMessages();
  trackSideEffects();
  trackPrinting(channel);
}
