import type { Handlers } from '../../../handlers';
import type { SettlingCalls } from '../../../protocol';
import { isGuardContent } from '../acting/guard';
import { forgetReading, hasOutdatedReading } from '../acting/values';
import { isVisible } from '../dom';
import { elementOf } from '../nodes';
import { watchDownloadLinks } from '../files/downloads';
import { stopWatching, untilIdle } from '../watching';
import { awaitChange, watchForChange } from './changes';
import type { Flag } from './flag';
import { markInputTasks, type InputWatch } from './input-marks';
import { holdNavigations, objectsToLeaving } from './leaving';
import { holdNewTabLinks, type HeldLink } from './new-tabs';
import { atMost, firstFrame, nextFrame, tasksDrained } from './rendering';
import { Transitions } from './transitions';

/** A page that takes longer to go quiet is left to `AwaitQuiet`, which the hub can cut short. */
const PROOF_LIMIT_MS = 100;

interface RunningAction {
  ended: AbortController;
  input: InputWatch;
  hold: Flag | undefined;
  link: HeldLink;
  transitions: Transitions;
  askedForDownload: Flag;
}

let action: RunningAction | undefined;

function endAction(): void {
  action?.ended.abort();
  action = undefined;
}

async function proveQuiet({ input, hold, link, transitions, askedForDownload }: RunningAction): Promise<boolean> {
  const hasNews = () => hold?.isRaised || link.waits() || askedForDownload.isRaised;
  if (hasNews() || !isGuardContent()) return false;
  let isDrained = false;
  const drain = async () => {
    // A call that travels with this one may fire `change`, which has a frame of its own.
    for (let rounds = 0, awaited; rounds < 2 && !isDrained; rounds++) {
      await ((awaited = input.frame) ?? nextFrame());
      await tasksDrained();
      isDrained = input.frame === awaited;
    }
  };
  await atMost(PROOF_LIMIT_MS, drain());
  return isDrained && !hasNews() && !hasOutdatedReading() && !transitions.running(input.target).length;
}

export const settling: Handlers<SettlingCalls> = {
  DescribeDocument: () => ({ title: document.title, contentType: document.contentType }),

  BeginAction({ mayLeave }) {
    endAction();
    forgetReading();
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
    const drawn = action?.input.frame;
    if (action) action.input.frame = undefined;
    // Chrome draws no frames for an iframe that is out of sight, so only one that got input is worth the wait.
    if (window === top || action?.input.target) await ((onlyInput && drawn) || nextFrame());
    await tasksDrained();
    const wasAnimating = (await action?.transitions.finish(action.input.target)) ?? false;
    return {
      wasAnimating,
      heldNavigation: action?.hold?.take() ?? false,
      askedForDownload: action?.askedForDownload.take() ?? false,
      heldLink: action?.link.waits() ?? false,
    };
  },

  ProveQuiet: () => action !== undefined && proveQuiet(action),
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
