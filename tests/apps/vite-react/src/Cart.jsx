import { useState } from 'react';
import { discounted } from './pricing.js';

export function Cart() {
  const [total, setTotal] = useState(24);

  return (
    <section id="cart">
      <h2>Cart</h2>
      <p>Total: {total} euros</p>
      <button className="button" onClick={() => setTotal(discounted(total, 'SPRING'))}>
        Apply coupon
      </button>
      <button className="button primary">Pay now</button>
    </section>
  );
}
