// Keeps the baseline, which is the outline of this document that an agent last saw, and reports changes against it.
import type { ChangeLine, Changes, NodeId, ReadChanges, ReadResult, ReadSettings } from '../../../protocol';
import { beforeNodeGone, idOf, isVisible, parentOf } from '../dom';
import { watchSignal } from '../runtime/watching';
import { describeChanges } from './change-lines';
import { changeCount, ChangeWatcher, type DirtySet } from './change-watcher';
import { listenerCount } from './clickable';
import { diff, type Change } from './diff';
import { FocusTracker } from './focus-tracker';
import { linesOf, type Block, type Line } from './model';
import { describeNewContent } from './new-content';
import { elementCount, MAX_ELEMENTS_READ_WHOLE, skipFarContent } from './overview';
import { beginPassages, NO_NEWS, updatePassages } from './passages';
import { readAhead } from './read-ahead';
import { followRedraw, withSuccessors, type Successors } from './redraws';
import { isContent } from './rows';
import { readDocument, Snapshot } from './snapshot';
import { noteReplacements } from './replacements';
import { changesInSkipped, changesPastLimit, describeUnreadChanges, hasLostNodes } from './unread-changes';

/** If elements were added in more places than this, one search for listeners in the whole document is faster. */
const MAX_PROBES = 8;

/** In a document of up to this many elements, searching all of it is always faster. */
const MAX_ELEMENTS_FOR_WHOLE_PROBE = 2000;

/**
 * Following a redraw compares two whole outlines. These are the largest pages on which that is done: when elements with
 * refs were replaced, when several lines of text changed, and when one did.
 */
const MAX_ELEMENTS_TO_FOLLOW = { replaced: 100_000, severalLines: 20_000, oneLine: 2000 };

interface Update {
  changes: Change[];
  /** Reports the changes that there was nothing to compare with. */
  unread: ChangeLine[];
}

interface Baseline {
  snapshot: Snapshot;
  focusTracker: FocusTracker;
  version: string | undefined;
  url: string;
  /** The outline that the last reply was made from, if that had only as much as an allowance gives. */
  overview?: { allowance: number; root: Block };
  /** A later outline than the snapshot's that refs have already followed, and the moves that led there. */
  followed?: { root: Block; moves: Successors[]; at: number };
  /** What had changed when the snapshot was completed, if no reply has reported that yet. */
  unreported?: Update;
}

let watcher: ChangeWatcher | undefined;
let baseline: Baseline | undefined;
let acting = false;
let followedAt: number | undefined;

const isRemoved = ({ marks }: Line) => marks.some(({ element }) => !element.isConnected);

/** A ref follows a row only if no other row reads the same, which an outline with unread parts cannot show. */
const mayFollowRows = () => baseline?.url === location.href && !baseline.snapshot.isPartial;

/** The outline that says which element has which ref. */
const followedRoot = ({ followed, snapshot }: Baseline) => followed?.root ?? snapshot.root;

// The page may have redrawn since the last reply. During an action a ref stays put, so that input is never redirected.
beforeNodeGone(() => {
  watcher?.peek();
  if (acting || !baseline || (watcher && followedAt === changeCount())) return;
  followedAt = changeCount();
  if (sizeOf(baseline.snapshot) > MAX_ELEMENTS_TO_FOLLOW.replaced) return;
  const fresh = readDocument(baseline.snapshot.reveal);
  followRedraw(followedRoot(baseline), fresh, { isSameUrl: mayFollowRows(), onlyRemoved: true });
});

/** Whether some element's content may have been replaced, and not only added to. */
function mayHaveRewritten({ everything, content, added }: DirtySet): boolean {
  const hasGrown = ({ children }: Element) => new Set([...children].map((child) => added.has(child))).size === 2;
  return everything || !content.values().every(hasGrown);
}

/** For an action that starts before the snapshot is updated. Its target's row may show another record by now. */
function followRewrittenRows(): void {
  if (!baseline || !watcher || !mayHaveRewritten(watcher.peek())) return;
  const { snapshot, followed } = baseline;
  if (followed?.at === changeCount() || sizeOf(snapshot) > MAX_ELEMENTS_TO_FOLLOW.severalLines) return;
  const root = readDocument(snapshot.reveal);
  const moved = followRedraw(followedRoot(baseline), root, { isSameUrl: mayFollowRows() });
  baseline.followed = { root, moves: [...(followed?.moves ?? []), moved], at: changeCount() };
}

const sizeOf = ({ isPartial, root }: Snapshot) => (isPartial ? elementCount() : root.size);

