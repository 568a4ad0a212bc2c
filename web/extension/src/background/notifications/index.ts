// System notifications: one for each question that an agent waits on, and one when the settings are loosened.
import type { PersonChoice, PendingRequest } from '../../../../protocol';
import { showTab } from '../../shared/show-tab';
import { updateBadge } from './badge';
import { awaitedRequests, pendingRequests, setPendingRequests } from './pending-requests';

const ICON = '/icons/128.png';
const SETTINGS_ID_PREFIX = 'settings:';

type NotificationButton = { title: string } & ({ choice: PersonChoice } | { press: () => unknown });

function openPopup(): void {
  // Chrome opens the popup only in a window that has the focus.
  chrome.action.openPopup().catch(() => chrome.tabs.create({ url: '/popup.html' }));
}

/** Chrome shows at most two buttons. */
function buttonsOf({ quickChoice, tab }: PendingRequest): NotificationButton[] {
  const review = { title: 'Review…', press: openPopup };
  const quick = quickChoice && { title: quickChoice.label, choice: quickChoice.choice };
  if (quick?.choice !== 'hand_back') return [quick ?? review, { title: 'Decline', choice: 'decline' }];
  return [tab === null ? review : { title: 'Show the tab', press: () => showTab(tab) }, quick];
}

function notify(id: string, title: string, message: string, buttons: NotificationButton[] = []): void {
  const options = { buttons: buttons.map(({ title }) => ({ title })), requireInteraction: buttons.length > 0 };
  // This fails if the system has notifications switched off. The badge still shows.
  chrome.notifications.create(id, { type: 'basic', iconUrl: ICON, title, message, ...options }).catch(() => {});
}

export async function showRequests(requests: PendingRequest[]): Promise<void> {
  const before = awaitedRequests();
  setPendingRequests(requests);
  const after = awaitedRequests();
  const notIn = (list: PendingRequest[]) => (request: PendingRequest) => !list.some(({ id }) => id === request.id);
  for (const { id } of before.filter(notIn(after))) void chrome.notifications.clear(id);
  for (const request of after.filter(notIn(before)))
    notify(request.id, request.title, request.detail, buttonsOf(request));
  await updateBadge();
}

export function notifySettingsLoosened(changes: string[]): void {
  notify(SETTINGS_ID_PREFIX + crypto.randomUUID(), "Tabwright's settings were loosened", changes.join('\n'));
}

export function handleNotificationClicks(decide: (question: string, choice: PersonChoice) => void): void {
  chrome.notifications.onClicked.addListener((id) => {
    if (id.startsWith(SETTINGS_ID_PREFIX)) return void chrome.runtime.openOptionsPage();
    openPopup();
  });

  chrome.notifications.onButtonClicked.addListener((id, index) => {
    const request = pendingRequests().find((request) => request.id === id);
    const pressed = request && buttonsOf(request)[index];
    if (!pressed) void chrome.notifications.clear(id);
    else if ('choice' in pressed) decide(id, pressed.choice);
    else pressed.press();
  });
}
