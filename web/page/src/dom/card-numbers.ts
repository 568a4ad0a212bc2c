// Recognises card numbers. The hub has its own check in crates/policy/src/masking/cards.rs, but that sees only text
// that has already been cut. This one also lets screenshots hide a field, and makes submitting its form ask the person.
// The tests of both read crates/policy/tests/card-numbers.json, which keeps them in agreement.

/** The lowest and highest first four digits of a network's cards, and their lengths. */
const NETWORKS: [number, number, number[]][] = [
  [4000, 4999, [16, 19]], // Visa
  [2200, 2720, [16]], // Mir and Mastercard
  [5100, 5599, [16]], // Mastercard
  [3400, 3499, [15]], // American Express
  [3700, 3799, [15]],
  [3000, 3059, [14, 16]], // Diners Club
  [3600, 3699, [14, 16]],
  [3800, 3999, [14, 16]],
  [3528, 3589, [16, 19]], // JCB
  [6000, 6999, [16, 19]], // Discover, UnionPay, Maestro, RuPay and others
];
const MAX_VALUE_CHARS = 30;

function passesLuhn(digits: string): boolean {
  const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (place % 2 ? 2 : 1));
  return weighted.reduce((sum, n) => sum + (n > 9 ? n - 9 : n), 0) % 10 === 0;
}

export function isCardNumber(value: string): boolean {
  const digits = value.length < MAX_VALUE_CHARS ? value.replace(/[ \u00a0-]/g, '') : '';
  if (!/^\d{14,}$/.test(digits)) return false;
  const prefix = Number(digits.slice(0, 4));
  const isIssued = NETWORKS.some(
    ([low, high, lengths]) => prefix >= low && prefix <= high && lengths.includes(digits.length),
  );
  return isIssued && passesLuhn(digits);
}

const GROUPINGS = [/\d{4}(\D)\d{4}\1\d{4}\1\d{4}\1\d{3}/y, /\d{4}(\D)\d{4}\1\d{4}\1\d{4}/y, /\d{4}(\D)\d{6}\1\d{4,5}/y];

/** The start and end of each card number that is written in groups and begins shortly before `at`. */
export function* cardNumbersNear(text: string, at: number): Generator<[number, number], undefined> {
  const from = Math.max(0, at - MAX_VALUE_CHARS);
  for (const { index } of text.slice(from, at + 4).matchAll(/\d{4}(?!\d)/g)) {
    for (const grouping of GROUPINGS) {
      grouping.lastIndex = from + index;
      const number = grouping.exec(text)?.[0];
      if (number && isCardNumber(number.replace(/\D/g, ''))) yield [from + index, from + index + number.length];
    }
  }
}

const ID_LABEL =
  /\b(ids?|order|invoice|tracking|parcel|package|shipment|consignment|waybill|awb|ticket|record|serial|reference|transaction|booking|imei|sku|item|barcode|(bestell|auftrags|rechnungs|sendungs|paket)nummer|commande|colis|suivi|pedido)( (number|num|no|nr|code))*$/;
const CARD_WORD = /\b(cards?|cardnumber|creditcard|cc|pan|visa|mastercard|amex|credit|debit|paid|pay|charged)\b/;

/** Whether a label says that its number is something other than a card, as "Tracking number" does. */
export function namesAnId(label: string): boolean {
  const words = label
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim();
  return ID_LABEL.test(words) && !CARD_WORD.test(words);
}
