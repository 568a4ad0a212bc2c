import { showAgents } from '../common/agents';
import { copy, region } from '../common/dom';
import { mcpConfig } from '../common/mcp-config';
import { showRequests } from '../common/requests';
import { showStatus } from '../common/status';
import { keepShowing } from '../common/worker-client';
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
