// The top of every page: the connection status, the pause switch, and banners for anything that blocks agents.
import type { UiState } from '../../shared/messages';
import { button, byId, h, render } from './dom';
import { sendCommand } from './worker-client';

const code = (text: string) => h('code', {}, text);

function summary({ connection, pause, overview }: UiState): [tone: string, text: string] {
  if (pause.cause) return ['off', 'Paused'];
  switch (connection.kind) {
    case 'connected':
      return [overview?.configProblem ? 'bad' : 'good', overview ? `Connected as ${overview.profile}` : 'Connected'];
    case 'noHub':
      return ['off', 'Waiting for an agent'];
    default:
      return ['bad', 'Not paired'];
  }
}

function banner(tone: string, title: string, ...body: (Node | string)[]): HTMLElement {
  return h('div', { class: `banner ${tone}` }, h('strong', {}, title), h('p', {}, ...body));
}

function pauseBanner({ pause }: UiState): HTMLElement | undefined {
  if (!pause.cause) return undefined;
  const why = pause.cause === 'debuggerBar' ? "You cancelled Chrome's debugging bar. " : '';
  const notice = banner('off', 'Agents are paused', `${why}They can see and do nothing, in any profile.`);
  notice.append(
    button('Resume', 'resume', () => sendCommand({ do: 'setPaused', paused: false }), { class: 'primary' }),
  );
  return notice;
}

function connectionBanner({ connection, overview }: UiState): HTMLElement | undefined {
  const pair = ['Run ', code('tabwright pair'), ' and paste its code under Connection in the settings.'];
  const { version_name: version } = chrome.runtime.getManifest();
  switch (connection.kind) {
    case 'unpaired':
      return banner('bad', 'This extension is not paired yet', ...pair);
    case 'refused':
      return banner('bad', `Tabwright on port ${connection.port} does not know this extension`, ...pair);
    case 'noHub': {
      const advice = [
        'It starts with the first agent. If one is running, ',
        code('tabwright doctor'),
        ' finds the fault.',
      ];
      return banner('off', 'Tabwright is not running', ...advice);
    }
    case 'connected':
      if (overview?.configProblem) return banner('bad', 'The settings have a mistake', overview.configProblem);
      if (connection.hubVersion === version) return undefined;
      return banner(
        'warn',
        `The extension is ${version}, but Tabwright is ${connection.hubVersion}`,
        'Update the older one. For an unpacked extension, run ',
        code('tabwright extension'),
        '.',
      );
  }
}

export function renderStatus(state: UiState): void {
  const [tone, text] = summary(state);
  render(byId('status'), h('span', { class: `dot ${tone}` }), h('span', {}, text));
  render(byId('banners'), pauseBanner(state), connectionBanner(state));
  const control = byId('switch', HTMLButtonElement);
  const isOn = !state.pause.cause;
  control.ariaChecked = String(isOn);
  control.disabled = false;
  control.onclick = () => sendCommand({ do: 'setPaused', paused: isOn });
}
