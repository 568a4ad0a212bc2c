// The rules that grant a site, each with a button that removes it.
import type { RuleSetOverview, SiteRule } from '../../../../protocol';
import { button, h, byId, render, toast } from '../common/dom';
import { sendCommand } from '../common/worker-client';

function row(set: string, { site, access }: SiteRule): HTMLElement {
  const name = site === '*' ? 'Any site' : site;
  const notes = [access === 'readOnly' && 'read only', set !== 'agents' && `for ${set}`].filter(Boolean).join(', ');
  const takeBack = async () => {
    if (await sendCommand({ do: 'takeBackRule', set, site })) toast(`Removed the rule for ${name}.`);
  };
  return h(
    'li',
    { class: 'line' },
    h('span', { class: 'grow' }, name, ' ', h('small', {}, notes)),
    button('Take back', `take back ${set} ${site}`, takeBack, { class: 'small', 'aria-label': `Take back ${name}` }),
  );
}

export function renderGrants(sets: RuleSetOverview[]): void {
  const rows = sets.flatMap(({ name, rules }) =>
    rules.filter(({ access }) => access !== 'deny').map((rule) => row(name, rule)),
  );
  byId('grants-section').hidden = rows.length === 0;
  render(byId('grants'), ...rows);
}
