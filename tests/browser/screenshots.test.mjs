import { readFileSync } from 'node:fs';
import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import { assert, configure, HOSTS, test, UNGRANTED_HOST } from '../harness/index.mjs';
import { LOG, logOf, valueOf } from './page-log.mjs';

const ZOOMED_HOST = HOSTS[2];
const level = Math.log(1.5) / Math.log(1.2);
configure({ preferences: { partition: { per_host_zoom_levels: { x: { [ZOOMED_HOST]: { zoom_level: level } } } } } });

const [RED, BLUE, GREY] = [
  [255, 0, 0],
  [0, 0, 255],
  [96, 96, 96],
];
const at = (left, top, width, height) =>
  `position: absolute; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px; border: 0; padding: 0`;
const patch = (id, colour, ...box) =>
  `<div id="${id}" style="${at(...box)}; background: ${colour}" onclick="log(id)"></div>`;

/** The box around the pixels of that colour, if there are any. */
function find({ data, width }, colour) {
  const [xs, ys] = [new Set(), new Set()];
  for (let n = 0; n < data.length; n += 4) {
    if (colour.some((channel, offset) => Math.abs(data[n + offset] - channel) > 50)) continue;
    xs.add((n / 4) % width);
    ys.add(Math.floor(n / 4 / width));
  }
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return xs.size ? { x, y, width: Math.max(...xs) - x + 1, height: Math.max(...ys) - y + 1 } : undefined;
}

function assertNear(actual, expected) {
  for (const side in expected)
    assert.ok(
      Math.abs(actual?.[side] - expected[side]) <= 3,
      `${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`,
    );
}

async function shoot(agent, more) {
  const { text, images, failed } = await agent.call('computer', { action: 'screenshot', ...more });
  assert.ok(!failed, text);
  const pictures = images.map(({ bytes }) => jpeg.decode(bytes));
  for (const { width, height } of pictures)
    assert.ok(Math.max(width, height) <= 1568 && width * height <= 1_150_000, text);
  assert.ok(images.reduce((sum, { bytes }) => sum + bytes.length, 0) <= 700_000);
  return { text, pictures, picture: pictures[0] };
}

test('a point read off a screenshot clicks that point, at any pixel ratio, zoom or size', async ({ agent }) => {
  const page = `${LOG}<body style="height: 4000px">${patch('red', 'red', 300, 1300, 24, 24)}<script>scrollTo(0, 1000)</script>`;
  const cases = [
    [{}],
    [{ width: 2600, height: 1400 }],
    [{ width: 600, height: 500, deviceScaleFactor: 2 }],
    [{ width: 600, height: 500, deviceScaleFactor: 2 }, { device_pixels: true }],
    [{ width: 390, height: 700, deviceScaleFactor: 3, mobile: true }],
    [{}, {}, ZOOMED_HOST],
  ];
  for (const [viewport, options, host] of cases) {
    await agent.open(page, host);
    await agent.ok('viewport', { clear: true, ...viewport });
    if (host) assert.equal(await valueOf(agent, 'devicePixelRatio'), 1.5);
    const { x, y, width, height } = find((await shoot(agent, options)).picture, RED);
    await agent.ok('computer', { action: 'left_click', coordinate: [x + width / 2, y + height / 2] });
    await agent.click('#red');
    assert.deepEqual(await logOf(agent), ['red', 'red'], JSON.stringify([viewport, options, host]));
  }
  await agent.fails('bad_arguments', 'computer', { action: 'left_click', coordinate: [5000, 10] });
});

test('an element, in a frame or not, and a region are pictured exactly', async ({ agent, site }) => {
  const frame = site.page(
    `<button id="inner" style="${at(20, 400, 80, 40)}; background: blue; color: blue">Inner</button>`,
    HOSTS[1],
  );
  await agent.open(
    `${patch('near', 'blue', 100, 100, 50, 20)}${patch('far', 'red', 200, 2500, 120, 60)}<iframe style="${at(0, 4000, 300, 200)}" src="${frame}"></iframe>`,
  );
  assertNear(find((await shoot(agent, { action: 'zoom', region: [90, 90, 190, 140] })).picture, BLUE), {
    x: 40,
    y: 40,
    width: 200,
    height: 80,
  });
  const far = await shoot(agent, { ref: '#far' });
  assertNear(far.picture, { width: 120, height: 60 });
  assertNear(find(far.picture, RED), { x: 0, y: 0, width: 120, height: 60 });
  const inner = await shoot(agent, { ref: '#inner' });
  assertNear(find(inner.picture, BLUE), { x: 0, y: 0, width: 80, height: 40 });
  assert.match(inner.text, /<page[^]*button "Inner"/);
});

