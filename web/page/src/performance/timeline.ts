import type { EntryKind, Timeline, TimeSpan } from '../../../protocol';
import { frames } from '../runtime/waits';
import { buffered } from './entries';

/** From the registry of entry types, https://w3c.github.io/timing-entrytypes-registry. */
const BUFFER_SIZES: [EntryKind, number][] = [
  ['layout-shift', 150],
  ['event', 150],
  ['longtask', 200],
  ['resource', 250],
];

const spanOf = ({ startTime, duration }: PerformanceEntry): TimeSpan => ({
  start: startTime,
  end: startTime + duration,
});

export async function readTimeline(): Promise<Timeline> {
  // Chrome adds the entry for a paint or an event only once its frame is on the screen.
  await frames(2);
  const [navigation] = buffered('navigation');
  const activation = navigation?.activationStart ?? 0;
  const longFrames = buffered('long-animation-frame');
  const hidden = buffered('visibility-state').find((it) => it.name === 'hidden' && it.startTime >= activation);
  return {
    url: navigation?.name ?? '',
    firstByte: navigation?.responseStart ?? 0,
    activation,
    firstHidden: hidden?.startTime ?? null,
    largestPaints: buffered('largest-contentful-paint').map(({ startTime, url }) => ({ time: startTime, url })),
    shifts: buffered('layout-shift').map((shift) => ({
      time: shift.startTime,
      score: shift.value,
      isExpected: shift.hadRecentInput,
    })),
    events: buffered('event').map((event) => ({
      name: event.name,
      interaction: event.interactionId,
      start: event.startTime,
      duration: event.duration,
      processing: { start: event.processingStart, end: event.processingEnd },
    })),
    interactionCount: performance.interactionCount ?? null,
    longTasks: buffered('longtask').map(spanOf),
    scripts: longFrames
      .flatMap((frame) => frame.scripts)
      .map((script) => ({
        span: spanOf(script),
        function: script.sourceFunctionName,
        url: script.sourceURL,
        offset: script.sourceCharPosition < 0 ? null : script.sourceCharPosition,
      })),
    layouts: longFrames
      .filter((frame) => frame.styleAndLayoutStart > 0)
      .map((frame) => ({ ...spanOf(frame), start: frame.styleAndLayoutStart })),
    resources: buffered('resource').map((resource) => ({
      url: resource.name,
      span: spanOf(resource),
      requested: resource.requestStart || resource.startTime,
      bytes: resource.decodedBodySize,
      transferred: resource.transferSize,
      blocksRendering: resource.renderBlockingStatus === 'blocking',
    })),
    full: BUFFER_SIZES.filter(([kind, size]) => buffered(kind).length >= size).map(([kind]) => kind),
    now: performance.now(),
  };
}
