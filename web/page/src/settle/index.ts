import type { Handlers } from '../../../handlers';
import type { SettleCalls } from '../../../protocol';
import { elementOf, isVisible } from '../dom';
import { forgetFieldRead } from '../input/values';
import { firstFrame } from '../runtime/waits';
import { stopWatching } from '../runtime/watching';
import { Action, awaitRendering } from './action';
import { awaitChange, watchForChange } from './await-change';
import { blocksUnload } from './navigation';
import { readStability, resetStability } from './stability';

let action: Action | undefined;

function endAction(): void {
  action?.end();
  resetStability();
  action = undefined;
}

export const settleHandlers: Handlers<SettleCalls> = {
  DescribeDocument: () => ({ title: document.title, contentType: document.contentType }),

  BeginAction(request) {
    endAction();
    forgetFieldRead();
    action = new Action(request);
    return firstFrame();
  },

  AwaitIdle: (request) => action?.awaitIdle(request) ?? awaitRendering(),
  CheckIdle: () => action?.checkIdle() ?? false,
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
  BlocksUnload: blocksUnload,
  StopWatching: stopWatching,
};
