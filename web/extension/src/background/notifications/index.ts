// The badge and the notifications, which ask for the person's attention without taking focus.
import type { PersonChoice, PendingRequest } from '../../../../protocol';
import { connectionState } from '../connection';
import { showTab } from '../../shared/show-tab';
import { currentPause } from '../pause-state';

const ICON = '/icons/128.png';
const SETTINGS_NOTICE = 'settings:';

let requests: PendingRequest[] = [];

export const pendingRequests = () => requests;

/** The requests that an agent still waits on. Only these call for attention. */
const awaited = () => requests.filter((request) => !request.agentHasLeft);

async function badge(): Promise<{ text: string; color: string; title: string }> {
  const { kind } = connectionState();
  if ((await currentPause()).cause) return { text: 'off', color: '#57606a', title: 'agents are paused' };
  const { length } = awaited();
  if (length) return { text: String(length), color: '#b45309', title: 'an agent is waiting for you' };
  if (kind === 'refused' || kind === 'unpaired') return { text: '!', color: '#b42318', title: 'not paired' };
  return { text: '', color: '#57606a', title: '' };
}

const watchedTabs = new Set<number>();

/** A tab's own badge hides the general one, so it is shown only while that has nothing to say. */
async function updateTabBadge(tabId: number): Promise<void> {
  const general = await badge();
  const isShown = watchedTabs.has(tabId) && !general.text;
  // Only `null` removes a tab's own badge, and Chrome's type definitions do not know that.
  const text = (isShown ? 'on' : null) as string;
  const title = isShown ? 'Tabwright: an agent is watching this tab' : '';
  // The tab may have closed.
  await Promise.all([chrome.action.setBadgeText({ tabId, text }), chrome.action.setTitle({ tabId, title })]).catch(
    () => {},
  );
}

/** Shows the person, on the toolbar's icon, that the debugger is on a tab. */
export function markWatched(tabId: number, isWatched: boolean): void {
  if (isWatched) watchedTabs.add(tabId);
  else if (!watchedTabs.delete(tabId)) return;
  void updateTabBadge(tabId);
}

/** Chrome clears a tab's badge at each navigation. */
export function keepWatchedTabsMarked(): void {
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
    if (frameId === 0 && watchedTabs.has(tabId)) void updateTabBadge(tabId);
  });
}

export async function updateBadge(): Promise<void> {
  for (const tabId of watchedTabs) void updateTabBadge(tabId);
  const { text, color, title } = await badge();
  await Promise.all([
    chrome.action.setBadgeText({ text }),
    chrome.action.setBadgeBackgroundColor({ color }),
    chrome.action.setBadgeTextColor({ color: '#ffffff' }),
    chrome.action.setTitle({ title: title ? `Tabwright: ${title}` : 'Tabwright' }),
  ]);
}

function openPopup(): void {
  // The popup opens only in a window that has focus.
  chrome.action.openPopup().catch(() => chrome.tabs.create({ url: '/popup.html' }));
}

type NotificationButton = { title: string } & ({ choice: PersonChoice } | { press: () => unknown });

/** Chrome shows two at most. */
function buttonsOf({ quickChoice, tab }: PendingRequest): NotificationButton[] {
  const review = { title: 'Review…', press: openPopup };
  const quick = quickChoice && { title: quickChoice.label, choice: quickChoice.choice };
  if (quick?.choice !== 'hand_back') return [quick ?? review, { title: 'Decline', choice: 'decline' }];
  return [tab === null ? review : { title: 'Show the tab', press: () => showTab(tab) }, quick];
}

/** The system may have notifications switched off, and the badge is there regardless. */
function notify(id: string, title: string, message: string, buttons: NotificationButton[] = []): void {
  const asking = { buttons: buttons.map(({ title }) => ({ title })), requireInteraction: buttons.length > 0 };
  chrome.notifications.create(id, { type: 'basic', iconUrl: ICON, title, message, ...asking }).catch(() => {});
}

export async function showRequests(next: PendingRequest[]): Promise<void> {
  const before = awaited();
  requests = next;
  const lacks = (list: PendingRequest[]) => (request: PendingRequest) => !list.some(({ id }) => id === request.id);
  for (const { id } of before.filter(lacks(awaited()))) void chrome.notifications.clear(id);
  for (const request of awaited().filter(lacks(before))) {
    notify(request.id, request.title, request.detail, buttonsOf(request));
  }
  await updateBadge();
}

export function announceLoosening(changes: string[]): void {
  notify(SETTINGS_NOTICE + crypto.randomUUID(), "Tabwright's settings were loosened", changes.join('\n'));
}

export function answerNotifications(decide: (question: string, choice: PersonChoice) => void): void {
  chrome.notifications.onClicked.addListener((id) => {
    if (id.startsWith(SETTINGS_NOTICE)) return void chrome.runtime.openOptionsPage();
    openPopup();
  });

  chrome.notifications.onButtonClicked.addListener((id, index) => {
    const request = requests.find((request) => request.id === id);
    const pressed = request && buttonsOf(request)[index];
    if (!pressed) void chrome.notifications.clear(id);
    else if ('choice' in pressed) decide(id, pressed.choice);
    else pressed.press();
  });
}
