// The badge on the toolbar icon, which gets the person's attention without taking the focus.
import { connectionState } from '../connection';
import { loadPause } from '../pause-state';
import { awaitedRequests } from './pending-requests';

/** The tabs that the debugger is attached to. */
const watchedTabs = new Set<number>();

let recording: 'on' | 'gap' | undefined;

export function setRecordingBadge(state: typeof recording): Promise<void> {
  recording = state;
  return updateBadge();
}

async function globalBadge(): Promise<{ text: string; color: string; title: string }> {
  const { kind } = connectionState();
  if ((await loadPause()).cause) return { text: 'off', color: '#57606a', title: 'agents are paused' };
  if (recording === 'on') return { text: 'REC', color: '#d92d20', title: 'recording a macro' };
  if (recording) return { text: 'REC', color: '#57606a', title: 'recording a macro, but not on this site' };
  const { length } = awaitedRequests();
  if (length) return { text: String(length), color: '#b45309', title: 'an agent is waiting for you' };
  if (kind === 'refused' || kind === 'unpaired') return { text: '!', color: '#b42318', title: 'not paired' };
  return { text: '', color: '#57606a', title: '' };
}

/** A tab's own badge hides the global one, so it is shown only while the global one is empty. */
async function updateTabBadge(tabId: number): Promise<void> {
  const global = await globalBadge();
  const isShown = watchedTabs.has(tabId) && !global.text;
  // Only `null` removes a tab's own badge, although Chrome's type definitions do not allow it.
  const text = (isShown ? 'on' : null) as string;
  const title = isShown ? 'Tabwright: an agent is watching this tab' : '';
  // These fail if the tab has closed.
  await Promise.allSettled([chrome.action.setBadgeText({ tabId, text }), chrome.action.setTitle({ tabId, title })]);
}

export function setTabWatched(tabId: number, isWatched: boolean): void {
  if (isWatched) watchedTabs.add(tabId);
  else if (!watchedTabs.delete(tabId)) return;
  void updateTabBadge(tabId);
}

/** Chrome clears a tab's badge at each navigation. */
export function restoreTabBadgesOnNavigation(): void {
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
    if (frameId === 0 && watchedTabs.has(tabId)) void updateTabBadge(tabId);
  });
}

export async function updateBadge(): Promise<void> {
  for (const tabId of watchedTabs) void updateTabBadge(tabId);
  const { text, color, title } = await globalBadge();
  await Promise.all([
    chrome.action.setBadgeText({ text }),
    chrome.action.setBadgeBackgroundColor({ color }),
    chrome.action.setBadgeTextColor({ color: '#ffffff' }),
    chrome.action.setTitle({ title: title ? `Tabwright: ${title}` : 'Tabwright' }),
  ]);
}
