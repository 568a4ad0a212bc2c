// Keeps the baseline, which is the outline of this document that an agent last saw, and reports changes against it.
import type { Changes, NodeId, ReadChanges, ReadResult, ReadSettings } from '../../../protocol';
import { beforeNodeGone, idOf, isVisible, parentOf } from '../dom';
import { watchSignal } from '../runtime/watching';
import { describeChanges } from './change-lines';
import { changeCount, ChangeWatcher } from './change-watcher';
import { listenerCount } from './clickable';
import { diff, type Change } from './diff';
import { FocusTracker } from './focus-tracker';
import { MAX_ELEMENTS } from './limits';
import { linesOf, type Block, type Line } from './model';
import { describeNewContent } from './new-content';
import { beginPassages, NO_NEWS, updatePassages } from './passages';
import { followRedraw, withSuccessors } from './redraws';
import { isContent } from './rows';
import { Snapshot } from './snapshot';
import { noteReplacements } from './replacements';
import { walk } from './walker';

/** If elements were added in more places than this, one search for listeners in the whole document is faster. */
const MAX_PROBES = 8;

/** In a document of up to this many elements, searching all of it is always faster. */
const MAX_ELEMENTS_FOR_WHOLE_PROBE = 2000;

/**
 * Following a redraw compares two whole outlines. These are the largest pages on which that is done: when elements with
 * refs were replaced, when several lines of text changed, and when one did.
 */
const MAX_ELEMENTS_TO_FOLLOW = { replaced: 100_000, severalLines: 20_000, oneLine: 2000 };

let watcher: ChangeWatcher | undefined;
let baseline: { snapshot: Snapshot; focusTracker: FocusTracker; version: string | undefined; url: string } | undefined;
let acting = false;
let followedAt: number | undefined;

const isRemoved = ({ marks }: Line) => marks.some(({ element }) => !element.isConnected);

// The page may have redrawn since the last reply. During an action a ref stays put, so that input is never redirected.
beforeNodeGone(() => {
  watcher?.peek();
  if (acting || !baseline || (watcher && followedAt === changeCount())) return;
  followedAt = changeCount();
  const { root, reveal } = baseline.snapshot;
  if (root.size > MAX_ELEMENTS_TO_FOLLOW.replaced) return;
  const fresh = { ...root, items: walk(document.documentElement, reveal) };
  followRedraw(root, fresh, { isSameUrl: baseline.url === location.href, onlyRemoved: true });
});

function mayHaveRedrawn(changes: Change[], size: number): boolean {
  const lost = changes.flatMap((it) => (it.kind === 'added' ? [] : 'before' in it ? it.before : it.line));
  if (changes.some(({ kind }) => kind !== 'removed') && lost.some(isRemoved))
    return size <= MAX_ELEMENTS_TO_FOLLOW.replaced;
  const texts = lost.filter(isContent).length;
  return texts > 0 && size <= MAX_ELEMENTS_TO_FOLLOW[texts > 1 ? 'severalLines' : 'oneLine'];
}

/** Lets refs follow what the last update redrew, and returns the changes that remain after that. */
function afterFollowing(snapshot: Snapshot, changes: Change[]): Change[] {
  if (!mayHaveRedrawn(changes, snapshot.root.size)) return changes;
  const before = snapshot.previousRoot();
  const successors = followRedraw(before, snapshot.root, { isSameUrl: baseline?.url === location.href });
  return successors.size ? diff(withSuccessors(before, successors), snapshot.root) : changes;
}

function ensureWatcher(): ChangeWatcher {
  // The baseline is kept when watching stops, so that the next call can still report what changed in the meantime.
  if (!watcher) watchSignal().addEventListener('abort', () => (watcher = undefined));
  return (watcher ??= new ChangeWatcher());
}

/**
 * Runs `read` if the hub has already searched the document for event listeners. Otherwise asks it to, and to call
 * again.
 */
export function afterProbing<T>({ probed }: ReadSettings, read: () => T): ReadResult<T> {
  const root = document.documentElement as Element | null;
  if (probed || !root || root.getElementsByTagName('*').length > MAX_ELEMENTS) return { done: read() };
  // Force any pending style and layout work now, so that the hub's layout stamp includes it.
  root.getBoundingClientRect();
  return { probe: [] };
}

/** A value that changes whenever the outline could have changed, except when a script sets a field's value. */
function versionOf({ layoutStamp, reveal }: ReadSettings): string | undefined {
  return watcher && layoutStamp
    ? [layoutStamp, reveal, changeCount(), listenerCount(), scrollX, scrollY].join()
    : undefined;
}

