import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, test } from '../harness/index.mjs';

const ROOT = join(import.meta.dirname, '../..');
const picture = (content, height = 60) =>
  `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" width="600" height="${height}">${content}</svg>`)}`;
const NAVY = picture('<rect width="600" height="60" fill="navy"/>');
const FRAME = picture('<rect width="600" height="2"/>');
const SCAN = picture('<text y="40">A scanned page</text>', 120);
const CANVAS = '<canvas width="600" height="120"></canvas>';
const LAYER = '<div class="fill"><span class="clear" style="position: absolute; top: 20px">$</span></div>';
const STYLE = `<style>
  section { position: relative; width: 600px; min-height: 40px }
  .fill { position: absolute; inset: 0; width: 100%; height: 100% }
  .white { color: white; position: relative }
  .ribbon::before { content: ''; position: absolute; inset: 0; background: navy }
  .clear { color: transparent }
  .veil::after { content: ''; position: absolute; inset: 0; background: var(--veil, white) }
  .stretch::after { content: ''; position: absolute; top: 0; left: 0; width: 100%; height: 100% }
  .paint:after { background-color: teal }
  .tint { --veil: rgb(0 0 0 / 0.3) }
  .lowered::after { z-index: -1 }
  .narrow::after { left: 30px }
  .folded::after { transform: scaleX(0) }
  .unlit::after { opacity: 0 }
  .echo::after { content: 'The same words' }
