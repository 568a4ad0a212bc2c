import { byId, copy, render } from '../common/dom';
import { mcpConfig } from '../common/mcp-config';
import { renderStatus } from '../common/status';
import { pollState } from '../common/worker-client';
import { setUpConnectionSettings } from './connection';
import { renderUploadFolders, renderWords, setUpListForms } from './lists';
import { renderSites, setUpRuleForm } from './sites';

setUpRuleForm();
setUpListForms();
setUpConnectionSettings();

void pollState((state) => {
  const { overview, connection } = state;
  renderStatus(state);
  // If config.toml has a mistake, the hub's settings are not the ones that the person wrote, so they are hidden.
  document.body.classList.toggle('no-settings', !overview || overview.configProblem !== null);
  renderSites(overview?.ruleSets ?? []);
  renderWords(overview?.listedWords ?? []);
  renderUploadFolders(overview?.uploadFolders ?? []);
  byId('reset', HTMLButtonElement).disabled = !overview;
  byId('profileName', HTMLInputElement).placeholder = overview?.profile ?? '';
  byId('port', HTMLInputElement).placeholder = connection.kind === 'connected' ? String(connection.port) : '';
  const config = mcpConfig(overview);
  render(byId('config'), new Text(config));
  byId('copy-config').onclick = () => copy(config, 'the MCP config');
});
