import { renderAgents } from '../common/agents';
import { byId } from '../common/dom';
import { renderRequests } from '../common/requests';
import { renderStatus } from '../common/status';
import { pollState } from '../common/worker-client';
import { renderGrants } from './grants';
import { refreshHistory, setUpHistorySearch } from './history';

byId('settings').onclick = () => chrome.runtime.openOptionsPage();
setUpHistorySearch();

void pollState((state) => {
  renderStatus(state);
  renderRequests(state.requests);
  renderGrants(state.overview?.ruleSets ?? []);
  refreshHistory(state.overview);
  return renderAgents(state, { tabs: 4, steps: 6 });
});
