import { showAgents } from '../pages/agents';
import { copy, region } from '../pages/dom';
import { mcpConfig } from '../pages/mcp-config';
import { showRequests } from '../pages/requests';
import { showStatus } from '../pages/status';
import { keepShowing } from '../pages/worker-link';
import { showGroups } from './groups';

region('settings').onclick = () => chrome.runtime.openOptionsPage();
region('open-panel').onclick = async () => {
  const { id } = await chrome.windows.getCurrent();
  if (id !== undefined) await chrome.sidePanel.open({ windowId: id });
};

void keepShowing((view) => {
  showStatus(view);
  showRequests(view.requests);
  const config = mcpConfig(view.overview);
  region('copy-config').onclick = () => copy(config, 'the MCP config');
  return Promise.all([showAgents(view, { tabs: 3, steps: 3 }), showGroups()]);
});
