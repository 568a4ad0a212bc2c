import { byId, copy, region, show } from '../common/dom';
import { mcpConfig } from '../common/mcp-config';
import { showStatus } from '../common/status';
import { keepShowing } from '../common/worker-client';
import { takeConnectionSettings } from './connection';
import { showSites, takeNewRules } from './sites';
import { showUploads, takeNewFolders } from './uploads';
import { showWords, takeNewWords } from './words';

takeNewRules();
takeNewWords();
takeNewFolders();
takeConnectionSettings();

void keepShowing((view) => {
  const { overview, connection } = view;
  showStatus(view);
  // With a mistake in the file, what the hub holds is not what the person wrote.
  document.body.classList.toggle('no-settings', !overview || overview.configProblem !== null);
  showSites(overview?.ruleSets ?? []);
  showWords(overview?.listedWords ?? []);
  showUploads(overview?.uploadFolders ?? []);
  byId('reset', HTMLButtonElement).disabled = !overview;
  byId('profileName', HTMLInputElement).placeholder = overview?.profile ?? '';
  byId('port', HTMLInputElement).placeholder = connection.kind === 'connected' ? String(connection.port) : '';
  const config = mcpConfig(overview);
  show(region('config'), new Text(config));
  region('copy-config').onclick = () => copy(config, 'the MCP config');
});
