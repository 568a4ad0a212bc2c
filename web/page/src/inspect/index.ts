import type { Handlers } from '../../../handlers';
import type { ElementCalls } from '../../../protocol';
import { readComputedStyles } from './computed-styles';
import { explainLayout } from './layout';
import { rememberMenuTargets, showPickPrompt, takePointed } from './pointing';

rememberMenuTargets();

export const inspectHandlers: Handlers<ElementCalls> = {
  ExplainLayout: explainLayout,
  ReadComputedStyles: readComputedStyles,
  ShowPickPrompt: showPickPrompt,
  TakePointed: takePointed,
};
