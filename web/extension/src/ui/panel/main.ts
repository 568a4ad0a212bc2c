import { renderAgents } from '../common/agents';
import { byId } from '../common/dom';
import { renderRecorder } from '../common/recorder';
import { renderRequests } from '../common/requests';
import { renderStatus } from '../common/status';
import { pollState } from '../common/worker-client';
import { renderDraft } from './draft';
import { renderGrants } from './grants';
import { refreshHistory, setUpHistorySearch } from './history';
import { renderMacros } from './macros';

byId('settings').onclick = () => chrome.runtime.openOptionsPage();
setUpHistorySearch();

void pollState((state) => {
  renderStatus(state);
  renderRequests(state.requests);
  renderGrants(state.overview?.ruleSets ?? []);
  refreshHistory(state.overview);
  renderDraft(state.overview);
  renderMacros(state.overview);
  return Promise.all([renderAgents(state, { tabs: 4, steps: 6 }), renderRecorder(state, { steps: Infinity })]);
});
