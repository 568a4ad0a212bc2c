import type { Handlers } from '../../../handlers';
import type { SettleCalls } from '../../../protocol';
import { elementOf, isVisible } from '../dom';
import { forgetReading } from '../input/values';
import { firstFrame } from '../runtime/waits';
import { stopWatching } from '../runtime/watching';
import { Action, awaitRendering } from './action';
import { awaitChange, watchForChange } from './await-change';
import { objectsToLeaving } from './navigation';
import { forgetStillness, readStability } from './stability';

let action: Action | undefined;

function endAction(): void {
  action?.end();
  forgetStillness();
  action = undefined;
}

export const settleHandlers: Handlers<SettleCalls> = {
  DescribeDocument: () => ({ title: document.title, contentType: document.contentType }),

  BeginAction(request) {
    endAction();
    forgetReading();
    action = new Action(request);
    return firstFrame();
  },

  AwaitIdle: (request) => action?.awaitQuiet(request) ?? awaitRendering(),
  CheckIdle: () => action?.proveQuiet() ?? false,
  AwaitEffect: () => action?.awaitEffect() ?? awaitChange(),
  ReadSideEffects: () => action?.sideEffects() ?? { effects: [], laterTimerMs: null },
  ReadStability: readStability,
  EndAction: endAction,
  WatchForChange: watchForChange,
  AwaitChange: awaitChange,
  AnyVisible({ nodes }) {
    const index = nodes.findIndex((node) => isVisible(elementOf(node)));
    return index < 0 ? null : index;
  },
  BlocksUnload: objectsToLeaving,
  StopWatching: stopWatching,
};
