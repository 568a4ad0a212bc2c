const COUPONS = { spring: { percent: 10 } };

export function discounted(total, code) {
  // Planted: the codes are stored in lower case, so no coupon is found.
  const coupon = COUPONS[code];
  return total * (1 - coupon.percent / 100);
}
