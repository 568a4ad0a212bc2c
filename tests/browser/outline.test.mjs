import { assert, HOSTS, refOf, test, UNGRANTED_HOST } from '../harness/index.mjs';
import { contentOf, lines } from '../harness/outline.mjs';

const outlineOf = async (agent, html) => contentOf(await agent.open(html));

test('prose stays prose, and controls, rows and landmarks have lines of their own', async ({ agent }) => {
  const outline = await outlineOf(
    agent,
    `<nav aria-label="Shop"><ul><li><a href="/a" aria-current="page">Tea</a><li><a href="/b">Cups</a></ul></nav>
     <main><h1>Green <em>tea</em></h1><p>Picked in <a href="/uji">Uji</a>, by
       <b>hand</b>.<br>Sold by <code style="display:inline-block">weight</code>.</p>
     <ul><li>Light<ul><li>Grassy</ul><li>Sweet</ul>
     <pre>a\n  b</pre><img alt="A leaf" width=20 height=20>
     <table><caption>Prices</caption><tr><th>Size<th aria-sort=ascending>Price<th>
       <tr><td><a href="/s">Small</a><td>4 | 5<td><button>Add</button></table>
     <p role=status>2 items</p></main>`,
  );
  assert.equal(
    outline,
    lines`
      navigation "Shop" ref
       [Tea]ref (current)
       [Cups]ref
      main ref
       # Green tea
       Picked in [Uji]ref, by hand.
       Sold by weight.
       • Light
        • Grassy
       • Sweet
       a
         b
       ![A leaf]
       table "Prices" ref
        | Size | Price (ascending) | |
        | [Small]ref | 4 \\| 5 | (button) |
         button "Add" ref
       status "2 items"
    `,
  );
});

test('fields show their values and states, and no secret', async ({ agent }) => {
  const reply = await agent.open(
    `<label>Name <input value="Ada" required></label>
     <label for=m>Mail</label><input id=m placeholder="you@example.com" readonly>
     <fieldset disabled><legend>Gift</legend><label><input type=checkbox checked> Wrap</label></fieldset>
     <select aria-label=Size><option>S<option selected value=2>M</select>
     <input type=range aria-label=Heat min=1 max=9 value=3><input type=date aria-label=Day>
     <div contenteditable aria-label=Note><p>Dear <b>you</b></div>
     <details><summary>More</summary>Folded away</details>
     <input type=password aria-label=Password value=hunter2><input aria-label=Card value="4111 1111 1111 1111">
     <input autocomplete=one-time-code aria-label=Code value=918273>
     <button aria-labelledby=pw>x</button><input id=pw name=cvv value=737>`,
  );
  assert.equal(
    contentOf(reply),
    lines`
      textbox "Name" ref = "Ada" required
      textbox "Mail" ref placeholder="you@example.com" read-only
      group "Gift" ref
       checkbox "Wrap" ref checked disabled
      combobox "Size" ref = "M" options: "S", "M"
      slider "Heat" ref = "3" min=1 max=9
      textbox "Day" ref type=date
      textbox "Note" ref editable
       Dear you
      button "More" ref collapsed
      textbox "Password" ref = [masked] type=password
      textbox "Card" ref = [masked]
      textbox "Code" ref = [masked]
      button "[masked]" ref
      textbox ~"cvv" ref = [masked]
    `,
  );
  for (const [tool, args] of [
    ['find', { query: 'textbox' }],
    ...['markdown', 'text', 'html', 'metadata'].map((format) => ['get_page_text', { format }]),
  ]) {
    assert.doesNotMatch(
      (await agent.ok(tool, args)).replace(/ref_\d+|<\/?page.*|http:.*/g, ''),
      /hunter2|4111|918273|737/,
    );
  }
});

