// The outline that an agent last saw of this document, and what has happened to it since.
import type { Changes, NodeId, ReadChanges, ReadResult, ReadSettings } from '../../../protocol';
import { idOf, isVisible, parentOf } from '../dom';
import { untilIdle } from '../runtime/watching';
import { report } from './change-lines';
import { stirrings, Watcher } from './change-watcher';
import { listenersNoted } from './clickable';
import { diff, type Change } from './diff';
import { Attention } from './focus-tracker';
import { MOST_ELEMENTS } from './limits';
import type { Block } from './model';
import { Snapshot } from './snapshot';
import { noteDepartures } from './successors';

/** With new elements in more places than this, one search of the whole document for listeners is quicker. */
const MOST_PROBES = 8;

/** In a document of no more elements than this, it is always quicker. */
const MAX_ELEMENTS_FOR_WHOLE_PROBE = 2000;

let watcher: Watcher | undefined;
let baseline: { snapshot: Snapshot; attention: Attention; stamp: string | undefined } | undefined;
let acting = false;

function watching(): Watcher {
  // The baseline outlasts the watcher, so that the next call can still say what happened meanwhile.
  if (!watcher) untilIdle().addEventListener('abort', () => (watcher = undefined));
  return (watcher ??= new Watcher());
}

/** Has the hub look for listeners in the whole document before `read` runs. */
export function afterProbing<T>({ probed }: ReadSettings, read: () => T): ReadResult<T> {
  const root = document.documentElement as Element | null;
  if (probed || !root || root.getElementsByTagName('*').length > MOST_ELEMENTS) return { done: read() };
  // Styles and layout that are still due must be worked out now, to count in the layout stamp.
  root.getBoundingClientRect();
  return { probe: [] };
}

/** Differs after anything that could make a reading differ, but for a field that a script has altered. */
function stampOf({ layoutStamp, reveal }: ReadSettings): string | undefined {
  return watcher && layoutStamp
    ? [layoutStamp, reveal, stirrings(), listenersNoted(), scrollX, scrollY].join()
    : undefined;
}

function unchangedSnapshot(settings: ReadSettings): Snapshot | undefined {
  watcher?.peek();
  const isUnchanged = baseline?.stamp && baseline.stamp === stampOf(settings) && !baseline.snapshot.hasAlteredFields();
  return isUnchanged ? baseline?.snapshot : undefined;
}

/** The last whole reading, if another would give the same. */
export function unchangedOutline(settings: ReadSettings): Block | undefined {
  return unchangedSnapshot(settings)?.root;
}

export function renewBaseline(settings: ReadSettings): Block {
  watching().take();
  const snapshot = unchangedSnapshot(settings) ?? new Snapshot(settings.reveal, (root) => watcher?.watch(root));
  baseline = { snapshot, attention: new Attention(settings.reveal), stamp: stampOf(settings) };
  return snapshot.root;
}

function visibleFrames(): NodeId[] {
  return [...(baseline?.snapshot.frames ?? [])].filter((frame) => frame.isConnected && isVisible(frame)).map(idOf);
}

export function readChanges({ settings, allIfNew, moment }: ReadChanges): ReadResult<Changes> {
  const isCurrent = watcher && baseline?.snapshot.reveal === settings.reveal;
  const reading =
    moment === 'beforeStep' && isCurrent
      ? { done: noChanges(false) }
      : changesSinceBaseline(settings, allIfNew, moment !== 'afterwards');
  if ('done' in reading && moment !== 'afterwards') {
    acting = true;
    watcher?.beginAction();
  }
  return reading;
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
    const { noise, handled } = watching();
    const dirt = watching().take();
    dirt.everything ||= resumed;
    const changes = !acting && dirt.isEmpty && !snapshot.hasAlteredFields() ? [] : snapshot.update(dirt);
    noteDepartures(changes);
    return finish(noise.filter(changes, handled));
  };
  if (settings.probed || !watcher) return afterProbing(settings, update);
  const { noise } = watcher;
  const added = [...watcher.peek().added].filter((element) => element.isConnected && !noise.isNoisy(element));
  const scopes = added.length > MOST_PROBES ? [...new Set(added.flatMap((it) => parentOf(it) ?? []))] : added;
  const isSmall = snapshot.root.size <= MAX_ELEMENTS_FOR_WHOLE_PROBE;
  if (scopes.length > (isSmall ? 0 : MOST_PROBES)) return afterProbing(settings, update);
  return scopes.length ? { probe: scopes.map(idOf) } : { done: update() };
}

function finish(changes: Change[]): Changes {
  const { lines, unsent } = report(changes);
  lines.push(...(baseline?.attention.changes(acting, watcher?.handled) ?? []));
  watcher?.noise.settle();
  acting = false;
  return { ...noChanges(false), lines, unsent };
}
