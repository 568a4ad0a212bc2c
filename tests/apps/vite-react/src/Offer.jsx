import { useEffect, useState } from 'react';

export function Offer() {
  const [offer, setOffer] = useState();

  useEffect(() => {
    fetch('/api/offer')
      .then((response) => response.json())
      .then(setOffer);
  }, []);

  // Planted: no room is kept for the offer, so it pushes the page down when it arrives.
  if (!offer) return null;
  return <aside className="offer">{offer.text}</aside>;
}
