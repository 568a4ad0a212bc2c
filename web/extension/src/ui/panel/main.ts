import { showAgents } from '../common/agents';
import { region } from '../common/dom';
import { showRequests } from '../common/requests';
import { showStatus } from '../common/status';
import { keepShowing } from '../common/worker-client';
import { showGrants } from './grants';
import { followHistory, takeSearches } from './history';

region('settings').onclick = () => chrome.runtime.openOptionsPage();
takeSearches();

void keepShowing((view) => {
  showStatus(view);
  showRequests(view.requests);
  showGrants(view.overview?.ruleSets ?? []);
  followHistory(view.overview);
  return showAgents(view, { tabs: 4, steps: 6 });
});
