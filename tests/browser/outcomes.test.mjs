// A macro's outcome: what is recorded, which rows count as done, optional steps, and choosing steps.
import { assert, test } from '../harness/index.mjs';

const macroIn = (reply) => JSON.parse(reply.match(/^\{.*\}$/m)[0]);
const posted = (site, path) => site.requestsTo(path).map(({ body }) => body);

/** Records typing "Ada" and pressing Save, and returns the macro and a function that replays it for a name. */
async function record(agent, url, before = async () => {}) {
  await agent.ok('navigate', { url });
  await before();
  await agent.ok('form_input', { ref: 'Name', value: 'Ada' });
  await agent.click('Save');
  const macro = macroIn(await agent.ok('workflow', { action: 'export', inputs: { name: 'Ada' } }));
  return { macro, replay: (name, which = macro) => agent.call('workflow', { macro: which, inputs: { name } }) };
}

const asVersion1 = (macro) => ({
  ...macro,
  version: 1,
  steps: macro.steps.map((step) => ({ do: { ...step.do, expect: undefined } })),
});

async function assertFails(reply, said) {
  const { code, text } = await reply;
  assert.equal(code, 'unexpected_outcome', text);
  assert.match(text.split('\n')[0], said);
}

async function assertPasses(reply) {
  const { failed, text } = await reply;
  assert.ok(!failed, text);
  return text;
}

test('a form that the server shows again, or sends elsewhere, has failed', async ({ agent, site }) => {
  const form = (note) => `<h1>New customer</h1><p class="alert-danger">This is a test system</p>${note}
    <form method="post" action="/customers"><input name="name" aria-label="Name" pattern="[^!]*"><button>Save</button></form>`;
  let id = 16;
  site.route('/customers', ({ body }, response) => {
    const name = new URLSearchParams(body).get('name');
    if (name === 'Taken') return form('<ul class="errorlist"><li>Dieser Name ist vergeben</ul>');
    if (name === 'Silent') return form('');
    const location = name === 'Later' ? '/queue' : `/customers/${++id}`;
    const message = `Customer ${name} was added as no. ${id} on ${id % 2 ? 'Friday' : 'Monday'}`;
    site.route(location, name === 'Later' ? '<h1>Queue</h1>' : `<p class="flash success">${message}</p>`);
    response.writeHead(303, { location }).end();
  });
  const { macro, replay } = await record(agent, site.route('/new', form('')));
  assert.equal(macro.version, 2);
  assert.deepEqual(macro.steps[1].do.expect, {
    requests: [{ method: 'POST', path: '/customers', status: 303 }],
    url: '/customers/*',
    message: 'was added as no',
  });
  assert.match(await assertPasses(replay('Trial and Error Ltd')), /as recorded/);
  await assertFails(replay('Taken'), /the page says "Dieser Name ist vergeben"/);
  await assertFails(replay('Silent'), /POST \/customers got 200, not 303/);
  await assertFails(replay('Later'), /the tab is at \S+\/queue, not at \/customers\/\*/);
  await assertFails(replay('Bo!'), /The form was not sent/);

  await assertPasses(replay('Bo', asVersion1(macro)));
  await assertFails(replay('Taken', asVersion1(macro)), /vergeben/);
});

test("a saved page's own words are no refusal", async ({ agent, site }) => {
  site.route('/save', ({ body }, response) => {
    const content = body.includes('Ada') ? '' : '<h2><span id="Errors">Errors</span></h2><p>It could not be saved';
    response.writeHead(302, { location: site.route('/article', `<h1>Article</h1>${content}`) }).end();
  });
  const form = '<form method="post" action="/save"><input name="name" aria-label="Name"><button>Save</button></form>';
  await assertPasses((await record(agent, site.page(form))).replay('Bo'));
});

