// The table of site rules.
import type { RuleSetOverview, SiteAccess, SiteRule } from '../../../../protocol';
import { button, byId, h, onSubmit, render } from '../common/dom';
import { sendCommand } from '../common/worker-client';

const ACCESS: Record<SiteAccess, string> = { allow: 'Allow', readOnly: 'Read only', deny: 'Deny' };
const COLUMNS = ['Site', 'Access', 'Skip confirmations', 'Show secrets'];

/** This count is part of each control's attributes, so that `render` resets a control whose change the hub rejected. */
let rejectedChanges = 0;

function row(set: string, rule: SiteRule): HTMLElement {
  const { site, access } = rule;
  const common = (name: string) => ({
    'data-key': `${set} ${site} ${name}`,
    'data-rule': JSON.stringify([rule, rejectedChanges]),
    'aria-label': `${name}: ${site}`,
  });
  const change = async (changes: Partial<SiteRule>) => {
    if (!(await sendCommand({ do: 'setRule', set, rule: { ...rule, ...changes } }))) rejectedChanges++;
  };
  const options = Object.entries(ACCESS).map(([value, label]) =>
    h('option', { value, selected: value === access }, label),
  );
  const select = h('select', { ...common('Access'), class: access }, ...options);
  select.onchange = () => change({ access: select.value as SiteAccess });
  const checkbox = (name: string, flag: 'unattended' | 'revealSecrets', applies: boolean) => {
    const box = h('input', { ...common(name), type: 'checkbox', checked: applies && rule[flag], disabled: !applies });
    box.onchange = () => change({ [flag]: box.checked });
    return box;
  };
  const forget = () => sendCommand({ do: 'forgetRule', set, site });
  const controls = [
    select,
    checkbox('Skip confirmations', 'unattended', access === 'allow'),
    checkbox('Show secrets', 'revealSecrets', access !== 'deny'),
    button('Forget', `${set} ${site} forget`, forget, { class: 'small', 'aria-label': `Forget ${site}` }),
  ];
  const name = h('th', { scope: 'row' }, site === '*' ? '* (any other site)' : site);
  return h('tr', {}, name, ...controls.map((control) => h('td', {}, control)));
}

function table({ name, rules }: RuleSetOverview, isOnlySet: boolean): HTMLElement {
  const heading = !isOnlySet && h('h3', {}, `For ${name}`);
  if (rules.length === 0)
    return h('div', {}, heading, h('p', { class: 'empty' }, 'No rules yet: you are asked about each site.'));
  const head = h('tr', {}, ...COLUMNS.map((column) => h('th', { scope: 'col' }, column)), h('td', {}));
  const body = h('tbody', {}, ...rules.map((rule) => row(name, rule)));
  return h('div', {}, heading, h('table', {}, h('thead', {}, head), body));
}

export function renderSites(sets: RuleSetOverview[]): void {
  render(byId('rules'), ...sets.map((set) => table(set, sets.length === 1)));
  render(byId('new-set'), ...sets.map(({ name }) => h('option', { value: name }, `for ${name}`)));
  byId('new-set').hidden = sets.length < 2;
}

export function setUpRuleForm(): void {
  onSubmit('new-site', async (site, field) => {
    const access = byId('new-access', HTMLSelectElement).value as SiteAccess;
    const rule = { site, access, unattended: false, revealSecrets: false };
    if (await sendCommand({ do: 'setRule', set: byId('new-set', HTMLSelectElement).value, rule })) field.value = '';
  });
}
