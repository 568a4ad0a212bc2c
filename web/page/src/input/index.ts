import type { Handlers } from '../../../handlers';
import type { ActingCalls } from '../../../protocol';
import { elementOf } from '../nodes';
import { aim, aimAtPoint, aimThroughFrame } from './aim';
import { aimDrop } from './drop';
import { openField } from './fields';
import { readFocus, takeFocus } from './focus';
import { boundsOf, outwardRect, placeFrame } from './geometry';
import { followPress, readGuard } from './guard';
import { setField } from './native-fields';
import { findOptions } from './options';
import { beginScroll, endScroll, reveal } from './scrolling';
import { selectText } from './selection';
import { readField } from './values';
import { surveyView } from './view';
import { frames, nextChange } from './waiting';

export const inputHandlers: Handlers<ActingCalls> = {
  Aim: aim,
  AimThroughFrame: aimThroughFrame,
  AimAtPoint: aimAtPoint,
  AimDrop: aimDrop,
  FollowPress: followPress,
  ReadGuard: ({ disarm }) => readGuard(disarm),
  AwaitStir: nextChange,
  AwaitFrames: ({ count }) => frames(count),
  TakeFocus: takeFocus,
  ReadFocus: readFocus,
  SelectText: selectText,
  Reveal: ({ node }) => reveal(elementOf(node)),
  BeginScroll: beginScroll,
  EndScroll: endScroll,
  OpenField: openField,
  SetField: setField,
  ReadField: readField,
  FindOptions: findOptions,
  SurveyView: ({ withSecrets }) => surveyView(withSecrets),
  PlaceFrame: ({ frame }) => placeFrame(elementOf(frame)),
  MeasureElement: ({ node }) => outwardRect(boundsOf(elementOf(node))),
};
