import { readFileSync } from 'node:fs';
import jpeg from 'jpeg-js';
import { assert, HOSTS, refOf, savedPath, test, UNGRANTED_HOST, until } from '../harness/index.mjs';
import { bomb, lines, LOCK, pdfOf, PICTURE } from './pdf-files.mjs';

const BILL = pdfOf([lines('Water bill', 'for March'), lines('Meter 42', 'Total 733.10')]);
const BILL_TEXT = /\[PDF page 1 of 2\]\nWater bill\nfor March\n\n\[PDF page 2 of 2\]\nMeter 42\nTotal 733\.10\n/;

const send = (response, pdf, headers) =>
  response.writeHead(200, { 'content-type': 'application/pdf', ...headers }).end(pdf);
const serve = (site, path, pdf, host) => site.route(path, (_, response) => send(response, pdf), host);
const save = async (agent, more) =>
  readFileSync(savedPath(await agent.ok('get_page_text', { output_file: 'a.pdf', ...more })));

test('a PDF behind a sign-in is read, searched and saved', async ({ agent, site }) => {
  const url = site.route('/bill', ({ headers }, response) =>
    headers.cookie?.includes('who=ada') ? send(response, BILL, { 'cache-control': 'no-store' }) : 'Sign in',
  );
  await agent.open(`<script>document.cookie = 'who=ada; SameSite=Strict'</script><a href="${url}">Bill</a>`);
  assert.match(await agent.click('Bill'), /this is a PDF: get_page_text and find read it/);
  assert.match(await agent.ok('get_page_text'), BILL_TEXT);
  const requests = site.requestsTo('/bill').length;
  assert.match(await agent.ok('get_page_text', { page: 2 }), /^<page.*\n\[PDF page 2 of 2\]/);
  assert.match(await agent.fails('bad_arguments', 'get_page_text', { page: 3 }), /from 1 to 2/);
  assert.match(await agent.ok('find', { query: 'total' }), /^1 match\n.*\nPDF page 2: Total 733\.10\n<\/page \w+>$/);
  assert.match(await agent.ok('find', { query: 'bill for march' }), /PDF page 1: Water bill for March/);
  assert.equal(site.requestsTo('/bill').length, requests);
  assert.deepEqual(await save(agent), BILL);
});

test('a long PDF is read whole by cursor', async ({ agent, site }) => {
  const entries = Array.from({ length: 60 }, (_, n) => `Entry ${n} of the ledger`);
  await agent.ok('navigate', { url: serve(site, '/long', pdfOf(entries.map((entry) => lines(entry)))) });
  let read = '';
  for (let cursor = 0; cursor >= 0;) {
    const reply = await agent.ok('get_page_text', { cursor, max_chars: 900 });
    read += reply;
    cursor = Number(reply.match(/cursor=(\d+)/)?.[1]);
  }
  assert.deepEqual(read.match(/^Entry.*/gm), entries);
});

test('embedded PDFs and blobs are read and saved', async ({ agent, site }) => {
  const [own, foreign] = [serve(site, '/bill', BILL), site.url('/bill', HOSTS[2])];
  for (const html of [
    `<embed src="${own}" type="application/pdf">`,
    `<object data="${foreign}"></object>`,
    `<iframe src="${foreign}"></iframe>`,
    `<iframe id=f></iframe><script>fetch('/bill').then((r) => r.blob()).then((b) => (f.src = URL.createObjectURL(b)))</script>`,
  ]) {
    await agent.open(`<h1>Account</h1>${html}<p>Footer`);
    const outline = await until(async () => (await agent.ok('read_page')).match(/[^]*is a PDF/)?.[0]);
    assert.match(await agent.ok('get_page_text'), new RegExp(`Account\n\n${BILL_TEXT.source}\nFooter`));
    assert.match(await agent.ok('find', { query: 'meter' }), /PDF page 2: Meter 42/);
    for (const ref of outline.match(/ref_\d+/g)) assert.match(await agent.ok('get_page_text', { ref }), BILL_TEXT);
    assert.deepEqual(await save(agent), BILL);
  }
});

