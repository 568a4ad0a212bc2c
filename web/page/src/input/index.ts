import type { Handlers } from '../../../handlers';
import type { InputCalls } from '../../../protocol';
import { elementOf } from '../dom';
import { frames } from '../runtime/waits';
import { aim, aimAtPoint, aimThroughFrame } from './actionability';
import { aimDrop } from './drop-point';
import { openField } from './fields';
import { readFocus, takeFocus } from './focus';
import { boundsOf, outwardRect, placeFrame } from './geometry';
import { followPress, readGuard } from './hit-target-interceptor';
import { setField } from './native-fields';
import { findOptions } from './options';
import { beginScroll, endScroll, scrollIntoView } from './scrolling';
import { selectText } from './selection';
import { readField } from './values';
import { surveyView } from './viewport';
import { nextChange } from './waiting';

export const inputHandlers: Handlers<InputCalls> = {
  CheckActionability: aim,
  CheckFrameActionability: aimThroughFrame,
  HitTest: aimAtPoint,
  FindDropPoint: aimDrop,
  ReadTargetShift: followPress,
  ReadInterceptor: readGuard,
  AwaitMutation: nextChange,
  AwaitFrames: ({ count }) => frames(count),
  FocusElement: takeFocus,
  ReadFocus: readFocus,
  SelectText: selectText,
  ScrollIntoView: scrollIntoView,
  BeginScroll: beginScroll,
  EndScroll: endScroll,
  InspectField: openField,
  SetField: setField,
  ReadField: readField,
  FindOptions: findOptions,
  ReadViewport: surveyView,
  ReadFramePlacement: placeFrame,
  MeasureElement: ({ node }) => outwardRect(boundsOf(elementOf(node))),
};