function mayHaveRedrawn(changes: Change[], size: number): boolean {
  const lost = changes.flatMap((it) => (it.kind === 'added' ? [] : 'before' in it ? it.before : it.line));
  if (changes.some(({ kind }) => kind !== 'removed') && lost.some(isRemoved))
    return size <= MAX_ELEMENTS_TO_FOLLOW.replaced;
  const texts = lost.filter(isContent).length;
  return texts > 0 && size <= MAX_ELEMENTS_TO_FOLLOW[texts > 1 ? 'severalLines' : 'oneLine'];
}

/** Updates the snapshot, lets refs follow what was redrawn, and returns the changes that remain after that. */
function afterFollowing(snapshot: Snapshot, dirty: DirtySet): Change[] {
  const isSameUrl = mayFollowRows();
  const changes = snapshot.update(dirty);
  const followed = baseline?.followed;
  if (baseline) baseline.followed = undefined;
  if (!followed && !mayHaveRedrawn(changes, snapshot.root.size)) return changes;
  const before = snapshot.previousRoot();
  const moves = [...(followed?.moves ?? []), followRedraw(followed?.root ?? before, snapshot.root, { isSameUrl })];
  return moves.some(({ size }) => size) ? diff(moves.reduce(withSuccessors, before), snapshot.root) : changes;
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
  if (probed || !root) return { done: read() };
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

/** The whole outline, if reading the document again would give the same result as last time. */
export function unchangedOutline(settings: ReadSettings): Block | undefined {
  const snapshot = unchangedSnapshot(settings);
  snapshot?.complete();
  return snapshot?.root;
}

/** The size up to which a new outline is compared with the baseline for refs to follow. Zero if it is not. */
function maxSizeToFollow(old: Snapshot, isQuiet: boolean): number {
  const size = sizeOf(old);
  if (size > MAX_ELEMENTS_TO_FOLLOW.replaced) return 0;
  const kind = linesOf(old.root).some(isRemoved) ? 'replaced' : isQuiet ? 'oneLine' : 'severalLines';
  return size <= MAX_ELEMENTS_TO_FOLLOW[kind] ? MAX_ELEMENTS_TO_FOLLOW[kind] : 0;
}

function takeSnapshot(reveal: boolean, isQuiet: boolean, allowance?: number): Snapshot {
  const maxSize = baseline ? maxSizeToFollow(baseline.snapshot, isQuiet) : 0;
  // A document has more elements than its outline reads, since some are hidden or inside links.
  const skip = allowance && elementCount() > 2 * maxSize ? skipFarContent(allowance) : undefined;
  const snapshot = new Snapshot(reveal, (root) => watcher?.watch(root), skip);
  if (baseline && !snapshot.isPartial && snapshot.root.size <= maxSize)
    followRedraw(followedRoot(baseline), snapshot.root, { isSameUrl: mayFollowRows() });
  if (snapshot.isPartial) void completeWhenIdle(snapshot);
  return snapshot;
}

/** Whether the page is small enough that its reused rows may be noticed, which needs a complete snapshot. */
const mayNoticeReuse = () => elementCount() <= 2 * MAX_ELEMENTS_TO_FOLLOW.severalLines;

async function completeWhenIdle(snapshot: Snapshot): Promise<void> {
  // After a change to everything, what is read ahead would only have to be read again.
  const isWorthReading = () => baseline?.snapshot === snapshot && watcher?.peek().everything === false;
  await readAhead(snapshot, isWorthReading);
  if (isWorthReading() || (baseline?.snapshot === snapshot && mayNoticeReuse())) completeSnapshot();
}

function completeSnapshot(): void {
  if (!baseline?.snapshot.isPartial || !watcher) return;
  // The watcher keeps what it has seen, since the next report has to search the added elements for listeners.
  baseline.unreported = updateSnapshot(baseline.snapshot, watcher.peek());
  baseline.snapshot.forgetPrevious();
  if (baseline.unreported.changes.length) baseline.version = undefined;
}

/** Call before giving out refs that may be in unread parts, so that they do not stay on rows that are reused. */
export function completeForRefs(): void {
  if (baseline?.snapshot.isPartial && mayNoticeReuse()) completeSnapshot();
}

/** With an `allowance`, the outline that is returned may have unread parts. */
export function renewBaseline(settings: ReadSettings, allowance?: number): Block {
  const { reveal } = settings;
  const isQuiet = watcher !== undefined && !watcher.peek().content.size && !watcher.peek().everything;
  ensureWatcher().take();
  const unchanged = unchangedSnapshot(settings);
  const snapshot = unchanged ?? takeSnapshot(reveal, isQuiet, allowance);
  let overview = unchanged && baseline?.overview?.allowance === allowance ? baseline?.overview : undefined;
  if (!allowance) snapshot.complete();
  else if (snapshot.isPartial && !unchanged) overview = { allowance, root: snapshot.root };
  // Even if the whole outline is at hand, reading a part of it again is faster than sending all of it.
  else if (snapshot.isPartial || snapshot.root.size > MAX_ELEMENTS_READ_WHOLE)
    overview ??= { allowance, root: readDocument(reveal, skipFarContent(allowance)) };
  const focusTracker = new FocusTracker(reveal);
  baseline = { snapshot, focusTracker, version: versionOf(settings), url: location.href, overview };
  return overview?.root ?? snapshot.root;
}

/** The outline that `renewBaseline` last returned. */
export const shownRoot = () => baseline?.overview?.root ?? baseline?.snapshot.root;

function visibleFrames(): NodeId[] {
  return [...(baseline?.snapshot.frames ?? [])].filter((frame) => frame.isConnected && isVisible(frame)).map(idOf);
}

export function readChanges(request: ReadChanges): ReadResult<Changes> {
  const { settings, timing } = request;
  const isCurrent = watcher && baseline?.snapshot.reveal === settings.reveal && !baseline.snapshot.isPartial;
  const isStep = timing === 'beforeStep' || timing === 'beforeStepWithRef';
  const result = isStep && isCurrent ? { done: noChanges(false) } : changesSinceBaseline(request);
  const isUnread = timing === 'beforeStepWithRef' || (timing === 'beforeAction' && 'probe' in result);
  if (isUnread) followRewrittenRows();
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
    const updates = [baseline?.unreported ?? [], updateSnapshot(snapshot, dirty, inputTarget)].flat();
    const [changes, unread] = [updates.flatMap((it) => it.changes), updates.flatMap((it) => it.unread)];
    const isNewUrl = baseline?.url !== location.href;
    if (baseline) [baseline.url, baseline.unreported] = [location.href, undefined];
    noteReplacements(changes);
    return finish(noise.filter(changes, inputTarget), { isNewUrl, remembers, unread });
  };
  if (settings.probed || !watcher) return afterProbing(settings, update);
  const { noise } = watcher;
  const added = [...watcher.peek().added].filter((element) => element.isConnected && !noise.isNoisy(element));
  const scopes = added.length > MAX_PROBES ? [...new Set(added.flatMap((it) => parentOf(it) ?? []))] : added;
  const isSmall = sizeOf(snapshot) <= MAX_ELEMENTS_FOR_WHOLE_PROBE;
  if (scopes.length > (isSmall ? 0 : MAX_PROBES)) return afterProbing(settings, update);
  return scopes.length ? { probe: scopes.map(idOf) } : { done: update() };
}

