// Recognises a card number that is the whole value of a field. The hub has its own check in
// crates/policy/src/masking/cards.rs, but that sees only text. This one also lets screenshots hide the field, and
// makes submitting its form ask the person. It must accept every number that the hub's check accepts.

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
