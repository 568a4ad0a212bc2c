// Shows the welcome page once, to a person who has just loaded or paired the extension.
import { onConnectionChange } from './connection';

/** Anywhere else, a new tab would interrupt the person, or the browser is one that nobody is watching. */
function isSettingUp({ url = '' }: chrome.tabs.Tab): boolean {
  return /^(chrome|edge|brave):\/\/extensions\b/.test(url) || url.startsWith(chrome.runtime.getURL('options.html'));
}

async function welcomeOnce(): Promise<void> {
  const { isWelcomed } = await chrome.storage.local.get('isWelcomed');
  const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  if (isWelcomed || !tab || !isSettingUp(tab)) return;
  await chrome.storage.local.set({ isWelcomed: true });
  await chrome.tabs.create({ url: 'welcome.html', windowId: tab.windowId });
}

export function welcomeNewUsers(): void {
  const welcome = () => void navigator.locks.request('welcome', welcomeOnce);
  // No hub may be running yet. The page then says so, and confirms the connection when it comes.
  chrome.runtime.onInstalled.addListener(({ reason }) => reason === 'install' && welcome());
  onConnectionChange(({ kind }) => kind === 'connected' && welcome());
}