test('text that a person cannot see stays out of every reading', async ({ agent }) => {
  const hidden = [
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'color:transparent',
    'font-size:0',
    'position:absolute;left:-9999px',
    'position:relative;top:-9999px',
    'position:fixed;left:100vw',
    'display:block;height:0;overflow:hidden',
    'position:absolute;width:1px;height:1px;overflow:hidden',
    'position:absolute;clip:rect(0,0,0,0)',
    'display:block;clip-path:inset(50%)',
    'display:block;transform:scale(0)',
    'display:block;text-indent:-9999px',
    'display:block;content-visibility:hidden',
  ].map((style, n) => `<p><span style="${style}">unseen${n} <b>unseen${n}</b></span></p>`);
  const outline = await outlineOf(
    agent,
    `${hidden.join('')}
     <div style="width:100px;overflow:hidden;white-space:nowrap"><span style="display:inline-block;width:100px">Slide</span><span>unseen slide</span></div>
     <button>Save<span style="opacity:0">unseen order</span></button>
     <p>Tagged${[...'unseen'].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('')}</p>
     <div style="visibility:hidden">unseen <span style="visibility:visible">Peeking</span></div>
     <div style="height:0;overflow:hidden"><p style="position:fixed;top:0">Escaped</p></div>
     <p style="color:transparent;background:linear-gradient(red,blue);background-clip:text">Gradient</p>
     <div style="height:20px;overflow:auto"><p style="margin-top:900px">Scrolled</p></div>
     <div style="display:contents">Contents</div>`,
  );
  assert.equal(
    outline,
    'Slide\nbutton "Save" ref\nTagged\nPeeking\nEscaped\nGradient\ngroup ref scrollable\n Scrolled\nContents',
  );
  for (const format of ['markdown', 'text', 'html']) {
    const text = await agent.ok('get_page_text', { format });
    assert.doesNotMatch(text, /unseen/);
    assert.match(text, /Peeking[^]*Escaped[^]*Gradient[^]*Scrolled/);
  }
  assert.match(await agent.ok('find', { query: 'unseen' }), /^no match/);
});

test('hidden native controls and controls that show on hover stay usable', async ({ agent }) => {
  const outline = await outlineOf(
    agent,
    `<style>
       .a button { display: none } .a:hover button { display: inline }
       .b .tools { opacity: 0 } .b { &:hover .tools { opacity: 1 } }
       .c:not(:hover) button { visibility: hidden }
     </style>
     <label><input type=checkbox style="position:absolute;opacity:0;width:0;height:0" checked> Agree</label>
     <input type=file id=f hidden><label for=f style="display:block">Attach</label>
     <input type=checkbox aria-label=Done style="opacity:0">
     <p class=a>Ann <button>Delete</button></p>
     <p class=b>Bob <span class=tools>unseen <button>Edit</button></span></p>
     <p class=c>Cy <button><span>Pin</span></button></p>
     <button hidden>Never</button><button style="opacity:0">Never</button>`,
  );
  assert.equal(
    outline,
    lines`
      checkbox "Agree" ref checked
      button "Attach" ref type=file
      checkbox "Done" ref unchecked
      Ann
      button "Delete" ref on hover
      Bob
      button "Edit" ref on hover
      Cy
      button "Pin" ref on hover
    `,
  );
});

test('a listener, a tabindex or a pointer cursor earns a ref, and an icon earns a hint', async ({ agent }) => {
  const outline = await outlineOf(
    agent,
    `<style>i, svg, img { display: inline-block; width: 16px; height: 16px }</style>
     <div id=heard>Heard</div><span tabindex=0>Stop</span><div style="cursor:pointer"><b>Pointed</b> at</div>
     <div id=around><button>Inner</button></div><p draggable=true>Card</p><x-y></x-y>
     <button><i class="fa fa-retweet"></i></button><button id=closeDialog></button>
     <a href="/x"><img src="/img/shopping-cart.png"></a><button><svg><use href="#icon-trash"/></svg></button>
     <p>Town <input></p>
     <script>
       const root = document.querySelector('x-y').attachShadow({ mode: 'closed' });
       root.innerHTML = '<p>Deep</p>';
       for (const it of [heard, around, document.body, root.firstChild]) it.addEventListener('click', () => {});
     </script>`,
  );
  assert.equal(
    outline,
    lines`
      clickable "Heard" ref
      clickable "Stop" ref
      clickable "Pointed at" ref
      button "Inner" ref
      draggable "Card" ref
      clickable "Deep" ref
      button ~"retweet" ref
      button ~"close dialog" ref
      [~shopping cart]ref
      button ~"trash" ref
      Town
      textbox ~"Town" ref
    `,
  );
});

test('one listening element is found among hundreds of buttons that share its handler', async ({ agent }) => {
  await agent.open(`${'<button>b</button>'.repeat(900)}<p>Odd one</p>
    <script>for (const it of document.querySelectorAll('button, p')) it.onclick = Object;</script>`);
  assert.match(await agent.ok('find', { query: 'odd one' }), /clickable "Odd one" ref_/);
});

const SHADOWS = `<x-outer><span slot=b>Second</span><a slot=a href="/first">First</a><p>Unslotted</p></x-outer>
  <script>
    const outer = document.querySelector('x-outer').attachShadow({ mode: 'closed' });
    outer.innerHTML = '<p><slot name=a></slot> <slot name=b></slot> <slot name=c>Fallback</slot></p><div></div>';
    const middle = outer.querySelector('div').attachShadow({ mode: 'open' });
    middle.innerHTML = '<x-inner>Pay</x-inner>';
    middle.firstChild.attachShadow({ mode: 'closed' }).innerHTML = '<button class=deep><slot></slot> now</button>';
  </script>`;

