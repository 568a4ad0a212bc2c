import { useEffect, useState } from 'react';

async function loadOpenOrders() {
  const response = await fetch('/api/orders');
  // Planted: the status is not checked, so the body of an error is taken for the orders.
  const { orders } = await response.json();
  return orders.filter((order) => order.isOpen);
}

export function Orders() {
  const [orders, setOrders] = useState();

  useEffect(() => {
    loadOpenOrders().then(setOrders);
  }, []);

  return (
    <section>
      <h2>Open orders</h2>
      <p>{orders ? orders.map(({ id, tea }) => `${id} ${tea}`).join(', ') : 'No orders yet'}</p>
    </section>
  );
}
