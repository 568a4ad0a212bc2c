import { showAgents } from '../pages/agents';
import { region } from '../pages/dom';
import { showRequests } from '../pages/requests';
import { showStatus } from '../pages/status';
import { keepShowing } from '../pages/worker-link';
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