test('a tall page is tiled, or saved whole to a file', async ({ agent }) => {
  await agent.open(
    `<body style="margin: 0; height: 18000px">${patch('top', 'blue', 0, 1500, 50, 50)}${patch('end', 'red', 10, 17900, 50, 50)}<script>scrollTo(0, 700)</script>`,
  );
  const { text, pictures } = await shoot(agent, { full_page: true });
  assert.equal(pictures.length, 4);
  assert.ok(find(pictures[1], BLUE));
  assert.match(text, /left out/);
  const saved = await agent.ok('computer', { action: 'screenshot', full_page: true, output_file: 'tall.png' });
  const whole = PNG.sync.read(readFileSync(saved.match(/ to (\S+\.png)/)[1]));
  assert.equal(whole.height, 18000);
  const bottom = { width: whole.width, data: whole.data.subarray(17800 * whole.width * 4) };
  assertNear(find(bottom, RED), { x: 10, y: 100, width: 50, height: 50 });
  assert.equal(await valueOf(agent, 'scrollY'), 700);
});

test('a noisy page still fits the limit on bytes', async ({ agent }) => {
  await agent.open(`<canvas id="c" width="1240" height="740"></canvas><script>const noise = new ImageData(1240, 740);
    noise.data.forEach((_, n) => (noise.data[n] = n % 4 === 3 || Math.random() < 0.5 ? 255 : 0)); c.getContext('2d').putImageData(noise, 0, 0)</script>`);
  assert.equal((await shoot(agent)).pictures.length, 1);
});

test('closed frames and secret fields are painted over, and the page is left untouched', async ({ agent, site }) => {
  const card = (style) => `<input autocomplete="cc-number" value="4242 4242" style="${style}; background: red">`;
  const closed = site.page('<body style="background: red">', UNGRANTED_HOST);
  const open = site.page(
    `<body style="background: blue">${card(at(10, 10, 100, 30))}<iframe style="${at(150, 10, 60, 60)}" src="${closed}"></iframe>`,
    HOSTS[1],
  );
  await agent.open(`${LOG}<body style="height: 1500px">${card(at(20, 20, 200, 30))}<iframe style="${at(300, 20, 200, 100)}; rotate: 10deg" src="${closed}"></iframe>
    <iframe style="${at(20, 200, 300, 100)}; scale: 0.8" src="${open}"></iframe><div style="margin: 1200px auto; width: 200px; position: relative">${card(at(0, 0, 200, 30))}</div>
    <script>onload = () => new MutationObserver(() => log('changed')).observe(document, { subtree: true, attributes: true, childList: true })</script>`);
  for (const options of [{}, { full_page: true }, { action: 'zoom', region: [0, 0, 600, 300] }]) {
    const { picture, text } = await shoot(agent, options);
    assert.equal(find(picture, RED), undefined, text);
    assert.ok(find(picture, GREY) && find(picture, BLUE), JSON.stringify(options));
    assert.match(text, /painted grey/);
  }
  assert.deepEqual(await logOf(agent), []);
});

test('viewport emulates, reports, outlasts a navigation and clears', async ({ agent }) => {
  const seen = () =>
    valueOf(agent, '[innerWidth, devicePixelRatio, matchMedia("(prefers-color-scheme: dark)").matches]');
  await agent.open('<p>One');
  const own = await seen();
  await agent.ok('viewport', { width: 500, height: 400, deviceScaleFactor: 2 });
  await agent.ok('viewport', { colorScheme: 'dark' });
  await agent.open('<p>Two', HOSTS[1]);
  assert.deepEqual(await seen(), [500, 2, true]);
  assert.match(await agent.ok('viewport'), /500×400, pixel ratio 2, dark, emulated/);
  await agent.ok('viewport', { clear: true });
  assert.deepEqual(await seen(), own);
});
