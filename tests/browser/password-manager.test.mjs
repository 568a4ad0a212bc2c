import { join } from 'node:path';
import { assert, configure, refOf, test, until } from '../harness/index.mjs';

configure({ extensions: [join(import.meta.dirname, 'password-manager-extension')] });

const form = (manner, attributes = '') => `<html data-menu="${manner}">
  <form onsubmit="event.preventDefault(); note.textContent = 'Sent'; fetch('/sent?' + new URLSearchParams(new FormData(this)))">
    <label>Name <input name="user" ${attributes}></label> <label>Town <input name="town"></label>
    <label>Street <input name="street"></label> <button>Send</button>
  </form>
  <p id="note"></p>
  <script>keys = []; for (const type of ['keydown', 'keyup']) addEventListener(type, ({ key }) => keys.push(key))</script>`;

/** The person clicks a field, and then the login that the menu offers. */
async function pickSavedLogin(tab) {
  await tab.click('[name=user]');
  await tab.until(() => document.documentElement.dataset.ready);
  // Chrome routes a click to a new frame only once that has been drawn.
  await until(async () => {
    await tab.click('[name=user]');
    for (const type of ['mousePressed', 'mouseReleased'])
      await tab.session.send('Input.dispatchMouseEvent', { type, x: 100, y: 250, button: 'left', clickCount: 1 });
    return tab.evaluate(() => document.forms[0].user.value === 'saved-ada');
  }, 'the saved login');
}

for (const manner of ['focus', 'late', 'load']) {
  test(`a form is filled beside a menu that opens on "${manner}", which then works for the person`, async ({
    agent,
    site,
    person,
  }) => {
    const outline = await agent.open(form(manner));
    await agent.ok('form_input', { ref: refOf(outline, 'Name'), value: 'Ada' });
    assert.match(await agent.ok('read_page'), /"Name" ref_\d+ = "Ada"/);
    const fields = [
      { ref: refOf(outline, 'Town'), value: 'Bath' },
      { ref: refOf(outline, 'Street'), value: 'Mill' },
    ];
    await agent.ok('form_input', { fields });
    await agent.click(refOf(outline, 'Town'));
    await agent.ok('computer', { action: 'key', text: 'End' });
    await agent.ok('computer', { action: 'type', text: 'wick' });
    assert.equal((await agent.call('computer', { action: 'screenshot' })).images.length, 1);
    assert.match(await agent.click(refOf(outline, 'Send')), /\+ Sent/);
    assert.deepEqual((await site.received('/sent')).query, { user: 'Ada', town: 'Bathwick', street: 'Mill' });
    assert.equal(site.requestsTo('/sent').length, 1);

    const tab = await person.tab('/page-1');
    assert.ok((await tab.evaluate('keys')).every(Boolean), 'the page got a key that the agent did not press');
    await tab.evaluate(() => delete document.documentElement.dataset.ready);
    await agent.close();
    person.mayLoseFocus();
    await person.chrome((id) => chrome.tabs.update(id, { active: true }), tab.id);
    await pickSavedLogin(tab);
  });

  test(`pages whose field has the focus open and are read beside a menu on "${manner}"`, async ({ agent }) => {
    for (let n = 0; n < 6; n++) {
      assert.match(await agent.open(form(manner, 'autofocus')), /textbox "Name"/);
      assert.match(await agent.ok('form_input', { ref: 'Name', value: `Ada ${n}` }), new RegExp(`Ada ${n}`));
      assert.match(await agent.ok('get_page_text'), new RegExp(`Ada ${n}`));
    }
  });
}

test('the frame comes back when the agent leaves, without the tab being shown', async ({ agent, person }) => {
  await agent.open(form('load'));
  await agent.ok('form_input', { ref: 'Name', value: 'Ada' });
  const tab = await person.tab('/page-1');
  await tab.evaluate(() => delete document.documentElement.dataset.ready);
  await agent.close();
  await tab.until(() => document.documentElement.dataset.ready);
});

test('a click during which Chrome detaches the debugger is not said to have changed nothing', async ({ agent }) => {
  await agent.open(`<html data-menu="focus"><input id="field" hidden>
    <button onclick="field.dispatchEvent(new FocusEvent('focusin'))">Sync</button>`);
  assert.match(await agent.click('Sync'), /no text or control changed, but/);
});
