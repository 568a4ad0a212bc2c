import type { Handlers } from '../../../handlers';
import type { NodeId, OutlineCalls } from '../../../protocol';
import { describe, elementOf, scopesIn } from '../dom';
import { afterProbing, readChanges, renewBaseline, unchangedOutline } from './baseline';
import { flagControls } from './clickable';
import { find } from './find';
import { place } from './model';
import { readAfresh, sendLines } from './read-outline';
import { readText } from './read-text';
import { selectElements } from './selector-engine';
import { locatorsOf } from './selector-generator';
import { successorsOf } from './successors';

const scopeOf = (node: NodeId | null) => (node === null ? undefined : elementOf(node));

export const outlineHandlers: Handlers<OutlineCalls> = {
  DescribeElement: ({ node }) => describe(elementOf(node)),
  TagNativeControls: flagControls,
  ReadOutline: ({ settings, scope }) =>
    afterProbing(settings, () => {
      const element = scopeOf(scope);
      return sendLines(element ? readAfresh(element, settings.reveal) : place(renewBaseline(settings)));
    }),
  ReadChanges: readChanges,
  SelectElements: selectElements,
  FindElements: ({ settings, query, scope, limit }) =>
    afterProbing(settings, () => {
      const known = scope === null && unchangedOutline(settings);
      return find(query, known ? place(known) : readAfresh(scopeOf(scope), settings.reveal), limit);
    }),
  FindSuccessors: successorsOf,
  ListLocators: ({ node }) => [...locatorsOf(elementOf(node), scopesIn(document))],
  ReadText: readText,
};
