// The context menu's item for showing an element to an agent. It marks the element, and opens a window for the note.
import { markElement, unmarkElement } from '../shared/marked-element';

const ITEM_ID = 'point';
const WINDOW_SIZE = { width: 420, height: 360 };

async function askForNote(tab: chrome.tabs.Tab, tabId: number, frameId: number): Promise<void> {
  const mark = { tabId, frameId, token: crypto.randomUUID() };
  const element = (await markElement(mark)) ?? '';
  const query = new URLSearchParams({
    mark: JSON.stringify(mark),
    element,
    site: URL.parse(tab.url ?? '')?.host ?? '',
  });
  const { left = 0, top = 0, width = 0 } = await chrome.windows.get(tab.windowId);
  const opened = await chrome.windows.create({ url: `point.html?${query}`, type: 'popup', ...WINDOW_SIZE });
  if (opened?.id === undefined) return;
  // Chrome refuses a position that is mostly off the screen, and the window then stays where it is.
  const corner = { left: left + width - WINDOW_SIZE.width - 24, top: top + 96 };
  chrome.windows.update(opened.id, { ...WINDOW_SIZE, ...corner }).catch(() => {});
  chrome.windows.onRemoved.addListener(function unmark(windowId) {
    if (windowId !== opened.id) return;
    chrome.windows.onRemoved.removeListener(unmark);
    unmarkElement(mark);
  });
}

export function offerContextMenu(): void {
  chrome.contextMenus.removeAll(() =>
    chrome.contextMenus.create({
      id: ITEM_ID,
      title: 'Show this to an agent…',
      contexts: ['page', 'frame', 'selection', 'link', 'editable', 'image', 'video', 'audio'],
      documentUrlPatterns: ['http://*/*', 'https://*/*'],
    }),
  );
  chrome.contextMenus.onClicked.addListener(({ menuItemId, frameId = 0 }, tab) => {
    if (menuItemId === ITEM_ID && tab?.id !== undefined) void askForNote(tab, tab.id, frameId);
  });
}
