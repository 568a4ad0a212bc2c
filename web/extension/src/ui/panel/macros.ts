// The saved macros. One at a time is open, with its steps, a form to run it, and the result of its latest run.
import type { MacroInput, MacroName, MacroOverview, Overview, RunOverview, RunState } from '../../../../protocol';
import type { UiCommand } from '../../shared/messages';
import { showTab } from '../../shared/show-tab';
import { button, byId, h, render } from '../common/dom';
import { checkList, macroSteps, type StepEditor } from '../common/macro-steps';
import { sendCommand } from '../common/worker-client';
import { forgetTyped, form, textField, typedIn } from './fields';

const PAGE_SIZE = 8;
const RESULTS: Record<RunState, [tone: string, text: string]> = {
  running: ['off', 'Running'],
  done: ['good', 'Done'],
  failed: ['bad', 'Failed, and changed nothing'],
  failedMidway: ['bad', 'Failed, but its steps may have had an effect'],
};

let opened: MacroOverview | undefined;
let isDeleting = false;
let showsReport = false;
let limit = PAGE_SIZE;

const keyOf = ({ site, name }: MacroName) => `${site}/${name}`;
const inputKey = (saved: MacroName, { name, isSecret }: MacroInput) =>
  `${isSecret ? 'secret' : 'input'} ${keyOf(saved)} ${name}`;
const refresh = () => sendCommand({ do: 'look' });

export async function openMacro(next: MacroOverview | undefined): Promise<void> {
  [opened, isDeleting] = [next, false];
  forgetTyped('secret ');
  await refresh();
}

const openFrom = async (command: UiCommand) => openMacro((await sendCommand(command))?.openedMacro ?? opened);

async function run(): Promise<void> {
  if (!opened) return;
  const { saved, inputs } = opened;
  const values = inputs.map((input): [string, string] => [
    input.name,
    typedIn(inputKey(saved, input), input.default ?? ''),
  ]);
  if (!(await sendCommand({ do: 'runMacro', saved, inputs: values }))) return;
  forgetTyped('secret ');
  for (const field of byId('macros').querySelectorAll<HTMLInputElement>('[type=password]')) field.value = '';
}

function inputField(saved: MacroName, input: MacroInput): HTMLElement {
  const [key, initial, required] = [inputKey(saved, input), input.default ?? '', input.default === null];
  const field = input.isSecret
    ? textField('input', key, '', { type: 'password', name: input.name, required })
    : textField('textarea', key, initial, { rows: '1', name: input.name, required });
  return h('label', {}, input.name, field);
}

function result({ state, summary, lines, tab }: RunOverview): HTMLElement {
  const toggle = () => ((showsReport = !showsReport), refresh());
  const attributes = { class: 'small link', 'aria-expanded': String(showsReport) };
  const [tone, text] = RESULTS[state];
  return h(
    'div',
    { class: `result ${tone}`, role: 'status' },
    h(
      'div',
      { class: 'line' },
      h('strong', { class: 'grow' }, text),
      state === 'running' && button('Cancel', 'cancel run', () => sendCommand({ do: 'cancelRun' }), { class: 'small' }),
      tab !== null && button('Show the tab', `run tab ${tab}`, () => showTab(tab), { class: 'small' }),
    ),
    summary && h('p', {}, summary),
    lines.length > 0 && button('What each step did', 'run report', toggle, attributes),
    ...(showsReport ? lines : []).map((line) => h('p', { class: 'detail' }, line)),
  );
}

function details({ saved, steps, inputs, checks }: MacroOverview, isBusy: boolean): HTMLElement {
  const key = keyOf(saved);
  const editor: StepEditor = {
    key,
    edit: ({ id, what }, edit) => openFrom({ do: 'editMacro', saved, step: id, shown: what, edit }),
  };
  const remove = isDeleting
    ? button('Delete for good', `delete ${key}`, () => sendCommand({ do: 'deleteMacro', saved }), { class: 'danger' })
    : button('Delete', `ask delete ${key}`, () => ((isDeleting = true), refresh()));
  return h(
    'div',
    { class: 'notes' },
    macroSteps(steps, editor),
    checkList(checks),
    form(
      `run ${key}`,
      run,
      ...inputs.map((input) => inputField(saved, input)),
      h('div', { class: 'choices' }, h('button', { class: 'primary', disabled: isBusy }, 'Run'), remove),
    ),
  );
}

function card(saved: MacroName, latestRun: RunOverview | null): HTMLElement {
  const key = keyOf(saved);
  const shown = opened && keyOf(opened.saved) === key ? opened : undefined;
  const toggle = () => (shown ? openMacro(undefined) : openFrom({ do: 'readMacro', saved }));
  const summary = h('span', {}, h('strong', {}, saved.name), h('small', {}, saved.site));
  return h(
    'li',
    { class: 'card macro' },
    button(summary, `macro ${key}`, toggle, { 'aria-expanded': String(Boolean(shown)) }),
    shown && details(shown, latestRun?.state === 'running'),
    latestRun && keyOf(latestRun.saved) === key && result(latestRun),
  );
}

export function renderMacros(overview: Overview | undefined): void {
  const { macros = [], run: latestRun = null } = overview ?? {};
  const pinned = [opened?.saved, latestRun?.saved].flatMap((saved) => (saved ? [keyOf(saved)] : []));
  const listed = macros.filter((saved, index) => index < limit || pinned.includes(keyOf(saved)));
  const showMore = () => ((limit += PAGE_SIZE), refresh());
  const more =
    listed.length < macros.length &&
    h('li', {}, button('Show more macros', 'more macros', showMore, { class: 'small link' }));
  byId('macros-section').hidden = macros.length === 0;
  render(byId('macros'), ...listed.map((saved) => card(saved, latestRun)), more);
}
