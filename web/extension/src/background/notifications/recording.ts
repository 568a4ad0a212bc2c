// Shows that a tab is being recorded: on the toolbar icon, and by a frame and a label over the page.
import type { ShowRecording } from '../../../../protocol';
import { setRecordingBadge } from './badge';

/** A user's style sheet adds nothing to the DOM, and its important rules win over all of the page's. */
const mark = (tabId: number): chrome.scripting.CSSInjection => ({
  target: { tabId },
  origin: 'USER',
  files: ['recording-mark.css'],
});

let markedTab: number | undefined;
/** The tabs that have ever had the mark. They are stored, so that the next worker can remove what this one leaves. */
const onceMarked = chrome.storage.session
  .get<{ onceMarked?: number[] }>('onceMarked')
  .then((stored) => new Set(stored.onceMarked));
export const isBeingRecorded = (tabId: number) => markedTab === tabId;

let updating: Promise<unknown> = Promise.resolve();

/** One update runs at a time, so that a late insertion cannot follow the removal. */
function updateMark(tabId: number): void {
  updating = updating
    .then(() => chrome.scripting.removeCSS(mark(tabId)))
    .then(() => (markedTab === tabId ? chrome.scripting.insertCSS(mark(tabId)) : undefined))
    // This fails if the tab has closed, or shows one of Chrome's own pages.
    .catch(() => {});
}

export async function showRecording({ tab, isRecorded }: ShowRecording): Promise<void> {
  const before = markedTab;
  markedTab = isRecorded && tab !== null ? tab : undefined;
  const shown = setRecordingBadge(tab === null ? undefined : isRecorded ? 'on' : 'gap');
  const tabs = await onceMarked;
  if (tab !== null && !tabs.has(tab)) void chrome.storage.session.set({ onceMarked: [...tabs.add(tab)] });
  for (const tabId of new Set([before, markedTab])) if (tabId !== undefined) updateMark(tabId);
  await shown;
}

/** A page keeps its mark in the back-forward cache, and when the worker is stopped. */
export function unmarkRestoredPages(): void {
  void onceMarked.then((tabs) => tabs.forEach(updateMark));
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
    void onceMarked.then((tabs) => frameId === 0 && tabId !== markedTab && tabs.has(tabId) && updateMark(tabId));
  });
}
