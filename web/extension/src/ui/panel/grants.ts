// The rules that grant a site, each with a way to take it back.
import type { RuleSetOverview, SiteRule } from '../../../../protocol';
import { button, h, region, show, toast } from '../common/dom';
import { tell } from '../common/worker-client';

function row(set: string, { site, access }: SiteRule): HTMLElement {
  const name = site === '*' ? 'Any site' : site;
  const notes = [access === 'readOnly' && 'read only', set !== 'agents' && `for ${set}`].filter(Boolean).join(', ');
  const takeBack = async () => {
    if (await tell({ do: 'takeBackRule', set, site })) toast(`Removed the rule for ${name}.`);
  };
  return h(
    'li',
    { class: 'line' },
    h('span', { class: 'grow' }, name, ' ', h('small', {}, notes)),
    button('Take back', `take back ${set} ${site}`, takeBack, { class: 'small', 'aria-label': `Take back ${name}` }),
  );
}

export function showGrants(sets: RuleSetOverview[]): void {
  const rows = sets.flatMap(({ name, rules }) =>
    rules.filter(({ access }) => access !== 'deny').map((rule) => row(name, rule)),
  );
  region('grants-section').hidden = rows.length === 0;
  show(region('grants'), ...rows);
}
