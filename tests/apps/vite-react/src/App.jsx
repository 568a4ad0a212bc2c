import { Cart } from './Cart.jsx';
import { Offer } from './Offer.jsx';
import { Orders } from './Orders.jsx';
import { Teas } from './Teas.jsx';

export function App() {
  return (
    <>
      <Offer />
      <main>
        <h1>Loose teas from small gardens</h1>
        <Teas />
        <Cart />
        <Orders />
      </main>
    </>
  );
}
