// pdf.js parses, searches and saves a document in a web worker, so no request tells when a result is ready.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, refOf, test } from '../harness/index.mjs';
import { fromNpm } from './support/install.mjs';
import { Task } from './support/task.mjs';

const installed = fromNpm('pdfjs-dist', '5.6.205');

const PAGE = `
<title>Lease</title>
<link rel="stylesheet" href="/pdfjs/web/pdf_viewer.css">
<button id="next">Next page</button>
<input id="query" aria-label="Find">
<button id="save">Save</button>
<p id="message" role="status"></p>
<div id="container" style="position: absolute; inset: 100px 0 0; overflow: auto"><div class="pdfViewer"></div></div>
<script type="module">
  import { getDocument, GlobalWorkerOptions } from '/pdf.js';
  import { EventBus, FindState, PDFFindController, PDFLinkService, PDFSinglePageViewer } from '/viewer.js';

  // Given a port, pdf.js cannot fall back on parsing in the page.
  GlobalWorkerOptions.workerPort = new Worker('/worker.js', { type: 'module' });
  const eventBus = new EventBus();
  const linkService = new PDFLinkService({ eventBus });
  const findController = new PDFFindController({ eventBus, linkService });
  const viewer = new PDFSinglePageViewer({ container, eventBus, linkService, findController });
  linkService.setViewer(viewer);
  const pdf = await getDocument({ url: '/lease.pdf', standardFontDataUrl: '/pdfjs/standard_fonts/' }).promise;
  viewer.setDocument(pdf);
  linkService.setDocument(pdf);

  next.onclick = () => viewer.nextPage();
  query.onchange = () => eventBus.dispatch('find', { type: '', query: query.value });
  eventBus.on('updatefindcontrolstate', ({ state }) => {
    if (state === FindState.FOUND) message.textContent = 'Found on page ' + (findController.selected.pageIdx + 1);
  });
  save.onclick = async () => {
    await fetch('/saved', { method: 'POST', body: await pdf.saveDocument() });
    message.textContent = 'The lease is saved';
  };
</script>`;

/** A PDF with one line of text on each page, and a text field on the last. */
function pdfOf(lines, fieldName) {
  const pageRef = (index) => `${5 + 2 * index} 0 R`;
  const last = lines.length - 1;
  const resources = '<< /Font << /F1 3 0 R >> >>';
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [4 0 R] /DR ${resources} /DA (/F1 12 Tf 0 g) >> >>`,
    `<< /Type /Pages /Count ${lines.length} /Kids [${lines.map((_, index) => pageRef(index)).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>',
    `<< /Type /Annot /Subtype /Widget /FT /Tx /T (${fieldName}) /Rect [40 180 240 204] /F 4 >>`,
    ...lines.flatMap((line, index) => {
      const content = `BT /F1 14 Tf 40 240 Td (${line}) Tj ET`;
      const parts = `/Resources ${resources} /Contents ${6 + 2 * index} 0 R /Annots [${index === last ? '4 0 R' : ''}]`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 420 300] ${parts} >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let body = '%PDF-1.7\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + trailer);
}

test('pdf.js: turn a page, search, fill in a field and save', async ({ agent, site }) => {
  const lines = ['Lease of the garden flat', 'The rent is due monthly', 'No pets are allowed', 'Signed by the tenant'];
  site.route('/lease.pdf', pdfOf(lines, 'Tenant'));
  site.folder('/pdfjs/', installed);
  // The site knows a script by the ending .js.
  site.route('/pdf.js', readFileSync(join(installed, 'build/pdf.mjs')));
  site.route('/worker.js', readFileSync(join(installed, 'build/pdf.worker.mjs')));
  site.route('/viewer.js', readFileSync(join(installed, 'web/pdf_viewer.mjs')));
  const task = new Task(agent);

  const page = await task.navigate(site.page(PAGE), /Lease of the garden flat/);
  await task.click(refOf(page, 'Next page'), /The rent is due monthly/);
  await task.fill(
    { ref: refOf(page, 'Find'), value: 'signed', submit: true },
    /Found on page 4/,
    /Signed by the tenant/,
  );
  await task.fill({ ref: 'input[name=Tenant]', value: 'Ada Lovelace' }, /= "Ada Lovelace"/);
  await task.click(refOf(page, 'Save'), /The lease is saved/);

  const saved = site.requestsTo('/saved');
  assert.equal(saved.length, 1);
  assert.match(saved[0].body, /^%PDF[^]*\/V \(Ada Lovelace\)/);
});
