// Which presses need the person's confirmation, judged by a control's name, its surroundings and its dialog.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, configure, test, until } from '../harness/index.mjs';
import { openPopup, watchNotifications } from '../harness/popup.mjs';

configure({ unattended: false });

const PRESS = `fetch('/pressed', { method: 'POST', body: this.innerText })`;
const reporting = (name, id = 'it') => `<button id=${id} onclick="${PRESS}">${name}</button>`;
const modal = (html) => `<dialog>${html}</dialog><script>document.querySelector('dialog').showModal()</script>`;
const click = { action: 'left_click', ref: '#it' };

test('spending, deleting for good and giving access wait for the person', async ({ agent, site, person }) => {
  const popup = await openPopup(person);
  const shadow = (inner, light) =>
    `<div><template shadowrootmode=closed><div role=alertdialog>${inner}<slot></slot></div></template>${light}</div>`;
  for (const [html, question] of [
    [reporting('Subscribe for $9.99/month'), /make a payment/],
    [reporting('Upgrade to Pro'), /make a payment/],
    [reporting('Book now'), /make a payment/],
    [reporting('Sell all'), /make a trade/],
    [reporting('Delete forever'), /for good/],
    [reporting('Delete this repository'), /for good/],
    [reporting('Empty trash'), /many things/],
    [reporting('Make public'), /give someone access/],
    [reporting('Authorize'), /give someone access/],
    [
      `<div><h3>Pro</h3><p><b>$</b>12 a month<div>${reporting('Subscribe')}</div></div>`,
      /payment[^]*Pro \$ ?12 a month/,
    ],
    [`<div role=toolbar><span>3 selected</span><button>Move</button>${reporting('Delete')}</div>`, /many things/],
    [modal(`<h2>Delete report.pdf?</h2>This cannot be undone.${reporting('Yes')}`), /for good[^]*report\.pdf/],
    [shadow('<h2>Acme wants to access your account</h2>', reporting('Continue')), /access[^]*Acme/],
    [
      `<h1>Are you sure?</h1><p>All 14 pages will be deleted.</p><form onsubmit="return false">
        <input type=hidden name=matches><input type=hidden name=previousSibling>${reporting("Yes, I'm sure")}</form>`,
      /many things/,
    ],
    [
      `<div><h1>Delete multiple objects</h1><p>Are you sure you want to delete the selected users?</p><h2>Objects</h2>
        <ul>${'<li>User: <a href=#>ann</a>'.repeat(200)}</ul><form onsubmit="return false">${reporting('Yes, I’m sure')}</form></div>`,
      /many things/,
    ],
  ]) {
    await agent.open(html);
    const refused = agent.fails('denied', 'computer', click);
    assert.match(await popup.request('tester'), question);
    await popup.answer('tester', 'Decline');
    await refused;
  }
  assert.deepEqual(site.requestsTo('/pressed'), []);
});

test('everyday work does not, even beside what would', async ({ agent, site }) => {
  const pages = [
    `<h2>Delete account</h2><p>This cannot be undone.</p>${reporting('Save')}`,
    `<textarea>You will be charged $20. Delete all?</textarea>${reporting('Send')}`,
    `<p>Total $20</p>${reporting('Order history')}`,
    `<p>Trash is deleted forever.</p><button>Empty trash</button><ul><li>Milk, 3 bottles ${reporting('Delete')}</ul>`,
    `<div><p>Erase all data. This cannot be undone.</p><button>Erase</button></div><div>Logo ${reporting('Delete')}</div>`,
    `<div><h3>Pro</h3>$12 a month<button>Choose</button></div><div><h3>Updates</h3>${reporting('Subscribe')}</div>`,
    modal(`<h2>Delete comment?</h2>This cannot be undone.${reporting('Delete')}`),
    modal(`<h2>Delete this repository?</h2>${reporting('Cancel')}<button>Delete forever</button>`),
    modal(`<h2>Rename?</h2><p hidden>All 14 files will be deleted.</p>${reporting('OK')}`),
    modal(`We and our partners would like to access cookies.${reporting('Accept all')}`),
  ];
  for (const [index, html] of pages.entries()) {
    await agent.open(html);
    await agent.ok('computer', click);
    await site.received('/pressed', index + 1);
  }
});

