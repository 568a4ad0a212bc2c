import { useState } from 'react';
import { rankTeas } from './ranking.js';

const TEAS = ['Darjeeling', 'Oolong', 'Assam', 'Sencha'];

export function Teas() {
  const [teas, setTeas] = useState(TEAS);

  return (
    <section>
      <h2>Teas</h2>
      <button className="button" onClick={() => setTeas(rankTeas(teas))}>
        Sort by rank
      </button>
      <ul>
        {teas.map((tea) => (
          <li key={tea}>{tea}</li>
        ))}
      </ul>
    </section>
  );
}
