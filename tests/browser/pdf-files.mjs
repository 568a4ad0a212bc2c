// Builds small PDFs for tests.
import { constants, deflateRawSync } from 'node:zlib';

/** Drawing instructions that write one line of text under another. */
export const lines = (...texts) => `BT /F 14 Tf 20 TL 50 750 Td ${texts.map((text) => `(${text}) '`).join(' ')} ET`;

export const PICTURE = 'q 500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q';

/** Each page is its drawing instructions, or a Buffer of them that is already deflated. */
export function pdfOf(pages, trailer = '') {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, n) => `${4 + 2 * n} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    ...pages.flatMap((page, n) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + 2 * n} 0 R>>`,
      `<</Length ${page.length}${Buffer.isBuffer(page) ? '/Filter/FlateDecode' : ''}>>\nstream\n${page.toString('latin1')}\nendstream`,
    ]),
  ];
  let body = '%PDF-1.7\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, n) => {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${n + 1} 0 obj\n${object}\nendobj\n`;
  });
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${body.length}\n%%EOF`;
  return Buffer.from(body + table + end, 'latin1');
}

/** A trailer's entries for a password that nobody knows. */
export const LOCK = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${'11'.repeat(32)}>/U<${'22'.repeat(32)}>>>`;

/** A page that inflates to a gigabyte. */
export function bomb() {
  const megabyte = deflateRawSync(Buffer.alloc(1 << 20, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(1024).fill(megabyte), deflateRawSync('')]);
}
