import type { Handlers } from '../../../../handlers';
import type { DebuggerCalls } from '../../../../protocol';
import { emit, send } from '../connection';
import { noteRunWitnesses } from '../connection/identity';
import { markWatched } from '../notifications';
import { openInBackground } from './new-tab';
import { reviveTab } from './discarded-tabs';
import {
  holdPageFocus,
  keepForeignFramesOut,
  letForeignFramesIn,
  letForeignFramesInEverywhere,
  renewWatch,
} from './foreign-frames';

const USUAL_SIZE: [number, number] = [1280, 800];

/** The DevTools events that the hub wants, for each tab that it is attached to. */
const wantedEvents = new Map<number, Set<string>>();

/** Tabs from which Chrome has dropped the debugger since it was last attached. */
const droppedTabs = new Set<number>();

export const isAttached = (tabId: number) => wantedEvents.has(tabId);

async function detach(tabId: number): Promise<void> {
  wantedEvents.delete(tabId);
  markWatched(tabId, false);
  // It fails only where there is no session of ours to end.
  await chrome.debugger.detach({ tabId }).catch(() => undefined);
}

export const debuggerCalls: Handlers<DebuggerCalls> = {
  async Attach({ tabId, events }) {
    await detach(tabId);
    await chrome.debugger.attach({ tabId }, '1.3');
    wantedEvents.set(tabId, new Set(events));
    markWatched(tabId, true);
    void noteRunWitnesses();
    if (droppedTabs.delete(tabId)) await holdPageFocus(tabId);
  },

  Detach({ tabId }) {
    letForeignFramesIn(tabId);
    droppedTabs.delete(tabId);
    return detach(tabId);
  },

  async SendCommand({ tabId, sessionId, method, params }) {
    renewWatch(tabId);
    return (await chrome.debugger.sendCommand({ tabId, sessionId: sessionId ?? undefined }, method, params)) ?? {};
  },

  RemoveForeignFrames: ({ tabId }) => keepForeignFramesOut(tabId),

  OpenInBackground: ({ openerId, request }) => openInBackground(openerId, request),

  // Chrome may also keep a session and refuse its commands.
  WasDetachedByChrome: ({ tabId }) => droppedTabs.has(tabId) || isAttached(tabId),

  RestoreDiscardedTab: ({ tabId }) => reviveTab(tabId),

  async ReadDiscardedTabSize({ tabId }) {
    const { width, windowId } = await chrome.tabs.get(tabId);
    if (width) return null;
    const [shown] = await chrome.tabs.query({ windowId, active: true });
    return shown?.width && shown.height ? [shown.width, shown.height] : USUAL_SIZE;
  },

  async OpenScriptWorlds({ tabId }) {
    await chrome.scripting.executeScript({
      target: { tabId, allFrames: true },
      injectImmediately: true,
      func: () => {},
    });
  },
};

/** Ends every session of ours, those of an earlier worker included. */
export async function detachAll(): Promise<void> {
  letForeignFramesInEverywhere();
  const targets = await chrome.debugger.getTargets();
  const attached = targets.flatMap(({ attached, tabId }) => (attached && tabId !== undefined ? [tabId] : []));
  await Promise.all(attached.map(detach));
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
    markWatched(tabId, false);

    if (reason === 'target_closed') droppedTabs.add(tabId);
    else letForeignFramesIn(tabId);
    emit({ type: 'detached', tabId, reason });
  });
}
