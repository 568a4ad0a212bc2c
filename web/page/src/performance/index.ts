import type { Handlers } from '../../../handlers';
import type { PerformanceCalls } from '../../../protocol';
import { describe } from '../dom';
import { buffered } from './entries';
import { collectGarbage } from './garbage';
import { describeMovement } from './shifts';
import { readTimeline } from './timeline';

/** A time may lose its last digit on the way to the hub and back. */
const isAt = (time: number | null) => (entry: PerformanceEntry) =>
  time !== null && Math.abs(entry.startTime - time) < 0.001;

export const performanceHandlers: Handlers<PerformanceCalls> = {
  ReadTimeline: readTimeline,
  CollectGarbage: collectGarbage,

  DescribeEntries({ paint, shifts, interaction }) {
    const painted = buffered('largest-contentful-paint').findLast(isAt(paint))?.element;
    const target = buffered('event').find((event) => event.interactionId === interaction && event.target)?.target;
    return {
      painted: painted ? describe(painted) : null,
      movements: shifts.map((time) => {
        const shift = buffered('layout-shift').find(isAt(time));
        return shift ? describeMovement(shift.sources, shift.value) : null;
      }),
      target: target instanceof Element ? describe(target) : null,
    };
  },
};
