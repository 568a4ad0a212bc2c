import type { Handlers } from '../../../handlers';
import type { NodeId, OutlineCalls } from '../../../protocol';
import { describe, elementOf, scopesIn } from '../dom';
import { afterProbing, baselineRoot, readChanges, renewBaseline, unchangedOutline } from './baseline';
import { tagNativeControls } from './clickable';
import { findElements } from './find';
import { fragmentRange } from './fragment';
import { withBriefHoverRuns } from './hover-runs';
import { flatten } from './model';
import { beginPassages, NO_NEWS, updatePassages } from './passages';
import { readUncached, serializeLines } from './read-outline';
import { readText } from './read-text';
import { selectElements } from './selector-engine';
import { locatorsOf } from './selector-generator';
import { withSidePanesFolded } from './side-panes';
import { findReplacements } from './replacements';

const scopeOf = (node: NodeId | null) => (node === null ? undefined : elementOf(node));

export const outlineHandlers: Handlers<OutlineCalls> = {
  DescribeElement: ({ node }) => describe(elementOf(node)),
  TagNativeControls: tagNativeControls,
  ReadOutline: ({ settings, scope, remembers }) =>
    afterProbing(settings, () => {
      const element = scopeOf(scope);
      const root = element ? undefined : renewBaseline(settings);
      const all = withBriefHoverRuns(root ? flatten(root) : readUncached(element, settings.reveal));
      const placed = remembers ? withSidePanesFolded(all) : all;
      const news = root ? (remembers ? beginPassages : updatePassages)(root) : NO_NEWS;
      return { lines: serializeLines(placed), news };
    }),
  LocateFragment: () => {
    const root = baselineRoot();
    return root ? fragmentRange(withSidePanesFolded(withBriefHoverRuns(flatten(root)))) : null;
  },
  ReadChanges: readChanges,
  SelectElements: selectElements,
  FindElements: ({ settings, query, scope, limit }) =>
    afterProbing(settings, () => {
      const known = scope === null && unchangedOutline(settings);
      return findElements(query, known ? flatten(known) : readUncached(scopeOf(scope), settings.reveal), limit);
    }),
  FindReplacements: findReplacements,
  ListLocators: ({ node }) => [...locatorsOf(elementOf(node), scopesIn(document))],
  ReadText: readText,
};
