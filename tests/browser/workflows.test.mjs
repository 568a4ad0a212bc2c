// The workflow tool: running steps, recording macros, replaying them, and walkthroughs.
import { readFileSync } from 'node:fs';
import jpeg from 'jpeg-js';
import { assert, bundle, refOf, savedPath, test, until } from '../harness/index.mjs';
import { idOf } from '../harness/tabs.mjs';

const click = (ref, more) => ({ do: { tool: 'computer', action: 'left_click', ref, ...more } });
const fill = (ref, value) => ({ do: { tool: 'form_input', ref, value } });
const macroIn = (reply) => JSON.parse(reply.match(/^\{.*\}$/m)[0]);
const posted = (site, path) => site.requestsTo(path).map(({ body }) => body);

const PAGER = `<h1>Pager</h1><p id="page">Page 1</p><input aria-label="Note">
  <button id="more" onclick="page.textContent = 'Page ' + ++n; this.hidden = n == 3; fetch('/more', { method: 'POST', body: n })">More</button>
  <button onclick="fetch('/accept', { method: 'POST' })" hidden>Accept</button><script>n = 1</script>`;

test('steps, branches and loops run in one call, with one receipt', async ({ agent, site }) => {
  const outline = await agent.open(PAGER);
  const steps = [
    fill(refOf(outline, 'Note'), 'hello'),
    { if: { when: { ref: 'Accept' }, then: [click('Accept')], else: [{ waitFor: { text: 'Page 1' } }] } },
    { while: { when: { ref: '#more' }, steps: [click('#more')] } },
    { do: { tool: 'javascript_tool', text: '6 * 7' } },
    { do: { tool: 'computer', action: 'screenshot' } },
  ];
  const { text, images, failed } = await agent.call('workflow', { steps, output_file: 'trace.jsonl' });
  assert.ok(!failed, text);
  assert.deepEqual([posted(site, '/more'), posted(site, '/accept'), images.length], [['2', '3'], [], 1]);
  assert.deepEqual(text.match(/^\d[.\d]*(?= )/gm).slice(0, 10), [
    '1',
    '2',
    '2.1',
    '3',
    '3.1',
    '3',
    '3.1',
    '3',
    '4',
    '5',
  ]);
  assert.match(text, /^42$/m);
  assert.match(text, /Page 3/);
  assert.doesNotMatch(text, /Page 2/);

  const trace = readFileSync(savedPath(text), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const box = JSON.parse(
    (
      await agent.ok('javascript_tool', { text: 'document.querySelector("input").getBoundingClientRect().toJSON()' })
    ).match(/\{.*\}/)[0],
  );
  assert.deepEqual(trace[0].target.bounds, { x: box.x, y: box.y, width: box.width, height: box.height });
  assert.match(trace[4].requests[0], /^POST .*\/more 200/);

  const exported = await agent.ok('workflow', { action: 'export', runId: text.match(/run_\d+/)[0] });
  assert.doesNotMatch(exported, /ref_\d|op_\d/);
  await agent.ok('workflow', { macro: macroIn(exported) });
  assert.deepEqual(posted(site, '/more'), ['2', '3', '2', '3']);
});

test('a mistake anywhere runs nothing, and a failure keeps the trace', async ({ agent, site, tabwright }) => {
  await agent.open(PAGER);
  const nested = (depth) => (depth ? { if: { when: { text: 'a' }, then: [nested(depth - 1)] } } : click('More'));
  for (const [code, step, said] of [
    [
      'bad_arguments',
      { if: { when: { text: 'a' }, then: [click('More', { colour: 1 })] } },
      /steps\[1\]\.if\.then\[0\]\.do.*colour/,
    ],
    ['bad_arguments', { do: { tool: 'workflow' } }, /steps\[1\]\.do\.tool/],
    ['bad_arguments', { while: { when: {}, steps: [] } }, /steps\[1\]\.while\.when/],
    ['bad_arguments', fill('Note', '{{input:who}}'), /"who" has no value/],
    ['restricted_page', { do: { tool: 'navigate', url: 'file:///etc/hostname' } }, /steps\[1\]\.do/],
    ['too_large', nested(6), /5 levels/],
  ]) {
    assert.match(await agent.fails(code, 'workflow', { steps: [click('More'), step] }), said);
  }
  await agent.fails('too_large', 'workflow', { steps: Array(201).fill(click('More')) });
  assert.deepEqual(posted(site, '/more'), []);

  const failure = await agent.fails('ambiguous', 'workflow', {
    steps: [click('More'), click('css=p, h1'), click('More')],
  });
  assert.match(failure, /run_\d+ failed in tab \d+ at step 2 \(steps\[1\]\)[^]*^1 clicked button "More"[^]*Page 2/m);
  assert.deepEqual(posted(site, '/more'), ['2']);
  await tabwright.ok('sites', 'deny', 'denied.test');
  await agent.fails('denied', 'workflow', {
    steps: [{ do: { tool: 'navigate', url: site.url('/secret', 'denied.test') } }],
  });
  assert.deepEqual(site.requestsTo('/secret'), []);
  const endless = { while: { when: { text: 'Pager' }, maxIterations: 2, steps: [fill('Note', 'x')] } };
  assert.match(await agent.fails('too_large', 'workflow', { steps: [endless] }), /after 2 rounds/);
});

const SIGN_UP = `
  import { useId, useState } from 'react';
  import { createRoot } from 'react-dom/client';
  const { build, labels = {}, reversed, twice } = await (await fetch('/build.json')).json();
  function Field({ name, label, type, values, set }) {
    const id = build + useId();
    return <div className={'field-' + build}><label htmlFor={id}>{labels[name] ?? label}</label>
      <input id={id} name={name} type={type} value={values[name] ?? ''} onChange={(event) => set({ ...values, [name]: event.target.value })} /></div>;
  }
  function App() {
    const [values, set] = useState({});
    const [sent, setSent] = useState();
    const fields = [['who', 'Name'], ['mail', 'Email'], ['word', 'Password', 'password']];
    const send = () => fetch('/join', { method: 'POST', body: [values.who, values.mail, values.word] }).then(() => setSent(values.who));
    const button = (n) => <button key={n} id={'send-' + build + n} className={'button-' + build} onClick={send}>{labels.send ?? 'Join'}</button>;
    return <main className={build}><h1>Sign up</h1>
      {(reversed ? fields.reverse() : fields).map(([name, label, type]) => <Field key={name} {...{ name, label, type, values, set }} />)}
      {(twice ? [1, 2] : [1]).map(button)}{sent && <p>Welcome, {sent}</p>}</main>;
  }
  createRoot(document.getElementById('root')).render(<App />);`;

test('a macro outlives a rebuild of a React app, heals, and stops among look-alikes', async ({ agent, site }) => {
  site.route('/app.js', await bundle(SIGN_UP.replace(/(const \{ build[^]*)/, '(async () => { $1 })()')));
  site.route('/build.json', { build: 'alpha' });
  const outline = await agent.open('<div id="root"></div><script src="/app.js"></script>');
  const fields = Object.entries({ Name: 'Ada', Email: 'ada@example.com', Password: 'correct-horse' });
  await agent.ok('form_input', { fields: fields.map(([label, value]) => ({ ref: refOf(outline, label), value })) });
  const { x, y } = JSON.parse(
    (
      await agent.ok('javascript_tool', { text: 'document.querySelector("button").getBoundingClientRect().toJSON()' })
    ).match(/\{.*\}/)[0],
  );
  await agent.ok('computer', { action: 'left_click', coordinate: [x + 5, y + 5], opid: 'mine' });
  await agent.ok('wait_for', { text: 'Welcome, Ada' });

  const named = { who: 'Ada', mail: 'ada@example.com' };
  const exported = await agent.ok('workflow', { action: 'export', inputs: named });
  assert.doesNotMatch(exported, /ref_\d|coordinate|mine|correct-horse/);
  assert.deepEqual(macroIn(exported).inputs, {
    password: { secret: true },
    who: { default: 'Ada' },
    mail: { default: 'ada@example.com' },
  });
  await agent.ok('workflow', { action: 'save', name: 'join', inputs: named });
  assert.match(await agent.ok('workflow', { action: 'list' }), /127.0.0.1:\d+\/join: 6 steps.*"password" \(secret\)/);
  await agent.fails('bad_arguments', 'workflow', { name: 'join' });

  const replay = (build, who) => {
    site.route('/build.json', build);
    return agent.call('workflow', {
      name: 'join',
      inputs: { who, mail: `${who}@example.com`, password: 'battery-staple' },
    });
  };
  const rebuilt = await replay({ build: 'beta', reversed: true }, 'Bo');
  assert.doesNotMatch(rebuilt.text, /failed|healed|battery/);
  const reworded = await replay({ build: 'gamma', labels: { mail: 'Where to write', send: 'Join now' } }, 'Cy');
  assert.match(reworded.text, /"Where to write".*healed.*"Email"[^]*"Join now".*healed/);
  const doubled = await replay({ build: 'alpha', twice: true }, 'Di');
  assert.equal(doubled.code, 'ambiguous', doubled.text);
  assert.deepEqual(posted(site, '/join'), [
    'Ada,ada@example.com,correct-horse',
    'Bo,Bo@example.com,battery-staple',
    'Cy,Cy@example.com,battery-staple',
  ]);
});

test("a row's button is found by its row, and never in another", async ({ agent, site }) => {
  const row = (name) =>
    `<tr><td>${name}<td>2 min ago<td><button onclick="fetch('/delete', { method: 'POST', body: '${name}' })">Delete</button>`;
  const serve = (...names) =>
    site.route('/list', `<input aria-label="Filter"><table>${names.map(row).join('')}</table>`);
  await agent.ok('navigate', { url: serve('Ada', 'Bob', 'Cyd') });
  await agent.ok('workflow', { steps: [fill('Filter', 'Bob'), click('Delete', { nth: 1 })] });
  const macro = macroIn(await agent.ok('workflow', { action: 'export', runId: 'last', inputs: { who: 'Bob' } }));
  serve('Cyd', 'Eve', 'Ada', 'Bob');
  await agent.ok('workflow', { macro });
  await agent.ok('workflow', { macro, inputs: { who: 'Eve' } });
  serve('Ada');
  await agent.fails('not_found', 'workflow', { macro });
  assert.deepEqual(posted(site, '/delete'), ['Bob', 'Bob', 'Eve']);
});

const isOrange = (red, green, blue) => red > 200 && green > 60 && green < 140 && blue < 90;
function orangePixels({ bytes }) {
  const { data } = jpeg.decode(bytes);
  return data.filter((_, at) => at % 4 === 0 && isOrange(...data.subarray(at, at + 3))).length;
}

test('a report and a film show each step, and hold no secret or markup of the page', async ({
  agent,
  site,
  person,
}) => {
  await agent.open(`<input type="password" aria-label="Password" style="margin: 100px">
    <button onclick="fetch('/save', { method: 'POST' }); this.after('Saved with ' + document.querySelector('input').value)">&lt;img src=/leak&gt;</button>`);
  const steps = [
    fill('Password', 'correct-horse'),
    click('css=button'),
    click('Missing', { action: 'scroll_to', ref: 'ref_999999' }),
  ];
  const failure = await agent.fails('not_found', 'workflow', { steps, output_file: 'walk.html' });
  const html = readFileSync(savedPath(failure), 'utf8');
  assert.doesNotMatch(html + failure, /correct-horse/);
  const report = await person.openTab(site.route('/report', html));
  const seen = await report.evaluate(() => ({
    pictures: [...document.images].map((image) => image.naturalWidth > 0),
    marks: document.querySelectorAll('.bounds').length,
    text: document.body.innerText,
  }));
  assert.deepEqual([seen.pictures, seen.marks], [[true, true, true], 2]);
  assert.match(
    seen.text,
    /clicked button "<img src=\/leak>"[^]*Saved with[^]*POST .*\/save 200[^]*3 failed: not_found/,
  );

  const film = readFileSync(
    savedPath(await agent.ok('workflow', { action: 'export', runId: 'last', output_file: 'walk.gif' })),
  );
  const frames = await report.evaluate(
    async (bytes) => {
      const decoder = new ImageDecoder({ data: new Uint8Array(bytes), type: 'image/gif' });
      await Promise.all([decoder.tracks.ready, decoder.completed]);
      return decoder.tracks.selectedTrack.frameCount;
    },
    [...film],
  );
  assert.equal(frames, 15);
  assert.deepEqual(site.requestsTo('/leak'), []);
});

test('the person sees a cursor that the page and screenshots do not', async ({ agent, site, person }) => {
  const url =
    site.page(`<title>Watched</title><button style="margin: 100px; padding: 40px" onclick="fetch('/hit', { method: 'POST' })">Hit</button>
    <script>changes = 0; new MutationObserver(() => changes++).observe(document, { subtree: true, childList: true, attributes: true })</script>`);
  const tab = await person.openTab(url, { active: true });
  await agent.ok('tabs_select', { tabId: await idOf(agent, 'Watched') });
  const before = await tab.evaluate(() => window.changes);
  const onScreen = async () =>
    orangePixels({
      bytes: Buffer.from((await tab.session.send('Page.captureScreenshot', { format: 'jpeg' })).data, 'base64'),
    });
  await agent.click('Hit');
  await until(async () => (await onScreen()) > 50, 'the cursor');
  await agent.click('Hit');
  await site.received('/hit', 2);
  const screenshot = async (more) =>
    orangePixels((await agent.call('computer', { action: 'screenshot', ...more })).images[0]);
  assert.equal(await screenshot(), 0);
  assert.ok((await screenshot({ cursor: true })) > 50);
  await until(async () => (await onScreen()) === 0, 'the cursor to go');
  assert.equal(await tab.evaluate(() => window.changes), before);
});