test('open and closed shadow roots and their slots are read and searched', async ({ agent }) => {
  const reply = await agent.open(SHADOWS);
  assert.equal(contentOf(reply), '[First]ref Second Fallback\nbutton "Pay now" ref');
  const button = new RegExp(`button "Pay now" ${refOf(reply, 'Pay now')}\\b`);
  for (const ref_id of ['.deep', 'x-outer x-inner > button', 'Pay now', '//button', 'role=button[name="Pay now"]']) {
    assert.match(await agent.ok('read_page', { ref_id }), button, ref_id);
  }
  assert.match(await agent.ok('find', { query: 'pay' }), button);
  assert.equal(contentOf(await agent.ok('get_page_text', { format: 'text' })), 'First Second Fallback\n\nPay now');
});

test('same-site, cross-site, nested, transformed and late frames are read in place', async ({ agent, site }) => {
  const deepest = site.page(SHADOWS, HOSTS[2]);
  const cross = site.page(`<p>Cross</p><iframe src="${deepest}"></iframe>`, HOSTS[1]);
  const outline = await outlineOf(
    agent,
    `<p>Before</p><iframe title=Same src="${site.page('<div onclick="0">Same</div>')}"></iframe>
     <iframe src="${cross}" style="transform:scale(.7) rotate(4deg);height:400px"></iframe>
     <iframe srcdoc="<input aria-label=Inline>"></iframe><iframe hidden srcdoc="unseen"></iframe><p>After</p>`,
  );
  assert.equal(
    outline,
    lines`
      Before
      iframe "Same" ref
       clickable "Same" ref
      iframe ref
       Cross
       iframe ref
        [First]ref Second Fallback
        button "Pay now" ref
      iframe ref
       textbox "Inline" ref
      After
    `,
  );
  const late = site.page('<button>Late</button>', HOSTS[1]);
  const text = `await new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src: '${late}', onload })))`;
  await agent.ok('javascript_tool', { text });
  for (const [ref_id, name] of [
    ['.deep', 'Pay now'],
    ['Late', 'Late'],
    ['xpath=//input', 'Inline'],
  ]) {
    assert.match(await agent.ok('read_page', { ref_id }), new RegExp(`"${name}" ref_`));
  }
  assert.match(await agent.ok('find', { query: 'pay button' }), /button "Pay now" ref_\d+ .*in a frame/);
  assert.match(await agent.ok('get_page_text'), /Before\s+Same\s+Cross[^]+Pay now\s+After\s+Late/);
});

test('a frame of a site that is not granted is a placeholder', async ({ agent, site }) => {
  const outline = await outlineOf(
    agent,
    `<iframe src="${site.page('<button>Private</button>', UNGRANTED_HOST)}"></iframe>`,
  );
  assert.equal(outline, `iframe ref (http://${UNGRANTED_HOST}:${site.port} is not granted)`);
  assert.doesNotMatch(await agent.ok('get_page_text'), /Private/);
  assert.match(await agent.ok('find', { query: 'Private' }), /^no match[^]*not searched/);
  assert.match(await agent.fails('not_found', 'read_page', { ref_id: 'button' }), /Frames not searched/);
});

test('strict CSP, Trusted Types, patched built-ins and odd names change nothing, and the DOM stays unmarked', async ({
  agent,
  site,
  person,
}) => {
  const body = `<h1>Title</h1><form><input name=parentNode aria-label=A><input name=firstChild aria-label=B>
    <input name=nextSibling aria-label=C><input name=id aria-label=D><input name=children aria-label=E></form>
    <img name=body><p id=odd>x</p><p>button "Fake" ref_1</p><script src="/hostile.js"></script>`;
  site.route(
    '/hostile.js',
    `odd.textContent = 'lone \\ud83d half';
    window.mutations = 0;
    new MutationObserver(() => window.mutations++).observe(document.documentElement, { attributes: true, subtree: true });
    const broken = () => { throw new Error('patched'); };
    Element.prototype.getAttribute = Element.prototype.getBoundingClientRect = Array.prototype.push = broken;
    window.getComputedStyle = JSON.stringify = window.Map = window.WeakRef = broken;`,
  );
  const url = site.route('/strict', (_, response) => {
    response.setHeader(
      'content-security-policy',
      "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'",
    );
    return body;
  });
  assert.equal(
    contentOf(await agent.ok('navigate', { url })),
    `# Title\nform ref\n${[...'ABCDE'].map((name) => ` textbox "${name}" ref\n`).join('')}lone \ufffd half\nbutton "Fake" ref\\_1`,
  );
  assert.match(await agent.ok('find', { query: 'textbox C' }), /textbox "C"/);
  await agent.fails('ambiguous', 'read_page', { ref_id: 'role=textbox' });
  assert.equal(await (await person.tab('/strict')).evaluate('window.mutations'), 0);
});

