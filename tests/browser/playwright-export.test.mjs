// Exported tests, run by the real Playwright Test.
import { execFile, execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { assert, HOSTS, temporaryFolder, test } from '../harness/index.mjs';
import { pathIn } from './extracting.mjs';

const MODULES = join(import.meta.dirname, '../../node_modules');
/** It would run, or end a string, a comment or a template, if it were not kept as text. */
const HOSTILE = 'Pay \'"`${process.exit(7)}` */ \\';

/** Runs the files, and returns each test's error by its title, or `undefined` if it passed. */
async function playwright(files, env) {
  const folder = temporaryFolder();
  const browser = process.env.CHROMIUM ?? 'chromium';
  const executablePath = isAbsolute(browser) ? browser : execFileSync('which', [browser], { encoding: 'utf8' }).trim();
  const config = {
    workers: 1,
    expect: { timeout: 1000 },
    use: { actionTimeout: 3000, launchOptions: { executablePath } },
  };
  writeFileSync(join(folder, 'playwright.config.mjs'), `export default ${JSON.stringify(config)};`);
  symlinkSync(MODULES, join(folder, 'node_modules'), 'junction');
  for (const file of files) copyFileSync(file, join(folder, basename(file)));
  const command = [join(MODULES, '@playwright/test/cli.js'), 'test', '--reporter=json'];
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...env } };
  const printed = await new Promise((done) =>
    execFile(process.execPath, command, options, (_, stdout) => done(stdout)),
  );
  const { suites, errors } = JSON.parse(printed);
  assert.deepEqual(errors, []);
  const specs = suites.flatMap((suite) => suite.specs);
  return Object.fromEntries(specs.map(({ title, tests }) => [title, tests[0].results[0].error?.message]));
}

test('an exported test passes on the working page and fails on a broken one', async ({ agent, site }) => {
  const row = (name) => `<tr><td>${name}<td><button type="button" onclick="plan = '${name}'">Choose</button>`;
  const serve = (said) =>
    site.route(
      '/order',
      `<form id="form"><label>Name <input name="who"></label><label>Password <input name="word" type="password"></label>
      <label>Size <select name="size"><option>Small<option>Large</select></label><label><input type="checkbox" name="gift"> Gift</label>
      <table>${['Monthly', 'Yearly'].map(row).join('')}</table><button id="pay"></button></form><p role="status" id="out"></p>
      <script>pay.textContent = ${JSON.stringify(HOSTILE)};
      form.onsubmit = async (event) => {
        event.preventDefault();
        if (!confirm('Go on?')) return;
        await fetch('/orders', { method: 'POST', body: [...new FormData(form).values(), plan] });
        out.textContent = 'Order ' + Date.now() + ' ${said}';
      };</script>`,
    );
  await agent.ok('navigate', { url: serve('saved') });
  const fields = Object.entries({ Name: 'Ada "A"', Password: 'correct-horse', Size: 'Large', Gift: 'true' });
  await agent.ok('form_input', { fields: fields.map(([ref, value]) => ({ ref, value })) });
  await agent.ok('computer', { action: 'left_click', ref: 'Choose', nth: 1 });
  await agent.ok('computer', { action: 'left_click', ref: '#pay', dialog: 'accept' });
  await agent.ok('workflow', { action: 'save', name: 'order', inputs: { who: 'Ada "A"' } });
  const order = pathIn(await agent.ok('workflow', { action: 'export', name: 'order', output_file: 'a.spec.ts' }));
  const source = readFileSync(order, 'utf8');
  assert.match(source, /getByRole\("textbox", \{ name: "Name", exact: true \}\)\.fill\(inputs\["who"\]\)/);
  assert.doesNotMatch(source, /correct-horse|ref_\d/);

  const serveList = (script) =>
    site.route(
      '/list',
      `<form onsubmit="event.preventDefault(); ${script}"><input id="what" aria-label="Task"></form><ul id="list"></ul>`,
    );
  const steps = [
    { do: { tool: 'navigate', url: serveList("list.insertAdjacentHTML('beforeend', '<li>' + what.value)") } },
    { if: { when: { text: 'Sign in' }, then: [{ do: { tool: 'computer', action: 'left_click', ref: 'Skip' } }] } },
    { do: { tool: 'form_input', ref: 'Task', value: 'Buy milk', submit: true } },
  ];
  const list = pathIn(await agent.ok('workflow', { steps, output_file: 'a.spec.ts' }));
  assert.equal(basename(list), 'a-2.spec.ts');

  const run = () => playwright([order, list], { PASSWORD: 'battery-staple' });
  assert.deepEqual(await run(), { order: undefined, 'recorded task': undefined });
  assert.equal(site.requestsTo('/orders')[1].body, 'Ada "A",battery-staple,Large,on,Yearly');
  serve('not saved');
  serveList('');
  const broken = await run();
  assert.match(broken.order, /toBeVisible[^]*saved/);
  assert.match(broken['recorded task'], /toBeVisible[^]*milk/);
});

