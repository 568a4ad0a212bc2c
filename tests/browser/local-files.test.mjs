// Opening HTML files and PDFs from the outputs folder and from allowed folders.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { assert, refOf, savedPath, temporaryFolder, test } from '../harness/index.mjs';
import { lines, pdfOf } from './pdf-files.mjs';

/** An allowed folder with these files, inside another that holds `private.html`. */
async function allowed(tabwright, files) {
  const folder = join(temporaryFolder(), 'site');
  for (const [name, content] of Object.entries({ ...files, '../private.html': 'PRIVATE', '../private.js': '' })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  await tabwright.ok('uploads', 'allow', folder);
  return folder;
}
const addressIn = (reply) => reply.match(/now at (\S+)/)[1];

test('a page opens with its relative resources, links and later edits', async ({ agent, tabwright }) => {
  const folder = await allowed(tabwright, {
    'my pages/a #1.html': `<title>Café</title><link rel="stylesheet" href="../style.css"><p class="gone">Unstyled</p>
      <script type="module" src="../app.js"></script><iframe src="../frame.html"></iframe><a href="../next/">Next</a>`,
    'style.css': '.gone { display: none }',
    'app.js': `import { text } from './text.js'; document.body.append(text)`,
    'text.js': 'export const text = "From the module"',
    'frame.html': '<p>In the frame',
    'next/index.html': '<p>The next page',
  });
  const path = join(folder, 'my pages/a #1.html');
  const outline = await agent.ok('navigate', { url: path });
  assert.match(outline, /200 "Café"[^]*In the frame[^]*From the module/);
  assert.doesNotMatch(outline, /Unstyled|mocked/);
  assert.match(await agent.click(refOf(outline, 'Next')), /The next page/);
  writeFileSync(join(folder, 'next/index.html'), '<p>Edited');
  await agent.ok('done');
  assert.match(await agent.ok('navigate', { url: 'reload' }), /Edited/);
  assert.match(await agent.ok('tabs_create', { url: `${pathToFileURL(path)}?a=1#b` }), /%231.html\?a=1#b 200/);

  await tabwright.ok('uploads', 'revoke', folder);
  await agent.fails('denied', 'read_page');
  await agent.fails('restricted_page', 'navigate', { url: path });
});

test('an output file and a PDF open', async ({ agent, tabwright }) => {
  await agent.open('<p>A page');
  const saved = await agent.ok('javascript_tool', { text: `'<h1>Report</h1>'`, output_file: 'report.html' });
  assert.match(await agent.ok('navigate', { url: savedPath(saved) }), /# Report/);
  const folder = await allowed(tabwright, { 'bill.pdf': pdfOf([lines('Total due 42')]) });
  await agent.ok('navigate', { url: join(folder, 'bill.pdf') });
  assert.match(await agent.ok('get_page_text'), /Total due 42/);
});

test('nothing outside the folder, or hidden in it, can be reached', async ({ agent, tabwright }) => {
  const folder = await allowed(tabwright, {
    'a.html': '<p>A',
    '.env': 'PRIVATE',
    '.git/b.html': 'PRIVATE',
    'in.js': '',
    '.env.js': '',
    '.git/b.js': '',
  });
  symlinkSync(join(folder, '../private.js'), join(folder, 'out.js'));
  symlinkSync(join(folder, '.env.js'), join(folder, 'env.js'));
  symlinkSync(join(folder, '../private.html'), join(folder, 'out.html'));
  symlinkSync(join(folder, '..'), join(folder, 'up'));
  symlinkSync(join(folder, '.env'), join(folder, 'env.txt'));
  const other = addressIn(
    await agent.ok('navigate', { url: join(await allowed(tabwright, { 'c.html': 'PRIVATE', 'c.js': '' }), 'c.html') }),
  );
  await agent.ok('navigate', { url: join(folder, 'a.html') });
  const paths = [
    '../private.html',
    '%2e%2e/private.html',
    '..%2fprivate.html',
    '..%5cprivate.html',
    'out.html',
    'up/private.html',
    '.env',
    '%2eenv',
    '.git/b.html',
    'env.txt',
    'a.html%00',
    encodeURIComponent(join(folder, '../private.html')),
    other,
  ];
  // Each is asked for as a script, since a local page may fetch nothing at all.
  const scripts = [
    'in.js',
    ...paths.map((path) => path.replace(/(\.html|\.txt|env)(?=%00|$)/, (end) => (end === 'env' ? 'env.js' : '.js'))),
  ];
  const text = `Promise.all(${JSON.stringify(scripts)}.map((src) => new Promise((done) =>
    document.body.append(Object.assign(document.createElement('script'), { src, onload: () => done(src), onerror: () => done([]) })))))
    .then((loaded) => loaded.flat())`;
  assert.match(await agent.ok('javascript_tool', { text }), /\n\["in.js"\]\n/);

  const refusal = (name) => agent.fails('restricted_page', 'navigate', { url: `${folder}/${name}` });
  assert.match(await refusal('../private.html'), /Copy it into .*outputs, or ask the person/);
  for (const name of ['../absent.html', 'out.html', 'up/private.html', 'up/absent.html']) {
    assert.equal((await refusal(name)).split('\n')[0], (await refusal('../private.html')).split('\n')[0]);
  }
  assert.match(await refusal('.git/b.html'), /hidden/);
  assert.match(await refusal('env.txt'), /only HTML files and PDFs/);
  await agent.fails('not_found', 'navigate', { url: join(folder, 'absent.html') });
});

test('a page can show the files beside it, but not read them', async ({ agent, tabwright }) => {
  const folder = await allowed(tabwright, {
    'a.html': '<img src="shot.svg"><iframe src="rows.txt"></iframe><iframe src="bill.pdf"></iframe>',
    'rows.txt': 'Ada',
    'rows.json': '["Ada"]',
    'shot.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>',
    'bill.pdf': pdfOf([lines('Total due 42')]),
  });
  await agent.ok('navigate', { url: join(folder, 'a.html'), waitUntil: 'load' });
  const text = `const canvas = document.createElement('canvas').getContext('2d');
    canvas.drawImage(document.images[0], 0, 0);
    const reads = [
      () => fetch('rows.json'),
      () => fetch('bill.pdf'),
      () => import(new URL('rows.json', location), { with: { type: 'json' } }),
      () => frames[0].document,
      () => frames[1].fetch,
      () => canvas.getImageData(0, 0, 1, 1),
    ];
    [document.images[0].width, ...(await Promise.all(reads.map((read) => Promise.try(read).then(() => 'read', () => 0))))]`;
  assert.match(await agent.ok('javascript_tool', { text }), /\[7,0,0,0,0,0,0\][^]*cannot read other files/);
});

test("neither another site nor the person's tab can read the folder", async ({ agent, site, tabwright, person }) => {
  const folder = await allowed(tabwright, {
    'a.html': `<script>parent.postMessage('ran', '*')</script>`,
    'a.js': 'got = "ran"',
  });
  const address = addressIn(await agent.ok('navigate', { url: join(folder, 'a.html') }));
  const url = site.page(`<script>got = 'nothing'; onmessage = ({ data }) => (got = data);
    onload = () => fetch('/got', { method: 'POST', body: got })</script>
    <iframe src="${address}"></iframe><script src="${new URL('a.js', address)}"></script>`);
  await agent.ok('navigate', { url });
  assert.equal((await site.received('/got')).body, 'nothing');
  await person.openTab(url);
  assert.equal((await site.received('/got', 2)).body, 'nothing');
});

test('a path is never taken for a site', async ({ agent, person }) => {
  const before = (await person.tabs()).length;
  for (const url of ['~/report.html', '/tmp/a.pdf', 'file:///tmp/a.html', 'FILE:/tmp/a.html']) {
    assert.match(await agent.fails('restricted_page', 'navigate', { url }), /outside the folders/);
  }
  for (const url of [
    './a.html',
    '../a.html',
    'a.html',
    'C:\\a.html',
    'C:/a.html',
    '\\\\pc\\share\\a.html',
    'file://pc/a.html',
  ]) {
    assert.match(await agent.fails('bad_arguments', 'tabs_create', { url }), /full path/);
  }
  assert.equal((await person.tabs()).length, before);
});
