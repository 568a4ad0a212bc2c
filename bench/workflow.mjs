// Twenty steps in one call, on a page that is ready.
import { assert } from '../tests/harness/index.mjs';
import { tokensOf, typical } from './measure.mjs';

const ROWS = Array.from({ length: 10 }, (_, n) => n);
const PAGE = `${ROWS.map((n) => `<p><input aria-label="Field ${n}"><button onclick="saved.textContent++">Save ${n}</button>`).join('')}
  <p>Saved: <span id="saved">0</span>`;

export async function benchmarkWorkflow({ agent }) {
  await agent.open(PAGE);
  const stepsOf = (round) =>
    ROWS.flatMap((n) => [
      { do: { tool: 'form_input', ref: `Field ${n}`, value: `Round ${round}` } },
      { do: { tool: 'computer', action: 'left_click', ref: `Save ${n}` } },
    ]);
  const { ms, result } = await typical(5, (round) => agent.ok('workflow', { steps: stepsOf(round) }));
  assert.match(result, /Saved: 50/);
  return { 'ten fields and ten clicks': { ms, tokens: tokensOf(result) } };
}
