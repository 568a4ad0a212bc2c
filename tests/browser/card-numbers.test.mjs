// The page script's check of a field's value is pure, so this runs without a browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bundle } from '../harness/bundle.mjs';

const source = `import { isCardNumber } from '../web/page/src/dom/card-numbers'; globalThis.isCardNumber = isCardNumber;`;
new Function(await bundle(source))();
const { isCardNumber } = globalThis;

test("a field's value is a card number if it has a network's prefix and length and passes the Luhn check", () => {
  const cards = [
    '4111 1111 1111 1111',
    '4111\u00a01111\u00a01111\u00a01111',
    '4111111111111111110',
    '5555-5555-5555-4444',
    '2223003122003222',
    '378282246310005',
    '3056 930902 5904',
    '3566002020360505',
    '6011111111111117',
    '6205500000000000004',
    '6759649826438453',
  ];
  const others = ['', '4111111111111112', '411111111111116', '1234567812345670', 'Order 4111111111111111'];
  assert.deepEqual([...cards, ...others].filter(isCardNumber), cards);
});
