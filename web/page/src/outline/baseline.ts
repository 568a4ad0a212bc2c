// The outline that an agent last saw of this document, and what has happened to it since.
import type { Changes, NodeId, ReadChanges, ReadResult, ReadSettings } from '../../../protocol';
import { idOf, isVisible, parentOf } from '../dom';
import { watchSignal } from '../runtime/watching';
import { describeChanges } from './change-lines';
import { changeCount, ChangeWatcher } from './change-watcher';
import { listenerCount } from './clickable';
import { diff, type Change } from './diff';
import { FocusTracker } from './focus-tracker';
import { MAX_ELEMENTS } from './limits';
import type { Block } from './model';
import { Snapshot } from './snapshot';
import { noteReplacements } from './successors';

/** With new elements in more places than this, one search of the whole document for listeners is quicker. */
const MAX_PROBES = 8;

/** In a document of no more elements than this, it is always quicker. */
const MAX_ELEMENTS_FOR_WHOLE_PROBE = 2000;

let watcher: ChangeWatcher | undefined;
let baseline: { snapshot: Snapshot; focusTracker: FocusTracker; version: string | undefined } | undefined;
let acting = false;

function ensureWatcher(): ChangeWatcher {
  // The baseline outlasts the watcher, so that the next call can still say what happened meanwhile.
  if (!watcher) watchSignal().addEventListener('abort', () => (watcher = undefined));
  return (watcher ??= new ChangeWatcher());
}

/** Has the hub look for listeners in the whole document before `read` runs. */
export function afterProbing<T>({ probed }: ReadSettings, read: () => T): ReadResult<T> {
  const root = document.documentElement as Element | null;
  if (probed || !root || root.getElementsByTagName('*').length > MAX_ELEMENTS) return { done: read() };
  // Styles and layout that are still due must be worked out now, to count in the layout stamp.
  root.getBoundingClientRect();
  return { probe: [] };
}

/** Differs after anything that could make a reading differ, but for a field that a script has altered. */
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

/** The last whole reading, if another would give the same. */
export function unchangedOutline(settings: ReadSettings): Block | undefined {
  return unchangedSnapshot(settings)?.root;
}

export function renewBaseline(settings: ReadSettings): Block {
  ensureWatcher().take();
  const snapshot = unchangedSnapshot(settings) ?? new Snapshot(settings.reveal, (root) => watcher?.watch(root));
  baseline = { snapshot, focusTracker: new FocusTracker(settings.reveal), version: versionOf(settings) };
  return snapshot.root;
}

function visibleFrames(): NodeId[] {
  return [...(baseline?.snapshot.frames ?? [])].filter((frame) => frame.isConnected && isVisible(frame)).map(idOf);
}

export function readChanges({ settings, allIfNew, moment }: ReadChanges): ReadResult<Changes> {
  const isCurrent = watcher && baseline?.snapshot.reveal === settings.reveal;
  const result =
    moment === 'beforeStep' && isCurrent
      ? { done: noChanges(false) }
      : changesSinceBaseline(settings, allIfNew, moment !== 'afterwards');
  if ('done' in result && moment !== 'afterwards') {
    acting = true;
    watcher?.beginAction();
  }
  return result;
}

function noChanges(isFirst: boolean): Changes {
  return { isFirst, lines: [], unsent: 0, frames: visibleFrames() };
}

function changesSinceBaseline(settings: ReadSettings, allIfNew: boolean, needsBaseline: boolean): ReadResult<Changes> {
  if (!baseline && !allIfNew && !needsBaseline) return { done: noChanges(true) };
  // A baseline made while secrets could be shown must not be quoted now.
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
    const changes = !acting && dirty.isEmpty && !snapshot.hasAlteredFields() ? [] : snapshot.update(dirty);
    noteReplacements(changes);
    return finish(noise.filter(changes, inputTarget));
  };
  if (settings.probed || !watcher) return afterProbing(settings, update);
  const { noise } = watcher;
  const added = [...watcher.peek().added].filter((element) => element.isConnected && !noise.isNoisy(element));
  const scopes = added.length > MAX_PROBES ? [...new Set(added.flatMap((it) => parentOf(it) ?? []))] : added;
  const isSmall = snapshot.root.size <= MAX_ELEMENTS_FOR_WHOLE_PROBE;
  if (scopes.length > (isSmall ? 0 : MAX_PROBES)) return afterProbing(settings, update);
  return scopes.length ? { probe: scopes.map(idOf) } : { done: update() };
}

function finish(changes: Change[]): Changes {
  const { lines, unsent } = describeChanges(changes);
  lines.push(...(baseline?.focusTracker.changes(acting, watcher?.inputTarget) ?? []));
  watcher?.noise.reset();
  acting = false;
  return { ...noChanges(false), lines, unsent };
}