test('a blob that a tab shows is read, even once it is revoked', async ({ agent, site, person }) => {
  // A window that keeps its opener starts as a popup, which takes the focus for a moment.
  person.mayLoseFocus();
  serve(site, '/bill', BILL);
  const show = `fetch('/bill').then((r) => r.blob()).then((b) => (window.blob = window.URL.createObjectURL(b)))`;
  await agent.open(`<button onclick="${show}.then((url) => window.open(url))">Show</button>`);
  const tabId = Number((await agent.click('Show')).match(/opened tab (\d+)/)[1]);
  await until(async () => /is a PDF/.test((await agent.call('read_page', { tabId })).text));
  assert.match(await agent.ok('get_page_text', { tabId }), BILL_TEXT);

  await agent.open(`<iframe id=f onload="window.URL.revokeObjectURL(src)"></iframe>
    <script>${show}.then((url) => (f.src = url))</script>`);
  await until(async () => /is a PDF/.test(await agent.ok('read_page')));
  assert.match(await agent.ok('get_page_text'), /Total 733\.10[^]*from Chrome's viewer/);
});

test('a form is not sent twice, and a one-time URL is still read', async ({ agent, site }) => {
  serve(site, '/statement', BILL);
  await agent.open('<form method=post action=/statement><button>Get</button></form>');
  await agent.click('Get');
  assert.match(await agent.ok('get_page_text'), /Total 733\.10[^]*answer to a form/);
  await agent.fails('needs_user', 'get_page_text', { output_file: 'a.pdf' });
  assert.equal(site.requestsTo('/statement').length, 1);

  const once = (path, headers) =>
    site.route(path, (_, response) => (site.requestsTo(path).length > 1 ? 'Expired' : send(response, BILL, headers)));
  await agent.open(`<a href="${once('/cached')}">Bill</a>`);
  await agent.click('Bill');
  assert.deepEqual(await save(agent), BILL);
  await agent.ok('navigate', { url: once('/uncached', { 'cache-control': 'no-store' }) });
  assert.match(await agent.ok('get_page_text'), /Total 733\.10[^]*URL no longer gives it/);
});

test('a form is not sent twice from a new tab, or from a tab that the person opened', async ({
  agent,
  site,
  person,
}) => {
  serve(site, '/statement', BILL);
  const assertRead = async (tabId) => {
    await until(async () => /is a PDF/.test((await agent.call('read_page', { tabId })).text));
    assert.match(await agent.ok('get_page_text', { tabId }), /Total 733\.10[^]*answer to a form/);
  };
  await agent.open('<form method=post action=/statement target=_blank><button>Get</button></form>');
  await assertRead(Number((await agent.click('Get')).match(/opened tab (\d+)/)[1]));

  const form =
    '<form method=post action=/statement?own></form><script>onload = () => document.forms[0].submit()</script>';
  await person.openTab(site.page(form), { active: false });
  const listed = await until(async () =>
    (await agent.ok('tabs_context', { query: 'statement' })).match(/^\D*(\d+).*statement\?own/m),
  );
  await assertRead(Number(listed[1]));
  assert.deepEqual(
    site.requestsTo('/statement').map(({ method }) => method),
    ['POST', 'POST'],
  );
});

test('nothing is read from a site that is not granted', async ({ agent, site }) => {
  const closed = serve(site, '/closed', BILL, UNGRANTED_HOST);
  const redirect = (response) => response.writeHead(302, { location: closed }).end();
  const hop = site.route('/hop', (_, response) => redirect(response));
  await agent.open(`<iframe src="${hop}"></iframe>`);
  const framed = site.requestsTo('/closed').length;
  await until(async () => /is not granted/.test(await agent.ok('get_page_text')));
  assert.match(await agent.ok('find', { query: 'total' }), /^no match/);

  const url = site.route('/moves', (_, response) =>
    site.requestsTo('/moves').length > 1 ? redirect(response) : send(response, BILL, { 'cache-control': 'no-store' }),
  );
  await agent.ok('navigate', { url });
  await agent.fails('needs_user', 'get_page_text', { output_file: 'a.pdf' });
  assert.equal(site.requestsTo('/closed').length, framed);
});

test('secrets in a PDF are masked and keep it from being saved, and invisible text is left out', async ({
  agent,
  site,
}) => {
  const page = `${lines('Card 4111 1111 1111 1111')} BT /F 9 Tf 3 Tr 50 50 Td (Unseen) Tj ET`;
  await agent.ok('navigate', { url: serve(site, '/card', pdfOf([page])) });
  assert.match(await agent.ok('get_page_text'), /Card \[masked\]\n<\/page/);
  assert.match(await agent.ok('find', { query: '4111' }), /^no match/);
  await agent.fails('denied', 'get_page_text', { output_file: 'a.pdf' });
});

test('a scanned, locked, broken or explosive PDF gets a clear answer', async ({ agent, site }) => {
  const show = (path, pdf) => agent.ok('navigate', { url: serve(site, path, pdf) });
  await show('/scan', pdfOf([lines('Cover'), PICTURE]));
  assert.match(await agent.ok('get_page_text'), /Cover[^]*as in a scan: 2;/);
  assert.match(await agent.ok('find', { query: 'total' }), /as in a scan: 2;/);
  await show('/locked', pdfOf([lines('Hidden')], LOCK));
  assert.match(await agent.fails('needs_user', 'get_page_text'), /locked with a password/);
  await show('/broken', Buffer.from('%PDF-1.7\nnot really'));
  assert.match(await agent.fails('browser_error', 'get_page_text'), /damaged/);
  // The viewer gets the harmless file, so that only our parser meets the bomb.
  const explosive = pdfOf([lines('Cover'), bomb()]);
  const url = site.route('/bomb', ({ headers }, response) =>
    send(response, headers['sec-fetch-mode'] === 'navigate' ? BILL : explosive, { 'cache-control': 'no-store' }),
  );
  await agent.ok('navigate', { url });
  assert.match(await agent.ok('get_page_text'), /Cover[^]*only 1 of the PDF's 2 pages were read, as it takes over/);
});

test('the wheel moves a PDF, and keys and fragments say that they do not', async ({ agent, site }) => {
  const url = serve(site, '/colours', pdfOf(['1 0 0 rg 0 0 612 792 re f', '0 0 1 rg 0 0 612 792 re f']));
  const shows = (channel) =>
    until(async () => {
      const { data, width, height } = jpeg.decode(
        (await agent.call('computer', { action: 'screenshot' })).images[0].bytes,
      );
      const pixel = data.subarray(4 * (width * (height >> 1) + Math.round(width * 0.6))).subarray(0, 3);
      return pixel.every((value, n) => value > 200 === (n === channel));
    });
  await agent.ok('navigate', { url });
  await shows(0);
  assert.match(await agent.ok('navigate', { url: `${url}#page=2` }), /does not move for a new #fragment/);
  assert.match(
    await agent.fails('restricted_page', 'computer', { action: 'key', text: 'End' }),
    /takes no clicks or keys/,
  );
  assert.match(await agent.ok('computer', { action: 'scroll', scroll_amount: 12 }), /over the PDF/);
  await shows(2);
  await agent.ok('computer', { action: 'scroll', scroll_direction: 'top' });
  await shows(0);

  await agent.open(`<embed src="${url}" style="position: fixed; inset: 0; width: 100%; height: 100%">`);
  await shows(0);
  const ref = refOf(await agent.ok('read_page'), 'iframe');
  assert.match(await agent.ok('computer', { action: 'scroll', ref, scroll_direction: 'bottom' }), /over the PDF/);
  await shows(2);
});