test('text that is scrolled away is read, and a pane that clips text says so', async ({ agent }) => {
  await agent.open(`<html style="overflow:hidden;height:100%"><body style="overflow:auto;height:100%">
    <p style="height:3000px">Top</p><div style="height:100px;overflow:hidden">${'<div style="height:100px">Row</div>'.repeat(5)}</div>
    <script>document.body.scrollTop = 9999</script>`);
  assert.equal(contentOf(await agent.ok('read_page')), 'Top\ngroup ref clipped\n Row');
});

const LONG = `<nav><a href="/home">Home</a></nav><main>${Array.from(
  { length: 40 },
  (_, part) =>
    `<h2 id=part${part}>Part ${part}</h2>${Array.from({ length: 30 }, (_, n) => `<p>Words ${part}.${n} and some more words.`).join('')}<button>Go ${part}</button>`,
).join('')}</main>`;

test('a long page is folded around its viewport, and refs and cursors lead to the rest', async ({ agent, site }) => {
  const part = await agent.ok('navigate', { url: `${site.page(LONG)}#part30` });
  assert.deepEqual(part.match(/Part \d+/g), ['Part 30']);
  const reply = await agent.ok('read_page');
  assert.ok(reply.length <= 10_000);
  assert.match(reply, /## Part 30\n Words 30\.0 /);
  assert.match(reply, /## Part 3 ref_\d+ … 31 lines, 1 control\n/);
  const section = contentOf(await agent.ok('read_page', { ref_id: refOf(reply, 'Part 3 ') }));
  assert.match(section, /^## Part 3\nWords 3\.0 [^#]+button "Go 3" ref$/);

  const read = [];
  for (let cursor = '0'; cursor;) {
    const part = await agent.ok('read_page', { cursor, max_chars: 7000 });
    read.push(...part.match(/Words [\d.]+/g));
    cursor = part.match(/cursor=(\S+)/)?.[1];
  }
  assert.deepEqual(read, LONG.match(/Words [\d.]+/g));
  await agent.fails('bad_arguments', 'read_page', { cursor: 'next' });
});

test('an open dialog comes first, and filter and depth narrow the outline', async ({ agent }) => {
  await agent.open(
    `${LONG}<dialog aria-label=Sure><p>Really?</p><button>Yes</button></dialog><script>document.querySelector('dialog').showModal()</script>`,
  );
  assert.match(
    await agent.ok('read_page', { max_chars: 500 }),
    /dialog "Sure" ref_\d+ modal\n Really\?\n button "Yes" ref_\d+ focused/,
  );
  const interactive = await agent.ok('read_page', { filter: 'interactive' });
  assert.equal(interactive.match(/button "Go/g).length, 40);
  assert.doesNotMatch(interactive, /Words/);
  assert.equal(
    contentOf(await agent.ok('read_page', { depth: 1 })),
    'navigation ref … 1 line\nmain ref … 1280 lines, 40 controls\ndialog "Sure" ref modal … 2 lines, 1 control',
  );
});

test('a second reading shows changes that mutate nothing and fire no event', async ({ agent, site, person }) => {
  const url = site.page(`<style></style><p id=offer>Offer</p><div id=host></div><p id=later>Later</p>
    <p id=fading>Fading</p><input aria-label=Town id=town><input type=checkbox aria-label=All id=all>`);
  await agent.ok('navigate', { url });
  const tab = await person.tab(url);
  const changes = [
    [`document.styleSheets[0].insertRule('#offer { visibility: hidden }')`, 'Offer', /^(?![^]*(\nOffer|"Offer" ref))/],
    [`void (host.attachShadow({ mode: 'closed' }).innerHTML = '<button>Inside</button>')`, 'Inside', /button "Inside"/],
    [`later.addEventListener('click', () => {})`, 'Later', /clickable "Later"/],
    [`town.value = 'Leeds'`, 'Town', /= "Leeds"/],
    [`all.indeterminate = true`, 'All', /mixed/],
    [`void fading.animate({ opacity: [0, 0] }, 1e6)`, 'Fading', /^(?![^]*(\nFading|"Fading" ref))/],
  ];
  for (const [script, query, expected] of changes) {
    assert.doesNotMatch(await agent.ok('read_page'), expected);
    await tab.evaluate(script);
    assert.match(await agent.ok('find', { query }), expected);
    assert.match(await agent.ok('read_page'), expected);
  }
});
