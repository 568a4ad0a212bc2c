import { assert, test } from '../harness/index.mjs';

const READINGS = [
  ['read_page', {}],
  ['find', { query: 'start' }],
  ['get_page_text', {}],
  ['read_page', { ref_id: 'Start' }],
];

/** Each reading answers within its budget and finds the page's start, and the tab lives. Returns the outline. */
async function survives(agent, build) {
  await agent.open(`<button>Start</button><div id=stage></div><script>${build}</script>`);
  const replies = [];
  for (const [tool, args] of READINGS) {
    const reply = await agent.ok(tool, args);
    assert.ok(reply.length <= 10_000, `${tool} gave ${reply.length} characters`);
    assert.match(reply, /Start/);
    replies.push(reply);
  }
  assert.match(await agent.ok('javascript_tool', { text: `stage.before('Alive'); 6 * 7` }), /42[^]*\+ Alive/);
  return replies[0];
}

test('a million elements give a bounded outline that says where it stops', { timeout: 180_000 }, async ({ agent }) => {
  const outline = await survives(agent, `stage.innerHTML = ('<p>a' + '<i></i>'.repeat(99)).repeat(10_000)`);
  assert.match(outline, /ref_\d+ goes on past the most that is read at once/);
});

test('10,000 levels of nesting give a ref that leads deeper', async ({ agent }) => {
  // Chrome itself cannot lay out boxes nested this deep, so the deepest are not drawn.
  const outline = await survives(
    agent,
    `let at = stage;
     for (let n = 0; n < 10_000; n++) {
       at = at.appendChild(document.createElement('div'));
       at.hidden = n === 1000;
       if (n % 100 === 0) at.append('Level ' + n);
     }`,
  );
  const [, ref_id] = outline.match(/Level 500\n… div (ref_\d+) is nested too deeply/);
  assert.match(await agent.ok('read_page', { ref_id }), /Level 600[^]*Level 900/);
});

test('a text node of 50 MB is read in part, and the rest is counted', { timeout: 180_000 }, async ({ agent }) => {
  const outline = await survives(agent, `stage.textContent = ('word' + ' '.repeat(96)).repeat(500_000)`);
  assert.match(outline, /has 49000000 more characters/);
});

test('the last of 200,000 elements is found, and a change to it is reported alone', async ({ agent }) => {
  await agent.open(`<div id=stage></div><script>
    stage.innerHTML = Array.from({ length: 50_000 }, (_, n) => '<div><b>Row</b> <i>r' + n + 'r</i> <u>x</u></div>').join('');
  </script>`);
  assert.match(await agent.ok('find', { query: 'r49999r' }), /^1 match\n.*\ntext "Row r49999r x"/);
  const reply = await agent.ok('javascript_tool', { text: `stage.lastChild.lastChild.textContent = 'y'; undefined` });
  assert.match(reply, />\n~ Row r49999r y \(was x\)\n<\/page/);
});