test("a custom slider is set, an icon's name is not asserted, and a doubtful step is named", async ({
  agent,
  site,
}) => {
  await agent.open(`<div role="slider" id="level" aria-label="Level" aria-valuemin="0" aria-valuemax="100" aria-valuenow="10" tabindex="0">Level</div>
    <button id="save">Save</button><p role="status" id="out"></p><script>
    const steps = { ArrowUp: 5, ArrowRight: 5, ArrowDown: -5, ArrowLeft: -5 };
    level.onkeydown = ({ key }) => (level.ariaValueNow = +level.ariaValueNow + (steps[key] ?? 0));
    save.onclick = async () => {
      await fetch('/levels', { method: 'POST', body: level.ariaValueNow });
      out.innerHTML = '<i aria-hidden="true" style="display: inline-block">check_circle</i>Saved';
    };</script>`);
  await agent.ok('form_input', { ref: 'Level', value: 65 });
  await agent.click('Save');
  const reply = await agent.ok('workflow', { action: 'export', output_file: 'level.spec.ts' });
  assert.doesNotMatch(reply + readFileSync(pathIn(reply), 'utf8'), /check_circle|by hand/);
  assert.deepEqual(await playwright([pathIn(reply)]), { 'recorded task': undefined });
  assert.equal(site.requestsTo('/levels')[1].body, '65');

  const ref = { locators: ['css=#size'], fingerprint: { role: 'div', name: 'Size' } };
  const steps = [{ do: { tool: 'form_input', ref, value: 'Large' } }];
  const macro = { kind: 'tabwright-macro', version: 2, startUrl: site.url('/'), steps };
  const warned = await agent.ok('workflow', { action: 'export', macro, output_file: 'size.spec.ts' });
  assert.match(warned, /warning: step 1 sets a custom control/);
  assert.match(readFileSync(pathIn(warned), 'utf8'), /by hand\.\n *await setField/);
});

test("an exported test finds the targets and the message in another site's frame", async ({ agent, site }) => {
  const form = `<select aria-label="Size" id="size"><option>Small<option>Large</select><p role="status" id="out"></p>
    <ul><li>Tea <button>Add</button><li>Cups <button id="add">Add</button></ul><script>
    add.onclick = () => fetch('/items', { method: 'POST', body: size.value }).then(() => (out.textContent = 'Item saved'));
    </script>`;
  await agent.open(`<h1>Shop</h1><iframe src="${site.page(form, HOSTS[1])}" height="300"></iframe>`);
  await agent.ok('form_input', { ref: 'Size', value: 'Large' });
  await agent.click('#add');
  await agent.ok('wait_for', { text: 'Item saved' });
  const file = pathIn(await agent.ok('workflow', { action: 'export', output_file: 'frame.spec.ts' }));
  assert.deepEqual(await playwright([file]), { 'recorded task': undefined });
  assert.equal(site.requestsTo('/items')[1].body, 'Large');
});
