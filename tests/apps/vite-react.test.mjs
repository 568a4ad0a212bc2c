// A developer's loop on a Vite and React app: each planted fault is traced to its file and line with no script.
import { assert, refOf, test } from '../harness/index.mjs';
import { record } from './support/transcript.mjs';
import { placeOf, startViteReact } from './support/vite-react.mjs';

test('Vite and React: five faults are traced to their source', async ({ agent, t }) => {
  const app = await startViteReact(t);
  const call = async (tool, args) => {
    const reply = await agent.ok(tool, args);
    record(tool, args, reply);
    return reply;
  };
  const open = () => call('navigate', { url: app.url() });
  const click = (ref, opid) => call('computer', { action: 'left_click', ref, opid });
  const assertNames = (reply, file, code) => {
    const place = placeOf(app, file, code);
    assert.match(reply, new RegExp(` \\(?${place}(?!\\d)`));
  };

  await t.test('a thrown error', async () => {
    const receipt = await click(refOf(await open(), 'Apply coupon'));
    assertNames(receipt, 'src/pricing.js', 'coupon.percent');
    const log = await call('read_console_messages', { onlyErrors: true });
    assertNames(log, 'src/pricing.js', 'coupon.percent');
    assertNames(log, 'src/Cart.jsx', "discounted(total, 'SPRING')");
  });

  await t.test('a wrong colour', async () => {
    const styles = await call('inspect', { ref: refOf(await open(), 'Pay now'), properties: ['background-color'] });
    assertNames(styles, 'src/legacy.css', 'crimson');
    assertNames(styles, 'src/theme.css', 'seagreen');
    assertNames(styles, 'src/Cart.jsx', 'Pay now');
  });

  await t.test('a mishandled 500', async () => {
    await call('route', { urlPattern: '/api/orders', status: 500, body: '{"error":"database is down"}' });
    const page = await open();
    assert.match(page, /No orders yet/);
    assertNames(page, 'src/Orders.jsx', 'orders.filter');
    await call('route', { clear: true });
    assert.match(await open(), /1041 Sencha/);
  });

  await t.test('a layout shift', async () => {
    await open();
    const report = await call('performance', { reload: true });
    const [, pusher] = report.match(/pushed by .*(ref_\d+)/) ?? assert.fail(report);
    assertNames(await call('inspect', { ref: pusher }), 'src/Offer.jsx', '<aside');
  });

  await t.test('a long task', async () => {
    const sort = refOf(await open(), 'Sort by rank');
    const [opid] = (await click(sort)).match(/op_\d+/);
    assert.match(await call('performance', { opid }), /repeat the action/);
    await click(sort, opid);
    assertNames(await call('performance', { opid }), 'src/ranking.js', 'function scoreOf');
  });
});