test('an app that gets a 422, throws, or says something else has failed', async ({ agent, site }) => {
  site.route('/log', (_, response) => response.writeHead(500).end());
  site.route('/api', ({ body }, response) => {
    if (body === 'Bad') return response.writeHead(422).end('{}');
    return { Odd: {}, Vague: { said: ['Kein Platz'] } }[body] ?? { said: [`Willkommen, ${body}`] };
  });
  const page = (more) => `<input aria-label="Name" id="who"><button id="save">Save</button><p id="out"></p><script>
    setInterval(() => { throw new Error('A broken advertisement') }, 20);
    save.onclick = async () => {
      ${more}
      const { said } = await (await fetch('/api', { method: 'POST', body: who.value })).json();
      out.textContent = said[0];
    };</script>`;
  const { macro, replay } = await record(agent, site.route('/app', page(`fetch('/log', { method: 'POST' });`)));
  const { ignore, ...outcome } = macro.steps[1].do.expect;
  assert.deepEqual(outcome, { requests: [{ method: 'POST', path: '/api', status: 200 }], message: 'Willkommen' });
  assert.ok(ignore.includes('POST /log'));
  await assertPasses(replay('Bo'));
  await assertFails(replay('Bad'), /POST \/api got 422; the page threw "Uncaught.*TypeError/);
  await assertFails(replay('Vague'), /does not say "Willkommen"; the page says "Kein Platz"/);

  site.route('/app', page(''));
  await assertPasses(replay('Bo', asVersion1(macro)));
  await assertFails(replay('Bad', asVersion1(macro)), /got 422/);
  await assertFails(replay('Odd', asVersion1(macro)), /the page threw/);
});

test('a toast counts even if it is gone when the action has settled', async ({ agent, site }) => {
  const url = site.page(`<input aria-label="Name" id="who"><button id="save">Save</button><p role="status" id="out"></p>
    <script>save.onclick = async () => {
      out.textContent = 'Saving...';
      await fetch('/api', { method: 'POST' });
      out.textContent = who.value === 'Bad' ? 'It could not be saved' : 'Changes saved';
      setTimeout(() => (out.textContent = ''), 400);
    };</script>`);
  const { macro, replay } = await record(agent, url);
  assert.equal(macro.steps[1].do.expect.message, 'Changes saved');
  await assertPasses(replay('Bo'));
  await assertFails(replay('Bad', asVersion1(macro)), /could not be saved/);
});

test('a recording that the site refused is not taken for success', async ({ agent, site }) => {
  site.route('/api', (_, response) => response.writeHead(422).end());
  await agent.open(`<button onclick="fetch('/api', { method: 'POST' })">Save</button>`);
  await agent.click('Save');
  const exported = await agent.ok('workflow', { action: 'export' });
  assert.match(exported, /warning: the last step ended in POST \/api 422/);
  await agent.fails('unexpected_outcome', 'workflow', { macro: macroIn(exported) });

  site.route('/form', '<p class="error">Closed today</p>');
  await agent.ok('done');
  await agent.open('<form method="post" action="/form"><button>Save</button></form>');
  await agent.click('Save');
  await agent.fails('unexpected_outcome', 'workflow', {
    macro: macroIn(await agent.ok('workflow', { action: 'export' })),
  });
});

test('a one-time dialog becomes optional, costs no wait, and is closed if it comes late', async ({ agent, site }) => {
  const serve = (opening) =>
    site.route(
      '/app',
      `<dialog id="hello"><h2>Welcome</h2><button onclick="hello.close()">OK</button></dialog>
      <input aria-label="Name" id="who"><button onclick="fetch('/api', { method: 'POST', body: who.value })">Save</button>
      <h2>Other</h2><button onclick="fetch('/wrong', { method: 'POST' })">OK</button><script>${opening}</script>`,
    );
  const { macro, replay } = await record(agent, serve('hello.showModal()'), () => agent.click('#hello button'));
  assert.deepEqual(
    macro.steps.map((step) => step.do.optional),
    [true, undefined, undefined],
  );
  assert.match(await assertPasses(replay('Bo')), /^1 clicked button "OK"/m);
  serve('');
  const began = performance.now();
  assert.match(await assertPasses(replay('Cy')), /^1 skipped/m);
  assert.ok(performance.now() - began < 2500);
  serve('who.onchange = who.oninput = () => setTimeout(() => hello.showModal(), 100)');
  assert.match(await assertPasses(replay('Di')), /^1 skipped[^]*^1 clicked button "OK"/m);
  assert.deepEqual([posted(site, '/api'), posted(site, '/wrong')], [['Ada', 'Bo', 'Cy', 'Di'], []]);
});

test('steps are listed and chosen, and a part of a URL becomes an input', async ({ agent, site }) => {
  await agent.open('<button>Elsewhere</button>');
  await agent.click('Elsewhere');
  const page = `<button>Help</button><input type="password" aria-label="Pin">
    <button onclick="fetch('/api', { method: 'POST', body: location.search })">Save</button>`;
  await agent.ok('navigate', { url: `${site.route('/edit', page)}?title=Green+tea&id=7` });
  await agent.click('Help');
  await agent.ok('form_input', { ref: 'Pin', value: 'tulip-garden' });
  await agent.click('Save');
  const listed = await agent.ok('workflow', { action: 'steps' });
  assert.match(listed, /^2 computer left_click button "Elsewhere"$[^]*^6 .*button "Save" → POST \/api 200$/m);
  assert.doesNotMatch(listed, /tulip/);
  await agent.fails('bad_arguments', 'workflow', { action: 'export', keep: '3-9' });
  await agent.fails('bad_arguments', 'workflow', { action: 'export', keep: '3?' });

  const inputs = { title: 'Green tea', id: 7 };
  assert.match(await agent.ok('workflow', { action: 'save', name: 'edit', keep: '4?,6', inputs }), /\(1 optional\)/);
  assert.match(await agent.ok('workflow', { action: 'steps', name: 'edit' }), /^1\? .*"Help"$\n^2 .*"Save"/m);
  await agent.ok('workflow', { name: 'edit', inputs: { title: 'R&D #1/é', id: 8 } });
  assert.deepEqual(Object.fromEntries(new URLSearchParams(posted(site, '/api')[1])), { title: 'R&D #1/é', id: '8' });
});

test('a number at the end of a word in a URL becomes an input, unless it ends two words', async ({ agent, site }) => {
  const urlOf = async (path) => {
    const macro = {
      kind: 'tabwright-macro',
      version: 2,
      startUrl: site.url(path),
      steps: [{ waitFor: { text: 'a' } }],
    };
    const { failed, text } = await agent.call('workflow', { action: 'export', macro, inputs: { id: '7' } });
    return failed ? text : macroIn(text).startUrl.replace(site.url('/'), '/');
  };
  assert.equal(await urlOf('/t/issue7?a=b17'), '/t/issue{{input:id}}?a=b17');
  assert.equal(await urlOf('/v7/issue?id=7'), '/v7/issue?id={{input:id}}');
  assert.match(await urlOf('/v7/issue7'), /several places/);
  assert.match(await urlOf('/t/issue17/a3f7'), /no URL has it/);
});
