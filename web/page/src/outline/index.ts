import type { Handlers } from '../../../handlers';
import type { NodeId, OutlineCalls, ReadSettings } from '../../../protocol';
import { describe, elementOf, scopesIn } from '../dom';
import { afterProbing, completeForRefs, readChanges, renewBaseline, shownRoot, unchangedOutline } from './baseline';
import { tagNativeControls } from './clickable';
import { findElements } from './find';
import { fragmentRange } from './fragment';
import { withBriefHoverRuns } from './hover-runs';
import { withBriefLookAlikes } from './look-alikes';
import { flatten, type PlacedLine } from './model';
import { allowanceFor, describeUnread } from './overview';
import { beginPassages, NO_NEWS, updatePassages } from './passages';
import { anchorsAfterUnread, locateAnchor, readUncached, serializeLines } from './read-outline';
import { readText } from './read-text';
import { findRedrawnField } from './redrawn-field';
import { selectElements } from './selector-engine';
import { locatorsOf } from './selector-generator';
import { withSidePanesFolded } from './side-panes';
import { findReplacements } from './replacements';

const scopeOf = (node: NodeId | null) => (node === null ? undefined : elementOf(node));

function readScope(scope: Element | undefined, settings: ReadSettings): PlacedLine[] {
  completeForRefs();
  return readUncached(scope, settings.reveal, () => unchangedOutline(settings));
}

export const outlineHandlers: Handlers<OutlineCalls> = {
  DescribeElement: ({ node }) => describe(elementOf(node)),
  TagNativeControls: tagNativeControls,
  ReadOutline: ({ settings, scope, remembers, budget, anchor }) =>
    afterProbing(settings, () => {
      const element = scopeOf(scope);
      const root = element ? undefined : renewBaseline(settings, budget === null ? undefined : allowanceFor(budget));
      const all = withBriefLookAlikes(withBriefHoverRuns(root ? flatten(root) : readScope(element, settings)));
      const placed = remembers ? withSidePanesFolded(all) : all;
      const news = root ? (remembers ? beginPassages : updatePassages)(root) : NO_NEWS;
      const unread = placed.flatMap(({ line }) => (line.unread ? describeUnread(line.unread.nodes) : []));
      const anchors = anchor === null ? anchorsAfterUnread(placed) : locateAnchor(placed, anchor);
      return { lines: serializeLines(placed), news, unread, anchors };
    }),
  LocateFragment: () => {
    const root = shownRoot();
    return root ? fragmentRange(withSidePanesFolded(withBriefLookAlikes(withBriefHoverRuns(flatten(root))))) : null;
  },
  ReadChanges: readChanges,
  SelectElements: selectElements,
  FindElements: ({ settings, query, scope, limit }) =>
    afterProbing(settings, () => findElements(query, readScope(scopeOf(scope), settings), limit)),
  FindReplacements: findReplacements,
  FindRedrawnField: findRedrawnField,
  ListLocators: ({ node }) => [...locatorsOf(elementOf(node), scopesIn(document))],
  ReadText: readText,
};