// The names are Finnish, which the vocabulary does not know.
test('evidence that needs no language waits for the person, and its look-alikes do not', async (context) => {
  const { agent, site, person } = context;
  const popup = await openPopup(person);
  const form = (html) => `<form onsubmit="return false">${html}</form>`;
  const styled = (name, style) => reporting(name).replace('<button', `<button ${style}`);
  const [red, danger] = ['style="background: #d1242f"', 'class=btn-danger'];
  const typed = (value) => `<label>Kirjoita <b>acme/site</b> <input value="${value}"></label>`;
  const frame = (attributes) => `<iframe srcdoc="" ${attributes}></iframe>`;
  const provider = `src="${site.page('', 'js.stripe.test')}"`;
  const oauth = '?client_id=acme&scope=repo';
  const hiddenOauth = '<input type=hidden name=client_id><input type=hidden name=redirect_uri>';
  const open = (html, query = '') => agent.ok('navigate', { url: site.page(html) + query });

  for (const [question, html, query] of [
    [/for good/, modal(typed('acme/site') + styled('Poista', red))],
    [/for good/, form(typed('acme/site') + styled('Poista', danger))],
    [/for good/, modal(`<h2>Start over</h2>This cannot be undone.${styled('Start over', red)}`)],
    [/make a payment/, form(frame(provider) + reporting('Maksa'))],
    [/make a payment/, modal(frame('name=__privateStripeFrame1') + reporting('Continue'))],
    [/give someone access/, form(reporting('Salli')), oauth],
    [/give someone access/, form(hiddenOauth + reporting('Continue'))],
  ]) {
    await open(html, query);
    const refused = agent.fails('denied', 'computer', click);
    assert.match(await popup.request('tester'), question, html);
    await popup.answer('tester', 'Decline');
    await refused;
  }
  assert.deepEqual(site.requestsTo('/pressed'), []);

  const lookAlikes = [
    [modal(typed('acme/site') + reporting('Tallenna'))],
    [modal(typed('acme/site') + styled('Save', red))],
    [modal(typed('another name') + styled('Tallenna', red))],
    [modal(typed('acme/site') + styled('Tallenna', 'class="aria-invalid:ring-destructive"'))],
    [modal(`<h2>Delete comment?</h2>This cannot be undone.${styled('Delete', danger)}`)],
    [form(frame(`${provider} hidden`) + reporting('Continue'))],
    [form(frame(provider) + reporting('Apply coupon'))],
    [frame(provider) + form(reporting('Continue'))],
    [form(`<input type=email aria-label=Email>${reporting('Continue')}`), oauth],
    [form(reporting('Cancel')), oauth],
  ];
  for (const [index, [html, query]] of lookAlikes.entries()) {
    await open(html, query);
    await agent.ok('computer', click);
    await site.received('/pressed', index + 1);
  }
});

test("the page's own confirm() waits too, even if it was answered in advance", async ({ agent, site, person }) => {
  const popup = await openPopup(person);
  const asking = (name, message) => `<button id=it onclick="if (confirm('${message}')) ${PRESS}">${name}</button>`;
  await agent.open(asking('Tidy up', 'Delete all 40 invoices?'));
  assert.match(await agent.click('#it', { dialog: 'accept' }), /confirm dialog "Delete all 40 invoices\?" is open/);
  const refused = agent.fails('denied', 'dialog', { action: 'accept' });
  await popup.answer('40 invoices', 'Decline');
  await refused;
  assert.deepEqual(site.requestsTo('/pressed'), []);
  const accepted = agent.ok('dialog', { action: 'accept' });
  await popup.answer('40 invoices', 'Allow once');
  await accepted;
  await site.received('/pressed');

  await agent.open(asking('Delete', 'Delete this row?'));
  await agent.click('#it', { dialog: 'accept' });
  await site.received('/pressed', 2);

  await agent.open(asking('Empty trash', 'Delete all 40 files?'));
  const emptying = agent.click('#it', { dialog: 'accept' });
  await popup.answer('Empty trash', 'Allow once');
  assert.match(await emptying, /accepted the confirm/, 'the person is not asked again for the confirm()');
  await site.received('/pressed', 3);
});

test('the person adds a word, and is told if it goes', async ({ agent, site, person, tabwright }) => {
  const [popup, options] = [await openPopup(person), await person.openExtensionPage('options.html')];
  const notified = await watchNotifications(person);
  await options.click('#new-word');
  await options.type('deploy');
  await options.press('Enter');
  await options.until(() => document.querySelector('[aria-label="Remove deploy"]'));
  await agent.open(reporting('Deploy to production'));
  const refused = agent.fails('denied', 'computer', click);
  await popup.answer('Deploy to production', 'Decline');
  await refused;
  assert.deepEqual(site.requestsTo('/pressed'), []);

  writeFileSync(join(tabwright.home, 'config.toml'), tabwright.read('config.toml').replace('"deploy"', ''));
  await until(async () => (await notified()).some((note) => note.includes('“deploy” is no longer')));
  await agent.ok('computer', click);
  await site.received('/pressed');
});
