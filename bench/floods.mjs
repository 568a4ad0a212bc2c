// What a flooding tab does to another agent's click, and how much of that the page would do with no agent in it.
import { assert, HOSTS, refOf } from '../tests/harness/index.mjs';
import { median, megabytesOf, timed } from './measure.mjs';
import { COUNTER } from './scale.mjs';

const FLOODS = {
  none: '',
  console: `setInterval(() => { for (let n = 0; n < 100; n++) console.log('x'.repeat(500), Math.random()) }, 4)`,
  network: `for (let n = 0; n < 6; n++) (async () => { for (;;) await (await fetch('/noise.txt?' + Math.random())).text() })()`,
  frames: `const make = () => Object.assign(document.createElement('iframe'), { width: 120, height: 60, src: '//${HOSTS[2]}:' + location.port + '/advert?' + Math.random() });
    for (let n = 0; n < 30; n++) {
      let frame = document.body.appendChild(make());
      setTimeout(() => setInterval(() => frame.replaceWith((frame = make())), 1000), n * 33);
    }`,
};
const PERIOD_MS = 2000;

export async function benchmarkFloods({ agent, site, person, newAgent, tabwright }) {
  site.route('/noise.txt', 'x'.repeat(2000));
  site.route('/advert', '<p>Buy now');
  const [figures, neighbour, add] = [{}, await newAgent(), refOf(await agent.open(COUNTER), 'Add')];
  async function clickMs() {
    const times = [];
    for (const end = performance.now() + PERIOD_MS; performance.now() < end;) {
      const { ms, result } = await timed(() => agent.click(add));
      assert.match(result, /Count \d+/);
      times.push(ms);
    }
    return median(times);
  }
  for (const [name, script] of Object.entries(FLOODS)) {
    const url = site.page(`<body><script>${script}</script>`, 'localhost');
    const { id } = await person.chrome((url) => chrome.tabs.create({ url, active: false }), url);
    const withNoAgent = await clickMs();
    await person.chrome((id) => chrome.tabs.remove(id), id);

    await neighbour.ok('navigate', { url, waitUntil: 'load' });
    figures[`flood: ${name}`] = {
      'click ms, at first': await clickMs(),
      'click ms, later': await clickMs(),
      'with no agent in that tab': withNoAgent,
      'hub MB': megabytesOf(tabwright.hub().pid),
    };
    await neighbour.ok('navigate', { url: 'about:blank', force: true });
  }
  return figures;
}
