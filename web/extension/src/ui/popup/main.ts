import { renderAgents } from '../common/agents';
import { copy, byId } from '../common/dom';
import { mcpConfig } from '../common/mcp-config';
import { renderRequests } from '../common/requests';
import { renderStatus } from '../common/status';
import { pollState } from '../common/worker-client';
import { renderGroups } from './groups';

byId('settings').onclick = () => chrome.runtime.openOptionsPage();
byId('open-panel').onclick = async () => {
  const { id } = await chrome.windows.getCurrent();
  if (id !== undefined) await chrome.sidePanel.open({ windowId: id });
};

void pollState((state) => {
  renderStatus(state);
  renderRequests(state.requests);
  const config = mcpConfig(state.overview);
  byId('copy-config').onclick = () => copy(config, 'the MCP config');
  return Promise.all([renderAgents(state, { tabs: 3, steps: 3 }), renderGroups()]);
});
