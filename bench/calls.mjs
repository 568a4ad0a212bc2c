// What the everyday calls cost an agent in time and tokens.
import { assert, refOf } from '../tests/harness/index.mjs';
import { megabytesOf, tokensOf, typical } from './measure.mjs';

const DOCUMENTS = { article: 'book/ch04-01-what-is-ownership.html', reference: 'std/vec/struct.Vec.html' };
const FIELDS = ['Name', 'Email', 'Company', 'Address', 'City', 'Note'];

const FORM = `<button onclick="seats.textContent = ++seats.dataset.count + ' seats'">Add a seat</button>
  <p id="seats" data-count="0"></p>
  <form onsubmit="fetch('/book.txt', { method: 'POST' }).then((r) => r.text()).then((t) => (booked.textContent = t)); return false">
  ${FIELDS.map((name) => `<label>${name} <input></label>`).join('')}<button>Book</button></form><p id="booked"></p>`;

const cost = ({ ms, result }) => ({ ms, tokens: tokensOf(result) });

export async function benchmarkCalls({ agent, site, newAgent, tabwright }) {
  const start = await typical(5, async () => {
    const { tools } = await (await newAgent()).client.listTools();
    return JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
  });
  const figures = { 'start and tool list': cost(start) };

  site.route('/book.txt', 'Booked');
  const add = refOf(await agent.open(FORM), 'Add a seat');
  const click = await typical(21, () => agent.click(add));
  assert.match(click.result, /21 seats/);
  figures['click with its receipt'] = cost(click);

  const fields = FIELDS.map((ref) => ({ ref, value: `My ${ref}` }));
  const form = await typical(
    5,
    () => agent.ok('form_input', { fields, submit: true }),
    () => agent.open(FORM),
  );
  assert.match(form.result, /Booked/);
  figures['six fields and submit, in one call'] = cost(form);

  for (const [name, path] of Object.entries(DOCUMENTS)) {
    const open = (round) => agent.ok('navigate', { url: `${site.rustDocs(path)}?${round}` });
    figures[`${name}: navigate`] = cost(await typical(3, open));
    const whole = await typical(
      3,
      () => agent.ok('read_page', { max_chars: 5_000_000 }),
      (round) => open(-round),
    );
    figures[`${name}: whole outline`] = cost(whole);
    figures[`${name}: find`] = cost(await typical(3, () => agent.ok('find', { query: 'capacity' })));
    figures[`${name}: screenshot`] = {
      ms: (await typical(5, () => agent.ok('computer', { action: 'screenshot' }))).ms,
    };
  }
  figures['hub and one agent'] = { MB: Math.round(megabytesOf(tabwright.hub().pid) + megabytesOf(agent.pid)) };
  return figures;
}
