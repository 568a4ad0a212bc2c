import { test } from '../harness/index.mjs';
test('sw', async ({ agent, site }) => {
  const c = async (n,a) => console.log('>>', n, JSON.stringify(a), (await agent.call(n,a)).text);
  site.route('/sw.js', `onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => event.request.url.endsWith('/api') && event.respondWith(new Response('worker'))`);
  await agent.open(`<p>a`);
  await c('javascript_tool', {text:`navigator.serviceWorker.register('/sw.js'); await new Promise((done) => (navigator.serviceWorker.oncontrollerchange = () => done(1)))`});
  await c('navigate', {url: site.page('<p>b')});
  await c('route', { urlPattern: '/api', body: 'mock' });
  await c('navigate', {url: site.page('<p>c')});
  await c('navigate', {url: site.page('<p>d')});
  await c('navigate', {url: 'reload'});
  await c('route', { clear: true });
  await c('navigate', {url: site.page('<p>e')});
  await c('read_network_requests', {});
  console.log(site.requests.map(r=>r.path).join(' '));
});
