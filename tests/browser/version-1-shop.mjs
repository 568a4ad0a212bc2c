// The site on which version 0.1.0 wrote tests/fixtures/version-1. Its macros and recipes depend on this markup.
import { Site } from '../harness/site.mjs';

export const SHOP = 'http://localhost:3000';

/** Returns the site, and the flags that make Chromium send every name and port to it. */
export async function startShop() {
  const site = await Site.start();
  const tea = (name, price) => `<li class="tea"><a href="/${name}">${name}</a> <span class="price">${price}</span>`;
  site.route('/teas', `<h1>Teas</h1><ul>${tea('Sencha', 4) + tea('Assam', 3) + tea('Oolong', 6)}</ul>`);
  site.route(
    '/sign-in',
    `<form method="post" action="/session"><input name="user" aria-label="User">
    <input name="password" type="password" aria-label="Password"><button>Sign in</button></form>`,
  );
  site.route('/session', '<h1>Welcome</h1>');
  site.route(
    '/form',
    `<form method="post" action="/book"><input name="guest" aria-label="Guest">
    <select name="table" aria-label="Table"><option>Window<option>Bar</select><button>Book</button></form>`,
  );
  site.route('/book', ({ body }) => (body.includes('Refused') ? '<h1>Full</h1>' : '<h1>Booked</h1>'));
  site.route(
    '/upload',
    `<input type="file" aria-label="Menu" onchange="fetch('/menu', { method: 'POST', body: files[0] })">`,
  );
  return { site, flags: [`--host-resolver-rules=MAP * 127.0.0.1:${site.port}, EXCLUDE 127.0.0.1`] };
}
