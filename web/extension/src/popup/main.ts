import { copy, region } from '../pages/dom';
import { mcpConfig } from '../pages/mcp-config';
import { showStatus } from '../pages/status';
import { keepShowing } from '../pages/worker-link';
import { showAgents } from './agents';
import { showGroups } from './groups';
import { showRequests } from './requests';

region('settings').onclick = () => chrome.runtime.openOptionsPage();

void keepShowing((view) => {
  showStatus(view);
  showRequests(view.requests);
  const config = mcpConfig(view.overview);
  region('copy-config').onclick = () => copy(config, 'the MCP config');
  return Promise.all([showAgents(view), showGroups()]);
});
