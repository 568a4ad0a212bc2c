import type { Handlers } from '../../../handlers';
import type { ExtractionCalls } from '../../../protocol';
import { inferRecords } from './infer';
import { probeRecords } from './probe';
import { awaitRecords, readRecords } from './read';
import { scrollRecords } from './scroll';

export const extractHandlers: Handlers<ExtractionCalls> = {
  ReadRecords: readRecords,
  InferRecords: inferRecords,
  ProbeRecords: probeRecords,
  ScrollRecords: scrollRecords,
  AwaitRecords: awaitRecords,
};
