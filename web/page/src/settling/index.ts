import type { Handlers } from '../../../handlers';
import type { SettlingCalls } from '../../../protocol';
import { isVisible } from '../dom';
import { elementOf } from '../nodes';
import { watchDownloadLinks } from '../files/downloads';
import { stopWatching, untilIdle } from '../watching';
import { awaitChange, watchForChange } from './changes';
import { markInputTasks, type InputWatch } from './input-marks';
import { holdNavigations, objectsToLeaving, type NavigationHold } from './leaving';
import { holdNewTabLinks, type HeldLink } from './new-tabs';
import { firstFrame, nextFrame, tasksDrained } from './rendering';
import { Transitions } from './transitions';

interface RunningAction {
  ended: AbortController;
  input: InputWatch;
  hold: NavigationHold | undefined;
  link: HeldLink;
  transitions: Transitions;
  askedForDownload: () => boolean;
}

let action: RunningAction | undefined;

function endAction(): void {
  action?.ended.abort();
  action = undefined;
}

export const settling: Handlers<SettlingCalls> = {
  DescribeDocument: () => ({ title: document.title, contentType: document.contentType }),

  BeginAction({ mayLeave }) {
    endAction();
    const ended = new AbortController();
    const signal = AbortSignal.any([ended.signal, untilIdle()]);
    const hold = mayLeave ? undefined : holdNavigations(signal);
    const link = holdNewTabLinks(signal);
    action = {
      ended,
      input: markInputTasks(signal),
      hold,
      link,
      transitions: new Transitions(),
      askedForDownload: watchDownloadLinks(signal),
    };
    return firstFrame();
  },

  async AwaitQuiet({ onlyInput }) {
    const drawn = action?.input.takeFrame();
    // Chrome draws no frames for an iframe that is out of sight, so only one that got input is worth the wait.
    if (window === top || action?.input.target) await ((onlyInput && drawn) || nextFrame());
    await tasksDrained();
    const wasAnimating = (await action?.transitions.finish(action.input.target)) ?? false;
    return {
      wasAnimating,
      heldNavigation: action?.hold?.take() ?? false,
      askedForDownload: action?.askedForDownload() ?? false,
      heldLink: action?.link.waits() ?? false,
    };
  },

  EndAction: endAction,
  WatchForChange: watchForChange,
  AwaitChange: awaitChange,
  AnyVisible({ nodes }) {
    const index = nodes.findIndex((node) => isVisible(elementOf(node)));
    return index < 0 ? null : index;
  },
  ObjectsToLeaving: objectsToLeaving,
  StopWatching: stopWatching,
};
