// The person sets a control of a real library while recording. The macro is then run in a fresh page, with another value
// where it has an input, and is judged by what the app has.
import { EDITORS, editorPage } from '../browser/editor-libraries.mjs';
import { valueOf } from '../browser/page-log.mjs';
import { assert, bundle, test } from '../harness/index.mjs';
import { clickAt, openRecorder, typeKeys } from '../harness/recorder.mjs';

const picked = new RegExp(process.env.CONTROLS ?? '');

/** Clicks the innermost visible element with that text or selector, once it has stopped moving. */
async function click(tab, target) {
  const point = await tab.until(async (target) => {
    const all = (root) =>
      [...root.querySelectorAll('*')].flatMap((it) => [it, ...(it.shadowRoot ? all(it.shadowRoot) : [])]);
    const fits = (it) => (/^[A-Z]/.test(target) ? it.textContent.trim() === target : it.matches(target));
    const element = all(document.body).findLast(
      (it) => fits(it) && it.checkVisibility() && it.getBoundingClientRect().width > 3,
    );
    const place = () => JSON.stringify(element?.getBoundingClientRect());
    const before = place();
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const { x, y, width, height } = element?.getBoundingClientRect() ?? {};
    return element && before === place() && { x: x + width / 2, y: y + height / 2 };
  }, target);
  await clickAt(tab, point);
}

const choose = (opener) => async (tab) => {
  await click(tab, opener);
  await click(tab, 'Pear');
};
const search = (opener) => async (tab) => {
  await click(tab, opener);
  await typeKeys(tab, 'Pear');
  await click(tab, 'Pear');
};
const press = (target) => (tab) => click(tab, target);

/** The control's name in the library's stage, what the person does, and what the app has after a run for "Plum". */
const CONTROLS = {
  mui: [
    ['select', choose('[role=combobox]'), 'Plum'],
    ['autocomplete, by a word', search('input'), 'Plum'],
    ['switch', press('Field'), false],
    ['radio group', press('Pear'), 'Pear'],
  ],
  radix: [
    ['select', choose('[role=combobox]'), 'Plum'],
    ['checkbox', press('[role=checkbox]'), true],
    ['menu of radio items', choose('Field'), 'Pear'],
  ],
  'react-select': [
    ['single', choose('[class*=-control]'), 'Plum'],
    ['grouped', search('[class*=-control]'), 'Plum'],
  ],
  'react-aria': [['select', choose('button'), 'Plum']],
  shoelace: [['select', choose('sl-select'), 'f3']],
  antd: [['select', choose('.ant-select'), /^(Plum|Pear)$/]],
};

/** Records `act` at the URL, and runs the macro as an agent with `value` for each input. */
async function replay({ agent, person }, panel, name, url, act, value) {
  const tab = await panel.record(url, () => Boolean(window.read ?? window.model));
  await act(tab);
  const steps = (await panel.stop()).join('; ');
  console.log(steps);
  assert.doesNotMatch(steps, /Not recorded/);
  await panel.save(name);
  const inputs = Object.fromEntries((await panel.texts('.macro label')).map((input) => [input, value]));
  await agent.ok('workflow', { name, inputs });
  await person.movesFocus(() => tab.close());
}

for (const [library, controls] of Object.entries(CONTROLS)) {
  for (const [control, act, expected] of controls.filter(([name]) => picked.test(`${library} ${name}`))) {
    test(`${library} ${control}`, async (world) => {
      const { agent, site, person } = world;
      person.mayLoseFocus();
      site.route('/app.js', await bundle(`import './apps/widgets/${library}.jsx';`));
      const url = site.page(`<div id="stage" style="margin: 40px; width: 400px"></div><script src="/app.js"></script>
        <script>show(cases.findIndex(({ name }) => name === ${JSON.stringify(control)}))</script>`);
      await replay(world, await openRecorder(person), `${library} ${control}`, url, act, 'Plum');
      const state = await valueOf(agent, 'read()');
      (expected instanceof RegExp ? assert.match : assert.equal)(state, expected);
    });
  }
}

for (const [name, editor] of Object.entries(EDITORS).filter(([name]) => picked.test(name))) {
  test(`text is added in ${name}`, async (world) => {
    const { agent, site, person } = world;
    person.mayLoseFocus();
    const act = async (tab) => {
      await click(tab, name === 'TinyMCE' ? 'iframe' : editor.selector);
      for (const type of ['keyDown', 'keyUp']) {
        await tab.session.send('Input.dispatchKeyEvent', {
          type,
          key: 'End',
          code: 'End',
          windowsVirtualKeyCode: 35,
          modifiers: 2,
        });
      }
      await typeKeys(tab, ' first');
      await tab.until(() => window.model().endsWith('text first'));
    };
    await replay(world, await openRecorder(person), name, site.page(await editorPage(site, editor)), act, 'second');
    assert.match(await valueOf(agent, 'model()'), /^old\n *text second$/);
  });
}
