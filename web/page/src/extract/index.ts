import type { Handlers } from '../../../handlers';
import type { ExtractCalls } from '../../../protocol';
import { inferRecords } from './infer';
import { probeRecords } from './probe';
import { awaitRecords, readRecords } from './read';
import { readRecordPane, scrollRecords } from './scroll';

export const extractHandlers: Handlers<ExtractCalls> = {
  ReadRecords: readRecords,
  InferRecords: inferRecords,
  ProbeRecords: probeRecords,
  ScrollRecords: scrollRecords,
  ReadRecordPane: readRecordPane,
  AwaitRecords: awaitRecords,
};
