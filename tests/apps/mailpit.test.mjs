// Mailpit draws its whole page again for each view, and its list again after each change. This is the long task.
import { join } from 'node:path';
import { assert, test } from '../harness/index.mjs';
import { freePort } from '../harness/tabwright.mjs';
import { App } from './support/app.mjs';
import { fromCondaForge } from './support/install.mjs';
import { Task } from './support/task.mjs';

const installed = fromCondaForge('mailpit', '1.30.1');

const SENDERS = ['Ann Lee', 'Bob Stone', 'Cy Young', 'Di Park', 'Ed Marsh', 'Flo Reed', 'Gus Hall'];
const KINDS = [
  { topic: 'Invoice', text: 'Please pay within thirty days.', tags: ['billing'] },
  { topic: 'Order', text: 'Your tea has left our warehouse.', tags: [] },
  { topic: 'Offer', text: 'Only this week, all cups are half price.', tags: ['adverts'] },
  { topic: 'Meeting', text: 'Shall we taste the new harvest on Friday?', tags: [] },
  { topic: 'Ticket', text: 'The kettle in the kitchen leaks again.', tags: ['support'] },
];
/** Oldest first. The inbox shows the newest first. */
const MAILS = Array.from({ length: 40 }, (_, n) => {
  const { topic, text, tags } = KINDS[n % KINDS.length];
  const name = SENDERS[n % SENDERS.length];
  return {
    From: { Name: name, Email: `${name.split(' ')[0].toLowerCase()}@tea.test` },
    To: [{ Email: 'shop@tea.test' }],
    Subject: `${topic} ${101 + n}`,
    Text: text,
    Tags: tags,
  };
});

test('Mailpit: read, delete, search and tag mail, and tidy the tags', async ({ agent, t }) => {
  const app = await App.create();
  const args = [
    `--listen=${app.host}:${app.port}`,
    `--smtp=${app.host}:${await freePort()}`,
    `--database=${app.path('mail.db')}`,
    '--disable-version-check',
  ];
  await app.start(t, join(installed, 'bin/mailpit'), args, { readyPath: '/readyz' });
  const api = async (path, options) => (await fetch(app.url(`/api/v1/${path}`), options)).json();
  const ids = new Map();
  for (const mail of MAILS)
    ids.set(mail.Subject, (await api('send', { method: 'POST', body: JSON.stringify(mail) })).ID);
  const task = new Task(agent);

  // Like an agent, the task uses the last ref that it was told for a control, however long ago that was.
  let told = await task.navigate(app.url(), /Ticket 140/, /Meeting 139/);
  const lastRef = (before) => [...told.matchAll(new RegExp(`${before}(ref_\\d+)`, 'g'))].at(-1)[1];
  const button = (name) => lastRef(`button "${name}" `);
  const click = async (ref, ...patterns) => (told += await task.click(ref, ...patterns));
  const enter = async (ref, value, ...patterns) => (told += await task.fill({ ref, value, submit: true }, ...patterns));
  const open = (subject) => click(lastRef(`${subject} \\w[^\\]\\n]*\\]`), new RegExp(`Subject \\| ${subject}`));
  const back = () => click(button('Return to [^"]*'), /"Mark all read"|as before/);
  const search = (words, ...patterns) => enter(lastRef('textbox "Search" '), words, ...patterns);

  await open('Meeting 139');
  await back();
  await open('Order 137');
  await click(button('Delete'), /Subject \| Invoice 136/);
  await click(button('Mark unread'), /Mark read/);
  await back();

  await search('kettle', /of 8/);
  await click(`a[href$="${ids.get('Ticket 135')}"]`, /Subject \| Ticket 135/);
  await enter(lastRef('combobox "Type a value" '), 'urgent', /urgent/);
  await back();
  await search('cups', /Offer 138/);
  await click(button('Delete all'), /permanently delete 8 messages/);
  await click(button('Delete'), /of 31/);

  await click(button('Tags'), /Edit tags/);
  await click(button('Edit tags'), /= "billing"/, /= "support"/);
  await click(lastRef('= "support".*\\n.*button "Delete" '), /Confirm\?/);
  await click(button('Confirm\\?'));
  await enter('xpath=(//*[@role="dialog"]//input)[1]', 'bills', /\[bills\]/);
  await click(button('Close'));

  await open('Meeting 134');
  await back();
  await open('Order 132');
  await back();
  await click(button('Mark all read'), /Mark all messages as read/);
  await click(button('Confirm'), /"Mark all read" \S+ disabled/);

  const { messages, unread } = await api('messages');
  const tagsOf = (subject) => (subject === 'Ticket 135' ? ['urgent'] : subject.startsWith('Invoice') ? ['bills'] : []);
  const kept = MAILS.filter(({ Subject }) => !/^(Offer|Order 137)/.test(Subject)).reverse();
  assert.deepEqual(
    messages.map(({ Subject, Tags }) => [Subject, Tags]),
    kept.map(({ Subject }) => [Subject, tagsOf(Subject)]),
  );
  assert.equal(unread, 0);
});
