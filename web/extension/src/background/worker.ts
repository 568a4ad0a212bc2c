// The service worker: a relay between the hub and Chrome's APIs. Chrome wakes it only for listeners that are added
// during its first turn, so nothing here waits.
import { debuggerCalls, detachAll, relayDebuggerEvents } from './calls/debugger';
import { externalCalls, relayExternalRequests } from './calls/external';
import { downloadCalls, watchDownloads } from './calls/downloads';
import { groupCalls, markGroupsIdle } from './calls/groups';
import { relayTabEvents, tabCalls } from './calls/tabs';
import { stayConnected } from './connection';
import { giveFocusBack } from './popups';
import { personCalls, servePerson } from './calls/person';
import { keepWatchedTabsMarked } from './notifications';
import { unlessPaused } from './calls/pause';

// The page script's world can reach whatever content scripts can.
void chrome.storage.local.setAccessLevel({ accessLevel: 'TRUSTED_CONTEXTS' });

servePerson();
relayDebuggerEvents();
watchDownloads();
relayTabEvents();
giveFocusBack();
keepWatchedTabsMarked();
relayExternalRequests();

stayConnected({
  handlers: {
    ...unlessPaused(debuggerCalls),
    ...downloadCalls,
    ...tabCalls,
    ...groupCalls,
    ...externalCalls,
    ...personCalls,
  },
  async release() {
    await Promise.all([detachAll(), markGroupsIdle()]);
  },
});
