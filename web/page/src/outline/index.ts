import type { Handlers } from '../../../handlers';
import type { NodeId, SeeingCalls } from '../../../protocol';
import { describe, scopesIn } from '../dom';
import { elementOf } from '../nodes';
import { afterProbing, readChanges, renewBaseline, unchangedOutline } from './baseline';
import { flagControls } from './clickable';
import { readText } from './content';
import { find } from './find';
import { locatorsOf } from './locators';
import { place } from './model';
import { readAfresh, sendLines } from './outline';
import { selectElements } from './select';
import { successorsOf } from './successors';

const scopeOf = (node: NodeId | null) => (node === null ? undefined : elementOf(node));

export const outlineHandlers: Handlers<SeeingCalls> = {
  DescribeElement: ({ node }) => describe(elementOf(node)),
  FlagControls: flagControls,
  ReadOutline: ({ terms, scope }) =>
    afterProbing(terms, () => {
      const element = scopeOf(scope);
      return sendLines(element ? readAfresh(element, terms.reveal) : place(renewBaseline(terms)));
    }),
  ReadChanges: readChanges,
  SelectElements: selectElements,
  FindElements: ({ terms, query, scope, limit }) =>
    afterProbing(terms, () => {
      const known = scope === null && unchangedOutline(terms);
      return find(query, known ? place(known) : readAfresh(scopeOf(scope), terms.reveal), limit);
    }),
  FindSuccessors: successorsOf,
  ListLocators: ({ node }) => [...locatorsOf(elementOf(node), scopesIn(document))],
  ReadText: readText,
};
