// The outline against Chrome's accessibility tree, on pages and widgets that others wrote.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, bundle, test } from '../harness/index.mjs';
import { contentOf } from '../harness/outline.mjs';

const ROOT = join(import.meta.dirname, '../..');
const fixture = (name) => readFileSync(join(ROOT, 'tests/fixtures', name), 'utf8');

const DOCS = [
  'index.html',
  'book/ch03-02-data-types.html',
  'std/index.html',
  'std/cell/struct.Cell.html',
  'settings.html',
  'reference/items/enumerations.html',
  'rust-by-example/hello.html',
  'cargo/reference/manifest.html',
];
/** So that pages of plain links do not drown the widgets. */
const MOST_LINKS = 25;
const MOST_OTHERS = 50;

const CONTROL =
  /^(button|checkbox|combobox|link|listbox|menuitem\w*|option|radio|searchbox|slider|spinbutton|switch|tab|textbox|treeitem)$/;
const STATES = [
  'checked',
  'unchecked',
  'mixed',
  'pressed',
  'selected',
  'expanded',
  'collapsed',
  'disabled',
  'read-only',
];

function chromeSays({ role, name, properties }) {
  const has = Object.fromEntries(properties.map(({ name, value }) => [name, String(value.value)]));
  const states = [
    { true: 'checked', false: 'unchecked', mixed: 'mixed' }[has.checked],
    has.pressed === 'true' && 'pressed',
    has.selected === 'true' && 'selected',
    { true: 'expanded', false: 'collapsed' }[has.expanded],
    has.disabled === 'true' && 'disabled',
    has.readonly === 'true' && 'read-only',
  ];
  return {
    role: role.value.startsWith('DisclosureTriangle') ? 'button' : role.value,
    name: name.value
      .replace(/\p{Co}/gu, '')
      .replace(/\s+/g, ' ')
      .trim(),
    states: states.filter(Boolean).join(),
  };
}

function outlineSays(outline) {
  const [head, ...content] = outline.split('\n');
  const link = /^(?:#+ )?\[(.*)\]ref(.*)/.exec(head);
  const [, role, guessed, quoted, details] = link ? [] : (/^(\w+) (~)?("(?:\\.|[^"])*")? ?ref(.*)/.exec(head) ?? []);
  const words = (link?.[2] ?? details ?? '').replace(/"(?:\\.|[^"])*"/g, '').split(/[ (),]+/);
  return {
    role: link ? 'link' : role,
    name: link ? link[1].replace(/^~.*/, '') : quoted && !guessed ? JSON.parse(quoted) : '',
    states: STATES.filter((state) => words.includes(state)).join(),
    content: content.join(' ').replace(/\]ref\b/g, ''),
  };
}

/** A control that holds links or headings has its words on lines under it, rather than in its name. */
function agrees(chrome, ours) {
  const letters = (text) => text.replace(/[^\p{L}\d]/gu, '');
  const spread = [ours.name + ours.content, ours.content + ours.name].map(letters);
  const named = chrome.name === ours.name || (ours.content && spread.includes(letters(chrome.name)));
  return chrome.role === ours.role && chrome.states === ours.states && Boolean(named);
}

/** Runs in the page. Tags the element if a click could reach it, or its label. */
function tagIfSeen(tag) {
  const reachable = (element) => {
    element.scrollIntoView({ block: 'center', behavior: 'instant' });
    const { x, y, width, height } = element.getClientRects()[0] ?? {};
    const hit = width > 2 && element.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
    const inert = getComputedStyle(element).pointerEvents === 'none' && width > 2 && !element.labels?.length;
    return (inert || element.contains(hit || null)) && element.checkVisibility({ opacityProperty: true });
  };
  this.dataset.probe = tag;
  return !this.closest('select > *') && [this, ...(this.labels ?? [])].some(reachable);
}

async function compare(agent, person, url) {
  await agent.ok('navigate', { url });
  const { session } = await person.tab(url);
  const { nodes } = await session.send('Accessibility.getFullAXTree');
  const controls = nodes.filter((node) => !node.ignored && node.name && CONTROL.test(chromeSays(node).role));
  const spread = (all, most) => all.filter((_, n) => n % Math.ceil(all.length / most) === 0);
  const isLink = (node) => node.role.value === 'link';
  const results = [];
  for (const node of [
    ...spread(controls.filter(isLink), MOST_LINKS),
    ...spread(
      controls.filter((it) => !isLink(it)),
      MOST_OTHERS,
    ),
  ]) {
    const { object } = await session.send('DOM.resolveNode', { backendNodeId: node.backendDOMNodeId });
    const call = {
      objectId: object.objectId,
      functionDeclaration: String(tagIfSeen),
      arguments: [{ value: node.nodeId }],
    };
    if (!(await session.send('Runtime.callFunctionOn', call)).result.value) continue;
    const outline = contentOf(await agent.ok('read_page', { ref_id: `css=[data-probe="${node.nodeId}"]` }));
    const chrome = chromeSays(node);
    results.push({ url, chrome, outline, agrees: agrees(chrome, outlineSays(outline)) });
  }
  assert.ok(results.length >= 3, `${url} has only ${results.length} controls`);
  return results;
}

async function radixPage(site) {
  site.route('/radix.js', await bundle(fixture('radix-gallery.jsx')));
  return site.route('/radix', '<div id=root></div><script src="/radix.js"></script>');
}

test(
  'roles, names and states agree with Chrome on 98% of controls',
  { timeout: 180_000 },
  async ({ agent, site, person, t }) => {
    site.folder('/bootstrap/', join(ROOT, 'node_modules/bootstrap/dist'));
    const radix = await radixPage(site);
    const results = [];
    for (const url of [
      site.page(fixture('bootstrap-gallery.html')),
      ...['Controls', 'Menu', 'Options'].map((page) => `${radix}?${page}`),
      ...DOCS.map((path) => site.rustDocs(path)),
    ]) {
      results.push(...(await compare(agent, person, url)));
    }
    const wrong = results.filter(({ agrees }) => !agrees);
    t.diagnostic(`${results.length - wrong.length} of ${results.length} agree`);
    for (const { url, chrome, outline } of wrong)
      t.diagnostic(`${new URL(url).pathname} ${JSON.stringify([chrome, outline])}`);
    assert.ok(results.length > 300 && wrong.length <= results.length * 0.02);
  },
);

test("React's handlers earn refs, and its root does not", async ({ agent, site }) => {
  const outline = await agent.ok('navigate', { url: `${await radixPage(site)}?Controls` });
  assert.deepEqual(outline.match(/clickable.* ref/g), ['clickable "Only a handler" ref']);
});
