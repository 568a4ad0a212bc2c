// What the hub needs for heavy work, and what it still holds afterwards.
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { assert } from '../tests/harness/index.mjs';
import { people, SPEC } from './extract.mjs';
import { timed } from './measure.mjs';

const ROWS = [20_000, 100_000];
const CLICKS = 1350;
/** Long enough for the hub to give back the memory that it has freed. */
const IDLE_MS = 3500;

const INBOX = `<button id="refresh" onclick="draw()">Refresh</button><div id="mails"></div><script>
  let last = 0;
  const mail = () => '<p><a href="/mail/' + ++last + '">Mail ' + last + '</a> <button>Delete</button>';
  const draw = () => (mails.innerHTML = Array.from({ length: 40 }, mail).join(''));
</script>`;

export async function benchmarkMemory({ agent, site, newAgent, tabwright }) {
  const [figures, { pid }] = [{}, tabwright.hub()];
  const megabytes = (name) => {
    const [, kilobytes] = readFileSync(`/proc/${pid}/status`, 'utf8').match(new RegExp(`^${name}:\\s+(\\d+)`, 'm'));
    return Math.round(kilobytes / 102.4) / 10;
  };
  async function measure(name, work) {
    // This resets the peak.
    writeFileSync(`/proc/${pid}/clear_refs`, '5');
    const { ms } = await timed(work);
    const peak = megabytes('VmHWM');
    await sleep(IDLE_MS);
    figures[name] = { ms, 'peak MB': peak, 'then MB': megabytes('VmRSS'), 'of which data': megabytes('RssAnon') };
  }

  await measure('one page and a click', () => agent.open(INBOX).then(() => agent.click('#refresh')));
  await measure(`${CLICKS} clicks that redraw, and closing the tab`, async () => {
    for (let n = 0; n < CLICKS; n++) await agent.click('#refresh');
    await agent.ok('tabs_close');
  });
  for (const rows of ROWS) {
    const reader = await newAgent();
    const url = site.page(people(rows));
    await measure(`${rows} rows: navigate`, () => reader.ok('navigate', { url, waitUntil: 'load' }));
    for (const ending of ['csv', 'xlsx']) {
      const extract = () => reader.ok('extract', { ...SPEC, output_file: `people.${ending}` });
      await measure(`${rows} rows: .${ending}`, async () =>
        assert.match(await extract(), RegExp(`saved ${rows} rows`)),
      );
    }
    await measure(`${rows} rows: the agent leaves`, () => reader.close());
  }
  return figures;
}
