// The badge and the notifications, which ask for the person's attention without taking focus.
import type { PersonChoice, PendingRequest } from '../../../protocol';
import { connectionState } from '../connection';
import { showTab } from '../pages/tabs';
import { currentPause } from './stored-pause';

const ICON = '/icons/128.png';
const SETTINGS_NOTICE = 'settings:';

let requests: PendingRequest[] = [];

export const pendingRequests = () => requests;

async function badge(): Promise<{ text: string; color: string; title: string }> {
  const { kind } = connectionState();
  if ((await currentPause()).cause) return { text: 'off', color: '#57606a', title: 'agents are paused' };
  if (requests.length) return { text: String(requests.length), color: '#b45309', title: 'an agent is waiting for you' };
  if (kind === 'refused' || kind === 'unpaired') return { text: '!', color: '#b42318', title: 'not paired' };
  return { text: '', color: '#57606a', title: '' };
}

export async function updateBadge(): Promise<void> {
  const { text, color, title } = await badge();
  await Promise.all([
    chrome.action.setBadgeText({ text }),
    chrome.action.setBadgeBackgroundColor({ color }),
    chrome.action.setBadgeTextColor({ color: '#ffffff' }),
    chrome.action.setTitle({ title: title ? `Tabwright: ${title}` : 'Tabwright' }),
  ]);
}

/** A notification may cut its text short, so nothing is granted from one. */
function buttonsOf(request: PendingRequest): { title: string; choice?: PersonChoice }[] {
  const handBack = request.choices.find(({ choice }) => choice === 'hand_back');
  if (!handBack || request.tab === null) return [];
  return [{ title: 'Show the tab' }, { title: handBack.label, choice: handBack.choice }];
}

/** The system may have notifications switched off, and the badge is there regardless. */
function notify(id: string, title: string, message: string, buttons: { title: string }[] = []): void {
  const titles = buttons.map(({ title }) => ({ title }));
  chrome.notifications.create(id, { type: 'basic', iconUrl: ICON, title, message, buttons: titles }).catch(() => {});
}

export async function showRequests(next: PendingRequest[]): Promise<void> {
  const lacks = (list: PendingRequest[]) => (request: PendingRequest) => !list.some(({ id }) => id === request.id);
  for (const { id } of requests.filter(lacks(next))) void chrome.notifications.clear(id);
  for (const request of next.filter(lacks(requests))) {
    notify(request.id, request.title, request.detail, buttonsOf(request));
  }
  requests = next;
  await updateBadge();
}

export function announceLoosening(changes: string[]): void {
  notify(SETTINGS_NOTICE + crypto.randomUUID(), "Tabwright's settings were loosened", changes.join('\n'));
}

export function answerNotifications(decide: (question: string, choice: PersonChoice) => void): void {
  chrome.notifications.onClicked.addListener((id) => {
    if (id.startsWith(SETTINGS_NOTICE)) return void chrome.runtime.openOptionsPage();
    // The popup opens only in a window that has focus.
    chrome.action.openPopup().catch(() => chrome.tabs.create({ url: '/popup.html' }));
  });

  chrome.notifications.onButtonClicked.addListener((id, index) => {
    const request = requests.find((request) => request.id === id);
    if (!request || request.tab === null) return;
    const choice = buttonsOf(request)[index]?.choice;
    if (choice) decide(id, choice);
    else void showTab(request.tab);
  });
}