/** Leaves the snapshot whole and up to date. */
function updateSnapshot(snapshot: Snapshot, dirty: DirtySet, inputTarget?: Element): Update {
  const { unread: skipped, limit, reveal } = snapshot;
  if (!acting && dirty.isEmpty && !snapshot.hasAlteredFields()) {
    snapshot.complete();
    return { changes: [], unread: [] };
  }
  if (skipped.length) {
    // New elements out of view may only be the unread ones, drawn again.
    const mayBeRedrawn = hasLostNodes(skipped);
    const changes = afterFollowing(snapshot, dirty).filter(
      ({ kind, line }) => !line.unread && (!mayBeRedrawn || kind !== 'added' || line.inView),
    );
    snapshot.complete();
    return { changes, unread: describeUnreadChanges(changesInSkipped(dirty, skipped), reveal) };
  }
  const pastLimit = limit ? changesPastLimit(dirty, limit, acting ? inputTarget : undefined) : [];
  const elements = pastLimit.filter((element) => !snapshot.hasBlockFor(element));
  const changes = afterFollowing(snapshot, dirty);
  // Not every change past the limit is noticed, so a receipt must not say that nothing changed.
  const hasOthers = snapshot.limit?.isConnected === true && acting && !changes.length;
  return { changes, unread: describeUnreadChanges({ elements, hasOthers }, reveal) };
}

function finish(changes: Change[], { isNewUrl = false, remembers = false, unread = [] as ChangeLine[] } = {}): Changes {
  const snapshot = baseline?.snapshot;
  const newContent = snapshot && describeNewContent(changes, snapshot.root, () => snapshot.previousRoot(), isNewUrl);
  const { lines, unsent } = newContent ?? describeChanges(changes);
  const news =
    snapshot && changes.length ? (newContent && remembers ? beginPassages : updatePassages)(snapshot.root) : NO_NEWS;
  snapshot?.forgetPrevious();
  lines.push(...unread, ...(baseline?.focusTracker.changes(acting, watcher?.inputTarget) ?? []));
  watcher?.noise.reset();
  acting = false;
  return { ...noChanges(false), lines, unsent, news };
}
