// The relay to `chrome.debugger`.
import type { Handlers } from '../../../../handlers';
import type { DebuggerCalls } from '../../../../protocol';
import { emit, send } from '../connection';
import { storeRunMarker } from '../connection/identity';
import { setTabWatched } from '../notifications/badge';
import { isBeingRecorded } from '../notifications/recording';
import { openInBackground } from './new-tab';
import { restoreDiscardedTab } from './discarded-tabs';
import {
  keepPageFocused,
  removeForeignFrames,
  restoreForeignFrames,
  restoreAllForeignFrames,
  extendFrameRemoval,
  tryRemovingForeignFrames,
} from './foreign-frames';

const DEFAULT_VIEWPORT: [number, number] = [1280, 800];

/** For each attached tab, the DevTools events that the hub has asked for. */
const wantedEvents = new Map<number, Set<string>>();

/** The tabs from which Chrome itself has detached the debugger since we last attached it. */
const droppedTabs = new Set<number>();

export const isAttached = (tabId: number) => wantedEvents.has(tabId);

async function detach(tabId: number): Promise<void> {
  wantedEvents.delete(tabId);
  setTabWatched(tabId, false);
  // This fails only if we are not attached.
  await chrome.debugger.detach({ tabId }).catch(() => undefined);
}

export const debuggerCalls: Handlers<DebuggerCalls> = {
  async Attach({ tabId, events }) {
    await detach(tabId);
    // Chrome lets us attach while another extension's frame is still loading, and refuses our commands once it has.
    if (droppedTabs.has(tabId) && !isBeingRecorded(tabId)) await tryRemovingForeignFrames(tabId);
    await chrome.debugger.attach({ tabId }, '1.3');
    wantedEvents.set(tabId, new Set(events));
    setTabWatched(tabId, true);
    void storeRunMarker();
    // The person is typing in a recorded tab, and would lose a key while input is ignored.
    if (droppedTabs.delete(tabId) && !isBeingRecorded(tabId)) await keepPageFocused(tabId);
  },

  Detach({ tabId }) {
    restoreForeignFrames(tabId);
    droppedTabs.delete(tabId);
    return detach(tabId);
  },

  async SendCommand({ tabId, sessionId, method, params }) {
    extendFrameRemoval(tabId);
    return (await chrome.debugger.sendCommand({ tabId, sessionId: sessionId ?? undefined }, method, params)) ?? {};
  },

  RemoveForeignFrames: ({ tabId }) => removeForeignFrames(tabId),

  OpenInBackground: ({ openerId, request }) => openInBackground(openerId, request),

  // Instead of detaching, Chrome may keep the session and refuse its commands.
  WasDetachedByChrome: ({ tabId }) => droppedTabs.has(tabId) || isAttached(tabId),

  RestoreDiscardedTab: ({ tabId }) => restoreDiscardedTab(tabId),

  async ReadDiscardedTabSize({ tabId }) {
    const { width, windowId } = await chrome.tabs.get(tabId);
    if (width) return null;
    const [shown] = await chrome.tabs.query({ windowId, active: true });
    return shown?.width && shown.height ? [shown.width, shown.height] : DEFAULT_VIEWPORT;
  },

  async OpenScriptWorlds({ tabId }) {
    await chrome.scripting.executeScript({
      target: { tabId, allFrames: true },
      injectImmediately: true,
      func: () => {},
    });
  },
};

/** Includes the sessions of an earlier worker, which outlive it, and those of other debuggers. */
export async function attachedTabIds(): Promise<number[]> {
  const targets = await chrome.debugger.getTargets();
  return targets.flatMap(({ attached, tabId }) => (attached && tabId !== undefined ? [tabId] : []));
}

export async function detachAll(): Promise<void> {
  restoreAllForeignFrames();
  await Promise.all((await attachedTabIds()).map(detach));
}

export function relayDebuggerEvents(): void {
  chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
    if (tabId === undefined || !wantedEvents.get(tabId)?.has(method)) return;
    send({ devTools: { tabId, sessionId: sessionId ?? null, method, params: params ?? {} } });
  });

  chrome.tabs.onRemoved.addListener((tabId) => droppedTabs.delete(tabId));
  chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
    if (tabId === undefined) return;
    wantedEvents.delete(tabId);
    setTabWatched(tabId, false);

    if (reason === 'target_closed') droppedTabs.add(tabId);
    else restoreForeignFrames(tabId);
    emit({ type: 'detached', tabId, reason });
  });
}
