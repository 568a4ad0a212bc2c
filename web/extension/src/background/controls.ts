// Carries out what the person does in the extension's pages, in its notifications and in Chrome's debugging bar.
import type { PersonCommand } from '../../../protocol';
import type { UiCommand, UiState } from '../shared/messages';
import { setPause } from './calls/pause';
import { abandonPendingCommands, sendToHub } from './calls/person';
import { connectionState, onConnectionChange, reconnect } from './connection';
import { handleNotificationClicks, showRequests } from './notifications';
import { updateBadge } from './notifications/badge';
import { pendingRequests } from './notifications/pending-requests';
import { showRecording, unmarkRestoredPages } from './notifications/recording';
import { loadPause } from './pause-state';

async function handleUiCommand(message: UiCommand): Promise<UiState> {
  if (message.do === 'setPaused') await setPause(message.paused ? 'switch' : null).then(updateBadge);
  if (message.do === 'reconnect') reconnect();
  const command: PersonCommand = message.do === 'setPaused' || message.do === 'reconnect' ? { do: 'look' } : message;
  const answer = await sendToHub(command);
  const unanswered = command.do === 'look' ? undefined : 'Tabwright is not running, or did not answer. Try again.';
  return {
    connection: connectionState(),
    pause: await loadPause(),
    requests: pendingRequests(),
    overview: answer?.overview,
    history: answer?.history ?? undefined,
    openedMacro: answer?.openedMacro ?? undefined,
    ungrantedSite: answer?.ungrantedSite ?? undefined,
    problem: answer ? (answer.problem ?? undefined) : unanswered,
  };
}

export function handleControls(): void {
  chrome.runtime.onMessage.addListener((message: UiCommand, sender, respond) => {
    // The page script can send messages too, and must not be obeyed. Chrome gives those the web page's origin.
    if (sender.id !== chrome.runtime.id || sender.origin !== location.origin) return false;
    void handleUiCommand(message).then(respond);
    return true;
  });

  chrome.debugger.onDetach.addListener((_, reason) => {
    if (reason === 'canceled_by_user') void setPause('debuggerBar').then(updateBadge);
  });

  handleNotificationClicks((question, choice) => void sendToHub({ do: 'decide', decision: { question, choice } }));

  onConnectionChange(({ kind }) => {
    if (kind === 'connected') return void updateBadge();
    abandonPendingCommands();
    void showRequests([]);
    void showRecording({ tab: null, isRecorded: false });
  });
  unmarkRestoredPages();
  void updateBadge();
}