</style>`;

// In each, `$` stands for the text.
const UNSEEN = {
  onCanvas: '<p style="color: white">$</p>',
  nearly: '<p style="color: #fdfdfc">$</p>',
  ownBackground: 'Shown <span style="color: #123; background: #123">$</span>',
  inherited: '<div style="background: navy; color: navy"><div><p><b>$</b></p></div></div>',
  otherSpace: '<p style="background: rgb(255 0 0); color: oklch(62.8% 0.2577 29.23)">$</p>',
  blended: '<div style="background: black"><p style="background: rgb(255 255 255 / 0.5); color: gray">$</p></div>',
  faint: '<p style="color: rgb(0 0 0 / 0.03)">$</p>',
  plainGradient: '<p style="color: white; background: linear-gradient(white, white)">$</p>',
  sameShadow: '<p style="color: white; text-shadow: 0 0 1px white">$</p>',
  link: '<a href="/x" style="color: white">$</a>',
  inButton: '<button style="background: white">Go <span style="color: white">$</span></button>',
  underBox: '$<div class="fill" style="background: white"></div>',
  underInertBox: '<p>$</p><div class="fill" style="background: teal; pointer-events: none"></div>',
  underEarlierBox: '<div class="fill" style="background: teal"></div><p>$</p>',
  underCard: '<p>$</p><div class="fill"><div style="background: white; height: 100%">A card</div></div>',
  underPicture: `<p>$</p><img class="fill" src="${NAVY}">`,
  behindFlow:
    '<p style="position: absolute; z-index: -1; margin: 0">$</p><div style="background: white; height: 40px"></div>',
  linkUnderBox: '<a href="/x">$</a><div class="fill" style="background: white"></div>',
  underAfter: '<div class="veil" style="position: relative">$</div>',
  underBefore: '<div class="ribbon" style="position: relative; border: 5px solid; padding: 9px"><p><b>$</b></p></div>',
  underPseudoOfTwoRules: '<div class="stretch paint" style="position: relative">$</div>',
  underInlinePseudo: 'Shown <span class="veil" style="position: relative">$</span>',
  underSiblingPseudo: '<p>$</p><div class="fill veil"></div>',
  transparent: '<p class="clear">$</p>',
  besideCanvas: `${CANVAS}<p class="clear">$</p>`,
  pastCanvas: `<canvas width="100" height="120"></canvas>${LAYER.replace('top:', 'left: 60px; top:')}`,
  overIcon: `<canvas width="600" height="50"></canvas>${LAYER}`,
  overStretchedPixel: `<canvas width="1" height="1" style="width: 600px; height: 120px"></canvas>${LAYER}`,
  overHiddenCanvas: `<div style="opacity: 0">${CANVAS}</div>${LAYER}`,
  overBrokenImage: `<img src="data:," style="display: block; width: 600px; height: 120px">${LAYER}`,
  overTexture: `<div style="height: 120px; background: url('${SCAN}')"><p class="clear">$</p></div>`,
  onCardOverCanvas: `${CANVAS}<div class="fill" style="background: white">${LAYER}</div>`,
  fadedOverCanvas: `${CANVAS}<div class="fill" style="opacity: 0">$</div>`,
  tinyOverCanvas: `${CANVAS}<div style="font-size: 1px">${LAYER}</div>`,
};

const SEEN = {
  pale: '<p style="color: #ddd">$</p>',
  onBackgroundImage: `<div style="background: url('${NAVY}')"><p class="white">$</p></div>`,
  onGradient: '<div style="background: linear-gradient(navy, teal)"><p class="white">$</p></div>',
  onImage: `<img class="fill" src="${NAVY}"><p class="white">$</p>`,
  onInertBox: '<div class="fill" style="background: navy; pointer-events: none"></div><p class="white">$</p>',
  onPseudo: '<div class="ribbon"><p class="white">$</p></div>',
  onSiblingPseudo: '<div class="fill ribbon"></div><p class="white">$</p>',
  onInsetShadow: '<p class="white" style="box-shadow: inset 0 0 0 40px navy">$</p>',
  shadowed: '<p class="white" style="text-shadow: 0 0 2px black">$</p>',
  stroked: '<p class="white" style="-webkit-text-stroke: 1px black">$</p>',
  inverted: '<p class="white" style="mix-blend-mode: difference">$</p>',
  gradientLetters: '<p style="background: linear-gradient(red, blue); background-clip: text; color: transparent">$</p>',
  filledLetters: '<p style="background: red; background-clip: text; color: transparent">$</p>',
  drawing: '<svg width="300" height="30" style="color: white"><text y="20">$</text></svg>',
  outOfItsBox:
    '<div style="background: navy; height: 40px"><div style="background: white; height: 2px; color: white">$</div></div>',
  underTint: '$<div class="fill" style="background: rgb(0 0 0 / 0.3)"></div>',
  underFaded: '$<div class="fill" style="background: white; opacity: 0.3"></div>',
  underClearPicture: `<p>$</p><img class="fill" src="${FRAME}">`,
  underClipped:
    '$<div style="position: relative; height: 2px; overflow: hidden"><div style="height: 80px; margin-top: -40px; background: teal"></div></div>',
  halfCovered: '$<div class="fill" style="background: white; left: 30px"></div>',
  overBox: '<div class="fill" style="background: yellow"></div><p style="position: relative">$</p>',
  raised:
    '<p style="position: relative; z-index: 2">$</p><div class="fill" style="background: yellow; z-index: 1"></div>',
  overLowered: '$<div class="fill" style="background: yellow; z-index: -1"></div>',
  underMenu: '$<div class="fill" style="background: white"><button>Rename</button></div>',
  underDialog: '$<div class="fill" role="dialog" style="background: white">Wait</div>',
  underSticky: '<div style="position: sticky; top: 0; height: 40px; margin-bottom: -40px; background: white"></div>$',
  scrollsOut:
    '<div style="height: 40px; overflow: auto">$<div style="height: 200px"></div></div><div class="fill" style="background: white; height: 20px"></div>',
  underClearPseudo: '<div class="veil tint" style="position: relative">$</div>',
  overLoweredPseudo: '<div class="veil lowered" style="position: relative">$</div>',
  halfUnderPseudo: '<div class="veil narrow" style="position: relative">$</div>',
  underFoldedPseudo: '<div class="veil folded" style="position: relative">$</div>',
  underUnlitPseudo: '<div class="veil unlit" style="position: relative">$</div>',
  underWordedPseudo: '<div class="veil echo" style="position: relative">$</div>',
  raisedOverPseudo:
    '<div class="veil" style="position: relative"><p style="position: relative; z-index: 1">$</p></div>',
  onOwnPseudo: '<div class="ribbon" style="position: relative"><p class="white">$</p></div>',
  layerOverCanvas: `<div>${CANVAS}</div>${LAYER}`,
  layerOverImage: `<img src="${SCAN}">${LAYER}`,
  layerOverSvgImage: `<svg width="600" height="120"><image href="${SCAN}" width="600" height="120"/></svg>${LAYER}`,
  layerOverBackground: `<div style="height: 120px; background: url('${SCAN}') 0 0 / contain">${LAYER}</div>`,
};

const sections = (cases, prefix) =>
  Object.entries(cases)
    .map(([name, html]) => `<section>${html.replace('$', `${prefix}_${name}_`)}</section>`)
    .join('');
const namesIn = (text, prefix) =>
  [...text.replaceAll('\\', '').matchAll(new RegExp(`${prefix}_(\\w+?)_`, 'g'))].map(([, name]) => name);
const CASES = STYLE + sections(UNSEEN, 'unseen') + sections(SEEN, 'plain');

for (const [where, before] of [
  ['in the viewport', ''],
  ['far down the page', '<div style="height: 5000px">Top</div>'],
]) {
  test(`text that blends in or is painted over is left out ${where}, and no other`, async ({ agent }) => {
    const readings = [await agent.open(before + CASES), await agent.ok('read_page')];
    for (const format of ['text', 'markdown', 'html'])
      readings.push(await agent.ok('get_page_text', { format, max_chars: 40_000 }));
    for (const reading of readings) {
      assert.deepEqual(namesIn(reading, 'unseen'), []);
      assert.deepEqual(namesIn(reading, 'plain'), Object.keys(SEEN));
    }
    for (const query of ['unseen_onCanvas_', 'unseen_underBox_'])
      assert.doesNotMatch(await agent.ok('find', { query }), /text "unseen/);
    assert.match(await agent.ok('find', { query: 'plain_onImage_' }), /text "plain_onImage_/);
  });
}

test('text under a fixed bar or a modal dialog, or on a fixed picture, is kept', async ({ agent }) => {
  await agent.open(`<img src="${NAVY}" style="position: fixed; inset: 0; width: 100%; height: 100%; z-index: -1">
    <p style="color: red">Under the bar</p><div style="position: fixed; inset: 0 0 auto; height: 80px; background: white"></div>
    <p style="margin-top: 3000px; color: white">On the wallpaper</p>
    <dialog id="ask" style="width: 100vw; height: 100vh; max-width: none; max-height: none">Sure?</dialog><script>ask.showModal()</script>`);
  assert.match(await agent.ok('get_page_text'), /Under the bar[^]*On the wallpaper/);
});

test('transparent text over a fixed picture is left out', async ({ agent }) => {
  const outline = await agent.open(`<p>Plain words</p><p style="color: transparent">Clear words</p>
    <img src="${SCAN}" style="position: fixed; inset: 0; width: 100%; height: 100%; z-index: -1">`);
  assert.match(outline, /Plain words/);
  assert.doesNotMatch(outline, /Clear words/);
});

test('a dark colour scheme and a frame with no background are taken into account', async ({ agent }) => {
  const outline =
    await agent.open(`<meta name="color-scheme" content="dark"><p>Light words</p><p style="color: #121212">Dark words</p>
    <iframe style="background: navy; color-scheme: light" srcdoc="<p style='color: white'>Framed words"></iframe>`);
  assert.match(outline, /Light words[^]*Framed words/);
  assert.doesNotMatch(outline, /Dark words/);
});

for (const [size, filler] of [
  ['small', ''],
  ['large', '<p><b>Filler</b></p>'.repeat(1000)],
]) {
  test(`a receipt on a ${size} page leaves out unseen text, and reports it once it shows`, async ({ agent }) => {
    await agent.open(`<button onclick="pale.textContent = 'Pale order'; under.textContent = 'Answer'; note.textContent = 'Added'">Add</button>
      <button onclick="document.getElementById('cover').hidden = true">Lift</button> <p id="note"></p> <p id="pale" style="color: white"></p>
      <div style="position: absolute; top: 300px"><p id="under"></p></div>${filler}
      <div><div id="cover" style="position: absolute; top: 290px; width: 400px; height: 80px; background: teal"></div></div>`);
    const added = await agent.click('Add');
    assert.match(added, /\+ Added/);
    assert.doesNotMatch(added, /Pale order|Answer/);
    assert.doesNotMatch(await agent.ok('get_page_text', { ref: '#under' }), /Answer/);
    assert.match(await agent.click('Lift'), /\+ Answer/);
  });

  test(`a receipt on a ${size} page follows text layers and pseudo-element covers`, async ({ agent }) => {
    await agent.open(`${STYLE}<button onclick="layer.textContent = 'Second page'; under.textContent = 'Answer'">Turn</button>
      <button onclick="host.className = ''">Lift</button>
      <section>${CANVAS}<div class="fill"><p id="layer" class="clear">First page</p></div></section>
      <section id="host" class="veil"><p id="under"></p></section>${filler}`);
    const turned = await agent.click('Turn');
    assert.match(turned, /Second page/);
    assert.doesNotMatch(turned, /Answer/);
    assert.doesNotMatch(await agent.ok('get_page_text', { ref: '#under' }), /Answer/);
    assert.match(await agent.click('Lift'), /\+ Answer/);
  });
}

test('thousands of unseen texts are all left out, in time', async ({ agent }) => {
  const rows = '<p style="color: white">Pale</p>Loose<div style="background: silver">Row</div>'.repeat(3000);
  await agent.open(`<div>${rows}</div><p>End</p>`);
  assert.match(await agent.ok('find', { query: 'End' }), /text "End"/);
  assert.doesNotMatch(await agent.ok('find', { query: 'Pale' }), /text "Pale/);
});

/** With one loud colour for all text and no backgrounds, nothing can blend in or be painted over. */
async function assertLosesNothing(agent) {
  const read = async () =>
    (await agent.ok('get_page_text', { ref: 'body', max_chars: 100_000 })).replace(/^.*(<\/?page |op_\d).*$/gm, '');
  const styled = await read();
  assert.ok(styled.length > 300);
  const rules = '* { color: #f0f !important; background: none !important; transition: none !important }';
  await agent.ok('javascript_tool', {
    text: `document.head.insertAdjacentHTML('beforeend', '<style>${rules}</style>')`,
  });
  assert.equal(styled, await read());
}

for (const theme of ['light', 'dark', 'ayu']) {
  test(`the Rust docs lose no text in the ${theme} theme`, async ({ agent, site }) => {
    await agent.ok('navigate', { url: site.rustDocs('std/cell/struct.OnceCell.html') });
    await agent.ok('javascript_tool', { text: `document.documentElement.dataset.theme = '${theme}'` });
    await assertLosesNothing(agent);
  });
}

for (const theme of ['light', 'dark']) {
  test(`Bootstrap loses no text in the ${theme} theme`, async ({ agent, site }) => {
    site.folder('/bootstrap/', join(ROOT, 'node_modules/bootstrap/dist'));
    const gallery = readFileSync(join(ROOT, 'tests/fixtures/bootstrap-gallery.html'), 'utf8');
    await agent.open(gallery.replace('<title>', `<html data-bs-theme="${theme}"><title>`));
    await assertLosesNothing(agent);
  });
}

test('a closed drawer that waits under the scrollbar is left out', async ({ agent }) => {
  const outline = await agent.open(`<!doctype html><style>::-webkit-scrollbar { width: 15px }</style>
    <p style="height: 300vh">Long page</p>
    <div style="position: fixed; top: 0; left: 100%; width: 200px"><button>Closed</button></div>
    <div style="position: fixed; top: 0; right: 0"><button>Open</button></div>`);
  assert.match(outline, /"Open"/);
  assert.doesNotMatch(outline, /Closed/);
});
