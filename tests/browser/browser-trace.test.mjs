import { assert, test } from '../harness/index.mjs';

test('a BrowserTrace macro holds its modifiers, clicks with its button and waits for its URL', async ({
  agent,
  site,
}) => {
  const url = site.page(`<input id="box" aria-label="Box"><script>
    const seen = [];
    box.onkeydown = (event) => event.key === 'Enter' && seen.push(event.ctrlKey, event.altKey, event.shiftKey);
    box.onauxclick = (event) => setTimeout(() => (location = '/done?seen=' + [...seen, event.button]));
  </script>`);
  site.route('/done', 'Done');
  const target = { strategies: [{ kind: 'css', value: '#box' }] };
  const steps = [
    { do: { type: 'navigate', url } },
    { do: { type: 'key_press', target, key: 'Enter', modifiers: 10, delayAfterMs: 20 } },
    { do: { type: 'mouse_down', target, button: 'middle' } },
    { do: { type: 'mouse_up', target, button: 'middle' } },
    { waitFor: { condition: 'url', pattern: '/done' } },
  ];
  const reply = await agent.ok('workflow', { macro: { kind: 'browser-macro', schemaVersion: 1, workflow: { steps } } });
  assert.equal((await site.received('/done')).query.seen, 'true,false,true,1');
  assert.match(reply, /waited 0.02 s/);
});
