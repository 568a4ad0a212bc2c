import { byId, copy } from '../common/dom';
import { renderStatus } from '../common/status';
import { pollState } from '../common/worker-client';

byId('copy-task').onclick = () => copy(byId('task').textContent, 'the task');

void pollState(async (state) => {
  renderStatus(state);
  byId('connected').hidden = state.connection.kind !== 'connected';
  byId('pinned').hidden = !(await chrome.action.getUserSettings()).isOnToolbar;
});
