// The header that both pages share: the connection, the switch, and whatever stands in the agents' way.
import type { View } from '../../shared/messages';
import { button, byId, h, region, show } from './dom';
import { tell } from './worker-client';

const code = (text: string) => h('code', {}, text);

function summary({ connection, pause, overview }: View): [tone: string, text: string] {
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

function pauseBanner({ pause }: View): HTMLElement | undefined {
  if (!pause.cause) return undefined;
  const why = pause.cause === 'debuggerBar' ? "You cancelled Chrome's debugging bar. " : '';
  const notice = banner('off', 'Agents are paused', `${why}They can see and do nothing, in any profile.`);
  notice.append(button('Resume', 'resume', () => tell({ do: 'switch', paused: false }), { class: 'primary' }));
  return notice;
}

function connectionBanner({ connection, overview }: View): HTMLElement | undefined {
  const pair = ['Run ', code('tabwright pair'), ' and paste its code under Connection in the settings.'];
  const { version_name: version } = chrome.runtime.getManifest();
  switch (connection.kind) {
    case 'unpaired':
      return banner('bad', 'This extension is not paired yet', ...pair);
    case 'refused':
      return banner('bad', `Tabwright on port ${connection.port} does not know this extension`, ...pair);
    case 'noHub': {
      const remedy = [
        'It starts with the first agent. If one is running, ',
        code('tabwright doctor'),
        ' finds the fault.',
      ];
      return banner('off', 'Tabwright is not running', ...remedy);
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

export function showStatus(view: View): void {
  const [tone, text] = summary(view);
  show(region('status'), h('span', { class: `dot ${tone}` }), h('span', {}, text));
  show(region('banners'), pauseBanner(view), connectionBanner(view));
  const control = byId('switch', HTMLButtonElement);
  const isOn = !view.pause.cause;
  control.ariaChecked = String(isOn);
  control.disabled = false;
  control.onclick = () => tell({ do: 'switch', paused: isOn });
}
