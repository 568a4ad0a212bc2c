import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { assert, HOSTS, temporaryFolder, test, until } from '../harness/index.mjs';
import { requireLinux } from '../harness/systems.mjs';

const [allowed, elsewhere] = [temporaryFolder(), temporaryFolder()];

function fileAt(folder, name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const SEND = `<script>
  async function send(files) {
    for (const file of files) await fetch('/got?' + new URLSearchParams({ name: file.name, type: file.type }), { method: 'POST', body: file });
  }
</script>`;
const got = (site) => site.requestsTo('/got').map(({ query, body }) => [query.name, query.type, body]);

/** `--load-extension` grants what a person's copy does not have. */
async function withoutFileAccess(person) {
  const hasAccess = () => person.inWorker(() => chrome.extension.isAllowedFileSchemeAccess());
  if (!(await hasAccess())) return;
  const settings = await person.openTab('chrome://extensions');
  await person.restartsWorker(() =>
    settings.evaluate(
      (extensionId) => chrome.developerPrivate.updateExtensionConfiguration({ extensionId, fileAccess: false }),
      person.extensionId,
    ),
  );
  assert.equal(await hasAccess(), false);
}

test('uploads are off until a folder is allowed, and every attempt is logged', async (context) => {
  const { agent, site, person, tabwright } = context;
  await withoutFileAccess(person);
  await agent.open(`${SEND}<input type=file multiple onchange="send(this.files)">`);
  const refused = (code, ...paths) => agent.fails(code, 'upload_file', { ref: 'input', paths });
  const [fine, outside] = [fileAt(allowed, 'fine.txt', 'fine'), fileAt(elsewhere, 'private.txt', 'private')];
  assert.match(await refused('denied', fine), /Uploads are off/);

  await tabwright.ok('uploads', 'allow', allowed);
  symlinkSync(outside, join(allowed, 'link.txt'));
  await refused('denied', fine, outside);
  await refused('denied', join(allowed, 'link.txt'));
  await refused('denied', `${allowed}/..${outside.slice(dirname(elsewhere).length)}`);
  await refused('denied', fileAt(allowed, '.ssh/id', 'key'));
  await refused('not_found', join(allowed, 'missing.txt'));
  await refused('bad_arguments', 'fine.txt');
  truncateSync(fileAt(allowed, 'huge.bin', ''), 501 * 2 ** 20);
  await refused('too_large', join(allowed, 'huge.bin'));
  await agent.ok('upload_file', { ref: 'input', paths: [fine] });
  assert.deepEqual(got(site), [['fine.txt', 'text/plain', 'fine']]);
  const log = await until(async () => {
    const text = await tabwright.ok('uploads', 'log');
    return /fine\.txt .* sent 4 bytes/.test(text) && text;
  });
  for (const name of ['private.txt', 'link.txt', 'missing.txt', 'huge.bin']) assert.ok(log.includes(name), log);
});

test('files reach inputs, pickers and drop zones, in a cross-site frame', async ({
  agent,
  site,
  person,
  tabwright,
}) => {
  await withoutFileAccess(person);
  await tabwright.ok('uploads', 'allow', allowed);
  const form = `${SEND}<label>Photo<input type=file accept="image/*" hidden onchange="send(this.files)"></label>
    <button onclick="const input = document.createElement('input'); input.type = 'file'; input.multiple = true;
      input.onchange = () => send(input.files); setTimeout(() => input.click(), 50)">Attach</button>
    <div ondragover="event.preventDefault()" ondrop="event.preventDefault(); send(event.dataTransfer.files)">Drop here</div>
    <p>Plain words</p><input id=off type=file disabled>`;
  await agent.open(`<iframe height=300 src="${site.page(form, HOSTS[1])}"></iframe>`);
  const paths = [fileAt(allowed, 'résumé.pdf', 'één'), fileAt(allowed, 'empty.csv', '')];
  const [pdf, csv] = [
    ['résumé.pdf', 'application/pdf', 'één'],
    ['empty.csv', 'text/csv', ''],
  ];

  await agent.fails('value_rejected', 'upload_file', { ref: 'Photo', paths });
  await agent.fails('disabled', 'upload_file', { ref: '#off', paths });
  await agent.fails('value_rejected', 'upload_file', { ref: 'Plain words', paths, method: 'drop' });
  const reply = await agent.ok('upload_file', { ref: 'Photo', paths: paths.slice(0, 1) });
  assert.match(reply, /asks for "image\/\*"[^]*POST \S*\/got/);
  await agent.ok('upload_file', { ref: 'Attach', paths });
  await agent.ok('upload_file', { ref: 'Drop here', paths, method: 'drop' });
  assert.deepEqual(got(site), [pdf, pdf, csv, pdf, csv]);
});

test('nothing is dropped on a zone behind a modal dialog', async ({ agent, site, tabwright }) => {
  await tabwright.ok('uploads', 'allow', allowed);
  await agent.open(`${SEND}<div id=zone ondragover="event.preventDefault()"
    ondrop="event.preventDefault(); send(event.dataTransfer.files)">Drop here</div>
    <dialog id=d><button onclick="d.close()">Close</button></dialog><script>d.showModal()</script>`);
  const drop = { ref: '#zone', paths: [fileAt(allowed, 'notes.txt', 'notes')], method: 'drop' };
  await agent.fails('value_rejected', 'upload_file', drop);
  await agent.click('Close');
  await agent.ok('upload_file', drop);
  assert.deepEqual(got(site), [['notes.txt', 'text/plain', 'notes']]);
});

test('a button stands for the transparent file input that covers it', async ({ agent, site, tabwright }) => {
  await tabwright.ok('uploads', 'allow', allowed);
  await agent.open(`${SEND}<div style="position: relative; margin-top: 200vh"><button>Import</button>
    <input type=file style="position: absolute; inset: 0; opacity: 0" onchange="send(this.files)"></div>`);
  await agent.ok('upload_file', { ref: 'Import', paths: [fileAt(allowed, 'notes.txt', 'notes')] });
  assert.deepEqual(got(site), [['notes.txt', 'text/plain', 'notes']]);
});

test('100 MB arrive whole while the hub stays small', async ({ agent, site, person, tabwright }) => {
  requireLinux('/proc, to measure memory');
  await withoutFileAccess(person);
  await tabwright.ok('uploads', 'allow', allowed);
  const bytes = randomBytes(100 * 2 ** 20);
  await agent.open(`<input type=file onchange="this.files[0].arrayBuffer().then((bytes) => crypto.subtle.digest('SHA-256', bytes))
    .then((digest) => fetch('/digest', { method: 'POST', body: new Uint8Array(digest).toHex() }))">`);
  const peakMegabytes = () =>
    readFileSync(`/proc/${tabwright.hub().pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1] / 1024;
  const before = peakMegabytes();
  await agent.ok('upload_file', { ref: 'input', paths: [fileAt(allowed, 'large.bin', bytes)] });
  assert.equal((await site.received('/digest')).body, createHash('sha256').update(bytes).digest('hex'));
  assert.ok(peakMegabytes() - before < 30, `the hub grew from ${before} to ${peakMegabytes()} MB`);
});

const attachment = (name, content) => (_, response) =>
  response.writeHead(200, { 'content-disposition': `attachment; filename="${name}"` }).end(content);
const savedIn = (reply) => readFileSync(JSON.parse(reply.match(/download \d+ complete: (".*"), \d+ bytes/)[1]), 'utf8');

test('downloads from links, blobs, navigations and new tabs are in the receipt', async ({ agent, site }) => {
  site.route('/plain.txt', 'by attribute');
  site.route('/report', attachment('report.txt', 'by header'));
  site.route('/moved', (_, response) => response.writeHead(302, { location: site.url('/report', HOSTS[1]) }).end());
  await agent.open(`<a href=/plain.txt download>Link</a> <a href=/moved>Redirect</a> <a href=/moved target=_blank>New tab</a>
    <button onclick="Object.assign(document.createElement('a'), { download: 'made.txt', href: window.URL.createObjectURL(new Blob(['by script'])) }).click()">Blob</button>
    <a href="data:text/plain,by data" download=data.txt>Data</a>`);
  const expected = { Link: 'by attribute', Blob: 'by script', Data: 'by data', Redirect: 'by header' };
  const finished = async (receipt) => {
    const id = receipt.match(/^download (\d+) /m)?.[1] ?? assert.fail(`no download in: ${receipt}`);
    return savedIn(await agent.ok('downloads', { action: 'wait', id }));
  };
  for (const [control, content] of Object.entries(expected))
    assert.equal(await finished(await agent.click(control)), content);
  assert.equal(await finished(await agent.ok('navigate', { url: site.url('/report') })), 'by header');
  assert.equal(await finished(await agent.click('New tab')), 'by header');
});

test("a download is waited for or cancelled, and nobody else's is visible", async ({
  agent,
  site,
  person,
  newAgent,
}) => {
  const open = [];
  const slow = site.route('/slow', (_, response) => {
    response.writeHead(200, { 'content-disposition': 'attachment; filename="slow.txt"', 'content-type': 'text/csv' });
    response.write('a'.repeat(5000));
    open.push(response);
  });
  await agent.open('<a href=/slow>Export</a>');
  await person.chrome((url) => chrome.downloads.download({ url, filename: 'persons.txt' }), slow);
  assert.match(await agent.ok('downloads', {}), /no downloads/);
  assert.match(await agent.click('Export'), /download 1 running: "slow.txt"/);
  const waiting = agent.ok('downloads', { action: 'wait' });
  open[1].end('end');
  assert.equal(savedIn(await waiting), `${'a'.repeat(5000)}end`);

  await agent.click('Export');
  const other = await newAgent();
  assert.match(await other.ok('downloads', {}), /no downloads/);
  await other.fails('not_found', 'downloads', { action: 'cancel', id: 2 });
  await agent.ok('tabs_close', {});
  assert.match(await agent.ok('downloads', { action: 'cancel', id: 2 }), /download 2 cancelled/);
  await agent.fails('download_failed', 'downloads', { action: 'wait', id: 2 });
  assert.doesNotMatch(await agent.ok('downloads', {}), /persons/);
  open[0].end();
  await until(() => existsSync(join(person.downloads, 'persons.txt')), "the person's download to finish");
});

test("site_data changes cookies of the tab's origin only, and masks their values", async ({ agent, site }) => {
  const signIn = (host) =>
    agent.ok('navigate', {
      url: site.route(
        '/app/home',
        (_, response) => {
          response.setHeader('set-cookie', ['sid=s3cr3t; HttpOnly; Path=/', 'view=grid; Path=/app; Max-Age=9000']);
          return '<p>Home';
        },
        host,
      ),
    });
  const sentTo = async (host) => {
    await agent.ok('navigate', { url: site.route('/app/echo', '<p>Echo', host) });
    return site.requestsTo('/app/echo').at(-1).headers.cookie;
  };
  const cookies = (action, more) => agent.ok('site_data', { kind: 'cookies', action, ...more });
  await signIn(HOSTS[1]);
  await signIn(HOSTS[0]);
  assert.match(
    await cookies('get'),
    /^2 cookies.*\n.*\nsid=\[masked\]; HttpOnly\nview=\[masked\]; Path=\/app; Expires=/,
  );
  const file = (await cookies('get', { output_file: 'cookies.json' })).match(/bytes to (.+)/)[1];
  assert.deepEqual(
    JSON.parse(readFileSync(file)).map(({ value }) => value),
    ['[masked]', '[masked]'],
  );

  await cookies('set', { key: 'sid', value: 'changed' });
  await cookies('set', { key: 'lang', value: 'nl' });
  await cookies('remove', { key: 'view' });
  await agent.fails('value_rejected', 'site_data', {
    kind: 'cookies',
    action: 'set',
    key: 'a',
    value: 'b; Domain=test',
  });
  assert.deepEqual((await sentTo(HOSTS[0])).split('; ').sort(), ['lang=nl', 'sid=changed']);
  assert.match(await cookies('get', { key: 'sid' }), /HttpOnly/);
  await cookies('clear');
  assert.equal(await sentTo(HOSTS[0]), undefined);
  assert.equal(await sentTo(HOSTS[1]), 'view=grid; sid=s3cr3t');
});

test('site_data reads and changes storage, with credentials masked', async ({ agent, site, person }) => {
  const url = site.page(
    `<script>localStorage.theme = 'dark'; localStorage.access_token = 'Zx81kQ0pLm27'; sessionStorage.step = 2</script>`,
  );
  await agent.ok('navigate', { url });
  const local = (action, more) => agent.ok('site_data', { kind: 'local', action, ...more });
  assert.match(await local('get'), /"access_token" → \[masked\]\n"theme" → dark/);
  await agent.fails('bad_arguments', 'site_data', {
    kind: 'local',
    action: 'set',
    key: 'access_token',
    value: '[masked]',
  });
  await agent.fails('bad_arguments', 'site_data', { kind: 'local', action: 'clear', key: 'theme' });
  await local('set', { key: 'prefs', value: { size: 2 } });
  await local('remove', { key: 'theme' });
  await agent.ok('site_data', { kind: 'session', action: 'clear' });
  assert.deepEqual(await (await person.tab(url)).evaluate(() => [{ ...localStorage }, { ...sessionStorage }]), [
    { access_token: 'Zx81kQ0pLm27', prefs: '{"size":2}' },
    {},
  ]);
});
