import { renderAgents } from '../common/agents';
import { copy, byId } from '../common/dom';
import { mcpConfig } from '../common/mcp-config';
import { renderRecorder } from '../common/recorder';
import { renderRequests } from '../common/requests';
import { renderStatus } from '../common/status';
import { pollState } from '../common/worker-client';
import { renderGroups } from './groups';

byId('settings').onclick = () => chrome.runtime.openOptionsPage();
async function openPanel(): Promise<void> {
  const { id } = await chrome.windows.getCurrent();
  if (id !== undefined) await chrome.sidePanel.open({ windowId: id });
}
byId('open-panel').onclick = openPanel;

void pollState((state) => {
  renderStatus(state);
  renderRequests(state.requests);
  const config = mcpConfig(state.overview);
  byId('copy-config').onclick = () => copy(config, 'the MCP config');
  return Promise.all([
    renderAgents(state, { tabs: 3, steps: 3 }),
    renderGroups(),
    renderRecorder(state, { steps: 3, openPanel }),
  ]);
});
