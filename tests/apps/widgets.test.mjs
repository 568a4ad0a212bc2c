// Gives each form control of six libraries, and of the ARIA Authoring Practices, one `form_input` call, and compares
// the reply with what the app then has. One run reports every control. `WIDGETS` is a pattern that picks some by name.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { valueOf } from '../browser/page-log.mjs';
import { assert, bundle, test } from '../harness/index.mjs';
import { EXAMPLES } from './widgets/aria-practices.mjs';

const LIBRARIES = ['mui', 'radix', 'antd', 'react-aria', 'react-select', 'shoelace'];
const MIN_SHARE = 0.95;
const OPTIONS = { timeout: 300_000 };
const picked = new RegExp(process.env.WIDGETS ?? '');
const practices = process.env.ARIA_PRACTICES;
const outcomes = [];

/** A control counts as set only if the app has the value both when the call returns and after the focus has left. */
async function attempt(agent, name, args, read, expected) {
  const began = performance.now();
  const reply = await agent.call('form_input', args);
  const ms = Math.round(performance.now() - began);
  const states = [await valueOf(agent, `[${read}, document.activeElement.blur()][0]`), await valueOf(agent, read)];
  const has = states.every((state) => isDeepStrictEqual(state, expected));
  const failure = expected === 'refused' ? 'rightly refused' : 'failed';
  const outcome = reply.failed ? failure : has ? 'set' : 'false success';
  outcomes.push({ name, outcome, isSettable: expected !== 'refused' });
  const isRight = outcome === 'set' || outcome === 'rightly refused';
  const details = isRight ? '' : `\n    app has ${JSON.stringify(states)}; ${JSON.stringify(reply.text.slice(0, 400))}`;
  console.log(`${outcome}: ${name} (${ms} ms)${details}`);
}

for (const library of LIBRARIES) {
  test(library, OPTIONS, async ({ agent, site }) => {
    site.route('/app.js', await bundle(`import './apps/widgets/${library}.jsx';`));
    await agent.open('<div id="stage" style="margin: 40px; width: 400px"></div><script src="/app.js"></script>');
    for (const [index, { name, value, expected }] of (await valueOf(agent, 'cases')).entries()) {
      if (!picked.test(`${library} ${name}`)) continue;
      await agent.ok('javascript_tool', { text: `show(${index})` });
      // The target is the ref that the outline shows beside the control's name, or else the control's container.
      const shown = (await agent.ok('read_page')).match(/"[^"\n]*Field[^"\n]*" (ref_\d+)/);
      await attempt(
        agent,
        `${library} ${name}`,
        { ref: shown?.[1] ?? '#stage > :not(template)', nth: shown ? undefined : 0, value },
        'read()',
        expected,
      );
    }
  });
}

const skip = !practices && 'set ARIA_PRACTICES to a checkout of https://github.com/w3c/aria-practices';

test('aria-practices', { ...OPTIONS, skip }, async ({ agent, site }) => {
  site.folder('/content/', join(practices, 'content'));
  for (const [example, ref, value, read, expected] of EXAMPLES) {
    const name = `aria-practices ${example} ${ref}`;
    if (!picked.test(name)) continue;
    const path = `content/patterns/${example.replace('/', '/examples/')}.html`;
    // The pages link to w3.org and GitHub, which a test must not reach.
    const url = site.route(`/${path}`, (_, response) => {
      response.setHeader('content-security-policy', "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:");
      return readFileSync(join(practices, path), 'utf8').replace(
        /<link[^>]*https:[^>]*>|<script[^>]*(app|skipto)\.js[^]*?<\/script>/g,
        '',
      );
    });
    await agent.ok('navigate', { url });
    await attempt(agent, name, { ref, value }, read, expected);
  }
});

test('the share that is set, with no false success', () => {
  const named = (wanted) => outcomes.filter(({ outcome }) => outcome === wanted).map(({ name }) => name);
  const settable = outcomes.filter(({ isSettable }) => isSettable).length;
  console.log(
    `set ${named('set').length} of ${settable}; refused ${named('rightly refused').length} of ${outcomes.length - settable}`,
  );
  assert.deepEqual(named('false success'), []);
  assert.ok(named('set').length >= MIN_SHARE * settable, `not set: ${named('failed').join('; ')}`);
});
