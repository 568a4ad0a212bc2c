// A page that keeps every core busy by replacing its frames.
import { assert, HOSTS, test, UNGRANTED_HOST } from '../harness/index.mjs';

// On two cores, Chrome alone can need most of the usual time limit for this page.
const LONG = { timeout: 180_000 };

test('a page with forty churning frames can be read, used and left', LONG, async ({ agent, site }) => {
  site.route('/advert', '<p>Buy now');
  await agent.open(`<button onclick="this.textContent = 'Pressed'">Go</button><script>
    const hosts = ${JSON.stringify([HOSTS[1], HOSTS[2], UNGRANTED_HOST])};
    const make = (n) => Object.assign(document.createElement('iframe'), { width: 120, height: 60, src: 'http://' + hosts[n % 3] + ':' + location.port + '/advert?' + Math.random() });
    for (let n = 0; n < 40; n++) {
      let frame = document.body.appendChild(make(n));
      setTimeout(() => setInterval(() => { if (n % 2) frame.src = make(n).src; else { frame.remove(); frame = document.body.appendChild(make(n)) } }, 1000), n * 25);
    }</script>`);
  assert.match(await agent.click('Go'), /~ button "Pressed"/);
  assert.match(await agent.open('<h1>Away</h1>'), /# Away/);
});
