// The service worker, which relays between the hub and Chrome's APIs. Chrome restarts a stopped worker only for
// listeners that were added synchronously at its start, so nothing here awaits.
import { debuggerCalls, detachAll, relayDebuggerEvents } from './calls/debugger';
import { downloadCalls, watchDownloads } from './calls/downloads';
import { externalCalls, relayExternalRequests } from './calls/external';
import { groupCalls, markGroupsIdle } from './calls/groups';
import { unlessPaused } from './calls/pause';
import { personCalls } from './calls/person';
import { fetchSourceFile } from './calls/source-files';
import { relayTabEvents, tabCalls } from './calls/tabs';
import { stayConnected } from './connection';
import { offerContextMenu } from './context-menu';
import { handleControls } from './controls';
import { relayRedirectsOfEmptyTabs } from './empty-tabs';
import { restoreTabBadgesOnNavigation } from './notifications/badge';
import { movePopupsToBackground } from './popups';
import { welcomeNewUsers } from './welcome';

// The page script has a content script's access, and the storage holds the pairing secret.
void chrome.storage.local.setAccessLevel({ accessLevel: 'TRUSTED_CONTEXTS' });

handleControls();
offerContextMenu();
relayDebuggerEvents();
watchDownloads();
relayTabEvents();
relayRedirectsOfEmptyTabs();
movePopupsToBackground();
restoreTabBadgesOnNavigation();
relayExternalRequests();
welcomeNewUsers();

stayConnected({
  handlers: {
    ...unlessPaused(debuggerCalls),
    ...downloadCalls,
    ...tabCalls,
    ...groupCalls,
    FetchSourceFile: fetchSourceFile,
    ...externalCalls,
    ...personCalls,
  },
  async release() {
    await Promise.all([detachAll(), markGroupsIdle()]);
  },
});