function unchangedSnapshot(settings: ReadSettings): Snapshot | undefined {
  watcher?.peek();
  const isUnchanged =
    baseline?.version && baseline.version === versionOf(settings) && !baseline.snapshot.hasAlteredFields();
  return isUnchanged ? baseline?.snapshot : undefined;
}

/** The last full outline, if reading the document again would give the same result. */
export function unchangedOutline(settings: ReadSettings): Block | undefined {
  return unchangedSnapshot(settings)?.root;
}

export function renewBaseline(settings: ReadSettings): Block {
  const isQuiet = watcher !== undefined && !watcher.peek().content.size && !watcher.peek().everything;
  ensureWatcher().take();
  const snapshot = unchangedSnapshot(settings) ?? new Snapshot(settings.reveal, (root) => watcher?.watch(root));
  if (baseline && baseline.snapshot !== snapshot) {
    const { root } = baseline.snapshot;
    const limit = linesOf(root).some(isRemoved) ? 'replaced' : isQuiet ? 'oneLine' : 'severalLines';
    if (Math.max(root.size, snapshot.root.size) <= MAX_ELEMENTS_TO_FOLLOW[limit])
      followRedraw(root, snapshot.root, { isSameUrl: baseline.url === location.href });
  }
  const focusTracker = new FocusTracker(settings.reveal);
  baseline = { snapshot, focusTracker, version: versionOf(settings), url: location.href };
  return snapshot.root;
}

export const baselineRoot = () => baseline?.snapshot.root;

function visibleFrames(): NodeId[] {
  return [...(baseline?.snapshot.frames ?? [])].filter((frame) => frame.isConnected && isVisible(frame)).map(idOf);
}

export function readChanges(request: ReadChanges): ReadResult<Changes> {
  const { settings, timing } = request;
  const isCurrent = watcher && baseline?.snapshot.reveal === settings.reveal;
  const result = timing === 'beforeStep' && isCurrent ? { done: noChanges(false) } : changesSinceBaseline(request);
  if ('done' in result && timing !== 'afterwards') {
    acting = true;
    watcher?.beginAction();
  }
  return result;
}

function noChanges(isFirst: boolean): Changes {
  return { isFirst, lines: [], unsent: 0, frames: visibleFrames(), news: NO_NEWS };
}

function changesSinceBaseline({ settings, allIfNew, timing, remembers }: ReadChanges): ReadResult<Changes> {
  if (!baseline && !allIfNew && timing === 'afterwards') return { done: noChanges(true) };
  // A baseline that was read with another `reveal` setting may hold secrets, so it is replaced rather than compared.
  if (!baseline || baseline.snapshot.reveal !== settings.reveal) {
    return afterProbing(settings, () => {
      const known = baseline !== undefined;
      const root = renewBaseline(settings);
      return { ...finish(known || !allIfNew ? [] : diff({ ...root, items: [] }, root)), isFirst: !known };
    });
  }
  const { snapshot } = baseline;
  const update = () => {
    const resumed = !watcher;
    const { noise, inputTarget } = ensureWatcher();
    const dirty = ensureWatcher().take();
    dirty.everything ||= resumed;
    const changes =
      !acting && dirty.isEmpty && !snapshot.hasAlteredFields() ? [] : afterFollowing(snapshot, snapshot.update(dirty));
    const isNewUrl = baseline?.url !== location.href;
    if (baseline) baseline.url = location.href;
    noteReplacements(changes);
    return finish(noise.filter(changes, inputTarget), { isNewUrl, remembers });
  };
  if (settings.probed || !watcher) return afterProbing(settings, update);
  const { noise } = watcher;
  const added = [...watcher.peek().added].filter((element) => element.isConnected && !noise.isNoisy(element));
  const scopes = added.length > MAX_PROBES ? [...new Set(added.flatMap((it) => parentOf(it) ?? []))] : added;
  const isSmall = snapshot.root.size <= MAX_ELEMENTS_FOR_WHOLE_PROBE;
  if (scopes.length > (isSmall ? 0 : MAX_PROBES)) return afterProbing(settings, update);
  return scopes.length ? { probe: scopes.map(idOf) } : { done: update() };
}

function finish(changes: Change[], { isNewUrl = false, remembers = false } = {}): Changes {
  const snapshot = baseline?.snapshot;
  const newContent = snapshot && describeNewContent(changes, snapshot.root, () => snapshot.previousRoot(), isNewUrl);
  const { lines, unsent } = newContent ?? describeChanges(changes);
  const news =
    snapshot && changes.length ? (newContent && remembers ? beginPassages : updatePassages)(snapshot.root) : NO_NEWS;
  snapshot?.forgetPrevious();
  lines.push(...(baseline?.focusTracker.changes(acting, watcher?.inputTarget) ?? []));
  watcher?.noise.reset();
  acting = false;
  return { ...noChanges(false), lines, unsent, news };
}
