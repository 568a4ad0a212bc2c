// The numbered steps of a recording or a saved macro.
import type { MacroStep, StepEdit } from '../../../../protocol';
import { button, h } from './dom';

export interface StepEditor {
  /** Identifies the recording or macro, for the keys of the buttons. */
  key: string;
  edit: (step: MacroStep, edit: StepEdit) => unknown;
}

function controls(step: MacroStep, number: number, { key, edit }: StepEditor): HTMLElement {
  const { id, what, isOptional } = step;
  const toggle = () => edit(step, isOptional ? 'makeRequired' : 'makeOptional');
  return h(
    'span',
    { class: 'edits' },
    isOptional !== null &&
      button('Optional', `optional ${key} ${id} ${what}`, toggle, {
        class: 'small link',
        'aria-pressed': String(isOptional),
        'aria-label': `Step ${number} is optional`,
        title: 'A run skips an optional step if its element is not there',
      }),
    button('×', `drop ${key} ${id} ${what}`, () => edit(step, 'drop'), {
      class: 'small link',
      'aria-label': `Drop step ${number}`,
      title: 'Drop this step',
    }),
  );
}

/** Shows only the last `limit` steps. */
export function macroSteps(steps: MacroStep[], editor?: StepEditor, limit = Infinity): HTMLElement | false {
  const rows = steps.map((step, index) =>
    h(
      'li',
      { class: step.isGap ? 'gap' : undefined },
      h('span', { class: 'number' }, String(index + 1)),
      h('p', {}, step.what),
      editor && controls(step, index + 1, editor),
    ),
  );
  return rows.length > 0 && h('ul', { class: 'macro-steps', 'aria-label': 'Steps' }, ...rows.slice(-limit));
}

export function checkList(checks: string[]): HTMLElement {
  const text = checks.length
    ? `A run succeeds only if ${checks.join(', and ')}.`
    : 'Nothing was recorded that shows success, so look at the tab after a run.';
  return h('p', { class: 'detail' }, text);
}
