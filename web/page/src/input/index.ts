import type { Handlers } from '../../../handlers';
import type { InputCalls } from '../../../protocol';
import { elementOf } from '../dom';
import { frames } from '../runtime/waits';
import { checkActionability, checkFrameActionability, hitTest } from './actionability';
import { findDay } from './calendars';
import { findColorInput } from './color-pickers';
import { findDropPoint } from './drop-point';
import { inspectField, pickField } from './fields';
import { focusElement, readFocus } from './focus';
import { boundsOf, readFramePlacement, rectToVisualViewport } from './geometry';
import { readInterceptor, readTargetShift } from './hit-target-interceptor';
import { approachValue, nameOption, setField } from './native-fields';
import { findOptions } from './options';
import { findRangeEnds } from './ranges';
import { beginScroll, endScroll, scrollIntoView } from './scrolling';
import { selectText } from './selection';
import { readField } from './values';
import { readViewport } from './viewport';
import { awaitMutation } from './waiting';
import { closeListInDialog, commitField, findSubmitter, planWidget, readWidget } from './widgets';

export const inputHandlers: Handlers<InputCalls> = {
  CheckActionability: checkActionability,
  CheckFrameActionability: checkFrameActionability,
  HitTest: hitTest,
  FindDropPoint: findDropPoint,
  ReadTargetShift: readTargetShift,
  ReadInterceptor: readInterceptor,
  AwaitMutation: awaitMutation,
  AwaitFrames: ({ count }) => frames(count),
  FocusElement: focusElement,
  ReadFocus: readFocus,
  SelectText: selectText,
  ScrollIntoView: scrollIntoView,
  BeginScroll: beginScroll,
  EndScroll: endScroll,
  InspectField: inspectField,
  SetField: setField,
  ReadField: readField,
  FindOptions: findOptions,
  PlanWidget: planWidget,
  CommitField: commitField,
  CloseListInDialog: closeListInDialog,
  ReadWidget: readWidget,
  PickField: pickField,
  FindRangeEnds: findRangeEnds,
  FindColorInput: findColorInput,
  FindDay: findDay,
  ApproachValue: approachValue,
  NameOption: nameOption,
  FindSubmitter: findSubmitter,
  ReadViewport: readViewport,
  ReadFramePlacement: readFramePlacement,
  MeasureElement: ({ node }) => rectToVisualViewport(boundsOf(elementOf(node))),
};
