// A recording that has ended, which the person reviews, names and saves.
import type { OfferedInput, Overview, RecordingOverview } from '../../../../protocol';
import { button, byId, h, render, toast } from '../common/dom';
import { checkList, macroSteps, type StepEditor } from '../common/macro-steps';
import { sendCommand } from '../common/worker-client';
import { forgetTyped, form, textField, typedIn } from './fields';
import { openMacro } from './macros';

/** The latest overview. The form's handler outlives the one that it was rendered from. */
let latest: Overview | undefined;

const keyOf = ({ began }: RecordingOverview, field: string) => `draft ${began} ${field}`;
const nameOf = (draft: RecordingOverview) => typedIn(keyOf(draft, 'name'), draft.asked?.[1] ?? '').trim();

/** The name that the save button last offered to replace. */
let replacedName: string | undefined;

async function save(): Promise<void> {
  const draft = latest?.recording;
  if (!draft) return;
  const name = nameOf(draft);
  const inputs = draft.inputs.map(({ key, name }): [string, string] => [key, typedIn(keyOf(draft, key), name).trim()]);
  const saved = (await sendCommand({ do: 'saveRecording', name, inputs, replace: name === replacedName }))?.openedMacro;
  if (!saved) return;
  forgetTyped('draft ');
  toast(`Saved “${name}”.`);
  await openMacro(saved);
}

function inputRow(draft: RecordingOverview, { key, name, value, isInAddress }: OfferedInput): HTMLElement {
  const attributes = { 'aria-label': `Input name for “${value}”`, placeholder: 'fixed', maxlength: '40' };
  return h(
    'li',
    {},
    h('p', {}, `“${value}”`, isInAddress && h('small', {}, ' in the address')),
    textField('input', keyOf(draft, key), name, attributes),
  );
}

function card(draft: RecordingOverview, { macros }: Overview): HTMLElement {
  const { began, site, asked, interruption, steps, inputs, checks, warnings } = draft;
  const gaps = steps.filter(({ isGap }) => isGap).length;
  replacedName = macros.find((saved) => saved.site === site && saved.name === nameOf(draft))?.name;
  const edit: StepEditor = {
    key: String(began),
    edit: ({ id }, edit) => sendCommand({ do: 'editRecording', step: id, edit }),
  };
  const gapNote = `${gaps === 1 ? 'One step' : `${gaps} steps`} could not be recorded. A run stops there and asks you, unless you drop the step.`;
  const nameAttributes = { id: 'macro-name', required: true, maxlength: '60' };
  return h(
    'div',
    { class: 'card recorder' },
    h('h3', {}, `New macro for ${site}`),
    // One element holds the notes, so that the form below keeps its place and its focus as they come and go.
    h(
      'div',
      { class: 'notes' },
      interruption && h('p', { class: 'warning' }, `The recording ended because ${interruption}.`),
      asked && h('p', {}, `${asked[0]} is waiting, and gets the macro when you save it.`),
      macroSteps(steps, edit) || h('p', { class: 'detail' }, 'There are no steps.'),
      gaps > 0 && h('p', { class: 'warning' }, gapNote),
      ...warnings.map((warning) => h('p', { class: 'warning' }, warning)),
      steps.length > 0 && checkList(checks),
    ),
    form(
      `save ${began}`,
      save,
      inputs.length > 0 && h('h4', {}, 'Inputs ', h('small', {}, 'A value with no name stays fixed.')),
      inputs.length > 0 && h('ul', { class: 'offered' }, ...inputs.map((input) => inputRow(draft, input))),
      h('label', {}, 'Macro name', textField('input', keyOf(draft, 'name'), asked?.[1] ?? '', nameAttributes)),
      h(
        'div',
        { class: 'choices' },
        h('button', { class: 'primary', disabled: steps.length === 0 }, replacedName ? 'Replace macro' : 'Save macro'),
        button('Discard', `discard ${began}`, () => sendCommand({ do: 'discardRecording' }), { class: 'danger' }),
      ),
    ),
  );
}

export function renderDraft(overview: Overview | undefined): void {
  latest = overview;
  const draft = overview?.recording;
  render(byId('draft'), draft && !draft.isLive ? card(draft, overview) : undefined);
}
