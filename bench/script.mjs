// What a script costs to start, what it adds to each call, and fifty rows of work.
import { assert } from '../tests/harness/index.mjs';
import { tokensOf, typical } from './measure.mjs';

const ROWS = Array.from(
  { length: 50 },
  (_, n) => `<tr><td>${n}<td><button>Keep ${n}</button> <button>Drop ${n}</button>`,
);
const PAGE = `<table><tr><th>Number<th>Action${ROWS.join('')}</table><p>Pressed: <span id="pressed">0</span>
  <script>onclick = () => pressed.textContent++</script>`;
const WORK = `for (const { Number: n } of (await extract()).rows)
  await computer({ action: 'left_click', ref: (n % 3 ? 'Keep ' : 'Drop ') + n });
return (await find({ query: 'Pressed' })).matches[0].text`;
const REPEATS = 200;

export async function benchmarkScript({ agent }) {
  await agent.open(PAGE);
  /** The time of one call, from a run of many. */
  const each = async (work) => ({ ms: Math.round(((await typical(5, work)).ms / REPEATS) * 100) / 100 });
  const repeated = (tool, args) => async () => {
    for (let n = 0; n < REPEATS; n++) await agent.ok(tool, args);
  };
  const loop = `for (let n = 0; n < ${REPEATS}; n++) await tabs_context()`;
  const rows = await typical(3, () => agent.ok('run_script', { code: WORK }));
  assert.match(rows.result, /Pressed: 150/);
  return {
    'a script that returns 1': await each(repeated('run_script', { code: '1' })),
    'tabs_context from the agent': await each(repeated('tabs_context')),
    'tabs_context from a script': await each(() => agent.ok('run_script', { code: loop })),
    'fifty rows, with the code': { ms: rows.ms, tokens: tokensOf(WORK + rows.result) },
  };
}
