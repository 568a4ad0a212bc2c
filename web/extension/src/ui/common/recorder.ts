// The Record button, the offer to grant a site, and the recording while it runs.
import type { RecordingGrant, RecordingOverview } from '../../../../protocol';
import type { UiState } from '../../shared/messages';
import { showTab } from '../../shared/show-tab';
import { button, byId, h, render } from './dom';
import { macroSteps } from './macro-steps';
import { sendCommand } from './worker-client';

export interface RecorderOptions {
  /** How many of the latest steps to show. */
  steps: number;
  /** Given by the popup, which leaves the review of a recording to the side panel. */
  openPanel?: () => unknown;
}

const ALWAYS_NOTE = '“Always allow” also lets agents read pages and act there, signed in as you.';

/** Set when the person has pressed Record on a site that has no grant. */
let offer: { tabId: number; site: string } | undefined;

async function start(tabId: number, grant: RecordingGrant | null): Promise<void> {
  const site = (await sendCommand({ do: 'startRecording', tabId, grant }))?.ungrantedSite;
  offer = site ? { tabId, site } : undefined;
  await sendCommand({ do: 'look' });
}

function grantButtons(tabId: number, site: string): HTMLElement[] {
  const allow = (always: boolean) => () => start(tabId, { site, always });
  return [
    button('Allow for this recording', `allow ${tabId} ${site}`, allow(false), { class: 'primary' }),
    button('Always allow', `always ${tabId} ${site}`, allow(true)),
  ];
}

function offerCard(tabId: number, site: string): HTMLElement {
  const cancel = () => ((offer = undefined), sendCommand({ do: 'look' }));
  return h(
    'div',
    { class: 'card recorder offer' },
    h('h3', {}, `${site} is not allowed yet`),
    h('p', { class: 'detail' }, ALWAYS_NOTE),
    h('div', { class: 'choices' }, ...grantButtons(tabId, site), button('Cancel', 'cancel offer', cancel)),
  );
}

function startRow(tab: chrome.tabs.Tab | undefined, isPaused: boolean): HTMLElement {
  const id = /^https?:/.test(tab?.url ?? '') ? tab?.id : undefined;
  const hint = id === undefined ? 'Open a site to record a macro.' : 'Do a task once, replay it later.';
  const label = h('span', { class: 'line' }, h('span', { class: 'dot live' }), 'Record');
  const press = () => id !== undefined && start(id, null);
  return h(
    'div',
    { class: 'line' },
    button(label, `record ${id}`, press, { disabled: id === undefined || isPaused }),
    h('p', { class: 'detail grow' }, hint),
  );
}

function liveCard(recording: RecordingOverview, isInView: boolean, options: RecorderOptions): HTMLElement {
  const { tab, site, asked, steps, ungrantedSite } = recording;
  const stop = () => {
    // The command is not awaited, because Chrome opens the panel only straight after a click.
    void sendCommand({ do: 'stopRecording' });
    options.openPanel?.();
  };
  return h(
    'div',
    { class: 'card recorder live' },
    h(
      'div',
      { class: 'line' },
      h('span', { class: 'dot live' }),
      h('h3', { class: 'grow' }, 'Recording', h('small', {}, site)),
      button('Stop recording', 'stop recording', stop, { class: 'small primary' }),
    ),
    asked && h('p', {}, `${asked[0]} asked you to show: “${asked[1]}”`),
    !isInView &&
      h(
        'div',
        { class: 'line' },
        h('p', { class: 'detail grow' }, 'Only the tab where you began is recorded.'),
        button('Show the tab', `recorded tab ${tab}`, () => showTab(tab), { class: 'small' }),
      ),
    ungrantedSite && h('p', { class: 'warning' }, `Nothing is recorded on ${ungrantedSite}, which is not allowed.`),
    ungrantedSite && h('p', { class: 'detail' }, ALWAYS_NOTE),
    ungrantedSite && h('div', { class: 'choices' }, ...grantButtons(tab, ungrantedSite)),
    macroSteps(steps, undefined, options.steps) || h('p', { class: 'detail' }, 'Do the task in the tab, then stop.'),
  );
}

function reviewCard(openPanel: () => unknown): HTMLElement {
  return h(
    'div',
    { class: 'card recorder line' },
    h('h3', { class: 'grow' }, 'Your recording is not saved yet'),
    button('Review it', 'review', openPanel, { class: 'small primary' }),
  );
}

export async function renderRecorder({ overview, pause }: UiState, options: RecorderOptions): Promise<void> {
  const [current] = await chrome.tabs.query({ active: true, currentWindow: true });
  const recording = overview?.recording;
  if (recording || offer?.tabId !== current?.id) offer = undefined;
  const card = () => {
    if (recording?.isLive) return liveCard(recording, recording.tab === current?.id, options);
    if (recording) return options.openPanel && reviewCard(options.openPanel);
    return offer ? offerCard(offer.tabId, offer.site) : startRow(current, Boolean(pause.cause));
  };
  byId('recorder-section').hidden = !overview;
  render(byId('recorder'), card());
}
