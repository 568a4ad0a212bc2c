import { assert, HOSTS, test, until } from '../harness/index.mjs';

test("another site's frame is read, although it answers the debugger before its page does", async ({
  agent,
  site,
  person,
}) => {
  const frame = site.page('<p>Framed words', HOSTS[1]);
  const url = site.page(`<title>Busy</title><iframe src="${frame}"></iframe>
    <script>onload = () => {
      navigator.sendBeacon('/busy');
      for (const end = Date.now() + 1500; Date.now() < end; );
    }</script>`);
  await person.chrome((url) => chrome.tabs.create({ url, active: false }), url);
  await site.received('/busy');
  const [, tabId] = await until(async () =>
    (await agent.ok('tabs_context', { query: 'Busy' })).match(/^\D*(\d+).*Busy/m),
  );
  assert.match(await agent.ok('read_page', { tabId: Number(tabId) }), /Framed words/);
});
